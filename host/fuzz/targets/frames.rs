#![no_main]

use bridge::link::frames::{self, Frame};

libfuzzer_sys::fuzz_target!(|stream: &[u8]| {
    let (mut input, mut rewritten) = (stream, Vec::new());
    while let Ok(Some(Frame::Message(message))) = frames::read(&mut input) {
        frames::write(&mut rewritten, &message).unwrap();
    }
    assert!(stream.starts_with(&rewritten));
});
