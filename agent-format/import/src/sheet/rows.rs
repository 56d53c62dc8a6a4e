//! The lines of a sheet as rows, days, totals and remarks.

use std::collections::HashSet;
use std::rc::Rc;

use super::columns::{self, Column, Heading};
use super::dates::DayName;
use super::grid::{Cell, Kind, Line, Place, Sheet};
use super::layout::{self, Chosen, Layout};
use super::table::{NO_DAY, Row, Table};
use super::totals;
use crate::patterns::pattern;
use crate::source::Source;
use oitin_core::diagnostic::wording::{counted, quoted};
use oitin_core::diagnostic::{Notice, Remedy, Span};

pattern!(
    DITTO = r#"(?i)^(?:same|same as (?:above|before|yesterday)|same hotel|as above|ditto|idem|["〃″]|同上)$"#
);

/// What a line is, before its words are read.
enum Entry {
    Row(Row, Place),
    /// A line above the headings: a title, the start of a day or a remark.
    Above(Line),
    /// The start of a day, a remark, or a row of a table that is no plan.
    Across(Line),
}

pub(super) fn table(sheet: Sheet, layout: Layout, chosen: &Chosen, source: &Source) -> Option<Table> {
    let entries = entries(sheet, layout, chosen, source);
    // Whether the next row leaves its day unsaid, and whether a new day, a gap or the end is next.
    let ahead = |index: usize| match entries.get(index + 1) {
        Some(Entry::Row(row, place)) => {
            let names_a_day = [Column::Date, Column::Day].into_iter().any(|it| row.get(it).is_some());
            (!names_a_day, names_a_day || *place == Place::AfterAGap)
        }
        _ => (false, true),
    };
    let ahead: Vec<(bool, bool)> = (0..entries.len()).map(ahead).collect();
    let mut reader = Reader { table: Table::default(), day: None, source };
    let rows = entries.iter().zip(&ahead).filter_map(|(entry, (_, ends_a_group))| match entry {
        Entry::Row(row, _) => Some((row, *ends_a_group)),
        _ => None,
    });
    let mut is_a_total = totals::find(&rows.collect::<Vec<_>>(), source).into_iter();
    for (entry, (next_needs_a_day, _)) in entries.into_iter().zip(ahead) {
        match entry {
            Entry::Above(line) => reader.across(&line, true, next_needs_a_day),
            Entry::Across(line) => reader.across(&line, false, next_needs_a_day),
            Entry::Row(row, _) if is_a_total.next() == Some(true) => {
                reader.table.asides.push(row.whole_text())
            }
            Entry::Row(row, _) => reader.row(row)?,
        }
    }

    // Times with no day at all are those of one day.
    if reader.table.days.is_empty()
        && source.options.start.is_some()
        && reader.table.rows.iter().any(Row::has_a_time)
    {
        reader.table.days.extend(DayName::read("Day 1", Span::at(0)));
        reader.table.rows.iter_mut().for_each(|row| row.day = Some(0));
    }
    let hidden = reader.table.rows.iter().filter(|row| row.is_hidden).count();
    if hidden > 0 {
        source.notice(format!("took {} as private", counted(hidden, "hidden row")));
    }
    Some(reader.table)
}

/// Below the first header, "Dinner" and "Hotel" are values. A fresh header begins as the first did, or stands apart.
fn is_a_fresh_header(line: &Line, first: &[Heading], chosen: &Chosen) -> bool {
    let texts = || first.iter().map(|it| it.text.as_str()).filter(|it| !it.is_empty());
    let is_alike = |(cell, text): (&Cell, &str)| cell.text.eq_ignore_ascii_case(text);
    let is_all_known = || {
        let headings = columns::headings(line, chosen);
        headings.iter().all(|it| {
            it.text.is_empty() || !matches!(it.column, Column::Unknown | Column::Part | Column::Bed)
        })
    };
    let begins_alike = line.filled().zip(texts()).next().is_some_and(is_alike);
    line.place == Place::Head
        || columns::could_be_a_header(line)
            && (begins_alike
                && (line.filled().zip(texts()).all(is_alike) || columns::header(line, chosen).is_some())
                || line.place == Place::AfterAGap && is_all_known())
}

fn entries(sheet: Sheet, layout: Layout, chosen: &Chosen, source: &Source) -> Vec<Entry> {
    let mut above = sheet.lines;
    let below = above.split_off(layout.first_row);
    // Each table, with the lines up to the next. Headings that are repeated begin no new one.
    let mut tables: Vec<(Option<Line>, Vec<Line>)> =
        vec![(above.pop_if(|_| layout.has_a_header), Vec::new())];
    let mut entries: Vec<Entry> = above.into_iter().map(Entry::Above).collect();
    for line in below {
        let last = tables.len() - 1;
        if !is_a_fresh_header(&line, &layout.headings, chosen) {
            tables[last].1.push(line);
        } else if tables[last].0.as_ref().is_none_or(|header| header.text() != line.text()) {
            tables.push((Some(line), Vec::new()));
        }
    }
    let mut accounts = HashSet::new();
    for (index, (header, lines)) in tables.into_iter().enumerate() {
        let headings = layout::decide(header.as_ref(), &lines, chosen);
        let is_a_plan = layout::is_readable(&headings)
            && layout::says_when(&headings) >= layout::says_when(&layout.headings);
        if index > 0 && !is_a_plan {
            let remark = |line: Line| Line {
                place: if line.filled().count() > 1 { Place::Head } else { line.place },
                ..line
            };
            entries.extend(header.into_iter().chain(lines).map(remark).map(Entry::Across));
            continue;
        }
        let account = layout::account(&headings);
        if accounts.insert(account.clone()) && accounts.len() <= 5 {
            source.notice(Notice::with(account, Remedy::CorrectColumns));
        }
        let extras = header.iter().flat_map(|it| &it.cells).flat_map(Cell::extras);
        let remark =
            |text: String| Line { cells: vec![Cell::of(&text)], place: Place::Head, ..Line::default() };
        entries.extend(extras.map(remark).map(Entry::Across));
        let (width, headings) = (header.map(|it| it.cells.len()), Rc::<[Heading]>::from(headings));
        let first = headings.iter().position(|it| !it.text.is_empty()).unwrap_or_default();
        entries.extend(
            lines
                .into_iter()
                .map(|line| entry(rejoined(line, width.zip(sheet.separator), &headings), &headings, first)),
        );
    }
    entries
}

/// A comma in a last column of notes or prices is often not quoted.
fn rejoined(mut line: Line, csv: Option<(usize, char)>, headings: &[Heading]) -> Line {
    let filled = line.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let is_unnamed = |width: usize| headings.get(width).is_some_and(|it| it.column == Column::Unknown);
    if let Some((width, separator)) = csv.filter(|(width, _)| *width < filled && is_unnamed(*width)) {
        let mut text = String::new();
        for cell in &line.cells.split_off(width - 1)[..=filled - width] {
            let is_a_number = text.ends_with(|c: char| c.is_ascii_digit())
                && cell.text.starts_with(|c: char| c.is_ascii_digit());
            if !text.is_empty() {
                text.extend([separator].into_iter().chain((!is_a_number).then_some(' ')));
            }
            text += &cell.text;
        }
        line.cells.push(Cell::of(&text));
    }
    line
}

/// A line with only its first cell runs across the sheet, unless that is where names stand.
fn entry(line: Line, headings: &Rc<[Heading]>, first: usize) -> Entry {
    let lone = line
        .cells
        .iter()
        .take(first + 1)
        .find(|cell| !cell.text.is_empty())
        .filter(|_| line.filled().count() == 1);
    let is_across = lone.is_some_and(|cell| {
        !matches!(headings[first].column, Column::What | Column::Place)
            || DayName::read(&cell.text, line.span).is_some_and(|name| name.is_dated() && name.leads)
    });
    if is_across && lone.is_some_and(|it| it.kind != Kind::NoResult)
        || matches!(line.place, Place::Title | Place::Prose)
    {
        return Entry::Across(line);
    }
    Entry::Row(Row::new(headings.clone(), line.cells, line.is_hidden, line.span), line.place)
}

struct Reader<'s> {
    table: Table,
    /// The day of the rows that name none.
    day: Option<usize>,
    source: &'s Source,
}

impl Reader<'_> {
    fn across(&mut self, line: &Line, is_on_top: bool, next_needs_a_day: bool) {
        let text = line.text();
        let is_hidden = line.is_hidden || line.cells.iter().any(|cell| cell.is_hidden);

        // A date among other words begins a day only if the next row has none. A range on top is the whole trip's.
        let is_a_day = |name: &DayName| {
            line.place != Place::Head
                && (name.leads && !(is_on_top && name.is_a_range()) || next_needs_a_day && name.is_dated())
        };
        let is_a_remark = is_hidden || matches!(line.place, Place::Prose | Place::Head);
        match DayName::read(&text, line.span).filter(is_a_day) {
            Some(name) if is_hidden || is_a_remark && !name.leads => {
                self.day = Some(self.table.begin_day(name));
                self.table.asides.push(text);
            }
            Some(name) => self.day = Some(self.table.begin_day(name.titled())),
            None if !is_a_remark && is_on_top && self.table.title.is_none() => self.table.title = Some(text),
            None => self.table.asides.push(text),
        }
        self.table.asides.extend(line.cells.iter().flat_map(Cell::extras));
    }

    fn row(&mut self, mut row: Row) -> Option<()> {
        let above = self.table.rows.last().filter(|above| Rc::ptr_eq(&above.headings, &row.headings));
        for (cell, above) in
            row.cells.iter_mut().zip(above.filter(|it| !it.is_hidden).map_or(&[][..], |it| &it.cells))
        {
            if cell.text.len() < 20 && above.value().is_some() && DITTO.is_match(&cell.text) {
                (cell.text, cell.kind) = (above.text.clone(), above.kind);
            }
        }
        self.date(&mut row)?;
        self.table.rows.push(row);
        Some(())
    }

    /// Gives a row the day that it names, or else that of the row above. Its cells keep what else they say.
    fn date(&mut self, row: &mut Row) -> Option<()> {
        let (mut name, mut unread) = (None::<DayName>, None);
        let dated_by = if row.has_column(Column::Date) { Column::Date } else { Column::Day };
        for column in [Column::Date, Column::Day, Column::Start] {
            let span = row.span;
            let Some(cell) = row.cell_mut(column) else { continue };
            if cell.kind == Kind::NoResult && column == dated_by {
                let message = format!("the date {} is a formula with no result", quoted(&cell.text));
                self.source.invalid(span, message, "open the workbook in a spreadsheet program, and save it");
                return None;
            }
            let read = cell.value().and_then(|text| match column {
                Column::Start => DayName::beside_a_time(text, span),
                _ => DayName::read(text, span),
            });
            match read {
                Some(more) => {
                    cell.text = more.rest.clone();
                    name.get_or_insert_with(|| more.clone()).learn_from(more);
                }
                None if column == dated_by => {
                    unread = Some(cell.text.clone());
                    cell.text = cell.text.replace(NO_DAY, "");
                }
                None => {}
            }
        }
        if let Some(name) = name {
            row.until = Some(name.clone()).filter(DayName::is_a_range);
            self.day = Some(self.table.begin_day(name));
        } else if let Some(text) = unread {
            if text != NO_DAY {
                self.source.notice(format!("{} is no date, so its rows are on no day", quoted(text)));
            }
            self.day = None;
        }
        row.day = self.day;
        for column in [Column::EndDate, Column::End] {
            let span = row.span;
            let Some(cell) = row.cell_mut(column).filter(|cell| cell.value().is_some()) else { continue };
            let read = if column == Column::End { DayName::beside_a_time } else { DayName::read };
            if let Some(end) = read(&cell.text, span).filter(DayName::has_a_date) {
                cell.text = end.rest.clone();
                row.until = Some(end);
            }
        }
        Some(())
    }
}
