//! The link to the extension: its frames, and every call and message as a type.

pub mod calls;
pub mod chunks;
mod connection;
pub mod frames;
pub mod inspection;
pub mod messages;
pub mod results;

pub use self::{connection::Link, messages::Fault};

/// Raise it with any change to the calls or messages: a store's build is updated apart from the host.
/// `hello`, `reload`, `problem` and the call `stop` keep their form, since they cross between versions.
pub const VERSION: u32 = 12;
