//! From a target to the one node that it means. Only `redraw` passes a ref on to another element.

use std::collections::HashSet;

use bridge_protocol::{
    Advice, Code, Error, Result, prose,
    target::Target,
    text::{excerpt, printable, quoted, shorten},
};

use super::{
    Page, brief,
    filter::fold,
    line,
    refs::{Anchor, Namer, Seen, Sighting},
    tables,
    tree::{self, BAR, Node, with_folded},
};

const CANDIDATES_SHOWN: usize = 10;

pub fn stale(number: u32, why: impl std::fmt::Display) -> Error {
    Error::new(Code::StaleRef, format!("@e{number} {why}"), "observe the tab again")
}

/// What the agent saw under a ref, and the node if the reading has it. An element can be hidden and still exist.
pub fn by_ref<'a>(page: &'a Page, seen: &Seen, number: u32) -> Result<(Sighting, Option<&'a Node>)> {
    let sighting = seen
        .get(&number)
        .ok_or_else(|| stale(number, "was never shown to this agent, or is from a page that is gone"))?;
    let key = sighting.anchor.key();
    if !page.clocks.contains_key(&key.doc) {
        return Err(stale(number, "was on a page that has since been left"));
    }
    let Some(node) = page.get(key) else { return Ok((sighting.clone(), None)) };
    // A row is told by its label below, whatever else in it changes.
    let is_labelled_row = sighting.row.as_ref().is_some_and(|row| row.key == key);
    let is_named_so = |name: &str| name.trim_matches('~') == sighting.name.trim_matches('~');
    let is_same = node.role == sighting.role
        && (is_labelled_row
            || is_named_so(&node.name)
            || (node.is_holder() && node.all().any(|inner| is_named_so(&inner.name))));
    if matches!(sighting.anchor, Anchor::Node(_)) && !is_same {
        let was = line::mention(&Node::new(key, &sighting.role, &*sighting.name, node.flags), None);
        return Err(stale(number, format!("was {was} and is now {}", line::mention(node, None))));
    }
    if let Some(mark) = &sighting.row {
        // A list that is down to one row no longer marks it.
        let row = page.get(mark.key).map_or(&page.nodes[..], std::slice::from_ref);
        if !with_folded(row).any(|node| node.name.trim_matches('~') == mark.label.trim_matches('~')) {
            return Err(stale(
                number,
                format!("was in the row of {}, which has become another", excerpt(&mark.label, 60)),
            ));
        }
    }
    Ok((sighting.clone(), Some(node)))
}

/// Whether a row says each of these texts, or all of them in one.
fn has_texts(row: &Node, texts: &str) -> bool {
    let own: Vec<_> =
        with_folded(std::slice::from_ref(row)).map(|node| fold(&node.name)).filter(|name| !name.is_empty()).collect();
    let whole = own.join(" ");
    let is_said =
        |text: &str| own.iter().any(|name| name == text) || (text.contains(' ') && own.len() > 1 && whole == text);
    let mut wanted = texts.split(BAR.trim()).map(fold).filter(|text| !text.is_empty()).peekable();
    wanted.peek().is_some() && wanted.all(|text| is_said(&text))
}

/// Icons are signs, or an icon font's `snake_case` word before the name.
pub(super) fn is_named_but_for_icons(control: &Node, folded: &str, drops_count: bool) -> bool {
    let mut words: Vec<_> = control.name.split(' ').filter(|word| word.contains(char::is_alphanumeric)).collect();
    if matches!(words[..], [icon, next, ..] if icon.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'_')) && next.starts_with(char::is_uppercase))
    {
        words.remove(0);
    }
    words
        .pop_if(|last| drops_count && control.role != "button" && last.trim_matches(['(', ')']).parse::<u32>().is_ok());
    control.is_control() && folded.contains(char::is_alphabetic) && fold(&words.join(" ")) == folded
}

/// Whether words stand in a name with no letter or digit joined to them.
pub(super) fn has_whole(name: &str, words: &str) -> bool {
    let is_apart = |next: Option<char>| !next.is_some_and(char::is_alphanumeric);
    let mut places = name.match_indices(words).map(|(at, _)| (&name[..at], &name[at + words.len()..]));
    !words.is_empty()
        && places.any(|(before, after)| is_apart(before.chars().next_back()) && is_apart(after.chars().next()))
}

fn has_hint(node: &Node, folded: &str) -> bool {
    node.details().hint.as_ref().is_some_and(|hint| fold(hint) == folded)
}

/// Whether two names differ only in what parts their words, as `type::bug` and `type bug` do.
fn has_same_words(name: &str, other: &str) -> bool {
    let [one, other] = [name, other].map(|text| text.split([' ', ':', '_', '-']).filter(|word| !word.is_empty()));
    one.clone().nth(1).is_some() && one.clone().all(|word| word.chars().all(char::is_alphabetic)) && one.eq(other)
}

/// The best kind of match that there is: exact, without case, by a row's texts, less icons, for text alone a part,
/// by a hint or its words, or less the signs between words.
pub fn matching<'a>(nodes: &'a [Node], target: &Target) -> Vec<&'a Node> {
    narrowed(nodes, target, |found| found)
}

/// `narrow` chooses among the matches of that kind, before a control wins over a text.
pub(super) fn narrowed<'a>(
    nodes: &'a [Node],
    target: &Target,
    narrow: impl FnOnce(Vec<&'a Node>) -> Vec<&'a Node>,
) -> Vec<&'a Node> {
    let (role, name) = match target {
        Target::Named { role, name } if role == "hint" => {
            let folded = fold(name);
            return narrow(with_folded(nodes).filter(|node| has_hint(node, &folded)).collect());
        }
        Target::Named { role, name } => (Some(if role == "text" { "" } else { role.as_str() }), name),
        Target::Text(name) | Target::Bare(name) => (None, name),
        _ => return Vec::new(),
    };
    let folded = fold(name);
    let is_bare = matches!(target, Target::Bare(_));
    let prefix = name.strip_suffix('…').filter(|prefix| !prefix.is_empty());
    let tests: [&dyn Fn(&Node) -> bool; 9] = [
        &|node| node.name == *name || (is_bare && node.role == *name),
        &|node| fold(&node.name) == folded || prefix.is_some_and(|prefix| node.name.starts_with(prefix)),
        &|node| role.is_some() && node.is_holder() && shorten(node.label(), 60) == *name,
        &|node| (role.is_some() || name.contains(BAR)) && node.is_holder() && has_texts(node, name),
        &|node| role.is_some() && is_named_but_for_icons(node, &folded, false),
        &|node| {
            role.is_none()
                && !folded.is_empty()
                && node.details().folded.is_empty()
                && fold(&node.name).contains(&folded)
        },
        &|node| {
            // A stored script may name a link by both its picture and its text.
            let is_doubled = !node.name.is_empty()
                && folded.strip_prefix(&fold(&node.name)).is_some_and(|rest| rest.trim() == fold(&node.name));
            is_doubled || has_hint(node, &folded)
        },
        &|node| role.is_none() && node.is_control() && has_whole(&fold(node.words()), &folded),
        &|node| node.is_control() && has_same_words(&fold(&node.name), &folded),
    ];
    let of_role =
        || with_folded(nodes).filter(|node| role.is_none_or(|role| node.role == role) && !node.details().native);
    let mut found = tests
        .iter()
        .map(|test| of_role().filter(|node| test(node)).collect::<Vec<_>>())
        .find(|found| !found.is_empty())
        .unwrap_or_default();
    if found.is_empty() && role.is_none_or(str::is_empty) {
        let rows = tree::descend(nodes).filter(|row| row.is_row() && row.children.is_empty());
        let unbarred = rows.map(|row| (row, row.name_without_bars()));
        let cells = tree::descend(nodes).flat_map(tables::joined_cells).chain(unbarred);
        found.extend(cells.filter(|(_, line)| fold(line) == folded).map(|(first, _)| first));
    }
    let mut found = if found.len() > 1 { narrow(found) } else { found };
    // A text that names a control means the control, not a heading or label that says the same.
    if role.is_none()
        && found.iter().any(|node| node.is_control())
        && !(is_bare && found.iter().any(|node| node.role == *name))
    {
        found.retain(|node| node.is_control());
    }
    let wrapped: HashSet<_> = found.iter().flat_map(|node| &node.details().folded).map(|node| node.key).collect();
    found.retain(|node| !wrapped.contains(&node.key));
    // A row and its own title are one thing, and the title is what a person would click.
    let keys: HashSet<_> = found.iter().map(|node| node.key).collect();
    let holds_match = |node: &Node| tree::descend(&node.children).any(|inner| keys.contains(&inner.key));
    found.retain(|node| (is_bare && node.role == *name) || name.is_empty() || !holds_match(node));
    found
}

/// What tells a node's row from others. Only controls carry that themselves.
fn row_label<'a>(page: &'a Page, node: &'a Node) -> Option<&'a str> {
    match &node.row {
        Some(row) => (row.key != node.key).then_some(&row.label),
        None if node.is_text() => Some(widen_to_row(&page.nodes, node).label()).filter(|label| *label != node.name),
        None => None,
    }
}

/// Lists nodes in a refusal, with refs to choose from.
pub fn offer(error: Error, page: &Page, nodes: &[&Node], namer: &mut Namer) -> Error {
    let describe = |node: &&Node| {
        let row = row_label(page, node).map(|label| format!(" in {}", excerpt(label, 60))).unwrap_or_default();
        line::mention(node, Some(namer.show(Anchor::Node(node.key), node))) + &row
    };
    error.with_candidates(nodes.iter().take(CANDIDATES_SHOWN).map(describe).collect())
}

pub fn not_found(raw: &str) -> Error {
    let next = prose!["observe the tab, with ", Advice::option("find"), " if it is long"];
    Error::new(Code::NotFound, format!("nothing matches {}", printable(&shorten(raw, 80))), next)
}

/// Picks the `nth` match, or the only one. Several are refused, with refs to choose from.
pub fn choose<'a>(
    page: &Page,
    found: &[&'a Node],
    raw: &str,
    nth: Option<usize>,
    namer: &mut Namer,
) -> Result<&'a Node> {
    let (missing, raw) = (|| not_found(raw), printable(&shorten(raw, 80)));
    match (found, nth) {
        (_, Some(0)) => Err(Error::usage("nth counts from 1")),
        ([], _) => Err(missing()),
        (_, Some(nth)) => found.get(nth - 1).copied().ok_or_else(|| {
            Error::new(
                Code::NotFound,
                format!("{raw} has only {} matches", found.len()),
                prose!["use a lower ", Advice::option("nth")],
            )
        }),
        ([only], None) => Ok(only),
        _ => {
            let error = Error::new(
                Code::Ambiguous,
                format!("{raw} has {} matches", found.len()),
                prose!["use one of these refs, or add ", Advice::option("in"), " or ", Advice::option("nth")],
            );
            Err(offer(error, page, found, namer))
        }
    }
}

/// The row around a text, so that `--in '"Invoice 7"'` reaches the buttons beside it.
/// A badge in several parts belongs to the row around it. With a figure it may be a record, such as an order's item.
pub fn widen_to_row<'a>(nodes: &'a [Node], node: &'a Node) -> &'a Node {
    let is_row = |row: &&Node| node.children.is_empty() && row.is_holder();
    let holds = |row: &&Node| with_folded(std::slice::from_ref(row)).any(|inner| inner.key == node.key);
    let is_badge = |row: &Node| row.children.is_empty() && !row.has_ref() && !row.name.contains(char::is_numeric);
    match tree::descend(nodes).filter(is_row).filter(holds).collect::<Vec<_>>()[..] {
        [.., outer, inner] if is_badge(inner) && brief::is_unit(outer) => outer,
        [.., row] => row,
        [] => node,
    }
}

/// A target for a node that needs no ref: its role and name, and its row or its place among its like if need be.
pub fn portable(nodes: &[Node], node: &Node) -> (String, Option<String>, Option<usize>) {
    let whole = tree::descend(nodes).find(|other| other.key == node.key).unwrap_or(node);
    let name = if node.name.is_empty() { shorten(whole.label(), 60).into_owned() } else { node.name.clone() };
    let is_listed = !node.is_text() && node.role != "element";
    let raw = if is_listed { format!("{} {}", node.role, quoted(&name)) } else { quoted(&name) };
    let target = if is_listed { Target::Named { role: node.role.clone(), name } } else { Target::Text(name) };
    let found = matching(nodes, &target);
    let is_told_by = |label: &&String| match matching(nodes, &Target::Text((*label).clone()))[..] {
        [text] => {
            matches!(matching(std::slice::from_ref(widen_to_row(nodes, text)), &target)[..], [only] if only.key == node.key)
        }
        _ => false,
    };
    match node.row.as_ref().filter(|row| row.key != node.key).map(|row| &row.label).filter(is_told_by) {
        Some(label) => (raw, Some(quoted(label)), None),
        None if found.len() > 1 => (raw, None, found.iter().position(|other| other.key == node.key).map(|at| at + 1)),
        None => (raw, None, None),
    }
}
