//! Everything before input: resolving and checking a target, and working out what to expect of it.

use std::time::Duration;

use bridge_protocol::{Action, Code, Error, Result};
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::Performer;
use crate::ops::locate::Located;
use crate::{
    act::{
        input::{Aim, FileName, Input, Plan},
        readback::{self, Contents, Expected},
        verdict::Deed,
    },
    page::{refs::Anchor, resolve, tree},
};

/// How long a cover, such as a fading backdrop, is given to go.
const COVER_PATIENCE: Duration = Duration::from_millis(700);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Prepared {
    scrolled: bool,
    before: Option<Contents>,
    /// The text of pasted HTML.
    plain: Option<String>,
    canvas: bool,
}

/// An input whose target has passed every check.
pub(super) struct Aimed {
    pub located: Located,
    pub input: Input,
    pub deed: Deed,
    pub is_already_so: bool,
}

impl Performer<'_> {
    async fn locate(&self, plan: &Plan) -> Result<Located> {
        let locator = self.locator();
        let located = match (&plan.aim, &plan.within) {
            (Some(aim), within) => locator.find(aim, within.as_ref(), plan.nth).await?,
            (None, Some(pane)) if plan.action == Action::Scroll => locator.find(pane, None, plan.nth).await?,
            (None, _) if plan.action == Action::Scroll => {
                let key = tree::Key { doc: self.page.doc, id: 0 };
                Located {
                    anchor: Anchor::Node(key),
                    node: tree::Node::default(),
                    mention: "the page".into(),
                    point: None,
                    missing: None,
                }
            }
            (None, _) => locator.focus().await?,
        };
        if matches!(located.anchor, Anchor::Rest(..)) && plan.action != Action::Scroll {
            return Err(Error::new(
                Code::WrongTarget,
                "that ref stands for a cut, not for an element",
                "open it with observe --in",
            ));
        }
        Ok(located)
    }

    /// Resolves and checks the target, reading again whenever the page may have moved on.
    pub(super) async fn aim(&mut self, plan: &Plan) -> Result<Aimed> {
        let give_up = Instant::now() + COVER_PATIENCE;
        let mut scrolls = 0;
        loop {
            let located = self.locate(plan).await?;
            let key = located.anchor.key();
            let mut input =
                Input { id: Some(key.id).filter(|&id| id != 0), point: located.point, ..plan.input.clone() };
            input.files = plan.files.iter().map(|name| self.file_name(name)).collect();
            let destination = match &plan.destination {
                Some(aim) => Some(self.drag_end(aim, &located, &mut input).await?),
                None => None,
            };
            let light = Input { strokes: Vec::new(), ..input.clone() };
            match self
                .job
                .call::<Prepared>("prepare", json!({ "tab": self.tab.id, "doc": key.doc, "input": light }))
                .await
            {
                Err(fault) if fault.error.code == Code::Covered && Instant::now() < give_up && self.job.has_time() => {
                    sleep(Duration::from_millis(60)).await
                }
                Err(fault) => {
                    let locator = self.locator();
                    return Err(locator.offer_heir(locator.explain(fault, &located.mention, key.doc), &located));
                }
                Ok(_) if located.missing.is_some() => {
                    return Err(resolve::stale(located.missing.unwrap_or_default(), "is no longer shown"));
                }
                Ok(prepared) if prepared.scrolled && scrolls < 2 => scrolls += 1,
                Ok(prepared) => {
                    let is_named = plan.aim.is_some() || plan.within.is_some();
                    let description = plan.describe(is_named.then_some(&located.mention), destination.as_deref());
                    let navigates =
                        plan.action == Action::Press && input.strokes.iter().all(|stroke| stroke.navigates());
                    let deed = Deed {
                        action: Some(plan.action),
                        description,
                        navigates,
                        trusted: input.trusted,
                        on_canvas: prepared.canvas,
                        target: Some(key),
                        control: located.node.is_control().then(|| located.node.bare()),
                        was_scrolled_to: scrolls > 0,
                        ..Deed::default()
                    };
                    return expect(plan, Aimed { located, input, deed, is_already_so: false }, prepared);
                }
            }
            self.reread().await?;
        }
    }

    fn file_name(&self, staged: &str) -> FileName {
        let mime = self.staged.get(staged).map(|file| file.mime.clone()).unwrap_or_default();
        FileName { name: staged.rsplit(['/', '\\']).next().unwrap_or(staged).into(), mime }
    }

    async fn drag_end(&self, aim: &Aim, start: &Located, input: &mut Input) -> Result<String> {
        let end = self.locator().find(aim, None, None).await?;
        if let Some(number) = end.missing {
            return Err(self.locator().offer_heir(resolve::stale(number, "is gone or hidden"), &end));
        }
        match (end.anchor.key(), end.point) {
            (key, ..) if key.doc != start.anchor.key().doc => {
                return Err(Error::new(
                    Code::Unsupported,
                    "a drag cannot leave its frame",
                    "use --trusted with --by DX,DY",
                ));
            }
            (_, Some(point)) => input.end = Some(point),
            (key, None) => input.to = Some(key.id),
        }
        Ok(end.mention)
    }
}

/// Works out what the target should hold afterwards, and whether it does already.
fn expect(plan: &Plan, mut aimed: Aimed, Prepared { before, plain, .. }: Prepared) -> Result<Aimed> {
    let Aimed { input, deed, located, .. } = &mut aimed;
    let before = before.unwrap_or_default();
    deed.expected = match plan.action {
        Action::Fill => Expected::Value(input.text.clone()),
        Action::Type | Action::Paste => {
            Expected::Addition { text: plain.unwrap_or(input.text.clone()), to: before.value.clone() }
        }
        Action::Uncheck if before.radio && before.checked == Some(true) => {
            return Err(Error::new(
                Code::WrongTarget,
                format!("{} cannot be unchecked", located.mention),
                "check another of its group",
            ));
        }
        Action::Check | Action::Uncheck => Expected::Checked(plan.action == Action::Check),
        Action::Select if plan.options.len() > 1 && !before.multiple => {
            return Err(Error::new(Code::BadValue, format!("{} takes one option only", located.mention), "name one"));
        }
        Action::Select => {
            let picks = plan
                .options
                .iter()
                .map(|wanted| readback::pick(&before.options, wanted))
                .collect::<Result<Vec<_>>>()?;
            input.picks = picks.iter().map(|&at| (at, before.options[at].value.clone())).collect();
            let chosen = before.options.iter().enumerate().filter(|(at, _)| picks.contains(at));
            let labels = chosen.map(|(_, option)| option.label.as_str()).collect::<Vec<_>>().join(", ");
            Expected::Selected(picks, labels)
        }
        _ => Expected::Nothing,
    };
    aimed.is_already_so = match &aimed.deed.expected {
        Expected::Value(text) => before.value.as_ref() == Some(text),
        expected @ (Expected::Checked(_) | Expected::Selected(..)) => expected.is_met_by(&before) == Some(true),
        _ => false,
    };
    Ok(aimed)
}
