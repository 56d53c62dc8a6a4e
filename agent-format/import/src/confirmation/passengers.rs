//! One event for all who have a reservation for the same thing.

use std::collections::HashMap;

use crate::calendar::Event;
use crate::sift::append;
use crate::source::Source;
use oitin_core::diagnostic::wording::quoted;
use oitin_core::model::{Amount, Stop};

/// No party is larger. It keeps the work linear.
const MOST_BOOKINGS: usize = 500;

pub(super) fn joined(events: Vec<Event>, source: &Source) -> Vec<Event> {
    let mut joined = Vec::<Event>::new();
    let mut indices = HashMap::new();
    for event in events {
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
    joined
}

fn add(first: &mut Stop, next: Stop, source: &Source) {
    let reference = |stop: &Stop| stop.booking.as_ref().and_then(|booking| booking.reference.clone());
    let is_one_booking = reference(first) == reference(&next);
    let mut lines: Vec<String> =
        next.private_note.iter().flat_map(|note| note.lines()).map(str::to_owned).collect();
    match (&mut first.cost, &next.cost) {
        (_, None) => {}
        (None, Some(_)) => first.cost = next.cost.clone(),
        (Some(known), Some(other)) if is_one_booking && known == other => {
            source.notice(format!(
                "took the price that each passenger has for {} to be the total",
                quoted(&first.name)
            ));
        }
        (Some(known), Some(other)) => {
            match Amount::new(known.amt.value() + other.amt.value()).filter(|_| known.cur == other.cur) {
                Some(sum) => known.amt = sum,
                None => lines.push(format!(
                    "price: {} {}",
                    other.amt,
                    other.cur.as_ref().map_or("", |cur| cur.as_str())
                )),
            }
        }
    }
    let known: std::collections::HashSet<&str> =
        first.private_note.iter().flat_map(|note| note.lines()).collect();
    lines.retain(|line| !known.contains(line.as_str()));
    append(&mut first.private_note, lines);
    let mut bookings: Vec<_> = first.bookings().cloned().collect();
    bookings
        .extend(next.bookings().filter(|booking| !first.bookings().any(|known| known == *booking)).cloned());
    first.set_bookings(bookings);
}
