//! Where each night is spent, and the stays that the nights add up to.

use std::collections::HashSet;
use std::ops::Range;

use jiff::SignedDuration;
use jiff::civil::{Date, Time, time};

use super::clock::{DAWN, day_after};
use super::moment::{Frame, Moment};
use super::{Entry, Leg, Subject, TimedDay};
use crate::model::{Category, Itinerary, Key, Mode, StatedTime, Stop};

/// Whoever is still under way at this hour has not slept in a bed.
const DEAD_OF_NIGHT: Time = time(4, 0, 0, 0);
/// Shorter journeys at that hour are early starts or late returns.
const SHORTEST_NIGHT: SignedDuration = SignedDuration::from_hours(3);

/// Where the night after a day is spent.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Night<'a> {
    /// At this accommodation.
    At(&'a Stop),
    /// On this journey.
    Travelling(Leg<'a>),
    /// The trip does not say.
    Unknown,
}

impl<'a> Night<'a> {
    /// The accommodation, if the night is spent at one.
    pub fn stop(self) -> Option<&'a Stop> {
        if let Self::At(stop) = self { Some(stop) } else { None }
    }
}

/// Consecutive nights at one accommodation.
#[derive(Debug)]
#[non_exhaustive]
pub struct Stay<'a> {
    /// The accommodation.
    pub stop: &'a Stop,
    /// The days whose nights these are, as indices. Empty if the trip only checks in or out.
    pub days: Range<usize>,
    /// Its `arr`, on the first night.
    pub check_in: Option<Moment>,
    /// Its `dep`, after the last night.
    pub check_out: Option<Moment>,
}

/// The places that a day passes through, in order, flex blocks aside.
fn places<'a>(day: &TimedDay<'a>) -> Vec<&'a Stop> {
    let ends = |entry: &Entry<'a>| match entry.subject {
        Subject::Route(leg) => [leg.from, leg.to],
        subject => [subject.stop(), None],
    };
    day.happening().flat_map(ends).flatten().collect()
}

fn overnight_journey<'a>(day: &TimedDay<'a>) -> Option<Leg<'a>> {
    let dead_of_night = day_after(day.day.date).to_datetime(DEAD_OF_NIGHT);
    day.happening().find_map(|entry| {
        let (start, end) = entry.start.as_ref().zip(entry.end.as_ref())?;
        let is_long = end.since(start).is_none_or(|length| length >= SHORTEST_NIGHT);
        if is_long && start.local() < dead_of_night && end.local() >= dead_of_night {
            entry.subject.leg()
        } else {
            None
        }
    })
}

fn checks_in_after_midnight(stop: &Stop) -> bool {
    stop.arr.as_ref().is_some_and(|arr| arr.time() < DAWN)
}

/// Whether this is accommodation whose own dates, if it has any, include the night after `date`.
fn is_bed_on(stop: &Stop, date: Date) -> bool {
    let dated = |time: &Option<StatedTime>| time.as_ref().and_then(StatedTime::date);
    let is_late = checks_in_after_midnight(stop);
    stop.is_accommodation()
        && !Subject::Stop(stop).is_called_off()
        && dated(&stop.dep).is_none_or(|check_out| date < check_out)
        && dated(&stop.arr).is_none_or(|check_in| check_in <= if is_late { day_after(date) } else { date })
}

fn bed<'a>(day: &TimedDay<'a>, next: Option<&TimedDay<'a>>) -> Option<&'a Stop> {
    let is_bed = |stop: &&Stop| is_bed_on(stop, day.day.date);
    let visited = places(day);
    let ends_at = visited.last().copied();
    let next_starts_at = || places(next?).first().copied();
    let last_listed = || {
        let bed = day.happening().filter_map(|entry| entry.subject.stop()).rfind(is_bed)?;
        let last_there = visited.iter().rposition(|stop| std::ptr::eq(*stop, bed))?;
        let only_set_out = visited[..last_there].iter().all(|stop| std::ptr::eq(*stop, bed));
        let after = day
            .happening()
            .rev()
            .take_while(|entry| entry.subject.stop().is_none_or(|stop| !std::ptr::eq(stop, bed)));
        let flies_away = after.filter_map(|entry| entry.subject.leg()).any(|leg| leg.route.mode == Mode::Fly);
        let goes_home = next.is_none() && ends_at.is_some_and(|stop| stop.cat == Some(Category::Transport));
        (!only_set_out && !flies_away && !goes_home).then_some(bed)
    };
    ends_at.filter(is_bed).or_else(|| next_starts_at().filter(is_bed)).or_else(last_listed)
}

pub(super) fn assign(days: &mut [TimedDay<'_>]) {
    for index in 0..days.len() {
        let day = &days[index];
        let next = days.get(index + 1);
        // Across the date line a date comes twice, and has one night.
        let repeats = next.is_some_and(|next| next.day.date == day.day.date);
        let night = overnight_journey(day)
            .map(Night::Travelling)
            .or_else(|| bed(day, next).filter(|_| !repeats).map(Night::At));
        days[index].night = night.unwrap_or(Night::Unknown);
    }
}

pub(super) fn stays<'a>(trip: &Itinerary, days: &[TimedDay<'a>]) -> Vec<Stay<'a>> {
    let mut stays: Vec<Stay<'a>> = Vec::new();
    let stay = |stop, days| Stay { stop, days, check_in: None, check_out: None };
    for (index, stop) in days.iter().enumerate().filter_map(|(index, day)| Some((index, day.night.stop()?))) {
        match stays.last_mut() {
            Some(last) if std::ptr::eq(last.stop, stop) && last.days.end == index => last.days.end += 1,
            _ => stays.push(stay(stop, index..index + 1)),
        }
    }
    let mut seen: HashSet<&str> = stays.iter().map(|stay| stay.stop.id.as_str()).collect();
    for (index, day) in days.iter().enumerate() {
        let beds = day
            .entries
            .iter()
            .filter_map(|entry| entry.subject.stop())
            .filter(|stop| stop.is_accommodation());
        stays.extend(
            beds.filter(|stop| (stop.arr.is_some() || stop.dep.is_some()) && seen.insert(stop.id.as_str()))
                .map(|stop| stay(stop, index..index)),
        );
    }
    stays.sort_by_key(|stay| (stay.days.start, stay.days.end));

    // A date-time names one check-in or check-out, however many stays there are.
    let mut used: HashSet<(&str, Key)> = HashSet::new();
    for stay in &mut stays {
        let stop = stay.stop;
        let has_nights = !stay.days.is_empty();
        let first = days[stay.days.start].day;
        let last = days[stay.days.end.max(stay.days.start + 1) - 1].day;
        let mut resolve = |field: Key, time: &Option<StatedTime>, day, date: Date| {
            let time = time
                .as_ref()
                .filter(|time| time.date().is_none() || used.insert((stop.id.as_str(), field)))?;
            Some(Frame::of(trip, day, Some(stop)).stated(time, date, stop.tz.is_some(), None))
        };
        let is_after_midnight = has_nights && checks_in_after_midnight(stop);
        let only_leaves =
            !has_nights && stop.dep.is_some() && stop.arr.as_ref().is_some_and(|arr| arr.date().is_none());
        stay.check_in = resolve(
            Key::Arr,
            &stop.arr,
            first,
            if is_after_midnight { day_after(first.date) } else { first.date },
        )
        .filter(|_| !only_leaves);
        stay.check_out =
            resolve(Key::Dep, &stop.dep, last, if has_nights { day_after(last.date) } else { last.date });
    }
    stays
}
