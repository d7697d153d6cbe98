//! What a cell says.

use crate::page::{
    is_waiting,
    layout::{Place, Places},
    naming::with_tildes,
    tree::{Flags, Key, Node},
};

#[derive(Debug, Clone, Default)]
pub struct Cell {
    /// Its own first, then those of all inside it.
    pub keys: Vec<Key>,
    pub text: String,
    /// Each one's text and address.
    pub links: Vec<(String, String)>,
    pub place: Place,
    /// How many columns it covers.
    pub span: usize,
    pub is_header: bool,
    pub is_waiting: bool,
}

/// Whether a node is there for screen readers only, or is parked far outside its cell until that is hovered.
fn is_aside(node: Place, cell: Place) -> bool {
    const FAR: f64 = 3000.0;
    let is_dot = node.width == 1.0 && node.height == 1.0;
    is_dot || (node.width > 0.0 && (node.x + node.width < cell.x - FAR || node.x > cell.x + cell.width + FAR))
}

/// What a person reads. Pictures, names and what is not shown count only where there is nothing else.
fn write(node: &Node, with_names: bool, is_shown: &dyn Fn(&Node) -> bool, out: &mut String) {
    if !(with_names || node.is_field() || node.is_checkable() || is_shown(node)) {
        return;
    }
    let details = node.details();
    let is_apart = node.flags.contains(Flags::STARTS_BLOCK) || (node.is_control() && node.role != "link");
    out.extend(is_apart.then_some(' '));
    match &details.value {
        _ if node.is_text() && details.verbatim => *out += &node.name.trim().replace('\n', "\u{2028}"),
        _ if node.is_text() => *out += &node.name,
        _ if details.secret => *out += "[secret]",
        _ if node.is_checkable() => {
            *out += if node.has_state("checked") { "[x] " } else { "[ ] " };
            node.children.iter().for_each(|inner| write(inner, false, is_shown, out));
        }
        Some(value) => *out += &value.replace('\n', "\u{2028}"),
        None if node.is_field() => {}
        // An input's label is its value, and no text inside it.
        None if node.children.is_empty() && with_names => *out += &format!(" {} ", node.name),
        None => node.children.iter().for_each(|inner| write(inner, with_names, is_shown, out)),
    }
    out.extend((is_apart && !node.is_text()).then_some(' '));
}

fn text_of(nodes: &[Node], is_shown: &dyn Fn(&Node) -> bool) -> String {
    let written = |with_names| {
        let mut text = String::new();
        nodes.iter().for_each(|node| write(node, with_names, is_shown, &mut text));
        let lines = text.split('\u{2028}').map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        with_tildes(&lines.collect::<Vec<_>>().join("\n"))
    };
    Some(written(false)).filter(|text| !text.is_empty()).unwrap_or_else(|| written(true))
}

impl Cell {
    pub fn of(nodes: &[Node], places: &Places) -> Self {
        let place = nodes.first().map(|node| places.get(node.key)).unwrap_or_default();
        let is_shown = |node: &Node| !is_aside(places.get(node.key), place);
        let all = || nodes.iter().flat_map(Node::all);
        let link = |node: &Node| Some((text_of(std::slice::from_ref(node), &is_shown), node.details().href.clone()?));
        Self {
            keys: all().map(|node| node.key).collect(),
            text: text_of(nodes, &is_shown),
            links: all().filter(|node| node.role == "link").filter_map(link).collect(),
            place,
            span: 1,
            is_header: nodes.first().is_some_and(|node| node.role == "columnheader"),
            is_waiting: all().any(is_waiting),
        }
    }
}

/// A row that says no more than its number and that it is loading. A real one may have "Loading" as its status.
pub fn is_placeholder<'a>(row: &Node, mut cells: impl Iterator<Item = &'a Cell> + Clone) -> bool {
    let is_idle = |cell: &Cell| cell.is_waiting || !cell.text.contains(char::is_alphabetic);
    let telling = cells.clone().filter(|cell| !cell.is_waiting && !cell.text.is_empty()).count();
    row.has_state("busy") || (cells.clone().any(|cell| cell.is_waiting) && telling <= 1 && cells.all(is_idle))
}
