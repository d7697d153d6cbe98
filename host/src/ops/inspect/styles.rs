//! `styles`: the page measures, and this says what the figures mean.

use bridge_protocol::{
    Element, Reply, Result, Styles,
    text::{excerpt, printable, shorten},
};

use crate::{
    action::input::TargetArg,
    link::{
        calls::{self, ReadOptions},
        inspection::{Exposure, Selected, Styled},
    },
    ops::{
        job::Job,
        locate::{Locator, UNLISTED},
    },
    page::{
        line,
        refs::Anchor,
        tree::{Flags, Node},
    },
};

/// Gives an element a ref, whether or not it has a line. Returns that, and how a sentence names the element.
pub fn name(locator: &Locator, selected: &Selected) -> (String, String) {
    let unlisted = Node::new(selected.key, UNLISTED, "", Flags::OPENS);
    let node = locator.page.get(selected.key).unwrap_or(&unlisted);
    let number = locator.tab.memory().namer(locator.job.agent()).show(Anchor::Node(node.key), node);
    let mention = format!("{} selector {}", line::mention(node, Some(number)), excerpt(&selected.selector, 300));
    (format!("@e{number}"), mention)
}

pub fn describe_box([left, top, width, height]: [f64; 4]) -> String {
    format!("{width}x{height} at {left},{top}")
}

fn sticking_out(locator: &Locator, styled: &Styled) -> String {
    let line = |(inner, pixels): &(Selected, f64)| {
        format!("\n  {} sticks out by {pixels} px: {}", name(locator, inner).1, describe_box(inner.bounds))
    };
    styled.sticking_out.iter().map(line).collect()
}

pub fn page_overflow(locator: &Locator, styled: &Styled) -> Option<String> {
    let ([width, _], [over, _]) = (styled.inner, styled.overflow);
    let head = match over > 0.0 {
        true => format!("the page overflows its {width} px sideways by {over} px"),
        false if styled.sticking_out.is_empty() => return None,
        false => format!("the page fits its {width} px, but what is fixed overflows, and is cut off"),
    };
    Some(head + &sticking_out(locator, styled))
}

fn element_overflow(locator: &Locator, styled: &Styled) -> Option<String> {
    let style = |wanted: &str| styled.styles.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str());
    let fate = |axis: &str| match style(axis) {
        Some("auto" | "scroll") => ", and scrolls",
        Some(_) => ", and is cut off",
        None => "",
    };
    let ([left, _, width, _], [across, down]) = (styled.element.bounds, styled.overflow);
    let beyond_viewport = (left + width - styled.viewport[0]).max(-left).round();
    let lines = [
        (beyond_viewport, format!("it sticks out of the viewport by {beyond_viewport} px")),
        (styled.beyond_parent, format!("it sticks out of its parent by {} px", styled.beyond_parent)),
        (down, format!("its content overflows downward by {down} px{}", fate("overflow-y"))),
        (
            across,
            format!(
                "its content overflows sideways by {across} px{}{}",
                fate("overflow-x"),
                sticking_out(locator, styled)
            ),
        ),
    ];
    let lines: Vec<_> = lines.into_iter().filter(|(pixels, _)| *pixels > 0.0).map(|(_, line)| line).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn exposure(locator: &Locator, styled: &Styled) -> String {
    match &styled.exposure {
        Exposure::Uncovered if styled.element.key.doc != locator.page.doc => "not covered within its frame".into(),
        Exposure::Uncovered => "not covered".into(),
        Exposure::OutOfView => "out of view, so scroll to it to learn whether it is covered".into(),
        Exposure::Covered { by, wholly } => {
            format!("{}covered by {}", if *wholly { "" } else { "partly " }, name(locator, by).1)
        }
        Exposure::Hidden { by, style } if by.key == styled.element.key => format!("hidden by {}", printable(style)),
        Exposure::Hidden { by, style } => format!("hidden by {} on {}", printable(style), name(locator, by).1),
    }
}

pub async fn styles(job: &Job, styles: &Styles) -> Result<Reply> {
    let (target, within) = (TargetArg::parse(styles.target.as_ref())?, TargetArg::parse(styles.within.as_ref())?);
    let tab = job.tab(Some(&styles.tab)).await?;
    let page = job.look(&tab, ReadOptions::default()).await?;
    let locator = Locator { job, tab: &tab, page: &page };
    let located = match &target {
        Some(target) => Some(locator.find(target, within.as_ref(), styles.nth).await?),
        None => None,
    };
    let spot = located.as_ref().map(|located| located.spot());
    let doc = located.as_ref().map_or(page.doc, |located| located.anchor.key().doc);
    let styled = job.call(calls::Styles { tab: tab.id.clone(), doc, spot }).await;
    let styled =
        styled.map_err(|fault| locator.explain(fault, located.as_ref().map_or("the page", |one| &one.mention)))?;

    let ((reference, mention), [width, height]) = (name(&locator, &styled.element), styled.viewport);
    let declared = |(name, value): &(String, String)| printable(&format!("{name}: {}", shorten(value, 120)));
    let overflow = if styled.is_root { page_overflow } else { element_overflow };
    let lines = [
        Some(mention),
        Some(format!("box {}, in a viewport of {width}x{height}", describe_box(styled.element.bounds))),
        Some(format!("styles {}", excerpt(&styled.styles.iter().map(declared).collect::<Vec<_>>().join("; "), 4000))),
        Some(overflow(&locator, &styled).unwrap_or("no overflow".into())),
        (!styled.is_root).then(|| exposure(&locator, &styled)),
    ];
    let element = Element {
        reference,
        selector: styled.element.selector.clone(),
        bounds: styled.element.bounds,
        overflow: if styled.is_root { [styled.overflow[0], 0.0] } else { styled.overflow },
        sticking_out: styled.sticking_out.iter().map(|(inner, _)| name(&locator, inner).0).collect(),
        covered_by: if let Exposure::Covered { by, .. } = &styled.exposure { Some(name(&locator, by).0) } else { None },
        styles: styled.styles,
    };
    let text = lines.into_iter().flatten().collect::<Vec<_>>().join("\n");
    Ok(Reply { tab: job.tab_id(), element: Some(element), ..Reply::saying(text) })
}
