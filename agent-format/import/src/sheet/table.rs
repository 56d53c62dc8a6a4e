//! Rows under their headings, and the day that each is on.

use std::rc::Rc;

use super::cells;
use super::columns::{Column, Heading};
use super::dates::DayName;
use oitin_core::diagnostic::Span;
use oitin_core::model::{Currency, Visibility};
use oitin_core::place_names::words::is_among;

/// Stands in our own sheets for the date of what is on none.
pub(super) const NO_DAY: &str = "No day";

/// What any sheet or list is read as.
#[derive(Default)]
pub(super) struct Table {
    pub title: Option<String>,
    /// The days, as the table names them, in its order.
    pub days: Vec<DayName>,
    pub rows: Vec<Row>,
    /// Text that stands in no row. It goes to the trip's private note.
    pub asides: Vec<String>,
    /// Whether it is of use without its days, if they cannot be dated.
    pub is_a_list: bool,
}

pub(super) struct Row {
    pub headings: Rc<[Heading]>,
    /// One for each heading, or fewer.
    pub cells: Vec<String>,
    /// An index into the table's days.
    pub day: Option<usize>,
    /// What its date and its day say besides, such as a time.
    pub when_else: Vec<String>,
    /// Whether its workbook hides it.
    pub is_hidden: bool,
    pub span: Span,
}

impl Row {
    /// A row of a list, from its own columns and from properties that are not known.
    pub fn of(
        known: Vec<(Column, String)>,
        others: Vec<(String, String)>,
        day: Option<usize>,
        span: Span,
    ) -> Self {
        let known = known.into_iter().map(|(column, cell)| (column.meaning().to_owned(), column, cell));
        let column = |name: &str| match name.to_lowercase().as_str() {
            "visibility" => Column::Visibility,
            "private" => Column::Private,
            "status" => Column::Status,
            _ => Column::Unknown,
        };
        let all = known.chain(others.into_iter().map(|(name, cell)| (name.clone(), column(&name), cell)));
        let (headings, cells): (Vec<Heading>, Vec<String>) = all
            .map(|(text, column, cell)| (Heading { text, column, currency: None }, cell.trim().to_owned()))
            .unzip();
        Self { headings: headings.into(), cells, day, when_else: Vec::new(), is_hidden: false, span }
    }

    /// Who may see all that it holds, unless everyone may. A word that we do not know is no leave to share.
    pub fn visibility(&self) -> Option<Visibility> {
        let is_open = |(heading, cell): &(&Heading, &str)| {
            let no = "no n false 0 nein non não falsch faux falso";
            let word = cell.to_lowercase();
            is_among(&word, "public normal") || (heading.column == Column::Private && is_among(&word, no))
        };
        let said = self.all(Column::Visibility).chain(self.all(Column::Private)).filter(|it| !is_open(it));
        let said = said.map(|(_, cell)| cells::choice(cell).unwrap_or(Visibility::Private));
        said.chain(self.is_hidden.then_some(Visibility::Private)).max().filter(|it| *it != Visibility::Shared)
    }

    /// The cells of a column that are not empty, each with its heading.
    pub fn all(&self, column: Column) -> impl Iterator<Item = (&Heading, &str)> {
        let cells = self.headings.iter().zip(self.cells.iter().map(String::as_str));
        cells
            .filter(move |(heading, cell)| heading.column == column && !matches!(*cell, "" | "-" | "–" | "—"))
    }

    pub fn get(&self, column: Column) -> Option<&str> {
        self.all(column).next().map(|(_, cell)| cell)
    }

    pub fn has_column(&self, column: Column) -> bool {
        self.headings.iter().any(|heading| heading.column == column)
    }

    /// That of its own column, or else that of the price's heading.
    pub fn currency(&self, price: Column) -> Option<Currency> {
        let own =
            self.get(Column::Currency).and_then(|code| code.replace('€', "EUR").to_uppercase().parse().ok());
        own.or(self.all(price).next().and_then(|(heading, _)| heading.currency))
    }
}

impl Table {
    /// Begins a day, unless the rows before named the same one.
    pub fn begin_day(&mut self, name: DayName) -> usize {
        match self.days.last_mut() {
            Some(last) if last.is_continued_by(&name) => last.learn_from(name),
            _ => self.days.push(name),
        }
        self.days.len() - 1
    }
}
