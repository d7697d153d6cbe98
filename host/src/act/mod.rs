//! What an action is, what is worth waiting for after it, and what it came to. Pure functions, as in `page`.

#[cfg(test)]
mod garbled;
pub mod input;
mod keys;
pub mod pulse;
pub mod readback;
mod request;
pub mod startup;
pub mod verdict;
