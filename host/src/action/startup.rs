//! An app's shell has loaded and is fetching its content, which is what the agent came for.

use std::collections::HashSet;

use super::{progress::ActionProgress, request::Request};
use crate::page::{Page, tree::Node};

/// A page with less text than this, besides its controls and landmarks, may be only a shell or a splash screen.
const LEAST_CONTENT: usize = 400;
/// A request that is open for longer lingers, unless the page shows that it has nothing yet.
const LINGERING_MS: u64 = 1000;
/// Time for an answer to be drawn, or to lead to the next request.
const DRAWING_MS: u64 = 150;
const PATIENCE_MS: u64 = 5000;

fn content_length(nodes: &[Node]) -> usize {
    let content = nodes.iter().filter(|node| !node.is_chrome() && !node.is_control() && !node.details().native);
    content.map(|node| node.name.len() + content_length(&node.children)).sum()
}

fn is_blank(page: &Page) -> bool {
    (page.all().nth(3).is_none() && !page.all().any(Node::is_control)) || page.all().any(|node| node.has_state("busy"))
}

pub fn may_be_shell(page: &Page) -> bool {
    is_blank(page) || content_length(&page.nodes) < LEAST_CONTENT
}

/// What the new page's scripts fetch from its own site. Asking again for the same is polling.
fn fetches(progress: &ActionProgress, parsed_ms: u64) -> impl Iterator<Item = &Request> {
    let mut asked = HashSet::new();
    progress.requests.iter().skip_while(|request| !request.is_document()).filter(move |request| {
        let is_scripted = request.kind == "xmlhttprequest" || (request.kind == "script" && request.at_ms > parsed_ms);
        is_scripted && request.is_same_site() && !request.is_analytics() && asked.insert(request.label())
    })
}

/// Until when a page that has just come is worth watching, or 0 if it has finished starting.
pub fn wait_until_ms(progress: &ActionProgress, page: &Page) -> u64 {
    let parsed = progress.navigation.as_ref().and_then(|navigation| navigation.parsed_ms);
    let Some(parsed) = parsed.filter(|_| may_be_shell(page)) else { return 0 };
    let is_within = |since: u64, span: u64| progress.elapsed_ms < since.saturating_add(span);
    let is_fetching = fetches(progress, parsed).any(|request| match request.ended_ms {
        Some(ended) => is_within(ended, DRAWING_MS),
        None => request.is_open() && is_within(request.at_ms, LINGERING_MS),
    });
    // Between its scripts arriving and its first drawing, a large app is silent for a while.
    let (silence, patience) = if page.nodes.is_empty() { (1000, PATIENCE_MS) } else { (100, 2000) };
    let is_awaited = |request: &Request| request.ended_ms.is_none_or(|ended| is_within(ended, silence));
    let stays_blank =
        is_blank(page) && progress.requests.iter().filter(|request| !request.is_document()).any(is_awaited);
    match (is_fetching, stays_blank) {
        (true, _) => parsed.saturating_add(PATIENCE_MS),
        (_, true) => parsed.saturating_add(patience),
        _ => 0,
    }
}

#[test]
fn a_shell_is_waited_for_while_it_fetches() {
    use serde_json::json;

    let shell = "1 button Menu\n2 - Loading plugins".to_owned();
    let article = format!("1 button Menu\n2 - {}", "Words. ".repeat(100));
    let (home, other) = ("https://app.test/list", "https://ads.test/list");
    for (case, sketch, requests, waits) in [
        ("an open request", &shell, vec![(home, 1900, None)], true),
        ("a fresh answer", &shell, vec![(home, 1000, Some(1950))], true),
        ("an old answer", &shell, vec![(home, 1000, Some(1500))], false),
        ("a lingering request", &shell, vec![(home, 500, None)], false),
        ("polling", &shell, vec![(home, 500, Some(600)), (home, 1900, None)], false),
        ("another site", &shell, vec![(other, 1900, None)], false),
        ("a page with content", &article, vec![(home, 1900, None)], false),
    ] {
        let fetched = requests.iter().map(|(url, at, ended)| {
            json!({ "url": url, "initiator": "https://app.test", "kind": "xmlhttprequest", "atMs": at, "endedMs": ended })
        });
        let requests: Vec<_> = std::iter::once(json!({ "kind": "document" })).chain(fetched).collect();
        let progress = json!({ "elapsedMs": 2000, "navigation": { "parsedMs": 100 }, "requests": requests });
        let until = wait_until_ms(&super::sketch::progress(progress), &crate::page::sketch::page(sketch));
        assert_eq!(until > 2000, waits, "{case}");
    }
}
