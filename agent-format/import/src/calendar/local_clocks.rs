//! Putting each event on the clock of the place where it happens.

use std::collections::HashMap;

use jiff::SignedDuration;

use super::event::{Event, Role, When};
use crate::parts::terminal;
use crate::source::Source;
use oitin_core::diagnostic::wording::{counted, quoted};
use oitin_core::model::{Coord, Mode, Status, Zone};
use oitin_core::world::address::{Address, Surroundings};
use oitin_core::world::{Airport, Position, areas};

/// A GEO that is this near a flight's arrival airport is that airport's.
const AT_THE_AIRPORT_KM: f64 = 50.0;

/// The printed clock comes first, then the airport, the position, the address, where the last journey ended, the trip that it is
/// merged into, and last the zone in which the calendar is shown.
pub(super) fn find(events: &mut [Event], shown_in: Option<&Zone>, source: &Source) {
    let mut events: Vec<&mut Event> = events.iter_mut().filter(|event| event.own.is_none()).collect();
    events.iter_mut().for_each(|event| by_place(event, source));
    events.sort_by_key(|event| event.start.rank());

    let mut landed: Option<When> = None;
    let mut hotels: HashMap<String, When> = HashMap::new();
    let mut by_owner = 0;
    for event in events {
        let is_journey = matches!(event.role, Role::Journey(..));
        let hotel = hotels.get(&event.details.name).filter(|_| event.role == Role::CheckOut);
        if let Some(clock) = hotel.or(landed.as_ref()) {
            follow(&mut event.start, clock);
        }
        by_trip(event, source);
        if !is_journey && let Some(end) = &mut event.end {
            follow(end, &event.start);
        }
        let mut is_by_owner = false;
        for when in std::iter::once(&mut event.start).chain(&mut event.end).filter(|when| when.is_bare_utc) {
            if let Some(local) = shown_in.and_then(|zone| when.in_zone(zone)) {
                *when = local;
                is_by_owner = true;
            }
        }
        by_owner += usize::from(is_by_owner);
        add_missing_day(event, source);
        if event.role == Role::CheckIn {
            hotels.insert(event.details.name.clone(), event.start.clone());
        } else if is_journey && event.details.status != Some(Status::Cancelled) {
            landed = if is_by_owner { None } else { event.end.clone() };
        }
    }
    if let Some(zone) = shown_in.filter(|_| by_owner > 0) {
        source.notice(format!(
            "nothing gives the local clock of {}, so the times there are in the calendar owner's zone, {zone} (X-WR-TIMEZONE)",
            counted(by_owner, "event")
        ));
    }
}

fn by_trip(event: &mut Event, source: &Source) {
    // A flight ends in a zone that the trip may not have reached yet.
    let end =
        event.end.as_mut().filter(|_| matches!(event.role, Role::Journey(mode, _) if mode != Mode::Fly));
    for when in std::iter::once(&mut event.start).chain(end).filter(|when| when.is_bare_utc) {
        source.needs_the_trip.set(true);
        let trip = source.options.merging_into.as_ref();
        if let Some(local) = trip.and_then(|trip| when.in_zone(trip.zone_at(when.instant()?)?)) {
            *when = local;
        }
    }
}

fn by_place(event: &mut Event, source: &Source) {
    let codes = match &event.role {
        Role::Journey(Mode::Fly, ends) => {
            ends.each_ref().map(|end| terminal(end, Mode::Fly, event.span()).code)
        }
        _ => [None, None],
    };
    let airports = codes.each_ref().map(|code| Airport::with_code(code.as_ref()?));
    let is_at =
        |coord: &mut Coord, airport: Airport| Position::of(coord).km_to(airport.position) < AT_THE_AIRPORT_KM;
    if let Some(coord) = event.details.coord.take_if(|coord| {
        airports[1].is_some_and(|it| is_at(coord, it)) && !airports[0].is_some_and(|it| is_at(coord, it))
    }) {
        event.destination = Some(coord);
    }
    let is_a_journey = matches!(event.role, Role::Journey(..));
    let here = event.details.coord.as_ref();
    let there = if is_a_journey { event.destination.as_ref() } else { here };
    // An event with a zone at each end goes somewhere, and its position is only that of its start.
    let goes_elsewhere = there == here
        && event.end.as_ref().is_some_and(|end| end.zone != event.start.zone && end.zone.is_some());
    let ends =
        [(Some(&mut event.start), here), (event.end.as_mut(), if goes_elsewhere { None } else { there })];
    for (((when, coord), airport), code) in ends.into_iter().zip(airports).zip(codes) {
        let Some(when) = when.filter(|when| !when.is_date) else { continue };
        let instant = when.instant().unwrap_or_default();
        let at_position = || areas::local_zone(Position::of(coord?), when.zone.as_ref(), instant);
        let in_its_town = || {
            let address = event.details.addr.as_deref().filter(|_| when.is_bare_utc && !is_a_journey)?;
            Address::read(address).locality(&Surroundings::default())?.town.zone()
        };
        if let Some(local) = airport
            .and_then(Airport::zone)
            .or_else(at_position)
            .or_else(in_its_town)
            .and_then(|zone| in_zone(when, &zone))
        {
            *when = local;
        }
        let has_no_clock = when.offset.is_none() || when.is_bare_utc;
        if let Some(code) = code.filter(|_| airport.is_none() && has_no_clock) {
            source.notice(format!(
                "the airport code {} is not known, and so neither is its clock; give that stop its `tz`",
                quoted(code)
            ));
        }
    }
}

fn in_zone(when: &When, zone: &Zone) -> Option<When> {
    if when.offset.is_none() {
        return When::wall_clock(when.local, zone);
    }
    when.in_zone(zone).filter(|local| !when.is_printed || local.offset == when.offset)
}

/// Puts a time that is in UTC on the clock of another, if that one is known.
fn follow(when: &mut When, clock: &When) {
    if when.is_bare_utc && !clock.is_bare_utc {
        let local = match &clock.zone {
            Some(zone) => when.in_zone(zone),
            None => clock.offset.and_then(|offset| when.with_offset(offset)),
        };
        *when = local.unwrap_or(when.clone());
    }
}

fn add_missing_day(event: &mut Event, source: &Source) {
    let Some(end) = event.end.as_mut().filter(|_| event.may_lack_next_day) else { return };
    let early_by = event.start.rank().duration_since(end.rank());
    // Without both zones, a short way west can seem to end before it starts.
    let least = if event.start.offset.and(end.offset).is_some() { 0 } else { 3 };
    if early_by > SignedDuration::from_hours(least) && end.local.date() == event.start.local.date() {
        end.local = end.local.saturating_add(SignedDuration::from_hours(24));
        if let Some(rezoned) = end.zone.as_ref().and_then(|zone| When::wall_clock(end.local, zone)) {
            *end = rezoned;
        }
        source.notice(format!(
            "{} would end before it starts, so its end was taken to be on the next day",
            quoted(&event.details.name)
        ));
    }
}
