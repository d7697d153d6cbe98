//! The requests of those who check their own apps.

pub mod emulate;
pub mod eval;
pub mod logs;
pub mod mock;
pub mod pick;
mod sources;
pub mod styles;
mod timeline;
