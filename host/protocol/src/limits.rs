//! Every size and time limit that a client can meet.

use std::time::Duration;

pub const MIB: usize = 1 << 20;
pub const REQUEST_LINE: usize = 8 * MIB;
pub const UPLOAD: usize = 100 * MIB;
/// A multiple of three, so that each piece is valid base64 by itself.
pub const UPLOAD_PIECE: usize = 720 << 10;
pub const SAVED_FILE: usize = 100 * MIB;
pub const PDF: usize = 50 * MIB;
/// What the process that parses a PDF may take.
pub const PDF_MEMORY: usize = 512 * MIB;
pub const PDF_TIME: Duration = Duration::from_secs(60);
pub const TABLE_ROWS: usize = 100_000;
pub const TABLE_COLUMNS: usize = 1000;
pub const TABLE_CELLS: usize = 1_000_000;
pub const TABLE_TEXT: usize = 64 * MIB;
pub const TEXT: usize = MIB;
pub const STEPS: usize = 20;
pub const TIMES: u32 = 100;
pub const WAYPOINTS: usize = 100;
pub const CLIENTS: usize = 64;
pub const BUDGET: usize = 8000;
pub const LEAST_BUDGET: usize = 500;
pub const IMAGE_EDGE: u32 = 1280;
pub const TIMEOUT: Duration = Duration::from_secs(15);
/// The default for operations that wait on a person.
pub const HUMAN_TIMEOUT: Duration = Duration::from_secs(120);
/// The default for saving a file, and for scrolling or paging through a table.
pub const LONG_TIMEOUT: Duration = Duration::from_secs(120);
pub const LONGEST_TIMEOUT: Duration = Duration::from_secs(3600);
