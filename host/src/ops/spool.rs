//! Files on their way between a client and the browser wait in a nameless temporary file, and not in memory.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use bridge_protocol::{Error, Result, limits};

pub struct Spool {
    file: File,
    pub size: u64,
}

fn failure(cause: io::Error) -> Error {
    Error::file("keep a file in", &std::env::temp_dir(), cause)
}

impl Spool {
    pub fn new() -> Result<Self> {
        Ok(Self { file: tempfile::tempfile().map_err(failure)?, size: 0 })
    }

    /// A file that is there already.
    pub fn of(file: File) -> io::Result<Self> {
        Ok(Self { size: file.metadata()?.len(), file })
    }

    /// Returns where the piece now lies.
    pub fn append(&mut self, base64: &str) -> Result<Range<u64>> {
        let bytes = STANDARD.decode(base64).map_err(|_| Error::usage("a staged piece must be whole base64"))?;
        self.file.write_all(&bytes).map_err(failure)?;
        self.size += bytes.len() as u64;
        Ok(self.size - bytes.len() as u64..self.size)
    }

    /// Takes the first piece off a range, and gives it in base64.
    pub fn piece(&self, range: &mut Range<u64>) -> Result<String> {
        let mut bytes = vec![0; (range.end - range.start).min(limits::UPLOAD_PIECE as u64) as usize];
        let mut file = &self.file;
        file.seek(SeekFrom::Start(range.start)).and_then(|_| file.read_exact(&mut bytes)).map_err(failure)?;
        range.start += bytes.len() as u64;
        Ok(STANDARD.encode(bytes))
    }

    /// For another process to read from the start.
    pub fn reopened(&self) -> Result<File> {
        (&self.file).rewind().and_then(|()| self.file.try_clone()).map_err(failure)
    }
}
