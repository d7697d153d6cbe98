//! `emulate`: the worker applies it, and it counts as done once the page reports it.

use std::time::Duration;

use bridge_protocol::{Advice, Code, Device, Emulate, Error, Prose, Reply, Result, Scheme, Verdict, prose};
use tokio::time::{Instant, sleep};

use super::styles;
use crate::{
    link::{
        calls::{self, ReadOptions},
        inspection::{Emulation, Environment, Screen},
    },
    ops::{job::Job, locate::Locator, memory::Tab},
};

const EDGES: std::ops::RangeInclusive<u32> = 100..=8192;
/// The page hears of a change a frame or two later.
const PATIENCE: Duration = Duration::from_secs(2);

fn screen_of(device: Device) -> Screen {
    let (width, height, ratio) = match device {
        Device::Iphone => (393, 852, 3.0),
        Device::IphoneSe => (375, 667, 2.0),
        Device::Pixel => (412, 915, 2.625),
        Device::Ipad => (820, 1180, 2.0),
        Device::Laptop => (1366, 768, 1.0),
    };
    Screen { width, height, ratio, is_mobile: device != Device::Laptop }
}

fn size(text: &str) -> Result<(u32, u32)> {
    let edge = |part: &str| part.trim().parse().ok().filter(|edge| EDGES.contains(edge));
    text.split_once(['x', 'X', '×']).and_then(|(width, height)| edge(width).zip(edge(height))).ok_or_else(|| {
        let message = format!("a viewport is WIDTHxHEIGHT, each from {} to {}", EDGES.start(), EDGES.end());
        Error::new(Code::BadValue, message, Advice::option_with("viewport", "390x844"))
    })
}

/// A viewport beside a device is that device at another size, as when it is turned.
fn change(
    &Emulate { ref viewport, device, scheme, reduced_motion, offline, reset, .. }: &Emulate,
) -> Result<Emulation> {
    let plain = device.map_or(Screen { width: 0, height: 0, ratio: 0.0, is_mobile: false }, screen_of);
    let sized = viewport.as_deref().map(size).transpose()?.map(|(width, height)| Screen { width, height, ..plain });
    let change = Emulation { screen: sized.or(device.map(screen_of)), scheme, reduced_motion, offline };
    if change == Emulation::default() && !reset {
        let [viewport, scheme, reset] = ["viewport", "scheme", "reset"].map(Advice::option);
        let next =
            prose!["give ", viewport, ", ", scheme, " or the like; to end any, give ", reset, " and those to keep"];
        return Err(Error::new(Code::Usage, "emulate needs something to emulate", next));
    }
    Ok(change)
}

/// Each part of an emulation in words, and whether the page reports it.
fn parts(emulation: &Emulation, page: &Environment) -> Vec<(String, bool)> {
    let screen = emulation.screen.map(|Screen { width, height, is_mobile, .. }| match is_mobile {
        // Its viewport is the page's own affair.
        true => (format!("a {width}x{height} touch screen"), page.screen == [width, height] && page.has_touch),
        false => (format!("a {width}x{height} viewport"), page.viewport == [width, height]),
    });
    let parts = [
        screen,
        emulation.scheme.map(|scheme| (format!("the {scheme} scheme"), page.is_dark == (scheme == Scheme::Dark))),
        emulation.reduced_motion.then(|| ("reduced motion".into(), page.reduces_motion)),
        emulation.offline.then(|| ("being offline".into(), page.is_offline)),
    ];
    parts.into_iter().flatten().collect()
}

fn judge(emulation: &Emulation, page: &Environment) -> (Verdict, Vec<Prose>) {
    let (met, unmet): (Vec<_>, Vec<_>) = parts(emulation, page).into_iter().partition(|(_, is_met)| *is_met);
    let listed = |parts: Vec<(String, bool)>| parts.into_iter().map(|(words, _)| words).collect::<Vec<_>>().join(", ");
    let [width, height] = page.viewport;
    if !unmet.is_empty() {
        let evidence = format!("the page does not report {}; its viewport is {width}x{height}", listed(unmet));
        return (Verdict::Uncertain, vec![evidence.into()]);
    }
    if met.is_empty() {
        return (Verdict::Succeeded, vec![format!("nothing is emulated; the viewport is {width}x{height}").into()]);
    }
    let is_scaled = emulation.screen.is_some_and(|screen| screen.is_mobile && screen.width != page.layout_width);
    let scaled =
        format!("it is laid out {} px wide and scaled, by its viewport tag or for lack of one", page.layout_width);
    let evidence = [Some(format!("the page reports {}", listed(met))), is_scaled.then_some(scaled)];
    (Verdict::Succeeded, evidence.into_iter().flatten().map(Prose::from).collect())
}

async fn read_back(job: &Job, tab: &Tab, emulation: &Emulation) -> Result<(Verdict, Vec<Prose>)> {
    let give_up = Instant::now() + PATIENCE.min(job.time_left());
    loop {
        let judged = match job.call(calls::ReadEnvironment { tab: tab.id.clone() }).await {
            Ok(page) => judge(emulation, &page),
            // As after a reload while offline.
            Err(fault) if fault.error.code == Code::Unreadable => {
                let is_over = *emulation == Emulation::default();
                let done = if is_over { "nothing is emulated" } else { "it is set, but not read back" };
                let evidence = vec![done.into(), prose![fault.error.message, ", so ", fault.error.next]];
                return Ok((if is_over { Verdict::Succeeded } else { Verdict::Uncertain }, evidence));
            }
            Err(fault) => return Err(fault.error),
        };
        if judged.0 == Verdict::Succeeded || Instant::now() >= give_up {
            return Ok(judged);
        }
        sleep(Duration::from_millis(30)).await;
    }
}

/// What a narrow screen is mostly asked for.
async fn overflow(job: &Job, tab: &Tab) -> Option<String> {
    let page = job.look(tab, ReadOptions::default()).await.ok()?;
    let styled = job.call(calls::Styles { tab: tab.id.clone(), doc: page.doc, spot: None }).await.ok()?;
    styles::page_overflow(&Locator { job, tab, page: &page }, &styled)
}

pub async fn emulate(job: &Job, emulate: &Emulate) -> Result<Reply> {
    let change = change(emulate)?;
    let has_screen = change.screen.is_some();
    let turn = job.take_turn(job.tab(Some(&emulate.tab)).await?).await?;
    let tab = &turn.tab;
    let emulation = job.call(calls::Emulate { tab: tab.id.clone(), change, reset: emulate.reset }).await?;
    let (verdict, evidence) = read_back(job, tab, &emulation).await?;
    let overflow = if has_screen && verdict == Verdict::Succeeded { overflow(job, tab).await } else { None };
    let reply = Reply::judging(verdict, job.tab_id(), &evidence);
    turn.finish();
    Ok(reply.append(overflow.map(|lines| format!("\n{lines}")).unwrap_or_default()))
}

#[test]
fn what_the_page_does_not_report_is_no_success() {
    let asked = Emulate { viewport: Some("390x844".into()), scheme: Some(Scheme::Dark), ..Emulate::default() };
    let emulation = change(&asked).unwrap();
    let page = Environment { viewport: [390, 844], is_dark: true, ..Environment::default() };
    assert_eq!(judge(&emulation, &page).0, Verdict::Succeeded);
    for page in [Environment { viewport: [312, 675], ..page.clone() }, Environment { is_dark: false, ..page }] {
        assert_eq!(judge(&emulation, &page).0, Verdict::Uncertain);
    }
    assert!(["390", "0x0", "390x99999", "ax844"].iter().all(|text| size(text).is_err()));
}
