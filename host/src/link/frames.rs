//! Native messaging: a length in native byte order, then that much JSON.

use std::io::{self, BufRead, Read, Write};

use bridge_protocol::limits::MIB;
use byteorder::{NativeEndian, ReadBytesExt, WriteBytesExt};

/// One byte more and the browser closes the port.
pub const LONGEST_TO_BROWSER: usize = MIB;
pub const LONGEST_FROM_BROWSER: usize = 64 * MIB;

#[derive(Debug, PartialEq)]
pub enum Frame {
    Message(Vec<u8>),
    /// Skipped, so that the stream stays in step.
    Oversized(usize),
}

/// `None` at a clean end. A stream that ends inside a frame is an error.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Frame>> {
    if input.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let length = input.read_u32::<NativeEndian>()? as usize;
    let mut body = input.take(length as u64);
    let (frame, received) = if length > LONGEST_FROM_BROWSER {
        (Frame::Oversized(length), io::copy(&mut body, &mut io::sink())? as usize)
    } else {
        let mut message = Vec::with_capacity(length.min(MIB));
        let received = body.read_to_end(&mut message)?;
        (Frame::Message(message), received)
    };
    if received < length { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(Some(frame)) }
}

pub fn write(output: &mut impl Write, message: &[u8]) -> io::Result<()> {
    if message.len() > LONGEST_TO_BROWSER {
        return Err(io::Error::other("the frame is over the browser's limit"));
    }
    output.write_u32::<NativeEndian>(message.len() as u32)?;
    output.write_all(message)?;
    output.flush()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn frames_survive_any_buffering(messages in any::<Vec<Vec<u8>>>(), capacity in 1..64usize) {
            let mut stream = Vec::new();
            for message in &messages {
                write(&mut stream, message).unwrap();
            }
            let mut input = io::BufReader::with_capacity(capacity, &stream[..]);
            for message in messages {
                prop_assert_eq!(read(&mut input).unwrap(), Some(Frame::Message(message)));
            }
            prop_assert_eq!(read(&mut input).unwrap(), None);
        }

        #[test]
        fn a_truncated_frame_is_an_error(message in any::<Vec<u8>>(), cut in any::<prop::sample::Index>()) {
            let mut stream = Vec::new();
            write(&mut stream, &message).unwrap();
            stream.truncate(1 + cut.index(stream.len() - 1));
            prop_assert!(read(&mut &stream[..]).is_err());
        }
    }

    #[test]
    fn an_oversized_frame_is_skipped() {
        let length = LONGEST_FROM_BROWSER + 1;
        let header = (length as u32).to_ne_bytes();
        let mut next = Vec::new();
        write(&mut next, b"{}").unwrap();
        let mut input = io::BufReader::new(header.chain(io::repeat(b' ').take(length as u64)).chain(&next[..]));
        assert_eq!(read(&mut input).unwrap(), Some(Frame::Oversized(length)));
        assert_eq!(read(&mut input).unwrap(), Some(Frame::Message(b"{}".to_vec())));
    }
}
