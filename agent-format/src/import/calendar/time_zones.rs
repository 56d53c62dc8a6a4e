//! Reading a calendar's dates and times, in whatever way it names their zones.

use std::collections::HashMap;

use jiff::civil::{Date, DateTime, Weekday};
use jiff::tz::Offset;

use super::content::{Component, Property};
use super::event::When;
use crate::diagnostic::wording::quoted;
use crate::import::source::Source;
use crate::model::{StatedTime, Zone, parse_offset};

/// Two a year since clocks were first changed.
const MOST_OBSERVANCES: usize = 400;

pub(super) struct Zones<'c> {
    /// The calendar's own definitions, by TZID. Outlook names its zones in a way of its own.
    pub(super) defined: HashMap<String, &'c Component>,
    /// The zone in which the calendar shows the times that it gives in UTC.
    pub(super) shown_in: Option<Zone>,
}

/// `20270416`, `20270416T093000` or `20270416T093000Z`: the local time, whether it has one, and whether it is UTC.
fn parse(value: &str) -> Option<(DateTime, bool, bool)> {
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

/// An IANA name, perhaps after a vendor's prefix such as `/mozilla.org/20070129_1/`.
pub(super) fn named(tzid: &str) -> Option<Zone> {
    let starts = std::iter::once(0).chain(tzid.match_indices('/').take(8).map(|(offset, _)| offset + 1));
    starts.into_iter().find_map(|start| Zone::ignoring_case(tzid[start..].trim()))
}

impl Zones<'_> {
    pub(super) fn when(&self, property: &Property, source: &Source) -> Option<When> {
        let Some((local, has_time, is_utc)) = parse(&property.value) else {
            let message =
                format!("invalid {}: {} is not a date or a time", property.name, quoted(&property.value));
            source.invalid(property.span, message, "write it like 20270416 or 20270416T093000Z");
            return None;
        };
        let floating = When { local, ..When::default() };
        match property.parameter("TZID") {
            _ if !has_time => Some(When::date(local.date())),
            _ if is_utc => self
                .shown_in
                .as_ref()
                .and_then(|zone| When::utc(local).in_zone(zone))
                .or(Some(When::utc(local))),
            None => Some(floating),
            Some(tzid) => {
                let zone = named(tzid);
                let by_rules = zone
                    .as_ref()
                    .and_then(|zone| Some(zone.rules().to_offset(zone.rules().to_timestamp(local).ok()?)));
                let offset = by_rules.or_else(|| defined_offset(self.defined.get(tzid)?, local));
                if offset.is_none() {
                    let message = format!(
                        "the zone {} is neither an IANA name nor defined in a way that can be read",
                        quoted(tzid)
                    );
                    source.invalid(property.span, message, "write its IANA name, such as Europe/Berlin, or export the calendar with its VTIMEZONE");
                }
                Some(When { offset, zone, ..floating })
            }
        }
    }
}

/// The offset of the observance that began last before `local`. `None` if any of them cannot be read, as the
/// answer might then be an hour out.
fn defined_offset(definition: &Component, local: DateTime) -> Option<Offset> {
    let onsets = definition.children.iter().take(MOST_OBSERVANCES).map(|observance| {
        let (start, ..) = parse(&observance.get("DTSTART")?.value)?;
        let mut onsets = vec![start];
        if let Some(rule) = observance.get("RRULE").map(|rule| rule.value.trim()) {
            let until = part(rule, "UNTIL").and_then(parse).map_or(Date::MAX, |(until, ..)| until.date());
            let dates = [yearly_onset(rule, local.year())?, yearly_onset(rule, local.year() - 1)?];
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

fn part<'r>(rule: &'r str, key: &str) -> Option<&'r str> {
    rule.split(';').find_map(|part| part.strip_prefix(key)?.strip_prefix('='))
}

/// The date of `FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU` in a year.
fn yearly_onset(rule: &str, year: i16) -> Option<Date> {
    let by_day = part(rule, "BYDAY")?;
    let (nth, day) = by_day.split_at_checked(by_day.len().checked_sub(2)?)?;
    let weekday = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
        .into_iter()
        .zip(Weekday::Monday.cycle_forward())
        .find(|(name, _)| *name == day)?
        .1;
    let month = Date::new(year, part(rule, "BYMONTH")?.parse().ok()?, 1).ok()?;
    month
        .nth_weekday_of_month(nth.parse().ok().or_else(|| part(rule, "BYSETPOS")?.parse().ok())?, weekday)
        .ok()
}
