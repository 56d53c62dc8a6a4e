//! `VTIMEZONE`s, as yearly rules, or else as the clock changes that the trip needs.

use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use super::lines::{Lines, local};
use oitin_core::diagnostic::Notices;
use oitin_core::model::offset_text;
use oitin_core::timeline::Moment;

/// A year either side, so that an event that is moved in the calendar still gets the right offset.
const MARGIN: SignedDuration = SignedDuration::from_hours(366 * 24);

/// Each zone that an event is in, with the first and the last instant there.
#[derive(Default)]
pub(super) struct Used(BTreeMap<String, (TimeZone, Timestamp, Timestamp)>);

impl Used {
    pub(super) fn note(&mut self, moment: &Moment) {
        let Some((zone, instant)) = moment.zone().zip(moment.instant()) else { return };
        let (_, first, last) =
            self.0.entry(zone.to_string()).or_insert_with(|| (zone.rules().clone(), instant, instant));
        *first = instant.min(*first);
        *last = instant.max(*last);
    }

    pub(super) fn define(&self, out: &mut Lines, notices: &mut Notices) {
        for (name, (zone, first, last)) in &self.0 {
            out.raw("BEGIN", "VTIMEZONE").raw("TZID", name);
            let start = first.checked_sub(MARGIN).unwrap_or(*first);
            let end = last.checked_add(MARGIN).unwrap_or(*last);
            let changes: Vec<Timestamp> = zone
                .following(start)
                .map(|change| change.timestamp())
                .take_while(|change| *change <= end)
                .collect();
            if let Some(rules) = yearly_rules(zone, &changes, *first) {
                changes.iter().zip(&rules).for_each(|(onset, rule)| observance(zone, *onset, rule, out));
            } else {
                std::iter::once(start)
                    .chain(changes.iter().copied())
                    .for_each(|onset| observance(zone, onset, "", out));
                if !changes.is_empty() {
                    notices.push(format!("the clocks of {name} follow no yearly rule, so Outlook may show its times an hour out"));
                }
            }
            out.raw("END", "VTIMEZONE");
        }
    }
}

fn offset_before(zone: &TimeZone, onset: Timestamp) -> Offset {
    zone.to_offset(onset.checked_sub(SignedDuration::from_secs(1)).unwrap_or(onset))
}

fn observance(zone: &TimeZone, onset: Timestamp, rule: &str, out: &mut Lines) {
    let before = offset_before(zone, onset);
    let info = zone.to_offset_info(onset);
    // Ireland's law calls its winter time the exception, but calendars expect that to be the later clock.
    let is_summer = if rule.is_empty() { info.dst().is_dst() } else { info.offset() > before };
    let kind = if is_summer { "DAYLIGHT" } else { "STANDARD" };
    out.raw("BEGIN", kind).raw("DTSTART", &local(before.to_datetime(onset))).raw("RRULE", rule);
    out.raw("TZOFFSETFROM", &compact(before)).raw("TZOFFSETTO", &compact(info.offset()));
    out.raw("TZNAME", info.abbreviation()).raw("END", kind);
}

/// A rule for each of the first two changes, if all the others follow from those, one a year. Outlook reads no other
/// kind of zone.
fn yearly_rules(zone: &TimeZone, changes: &[Timestamp], first_event: Timestamp) -> Option<[String; 2]> {
    if changes.len() < 4 || changes[0] > first_event {
        return None;
    }
    let rule = |parity: usize| {
        // More years than the trip needs tell the fourth Sunday from the last.
        let later = zone.following(changes[parity]).map(|change| change.timestamp()).skip(1).step_by(2);
        let onsets = std::iter::once(changes[parity]).chain(later).take(changes.len() / 2 + 6);
        let times: Vec<_> = onsets
            .map(|onset| (offset_before(zone, onset).to_datetime(onset), zone.to_offset(onset)))
            .collect();
        let (first, offset) = times[0];
        let fits = |nth: &i8| {
            times.len() > changes.len() / 2
                && times.iter().zip(first.year()..).all(|((time, own), year)| {
                    let date = Date::new(year, first.month(), 1)
                        .and_then(|month| month.nth_weekday_of_month(*nth, first.weekday()));
                    *own == offset && date.is_ok_and(|date| date.to_datetime(first.time()) == *time)
                })
        };
        let nth = [-1, 1, 2, 3, 4].into_iter().find(fits)?;
        Some(format!(
            "FREQ=YEARLY;BYMONTH={};BYDAY={nth}{}",
            first.month(),
            first.strftime("%a").to_string()[..2].to_uppercase()
        ))
    };
    Some([rule(0)?, rule(1)?])
}

fn compact(offset: Offset) -> String {
    offset_text(offset).replace(':', "")
}
