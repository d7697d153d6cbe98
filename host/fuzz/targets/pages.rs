#![no_main]

#[path = "../../src/page/garbled.rs"]
mod garbled;

use bridge::page::*;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| garbled::exercise(bytes));
