//! What an action is, what is worth waiting for after it, and what it came to. Pure functions, as in `page`.

pub mod account;
pub mod aftermath;
pub mod cause;
pub mod changes;
pub mod durations;
pub mod facts;
#[cfg(test)]
mod fuzz_input;
pub mod holds;
pub mod impact;
pub mod input;
pub mod keys;
pub mod readback;
pub mod recording;
pub mod request;
#[cfg(test)]
pub(crate) mod sketch;
pub mod startup;
pub mod verbs;
pub mod verdict;
pub mod waiting;
