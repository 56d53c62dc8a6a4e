//! Rows as the stops, routes and beds of a trip, in the order of the table.

mod beds;
mod journeys;

use std::collections::HashMap;

use jiff::civil::Date;

use super::cells::{self, CellTime};
use super::columns::{Column, Heading};
use super::dates;
use super::details::Details;
use super::table::{NO_DAY, Row, Table};
use crate::Format;
use crate::builder::{Builder, Order};
use crate::parts;
use crate::patterns::pattern;
use crate::sift::append;
use crate::source::Source;
use journeys::journey;
use oitin_core::diagnostic::Span;
use oitin_core::model::{Category, Flex, Id, Item, Itinerary, Pick, Stop};
use oitin_core::read::SheetRow;

pattern!(
    NIGHT = r"(?i)^\W*(?:night|stay|overnight|hotel|hostel|accom+odation|lodging|sleep|住宿|숙소|숙박|unterkunft|übernachtung|alojamiento)\W*$"
);
pattern!(
    BEFORE_A_BED = r"(?i)^(?:check[- ]?(in|out)\b(?: (?:at|to|of|from)\b|:| -)?|(?:stay|overnight|night)(?: at| in|:)) *"
);
pattern!(
    LINE = r"^[\s•*·-]*(?:([0-9]{1,2}:[0-9]{2}(?: ?[apAP][mM])?(?: ?[-–] ?[0-9]{1,2}:[0-9]{2}(?: ?[apAP][mM])?)?)[\s:–-]+)?(.+)$"
);

/// A day's items, each with the text that groups it into a choice.
#[derive(Default)]
struct Listed {
    items: Vec<(Item, Option<String>, Span)>,
    beds: Vec<(Id, Span)>,
}

pub(super) struct Reader<'s> {
    builder: Builder,
    pub source: &'s Source,
    pub format: Format,
    days: HashMap<Date, Listed>,
    /// The latest stop of each name.
    places: HashMap<String, Id>,
    /// The stop that the last journey made for its end, which the next row may be about.
    reached: Option<Id>,
    /// How often each origin has been given.
    pub origins: HashMap<String, usize>,
    /// The one shared sign whose prices are counted.
    pub sign: Option<char>,
    /// How many cells of each column could not be read.
    pub unread: HashMap<String, usize>,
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
        days: HashMap::new(),
        places: HashMap::new(),
        reached: None,
        origins: HashMap::new(),
        sign: None,
        unread: HashMap::new(),
    };
    for (day, date) in table.days.iter().zip(&dates) {
        append(&mut reader.builder.day(*date, day.span).note, day.title.clone());
    }
    reader.builder.may_be_only_text = source.is_for_merging();
    let date_of = |row: &Row| row.day.and_then(|day| dates.get(day)).copied();
    for (index, row) in table.rows.iter().enumerate() {
        if !source.known().is_some_and(|trip| trip.own_rows.contains(&index)) {
            reader.row(row, date_of(row));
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
    let cells = row.cells.iter().cloned().chain(std::iter::repeat(String::new()));
    let cell = |(heading, cell): (&Heading, String)| match heading.column {
        Column::Date => (heading.text.clone(), date.map_or(NO_DAY.to_owned(), |date| date.to_string())),
        _ => (heading.text.clone(), cell),
    };
    row.headings.iter().zip(cells).map(cell).collect()
}

impl Reader<'_> {
    fn row(&mut self, row: &Row, date: Option<Date>) {
        let mut details = Details::read(row, date, self);
        let what = row.get(Column::What);
        let kind = row.get(Column::Kind).unwrap_or_default().to_lowercase();
        if let (Some(date), Some(text), "note" | "day") = (date, what, kind.as_str()) {
            match kind.as_str() {
                _ if details.visibility.is_some() => details.notes.insert(0, text.to_owned()),
                "day" => append(&mut self.builder.day(date, row.span).note, [text.to_owned()]),
                _ => self.list(date, Item::note(text), row),
            }
            return self.leftovers(details, Some(date), row);
        }
        let is_about_a_bed = NIGHT.is_match(&kind)
            || kind == "base"
            || what.is_some_and(|it| {
                NIGHT.is_match(it) && (row.get(Column::Place).is_some() || row.get(Column::Bed).is_some())
            });
        if is_about_a_bed
            && let Some(name) = row
                .get(Column::Bed)
                .or(what.filter(|it| !NIGHT.is_match(it)))
                .or(row.get(Column::Place))
                .or(what)
        {
            let checks_out = what
                .and_then(|it| BEFORE_A_BED.captures(it)?.get(1))
                .is_some_and(|it| it.as_str().eq_ignore_ascii_case("out"));
            if checks_out && details.end.is_none() {
                details.end = details.start.take();
            }
            return self.bed(name, details, kind != "base" && !checks_out, date, row);
        }

        let rest = details.for_the_rest();
        let mut details = Some(details);

        let mut what = what.or(row.get(Column::Place).filter(|_| !row.has_column(Column::Part)));
        if let Some((ends, mode)) = journey(row) {
            // On a row for a whole day, the activities are not about the journey.
            let is_about_it = |what: &str| {
                what.contains(ends[1])
                    || cells::mode(what).is_some()
                    || cells::mode(&kind).is_some()
                    || row.get(Column::Start).is_some()
            };
            let title = what.take_if(|it| is_about_it(it) || row.get(Column::What).is_none());
            self.journey(ends, mode, title, details.take().unwrap_or_else(|| rest.for_the_rest()), date, row);
        }
        let parts = row.all(Column::Part).map(|(heading, cell)| (Some(heading.text.as_str()), cell));
        for (part, cell) in what.map(|cell| (None, cell)).into_iter().chain(parts) {
            let is_one = date.is_none() || details.as_ref().is_some_and(|it| it.start.is_some());
            for line in if is_one { vec![cell] } else { cell.lines().collect() } {
                let line = LINE
                    .captures(line)
                    .filter(|_| !is_one && cell.contains('\n'))
                    .map_or((None, line), |it| (it.get(1), it.get(2).map_or(line, |it| it.as_str())));
                if !line.1.trim().is_empty() {
                    let times = line.0.and_then(|it| cells::times(it.as_str()));
                    self.visit(
                        line.1.trim(),
                        part,
                        times,
                        details.take().unwrap_or_else(|| rest.for_the_rest()),
                        date,
                        row,
                    );
                }
            }
        }
        if let Some(name) = row.get(Column::Bed) {
            let mut own = details.take().unwrap_or_else(|| rest.for_the_rest());
            own.cost = self.cost(row, Column::BedCost, &mut own.private).or(own.cost);
            self.bed(name, own, true, date, row);
        }
        details.into_iter().for_each(|details| self.leftovers(details, date, row));
    }

    /// Keeps what a row says that has no stop or route to say it of.
    fn leftovers(&mut self, details: Details, date: Option<Date>, row: &Row) {
        let is_text = |column: Column| {
            use Column::{Choice, Date, Day, Kind, Mark, Note, Private, Visibility, What};
            !matches!(column, Date | Day | Kind | What | Note | Choice | Mark | Private | Visibility)
        };
        let cells =
            row.headings.iter().zip(&row.cells).filter(|(it, cell)| is_text(it.column) && !cell.is_empty());
        let mut private: Vec<String> =
            cells.map(|(heading, cell)| format!("{}: {cell}", heading.text)).collect();
        // A cell that could not be read is among the notes already.
        private.retain(|cell| !details.notes.contains(cell));
        match (parts::note(details.notes), date) {
            (Some(note), Some(date)) if details.visibility.is_none() => {
                self.list(date, Item::note(note), row)
            }
            (note, _) => private.extend(note),
        }
        if !private.is_empty() {
            *self.unread.entry("a row that names nothing".to_owned()).or_default() += 1;
            let when = date.map(|date| format!("{date}: ")).unwrap_or_default();
            append(&mut self.builder.trip.private_note, [when + &private.join("; ")]);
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
        mut details: Details,
        date: Option<Date>,
        row: &Row,
    ) {
        if let Some((start, end)) = times {
            (details.start, details.end) =
                (Some(start.stated(date, &details.clock)), end.map(|it| it.stated(date, &details.clock)));
        }
        let kind = part.or(row.get(Column::Kind));
        let cat = kind.and_then(cells::choice::<Category>);
        match (part, kind) {
            (Some(part), _) if cat.is_none() => details.notes.insert(0, part.to_owned()),
            (None, Some(kind)) if cat.is_none() => details.private.push(format!("Kind: {kind}")),
            _ => {}
        }
        details.private.extend(
            row.get(Column::Mode).filter(|_| journey(row).is_none()).map(|mode| format!("Mode: {mode}")),
        );
        let goal = if cat == Some(Category::Food) {
            "Meal"
        } else if date.is_some() {
            "Activity"
        } else {
            "Sight"
        };
        let mut stop = parts::stop(name, goal, cat, row.span);
        stop.origin = self.origin(date, name);
        details.into_stop(&mut stop);
        let id = self.add(stop);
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
        for (date, Listed { mut items, beds }) in std::mem::take(&mut self.days) {
            let last_place = items
                .iter()
                .rev()
                .find_map(|(item, choice, _)| item.listing().filter(|_| choice.is_none()))
                .map(|it| it.id.clone());
            let is_away = beds.iter().all(|(bed, _)| Some(bed) != last_place.as_ref());
            items.extend(
                beds.into_iter().filter(|_| is_away).map(|(bed, span)| (Item::stop(bed), None, span)),
            );

            for group in items.chunk_by(|a, b| a.1.is_some() && a.1 == b.1) {
                let (first, choice, span) = group[0].clone();
                let pick = choice.map(|text| {
                    text.split(' ').next().and_then(|it| it.parse().ok()).unwrap_or(1).clamp(1, group.len())
                });
                let options = || group.iter().map(|(item, ..)| item.clone()).collect();
                let item = pick
                    .and_then(Pick::new)
                    .map_or(first, |pick| Item::Flex(Flex { pick, ..Flex::new(options()) }));
                self.builder.list(date, Order::Next, item, span);
            }
        }
        let source = self.source;
        if has_no_dates {
            let day = source.options.start.unwrap_or(Itinerary::NO_DATE);
            self.builder.day(day, Span::at(0));
            if !source.is_for_merging() {
                source.notice("the places are on no day");
            }
        }

        let mut unread: Vec<String> =
            self.unread.iter().map(|(name, count)| format!("{name} ({count})")).collect();
        unread.extend(
            (!table.asides.is_empty()).then(|| format!("lines across the sheet ({})", table.asides.len())),
        );
        unread.sort();
        if !unread.is_empty() {
            source.notice(format!("kept as text in a note: {}", unread.join(", ")));
        }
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
