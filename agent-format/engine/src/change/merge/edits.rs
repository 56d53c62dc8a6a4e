//! Adding an item, and putting one in the place of another.

use std::collections::HashSet;

use super::booked::{Booked, Key, Kind};
use super::fields::{Fields, add_lines};
use super::update::{Takes, add_names, update};
use super::{bookings, days, excerpt, travellers};
use oitin_core::matching::same::{is_surely_same, may_be_same};
use oitin_core::model::{Id, Itinerary, Route, Status, Stop, Visibility};
use oitin_core::timeline::Subject;

/// How a cancelled item's private note names the one that stands for it.
const REPLACED_BY: &str = "Replaced by ";

pub(super) fn free_id(trip: &Itinerary, wanted: &Id) -> Id {
    let base = wanted
        .as_str()
        .rsplit_once('-')
        .filter(|(_, suffix)| suffix.len() == 1 && suffix.parse::<u8>().is_ok());
    let base = base.map_or(wanted.as_str(), |(base, _)| base);
    let used = excerpt::subjects(trip).filter_map(Subject::id).map(Id::as_str);
    let used: HashSet<&str> = used.filter(|id| id.starts_with(base)).collect();
    if used.contains(wanted.as_str()) {
        Id::unused(base, |id| id == base || used.contains(id))
    } else {
        wanted.clone()
    }
}

/// Defines an item a second time, under a new id.
pub(super) fn copy(trip: &mut Itinerary, old: &Booked) -> Booked {
    let id = free_id(trip, old.id());
    let mut copy = old.clone();
    match &mut copy.route {
        Some(route) => {
            trip.routes
                .extend(trip.route(route.id.as_str()).map(|it| Route { id: id.clone(), ..it.clone() }));
            route.id = id;
        }
        None => {
            trip.stops.extend(trip.stop(old.id().as_str()).map(|it| Stop { id: id.clone(), ..it.clone() }));
            copy.places[0].id = id;
        }
    }
    copy
}

fn add_stop(trip: &mut Itinerary, stop: &Stop, date: jiff::civil::Date) -> Id {
    let mut stop = Stop { id: free_id(trip, &stop.id), ..stop.clone() };
    let usual =
        trip.days.iter().find(|day| day.date == date).and_then(|day| day.tz.as_ref()).or(trip.tz.as_ref());
    stop.tz.take_if(|zone| Some(&*zone) == usual);
    trip.stops.push(stop.clone());
    stop.id
}

/// The stop for one end of a journey. `was` is the end that the journey had before.
fn end(trip: &mut Itinerary, place: &Stop, was: Option<&Stop>, date: jiff::civil::Date) -> Id {
    let is_usable =
        |stop: &&Stop| !stop.status.is_some_and(Status::is_called_off) && is_surely_same(stop, place);
    let known = was.filter(|was| may_be_same(was, place)).or_else(|| trip.stops.iter().find(is_usable));
    match known {
        Some(stop) => stop.id.clone(),
        None => {
            let Stop { id, name, goal, cat, addr, coord, place_id, tz, code, visibility, .. } = place.clone();
            add_stop(
                trip,
                &Stop { cat, addr, coord, place_id, tz, code, visibility, ..Stop::new(id, name, goal) },
                date,
            )
        }
    }
}

/// Defines the item. A stop at the place of `old` keeps what that said of the place.
fn define(trip: &mut Itinerary, new: &Booked, old: Option<&Booked>) -> Key {
    let cost = bookings::price(trip, new, old);
    let who = match old {
        Some(old) => travellers::who_goes(trip, old, new, Takes::All),
        None => travellers::unless_everyone(trip, new.who().to_vec()),
    };
    let key = match &new.route {
        Some(route) => {
            let [from, to] = [0, 1]
                .map(|side| end(trip, &new.places[side], old.and_then(|old| old.places.get(side)), new.date));
            let id = free_id(trip, old.map_or(&route.id, Booked::id));
            trip.routes.push(Route { id: id.clone(), from, to, ..route.clone() });
            Key::Route(id)
        }
        None => {
            let stop = &new.places[0];
            let was = old.and_then(|old| trip.stop(old.id().as_str())).filter(|was| may_be_same(was, stop));
            let stop = was.map_or_else(|| stop.clone(), |was| at_the_same_place(was, stop, new.kind));
            Key::Stop(add_stop(trip, &stop, new.date))
        }
    };
    if let Some(fields) = Fields::in_trip(trip, &key) {
        *fields.cost = cost;
        *fields.status = new.status();
        *fields.who = who;
    }
    key
}

fn at_the_same_place(was: &Stop, new: &Stop, kind: Kind) -> Stop {
    let has_moved = was.addr.is_some() && new.addr.is_some() && was.origin.is_some() && was.addr != new.addr;
    let place = if has_moved { new } else { was }.clone();
    Stop {
        id: was.id.clone(),
        name: was.name.clone(),
        goal: was.goal.clone(),
        cat: was.cat,
        arr: new.arr.clone().or(was.arr.clone().filter(|it| it.date().is_none())),
        dep: new.dep.clone().or(was.dep.clone().filter(|it| it.date().is_none() && kind == Kind::Stay)),
        dur: was.dur.clone().filter(|_| new.dep.is_none()),
        addr: new.addr.clone().or(place.addr),
        coord: place.coord.or(new.coord.clone()),
        place_id: place.place_id,
        venue: place.venue,
        hours: place.hours,
        code: place.code,
        offers: place.offers,
        lacks: place.lacks,
        tz: new.tz.clone().or(was.tz.clone()),
        due: was.due.clone(),
        alts: was.alts.clone(),
        ..new.clone()
    }
}

pub(super) fn add(trip: &mut Itinerary, new: &Booked) -> Key {
    days::drop_stand_in(trip);
    let key = define(trip, new, None);
    days::list(trip, new, key.id());
    key
}

/// The booking, with all that `old` had and that the booking does not overrule.
fn with_what_is_kept(new: &Booked, old: &Booked) -> Booked {
    let was = old.subject();
    let mut kept = new.clone();
    let mut fields = Fields::of(&mut kept);
    let mut earlier = old.clone();
    let mut earlier = Fields::of(&mut earlier);
    *earlier.status = new.status();
    if !old.bookings().any(|own| travellers::is_about(new, own)) {
        earlier.take_bookings();
    }
    bookings::join(&mut earlier, new, fields.cost.take(), None, Takes::All);
    fields.take_over(&mut earlier);

    // A gate or a platform was that of the old departure.
    let is_boarding = |line: &&str| {
        old.origin().is_some() && [" for departure: ", " for arrival: "].iter().any(|it| line.contains(it))
    };
    let [note, private_note] = [fields.note.take(), fields.private_note.take()];
    add_lines(
        fields.note,
        was.note().into_iter().flat_map(str::lines).filter(|line| !is_boarding(line)).chain(note.as_deref()),
    );
    let private_lines =
        was.private_note().into_iter().flat_map(str::lines).filter(|line| !line.starts_with(REPLACED_BY));
    add_lines(fields.private_note, private_lines.chain(private_note.as_deref()));
    add_names(fields.with, was.with().unwrap_or_default());
    *fields.url = fields.url.take().or(was.url().cloned());
    *fields.visibility =
        Some(was.visibility()).filter(|it| *it != Visibility::Shared).max(*fields.visibility);
    *fields.status = new.status().or(was.status());
    if let Some((origin, own)) = fields.origin.as_mut().zip(old.origin()) {
        origin.calendar = origin.calendar.take().or(own.calendar.clone());
        origin.feed = origin.feed.take().or(own.feed.clone());
    }
    kept
}

/// Cancels `old`, and gives the item that stands for it: a new one, or else `into`.
pub(super) fn amend(trip: &mut Itinerary, old: &Booked, new: &Booked, into: Option<&Booked>) -> Key {
    // A hotel that is booked for other nights is still that stay.
    if into.is_none() && is_the_same_stay(old, new) {
        update(trip, old, new, Takes::All);
        return old.key();
    }
    let new = &with_what_is_kept(new, old);
    Fields::in_trip(trip, &old.key()).into_iter().for_each(|it| *it.status = Some(Status::Cancelled));
    let key = match into {
        Some(into) => {
            update(trip, into, new, Takes::All);
            into.key()
        }
        None => {
            let key = define(trip, new, Some(old));
            days::succeed(trip, old, new, key.id());
            key
        }
    };
    note_successor(trip, &old.key(), &key);
    days::clear_ends(trip, old);
    key
}

pub(super) fn note_successor(trip: &mut Itinerary, old: &Key, new: &Key) {
    let line = format!("{REPLACED_BY}{} {}.", new.item().kind().name(), new.id());
    Fields::in_trip(trip, old).into_iter().for_each(|it| add_lines(it.private_note, [line.as_str()]));
}

fn is_the_same_stay(old: &Booked, new: &Booked) -> bool {
    let has_a_night_in_common = old.nights.start < new.nights.end && new.nights.start < old.nights.end;
    has_a_night_in_common && may_be_same(&old.places[0], &new.places[0])
}
