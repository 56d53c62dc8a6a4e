//! Rows under their headings, and the day that each is on.
//!
//! A cell that goes into a field is taken from its row. All that is left goes into a private note, so none is lost.

use std::cell::RefCell;
use std::rc::Rc;

use super::cells;
use super::columns::{Column, Heading};
use super::dates::DayName;
use super::grid::Cell;
use crate::patterns::pattern;
use oitin_core::diagnostic::Span;
use oitin_core::model::{Currency, Visibility};
use oitin_core::place_names::words::is_among;

/// Stands in our own sheets for the date of what is on none.
pub(super) const NO_DAY: &str = "No day";

pattern!(NO_NAME = r"(?i)^(?:n/?a|none|tb[acd]|same|\?+)$");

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
    pub cells: Vec<Cell>,
    taken: RefCell<Vec<bool>>,
    /// An index into the table's days.
    pub day: Option<usize>,
    /// The day on which it ends, if it names one.
    pub until: Option<DayName>,
    /// Whether its workbook hides it.
    pub is_hidden: bool,
    pub span: Span,
}

impl Row {
    pub fn new(headings: Rc<[Heading]>, cells: Vec<Cell>, is_hidden: bool, span: Span) -> Self {
        let taken = RefCell::new(vec![false; cells.len()]);
        Self { headings, cells, taken, day: None, until: None, is_hidden, span }
    }

    /// A row of a list, from its own columns and from properties that are not known.
    pub fn of(
        known: Vec<(Column, String)>,
        others: Vec<(String, String)>,
        day: Option<usize>,
        span: Span,
    ) -> Self {
        let known = known
            .into_iter()
            .map(|(column, cell)| (heck::AsTitleCase(column.name()).to_string(), column, cell));
        let column = |name: &str| match name.to_lowercase().as_str() {
            "visibility" => Column::Visibility,
            "private" => Column::Private,
            "status" => Column::Status,
            _ => Column::Unknown,
        };
        let all = known.chain(others.into_iter().map(|(name, cell)| (name.clone(), column(&name), cell)));
        let (headings, cells): (Vec<Heading>, Vec<Cell>) = all
            .map(|(text, column, cell)| (Heading { text, column, ..Heading::default() }, Cell::of(&cell)))
            .unzip();
        Self { day, ..Self::new(headings.into(), cells, false, span) }
    }

    /// Who may see all that it holds, unless everyone may. A word that we do not know is no leave to share.
    pub fn visibility(&self) -> Option<Visibility> {
        let is_open = |column: Column, cell: &str| {
            let no = "no n false 0 nein non não falsch faux falso";
            let word = cell.to_lowercase();
            is_among(&word, "public normal") || (column == Column::Private && is_among(&word, no))
        };
        let said = self.headings.iter().zip(&self.cells).filter(|(it, cell)| {
            matches!(it.column, Column::Visibility | Column::Private)
                && !cell.is_blank()
                && !is_open(it.column, &cell.text)
        });
        let said = said.map(|(_, cell)| cells::choice(&cell.text).unwrap_or(Visibility::Private));
        said.chain(self.is_hidden.then_some(Visibility::Private)).max().filter(|it| *it != Visibility::Shared)
    }

    /// The places of a column's cells that say something.
    fn indices(&self, column: Column) -> impl Iterator<Item = usize> {
        use Column::{Address, Bed, From, Place, Reference, To};
        let is_a_name = matches!(column, Address | Bed | From | Place | Reference | To);
        let says_something =
            move |cell: &Cell| !(cell.is_blank() || is_a_name && NO_NAME.is_match(&cell.text));
        let cells = self.headings.iter().zip(&self.cells).enumerate();
        cells
            .filter(move |(_, (it, cell))| it.column == column && says_something(cell))
            .map(|(index, _)| index)
    }

    pub fn cell(&self, column: Column) -> Option<(&Heading, &Cell)> {
        self.indices(column).next().map(|index| (&self.headings[index], &self.cells[index]))
    }

    pub fn cell_mut(&mut self, column: Column) -> Option<&mut Cell> {
        let index = self.indices(column).next()?;
        self.cells.get_mut(index)
    }

    /// Looks at a cell, and leaves it in the row.
    pub fn get(&self, column: Column) -> Option<&str> {
        self.cell(column)?.1.value()
    }

    /// What `read` makes of a column's next cell, which stays in the row if that is nothing.
    pub fn take_with<'r, T>(
        &'r self,
        column: Column,
        read: impl FnOnce(&'r Heading, &'r Cell) -> Option<T>,
    ) -> Option<T> {
        let index = self.indices(column).find(|index| !self.taken.borrow()[*index])?;
        self.cells[index].value()?;
        let value = read(&self.headings[index], &self.cells[index])?;
        self.taken.borrow_mut()[index] = true;
        Some(value)
    }

    pub fn take_as<T>(&self, column: Column, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        self.take_with(column, |_, cell| read(&cell.text))
    }

    pub fn take(&self, column: Column) -> Option<&str> {
        self.take_with(column, |_, cell| Some(cell.text.as_str()))
    }

    /// The cells of a column that a sheet may have several times.
    pub fn take_all(&self, column: Column) -> impl Iterator<Item = String> {
        std::iter::from_fn(move || self.take(column)).map(str::to_owned)
    }

    /// A cell with its heading, as a line of a note.
    pub fn take_labelled(&self, column: Column) -> Option<String> {
        self.take_with(column, |heading, cell| Some(format!("{}: {}", heading.text, cell.text)))
    }

    /// The cells that went into no field, other than those that say only where the row belongs.
    pub fn left(&self) -> impl Iterator<Item = (&Heading, &Cell)> {
        use Column::{Choice, Mark, Private, Visibility};
        let cells = self.headings.iter().zip(&self.cells).zip(self.taken.borrow().clone());
        let is_left = |heading: &Heading, cell: &Cell| {
            !cell.is_blank() && !matches!(heading.column, Choice | Mark | Private | Visibility)
        };
        cells.filter(move |((heading, cell), is_taken)| !is_taken && is_left(heading, cell)).map(|(it, _)| it)
    }

    pub fn whole_text(&self) -> String {
        let texts = self.cells.iter().flat_map(|cell| [cell.text.clone()].into_iter().chain(cell.extras()));
        texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ")
    }

    pub fn has_a_time(&self) -> bool {
        self.get(Column::Start).and_then(cells::times).is_some()
    }

    pub fn has_column(&self, column: Column) -> bool {
        self.headings.iter().any(|heading| heading.column == column)
    }

    /// That of its own column, or else that of a price's heading.
    pub fn currency(&self, price: &Heading) -> Option<Currency> {
        self.get(Column::Currency).and_then(cells::currency).or(price.currency)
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
