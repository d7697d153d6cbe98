//! `wait --human` while the user is asked for approval: it carries on the action that was held up.

use std::time::Duration;

use bridge_protocol::{Code, Reply, Result, Verdict, Wait};
use tokio::time::{Instant, sleep};

use super::{
    job::Job,
    memory::Tab,
    navigate, perform,
    run::{Parked, Paused},
    wait,
};
use crate::action::{
    durations,
    holds::{self, Held},
};

/// Follows the log until `is_over`, or until `give_up`.
async fn follow(job: &Job, tab: &Tab, give_up: Instant, is_over: impl Fn() -> bool) -> Result<()> {
    loop {
        job.read_log(tab, 0).await?;
        if is_over() || !job.has_time() || Instant::now() > give_up {
            return Ok(());
        }
        sleep(Duration::from_millis(durations::ANSWER_POLL)).await;
    }
}

/// None if the agent has no action that waits. It stays parked until the user has answered, in case the client leaves.
async fn resume(job: &Job, tab: &std::sync::Arc<Tab>) -> Result<Option<Reply>> {
    let Some(action) = tab.memory().parked_by(job.agent()) else { return Ok(None) };
    match follow(job, tab, job.deadline, || !tab.memory().logbook.account(action).awaits_user()).await {
        // A popup may close itself as soon as its write is answered.
        Err(error) if error.code == Code::NoSuchTab => return Ok(Some(job.cut_short(error))),
        followed => followed?,
    }
    if tab.memory().parked_by(job.agent()) != Some(action) {
        return Ok(None);
    }
    let (turn, parked) = job.resume_turn(tab.clone()).await?;
    Ok(match parked {
        Some(Parked { paused: Paused::Load(load), form, .. }) => Some(navigate::arrive(job, turn, *load, form).await?),
        Some(Parked { paused: Paused::Steps(run), form, .. }) => Some(perform::carry_on(job, turn, *run, form).await?),
        None => None,
    })
}

/// For writes that came after their action's verdict, or of the page's own accord. None if there are none.
async fn await_late_writes(job: &Job, tab: &Tab, asked: &Wait) -> Result<Option<Reply>> {
    job.read_log(tab, 0).await?;
    let holds = || tab.memory().logbook.holds();
    let ids = tab.memory().logbook.open_holds(job.agent());
    let those = || holds().into_iter().filter(|held| ids.contains(&held.hold.id)).collect::<Vec<_>>();
    follow(job, tab, job.deadline, || !those().iter().any(Held::is_pending)).await?;
    let those = those();
    for (verdict, test) in
        [(Verdict::NeedsHuman, Held::is_pending as fn(&Held) -> bool), (Verdict::Blocked, Held::is_refused)]
    {
        if let Some(standing) = holds::standing(those.iter().filter(|held| test(held))) {
            let reply = Reply::judging(verdict, Some(tab.id.clone()), &[standing]);
            return Ok(Some(Reply { awaits_approval: verdict == Verdict::NeedsHuman, ..reply }));
        }
    }
    let Some(approved) = holds::named(&those.iter().collect::<Vec<_>>()) else { return Ok(None) };
    let give_up = Instant::now() + Duration::from_millis(durations::SLOW_READ);
    follow(job, tab, give_up, || !tab.memory().logbook.awaits_answers(job.agent())).await?;
    wait::wait(job, asked, Some(format!("the user approved {approved}"))).await.map(Some)
}

pub async fn wait(job: &Job, asked: &Wait) -> Result<Reply> {
    let tab = job.tab(Some(&asked.tab)).await?;
    let Some(reply) = resume(job, &tab).await? else {
        let late_writes = if asked.reason.is_none() { await_late_writes(job, &tab, asked).await? } else { None };
        return match late_writes {
            Some(reply) => Ok(reply),
            None => wait::wait(job, asked, None).await,
        };
    };
    let has_conditions = [&asked.target, &asked.text, &asked.gone, &asked.url].iter().any(|one| one.is_some());
    if !has_conditions || reply.verdict != Some(Verdict::Succeeded) {
        return Ok(reply);
    }
    Ok(match wait::wait(job, &Wait { human: false, reason: None, ..asked.clone() }, None).await {
        Ok(met) => Reply { state: met.state.clone(), ..reply.append("\n").append(met.prose()) },
        Err(error) => job.cut_short(error),
    })
}
