//! A calendar that updates the one that was sent before.

use std::collections::{HashMap, HashSet};

use jiff::{SignedDuration, Timestamp};

use oitin_core::diagnostic::wording::counted;
use oitin_core::diagnostic::{Edit, Error};
use oitin_core::model::Itinerary;
use oitin_core::words::plain;
use oitin_export::ics::lines::{Lines, utc};
use oitin_export::{Audience, ConvertOptions, Converted, Target, convert};
use oitin_import::{Published, PublishedEvent};

/// Whether oitin wrote this calendar.
pub fn is_own_calendar(text: &str) -> bool {
    text.lines().take(10).any(|line| line.starts_with("PRODID:-//oitin//"))
}

/// The trip as a calendar whose changed events are marked as newer than those of `previous`, and which cancels the
/// events that are gone. An error that has a place points into `previous`.
pub fn update_calendar(
    trip: &Itinerary,
    previous: &str,
    options: &ConvertOptions,
) -> Result<Converted, Error> {
    let previous = Published::read(previous)?;
    let mut converted = convert(trip, Target::Ics, options)?;
    let current = Published::read(&converted.text)?;
    let ours = || previous.events.iter().filter(|event| event.uid.ends_with("@oitin"));
    let before: HashMap<&str, &PublishedEvent> = ours().map(|event| (event.uid.as_str(), event)).collect();
    let now = options.now.unwrap_or_default();

    let mut edits = Vec::new();
    let mut changed = 0;
    for event in &current.events {
        let Some((old, span)) = before.get(event.uid.as_str()).zip(event.stamp_span) else { continue };
        let is_changed = !event.looks_like(old);
        changed += usize::from(is_changed);
        edits.push(Edit::new(span, String::from(version(old, is_changed, now)).trim_end()));
    }

    let mut known: HashSet<String> = current.events.iter().map(|event| event.uid.clone()).collect();
    // Another audience's calendar may hold events that this one never had, and even their ids would tell.
    let is_for_others = options.audience != Audience::Internal && previous.audience != current.audience;
    if is_for_others {
        let whole = convert(trip, Target::Ics, &ConvertOptions::default())?;
        let events = Published::read(&whole.text)?.events.into_iter();
        known.extend(
            events
                .filter(|it| it.text("STATUS") != "CANCELLED" || it.text("CLASS") == "PRIVATE")
                .map(|it| it.uid),
        );
    }
    let gone = ours()
        .filter(|old| !(is_for_others && old.text("CLASS") == "PRIVATE") && known.insert(old.uid.clone()));
    let mut lines = Lines::default();
    let mut cancelled = 0;
    for old in gone {
        cancelled += usize::from(old.text("STATUS") != "CANCELLED");
        write_gone(old, options.audience, now, &mut lines);
    }
    edits.push(Edit::insert(converted.text.len() - "END:VCALENDAR\r\n".len(), String::from(lines)));

    let new = current.events.iter().filter(|event| !before.contains_key(event.uid.as_str())).count();
    converted.text = Edit::apply(&converted.text, &edits);
    converted.notices.push(format!("{} changed, {new} new and {cancelled} gone", counted(changed, "event")));
    let foreign = previous.events.len() - ours().count();
    if foreign > 0 {
        converted
            .notices
            .push(format!("passed over {} that oitin did not write", counted(foreign, "earlier event")));
    }
    Ok(converted)
}

/// DTSTAMP and SEQUENCE. A changed event gets a later stamp even if the clock is behind.
fn version(old: &PublishedEvent, is_changed: bool, now: Timestamp) -> Lines {
    let later = old.stamp.saturating_add(SignedDuration::from_secs(1)).unwrap_or(now).max(now);
    let sequence = old.sequence.saturating_add(u32::from(is_changed));
    let mut lines = Lines::default();
    lines.raw("DTSTAMP", &utc(if is_changed { later } else { old.stamp }));
    if sequence > 0 {
        lines.raw("SEQUENCE", &sequence.to_string());
    }
    lines
}

/// Only the traveller gets its old title, as the trip no longer says who may see that.
fn write_gone(old: &PublishedEvent, audience: Audience, now: Timestamp, lines: &mut Lines) {
    let was_cancelled = old.text("STATUS") == "CANCELLED";
    let title = match audience {
        Audience::Internal if was_cancelled => old.text("SUMMARY").to_owned(),
        Audience::Internal => format!("{} (cancelled)", old.text("SUMMARY")),
        _ => "Cancelled".to_owned(),
    };
    lines.raw("BEGIN", "VEVENT").text("UID", &plain(&old.uid)).append(version(old, !was_cancelled, now));
    lines.raw("X-OITIN-KIND", "gone");
    old.times.iter().for_each(|(name, value)| _ = lines.raw(name, value));
    lines.text("SUMMARY", &plain(&title)).raw("STATUS", "CANCELLED").text("CLASS", &plain(old.text("CLASS")));
    lines.raw("TRANSP", "TRANSPARENT").raw("END", "VEVENT");
}
