//! Keeping refs good when a page draws its elements anew.

use std::{collections::HashMap, convert::identity, sync::Arc};

use bridge_protocol::Result;

use super::{job::Job, memory::Tab};
use crate::{
    link::calls::{self, ReadOptions},
    page::{Page, redraw, tree::Key},
};

impl Job {
    /// A reading as agents are shown it, with their refs carried over.
    pub async fn look(&self, tab: &Tab, options: ReadOptions) -> Result<Arc<Page>> {
        let page = if options.hrefs {
            Arc::new(self.read(tab, options).await?.pruned())
        } else {
            let call = |options| calls::ReadPage { tab: tab.id.clone(), options, wake: self.wakes };
            self.read_anew(tab, options, call, identity).await?
        };
        follow(self, tab, &page).await;
        Ok(page)
    }
}

/// Passes each ref whose element has left the page to that element's certain successor in this reading.
pub async fn follow(job: &Job, tab: &Tab, page: &Arc<Page>) {
    let Some(before) = tab.memory().followed.replace(Arc::clone(page)).filter(|before| before.clocks != page.clocks)
    else {
        return;
    };
    let wanted = tab.memory().keys_to_follow();
    let mut candidates: HashMap<u64, HashMap<u32, Key>> = HashMap::new();
    for (old, new) in redraw::successors(&before, page, |key| wanted.contains(&key)) {
        candidates.entry(old.doc).or_default().insert(old.id, new);
    }
    for (doc, successors) in candidates {
        // An element that is only hidden may come back, and its look-alike is then another.
        let ids = successors.keys().copied().collect();
        let Ok(gone) = job.call(calls::Detached { tab: tab.id.clone(), doc, ids, or_hidden: false }).await else {
            continue;
        };
        let moves = gone.ids.into_iter().filter_map(|id| Some((Key { doc, id }, *successors.get(&id)?)));
        tab.memory().carry_over(moves.collect());
    }
}
