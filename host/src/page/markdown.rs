//! A page's text as Markdown. It reads the unpruned tree, which still has its lists, cells and spaces.

use bridge_protocol::text::printable;

use super::{
    filter, line,
    naming::with_tildes,
    refs::{Anchor, Namer},
    tables,
    tree::{Flags, Key, Node, STRUCK_MARK},
    view,
};

/// A paragraph, heading, list item, table row or code block.
struct Block<'a> {
    first: &'a Node,
    text: String,
    /// It follows its predecessor with no blank line between.
    is_tight: bool,
}

#[derive(Default)]
struct Writer<'a> {
    blocks: Vec<Block<'a>>,
    /// The last block is a paragraph that takes more inline content.
    is_open: bool,
    indent: usize,
    marker: Option<String>,
    is_in_virtual: bool,
}

/// Page text must not turn into Markdown's own structure, or into HTML.
fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in printable(text).chars() {
        let is_special = matches!(c, '\\' | '`' | '*' | '[' | ']' | '<' | '|' | '~')
            || (c == '_' && !out.ends_with(char::is_alphanumeric));
        out.extend(is_special.then_some('\\'));
        out.push(c);
    }
    with_tildes(&out)
}

fn escape_start(text: &str) -> String {
    let text = text.trim_start();
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    match text[digits..].chars().next() {
        Some('.' | ')') if digits > 0 && text[digits + 1..].starts_with(' ') => {
            format!("{}\\{}", &text[..digits], &text[digits..])
        }
        Some('#' | '>' | '-' | '+' | '=') if digits == 0 => format!("\\{text}"),
        // These would pass for lines of ours.
        _ if text.starts_with("more @e") || text.starts_with("tab ") && text.contains(" state s") => {
            format!("\\{text}")
        }
        _ => text.into(),
    }
}

fn fence(code: &str, least: usize) -> String {
    "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(least - 1) + 1)
}

fn plain(node: &Node) -> String {
    node.all().filter(|inner| inner.children.is_empty()).map(|inner| inner.name.replace(STRUCK_MARK, "")).collect()
}

fn inline(node: &Node) -> String {
    let details = node.details();
    let content =
        || match &node.children[..] {
            [] => escape(&node.name),
            children => children
                .iter()
                .map(|child| {
                    if child.flags.contains(Flags::STARTS_BLOCK) {
                        format!(" {}", inline(child))
                    } else {
                        inline(child)
                    }
                })
                .collect(),
        };
    let both_names = || details.shows.as_ref().map(|words| format!("{} (named {})", escape(words), escape(&node.name)));
    match (&*node.role, &details.href) {
        ("", _) => escape(&node.name),
        ("link", Some(href))
            if href.starts_with("http") || href.starts_with(['/', '#']) || href.starts_with("mailto:") =>
        {
            let label =
                both_names().unwrap_or_else(|| if node.name.is_empty() { content() } else { escape(&node.name) });
            let address =
                printable(href).replace(' ', "%20").replace('(', "%28").replace(')', "%29").replace('<', "%3C");
            if label.trim().is_empty() { String::new() } else { format!("[{}]({address})", label.trim()) }
        }
        ("code", _) => {
            let code = printable(&plain(node));
            let (ticks, pad) = (fence(&code, 1), if code.contains('`') { " " } else { "" });
            format!("{ticks}{pad}{code}{pad}{ticks}")
        }
        ("img", _) if !node.name.is_empty() => format!("![{}]", escape(&node.name)),
        _ if node.is_checkable() => format!("[{}] ", if node.has_state("checked") { 'x' } else { ' ' }),
        _ if details.secret => " [secret] ".into(),
        _ if node.has_state("autofilled") && details.value.is_none() => " [autofilled] ".into(),
        _ if node.is_field() || node.role == "listbox" => {
            details.value.as_ref().map(|value| format!(" {} ", escape(value))).unwrap_or_default()
        }
        ("button", _) => format!(" {} ", both_names().unwrap_or_else(content)),
        _ => content(),
    }
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl<'a> Writer<'a> {
    fn push(&mut self, first: &'a Node, text: &str, is_tight: bool) {
        let marker = self.marker.take();
        let is_tight = is_tight
            || (self.indent > 0
                && self
                    .blocks
                    .last()
                    .is_some_and(|last| last.text.starts_with([' ', '-']) || last.text.starts_with(char::is_numeric)));
        let lead = marker.map_or(" ".repeat(self.indent), |marker| format!("{marker:>0$}", self.indent));
        self.blocks.push(Block { first, text: lead + text, is_tight });
        self.is_open = false;
    }

    fn write_all(&mut self, nodes: &'a [Node]) {
        for (at, node) in nodes.iter().enumerate() {
            self.write(node, at.checked_sub(1).map(|before| &nodes[before]));
        }
    }

    fn write(&mut self, node: &'a Node, previous: Option<&Node>) {
        self.is_open &= !node.flags.contains(Flags::STARTS_BLOCK);
        // A grid and the pane in it may both say so.
        if let Some(note) = tables::undrawn_note(node).filter(|_| !self.is_in_virtual) {
            self.push(node, &format!("({note}; table gives all)"), false);
            self.is_in_virtual = true;
            self.write(node, previous);
            self.is_in_virtual = false;
            return;
        }
        match &*node.role {
            "" if node.details().verbatim => self.code_block(node, previous),
            "heading" => {
                let marks = "#".repeat(node.heading_level().unwrap_or(2) as usize);
                self.push(node, &format!("{marks} {}", squeeze(&inline(node))), false);
            }
            "list" => self.list(node),
            // A row of `div`s keeps its columns only if its empty cells show.
            _ if node.role != "row" && node.children.iter().any(|cell| cell.role == "cell") => {
                let cells: Vec<_> = node.children.iter().map(|cell| squeeze(&inline(cell))).collect();
                self.push(node, &escape_start(&cells.join(" | ")), false);
            }
            "table" | "grid" | "treegrid" if is_data_table(node) => self.table(node),
            "iframe" | "canvas" if node.children.is_empty() => {
                let note = node.details().note.as_deref().unwrap_or("needs a screenshot");
                self.push(node, &format!("({}: {note})", node.role), false);
            }
            "link" | "code" | "button" => self.append(node, previous),
            _ if node.children.is_empty() || node.is_field() => self.append(node, previous),
            _ => self.write_all(&node.children),
        }
    }

    fn append(&mut self, node: &'a Node, previous: Option<&Node>) {
        let mut text = inline(node);
        if let Some(note) = &node.details().note {
            text += &format!(" ({note})");
        }
        match self.blocks.last_mut().filter(|_| self.is_open) {
            Some(last) => {
                let is_apart = !node.is_text() && previous.is_some_and(|previous| !previous.is_text());
                let text = if last.text.ends_with(' ') { text.trim_start() } else { &text };
                last.text.extend((is_apart && !last.text.ends_with(' ') && !text.starts_with(' ')).then_some(' '));
                last.text += text;
            }
            None if text.trim().is_empty() => {}
            None => {
                self.push(node, &escape_start(&text), false);
                self.is_open = true;
            }
        }
    }

    fn code_block(&mut self, node: &'a Node, previous: Option<&Node>) {
        let code = node
            .name
            .trim_end()
            .lines()
            .map(|line| line.split('\t').map(printable).collect::<Vec<_>>().join("\t"))
            .collect::<Vec<_>>()
            .join("\n");
        if !code.trim().is_empty() {
            let ticks = fence(&code, 3);
            self.push(
                node,
                &format!("{ticks}\n{}\n{ticks}", code.trim_start_matches('\n')),
                previous.is_some_and(Node::is_control),
            );
        }
    }

    fn list(&mut self, list: &'a Node) {
        let mut number = list.details().level;
        for item in &list.children {
            let marker = number.map_or("- ".into(), |number| format!("{number}. "));
            number = number.map(|number| number.saturating_add(1));
            self.indent += marker.len();
            let width = marker.len();
            (self.marker, self.is_open) = (Some(marker), false);
            self.write(item, None);
            self.indent -= width;
        }
        (self.marker, self.is_open) = (None, false);
    }

    fn table(&mut self, table: &'a Node) {
        let mut is_first = true;
        let width = table.all().filter(|node| node.role == "row").map(|row| row.children.len()).max().unwrap_or(0);
        for node in table.children.iter().flat_map(|child| {
            if matches!(&*child.role, "generic" | "group") { &child.children[..] } else { std::slice::from_ref(child) }
        }) {
            if node.role != "row" {
                self.write(node, None);
                continue;
            }
            let mut cells: Vec<_> = node.children.iter().map(|cell| squeeze(&inline(cell))).collect();
            let mut rule = String::new();
            if is_first {
                cells.resize(width, String::new());
                rule = format!("\n|{}", " --- |".repeat(width));
            }
            self.push(node, &format!("| {} |{rule}", cells.join(" | ")), !is_first);
            is_first = false;
        }
    }
}

/// A table that lays out a page holds headings or other tables, or has a single column.
fn is_data_table(table: &Node) -> bool {
    let is_structure = |node: &Node| matches!(&*node.role, "table" | "heading" | "form") || node.details().verbatim;
    !table.all().skip(1).any(is_structure)
        && table
            .all()
            .any(|node| node.role == "row" && node.children.iter().filter(|cell| tables::is_cell(cell)).count() > 1)
}

/// From a cut, if one is given, up to the budget; then a line with the ref to go on from.
pub fn render(
    nodes: &[Node],
    from: Option<(Key, usize)>,
    find: Option<&str>,
    budget: Option<usize>,
    namer: &mut Namer,
) -> Option<String> {
    let mut writer = Writer::default();
    writer.write_all(nodes);
    let mut blocks = writer.blocks;
    blocks.retain(|block| find.is_none_or(|wanted| filter::has(&block.text.replace('\\', ""), wanted)));
    let (first, mut offset) = match from {
        Some((key, offset)) => (blocks.iter().position(|block| block.first.all().any(|node| node.key == key))?, offset),
        None => (0, 0),
    };
    let allowance = budget.map_or(usize::MAX, |budget| budget.saturating_sub(50));
    let mut out = String::new();
    for (at, block) in blocks.iter().enumerate().skip(first) {
        let start = out.len();
        out += if start == 0 {
            ""
        } else if block.is_tight {
            "\n"
        } else {
            "\n\n"
        };
        let text = block.text.trim_end();
        // A block is split only if it would not fit a reply of its own.
        let must_wait = start > 0 && text.len() <= allowance && out.len() + text.len() > allowance;
        for span in view::pieces(text, std::mem::take(&mut offset)) {
            if must_wait || (!out.is_empty() && out.len() + span.len() > allowance) {
                let number = namer.show(Anchor::Rest(block.first.key, span.start), block.first);
                return Some(format!(
                    "{}\n\n{}",
                    out.trim_end(),
                    line::text(&line::cut(0, Some(number), blocks.len() - at))
                ));
            }
            out += &text[span];
        }
    }
    Some(out)
}
