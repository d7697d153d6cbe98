//! What carries out the steps of one action.

use bridge_protocol::Result;

use crate::ops::{
    job::{FOR_VERDICT, Job},
    locate::Locator,
    memory::Tab,
    run::Run,
};

pub struct Performer<'a> {
    pub job: &'a Job,
    pub tab: &'a Tab,
    pub run: Run,
}

impl Performer<'_> {
    pub fn locator(&self) -> Locator<'_> {
        Locator { job: self.job, tab: self.tab, page: &self.run.page }
    }

    pub async fn reread(&mut self) -> Result<()> {
        self.run.page = self.job.look(self.tab, FOR_VERDICT).await?;
        Ok(())
    }
}
