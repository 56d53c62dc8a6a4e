//! Adding, updating, amending and cancelling one item.

use super::Outcome;
use super::booked::{Booked, Kind};
use super::days;
use super::places::{code, is_same_number, is_surely_same, may_be_same};
use oitin_core::diagnostic::wording::listed;
use oitin_core::model::record::{Record, changed_fields};
use oitin_core::model::{
    Booking, Cost, CostBasis, Id, Item, Itinerary, Key, Origin, Route, StatedTime, Status, Stop, Visibility,
};
use oitin_core::read::Cancellation;
use oitin_import::Format;

/// The fields that stops and routes have in common, to change.
struct Fields<'t> {
    times: [&'t mut Option<StatedTime>; 2],
    status: &'t mut Option<Status>,
    visibility: &'t mut Option<Visibility>,
    booking: &'t mut Option<Booking>,
    more_bookings: &'t mut Vec<Booking>,
    cost: &'t mut Option<Cost>,
    note: &'t mut Option<String>,
    private_note: &'t mut Option<String>,
    with: &'t mut Vec<String>,
    origin: &'t mut Option<Origin>,
}

macro_rules! fields {
    ($it:ident, $start:ident, $end:ident) => {
        Fields {
            times: [&mut $it.$start, &mut $it.$end],
            status: &mut $it.status,
            visibility: &mut $it.visibility,
            booking: &mut $it.booking,
            more_bookings: &mut $it.more_bookings,
            cost: &mut $it.cost,
            note: &mut $it.note,
            private_note: &mut $it.private_note,
            with: &mut $it.with,
            origin: &mut $it.origin,
        }
    };
}

fn fields_of<'t>(trip: &'t mut Itinerary, kind: Kind, id: &Id) -> Option<Fields<'t>> {
    match kind {
        Kind::Journey(_) => trip.route_mut(id.as_str()).map(|route| fields!(route, dep, arr)),
        _ => trip.stop_mut(id.as_str()).map(|stop| fields!(stop, arr, dep)),
    }
}

/// Adds the lines that a note lacks.
fn add_lines(note: &mut Option<String>, more: Option<&str>) {
    for line in more.into_iter().flat_map(str::lines) {
        match note {
            Some(note) if note.lines().any(|known| known == line) => {}
            Some(note) => note.extend(["\n", line]),
            None => *note = Some(line.to_owned()),
        }
    }
}

fn free_id(trip: &Itinerary, wanted: &Id) -> Id {
    let base = wanted
        .as_str()
        .rsplit_once('-')
        .filter(|(_, suffix)| suffix.len() == 1 && suffix.parse::<u8>().is_ok());
    let base = base.map_or(wanted.as_str(), |(base, _)| base);
    let mut ids = std::iter::once(wanted.to_string()).chain((2..).map(|number| format!("{base}-{number}")));
    Id::generated(ids.find(|id| trip.stop(id).is_none() && trip.route(id).is_none()).unwrap_or_default())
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

/// Defines the item, with what `old` had that the booking does not speak of.
fn define(trip: &mut Itinerary, new: &Booked, old: Option<&Booked>) -> Id {
    let id = match &new.route {
        Some(route) => {
            let [from, to] = [0, 1]
                .map(|side| end(trip, &new.places[side], old.and_then(|old| old.places.get(side)), new.date));
            let was = old.and_then(|old| old.route.as_ref());
            let id = free_id(trip, was.map_or(&route.id, |was| &was.id));
            let who = was.map_or(&route.who, |was| &was.who).clone();
            trip.routes.push(Route { id: id.clone(), from, to, who, ..route.clone() });
            id
        }
        None => {
            let stop = &new.places[0];
            let was = old.and_then(|old| trip.stop(old.id().as_str()));
            let stop = match was {
                Some(was) if may_be_same(was, stop) => Stop {
                    arr: stop.arr.clone().or(was.arr.clone().filter(|it| it.date().is_none())),
                    dep: stop
                        .dep
                        .clone()
                        .or(was.dep.clone().filter(|it| it.date().is_none() && new.kind == Kind::Stay)),
                    addr: stop.addr.clone().or(was.addr.clone()),
                    dur: was.dur.clone().filter(|_| stop.dep.is_none()),
                    cost: stop.cost.clone(),
                    status: stop.status,
                    booking: stop.booking.clone(),
                    more_bookings: stop.more_bookings.clone(),
                    private_note: stop.private_note.clone(),
                    origin: stop.origin.clone(),
                    ..was.clone()
                },
                _ => Stop { who: was.map_or(&stop.who, |was| &was.who).clone(), ..stop.clone() },
            };
            add_stop(trip, &stop, new.date)
        }
    };
    let cost = price(trip, new, old);
    if let Some(fields) = fields_of(trip, new.kind, &id) {
        *fields.cost = cost;
        *fields.status = status(new);
        *fields.visibility = old
            .map(|old| old.subject().visibility())
            .filter(|it| *it != Visibility::Shared)
            .max(*fields.visibility);
        add_lines(fields.note, new.subject().note());
    }
    id
}

fn status(new: &Booked) -> Option<Status> {
    new.subject().status().or(new.is_firm().then_some(Status::Confirmed))
}

/// Its price, unless that is the total of a booking whose other leg carries it already.
fn price(trip: &Itinerary, new: &Booked, old: Option<&Booked>) -> Option<Cost> {
    let mut cost = new.subject().cost()?.clone();
    let is_same = |other: &Cost| {
        other.per == Some(CostBasis::Trip)
            && trip.money(other.amt, other.cur) == trip.money(cost.amt, cost.cur)
    };
    let is_carried = trip.routes.iter().any(|other| {
        let shares_reference = other
            .bookings()
            .filter_map(|it| it.reference.as_deref())
            .any(|it| new.references().any(|own| own == code(it)));
        other.cost.as_ref().is_some_and(is_same)
            && shares_reference
            && !other.status.is_some_and(Status::is_called_off)
            && old.is_none_or(|old| *old.id() != other.id)
    });
    cost.cur.take_if(|currency| Some(*currency) == trip.cur);
    (!is_carried).then_some(cost)
}

pub(super) fn add(trip: &mut Itinerary, new: &Booked) {
    let id = define(trip, new, None);
    days::list(trip, new, &id);
}

pub(super) fn amend(trip: &mut Itinerary, old: &Booked, new: &Booked) {
    let id = define(trip, new, Some(old));
    if let Some(fields) = fields_of(trip, new.kind, &id) {
        add_lines(
            fields.note,
            old.subject().note().filter(|_| old.route.is_some() && old.origin().is_none()),
        );
        if let Some(reference) = old.bookings().find_map(|booking| booking.reference.clone()) {
            fields.booking.get_or_insert_default().reference.get_or_insert(reference);
        }
        *fields.status = fields.status.or(old.subject().status());
    }
    if let Some(fields) = fields_of(trip, old.kind, old.id()) {
        *fields.status = Some(Status::Cancelled);
        let noun = if old.route.is_some() { "route" } else { "stop" };
        add_lines(fields.private_note, Some(&format!("Replaced by {noun} {id}.")));
    }
    days::succeed(trip, old, new, &id);
}

pub(super) fn cancel(trip: &mut Itinerary, old: &Booked, origin: Option<Origin>) {
    if let Some(fields) = fields_of(trip, old.kind, old.id()) {
        *fields.status = Some(Status::Cancelled);
        note_origin(fields.origin, origin.as_ref());
    }
}

/// An origin that records when a booking was cancelled, so that no older message brings it back.
pub(super) fn origin_of(cancellation: &Cancellation, old: &Booked) -> Option<Origin> {
    let modified = Some(cancellation.modified?.to_string().parse().ok()?);
    let uid = format!("{}/{}", cancellation.reference.as_deref().unwrap_or_default(), old.id());
    Some(Origin { kind: Format::SchemaOrg.name().to_owned(), uid, modified, ..Origin::default() })
}

/// The first source's id stays, as that source will use it again. The time is the newest.
fn note_origin(known: &mut Option<Origin>, new: Option<&Origin>) {
    let Some(new) = new else { return };
    let known = known.get_or_insert_with(|| new.clone());
    let instant = |origin: &Origin| origin.modified.as_ref().map(|it| it.instant());
    if instant(new) > instant(known) {
        known.modified = new.modified.clone();
    }
}

/// Changes an item in place, and says what changed.
pub(super) fn update(trip: &mut Itinerary, old: &Booked, new: &Booked) -> (Outcome, String) {
    let before = trip.clone();
    let cost = price(trip, new, Some(old));
    let subject = new.subject();
    let Some(fields) = fields_of(trip, old.kind, old.id()) else {
        return (Outcome::Unchanged, String::new());
    };
    let stated =
        if new.route.is_some() { [subject.dep(), subject.arr()] } else { [subject.arr(), subject.dep()] };
    let mut retimed = Vec::new();
    for (side, slot) in fields.times.into_iter().enumerate() {
        let agrees = old.times[side]
            .as_ref()
            .zip(new.times[side].as_ref())
            .is_some_and(|(old, new)| old.agrees_with(new));
        if let Some(time) = stated[side]
            .filter(|_| !old.is_repeated && (!agrees || (old.kind == Kind::Stay && old.nights != new.nights)))
        {
            retimed.push((side, time.clone()));
            *slot = Some(time.clone());
        }
    }
    let says_nothing_new = old.is_firm() && subject.status() == *fields.status;
    if *fields.status != Some(Status::Done) && !says_nothing_new {
        *fields.status = status(new).or(*fields.status);
    }
    *fields.visibility =
        Some(subject.visibility()).filter(|it| *it != Visibility::Shared).max(*fields.visibility);
    let mut bookings: Vec<Booking> =
        fields.booking.take().into_iter().chain(fields.more_bookings.drain(..)).collect();
    join_bookings(&mut bookings, new);
    let mut bookings = bookings.into_iter();
    *fields.booking = bookings.next();
    fields.more_bookings.extend(bookings);
    // A second booking's price is not the item's, and only a person can say whether the two add up.
    let is_a_second_booking =
        old.references().any(|own| new.references().next().is_some() && new.references().all(|it| it != own));
    match cost {
        Some(cost) if is_a_second_booking && fields.cost.is_some() => {
            let is_the_first =
                old.references().next().is_some_and(|first| new.references().any(|it| it == first));
            let line = format!("A further booking costs {}.", before.money(cost.amt, cost.cur));
            add_lines(fields.private_note, (!is_the_first).then_some(&line));
        }
        Some(cost) if old.subject().cost() != subject.cost() => *fields.cost = Some(cost),
        _ => {}
    }
    add_lines(fields.note, subject.note());
    add_lines(fields.private_note, subject.private_note());
    let guests: Vec<String> = subject
        .with()
        .unwrap_or_default()
        .iter()
        .filter(|name| !fields.with.contains(name))
        .cloned()
        .collect();
    fields.with.extend(guests);
    note_origin(fields.origin, new.origin());
    if let Some(stop) = trip.stop_mut(old.id().as_str()).filter(|_| old.route.is_none()) {
        let place = &new.places[0];
        stop.addr = stop.addr.take().or(place.addr.clone());
        stop.coord = stop.coord.take().or(place.coord.clone());
    }
    days::retime_listing(trip, old, &retimed);
    if new.kind == Kind::Stay && !new.is_called_off() && (old.nights != new.nights || old.is_called_off()) {
        days::lodge(trip, new, old.id());
    }

    let changed = changed_names(&before, trip, old);
    let outcome = match old.is_firm() && !old.is_called_off() {
        _ if changed.is_empty() => Outcome::Unchanged,
        false if new.is_firm() && !new.is_called_off() => Outcome::Confirmed,
        _ => Outcome::Updated,
    };
    (outcome, if changed.is_empty() { String::new() } else { format!("set its {}", listed(changed, "and")) })
}

/// Lays each new booking over the one with its reference and traveller, or adds it.
fn join_bookings(known: &mut Vec<Booking>, new: &Booked) {
    let fits = |own: &Option<String>, other: &Option<String>| {
        own.as_deref().zip(other.as_deref()).is_none_or(|(a, b)| code(a) == code(b))
    };
    let mut used = Vec::new();
    for booking in new.bookings() {
        let free = (0..known.len()).filter(|index| !used.contains(index));
        let fitting = free.filter(|index| {
            fits(&known[*index].reference, &booking.reference) && fits(&known[*index].who, &booking.who)
        });
        let Some(index) = fitting
            .min_by_key(|index| (known[*index].who != booking.who, known[*index].seat != booking.seat))
        else {
            used.push(known.len());
            known.push(booking.clone());
            continue;
        };
        used.push(index);
        let own = &mut known[index];
        let Booking {
            reference, provider, number, seat, who, refundable, cancel_by, held_until, note, ..
        } = booking.clone();
        own.reference = own.reference.take().or(reference);
        own.who = own.who.take().or(who);
        own.provider = own.provider.take().or(provider);
        own.number = own
            .number
            .take()
            .filter(|own| number.as_ref().is_none_or(|it| is_same_number(own, it)))
            .or(number);
        own.seat = seat.or(own.seat.take());
        own.refundable = refundable.or(own.refundable);
        own.cancel_by = cancel_by.or(own.cancel_by.take());
        own.held_until =
            held_until.or(own.held_until.take().filter(|_| status(new) != Some(Status::Confirmed)));
        add_lines(&mut own.note, note.as_deref());
    }
}

/// The fields of an item that differ between two versions of its trip.
fn changed_names(before: &Itinerary, after: &Itinerary, item: &Booked) -> Vec<&'static str> {
    fn record<'t>(trip: &'t Itinerary, item: &Booked) -> Option<&'t dyn Record> {
        let id = item.id().as_str();
        if item.route.is_some() { Some(trip.route(id)?) } else { Some(trip.stop(id)?) }
    }
    let Some((old, new)) = record(before, item).zip(record(after, item)) else { return Vec::new() };
    let mut names = Vec::new();
    for index in changed_fields(old, new) {
        let field = &old.shape().fields[index];
        match (old.slot(index).view().elements().first(), new.slot(index).view().elements().first()) {
            _ if field.key == Key::Origin => {}
            (Some(old), Some(new)) if field.key == Key::Booking => {
                names.extend(
                    changed_fields(old.record, new.record).map(|inner| old.record.shape().fields[inner].name),
                );
            }
            _ => names.push(field.name),
        }
    }
    let lists = |trip: &Itinerary| {
        trip.days
            .iter()
            .map(|day| day.items.iter().filter(|it| **it == Item::stop(item.id().clone())).count())
            .sum::<usize>()
    };
    names.extend((lists(before) != lists(after)).then_some("nights"));
    names.dedup();
    names
}
