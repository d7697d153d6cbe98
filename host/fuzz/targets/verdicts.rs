#![no_main]

#[path = "../../src/action/fuzz_input.rs"]
mod fuzz_input;

use bridge::{action::*, page};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzz_input::exercise(bytes));
