//! What words most likely mean, where they fit several things or nothing exactly.

use std::collections::HashSet;

use bridge_protocol::target::Target;

use super::{
    Page, brief,
    filter::fold,
    labels,
    resolve::{has_whole, is_named_but_for_icons, narrowed, widen_to_row},
    tree::{self, BAR, Flags, Node},
};

/// A test of whether a verb could use a node.
pub type Kind = fn(&Node) -> bool;

const MOST_ALTERNATIVES: usize = 8;
/// A name with more further words than this has the wanted ones by chance.
const MOST_LACKING: usize = 3;
/// More matches than this are not all in one row.
pub const MOST_IN_A_ROW: usize = 8;

/// Those that pass a test, or all if none does.
fn preferring(found: Vec<&Node>, is_preferred: impl Fn(&Node) -> bool) -> Vec<&Node> {
    let preferred: Vec<_> = found.iter().copied().filter(|node| is_preferred(node)).collect();
    if preferred.is_empty() { found } else { preferred }
}

/// The matches, narrowed where words fit several things: to a layer that shuts off the others, to the kind of control
/// that a verb needs, and to a name that has nothing more than an icon or a count.
pub fn likeliest<'a>(page: &Page, nodes: &'a [Node], target: &Target, is_of_kind: Option<Kind>) -> Vec<&'a Node> {
    let is_open = |node: &Node| !page.is_shut_off(node);
    let mut found = narrowed(nodes, target, |found| preferring(found, is_open));
    let (Target::Text(words) | Target::Bare(words)) = target else { return found };
    let words = fold(words);
    // Words that stand only under a modal layer do not hide a longer name in it.
    let is_out_of_reach = !found.is_empty() && !found.iter().any(|node| is_open(node));
    let is_settled = !is_out_of_reach && matches!(found[..], [only] if !matches!(&*only.role, "" | "button" | "link"));
    if let Some(is_of_kind) = is_of_kind.filter(|_| !is_settled && !words.is_empty()) {
        let longer = tree::descend(nodes).filter(|node| is_out_of_reach && has_whole(&fold(&node.name), &words));
        let labelled = std::iter::once_with(|| labelled_by(nodes, &words)).flatten();
        let lists = [found.clone()].into_iter().chain(labelled).chain(std::iter::once_with(|| longer.collect()));
        let mut lists =
            lists.map(|list| list.into_iter().filter(|node| is_of_kind(node) && is_open(node)).collect::<Vec<_>>());
        found = lists.find(|fitting| !fitting.is_empty()).unwrap_or(found);
    }
    let found = preferring(found, |node| is_named_but_for_icons(node, &words, true));
    preferring(found.clone(), |node| is_title_among(nodes, node, &found))
}

/// Whether a link is the title that the other matches, all in its row, only repeat: `Select "Invoice 7"`.
fn is_title_among(nodes: &[Node], link: &Node, found: &[&Node]) -> bool {
    let repeats = |other: &Node| {
        other.name.len() > link.name.len()
            && other.name.contains(&link.name)
            && widen_to_row(nodes, other).key == widen_to_row(nodes, link).key
    };
    link.role == "link"
        && found.len() <= MOST_IN_A_ROW
        && found.iter().all(|other| other.key == link.key || repeats(other))
}

/// The fields and boxes that have these words beside them, from the surest kind of label to the least sure.
fn labelled_by<'a>(nodes: &'a [Node], words: &str) -> [Vec<&'a Node>; 4] {
    let (mut whole, mut partly) = (Vec::new(), Vec::new());
    for node in tree::descend(nodes).filter(|node| node.flags.contains(Flags::LABELLED)) {
        let label = fold(node.words());
        whole.extend((label == words).then_some(node));
        partly.extend(label.contains(words).then_some(node));
    }
    let says = |row: &&Node| row.children.iter().any(|text| text.is_text() && fold(&text.name) == words);
    let settings = tree::descend(nodes).filter_map(|row| brief::setting_in(row).filter(|_| says(&row)));
    let following = labels::before_fields(nodes).filter(|(text, next)| is_label_of(text, next, words));
    [whole, settings.collect(), partly, following.map(|(_, field)| field).collect()]
}

/// What words such as `Save|Update` mean where they match nothing as they are: the control that the first part names,
/// or else all that have any part as whole words. So a second guess is used only if it is beyond doubt.
pub fn alternatives<'a>(page: &Page, nodes: &'a [Node], target: &Target, kind: Option<Kind>) -> Vec<&'a Node> {
    let parts: Vec<_> = match target {
        // A bar with spaces joins a row's texts.
        Target::Bare(words) if words.contains('|') && !words.contains(BAR) => {
            words.split('|').take(MOST_ALTERNATIVES).map(fold).collect()
        }
        _ => return Vec::new(),
    };
    let is_usable =
        |node: &&Node| node.is_control() && !page.is_shut_off(node) && kind.is_none_or(|is_of_kind| is_of_kind(node));
    let usable: Vec<_> = tree::descend(nodes).filter(is_usable).collect();
    let named: Vec<_> = usable.iter().copied().filter(|node| is_named_but_for_icons(node, &parts[0], true)).collect();
    if !named.is_empty() {
        return named;
    }
    let beside = labels::before_fields(nodes)
        .filter(|(text, next)| kind.is_some() && parts.iter().any(|words| is_label_of(text, next, words)));
    let labelled: HashSet<_> = beside.map(|(_, field)| field.key).collect();
    let has_part = |name: String| parts.iter().any(|words| has_whole(&name, words));
    usable.into_iter().filter(|node| labelled.contains(&node.key) || has_part(fold(node.words()))).collect()
}

/// Whether a text before a field begins with these words.
fn is_label_of(text: &Node, field: &Node, words: &str) -> bool {
    let label = fold(&text.name);
    !field.is_checkable() && label.starts_with(words) && has_whole(&label, words)
}

/// The matches for `--in`. A menu's item holds nothing, so it gives way to a text with the same words.
pub fn containers<'a>(nodes: &'a [Node], target: &Target) -> Vec<&'a Node> {
    narrowed(nodes, target, |found| {
        let menus = tree::descend(nodes).filter(|node| node.role == "navigation").flat_map(|menu| &menu.children);
        let items: HashSet<_> = menus.filter(|item| item.children.is_empty()).map(|item| item.key).collect();
        preferring(found, |node| !items.contains(&node.key))
    })
}

/// Controls that a name which matched nothing may have meant: it differs in signs, in role, or by lacking words.
pub fn near_misses<'a>(nodes: &'a [Node], target: &Target) -> Vec<&'a Node> {
    let (Target::Named { name, .. } | Target::Text(name) | Target::Bare(name)) = target else { return Vec::new() };
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let wanted: Vec<_> = name.split_whitespace().map(letters).filter(|word| !word.is_empty()).collect();
    let has_all = |name: String| wanted.iter().all(|word| name.contains(word));
    let controls = tree::descend(nodes).filter(|node| node.is_control() && !wanted.is_empty());
    let is_near =
        |node: &&Node| node.name.split(' ').count() <= wanted.len() + MOST_LACKING && has_all(letters(&node.name));
    let mut near: Vec<_> = controls.filter(is_near).collect();
    near.sort_by_key(|node| node.name.len());
    near
}
