//! Messages too long for one frame go as consecutive `{"chunk": text, "last": bool}` messages.

use serde_json::json;

const ENVELOPE: usize = r#"{"chunk":"","last":false}"#.len();

/// No piece is longer than `limit`, which must leave room for one escaped character.
pub fn split(message: String, limit: usize) -> Vec<String> {
    if message.len() <= limit {
        return vec![message];
    }
    let piece = |text: &str, last: bool| json!({ "chunk": text, "last": last }).to_string();
    let (mut pieces, mut start, mut size) = (Vec::new(), 0, ENVELOPE);
    for (at, c) in message.char_indices() {
        let escaped = match c {
            '"' | '\\' => 2,
            '\0'..='\x1f' => 6,
            _ => c.len_utf8(),
        };
        if size + escaped > limit {
            pieces.push(piece(&message[start..at], false));
            (start, size) = (at, ENVELOPE);
        }
        size += escaped;
    }
    pieces.push(piece(&message[start..], true));
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::Value;

    use super::*;

    proptest! {
        #[test]
        fn pieces_fit_and_join_to_the_message(text in r#"(["\\\x00é😀]|.){0,300}"#, limit in 32..200usize) {
            let pieces = split(text.clone(), limit);
            prop_assert!(pieces.iter().all(|piece| piece.len() <= limit));
            if text.len() <= limit {
                prop_assert_eq!(pieces, vec![text]);
            } else {
                let parsed: Vec<Value> = pieces.iter().map(|piece| serde_json::from_str(piece).unwrap()).collect();
                prop_assert_eq!(parsed.iter().map(|piece| piece["chunk"].as_str().unwrap()).collect::<String>(), text);
                prop_assert_eq!(parsed.iter().position(|piece| piece["last"] == true), Some(parsed.len() - 1));
            }
        }
    }
}
