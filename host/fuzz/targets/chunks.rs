#![no_main]

use serde_json::Value;

libfuzzer_sys::fuzz_target!(|input: (u8, String)| {
    let (limit, message) = (32 + usize::from(input.0), input.1);
    let pieces = bridge::link::chunks::split(message.clone(), limit);
    assert!(pieces.iter().all(|piece| piece.len() <= limit));
    if message.len() > limit {
        let parsed: Vec<Value> = pieces.iter().map(|piece| serde_json::from_str(piece).unwrap()).collect();
        assert_eq!(parsed.iter().map(|piece| piece["chunk"].as_str().unwrap()).collect::<String>(), message);
    }
});
