//! The brief form of a tree: a repeated row is one line, once an earlier row has shown its controls.

use std::collections::HashMap;

use super::tree::{self, BAR, Flags, Node};

const LARGEST_ROW: usize = 40;
const LONGEST_ROW: usize = 600;

/// A row that is small and plain enough to be read, and compared, as one thing.
pub fn is_unit(node: &Node) -> bool {
    let is_part = |inner: &Node| {
        (!inner.is_row() || inner.children.is_empty())
            && !inner.is_dialog()
            && !inner.is_announcement()
            && !inner.details().verbatim
            && inner.flags.contains(Flags::FLOATS) == node.flags.contains(Flags::FLOATS)
            && !matches!(&*inner.role, "iframe" | "canvas" | "video" | "audio" | "menu" | "listbox" | "table" | "form")
    };
    node.is_row()
        && !node.children.is_empty()
        && parts(node).nth(LARGEST_ROW).is_none()
        && parts(node).all(is_part)
        && parts(node).map(|inner| inner.name.len()).sum::<usize>() <= LONGEST_ROW
        // Blocks of several fields are parts of a form.
        && (node.role == "row" || parts(node).filter(|inner| inner.is_field()).nth(1).is_none())
}

/// What is inside a row, less the options of its lists.
fn parts(row: &Node) -> impl Iterator<Item = &Node> {
    tree::descend(&row.children).filter(|node| !node.details().native)
}

/// A control's role, and its name less its row's own words: `Delete Ada` and `Delete Bo` are one kind.
fn kind_of<'a>(control: &'a Node, row: &Node) -> (&'a str, String) {
    let word = control.words();
    let texts = parts(row).filter(|node| node.is_wording() && node.name.len() > 1 && word.contains(&node.name));
    (&control.role, texts.max_by_key(|text| text.name.len()).map_or(word.into(), |text| word.replace(&text.name, "")))
}

/// A control whose words say what it does, and not what its row is about.
fn is_command(node: &Node) -> bool {
    node.is_control() && !(node.is_wording() && node.name.contains(char::is_alphanumeric))
}

fn commands(row: &Node) -> impl Iterator<Item = &Node> {
    parts(row).filter(|node| is_command(node))
}

/// Raises each role's count to what this row has. Returns whether any rose.
fn learn<'a>(shown: &mut HashMap<&'a str, usize>, row: &'a Node) -> bool {
    let mut counts = HashMap::<_, usize>::new();
    parts(row).filter(|node| node.is_control()).for_each(|node| *counts.entry(&*node.role).or_default() += 1);
    counts.retain(|role, count| shown.get(role).is_none_or(|most| *count > *most));
    let is_new = !counts.is_empty();
    shown.extend(counts);
    is_new
}

/// What a control holds, less the states that say only what kind it is.
fn state_of(control: &Node) -> (Option<&String>, bool, Vec<&String>) {
    let details = control.details();
    let is_held = |state: &&String| {
        matches!(state.as_str(), "checked" | "mixed" | "pressed" | "selected" | "expanded" | "disabled" | "invalid")
            || matches!(state.as_str(), "current" | "busy" | "autofilled")
            || (*state == "focused" && control.is_field())
    };
    (details.value.as_ref(), details.secret, details.states.iter().filter(is_held).chain(&details.looks).collect())
}

/// The rows among some siblings, and what has been shown of them.
pub struct List<'a> {
    /// The kinds of control that every row has.
    common: Vec<(&'a str, String)>,
    /// The most controls of each role that one row has shown.
    shown: HashMap<&'a str, usize>,
}

impl<'a> List<'a> {
    pub fn of(siblings: &'a [Node]) -> Self {
        let mut rows = siblings.iter().filter(|row| !row.flags.contains(Flags::HEADER) && is_unit(row));
        let kinds = |row: &'a Node| commands(row).map(move |control| kind_of(control, row));
        let mut common: Vec<_> = rows.next().into_iter().flat_map(kinds).collect();
        for row in rows {
            let own: Vec<_> = kinds(row).collect();
            common.retain(|kind| own.contains(kind));
        }
        Self { common, shown: HashMap::new() }
    }

    /// Takes a row's controls as shown.
    pub fn learn(&mut self, row: &'a Node) {
        learn(&mut self.shown, row);
    }

    /// A row's brief form. `old` is the row as it was, so that a control that has lost a state is shown too.
    pub fn shorten(&mut self, row: &'a Node, old: Option<&Node>) -> Node {
        if let Some(control) = as_its_control(row) {
            return control;
        }
        let common = &self.common;
        let is_common =
            |control: &Node| common.iter().any(|(role, word)| (*role, word.clone()) == kind_of(control, row));
        let has_own_field = commands(row).any(|control| control.is_field() && !is_common(control));
        let summary = summary_of(row, is_common);
        if row.flags.contains(Flags::HEADER)
            || learn(&mut self.shown, row)
            || has_own_field
            || !summary.contains(char::is_alphanumeric)
        {
            return Node { children: joined(of(&row.children)), ..row.bare() };
        }
        let mut before = old.into_iter().flat_map(parts).filter(|node| node.is_control());
        let mut line = row.bare();
        for control in parts(row).filter(|node| node.is_control()) {
            let state = state_of(control);
            let has_changed = before.next().is_some_and(|before| state_of(before) != state);
            // A filled star in the row's line says as much as the class that fills it.
            let is_said = !control.name.is_empty() && control.details().states.is_empty() && !is_common(control);
            if has_changed || (state != (None, false, Vec::new()) && (state.0.is_some() || state.1 || !is_said)) {
                line.children.push(control.bare());
            }
        }
        line.flags |= Flags::OPENS;
        line.details_mut().summary = Some(summary);
        line
    }
}

/// A row's texts with bars between them. In a table each cell keeps its column; elsewhere signs come last.
fn summary_of(row: &Node, is_common: impl Fn(&Node) -> bool) -> String {
    let is_table = row.role == "row";
    let mut cells: Vec<String> = Some(row.name.clone()).filter(|name| !name.is_empty()).into_iter().collect();
    let mut signs = Vec::new();
    // A row that names some of its buttons would seem to lack the others.
    let is_worded = |node: &Node| node.role == "button" && node.name.contains(char::is_alphabetic);
    let names_buttons = commands(row).any(|node| is_worded(node) && !is_common(node));
    let is_common = |node: &Node| is_common(node) && !(names_buttons && is_worded(node));
    for child in &row.children {
        let words = child.all().filter(|node| !node.details().native).filter_map(|node| {
            let word = node.details().value.as_deref().filter(|_| !node.is_control()).unwrap_or(node.words());
            match node.name.is_empty() && node.details().hint.is_some() {
                _ if word.is_empty() || (is_command(node) && is_common(node)) => None,
                true => Some(format!("({word})")),
                false if node.is_row() => Some(word.replace(BAR, " ")),
                false => Some(word.to_owned()),
            }
        });
        let words = words.collect::<Vec<_>>().join(" ");
        match cells.last_mut().filter(|_| child.flags.contains(Flags::SHARES_CELL)) {
            Some(cell) => *cell = format!("{cell} {words}").trim().into(),
            None if is_table || child.flags.contains(Flags::CELL) => cells.push(words),
            None if words.is_empty() => {}
            None if child.is_control() && !words.contains(char::is_alphanumeric) => signs.push(words),
            None => cells.push(words),
        }
    }
    while cells.last().is_some_and(String::is_empty) {
        cells.pop();
    }
    cells.extend((!signs.is_empty()).then(|| signs.join(" ")));
    cells.join(BAR)
}

/// The one switch or field of a block that is a setting.
pub fn setting_in(row: &Node) -> Option<&Node> {
    let mut others = row.children.iter().filter(|node| !node.is_text());
    let (Some(control), None) = (others.next(), others.next()) else { return None };
    (row.is_row() && row.role != "row" && !row.is_control() && control.flags.contains(Flags::LABELLED))
        .then_some(control)
}

/// A setting is shown as its control, with the block's texts.
fn as_its_control(row: &Node) -> Option<Node> {
    let control = setting_in(row)?;
    let mut texts: Vec<_> = row.children.iter().filter(|node| node.is_text()).map(|text| &*text.name).collect();
    texts.dedup();
    let mut control = control.clone();
    let label = control.details().hint.clone().filter(|label| !texts.contains(&label.as_str()));
    control.details_mut().hint = Some(label.as_deref().into_iter().chain(texts).collect::<Vec<_>>().join(BAR));
    Some(control)
}

/// Texts that follow each other in a row share a line.
fn joined(nodes: Vec<Node>) -> Vec<Node> {
    let mut kept: Vec<Node> = Vec::new();
    for mut node in nodes {
        let is_text = |node: &Node| node.is_text() && !node.details().native;
        node.flags -= Flags::CELL;
        match kept.last_mut().filter(|last| is_text(last) && is_text(&node)) {
            Some(last) => {
                last.name.extend([if node.flags.contains(Flags::SHARES_CELL) { " " } else { BAR }, &node.name])
            }
            None => kept.push(node),
        }
    }
    kept
}

/// Whether the node at this place is only the label that its neighbour's line repeats.
pub fn is_said_beside(nodes: &[Node], at: usize) -> bool {
    let mut neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| nodes.get(at?));
    nodes[at].is_text()
        && !nodes[at].flags.contains(Flags::CELL)
        && neighbours.any(|other| {
            other.flags.contains(Flags::LABELLED) && other.details().hint.as_ref() == Some(&nodes[at].name)
        })
}

pub fn of(nodes: &[Node]) -> Vec<Node> {
    let mut list = None;
    let shown = nodes.iter().enumerate().filter(|&(at, _)| !is_said_beside(nodes, at));
    shown
        .map(|(_, node)| match is_unit(node) {
            true => list.get_or_insert_with(|| List::of(nodes)).shorten(node, None),
            false => Node { children: of(&node.children), ..node.bare() },
        })
        .collect()
}
