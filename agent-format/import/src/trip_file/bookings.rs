//! Bookings. One joins an entry only if date and time agree, and the kind or the name does too.

use jiff::civil::Date;
use unicode_normalization::UnicodeNormalization;

use super::entries::{Entries, LogEntry, dated, is_check_out, private_part};
use crate::builder::Builder;
use crate::parts::{self, note, split_route, terminal};
use crate::sift::append;
use crate::source::At;
use oitin_core::diagnostic::wording::quoted;
use oitin_core::model::{Booking, Category, Mode, Route, StatedTime, Stop};

pub(super) fn merge(at: At<'_>, entries: &mut Entries, builder: &mut Builder) {
    at.get("flights").list().for_each(|booking| flight(booking, entries, builder));
    at.get("hotels").list().for_each(|booking| hotel(booking, entries, builder));
    at.get("reservations").list().for_each(|booking| reservation(booking, entries, builder));
    at.get("other").list().for_each(|booking| other(booking, entries, builder));
}

/// A date, with its time if it has one.
type When = (Date, Option<StatedTime>);

fn when(at: At<'_>) -> Option<When> {
    if let Some(time) = at.value_if_clear::<StatedTime>().filter(|time| time.date().is_some()) {
        let clock = if time.offset().is_some() { time.clone() } else { StatedTime::clock(time.time()) };
        return Some((time.date()?, Some(clock)));
    }
    Some((at.value()?, None))
}

/// A stop with what every kind of booking has. Call it last, as it takes the keys that nothing else has read.
fn booked(at: At<'_>, booking: Booking, stop: Stop) -> Stop {
    let notes = at.get("notes").prose();
    let is_shared = at.get("notes_are_shared").value_if_clear() == Some(true);
    let (note, booking_note) =
        if is_shared { (notes, at.get("booking_notes").prose()) } else { (None, notes) };
    let booking = Booking {
        reference: at.get("confirmation").text(),
        note: booking_note,
        spans: at.spans(),
        ..booking
    };
    let (visibility, private_note) = private_part(at);
    Stop { booking: parts::booking(booking), note, visibility, private_note, ..stop }
}

fn mentions(stop: &Stop, name: &str) -> bool {
    let folded = |text: &str| text.nfc().collect::<String>().to_lowercase();
    let name = folded(name);
    [Some(&stop.name), stop.addr.as_ref()].into_iter().flatten().any(|text| folded(text).contains(&name))
        || name.contains(&folded(&stop.name))
}

fn is_at(stop: &Stop, time: &Option<StatedTime>) -> bool {
    stop.arr.as_ref().map(StatedTime::time) == time.as_ref().map(StatedTime::time)
}

/// Joins `stop` to the entry that it matches, or else adds it.
fn place(
    mut stop: Stop,
    when: Option<When>,
    name: &str,
    at: At<'_>,
    entries: &mut Entries,
    builder: &mut Builder,
) {
    let Some((date, time)) = when else {
        at.source.notice(format!("{} has no date, so no day lists it", quoted(&stop.name)));
        builder.add_stop(stop);
        return;
    };
    let is_same = |entry: &Stop| {
        is_at(entry, &time)
            && (mentions(entry, name) || (time.is_some() && stop.cat.or(Some(Category::Food)) == entry.cat))
    };
    match entries.find(date, is_same) {
        Some(LogEntry::Stop(entry)) => {
            let booked_as = (!mentions(entry, &stop.name)).then(|| format!("Booked as: {}", stop.name));
            append(&mut entry.note, booked_as.into_iter().chain(stop.note));
            append(&mut entry.private_note, stop.private_note);
            entry.visibility = entry.visibility.max(stop.visibility);
            entry.booking = stop.booking;
        }
        _ => {
            stop.arr = time;
            entries.add(date, LogEntry::Stop(stop));
        }
    }
}

fn flight(at: At<'_>, entries: &mut Entries, builder: &mut Builder) {
    let number = at.get("flight").text();
    let route = at.get("route").text();
    let when = when(at.get("datetime"));
    let name =
        ["Flight"].into_iter().chain(number.as_deref()).chain(route.as_deref()).collect::<Vec<_>>().join(" ");
    let stop = parts::stop(&name, "Flight", Some(Category::Transport), at.span);
    let stop = booked(at, Booking { number: number.clone(), ..Booking::default() }, stop);
    let Some((ends, (date, dep))) = route.as_deref().and_then(split_route).zip(when.clone()) else {
        return place(stop, when, number.as_ref().unwrap_or(&name), at, entries, builder);
    };
    let Stop { booking, note: shared_note, visibility, private_note, .. } = stop;
    let [from, to] = ends.map(|end| builder.place(Stop { visibility, ..terminal(end, Mode::Fly, at.span) }));
    let mut route = Route {
        from,
        to,
        mode: Mode::Fly,
        booking,
        visibility,
        private_note,
        spans: at.spans(),
        ..Route::default()
    };
    let is_same = |entry: &Stop| {
        is_at(entry, &dep)
            && (entry.cat == Some(Category::Transport)
                || number.as_ref().is_some_and(|number| mentions(entry, number)))
    };
    let mut matched = entries.find(date, is_same);
    let mut lines = Vec::new();
    if let Some(entry) = matched.as_mut().and_then(|entry| entry.take_stop()) {
        route.dur = entry.dur;
        route.arr = entry.dep;
        route.status = entry.status;
        route.visibility = route.visibility.max(entry.visibility);
        append(&mut route.private_note, entry.private_note);
        // A title that only restates the booking, as our own export writes, adds nothing.
        lines.extend(Some(entry.name).filter(|title| !ends.iter().all(|end| title.contains(end))));
        lines.extend(entry.addr.map(|addr| format!("Location: {addr}")).into_iter().chain(entry.note));
    }
    route.dep = dep;
    route.note = note(lines.into_iter().chain(shared_note));
    match matched {
        Some(entry) => *entry = LogEntry::Route(route),
        None => entries.add(date, LogEntry::Route(route)),
    }
}

fn hotel(at: At<'_>, entries: &mut Entries, builder: &mut Builder) {
    let name = at.require("name", "this hotel").text().unwrap_or_default();
    let [check_in, check_out] = ["checkin", "checkout"].map(|key| when(at.get(key)));
    let stop = Stop {
        addr: at.get("address").text(),
        ..parts::stop(&name, "Stay", Some(Category::Accommodation), at.span)
    };
    let mut stop = booked(at, Booking::default(), stop);
    let mut lines: Vec<String> = stop.note.take().into_iter().collect();
    let mut desk = |when: &Option<When>, is_out: bool| {
        let (date, time) = when.as_ref()?;
        let is_plain = |entry: &Stop| entry.addr.is_none() && entry.name.len() <= "Hotel check-out".len();
        let is_here = |entry: &Stop| {
            mentions(entry, &name) || (entry.addr.is_some() && entry.addr == stop.addr) || is_plain(entry)
        };
        let is_same = |entry: &Stop| {
            entry.is_accommodation()
                && is_check_out(entry) == is_out
                && is_here(entry)
                && (time.is_none() || is_at(entry, time))
        };
        let Some(entry) = entries
            .find(*date, |entry| is_same(entry) && !entry.status.is_some_and(|status| status.is_called_off()))
            .and_then(LogEntry::take_stop)
        else {
            return dated(*date, time.as_ref()?);
        };
        append(&mut stop.private_note, entry.private_note);
        stop.visibility = stop.visibility.max(entry.visibility);
        let elsewhere = entry.addr.filter(|addr| *addr != name && Some(addr) != stop.addr.as_ref());
        let length = entry.dur.as_ref().and_then(oitin_core::timeline::durations::spoken_range);
        let said: Vec<String> = entry
            .status
            .map(|status| status.to_string())
            .into_iter()
            .chain(elsewhere)
            .chain(length)
            .chain(entry.dep.map(|end| format!("until {end}")))
            .chain(entry.note)
            .collect();
        lines.extend((!said.is_empty()).then(|| format!("{}: {}", entry.name, said.join("; "))));
        dated(*date, &entry.arr?)
    };
    let arr = desk(&check_in, false);
    stop.dep = desk(&check_out, true);
    stop.arr = arr;
    stop.note = note(lines);
    let id = builder.add_stop(stop);
    let [first, last] = [check_in, check_out].map(|when| when.map(|(date, _)| date));
    match first.or(last).zip(last.or(first)) {
        Some((first, last)) => builder.lodge(&id, first, last, at.span, at.source),
        None => at.source.notice(format!("{} has no dates, so no day lists it", quoted(name))),
    }
}

fn reservation(at: At<'_>, entries: &mut Entries, builder: &mut Builder) {
    let name = at.require("name", "this reservation").text().unwrap_or_default();
    let when = when(at.get("datetime"));
    let stop = booked(at, Booking::default(), parts::stop(&name, "Reservation", None, at.span));
    place(stop, when, &name, at, entries, builder);
}

fn other(at: At<'_>, entries: &mut Entries, builder: &mut Builder) {
    let kind = at.get("type").text().unwrap_or_else(|| "Booking".to_owned());
    let provider = at.get("provider").text();
    let pickup = when(at.any(&["pickup", "datetime", "date"]));
    let dropoff = when(at.get("dropoff"));
    let mut details =
        booked(at, Booking { provider: provider.clone(), ..Booking::default() }, Stop::default());
    let name = provider.as_ref().map_or(kind.clone(), |provider| format!("{kind}, {provider}"));
    let ends = if dropoff.is_some() {
        vec![(" (pick up)", pickup), (" (drop off)", dropoff)]
    } else {
        vec![("", pickup)]
    };
    let cat = (ends.len() > 1).then_some(Category::Transport);
    for (action, when) in ends.into_iter().filter(|(action, when)| action.is_empty() || when.is_some()) {
        let stop = Stop {
            booking: details.booking.clone(),
            visibility: details.visibility,
            note: details.note.take(),
            private_note: details.private_note.take(),
            ..parts::stop(format!("{name}{action}"), &kind, cat, at.span)
        };
        place(stop, when, provider.as_ref().unwrap_or(&kind), at, entries, builder);
    }
}
