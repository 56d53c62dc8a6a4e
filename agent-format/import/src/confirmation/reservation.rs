//! One schema.org reservation, as events.
//!
//! Whatever has no field goes into the private note. That is where tokens and links belong, as they often sign the
//! guest in.

use std::collections::HashSet;

use serde_json::Value;

use super::reserved::{Kind, Reader};
use super::thing::{Thing, each, term};
use super::times;
use crate::calendar::{Event, Role};
use crate::parts;
use crate::sift::append;
use crate::source::Source;
use oitin_core::diagnostic::Span;
use oitin_core::diagnostic::wording::quoted;
use oitin_core::model::Revision;
use oitin_core::model::record::Spans;
use oitin_core::model::{Amount, Booking, Category, Cost, CostBasis, Mode, Status, Stop};
use oitin_core::people::spoken_name;
use oitin_core::read::spelling;
use oitin_core::syntax::parse_number;

const KINDS: [(&str, Kind); 9] = [
    ("FlightReservation", Kind::Journey(Mode::Fly)),
    ("TrainReservation", Kind::Journey(Mode::Train)),
    ("BusReservation", Kind::Journey(Mode::Bus)),
    ("BoatReservation", Kind::Journey(Mode::Ferry)),
    ("LodgingReservation", Kind::Stay),
    ("RentalCarReservation", Kind::HireCar),
    ("TaxiReservation", Kind::Taxi),
    ("FoodEstablishmentReservation", Kind::Table),
    ("EventReservation", Kind::Event),
];

/// The legs of one reservation, each of which gets a copy of it.
const MOST_LEGS: usize = 32;

/// The reservations among these things, and within them, as in `@graph` or a `ReservationPackage`.
pub(super) fn read_all(things: Vec<Value>, span: Span, source: &Source) -> Vec<Event> {
    let mut events = Vec::new();
    for value in things.into_iter().flat_map(each).filter(Value::is_object) {
        let mut thing = Thing::new(value);
        let types: Vec<String> =
            thing.all("@type").iter().filter_map(|it| Some(term(it.as_str()?).to_owned())).collect();
        match KINDS.iter().find(|(name, _)| types.iter().any(|it| it.eq_ignore_ascii_case(name))) {
            Some((_, kind)) => events.extend(read(thing, *kind, span, source)),
            None if thing.has("reservationFor") => {
                source.notice(format!("left out a reservation of the kind {}", quoted(types.join(" "))));
            }
            None if thing.has("subReservation") || REFERENCE.iter().any(|key| thing.has(key)) => {
                events.extend(package(thing, span, source));
            }
            None => events.extend(read_all(thing.into_values().collect(), span, source)),
        }
    }
    events
}

/// Its reference, guest, date and cancellation hold for each of its parts. The first part carries its price.
fn package(mut thing: Thing, span: Span, source: &Source) -> Vec<Event> {
    let whole = common(&mut thing, span, source);
    let Stop { booking, cost, status, .. } = &whole.details;
    let booking = booking.clone().unwrap_or_default();
    let mut parts = read_all(thing.into_values().collect(), span, source);
    if parts.is_empty() && *status == Some(Status::Cancelled) {
        too_little(None, &whole, source);
    }
    for part in &mut parts {
        part.modified = part.modified.max(whole.modified);
        let details = &mut part.details;
        if *status != Some(Status::Confirmed) && details.status != Some(Status::Cancelled) {
            details.status = *status;
        }
        let mut own = details.booking.take().unwrap_or_default();
        own.reference = own.reference.or(booking.reference.clone());
        own.who = own.who.or(booking.who.clone());
        let other_reference = booking.reference.as_ref().filter(|_| own.reference != booking.reference);
        append(
            &mut own.note,
            other_reference.map(|it| format!("Package {it}")).into_iter().chain(booking.note.clone()),
        );
        details.booking = parts::booking(own);
    }
    let has_prices = parts.iter().any(|part| part.details.cost.is_some());
    if let Some((first, cost)) = parts.first_mut().zip(cost.as_ref()) {
        if has_prices {
            let total = format!("The package costs {} {}", cost.amt, cost.cur.unwrap_or_default());
            append(&mut first.details.private_note, [total]);
        } else {
            first.details.cost = Some(cost.clone());
        }
    }
    parts
}

const REFERENCE: [&str; 2] = ["reservationNumber", "reservationId"];

/// What a reservation of any kind has.
fn common(thing: &mut Thing, span: Span, source: &Source) -> Event {
    let modified = times::take(thing, &["modifiedTime", "bookingTime"], None, source);
    let modified = modified.and_then(|when| jiff::tz::Offset::UTC.to_timestamp(when.rank()).ok());
    let status = match thing
        .text(&["reservationStatus"])
        .map(|it| term(&it).to_lowercase().replace("reservation", ""))
        .as_deref()
    {
        None | Some("confirmed") => Status::Confirmed,
        Some("cancelled" | "canceled") => Status::Cancelled,
        Some("hold" | "pending") => Status::Tentative,
        Some(_) => Status::Unknown,
    };
    let mut details = Stop { status: Some(status), spans: Spans::at(span), ..Stop::default() };
    let bookings = bookings(thing, &mut details);
    details.set_bookings(bookings);
    Event { modified, details, ..Event::default() }
}

fn read(mut thing: Thing, kind: Kind, span: Span, source: &Source) -> Vec<Event> {
    let common = common(&mut thing, span, source);
    let reference = common.details.booking.as_ref().and_then(|booking| booking.reference.clone());
    let is_for_a_party = is_for_more_than_it_names(&thing, &common.details);
    let mut subjects = thing.all("reservationFor");
    if subjects.len() > MOST_LEGS {
        source.over_limit(span, "a reservation is over the limit of 32 legs");
        return Vec::new();
    }
    subjects.resize(subjects.len().max(1), Value::Null);
    let mut events = Vec::new();
    for subject in subjects {
        let mut reader = Reader {
            reservation: thing.clone(),
            subject: Thing::new(subject),
            common: common.clone(),
            source,
        };
        let Some(mut found) = reader.events(kind) else {
            too_little(Some(kind), &reader.common, source);
            continue;
        };
        let rest = reader.subject.leftovers().into_iter().chain(reader.reservation.leftovers());
        append(&mut found[0].details.private_note, rest);
        events.append(&mut found);
    }
    for (index, event) in events.iter_mut().enumerate() {
        let start = event.start.local;
        let when = if event.role == Role::Visit { start.to_string() } else { start.date().to_string() };
        let parts = [reference.as_deref().unwrap_or("-"), &event.details.goal, &event.details.name, &when];
        event.uid = Some(parts.map(|part| part.replace(char::is_whitespace, "-")).join("/"));
        event.details.cost.take_if(|_| index > 0);
        let bookings: Vec<Booking> = event.details.bookings().cloned().filter_map(parts::booking).collect();
        if !is_for_a_party {
            event.details.who = bookings
                .iter()
                .map(|it| it.who.as_deref().map(spoken_name))
                .collect::<Option<_>>()
                .unwrap_or_default();
            event.details.who.dedup();
        }
        event.details.set_bookings(bookings);
    }
    events
}

/// A table or a room for two is booked in one name.
fn is_for_more_than_it_names(reservation: &Thing, details: &Stop) -> bool {
    let count = |key: &str| {
        reservation.clone().within(&[key], |it| it.text(&["value", "name"]))?.parse::<usize>().ok()
    };
    let heads: usize =
        ["partySize", "numAdults", "numChildren", "numSeats"].into_iter().filter_map(count).sum();
    let names: HashSet<_> = details.bookings().map(|booking| &booking.who).collect();
    heads.max(details.bookings().count()) > names.len()
}

/// A reservation with no place or no date is of use only if it is a cancellation. A package has no `kind`.
fn too_little(kind: Option<Kind>, common: &Event, source: &Source) {
    let Booking { reference, who, .. } = common.details.booking.clone().unwrap_or_default();
    if common.details.status != Some(Status::Cancelled) || reference.is_none() {
        let name =
            reference.map_or("a reservation".to_owned(), |it| format!("the reservation {}", quoted(it)));
        return source.notice(format!("left out {name}, which lacks its date or its place"));
    }
    let (mode, cat) = match kind {
        Some(Kind::Journey(mode)) => (Some(mode), None),
        Some(Kind::Stay) => (None, Some(Category::Accommodation)),
        Some(Kind::Table) => (None, Some(Category::Food)),
        Some(_) => (None, Some(Category::Other)),
        None => (None, None),
    };
    source.revisions.borrow_mut().push(Revision {
        reference,
        who,
        mode,
        cat,
        ..Revision::of(common.version())
    });
}

/// A booking for each ticket, and at least one. The price goes to `details`.
fn bookings(reservation: &mut Thing, details: &mut Stop) -> Vec<Booking> {
    let mut common = Booking {
        reference: reservation.text(&REFERENCE),
        who: person(reservation),
        seat: reservation.text(&["airplaneSeat"]),
        spans: details.spans.clone(),
        ..Booking::default()
    };
    details.cost = price(reservation, &mut common);
    let has_total = details.cost.is_some();
    let mut bookings = Vec::new();
    for value in reservation.all("reservedTicket") {
        let mut ticket = Thing::new(value);
        let mut booking = common.clone();
        booking.who = person(&mut ticket).or(booking.who);
        booking.seat = ticket.within(&["ticketedSeat"], seat).or(booking.seat);
        append(&mut booking.note, ticket.text(&["ticketNumber"]).map(|number| format!("Ticket {number}")));
        if !has_total && let Some(fare) = price(&mut ticket, &mut booking) {
            match details.cost.as_mut() {
                None => details.cost = Some(fare),
                Some(sum) => {
                    match Amount::new(sum.amt.value() + fare.amt.value()).filter(|_| sum.cur == fare.cur) {
                        Some(amount) => sum.amt = amount,
                        None => append(
                            &mut booking.note,
                            [format!("Price: {} {}", fare.amt, fare.cur.unwrap_or_default())],
                        ),
                    }
                }
            }
        }
        append(&mut details.private_note, ticket.leftovers());
        bookings.push(booking);
    }
    if bookings.is_empty() { vec![common] } else { bookings }
}

fn person(thing: &mut Thing) -> Option<String> {
    thing.within(&["underName"], |person| {
        let parts: Vec<String> =
            ["givenName", "familyName"].iter().filter_map(|key| person.text(&[key])).collect();
        person.text(&["name"]).or(Some(parts.join(" ")).filter(|name| !name.is_empty()))
    })
}

/// `62, section 17`.
fn seat(seat: &mut Thing) -> Option<String> {
    let number = seat.text(&["seatNumber", "name"]);
    let place = [("row", "seatRow"), ("section", "seatSection")]
        .map(|(word, key)| Some(format!("{word} {}", seat.text(&[key])?)));
    number.into_iter().chain(place.into_iter().flatten()).reduce(|all, next| format!("{all}, {next}"))
}

/// A price with no clear amount or currency goes into the booking's note.
fn price(thing: &mut Thing, booking: &mut Booking) -> Option<Cost> {
    let (amount, inner) = thing.within(&["totalPrice", "price"], |it| {
        (it.text(&["price", "value", "name"]), it.text(&["priceCurrency", "currency"]))
    });
    let currency = inner.or(thing.text(&["priceCurrency"]));
    let amount = amount?;
    // schema.org has a point for decimals, so `1.250` has one reading.
    let read = parse_number(&amount).map(|number| (number, None)).or_else(|| spelling::price(&amount));
    let cost = read.and_then(|(number, written)| {
        let cur = written.or_else(|| currency.as_ref()?.to_uppercase().parse().ok())?;
        Some(Cost {
            amt: Amount::new(number)?,
            cur: Some(cur),
            per: Some(CostBasis::Trip),
            spans: booking.spans.clone(),
        })
    });
    let in_words =
        || format!("Price: {amount} {}", currency.as_deref().unwrap_or_default()).trim().to_owned();
    append(&mut booking.note, cost.is_none().then(in_words));
    cost
}
