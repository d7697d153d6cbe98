//! A table's contents, and their CSV.

use std::{borrow::Cow, io};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{text::printable, wire::is_default};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sheet {
    /// Empty if the table has no header.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub links: Vec<CellLink>,
    /// How many rows the table has, if that is known.
    pub total: Option<usize>,
}

/// A link in a cell. Rows and columns count from 0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CellLink {
    pub row: usize,
    pub column: usize,
    pub text: String,
    pub href: String,
}

/// `5`, `1,200.50 €`, `$3` or `2.5%`: with a minus before it, that is no formula.
fn is_amount(text: &str) -> bool {
    let digits = text.trim_matches(|c: char| c.is_whitespace() || "$€£¥₹%".contains(c));
    digits.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ".,'".contains(c))
        || (digits.parse::<f64>().is_ok_and(f64::is_finite) && !digits.starts_with(['-', '+']))
}

/// https://owasp.org/www-community/attacks/CSV_Injection
fn inert(cell: &str) -> Cow<'_, str> {
    let start = cell.trim_start();
    let runs = start.starts_with(['=', '+', '@', '＝', '＋', '－', '＠'])
        || start.strip_prefix('-').is_some_and(|rest| !is_amount(rest));
    if runs { format!("'{cell}").into() } else { cell.into() }
}

impl Sheet {
    fn records(&self) -> impl Iterator<Item = &Vec<String>> {
        Some(&self.columns).filter(|columns| !columns.is_empty()).into_iter().chain(&self.rows)
    }

    /// With the byte order mark without which Excel misreads UTF-8.
    pub fn write_csv(&self, mut file: impl io::Write) -> io::Result<()> {
        file.write_all("\u{feff}".as_bytes())?;
        let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(file);
        for record in self.records() {
            writer.write_record(record.iter().map(|cell| inert(cell).into_owned()))?;
        }
        writer.flush()
    }

    /// A line for each record, the header first. A line break in a cell becomes a space.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.records().map(|record| {
            // Unquoted, a row could pass for a line of the reply's own.
            let is_lookalike = record.first().is_some_and(|first| first.contains(": ") || first.starts_with("tab "));
            let style = if is_lookalike { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
            let mut line = Vec::new();
            let cells = record.iter().map(|cell| inert(&printable(cell)).into_owned());
            let _ = csv::WriterBuilder::new()
                .quote_style(style)
                .buffer_capacity(256)
                .from_writer(&mut line)
                .write_record(cells);
            String::from_utf8_lossy(&line).trim_end_matches('\n').into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_gets_an_apostrophe_and_a_negative_number_does_not() {
        for cell in
            ["=1+1", " =A1", "+44 20", "@SUM(A1)", "-1+1", "-1-1", "--1", "-cmd|' /C'!A0", "-inf", "\t=1", "＝1"]
        {
            assert_eq!(inert(cell), format!("'{cell}"));
        }
        for cell in ["-5", "-1,200.50", "-1 200,50 €", "-$3", "-2.5%", "-1e-5", "-", "a=b", ""] {
            assert_eq!(inert(cell), cell);
        }
    }

    #[test]
    fn a_file_keeps_line_breaks_and_a_reply_does_not() {
        let row = |cells: [&str; 2]| cells.map(String::from).to_vec();
        let sheet = Sheet {
            columns: row(["é", "b"]),
            rows: vec![row(["a, \"b\"", "1\n2"]), row(["later: x", ""])],
            ..Sheet::default()
        };
        let mut file = Vec::new();
        sheet.write_csv(&mut file).unwrap();
        assert_eq!(String::from_utf8(file).unwrap(), "\u{feff}é,b\r\n\"a, \"\"b\"\"\",\"1\n2\"\r\nlater: x,\r\n");
        assert_eq!(sheet.lines().collect::<Vec<_>>(), ["é,b", "\"a, \"\"b\"\"\",1 2", "\"later: x\",\"\""]);
    }
}
