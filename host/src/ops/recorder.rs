//! Writes what each verdict rested on, for a report of a wrong one.

use std::{env, io, path::PathBuf, process};

use bridge_protocol::Prose;

use crate::action::{
    facts::Fact,
    readback::Expected,
    recording::Recording,
    verdict::{Evidence, Judgement},
};

pub fn folder() -> Option<PathBuf> {
    env::var_os("BRIDGE_RECORD").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

pub fn write(evidence: Evidence, judgement: &Judgement, log: impl FnOnce() -> (Vec<Fact>, u64)) {
    let Some(folder) = folder() else { return };
    let (mut sent, action, (facts, now)) = (evidence.sent.clone(), evidence.account.action, log());
    // An entered text is kept only where the page shows it too, since it may be a secret.
    let mut shown = evidence.impacts.iter().filter_map(|impact| impact.contents.as_ref()?.text());
    if let Expected::Value(text) | Expected::Addition { text, .. } = &mut sent.expected
        && !shown.any(|value| value.contains(&**text))
    {
        text.clear();
    }
    let [before, after] = [evidence.before, evidence.after].map(|page| page.and_then(|page| page.source.clone()));
    let recording = Recording {
        verdict: judgement.verdict,
        says: Prose::join(&judgement.reasons, "; ").to_string(),
        sent,
        expect_text: evidence.expect_text.map(str::to_owned),
        action,
        now,
        facts,
        before,
        after,
        impacts: evidence.impacts.to_vec(),
    };
    let file = folder.join(format!("{}-{action}.json", process::id()));
    // A temporary file is its owner's alone.
    let written = tempfile::NamedTempFile::new_in(folder).and_then(|draft| {
        serde_json::to_writer(io::BufWriter::new(&draft), &recording)?;
        Ok(draft.persist(file)?)
    });
    if let Err(error) = written {
        tracing::warn!(%error, "a verdict was not recorded");
    }
}
