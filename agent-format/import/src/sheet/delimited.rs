//! A sheet as text: CSV, or cells with tabs or semicolons between them.

use super::columns;
use super::grid::{Cell, Line, Place, Sheet};
use super::layout::LINES_SEARCHED;
use crate::patterns::pattern;
use oitin_core::diagnostic::Span;

/// The separator is told from this much of a text.
const BYTES_SEARCHED: usize = 32_000;

pattern!(DATED_ROW = r"[\r\n][0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}([,;\t])");

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
        .into_records()
        .flatten()
}

fn lines(text: &str, separator: u8) -> impl Iterator<Item = Line> {
    // A CSV that was pasted into a sheet's first column is saved with each line in quotes.
    let is_whole = |record: csv::StringRecord| record.len() == 1 && record[0].contains(char::from(separator));
    let is_wrapped = records(text, separator).take(LINES_SEARCHED).all(is_whole);
    let mut follows_empty_cells = false;
    records(text, separator).filter_map(move |record| {
        let start = text.floor_char_boundary(record.position().map_or(0, |it| it.byte() as usize));
        let rest = text[start..].trim_start_matches(['\r', '\n']);
        let start = text.len() - rest.len();
        let inner =
            if is_wrapped && record.len() == 1 { records(&record[0], separator).next() } else { None };
        let cells: Vec<Cell> = inner.unwrap_or(record).iter().map(cell).collect();
        let is_empty = cells.iter().all(Cell::is_empty) || cells[0].text.starts_with("sep=");
        let is_apart = std::mem::replace(&mut follows_empty_cells, is_empty)
            || ["\n\n", "\n\r\n", "\r\r"].iter().any(|gap| text[..start].ends_with(gap));
        (!is_empty).then(|| Line {
            cells,
            is_hidden: false,
            place: if is_apart { Place::AfterAGap } else { Place::Next },
            span: Span::new(start, start + rest.find(['\r', '\n']).unwrap_or(rest.len())),
        })
    })
}

/// Without the mark with which a CSV keeps text from being taken for a formula.
fn cell(text: &str) -> Cell {
    let mut cell = Cell::of(text);
    if cell.text.strip_prefix('\'').is_some_and(|text| text.starts_with(['=', '+', '-', '@', '\''])) {
        cell.text.remove(0);
    }
    cell
}

/// How many cells a line has, if they are short and nearly all the lines below have as many.
fn common_width(lines: &[Line]) -> Option<usize> {
    let is_short =
        |cell: &Cell| cell.text.split(' ').count() <= 5 && !cell.text.contains(['=', '{', '"', '[']);
    let first = lines.iter().take(5).position(|line| line.filled().count() >= 2)?;
    let (width, below) = (lines[first].cells.len(), &lines[first + 1..]);
    let alike = below.iter().filter(|line| line.cells.len() == width && line.filled().count() >= 2).count();
    (lines[first].filled().all(is_short) && alike > 0 && alike * 3 >= below.len() * 2).then_some(width)
}

/// The one that gives the most headings that we know, or else the widest table. `None` if the text is no table.
pub(super) fn separator(text: &str) -> Option<u8> {
    let start = &text[..text.floor_char_boundary(BYTES_SEARCHED)];
    let fit = |separator: u8| {
        let lines: Vec<Line> = lines(start, separator).take(LINES_SEARCHED).collect();
        let known = lines.iter().find_map(|line| columns::header(line, &[])).map(|it| columns::known(&it));
        // A comma with a space after it is that of a sentence.
        let width = common_width(&lines)
            .filter(|_| separator != b',' || start.matches(", ").count() * 2 < start.matches(',').count());
        (known.is_some() || width.is_some()).then_some((known, width, separator))
    };
    [b'\t', b';', b','].into_iter().filter_map(fit).max().map(|(.., separator)| separator)
}

/// Whether its first line is a header, so that a table in Markdown is only the text of a cell.
pub(super) fn names_its_columns(text: &str) -> bool {
    let first = text.trim_start().lines().next().filter(|line| !line.contains('|')).unwrap_or_default();
    separator(first).is_some()
}

/// The error is a line whose quote takes in the rows below it.
pub(super) fn sheet(text: &str) -> Result<Sheet, Span> {
    let separator = separator(text).unwrap_or(b',');
    let lines: Vec<Line> = lines(text, separator).collect();
    let holds_a_row =
        |cell: &Cell| DATED_ROW.captures_iter(&cell.text).any(|row| row[1].as_bytes() == [separator]);
    // A mark after the end of the text joins the last cell only if that is still open.
    let is_never_closed = |line: &&Line| {
        let marked = format!("{}\n.", &text[line.span.start()..]);
        self::lines(&marked, separator).count() == 1
            && line.cells.iter().any(|it| it.text.contains(['\n', '\r']))
    };
    let starts_with_a_date = |line: &Line| DATED_ROW.is_match(&format!("\n{},", line.cells[0].text));
    let runs_on = |line: &&Line| {
        starts_with_a_date(line) && line.cells.iter().any(holds_a_row) && !is_well_quoted(line, text)
    };
    match lines.iter().find(runs_on).or(lines.last().filter(is_never_closed)) {
        Some(line) => Err(line.span),
        None => Ok(Sheet { name: None, lines, separator: Some(separator.into()) }),
    }
}

/// Whether each cell of several lines is written as a program writes it, with a quote at each end.
fn is_well_quoted(line: &Line, text: &str) -> bool {
    let size: usize = line.cells.iter().map(|cell| 2 * cell.text.len() + 16).sum();
    let start = line.span.start();
    let written = &text[start..text.floor_char_boundary(start + size)];
    let mut long = line.cells.iter().filter(|cell| cell.text.contains(['\n', '\r']));
    long.all(|cell| {
        let inner = cell.text.replace('"', "\"\"");
        written.split_once(&inner).is_some_and(|(_, after)| after.trim_start().starts_with('"'))
    })
}
