//! Rows as the stops, routes and beds of a trip, in the order of the table.

mod beds;
mod days;
mod journeys;
mod left;

use std::collections::{BTreeMap, HashMap};

use jiff::civil::Date;

use super::cells::{self, CellTime};
use super::clocks::Clocks;
use super::columns::{Column, Heading};
use super::dates;
use super::table::{NO_DAY, Row, Table};
use crate::Format;
use crate::builder::Builder;
use crate::parts;
use crate::patterns::pattern;
use crate::sift::append;
use crate::source::Source;
use days::Listed;
use left::Left;
use oitin_core::diagnostic::Span;
use oitin_core::diagnostic::wording::quoted;
use oitin_core::model::{Category, Id, Item, Itinerary, Stop};
use oitin_core::read::SheetRow;

pattern!(
    LINE = r"^[\s•*·-]*(?:([0-9]{1,2}:[0-9]{2}(?: ?[apAP][mM])?(?: ?[-–] ?[0-9]{1,2}:[0-9]{2}(?: ?[apAP][mM])?)?)[\s:–-]+)?(.+)$"
);

/// The first stop or route that a row made.
pub(super) enum Subject {
    Stop(Id),
    Route(usize),
}

pub(super) struct Reader<'s> {
    builder: Builder,
    pub source: &'s Source,
    pub format: Format,
    days: BTreeMap<Date, Listed>,
    pub subject: Option<Subject>,
    pub clocks: Clocks,
    /// The latest stop of each name.
    places: HashMap<String, Id>,
    /// The stop that the last journey made for its end, which the next row may be about.
    reached: Option<Id>,
    /// How often each origin has been given.
    pub origins: HashMap<String, usize>,
    /// The one shared sign whose prices are counted.
    pub sign: Option<char>,
    pub left: Left,
}

pub(super) fn trip(table: Table, format: Format, source: &Source) -> Option<Itinerary> {
    if !source.spend_dates(table.days.len(), Span::at(0)) {
        return None;
    }
    let year = table.title.iter().chain(&table.asides).find_map(|text| dates::year_in(text));
    let dates = match dates::settle(&table.days, year, source) {
        Ok(dates) => dates,
        Err((_, why, help)) if table.is_a_list => {
            source.notice(format!("{why}, so the places are on no day; {help}"));
            Vec::new()
        }
        Err((span, why, help)) => {
            source.invalid(span, why, help);
            return None;
        }
    };
    let mut reader = Reader {
        builder: Builder::default(),
        source,
        format,
        days: BTreeMap::new(),
        subject: None,
        clocks: Clocks::of(&table.rows),
        places: HashMap::new(),
        reached: None,
        origins: HashMap::new(),
        sign: None,
        left: Left::default(),
    };
    for (day, date) in table.days.iter().zip(&dates) {
        append(&mut reader.builder.day(*date, day.span).note, day.title.clone());
    }
    reader.builder.may_be_only_text = source.is_for_merging();
    let date_of = |row: &Row| row.day.and_then(|day| dates.get(day)).copied();
    for (index, row) in table.rows.iter().enumerate() {
        if !source.known().is_some_and(|trip| trip.own_rows.contains(&index)) {
            let goes_on = index > 0 && table.rows[index - 1].day == row.day;
            reader.row(row, date_of(row), goes_on);
        }
    }
    if source.is_for_merging() && table.rows.first().is_some_and(has_our_headings) {
        source.contents.borrow_mut().rows = table.rows.iter().map(|row| as_text(row, date_of(row))).collect();
    }
    reader.finish(table, dates.is_empty())
}

fn has_our_headings(row: &Row) -> bool {
    let has = |text: &str| row.headings.iter().any(|heading| heading.text == text);
    row.has_column(Column::Mark) || ["Date", "Activity", "Type"].into_iter().all(has)
}

fn as_text(row: &Row, date: Option<Date>) -> SheetRow {
    let cells = row.cells.iter().map(|cell| cell.text.clone()).chain(std::iter::repeat(String::new()));
    let cell = |(heading, cell): (&Heading, String)| match heading.column {
        Column::Date => (heading.text.clone(), date.map_or(NO_DAY.to_owned(), |date| date.to_string())),
        _ => (heading.text.clone(), cell),
    };
    row.headings.iter().zip(cells).map(cell).collect()
}

impl Reader<'_> {
    /// `goes_on` says that the row above is on the same day.
    fn row(&mut self, row: &Row, date: Option<Date>, goes_on: bool) {
        // What is merged over several hours happens once, and the rest of its rows is about it.
        let mut is_merged = false;
        for column in [Column::What, Column::Part, Column::Bed] {
            while row.take_with(column, |_, cell| (goes_on && cell.is_merged).then_some(())).is_some() {
                is_merged |= column == Column::What;
            }
        }
        self.subject.take_if(|_| !is_merged);
        if !is_merged && !self.only_a_line(row, date) && !self.only_a_bed(row, date) {
            self.journey(row, date);
            self.visits(row, date);
            row.take(Column::Bed).into_iter().for_each(|name| self.bed(name, true, false, date, row));
        }
        if let Some(date) = date.filter(|_| self.subject.is_none() && row.visibility().is_none()) {
            let notes = parts::note(row.take_all(Column::Note));
            notes.into_iter().for_each(|note| self.list(date, Item::note(note), row));
        }
        if let Some(price) = row.get(Column::Cost).filter(|_| date.is_none() && self.subject.is_some()) {
            self.left
                .on_no_day
                .push(format!("{} ({price})", quoted(row.get(Column::What).unwrap_or("a row"))));
        }
        self.keep_what_is_left(row, date);
    }

    /// Adds the text of a row that is a day's title or a line in it. False if it is no such row.
    fn only_a_line(&mut self, row: &Row, date: Option<Date>) -> bool {
        let is_a_title = |kind: &str| match kind.to_ascii_lowercase().as_str() {
            "day" => Some(true),
            "note" => Some(false),
            _ => None,
        };
        let Some(date) = date.filter(|_| row.get(Column::What).is_some()) else { return false };
        let Some(is_a_title) = row.take_as(Column::Kind, is_a_title) else { return false };
        match row.take_as(Column::What, |text| row.visibility().is_none().then(|| text.to_owned())) {
            Some(text) if is_a_title => append(&mut self.builder.day(date, row.span).note, [text]),
            Some(text) => self.list(date, Item::note(text), row),
            None => {}
        }
        true
    }

    fn visits(&mut self, row: &Row, date: Option<Date>) {
        let has_only_a_place = row.get(Column::What).is_none() && !row.has_column(Column::Part);
        let what = row.take(if has_only_a_place { Column::Place } else { Column::What });
        let part = || {
            row.take_with(Column::Part, |heading, cell| {
                Some((Some(heading.text.as_str()), cell.text.as_str()))
            })
        };
        for (part, cell) in what.map(|cell| (None, cell)).into_iter().chain(std::iter::from_fn(part)) {
            let has_a_time = self.subject.is_none() && row.has_a_time();
            if date.is_none() || has_a_time || !cell.contains('\n') {
                self.visit(cell, part, None, date, row);
                continue;
            }
            for line in
                cell.lines().filter_map(|line| LINE.captures(line)).filter(|it| !it[2].trim().is_empty())
            {
                let times = line.get(1).and_then(|it| cells::times(it.as_str()));
                self.visit(line[2].trim(), part, times, date, row);
            }
        }
    }

    fn list(&mut self, date: Date, item: Item, row: &Row) {
        self.days.entry(date).or_default().items.push((
            item,
            row.get(Column::Choice).map(str::to_owned),
            row.span,
        ));
    }

    fn visit(
        &mut self,
        name: &str,
        part: Option<&str>,
        times: Option<(CellTime, Option<CellTime>)>,
        date: Option<Date>,
        row: &Row,
    ) {
        let mut details = self.details(row, date, &[Column::Cost]);
        details.note_a_far_end(date);
        if let Some((start, end)) = times {
            (details.start, details.end) =
                (Some(start.stated(date, &details.clock)), end.map(|it| it.stated(date, &details.clock)));
        }
        let cat = part.map_or_else(|| row.take_as(Column::Kind, cells::choice), cells::choice::<Category>);
        details.notes.splice(..0, part.filter(|_| cat.is_none()).map(str::to_owned));
        let goal = if cat == Some(Category::Food) {
            "Meal"
        } else if date.is_some() {
            "Activity"
        } else {
            "Sight"
        };
        let mut stop = parts::stop(name, goal, cat, row.span);
        stop.origin = self.origin(date, name);
        details.into_stop(&mut stop, row);
        let id = self.add(stop);
        self.subject.get_or_insert(Subject::Stop(id.clone()));
        date.into_iter().for_each(|date| self.list(date, Item::stop(id.clone()), row));
    }

    /// Adds a stop, in the place of the end that the journey before it was given if that has its name.
    fn add(&mut self, stop: Stop) -> Id {
        let key = stop.name.to_lowercase();
        let id = match self.reached.take().filter(|id| self.places.get(&key) == Some(id)) {
            Some(id) => self.builder.replace_stop(id, stop),
            None => self.builder.add_stop(stop),
        };
        self.places.insert(key, id.clone());
        id
    }

    fn known(&mut self, name: &str) -> Option<&mut Stop> {
        self.builder.stop_mut(self.places.get(&name.to_lowercase())?)
    }

    fn finish(mut self, table: Table, has_no_dates: bool) -> Option<Itinerary> {
        days::list(std::mem::take(&mut self.days), &mut self.builder);
        let source = self.source;
        if has_no_dates {
            let day = source.options.start.unwrap_or(Itinerary::NO_DATE);
            self.builder.day(day, Span::at(0));
            self.left.on_no_day.clear();
            if !source.is_for_merging() {
                source.notice("the places are on no day");
            }
        }

        self.left.counts.extend(
            (!table.asides.is_empty()).then(|| ("text outside the rows".to_owned(), table.asides.len())),
        );
        self.left.report(source);
        self.clocks.report(source);
        if let Some(sign) = self.sign {
            source.notice(format!(
                "several currencies are written {sign}, so those prices have none; add a Currency column"
            ));
        }
        let trip = &mut self.builder.trip;
        trip.name = table
            .title
            .filter(|it| !it.trim().is_empty())
            .unwrap_or(if has_no_dates { "Places" } else { "Trip" }.to_owned());
        append(&mut trip.private_note, table.asides);
        let costs = trip
            .stops
            .iter()
            .filter_map(|it| it.cost.as_ref())
            .chain(trip.routes.iter().filter_map(|it| it.cost.as_ref()));
        let currencies: Vec<_> = costs.map(|cost| cost.cur).collect();
        trip.cur = currencies.first().copied().flatten().filter(|_| !currencies.contains(&None));
        self.builder.finish(Span::at(0), source)
    }
}
