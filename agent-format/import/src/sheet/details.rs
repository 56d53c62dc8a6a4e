//! What a row says besides its name and its day. The first stop or route of a row takes it.

use jiff::civil::Date;

use super::cells::{self, CellTime, Clock, NoPrice};
use super::columns::Column;
use super::items::Reader;
use super::table::Row;
use crate::parts;
use oitin_core::model::record::Spans;
use oitin_core::model::{
    Amount, Booking, Coord, Cost, Duration, Origin, Route, StatedTime, Status, Stop, Url, Visibility,
};

#[derive(Default)]
pub(super) struct Details {
    pub start: Option<StatedTime>,
    pub end: Option<StatedTime>,
    /// The date on which it ends, if that is a later one.
    pub until: Option<Date>,
    pub clock: Clock,
    pub end_clock: Clock,
    pub visibility: Option<Visibility>,
    pub notes: Vec<String>,
    cost: Option<Cost>,
    private: Vec<String>,
    dur: Option<Duration>,
    url: Option<Url>,
    status: Option<Status>,
    reference: Option<String>,
    who: Vec<String>,
}

impl Reader<'_> {
    fn cost(&mut self, row: &Row, column: Column, private: &mut Vec<String>) -> Option<Cost> {
        let known = self.source.known().map_or(&[][..], |trip| &trip.currencies);
        let of_the_trip = |sign: char| {
            let written_so: Vec<_> = known.iter().filter(|currency| currency.is_written(sign)).collect();
            if let [only] = written_so[..] { Some(*only) } else { None }
        };
        // A price that is merged over several rows is paid once.
        row.take_with(column, |_, cell| cell.is_merged.then_some(()));
        let (amt, price, text) = row.take_with(column, |heading, cell| {
            let price = cells::price(cell, row.currency(heading), heading.digits);
            if matches!(price, Err(NoPrice::TwoReadings)) {
                self.left.in_doubt.push(cell.text.clone());
            }
            // Prices with two signs cannot be added up under no currency.
            let counts = |sign: char| of_the_trip(sign).is_some() || *self.sign.get_or_insert(sign) == sign;
            let price = price.ok().filter(|it| it.sign.is_none_or(counts))?;
            Some((Amount::new(price.amount)?, price, &cell.text))
        })?;
        private.extend(price.is_partial.then(|| format!("Price: {text}")));
        row.take_as(Column::Currency, |cell| cells::currency(cell).filter(|it| Some(*it) == price.currency));
        // In a trip, a price with no currency would be in the trip's own.
        let by_sign =
            price.sign.filter(|_| !known.is_empty()).map(|sign| of_the_trip(sign).unwrap_or_default());
        Some(Cost { amt, cur: price.currency.or(by_sign), spans: Spans::at(row.span), ..Cost::default() })
    }

    /// What tells a row from the others when the sheet is merged again.
    pub fn origin(&mut self, date: Option<Date>, name: &str) -> Option<Origin> {
        let uid = date.map_or(name.to_owned(), |date| format!("{date} {name}"));
        let count = self.origins.entry(uid.clone()).or_default();
        *count += 1;
        parts::origin(self.format, Some(if *count > 1 { format!("{uid} {count}") } else { uid }))
    }

    /// `prices` are the columns that may hold its price, the likeliest first.
    pub fn details(&mut self, row: &Row, date: Option<Date>, prices: &[Column]) -> Details {
        let mut notes = Vec::new();
        // Who goes and on which clock hold for everything in the row.
        let zone =
            |column: Column| row.take_as(column, Clock::read).or_else(|| Clock::read(row.get(column)?));
        let clock = zone(Column::Zone).unwrap_or_default();
        let end_clock = zone(Column::EndZone).unwrap_or(clock.clone());
        let who = row.take(Column::Who).or(row.get(Column::Who)).unwrap_or_default();
        let who = who.split([';', ',', '&']).map(str::trim).filter(|it| !it.is_empty());

        let (start, end) = self.clocks.take(row, date, &mut notes);
        let until = row
            .until
            .as_ref()
            .zip(date)
            .and_then(|(until, date)| until.last_date(date).filter(|it| *it > date));
        let days_later = until.zip(date).map(|(until, date)| (until - date).get_days());
        let end = end.map(|end| CellTime { days_later: days_later.unwrap_or(end.days_later), ..end });
        let mut dur = row.take_with(Column::Duration, |heading, cell| {
            let with_its_unit = || parts::duration(&format!("{} {}", cell.text, heading.unit?), row.span);
            parts::duration(&cell.text, row.span).or_else(with_its_unit)
        });
        dur.iter_mut().for_each(|dur| dur.max = dur.max.filter(|max| Some(*max) != dur.min));
        // "After dinner" is of use to whoever reads the plan.
        notes.extend(
            [Column::Start, Column::End, Column::Duration].into_iter().filter_map(|it| row.take_labelled(it)),
        );
        notes.extend(row.take_all(Column::Note));

        let mut private: Vec<String> = row.take_all(Column::PrivateNote).collect();
        let linked = || {
            let link = |column: Column| row.cell(column)?.1.link.as_ref()?.parse().ok();
            [Column::Link, Column::What, Column::Place]
                .into_iter()
                .find_map(link)
                .filter(|_| self.subject.is_none())
        };
        Details {
            start: start.map(|it| it.stated(date, &clock)),
            end: end.map(|it| it.stated(date, &end_clock)),
            url: row.take_as(Column::Link, |cell| cell.parse().ok()).or_else(linked),
            cost: prices.iter().find_map(|column| self.cost(row, *column, &mut private)),
            visibility: row.visibility(),
            status: row.take_as(Column::Status, cells::status).flatten(),
            reference: row.take(Column::Reference).map(str::to_owned),
            who: who.map(str::to_owned).collect(),
            until,
            clock,
            end_clock,
            dur,
            notes,
            private,
        }
    }
}

pub(super) fn take_position(row: &Row) -> Option<Coord> {
    let [lat, lng] = [Column::Lat, Column::Lng].map(|it| row.get(it).unwrap_or_default().replace(',', "."));
    let coord = parts::position(&lat, &lng, row.span);
    let is_none = [lat, lng].iter().all(|it| it.parse() == Ok(0.0));
    row.take_as(Column::Lat, |_| (coord.is_some() || is_none).then(|| row.get(Column::Lng)))?;
    row.take(Column::Lng);
    coord
}

fn take_address(row: &Row) -> Option<String> {
    let parts: Vec<&str> =
        [Column::Address, Column::Town].into_iter().filter_map(|it| row.take(it)).collect();
    Some(parts.join(", ")).filter(|it| !it.is_empty())
}

impl Details {
    /// An end that is days away goes into the note, as other things will happen before it.
    pub fn note_a_far_end(&mut self, date: Option<Date>) {
        let Some((until, date)) = self.until.zip(date) else { return };
        let is_within_a_day = self.start.as_ref().zip(self.end.as_ref()).is_some_and(|(start, end)| {
            until.to_datetime(end.time()).duration_since(date.to_datetime(start.time())).as_hours() < 24
        });
        if !is_within_a_day {
            let time =
                self.end.take().map(|end| end.time().strftime(", %H:%M").to_string()).unwrap_or_default();
            self.notes.insert(0, format!("Until {}{time}", until.strftime("%-d %B")));
        }
    }

    pub fn into_stop(mut self, stop: &mut Stop, row: &Row) {
        stop.venue = row.take(Column::Place).filter(|venue| !stop.name.contains(venue)).map(str::to_owned);
        stop.hours = row.take_as(Column::Hours, |cell| cell.parse().ok());
        self.notes.extend(row.take_labelled(Column::Hours));
        (stop.arr, stop.dep, stop.tz, stop.dur) = (self.start, self.end, self.clock.zone, self.dur);
        (stop.addr, stop.coord, stop.url) = (take_address(row), take_position(row), self.url);
        (stop.cost, stop.status, stop.visibility, stop.who) =
            (self.cost, self.status, self.visibility, self.who);
        (stop.note, stop.private_note) = (parts::note(self.notes), parts::note(self.private));
        stop.booking = parts::booking(Booking { reference: self.reference, ..Booking::default() });
    }

    pub fn into_route(mut self, route: &mut Route, number: Option<&str>, row: &Row) {
        let whereabouts = row.take(Column::Place).map(str::to_owned).into_iter().chain(take_address(row));
        self.notes.extend(whereabouts);
        self.notes.extend(
            self.until.filter(|_| self.end.is_none()).map(|it| it.strftime("Until %-d %B").to_string()),
        );
        (route.dep, route.arr, route.dur, route.url) = (self.start, self.end, self.dur, self.url);
        (route.cost, route.status, route.visibility, route.who) =
            (self.cost, self.status, self.visibility, self.who);
        (route.note, route.private_note) = (parts::note(self.notes), parts::note(self.private));
        route.booking = parts::booking(Booking {
            reference: self.reference,
            number: number.map(str::to_owned),
            ..Booking::default()
        });
    }
}
