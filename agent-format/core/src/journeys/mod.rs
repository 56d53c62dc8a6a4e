//! Writing what the timetables say into a trip's routes. `spec/timetables.md` has the terms.

mod look_up;

use std::collections::HashMap;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};

pub(crate) use look_up::Lookup;

use crate::model::{Connection, Duration, Hours, Itinerary, Mode, Need, Route};
use crate::timeline::Timeline;
use crate::world::Position;
use crate::world::timetables::{Timetables, Travel};

/// Each round settles one more journey of every day.
const MOST_ROUNDS: usize = 64;
pub(crate) const NOTE: &str = "Estimated from the timetable; check it on the day.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// The timetables cannot say.
    Unknown,
    Runs,
    /// It takes longer than the route allows.
    TooSlow,
    NoService,
}

/// What became of one listing of a route.
#[derive(Clone, Debug)]
pub struct Looked {
    pub route: usize,
    pub date: Date,
    pub fate: Fate,
    pub message: String,
    pub journey: Option<Connection>,
    /// From the time at which the plan begins the route, if it says.
    length: Option<SignedDuration>,
}

pub fn travel(trip: &Itinerary) -> Travel {
    let (timeline, request) = (Timeline::new(trip), trip.request.as_ref());
    let is_avoided = |mode: &Mode| request.is_some_and(|it| it.without.iter().any(|it| it == mode.as_str()));
    Travel {
        places: trip.stops.iter().filter_map(|stop| timeline.catalogue.position(stop)).collect(),
        is_step_free: request.is_some_and(|it| it.needs.iter().any(|need| need == Need::Wheelchair.as_str())),
        without: [Mode::Bus, Mode::Train, Mode::Ferry].into_iter().filter(is_avoided).collect(),
    }
}

fn hours(length: SignedDuration) -> Option<Hours> {
    Hours::from_minutes(length.as_mins().max(1).into())
}

/// From when it was looked up for, and from when it sets out.
fn lengths(journey: &Connection) -> Option<[SignedDuration; 2]> {
    let [at, dep, arr] = [journey.at.local()?, journey.dep.local()?, journey.arr.local()?];
    Some([arr.duration_since(at.min(dep)), arr.duration_since(dep)])
}

/// Whether a route's `min` is a guess of ours or an earlier journey's time, and so no word of the traveller's.
pub(crate) fn has_our_min(route: &Route) -> bool {
    let Some(min) = route.dur.as_ref().and_then(|dur| dur.min) else { return true };
    route.note.as_ref().is_some_and(|note| note.starts_with("Estimated "))
        || route.journeys.iter().filter_map(lengths).any(|[whole, _]| hours(whole) == Some(min))
}

/// Takes away the journeys whose times the plan no longer has. Their waits go out of `min` too.
pub fn drop_stale(trip: &mut Itinerary) {
    while trip.routes.iter().any(|route| !route.journeys.is_empty()) {
        let stale = Timeline::new(trip).stale_journeys();
        for &(route, own) in stale.iter().rev() {
            let route = &mut trip.routes[route];
            let lengths = lengths(&route.journeys.remove(own)).map(|it| it.map(hours));
            if let Some((dur, [whole, net])) =
                route.dur.as_mut().zip(lengths).filter(|_| route.journeys.is_empty())
            {
                dur.min = if dur.min == whole { net } else { dur.min };
            }
        }
        if stale.is_empty() {
            return;
        }
    }
}

/// Takes away the journeys of the routes that now go another way.
pub fn drop_diverted(old: &Itinerary, new: &mut Itinerary) {
    let way = |trip: &Itinerary, route: &Route| {
        (
            route.mode,
            [&route.from, &route.to].map(|id| trip.stop(id.as_str())?.coord.as_ref().map(Position::of)),
        )
    };
    for before in old.routes.iter().filter(|it| !it.journeys.is_empty()) {
        let is_diverted = new.route(before.id.as_str()).is_some_and(|it| way(new, it) != way(old, before));
        new.route_mut(before.id.as_str())
            .filter(|_| is_diverted)
            .into_iter()
            .for_each(|it| it.journeys.clear());
    }
}

/// Gives the routes of the days that are `wanted` their journeys. With `refresh`, even a `min` of the traveller's gives way.
pub fn write(
    trip: &mut Itinerary,
    timetables: &dyn Timetables,
    refresh: bool,
    wanted: impl Fn(usize) -> bool,
) -> Vec<Looked> {
    let are_ours: Vec<bool> = trip.routes.iter().map(|route| refresh || has_our_min(route)).collect();
    // By day and position, each with the time that it was for.
    let mut done: HashMap<(usize, usize), (Option<DateTime>, Looked)> = HashMap::new();
    for _ in 0..MOST_ROUNDS {
        let (timeline, mut new) = (Timeline::new(trip), Vec::new());
        for (number, day) in timeline.days.iter().enumerate().filter(|(number, _)| wanted(*number)) {
            let mut is_in_doubt = false;
            for (position, entry) in
                day.entries.iter().enumerate().filter(|(_, it)| !it.subject.is_called_off())
            {
                let Some(leg) = entry.subject.leg().filter(|leg| leg.route.mode.is_public()) else {
                    continue;
                };
                let time = day.time_to_travel(entry).map(|it| it.0);
                let is_done =
                    done.get(&(number, position)).is_some_and(|it| it.0 == time.map(|it| it.local()));
                // An inferred time waits for the journeys before it.
                if !is_done && (!is_in_doubt || time.is_some_and(|it| it.is_stated())) {
                    let looked = look_up::entry(&timeline, day, entry, leg, timetables);
                    done.insert((number, position), (time.map(|it| it.local()), looked));
                    new.push((number, position));
                    is_in_doubt = true;
                }
            }
        }
        if new.is_empty() {
            break;
        }
        for (time, looked) in new.iter().map(|key| &done[key]).filter(|it| it.1.fate != Fate::Unknown) {
            let lengths = done.values().filter(|it| it.1.route == looked.route).filter_map(|it| it.1.length);
            let least = lengths.min().filter(|_| are_ours[looked.route]);
            put(&mut trip.routes[looked.route], *time, looked.journey.clone(), least);
        }
    }
    drop_stale(trip);
    let mut done = Vec::from_iter(done);
    done.sort_by_key(|(key, _)| *key);
    done.into_iter().map(|(_, (_, looked))| looked).collect()
}

fn put(
    route: &mut Route,
    time: Option<DateTime>,
    journey: Option<Connection>,
    least: Option<SignedDuration>,
) {
    route.journeys.retain(|it| it.at.local() != time || Some(it) == journey.as_ref());
    let Some(journey) = journey else { return };
    if !route.journeys.contains(&journey) {
        route.journeys.push(journey);
        route.journeys.sort_by_key(|it| it.at.local());
    }
    let max = route.dur.as_ref().and_then(|dur| dur.max);
    if let Some(min) =
        least.and_then(hours).filter(|min| max.is_none_or(|max| min.duration() <= max.duration()))
    {
        route.dur.get_or_insert_with(Duration::default).min = Some(min);
    }
    if route
        .note
        .as_ref()
        .is_some_and(|note| note.starts_with("Estimated ") && note.ends_with("before you go."))
    {
        route.note = Some(NOTE.to_owned());
    }
}
