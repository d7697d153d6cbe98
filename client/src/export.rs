//! From journal entries to a script that replays them in a fresh browser.

use bridge_protocol::{
    Emulate, Mock, Step, Table, Verdict, Wait,
    journal::{self, Entry},
    target::Target,
    text::printable,
};

use crate::{
    script::{VERSION_LINE, literal},
    verbs::Arguments,
};

#[derive(Default)]
struct Exporter {
    lines: Vec<String>,
    tabs: Vec<String>,
    /// Those that have had `emulate` or `mock`.
    overridden: Vec<String>,
    texts: Vec<u64>,
    /// What each variable is for.
    legend: Vec<String>,
}

fn quote(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "@-_=.,/:+".contains(c));
    if is_plain { word.into() } else { format!("'{}'", printable(word).replace('\'', r"'\''")) }
}

/// For a comment, in which a removed text needs no variable.
fn with_ellipses(text: &str) -> String {
    journal::parts(text).into_iter().map(|part| part.unwrap_or("…")).collect()
}

impl Exporter {
    /// Page text stays text; only a placeholder becomes a variable.
    fn word(&mut self, text: &str, entry: &Entry) -> String {
        let mut word = String::new();
        for part in journal::parts(text) {
            word += &part.map_or_else(|number| self.variable(number, entry), literal);
        }
        word
    }

    fn variable(&mut self, number: u64, entry: &Entry) -> String {
        let known = self.texts.iter().position(|&other| other == number);
        let name = format!("BRIDGE_TEXT_{}", known.unwrap_or(self.texts.len()) + 1);
        if known.is_none() {
            self.texts.push(number);
            let target = with_ellipses(entry.target.as_deref().unwrap_or_default());
            self.legend.push(printable(&format!("# {name}: for {} {target}", entry.command)));
        }
        format!("${{{name}}}")
    }

    /// A tab that was there before, or that a click opened, is opened where the command found it.
    fn tab(&mut self, entry: &Entry) -> String {
        let id = entry.tab.clone().unwrap_or_default();
        let known = self.tabs.iter().position(|other| *other == id);
        let name = format!("tab{}", known.unwrap_or(self.tabs.len()) + 1);
        if known.is_none() {
            self.tabs.push(id);
            if let Some(url) = entry.url.as_ref().filter(|_| entry.command != "open") {
                let url = self.word(url, entry);
                self.lines.push(format!("open {} --as {name}", quote(&url)));
            }
        }
        name
    }

    fn add(&mut self, entry: &Entry) {
        let is_known = entry.tab.as_ref().is_some_and(|tab| self.tabs.contains(tab));
        let is_replayed = entry.step.is_some()
            || entry.wait.is_some()
            || entry.table.is_some()
            || entry.emulate.is_some()
            || entry.mock.is_some()
            || matches!(&*entry.command, "open" | "navigate" | "eval")
            || (entry.command == "close" && is_known)
            // It ends emulation and mocks.
            || (entry.command == "release" && entry.tab.as_ref().is_some_and(|tab| self.overridden.contains(tab)));
        self.overridden.extend(entry.tab.clone().filter(|_| entry.emulate.is_some() || entry.mock.is_some()));
        if entry.command == "save" && entry.error.is_none() {
            let what = with_ellipses(entry.target.as_deref().unwrap_or("the tab's file"));
            return self.lines.push(printable(&format!("# {what} was saved here; add a save line with a file's name")));
        }
        if !is_replayed {
            return;
        }
        let has_no_page = !is_known && entry.url.is_none() && entry.command != "open";
        if (entry.error.is_some() && !entry.sent) || has_no_page {
            // It takes no variable and opens no tab.
            let mut aside = Self { tabs: self.tabs.clone(), ..Self::default() };
            let why = entry.error.map_or("its page is not known".into(), |code| format!("failed: {code}"));
            return self
                .lines
                .push(format!("# {}  # {why}", aside.command(entry).replace("${BRIDGE_TEXT_", "${UNUSED_")));
        }
        let line = self.command(entry);
        let remark = if entry.error.is_some() { "  # cut short, but later steps may need what it changed" } else { "" };
        self.lines.push(line + remark);
    }

    fn command(&mut self, entry: &Entry) -> String {
        let tab = self.tab(entry);
        let mut words = Arguments::default();
        match (entry.step.clone().and_then(|step| serde_json::from_value::<Step>(step).ok()), entry) {
            (Some(step), _) => {
                if step.target.as_ref().is_some_and(|target| matches!(target.parse(), Ok(Target::Point(..)))) {
                    self.lines.push(format!("shot {tab} replay.png"));
                }
                words.step(step)
            }
            (_, Entry { wait: Some(Wait { target, until, text, gone, url, human, reason, wake, .. }), .. }) => words
                .push(target.clone())
                .value("until", *until)
                .value("text", text.as_ref())
                .value("gone", gone.as_ref())
                .value("url", url.as_ref())
                .switch("human", *human)
                .value("reason", reason.as_ref())
                .switch("wake", *wake),
            (_, Entry { table: Some(Table { target, all, next, wake, .. }), .. }) => {
                words.push(target.clone()).switch("all", *all).value("next", next.as_ref()).switch("wake", *wake)
            }
            (
                _,
                Entry {
                    emulate: Some(Emulate { viewport, device, scheme, reduced_motion, offline, reset, .. }), ..
                },
            ) => words
                .switch("reset", *reset)
                .value("device", *device)
                .value("viewport", viewport.as_ref())
                .value("scheme", *scheme)
                .switch("reduced-motion", *reduced_motion)
                .switch("offline", *offline),
            (_, Entry { mock: Some(Mock { pattern, method, status, body, fail, reset, .. }), .. }) => words
                .push(pattern.clone())
                .value("method", method.as_ref())
                .value("status", *status)
                .value("body", body.as_ref())
                .switch("fail", *fail)
                .switch("reset", *reset),
            _ => words.push(entry.target.clone()),
        };
        let options = &entry.options;
        let is_judged = entry.step.is_some() || matches!(&*entry.command, "open" | "navigate");
        let is_expected = |verdict: &Verdict| is_judged && !entry.sent && *verdict != Verdict::Succeeded;
        words
            .switch("trusted", options.trusted)
            .switch("wake", options.wake)
            .value("dialog", options.dialog.map(|answer| format!("{answer:?}").to_lowercase()))
            .value("expect-text", options.expect_text.as_ref())
            .value("expect-verdict", entry.verdict.filter(is_expected))
            .value("allow-error", entry.error.filter(|_| is_judged && entry.sent));
        let Arguments { positional: mut arguments, mut flags } = words;
        if entry.command == "open" {
            flags.insert(0, ("as", Some(tab)))
        } else {
            arguments.insert(0, tab)
        }

        let is_dashed = arguments.iter().any(|argument| argument.starts_with('-'));
        let arguments: Vec<_> = arguments.iter().map(|argument| quote(&self.word(argument, entry))).collect();
        let flags: Vec<_> = flags
            .iter()
            .map(|(name, value)| match value {
                Some(value) => format!(
                    "--{name}{}{}",
                    if value.starts_with('-') { '=' } else { ' ' },
                    quote(&self.word(value, entry))
                ),
                None => format!("--{name}"),
            })
            .collect();
        let rest = if is_dashed { [flags, vec!["--".into()], arguments].concat() } else { [arguments, flags].concat() };
        format!("{} {}", quote(&entry.command), rest.join(" "))
    }
}

/// The script, and how many variables it needs.
pub fn script(entries: &[Entry]) -> (String, usize) {
    let mut exporter = Exporter::default();
    entries.iter().for_each(|entry| exporter.add(entry));
    let Exporter { legend, lines, texts, .. } = exporter;
    ([vec![VERSION_LINE.into()], legend, lines].concat().join("\n") + "\n", texts.len())
}
