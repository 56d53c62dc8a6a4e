//! The dates of a feed's services, and those of the feed as a whole.

use std::io::{Read, Seek};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::Known;
use super::table::Tables;
use crate::Feed;
use crate::calendar::{Calendar, Service, number};

/// From 1990 to 2100.
const DAYS: i32 = 110 * 365;
/// At its two ends a feed often has dates with a few services left over, which are not its timetable.
const LEFT_OVER: i64 = 10;

pub(super) fn services(
    tables: &mut Tables<impl Read + Seek>,
    calendar: &mut Calendar,
    known: &mut Known,
) -> Result<()> {
    let services = &mut calendar.services;
    let columns = [
        "service_id",
        "start_date",
        "end_date",
        "monday",
        "tuesday",
        "wednesday",
        "thursday",
        "friday",
        "saturday",
        "sunday",
    ];
    tables.rows("calendar", columns, columns.len(), |[id, start, end, week @ ..]| {
        let dates = [start.date()?, end.date()?].map(|it| number(it).clamp(0, DAYS));
        if let Some(odd) = week.iter().find(|it| !matches!(it.bytes, b"0" | b"1")) {
            return Err(odd.wrong("is neither 0 nor 1"));
        }
        let weekdays = week.iter().enumerate().map(|(day, it)| u8::from(it.bytes == b"1") << day).sum();
        known.services.add(id)?;
        services.push(Service { weekdays, dates, exceptions: Vec::new() });
        Ok(())
    })?;
    tables.rows("calendar_dates", ["service_id", "date", "exception_type"], 3, |[id, date, kind]| {
        let (date, runs) = (number(date.date()?).clamp(0, DAYS), kind.bytes == b"1");
        if !runs && kind.bytes != b"2" {
            return Err(kind.wrong("is neither 1 nor 2"));
        }
        let service = known.services.number(id) as usize;
        services.resize(services.len().max(service + 1), Service { dates: [DAYS, 0], ..Service::default() });
        services[service].exceptions.push((date, runs));
        Ok(())
    })?;
    for service in services {
        service.exceptions.sort_unstable();
        service.exceptions.dedup_by_key(|it| it.0);
    }
    Ok(())
}

/// How many trips run on each date.
fn counts(feed: &Feed) -> Vec<i64> {
    let mut trips = vec![0; feed.calendar.services.len()];
    feed.patterns.iter().flat_map(|it| &it.trips).for_each(|trip| trips[trip.service as usize] += 1);
    // First as the difference from a week before.
    let mut counts = vec![0; DAYS as usize + 16];
    for (service, trips) in feed.calendar.services.iter().zip(&trips) {
        let [first, last] = service.dates;
        for day in (first..first + 7).filter(|day| service.runs_weekly(*day)) {
            counts[day as usize] += trips;
            counts[(day + (last - day) / 7 * 7 + 7) as usize] -= trips;
        }
    }
    (7..counts.len()).for_each(|day| counts[day] += counts[day - 7]);
    for (service, trips) in feed.calendar.services.iter().zip(&trips) {
        for (day, runs) in &service.exceptions {
            counts[*day as usize] += trips * (i64::from(*runs) - i64::from(service.runs_weekly(*day)));
        }
    }
    counts
}

/// Finds the dates that it knows, and a typical week. `None` if nothing ever runs.
pub(super) fn settle(feed: &mut Feed) -> Option<()> {
    let (counts, calendar) = (counts(feed), &mut feed.calendar);
    let most = *counts.iter().max().filter(|most| **most > 0)?;
    let is_full = |count: &i64| count * LEFT_OVER >= most;
    let [first, last] =
        [counts.iter().position(is_full)?, counts.iter().rposition(is_full)?].map(|it| it as i32);
    // The quiet days of its first and last weeks belong to it, if a service's dates have them.
    let around = |day: i32| {
        calendar.services.iter().map(|it| it.dates).filter(move |it| (it[0]..=it[1]).contains(&day))
    };
    calendar.known = [
        around(first).map(|it| it[0]).min().unwrap_or(first).max(first - 6),
        around(last).map(|it| it[1]).max().unwrap_or(last).min(last + 6),
    ];
    for weekday in 0..7 {
        let days = (calendar.known[0]..=calendar.known[1]).filter(|day| day % 7 == weekday);
        let mut alike: FxHashMap<i64, usize> = FxHashMap::default();
        days.clone().for_each(|day| *alike.entry(counts[day as usize]).or_default() += 1);
        calendar.typical[weekday as usize] =
            days.max_by_key(|day| (alike[&counts[*day as usize]], counts[*day as usize]));
    }
    Some(())
}
