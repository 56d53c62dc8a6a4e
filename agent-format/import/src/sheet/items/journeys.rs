//! A row that is a journey, as a route and the stops at its ends.

use jiff::civil::Date;

use super::Reader;
use crate::parts::{self, split_route};
use crate::sheet::cells;
use crate::sheet::columns::Column;
use crate::sheet::details::Details;
use crate::sheet::table::Row;
use oitin_core::model::record::Spans;
use oitin_core::model::{Item, Mode, Route, Stop};

impl Reader<'_> {
    pub(super) fn journey(
        &mut self,
        ends: [&str; 2],
        mode: Mode,
        title: Option<&str>,
        mut details: Details,
        date: Option<Date>,
        row: &Row,
    ) {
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
                    ..parts::terminal(ends[side], mode, row.span)
                });
                self.reached = Some(id.clone());
                id
            })
        });
        details.notes.splice(..0, title.filter(|title| !title.contains(ends[1])).map(str::to_owned));
        let mut route = Route { from, to, mode, spans: Spans::at(row.span), ..Route::default() };
        route.origin = self.origin(date, &ends.join(" "));
        details.into_route(&mut route, title.and_then(service_number));
        let id = self.builder.add_route(route);
        date.into_iter().for_each(|date| self.list(date, Item::route(id.clone()), row));
    }
}

/// The two ends of a row that is a journey, and its mode.
pub(super) fn journey(row: &Row) -> Option<([&str; 2], Mode)> {
    let what =
        row.get(Column::What).or(row.get(Column::Place)).filter(|it| !it.contains('\n')).unwrap_or_default();
    let stated = [Column::Mode, Column::Kind].into_iter().find_map(|it| cells::mode(row.get(it)?));
    let (first_word, after_it) = what.split_once(' ').unwrap_or_default();
    let named = cells::choice::<Mode>(first_word);
    let in_columns =
        row.get(Column::From).zip(row.get(Column::To)).filter(|(from, _)| cells::times(from).is_none());
    let in_its_title = || {
        let is_one = what.matches('→').count() + what.matches("->").count() == 1
            || (stated.or(named).is_some() && !what.contains('→'));
        let ends = if named.is_some() { after_it } else { what };
        let ends = ends.split_once(": ").map_or(ends, |(_, ends)| ends);
        split_route(ends.strip_prefix("from ").unwrap_or(ends))
            .filter(|_| is_one && (what.contains(['→', '>']) || what.contains(" to ")))
    };
    let ends = in_columns.map(<[&str; 2]>::from).or_else(in_its_title)?;
    Some((ends, stated.or(named).or(in_columns.and_then(|_| cells::mode(what))).unwrap_or(Mode::Other)))
}

/// The `UA512` of `Flight UA512: SFO → ORD`.
fn service_number(title: &str) -> Option<&str> {
    let (_, number) = title.split_once(':')?.0.split_once(' ')?;
    number.contains(|c: char| c.is_ascii_digit()).then_some(number)
}
