//! JSON-RPC 2.0 envelopes, one a line.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use strum::VariantNames;

use crate::{
    Code, Error, Reply, Request, Result, limits,
    text::{excerpt, shorten},
};

/// The socket protocol's version. It changes only if an old client could no longer be served.
pub const PROTOCOL: u32 = 1;

/// A request as the host receives it.
#[derive(Debug, PartialEq)]
pub struct Call {
    pub request: Request,
    pub timeout: Duration,
}

pub fn encode_call(id: u64, request: &Request, timeout: Duration) -> Result<Vec<u8>> {
    let mut message = serde_json::to_value(request).map_err(Error::internal)?;
    message["jsonrpc"] = json!("2.0");
    message["id"] = json!(id);
    message["params"]["timeoutMs"] = json!(timeout.min(limits::LONGEST_TIMEOUT).as_millis() as u64);
    let line = to_line(&message);
    if line.len() > limits::REQUEST_LINE + 1 {
        return Err(Error::too_large("the request", limits::REQUEST_LINE));
    }
    Ok(line)
}

/// The id comes back even for a bad request, so that the refusal can be addressed. A notification has none.
pub fn decode_call(line: &[u8]) -> (Option<Value>, std::result::Result<Call, Failure>) {
    let mut message = match serde_json::from_slice(line) {
        Ok(Value::Object(message)) => message,
        Ok(_) => return (Some(Value::Null), Err(malformed("a request is one JSON object").into())),
        Err(cause) => {
            let failure = Failure { code: PARSE_ERROR, ..malformed(format!("the line is not JSON: {cause}")).into() };
            return (Some(Value::Null), Err(failure));
        }
    };
    let id = message.remove("id");
    let (Some("2.0"), Some(Value::String(method))) =
        (message.remove("jsonrpc").as_ref().and_then(Value::as_str), message.remove("method"))
    else {
        return (id.or(Some(Value::Null)), Err(malformed(r#"a request needs "jsonrpc": "2.0" and a "method""#).into()));
    };
    (id, checked_call(&method, message.remove("params").unwrap_or_else(|| json!({}))).map_err(Failure::from))
}

fn checked_call(method: &str, mut params: Value) -> Result<Call> {
    let asked = match params.as_object_mut().and_then(|params| params.remove("timeoutMs")) {
        Some(ms) => Some(ms.as_u64().ok_or_else(|| malformed("timeoutMs is a whole number of milliseconds"))?),
        None => None,
    };
    if !Request::VARIANTS.contains(&method) {
        return Err(Error::new(Code::UnknownMethod, format!("there is no method {}", excerpt(method, 40)), SEE_DOCS));
    }
    let request = Request::deserialize(json!({ "method": method, "params": params }))
        .map_err(|cause| malformed(format!("bad params: {}", shorten(&cause.to_string(), 400))))?;
    let timeout = asked.map_or(request.default_timeout(), Duration::from_millis).min(limits::LONGEST_TIMEOUT);
    Ok(Call { request, timeout })
}

// https://www.jsonrpc.org/specification#error_object
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const SERVER_ERROR: i32 = -32000;

const SEE_DOCS: &str = "see docs/protocol.md";

fn malformed(message: impl Into<String>) -> Error {
    Error::new(Code::Usage, message, SEE_DOCS)
}

#[derive(Serialize, Deserialize)]
struct Response {
    jsonrpc: String,
    id: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Reply>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Failure>,
}

/// An error with its JSON-RPC number.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    code: i32,
    message: String,
    pub data: Box<Error>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let code = match error.code {
            Code::Usage => INVALID_PARAMS,
            Code::UnknownMethod => METHOD_NOT_FOUND,
            _ => SERVER_ERROR,
        };
        Self { code, message: error.message.clone(), data: Box::new(error) }
    }
}

pub fn encode_response(id: Value, outcome: std::result::Result<Reply, impl Into<Failure>>) -> Vec<u8> {
    let (result, error) = match outcome.map_err(Into::into) {
        Ok(reply) => (Some(reply), None),
        Err(failure) if failure.code == INVALID_PARAMS && id.is_null() => {
            (None, Some(Failure { code: INVALID_REQUEST, ..failure }))
        }
        Err(failure) => (None, Some(failure)),
    };
    to_line(&Response { jsonrpc: "2.0".into(), id, result, error })
}

#[derive(Serialize, Deserialize)]
struct Progress {
    text: String,
}

/// A notification, for a client that asked for them.
pub fn encode_progress(text: String) -> Vec<u8> {
    to_line(&json!({ "jsonrpc": "2.0", "method": "progress", "params": Progress { text } }))
}

pub fn decode_progress(line: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Notification {
        params: Progress,
    }
    serde_json::from_slice::<Notification>(line).ok().map(|notification| notification.params.text)
}

/// The outer error means that the line was no response at all.
pub fn decode_response(line: &[u8]) -> serde_json::Result<Result<Reply>> {
    let response: Response = serde_json::from_slice(line)?;
    Ok(response.error.map_or(Ok(response.result.unwrap_or_default()), |failure| Err(*failure.data)))
}

fn to_line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).unwrap_or_default();
    line.push(b'\n');
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code_of(line: &str) -> Code {
        decode_call(line.as_bytes()).1.unwrap_err().data.code
    }

    #[test]
    fn a_call_survives_the_wire() {
        let request = Request::Close(crate::Close { tab: "k7t3".into(), dialog: None });
        let timeout = Duration::from_millis(1234);
        let line = encode_call(7, &request, timeout).unwrap();
        assert_eq!(decode_call(&line), (Some(json!(7)), Ok(Call { request, timeout })));
    }

    #[test]
    fn bad_calls_get_codes() {
        assert_eq!(code_of("{"), Code::Usage);
        assert_eq!(code_of("[]"), Code::Usage);
        assert_eq!(code_of(r#"{"id":1,"method":"tabs"}"#), Code::Usage);
        assert_eq!(code_of(r#"{"jsonrpc":"2.0","id":1,"method":"grant"}"#), Code::UnknownMethod);
        assert_eq!(code_of(r#"{"jsonrpc":"2.0","id":1,"method":"close","params":{"tub":"x"}}"#), Code::Usage);
        assert_eq!(code_of(r#"{"jsonrpc":"2.0","id":1,"method":"tabs","params":{"timeoutMs":"1s"}}"#), Code::Usage);
    }
}
