//! `shot`. The extension takes, blanks and draws the picture; this chooses what to frame and mark.

use bridge_protocol::{Error, Image, Reply, Result, Shot, limits};

use super::{
    job::{Job, shows_pdf},
    locate::Locator,
};
use crate::{
    action::input::TargetArg,
    link::calls::{self, ReadOptions, ShotMark, ShotOptions},
    page::{refs::Anchor, tree::Flags},
};

const EDGES: std::ops::RangeInclusive<u32> = 16..=8192;
const MOST_MARKS: usize = 500;

pub async fn take(job: &Job, shot: &Shot) -> Result<Reply> {
    let max = shot.max.unwrap_or(limits::IMAGE_EDGE);
    if !EDGES.contains(&max) {
        return Err(Error::usage(format!("max is from {} to {} pixels", EDGES.start(), EDGES.end())));
    }
    let within = TargetArg::parse(shot.within.as_ref())?;
    let tab = job.tab(shot.tab.as_deref()).await?;
    let page = match job.look(&tab, ReadOptions { viewport: shot.marks, ..ReadOptions::default() }).await {
        Err(error) if error == shows_pdf() && within.is_none() => Default::default(),
        page => page?,
    };
    let target = match &within {
        Some(within) => Some(Locator { job, tab: &tab, page: &page }.find(within, None, None).await?.anchor.key()),
        None => None,
    };
    let is_marked = |flags: Flags| shot.marks && (shot.full || target.is_some() || flags.contains(Flags::IN_VIEW));
    let marks: Vec<_> = {
        let mut memory = tab.memory();
        let mut namer = memory.namer(job.agent());
        let controls = page.all().filter(|node| node.is_control() && is_marked(node.flags)).take(MOST_MARKS);
        controls
            .map(|node| ShotMark { node: node.key, label: format!("e{}", namer.show(Anchor::Node(node.key), node)) })
            .collect()
    };
    let options = ShotOptions { full: shot.full, max, jpeg: shot.jpeg, target, marks };
    let screenshot = job.call(calls::Shot { tab: tab.id.clone(), options }).await?;
    tab.memory().viewer(job.agent()).shot = Some(screenshot.frame.clone());
    let image = Image::from(screenshot);
    let text = format!("image {}x{} of tab {}", image.width, image.height, tab.id);
    Ok(Reply { tab: Some(tab.id.clone()), image: Some(image), ..Reply::saying(text) })
}
