//! The terse form of a reply's lines: no mere wrappers, and no ref or line of its own for what its name reaches.

use std::{
    cell::LazyCell,
    collections::{HashMap, HashSet},
};

use bridge_protocol::{Line, target::Target, text::shorten};

use super::{
    Page, brief,
    filter::fold,
    known::AS_BEFORE,
    refs::{Anchor, Namer},
    tree::{self, BAR, Key, Node},
};

/// A longer text is read better on a line of its own.
const LONGEST_JOINED: usize = 60;
/// A longer name costs more to write than its ref does to read.
const LONGEST_UNNUMBERED: usize = 30;

/// In a list, a longer text is a preview or a description, and its beginning tells which row it is.
const LONGEST_IN_ROW: usize = 48;
const LEAST_CLIPPED: usize = 3;

/// What tells whether a control's own words, as a target, can only mean it.
struct Names<'a> {
    page: &'a Page,
    /// How many controls have these words. A role counts too, since as a target it means all that have it.
    counts: HashMap<&'a str, usize>,
    /// All that the page says, folded. A target means any of that before it means a hint.
    said: LazyCell<String, Box<dyn FnOnce() -> String + 'a>>,
}

impl<'a> Names<'a> {
    fn of(page: &'a Page) -> Self {
        let mut counts = HashMap::new();
        for control in page.all().filter(|node| node.is_control() && !page.is_shut_off(node)) {
            *counts.entry(control.words()).or_default() += 1;
        }
        counts.extend(page.all().map(|node| (&*node.role, usize::MAX)));
        let said = || fold(&tree::with_folded(&page.nodes).flat_map(|node| [&*node.name, " "]).collect::<String>());
        Self { page, counts, said: LazyCell::new(Box::new(said)) }
    }

    /// A row's control keeps its ref, which unlike a name cannot come to mean another row's.
    fn reach(&self, node: &Node) -> bool {
        let words = node.words();
        node.is_control()
            && node.row.is_none()
            && !node.is_holder()
            && !self.page.is_shut_off(node)
            && self.counts.get(words) == Some(&1)
            && words.parse() == Ok(Target::Bare(words.into()))
            && !(node.name.is_empty() && self.said.contains(&fold(words)))
    }
}

/// A line, with the node that its ref stands for.
struct Entry<'a> {
    line: Line,
    node: Option<&'a Node>,
    /// It is a row of a list, or inside one.
    is_in_row: bool,
}

impl Entry<'_> {
    /// It has no value, state, address or note, and leaves nothing out.
    fn is_plain(&self) -> bool {
        let Line { value, secret, states, href, note, more, .. } = &self.line;
        (value, href, note) == (&None, &None, &None) && !secret && states.is_empty() && *more == 0
    }

    fn is_wrapper(&self) -> bool {
        matches!(&*self.line.role, "main" | "group" | "form" | "table" | "list" | "region")
            && (self.line.name.is_empty() && self.line.hint.is_none() && self.is_plain())
            && self.node.is_some_and(|node| !node.is_row() && !node.is_control())
    }

    /// Its name, or else its hint.
    fn words(&self) -> &str {
        self.line.hint.as_deref().filter(|_| self.line.name.is_empty()).unwrap_or(&self.line.name)
    }

    /// Whether the words on the line will do in place of its ref.
    fn is_reached(&self, names: &Names) -> bool {
        self.node.is_some_and(|node| node.words() == self.words() && names.reach(node)) && self.line.more == 0
    }

    /// The role of a line that holds several like it.
    fn plural(&self, is_reached: bool) -> Option<&'static str> {
        let Line { role, name, hint, reference, .. } = &self.line;
        if !self.is_plain() || self.words().contains('|') || name.is_empty() == hint.is_none() {
            return None;
        }
        match &**role {
            "text" => (name.len() <= LONGEST_JOINED).then_some("text"),
            "option" if is_reached || reference.is_none() => Some("options"),
            _ if !is_reached || self.node.is_some_and(|node| !node.children.is_empty()) => None,
            "button" => Some("buttons"),
            "link" => Some("links"),
            "clickable" => Some("clickables"),
            "tab" => Some("tabs"),
            "menuitem" => Some("menuitems"),
            "radio" => Some("radios"),
            "checkbox" => Some("checkboxes"),
            _ => None,
        }
    }
}

/// Puts what a wrapper holds in its place.
fn unwrap(entries: Vec<Entry>) -> Vec<Entry> {
    let (mut kept, mut dropped) = (Vec::new(), Vec::new());
    let mut entries = entries.into_iter().peekable();
    while let Some(mut entry) = entries.next() {
        let depth = entry.line.depth;
        dropped.retain(|&outer| outer < depth);
        if entry.is_wrapper() && entries.peek().is_some_and(|next| next.line.depth > depth) {
            dropped.push(depth);
        } else {
            entry.line.depth -= dropped.len();
            kept.push(entry);
        }
    }
    kept
}

/// Gives each run of like lines as one, and takes the ref off a line whose short name will do.
fn join_runs(entries: Vec<Entry>, names: &Names) -> Vec<Line> {
    let (mut lines, mut last) = (Vec::<Line>::new(), None);
    for entry in entries {
        let is_reached = entry.is_reached(names);
        let (plural, Entry { line, .. }) = (entry.plural(is_reached), &entry);
        let kind = plural.map(|plural| (plural, line.change, line.depth, line.hint.is_some()));
        let continues = std::mem::replace(&mut last, kind) == kind;
        match lines.last_mut().zip(plural).filter(|_| continues) {
            Some((run, plural)) => {
                (run.role, run.reference) = (plural.into(), None);
                run.hint.as_mut().unwrap_or(&mut run.name).extend([BAR, entry.words()]);
            }
            None if is_reached && entry.words().len() <= LONGEST_UNNUMBERED => {
                lines.push(Line { reference: None, ..entry.line })
            }
            None => lines.push(entry.line),
        }
    }
    lines
}

/// Cuts short the long texts in a list's rows, but for those that it `keeps`. A row's ref opens it whole.
/// A row stays whole if a control in it was `used`, since what that did may stand anywhere.
fn clip_rows(entries: &mut [Entry], keeps: impl Fn(&str) -> bool, used: &HashSet<Key>) {
    let is_row = |entry: &Entry| entry.node.is_some_and(brief::is_unit);
    if entries.iter().filter(|entry| is_row(entry)).count() < LEAST_CLIPPED {
        return;
    }
    let clip = |text: &str| match keeps(text) || text.chars().nth(LONGEST_IN_ROW * 5 / 4).is_none() {
        true => text.to_owned(),
        false => shorten(text, LONGEST_IN_ROW).into_owned(),
    };
    let mut is_used = false;
    for entry in entries {
        if let Some(row) = entry.node.filter(|_| is_row(entry)) {
            is_used = tree::descend(&row.children).any(|inner| used.contains(&inner.key));
        }
        if !is_used && (is_row(entry) || (entry.is_in_row && entry.line.role == "text")) {
            entry.line.name = entry.line.name.split(BAR).map(clip).collect::<Vec<_>>().join(BAR);
        }
    }
}

/// Marks what a search has left out among and beside the texts that it kept. On one line they would read as a whole list.
pub fn mark_gaps(found: &mut [Node], all: &[Node]) {
    let places: HashMap<_, _> = all.iter().enumerate().map(|(at, node)| (node.key, at)).collect();
    let kept: HashSet<_> = found.iter().map(|node| node.key).collect();
    let left_out = |at: Option<usize>| all.get(at?).filter(|node| !kept.contains(&node.key));
    for run in found.chunk_by_mut(|one, next| one.is_text() && next.is_text()) {
        let last = run.len() - 1;
        for (count, node) in run.iter_mut().enumerate() {
            let Some(&at) = places.get(&node.key) else { continue };
            mark_gaps(&mut node.children, &all[at].children);
            if last > 0 && count == 0 && left_out(at.checked_sub(1)).is_some_and(Node::is_text) {
                node.name.insert_str(0, "… ");
            }
            if last > 0 && left_out(Some(at + 1)).is_some_and(|next| count < last || next.is_text()) {
                node.name += " …";
            }
        }
    }
}

fn number_of(line: &Line) -> Option<u32> {
    line.reference.as_ref()?.strip_prefix("@e")?.parse().ok()
}

/// What `render` gives, in the terse form. A ref that only a dropped line had does not count as shown.
pub fn of(
    page: &Page,
    namer: &mut Namer,
    keeps: impl Fn(&str) -> bool,
    render: impl FnOnce(&mut Namer) -> Vec<Line>,
) -> Vec<Line> {
    let known: HashSet<_> = namer.seen.keys().copied().collect();
    let used: HashSet<_> = namer.seen.values().map(|sighting| sighting.anchor.key()).collect();
    let lines = render(namer);
    let nodes: HashMap<_, _> = page.all().map(|node| (Anchor::Node(node.key), node)).collect();
    let mut unshown: HashSet<_> = lines.iter().filter_map(number_of).filter(|number| !known.contains(number)).collect();
    let mut row_depth = None;
    let entry = |mut line: Line| {
        let anchor = number_of(&line).and_then(|number| Some(namer.seen.get(&number)?.anchor));
        let node = anchor.and_then(|anchor| nodes.get(&anchor)).copied();
        let is_field = node.is_some_and(Node::is_field);
        line.states.retain(|state| state != "scrollable" && (state != "focused" || is_field));
        if line.note.as_ref().is_some_and(|note| note.ends_with(AS_BEFORE)) {
            line.more = 0;
        } else if line.role == "more"
            && line.note.is_none()
            && anchor.is_some_and(|at| page.shut_off.contains(&at.key()))
        {
            line.note = Some("the page behind".into());
        }
        let opens_row = node.is_some_and(brief::is_unit).then_some(line.depth);
        row_depth = row_depth.filter(|&depth| line.depth > depth).or(opens_row);
        if row_depth.is_some() && line.role == "row" && line.reference.is_none() {
            (line.role, line.name) = ("text".into(), line.name.replace(BAR, " "));
        }
        Entry { line, node, is_in_row: row_depth.is_some() }
    };
    let mut entries = unwrap(lines.into_iter().map(entry).collect());
    clip_rows(&mut entries, keeps, &used);
    let lines = join_runs(entries, &Names::of(page));
    for number in lines.iter().filter_map(number_of) {
        unshown.remove(&number);
    }
    namer.seen.retain(|number, _| !unshown.contains(number));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::{
        line,
        refs::{Refs, Seen},
        sketch::page,
        view::{self, Plan, Priority},
    };

    /// The lines, and how many refs count as shown.
    fn terse(page: &Page) -> (String, usize) {
        let namer = &mut Namer { refs: &mut Refs::default(), seen: &mut Seen::default() };
        let plan = Plan { budget: Some(8000), ..Plan::of(Priority::InOrder) };
        (
            line::join(&of(
                page,
                namer,
                |text| text.contains("urgent"),
                |namer| view::render(&brief::of(&page.nodes), plan, namer),
            )),
            namer.seen.len(),
        )
    }

    #[test]
    fn like_controls_share_a_line_unless_one_holds_something() {
        let form = page(
            "1 main\n  2 form\n    3 button One\n    4 button Two\n    5 button Three;disabled\n    6 link Help\n    \
            7 textbox City;value=Oslo\n    8 - Sum\n    9 - 12",
        );
        let lines = "buttons \"One | Two\"\nbutton \"Three\" [disabled]\nlink \"Help\"\ntextbox \"City\" = \"Oslo\"\n\"Sum | 12\"";
        assert_eq!(terse(&form), (lines.into(), 0));
    }

    #[test]
    fn a_control_keeps_its_ref_unless_its_words_can_only_mean_it() {
        for sketch in [
            "1 button Edit\n2 link Edit",
            "1 button e5\n2 button 3,4",
            "1 button link\n2 link button",
            "1 button Say \"hi\"\n2 button css=a",
            "1 button;clues=trash\n2 - Empty the trash\n3 button;clues=empty",
        ] {
            let (lines, refs) = terse(&page(sketch));
            assert_eq!((lines.matches(" @e").count(), refs), (2, 2), "{lines}");
        }
        assert_eq!(terse(&page("1 button A | B\n2 button C")).0, "button \"A | B\"\nbutton \"C\"");
        let rows = page("1 listitem\n  2 - Ada\n  3 button Pay\n4 listitem\n  5 - Bo\n  6 button Refund");
        assert!(terse(&rows).0.contains("button \"Pay\" @e"));
    }

    #[test]
    fn a_list_gives_the_beginning_of_each_long_text_unless_it_was_sought() {
        let preview = "we met last week and talked about the plan, which is now late and";
        let row = |id: u32, end: &str| {
            format!(
                "{id} listitem\n  {} - From {id}\n  {} - {preview} {end}\n  {} button Open\n",
                id + 1,
                id + 2,
                id + 3
            )
        };
        let two = row(10, "small") + &row(20, "urgent");
        assert_eq!(terse(&page(&two)).0.matches(preview).count(), 2);
        let lines = terse(&page(&(two + &row(30, "large")))).0;
        assert_eq!(
            [preview, "urgent", "about the plan, whic…"].map(|part| lines.matches(part).count()),
            [1, 1, 2],
            "{lines}"
        );
    }

    #[test]
    fn under_a_modal_layer_only_its_own_controls_go_by_name() {
        let covered = page("1 button Delete\n2 button Delete;floats\n3 button Keep;floats");
        assert_eq!(terse(&covered).1, 2);
        assert_eq!(
            terse(&Page { shut_off: [covered.nodes[0].key].into(), ..covered }).0,
            "button \"Delete\" @e1\nbuttons \"Delete | Keep\""
        );
    }
}
