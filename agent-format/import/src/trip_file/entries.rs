//! The entries of the daily plan. Each becomes a stop, unless a booking makes more of it.

use std::collections::BTreeMap;

use jiff::civil::Date;

use crate::builder::Builder;
use crate::parts::{self, duration, note};
use crate::sift::append;
use crate::source::At;
use oitin_core::model::{Booking, Category, Route, StatedTime, Status, Stop, Visibility};

const TYPES: &[(&str, (&str, Option<Category>))] = &[
    ("travel", ("Travel", Some(Category::Transport))),
    ("accommodation", ("Accommodation", Some(Category::Accommodation))),
    ("food", ("Meal", Some(Category::Food))),
    ("activity", ("Activity", Some(Category::Activity))),
    ("meeting", (Stop::MEETING, Some(Category::Other))),
    ("other", ("Other", Some(Category::Other))),
];

const STATUSES: &[(&str, Option<Status>)] = &[
    ("planned", None),
    ("completed", Some(Status::Done)),
    ("skipped", Some(Status::Skipped)),
    ("done", Some(Status::Done)),
    ("cancelled", Some(Status::Cancelled)),
];

/// How many entries of one day a booking is compared with. It keeps the work linear, and no real day has more.
const MOST_COMPARED: usize = 200;

#[expect(clippy::large_enum_variant, reason = "nearly every entry is the large variant")]
pub(super) enum LogEntry {
    Stop(Stop),
    Route(Route),
    /// Part of a hotel's booking now.
    Merged,
}

#[derive(Default)]
pub(super) struct Entries(BTreeMap<Date, Vec<LogEntry>>);

impl Entries {
    pub(super) fn read(days: At<'_>, builder: &mut Builder) -> Self {
        let mut entries = Self::default();
        for day in days.list() {
            let date = day.require("date", "this day").value();
            let stops: Vec<Stop> = day.get("entries").list().filter_map(entry).collect();
            let Some(date) = date else { continue };
            stops.into_iter().for_each(|stop| entries.add(date, LogEntry::Stop(stop)));
            append(&mut builder.day(date, day.span).note, day.facts(&["title", "notes"]));
            append(
                &mut builder.trip.private_note,
                day.leftovers().into_iter().map(|text| format!("{date}. {text}")),
            );
        }
        entries
    }

    pub(super) fn add(&mut self, date: Date, entry: LogEntry) {
        self.0.entry(date).or_default().push(entry);
    }

    /// The first entry of a date that is still a plain stop with no booking, and that `matches`.
    pub(super) fn find(&mut self, date: Date, matches: impl Fn(&Stop) -> bool) -> Option<&mut LogEntry> {
        let mut entries = self.0.get_mut(&date)?.iter_mut().take(MOST_COMPARED);
        entries.find(|entry| matches!(entry, LogEntry::Stop(stop) if stop.booking.is_none() && matches(stop)))
    }

    pub(super) fn list(self, builder: &mut Builder) {
        for (date, entry) in
            self.0.into_iter().flat_map(|(date, entries)| entries.into_iter().map(move |entry| (date, entry)))
        {
            match entry {
                LogEntry::Stop(mut stop) => {
                    // Checking out makes no night, and the date of the time says so.
                    if stop.is_accommodation() && is_check_out(&stop) {
                        let begins = stop.arr.take();
                        stop.dep = stop.dep.take().or(begins).and_then(|time| dated(date, &time));
                        if stop.dep.is_none() {
                            stop.cat = None;
                        }
                    }
                    // On accommodation, `dep` would be the check-out.
                    if stop.is_accommodation() && stop.arr.is_some() {
                        append(&mut stop.note, stop.dep.take().map(|end| format!("Until {end}")));
                    }
                    builder.visit(date, stop);
                }
                LogEntry::Route(route) => builder.travel(date, route.dep.clone().into(), route),
                LogEntry::Merged => {}
            }
        }
    }
}

impl LogEntry {
    pub(super) fn take_stop(&mut self) -> Option<Stop> {
        if let Self::Stop(stop) = std::mem::replace(self, Self::Merged) { Some(stop) } else { None }
    }
}

pub(super) fn is_check_out(stop: &Stop) -> bool {
    stop.name.to_lowercase().replace([' ', '-'], "").contains("checkout")
}

pub(super) fn dated(date: Date, time: &StatedTime) -> Option<StatedTime> {
    StatedTime::dated(date.to_datetime(time.time()), time.offset())
}

/// The `visibility` that our own export writes, and the keys that nothing has read, which may hold anything.
pub(super) fn private_part(at: At<'_>) -> (Option<Visibility>, Option<String>) {
    let mark = at.get("visibility");
    let visibility = mark.exists().then(|| mark.value_if_clear().unwrap_or(Visibility::Private));
    let said = at.get("private_notes").prose();
    (visibility, note(said.into_iter().chain(at.leftovers())))
}

fn entry(at: At<'_>) -> Option<Stop> {
    let addr = at.get("location").prose();
    let name =
        at.get("activity").text().or(addr.clone()).or_else(|| at.require("activity", "this entry").text())?;
    let kind = at
        .get("type")
        .peek()
        .and_then(|kind| TYPES.iter().find(|(name, _)| name.eq_ignore_ascii_case(&kind)));
    let (goal, cat) = kind.inspect(|_| at.get("type").skip()).map_or(("Other", None), |(_, kind)| *kind);
    // "Morning" is loose text, and is kept as that; "25:00" is a mistake.
    let time = at.get("time");
    let range = time.peek().and_then(|text| parts::time_range(&text));
    let dep = range.as_ref().map(|[_, end]| end.clone());
    let arr = if let Some([start, _]) = range {
        time.skip();
        Some(start)
    } else if time.peek().is_some_and(|text| !text.starts_with(|c: char| c.is_ascii_digit())) {
        time.value_if_clear()
    } else {
        time.value()
    };
    let length = at.get("duration");
    let dur = length.peek().and_then(|text| duration(&text, length.span)).inspect(|_| length.skip());
    let status = at.get("status").choice(STATUSES).flatten();
    // The format's own keys stay in the note where their value is loose text.
    let loose = [("time", arr.is_some()), ("type", kind.is_some()), ("duration", dur.is_some())];
    let loose = loose.into_iter().filter(|(_, is_read)| !is_read).flat_map(|(key, _)| at.facts(&[key]));
    let notes = note(at.get("notes").prose().into_iter().chain(loose));
    let booking = parts::booking(Booking {
        reference: at.get("confirmation").text(),
        spans: at.spans(),
        ..Booking::default()
    });
    let (visibility, private_note) = private_part(at);
    Some(Stop {
        addr,
        arr,
        dep,
        dur,
        status,
        note: notes,
        booking,
        visibility,
        private_note,
        ..parts::stop(name, goal, cat, at.span)
    })
}
