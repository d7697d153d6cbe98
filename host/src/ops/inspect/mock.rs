//! `mock`.

use base64::{Engine, engine::general_purpose::STANDARD};
use bridge_protocol::{
    Advice, Code, Error, Mock, Reply, Result, Verdict, limits, prose,
    text::{excerpt, printable},
};

use crate::{
    link::{
        calls,
        inspection::{ListedMock, MockAnswer, MockList},
    },
    ops::job::Job,
};

const LONGEST_PATTERN: usize = 2000;

fn mime_of(body: &str) -> &'static str {
    match serde_json::from_str::<serde::de::IgnoredAny>(body) {
        Ok(_) => "application/json",
        Err(_) if body.trim_start().starts_with("<svg") => "image/svg+xml",
        Err(_) if body.trim_start().starts_with('<') => "text/html",
        Err(_) => "text/plain",
    }
}

/// `None` if the request ends mocks or lists them.
fn answer(Mock { pattern, status, body, fail, reset, .. }: &Mock) -> Result<Option<MockAnswer>> {
    let has_answer = status.is_some() || body.is_some();
    if pattern.as_ref().is_some_and(|pattern| pattern.trim().is_empty() || pattern.len() > LONGEST_PATTERN) {
        return Err(Error::usage(format!("a pattern has 1 to {LONGEST_PATTERN} characters")));
    }
    match (pattern, has_answer, fail, reset) {
        (None, false, false, _) | (_, false, false, true) => return Ok(None),
        (None, .., false) => return Err(Error::usage("mock needs a pattern, such as /api/orders")),
        (_, true, false, false) | (_, false, true, false) => {}
        _ => {
            let [status, body, fail, reset] = ["status", "body", "fail", "reset"].map(Advice::option);
            let next = prose!["give ", status, " or ", body, "; or ", fail, "; or ", reset];
            return Err(Error::new(Code::Usage, "a mock answers, fails or is ended", next));
        }
    }
    let (status, body) = (status.unwrap_or(200), body.as_deref().unwrap_or_default());
    if !(200..600).contains(&status) {
        return Err(Error::new(Code::BadValue, "a status is from 200 to 599", Advice::option_with("status", "500")));
    }
    if body.len() > limits::TEXT {
        return Err(Error::too_large("the body", limits::TEXT));
    }
    let mime = format!("{}; charset=utf-8", mime_of(body));
    Ok(Some(MockAnswer { status: (!fail).then_some(status), mime, body: STANDARD.encode(body) }))
}

fn describe(ListedMock { pattern, method, status, .. }: &ListedMock) -> String {
    let method = method.as_deref().map(|method| printable(method) + " ").unwrap_or_default();
    let answer = status.map_or("a network error".into(), |status| status.to_string());
    format!("{method}{} with {answer}", excerpt(pattern, 200))
}

pub async fn mock(job: &Job, mock: &Mock) -> Result<Reply> {
    let answer = answer(mock)?;
    let method = mock.method.as_deref().map(str::to_uppercase);
    if method
        .as_ref()
        .is_some_and(|word| !(1..=20).contains(&word.len()) || word.contains(|c: char| !c.is_ascii_uppercase()))
    {
        return Err(Error::new(Code::BadValue, "that is no method", Advice::option_with("method", "POST")));
    }
    let tab = job.tab(Some(&mock.tab)).await?;
    if answer.is_none() && !mock.reset {
        let line = |mock: &ListedMock| format!("mocking {} (used: {})", describe(mock), mock.uses);
        let lines: Vec<_> = job.call(calls::Mocks { tab: tab.id.clone() }).await?.mocks.iter().map(line).collect();
        let text = if lines.is_empty() { "(no mocks)".into() } else { lines.join("\n") };
        return Ok(Reply { tab: job.tab_id(), ..Reply::saying(text) });
    }
    let turn = job.take_turn(tab).await?;
    let pattern = mock.pattern.as_deref().map(|pattern| pattern.trim().into());
    let MockList { mocks, ended } = job.call(calls::Mock { tab: turn.tab.id.clone(), pattern, method, answer }).await?;
    turn.finish();
    let evidence = match mocks.last().filter(|_| !mock.reset) {
        Some(set) => format!("mocking {}, until release", describe(set)),
        None => format!("ended {ended} of {} mocks", ended + mocks.len()),
    };
    Ok(Reply::judging(Verdict::Succeeded, job.tab_id(), &[evidence.into()]))
}

#[test]
fn a_mock_does_one_thing() {
    let mock = |status, fail, reset| Mock { pattern: Some("/a".into()), status, fail, reset, ..Mock::default() };
    assert_eq!(answer(&mock(Some(503), false, false)).unwrap().unwrap().status, Some(503));
    assert_eq!(answer(&mock(None, true, false)).unwrap().unwrap().status, None);
    assert!(answer(&mock(None, false, true)).unwrap().is_none());
    for (status, fail, reset) in
        [(None, false, false), (Some(500), true, false), (None, true, true), (Some(99), false, false)]
    {
        assert!(answer(&mock(status, fail, reset)).is_err());
    }
}
