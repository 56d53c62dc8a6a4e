//! One self-contained page. The template escapes every value.

mod backdrop;
mod map;
mod regions;
mod survey;

use std::collections::{BTreeMap, HashMap};

use askama::Template;

use super::agenda::stays::StayCard;
use super::agenda::{Agenda, Purpose, Row, Topic};
use super::geo;
use super::sheet::{self, Block, Layout};
use map::Map;
use oitin_core::diagnostic::Notices;
use oitin_core::model::{Id, MAP_CREDIT, Stop};
use oitin_core::sensitive::contacts::{digits, phone_numbers};
use oitin_core::timeline::{Entry, Subject};
use oitin_core::world::scenery::Scenery;
use survey::Survey;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    agenda: &'a Agenda<'a>,
    /// One for each region.
    overview: Vec<Map>,
    /// For each day, one for each region.
    maps: Vec<Vec<Map>>,
    /// The number of each stop on the maps.
    numbers: HashMap<&'a Id, usize>,
    stays: Vec<StayCard<'a>>,
    /// For each day's index and each bed that night, the index of its stay.
    stay_indices: HashMap<(usize, &'a Id), usize>,
    /// That of the scenery, unless the trip has it already.
    credit: Option<&'static str>,
}

/// The layouts that are a plain document.
#[derive(Template)]
#[template(path = "sheet.html")]
struct Sheet<'a> {
    title: &'a str,
    blocks: Vec<Block>,
}

pub(super) fn write(
    agenda: &Agenda<'_>,
    layout: Layout,
    scenery: Option<&dyn Scenery>,
    notices: &mut Notices,
) -> String {
    if layout != Layout::Days {
        return Sheet { title: &agenda.title, blocks: sheet::blocks(agenda, layout) }
            .render()
            .unwrap_or_default()
            + "\n";
    }
    let timeline = agenda.timeline;
    let mut numbers = HashMap::new();
    for stop in timeline.entries().flat_map(|(_, entry)| placed_stops(entry)) {
        let next = numbers.len() + 1;
        numbers.entry(&stop.id).or_insert(next);
    }
    let (regions, survey) = (regions::of_stops(timeline), Survey::new(timeline, scenery));
    let draw = |entries: Vec<&Entry<'_>>, least_stops: usize| {
        let mut parts: BTreeMap<usize, (BTreeMap<usize, &Stop>, Vec<_>)> = BTreeMap::new();
        for entry in entries {
            for (stop, region) in placed_stops(entry).filter_map(|stop| Some((stop, regions.get(&stop.id)?)))
            {
                parts.entry(*region).or_default().0.insert(numbers[&stop.id], stop);
            }
            if let Some(leg) = entry.subject.leg().filter(|_| !entry.subject.is_called_off())
                && let Some((region, ends)) = regions.get(&leg.route.from).zip(geo::ends(leg))
                && regions.get(&leg.route.to) == Some(region)
            {
                parts
                    .entry(*region)
                    .or_default()
                    .1
                    .push((leg.route.mode, survey.path(leg).unwrap_or_else(|| geo::great_circle(ends))));
            }
        }
        parts
            .into_values()
            .filter_map(|(stops, legs)| Map::new(stops, legs, least_stops, &survey))
            .collect::<Vec<Map>>()
    };
    let overview = draw(timeline.entries().map(|(_, entry)| entry).collect(), 1);
    let has_day_maps = timeline.days.len() > 1;
    let maps = timeline
        .days
        .iter()
        .map(|day| {
            draw(day.entries.iter().flat_map(Entry::with_options).filter(|_| has_day_maps).collect(), 2)
        })
        .collect();
    notices
        .extend(survey.lack.take().map(|why| format!("some of the page's maps have no streets, as {why}")));
    let credit = (survey.is_used() && timeline.trip.map_credit().is_none()).then_some(MAP_CREDIT);
    let stays = agenda.stays();
    let nights = stays
        .iter()
        .enumerate()
        .flat_map(|(index, stay)| stay.days.clone().map(move |day| ((day, stay.id), index)));
    let stay_indices = nights.collect();
    // Rendering to a string fails only if a value's own `Display` does.
    Page { agenda, overview, maps, numbers, stays, stay_indices, credit }.render().unwrap_or_default() + "\n"
}

fn placed_stops<'a>(entry: &Entry<'a>) -> impl Iterator<Item = &'a Stop> + use<'a> {
    let leg = entry.subject.leg();
    let is_on = !entry.subject.is_called_off();
    let stops = [entry.subject.stop(), leg.and_then(|leg| leg.from), leg.and_then(|leg| leg.to)];
    stops.into_iter().flatten().filter(move |stop| is_on && stop.coord.is_some())
}

impl Page<'_> {
    fn number(&self, row: &Row<'_>) -> Option<usize> {
        self.numbers
            .get(
                &row.subject
                    .stop()
                    .or(row.subject.leg().filter(|_| row.purpose == Purpose::Arrival).and_then(|leg| leg.to))?
                    .id,
            )
            .copied()
    }

    /// The stays of the night after the day with this number, each with its index.
    fn stays_of(&self, day: &usize) -> Vec<(usize, &StayCard<'_>)> {
        let beds = self.agenda.timeline.days[day - 1].beds();
        beds.filter_map(|bed| self.stay_indices.get(&(day - 1, &bed.id)))
            .map(|index| (*index, &self.stays[*index]))
            .collect()
    }

    /// For a check-out, the index of its stay.
    fn stay_left(&self, row: &Row<'_>, day: &usize) -> Option<usize> {
        let bed = row.subject.stop().filter(|_| row.purpose == Purpose::CheckOut)?;
        self.stay_indices.get(&(day.checked_sub(2)?, &bed.id)).copied()
    }

    /// The label and the anchor of each link that is always on the screen.
    fn shortcuts(&self) -> Vec<(&'static str, String)> {
        let find = |label, topics: &[Topic]| {
            let index = topics
                .iter()
                .find_map(|topic| self.agenda.sections.iter().position(|it| it.topic == *topic))?;
            Some((label, format!("section-{index}")))
        };
        let links = [
            Some(("Days", "days".to_owned())),
            self.stays.first().map(|_| ("Stays", "stay-0".to_owned())),
            find("To book", &[Topic::ToBook]),
            find("Costs", &[Topic::Costs, Topic::Spent]),
            find("Contacts", &[Topic::Contacts, Topic::Travellers]),
        ];
        links.into_iter().flatten().collect()
    }

    /// A text in pieces, each with the number to dial if it is a phone number. One without a country code counts only
    /// if the trip gives it as a phone number, as a ticket's looks the same.
    fn dialled<'t>(&self, text: &'t str) -> Vec<(&'t str, Option<String>)> {
        let trip = self.agenda.timeline.trip;
        let known = || {
            trip.people
                .iter()
                .map(|it| &it.phone)
                .chain(trip.contacts.iter().map(|it| &it.phone))
                .take(100)
                .flatten()
        };
        let mut numbers = phone_numbers(text, |_| false);
        numbers.retain(|range| text[range.clone()].starts_with('+'));
        numbers.extend(
            known()
                .filter(|it| !it.contains('*') && digits(it).len() > 2)
                .filter_map(|it| text.rfind(it.as_str()).map(|at| at..at + it.len())),
        );
        numbers.sort_by_key(|range| range.start);
        let mut pieces = Vec::new();
        let mut copied = 0;
        for range in numbers {
            let Some(before) = text.get(copied..range.start) else { continue };
            let number = &text[range.clone()];
            let plus = if number.starts_with('+') { "+" } else { "" };
            pieces.extend([
                (before, None),
                (number, Some(format!("{plus}{}", digits(&number.replace("(0)", ""))))),
            ]);
            copied = range.end;
        }
        pieces.push((&text[copied..], None));
        pieces
    }

    /// A title in pieces, each of which runs in its own direction. The arrow between two names always points right.
    fn isolated<'t>(&self, row: &'t Row<'_>) -> Vec<(&'t str, &'t str)> {
        let Some((how, ends)) = row.title.split_once(": ").filter(|_| row.is_route()) else {
            return vec![("", &row.title)];
        };
        let (from, to) = ends.split_once(" → ").unwrap_or((ends, ""));
        [("", how), (": ", from), (" → ", to)].into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }

    fn class(&self, row: &Row<'_>) -> &'static str {
        match row.subject {
            _ if row.purpose == Purpose::FreeTime => "free",
            _ if row.purpose != Purpose::Item => "route",
            Subject::Route(_) => "route",
            Subject::Note(_) => "remark",
            Subject::Flex(_) => "choice",
            _ => "stop",
        }
    }
}
