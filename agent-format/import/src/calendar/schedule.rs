//! travel-schedule.json: TripIt's events, cached as records of versions 1 to 5.

use jiff::SignedDuration;
use jiff::tz::Offset;

use super::content::unescape;
use super::event::{Event, When};
use super::tripit;
use crate::parts;
use crate::source::At;
use oitin_core::diagnostic::wording::{counted, quoted};
use oitin_core::model::{StatedTime, Stop, parse_date};

const STALE_AFTER: SignedDuration = SignedDuration::from_hours(7 * 24);
/// Clocks and file systems disagree by this much without either being wrong.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_secs(5);

pub(super) fn read(root: At<'_>, age: Option<SignedDuration>) -> Vec<Event> {
    let source = root.source;
    match age {
        Some(age) if age >= STALE_AFTER => {
            source.notice(format!(
                "the schedule is {} days old and needs a refresh; it cannot show that nothing else is booked",
                age.as_hours() / 24
            ));
        }
        Some(age) if age < -CLOCK_SKEW => {
            source.notice("the schedule is dated in the future; check the clock, as it needs a refresh")
        }
        _ => {}
    }
    let mut events = Vec::new();
    let mut unusable = Vec::new();
    let mut old = 0;
    let mut clocks = tripit::Clocks::default();
    for record in root.list() {
        let written = record.get("schema_version").text();
        let Some(version) = written
            .as_ref()
            .and_then(|version| version.parse::<i64>().ok())
            .filter(|version| (1..=5).contains(version))
        else {
            let version = written.map_or("no version".to_owned(), |version| format!("version {version}"));
            unusable.push(format!(
                "{} ({version})",
                quoted(record.any(&["summary", "uid"]).peek().unwrap_or_default())
            ));
            record.skip();
            continue;
        };
        old += usize::from(version < 5);
        let Some(mut event) = event(record, version) else { continue };
        clocks.interpret(&mut event, record.get("type").text(), events.len());
        events.push(event);
    }
    clocks.place_floating_times(&mut events);
    if old > 0 {
        source.notice(format!(
            "read {} in an old form, below version 5; a refresh would bring the schedule up to date",
            counted(old, "record")
        ));
    }
    if !unusable.is_empty() {
        source.notice(format!(
            "incomplete coverage, so the schedule needs a refresh: {} could not be read: {}",
            counted(unusable.len(), "record"),
            unusable.join(", ")
        ));
    }
    events
}

fn event(record: At<'_>, version: i64) -> Option<Event> {
    let decoded =
        |at: At<'_>, since: i64| at.text().map(|text| if version < since { unescape(&text) } else { text });
    let [uid, summary, start, end] =
        ["uid", "summary", "start", "end"].map(|key| record.require(key, "this record"));
    let start = when(start, record.get("start_local"));
    let end = when(end, record.get("end_local"));
    let details = Stop {
        addr: decoded(record.get("location"), 4),
        private_note: decoded(record.get("description"), i64::MAX),
        ..parts::stop(
            decoded(summary, 5).filter(|name| !name.trim().is_empty())?,
            "Event",
            None,
            summary.span,
        )
    };
    Some(Event {
        uid: uid.text(),
        start: start?,
        end,
        sequence: version.unsigned_abs(),
        details,
        ..Event::default()
    })
}

fn when(utc: At<'_>, local: At<'_>) -> Option<When> {
    if let Some(date) = utc.peek().as_deref().and_then(parse_date) {
        utc.skip();
        return Some(When::date(date));
    }
    let (time, local): (StatedTime, Option<StatedTime>) = (utc.value()?, local.value());
    let Some(date) = time.date() else {
        utc.source.invalid(utc.span, "this time has no date", "write it like 2027-04-16T09:30:00Z");
        return None;
    };
    let written = When { local: date.to_datetime(time.time()), offset: time.offset(), ..When::default() };
    // The format has these in UTC, so an offset is another spelling of that, and no local clock.
    let given = written.with_offset(Offset::UTC).map_or(written, |utc| When::utc(utc.local));
    // `+00:00` may be false, so it is left to the printed clock to confirm.
    local
        .and_then(|local| given.with_offset(local.offset().filter(|offset| !offset.is_zero())?))
        .map(|local| When { is_printed: true, ..local })
        .or(Some(given))
}
