//! Writing the journal.

use bridge_protocol::{
    Code, Emulate, Mock, Options, Reply, Request, Result, Save, Styles, Table, TextKind, Verb, Verdict, Wait,
    journal::Entry, site,
};
use url::{Position, Url};

use super::{
    entered::Entered,
    job::{Job, JournalFacts},
};
use crate::{page::address, support::lock};

/// Writes a request's entries when it is dropped, so that one whose client left is recorded too.
pub struct Recorder<'a> {
    job: &'a Job,
    request: &'a Request,
    verdict: Option<Verdict>,
    error: Option<Code>,
}

impl<'a> Recorder<'a> {
    pub fn new(job: &'a Job, request: &'a Request) -> Self {
        Self { job, request, verdict: None, error: Some(Code::Cancelled) }
    }

    pub fn finish(mut self, outcome: &Result<Reply>) {
        (self.verdict, self.error) = match outcome {
            Ok(reply) => (reply.verdict, reply.error.as_ref().map(|error| error.code)),
            Err(error) => (None, Some(error.code)),
        };
    }

    fn entries(&self) -> Vec<Entry> {
        let JournalFacts { url, steps, has_sent, carried, table: portable, waited_for } =
            std::mem::take(&mut *lock(&self.job.journal_facts));
        let entered = &mut *lock(&self.job.host.entered);
        let mut base = Entry {
            agent: self.job.agent().into(),
            command: self.request.name().into(),
            tab: self.job.tab_id(),
            verdict: self.verdict,
            error: self.error,
            ..Entry::default()
        };
        let place = |entry: &mut Entry, url: &str, entered: &mut Entered| {
            entry.site = Url::parse(url).ok().map(|url| url[Position::BeforeHost..Position::AfterPort].to_owned());
            entry.url = Some(entered.redact_address(url));
        };
        url.iter().for_each(|url| place(&mut base, url, entered));
        let kept = |options: &Options, entered: &Entered| Options {
            state: None,
            budget: None,
            expect_text: options.expect_text.as_deref().map(|text| entered.redact(text)),
            ..options.clone()
        };
        let mut waited = None;
        let (asked, options) = match self.request {
            Request::Input { step, options, .. } => (std::slice::from_ref(&**step), options),
            Request::Act { steps, options, .. } => (&steps[..], options),
            Request::Open(bridge_protocol::Open { url: to, options, .. })
            | Request::Navigate(bridge_protocol::Navigate { to, options, .. }) => {
                base.options = kept(options, entered);
                base.sent = has_sent && base.error.is_some();
                base.target = match site::address(to) {
                    _ if matches!(to.as_str(), "back" | "forward" | "reload") => Some(to.clone()),
                    Ok(url) => {
                        let mut there = Entry::default();
                        place(&mut there, url.as_str(), entered);
                        base.site = there.site;
                        there.url
                    }
                    Err(_) => None,
                };
                return vec![base];
            }
            Request::Wait(wait) => {
                let redact = |text: &Option<String>| text.as_deref().map(|text| entered.redact(text));
                let wait = Wait {
                    tab: String::new(),
                    target: redact(&waited_for.or(wait.target.clone())),
                    text: redact(&wait.text),
                    gone: redact(&wait.gone),
                    url: redact(&wait.url),
                    reason: redact(&wait.reason),
                    ..wait.clone()
                };
                let entry = Entry { target: wait.target.clone(), wait: Some(wait), ..base.clone() };
                let Some((rest, options)) = carried.as_ref().filter(|_| !steps.is_empty()) else { return vec![entry] };
                waited = Some(Entry { verdict: Some(Verdict::Succeeded), error: None, ..entry });
                (&rest[..], options)
            }
            Request::Table(table) => {
                let Table { target, next, all, wake, .. } = portable.as_ref().unwrap_or(table);
                let [target, next] = [target, next].map(|raw| raw.as_deref().map(|raw| entered.redact(raw)));
                let kept = Table { target: target.clone(), next, all: *all, wake: *wake, ..Table::default() };
                let sent = has_sent && base.error.is_some();
                return vec![Entry { target, table: table.moves().then_some(kept), sent, ..base }];
            }
            Request::Emulate(emulate) => {
                let viewport = emulate.viewport.as_deref().map(|raw| entered.redact(raw));
                return vec![Entry { emulate: Some(Emulate { tab: String::new(), viewport, ..*emulate }), ..base }];
            }
            Request::Mock(mock) => {
                let [pattern, method] =
                    [&mock.pattern, &mock.method].map(|raw| raw.as_deref().map(|raw| entered.redact(raw)));
                let pattern = pattern.as_deref().map(address::without_secrets);
                let body = mock.body.as_deref().map(|body| entered.remove(body));
                let kept = Mock { tab: String::new(), pattern: pattern.clone(), method, body, ..*mock };
                return vec![Entry {
                    mock: (pattern.is_some() || mock.reset).then_some(kept),
                    target: pattern,
                    ..base
                }];
            }
            Request::Save(Save { target, .. }) | Request::Styles(Styles { target, .. }) => {
                return vec![Entry { target: target.as_deref().map(|raw| entered.redact(raw)), ..base }];
            }
            Request::Close(close) => {
                return vec![Entry { options: Options { dialog: close.dialog, ..Options::default() }, ..base }];
            }
            Request::Eval(eval) => return vec![Entry { target: Some(entered.remove(&eval.script)), ..base }],
            Request::Request(bridge_protocol::Ask { site, .. }) | Request::Revoke { site } => {
                return vec![Entry { site: site::normalize(site).ok(), ..base }];
            }
            Request::Status {} | Request::History(_) | Request::Resolve { .. } | Request::Lifeline {} => {
                return Vec::new();
            }
            Request::Hello { .. }
            | Request::Tabs {}
            | Request::Activate { .. }
            | Request::Release { .. }
            | Request::Observe(_)
            | Request::Read(_)
            | Request::Shot(_)
            | Request::Stage(_)
            | Request::Collect {}
            | Request::Secret { .. }
            | Request::Stop {}
            | Request::Configure(_)
            | Request::Pick(_)
            | Request::Tools(_)
            | Request::Console(_)
            | Request::Network(_) => return vec![base],
        };
        // A later step's text may already show in an earlier one's target.
        for mut step in asked.iter().take(bridge_protocol::limits::STEPS).cloned() {
            step.texts_of(TextKind::Entered).for_each(|text| drop(entered.remove(text)));
        }
        let done = steps.iter().filter(|(.., verdict)| verdict.is_some()).count();
        let tried = (done + usize::from(self.error.is_some() || done == 0)).min(asked.len());
        let entry = |at: usize| {
            let mut entry = base.clone();
            if let Some((_, url, verdict)) = steps.get(at) {
                place(&mut entry, url, entered);
                (entry.verdict, entry.error) =
                    if verdict.is_some() { (*verdict, None) } else { (self.verdict, self.error) };
            }
            let step = entered.redact_step(steps.get(at).map_or(&asked[at], |(step, ..)| step));
            let expect_text = options.expect_text.clone().filter(|_| at + 1 == asked.len());
            Entry {
                command: step.action().to_string(),
                sent: has_sent && entry.error.is_some(),
                target: if let Verb::Call { tool, .. } = &step.verb {
                    Some(entered.redact(tool))
                } else {
                    step.target.clone()
                },
                step: serde_json::to_value(&step).ok(),
                options: kept(&Options { expect_text, ..options.clone() }, entered),
                ..entry
            }
        };
        waited.into_iter().chain((0..tried).map(entry)).collect()
    }
}

impl Drop for Recorder<'_> {
    fn drop(&mut self) {
        self.entries().into_iter().for_each(|entry| self.job.host.record(entry));
    }
}
