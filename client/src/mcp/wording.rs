//! A reply as a tool's result.

use bridge_protocol::{Advice, Permission, Reply, Result, Verdict};
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};

use crate::secrets::Secrets;

/// The specification takes `isError` to mean that a call may be tried again, which these verdicts do not.
const NOT_AGAIN: &str = "input may have landed, so do not repeat it as it is";

/// Advice as tools and arguments, since a client may have no shell.
fn word_advice(advice: &Advice) -> Option<String> {
    let call = |tool: &str, arguments: Value| format!("call {tool} with {arguments}");
    Some(match advice {
        Advice::Tabs => "call tabs".into(),
        Advice::Open { browser: None } => "call open".into(),
        Advice::Open { browser: Some(browser) } => call("open", json!({ "browser": browser })),
        Advice::Request { site: None, .. } => "call request".into(),
        Advice::Request { site: Some(site), permission } => match permission {
            Some(more) if !Permission::USUAL.contains(more) => {
                call("request", json!({ "site": site, "permissions": [more] }))
            }
            _ => call("request", json!({ "site": site })),
        },
        Advice::Observe { tab } => call("observe", json!({ "tab": tab })),
        Advice::Shot { tab } => call("shot", json!({ "tab": tab })),
        Advice::Reload { tab } => call("navigate", json!({ "tab": tab, "to": "reload" })),
        Advice::Release { tab } => call("release", json!({ "tab": tab })),
        Advice::Activate { tab } => call("setup", json!({ "command": "activate", "tab": tab })),
        Advice::Network { tab } => call("network", json!({ "tab": tab })),
        Advice::Tools { tab } => call("inspect", json!({ "command": "tools", "tab": tab })),
        Advice::Close => "call close".into(),
        Advice::Help => "see the tool's schema".into(),
        Advice::Doctor => "ask the user to run `bridge doctor`".into(),
        Advice::Option { name, .. } if name == "timeout" => "`timeoutMs`".into(),
        Advice::Option { name, .. } if name == "force" => "the command line".into(),
        Advice::Option { name, value: None } => format!("`{name}`"),
        Advice::Option { name, value: Some(value) } => format!("`{name}: {value}`"),
        Advice::Unknown => return None,
    })
}

/// `follows_input` says that the call sent input, or waited for the outcome of some.
pub fn result(outcome: Result<Reply>, follows_input: bool, secrets: &Secrets) -> CallToolResult {
    let reply = match outcome {
        Ok(reply) => reply,
        Err(error) => {
            return CallToolResult::error(vec![ContentBlock::text(secrets.mask(error.report().reworded(word_advice)))]);
        }
    };
    let mut text = secrets.mask(reply.prose().reworded(word_advice));
    let Some(verdict) = reply.verdict.filter(|verdict| *verdict != Verdict::Succeeded) else {
        let image = reply.image.map(|image| ContentBlock::image(image.data, image.mime));
        return CallToolResult::success(std::iter::once(ContentBlock::text(text)).chain(image).collect());
    };
    if verdict == Verdict::NeedsHuman && !reply.awaits_approval {
        text.extend(secrets.offer());
    }
    let caution = if follows_input { NOT_AGAIN } else { "do not simply repeat this call" };
    // The verdict stays the first word, which programs go by.
    let lead = format!("{verdict}: ");
    let text = format!("{lead}{caution}; {}", text.strip_prefix(&lead).unwrap_or(&text));
    let mut result = CallToolResult::error(vec![ContentBlock::text(text.clone())]);
    // Some clients show a model this in place of the text, so it has all of that.
    result.structured_content = Some(json!({ "caution": caution, "verdict": verdict, "text": text }));
    result
}
