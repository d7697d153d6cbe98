//! `mcp --secret`: environment variables that a model enters by name, without seeing them.

use bridge_protocol::{Code, Error, Request, Result, site, text::excerpt};
use serde_json::{Map, Value, json};

/// A shorter one could not be masked where a page repeats it.
const SHORTEST: usize = 4;
/// A shorter one could be part of any word or number.
const DISTINCT: usize = 6;

struct Secret {
    name: String,
    site: String,
    text: String,
}

pub struct Secrets(Vec<Secret>);

fn parse(option: &str) -> Result<Secret> {
    let refusal = |message: String, next: &str| Error::new(Code::Usage, message, next);
    // The option is not quoted, since a mistaken one may hold the password itself.
    let form =
        "write --secret NAME=SITE, as in --secret SHOP_PASSWORD=shop.example, and put the password in that variable";
    let (name, site) = option
        .split_once('=')
        .and_then(|(name, typed)| Some((name, site::normalize(typed).ok()?)))
        .filter(|(name, site)| !name.is_empty() && !site.split(['/', ':']).any(|part| part == "*"))
        .ok_or_else(|| refusal("--secret needs a variable's name and one site".into(), form))?;
    let variable = format!("the environment variable {}", excerpt(name, 80));
    let text = std::env::var(name)
        .map_err(|_| refusal(format!("{variable} is not set"), "set it in the MCP server's environment"))?;
    // A value that was read from a file ends with that file's line break.
    let text = text.trim_end_matches(['\r', '\n']).to_owned();
    if text.chars().count() < SHORTEST || text.contains(char::is_control) {
        return Err(refusal(format!("{variable} is not one line of {SHORTEST} or more characters"), "check its value"));
    }
    Ok(Secret { name: name.into(), site, text })
}

impl Secrets {
    pub fn from_environment(options: &[String]) -> Result<Self> {
        options.iter().map(|option| parse(option)).collect::<Result<_>>().map(Self)
    }

    fn listed(&self) -> String {
        self.0.iter().map(|Secret { name, site, .. }| format!("{name} for {site}")).collect::<Vec<_>>().join(", ")
    }

    /// What to add to a verdict that hands a sign-in to the user.
    pub fn offer(&self) -> Option<String> {
        (!self.0.is_empty())
            .then(|| format!("\nTo sign in without them, give a fill step of act a secret: {}", self.listed()))
    }

    /// The schema of a step's `secret`, if there are any to offer.
    pub fn schema(&self) -> Option<Value> {
        let names: std::collections::BTreeSet<_> = self.0.iter().map(|secret| &secret.name).collect();
        let description = format!("fill, type: in place of text, a secret that you never see: {}", self.listed());
        (!names.is_empty()).then(|| json!({ "type": "string", "enum": names, "description": description }))
    }

    /// Puts the text into each step that names a secret. Returns the requests that bind those texts to their sites.
    pub fn substitute(&self, arguments: &mut Map<String, Value>) -> Result<Vec<Request>> {
        let mut bindings = Vec::new();
        let steps = arguments.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten();
        for step in steps.filter_map(Value::as_object_mut) {
            let Some(name) = step.remove("secret").filter(|name| !name.is_null()) else { continue };
            let named: Vec<_> = self.0.iter().filter(|secret| name == *secret.name).collect();
            let Some(secret) = named.first() else {
                let next = match self.listed() {
                    listed if listed.is_empty() => "ask the user to start this server with --secret NAME=SITE".into(),
                    listed => format!("use one of: {listed}"),
                };
                return Err(Error::new(Code::NotFound, "there is no such secret", next));
            };
            let enters = matches!(step.get("action").and_then(Value::as_str), Some("fill" | "type"));
            if !enters
                || step.insert("text".into(), json!(secret.text)).is_some_and(|text| !text.is_null() && text != "")
            {
                return Err(Error::usage("a secret stands in place of the text of fill or type"));
            }
            bindings.extend(named.iter().map(|one| Request::Secret { text: one.text.clone(), site: one.site.clone() }));
        }
        Ok(bindings)
    }

    /// The browser masks a secret only in the tab where it was entered, and a plain word only where it stands alone.
    pub fn mask(&self, text: String) -> String {
        let is_distinct = |secret: &&Secret| secret.text.len() >= DISTINCT;
        self.0.iter().filter(is_distinct).fold(text, |text, secret| text.replace(&secret.text, "[secret]"))
    }
}
