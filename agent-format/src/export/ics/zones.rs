//! `VTIMEZONE`s, with just the clock changes that the trip needs.

use std::collections::BTreeMap;

use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use super::lines::{Lines, local};
use crate::model::offset_text;
use crate::timeline::Moment;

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

    pub(super) fn define(&self, out: &mut Lines) {
        for (name, (zone, first, last)) in &self.0 {
            out.raw("BEGIN", "VTIMEZONE").raw("TZID", name);
            let start = first.checked_sub(MARGIN).unwrap_or(*first);
            let end = last.checked_add(MARGIN).unwrap_or(*last);
            let changes =
                zone.following(start).map(|change| change.timestamp()).take_while(|change| *change <= end);
            let mut before = zone.to_offset(start);
            for onset in std::iter::once(start).chain(changes) {
                let info = zone.to_offset_info(onset);
                let kind = if info.dst().is_dst() { "DAYLIGHT" } else { "STANDARD" };
                out.raw("BEGIN", kind).raw("DTSTART", &local(before.to_datetime(onset)));
                out.raw("TZOFFSETFROM", &compact(before)).raw("TZOFFSETTO", &compact(info.offset()));
                out.raw("TZNAME", info.abbreviation()).raw("END", kind);
                before = info.offset();
            }
            out.raw("END", "VTIMEZONE");
        }
    }
}

fn compact(offset: Offset) -> String {
    offset_text(offset).replace(':', "")
}
