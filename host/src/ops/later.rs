//! Telling an agent, in its next reply on a tab, what its earlier actions there have caused since.

use bridge_protocol::{Prose, Reply, prose};

use super::{job::Job, memory::Tab};

/// Brings the host's copy of the log up to date, if the agent has something to be told from it.
pub async fn catch_up(job: &Job, tab: &Tab) {
    if !job.has_read_log() && tab.memory().logbook.follows(job.agent()) {
        // The tab may be gone, and then the copy is all that there is.
        job.read_log(tab, 0).await.ok();
    }
}

/// The lines follow the tab's, since programs know a reply by its first lines.
fn insert(reply: Reply, lines: &[Prose]) -> Reply {
    let is_in_head = |line: &&str| line.starts_with(|c: char| c.is_ascii_digit()) && !reply.steps.is_empty();
    let mut rest = reply.text.split_inclusive('\n');
    let first = rest.next().map_or(0, str::len);
    let steps: usize = rest.take_while(is_in_head).map(str::len).sum();
    let tab_line = reply.text[first + steps..].split_inclusive('\n').next().filter(|line| line.starts_with("tab "));
    let is_led_by_tab = reply.text.starts_with("tab ");
    let end = first + steps + tab_line.filter(|_| !is_led_by_tab).map_or(0, str::len);
    let at = reply.text[..end].trim_end_matches('\n').len();
    let block = lines.iter().fold(Prose::default(), |block, line| prose![block, "\nlater: ", line.clone()]);
    let prose = reply.prose().with_inserted(at, block);
    reply.with_prose(prose)
}

pub async fn tell(job: &Job, reply: Reply) -> Reply {
    let Some(tab) = job.bound_tab() else { return reply };
    catch_up(job, &tab).await;
    let lines = tab.memory().logbook.tell(job.agent());
    let reply = Reply { later: lines.iter().map(Prose::to_string).collect(), ..reply };
    if lines.is_empty() || reply.text.is_empty() { reply } else { insert(reply, &lines) }
}

#[test]
fn the_lines_follow_the_head_and_advice_keeps_its_place() {
    use bridge_protocol::{Advice, StepReport};

    let step = StepReport { verdict: None, evidence: Vec::new(), error: None };
    for (head, rest, steps) in [
        ("tab a state s1", "\ntab \"One\"", vec![]),
        ("succeeded: clicked\ntab a state s2", "\n+ \"Saved\"", vec![]),
        ("succeeded: 2 of 2 steps done\n1 succeeded\n2 succeeded\ntab a state s2", "\n+ \"Saved\"", vec![step]),
        ("released tab a", "", vec![]),
    ] {
        let advice = if rest.is_empty() { Prose::default() } else { Advice::option("all").into() };
        let reply = Reply { steps, ..Reply::saying(prose![head, rest, advice.clone()]) };
        let told = insert(reply, &["x".into()]).prose().reworded(|_| Some("!".into()));
        assert_eq!(told, format!("{head}\nlater: x{rest}{}", advice.reworded(|_| Some("!".into()))));
    }
}
