//! Turns any bytes into the evidence of an action, and has it judged. For property tests and the fuzzer.

use bridge_protocol::Action;
use serde_json::{Value, json};

use super::{
    pulse::Pulse,
    readback::Expected,
    verdict::{Blamed, Deed, Evidence},
};
use crate::page::{Page, diff, tree::DocReport};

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

    fn list(&mut self, mut make: impl FnMut(&mut Self) -> Value) -> Value {
        (0..self.pick(&[0, 1, 3])).map(|_| make(self)).collect()
    }

    fn page(&mut self) -> Page {
        let rows = self.list(|dice| {
            let states = [dice.pick(&["", "busy", "invalid", "focused"])];
            let details =
                json!({ "value": dice.maybe(&TEXTS), "purpose": dice.maybe(&["password", "code"]), "states": states });
            json!([dice.pick(&[0, 1]), dice.pick(&[1, 2, 3]), dice.pick(&ROLES), dice.pick(&TEXTS), 1, details])
        });
        let (doc, url) = (self.pick(&[1, 2]), self.pick(&URLS).into());
        let report = DocReport { doc, url, rows: rows.to_string(), ..DocReport::default() };
        Page::assemble(&[report]).expect("the rows are well formed").pruned()
    }

    fn request(&mut self) -> Value {
        json!({
            "method": self.pick(&["GET", "POST", "\n"]), "url": self.pick(&URLS), "initiator": self.maybe(&URLS),
            "kind": self.pick(&KINDS), "atMs": self.pick(&TIMES), "endedMs": self.maybe(&TIMES),
            "status": self.maybe(&[200, 204, 401, 429, 503]), "retryAfter": self.maybe(&TEXTS), "error": self.maybe(&TEXTS),
        })
    }

    fn account(&mut self) -> Value {
        let dialog =
            |dice: &mut Self| json!({ "kind": dice.pick(&TEXTS), "text": dice.pick(&TEXTS), "caused": dice.flag() });
        json!({
            "doc": 1, "timers": self.pick(&[0, u32::MAX]), "quietMs": self.maybe(&[-1.0, 0.0, 1e300]),
            "caused": [self.pick(&URLS)], "dialogs": self.list(dialog), "errors": [self.pick(&TEXTS)],
            "validation": self.list(|dice| json!({ "id": 1, "message": dice.pick(&TEXTS) })),
            "popups": self.list(|dice| json!({ "address": dice.pick(&URLS), "caused": dice.flag() })),
            "scrolled": self.flag(), "focusMoved": self.flag(), "after": { "value": self.maybe(&TEXTS) },
        })
    }

    fn pulse(&mut self) -> Pulse {
        let navigation = json!({
            "atMs": self.pick(&TIMES), "pending": self.flag(), "committed": self.flag(), "loaded": self.flag(),
            "parsedMs": self.maybe(&TIMES), "error": self.maybe(&TEXTS),
        });
        let tab =
            |dice: &mut Self| json!({ "atMs": dice.pick(&TIMES), "loading": dice.flag(), "url": dice.maybe(&URLS) });
        let pulse = json!({
            "elapsedMs": self.pick(&TIMES), "place": { "url": self.maybe(&URLS), "site": self.maybe(&TEXTS) },
            "navigation": self.maybe(&[navigation]), "requests": self.list(Self::request), "requestsLag": self.flag(),
            "downloads": self.list(|dice| json!({ "state": dice.pick(&TEXTS), "path": dice.pick(&TEXTS), "error": dice.maybe(&TEXTS) })),
            "spawned": self.list(tab), "docs": self.list(Self::account),
        });
        serde_json::from_value(pulse).expect("the pulse is well formed")
    }
}

pub fn exercise(bytes: &[u8]) {
    let dice = &mut Dice(bytes.iter());
    let (before, after, mut pulse) = (dice.page(), dice.page(), dice.pulse());
    pulse.count_from(dice.pick(&TIMES));
    let blame =
        |change| Blamed { change, grade: dice.pick(&[4, 3, 2, 0]), restless: false, watched_ms: dice.pick(&TIMES) };
    let changes: Vec<_> = diff::between(&before.nodes, &after.nodes).into_iter().map(blame).collect();
    let text = String::from(dice.pick(&TEXTS));
    let deed = Deed {
        action: dice.maybe(&[Action::Click, Action::Type, Action::Scroll]),
        expected: dice.pick(&[Expected::Nothing, Expected::Value(text.clone()), Expected::Addition { text, to: None }]),
        control: before.nodes.first().cloned(),
        navigates: dice.flag(),
        ..Deed::default()
    };
    let evidence = Evidence {
        deed: &deed,
        pulse: &pulse,
        before: dice.maybe(&[&before]),
        after: dice.maybe(&[&after]),
        unreadable: None,
        changes: &changes,
        active_until_ms: dice.pick(&TIMES),
        expect_text: dice.maybe(&TEXTS),
    };
    let reasons = evidence.judge().reasons;
    assert!(!reasons.concat().contains(char::is_control), "a page forged a line: {reasons:?}");
}
