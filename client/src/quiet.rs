//! `batch --quiet`: a short line a step, terse looks, and one net change for each tab.

use bridge_protocol::{
    Code, Navigate, Observe, Open, Options, Reply, Request, Result, Verdict, Wait, target::Target, text::quoted,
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

/// Whether a step's own words say what its description does.
fn names_its_target(request: &Request, description: &str) -> bool {
    let Request::Input { step, .. } = request else { return false };
    match step.target.as_deref().map(str::parse) {
        Some(Ok(Target::Ref(_))) => true,
        Some(Ok(Target::Named { name, .. } | Target::Text(name) | Target::Bare(name))) => {
            description.contains(&quoted(&name))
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
    if let Some(description) = description.filter(|description| names_its_target(request, description)) {
        reply.text = reply.text.replacen(description, description.split(' ').next().unwrap_or_default(), 1);
    }
}

/// The tabs whose changes are yet to be shown, each with the options of its line.
#[derive(Default)]
pub struct Unshown(Vec<(String, Global)>);

impl Unshown {
    pub fn note(&mut self, outcome: &Result<Reply>, request: &Request, options: &Global) {
        let tab = match (outcome, request) {
            (Ok(reply), _) => reply.tab.as_ref(),
            // A wrong guess is answered with what the agent has yet to see, even if this script changed nothing.
            (Err(error), Request::Input { tab, .. }) if error.code == Code::NotFound && self.0.is_empty() => Some(tab),
            _ => None,
        };
        if let Some(tab) = tab.filter(|tab| self.0.iter().all(|(noted, _)| noted != *tab)) {
            self.0.push((tab.clone(), options.clone()));
        }
    }

    pub fn forget(&mut self, reply: &Reply) {
        self.0.retain(|(tab, _)| Some(tab) != reply.tab.as_ref());
    }

    /// Prints each tab's net change, or with `--json` returns them.
    pub async fn show(self, session: &mut Session, global: &Global) -> Vec<Reply> {
        let mut replies = Vec::new();
        for (tab, options) in self.0 {
            session.adopt(&options, global);
            let diff = Observe { tab: Some(tab), diff: true, terse: !global.json, ..Observe::default() };
            match session.run_until_interrupted(&Request::Observe(diff).into()).await {
                Ok(reply) if global.json => replies.push(reply),
                // The script has closed it.
                Err(error) if error.code == Code::NoSuchTab => {}
                outcome => drop(output::print(&outcome, false)),
            }
        }
        replies
    }
}
