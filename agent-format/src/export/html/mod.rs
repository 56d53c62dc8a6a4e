//! One self-contained page. The template escapes every value.

mod map;

use std::collections::HashMap;

use askama::Template;

use super::agenda::{Agenda, Row};
use super::geo;
use crate::model::{Id, Stop};
use crate::timeline::{Entry, Subject};
use map::Map;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    agenda: &'a Agenda<'a>,
    overview: Option<Map>,
    /// One for each day.
    maps: Vec<Option<Map>>,
    /// The number of each stop on the maps.
    numbers: HashMap<&'a Id, usize>,
}

pub(super) fn write(agenda: &Agenda<'_>) -> String {
    let timeline = agenda.timeline;
    let mut numbers = HashMap::new();
    for stop in timeline.entries().flat_map(|(_, entry)| placed_stops(entry)) {
        let next = numbers.len() + 1;
        numbers.entry(&stop.id).or_insert(next);
    }
    let draw = |entries: Vec<&Entry<'_>>, least_stops: usize| {
        let stops =
            entries.iter().flat_map(|entry| placed_stops(entry)).map(|stop| (numbers[&stop.id], stop));
        let legs = entries
            .iter()
            .filter(|entry| !entry.subject.is_called_off())
            .filter_map(|entry| entry.subject.leg());
        Map::new(
            stops.collect(),
            legs.filter_map(|leg| Some((leg.route.mode, geo::ends(leg)?))).collect(),
            least_stops,
        )
    };
    let has_day_maps = timeline.days.len() > 1;
    let maps = timeline
        .days
        .iter()
        .map(|day| {
            draw(day.entries.iter().flat_map(Entry::with_options).filter(|_| has_day_maps).collect(), 2)
        })
        .collect();
    let overview = draw(timeline.entries().map(|(_, entry)| entry).collect(), 1);
    // Rendering to a string fails only if a value's own `Display` does.
    Page { agenda, overview, maps, numbers }.render().unwrap_or_default() + "\n"
}

fn placed_stops<'a>(entry: &Entry<'a>) -> impl Iterator<Item = &'a Stop> + use<'a> {
    let leg = entry.subject.leg();
    let is_on = !entry.subject.is_called_off();
    let stops = [entry.subject.stop(), leg.and_then(|leg| leg.from), leg.and_then(|leg| leg.to)];
    stops.into_iter().flatten().filter(move |stop| is_on && stop.coord.is_some())
}

impl Page<'_> {
    fn number(&self, row: &Row<'_>) -> Option<usize> {
        self.numbers.get(&row.subject.stop()?.id).copied()
    }

    fn class(&self, row: &Row<'_>) -> &'static str {
        match row.subject {
            Subject::Route(_) => "route",
            Subject::Note(_) => "remark",
            Subject::Flex(_) => "choice",
            _ => "stop",
        }
    }
}
