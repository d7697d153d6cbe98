//! Rows: repeated blocks whose controls only their row tells apart.

use std::{collections::HashMap, sync::Arc};

use super::{
    blocks,
    tables::{self, LARGEST_ROW},
    tree::{Flags, Node, RowMark},
};

/// A wrapper that is worth a line only as a row.
fn is_optional(node: &Node) -> bool {
    let is_wrapper = matches!(&*node.role, "generic" | "listitem" | "article" | "region");
    is_wrapper
        && node.name.is_empty()
        && !node.is_control()
        && node.details().states.iter().all(|state| state == "focused")
}

fn may_be_row(node: &Node) -> bool {
    let is_repeated = node.flags.contains(Flags::REPEATED) || matches!(&*node.role, "row" | "listitem" | "article");
    let is_text_row = node.is_control() && !node.details().folded.is_empty() && node.role == "row";
    is_repeated && (is_text_row || (1..=LARGEST_ROW).contains(&node.children.len()))
}

/// What a row itself says: its name and its nodes, but not those of rows inside it.
fn nodes_outside_subrows(row: &Node) -> Vec<&Node> {
    if row.children.is_empty() {
        return row.details().folded.iter().collect();
    }
    let mut found = vec![row];
    let mut stack: Vec<_> = row.children.iter().rev().collect();
    while let Some(node) = stack.pop().filter(|_| found.len() <= 2 * LARGEST_ROW) {
        if !node.flags.contains(Flags::ROW) && !node.details().native {
            found.push(node);
            stack.extend(node.children.iter().rev());
        }
    }
    found
}

/// The first words that no sibling row has, or failing that the first number. An avatar's initials give way to their name.
fn label_of(members: &[&Node], counts: &HashMap<&str, usize>) -> Option<String> {
    let mut unique = members.iter().map(|node| node.name.as_str()).filter(|name| counts.get(name) == Some(&1));
    let mut worded = unique.clone().filter(|name| name.contains(char::is_alphabetic));
    let first = worded.next();
    let is_spelled_out = |name: &&str| {
        first.is_some_and(|initials| name.split(' ').flat_map(|word| word.chars().next()).eq(initials.chars()))
    };
    worded.next().filter(is_spelled_out).or(first).or_else(|| unique.next()).map(str::to_owned)
}

/// For each sibling, whether it is a row with controls, and its label if it has one.
fn find_rows(siblings: &[Node]) -> Vec<(bool, Option<String>)> {
    // An overlay's container is often built like the page's, and is still not the next row of it.
    let floats = |node: &Node| node.children.first().unwrap_or(node).flags.contains(Flags::FLOATS);
    let is_in_overlay = siblings.iter().all(floats);
    let is_candidate = |node: &Node| may_be_row(node) && (is_in_overlay || !floats(node));
    let row_members: Vec<_> =
        siblings.iter().map(|node| if is_candidate(node) { nodes_outside_subrows(node) } else { Vec::new() }).collect();
    let mut names: HashMap<&str, usize> = HashMap::new();
    let mut controls: HashMap<(&str, &str), usize> = HashMap::new();
    for members in &row_members {
        let mut said: Vec<_> = members.iter().map(|node| node.name.as_str()).filter(|name| !name.is_empty()).collect();
        said.sort_unstable();
        said.dedup();
        said.into_iter().for_each(|name| *names.entry(name).or_default() += 1);
        let mut usable: Vec<_> =
            members.iter().skip(1).filter(|node| node.is_control()).map(|node| (&*node.role, &*node.name)).collect();
        usable.sort_unstable();
        usable.dedup();
        usable.into_iter().for_each(|control| *controls.entry(control).or_default() += 1);
    }
    let candidates = row_members.iter().filter(|members| !members.is_empty()).count();
    let judge = |(row, members): (&Node, &Vec<&Node>)| {
        let mut inner = members.iter().skip(1).filter(|node| node.is_control());
        let is_shared = |node: &&Node| controls.get(&(&*node.role, &*node.name)).is_some_and(|&rows| rows > 1);
        let is_item = row.role == "listitem" || row.role == "row";
        // In running text the same link recurs by chance; a row's own link is in most rows.
        let recurs = |node: &&Node| {
            node.role != "link"
                || controls
                    .get(&(&*node.role, &*node.name))
                    .is_some_and(|&rows| rows * 2 > candidates && members.len() <= 30)
        };
        let is_row = inner.any(|node| (is_shared(node) && recurs(node)) || (is_item && node.role != "link"));
        let is_row = (is_row || (row.is_control() && candidates > 1 && !row.children.is_empty()))
            && (members.len() > 2 || (!row.name.is_empty() && members.len() > 1));
        (is_row, (is_row || row.role == "row").then(|| label_of(members, &names)).flatten())
    };
    siblings.iter().zip(&row_members).map(judge).collect()
}

fn mark_controls(node: &mut Node, mark: &Arc<RowMark>) {
    if node.has_ref() && (node.name != mark.label || node.key == mark.key) {
        node.row = Some(Arc::clone(mark));
    }
    for child in node.children.iter_mut().filter(|child| !child.flags.contains(Flags::ROW)) {
        mark_controls(child, mark);
    }
}

/// Keeps the wrappers that are rows with controls, and puts the content of the others in their place.
pub fn keep_telling_rows(mut siblings: Vec<Node>) -> Vec<Node> {
    if !siblings.iter().any(|node| may_be_row(node) || is_optional(node)) {
        return siblings;
    }
    tables::join_text_blocks(&mut siblings, is_optional);
    let rows = find_rows(&siblings);
    let mut kept = Vec::with_capacity(siblings.len());
    for (mut node, (is_row, label)) in siblings.into_iter().zip(rows) {
        let mark = label.map(|label| Arc::new(RowMark { key: node.key, label }));
        if is_row {
            if is_optional(&node) && matches!(&*node.role, "generic" | "region") {
                node.role = "group".into();
            }
            node.flags |= Flags::ROW;
            mark.inspect(|mark| mark_controls(&mut node, mark));
            kept.push(node);
        } else if is_optional(&node) {
            blocks::note_block(&mut node);
            hand_down_looks(&mut node);
            if node.children.iter().any(Node::is_control) {
                // Among fields that stand side by side, a gap holds no column open.
                node.children.retain(|child| !tables::is_blank(child));
            }
            kept.extend(node.children);
        } else {
            node.row = mark.or(node.row);
            kept.push(node);
        }
    }
    kept
}

/// A menu marks the item around its current link, and a mail list the row around a subject.
fn hand_down_looks(wrapper: &mut Node) {
    let looks = wrapper.details().looks.clone();
    let is_unmarked = |node: &&mut Node| node.details().looks.is_empty() && node.details().states.is_empty();
    let first = wrapper.children.iter_mut().find(|node| node.is_control()).filter(is_unmarked);
    if let Some(control) = first.filter(|_| !looks.is_empty()) {
        control.details_mut().looks = looks;
    }
}
