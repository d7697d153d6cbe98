//! From a call as clients really send it to a task.

use std::{path::Path, time::Duration};

use bridge_protocol::{Error, History, Options, Request, Result, Save, Shot, Table, numbered_steps, text::excerpt};
use rmcp::model::{JsonObject, Tool};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{
    destination::Destination,
    secrets::Secrets,
    task::{Task, shot_for},
};

/// Gemini CLI adds this to every tool, for its own scheduler.
const CLIENTS_OWN: &str = "wait_for_previous";

pub enum Work {
    Task(Box<Task>),
    /// The filter, and whether the entries are wanted as a script.
    History(History, bool),
}

pub struct Call {
    pub work: Work,
    pub browser: Option<String>,
    pub timeout: Option<Duration>,
}

fn malformed(cause: serde_json::Error) -> Error {
    Error::usage(cause.to_string())
}

fn parse<T: DeserializeOwned>(value: impl Into<Value>) -> Result<T> {
    serde_json::from_value(value.into()).map_err(malformed)
}

fn take<T: DeserializeOwned>(arguments: &mut JsonObject, name: &str) -> Result<Option<T>> {
    let named = |error: Error| Error { message: format!("in {name}, {}", error.message), ..error };
    arguments.remove(name).map(parse).transpose().map_err(named)
}

/// GPT models fill each optional argument with one of these.
fn is_unset(value: &Value, schema: &Value) -> bool {
    let is_of = |kind: &str| schema["type"] == kind;
    value.is_null() || value == "" || (value == false && is_of("boolean")) || (value == 0 && is_of("integer"))
}

/// An empty text is meant where it clears a field, or is the only option named.
fn drop_unset_in_step(step: &mut JsonObject, known: &Value) {
    let has_options = step.get("options").and_then(Value::as_array).is_some_and(|options| !options.is_empty());
    let action = step.get("action").and_then(Value::as_str).unwrap_or_default();
    let keeps_text = matches!(action, "fill" | "setText") || (action == "select" && !has_options);
    step.retain(|name, value| {
        known.get(name).is_none_or(|schema| !is_unset(value, schema)) || (name == "text" && keeps_text)
    });
}

/// Refuses what the schema lacks, even if it is unset, and then drops what is unset.
fn tidy(tool: &Tool, mut arguments: JsonObject) -> Result<JsonObject> {
    let known = &tool.input_schema["properties"];
    arguments.remove(CLIENTS_OWN);
    // The socket's spellings of the same arguments.
    if let Some(target) =
        known.get("ref").and_then(|_| arguments.remove("target")).filter(|one| !is_unset(one, &Value::Null))
    {
        arguments.insert("ref".into(), target);
    }
    if matches!(&*tool.name, "open" | "navigate") {
        let options = take::<Option<JsonObject>>(&mut arguments, "options")?;
        arguments.extend(options.flatten().unwrap_or_default());
    }
    if let Some(name) = arguments.keys().find(|name| known.get(name).is_none()) {
        let names: Vec<_> = known.as_object().into_iter().flat_map(JsonObject::keys).map(String::as_str).collect();
        return Err(Error::usage(format!(
            "unknown argument {}, expected one of {}",
            excerpt(name, 40),
            names.join(", ")
        )));
    }
    arguments.retain(|name, value| !is_unset(value, &known[name]));
    let steps = arguments.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten();
    steps
        .filter_map(Value::as_object_mut)
        .for_each(|step| drop_unset_in_step(step, &known["steps"]["items"]["properties"]));
    Ok(arguments)
}

fn act(mut arguments: JsonObject, secrets: &Secrets) -> Result<Task> {
    let preamble = secrets.substitute(&mut arguments)?;
    let tab = take(&mut arguments, "tab")?.ok_or_else(|| Error::usage("missing field `tab`"))?;
    let steps = arguments.remove("steps").ok_or_else(|| Error::usage("missing field `steps`"))?;
    let (mut steps, options) = (numbered_steps(steps).map_err(malformed)?, parse::<Options>(arguments)?);
    let request = match steps.len() {
        1 => Request::Input { tab, step: Box::new(steps.remove(0)), options },
        _ => Request::Act { tab, steps, options },
    };
    Ok(Task { preamble, ..request.into() })
}

fn save(mut arguments: JsonObject) -> Result<Task> {
    let file: String = take(&mut arguments, "file")?.unwrap_or_default();
    let destination = Some(Destination::confined(&file)?);
    let request = match (take::<bool>(&mut arguments, "page")?, parse(arguments)?) {
        (None, save) => Request::Save(save),
        (Some(_), Save { tab, target, within: None, nth: None }) => {
            let shot = Shot { tab: Some(tab), full: target.is_none(), within: target, ..Shot::default() };
            Request::Shot(shot_for(Path::new(&file), shot)?)
        }
        (Some(_), _) => return Err(Error::usage("with page, a part is named by ref alone")),
    };
    Ok(Task { destination, ..request.into() })
}

fn task(command: &str, mut arguments: JsonObject, secrets: &Secrets) -> Result<Task> {
    let request = |method, params: JsonObject| parse::<Request>(json!({ "method": method, "params": params }));
    match command {
        "act" => act(arguments, secrets),
        "save" => save(arguments),
        "browsers" => Ok(request("status", arguments)?.into()),
        "table" => {
            let destination =
                take::<String>(&mut arguments, "out")?.as_deref().map(Destination::confined).transpose()?;
            let table = Table { data: destination.is_some(), ..parse(arguments)? };
            Ok(Task { destination, ..Request::Table(table).into() })
        }
        "open" | "navigate" => {
            let is_own = |(name, _): &(String, Value)| matches!(name.as_str(), "url" | "as" | "tab" | "to");
            let (mut own, options): (JsonObject, JsonObject) = arguments.into_iter().partition(is_own);
            own.insert("options".into(), options.into());
            Ok(request(command, own)?.into())
        }
        _ => Ok(request(command, arguments)?.into()),
    }
}

pub fn understand(tool: &Tool, arguments: JsonObject, secrets: &Secrets) -> Result<Call> {
    let mut arguments = tidy(tool, arguments)?;
    let browser = take(&mut arguments, "browser")?;
    let timeout = take(&mut arguments, "timeoutMs")?.map(Duration::from_millis);
    let command = match tool.input_schema["properties"]["command"]["enum"].as_array() {
        Some(commands) => {
            let named = arguments.remove("command").filter(|command| commands.contains(command));
            parse(named.ok_or_else(|| Error::usage(format!("command is one of {}", json!(commands))))?)?
        }
        None => tool.name.to_string(),
    };
    let work = if command == "history" {
        let is_script = take::<bool>(&mut arguments, "script")?.is_some();
        Work::History(parse(arguments)?, is_script)
    } else {
        Work::Task(Box::new(task(&command, arguments, secrets)?))
    };
    Ok(Call { work, browser, timeout })
}

#[cfg(test)]
mod tests {
    use super::{super::catalog, *};

    fn sent(name: &str, arguments: Value) -> Result<Value> {
        let secrets = Secrets::from_environment(&[])?;
        let tool = catalog::tools(&secrets).into_iter().find(|tool| tool.name == name).unwrap();
        Ok(match understand(&tool, parse(arguments)?, &secrets)?.work {
            Work::Task(task) => json!(task.request)["params"].clone(),
            Work::History(filter, _) => json!(filter),
        })
    }

    /// Each of a schema's properties, unset as a model would leave it, or as given.
    fn filled(schema: &Value, blank: &Value, given: &Value) -> Value {
        let value = |name: &String| given.get(name).unwrap_or(blank).clone();
        schema["properties"].as_object().unwrap().keys().map(|name| (name.clone(), value(name))).collect()
    }

    #[test]
    fn every_tool_takes_every_optional_argument_unset() {
        let given =
            json!({ "tab": "t", "url": "u", "to": "back", "file": "f", "site": "s", "script": "1", "steps": [] });
        for tool in catalog::tools(&Secrets::from_environment(&[]).unwrap()) {
            let schema = json!(tool.input_schema);
            let commands = schema["properties"]["command"]["enum"].as_array().cloned().unwrap_or(vec![Value::Null]);
            for (command, blank) in commands.iter().flat_map(|command| [(command, Value::Null), (command, json!(""))]) {
                let given = if command.is_null() { given.clone() } else { json!({ "tab": "t", "command": command }) };
                let mut arguments = filled(&schema, &blank, &given);
                arguments[CLIENTS_OWN] = json!(true);
                assert_eq!(sent(&tool.name, arguments.clone()).err(), None, "{}", tool.name);
                arguments["tabb"] = blank;
                assert!(sent(&tool.name, arguments).unwrap_err().message.contains("\"tabb\""));
            }
        }
    }

    #[test]
    fn an_empty_text_is_kept_only_where_it_means_something() {
        let schema = schemars::schema_for!(bridge_protocol::Step).to_value();
        for (step, expected) in [
            (json!({ "action": "click", "ref": "@e1" }), None),
            (json!({ "action": "fill", "ref": "@e1" }), Some("")),
            (json!({ "action": "select", "ref": "@e1" }), Some("")),
            (json!({ "action": "select", "ref": "@e1", "options": ["a"] }), None),
        ] {
            let sent = sent("act", json!({ "tab": "t", "steps": [filled(&schema, &json!(""), &step)] })).unwrap();
            assert_eq!(sent["step"]["text"].as_str(), expected, "{step}");
        }
        for step in [json!({ "action": "fill", "ref": "@e1", "text": null }), json!({ "action": "hover", "txet": "" })]
        {
            assert!(sent("act", json!({ "tab": "t", "steps": [step] })).is_err());
        }
    }

    #[test]
    fn a_group_runs_only_its_own_commands() {
        assert!(sent("inspect", json!({ "command": "mock", "tab": "t" })).is_err());
        assert!(sent("inspect", json!({ "command": "pick", "tab": "t", "ref": "@e1" })).is_err());
    }
}
