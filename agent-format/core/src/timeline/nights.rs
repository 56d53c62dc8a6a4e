//! Where each night is spent, and the stays that the nights add up to.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use jiff::SignedDuration;
use jiff::civil::{Date, Time, time};

use super::catalogue::Catalogue;
use super::clock::{DAWN, ONE_DAY, day_after};
use super::moment::{Frame, Moment};
use super::party::Party;
use super::{Entry, Leg, Subject, TimedDay};
use crate::model::{Category, Id, Itinerary, Key, Mode, StatedTime, Stop};

/// Whoever is still under way at this hour has not slept in a bed.
const DEAD_OF_NIGHT: Time = time(4, 0, 0, 0);
/// Shorter journeys at that hour are early starts or late returns.
const SHORTEST_NIGHT: SignedDuration = SignedDuration::from_hours(3);

/// Where the night after a day is spent.
#[derive(Clone, Copy, Debug)]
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

    fn is_same(self, other: Self) -> bool {
        match (self, other) {
            (Self::At(a), Self::At(b)) => a.id == b.id,
            (Self::Travelling(a), Self::Travelling(b)) => a.route.id == b.route.id,
            (a, b) => matches!((a, b), (Self::Unknown, Self::Unknown)),
        }
    }
}

/// Consecutive nights at one accommodation.
#[derive(Debug)]
pub struct Stay<'a> {
    /// The accommodation.
    pub stop: &'a Stop,
    /// The days whose nights these are, as indices. Empty if the trip only checks in or out.
    pub days: Range<usize>,
    /// How many nights it has, with those on dates that no day has.
    pub nights: usize,
    /// The morning after its last night.
    pub(super) until: Date,
    /// Its `arr`, on the first night.
    pub check_in: Option<Moment>,
    /// Its `dep`, after the last night.
    pub check_out: Option<Moment>,
}

/// The places that a group passes through on a day, in order, flex blocks aside.
fn places<'a>(day: &TimedDay<'a>, group: Party) -> Vec<&'a Stop> {
    let ends = |entry: &Entry<'a>| match entry.subject {
        Subject::Route(leg) => [leg.from, leg.to],
        subject => [subject.stop(), None],
    };
    day.happening_for(group).flat_map(ends).flatten().collect()
}

/// Whether this is a journey on which the night after `date` is spent.
pub(crate) fn is_overnight(entry: &Entry<'_>, date: Date) -> bool {
    let dead_of_night = day_after(date).to_datetime(DEAD_OF_NIGHT);
    entry.start.as_ref().zip(entry.end.as_ref()).is_some_and(|(start, end)| {
        let is_long = end.since(start).is_none_or(|length| length >= SHORTEST_NIGHT);
        entry.subject.leg().is_some()
            && is_long
            && start.local() < dead_of_night
            && end.local() >= dead_of_night
    })
}

/// Whether a day's last word on a bed is that it is left.
fn checks_out(day: &TimedDay<'_>, bed: &Stop, group: Party, is_last_day: bool) -> bool {
    let last = day.happening_for(group).rfind(|entry| entry.last_place().is_some());
    if last.and_then(|entry| entry.item.listing()).is_some_and(|own| own.dep.is_some() && own.id == bed.id) {
        return true;
    }
    let says_so = day.happening().any(|entry| match entry.subject {
        Subject::Note(text) => text.to_lowercase().replace(['-', ' '], "").contains("checkout"),
        _ => false,
    });
    let has_undated_dep = bed.dep.as_ref().is_some_and(|dep| dep.date().is_none());
    let has_dated_dep = bed.dep.is_some() && !has_undated_dep;
    is_last_day
        && !has_dated_dep
        && (has_undated_dep || says_so)
        && places(day, group).iter().all(|stop| stop.id == bed.id)
}

fn checks_in_after_midnight(stop: &Stop) -> bool {
    stop.arr.as_ref().is_some_and(|arr| arr.time() < DAWN)
}

/// The dates whose nights accommodation is booked for, if its `arr` and `dep` both have a date.
pub fn booked_nights(stop: &Stop) -> Option<Range<Date>> {
    let check_in = stop.arr.as_ref()?.date()?;
    let first = if checks_in_after_midnight(stop) && stop.arr.as_ref()?.time() != Time::midnight() {
        check_in.yesterday().ok()?
    } else {
        check_in
    };
    Some(first..stop.dep.as_ref()?.date()?)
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

fn bed<'a>(day: &TimedDay<'a>, next: Option<&TimedDay<'a>>, group: Party) -> Option<&'a Stop> {
    let is_bed = |stop: &&Stop| is_bed_on(stop, day.night_of);
    let visited = places(day, group);
    let ends_at = visited.last().copied();
    let next_starts_at = || places(next?, group).first().copied();
    let last_listed = || {
        let bed = day.happening_for(group).filter_map(|entry| entry.subject.stop()).rfind(is_bed)?;
        let last_there = visited.iter().rposition(|stop| std::ptr::eq(*stop, bed))?;
        let only_set_out = visited[..last_there].iter().all(|stop| std::ptr::eq(*stop, bed));
        let after = day
            .happening_for(group)
            .rev()
            .take_while(|entry| entry.subject.stop().is_none_or(|stop| !std::ptr::eq(stop, bed)));
        let flies_away = after.filter_map(|entry| entry.subject.leg()).any(|leg| leg.route.mode == Mode::Fly);
        let goes_home = next.is_none() && ends_at.is_some_and(|stop| stop.cat == Some(Category::Transport));
        (!only_set_out && !flies_away && !goes_home).then_some(bed)
    };
    ends_at.filter(is_bed).or_else(|| next_starts_at().filter(is_bed)).or_else(last_listed)
}

/// Whether a flight that leaves on `date` lands on the date before. The airports say what the clocks are.
fn lands_the_day_before(entry: &Entry<'_>, date: Date, catalogue: &Catalogue<'_>) -> Option<bool> {
    let leg = entry.subject.leg().filter(|leg| leg.route.mode == Mode::Fly)?;
    let (start, end) = entry.start.as_ref().zip(entry.end.as_ref())?;
    let zone = |stop: &Stop| stop.tz.clone().or_else(|| catalogue.airport(stop)?.zone());
    let left = || zone(leg.to?).zip(zone(leg.from?)?.rules().to_timestamp(start.local()).ok());
    let by_airports = left().map(|(there, instant)| there.rules().to_datetime(instant));
    Some(
        end.local().date() < date
            || by_airports.is_some_and(|left| left.date() < date && left.time() < end.local().time()),
    )
}

pub(super) fn assign(days: &mut [TimedDay<'_>], groups: &[Party], catalogue: &Catalogue<'_>) {
    for index in 0..days.len() {
        let date = days[index].day.date;
        let comes_twice = days.get(index + 1).is_some_and(|next| next.day.date == date);
        if comes_twice
            && days[index].happening().any(|entry| lands_the_day_before(entry, date, catalogue) == Some(true))
        {
            days[index].night_of = date.yesterday().unwrap_or(date);
        }
        let mut nights: Vec<(Night<'_>, Party)> = Vec::with_capacity(1);
        for group in groups {
            let night = night(days, index, *group);
            match nights.iter_mut().find(|(known, _)| known.is_same(night)) {
                Some((_, party)) => *party = party.and(*group),
                None => nights.push((night, *group)),
            }
        }
        let day = &mut days[index];
        day.night = nights
            .iter()
            .map(|(night, _)| *night)
            .find(|night| !matches!(night, Night::Unknown))
            .unwrap_or(Night::Unknown);
        day.nights = nights;
    }
}

fn night<'a>(days: &[TimedDay<'a>], index: usize, group: Party) -> Night<'a> {
    let day = &days[index];
    let next = days.get(index + 1);
    let journey = day.happening_for(group).find(|entry| is_overnight(entry, day.day.date));
    if let Some(leg) = journey.and_then(|entry| entry.subject.leg()) {
        return Night::Travelling(leg);
    }
    // Across the date line a date comes twice, and has one night.
    if next.is_some_and(|next| next.day.date == day.night_of) {
        return Night::Unknown;
    }
    let woke_at = |bed: &Stop| index > 0 && days[index - 1].beds().any(|last| last.id == bed.id);
    let is_left = |bed: &Stop| woke_at(bed) && checks_out(day, bed, group, next.is_none());
    bed(day, next, group).filter(|bed| !is_left(bed)).map_or(Night::Unknown, Night::At)
}

/// How many more nights are spent in the bed of a day, on dates that the trip then skips.
pub(super) fn skipped(days: &[TimedDay<'_>], index: usize, bed: &Stop) -> usize {
    let (morning, next) = (day_after(days[index].night_of), days.get(index + 1));
    let next_night = next.map(|next| next.night_of);
    if next_night.is_some_and(|date| date <= morning) {
        return 0;
    }
    let is_still_there = |next: &TimedDay<'_>| {
        let wakes_at = next.happening().find_map(Entry::first_place);
        wakes_at.into_iter().chain(next.beds()).any(|stop| stop.id == bed.id)
    };
    let is_away_for_days = days[index].happening().any(|entry| {
        let least = entry.subject.dur().and_then(|dur| dur.min);
        entry.subject.id() != Some(&bed.id) && least.is_some_and(|hours| hours.duration() >= ONE_DAY)
    });
    let until = match bed.dep.as_ref().and_then(StatedTime::date) {
        Some(check_out) => next_night.map_or(check_out, |date| date.min(check_out)),
        None if next.is_some_and(is_still_there) && !is_away_for_days => next_night.unwrap_or(morning),
        None => morning,
    };
    usize::try_from((until - morning).get_days()).unwrap_or(0)
}

pub(super) fn stays<'a>(trip: &Itinerary, days: &[TimedDay<'a>]) -> Vec<Stay<'a>> {
    let mut stays: Vec<Stay<'a>> = Vec::new();
    let stay = |stop, index: usize| Stay {
        stop,
        days: index..index,
        nights: 0,
        until: days[index].day.date,
        check_in: None,
        check_out: None,
    };
    let mut latest: HashMap<&Id, usize> = HashMap::new();
    for (index, day) in days.iter().enumerate() {
        for stop in day.beds() {
            let own = latest.get(&stop.id).copied().filter(|last| stays[*last].days.end == index);
            let own = own.unwrap_or_else(|| {
                latest.insert(&stop.id, stays.len());
                stays.push(stay(stop, index));
                stays.len() - 1
            });
            let nights = 1 + skipped(days, index, stop);
            stays[own].days.end += 1;
            stays[own].nights += nights;
            stays[own].until = day.night_of.saturating_add(jiff::Span::new().days(nights as i64));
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
                .map(|stop| stay(stop, index)),
        );
    }
    stays.sort_by_key(|stay| (stay.days.start, stay.days.end));

    // A date-time names one check-in or check-out, however many stays there are.
    let mut used: HashSet<(&str, Key)> = HashSet::new();
    for stay in &mut stays {
        let stop = stay.stop;
        let has_nights = !stay.days.is_empty();
        let (first, first_night) = (days[stay.days.start].day, days[stay.days.start].night_of);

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
        let check_in_date = if is_after_midnight { day_after(first_night) } else { first_night };
        if !only_leaves {
            stay.check_in = resolve(Key::Arr, &stop.arr, first, check_in_date);
        }
        stay.check_out = resolve(Key::Dep, &stop.dep, last, stay.until);
    }
    stays
}
