//! `batch --quiet`: a short line a step, terse looks, and one net change for each tab.

use std::collections::HashSet;

use bridge_protocol::{
    Code, Error, Navigate, Observe, Open, Options, Reply, Request, Result, Verdict, Wait, target::Target, text::quoted,
};

use crate::{args::Global, output, session::Session};

/// Makes a look terse, and a request quiet if it would show what changed. Returns whether it would.
pub fn silence(request: &mut Request, json: bool) -> bool {
    match request {
        Request::Open(Open { options: Options { quiet, .. }, .. })
        | Request::Navigate(Navigate { options: Options { quiet, .. }, .. })
        | Request::Input { options: Options { quiet, .. }, .. }
        | Request::Act { options: Options { quiet, .. }, .. }
        | Request::Wait(Wait { quiet, .. }) => {
            *quiet = true;
            true
        }
        Request::Observe(observe) => {
            observe.terse |= !json;
            false
        }
        _ => false,
    }
}

/// Whether a step's own words say what its description does, but for case, icons and marks.
fn names_its_target(request: &Request, description: &str) -> bool {
    let Request::Input { step, .. } = request else { return false };
    match step.target.as_deref().map(str::parse) {
        Some(Ok(Target::Ref(_))) => true,
        Some(Ok(Target::Named { name, .. } | Target::Text(name) | Target::Bare(name))) => {
            let letters = |text: &str| {
                let is_said = |word: &&str| word.contains(char::is_alphanumeric) || text.contains(char::is_numeric);
                text.split(' ').filter(is_said).collect::<Vec<_>>().join(" ").to_lowercase()
            };
            let mut names = description.split('"').skip(1).step_by(2);
            description.contains(&quoted(&name)) || names.any(|own| letters(own) == letters(&name))
        }
        _ => false,
    }
}

/// Takes the tab's line off a step's reply, and leaves of its description only the verb if the script says the rest.
pub fn shorten(reply: &mut Reply, request: &Request) {
    let Some(tab) = &reply.tab else { return };
    let head = format!("tab {tab}");
    reply.text = reply.text.lines().filter(|line| !line.starts_with(&head)).collect::<Vec<_>>().join("\n");
    let description = reply.evidence.first().filter(|_| reply.verdict == Some(Verdict::Succeeded));
    let Some(description) = description else { return };
    let is_ref = |(_, number): &(&str, &str)| number.parse::<u32>().is_ok();
    let short = match names_its_target(request, description) {
        true => description.split(' ').next(),
        false => description.rsplit_once(" @e").filter(is_ref).map(|(named, _)| named),
    };
    reply.text = reply.text.replacen(description, short.unwrap_or(description), 1);
}

/// Takes the tab's line off a look if it gives only the ids, and more follows.
pub fn drop_ids(reply: &mut Reply) {
    let Reply { tab: Some(tab), state: Some(state), .. } = &reply else { return };
    if let Some(rest) = reply.text.strip_prefix(&format!("tab {tab} state {state}\n")) {
        reply.text = rest.into();
    }
}

/// Whether a refusal lists controls that their own words tell apart, which is answer enough.
fn offers_choice(error: &Error) -> bool {
    let words = |line: &String| line.split(' ').filter(|word| !word.starts_with("@e")).collect::<String>();
    let controls: HashSet<_> = error.candidates.iter().filter(|line| !line.starts_with('"')).map(words).collect();
    matches!(error.code, Code::NotFound | Code::Ambiguous)
        && !controls.is_empty()
        && controls.len() == error.candidates.len()
}

fn is_wrong_guess(error: &Error) -> bool {
    matches!(error.code, Code::NotFound | Code::Covered | Code::WrongTarget)
}

/// Where the page follows a refusal, advice to look at it would cost a call.
pub fn redirect(error: &mut Error) {
    if is_wrong_guess(error) && error.next.as_str().starts_with("observe the tab") {
        error.next = "choose from the lines shown so far".into();
    }
}

/// A tab whose changes are yet to be shown.
struct Pending {
    id: String,
    /// What its first line called it.
    name: Option<String>,
    options: Global,
    /// The script opened it, so the agent has seen nothing of it.
    is_new: bool,
}

#[derive(Default)]
pub struct Unshown(Vec<Pending>);

impl Unshown {
    pub fn note(&mut self, outcome: &Result<Reply>, request: &Request, options: &Global) {
        // The changes wait for the next look.
        if outcome.as_ref().is_err_and(offers_choice) {
            return self.0.retain(|tab| tab.is_new);
        }
        let id = match (outcome, request) {
            (Ok(reply), _) => reply.tab.as_ref(),
            // A wrong guess is answered with what the agent has yet to see, even if this script changed nothing.
            (Err(error), Request::Input { tab, .. }) if is_wrong_guess(error) && self.0.is_empty() => Some(tab),
            _ => None,
        };
        if let Some(id) = id.filter(|id| self.0.iter().all(|noted| noted.id != **id)) {
            let (name, is_new) = match request {
                Request::Open(open) => (open.name.clone(), true),
                _ => (request.tab().map(str::to_owned), false),
            };
            self.0.push(Pending { id: id.clone(), name, options: options.clone(), is_new });
        }
    }

    pub fn forget(&mut self, reply: &Reply) {
        self.0.retain(|tab| Some(&tab.id) != reply.tab.as_ref());
    }

    /// Takes out the tab that has this name or id.
    pub fn take(&mut self, name: &str) -> Self {
        Self(self.0.extract_if(.., |tab| tab.id == name || tab.name.as_deref() == Some(name)).collect())
    }

    /// Prints each tab's net change, or with `--json` returns them.
    pub async fn show(self, session: &mut Session, global: &Global) -> Vec<Reply> {
        let (mut replies, is_only) = (Vec::new(), self.0.len() == 1);
        for Pending { id, options, .. } in self.0 {
            session.adopt(&options, global);
            let diff = Observe { tab: Some(id), diff: true, terse: !global.json, ..Observe::default() };
            match session.run_until_interrupted(&Request::Observe(diff).into()).await {
                Ok(reply) if global.json => replies.push(reply),
                // The script has closed it.
                Err(error) if error.code == Code::NoSuchTab => {}
                mut outcome => {
                    outcome.iter_mut().filter(|_| is_only).for_each(drop_ids);
                    drop(output::print(&outcome, false));
                }
            }
        }
        replies
    }
}
