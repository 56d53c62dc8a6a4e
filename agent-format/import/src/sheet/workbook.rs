//! The cells of a workbook, with all that they know.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetVisible, Xlsx};

use super::extras::{Extras, Workbook};
use super::grid::{Cell, Kind, Line, MOST_COLUMNS, Place, Stored, WORKBOOK_MARK};
use super::number_formats;
use super::packed::TOO_LARGE;
use crate::patterns::pattern;
use oitin_core::syntax::MAX_INPUT_BYTES;

pattern!(HYPERLINK = r#"(?i)^HYPERLINK\("([^"]+)"(?:[,;] *"([^"]*)"\)$)?"#);

/// By row and column, as a sheet with one far cell would be a vast grid.
type Cells = BTreeMap<u32, BTreeMap<u32, Cell>>;
type Book<'b> = Xlsx<Cursor<&'b [u8]>>;

/// How many bytes may still be made. A small workbook can repeat one long text very often.
struct Room(usize);

impl Room {
    fn spend(&mut self, bytes: usize) -> Result<(), &'static str> {
        self.0 = self.0.checked_sub(bytes + 1).ok_or(TOO_LARGE)?;
        Ok(())
    }
}

/// Each sheet that is not hidden, as the text that `grid` reads.
pub(super) fn text(bytes: &[u8]) -> Result<String, Box<dyn Error>> {
    let mut book = Xlsx::new(Cursor::new(bytes))?;
    let shown = book.sheets_metadata().iter().filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == calamine::SheetType::WorkSheet
    });
    let names: Vec<String> = shown.map(|sheet| sheet.name.clone()).collect();
    let mut workbook = Workbook::read(bytes)?;
    let (mut text, mut room) = (WORKBOOK_MARK.to_owned(), Room(MAX_INPUT_BYTES));
    let mut write = |line: Stored| -> Result<(), Box<dyn Error>> {
        text.extend([serde_json::to_string(&line)?, "\n".to_owned()]);
        if text.len() > MAX_INPUT_BYTES { Err(TOO_LARGE.into()) } else { Ok(()) }
    };
    for name in names {
        let extras = workbook.sheets.remove(&name).ok_or("the rows of a sheet cannot be found")?;
        let mut cells = values(&mut book, &name, &mut room)?;
        add_formulas(&mut cells, &mut book, &name, workbook.is_uncalculated, &mut room)?;
        for link in book.hyperlinks_by_sheet_name(&name)?.into_iter().filter(|it| it.target.is_some()) {
            room.spend(link.target.as_ref().map_or(0, String::len))?;
            at(&mut cells, link.range.start).link = link.target;
        }
        for (position, comment) in &extras.comments {
            at(&mut cells, *position).comment = Some(comment.clone());
        }
        for area in book.merge_cells_by_sheet_name(&name)?.into_iter().filter(|it| it.start.0 < it.end.0) {
            let (top, column) = area.start;
            let Some(first) = cells.get(&top).and_then(|row| row.get(&column)) else { continue };
            let repeated = Cell { kind: first.kind, is_merged: true, ..Cell::of(&first.text) };
            for (_, row) in cells.range_mut(top + 1..=area.end.0) {
                room.spend(repeated.text.len())?;
                row.entry(column).or_insert(repeated.clone());
            }
        }
        write(Stored::Sheet(name))?;
        lines(cells, &extras).try_for_each(|line| write(Stored::Row(line)))?;
    }
    Ok(text)
}

fn at(cells: &mut Cells, (row, column): (u32, u32)) -> &mut Cell {
    cells.entry(row).or_default().entry(column).or_default()
}

fn values(book: &mut Book<'_>, name: &str, room: &mut Room) -> Result<Cells, Box<dyn Error>> {
    let (mut cells, mut reader) = (Cells::new(), book.worksheet_cells_reader(name)?);
    while let Some((found, style)) = reader.next_cell_with_style_id()? {
        let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
        let cell = number_formats::shown(found.get_value(), format.map_or("", |it| &it.format_code));
        if !cell.is_empty() {
            room.spend(cell.text.len())?;
            *at(&mut cells, found.get_position()) = cell;
        }
    }
    Ok(cells)
}

/// Libraries that write a workbook leave each result empty or 0, for a spreadsheet program to work out.
fn add_formulas(
    cells: &mut Cells,
    book: &mut Book<'_>,
    name: &str,
    is_uncalculated: bool,
    room: &mut Room,
) -> Result<(), Box<dyn Error>> {
    let mut reader = book.worksheet_cells_reader(name)?;
    while let Some(found) = reader.next_cell_with_formula()? {
        let Some(formula) = found.formula else { continue };
        room.spend(formula.len())?;
        let has_no_result = match found.value {
            DataRef::Empty => true,
            DataRef::Float(number) => is_uncalculated && number == 0.0,
            DataRef::DateTime(time) => is_uncalculated && time.as_f64() == 0.0,
            _ => false,
        };
        if let Some(link) = HYPERLINK.captures(&formula) {
            let cell = at(cells, found.pos);
            if has_no_result {
                *cell = Cell::of(link.get(2).map_or(&link[1], |text| text.as_str()));
            }
            cell.link = Some(link[1].to_owned());
        } else if has_no_result {
            *at(cells, found.pos) = Cell { kind: Kind::NoResult, ..Cell::of(&format!("={formula}")) };
        }
    }
    Ok(())
}

fn lines(cells: Cells, extras: &Extras) -> impl Iterator<Item = Line> {
    let mut next = 0;
    cells.into_iter().map(move |(number, row)| {
        let mut cells: Vec<Cell> = Vec::new();
        for (column, cell) in row {
            cells.resize(cells.len().max((column as usize).min(MOST_COLUMNS)), Cell::default());
            cells.push(Cell { is_hidden: extras.hides_column(column), ..cell });
        }
        let place = if number == next { Place::Next } else { Place::AfterAGap };
        next = number.saturating_add(1);
        Line { cells, is_hidden: extras.hidden_rows.contains(&number), place, ..Line::default() }
    })
}
