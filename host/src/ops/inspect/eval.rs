//! `eval`.

use bridge_protocol::{
    Advice, Error, Eval, Reply, Result, Verdict, limits, prose,
    text::{excerpt, printable, shorten},
};
use serde_json::Value;

use crate::{
    link::{calls, inspection::Evaluated},
    ops::{form, job::Job},
};

pub async fn eval(job: &Job, eval: &Eval) -> Result<Reply> {
    let budget = form::bounded(eval.budget)?;
    if eval.script.len() > limits::TEXT {
        return Err(Error::too_large("the script", limits::TEXT));
    }
    let turn = job.take_turn(job.tab(Some(&eval.tab)).await?).await?;
    let Evaluated { value, thrown } =
        job.call(calls::Eval { tab: turn.tab.id.clone(), script: eval.script.clone() }).await?;
    turn.finish();
    if let Some(thrown) = thrown {
        let evidence = format!("the script threw {}; part of it may have run", excerpt(&thrown, 400));
        return Ok(Reply::judging(Verdict::Uncertain, job.tab_id(), &[evidence.into()]));
    }
    let json = printable(&value.as_ref().map_or("undefined".into(), Value::to_string));
    let text = if json.len() > budget {
        let cut = format!("{}\n(cut from {} bytes; raise ", shorten(&json, budget / 4), json.len());
        prose![cut, Advice::option("budget"), ")"]
    } else {
        json.into()
    };
    Ok(Reply { tab: job.tab_id(), value, ..Reply::saying(text) })
}
