//! One schema.org reservation, as events.
//!
//! Whatever has no field goes into the private note. That is where tokens and links belong, as they often sign the
//! guest in.

use std::collections::HashSet;

use serde_json::Value;

use super::thing::{Thing, each, term};
use super::times;
use crate::calendar::{Event, Role, When};
use crate::parts::{self, note};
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

#[derive(Clone, Copy)]
enum Kind {
    Journey(Mode),
    Stay,
    HireCar,
    Taxi,
    Table,
    Event,
}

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

struct Reader<'s> {
    reservation: Thing,
    /// What it is for.
    subject: Thing,
    common: Event,
    source: &'s Source,
}

impl Reader<'_> {
    fn events(&mut self, kind: Kind) -> Option<Vec<Event>> {
        Some(match kind {
            Kind::Journey(mode) => vec![self.journey(mode)?],
            Kind::Stay => {
                let start = self.time(&["checkinTime", "checkinDate"], None)?;
                let end = self.time(&["checkoutTime", "checkoutDate"], None);
                let place = place(&mut self.subject, self.common.span())?;
                vec![Event {
                    role: Role::Stay,
                    end,
                    ..self.at(place, "Stay", Category::Accommodation, start)
                }]
            }
            Kind::HireCar => self.hire_car()?,
            Kind::Taxi => vec![self.taxi()?],
            Kind::Table => {
                let start = self.time(&["startTime", "startDate"], None)?;
                let end = self.time(&["endTime"], Some(&start));
                let mut place = place(&mut self.subject, self.common.span())?;
                append(
                    &mut place.note,
                    self.reservation.text(&["partySize"]).map(|size| format!("Party of {size}")),
                );
                vec![Event { end, may_lack_next_day: true, ..self.at(place, "Meal", Category::Food, start) }]
            }
            Kind::Event => vec![self.event()?],
        })
    }

    /// A time of the reservation or of its subject. A date in one property may have its clock in the other.
    fn time(&mut self, keys: &[&str], near: Option<&When>) -> Option<When> {
        let mut found: Option<When> = None;
        for key in keys.iter().rev() {
            let date = found.as_ref().or(near).map(|when| when.local.date());
            let thing = if self.reservation.has(key) { &mut self.reservation } else { &mut self.subject };
            let when = times::take(thing, &[key], date, self.source);
            found = when.filter(|when| !when.is_date || found.is_none()).or(found);
        }
        found
    }

    fn at(&self, place: Stop, goal: &str, cat: Category, start: When) -> Event {
        let Stop { name, addr, coord, url, note, .. } = place;
        let details = Stop {
            name,
            goal: goal.to_owned(),
            cat: Some(cat),
            addr,
            coord,
            url,
            note,
            ..self.common.details.clone()
        };
        Event { start, details, ..self.common.clone() }
    }

    fn set_carrier(&mut self, provider: Option<String>, number: Option<String>) {
        let details = &mut self.common.details;
        for booking in details.booking.iter_mut().chain(&mut details.more_bookings) {
            booking.provider = provider.clone();
            booking.number = number.clone();
        }
    }

    fn journey(&mut self, mode: Mode) -> Option<Event> {
        let start = self.time(&["departureTime", "departureDay"], None)?;
        let end = self.time(&["arrivalTime"], Some(&start)).filter(|end| !end.is_date);
        let span = self.common.span();
        let [from, to] = ["departure", "arrival"].map(|side| {
            let keys = ["Airport", "Station", "BusStop", "BoatTerminal"].map(|kind| format!("{side}{kind}"));
            self.subject.within(&keys.each_ref().map(String::as_str), |end| place(end, span))
        });
        let (from, to) = from.zip(to)?;
        let carriers = ["airline", "trainCompany", "busCompany", "provider"];
        let (name, code) = self.subject.within(&carriers, |it| (it.text(&["name"]), it.text(&["iataCode"])));
        let line = self.subject.text(&["trainName", "busName"]);
        let number = self.subject.text(&["flightNumber", "trainNumber", "busNumber"]);
        let number = match (code.or(line), number) {
            (Some(prefix), Some(number)) if !number.starts_with(&prefix) => {
                Some(format!("{prefix}{}{number}", if mode == Mode::Fly { "" } else { " " }))
            }
            (prefix, number) => number.or(prefix),
        };
        self.set_carrier(name, number);
        let boarding = ["departure", "arrival"]
            .into_iter()
            .flat_map(|side| ["Terminal", "Gate", "Platform"].map(|what| (side, what)));
        let boarding = note(boarding.filter_map(|(side, what)| {
            let value = self.subject.text(&[&format!("{side}{what}")])?;
            Some(format!("{what} for {side}: {value}"))
        }));
        let ends = [from.name.clone(), to.name.clone()];
        let start_place = Stop { name: ends.join(" to "), note: boarding, url: None, ..from };
        Some(Event {
            role: Role::Journey(mode, ends),
            end,
            destination: to.coord,
            destination_addr: to.addr,
            may_lack_next_day: true,
            ..self.at(start_place, mode.as_str(), Category::Transport, start)
        })
    }

    fn hire_car(&mut self) -> Option<Vec<Event>> {
        let company = self
            .subject
            .text(&["rentalCompany", "provider"])
            .or_else(|| self.reservation.text(&["provider"]));
        self.set_carrier(company.clone(), None);
        let span = self.common.span();
        let mut events: Vec<Event> = Vec::new();
        for (action, goal) in [("pickup", "Pick up the hire car"), ("dropoff", "Return the hire car")] {
            let Some(start) = self.time(&[&format!("{action}Time")], None) else { continue };
            let desk = self.reservation.within(&[&format!("{action}Location")], |it| place(it, span));
            let desk = desk
                .or_else(|| Some(events.first()?.details.clone()))
                .or_else(|| Some(Stop { name: company.clone()?, ..Stop::default() }))?;
            let desk = Stop {
                name: format!("{goal}: {}", desk.name.trim_start_matches("Pick up the hire car: ")),
                ..desk
            };
            events.push(self.at(desk, "Car hire", Category::Transport, start));
        }
        Some(events).filter(|events| !events.is_empty())
    }

    /// The standard has no place for where a taxi goes. One whose sender names that all the same is a journey.
    fn taxi(&mut self) -> Option<Event> {
        let company =
            self.subject.text(&["provider", "name"]).or_else(|| self.reservation.text(&["provider"]));
        self.set_carrier(company, None);
        let start = self.time(&["pickupTime"], None)?;
        let span = self.common.span();
        let from = self.reservation.within(&["pickupLocation"], |it| place(it, span))?;
        let Some(to) = self.reservation.within(&["dropoffLocation"], |it| place(it, span)) else {
            let pickup = Stop { name: format!("Taxi from {}", from.name), ..from };
            return Some(self.at(pickup, "Transfer", Category::Transport, start));
        };
        let ends = [from.name.clone(), to.name];
        Some(Event {
            end: self.time(&["dropoffTime"], Some(&start)),
            destination: to.coord,
            destination_addr: to.addr,
            role: Role::Journey(Mode::Drive, ends.clone()),
            ..self.at(Stop { name: ends.join(" to "), ..from }, "Transfer", Category::Transport, start)
        })
    }

    fn event(&mut self) -> Option<Event> {
        let status = &mut self.common.details.status;
        match self
            .subject
            .text(&["eventStatus"])
            .map(|it| term(&it).to_lowercase().replace("event", ""))
            .as_deref()
        {
            Some("cancelled" | "canceled") => *status = Some(Status::Cancelled),
            Some("postponed") if *status != Some(Status::Cancelled) => *status = Some(Status::Unknown),
            _ => {}
        }
        let start = self.time(&["startDate", "startTime"], None)?;
        let end = self.time(&["endDate", "endTime"], Some(&start));
        // An event's last date is included, and a calendar's is not.
        let end = end.and_then(|end| {
            if end.is_date { Some(When::date(end.local.date().tomorrow().ok()?)) } else { Some(end) }
        });
        let span = self.common.span();
        let venue = self.subject.within(&["location"], |it| place(it, span)).unwrap_or_default();
        let name =
            self.subject.text(&["name"]).or(Some(venue.name.clone()).filter(|name| !name.is_empty()))?;
        let parts = [Some(venue.name).filter(|venue| !venue.is_empty() && *venue != name), venue.addr];
        let mut parts: Vec<String> = parts.into_iter().flatten().collect();
        parts.dedup();
        let place = Stop { name, addr: Some(parts.join(", ")).filter(|addr| !addr.is_empty()), ..venue };
        Some(Event { end, may_lack_next_day: true, ..self.at(place, "Event", Category::Activity, start) })
    }
}

/// A place's name, with its code in brackets, and its address, position and phone number.
fn place(thing: &mut Thing, span: Span) -> Option<Stop> {
    let addr = thing.address();
    let name = match (thing.text(&["name"]), thing.text(&["iataCode"]).map(|code| code.to_uppercase())) {
        (Some(name), Some(code)) if name != code && !name.ends_with(&format!("({code})")) => {
            format!("{name} ({code})")
        }
        (name, code) => name.or(code).or(addr.clone())?,
    };
    let note = thing.text(&["telephone"]).map(|number| format!("Phone: {number}"));
    Some(Stop { name, addr, coord: thing.position(span), note, ..Stop::default() })
}
