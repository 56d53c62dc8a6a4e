//! What a row says besides its name and its day. A cell that cannot be read is kept as text.

use jiff::civil::Date;

use super::cells::{self, Clock};
use super::columns::Column;
use super::items::Reader;
use super::table::Row;
use crate::parts;
use oitin_core::diagnostic::wording::quoted;
use oitin_core::model::record::Spans;
use oitin_core::model::{
    Amount, Booking, Coord, Cost, Duration, OpeningHours, Origin, Route, StatedTime, Status, Stop, Url,
    Visibility,
};

#[derive(Default)]
pub(super) struct Details {
    pub start: Option<StatedTime>,
    pub end: Option<StatedTime>,
    pub clock: Clock,
    pub end_clock: Clock,
    pub cost: Option<Cost>,
    pub visibility: Option<Visibility>,
    pub notes: Vec<String>,
    pub private: Vec<String>,
    dur: Option<Duration>,
    venue: Option<String>,
    addr: Option<String>,
    coord: Option<Coord>,
    url: Option<Url>,
    hours: Option<OpeningHours>,
    status: Option<Status>,
    reference: Option<String>,
    who: Vec<String>,
}

impl Reader<'_> {
    /// What `read` makes of a column's cell. If that is nothing, the cell goes to `texts`.
    fn cell<T>(
        &mut self,
        row: &Row,
        column: Column,
        texts: &mut Vec<String>,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        let (heading, cell) = row.all(column).next()?;
        let value = read(cell);
        if value.is_none() {
            *self.unread.entry(format!("cells of {}", quoted(&heading.text))).or_default() += 1;
            texts.push(format!("{}: {cell}", heading.text));
        }
        value
    }

    pub fn cost(&mut self, row: &Row, column: Column, private: &mut Vec<String>) -> Option<Cost> {
        let (own, mut sign) = (row.currency(column), self.sign);
        // Prices with two signs cannot be added up under no currency.
        let known = self.source.known().map_or(&[][..], |trip| &trip.currencies);
        let of_the_trip = |sign: char| {
            let written_so: Vec<_> = known.iter().filter(|currency| currency.is_written(sign)).collect();
            if let [only] = written_so[..] { Some(*only) } else { None }
        };
        let counts = |price: &cells::Price| {
            own.is_some()
                || price.sign.is_none_or(|it| of_the_trip(it).is_some() || *sign.get_or_insert(it) == it)
        };
        let (amt, price) = self.cell(row, column, private, |cell| {
            let price = cells::price(cell).filter(counts)?;
            Some((Amount::new(price.amount)?, price))
        })?;
        self.sign = sign;
        let unknown = row.get(Column::Currency).filter(|_| own.is_none());
        if price.is_partial || unknown.is_some() {
            private.push(
                format!("Price: {} {}", row.get(column)?, unknown.unwrap_or_default()).trim_end().to_owned(),
            );
        }
        // In a trip, a price with no currency would be in the trip's own.
        let by_sign =
            price.sign.filter(|_| !known.is_empty()).map(|sign| of_the_trip(sign).unwrap_or_default());
        Some(Cost {
            amt,
            cur: price.currency.or(own).or(by_sign),
            spans: Spans::at(row.span),
            ..Cost::default()
        })
    }

    /// What tells a row from the others when the sheet is merged again.
    pub fn origin(&mut self, date: Option<Date>, name: &str) -> Option<Origin> {
        let uid = date.map_or(name.to_owned(), |date| format!("{date} {name}"));
        let count = self.origins.entry(uid.clone()).or_default();
        *count += 1;
        parts::origin(self.format, Some(if *count > 1 { format!("{uid} {count}") } else { uid }))
    }
}

impl Details {
    pub fn read(row: &Row, date: Option<Date>, reader: &mut Reader<'_>) -> Self {
        let (mut notes, mut private) = (Vec::new(), Vec::new());
        let text = |column: Column| row.get(column).map(str::to_owned);
        let clock = reader.cell(row, Column::Zone, &mut private, Clock::read).unwrap_or_default();
        let end_clock = reader.cell(row, Column::EndZone, &mut private, Clock::read).unwrap_or(clock.clone());
        // A time may stand beside the date, or under "From" and "To".
        let (beside_the_date, unread): (Vec<_>, Vec<_>) =
            row.when_else.iter().partition(|it| cells::times(it).is_some());
        private.extend(unread.into_iter().cloned());
        let elsewhere =
            beside_the_date.first().map(|it| it.as_str()).or(row.get(Column::From)).and_then(cells::times);
        let times = reader.cell(row, Column::Start, &mut notes, cells::times).or(elsewhere);
        let end = reader
            .cell(row, Column::End, &mut notes, cells::times)
            .or(row.get(Column::To).and_then(cells::times));
        let end = end.map(|(end, _)| end).or(times.and_then(|(_, end)| end));

        let mut dur = reader.cell(row, Column::Duration, &mut notes, |cell| parts::duration(cell, row.span));
        dur.iter_mut().for_each(|dur| dur.max = dur.max.filter(|max| Some(*max) != dur.min));
        let lng = row.get(Column::Lng).unwrap_or_default().replace(',', ".");
        let is_no_position =
            [row.get(Column::Lat), Some(&lng)].iter().all(|it| it.is_some_and(|it| it.parse() == Ok(0.0)));
        let position = |lat: &str| {
            parts::position(&lat.replace(',', "."), &lng, row.span)
                .map(Some)
                .or(is_no_position.then_some(None))
        };
        let coord = reader.cell(row, Column::Lat, &mut private, position).flatten();
        notes.extend(row.all(Column::Note).map(|(_, cell)| cell.to_owned()));
        private.extend(row.all(Column::PrivateNote).map(|(_, cell)| cell.to_owned()));
        private.extend(
            row.all(Column::Unknown).map(|(heading, cell)| {
                format!("{}: {cell}", heading.text).trim_start_matches(": ").to_owned()
            }),
        );
        let addr = [Column::Address, Column::Town]
            .into_iter()
            .filter_map(|it| row.get(it))
            .collect::<Vec<_>>()
            .join(", ");
        let who = row
            .get(Column::Who)
            .unwrap_or_default()
            .split([';', ',', '&'])
            .map(str::trim)
            .filter(|it| !it.is_empty());
        Self {
            start: times.map(|(start, _)| start.stated(date, &clock)),
            end: end.map(|end| end.stated(date, &end_clock)),
            cost: reader.cost(row, Column::Cost, &mut private),
            visibility: row.visibility(),
            status: reader.cell(row, Column::Status, &mut private, cells::status).flatten(),
            url: reader.cell(row, Column::Link, &mut private, |cell| cell.parse().ok()),
            hours: reader.cell(row, Column::Hours, &mut notes, |cell| cell.parse().ok()),
            venue: text(Column::Place),
            addr: Some(addr).filter(|it| !it.is_empty()),
            reference: text(Column::Reference),
            who: who.map(str::to_owned).collect(),
            clock,
            end_clock,
            dur,
            coord,
            notes,
            private,
        }
    }

    /// What holds for everything else in its row too.
    pub fn for_the_rest(&self) -> Self {
        Self {
            visibility: self.visibility,
            who: self.who.clone(),
            clock: self.clock.clone(),
            ..Self::default()
        }
    }

    pub fn into_stop(self, stop: &mut Stop) {
        stop.venue = self.venue.filter(|venue| !stop.name.contains(venue));
        (stop.arr, stop.dep, stop.tz, stop.dur) = (self.start, self.end, self.clock.zone, self.dur);
        (stop.addr, stop.coord, stop.url, stop.hours) = (self.addr, self.coord, self.url, self.hours);
        (stop.cost, stop.status, stop.visibility, stop.who) =
            (self.cost, self.status, self.visibility, self.who);
        (stop.note, stop.private_note) = (parts::note(self.notes), parts::note(self.private));
        stop.booking = parts::booking(Booking { reference: self.reference, ..Booking::default() });
    }

    pub fn into_route(mut self, route: &mut Route, number: Option<&str>) {
        self.notes.extend(self.venue.into_iter().chain(self.addr).filter(|it| !it.contains('→')));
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
