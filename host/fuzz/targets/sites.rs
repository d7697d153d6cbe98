#![no_main]

use bridge::page::address;
use bridge_protocol::site;

libfuzzer_sys::fuzz_target!(|typed: &str| {
    if let Ok(normal) = site::normalize(typed) {
        assert_eq!(site::normalize(&normal).unwrap(), normal);
    }
    if let Ok(url) = site::address(typed) {
        assert!(matches!(url.scheme(), "http" | "https"));
    }
    let (pattern, rest) = typed.split_once(' ').unwrap_or((typed, typed));
    let _ = (address::shown(typed), address::names_tab(pattern, rest), address::contains(rest, pattern));
});
