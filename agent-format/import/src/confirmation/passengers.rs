//! One event for all who have a reservation for the same thing.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::versions::add_lines;
use crate::calendar::Event;
use crate::sift::append;
use crate::source::Source;
use oitin_core::diagnostic::wording::quoted;
use oitin_core::model::{Amount, Booking, Cost, Stop};
use oitin_core::people::only_match;

/// No party is larger. It keeps the work linear.
const MOST_BOOKINGS: usize = 500;

/// As many as the timeline follows.
const MOST_NAMES: usize = 64;

pub(crate) fn joined(mut events: Vec<Event>, source: &Source) -> Vec<Event> {
    spell_alike(&mut events);
    let mut joined = Vec::<Event>::new();
    let mut indices = HashMap::new();
    for mut event in events {
        let modified = event.modified.and_then(|instant| instant.to_string().parse().ok());
        bookings(&mut event.details).for_each(|booking| booking.modified.clone_from(&modified));
        let stop = &event.details;
        let number = stop.booking.as_ref().and_then(|booking| booking.number.clone());
        let ends = (event.start.rank(), event.end.as_ref().map(|end| end.rank()));
        let key = (stop.name.clone(), stop.goal.clone(), number, ends, stop.status.map(|it| it.as_str()));
        let index = *indices.entry(key).or_insert(joined.len());
        match joined.get_mut(index).filter(|first| first.details.more_bookings.len() < MOST_BOOKINGS) {
            Some(first) => {
                first.modified = first.modified.max(event.modified);
                add(&mut first.details, event.details, source);
            }
            None => joined.push(event),
        }
    }
    for event in &mut joined {
        let mut bookings: Vec<Booking> = event.details.bookings().cloned().collect();
        Booking::simplify(&mut bookings);
        event.details.set_bookings(bookings);
    }
    // Where all is for the same people, they are everyone. A trip that this is merged into may have more.
    let parties: HashSet<BTreeSet<&String>> =
        joined.iter().map(|it| it.details.who.iter().collect()).collect();
    if parties.iter().filter(|party| !party.is_empty()).count() < 2 && !source.is_for_merging() {
        joined.iter_mut().for_each(|event| event.details.who.clear());
    }
    joined
}

fn bookings(stop: &mut Stop) -> impl Iterator<Item = &mut Booking> {
    stop.booking.iter_mut().chain(&mut stop.more_bookings)
}

/// One traveller has one name, though each supplier spells it in its own way.
fn spell_alike(events: &mut [Event]) {
    let mut known: Vec<String> = Vec::new();
    for name in events.iter_mut().flat_map(|event| &mut event.details.who) {
        match only_match(name, known.iter().map(String::as_str).take(MOST_NAMES)) {
            Some(first) => *name = first.to_owned(),
            None => known.push(name.clone()),
        }
    }
}

fn add(first: &mut Stop, mut next: Stop, source: &Source) {
    if first.who.is_empty() || next.who.is_empty() {
        first.who.clear();
    } else {
        next.who.retain(|name| !first.who.contains(name));
        first.who.append(&mut next.who);
    }
    let reference = |stop: &Stop| stop.booking.as_ref().and_then(|booking| booking.reference.clone());
    let is_one_booking = reference(first) == reference(&next);
    let set_share = |stop: &mut Stop| {
        if let Some((booking, cost)) = stop.booking.as_mut().zip(stop.cost.as_ref()) {
            booking.share.get_or_insert(cost.amt);
        }
    };
    match (first.cost.clone(), next.cost.clone()) {
        (_, None) => {}
        (None, cost) => first.cost = cost,
        (Some(known), Some(other)) if is_one_booking && known == other => {
            source.notice(format!(
                "took the price that each passenger has for {} to be the total",
                quoted(&first.name)
            ));
        }
        (Some(known), Some(other)) => {
            match Amount::new(known.amt.value() + other.amt.value()).filter(|_| known.cur == other.cur) {
                Some(amt) => {
                    set_share(first);
                    set_share(&mut next);
                    first.cost = Some(Cost { amt, ..known });
                }
                None => append(
                    &mut next.private_note,
                    [format!("price: {} {}", other.amt, other.cur.unwrap_or_default())],
                ),
            }
        }
    }
    add_lines(&mut first.private_note, &next.private_note);
    let mut bookings: Vec<_> = first.bookings().cloned().collect();
    bookings
        .extend(next.bookings().filter(|booking| !first.bookings().any(|known| known == *booking)).cloned());
    first.set_bookings(bookings);
}
