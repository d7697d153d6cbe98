//! What the host and its clients share: the operations, their replies and errors, and how a client finds a host.
//!
//! This crate serves the two binaries. The stable interface for other programs is the socket, not these items.
#![doc(hidden)]

mod advice;
pub mod config;
pub mod connection;
pub mod discovery;
mod error;
pub mod home;
mod inspection;
pub mod journal;
pub mod limits;
pub mod manual;
mod params;
mod permission;
mod reply;
mod request;
pub mod rpc;
mod sheet;
pub mod site;
mod step;
pub mod target;
pub mod text;
pub mod transport;
mod verdict;
mod wire;

pub use advice::{Advice, AdviceSpan, Prose};
pub use error::{Code, Error, Result};
pub use inspection::*;
pub use params::*;
pub use permission::Permission;
pub use reply::*;
pub use request::*;
pub use sheet::{CellLink, Sheet};
pub use step::*;
pub use verdict::Verdict;
