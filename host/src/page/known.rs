//! What an agent has seen before a navigation, and need not see again after it.

use std::{collections::HashSet, mem};

use super::{
    Page,
    blocks::hash,
    cuts::{cut_for, mark_as_tucked},
    diff::{Change, Kind},
    tree::{self, Flags, Key, Node},
};

pub const AS_BEFORE: &str = "as before";
/// This many links in a row are a menu, even without a landmark.
const LEAST_MENU: usize = 5;
/// Fewer lines cost no more than the line that would stand for them.
const LEAST_TUCKED: usize = 3;
const LEAST_NEW_VIEW: usize = 8;
/// Fewer new lines behind an overlay may be a message about it.
const LEAST_COVERED: usize = 12;
const MOST_ADDED: usize = 150;

/// What a line says, less which of a menu's items is the current one.
fn wording(node: &Node) -> u64 {
    let details = node.details();
    let is_content = |state: &&String| !matches!(state.as_str(), "current" | "selected" | "focused" | "scrollable");
    let states: Vec<_> = details.states.iter().filter(is_content).collect();
    hash((&node.role, &node.name, &details.value, details.secret, &details.hint, states))
}

/// The lines of a site's menus, header and footer, each with a hash of what it says there.
pub fn furniture(nodes: &[Node]) -> Vec<(Key, u64)> {
    let mut found = Vec::new();
    gather(nodes, None, &mut found);
    found
}

fn gather(nodes: &[Node], landmark: Option<u64>, found: &mut Vec<(Key, u64)>) {
    let is_item = |node: &Node| matches!(&*node.role, "link" | "clickable") && node.children.is_empty();
    for run in nodes.chunk_by(|one, other| is_item(one) && is_item(other)) {
        let menu = (run.len() >= LEAST_MENU).then_some(0);
        for node in run {
            let place = match &*node.role {
                // A side bar may describe the page's own record, so a line there is known only if all are.
                "complementary" => {
                    Some(hash(node.all().filter(|inner| inner.is_text()).map(wording).collect::<Vec<_>>()))
                }
                _ if node.is_chrome() => Some(hash(&node.role)),
                _ => landmark.or(menu),
            };
            found.extend(place.map(|place| (node.key, hash((place, wording(node))))));
            if node.role == "main" {
                node.children.chunks(1).filter(|one| one[0].is_chrome()).for_each(|one| gather(one, None, found));
            } else if !node.is_overlay() && (place.is_some() || !node.is_row()) {
                gather(&node.children, place, found);
            }
        }
    }
}

/// The furniture of `now` that an earlier page had too.
pub fn furniture_of_both(earlier: &[Node], now: &[Node]) -> HashSet<Key> {
    let seen: HashSet<_> = furniture(earlier).into_iter().map(|(_, line)| line).collect();
    let both = furniture(now).into_iter().filter(|(_, line)| seen.contains(line)).map(|(key, _)| key);
    &both.collect() - &shrunk(earlier, now)
}

/// The lines of each landmark that has fewer than it had. "As before" would hide what went.
pub fn shrunk(earlier: &[Node], now: &[Node]) -> HashSet<Key> {
    let size =
        |nodes: &[Node], role: &str| tree::descend(nodes).filter(|node| node.role == role).flat_map(Node::all).count();
    let roles: HashSet<_> = tree::descend(now).filter(|node| node.is_chrome()).map(|node| &*node.role).collect();
    let roles: Vec<_> = roles.into_iter().filter(|role| size(now, role) < size(earlier, role)).collect();
    tree::descend(now).filter(|node| roles.contains(&&*node.role)).flat_map(Node::all).map(|node| node.key).collect()
}

/// The furniture that a scroll has left as it was, in view or out of it.
pub fn furniture_in_both_views(before: Option<&Page>, after: &Page) -> HashSet<Key> {
    let place = |node: &Node| (node.key, node.flags.contains(Flags::IN_VIEW));
    let Some(before) = before else { return HashSet::new() };
    let places: HashSet<_> = before.all().map(place).collect();
    let both = furniture_of_both(&before.nodes, &after.nodes);
    after.all().filter(|node| both.contains(&node.key) && places.contains(&place(node))).map(|node| node.key).collect()
}

/// The lines that no change touches. Rows and headings are not among them, since they tell what a view now holds.
pub fn unchanged<'a>(now: &'a [Node], changes: &[Change]) -> impl Iterator<Item = Key> + use<'a> {
    let changed: HashSet<_> = changes
        .iter()
        .filter(|change| change.kind != Kind::Removed)
        .flat_map(Change::nodes)
        .map(|node| node.key)
        .collect();
    let lines = tree::descend(now).filter(|node| !node.is_row() && node.role != "heading");
    lines.map(|node| node.key).filter(move |key| !changed.contains(key))
}

/// Whether so much has come or gone that the page reads better than its changes, as after a new route, another tab's panel or a search.
pub fn is_new_view(before: &Page, after: &Page, changes: &[Change]) -> bool {
    let count = |kind| {
        let mut in_overlay = false;
        let of_page = changes.iter().filter(|change| change.kind == kind).filter(|change| {
            in_overlay = change.node.is_overlay() || (in_overlay && change.depth > 0);
            !in_overlay
        });
        of_page.map(|change| change.nodes().count()).sum::<usize>()
    };
    let (added, removed) = (count(Kind::Added), count(Kind::Removed));
    if added + removed < LEAST_NEW_VIEW {
        return false;
    }
    let content = after.all().count().saturating_sub(furniture(&after.nodes).len());
    let kept = content.saturating_sub(added);
    // A diff would not say which rows a search has left.
    let is_narrowed = || {
        let new: HashSet<_> = changes.iter().map(|change| change.node.key).collect();
        changes.iter().any(|change| change.kind == Kind::Removed && change.node.is_row())
            && after.all().any(|row| row.is_row() && !row.flags.contains(Flags::HEADER) && !new.contains(&row.key))
    };
    let is_behind_overlay = || after.cover().is_some() && added > LEAST_COVERED;
    // The next page of a table is rows for rows, which a diff tells well.
    let new_rows = changes.iter().filter(|change| change.kind == Kind::Added && change.node.is_row());
    let in_rows = new_rows.flat_map(|change| change.node.all()).count();
    let is_swapped = removed > kept.max(LEAST_NEW_VIEW) && added > in_rows + LEAST_NEW_VIEW;
    ((before.url != after.url || added > MOST_ADDED || is_swapped || is_behind_overlay()) && added > kept)
        || (removed > kept && is_narrowed())
}

/// Puts a count with a ref in the place of known lines: on their landmark, or on a `more` line.
pub fn tuck_away(nodes: &mut Vec<Node>, known: &HashSet<Key>) {
    let is_known = |node: &Node| node.all().all(|inner| known.contains(&inner.key));
    let mut kept = Vec::new();
    let mut rest = mem::take(nodes).into_iter().peekable();
    while let Some(mut node) = rest.next() {
        if node.is_chrome() {
            let count = count_known(&node.children, known);
            if count >= LEAST_TUCKED {
                drop_known(&mut node.children, known);
                let note = if node.children.is_empty() { AS_BEFORE } else { "the rest as before" };
                mark_as_tucked(&mut node, count, note);
            }
        } else if is_known(&node) {
            let mut run = vec![node];
            run.extend(std::iter::from_fn(|| rest.next_if(|next| !next.is_chrome() && is_known(next))));
            if tree::descend(&run).count() <= LEAST_TUCKED {
                kept.extend(run);
                continue;
            }
            node = cut_for(run, AS_BEFORE);
        } else if !node.is_row() && !node.is_overlay() {
            tuck_away(&mut node.children, known);
        }
        kept.push(node);
    }
    *nodes = kept;
}

fn count_known(nodes: &[Node], known: &HashSet<Key>) -> usize {
    tree::descend(nodes).filter(|node| node.all().all(|inner| known.contains(&inner.key))).count()
}

fn drop_known(nodes: &mut Vec<Node>, known: &HashSet<Key>) {
    nodes.retain_mut(|node| {
        drop_known(&mut node.children, known);
        !node.children.is_empty() || !known.contains(&node.key)
    });
}
