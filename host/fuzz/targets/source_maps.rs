#![no_main]

use bridge::page::source_map::original;
use serde_json::json;

const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/,,,,;;AAAA";

libfuzzer_sys::fuzz_target!(|input: (Vec<u8>, [u32; 4])| {
    let (bytes, [line, column, top, left]) = input;
    let mappings: String = bytes.iter().map(|&byte| char::from(DIGITS[usize::from(byte) % DIGITS.len()])).collect();
    let plain = json!({ "version": 3, "sources": ["0", "1"], "names": ["a"], "mappings": mappings });
    let indexed = json!({ "version": 3, "sections": [{ "offset": { "line": top, "column": left }, "map": plain }] });
    let sources = ["a.ts".into()];
    for map in [plain, indexed].iter().filter_map(|map| sourcemap::decode_slice(map.to_string().as_bytes()).ok()) {
        for (line, column) in [(line, column), (line % 4, column % 64), (top, left)] {
            assert!(original(&map, &sources, line, column).is_none_or(|(source, _)| source == "a.ts"));
        }
    }
});
