//! What the host and its clients share: the operations, their replies and errors, and how a client finds a host.
//!
//! This crate serves the two binaries. The stable interface for other programs is the socket, not these items.
#![doc(hidden)]

pub mod config;
pub mod connection;
pub mod discovery;
mod error;
pub mod home;
pub mod journal;
pub mod limits;
pub mod manual;
mod params;
mod reply;
mod request;
pub mod rpc;
pub mod site;
mod step;
pub mod target;
pub mod text;
pub mod transport;

pub use error::{Code, Error, Result};
pub use params::*;
pub use reply::*;
pub use request::*;
pub use step::*;

/// The socket protocol's version. It changes only if an old client could no longer be served.
pub const PROTOCOL: u32 = 1;
