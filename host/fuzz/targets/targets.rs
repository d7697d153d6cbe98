#![no_main]

use bridge_protocol::{target::Target, text::quoted};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = text.parse::<Target>();
    let named = Target::Named { role: "button".into(), name: text.into() };
    assert_eq!(format!("button {}", quoted(text)).parse::<Target>().unwrap(), named);
});
