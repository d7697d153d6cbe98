//! A PDF's text by pages, under a budget.

use std::fmt;

use bridge_protocol::text::{printable, shorten};

use super::filter;

/// Room for the line that says what is left.
const RESERVE: usize = 150;

/// Pages and lines count from 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Place {
    pub page: u32,
    line: usize,
}

impl Place {
    pub const FIRST: Self = Self { page: 1, line: 1 };

    /// `page 3` or `page 3 line 40`, after any ref.
    pub fn parse(raw: &str) -> Option<Self> {
        let raw = raw.trim_matches('"').to_lowercase();
        let (page, line) = match raw.split_whitespace().skip_while(|word| word.starts_with('@')).collect::<Vec<_>>()[..]
        {
            ["page", page] | [page] => (page.parse().ok()?, 1),
            ["page", page, "line", line] => (page.parse().ok()?, line.parse().ok()?),
            _ => return None,
        };
        (page > 0 && line > 0).then_some(Self { page, line })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "page {}", self.page)?;
        if self.line > 1 { write!(f, " line {}", self.line) } else { Ok(()) }
    }
}

pub struct Writer<'a> {
    pub text: String,
    /// The first that has not been dealt with.
    pub next: Place,
    pub has_text: bool,
    pages: u32,
    /// The form's fields, which follow the last page.
    form: String,
    find: Option<&'a str>,
    room: usize,
}

/// Lines short enough for any budget, with bars for the gaps between columns. None can pass for a line of ours.
fn lines_of(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let line = printable(&line.replace('\t', " | "));
        let mut rest = line.as_str();
        while !rest.is_empty() {
            let head = shorten(rest, 200);
            let end = if head == rest {
                rest.len()
            } else {
                head.rfind(' ').filter(|&at| at > 0).unwrap_or(head.len() - '…'.len_utf8())
            };
            let is_lookalike = ["#", "more ", "tab ", "later:"].iter().any(|start| rest.starts_with(start));
            lines.push(format!("{}{}", if is_lookalike { "\\" } else { "" }, &rest[..end]));
            rest = rest[end..].trim_start();
        }
    }
    lines
}

impl<'a> Writer<'a> {
    pub fn new(start: Place, find: Option<&'a str>, budget: Option<usize>) -> Self {
        let room = budget.map_or(bridge_protocol::limits::TABLE_TEXT, |budget| budget.saturating_sub(RESERVE));
        Self { text: String::new(), next: start, has_text: false, pages: 0, form: String::new(), find, room }
    }

    pub fn open(&mut self, pages: u32, form: String) {
        (self.pages, self.form) = (pages, form);
    }

    /// Returns whether there is room for more.
    pub fn add(&mut self, page: u32, text: &str, is_whole: bool) -> bool {
        let mut lines = lines_of(text);
        if page == self.pages && !self.form.is_empty() {
            lines.extend(["## Form fields".into()].into_iter().chain(lines_of(&self.form)));
        }
        self.has_text |= !lines.is_empty();
        let note = match (is_whole, lines.is_empty()) {
            (false, _) => " (some of its text cannot be decoded; take a screenshot)",
            (true, true) => " (no text; it may be a scan)",
            (true, false) => "",
        };
        let gap = if self.text.is_empty() { "" } else { "\n\n" };
        let mut heading = format!("{gap}## Page {page} of {}{note}", self.pages);
        // A match comes with its neighbours, and may run on into the next line.
        let is_near =
            |at: usize, wanted| filter::has(&lines[at.saturating_sub(1)..lines.len().min(at + 2)].join(" "), wanted);
        let shown = (self.next.line - 1..lines.len()).filter(|&at| self.find.is_none_or(|wanted| is_near(at, wanted)));
        let only_heading = (lines.is_empty() && self.find.is_none()) || !is_whole;
        for at in only_heading.then_some(None).into_iter().chain(shown.map(Some)) {
            let addition = std::mem::take(&mut heading) + &at.map(|at| format!("\n{}", lines[at])).unwrap_or_default();
            if !self.text.is_empty() && self.text.len() + addition.len() > self.room {
                self.next = Place { page, line: at.map_or(self.next.line, |at| at + 1) };
                return false;
            }
            self.text += &addition;
        }
        self.next = Place { page: page.saturating_add(1), line: 1 };
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(pages: &[String], start: Place, find: Option<&str>, budget: Option<usize>) -> (String, Place) {
        let mut writer = Writer::new(start, find, budget);
        writer.open(pages.len() as u32, String::new());
        let _ = (1..).zip(pages).skip(start.page as usize - 1).all(|(page, text)| writer.add(page, text, true));
        (writer.text, writer.next)
    }

    #[test]
    fn going_on_from_each_cut_gives_every_word_once() {
        let pages = [(0..300).map(|n| format!("w{n} ")).collect(), String::new(), "é".repeat(450) + "\nw300"];
        let (mut place, mut all) = (Place::FIRST, String::new());
        while place.page <= 3 {
            let (text, next) = written(&pages, Place::parse(&place.to_string()).unwrap(), None, Some(600));
            assert!(text.len() <= 600 && next != place);
            (place, all) = (next, all + &text + "\n");
        }
        let words: Vec<_> = all.split_whitespace().filter(|word| word.starts_with('w')).collect();
        assert_eq!(words, (0..=300).map(|n| format!("w{n}")).collect::<Vec<_>>());
        assert_eq!(all.matches('é').count(), 450);
        assert!(all.contains("## Page 2 of 3 (no text"));
    }

    #[test]
    fn a_match_has_its_page_and_its_neighbours() {
        let pages = ["nothing".into(), "a\nb\nTotal\tdue\n## Page 9\ne".into()];
        assert_eq!(
            written(&pages, Place::FIRST, Some("total|zz"), None).0,
            "## Page 2 of 2\nb\nTotal | due\n\\## Page 9"
        );
    }
}
