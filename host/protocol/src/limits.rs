//! Every size and time limit that a client can meet.

use std::time::Duration;

pub const MIB: usize = 1 << 20;
pub const REQUEST_LINE: usize = 8 * MIB;
pub const UPLOAD: usize = 100 * MIB;
/// A multiple of three, so that each piece is valid base64 by itself.
pub const UPLOAD_PIECE: usize = 3 * MIB;
pub const TEXT: usize = MIB;
pub const STEPS: usize = 20;
pub const TIMES: u32 = 100;
pub const CLIENTS: usize = 64;
pub const BUDGET: usize = 8000;
pub const LEAST_BUDGET: usize = 500;
pub const IMAGE_EDGE: u32 = 1280;
pub const TIMEOUT: Duration = Duration::from_secs(15);
/// The default for operations that wait on a person.
pub const HUMAN_TIMEOUT: Duration = Duration::from_secs(120);
pub const LONGEST_TIMEOUT: Duration = Duration::from_secs(3600);
