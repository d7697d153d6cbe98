//! Turns any bytes into the evidence of an action, and has it judged. For property tests and the fuzzer.

use bridge_protocol::Action;
use serde_json::json;

use super::{
    account::Account,
    aftermath, changes,
    facts::{Dialog, Disclosed, Download, Fact, Happening, Navigation, Resource, Response, Spawned, Through, Trace},
    impact::{Impact, Restyle, Trait, Validation},
    readback::{Contents, Expected},
    verdict::{Evidence, SentInput},
    waiting::{self, Looked, Next, Situation},
};
use crate::page::{Page, reading::DocReport};

const TIMES: [u64; 6] = [0, 40, 900, 4000, u64::MAX - 1, u64::MAX];
const TEXTS: [&str; 8] = ["", "0é", "1,234.5", "01/2", "a\n\u{1b}[0m\"", "complete", "alert", "-"];
const URLS: [&str; 6] = ["https://a.test/x?token=1#é", "https://b.test/collect", "http://[::1]/", "blob:", "é\n", ""];
const ROLES: [&str; 6] = ["", "textbox", "alert", "progressbar", "tooltip", "dialog"];

struct Dice<'a>(std::slice::Iter<'a, u8>);

impl Dice<'_> {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.0.next().copied().unwrap_or(0)) % choices.len()].clone()
    }

    fn flag(&mut self) -> bool {
        self.pick(&[false, true])
    }

    fn maybe<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        self.flag().then(|| self.pick(choices))
    }

    fn list<T>(&mut self, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.pick(&[0, 1, 3])).map(|_| make(self)).collect()
    }

    fn text(&mut self, choices: &[&str]) -> String {
        self.pick(choices).into()
    }

    fn maybe_text(&mut self, choices: &[&str]) -> Option<String> {
        self.maybe(choices).map(String::from)
    }

    fn page(&mut self) -> Page {
        let rows = self.list(|dice| {
            let states = [dice.pick(&["", "busy", "invalid", "focused"])];
            let details =
                json!({ "value": dice.maybe(&TEXTS), "purpose": dice.maybe(&["password", "code"]), "states": states });
            json!([dice.pick(&[0, 1]), dice.pick(&[1, 2, 3]), dice.pick(&ROLES), dice.pick(&TEXTS), 1, details])
        });
        let (doc, url) = (self.pick(&[1, 2]), self.pick(&URLS).into());
        let report = DocReport { doc, url, rows: json!(rows).to_string(), ..DocReport::default() };
        Page::assemble(&vec![report].into()).expect("the rows are well formed").pruned()
    }

    fn trace(&mut self) -> Trace {
        let through = self.list(|dice| dice.pick(&[Through::Input, Through::Focus, Through::Page, Through::Message]));
        Trace { action: self.pick(&[1, 1, 1, 2]), through }
    }

    fn place(&mut self) -> Disclosed {
        Disclosed { url: self.maybe_text(&URLS), site: self.maybe_text(&TEXTS) }
    }

    fn navigation(&mut self) -> Navigation {
        Navigation {
            at_ms: self.pick(&TIMES),
            pending: self.flag(),
            committed_ms: self.maybe(&TIMES),
            loaded: self.flag(),
            parsed_ms: self.maybe(&TIMES),
            error: self.maybe_text(&TEXTS),
        }
    }

    fn happening(&mut self) -> Happening {
        let (id, method, url) = (self.pick(&[1, 2]), self.text(&["GET", "POST", "\n"]), self.text(&URLS));
        let (status, text, flag) = (self.pick(&[0, 200, 204, 401, 429, 503]), self.maybe_text(&TEXTS), self.flag());
        let response = Response { status, retry_after: text.clone(), streams: flag, ..Response::default() };
        let navigation = self.navigation();
        let tab = Spawned { at_ms: navigation.at_ms, loading: flag, place: self.place(), ..Spawned::default() };
        let download = Download {
            state: self.text(&TEXTS),
            path: text.clone(),
            error: self.maybe_text(&TEXTS),
            ..Download::default()
        };
        let (resource, initiator) =
            (self.pick(&[Resource::Document, Resource::Data, Resource::Frame]), self.maybe_text(&URLS));
        let choices = [
            Happening::Began { lags: flag },
            Happening::Sent,
            Happening::Interrupted,
            Happening::Located { place: self.place(), navigation: self.maybe(&[navigation]) },
            Happening::Opened { tab },
            Happening::Download { download },
            Happening::Dialog { dialog: Dialog { text: self.text(&TEXTS), accepted: flag, ..Dialog::default() } },
            Happening::Requested { id, method: method.clone(), url: url.clone(), initiator, resource, recurring: flag },
            Happening::Responded { id, response },
            Happening::Ended { id, error: text.clone(), aborted: flag },
            Happening::Fetch { id, method, url: url.clone(), body: Some(1), opaque: false, keepalive: flag },
            Happening::Fetched { id, status: self.maybe(&[status]), complaint: text.clone(), aborted: flag },
            Happening::Posted { id, to_worker: flag },
            Happening::Busy { timer_ms: self.maybe(&TIMES), animating: flag, hidden: false },
            Happening::Scrolled,
            Happening::Saving,
            Happening::Threw { message: text },
            Happening::PopupBlocked { address: url },
        ];
        self.pick(&choices)
    }

    fn impact(&mut self) -> Impact {
        let traits = self.list(|dice| Trait { name: dice.text(&TEXTS), value: dice.text(&TEXTS) });
        Impact {
            doc: 1,
            watched_ms: self.pick(&TIMES),
            unmarked: self.trace(),
            validation: self.list(|dice| Validation { id: 1, message: dice.text(&TEXTS) }),
            restyle: Some(Restyle {
                traces: self.list(Self::trace),
                gained: traits,
                lost: Vec::new(),
                shows: self.flag(),
            }),
            focus_moved: self.flag(),
            contents: self.maybe_text(&TEXTS).map(|value| Contents::Text { value }),
            ..Impact::default()
        }
    }
}

pub fn exercise(bytes: &[u8]) {
    let dice = &mut Dice(bytes.iter());
    let (before, after, impacts) = (dice.page(), dice.page(), dice.list(Dice::impact));
    let mut fact =
        |number| Fact { number, at: dice.pick(&TIMES), doc: None, trace: dice.trace(), what: dice.happening() };
    let facts: Vec<_> = (0..8).map(&mut fact).collect();
    let account = Account::of(&facts, 1, dice.pick(&TIMES));
    let changes = changes::between(&before, &after, &impacts, &account);
    let text = String::from(dice.pick(&TEXTS));
    let sent = SentInput {
        action: dice.maybe(&[Action::Click, Action::Type, Action::Scroll]),
        expected: dice.pick(&[Expected::Nothing, Expected::Value(text.clone()), Expected::Addition { text, to: None }]),
        target: before.nodes.first().map(|node| node.key),
        navigates: dice.flag(),
        deletes: dice.flag(),
        ..SentInput::default()
    };
    let evidence = Evidence {
        sent: &sent,
        account: &account,
        impacts: &impacts,
        before: dice.maybe(&[&before]),
        after: dice.maybe(&[&after]),
        unreadable: None,
        changes: &changes,
        expect_text: dice.maybe(&TEXTS),
    };
    let judgement = evidence.judge();
    let looked = Some(Looked {
        at_ms: dice.pick(&TIMES),
        news: 0,
        times_behind: dice.pick(&[0, 1, 2]),
        awaited: judgement.awaited,
    });
    if let Next::Wait { until_ms } =
        waiting::next(&Situation { account: &account, is_load: dice.flag(), looked, has_time: true })
    {
        assert!(until_ms > account.now_ms, "a wait that is over already would spin");
    }
    let reasons = [judgement.reasons, aftermath::outcomes(&account)].concat();
    assert!(
        !reasons.iter().any(|reason| reason.as_str().contains(char::is_control)),
        "a page forged a line: {reasons:?}"
    );
}
