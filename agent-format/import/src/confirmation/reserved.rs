//! What a reservation is for, as the events that it makes.

use super::thing::{Thing, term};
use super::times;
use crate::calendar::{Event, Role, When};
use crate::parts::note;
use crate::sift::append;
use crate::source::Source;
use oitin_core::diagnostic::Span;
use oitin_core::model::{Category, Mode, Status, Stop};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Journey(Mode),
    Stay,
    HireCar,
    Taxi,
    Table,
    Event,
}

pub(super) struct Reader<'s> {
    pub reservation: Thing,
    /// What it is for.
    pub subject: Thing,
    pub common: Event,
    pub source: &'s Source,
}

impl Reader<'_> {
    pub fn events(&mut self, kind: Kind) -> Option<Vec<Event>> {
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
