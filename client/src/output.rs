//! Printing an outcome, and its exit code.

use std::io::{self, Write};

use bridge_protocol::{Reply, Result, Verdict};
use serde_json::json;

use crate::{expectation::Expectation, session};

const UNCERTAIN: u8 = 3;

pub fn exit_code(outcome: &Result<Reply>, expected: Expectation) -> u8 {
    match outcome {
        Err(_) if session::has_written() => UNCERTAIN,
        Err(error) => error.exit_code(),
        Ok(reply) if expected.is_met_by(reply) => 0,
        Ok(Reply { verdict: Some(Verdict::Succeeded), .. }) if expected.verdict.is_some() => UNCERTAIN,
        Ok(reply) => reply.verdict.map_or(0, Verdict::exit_code),
    }
}

pub fn print(outcome: &Result<Reply>, json: bool) -> io::Result<()> {
    let text = match outcome {
        Ok(reply) if json => serde_json::to_string(reply)?,
        Ok(reply) => reply.text.clone(),
        Err(error) if json => json!({ "error": error }).to_string(),
        Err(error) => return writeln!(io::stderr(), "{}", error.report()),
    };
    io::stdout().lock().write_all((text + "\n").as_bytes())
}

/// A closed pipe ends a read quietly. After a write it means that nobody saw the verdict.
pub fn finish(outcome: &Result<Reply>, json: bool, expected: Expectation) -> u8 {
    match print(outcome, json) {
        Err(_) if session::has_written() => UNCERTAIN,
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => 1,
        _ => exit_code(outcome, expected),
    }
}
