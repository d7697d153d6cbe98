//! Logs of the host's own life. They hold codes, counts and times, never anything from a page or an agent.

use std::{
    fs,
    io::{self, Write},
    sync::Mutex,
    time::{Duration, Instant},
};

use bridge_protocol::{home::Home, limits::MIB};
use tracing_appender::rolling::{RollingFileAppender, Rotation};

const DAYS_KEPT: usize = 7;
const DAILY_BYTES: usize = MIB;
const DAY: Duration = Duration::from_secs(24 * 3600);

/// Daily rotation bounds the number of files; this bounds their size.
struct Rationed<W> {
    inner: W,
    spent: usize,
    since: Instant,
}

impl<W: Write> Write for Rationed<W> {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.since.elapsed() > DAY {
            (self.spent, self.since) = (0, Instant::now());
        }
        self.spent = self.spent.saturating_add(line.len());
        if self.spent <= DAILY_BYTES {
            // A full disk is no reason to stop serving.
            let _ = self.inner.write_all(line);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Without a writable folder the host runs unlogged.
pub fn start(home: &Home) {
    // A panic's message could quote a page.
    std::panic::set_hook(Box::new(|panic| tracing::error!(at = ?panic.location(), "panicked")));
    let Ok(dir) = home.private_dir("logs") else { return };
    let recent = fs::read_dir(&dir).into_iter().flatten().filter_map(|entry| entry.ok()?.metadata().ok());
    let spent = recent
        .filter(|file| file.modified().is_ok_and(|at| at.elapsed().is_ok_and(|age| age < DAY)))
        .map(|file| file.len())
        .max();
    let builder = RollingFileAppender::builder().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT);
    if let Ok(inner) = builder.filename_prefix("bridge").filename_suffix("log").build(dir) {
        let writer = Rationed { inner, spent: spent.unwrap_or(0) as usize, since: Instant::now() };
        let _ = tracing_subscriber::fmt().with_target(false).with_writer(Mutex::new(writer)).try_init();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_lines_is_cut_off() {
        let mut log = Rationed { inner: Vec::new(), spent: 0, since: Instant::now() };
        for _ in 0..3000 {
            log.write_all(&[b'x'; 1024]).unwrap();
        }
        assert_eq!(log.inner.len(), DAILY_BYTES);
    }
}
