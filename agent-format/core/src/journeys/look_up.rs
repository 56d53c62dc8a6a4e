//! What the timetables say of one listing of a route. What they cannot know is never a fault.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::{Fate, Looked};

use crate::model::{Connection, Day, Mode, StatedTime, Stop};
use crate::timeline::durations::spoken;
use crate::timeline::{Entry, Leg, TimedDay, Timeline};
use crate::words;
use crate::world::sun::noon;
use crate::world::timetables::{DEAD_OF_NIGHT, Found, Passage, Timetables, travel_date};
use crate::world::{Position, areas};

const MINUTE: SignedDuration = SignedDuration::from_mins(1);
/// One vehicle fewer is worth arriving this much later.
const A_BOARDING: SignedDuration = SignedDuration::from_mins(4);
/// A later start is tried so often, to shorten the waits on the way.
const MOST_LATER_STARTS: usize = 10;
/// A journey that is late by no more than this still keeps a route's own `arr` or `max`.
const GRACE: SignedDuration = SignedDuration::from_mins(5);

/// The way between two stops, with their clocks.
pub(crate) struct Lookup<'t> {
    pub timetables: &'t dyn Timetables,
    pub passage: Passage,
    pub zones: [TimeZone; 2],
    /// The feeds that serve it.
    names: String,
}

impl<'t> Lookup<'t> {
    pub fn new<'a>(
        timeline: &Timeline<'a>,
        day: &'a Day,
        ends: [&'a Stop; 2],
        mode: Mode,
        timetables: &'t dyn Timetables,
    ) -> Result<Self, &'static str> {
        let [from, to] = ends.map(|stop| timeline.catalogue.position(stop));
        let (from, to) = from.zip(to).ok_or("one of its stops has no position")?;
        let passage = Passage { ends: [from, to], mode };
        let names = timetables
            .serving(passage)
            .filter(|_| from != to)
            .ok_or("no timetable here serves both its ends; another operator may")?;
        let zone = |stop, position: Position| {
            let given = timeline.catalogue.zone(day, stop).cloned();
            Some(given.or_else(|| areas::local_zone(position, None, noon(day.date)))?.rules().clone())
        };
        let (here, there) = zone(ends[0], from).zip(zone(ends[1], to)).ok_or("its zone is not known")?;
        Ok(Self { timetables, passage, zones: [here, there], names })
    }

    fn at(&self, time: Timestamp) -> ZonedDateTime {
        time.to_zoned_datetime(self.zones[0].clone())
    }

    fn dawn(&self, date: Date) -> ZonedDateTime {
        self.at(self.zones[0].to_timestamp(date.to_datetime(DEAD_OF_NIGHT)).unwrap_or(noon(date)))
    }

    /// Only transit may be walked instead.
    pub fn walk(&self) -> Option<SignedDuration> {
        self.timetables.walk(self.passage).filter(|_| self.passage.mode == Mode::Transit)
    }

    /// Whether the feeds are what joins the two ends, so that a day without a journey has none. They are if they have one
    /// on this date, or are sure of it and have one within a week.
    pub fn is_joined(&self, date: Date) -> bool {
        let dates = std::iter::successors(Some(date), |date| date.tomorrow().ok());
        let count = if self.timetables.are_sure(self.passage, date) { 8 } else { 1 };
        dates.take(count).any(|date| self.timetables.quickest(self.passage, &self.dawn(date)).is_some())
    }

    /// That a walk is best can only be said on a date whose vehicles are known.
    fn on_foot(&self, leaves: Timestamp) -> Option<Found> {
        let (arrives, date) = (leaves.checked_add(self.walk()?).ok()?, travel_date(&self.at(leaves)));
        let when = if self.timetables.are_sure(self.passage, date) {
            "this time"
        } else {
            "this time of a typical week"
        };
        self.is_joined(date).then_some(())?;
        let connection =
            Connection { note: Some(format!("Walking is best at {when}.")), ..Connection::default() };
        Some(Found {
            leaves,
            arrives,
            boards: leaves,
            leeway: SignedDuration::ZERO,
            boardings: 0,
            connection,
        })
    }

    /// The journey with the least bother. It is later than the quickest only if it still arrives by `due`.
    fn best(&self, start: Timestamp, due: Timestamp) -> Option<Found> {
        let mut all = self.timetables.journeys(self.passage, &self.at(start));
        all.extend(self.on_foot(start));
        let due = due.max(all.iter().map(|it| it.arrives).min()?);
        all.retain(|it| it.arrives <= due);
        let mut best = all
            .into_iter()
            .min_by_key(|it| (it.arrives.as_duration() + A_BOARDING * it.boardings, it.boardings))?;
        for _ in 0..if best.boardings > 1 { MOST_LATER_STARTS } else { 0 } {
            let later =
                self.timetables.journeys(self.passage, &self.at(best.leaves.checked_add(MINUTE).ok()?));
            let Some(later) =
                later.into_iter().find(|it| it.arrives <= best.arrives && it.boardings <= best.boardings)
            else {
                break;
            };
            best = later;
        }
        Some(best)
    }

    /// The last journey of a date that arrives by `due`.
    fn last(&self, date: Date, due: Timestamp) -> Option<Found> {
        let first = |minutes: i32| {
            self.at(self.dawn(date).timestamp().saturating_add(MINUTE * minutes).unwrap_or(due))
        };
        let is_in_time = |minutes: &i32| {
            travel_date(&first(*minutes)) == date
                && self.timetables.journeys(self.passage, &first(*minutes)).iter().any(|it| it.arrives <= due)
        };
        let count = Vec::from_iter(0..25 * 60).partition_point(is_in_time) as i32;
        let all = self.timetables.journeys(self.passage, &first((count > 0).then_some(count - 1)?));
        all.into_iter().find(|it| it.arrives <= due)
    }

    fn clock(&self, found: &Found) -> String {
        self.at(found.boards).strftime("%H:%M").to_string()
    }

    pub fn after_the_last(&self, date: Date) -> String {
        match self.last(date, Timestamp::MAX) {
            Some(last) => format!("the last departure by {} is at {}", self.names, self.clock(&last)),
            None => format!("{} has no service there on {}", self.names, words::spoken_date(date)),
        }
    }

    /// The vehicle that leaves at this time, or that one sets out for then. Otherwise those around it, if the feeds have a direct one.
    fn vehicle(&self, dep: Timestamp, date: Date) -> Result<Found, Option<String>> {
        let is_it = |it: &Found| {
            let leeway = it.leeway + MINUTE;
            it.leaves.duration_since(dep) <= leeway && dep.duration_since(it.boards) <= leeway
        };
        let direct = |date: Date| self.timetables.departures(self.passage, &self.dawn(date));
        let all = direct(date);
        let nearest = all.iter().filter(|it| is_it(it)).min_by_key(|it| it.boards.duration_since(dep).abs());
        let with_changes = || {
            let starts =
                [0, 5, 10, 20, 30].into_iter().filter_map(|walk| dep.checked_sub(MINUTE * walk).ok());
            starts.flat_map(|start| self.timetables.journeys(self.passage, &self.at(start))).find(is_it)
        };
        if let Some(found) = nearest.cloned().or_else(with_changes) {
            return Ok(found);
        }
        let (mode, mut week) =
            (self.passage.mode, std::iter::successors(Some(date), |date| date.tomorrow().ok()).take(8));
        let (before, after) = all.split_at(all.partition_point(|it| it.boards < dep));
        let lack = format!("{} has no {mode} there at {}", self.names, self.at(dep).strftime("%H:%M"));
        Err(match (before.last().map(|it| self.clock(it)), after.first().map(|it| self.clock(it))) {
            (None, None) => week
                .any(|date| !direct(date).is_empty())
                .then(|| format!("{} has no {mode} there on {}", self.names, words::spoken_date(date))),
            (Some(last), None) => Some(format!("{lack}; the last is at {last}")),
            (None, Some(first)) => Some(format!("{lack}; the first is at {first}")),
            (Some(before), Some(after)) => Some(format!("{lack}; the nearest are at {before} and {after}")),
        })
    }

    /// `Err(None)` if the feeds do not join its ends.
    fn journey<'a>(
        &self,
        day: &TimedDay<'a>,
        entry: &Entry<'a>,
        time: Timestamp,
        is_its_end: bool,
    ) -> Result<Found, Option<String>> {
        let date = travel_date(&self.at(time));
        if is_its_end {
            let on_foot = self.walk().and_then(|walk| self.on_foot(time.checked_sub(walk).ok()?));
            let all = self.last(date, time).into_iter().chain(on_foot);
            let best = all.max_by_key(|it| it.leaves.as_duration() - A_BOARDING * it.boardings);
            let by = time.to_zoned_datetime(self.zones[1].clone()).strftime("%H:%M");
            return best.ok_or_else(|| {
                self.is_joined(date).then(|| format!("{} has nothing that is there by {by}", self.names))
            });
        }
        if self.passage.mode != Mode::Transit && entry.start.as_ref().is_some_and(|it| it.is_stated()) {
            return self.vehicle(time, date);
        }
        self.best(time, self.due(day, entry))
            .ok_or_else(|| self.is_joined(date).then(|| self.after_the_last(date)))
    }

    /// By when a route can end without holding up the rest of its day.
    fn due<'a>(&self, day: &TimedDay<'a>, entry: &Entry<'a>) -> Timestamp {
        let next = day.after(entry).next();
        let mut stated = [Some(&entry.end), next.map(|it| &it.start)]
            .into_iter()
            .flatten()
            .flatten()
            .filter(|it| it.is_stated());
        let has_its_hour = |it: &Entry<'a>| {
            it.has_stated_time()
                || !it.options.is_empty()
                || it.subject.stop().is_some_and(|it| it.hours.is_some())
                || it.subject.leg().is_some_and(|it| it.route.mode.is_public())
        };
        let by_the_rest = if day.after(entry).any(has_its_hour) { Timestamp::MIN } else { Timestamp::MAX };
        stated.next().and_then(|it| self.zones[1].to_timestamp(it.local()).ok()).unwrap_or(by_the_rest)
    }

    /// Its own times are whole minutes that hold it.
    fn written(&self, found: Found, at: jiff::civil::DateTime) -> Option<Connection> {
        let local = |side: usize, seconds: i64| {
            StatedTime::dated(
                self.zones[side].to_datetime(Timestamp::from_second(seconds - seconds.rem_euclid(60)).ok()?),
                None,
            )
        };
        let (dep, arr) = (local(0, found.leaves.as_second())?, local(1, found.arrives.as_second() + 59)?);
        Some(Connection { at: StatedTime::dated(at, None)?, dep, arr, ..found.connection })
    }
}

pub(super) fn entry<'a>(
    timeline: &Timeline<'a>,
    day: &TimedDay<'a>,
    entry: &Entry<'a>,
    leg: Leg<'a>,
    timetables: &dyn Timetables,
) -> Looked {
    let route = timeline.trip.routes.element_offset(leg.route).unwrap_or(0);
    let looked = |fate, message: String| Looked {
        route,
        date: day.day.date,
        fate,
        message,
        journey: None,
        length: None,
    };
    let unknown = |message: &str| looked(Fate::Unknown, message.to_owned());
    let ends = leg.from.zip(leg.to).ok_or("one of its stops is not known");
    let lookup =
        match ends.and_then(|ends| Lookup::new(timeline, day.day, ends.into(), leg.route.mode, timetables)) {
            Ok(lookup) => lookup,
            Err(why) => return unknown(why),
        };
    let time = day.time_to_travel(entry).and_then(|(moment, is_its_end)| {
        let floating = || lookup.zones[usize::from(is_its_end)].to_timestamp(moment.local()).ok();
        Some((moment, moment.instant().or_else(floating)?, is_its_end))
    });
    let Some((moment, time, is_its_end)) = time else {
        return unknown("the plan does not say when it is travelled");
    };
    let is_booked = entry.subject.is_booked();
    if is_booked && (is_its_end || !moment.is_stated()) {
        return unknown("it is booked, and does not say when it leaves");
    }
    let found = match lookup.journey(day, entry, time, is_its_end) {
        Ok(found) => found,
        Err(None) => {
            return unknown(
                "the timetables here have no such way between its ends on that date; another operator may",
            );
        }
        Err(Some(lack)) if !timetables.are_sure(lookup.passage, travel_date(&lookup.at(time))) => {
            return unknown(&format!("the timetable does not reach this date; in a typical week {lack}"));
        }
        Err(Some(lack)) if is_booked => {
            return unknown(&format!("it is booked, so another operator may run it; {lack}"));
        }
        Err(Some(lack)) => return looked(Fate::NoService, lack),
    };
    let (net, arrives) = (found.arrives.duration_since(found.leaves), found.arrives);
    let Some(journey) = lookup.written(found, moment.local()) else {
        return unknown("its date is out of range");
    };
    let arrival = journey.arr.local().and_then(|it| lookup.zones[1].to_timestamp(it).ok()).unwrap_or(arrives);
    let mut message = words::rides(&journey)
        .iter()
        .map(|it| it.trim_end_matches('.').to_owned() + ". ")
        .collect::<String>();
    message += &format!("There at {}", journey.arr.time().strftime("%H:%M"));

    let stated = entry.end.as_ref().filter(|it| it.is_stated());
    let max = leg.route.dur.as_ref().and_then(|dur| dur.max).map(|it| it.duration());
    let too_slow = match (stated, max) {
        (Some(end), _) if journey.arr.local().is_some_and(|it| it.duration_since(end.local()) > GRACE) => {
            Some(format!("its `arr` is {}", end.clock()))
        }
        (_, Some(max)) if net > max + GRACE => Some(format!("its `max` is {}", spoken(max))),
        _ => None,
    };
    let is_a_fault = too_slow.is_some()
        && !is_booked
        && timetables.are_sure(lookup.passage, travel_date(&lookup.at(time)));
    message.extend(too_slow.map(|it| format!(", but {it}")));
    // Two stated times say how long it takes.
    let length = if is_its_end {
        super::lengths(&journey).map(|it| it[1])
    } else {
        Some(arrival.duration_since(time))
    };
    let length = length.filter(|_| stated.is_none());
    Looked {
        journey: Some(journey),
        length,
        ..looked(if is_a_fault { Fate::TooSlow } else { Fate::Runs }, message)
    }
}
