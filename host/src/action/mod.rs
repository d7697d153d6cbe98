//! What an action is, what is worth waiting for after it, and what it came to. Pure functions, as in `page`.

#[cfg(test)]
mod fuzz_input;
pub mod input;
pub mod keys;
pub mod progress;
pub mod readback;
pub mod request;
#[cfg(test)]
mod sketch;
pub mod startup;
pub mod verbs;
pub mod verdict;
