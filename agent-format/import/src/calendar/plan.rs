//! From one trip's events to its stops, routes and days.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;

use super::event::{Event, Role, When};
use super::own::{self, Restored};
use super::trips::last_day;
use crate::Format;
use crate::builder::{Builder, Order, dates};
use crate::parts::{lasts_for_days, origin, terminal};
use crate::sift::append;
use crate::source::Source;
use oitin_core::diagnostic::Span;
use oitin_core::diagnostic::wording::{counted, quoted};
use oitin_core::model::{
    Category, CostBasis, Item, Itinerary, Mode, Origin, Route, Status, Stop, Visibility,
};
use oitin_core::sensitive::folded::essence;

pub(super) fn build(
    header: Itinerary,
    trip: Option<Event>,
    mut events: Vec<Event>,
    format: Format,
    source: &Source,
) -> Option<Itinerary> {
    let mut builder = Builder::default();
    builder.trip = header;
    let span = trip.as_ref().or(events.first()).map_or(Span::default(), Event::span);
    builder.is_marked = events.iter().all(|event| event.own.is_some()) && trip.is_none();
    builder.trip.cur = events.iter().find_map(|event| event.own.as_ref()?.data.cur);
    if let Some(trip) = &trip {
        let place = trip.details.addr.clone().filter(|place| place != "No destination specified");
        if trip.details.visibility.is_some() {
            builder.trip.name.clear();
            append(&mut builder.trip.private_note, [trip.details.name.clone()].into_iter().chain(place));
        } else {
            builder.trip.name = trip.details.name.clone();
            builder.trip.summary = place;
        }
        append(&mut builder.trip.private_note, trip.details.private_note.clone());
        dates(trip.start.local.date(), last_day(trip), span, source)
            .into_iter()
            .for_each(|date| _ = builder.day(date, span));
    }
    hide_ways_to_private_places(&mut events);
    events.sort_by_key(|event| event.start.rank());
    count_each_price_once(&mut events);
    put_long_ends_in_notes(&mut events);
    if builder.trip.name.is_empty() {
        let shared = events.iter().find(|event| event.details.visibility.is_none());
        builder.trip.name = shared.map_or("Trip".to_owned(), |event| event.details.name.clone());
    }
    if let Some(trip) = trip
        && events.is_empty()
    {
        let place = builder.trip.summary.clone().unwrap_or(trip.details.name.clone());
        events.push(Event {
            role: Role::Visit,
            end: None,
            details: Stop { name: place, goal: "Destination".to_owned(), private_note: None, ..trip.details },
            ..trip
        });
    }
    let in_utc = events
        .iter()
        .filter(|event| {
            event.start.is_bare_utc
                || (matches!(event.role, Role::Journey(..))
                    && event.end.as_ref().is_some_and(|end| end.is_bare_utc))
        })
        .count();
    if in_utc > 0 {
        source.notice(format!(
            "no local clock is known for {}, so the times and dates there are in UTC",
            counted(in_utc, "event")
        ));
    }

    let mut latest: Option<Date> = None;
    let mut checked_in: HashMap<String, Event> = HashMap::new();
    let mut stays = Vec::new();
    let mut restored = Restored::default();
    for mut event in events {
        let modified = event.modified.and_then(|instant| instant.to_string().parse().ok());
        // A schedule's number is the version of its format.
        let sequence = Some(event.sequence).filter(|number| *number > 0 && format != Format::TravelSchedule);
        event.details.origin =
            origin(format, event.uid.clone()).map(|origin| Origin { modified, sequence, ..origin });
        if matches!(event.role, Role::Visit | Role::CheckIn | Role::CheckOut)
            && let Some(stop) = own::stop_of(&event)
        {
            event.details = stop;
        }
        // After a flight east over the date line, what follows is on an earlier date, but must not come first.
        let own = event.start.local.date();
        let is_timed = event.start.offset.is_some() && matches!(event.role, Role::Visit | Role::Journey(..));
        let date = latest.filter(|latest| is_timed && *latest > own).unwrap_or(own);
        latest = if is_timed { Some(date) } else { latest };
        if let Some(zone) = event.own.as_ref().and_then(|own| own.data.days[0].tz.clone()) {
            builder.day(date, event.span()).tz.get_or_insert(zone);
        }
        match event.role.clone() {
            Role::Visit | Role::Trip => visit(event, date, &mut restored, &mut builder),
            Role::Journey(mode, ends) => match &event.own {
                Some(own) => restored.journey(&event, &own.data, date, &mut builder),
                None => journey(event, date, mode, &ends, &mut builder),
            },
            Role::Day => day(&event, &mut restored, &mut builder),
            Role::Stay => stays.push((
                Some(event.clone()),
                event.end.clone().map(|start| Event { start, details: Stop::default(), uid: None, ..event }),
            )),
            Role::CheckIn => stays.extend(
                checked_in
                    .insert(event.details.name.to_lowercase(), event)
                    .map(|unpaired| (Some(unpaired), None)),
            ),
            Role::CheckOut => {
                stays.push((checked_in.remove(&event.details.name.to_lowercase()), Some(event)))
            }
        }
    }
    stays.extend(checked_in.into_values().map(|unpaired| (Some(unpaired), None)));
    stays.sort_by_key(|(check_in, check_out)| {
        check_in.as_ref().or(check_out.as_ref()).map(|event| (event.start.local, event.span()))
    });
    stays
        .into_iter()
        .for_each(|(check_in, check_out)| stay(check_in, check_out, &mut restored, &mut builder, source));
    builder.finish(span, source)
}

/// Each leg of a booking may repeat its total.
fn count_each_price_once(events: &mut [Event]) {
    let mut seen = HashSet::new();
    for event in events.iter_mut().filter(|event| event.details.status != Some(Status::Cancelled)) {
        let stop = &mut event.details;
        let Some(reference) = stop.bookings().find_map(|booking| booking.reference.clone()) else { continue };
        stop.cost.take_if(|it| {
            it.per == Some(CostBasis::Trip) && !seen.insert((reference, it.amt.value(), it.cur))
        });
    }
}

/// The end of a conference would make all that happens during it seem impossible, so that is kept as text.
fn put_long_ends_in_notes(events: &mut [Event]) {
    let mut next_start = None;
    for event in events.iter_mut().rev().filter(|event| !event.start.is_date) {
        let times = event.start.stated().zip(event.end.as_ref().and_then(When::stated));
        let holds_another = next_start.zip(event.end.as_ref()).is_some_and(|(next, end)| next < end.rank());
        if let Some((start, end)) = times
            && event.role == Role::Visit
            && event.own.is_none()
            && holds_another
            && lasts_for_days(&start, &end)
        {
            append(&mut event.details.note, [format!("Until {end}")]);
            event.end = None;
        }
        next_start = Some(event.start.rank());
    }
}

/// A journey names its ends, so one to or from a private place is private.
fn hide_ways_to_private_places(events: &mut [Event]) {
    let mut private = HashSet::new();
    for Event { role, details, .. } in events.iter().filter(|event| event.own.is_none()) {
        match role {
            Role::Day => private
                .extend(details.private_note.iter().flat_map(|text| own::marked_names(text)).map(essence)),
            Role::Journey(..) => {}
            _ if details.visibility.is_some() => _ = private.insert(essence(&details.name)),
            _ => {}
        }
    }
    for event in events {
        if let Role::Journey(_, ends) = &event.role
            && ends.iter().any(|end| private.contains(&essence(end)))
        {
            event.details.visibility = Some(Visibility::Private);
        }
    }
}

fn visit(
    Event { start, end, mut details, is_estimated, own, .. }: Event,
    date: Date,
    restored: &mut Restored,
    builder: &mut Builder,
) {
    let arr = start.stated();
    let dep = end.as_ref().and_then(When::stated);
    let last_date = end
        .as_ref()
        .filter(|end| end.is_date)
        .and_then(|end| end.local.date().yesterday().ok())
        .filter(|last| *last > date);
    append(&mut details.note, last_date.map(|date| format!("Until {date}")));
    details.dep = dep.filter(|dep| is_estimated || Some(dep) != arr.as_ref());
    details.arr = if is_estimated { None } else { arr.clone() };
    // With a zone at each end it is a journey whose ends have no names, and each time keeps its offset.
    if own.is_none() && end.is_none_or(|end| end.zone == start.zone) {
        details.tz = start.zone.clone();
    }
    let span = details.span();
    let order = arr.map_or(Order::First, Order::At);
    let id = if own.is_some() { restored.stop(details, builder) } else { builder.add_stop(details) };
    builder.list(date, order, Item::stop(id), span);
}

fn journey(
    Event { start, end, details, destination, destination_addr, is_estimated, .. }: Event,
    date: Date,
    mode: Mode,
    [from, to]: &[String; 2],
    builder: &mut Builder,
) {
    let Stop {
        addr,
        coord,
        url,
        note,
        private_note,
        status,
        visibility,
        booking,
        more_bookings,
        cost,
        who,
        with,
        origin,
        spans,
        ..
    } = details;
    let addr = addr.filter(|addr| !essence(from).contains(&essence(addr)));
    let from = builder.place(Stop {
        addr,
        coord,
        tz: start.zone.clone(),
        visibility,
        ..terminal(from, mode, spans.head)
    });
    let to = builder.place(Stop {
        addr: destination_addr,
        coord: destination,
        tz: end.as_ref().and_then(|end| end.zone.clone()),
        visibility,
        ..terminal(to, mode, spans.head)
    });
    let dep = if is_estimated { None } else { start.stated() };
    let arr = end.as_ref().and_then(When::stated);
    let route = Route {
        from,
        to,
        mode,
        dep,
        arr,
        url,
        note,
        private_note,
        status,
        visibility,
        booking,
        more_bookings,
        cost,
        who,
        with,
        origin,
        spans,
        ..Route::default()
    };
    builder.travel(date, start.stated().into(), route);
}

fn day(event: &Event, restored: &mut Restored, builder: &mut Builder) {
    let date = event.start.local.date();
    let title = event.details.name.split_once(", day ").and_then(|(_, rest)| rest.split_once(": "));
    builder.day(date, event.span()).note = title.map(|(_, note)| note.to_owned());
    if let Some(own) = &event.own {
        restored.day(event, own, builder);
    }
    append(
        &mut builder.trip.private_note,
        event.details.private_note.iter().map(|text| format!("{date}:\n{text}")),
    );
}

fn stay(
    check_in: Option<Event>,
    check_out: Option<Event>,
    restored: &mut Restored,
    builder: &mut Builder,
    source: &Source,
) {
    let Some(Event { details, start, own, .. }) = check_in.as_ref().or(check_out.as_ref()) else { return };
    let mut stop = details.clone();
    if own.is_none() {
        stop.cost.iter_mut().for_each(|cost| cost.per = Some(CostBasis::Trip));
        stop.goal = "Stay".to_owned();
        stop.cat = Some(Category::Accommodation);
        stop.tz = start.zone.clone();
    }
    stop.arr = check_in.as_ref().and_then(|event| event.start.stated());
    stop.dep = check_out.as_ref().and_then(|event| event.start.stated());
    match (&check_in, &check_out) {
        (Some(_), Some(Event { details: other, uid, .. })) => {
            if other.private_note != stop.private_note {
                append(&mut stop.private_note, other.private_note.clone());
            }
            stop.booking = stop.booking.or(other.booking.clone());
            stop.cost = stop.cost.or(other.cost.clone());
            stop.addr = stop.addr.or(other.addr.clone());
            stop.coord = stop.coord.or(other.coord.clone());
            stop.visibility = stop.visibility.max(other.visibility);
            if own.is_none() {
                if other.booking.is_some() && other.booking != stop.booking {
                    stop.more_bookings.extend(other.booking.clone());
                }
                append(&mut stop.private_note, uid.as_ref().map(|uid| format!("Check-out uid: {uid}")));
            }
        }
        // The days of our own calendar list the nights.
        _ if own.is_some() => {}
        (None, _) => source.notice(format!(
            "{} has a check-out and no check-in, so its nights are not known",
            quoted(&stop.name)
        )),
        (_, None) => source.notice(format!(
            "{} has a check-in and no check-out, so only its first night is known",
            quoted(&stop.name)
        )),
    }
    if own.is_some() {
        restored.stop(stop, builder);
        return;
    }
    let span = stop.span();
    let first = start.local.date();
    let order = start.stated().map_or(Order::First, Order::At);
    let id = builder.add_stop(stop);
    match check_out.as_ref().map(|event| event.start.local.date()) {
        Some(_) if check_in.is_none() => builder.list(first, order, Item::stop(id), span),
        last => builder.lodge(&id, first, last.unwrap_or(first), span, source),
    }
}
