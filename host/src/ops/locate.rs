//! Resolving a target against a reading, asking the page where it has to.

use std::{borrow::Cow, collections::HashSet, sync::Arc};

use bridge_protocol::{
    Advice, Code, Error, Result, Step, Verb,
    target::{Coordinate, Target},
    text::{excerpt, printable, shorten},
};

use super::{job::Job, memory::Tab};
use crate::{
    action::{
        input::{Point, Spot, TargetArg},
        verbs::Plan,
    },
    link::{
        Fault,
        calls::{self, ReadOptions, ShotPoint},
        messages::Cover,
        results::{Matches, Receiver},
    },
    page::{
        Page, filter,
        grid::{self, Grid},
        guess::{self, Kind, MOST_IN_A_ROW},
        line,
        refs::Anchor,
        resolve,
        tree::{self, Flags, Key, Node},
    },
};

/// The role of an element that has no line of its own, such as a backdrop or a selector's match.
pub const UNLISTED: &str = "element";

#[derive(Debug, Clone)]
pub struct Located {
    pub anchor: Anchor,
    /// Without its children.
    pub node: Node,
    /// As the verdict names it.
    pub mention: String,
    /// The part of its text that the target named.
    pub words: Option<String>,
    /// Set for coordinates, in its document's viewport.
    pub point: Option<Point>,
    /// Which of the places in it that have the words to highlight.
    pub occurrence: Option<usize>,
    /// The ref of an element that the reading no longer has.
    pub missing: Option<u32>,
    /// What a cut left out, where that is not simply all that follows it.
    pub members: Option<Arc<[Key]>>,
}

impl Located {
    pub fn new(node: Node, mention: String) -> Self {
        let anchor = Anchor::Node(node.key);
        Self { anchor, node, mention, words: None, point: None, occurrence: None, missing: None, members: None }
    }

    pub fn spot(&self) -> Spot {
        let id = Some(self.anchor.key().id).filter(|&id| id != 0);
        Spot { id, words: self.words.clone(), point: self.point, occurrence: self.occurrence }
    }
}

pub struct Locator<'a> {
    pub job: &'a Job,
    pub tab: &'a Tab,
    pub page: &'a Page,
}

impl<'a> Locator<'a> {
    pub async fn find(&self, arg: &TargetArg, within: Option<&TargetArg>, nth: Option<usize>) -> Result<Located> {
        self.find_of_kind(arg, within, nth, None).await
    }

    /// Where words match several things, `kind` tells which of them a verb could use.
    pub async fn find_of_kind(
        &self,
        arg: &TargetArg,
        within: Option<&TargetArg>,
        nth: Option<usize>,
        kind: Option<Kind>,
    ) -> Result<Located> {
        let Some(within) = within else { return self.find_among(&self.page.nodes, None, arg, nth, kind).await };
        let container = self.container(within, None).await?;
        self.find_among(&self.scope(&container).await?, Some(&container), arg, nth, kind).await
    }

    /// The target of `--in`. Several matches in one row all mean that row.
    pub async fn container(&self, arg: &TargetArg, nth: Option<usize>) -> Result<Located> {
        let nodes = &self.page.nodes;
        let found = guess::containers(nodes, &arg.target);
        let is_in_one_row = nth.is_none() && (1..=MOST_IN_A_ROW).contains(&found.len()) && {
            let rows: HashSet<_> = found.iter().map(|node| resolve::widen_to_row(nodes, node).key).collect();
            rows.len() == 1
        };
        if is_in_one_row {
            Ok(self.narrowed(found[0], &arg.target))
        } else {
            self.find_among(nodes, None, arg, nth, None).await
        }
    }

    /// The `--in` of a scroll.
    pub async fn pane(&self, arg: &TargetArg, nth: Option<usize>) -> Result<Located> {
        match arg.target {
            Target::Point(x, y) => self.by_point(x, y, true).await,
            _ => self.find(arg, None, nth).await,
        }
    }

    /// Where keys go that have a container and no target: to the focus if it is there, else to its only field.
    pub async fn receiver_in(&self, within: &TargetArg, nth: Option<usize>) -> Result<Located> {
        let container = self.container(within, nth).await?;
        let scope = self.scope(&container).await?;
        let fields: Vec<_> = tree::descend(&scope).filter(|node| node.is_field()).collect();
        let only_field = if let [only] = fields[..] { Some(only) } else { None };
        let receiver = tree::descend(&scope).filter(|node| node.has_state("focused")).last().or(only_field);
        Ok(receiver.map_or(container, |node| self.located(node)))
    }

    /// The lines inside an element that has none of its own, if there are any.
    pub async fn inside(&self, Key { doc, id }: Key) -> Option<Vec<Node>> {
        let inside = self.job.call(calls::Inside { tab: self.tab.id.clone(), doc, id }).await.ok()?;
        let picked = filter::pick(&self.page.nodes, &inside.ids.into_iter().map(|id| Key { doc, id }).collect());
        Some(picked).filter(|picked| !picked.is_empty())
    }

    /// The nodes that `--in` opens.
    pub async fn scope(&self, located: &Located) -> Result<Cow<'a, [Node]>> {
        let nodes = &self.page.nodes;
        let hidden = || {
            Error::new(
                Code::NotFound,
                format!("{} has no lines in the observation now", located.mention),
                "observe the tab again",
            )
        };
        let scope = match (&located.members, filter::scope(nodes, located.anchor)) {
            (Some(members), _) => Some(filter::pick(nodes, &members.iter().copied().collect()).into()),
            (None, Some([only])) if matches!(located.anchor, Anchor::Node(_)) => {
                let row = resolve::widen_to_row(nodes, only);
                let known = self.tab.memory().viewer(self.job.agent()).last.clone();
                let block =
                    filter::block_named_by(nodes, row).or_else(|| filter::former_row(nodes, row, &known?.nodes));
                Some(block.map_or(std::slice::from_ref(row).into(), Cow::from))
            }
            (None, Some(scope)) => Some(scope.into()),
            (None, None) if located.node.role == UNLISTED => self.inside(located.anchor.key()).await.map(Cow::from),
            (None, None) => None,
        };
        scope.filter(|scope: &Cow<[Node]>| !scope.is_empty()).ok_or_else(|| {
            let error = located.missing.map_or_else(hidden, |number| resolve::stale(number, "is gone or hidden"));
            self.suggest_replacement(error, located)
        })
    }

    pub fn located(&self, node: &Node) -> Located {
        let number =
            node.has_ref().then(|| self.tab.memory().namer(self.job.agent()).show(Anchor::Node(node.key), node));
        Located::new(node.bare(), line::mention(node, number))
    }

    async fn find_among(
        &self,
        nodes: &[Node],
        container: Option<&Located>,
        arg: &TargetArg,
        nth: Option<usize>,
        kind: Option<Kind>,
    ) -> Result<Located> {
        let choose = |found: &[&Node]| match found {
            [] if nth != Some(0) => Err(self.not_found(nodes, container, arg)),
            _ => resolve::choose(self.page, found, &arg.raw, nth, &mut self.tab.memory().namer(self.job.agent()))
                .cloned(),
        };
        match &arg.target {
            Target::Ref(number) => self.by_ref(*number),
            Target::Point(x, y) => self.by_point(*x, *y, false).await,
            Target::Cell { row, column } => {
                let found = self.by_cell(row, column, nodes, container).await?;
                let located = self.located(&choose(&found.iter().collect::<Vec<_>>())?);
                Ok(Located { mention: printable(&shorten(&arg.raw, 160)), ..located })
            }
            Target::Css(selector) => {
                Ok(self
                    .located(&choose(&self.by_selector(selector, nodes, container).await?.iter().collect::<Vec<_>>())?))
            }
            named => {
                // A count runs over all the matches.
                let found = match nth {
                    None => guess::likeliest(self.page, nodes, named, kind),
                    Some(_) => resolve::matching(nodes, named),
                };
                let found = if found.is_empty() { guess::alternatives(self.page, nodes, named, kind) } else { found };
                choose(&found).map(|node| self.narrowed(&node, named))
            }
        }
    }

    /// A run of text may be several things to click, so a target that is only a part of it keeps its own words.
    fn narrowed(&self, node: &Node, target: &Target) -> Located {
        let located = self.located(node);
        let (Target::Text(words) | Target::Bare(words)) = target else { return located };
        let (name, part) = (filter::fold(&node.name), filter::fold(words));
        if name == part || !name.contains(&part) {
            return located;
        }
        let mention = if node.is_text() { excerpt(words, 80) } else { located.mention.clone() };
        Located { words: Some(part), mention, ..located }
    }

    /// Offers the controls that are named much like it, or else those of a small container.
    fn not_found(&self, nodes: &[Node], container: Option<&Located>, arg: &TargetArg) -> Error {
        let mut error = resolve::not_found(&arg.raw);
        error.message.extend(container.map(|container| format!(" in {}", container.mention)));
        error.message.extend(self.page.incomplete().map(|why| format!("; {why}")));
        let mut near = guess::near_misses(nodes, &arg.target);
        if let Some(outer) = container.filter(|_| near.is_empty()) {
            let is_inner_control = |node: &&Node| node.is_control() && !node.is_holder() && node.key != outer.node.key;
            let inside: Vec<_> = tree::descend(nodes).filter(is_inner_control).collect();
            if inside.len() <= MOST_IN_A_ROW {
                near = inside;
            }
        }
        if near.is_empty() {
            if container.is_none() && self.page.cover().is_none() {
                self.tab.memory().viewer(self.job.agent()).stop_skipping_menus();
            }
            return error;
        }
        let error = Error { next: "if one of these is meant, use its ref".into(), ..error };
        resolve::offer(error, self.page, &near, &mut self.tab.memory().namer(self.job.agent()))
    }

    pub fn by_ref(&self, number: u32) -> Result<Located> {
        let (sighting, node) = resolve::by_ref(self.page, &self.tab.memory().viewer(self.job.agent()).seen, number)?;
        let missing = (node.is_none() && sighting.role != UNLISTED).then_some(number);
        let mut gone = Node::new(sighting.anchor.key(), &sighting.role, sighting.name, Flags::empty());
        gone.row = sighting.row;
        let node = node.unwrap_or(&gone);
        let located = Located::new(node.bare(), line::mention(node, Some(number)));
        Ok(Located { anchor: sighting.anchor, missing, members: sighting.members, ..located })
    }

    async fn by_selector(&self, selector: &str, nodes: &[Node], container: Option<&Located>) -> Result<Vec<Node>> {
        let listed: std::collections::HashMap<_, _> = tree::descend(nodes).map(|node| (node.key, node)).collect();
        let mut docs: Vec<_> = self.page.clocks.keys().copied().collect();
        docs.sort_by_key(|&doc| (doc != self.page.doc, doc));
        let mut found = Vec::new();
        for doc in docs {
            let asked = self.job.call(calls::Query { tab: self.tab.id.clone(), doc, selector: selector.into() }).await;
            let Matches { matches } =
                asked.map_err(|fault| self.explain(fault, &format!("the selector {}", excerpt(selector, 60))))?;
            for lineage in matches {
                let mut keys = lineage.iter().map(|&id| Key { doc, id });
                let is_inside =
                    |outer: &Located| keys.any(|key| listed.contains_key(&key) || key == outer.anchor.key());
                let Some(key) = lineage.first().map(|&id| Key { doc, id }).filter(|_| container.is_none_or(is_inside))
                else {
                    continue;
                };
                found.push(
                    listed.get(&key).map_or_else(|| Node::new(key, UNLISTED, "", Flags::OPENS), |node| node.bare()),
                );
            }
        }
        Ok(found)
    }

    async fn by_cell(
        &self,
        row: &Coordinate,
        column: &Coordinate,
        nodes: &[Node],
        container: Option<&Located>,
    ) -> Result<Vec<Node>> {
        let grids = grid::all(&self.job.read(self.tab, ReadOptions { layout: true, ..ReadOptions::default() }).await?);
        let inside: HashSet<_> = tree::with_folded(nodes).map(|node| node.key).collect();
        let is_inside = |grid: &&Grid| container.is_none() || grid.keys().any(|key| inside.contains(&key));
        let having = grids.iter().filter(is_inside).filter(|grid| !grid.cells_at(row, column).is_empty());
        let cells = grid::likeliest(having).into_iter().flat_map(|grid| grid.cells_at(row, column));
        let cells: Vec<_> = cells.collect();
        if let ([], [only]) = (&cells[..], &grid::likeliest(grids.iter().filter(is_inside))[..]) {
            let names = excerpt(&only.names().join(tree::BAR), 300);
            let message = format!("no cell has that row and column; the table's columns are {names}");
            return Err(Error::new(Code::NotFound, message, "name a whole word of the row, or a number from 1"));
        }
        let node = |cell: &grid::Cell| {
            let key = *cell.keys.first()?;
            Some(self.page.get(key).map_or_else(|| Node::new(key, UNLISTED, &*cell.text, Flags::OPENS), Node::bare))
        };
        Ok(cells.into_iter().filter_map(node).collect())
    }

    async fn by_point(&self, x: f64, y: f64, pane: bool) -> Result<Located> {
        let shot = self.tab.memory().viewer(self.job.agent()).shot.clone();
        let next = Advice::Shot { tab: self.tab.id.clone() };
        let shot = shot.ok_or_else(|| {
            Error::new(Code::StaleState, "X,Y refers to a screenshot of this page, and there is none", next)
        })?;
        let point = Point { x: shot.left + x / shot.scale, y: shot.top + y / shot.scale };
        let located = self.receiver(Some(ShotPoint { point, shot, pane })).await?;
        Ok(Located { mention: format!("{x},{y}"), ..located })
    }

    /// The document that has the focus.
    pub async fn focus(&self) -> Result<Located> {
        self.receiver(None).await
    }

    async fn receiver(&self, at: Option<ShotPoint>) -> Result<Located> {
        let Receiver { doc, point } = self.job.call(calls::FindReceiver { tab: self.tab.id.clone(), at }).await?;
        let key = Key { doc, id: 0 };
        Ok(Located {
            point,
            ..Located::new(Node::new(key, UNLISTED, "", Flags::empty()), "the focused element".into())
        })
    }

    /// The step with its refs turned into targets that a fresh browser would understand.
    pub fn replayable(&self, plan: &Plan) -> Step {
        let named = |arg: &Option<TargetArg>| match arg.as_ref()?.target {
            Target::Ref(number) => Some(resolve::portable(&self.page.nodes, &self.by_ref(number).ok()?.node)),
            _ => None,
        };
        let mut step = plan.step.clone();
        if let Verb::Drag { to, via, .. } = &mut step.verb {
            let given = plan.destination.iter().chain(&plan.waypoints);
            for (raw, arg) in to.iter_mut().chain(via).zip(given) {
                *raw = named(&Some(arg.clone())).map_or(arg.raw.clone(), |(target, ..)| target);
            }
        }
        step.within = named(&plan.within).map(|(target, ..)| target).or(step.within);
        if let Some((target, within, nth)) = named(&plan.target) {
            (step.target, step.within, step.nth) = (Some(target), within, nth);
        }
        step
    }

    /// A redraw may leave a look-alike that the ref could not pass to. Naming it spares a call.
    pub fn suggest_replacement(&self, error: Error, gone: &Located) -> Error {
        if error.code != Code::StaleRef || gone.missing.is_none() {
            return error;
        }
        let is_new = |node: &&Node| self.tab.memory().namer(self.job.agent()).known(node.key).is_none();
        let mut alike: Vec<_> = self.page.all().filter(|node| node.looks_like(&gone.node)).collect();
        if alike.len() > 1 {
            alike.retain(is_new);
        }
        let [replacement] = alike[..] else { return error };
        let next = format!("the page now has {}; use that if it is the one meant", self.located(replacement).mention);
        Error { next: next.into(), ..error }
    }

    /// Words a page's refusal: names the target, and whatever covers it.
    pub fn explain(&self, Fault { mut error, facts }: Fault, mention: &str) -> Error {
        if !facts.about_target {
            return error;
        }
        error.message = format!("{mention} {}", error.message);
        error.next = match error.code {
            Code::Covered => "deal with that first, then try again",
            Code::Disabled | Code::ReadOnly => "see what the page needs first",
            Code::NotVisible if facts.is_out_of_reach => {
                "the page clips it or puts it off the screen, so no scroll or picture shows it; do without it"
            }
            Code::BadValue => "correct it and try again",
            Code::Ambiguous if facts.lines.is_some() => "give more of the text, so that it stands there once",
            Code::Timeout => "try again when the page is less busy",
            _ => "observe the tab again",
        }
        .into();
        error.candidates.extend(facts.lines.iter().flatten().map(ToString::to_string));
        if let Some(Cover { doc, lineage, text }) = facts.cover
            && let Some(&id) = lineage.first()
        {
            let listed = |id: &u32| self.page.get(Key { doc, id: *id });
            let is_layer = |node: &&Node| !matches!(&*node.role, "main" | "form" | "region") && !node.is_text();
            let dialog = || self.page.all().filter(|node| node.is_dialog()).last();
            let cover = lineage.iter().filter_map(listed).find(is_layer).or_else(dialog);
            let backdrop = Node::new(
                Key { doc, id },
                UNLISTED,
                text.as_ref().and_then(listed).or(self.page.cover()).map_or("", |text| &text.name),
                Flags::empty(),
            );
            let cover = cover.unwrap_or(&backdrop);
            let number = self.tab.memory().namer(self.job.agent()).show(Anchor::Node(cover.key), cover);
            error.message += &format!(" by {}", line::mention(cover, Some(number)));
        }
        error
    }
}
