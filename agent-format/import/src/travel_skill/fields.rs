//! The fields that nodes of several types have.

use jiff::civil::Date;

use crate::parts::{self, duration, note};
use crate::sift::append;
use crate::source::At;
use oitin_core::model::{Booking, Coord, Cost, Kilometres, Mode, Route, StatedTime, Stop, Zone};
use oitin_core::read::spelling;
use oitin_core::syntax::NodeKind;

const MODES: &[(&str, Mode)] = &[
    ("flight", Mode::Fly),
    ("train", Mode::Train),
    ("ferry", Mode::Ferry),
    ("coach", Mode::Bus),
    ("walking", Mode::Walk),
    ("transit", Mode::Transit),
    ("driving", Mode::Drive),
    ("taxi", Mode::Drive),
    ("ride_hail", Mode::Drive),
    ("private_car", Mode::Drive),
    ("car_rental", Mode::Drive),
    ("shuttle", Mode::Bus),
];

const REFERENCES: [&str; 4] = ["confirmation_ref", "booking_ref", "ticket_ref", "reservation_ref"];

/// A date-time, or a bare clock time on `date`. A bare date says nothing about the time.
pub(super) fn time(at: At<'_>, date: Date) -> Option<StatedTime> {
    if at.peek().is_some_and(|text| oitin_core::model::parse_date(&text).is_some()) {
        return None;
    }
    let time: StatedTime = at.value()?;
    StatedTime::dated(time.date().unwrap_or(date).to_datetime(time.time()), time.offset())
}

/// A node's start and end, which may both be in `starts_at`, as a range.
pub(super) fn times(node: At<'_>, date: Date) -> [Option<StatedTime>; 2] {
    let [start, end] = ["starts_at", "ends_at"].map(|key| node.get(key));
    match start.peek().and_then(|text| parts::time_range(&text)) {
        Some([from, to]) if !end.exists() => {
            start.skip();
            let last_date = if to.time() < from.time() { date.tomorrow().unwrap_or(date) } else { date };
            [(date, from), (last_date, to)]
                .map(|(date, it)| StatedTime::dated(date.to_datetime(it.time()), None))
        }
        _ => [time(start, date), time(end, date)],
    }
}

/// A time, or a date alone. Anything else is left unread.
pub(super) fn deadline(at: At<'_>, date: Date) -> Option<StatedTime> {
    let text = at.peek()?;
    if let Some(day) = oitin_core::model::parse_date(&text) {
        at.skip();
        return StatedTime::end_of(day);
    }
    spelling::stated_time(&text).and_then(|_| time(at, date))
}

/// The offsets are to be trusted: a flight's one `timezone` may be that of its other end.
pub(super) fn zone(node: At<'_>, own_key: &str, time: Option<&StatedTime>) -> Option<Zone> {
    let agrees = |zone: &Zone| {
        let stated = time.and_then(|time| Some((time.offset()?, time.date()?.to_datetime(time.time()))));
        stated.is_none_or(|(offset, local)| {
            offset.is_zero()
                || offset.to_timestamp(local).is_ok_and(|instant| zone.rules().to_offset(instant) == offset)
        })
    };
    let zones: Vec<Zone> = [own_key, "timezone"].iter().filter_map(|key| node.get(key).value()).collect();
    zones.into_iter().find(agrees)
}

/// Gives a stop the address, coordinates and id of a location, and returns the location's name.
pub(super) fn locate(at: At<'_>, stop: &mut Stop) -> Option<String> {
    if !at.is(NodeKind::Object) {
        return at.text();
    }
    stop.addr = at.get("address").text();
    if at.get("lat").exists() && at.get("lon").exists() {
        let position = at.get("lat").value().zip(at.get("lon").value());
        stop.coord =
            position.map(|(lat, lng)| Coord { lat, lng, spans: at.get("lat").spans(), ..Coord::default() });
    }
    stop.place_id =
        at.get("osm_id").text().and_then(|id| format!("osm:{}", id.trim_start_matches("osm:")).parse().ok());
    stop.code = at.get("code").text().or(stop.code.take());
    at.get("name").text()
}

pub(super) fn mode(name: Option<&str>) -> Option<Mode> {
    MODES.iter().find(|(known, _)| Some(*known) == name).map(|(_, mode)| *mode)
}

/// Gives a route the mode, duration, distance and link of a `route` object, and returns the lines for its note.
/// Keys that are not known go into its private note.
pub(super) fn way(at: At<'_>, own_mode: Option<String>, route: &mut Route) -> Vec<String> {
    let names: Vec<String> = own_mode.into_iter().chain(at.get("mode").text()).collect();
    route.mode = names.iter().find_map(|name| mode(Some(name))).unwrap_or(route.mode);
    let length = at.get("estimated_duration");
    route.dur = length.peek().and_then(|text| duration(&text, length.span)).inspect(|_| length.skip());
    let distance = at.get("distance");
    let kilometres = distance
        .peek()
        .filter(|text| text.contains(char::is_alphabetic))
        .and_then(|text| spelling::kilometres(text.trim_start_matches('~')));
    route.dist = kilometres.and_then(Kilometres::new).inspect(|_| distance.skip());
    route.url = route.url.take().or_else(|| at.get("maps_url").value_if_clear());
    let is_plain = |name: &&String| {
        matches!(name.as_str(), "flight" | "train" | "ferry" | "walking" | "transit" | "driving" | "unknown")
    };
    let means =
        names.iter().find(|name| !is_plain(name)).map(|name| format!("By: {}", name.replace('_', " ")));
    let loose = [("estimated_duration", route.dur.is_some()), ("distance", route.dist.is_some())];
    let loose = loose.into_iter().filter(|(_, is_read)| !is_read).flat_map(|(key, _)| at.facts(&[key]));
    let lines = means.into_iter().chain(at.get("directions_summary").prose()).chain(loose).collect();
    append(&mut route.private_note, at.leftovers_except("checked_at"));
    lines
}

pub(super) fn cost(at: At<'_>) -> Option<Cost> {
    Some(Cost {
        amt: at.get("amount").value()?,
        cur: at.get("currency").value(),
        per: None,
        spans: at.spans(),
    })
}

pub(super) fn booking(at: At<'_>, date: Date) -> Option<Booking> {
    // The first of several names for one thing is kept as the field, and any other that differs as text.
    let mut others = Vec::new();
    let mut first = |keys: &[&str]| {
        let chosen = at.any(keys).text();
        for key in keys {
            if at.get(key).peek() == chosen { at.get(key).skip() } else { others.extend(at.facts(&[key])) }
        }
        chosen
    };
    let reference = first(&REFERENCES);
    let provider = first(&["provider", "airline", "operator"]);
    let number = first(&["flight_number", "train_number"]);
    let deadline = at.get("cancellation_deadline");
    let cancel_by = self::deadline(deadline, date);
    others.extend(at.facts(&[
        "ticket_number",
        "check_in_url",
        "cost.payer",
        "cost.billable_to",
        "cost.payment_method_redacted",
    ]));
    others.extend(if cancel_by.is_some() { Vec::new() } else { at.facts(&["cancellation_deadline"]) });
    parts::booking(Booking {
        reference,
        provider,
        number,
        seat: at.get("seat").text(),
        cancel_by,
        note: note(others),
        spans: at.spans(),
        ..Booking::default()
    })
}

/// The people whom the travellers meet, and their contact details, which are not for sharing.
pub(super) fn met(at: At<'_>) -> (Vec<String>, Vec<String>) {
    let mut names = Vec::new();
    let mut details = Vec::new();
    if !at.is(NodeKind::Array) {
        return (at.texts(), details);
    }
    for person in at.list() {
        if !person.is(NodeKind::Object) {
            names.extend(person.prose());
            continue;
        }
        let name =
            ["name", "role"].iter().filter_map(|key| person.get(key).text()).collect::<Vec<_>>().join(", ");
        let rest = person.leftovers();
        details.extend((!rest.is_empty()).then(|| format!("{name}. {}", rest.join(". "))));
        names.extend(Some(name).filter(|name| !name.is_empty()));
    }
    (names, details)
}
