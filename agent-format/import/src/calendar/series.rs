//! Repeating events, as one event for each date.
//!
//! A rule counts on the wall clock. So the rrule crate is given every time as if it were UTC, and the zone is put back
//! afterwards.

use std::collections::{HashMap, HashSet};

use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use rrule::{Frequency, RRule, Tz, Unvalidated};

use super::content::Component;
use super::event::{Event, When, instance_uid};
use super::time_zones::{Zones, parse, part};
use super::vevent::same_clock;
use crate::source::Source;
use oitin_core::diagnostic::wording::{counted, quoted};

/// For one series, and so a year of something daily.
const MOST_DATES: usize = 366;
const MOST_SERIES: usize = 100;
/// How many dates before the trip are passed over: those of something daily for 27 years.
const MOST_PASSED: usize = 10_000;
const DAY: SignedDuration = SignedDuration::from_hours(24);
const YEAR: SignedDuration = SignedDuration::from_hours(24 * 366);
/// A series that is over within this time is part of the trip, wherever the other events lie.
const MONTH: SignedDuration = SignedDuration::from_hours(24 * 31);

type Read<'c> = (&'c Component, Event);

fn repeats(component: &Component) -> bool {
    component.get("RRULE").or(component.get("RDATE")).is_some() && component.get("RECURRENCE-ID").is_none()
}

pub(super) fn expand<'c>(read: Vec<Read<'c>>, zones: &Zones<'_>, source: &Source) -> Vec<Read<'c>> {
    if !read.iter().any(|(component, _)| repeats(component)) {
        return read;
    }
    let mut moved: HashMap<String, Vec<When>> = HashMap::new();
    let mut single = Vec::new();
    for (component, event) in &read {
        match component.get("RECURRENCE-ID").zip(component.text("UID")) {
            Some((instance, uid)) => {
                if instance.parameter("RANGE").is_some() {
                    source.notice(format!(
                        "changed only one date of {}, and not those after it",
                        quoted(&event.details.name)
                    ));
                }
                moved.entry(uid).or_default().extend(listed(component, "RECURRENCE-ID", zones, source));
            }
            None if !repeats(component) => {
                single.extend([event.start.local].into_iter().chain(event.end.as_ref().map(last_moment)))
            }
            None => {}
        }
    }
    let trip = single.iter().min().zip(single.iter().max());
    let trip = trip.map(|(first, last)| (first.start_of_day(), last.end_of_day()));

    let mut events = Vec::new();
    let mut newest = HashMap::new();
    for (_, event) in read.iter().filter(|(component, _)| repeats(component)) {
        let version = newest.entry(event.uid.clone()).or_default();
        *version = (event.rank, event.modified).max(*version);
    }
    let mut count = 0;
    for (component, event) in read {
        if !repeats(component) {
            events.push((component, event));
            continue;
        }
        if event.uid.is_some() && (event.rank, event.modified) < newest[&event.uid] {
            source.notice(format!("left out an older version of the series {}", quoted(&event.details.name)));
            continue;
        }
        count += 1;
        let series = Series { component, first: &event, zones, source };
        let starts = if count > MOST_SERIES {
            series.only_first("the file has over 100 series")
        } else {
            series.starts(trip)
        };
        let mut gone = listed(component, "EXDATE", zones, source);
        gone.extend(event.uid.as_ref().and_then(|uid| moved.get(uid)).into_iter().flatten().cloned());
        let gone: HashSet<(bool, DateTime)> =
            gone.iter().map(|when| (when.is_date, series.wall_clock(when))).collect();
        let is_kept = |start: &DateTime| {
            !gone.contains(&(false, *start)) && !gone.contains(&(true, start.start_of_day()))
        };
        if !source
            .spend_text(oitin_core::model::record::text_bytes(&event.details) * starts.len(), event.span())
        {
            return Vec::new();
        }
        events.extend(starts.into_iter().filter(is_kept).map(|start| (component, series.on(start))));
    }
    events
}

/// An all-day event's end is the day after its last.
fn last_moment(when: &When) -> DateTime {
    if when.is_date { when.local.saturating_sub(DAY) } else { when.local }
}

/// The values of each property of this name. One that cannot be read is named.
fn listed(component: &Component, name: &str, zones: &Zones<'_>, source: &Source) -> Vec<When> {
    let values = component.all(name).flat_map(|it| it.value.split(',').map(move |value| (it, value)));
    let read = values.filter_map(|(property, value)| {
        let start = value.split('/').next().unwrap_or(value);
        source.attempt(|| zones.one_of(property, start, source)).unwrap_or_else(|errors| {
            errors.into_iter().for_each(|error| source.notice(error.message));
            None
        })
    });
    read.collect()
}

struct Series<'s> {
    component: &'s Component,
    first: &'s Event,
    zones: &'s Zones<'s>,
    source: &'s Source,
}

impl Series<'_> {
    fn only_first(&self, why: &str) -> Vec<DateTime> {
        self.source.notice(format!(
            "took only the first date of {}, which repeats: {why}",
            quoted(&self.first.details.name)
        ));
        vec![self.first.start.local]
    }

    /// What the series' own clock shows at that time.
    fn wall_clock(&self, when: &When) -> DateTime {
        let shown = || {
            let near = same_clock(&self.first.start, when.local, self.component, self.zones);
            let guess = when.with_offset(near.offset?)?;
            // The clocks may change between the two readings.
            let offset = same_clock(&self.first.start, guess.local, self.component, self.zones).offset?;
            Some(when.with_offset(offset)?.local)
        };
        shown().unwrap_or(when.local)
    }

    fn starts(&self, trip: Option<(DateTime, DateTime)>) -> Vec<DateTime> {
        let first = self.first.start.local;
        let mut all = vec![first];
        for rule in self.component.all("RRULE").take(4) {
            let Some(dates) = self.by_rule(&rule.value.trim().to_uppercase(), trip) else {
                return self.only_first("its RRULE cannot be read, or comes round more than once an hour");
            };
            all.extend(dates);
        }
        all.extend(
            listed(self.component, "RDATE", self.zones, self.source).iter().map(|when| self.wall_clock(when)),
        );
        all.sort_unstable();
        all.dedup();

        let is_short = all.last().is_some_and(|last| last.duration_since(first) <= MONTH);
        let (from, until) = trip.filter(|_| !is_short).unwrap_or((first, DateTime::MAX));
        let within = from..=until.min(from.max(first).saturating_add(YEAR));
        let kept: Vec<DateTime> =
            all.iter().copied().filter(|start| within.contains(start)).take(MOST_DATES).collect();
        if kept.len() < all.len() {
            self.source.notice(format!(
                "{} repeats beyond the trip's dates, or the limit of 366 dates within a year; took {}",
                quoted(&self.first.details.name),
                counted(kept.len(), "date")
            ));
        }
        kept
    }

    /// The dates of a rule, until one is past all that could be kept.
    fn by_rule(&self, text: &str, trip: Option<(DateTime, DateTime)>) -> Option<Vec<DateTime>> {
        let first = self.first.start.local;
        let until = match part(text, "UNTIL").map(parse) {
            None => DateTime::MAX,
            Some(None) => return None,
            Some(Some((date, false, _))) => date.end_of_day(),
            Some(Some((local, true, true))) => self.wall_clock(&When::utc(local)),
            Some(Some((local, true, false))) => local,
        };
        let parts: Vec<&str> =
            text.split(';').filter(|it| !it.is_empty() && !it.starts_with("UNTIL=")).collect();
        let rule: RRule<Unvalidated> = parts.join(";").parse().ok()?;
        if matches!(rule.get_freq(), Frequency::Secondly | Frequency::Minutely)
            || rule.get_by_minute().len().max(rule.get_by_second().len()) > 1
        {
            return None;
        }
        let seconds = Offset::UTC.to_timestamp(first).ok()?.as_second();
        let start = chrono::DateTime::from_timestamp(seconds, 0)?.with_timezone(&Tz::UTC);
        let set = rule.build(start).ok()?.limit();
        let horizon = trip.map_or(first, |(from, _)| from.max(first)).saturating_add(YEAR);
        let mut dates = Vec::new();
        for date in set.into_iter().take(MOST_PASSED + MOST_DATES) {
            let date = jiff::Timestamp::from_second(date.timestamp()).map(|it| Offset::UTC.to_datetime(it));
            let Some(date) = date.ok().filter(|date| *date <= until) else { break };
            dates.push(date);
            if date > horizon {
                break;
            }
        }
        Some(dates)
    }

    /// The event on one of its dates. It lasts exactly as long as the first.
    fn on(&self, local: DateTime) -> Event {
        let first = self.first;
        let start = same_clock(&first.start, local, self.component, self.zones);
        let end = first.end.as_ref().map(|end| {
            let shift = start.rank().duration_since(first.start.rank());
            let moved = When { local: end.local.saturating_add(shift), ..end.clone() };
            let in_zone = end.zone.as_ref().and_then(|zone| moved.in_zone(zone));
            let like_start = || start.offset.filter(|_| end.offset == first.start.offset && !end.is_bare_utc);
            in_zone.or_else(|| moved.with_offset(like_start()?)).unwrap_or(moved)
        });
        let uid = first.uid.as_ref().map(|uid| instance_uid(uid, &start));
        Event { uid, start, end, ..first.clone() }
    }
}
