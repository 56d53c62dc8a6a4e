//! One price for all the legs of a booking stands on one of them. When a newer total comes, the old one goes.

use std::collections::HashMap;

use super::booked::{Booked, Key};
use super::fields::Fields;
use super::travellers::may_be_one_booking;
use super::{Merged, bookings, excerpt};
use oitin_core::matching::same::code;
use oitin_core::model::{Amount, Booking, CostBasis, Itinerary, Timestamp};
use oitin_core::timeline::Subject;

/// A booking for which a message gives one price.
pub(super) struct Total {
    /// The message's tickets.
    tickets: Vec<Booking>,
    amount: Amount,
    /// Whether the message has several legs for that price.
    covers_several: bool,
    /// The trip's legs before the message, and how many of them had a price.
    before: (usize, usize),
}

/// What a leg of the trip holds of a booking's price.
struct Part {
    key: Key,
    amount: Option<Amount>,
    given: Option<Timestamp>,
}

fn whole_price(subject: Subject<'_>) -> Option<Amount> {
    subject.cost().filter(|cost| cost.per == Some(CostBasis::Trip)).map(|cost| cost.amt)
}

/// The totals that a message gives.
pub(super) fn of(trip: &Itinerary, incoming: &[Booked]) -> Vec<Total> {
    let mut by_booking: HashMap<_, Vec<(&Booked, &Booking)>> = HashMap::new();
    for leg in incoming.iter().filter(|it| it.route.is_some() && !it.is_called_off()) {
        for booking in leg.bookings() {
            booking
                .reference
                .iter()
                .for_each(|it| by_booking.entry(code(it)).or_default().push((leg, booking)));
        }
    }
    let total = |tickets: Vec<(&Booked, &Booking)>| {
        let mut legs: Vec<&Booked> = tickets.iter().map(|(leg, _)| *leg).collect();
        legs.dedup_by_key(|leg| leg.key());
        let [amount] = legs.iter().filter_map(|leg| whole_price(leg.subject())).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let tickets: Vec<Booking> = tickets.iter().map(|(_, booking)| (*booking).clone()).collect();
        let parts = parts(trip, &tickets);
        let before = (parts.len(), parts.iter().filter(|part| part.amount.is_some()).count());
        Some(Total { tickets, amount, covers_several: legs.len() > 1, before })
    };
    let mut totals: Vec<Total> = by_booking.into_values().filter_map(total).collect();
    totals.sort_by(|a, b| a.tickets[0].reference.cmp(&b.tickets[0].reference));
    totals
}

fn is_one_of(own: &Booking, tickets: &[Booking]) -> bool {
    tickets.iter().any(|it| bookings::has_same_reference(own, it) && may_be_one_booking(own, it))
}

fn parts(trip: &Itinerary, tickets: &[Booking]) -> Vec<Part> {
    let part = |leg: Subject<'_>| {
        let own = || leg.bookings().filter(|own| is_one_of(own, tickets));
        let first = own().next()?;
        let amount = match leg.bookings().any(|it| it.share.is_some()) {
            true => own().find_map(|it| it.share),
            // One price for more travellers than the message has is not this total.
            false => whole_price(leg).filter(|_| own().count() == leg.bookings().count()),
        };
        let of_the_item = leg.origin().and_then(|origin| origin.modified.as_ref());
        let given = first.price_modified.as_ref().or(first.modified.as_ref()).or(of_the_item).cloned();
        Some(Part { key: Key::Route(leg.id()?.clone()), amount, given })
    };
    excerpt::subjects(trip).filter(|it| it.leg().is_some() && !it.is_called_off()).filter_map(part).collect()
}

impl Merged {
    /// Leaves a booking only its newest total, where its prices are totals and not each leg's own.
    pub(super) fn settle_total(&mut self, total: &Total) {
        let mut parts = parts(&self.trip, &total.tickets);
        let (legs, priced) = total.before;
        if !(total.covers_several || (legs > 1 && priced == 1 && parts.len() == legs)) {
            return;
        }
        parts.retain(|part| part.amount.is_some());
        parts.sort_by_key(|part| {
            (part.given.as_ref().map(Timestamp::instant), part.amount == Some(total.amount))
        });
        let Some(newest) = parts.pop() else { return };
        let money = |trip: &Itinerary, part: &Part| {
            let cur = part.key.subject_in(trip).and_then(Subject::cost).and_then(|cost| cost.cur);
            trip.money(part.amount.unwrap_or_default(), cur)
        };
        for old in parts {
            let detail = format!(
                "its total is {}, and no longer {}",
                money(&self.trip, &newest),
                money(&self.trip, &old)
            );
            self.notice(
                &format!("the booking {}", total.tickets[0].reference.as_deref().unwrap_or_default()),
                &detail,
            );
            let Some(mut fields) = Fields::in_trip(&mut self.trip, &old.key) else { continue };
            let mut all = fields.take_bookings();
            all.iter_mut().filter(|own| is_one_of(own, &total.tickets)).for_each(|own| own.share = None);
            bookings::add_up(fields.cost, &all);
            fields.put_bookings(all);
        }
    }
}
