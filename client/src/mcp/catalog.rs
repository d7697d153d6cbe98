//! The tools and their schemas, derived from the requests. A model reads the whole list each turn, so it is kept short.

use bridge_protocol::{
    Ask, Close, Console, Emulate, Eval, History, Mock, Navigate, Network, Observe, Open, Options, Pick, Read, Save,
    Shot, Step, Styles, Table, Tools, Wait,
};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Value, json};

use crate::secrets::Secrets;

/// These shape a reply's data, which is not for a model.
const WITHHELD: [&str; 4] = ["nodes", "data", "progress", "pdf"];
/// The fields of a step whose names say enough.
const PLAIN_FIELDS: [&str; 9] = ["dbl", "right", "times", "side", "scrollY", "html", "files", "text", "nth"];
/// Those of a request's `options` that apply to loading a page.
const OF_LOADS: [&str; 5] = ["wake", "dialog", "expectText", "budget", "quiet"];

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct OneTab {
    tab: String,
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Act {
    tab: String,
    steps: Vec<Step>,
    #[serde(flatten)]
    options: Options,
}

/// Drops what a model gains nothing from reading.
fn shrink(schema: &mut Value) {
    let Some(fields) = schema.as_object_mut() else { return };
    fields
        .retain(|key, _| matches!(key.as_str(), "type" | "description" | "properties" | "required" | "items" | "enum"));
    if let Some(Value::Array(types)) = fields.get("type") {
        fields.insert("type".into(), types[0].clone());
    }
    if let Some(Value::Array(choices)) = fields.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    fields.get_mut("items").into_iter().for_each(shrink);
    let Some(Value::Object(properties)) = fields.get_mut("properties") else { return };
    properties.retain(|name, _| !WITHHELD.contains(&name.as_str()));
    properties.values_mut().for_each(shrink);
    fields.remove("description");
}

/// A tool's input schema.
struct Arguments(Value);

fn of<T: JsonSchema>() -> Arguments {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    shrink(&mut schema);
    // A tool's own description explains its arguments in fewer bytes. A step's fields keep theirs, which name their verbs.
    let properties = schema["properties"].as_object_mut().into_iter().flat_map(JsonObject::values_mut);
    properties.filter_map(Value::as_object_mut).for_each(|property| drop(property.remove("description")));
    Arguments(schema)
}

fn none() -> Arguments {
    Arguments(json!({ "type": "object", "properties": {} }))
}

impl Arguments {
    fn with(mut self, name: &str, kind: &str) -> Self {
        self.0["properties"][name] = json!({ "type": kind });
        self
    }

    fn requiring(mut self, names: &[&str]) -> Self {
        self.0["required"] = json!(names);
        self
    }

    /// With its request's `options` among the others.
    fn flattened(mut self) -> Self {
        let options = self.0["properties"].as_object_mut().and_then(|properties| properties.remove("options"));
        for name in OF_LOADS {
            self.0["properties"][name] = options.as_ref().unwrap_or(&Value::Null)["properties"][name].clone();
        }
        self
    }

    /// Several commands as one tool, whose `command` says which.
    fn grouped<const N: usize>(commands: [(&str, Self); N]) -> Self {
        let mut group = none().with("command", "string").requiring(&["command"]);
        group.0["properties"]["command"]["enum"] = commands.iter().map(|(name, _)| *name).collect();
        for (name, property) in commands.iter().filter_map(|(_, one)| one.0["properties"].as_object()).flatten() {
            group.0["properties"][name] = property.clone();
        }
        group
    }

    fn tool(self, name: &'static str, description: &'static str) -> Tool {
        let Self(schema) = self.with("browser", "string").with("timeoutMs", "integer");
        Tool::new(name, description, schema.as_object().cloned().unwrap_or_else(JsonObject::new))
    }

    /// One that changes no page and writes no file.
    fn reader(self, name: &'static str, description: &'static str) -> Tool {
        self.tool(name, description).annotate(ToolAnnotations::new().read_only(true))
    }
}

pub fn tools(secrets: &Secrets) -> Vec<Tool> {
    let mut act = of::<Act>();
    for name in PLAIN_FIELDS {
        act.0["properties"]["steps"]["items"]["properties"][name]
            .as_object_mut()
            .map(|field| field.remove("description"));
    }
    if let Some(secret) = secrets.schema() {
        act.0["properties"]["steps"]["items"]["properties"]["secret"] = secret;
    }
    let inspect = Arguments::grouped([
        ("styles", of::<Styles>()),
        ("pick", of::<Pick>()),
        ("tools", of::<Tools>()),
        ("history", of::<History>().with("script", "boolean")),
    ]);
    let setup =
        Arguments::grouped([("emulate", of::<Emulate>()), ("mock", of::<Mock>()), ("activate", of::<OneTab>())]);
    vec![
        none().reader("browsers", "List browsers and grants"),
        none().reader("tabs", "List granted tabs"),
        of::<Open>().flattened().tool("open", "Show a URL in a new tab. as: its name"),
        of::<Navigate>().flattened().tool("navigate", "Go to a URL, back, forward or reload"),
        of::<Observe>().reader("observe", "Show a page's tree with @refs. find: matches of a|b. in: inside a target"),
        of::<Read>().reader("read", "Show a page's or PDF's text"),
        of::<Table>()
            .with("out", "string")
            .tool("table", "Give a table or list as CSV. all: scroll. next: a pager. out: a file"),
        of::<Save>()
            .with("file", "string")
            .with("page", "boolean")
            .requiring(&["tab", "file"])
            .tool("save", "Save a link's file or a download. page: the page as PDF or PNG"),
        of::<Shot>().reader("shot", "Take a screenshot. max: its longest edge. marks: draw refs"),
        act.tool("act", "Run steps. Several need the last reply's state. trusted: real input, if plain had no effect"),
        of::<Wait>().reader(
            "wait",
            "Wait for a ref, text, gone text or url. human: for the user to approve, sign in or do reason",
        ),
        of::<Ask>().tool("request", "Ask the user for access to a site"),
        of::<Console>().reader("console", "Show console messages. since: the page's load, or your last call"),
        of::<Network>().reader("network", "Record and show requests. body: one's number"),
        of::<Eval>().tool("eval", "Run JavaScript"),
        inspect.reader(
            "inspect",
            "styles: box, CSS and overflow of a ref or the page. pick: the user points at an element. \
            tools: a page's WebMCP tools. history: past commands, or a batch script",
        ),
        setup.requiring(&["command", "tab"]).tool(
            "setup",
            "emulate: a viewport (390x844) and more; tells what overflows. mock: answer or fail URLs that end in pattern. \
            activate: bring to the front",
        ),
        of::<Close>().tool("close", "Close a tab"),
        of::<OneTab>().tool("release", "Hand a tab back when done"),
    ]
}
