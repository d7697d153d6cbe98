#![no_main]

// The client is a program, so its parser is compiled in from its source.
#[allow(dead_code)]
#[path = "../../../client/src/script.rs"]
mod script;

use bridge_protocol::{Close, Request, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let commands = text::decode(bytes, "the script").and_then(|text| script::split(&text)).unwrap_or_default();
    let lookup = |_: &str| Some("${A}\"é".to_owned());
    for word in commands.into_iter().flat_map(|(_, words)| words) {
        let close = |tab| Request::Close(Close { tab, dialog: None });
        assert_eq!(script::expand(&close(script::literal(&word)), &lookup).unwrap(), close(word.clone()));
        let _ = script::expand(&close(word), &lookup);
    }
});
