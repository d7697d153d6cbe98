//! Shrinking the reported tree to what an agent needs, without losing a word or a control.

use std::mem;

use bridge_protocol::text::shorten;

use super::{
    blocks,
    naming::{self, is_plain, named_by_its_text},
    rows, tables,
    tree::{Flags, Node, STRUCK_MARK, options_text},
};

/// A longer value becomes text inside its field, where the budget can page through it.
const LONGEST_VALUE: usize = 300;
const OPTIONS_AS_LINES: usize = 12;

pub fn prune(mut nodes: Vec<Node>) -> Vec<Node> {
    tables::mark_empty_cells(&mut nodes);
    let mut kept = Vec::with_capacity(nodes.len());
    for mut node in nodes {
        if node.name.contains(STRUCK_MARK) {
            node.name = naming::with_tildes(&node.name);
        }
        if !node.children.is_empty() {
            node.children = prune(mem::take(&mut node.children));
        }
        simplify(node, &mut kept);
    }
    let mut kept = rows::keep_telling_rows(kept);
    drop_labels_and_separators(&mut kept);
    kept
}

/// Adds the node to `kept`, or its children in its place, or nothing.
fn simplify(mut node: Node, kept: &mut Vec<Node>) {
    if node.is_text() {
        return keep_text(node, kept);
    }
    if tables::is_cell(&node) {
        // Its row decides.
        return kept.push(node);
    }
    if node.role == "row" {
        return tables::simplify_row(node, kept);
    }
    if node.children.iter().any(tables::is_cell) {
        node.children = tables::without_cells(mem::take(&mut node.children));
        tables::join_around_empty_cells(&mut node.children);
    }
    if node.is_dialog() || matches!(&*node.role, "form" | "clickable" | "group") {
        blocks::note_block(&mut node);
    }
    fold_shown_words(&mut node);
    drop_children_in_name(&mut node);
    drop_permalink(&mut node);
    join_options(&mut node);
    annotate(&mut node);
    let has_states = node.details().virtualized || node.details().states.iter().any(|state| state != "focused");
    match &*node.role {
        "heading" | "clickable" if is_wrapper_of_one_control(&node) => {
            let level = node.details().level;
            kept.extend(node.children.into_iter().map(|mut control| {
                if level.is_some() {
                    control.details_mut().level = level;
                }
                control
            }));
        }
        // What is left in a heading, such as its edit link, belongs to its section.
        "heading" if !node.is_control() && !node.children.is_empty() => {
            let children = mem::take(&mut node.children);
            kept.extend((!node.name.is_empty()).then_some(node).into_iter().chain(children));
        }
        _ if node.is_control() => kept.push(named_by_its_text(node)),
        "iframe" | "canvas" | "video" | "audio" | "progressbar" | "meter" | "dialog" | "alertdialog" | "option" => {
            kept.push(node)
        }
        "img" if node.children.is_empty() && node.details().hint.is_some() => kept.push(node),
        _ if node.children.is_empty()
            && !has_states
            && (node.name.is_empty() || matches!(&*node.role, "status" | "alert")) => {}
        "status" | "alert" | "timer" | "marquee" => kept.push(named_by_its_text(node)),
        "table" | "grid"
            if node.name.is_empty() && !has_states && !node.children.iter().any(|child| child.role == "row") =>
        {
            kept.extend(node.children);
        }
        "list" | "group" | "figure" | "application" | "math" | "img" if node.name.is_empty() && !has_states => {
            kept.extend(node.children)
        }
        _ => kept.push(node),
    }
}

fn keep_text(mut text: Node, kept: &mut Vec<Node>) {
    if text.details().verbatim {
        text.name = without_padding(&text.name);
    }
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}');
    text.name.truncate(text.name.trim_end_matches(is_blank).len());
    text.name.drain(..text.name.len() - text.name.trim_start_matches(is_blank).len());
    if !text.name.is_empty() || text.flags.contains(Flags::CELL) {
        kept.push(text);
    }
}

/// Preformatted text keeps its lines and their relative indentation; `read` keeps every space.
fn without_padding(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let common = lines().skip(1).map(indent).min().unwrap_or(0);
    let squeezed = |line: &str| {
        line[common.min(indent(line))..indent(line)].to_owned() + &line.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let mut out = String::new();
    let mut previous: Option<&str> = None;
    for line in lines() {
        // Prose that was wrapped at a margin reads as well unwrapped.
        let is_wrapped = previous.is_some_and(|last| {
            last.len() > 55
                && last.ends_with(|c: char| c.is_alphabetic() || ",.".contains(c))
                && line.trim_start().starts_with(char::is_alphabetic)
        });
        out += &match previous {
            _ if is_wrapped => format!(" {}", squeezed(line).trim_start()),
            // The space keeps the escape from running into the next word.
            Some(_) => format!("\n {}", squeezed(line)),
            None => squeezed(line),
        };
        previous = Some(line);
    }
    out
}

/// The words that a control's line says that it shows need no line of their own.
fn fold_shown_words(node: &mut Node) {
    if matches!(&node.children[..], [only] if only.is_text() && node.details().shows.as_ref() == Some(&only.name)) {
        node.details_mut().folded = mem::take(&mut node.children);
    }
}

/// A caption, a legend or a control's own text would otherwise be said twice.
fn drop_children_in_name(node: &mut Node) {
    if node.name.is_empty() || node.children.is_empty() {
        return;
    }
    let takes_content = node.is_control() || matches!(&*node.role, "heading" | "tooltip" | "img");
    let is_said = |child: &Node| is_plain(child) && !child.name.is_empty();
    let mut rest = node.name.as_str();
    // A name that lacks one of the texts is not made of them, and shares a word with another only by chance.
    let is_made_of_them = takes_content
        && node
            .children
            .iter()
            .filter(|child| is_said(child))
            .all(|child| rest.split_once(&child.name).map(|(_, after)| rest = after).is_some());
    if is_made_of_them {
        node.children.retain(|child| !is_said(child));
        if node.children.iter().all(tables::is_blank) {
            node.children.clear();
        }
    } else if let Some(at) = node.children.iter().position(|child| is_said(child) && child.name == node.name)
        && (takes_content || (at == 0 && node.children[0].is_text()))
    {
        node.children.remove(at);
    }
}

fn drop_permalink(heading: &mut Node) {
    let is_mark = |name: &str| matches!(name, "¶" | "#" | "§" | "🔗");
    if heading.role == "heading"
        && heading.children.last().is_some_and(|link| link.role == "link" && is_mark(&link.name))
    {
        let mark = heading.children.pop().unwrap_or_default().name;
        heading.name = heading.name.trim_end_matches(&mark).trim_end().into();
    }
}

/// A long native list is one text, with bars between its options.
fn join_options(list: &mut Node) {
    if list.children.len() > OPTIONS_AS_LINES && list.children.iter().all(|option| option.details().native) {
        let usable = list.children.iter().filter(|option| !option.has_state("disabled"));
        let labels: Vec<_> = usable.map(|option| option.name.as_str()).collect();
        let mut joined = Node::new(list.children[0].key, "", options_text(&labels), list.flags & Flags::IN_VIEW);
        joined.details_mut().native = true;
        list.children = vec![joined];
    }
}

fn is_wrapper_of_one_control(node: &Node) -> bool {
    matches!(&node.children[..], [only] if only.is_control() && (only.name == node.name || node.name.is_empty()))
        && !node.has_state("draggable")
}

fn annotate(node: &mut Node) {
    if let Some(note) = tables::undrawn_note(node) {
        node.details_mut().note = Some(note);
    }
    if node.role == "canvas" {
        node.details_mut().note = Some("needs a screenshot".into());
    }
    if let Some(value) = node.details().value.clone().filter(|value| value.chars().nth(LONGEST_VALUE).is_some()) {
        node.details_mut().value = Some(shorten(&value, 40).into_owned());
        node.children.push(Node::new(node.key.of_value(), "", value, node.flags & Flags::IN_VIEW));
    }
}

/// How many of the texts that follow a box make up just its name.
fn pieces_of_label(name: &str, following: &[Node]) -> usize {
    let mut rest = name;
    for (at, text) in following.iter().take_while(|node| node.is_text() && !node.name.is_empty()).enumerate() {
        let Some(after) = rest.strip_prefix(&text.name) else { break };
        rest = after.trim_start();
        if rest.is_empty() {
            return at + 1;
        }
    }
    0
}

/// A label beside its control, a picture that is named as its neighbour, and the bars and commas between links.
fn drop_labels_and_separators(nodes: &mut Vec<Node>) {
    let is_separator = |text: &str| text.chars().all(|c| c.is_whitespace() || "|·•,.;:()[]/»›—–-、，。".contains(c));
    let is_needless = |at: usize| {
        let text = &nodes[at];
        let mut neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| nodes.get(at?));
        if text.role == "img" && text.children.is_empty() {
            return !text.name.is_empty() && neighbours.any(|other| other.role != "img" && other.name == text.name);
        }
        text.is_text()
            && neighbours.any(|other| match &*other.role {
                "link" => is_separator(&text.name),
                "button" | "clickable" => false,
                _ => other.is_control() && other.name == text.name,
            })
    };
    let mut needless: Vec<_> = (0..nodes.len()).map(is_needless).collect();
    for at in (0..nodes.len()).filter(|&at| nodes[at].is_checkable()) {
        let count = pieces_of_label(&nodes[at].name, &nodes[at + 1..]);
        needless[at + 1..][..count].fill(true);
    }
    let mut needless = needless.into_iter();
    nodes.retain(|_| needless.next() != Some(true));
}
