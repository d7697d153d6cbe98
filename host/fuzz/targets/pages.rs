#![no_main]

#[path = "../../src/page/fuzz_input.rs"]
mod fuzz_input;

use bridge::page::*;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| fuzz_input::exercise(bytes));
