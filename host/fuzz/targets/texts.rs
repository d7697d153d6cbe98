#![no_main]

use bridge::{
    action::keys::Stroke,
    page::{address, invisible, paged, secrets},
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ =
        (Stroke::parse(text), secrets::without_tokens(text), address::without_secrets(text), invisible::strip(text));
    let (head, body) = text.split_once('\n').unwrap_or(("", text));
    let start = paged::Place::parse(head).unwrap_or(paged::Place::FIRST);
    for find in [None, Some(head)] {
        let mut writer = paged::Writer::new(start, find, Some(text.len()));
        writer.open(start.page, head.into());
        writer.add(start.page, body, true);
        assert!(writer.text.matches("\n## Page").count() == 0, "a PDF forged a heading");
    }
});
