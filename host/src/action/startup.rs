//! An app's shell has loaded and is fetching its content, which is what the agent came for.

use std::collections::HashSet;

use super::{account::Account, durations::*, facts::Resource, request::Request};
use crate::page::{Page, tree::Node};

/// A page with less text than this, besides its controls and landmarks, may be only a shell or a splash screen.
const LEAST_CONTENT: usize = 400;

/// How little a page shows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shell {
    Empty,
    /// A few words and no control, or a sign that it is busy.
    Blank,
    Sparse,
}

fn content_length(nodes: &[Node]) -> usize {
    let content = nodes.iter().filter(|node| !node.is_chrome() && !node.is_control() && !node.details().native);
    content.map(|node| node.name.len() + content_length(&node.children)).sum()
}

impl Shell {
    pub fn of(page: &Page) -> Option<Self> {
        let is_bare = page.all().nth(3).is_none() && !page.all().any(Node::is_control);
        if page.nodes.is_empty() {
            Some(Self::Empty)
        } else if is_bare || page.all().any(|node| node.has_state("busy")) {
            Some(Self::Blank)
        } else {
            (content_length(&page.nodes) < LEAST_CONTENT).then_some(Self::Sparse)
        }
    }
}

/// What the new page's scripts fetch from its own site. Asking again for the same is polling.
fn fetches(account: &Account, parsed_ms: u64) -> impl Iterator<Item = &Request> {
    let mut asked = HashSet::new();
    account.requests.iter().skip_while(|request| !request.is_document()).filter(move |request| {
        let is_scripted =
            request.resource == Resource::Data || (request.resource == Resource::Script && request.at_ms > parsed_ms);
        is_scripted && request.is_same_site() && !request.is_analytics() && asked.insert(request.label())
    })
}

/// Until when a page that has just come is worth watching, if no other request begins.
pub fn wait_until_ms(account: &Account, shell: Shell) -> u64 {
    let Some(parsed) = account.navigation.as_ref().and_then(|navigation| navigation.parsed_ms) else { return 0 };
    let fetching = fetches(account, parsed).map(|request| match request.ended_ms {
        Some(ended) => ended.saturating_add(DRAWING),
        None if request.is_open() => request.at_ms.saturating_add(LINGERING),
        None => 0,
    });
    let fetching = fetching.max().unwrap_or(0).min(parsed.saturating_add(STARTUP));
    let (silence, patience) = match shell {
        Shell::Empty => (EMPTY_SILENCE, STARTUP),
        Shell::Blank => (SPARSE_SILENCE, SPARSE_STARTUP),
        Shell::Sparse => return fetching,
    };
    let parts = account.requests.iter().filter(|request| !request.is_document());
    let silent = parts.map(|request| request.ended_ms.unwrap_or(u64::MAX).saturating_add(silence)).max();
    fetching.max(silent.unwrap_or(0).min(parsed.saturating_add(patience)))
}

#[test]
fn a_shell_is_waited_for_while_it_fetches() {
    use serde_json::json;

    use super::sketch::{account, fact, requested};

    let shell = "1 button Menu\n2 - Loading plugins".to_owned();
    let article = format!("1 button Menu\n2 - {}", "Words. ".repeat(100));
    let (home, other) = ("GET /list", "GET https://ads.test/list");
    for (case, sketch, requests, waits) in [
        ("an open request", &shell, vec![(home, 1900, None)], true),
        ("a fresh answer", &shell, vec![(home, 1000, Some(1950))], true),
        ("an old answer", &shell, vec![(home, 1000, Some(1500))], false),
        ("a lingering request", &shell, vec![(home, 500, None)], false),
        ("polling", &shell, vec![(home, 500, Some(600)), (home, 1900, None)], false),
        ("another site", &shell, vec![(other, 1900, None)], false),
        ("a page with content", &article, vec![(home, 1900, None)], false),
    ] {
        let navigation = json!({ "atMs": 0, "pending": false, "committedMs": 50, "parsedMs": 100, "loaded": true });
        let mut facts = vec![fact(0, "unknown", json!({ "kind": "located", "place": {}, "navigation": navigation }))];
        facts.push(requested(0, 0, "GET /", json!({ "resource": "document" })));
        for (id, (request, at, ended)) in (1..).zip(requests) {
            facts.push(requested(at, id, request, json!({})));
            facts.extend(ended.map(|at| fact(at, "unknown", json!({ "kind": "ended", "id": id, "aborted": false }))));
        }
        let shell = Shell::of(&crate::page::sketch::page(sketch));
        assert_eq!(shell.is_some_and(|shell| wait_until_ms(&account(&facts, 2000), shell) > 2000), waits, "{case}");
    }
}
