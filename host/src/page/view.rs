//! Choosing the lines that fit a budget. Whatever is left out is counted on a line with a ref that opens it.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use bridge_protocol::{Line, text::shorten};

use super::{
    line,
    refs::{Anchor, Namer},
    tree::{BAR, Flags, Key, Node},
};

/// Long texts are budgeted in pieces of about this many bytes.
const PIECE: usize = 240;
const LONGEST_NAME: usize = 200;
/// The bytes that a page's lists share in a glance, if they are more than half as long again.
const GLANCE: usize = 800;
const LEAST_ROWS: usize = 2;
/// So few are what a search has left, and the agent wants them all.
const FEW_ROWS: usize = 8;
/// The last buttons of an overlay are the ways out of it, so they are shown before its content.
pub const OVERLAY_BUTTONS: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Priority {
    /// An overlay with its buttons, the viewport with its content before its landmarks, an outline of the rest, and what comes next.
    Overview,
    /// The same, less the later rows of long lists, and all of a page that an overlay covers.
    Glance,
    /// An overview that fills the budget.
    Nearby,
    /// The viewport alone.
    Viewport,
    /// From the top down.
    InOrder,
}

#[derive(Debug, Clone, Copy)]
pub struct Plan {
    pub budget: Option<usize>,
    pub priority: Priority,
    /// Where in the first node's text to begin.
    pub offset: usize,
    /// The nodes are a selection, so a cut must list what it leaves out.
    pub is_filtered: bool,
    /// A menu that is partly in view is shown whole, since its items will share a line.
    pub has_whole_menus: bool,
}

impl Plan {
    pub fn of(priority: Priority) -> Self {
        Self { budget: None, priority, offset: 0, is_filtered: false, has_whole_menus: false }
    }
}

/// A node, or a piece of a text, in a list in which each is followed by what is inside it.
struct Item<'a> {
    node: &'a Node,
    span: Range<usize>,
    parent: Option<usize>,
    depth: usize,
    /// Just past its last descendant.
    end: usize,
}

impl Item<'_> {
    /// What stands between the two, if they share a line.
    fn continues(&self, before: &Self) -> Option<&'static str> {
        let is_next_cell = self.parent == before.parent && self.node.joins(before.node);
        std::ptr::eq(self.node, before.node).then_some("").or(is_next_cell.then_some(BAR))
    }

    fn cost(&self) -> usize {
        let name = self.node.details().summary.as_ref().map_or(self.span.len().min(PIECE), String::len);
        name + self.node.role.len() + 2 * self.depth + if self.node.has_ref() { 10 } else { 3 }
    }
}

/// Splits a text after spaces, or failing that between characters.
pub fn pieces(text: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = if text.is_char_boundary(from) { from } else { 0 };
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let limit = (0..=PIECE.min(rest.len())).rfind(|&at| rest.is_char_boundary(at))?;
        let length = if limit == rest.len() {
            limit
        } else {
            rest[..limit].rfind([' ', '\n']).filter(|&at| at > PIECE / 2).map_or(limit, |at| at + 1)
        };
        start += length;
        Some(start - length..start)
    })
}

struct Layout<'a> {
    items: Vec<Item<'a>>,
    /// Overlays that stand first, and so not again in their place.
    hoisted: HashSet<Key>,
    /// Just past their last item.
    overlays_end: usize,
    is_budgeted: bool,
}

/// Each open dialog, and each run of nodes that lies over the page without that role.
fn gather_overlays<'a>(nodes: &'a [Node], found: &mut Vec<&'a [Node]>) {
    let floats = |node: &Node| node.flags.contains(Flags::FLOATS) && !node.is_dialog();
    for run in nodes.chunk_by(|one, other| floats(one) && floats(other)) {
        let is_open = run[0].is_dialog() && run[0].flags.contains(Flags::IN_VIEW);
        if is_open || floats(&run[0]) {
            found.push(run);
        }
        run.iter()
            .filter(|node| !node.flags.contains(Flags::FLOATS))
            .for_each(|node| gather_overlays(&node.children, found));
    }
}

impl<'a> Layout<'a> {
    fn new(nodes: &'a [Node], plan: Plan) -> Self {
        let mut layout =
            Self { items: Vec::new(), hoisted: HashSet::new(), overlays_end: 0, is_budgeted: plan.budget.is_some() };
        if layout.is_budgeted && plan.priority != Priority::InOrder {
            let mut overlays = Vec::new();
            gather_overlays(nodes, &mut overlays);
            overlays.truncate(8);
            layout.hoisted = overlays.iter().copied().flatten().map(|node| node.key).collect();
            // The last one opened lies on top.
            overlays.into_iter().rev().flatten().for_each(|node| layout.push(node, None, 0, 0));
            layout.overlays_end = layout.items.len();
        }
        layout.push_all(nodes, None, 0, plan.offset);
        layout
    }

    fn push_all(&mut self, nodes: &'a [Node], parent: Option<usize>, depth: usize, offset: usize) {
        for (at, node) in nodes.iter().enumerate() {
            if node.role == "main" && !self.is_budgeted {
                // In a whole page, indenting nearly every line would say nothing.
                self.push_all(&node.children, parent, depth, 0);
            } else if !(node.is_overlay() && self.hoisted.contains(&node.key)) {
                self.push(node, parent, depth, if at == 0 { offset } else { 0 });
            }
        }
    }

    fn push(&mut self, node: &'a Node, parent: Option<usize>, depth: usize, offset: usize) {
        let at = self.items.len();
        if node.is_text() && (offset > 0 || (self.is_budgeted && node.name.len() > PIECE)) {
            let spans = pieces(&node.name, offset).enumerate();
            return self.items.extend(spans.map(|(count, span)| Item {
                node,
                span,
                parent,
                depth,
                end: at + count + 1,
            }));
        }
        self.items.push(Item { node, span: 0..node.name.len(), parent, depth, end: at + 1 });
        self.push_all(&node.children, Some(at), depth + 1, 0);
        self.items[at].end = self.items.len();
    }

    /// The items worth showing, most wanted first.
    fn ranked(&self, Plan { priority, has_whole_menus, .. }: Plan, budget: usize) -> Vec<usize> {
        let items = &self.items;
        // The options of a long drop-down list are shown only when it is all that was asked for.
        let is_open = |list: usize| items[list].node.role == "listbox" || (list == 0 && items[0].end == items.len());
        let every =
            || (0..items.len()).filter(|&at| !items[at].node.is_long_list() || items[at].parent.is_none_or(is_open));
        let cost = |list: &[usize]| list.iter().map(|&at| items[at].cost()).sum::<usize>();
        if priority == Priority::InOrder {
            return every().collect();
        }
        let in_view = |at: &usize| items[*at].node.flags.contains(Flags::IN_VIEW);
        let mut ranked: Vec<_> = every().take_while(|&at| at < self.overlays_end).collect();
        let buttons = ranked.iter().rev().filter(|&&at| items[at].node.role == "button").take(OVERLAY_BUTTONS);
        let first: Vec<_> = ranked.first().into_iter().chain(buttons).copied().collect();
        ranked.sort_by_key(|at| (!first.contains(at), !in_view(at)));
        let page = || every().skip_while(|&at| at < self.overlays_end);
        let is_covered = items[..self.overlays_end].iter().any(|item| item.node.flags.contains(Flags::FLOATS));
        let is_urgent =
            |at: &usize| items[*at].node.role == "alert" || (items[*at].node.has_state("focused") && !is_covered);
        ranked.extend(page().filter(is_urgent).take(5));
        if is_covered && matches!(priority, Priority::Viewport | Priority::Glance) {
            ranked.retain(|at| priority == Priority::Glance || in_view(at));
            return ranked;
        }
        // A container counts as in view when any part is, so it comes with whichever children do.
        let visible: Vec<_> =
            page().filter(|at| in_view(at) && (items[*at].end == at + 1 || items[*at].node.is_control())).collect();
        let (chrome, content): (Vec<usize>, Vec<_>) = visible.iter().partition(|&&at| self.chrome_around(at).is_some());
        ranked.extend(content.into_iter().chain(chrome));
        if priority == Priority::Viewport {
            return ranked;
        }
        if has_whole_menus {
            let is_in_menu = |at: &usize| self.chrome_around(*at).is_some_and(|menu| in_view(&menu));
            ranked.extend(self.affordable(page().filter(|at| !in_view(at)).filter(is_in_menu), budget / 8, 0));
        }
        let mut outline: Vec<_> =
            page().filter(|&at| !in_view(&at) && outline_rank(items[at].node).is_some()).collect();
        outline.sort_by_key(|&at| outline_rank(items[at].node));
        // An entry of the outline also pays for the count of what it hides.
        ranked.extend(self.affordable(outline.into_iter(), budget / 4, 28));

        let next = visible.get(visible.len() / 2).copied().unwrap_or(0);
        let whole: Vec<_> = page().collect();
        let allowance = if priority == Priority::Nearby || cost(&whole) <= budget {
            usize::MAX
        } else {
            (budget * 5 / 8).saturating_sub(cost(&ranked))
        };
        let (before, after) = whole.split_at(whole.partition_point(|&at| at < next));
        let rest = after.iter().chain(before.iter().rev()).copied().filter(|at| visible.binary_search(at).is_err());
        ranked.extend(self.affordable(rest, allowance, 0));
        if priority == Priority::Glance {
            self.shorten_lists(&mut ranked);
        }
        ranked
    }

    fn shorten_lists(&self, ranked: &mut Vec<usize>) {
        let items = &self.items;
        let row_of =
            |at: usize| std::iter::successors(Some(at), |&at| items[at].parent).find(|&at| items[at].node.is_row());
        let cost = |row: usize| items[row..items[row].end].iter().map(Item::cost).sum::<usize>();
        // A list is a run of rows, known by its first.
        let (mut starts, mut runs) = (HashMap::new(), HashMap::new());
        for (row, item) in items.iter().enumerate().filter(|(_, item)| item.node.is_row()) {
            let start = runs.remove(&(item.parent, row)).unwrap_or(row);
            runs.insert((item.parent, item.end), start);
            starts.insert(row, start);
        }
        let (mut lists, mut met) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
        for row in ranked.iter().filter_map(|&at| row_of(at)).filter(|&row| row >= self.overlays_end && met.insert(row))
        {
            lists.entry(starts[&row]).or_default().push(row);
        }
        lists.retain(|_, rows| rows.len() > LEAST_ROWS + 1);
        let rows = || lists.values().flatten().copied();
        if rows().count() <= FEW_ROWS || rows().map(cost).sum::<usize>() <= GLANCE * 3 / 2 {
            return;
        }
        let mut cut = HashSet::new();
        for rows in lists.values() {
            let mut spent = 0;
            for (count, &row) in rows.iter().enumerate() {
                spent += cost(row);
                cut.extend((spent > GLANCE / lists.len() && count >= LEAST_ROWS).then_some(row));
            }
        }
        ranked.retain(|&at| row_of(at).is_none_or(|row| !cut.contains(&row)));
    }

    fn chrome_around(&self, at: usize) -> Option<usize> {
        std::iter::successors(Some(at), |&at| self.items[at].parent).find(|&at| self.items[at].node.is_chrome())
    }

    fn affordable(
        &self,
        wanted: impl Iterator<Item = usize>,
        mut allowance: usize,
        surcharge: usize,
    ) -> impl Iterator<Item = usize> {
        wanted.take_while(move |&at| {
            let left = allowance.checked_sub(self.items[at].cost() + surcharge);
            allowance = left.unwrap_or(0);
            left.is_some()
        })
    }

    fn with_ancestors(&self, chosen: &[usize]) -> Vec<bool> {
        let mut shown = vec![false; self.items.len()];
        for &at in chosen {
            let mut next = Some(at);
            while let Some(at) = next.filter(|&at| !shown[at]) {
                shown[at] = true;
                next = self.items[at].parent;
            }
        }
        shown
    }

    /// Whether the line just before a cut can stand for it: its container's, or its heading's.
    fn owns_cut(&self, cut: &Range<usize>) -> bool {
        let (Some(before), first) = (cut.start.checked_sub(1).map(|at| &self.items[at]), &self.items[cut.start]) else {
            return false;
        };
        if first.parent == Some(cut.start - 1) {
            return before.end == cut.end && cut.start > 1;
        }
        let Some(level) = before.node.heading_level().filter(|_| before.parent == first.parent) else { return false };
        let ends_section =
            |item: &Item| item.parent == first.parent && item.node.heading_level().is_some_and(|other| other <= level);
        !self.items[cut.clone()].iter().any(ends_section)
    }

    /// `number` gives the ref of an anchor at a node. For a cut it also gets the items that are left out.
    fn lines(&self, shown: &[bool], mut number: impl FnMut(Anchor, &Node, Range<usize>) -> u32) -> Vec<Line> {
        let (mut lines, mut at) = (Vec::<Line>::new(), 0);
        while let Some(item) = self.items.get(at) {
            let node = item.node;
            if shown[at] {
                let before = at.checked_sub(1).filter(|&at| shown[at]).map(|at| &self.items[at]);
                let separator = before.and_then(|before| item.continues(before));
                match lines.last_mut().zip(separator) {
                    Some((last, separator)) => last.name.extend([separator, &node.name[item.span.clone()]]),
                    None if node.role == "more" => {
                        lines.push(self.line(item, Some(number(Anchor::Rest(node.key, 0), node, at..at + 1)), false));
                    }
                    None => {
                        let number = node.has_ref().then(|| number(Anchor::Node(node.key), node, 0..0));
                        lines.push(self.line(item, number, at == 0));
                    }
                }
                at += 1;
                continue;
            }
            let mut cut = at..at;
            while self.items.get(cut.end).is_some_and(|next| next.parent == item.parent && !shown[cut.end]) {
                cut.end = self.items[cut.end].end;
                if cut.end == self.overlays_end {
                    break;
                }
            }
            match lines.last_mut().filter(|_| self.owns_cut(&cut)) {
                Some(owner) => {
                    let node = self.items[at - 1].node;
                    owner.more += cut.len();
                    owner.reference = Some(format!("@e{}", number(Anchor::Node(node.key), node, 0..0)));
                }
                None => lines.push(line::cut(
                    item.depth,
                    Some(number(Anchor::Rest(node.key, item.span.start), node, cut.clone())),
                    cut.len(),
                )),
            }
            at = cut.end;
        }
        lines
    }

    fn line(&self, item: &Item, number: Option<u32>, is_first: bool) -> Line {
        let node = item.node;
        if node.is_text() {
            let (name, note) = (node.name[item.span.clone()].into(), node.details().note.clone());
            return Line { depth: item.depth, role: "text".into(), name, note, ..Line::default() };
        }
        let mut line = line::of(node, item.depth, number);
        if self.is_budgeted && !is_first && number.is_some() && node.details().summary.is_none() {
            line.name = shorten(&line.name, LONGEST_NAME).into_owned();
        }
        line
    }
}

fn outline_rank(node: &Node) -> Option<u32> {
    let is_landmark = node.is_chrome() || matches!(&*node.role, "main" | "form" | "region" | "iframe" | "dialog");
    node.heading_level().map(|level| level * 2).or(is_landmark.then_some(3)).or((node.role == "table").then_some(7))
}

pub fn render(nodes: &[Node], plan: Plan, namer: &mut Namer) -> Vec<Line> {
    let layout = Layout::new(nodes, plan);
    let shown = match plan.budget {
        None => vec![true; layout.items.len()],
        Some(budget) => {
            let mut ranked = layout.ranked(plan, budget);
            ranked.truncate(budget / 2);
            let widest = namer.widest(budget / 4);
            let fits = |count: usize| {
                line::join(&layout.lines(&layout.with_ancestors(&ranked[..count]), |_, _, _| widest)).len() <= budget
            };
            // Showing one item even if it does not fit lets paging always move on.
            let (mut fitting, mut too_many) =
                (usize::from(plan.priority == Priority::InOrder).min(ranked.len()), ranked.len());
            if fits(too_many) {
                fitting = too_many;
            }
            while too_many - fitting > 1 {
                let middle = fitting.midpoint(too_many);
                *if fits(middle) { &mut fitting } else { &mut too_many } = middle;
            }
            // A row is shown whole or left for the next page, unless it is the first.
            let splits_row = |count: usize| {
                let row = ranked
                    .get(count)
                    .and_then(|&next| layout.items[next].parent)
                    .filter(|&row| layout.items[row].node.flags.contains(Flags::ROW));
                row.is_some_and(|row| (row..layout.items[row].end).contains(&ranked[count - 1]))
            };
            let whole = (2..=fitting).rev().find(|&count| !splits_row(count)).filter(|&count| fits(count));
            layout.with_ancestors(&ranked[..whole.unwrap_or(fitting)])
        }
    };
    layout.lines(&shown, |anchor, node, cut| match anchor {
        Anchor::Rest(_, offset) if plan.is_filtered || node.role == "more" || cut.start < layout.overlays_end => {
            let nodes =
                layout.items[cut].iter().flat_map(|item| std::iter::once(item.node).chain(&item.node.details().folded));
            namer.show_cut(node, offset, nodes.map(|node| node.key).collect())
        }
        _ => namer.show(anchor, node),
    })
}
