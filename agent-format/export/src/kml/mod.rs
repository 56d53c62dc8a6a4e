//! KML 2.2 for My Maps and Organic Maps: a folder of places for each day, or for a few days of a long trip.

use std::collections::HashSet;

use askama::Template;

use super::agenda::About;
use super::geo::{Placed, placed};
use oitin_core::diagnostic::Notices;
use oitin_core::model::Stop;
use oitin_core::timeline::{Moment, Subject, Timeline};
use oitin_core::words::plain;

/// My Maps takes no more folders than this.
const MOST_LAYERS: usize = 10;

#[derive(Template)]
#[template(path = "map.kml", escape = "html")]
struct Map {
    name: String,
    description: Vec<String>,
    folders: Vec<(String, Vec<Placemark>)>,
}

struct Placemark {
    name: String,
    /// Lines of text. A map reads them as HTML, so they are escaped twice.
    description: Vec<String>,
    address: Option<String>,
    coordinates: String,
    /// Its day, where its folder has several.
    day: Option<String>,
}

fn placemark(stop: &Stop, start: Option<&Moment>, placed: &Placed<'_>) -> Option<Placemark> {
    let coord = stop.coord.as_ref()?;
    let About { goal, addr, note, link, .. } = About::of(Subject::Stop(stop), None);
    let time = start.filter(|it| it.is_stated()).map(Moment::clock);
    Some(Placemark {
        name: placed.marked(&stop.name, Subject::Stop(stop)),
        address: addr.clone(),
        description: [time, goal, note, addr, link].iter().flatten().map(|line| plain(line)).collect(),
        day: None,
        coordinates: format!("{},{}", coord.lng, coord.lat),
    })
}

pub(super) fn write(timeline: &Timeline<'_>, notices: &mut Notices) -> String {
    let (trip, mut on_a_day, mut days) = (timeline.trip, HashSet::new(), Vec::new());
    let placed = placed(timeline, notices);
    for (number, day) in (1..).zip(&timeline.days) {
        let entries = || day.entries.iter().flat_map(|entry| entry.with_options());
        let places =
            entries().flat_map(|entry| [entry.first_place(), entry.last_place()]).flatten().chain(day.beds());
        let mut seen = HashSet::new();
        let marks = places.filter(|stop| seen.insert(&stop.id)).filter_map(|stop| {
            let visit =
                entries().take(200).find(|entry| entry.subject.stop().is_some_and(|it| it.id == stop.id));
            placemark(stop, visit.and_then(|entry| entry.start.as_ref()), &placed)
        });
        let title = day.day.note.as_deref().map(|note| format!(": {}", plain(note))).unwrap_or_default();
        days.push((
            number,
            format!("Day {number}, {}{title}", day.day.date.strftime("%a %-d %b %Y")),
            marks.collect::<Vec<_>>(),
        ));
        on_a_day.extend(seen);
    }
    let others = placed.stops.iter().filter(|(stop, _)| !on_a_day.contains(&stop.id));
    let others: Vec<Placemark> = others.filter_map(|(stop, _)| placemark(stop, None, &placed)).collect();
    days.retain(|(_, _, marks)| !marks.is_empty());
    let mut folders = layers(days, MOST_LAYERS - usize::from(!others.is_empty()));
    folders.extend((!others.is_empty()).then_some(("Other places".to_owned(), others)));
    let description = trip.summary.as_deref().into_iter().chain(trip.map_credit()).map(plain).collect();
    Map { name: plain(&trip.name), description, folders }.render().unwrap_or_default() + "\n"
}

/// The days, each with its number and its name, in no more than `most` folders.
fn layers(mut days: Vec<(usize, String, Vec<Placemark>)>, most: usize) -> Vec<(String, Vec<Placemark>)> {
    let mut folders = Vec::new();
    while !days.is_empty() {
        let mut group: Vec<_> = days.drain(..days.len().div_ceil(most - folders.len())).collect();
        let name = match &group[..] {
            [(first, ..), .., (last, ..)] => format!("Days {first} to {last}"),
            _ => std::mem::take(&mut group[0].1),
        };
        let of_their_day = |(_, day, marks): (usize, String, Vec<Placemark>)| {
            marks
                .into_iter()
                .map(move |mark| Placemark { day: Some(day.clone()).filter(|it| !it.is_empty()), ..mark })
        };
        folders.push((name, group.into_iter().flat_map(of_their_day).collect()));
    }
    folders
}
