//! Narrower views of a tree: one part of it, its controls, or the matches of a text.

use std::collections::{HashMap, HashSet};

use bridge_protocol::text::shorten;

use super::{
    blocks, cuts,
    refs::Anchor,
    tree::{self, Flags, Key, Node, STRUCK},
};

/// A match with no more nodes than this is shown whole.
const SMALL: usize = 12;
const WHOLE_ROW: usize = 24;
const LEAST_LIST: usize = 5;
const MOST_PARTS: usize = 20;
const CONTEXT: usize = 160;

/// A node and the siblings that follow it.
fn from_node(nodes: &[Node], key: Key) -> Option<&[Node]> {
    let mut siblings = std::iter::once(nodes)
        .chain(tree::descend(nodes).flat_map(|node| [&node.children[..], &node.details().folded]));
    siblings.find_map(|list| Some(&list[list.iter().position(|node| node.key == key)?..]))
}

/// What a ref opens: an element, a heading's section, or all from a cut to the end of its container.
pub fn scope(nodes: &[Node], anchor: Anchor) -> Option<&[Node]> {
    let rest = from_node(nodes, anchor.key())?;
    let length = match (anchor, rest[0].heading_level()) {
        (Anchor::Rest(..), _) => rest.len(),
        (_, Some(level)) => {
            1 + rest[1..].iter().take_while(|node| node.heading_level().is_none_or(|inner| inner > level)).count()
        }
        (_, None) => 1,
    };
    Some(&rest[..length])
}

/// The nodes that have these keys, each with all inside it.
pub fn pick(nodes: &[Node], keys: &HashSet<Key>) -> Vec<Node> {
    let picked = |node: &Node| match keys.contains(&node.key) {
        true => vec![node.clone()],
        false => [pick(&node.details().folded, keys), pick(&node.children, keys)].concat(),
    };
    nodes.iter().flat_map(picked).collect()
}

/// The smallest block around a text, if it has just one control and at most a figure. Anything more might be another record.
pub fn block_named_by(nodes: &[Node], text: &Node) -> Option<Vec<Node>> {
    let members: Vec<_> = tree::descend(nodes).filter(|node| blocks::is_beside(text, node)).collect();
    let has_words = |node: &Node| node.name.contains(char::is_alphabetic);
    let (controls, figures): (Vec<&Node>, Vec<_>) =
        members.iter().filter(|node| node.key != text.key).partition(|node| node.is_control());
    let is_named = has_words(text) && controls.len() == 1 && figures.len() <= 1 && !figures.into_iter().any(has_words);
    is_named.then(|| pick(nodes, &members.iter().map(|node| node.key).collect()))
}

/// The block around a text that has just the texts and controls of a row of an `earlier` page, as a list's last row does.
pub fn former_row(nodes: &[Node], text: &Node, earlier: &[Node]) -> Option<Vec<Node>> {
    fn controls(nodes: &[Node]) -> impl Iterator<Item = (&str, &str)> {
        tree::descend(nodes).filter(|node| node.is_control()).map(|node| (&*node.role, node.words()))
    }
    text.details().blocks.iter().filter(|_| text.is_text()).find_map(|block| {
        let row = tree::descend(earlier).find(|row| row.is_row() && blocks::text_of_row(row) == block.text)?;
        let members = tree::descend(nodes).filter(|node| node.details().blocks.contains(block));
        Some(pick(nodes, &members.map(|node| node.key).collect()))
            .filter(|now| controls(now).eq(controls(&row.children)))
    })
}

/// Controls, with as much around them as tells like-named ones apart.
pub fn interactive(nodes: &[Node]) -> Vec<Node> {
    let mut counts: HashMap<(&str, &str), usize> = HashMap::new();
    for node in tree::descend(nodes).filter(|node| node.is_control() && node.role != "link") {
        *counts.entry((&node.role, &node.name)).or_default() += 1;
    }
    let mut kept = Vec::new();
    keep_controls(nodes, &counts, &mut kept);
    kept
}

fn keep_controls(nodes: &[Node], counts: &HashMap<(&str, &str), usize>, kept: &mut Vec<Node>) {
    for (at, node) in nodes.iter().enumerate() {
        let is_frame = matches!(&*node.role, "canvas" | "video" | "audio")
            || (node.role == "iframe" && node.details().note.is_some());
        let is_told_by_row = node.flags.contains(Flags::ROW) && needs_its_row(node);
        if !(node.is_control()
            || node.is_dialog()
            || is_frame
            || is_told_by_row
            || node.role == "alert"
            || node.has_state("scrollable"))
        {
            keep_controls(&node.children, counts, kept);
            continue;
        }
        let is_twin = node.name.is_empty() || counts.get(&(&*node.role, &*node.name)).is_some_and(|&count| count > 1);
        let label = at
            .checked_sub(1)
            .map(|before| &nodes[before])
            .filter(|before| before.is_text() || before.role == "heading");
        if let Some(label) =
            label.filter(|_| is_twin && node.is_control() && node.row.is_none() && node.details().hint.is_none())
        {
            kept.push(Node::new(label.key, &label.role, shorten(&label.name, 60), label.flags));
        }
        let mut copy = node.bare();
        copy.flags.set(Flags::OPENS, node.has_ref());
        copy.details_mut().level = None;
        match node.children.first() {
            Some(options) if options.is_long_list() => copy.details_mut().omitted = options.options().count(),
            Some(option) if option.details().native => copy.children.clone_from(&node.children),
            _ => keep_controls(&node.children, counts, &mut copy.children),
        }
        let is_said = copy.children.iter().any(|child| child.name == node.label());
        if node.name.is_empty() && node.is_holder() && !is_said {
            copy.details_mut().summary = Some(shorten(node.label(), 60).into_owned());
        }
        kept.push(copy);
    }
}

/// A row whose label is itself a control reads well enough as a flat list.
fn needs_its_row(row: &Node) -> bool {
    row.row
        .as_ref()
        .is_some_and(|mark| !row.children.iter().any(|child| child.is_control() && child.name == mark.label))
}

/// Matches, each with its whole row or with its neighbours, inside the containers that hold them.
/// A text with bars that stands nowhere as it is means any of its parts, less a pattern's backslashes.
/// If `is_brief`, rows that have only a word which most of their list has are counted, where another word picks some out.
pub fn find(nodes: &[Node], text: &str, is_brief: bool) -> Vec<Node> {
    let found = matches_among(nodes, &[fold(text)], false);
    if !found.is_empty() || !text.contains(['|', '\\']) {
        return found;
    }
    let mut parts = parts_of(text);
    parts.truncate(MOST_PARTS);
    matches_among(nodes, &parts, is_brief)
}

/// What stands between the bars of a `--find`, folded.
fn parts_of(wanted: &str) -> Vec<String> {
    wanted.replace('\\', "").split('|').map(fold).filter(|part| !part.is_empty()).collect()
}

/// Whether a text has what `--find` asks for, or any of its parts between bars.
pub fn has(text: &str, wanted: &str) -> bool {
    let text = fold(text);
    parts_of(wanted).iter().any(|part| text.contains(part))
}

/// Text as it is compared: without case, and with single spaces and plain quotes.
pub fn fold(text: &str) -> String {
    text.split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase()
        .replace(STRUCK, "")
        .replace(['‘', '’'], "'")
        .replace(['“', '”'], "\"")
}

fn says(node: &Node, wanted: &[String]) -> bool {
    let details = node.details();
    let unbarred = node.is_row().then(|| node.name_without_bars());
    [Some(&node.name), unbarred.as_ref(), details.value.as_ref(), details.hint.as_ref()]
        .into_iter()
        .flatten()
        .map(|text| fold(text))
        .any(|text| wanted.iter().any(|part| text.contains(part)))
        || details.looks.iter().any(|look| wanted.contains(look))
}

/// A phrase can run through links: marks each run of inline siblings that says it together.
fn mark_phrases(nodes: &[Node], wanted: &str, hits: &mut [bool]) {
    let squeezed: Vec<_> = nodes
        .iter()
        .map(|node| if matches!(&*node.role, "" | "link") { fold(&node.name).replace(' ', "") } else { "\n".into() })
        .collect();
    let (joined, wanted) = (squeezed.concat(), wanted.replace(' ', ""));
    let mut found = joined.match_indices(&wanted).map(|(at, _)| at..at + wanted.len()).peekable();
    let mut start = 0;
    for (hit, text) in hits.iter_mut().zip(&squeezed) {
        while found.next_if(|range| range.end <= start).is_some() {}
        *hit |= found.peek().is_some_and(|range| range.start < start + text.len());
        start += text.len();
    }
}

/// A row, which matches as one. Panes that lie side by side can pass for rows, but are larger.
fn is_whole(node: &Node) -> bool {
    node.role == "row" || (node.is_holder() && node.has_at_most(WHOLE_ROW))
}

fn is_hit(node: &Node, wanted: &[String]) -> bool {
    if is_whole(node) { node.all().any(|inner| says(inner, wanted)) } else { says(node, wanted) }
}

/// The rows that match by nothing but words which three quarters of them have, if a rarer word matches another.
fn commonplace_rows(nodes: &[Node], wanted: &[String]) -> HashSet<Key> {
    // A word in the header picks out a column, which every row has.
    let is_header = |row: &Node| row.flags.contains(Flags::HEADER) || row.all().any(|cell| cell.role == "columnheader");
    let rows: Vec<_> = nodes.iter().filter(|node| is_whole(node) && !is_header(node)).collect();
    if rows.len() < LEAST_LIST {
        return HashSet::new();
    }
    let hits_of = |word| rows.iter().filter(|row| is_hit(row, std::slice::from_ref(word))).map(|row| row.key).collect();
    let (common, rare): (Vec<HashSet<_>>, Vec<_>) =
        wanted.iter().map(hits_of).partition(|hits: &HashSet<_>| hits.len() * 4 >= rows.len() * 3);
    let picked: HashSet<_> = rare.into_iter().flatten().collect();
    common.into_iter().flatten().filter(|key| !picked.is_empty() && !picked.contains(key)).collect()
}

fn matches_among(nodes: &[Node], wanted: &[String], is_brief: bool) -> Vec<Node> {
    let mut hits: Vec<_> = nodes.iter().map(|node| is_hit(node, wanted)).collect();
    wanted.iter().filter(|part| part.contains(' ')).for_each(|phrase| mark_phrases(nodes, phrase, &mut hits));
    let is_small = |node: &Node| node.has_at_most(SMALL - 1);
    let gives_context = |at: usize| hits.get(at) == Some(&true) && !is_whole(&nodes[at]) && !nodes[at].details().native;
    let mut kept = Vec::new();
    for (at, node) in nodes.iter().enumerate() {
        // A text explains the control beside it, and a link completes a text. One command says nothing of the next.
        let completes = |other: usize| {
            let hit = &nodes[other];
            let is_near = other.abs_diff(at) == 1 || blocks::is_beside(hit, node);
            is_near && !node.is_row() && !(node.is_control() && hit.is_control())
        };
        let is_beside = (at.saturating_sub(2)..at + 2).any(|other| gives_context(other) && completes(other));
        let inner = if hits[at] && (is_whole(node) || is_small(node)) {
            node.children.clone()
        } else {
            matches_among(&node.children, wanted, is_brief)
        };
        if !hits[at] && inner.is_empty() && !(is_beside && node.children.is_empty()) {
            continue;
        }
        let mut copy = Node { children: inner, ..node.bare() };
        if copy.is_text() {
            copy.name = around(&node.name, wanted);
        } else if copy.children.is_empty() && !node.children.is_empty() {
            copy.details_mut().omitted = node.all().count() - 1;
            copy.flags |= Flags::OPENS;
        }
        kept.push(copy);
    }
    let commonplace = if is_brief { commonplace_rows(nodes, wanted) } else { HashSet::new() };
    if let Some(last) = kept.iter().rposition(is_whole).filter(|_| commonplace.len() > 1) {
        let after = kept.split_off(last + 1);
        let counted = kept.extract_if(.., |row| commonplace.contains(&row.key)).collect();
        kept.push(cuts::cut_for(counted, "rows with only the commonest word"));
        kept.extend(after);
    }
    kept
}

/// The part of a long text around its first match, or its beginning.
fn around(text: &str, wanted: &[String]) -> String {
    let lower = text.to_lowercase();
    let first = wanted.iter().filter_map(|part| Some((lower.find(part)?, part.len()))).min();
    let skipped = first.map_or(0, |(at, _)| lower[..at].chars().count().saturating_sub(CONTEXT));
    let start = text.char_indices().nth(skipped).map_or(0, |(at, _)| at);
    let kept = first.map_or(CONTEXT, |(_, length)| 3 * CONTEXT + length);
    format!("{}{}", if start > 0 { "…" } else { "" }, shorten(&text[start..], kept))
}
