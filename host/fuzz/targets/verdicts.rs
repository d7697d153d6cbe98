#![no_main]

#[path = "../../src/act/garbled.rs"]
mod garbled;

use bridge::{act::*, page};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| garbled::exercise(bytes));
