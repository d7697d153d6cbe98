//! Pages for tests, written as indented lines: `id role name`, then `;`-separated facts. `-` is the role of text.

use serde_json::{Value, json};

use super::{Page, reading::DocReport};

pub fn report(sketch: &str) -> DocReport {
    let lines: Vec<_> = sketch.lines().filter(|line| !line.trim().is_empty()).collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let rows = lines.iter().map(|line| {
        let mut parts = line.trim().split(';');
        let mut words = parts.next().unwrap().splitn(3, ' ');
        let (id, role, name) =
            (words.next().unwrap().parse::<u32>().unwrap(), words.next().unwrap(), words.next().unwrap_or(""));
        let (mut flags, mut details, mut states) = (3, json!({}), Vec::new());
        for fact in parts {
            match fact.split_once('=') {
                Some((key, value)) => details[key] = value.parse::<Value>().unwrap_or(json!(value)),
                None if fact == "below" => flags &= !1,
                None if fact == "inline" => flags &= !2,
                None if fact == "repeated" => flags |= 4,
                None if fact == "floats" => flags |= 16,
                None => states.push(fact),
            }
        }
        details["states"] = json!(states);
        json!([(indent(line) - indent(lines[0])) / 2, id, role.trim_matches('-'), name, flags, details])
    });
    DocReport {
        doc: 1,
        url: "https://shop.example/".into(),
        rows: Value::from_iter(rows).to_string(),
        ..DocReport::default()
    }
}

pub fn page(sketch: &str) -> Page {
    Page::assemble(&vec![report(sketch)].into()).unwrap().pruned()
}
