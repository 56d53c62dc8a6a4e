//! Reading a calendar's dates and times, in whatever way it names their zones.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use jiff::civil::{Date, DateTime, Weekday};
use jiff::tz::Offset;
use windows_timezones::WindowsTimezone;

use super::content::{Component, Property};
use super::event::When;
use crate::patterns::pattern;
use crate::source::Source;
use oitin_core::diagnostic::wording::quoted;
use oitin_core::model::{StatedTime, Zone, parse_offset};

/// Two a year since clocks were first changed.
const MOST_OBSERVANCES: usize = 400;

pub(super) struct Zones<'c> {
    /// The calendar's own definitions, by TZID. Outlook names its zones in a way of its own.
    pub(super) defined: HashMap<String, &'c Component>,
    /// The names that were met and could not be read.
    pub(super) unknown: RefCell<BTreeSet<String>>,
}

/// `20270416`, `20270416T093000` or `20270416T093000Z`: the local time, whether it has one, and whether it is UTC.
pub(super) fn parse(value: &str) -> Option<(DateTime, bool, bool)> {
    let value = value.trim().replace(['-', ':'], "").to_uppercase();
    let (date, time) = value.trim_end_matches('Z').split_once('T').unwrap_or((&value, "000000"));
    let is_digits =
        |text: &str, length: usize| text.len() == length && text.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits(date, 8) || !(is_digits(time, 6) || is_digits(time, 4)) {
        return None;
    }
    let stated: StatedTime = format!(
        "{}-{}-{}T{}:{}:{:0<2}",
        &date[..4],
        &date[4..6],
        &date[6..],
        &time[..2],
        &time[2..4],
        &time[4..]
    )
    .parse()
    .ok()?;
    Some((stated.date()?.to_datetime(stated.time()), value.contains('T'), value.ends_with('Z')))
}

/// Abbreviations that calendars give as a TZID, and a zone that keeps each.
const ABBREVIATIONS: [(&str, &str); 4] = [
    ("CET", "Europe/Brussels"),
    ("MET", "Europe/Brussels"),
    ("EET", "Europe/Athens"),
    ("WET", "Europe/Lisbon"),
];

pattern! {
    /// `GMT+02:00`, `UTC-5`, `+0800`, `Z` or `UTC`.
    FIXED = r"(?i)^(?:Etc/UTC|Z|(?:GMT|UTC)?(?: ?([+-])([0-9]{1,2}):?([0-9]{2})?)?)$"
}

fn fixed_offset(tzid: &str) -> Option<Offset> {
    let parts = FIXED.captures(tzid)?;
    let part = |index: usize, absent| parts.get(index).map_or(absent, |part| part.as_str());
    parse_offset(&format!("{}{:0>2}:{}", part(1, "+"), part(2, "0"), part(3, "00")))
}

/// An IANA name, perhaps after a vendor's prefix such as `/mozilla.org/20070129_1/`.
pub(super) fn named(tzid: &str) -> Option<Zone> {
    let starts = std::iter::once(0).chain(tzid.match_indices('/').take(8).map(|(offset, _)| offset + 1));
    starts.into_iter().find_map(|start| Zone::ignoring_case(tzid[start..].trim()))
}

/// A zone that keeps the clock of a Windows name, an abbreviation, or a label such as `(UTC+01:00) Amsterdam, Berlin`.
fn stand_in(tzid: &str) -> Option<Zone> {
    let windows = tzid.parse::<WindowsTimezone>().ok().map(WindowsTimezone::tzdb_id);
    let abbreviated = || Some(ABBREVIATIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(tzid))?.1);
    let by_city = || {
        let mut cities = tzid.split_once(") ")?.1.split(',').take(8);
        cities.find_map(|city| {
            let ending = format!("/{}", city.trim().replace(' ', "_"));
            Zone::names().iter().map(String::as_str).find(|name| name.ends_with(&ending))
        })
    };
    Zone::ignoring_case(windows.or_else(abbreviated).or_else(by_city)?)
}

impl Zones<'_> {
    pub(super) fn when(&self, property: &Property, source: &Source) -> Option<When> {
        self.one_of(property, &property.value, source)
    }

    /// One value of a property that may list several.
    pub(super) fn one_of(&self, property: &Property, value: &str, source: &Source) -> Option<When> {
        let Some((local, has_time, is_utc)) = parse(value) else {
            let message = format!("invalid {}: {} is not a date or a time", property.name, quoted(value));
            source.invalid(property.span, message, "write it like 20270416 or 20270416T093000Z");
            return None;
        };
        if !has_time {
            return Some(When::date(local.date()));
        }
        if is_utc {
            return Some(When::utc(local));
        }
        let tzid = property.parameter("TZID").map(str::trim).filter(|tzid| !tzid.is_empty());
        Some(self.on_clock(local, tzid))
    }

    /// A wall clock in the zone of this name. It floats if there is none, or if that is unknown.
    pub(super) fn on_clock(&self, local: DateTime, tzid: Option<&str>) -> When {
        let floating = When { local, ..When::default() };
        let Some(tzid) = tzid else { return floating };
        let defined = || defined_offset(self.defined.get(tzid)?, local);
        // Outlook has been seen to define "GMT" as London, with its summer time.
        let fixed = fixed_offset(tzid).map(|offset| defined().unwrap_or(offset));
        if fixed == Some(Offset::UTC) {
            return When::utc(local);
        }
        if let Some(when) =
            named(tzid).filter(|_| fixed.is_none()).and_then(|zone| When::wall_clock(local, &zone))
        {
            return when;
        }
        // A stand-in gives the offset alone, as the event need not be in its country.
        let offset = fixed.or_else(defined);
        match offset
            .map(|offset| When { offset: Some(offset), ..floating.clone() })
            .or_else(|| When::wall_clock(local, &stand_in(tzid)?))
        {
            Some(when) => When { zone: None, ..when },
            None => {
                self.unknown.borrow_mut().insert(tzid.to_owned());
                floating
            }
        }
    }
}

/// The instant of a DTSTAMP or the like, which is always in UTC.
pub(super) fn stamp(value: &str) -> Option<jiff::Timestamp> {
    Offset::UTC.to_timestamp(parse(value)?.0).ok()
}

/// The offset of the observance that began last before `local`. `None` if any of them cannot be read, as the
/// answer might then be an hour out.
fn defined_offset(definition: &Component, local: DateTime) -> Option<Offset> {
    let onsets = definition.children.iter().take(MOST_OBSERVANCES).map(|observance| {
        let (start, ..) = parse(&observance.get("DTSTART")?.value)?;
        let mut onsets = vec![start];
        if let Some(rule) = observance.get("RRULE").map(|rule| rule.value.trim()) {
            let until = part(rule, "UNTIL").and_then(parse).map_or(Date::MAX, |(until, ..)| until.date());
            let dates = [
                yearly_onset(rule, start.date(), local.year())?,
                yearly_onset(rule, start.date(), local.year() - 1)?,
            ];
            onsets.extend(
                dates
                    .into_iter()
                    .filter(|date| (start.date()..=until).contains(date))
                    .map(|date| date.to_datetime(start.time())),
            );
        }
        let listed = observance
            .properties
            .iter()
            .filter(|property| property.name == "RDATE")
            .flat_map(|dates| dates.value.split(','));
        onsets.extend(listed.filter_map(|date| Some(parse(date)?.0)));
        let offset = parse_offset(observance.get("TZOFFSETTO")?.value.trim().get(..5)?)?;
        Some((onsets.into_iter().filter(|onset| *onset <= local).max(), offset))
    });
    onsets.collect::<Option<Vec<_>>>()?.into_iter().max_by_key(|(onset, _)| *onset).map(|(_, offset)| offset)
}

pub(super) fn part<'r>(rule: &'r str, key: &str) -> Option<&'r str> {
    rule.split(';').find_map(|part| part.strip_prefix(key)?.strip_prefix('='))
}

/// The date of a rule such as `FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU` in a year. What it leaves out is as on the `first` date.
fn yearly_onset(rule: &str, first: Date, year: i16) -> Option<Date> {
    let month =
        Date::new(year, part(rule, "BYMONTH").map_or(Some(first.month()), |it| it.parse().ok())?, 1).ok()?;
    let date =
        |day: i8| month.with().day(if day < 0 { month.days_in_month() + 1 + day } else { day }).build().ok();
    let Some(by_day) = part(rule, "BYDAY") else {
        let day = part(rule, "BYMONTHDAY").map_or(Some(first.day()), |it| it.parse().ok());
        return date(day?).filter(|_| part(rule, "BYYEARDAY").is_none());
    };
    let (nth, day) = by_day.split_at_checked(by_day.len().checked_sub(2)?)?;
    let weekday = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
        .into_iter()
        .zip(Weekday::Monday.cycle_forward())
        .find(|(name, _)| *name == day)?
        .1;

    // Older calendars list the seven days of the month on which that weekday may fall.
    if let Some(days) = part(rule, "BYMONTHDAY") {
        let mut dates = days.split(',').filter_map(|day| date(day.parse().ok()?));
        return dates.find(|date| date.weekday() == weekday);
    }
    month
        .nth_weekday_of_month(nth.parse().ok().or_else(|| part(rule, "BYSETPOS")?.parse().ok())?, weekday)
        .ok()
}
