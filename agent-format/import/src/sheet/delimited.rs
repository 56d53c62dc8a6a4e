//! A sheet as text: CSV, or cells with tabs or semicolons between them. A workbook is unpacked to the same.

use std::rc::Rc;

use super::columns::{Column, Heading, header};
use super::dates::DayName;
use super::table::{NO_DAY, Row, Table};
use crate::patterns::pattern;
use crate::source::Source;
use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Remedy;
use oitin_core::diagnostic::Span;
use oitin_core::diagnostic::wording::{counted, listed, quoted};

/// Begins the row that stands before each sheet of a workbook, and holds its name.
pub(super) const SHEET_MARK: &str = "# Sheet: ";
/// Begin each cell of a row or a column that its workbook hides. Neither is ever typed.
pub(super) const HIDDEN_ROW: char = '\u{2063}';
pub(super) const HIDDEN_COLUMN: char = '\u{2064}';
/// A header is looked for in this many rows and bytes of a sheet.
const ROWS_SEARCHED: usize = 40;
const BYTES_SEARCHED: usize = 32_000;
pub(super) const MOST_COLUMNS: usize = 200;

pattern!(
    TOTAL = r"(?i)^(?:(?:grand|sub|day|trip|estimated) ?)?(?:totals?|sum|summe|gesamt|合計|合计|總計|总计|합계)(?: ?(?:cost|costs|price|budget))?\W*(?:\(.*\))?\W*$"
);

type Record = (Vec<String>, Span);

fn records(text: &str, separator: u8) -> impl Iterator<Item = Record> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    reader.into_records().flatten().map(|record| {
        let start = text.floor_char_boundary(record.position().map_or(0, |it| it.byte() as usize));
        let line = text[start..].trim_start_matches(['\r', '\n']);
        let start = text.len() - line.len();
        (
            record.iter().map(str::to_owned).collect(),
            Span::new(start, start + line.find(['\r', '\n']).unwrap_or(line.len())),
        )
    })
}

/// Without the mark with which a CSV keeps text from being taken for a formula.
fn cleaned(cell: &str) -> String {
    let cell = cell
        .trim_matches(|c: char| c.is_whitespace() || ['\u{feff}', HIDDEN_ROW, HIDDEN_COLUMN].contains(&c));
    cell.strip_prefix('\'')
        .filter(|text| text.starts_with(['=', '+', '-', '@', '\'']))
        .unwrap_or(cell)
        .to_owned()
}

fn header_of(cells: &[String]) -> Option<Vec<Heading>> {
    let cells: Vec<String> = cells.iter().take(MOST_COLUMNS).map(|cell| cleaned(cell)).collect();
    header(&cells[..cells.iter().rposition(|cell| !cell.is_empty())? + 1])
}

/// The one that gives a header with the most columns that we know.
fn separator(text: &str) -> Option<u8> {
    let start = &text[..text.floor_char_boundary(BYTES_SEARCHED)];
    let known = |separator: u8| {
        let headings =
            records(start, separator).take(ROWS_SEARCHED).find_map(|(cells, _)| header_of(&cells))?;
        Some((headings.iter().filter(|it| it.column != Column::Unknown).count(), separator))
    };
    [b'\t', b';', b',']
        .into_iter()
        .filter_map(known)
        .max_by_key(|(count, _)| *count)
        .map(|(_, separator)| separator)
}

pub(super) fn is_a_sheet(text: &str) -> bool {
    let is_code =
        |line: &str| line.trim_end().ends_with('{') || (line.starts_with("itinerary ") && line.contains('{'));
    let mut lines = text.split(['\n', '\r']).take(2 * ROWS_SEARCHED);
    text.starts_with(SHEET_MARK)
        || (!text.starts_with(['{', '[']) && !lines.any(is_code) && separator(text).is_some())
}

pub(super) fn table(text: &str, source: &Source) -> Option<Table> {
    let is_a_workbook = text.starts_with(SHEET_MARK);
    let separator = if is_a_workbook { b',' } else { separator(text).unwrap_or(b',') };
    let mut sheets: Vec<(String, Vec<Record>)> = Vec::new();
    for record in records(text, separator) {
        match (record.0[0].strip_prefix(SHEET_MARK).filter(|_| is_a_workbook), sheets.last_mut()) {
            (Some(name), _) => sheets.push((name.to_owned(), Vec::new())),
            (None, Some((_, records))) => records.push(record),
            (None, None) => sheets.push((String::new(), vec![record])),
        }
    }
    // A sheet that says when things happen comes before one that only lists them.
    let rank = |(name, records): &(String, Vec<Record>)| {
        let is_asked_for = source
            .options
            .trip
            .as_ref()
            .is_none_or(|asked| !is_a_workbook || asked.eq_ignore_ascii_case(name));
        let headings = records
            .iter()
            .take(ROWS_SEARCHED)
            .find_map(|(cells, _)| header_of(cells))
            .filter(|_| is_asked_for)?;
        Some(!headings.iter().any(|it| matches!(it.column, Column::Date | Column::Day | Column::Start)))
    };
    let names = |sheets: &[(String, Vec<Record>)]| listed(sheets.iter().map(|(name, _)| quoted(name)), "and");
    let Some((_, index)) =
        sheets.iter().enumerate().filter_map(|(index, sheet)| Some((rank(sheet)?, index))).min()
    else {
        let among =
            if is_a_workbook { format!("; its sheets are {}", names(&sheets)) } else { String::new() };
        let help = "name the columns in a row above them, such as Date, Time, Activity, Location and Cost";
        source.missing(
            Span::at(0),
            format!("found no sheet with a row of headings that oitin knows{among}"),
            help,
        );
        return None;
    };
    let (name, records) = sheets.remove(index);
    if !sheets.is_empty() {
        let read = format!("read the sheet {}, and left out {}", quoted(&name), names(&sheets));
        source.notice(Notice::with(read, Remedy::ChooseSheet));
    }
    let mut reader = Reader {
        table: Table::default(),
        headings: None,
        day: None,
        hidden_rows: 0,
        separator: separator.into(),
        source,
    };
    records.into_iter().for_each(|record| reader.record(record));
    if reader.hidden_rows > 0 {
        source.notice(format!("took {} as private", counted(reader.hidden_rows, "hidden row")));
    }
    Some(reader.table)
}

struct Reader<'s> {
    table: Table,
    headings: Option<Rc<[Heading]>>,
    /// The day of the rows that name none.
    day: Option<usize>,
    hidden_rows: usize,
    separator: char,
    source: &'s Source,
}

impl Reader<'_> {
    fn record(&mut self, (mut cells, span): Record) {
        cells.truncate(cells.iter().rposition(|cell| !cleaned(cell).is_empty()).map_or(0, |last| last + 1));
        let filled: Vec<String> =
            cells.iter().map(|cell| cleaned(cell)).filter(|cell| !cell.is_empty()).collect();
        let Some(first) = filled.first().filter(|first| !first.starts_with("sep=")) else { return };
        // Below the first header, "Dinner" and "Hotel" are values. A fresh header begins as the one before it did.
        let is_like_the_last = |headings: &Rc<[Heading]>| {
            headings
                .iter()
                .find(|it| !it.text.is_empty())
                .is_some_and(|it| it.text.eq_ignore_ascii_case(first))
        };
        if self.headings.as_ref().is_none_or(is_like_the_last)
            && let Some(headings) = header_of(&cells)
        {
            return self.begin(headings, &cells);
        }
        let is_hidden = cells.iter().any(|cell| cell.contains(HIDDEN_ROW));
        let has_a_hidden_cell = is_hidden || cells.iter().any(|cell| cell.contains(HIDDEN_COLUMN));
        self.hidden_rows += usize::from(is_hidden);
        let Some(headings) = self.headings.clone() else {
            return self.banner(&filled.join(" "), has_a_hidden_cell, span);
        };
        if TOTAL.is_match(first) || (filled.len() <= 3 && filled.get(1).is_some_and(|it| TOTAL.is_match(it)))
        {
            return self.source.notice(format!("left out the total {}", quoted(filled.join(" "))));
        }
        // A comma in the last column is often not quoted.
        if cells.len() > headings.len() {
            let rest = cells.split_off(headings.len() - 1).join(&self.separator.to_string());
            cells.push(rest);
        }
        let mut row = Row {
            headings,
            cells: cells.iter().map(|cell| cleaned(cell)).collect(),
            day: None,
            when_else: Vec::new(),
            is_hidden,
            span,
        };
        let is_only_a_first_cell = filled.len() == 1 && row.cells[0] == *first;
        let is_a_name = matches!(row.headings[0].column, Column::What | Column::Place);
        let names_a_day = || {
            DayName::read(first, span).is_some_and(|name| {
                name.is_dated() && first.starts_with(|c: char| c.is_ascii_digit() || "Dd".contains(c))
            })
        };
        if is_only_a_first_cell && (!is_a_name || names_a_day()) {
            return self.banner(first, has_a_hidden_cell, span);
        }
        self.date(&mut row);
        self.table.rows.push(row);
    }

    fn begin(&mut self, mut headings: Vec<Heading>, cells: &[String]) {
        // With no column for what happens, the nearest thing to one stands in.
        let says_what =
            |it: &Heading| matches!(it.column, Column::What | Column::Part | Column::To | Column::Bed);
        if !headings.iter().any(says_what) {
            let position =
                |column: Column| headings.iter().position(|it| it.column == column && !it.text.is_empty());
            let stand_in = [Column::Place, Column::Note, Column::Town].into_iter().find_map(position);
            let first =
                Some(0).filter(|_| headings[0].column == Column::Unknown && position(Column::Link).is_some());
            let only = position(Column::Unknown)
                .filter(|_| headings.iter().filter(|it| it.column == Column::Unknown).count() == 1);
            first.or(stand_in).or(only).into_iter().for_each(|index| headings[index].column = Column::What);
        }
        // What is hidden is private, unless it only says where a row belongs and who may see it.
        for (heading, _) in headings.iter_mut().zip(cells).filter(|(_, cell)| cell.contains(HIDDEN_COLUMN)) {
            use Column::{Date, Day, Mark, Private, Visibility, Who};
            if !matches!(heading.column, Date | Day | Mark | Private | Visibility | Who) {
                heading.column = Column::Unknown;
            }
        }
        let texts =
            |headings: &[Heading]| headings.iter().map(|it| it.text.to_lowercase()).collect::<Vec<_>>();
        if self.headings.as_ref().is_none_or(|last| texts(last) != texts(&headings)) {
            let (known, unknown): (Vec<&Heading>, Vec<_>) = headings
                .iter()
                .filter(|it| !it.text.is_empty() && it.column != Column::Mark)
                .partition(|it| it.column != Column::Unknown);
            let read = listed(
                known.iter().map(|it| format!("{} as {}", quoted(&it.text), it.column.meaning())),
                "and",
            );
            let rest =
                (!unknown.is_empty()).then(|| listed(unknown.iter().map(|it| quoted(&it.text)), "and"));
            let rest = rest.map(|names| format!("; {names} went to the private note")).unwrap_or_default();
            self.source.notice(format!("read {read}{rest}"));
        }
        self.headings = Some(headings.into());
    }

    /// A line across the sheet: its title, the start of a day, or a remark.
    fn banner(&mut self, text: &str, is_hidden: bool, span: Span) {
        // Above the headings, a line with other words before its dates is the title.
        let is_a_day = |name: &DayName| {
            self.headings.is_some()
                || name.rest.is_empty()
                || !text.starts_with(name.rest.split(' ').next().unwrap_or_default())
                    && !name.rest.contains(|c: char| c.is_ascii_digit())
        };
        match DayName::read(text, span).filter(is_a_day) {
            Some(name) if is_hidden => {
                self.day = Some(self.table.begin_day(name));
                self.table.asides.push(text.to_owned());
            }
            Some(name) => self.day = Some(self.table.begin_day(name.titled())),
            None if !is_hidden && self.headings.is_none() && self.table.title.is_none() => {
                self.table.title = Some(text.to_owned())
            }
            None => self.table.asides.push(text.to_owned()),
        }
    }

    /// Gives a row the day that it names, or else that of the row above.
    fn date(&mut self, row: &mut Row) {
        let mut name: Option<DayName> = None;
        let mut unread = Vec::new();
        for (column, cell) in
            [Column::Date, Column::Day].into_iter().filter_map(|it| Some((it, row.get(it)?)))
        {
            match (DayName::read(cell, row.span), &mut name) {
                (Some(more), Some(name)) => name.learn_from(more),
                (Some(first), None) => name = Some(first),
                (None, _) => unread.push((column, cell.to_owned())),
            }
        }
        let rest = name.as_ref().map(|name| name.rest.clone()).filter(|rest| !rest.is_empty());
        if let Some(name) = name {
            self.day = Some(self.table.begin_day(name));
        } else if let Some((_, cell)) =
            unread.iter().find(|(column, _)| *column == Column::Date || !row.has_column(Column::Date))
        {
            if cell != NO_DAY {
                self.source.notice(format!("{} is no date, so its rows are on no day", quoted(cell)));
            }
            self.day = None;
        }
        row.day = self.day;
        row.when_else =
            unread.into_iter().map(|(_, cell)| cell).filter(|cell| cell != NO_DAY).chain(rest).collect();
    }
}
