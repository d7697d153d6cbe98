//! `wait --human` while the user is asked for approval: it carries on the action that was held up.

use std::time::Duration;

use bridge_protocol::{Reply, Result, Verdict, Wait};
use tokio::time::{Instant, sleep};

use super::{
    job::{FOR_VERDICT, Job},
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
    follow(job, tab, job.deadline, || !tab.memory().logbook.account(action).awaits_user()).await?;
    if tab.memory().parked_by(job.agent()) != Some(action) {
        return Ok(None);
    }
    let (turn, parked) = job.resume_turn(tab.clone()).await?;
    Ok(match parked {
        Some(Parked { paused: Paused::Load(load), budget, .. }) => {
            Some(navigate::arrive(job, turn, *load, budget).await?)
        }
        Some(Parked { paused: Paused::Steps(run), budget, .. }) => {
            Some(perform::carry_on(job, turn, *run, budget).await?)
        }
        None => None,
    })
}

/// For writes that came after their action's verdict, or of the page's own accord. None if there are none.
async fn await_strays(job: &Job, tab: &Tab) -> Result<Option<Reply>> {
    job.read_log(tab, 0).await?;
    let holds = || tab.memory().logbook.holds();
    let asked: Vec<_> = holds().iter().filter(|held| held.is_pending()).map(|held| held.hold.id).collect();
    if asked.is_empty() {
        return Ok(None);
    }
    let those = || holds().into_iter().filter(|held| asked.contains(&held.hold.id)).collect::<Vec<_>>();
    follow(job, tab, job.deadline, || !those().iter().any(Held::is_pending)).await?;
    let those = those();
    for (verdict, test) in
        [(Verdict::NeedsHuman, Held::is_pending as fn(&Held) -> bool), (Verdict::Blocked, Held::is_refused)]
    {
        let found: Vec<_> = those.iter().filter(|held| test(held)).collect();
        if let Some(first) = found.first() {
            let reply = Reply::judging(verdict, Some(tab.id.clone()), &[first.standing(holds::named(&found))]);
            return Ok(Some(Reply { awaits_approval: verdict == Verdict::NeedsHuman, ..reply }));
        }
    }
    let give_up = Instant::now() + Duration::from_millis(durations::SLOW_READ);
    follow(job, tab, give_up, || !tab.memory().logbook.awaits_answers(job.agent())).await?;
    let last = tab.memory().viewer(job.agent()).last.clone();
    let goal = format!("the user approved {}", holds::named(&those.iter().collect::<Vec<_>>()).unwrap_or_default());
    Ok(Some(wait::finish(job, tab, last.as_deref(), &job.look(tab, FOR_VERDICT).await?, goal)))
}

pub async fn wait(job: &Job, asked: &Wait) -> Result<Reply> {
    let tab = job.tab(Some(&asked.tab)).await?;
    let reply = match resume(job, &tab).await? {
        None if asked.reason.is_none() => await_strays(job, &tab).await?,
        resumed => resumed,
    };
    let Some(reply) = reply else { return wait::wait(job, asked).await };
    let has_conditions = asked.text.is_some() || asked.gone.is_some() || asked.url.is_some();
    if !has_conditions || reply.verdict.is_some_and(|verdict| verdict != Verdict::Succeeded) {
        return Ok(reply);
    }
    Ok(match wait::wait(job, &Wait { human: false, reason: None, ..asked.clone() }).await {
        Ok(met) => Reply { state: met.state.clone(), ..reply.append("\n").append(met.prose()) },
        Err(error) => job.cut_short(error),
    })
}
