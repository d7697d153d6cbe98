//! The state that the steps of one action share.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use bridge_protocol::{Options, Result};

use crate::{
    action::verdict::Entry,
    ops::{
        client::StagedFile,
        job::{FOR_VERDICT, Job},
        locate::Locator,
        memory::Tab,
    },
    page::{Page, tree::Key},
};

pub struct Performer<'a> {
    pub job: &'a Job,
    pub tab: &'a Tab,
    pub options: &'a Options,
    pub staged: HashMap<String, StagedFile>,
    /// The latest reading.
    pub page: Arc<Page>,
    /// The reading just before the first input, which the reply's diff starts from.
    pub baseline: Option<Arc<Page>>,
    pub unprompted: HashSet<Key>,
    /// The last target that was refused has a closed list of links beside it.
    pub opens_list: bool,
    /// What the steps so far have left in fields.
    pub entries: Vec<Entry>,
    /// The target of the last input.
    pub target: Option<Key>,
    /// The earlier steps' numbers in the log, by their places.
    pub actions: Vec<(usize, u32)>,
}

impl Performer<'_> {
    pub fn locator(&self) -> Locator<'_> {
        Locator { job: self.job, tab: self.tab, page: &self.page }
    }

    pub async fn reread(&mut self) -> Result<()> {
        self.page = self.job.look(self.tab, FOR_VERDICT).await?;
        Ok(())
    }
}
