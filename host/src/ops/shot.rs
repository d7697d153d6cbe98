//! `shot`. The extension takes, blanks and draws the picture; this chooses what to frame and mark.

use bridge_protocol::{Error, Image, Reply, Result, Shot, limits};
use serde::Deserialize;
use serde_json::json;

use super::{
    job::{Job, Wanted},
    locate::Locator,
    memory::ShotFrame,
};
use crate::{
    act::input::Aim,
    page::{refs::Anchor, tree::Flags},
};

const EDGES: std::ops::RangeInclusive<u32> = 16..=8192;
const MOST_MARKS: usize = 500;

#[derive(Deserialize)]
struct Taken {
    image: Image,
    frame: ShotFrame,
}

pub async fn take(job: &Job, shot: &Shot) -> Result<Reply> {
    let max = shot.max.unwrap_or(limits::IMAGE_EDGE);
    if !EDGES.contains(&max) {
        return Err(Error::usage(format!("--max is from {} to {} pixels", EDGES.start(), EDGES.end())));
    }
    let within = Aim::parse(shot.within.as_ref())?;
    let tab = job.tab(shot.tab.as_deref()).await?;
    let page = job.look(&tab, Wanted { viewport: shot.marks, ..Wanted::default() }).await?;
    let target = match &within {
        Some(within) => Some(Locator { job, tab: &tab, page: &page }.find(within, None, None).await?.anchor.key()),
        None => None,
    };
    let is_marked = |flags: Flags| shot.marks && (shot.full || target.is_some() || flags.contains(Flags::IN_VIEW));
    let marks: Vec<_> = {
        let mut memory = tab.memory();
        let mut namer = memory.namer(job.agent());
        let controls = page.all().filter(|node| node.is_control() && is_marked(node.flags)).take(MOST_MARKS);
        controls.map(|node| json!({ "doc": node.key.doc, "id": node.key.id, "label": format!("e{}", namer.show(Anchor::Node(node.key), node)) })).collect()
    };
    let target = target.map(|key| json!({ "doc": key.doc, "id": key.id }));
    let options = json!({ "full": shot.full, "max": max, "jpeg": shot.jpeg, "target": target, "marks": marks });
    let Taken { image, frame } = job.call("shot", json!({ "tab": tab.id, "options": options })).await?;
    tab.memory().viewer(job.agent()).shot = Some(frame);
    let text = format!("image {}x{} of tab {}", image.width, image.height, tab.id);
    Ok(Reply { tab: Some(tab.id.clone()), image: Some(image), ..Reply::saying(text) })
}
