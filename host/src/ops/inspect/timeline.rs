//! Pure: a log's lines in time, with a mark for each page load.

use std::time::{Duration, UNIX_EPOCH};

use bridge_protocol::{Advice, Prose, Since, prose};

use crate::{
    link::inspection::{Load, Recording, Stamp},
    ops::memory::LogCursor,
    page::address,
};

pub struct Timeline {
    pub recording: Recording,
    pub since: Option<Since>,
    pub last: LogCursor,
}

pub fn rfc3339(at: u64) -> String {
    // The formatter fails after the year 9999.
    humantime::format_rfc3339_millis(UNIX_EPOCH + Duration::from_millis(at.min(1 << 47))).to_string()
}

impl Timeline {
    pub fn includes(&self, stamp: &Stamp) -> bool {
        match self.since {
            None => true,
            Some(Since::Load) => self.recording.loads.last().is_none_or(|load| stamp.load >= load.number),
            Some(Since::Last) => stamp.serial > self.last.serial,
        }
    }

    /// An agent has no clock, so a time is told as an age.
    pub fn age(&self, at: u64) -> String {
        match self.recording.now.saturating_sub(at) {
            ms @ ..10_000 => format!("{:.1}s ago", ms as f64 / 1000.0),
            ms @ ..600_000 => format!("{}s ago", ms / 1000),
            ms => format!("{}min ago", ms / 60_000),
        }
    }

    fn mark(&self, load: &Load) -> String {
        let page = load.url.as_deref().map_or("a page that is not granted".into(), address::shown);
        format!("loaded {page} ({})", self.age(load.at))
    }

    /// The newest lines that fit, each given with its load. Also tells how many are left out.
    pub fn render(&self, lines: &[(u32, String)], budget: usize, none: &str) -> (Prose, usize) {
        let loads = &self.recording.loads;
        let latest = loads.last().filter(|load| self.since != Some(Since::Last) || load.at > self.last.at);
        let is_silent = |load: &&Load| lines.last().is_none_or(|(last, _)| *last < load.number);
        let mut shown = match latest.filter(is_silent) {
            Some(load) => vec![format!("{}\n{none}", self.mark(load))],
            None if lines.is_empty() => vec![none.into()],
            None => Vec::new(),
        };
        let mut room = budget.saturating_sub(100 + shown.concat().len());
        let mut cut = lines.len();
        for (at, (number, line)) in lines.iter().enumerate().rev() {
            let is_first = at == 0 || lines[at - 1].0 < *number;
            let mark = loads.iter().find(|load| is_first && load.number == *number);
            let line = mark.map_or(line.clone(), |load| format!("{}\n{line}", self.mark(load)));
            let Some(left) = room.checked_sub(line.len() + 1) else { break };
            (room, cut) = (left, at);
            shown.push(line);
        }
        shown.reverse();
        let head = match (cut, self.recording.dropped) {
            (1.., _) => prose![format!("… {cut} earlier; narrow with "), Advice::option("find"), "\n"],
            (0, dropped @ 1..) if self.since.is_none() => format!("… {dropped} earlier were not kept\n").into(),
            _ => Prose::default(),
        };
        (head.and(shown.join("\n")), cut)
    }
}

#[test]
fn loads_are_marked_and_the_newest_lines_are_kept() {
    let load = |number, at| Load { number, at, url: Some("http://app.test/".into()) };
    let recording = Recording { began_at: 0, now: 20_000, loads: vec![load(1, 5000), load(2, 19_500)], dropped: 0 };
    let timeline = Timeline { recording, since: None, last: LogCursor::default() };
    let lines = [(0, "a".repeat(400)), (1, "b".into()), (1, "c".into())];
    let (text, cut) = timeline.render(&lines, 500, "(none)");
    let expected = "… 1 earlier; narrow with --find\nloaded http://app.test/ (15s ago)\nb\nc\nloaded http://app.test/ (0.5s ago)\n(none)";
    assert_eq!((text.as_str(), cut), (expected, 1));
}
