//! Which outcomes of an action count as done.

use bridge_protocol::{Code, Reply, Result, Verdict};
use clap::Args;

#[derive(Debug, Clone, Copy, Default, Args)]
#[group(skip)]
pub struct Expectation {
    /// Exit 0 on this verdict, and only on this one
    #[arg(long = "expect-verdict", id = "expect_verdict", value_name = "VERDICT")]
    pub verdict: Option<Verdict>,
    /// Also exit 0 if this error cuts the action short after its input went out
    #[arg(long = "allow-error", value_name = "CODE", value_parser = code)]
    pub error: Option<Code>,
}

fn code(text: &str) -> std::result::Result<Code, String> {
    let known = serde_json::from_value::<Code>(text.into()).ok().filter(|code| code.to_string() == text);
    known.ok_or("give an error's code, such as no_such_option".into())
}

impl Expectation {
    /// A verdict that only says the action was cut short is not the one that anybody expects.
    pub fn is_met_by(self, reply: &Reply) -> bool {
        match &reply.error {
            Some(error) => self.error == Some(error.code),
            None => reply.verdict == self.verdict,
        }
    }

    /// Why an outcome that is not done stops a script.
    pub fn why_unmet(self, outcome: &Result<Reply>) -> String {
        match (outcome, self.verdict) {
            (Err(error), _) => format!("it was refused ({})", error.code),
            (Ok(Reply { error: Some(error), .. }), _) => format!("it was cut short ({})", error.code),
            (Ok(Reply { verdict: Some(Verdict::Succeeded), .. }), Some(Verdict::NeedsHuman)) => {
                "it succeeded, but the line expects needs_human; if the user is signed in already, take out that \
                 --expect-verdict and the lines that sign in"
                    .into()
            }
            (Ok(reply), expected) => {
                let got = reply.verdict.unwrap_or(Verdict::Succeeded);
                let wanted = expected.map(|verdict| format!(", but the line expects {verdict}"));
                format!("its verdict is {got}{}", wanted.unwrap_or_default())
            }
        }
    }
}
