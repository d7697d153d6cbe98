#![no_main]

use bridge_protocol::journal;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = [bytes, b"\n{\"version\":1,\"agent\":\"last\"}\n"].concat();
    assert_eq!(journal::parse(&file).last().unwrap().agent, "last");
    assert!(journal::parse(&file).all(|entry| !entry.line().contains(char::is_control)));
    journal::parts(&String::from_utf8_lossy(bytes));
});
