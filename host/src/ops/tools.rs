//! `tools`: what a page offers through WebMCP, and which document offers the one that `call` names.

use bridge_protocol::{
    Advice, Code, Error, PageTool, Prose, Reply, Result, Tools, prose,
    text::{excerpt, printable},
};

use super::{
    form,
    job::Job,
    locate::{Located, Locator, UNLISTED},
};
use crate::{
    link::{
        calls::{self, ReadOptions},
        inspection::{ListedTool, ToolList},
    },
    page::{
        address,
        tree::{Flags, Key, Node},
    },
};

/// Each with its document, the top one's first. A frame that is not granted is never asked.
async fn offered(&Locator { job, tab, page }: &Locator<'_>) -> Result<Vec<(u64, PageTool)>> {
    let (mut offered, mut has_api) = (Vec::new(), false);
    for &doc in page.tools.iter().map(|(doc, _)| doc) {
        let ToolList { tools, origin } = job.call(calls::Tools { tab: tab.id.clone(), doc }).await?;
        let tool = |ListedTool { name, description, input_schema }| {
            (doc, PageTool { name, description, input_schema, origin: origin.clone() })
        };
        has_api |= tools.is_some();
        offered.extend(tools.into_iter().flatten().map(tool));
    }
    if has_api {
        return Ok(offered);
    }
    let message =
        "this browser gives the page no WebMCP, which needs a Chromium with that feature on, and a secure origin";
    Err(Error::new(
        Code::Unsupported,
        message,
        prose!["work with the page itself: ", Advice::Observe { tab: tab.id.clone() }],
    ))
}

fn line(tool: &PageTool, page: &str) -> String {
    let frame = (!address::is_same_origin(&tool.origin, page)).then(|| format!(" in {}", printable(&tool.origin)));
    let input = tool.input_schema.as_ref().map(|schema| format!(" input {}", printable(&schema.to_string())));
    let (name, description) = (excerpt(&tool.name, 128), excerpt(&tool.description, 1000));
    format!("tool {name}{} {description}{}", frame.unwrap_or_default(), input.unwrap_or_default())
}

pub async fn tools(job: &Job, tools: &Tools) -> Result<Reply> {
    let budget = form::bounded(tools.budget)?;
    let tab = job.tab(Some(&tools.tab)).await?;
    let page = job.read(&tab, ReadOptions::default()).await?;
    let all = offered(&Locator { job, tab: &tab, page: &page }).await?;
    let total = page.tool_count().max(all.len());
    let mut room = budget - 50;
    let fits = |(line, _): &(String, PageTool)| room.checked_sub(line.len() + 1).map(|left| room = left).is_some();
    let (lines, listed): (Vec<_>, Vec<_>) =
        all.into_iter().map(|(_, tool)| (line(&tool, &page.url), tool)).filter(fits).unzip();
    let mut lines: Vec<_> = lines.into_iter().map(Prose::from).collect();
    match total - listed.len() {
        0 if total == 0 => lines.push("(no tools)".into()),
        0 => {}
        more => lines.push(prose![format!("… {more} more; raise "), Advice::option("budget")]),
    }
    Ok(Reply { tab: job.tab_id(), tools: Some(listed), ..Reply::saying(Prose::join(&lines, "\n")) })
}

/// The document that offers a tool. `nth` tells frames apart that use one name.
pub async fn locate(locator: &Locator<'_>, name: &str, nth: Option<usize>) -> Result<Located> {
    let mut found = offered(locator).await?;
    found.retain(|(_, tool)| tool.name == name);
    let chosen = match (&found[..], nth) {
        ([_, _, ..], None) => {
            let message = format!("{} frames offer the tool {}", found.len(), excerpt(name, 128));
            let numbered = found.iter().zip(1..).map(|((_, tool), number)| format!("{number} {}", line(tool, "")));
            let error = Error::new(Code::Ambiguous, message, prose!["choose with ", Advice::option("nth")]);
            return Err(error.with_candidates(numbered.take(20).collect()));
        }
        (_, nth) => nth.unwrap_or(1).checked_sub(1).and_then(|at| found.get(at)),
    };
    let (doc, _) = chosen.ok_or_else(|| {
        let message = format!("no granted frame offers the tool {}", excerpt(name, 128));
        Error::new(Code::NotFound, message, Advice::Tools { tab: locator.tab.id.clone() })
    })?;
    let node = Node::new(Key { doc: *doc, id: 0 }, UNLISTED, "", Flags::empty());
    Ok(Located::new(node, format!("the tool {}", excerpt(name, 128))))
}
