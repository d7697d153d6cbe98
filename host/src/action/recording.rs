//! All that one verdict rested on, as the host writes it where `BRIDGE_RECORD` points. Each file in `recordings` is a test.

use bridge_protocol::Verdict;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{facts::Fact, impact::Impact, verdict::SentInput};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Recording {
    pub verdict: Verdict,
    /// A part of the verdict's line.
    pub says: String,
    pub sent: SentInput,
    pub expect_text: Option<String>,
    pub action: u32,
    pub now: u64,
    pub facts: Vec<Fact>,
    /// The readings.
    pub before: Option<Value>,
    pub after: Option<Value>,
    pub impacts: Vec<Impact>,
}

#[test]
fn every_recording_gets_its_verdict() {
    use bridge_protocol::Prose;

    use super::{account::Account, changes, verdict::Evidence};
    use crate::page::{Page, reading::Reading};

    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/action/recordings");
    let files: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files {
        let case: Recording = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let page = |reading| Page::assemble(&serde_json::from_value::<Reading>(reading).unwrap()).unwrap().pruned();
        let (before, after) = (case.before.map(page), case.after.map(page));
        let (before, after, impacts) = (before.as_ref(), after.as_ref(), &case.impacts[..]);
        let account = &Account::of(&case.facts, case.action, case.now);
        let changes = before.zip(after).map(|(before, after)| changes::between(before, after, impacts, account));
        let (changes, expect_text) = (&changes.unwrap_or_default(), case.expect_text.as_deref());
        let evidence =
            Evidence { sent: &case.sent, account, impacts, before, after, unreadable: None, changes, expect_text };
        let judgement = evidence.judge();
        let line = Prose::join(&judgement.reasons, "; ");
        assert!(judgement.verdict == case.verdict && line.as_str().contains(&case.says), "{file:?}: {judgement:?}");
    }
}
