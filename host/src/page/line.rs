//! The line grammar: `role "name" @ref = "value" [state] hint "…" href "…" (note) … N more inside`.

use std::fmt::Write;

use bridge_protocol::{
    Line,
    text::{push_quoted, quoted, shorten},
};

use super::tree::Node;

fn shown_words(node: &Node) -> Option<String> {
    node.details().shows.as_ref().map(|words| format!("shows {}", quoted(words)))
}

pub fn of(node: &Node, depth: usize, number: Option<u32>) -> Line {
    let details = node.details();
    let mut states = [&details.states[..], &details.looks].concat();
    if node.role != "heading" && node.heading_level().is_some() {
        states.push("heading".into());
    }
    Line {
        change: None,
        depth,
        role: if node.is_text() { "text".into() } else { node.role.clone() },
        name: node.shown_name().into(),
        reference: number.map(|number| format!("@e{number}")),
        value: details.value.clone(),
        secret: details.secret,
        states,
        hint: details.hint.clone(),
        href: details.href.clone(),
        note: shown_words(node).into_iter().chain(details.note.clone()).reduce(|words, note| words + "; " + &note),
        more: details.omitted,
    }
}

pub fn cut(depth: usize, number: Option<u32>, more: usize) -> Line {
    Line { depth, role: "more".into(), reference: number.map(|number| format!("@e{number}")), more, ..Line::default() }
}

/// A node within a sentence: `button "Save" @e4`.
pub fn mention(node: &Node, number: Option<u32>) -> String {
    let Line { role, reference, hint, .. } = of(node, 0, number);
    let (name, note) = (shorten(node.label(), 80).into_owned(), shown_words(node));
    text(&Line { role, name, reference, hint, note, ..Line::default() })
}

pub fn text(line: &Line) -> String {
    let mut out = String::new();
    write(&mut out, line);
    out
}

pub fn join(lines: &[Line]) -> String {
    let mut out = String::new();
    for line in lines {
        write(&mut out, line);
        out.push('\n');
    }
    out.pop();
    out
}

fn write(out: &mut String, line: &Line) {
    if let Some(sign) = line.change {
        out.extend([sign, ' ']);
    }
    out.extend(std::iter::repeat_n("  ", line.depth));
    if line.role == "text" {
        push_quoted(out, &line.name);
    } else {
        out.push_str(&line.role);
        push_labelled(out, " ", Some(line.name.as_str()).filter(|name| !name.is_empty()));
    }
    if let Some(reference) = &line.reference {
        out.extend([" ", reference]);
    }
    push_labelled(out, " = ", line.value.as_deref());
    if line.secret {
        out.push_str(" = [secret]");
    }
    for state in &line.states {
        out.extend([" [", state, "]"]);
    }
    push_labelled(out, " hint ", line.hint.as_deref());
    push_labelled(out, " href ", line.href.as_deref());
    if let Some(note) = &line.note {
        out.extend([" (", note, ")"]);
    }
    if line.more > 0 {
        let _ = write!(out, " … {} more inside", line.more);
    }
}

fn push_labelled(out: &mut String, label: &str, text: Option<&str>) {
    if let Some(text) = text {
        out.push_str(label);
        push_quoted(out, text);
    }
}
