//! The cells of a sheet, whatever it was saved as.

use serde::{Deserialize, Serialize};

use oitin_core::diagnostic::Span;

/// No more columns than this are told apart.
pub(super) const MOST_COLUMNS: usize = 200;
/// The first line of a workbook that is written as text.
pub(super) const WORKBOOK_MARK: &str = "# The cells of a workbook\n";

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Cell {
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: Kind,
    #[serde(skip_serializing_if = "is_default")]
    pub link: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub comment: Option<String>,
    /// Whether it only repeats the cell above, with which it is merged.
    #[serde(skip_serializing_if = "is_default")]
    pub is_merged: bool,
    /// Whether its column is hidden.
    #[serde(skip_serializing_if = "is_default")]
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
    #[default]
    Text,
    /// Its text has a point before any decimals, and no mark between thousands.
    Number,
    /// A formula that no program has worked out. Its text is the formula.
    NoResult,
}

impl Cell {
    pub fn of(text: &str) -> Self {
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        Self { text: text.to_owned(), ..Self::default() }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self.text.as_str(), "" | "-" | "–" | "—")
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.link.is_none() && self.comment.is_none()
    }

    /// Its text, unless it has no value.
    pub fn value(&self) -> Option<&str> {
        Some(self.text.as_str()).filter(|_| !self.is_blank() && self.kind != Kind::NoResult)
    }

    /// Its link and its comment, as lines of a note.
    pub fn extras(&self) -> impl Iterator<Item = String> {
        let link = self.link.iter().map(|link| format!("Link: {link}"));
        link.chain(self.comment.iter().map(|comment| format!("Comment: {comment}")))
    }
}

/// A row with something in it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Line {
    pub cells: Vec<Cell>,
    #[serde(skip_serializing_if = "is_default")]
    pub is_hidden: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub place: Place,
    #[serde(skip)]
    pub span: Span,
}

/// How a line stands to those before it.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Place {
    #[default]
    Next,
    AfterAGap,
    /// The head of a table in Markdown.
    Head,
    /// A heading between such tables.
    Title,
    /// A paragraph between them.
    Prose,
}

impl Line {
    pub fn filled(&self) -> impl Iterator<Item = &Cell> + Clone {
        self.cells.iter().filter(|cell| !cell.text.is_empty())
    }

    pub fn text(&self) -> String {
        self.filled().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Default)]
pub(super) struct Sheet {
    /// Only those of a workbook have names.
    pub name: Option<String>,
    pub lines: Vec<Line>,
    /// What parts its cells, if it is a CSV.
    pub separator: Option<char>,
}

/// A line of a workbook's text. Every front end passes files as text, so the cells travel as JSON.
#[derive(Serialize, Deserialize)]
pub(super) enum Stored {
    Sheet(String),
    Row(Line),
}

/// The sheets of a workbook's text. The error is a line that is none of its own.
pub(super) fn stored_sheets(text: &str) -> Result<Vec<Sheet>, Span> {
    let mut sheets: Vec<Sheet> = Vec::new();
    let mut start = 0;
    for written in text.split_inclusive('\n') {
        let span = Span::new(start, start + written.trim_end().len());
        start += written.len();
        match (serde_json::from_str(written), sheets.last_mut()) {
            (Ok(Stored::Sheet(name)), _) => sheets.push(Sheet { name: Some(name), ..Sheet::default() }),
            (Ok(Stored::Row(line)), Some(sheet)) => sheet.lines.push(Line { span, ..line }),
            _ if span.start() == 0 => {}
            _ => return Err(span),
        }
    }
    Ok(sheets)
}

/// The letters by which a spreadsheet knows a column, counting from 0.
pub(super) fn letters(column: usize) -> String {
    let before = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
