//! A row that is a journey, as a route and the stops at its ends.

use jiff::civil::Date;

use super::{Reader, Subject};
use crate::parts::{self, split_route};
use crate::sheet::cells;
use crate::sheet::columns::Column;
use crate::sheet::details::take_position;
use crate::sheet::table::Row;
use oitin_core::model::record::Spans;
use oitin_core::model::{Item, Mode, Route, Stop};
use oitin_core::world::Airport;

impl Reader<'_> {
    /// Adds the row's journey, if it has one.
    pub(super) fn journey(&mut self, row: &Row, date: Option<Date>) {
        let Some((ends, mode)) = journey(row) else { return };
        // On a row for a whole day, the activities are not about the journey.
        let is_about_it = |what: &str| {
            what.contains(ends[1])
                || [Some(what), row.get(Column::Kind)]
                    .into_iter()
                    .flatten()
                    .any(|it| cells::mode(it).is_some())
                || row.get(Column::Start).is_some()
        };
        let named_in = if row.get(Column::What).is_some() { Column::What } else { Column::Place };
        let title = row.take_with(named_in, |_, it| {
            Some(it.text.as_str()).filter(|it| named_in == Column::Place || is_about_it(it))
        });
        for column in [Column::From, Column::To] {
            row.take_as(column, |cell| ends.contains(&cell).then_some(()));
        }
        for column in [Column::Mode, Column::Kind] {
            row.take_as(column, |cell| cells::choice::<Mode>(cell).filter(|it| *it == mode));
        }
        row.take_as(Column::Place, |cell| split_route(cell).filter(|it| *it == ends).map(|_| ()));

        let mut details = self.details(row, date, &[Column::Cost]);
        let zones = [details.clock.zone.clone(), details.end_clock.zone.clone()];
        let [from, to] = [0, 1].map(|side| {
            let zone = &zones[side];
            // Only a bed is one stop for all its rows. Any other end is new, as the next row may give it times.
            let is_the_end = |known: &&mut Stop| {
                (zone.is_none() || known.tz == *zone) && (side == 0 || known.is_accommodation())
            };
            self.reached = None;
            self.known(ends[side]).filter(is_the_end).map(|known| known.id.clone()).unwrap_or_else(|| {
                let id = self.add(Stop {
                    tz: zone.clone(),
                    visibility: details.visibility,
                    // A journey's position is where it leads.
                    coord: (side == 1).then(|| take_position(row)).flatten(),
                    ..parts::terminal(ends[side], mode, row.span)
                });
                self.reached = Some(id.clone());
                id
            })
        });
        let number = title.and_then(service_number);
        details.notes.splice(..0, title.filter(|title| says_more(title, ends, number)).map(str::to_owned));
        let mut route = Route { from, to, mode, spans: Spans::at(row.span), ..Route::default() };
        route.origin = self.origin(date, &ends.join(" "));
        details.into_route(&mut route, number, row);
        self.subject.get_or_insert(Subject::Route(self.builder.trip.routes.len()));
        let id = self.builder.add_route(route);
        date.into_iter().for_each(|date| self.list(date, Item::route(id.clone()), row));
    }
}

/// Whether a title has other words than the journey's ends, its mode and its number.
fn says_more(title: &str, ends: [&str; 2], number: Option<&str>) -> bool {
    let rest =
        ends.into_iter().chain(number).fold(title.to_owned(), |rest, known| rest.replacen(known, " ", 1));
    let mut words = rest.split(|c: char| !c.is_alphanumeric());
    words.any(|word| !matches!(word, "" | "from" | "to" | "Travel") && cells::choice::<Mode>(word).is_none())
}

/// The two ends of a row that is a journey, and its mode.
fn journey(row: &Row) -> Option<([&str; 2], Mode)> {
    let what =
        row.get(Column::What).or(row.get(Column::Place)).filter(|it| !it.contains('\n')).unwrap_or_default();
    let stated = [Column::Mode, Column::Kind].into_iter().find_map(|it| cells::mode(row.get(it)?));
    let (first_word, after_it) = what.split_once(' ').unwrap_or_default();
    let named = cells::choice::<Mode>(first_word);
    let in_columns = row.get(Column::From).zip(row.get(Column::To));
    let in_its_title = || {
        let ends = if named.is_some() { after_it } else { what };
        let ends = ends.split_once(": ").map_or(ends, |(_, ends)| ends);
        let ends = split_route(ends.strip_prefix("from ").unwrap_or(ends))?;
        // "Back" and "the Discoveries" are no names, where names have capitals.
        let are_names =
            !what.contains(char::is_uppercase) || !ends.iter().any(|end| end.starts_with(char::is_lowercase));
        match what.matches('→').count() + what.matches("->").count() {
            0 => (stated.or(named).is_some() && what.contains(" to ") && are_names).then_some(ends),
            1 => Some(ends),
            _ => None,
        }
    };
    let ends = in_columns.map(<[&str; 2]>::from).or_else(in_its_title)?;
    let mode = stated.or(named).or(in_columns.and_then(|_| cells::mode(what))).unwrap_or(Mode::Other);
    let is_flown = matches!(mode, Mode::Other | Mode::Transit)
        && ends.iter().all(|end| Airport::with_code(end).is_some());
    Some((ends, if is_flown { Mode::Fly } else { mode }))
}

/// The `UA512` of `Flight UA512: SFO → ORD`.
fn service_number(title: &str) -> Option<&str> {
    let (_, number) = title.split_once(':')?.0.split_once(' ')?;
    number.contains(|c: char| c.is_ascii_digit()).then_some(number)
}
