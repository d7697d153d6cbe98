//! Turns any bytes into the evidence of an action, and has it judged. For property tests and the fuzzer.

use bridge_protocol::Action;
use serde_json::json;

use super::{
    progress::{
        ActionProgress, BlockedPopup, Dialog, DialogKind, Disclosed, DocumentProgress, Download, Interruption,
        Navigation, Spawned, Validation,
    },
    readback::{Contents, Expected},
    request::Request,
    verdict::{AttributedChange, Cause, Evidence, SentInput},
};
use crate::page::{Page, diff, reading::DocReport};

const TIMES: [u64; 6] = [0, 40, 900, 4000, u64::MAX - 1, u64::MAX];
const TEXTS: [&str; 8] = ["", "0é", "1,234.5", "01/2", "a\n\u{1b}[0m\"", "complete", "alert", "-"];
const URLS: [&str; 6] = ["https://a.test/x?token=1#é", "https://b.test/collect", "http://[::1]/", "blob:", "é\n", ""];
const KINDS: [&str; 4] = ["document", "xmlhttprequest", "script", "sub_frame"];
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
        Page::assemble(vec![report]).expect("the rows are well formed").pruned()
    }

    fn request(&mut self) -> Request {
        Request {
            method: self.text(&["GET", "POST", "\n"]),
            url: self.text(&URLS),
            initiator: self.maybe_text(&URLS),
            kind: self.text(&KINDS),
            at_ms: self.pick(&TIMES),
            ended_ms: self.maybe(&TIMES),
            status: self.maybe(&[200, 204, 401, 429, 503]),
            retry_after: self.maybe_text(&TEXTS),
            error: self.maybe_text(&TEXTS),
            ..Request::default()
        }
    }

    fn dialog(&mut self) -> Dialog {
        let kind = self.pick(&[DialogKind::Alert, DialogKind::Confirm]);
        Dialog { kind, text: self.text(&TEXTS), accepted: self.flag() }
    }

    fn document(&mut self) -> DocumentProgress {
        DocumentProgress {
            doc: 1,
            timers: self.pick(&[0, u32::MAX]),
            quiet_ms: self.maybe(&[-1.0, 0.0, 1e300]),
            caused: vec![self.text(&URLS)],
            dialogs: self.list(Self::dialog),
            errors: vec![self.text(&TEXTS)],
            validation: self.list(|dice| Validation { id: 1, message: dice.text(&TEXTS) }),
            popups: self.list(|dice| BlockedPopup { address: dice.text(&URLS), caused: dice.flag() }),
            scrolled: self.flag(),
            focus_moved: self.flag(),
            after: self.maybe_text(&TEXTS).map(|value| Contents::Text { value }),
            ..DocumentProgress::default()
        }
    }

    fn place(&mut self) -> Disclosed {
        Disclosed { url: self.maybe_text(&URLS), site: self.maybe_text(&TEXTS) }
    }

    fn progress(&mut self) -> ActionProgress {
        let navigation = Navigation {
            at_ms: self.pick(&TIMES),
            pending: self.flag(),
            committed: self.flag(),
            loaded: self.flag(),
            parsed_ms: self.maybe(&TIMES),
            error: self.maybe_text(&TEXTS),
        };
        let download = |dice: &mut Self| Download {
            state: dice.text(&TEXTS),
            path: dice.maybe_text(&TEXTS),
            site: None,
            error: dice.maybe_text(&TEXTS),
        };
        let tab = |dice: &mut Self| Spawned {
            tab: String::new(),
            at_ms: dice.pick(&TIMES),
            loading: dice.flag(),
            place: dice.place(),
        };
        ActionProgress {
            elapsed_ms: self.pick(&TIMES),
            place: self.place(),
            navigation: self.maybe(&[navigation]),
            interruption: self.flag().then(|| Interruption { at_ms: self.pick(&TIMES), took_tab: self.flag() }),
            requests: self.list(Self::request),
            requests_lag: self.flag(),
            downloads: self.list(download),
            spawned: self.list(tab),
            dialogs: Vec::new(),
            docs: self.list(Self::document),
        }
    }
}

pub fn exercise(bytes: &[u8]) {
    let dice = &mut Dice(bytes.iter());
    let (before, after, mut progress) = (dice.page(), dice.page(), dice.progress());
    progress.count_from(dice.pick(&TIMES));
    let attribute = |change| AttributedChange {
        change,
        cause: dice.pick(&[Cause::Input, Cause::Focus, Cause::FollowUp, Cause::Page]),
        self_updating: false,
        watched_ms: dice.pick(&TIMES),
    };
    let changes: Vec<_> = diff::between(&before.nodes, &after.nodes).into_iter().map(attribute).collect();
    let text = String::from(dice.pick(&TEXTS));
    let sent = SentInput {
        action: dice.maybe(&[Action::Click, Action::Type, Action::Scroll]),
        expected: dice.pick(&[Expected::Nothing, Expected::Value(text.clone()), Expected::Addition { text, to: None }]),
        control: before.nodes.first().cloned(),
        navigates: dice.flag(),
        ..SentInput::default()
    };
    let evidence = Evidence {
        sent: &sent,
        progress: &progress,
        before: dice.maybe(&[&before]),
        after: dice.maybe(&[&after]),
        unreadable: None,
        changes: &changes,
        active_until_ms: dice.pick(&TIMES),
        expect_text: dice.maybe(&TEXTS),
    };
    let reasons = evidence.judge().reasons;
    assert!(
        !reasons.iter().any(|reason| reason.as_str().contains(char::is_control)),
        "a page forged a line: {reasons:?}"
    );
}
