//! Repeating events, as one event for each date.
//!
//! A rule counts on the wall clock. So its dates are worked out with no zone, and that is put back afterwards.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;

use ical::recur::expand::IcalRecurExpand;
use ical::recur::{IcalRecurDateTime, IcalRecurFreq, IcalRecurRule};
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};

use super::content::Component;
use super::event::{Event, When, instance_uid};
use super::time_zones::{Zones, parse, part};
use super::vevent::{is_all_day_in_outlook, nearest_midnight, same_clock};
use crate::source::Source;
use oitin_core::diagnostic::wording::{counted, quoted};
use oitin_core::model::record::text_bytes;
use oitin_core::read::{Extent, Version};

/// For one series, and so a year of something daily.
const MOST_DATES: usize = 366;
pub(super) const MOST_SERIES: usize = 100;
/// A work calendar has years of series, of which few reach the dates that are asked for.
const MOST_SERIES_BETWEEN_DATES: usize = 2000;
/// How many dates before the trip are passed over: those of something daily for 27 years.
const MOST_PASSED: usize = 10_000;
const DAY: SignedDuration = SignedDuration::from_hours(24);
const YEAR: SignedDuration = SignedDuration::from_hours(24 * 366);
/// A series that is over within this time is part of the trip, wherever the other events lie.
const MONTH: SignedDuration = SignedDuration::from_hours(24 * 31);

/// How far past the trip a rule is searched for its next date. The 29th of February falls on each weekday within it.
const FARTHEST: SignedDuration = SignedDuration::from_hours(24 * 366 * 40);
/// A rule with any other part could mean other dates.
const PARTS: &str =
    "FREQ COUNT INTERVAL WKST BYSECOND BYMINUTE BYHOUR BYDAY BYMONTHDAY BYYEARDAY BYWEEKNO BYMONTH BYSETPOS";

pub(super) type Read<'c> = (&'c Component, Event);
const EPOCH: DateTime = jiff::civil::datetime(1970, 1, 1, 0, 0, 0, 0);
const ALL_DATES: RangeInclusive<Date> = Date::MIN..=Date::MAX;

pub(super) fn repeats(component: &Component) -> bool {
    component.get("RRULE").or(component.get("RDATE")).is_some() && component.get("RECURRENCE-ID").is_none()
}

pub(super) fn expand<'c>(read: Vec<Read<'c>>, zones: &Zones<'_>, source: &Source) -> Vec<Read<'c>> {
    let mut moved: HashMap<String, Vec<When>> = HashMap::new();
    let mut newest: HashMap<String, Version> = HashMap::new();
    for (component, event) in &read {
        let Some(uid) = component.text("UID") else { continue };
        if component.get("RECURRENCE-ID").is_some() {
            let dates = listed(component, "RECURRENCE-ID", zones, source).into_iter().map(|(start, _)| start);
            moved.entry(uid).or_default().extend(dates);
        } else if event.uid.as_ref() == Some(&uid) {
            let version = newest.entry(uid).or_default();
            *version = event.version().max(*version);
        }
    }
    let trip = dates_of_the_trip(&read, source);
    let most_series = if source.options.between.is_some() { MOST_SERIES_BETWEEN_DATES } else { MOST_SERIES };

    let mut events = Vec::new();
    let mut count = 0;
    for (component, event) in read {
        let is_newest =
            event.uid.as_ref().and_then(|uid| newest.get(uid)).is_none_or(|it| *it == event.version());
        if !repeats(component) {
            if is_newest && event.uid == component.text("UID") {
                note_extent(&event, ALL_DATES, source);
            }
            events.push((component, event));
            continue;
        }
        if !is_newest {
            source.notice(format!("left out an older version of the series {}", quoted(&event.details.name)));
            continue;
        }
        count += 1;
        let series = Series { component, first: &event, zones, source };
        let starts = if count > most_series {
            series.only_first(&format!("the file has over {most_series} series"))
        } else {
            series.starts(trip)
        };
        if !source.spend_text(text_bytes(&event.details) * starts.len(), event.span()) {
            return Vec::new();
        }
        let moved = event.uid.as_ref().and_then(|uid| moved.get(uid));
        events
            .extend(series.events(starts, moved.map_or(&[], Vec::as_slice)).map(|event| (component, event)));
    }
    events
}

/// The dates that were asked for, or else those of the events that do not repeat.
fn dates_of_the_trip(read: &[Read<'_>], source: &Source) -> Option<(DateTime, DateTime)> {
    if let Some(dates) = &source.options.between {
        // On the local clock, an event may be on the date before or after its own.
        let [first, last] = [dates.start(), dates.end()].map(|date| DateTime::from(*date));
        return Some((first.saturating_sub(DAY), last.end_of_day().saturating_add(DAY)));
    }
    let single = read.iter().filter(|(it, _)| !repeats(it) && it.get("RECURRENCE-ID").is_none());
    let moments =
        single.flat_map(|(_, it)| [Some(it.start.local), it.end.as_ref().map(When::last_moment)]).flatten();
    Some((moments.clone().min()?.start_of_day(), moments.max()?.end_of_day()))
}

fn note_extent(event: &Event, dates: RangeInclusive<Date>, source: &Source) {
    let extent = Extent { dates, version: event.version() };
    source.contents.borrow_mut().events.extend(event.uid.clone().map(|uid| (uid, Some(extent))));
}

/// The values of each property of this name, each with its length if it is a period. One that cannot be read is named.
fn listed(
    component: &Component,
    name: &str,
    zones: &Zones<'_>,
    source: &Source,
) -> Vec<(When, Option<SignedDuration>)> {
    let period = |property, value: &str| {
        let Some((start, end)) = value.split_once('/') else {
            return Some((zones.one_of(property, value, source)?, None));
        };
        let start = zones.one_of(property, start, source)?;
        let length = match end.trim().parse::<jiff::Span>() {
            Ok(length) => length.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok(),
            Err(_) => Some(zones.one_of(property, end, source)?.rank().duration_since(start.rank())),
        };
        Some((start, length))
    };
    let values = component.all(name).flat_map(|it| it.value.split(',').map(move |value| (it, value)));
    let read = values.filter_map(|(property, value)| {
        source.attempt(|| period(property, value)).unwrap_or_else(|errors| {
            errors.into_iter().for_each(|error| source.notice(error.message));
            None
        })
    });
    read.collect()
}

/// The starts of a series on its wall clock, each with its length where that is not the usual one.
type Starts = BTreeMap<DateTime, Option<SignedDuration>>;

pub(super) struct Series<'s> {
    pub(super) component: &'s Component,
    pub(super) first: &'s Event,
    pub(super) zones: &'s Zones<'s>,
    pub(super) source: &'s Source,
}

impl Series<'_> {
    /// An event for each start that is not excluded, nor `moved` by an event of its own.
    fn events(&self, starts: Starts, moved: &[When]) -> impl Iterator<Item = Event> {
        let excluded = listed(self.component, "EXDATE", self.zones, self.source);
        let gone = excluded.iter().map(|(start, _)| start).chain(moved);
        let gone: HashSet<(bool, DateTime)> =
            gone.map(|when| (when.is_date, self.wall_clock(when))).collect();
        let kept = starts.into_iter().filter(move |(start, _)| {
            !gone.contains(&(false, *start)) && !gone.contains(&(true, start.start_of_day()))
        });
        kept.map(|(start, length)| {
            let event = self.on(start);
            let end = length.map(|length| self.on(start.saturating_add(length)).start);
            Event { end: end.or(event.end), ..event }
        })
    }

    fn only_first(&self, why: &str) -> Starts {
        self.source.notice(format!(
            "took only the first date of {}, which repeats: {why}",
            quoted(&self.first.details.name)
        ));
        Starts::from([(self.first.start.local, None)])
    }

    /// What the series' own clock shows at that time.
    pub(super) fn wall_clock(&self, when: &When) -> DateTime {
        if is_all_day_in_outlook(self.component) && !when.is_date {
            let tzid = self.component.get("DTSTART").and_then(|start| start.parameter("TZID"));
            let owners =
                self.zones.on_clock(when.local, tzid).offset.and_then(|offset| when.with_offset(offset));
            return owners.map_or(nearest_midnight(when).local, |when| when.local);
        }
        let shown = || {
            let near = same_clock(&self.first.start, when.local, self.component, self.zones);
            let guess = when.with_offset(near.offset?)?;
            // The clocks may change between the two readings.
            let offset = same_clock(&self.first.start, guess.local, self.component, self.zones).offset?;
            Some(when.with_offset(offset)?.local)
        };
        shown().unwrap_or(when.local)
    }

    fn starts(&self, trip: Option<(DateTime, DateTime)>) -> Starts {
        let first = self.first.start.local;
        let mut all = Starts::from([(first, None)]);
        for rule in self.component.all("RRULE").take(4) {
            let Some(dates) = self.by_rule(&rule.value.trim().to_uppercase(), trip) else {
                return self.only_first("its RRULE cannot be read, or comes round more than once an hour");
            };
            all.extend(dates.into_iter().map(|start| (start, None)));
        }
        let further = listed(self.component, "RDATE", self.zones, self.source);
        all.extend(further.into_iter().map(|(start, length)| (self.wall_clock(&start), length)));

        let between = self.source.options.between.as_ref();
        let is_short = between.is_none() && all.keys().all(|start| start.duration_since(first) <= MONTH);
        let (from, until) = trip.filter(|_| !is_short).unwrap_or((first, DateTime::MAX));
        let within = from..=until.min(from.max(first).saturating_add(YEAR));
        let count = all.len();
        let kept: Starts =
            all.into_iter().filter(|(start, _)| within.contains(start)).take(MOST_DATES).collect();
        if kept.len() == count || (between.is_some() && kept.len() < MOST_DATES && *within.end() == until) {
            note_extent(self.first, ALL_DATES, self.source);
            return kept;
        }
        if let Some((first, last)) = kept.keys().next().zip(kept.keys().last()) {
            let surely_read = first.saturating_add(DAY).date()..=last.saturating_sub(DAY).date();
            note_extent(self.first, surely_read, self.source);
        }
        self.source.notice(format!(
            "{} repeats beyond the trip's dates, or the limit of 366 dates within a year; took {}",
            quoted(&self.first.details.name),
            counted(kept.len(), "date")
        ));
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
        let is_known =
            |part: &&str| part.split_once('=').is_some_and(|(name, _)| PARTS.split(' ').any(|it| it == name));
        let mut rule = IcalRecurRule::parse(&parts.join(";")).ok().filter(|_| parts.iter().all(is_known))?;
        if matches!(rule.freq, IcalRecurFreq::Secondly | IcalRecurFreq::Minutely)
            || rule.by_minute.len().max(rule.by_second.len()) > 1
        {
            return None;
        }
        let horizon = trip.map_or(first, |(from, _)| from.max(first)).saturating_add(YEAR);
        let horizon = trip
            .filter(|_| self.source.options.between.is_some())
            .map_or(horizon, |(_, end)| end.min(horizon));
        let civil = |time: DateTime| IcalRecurDateTime::from_seconds(time.duration_since(EPOCH).as_secs());
        rule.until = Some(civil(until.min(horizon.saturating_add(FARTHEST))));
        let mut dates = Vec::new();
        for date in IcalRecurExpand::new(rule, civil(first)).take(MOST_PASSED + MOST_DATES) {
            let date = EPOCH.saturating_add(SignedDuration::from_secs(date.seconds()));
            dates.push(date);
            if date > horizon {
                break;
            }
        }
        Some(dates)
    }

    /// The event on one of its dates. It lasts exactly as long as the first.
    pub(super) fn on(&self, local: DateTime) -> Event {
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
