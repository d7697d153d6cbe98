//! One action on a page, as `act`, the socket, MCP and the journal write it.

use std::{fmt, sync::LazyLock};

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _, ser::Error as _};
use serde_json::{Map, Value, json};
use strum::EnumDiscriminants;

/// An input verb with its arguments. A field's doc comment is its text in the schemas.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, EnumDiscriminants)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
#[schemars(transform = merge_variants, description = "")]
#[strum_discriminants(name(Action), derive(Serialize, Deserialize), serde(rename_all = "camelCase"))]
pub enum Verb {
    Click {
        /// double
        #[serde(default)]
        dbl: bool,
        /// right button
        #[serde(default)]
        right: bool,
        /// keys held, as Mod+Shift
        hold: Option<String>,
        /// repeat
        times: Option<u32>,
    },
    Hover {},
    Drag {
        /// a target
        to: Option<String>,
        /// which side of `to`
        side: Option<Side>,
        /// [dx, dy] in pixels
        by: Option<[i32; 2]>,
        /// targets or X,Y to pass on the way
        #[serde(default)]
        via: Vec<String>,
    },
    Scroll {
        /// up, down, top or bottom
        to: Option<String>,
        /// pixels down, or up if negative
        scroll_y: Option<i32>,
    },
    #[serde(alias = "setText")]
    Fill {
        #[serde(alias = "value", alias = "option")]
        text: String,
        /// change only this passage
        replace: Option<String>,
    },
    #[serde(alias = "typeText")]
    Type {
        #[serde(alias = "value", alias = "option")]
        text: String,
    },
    Paste {
        #[serde(alias = "value", alias = "option")]
        text: String,
        /// the text is HTML
        #[serde(default)]
        html: bool,
    },
    Select {
        /// one option
        #[serde(alias = "value", alias = "option")]
        text: Option<String>,
        /// labels or values
        #[serde(default)]
        options: Vec<String>,
    },
    Check {},
    Uncheck {},
    Press {
        /// Enter, Mod+a (Command or Control); without it, press clicks
        key: String,
        /// repeat
        times: Option<u32>,
    },
    Upload {
        files: Vec<String>,
    },
    Highlight {
        /// words to select
        text: String,
    },
    Call {
        /// a tool of the page
        tool: String,
        /// its input, as JSON
        #[serde(default, deserialize_with = "json_text")]
        #[schemars(with = "Option<String>")]
        input: Option<String>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Before,
    After,
}

/// What a string in a step is. The journal, batch scripts and uploads each treat some kinds in their own way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextKind {
    Target,
    /// Text for the page, which may be a secret.
    Entered,
    File,
    Other,
}

/// One action on a page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self")]
#[schemars(rename = "Step", extend("additionalProperties" = false))]
pub struct Step {
    #[serde(flatten)]
    pub verb: Verb,
    /// The target: @e5, button "Save", "text", css=… or X,Y
    #[serde(rename = "ref", alias = "target")]
    pub target: Option<String>,
    /// Look for the target inside this one
    #[serde(rename = "in")]
    pub within: Option<String>,
    /// Which match, from 1
    pub nth: Option<usize>,
}

impl Step {
    pub fn action(&self) -> Action {
        Action::from(&self.verb)
    }

    /// Every string of the step.
    pub fn texts_mut(&mut self) -> Vec<(TextKind, &mut String)> {
        let (kind, texts): (_, Vec<_>) = match &mut self.verb {
            Verb::Click { hold: text, .. } | Verb::Scroll { to: text, .. } => {
                (TextKind::Other, text.iter_mut().collect())
            }
            Verb::Drag { to, via, .. } => (TextKind::Target, to.iter_mut().chain(via).collect()),
            Verb::Highlight { text } => (TextKind::Other, vec![text]),
            Verb::Fill { text, replace } => (TextKind::Entered, [text].into_iter().chain(replace).collect()),
            Verb::Type { text } | Verb::Paste { text, .. } => (TextKind::Entered, vec![text]),
            // A key that is one character is typing too.
            Verb::Press { key, .. } => {
                (if key.chars().count() == 1 { TextKind::Entered } else { TextKind::Other }, vec![key])
            }
            Verb::Select { text, options } => (TextKind::Other, options.iter_mut().chain(text).collect()),
            Verb::Upload { files } => (TextKind::File, files.iter_mut().collect()),
            Verb::Call { input, .. } => (TextKind::Entered, input.iter_mut().collect()),
            Verb::Hover {} | Verb::Check {} | Verb::Uncheck {} => (TextKind::Other, Vec::new()),
        };
        let targets = self.target.iter_mut().chain(&mut self.within).map(|target| (TextKind::Target, target));
        targets.chain(texts.into_iter().map(|text| (kind, text))).collect()
    }

    pub fn texts_of(&mut self, wanted: TextKind) -> impl Iterator<Item = &mut String> {
        self.texts_mut().into_iter().filter_map(move |(kind, text)| (kind == wanted).then_some(text))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The schema asks for a string, since many MCP clients cannot use a free-form object. Models send one all the same.
fn json_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Option::deserialize(deserializer)?.map(|value: Value| value.as_str().map_or(value.to_string(), str::to_owned)))
}

/// Refuses a field that no verb has, and drops those that are unset: some clients send every field of the schema.
fn known_and_set(mut fields: Map<String, Value>) -> Result<Map<String, Value>, String> {
    const ALIASES: [&str; 3] = ["target", "value", "option"];
    static SCHEMA: LazyLock<Value> = LazyLock::new(|| schemars::schema_for!(Step).to_value());
    let known = &SCHEMA["properties"];
    if let Some(name) = fields.keys().find(|name| known.get(name).is_none() && !ALIASES.contains(&name.as_str())) {
        let names: Vec<_> = known.as_object().into_iter().flat_map(Map::keys).map(String::as_str).collect();
        return Err(format!("unknown field `{name}`, expected one of `{}`", names.join("`, `")));
    }
    fields.retain(|name, value| match value {
        Value::Null => false,
        Value::Bool(false) => known[name]["type"] != "boolean",
        Value::Array(items) if items.is_empty() => known[name]["type"] != "array",
        _ => true,
    });
    Ok(fields)
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut fields = known_and_set(Map::deserialize(deserializer)?).map_err(D::Error::custom)?;
        if fields.get("action").is_some_and(|action| action == "press") && !fields.contains_key("key") {
            fields.insert("action".into(), json!(Action::Click));
        }
        let context = fields.get("action").map(|action| format!("in {action}, ")).unwrap_or_default();
        Self::deserialize(Value::Object(fields)).map_err(|cause| D::Error::custom(format!("{context}{cause}")))
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = Self::serialize(self, serde_json::value::Serializer).and_then(serde_json::from_value);
        known_and_set(fields.map_err(S::Error::custom)?).map_err(S::Error::custom)?.serialize(serializer)
    }
}

/// Reads a list of steps, and says which one is malformed.
pub fn numbered_steps<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Step>, D::Error> {
    let parse = |(step, number): (Value, usize)| {
        serde_json::from_value(step).map_err(|cause| D::Error::custom(format!("step {number}: {cause}")))
    };
    Vec::deserialize(deserializer)?.into_iter().zip(1..).map(parse).collect()
}

/// Describes the verbs as one object whose fields say which verbs take them. Many MCP clients cannot use `oneOf`.
fn merge_variants(schema: &mut Schema) {
    let variants = schema.remove("oneOf").unwrap_or_default();
    let variants = variants.as_array().into_iter().flatten().map(|variant| &variant["properties"]);
    let actions: Vec<_> = variants.clone().map(|fields| &fields["action"]["const"]).collect();
    let mut properties = Map::from_iter([("action".into(), json!({ "type": "string", "enum": actions }))]);
    for (name, field) in variants.clone().filter_map(Value::as_object).flatten() {
        if properties.contains_key(name) {
            continue;
        }
        let takers: Vec<_> = variants.clone().filter(|fields| fields.get(name).is_some()).collect();
        let describe = |alike: &[&Value]| {
            let actions: Vec<_> = alike.iter().filter_map(|fields| fields["action"]["const"].as_str()).collect();
            let meaning = alike[0][name]["description"].as_str().map(|meaning| format!(": {meaning}"));
            actions.join(", ") + &meaning.unwrap_or_default()
        };
        let uses: Vec<_> =
            takers.chunk_by(|a, b| a[name]["description"] == b[name]["description"]).map(describe).collect();
        properties.entry(name).or_insert(field.clone())["description"] = json!(uses.join("; "));
    }
    schema.insert("type".into(), json!("object"));
    schema.insert("properties".into(), properties.into());
    schema.insert("required".into(), json!(["action"]));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(step: Value) -> Result<Value, String> {
        serde_json::from_value::<Step>(step).map(|step| json!(step)).map_err(|cause| cause.to_string())
    }

    #[test]
    fn other_spellings_and_unset_fields_are_understood() {
        assert_eq!(
            parsed(
                json!({ "action": "setText", "target": "@e1", "value": "", "dbl": false, "key": null, "files": [] })
            ),
            Ok(json!({ "action": "fill", "ref": "@e1", "text": "" }))
        );
        assert_eq!(parsed(json!({ "action": "press", "dbl": true })), Ok(json!({ "action": "click", "dbl": true })));
    }

    #[test]
    fn a_field_that_the_verb_lacks_or_would_ignore_is_named() {
        for (step, field) in [
            (json!({ "action": "click", "text": "tea" }), "`text`"),
            (json!({ "action": "hover", "txet": "tea" }), "`txet`"),
            (json!({ "action": "fill", "ref": "@e1" }), "`text`"),
            (json!({ "ref": "@e1" }), "`action`"),
            (json!({ "action": "hover", "selector": "a" }), "`ref`"),
            (json!({ "action": "press", "ref": "@e1", "keys": [] }), "`keys`"),
            (json!({ "action": "press", "ref": "@e1", "key": false }), "expected a string"),
            (json!({ "action": "type", "ref": false, "text": "tea" }), "expected a string"),
        ] {
            assert!(parsed(step).unwrap_err().contains(field), "{field}");
        }
    }
}
