//! Laying a message's bookings and price over those of an item.

use super::booked::Booked;
use super::excerpt;
use super::fields::{Fields, add_lines};
use super::travellers::may_be_one_booking;
use super::update::Takes;
use oitin_core::matching::same::{is_same_code, is_same_number};
use oitin_core::model::{Amount, Booking, Cost, CostBasis, Currency, Itinerary, Status, Timestamp};

/// Its price, unless that is the total of a booking whose other leg carries it already.
pub(super) fn price(trip: &Itinerary, new: &Booked, old: Option<&Booked>) -> Option<Cost> {
    let mut cost = new.subject().cost()?.clone();
    let money = trip.money(cost.amt, cost.cur);
    let is_carried = excerpt::subjects(trip).any(|other| {
        other.cost().is_some_and(|it| it.per == Some(CostBasis::Trip) && trip.money(it.amt, it.cur) == money)
            && other.bookings().any(|own| new.bookings().any(|it| has_same_reference(own, it)))
            && !other.is_called_off()
            && other.leg().is_some()
            && old.is_none_or(|old| old.subject().key() != other.key())
    });
    cost.cur.take_if(|currency| Some(*currency) == trip.cur);
    (!is_carried).then_some(cost)
}

pub(super) fn has_same_reference(a: &Booking, b: &Booking) -> bool {
    a.reference.as_deref().zip(b.reference.as_deref()).is_some_and(|(a, b)| is_same_code(a, b))
}

/// Sets a cost to the sum of these bookings' shares.
pub(super) fn add_up(cost: &mut Option<Cost>, bookings: &[Booking]) {
    let shares = bookings.iter().filter_map(|booking| booking.share).map(Amount::value);
    let sum = shares.reduce(|sum, share| sum + share).and_then(Amount::new);
    *cost = cost.take().zip(sum).map(|(cost, amt)| Cost { amt, ..cost });
}

/// Lays each booking of a message over the one with its reference and traveller, or adds it. `cost` is its price.
pub(super) fn join(
    fields: &mut Fields<'_>,
    new: &Booked,
    cost: Option<Cost>,
    currency: Option<Currency>,
    takes: Takes,
) {
    let mut all = fields.take_bookings();
    let known = all.len();
    let mut own = Vec::new();
    let mut takes_the_price = takes;
    for booking in Fields::of(&mut new.clone()).take_bookings() {
        let fitting =
            (0..known).filter(|index| !own.contains(index) && may_be_one_booking(&all[*index], &booking));
        let closest =
            fitting.min_by_key(|index| (all[*index].who != booking.who, all[*index].seat != booking.seat));
        own.push(closest.unwrap_or(all.len()));
        match closest {
            Some(index) => {
                takes_the_price = by_date(&booking.price_modified, &all[index].price_modified, takes);
                let lacks_one = fields.cost.is_none()
                    || (all[index].share.is_none() && all.iter().any(|it| it.share.is_some()));
                let has_the_price = cost.is_some() && (takes_the_price == Takes::All || lacks_one);
                let price_modified =
                    if has_the_price { &booking } else { &all[index] }.price_modified.clone();
                all[index] = Booking { price_modified, ..laid_over(booking, &all[index], takes) };
            }
            None => all.push(booking),
        }
        if *fields.status == Some(Status::Confirmed) && new.subject().status() != Some(Status::Tentative) {
            closest.into_iter().for_each(|index| all[index].held_until = None);
        }
    }
    // A message that names nobody moves all who are booked under its reference, and leaves their seats behind.
    if let [booking] = new.bookings().collect::<Vec<_>>()[..]
        && booking.who.is_none()
        && takes == Takes::All
    {
        let unseated = Booking {
            seat: None,
            note: None,
            share: None,
            modified: all[own[0]].modified.clone(),
            ..booking.clone()
        };
        for index in (0..known).filter(|index| *index != own[0]) {
            if has_same_reference(&all[index], booking) {
                let price_modified = all[index].price_modified.clone();
                all[index] = Booking { price_modified, ..laid_over(unseated.clone(), &all[index], takes) };
            }
        }
    }
    let is_new_here = known > 0 && !own.is_empty() && own.iter().all(|index| *index >= known);
    let is_under_its_reference =
        own.iter().any(|index| all[..known].iter().any(|it| has_same_reference(it, &all[*index])));
    let repeats_the_total = is_under_its_reference
        && cost.as_ref().is_none_or(|it| Some(it.amt) == fields.cost.as_ref().map(|it| it.amt));
    // So far the price was that of those who were there, and from here on each has a share of it.
    if is_new_here && !repeats_the_total && all[..known].iter().all(|it| it.share.is_none()) {
        let total = fields.cost.as_ref().filter(|it| is_a_total(it, new));
        all[0].share = total.map(|it| it.amt);
    }
    if let Some(cost) = cost {
        join_price(fields.cost, &mut all, &own, cost, currency, takes_the_price);
    }
    fields.put_bookings(all);
}

/// A seat or a price holds until a newer message gives another, and not only until one says nothing of it.
fn by_date(new: &Option<Timestamp>, own: &Option<Timestamp>, takes: Takes) -> Takes {
    let is_newer = new.as_ref().zip(own.as_ref()).is_some_and(|(new, own)| new.instant() > own.instant());
    if is_newer && takes == Takes::WhatIsNewer { Takes::All } else { takes }
}

/// A price for a night or for a person cannot be added to.
fn is_a_total(cost: &Cost, item: &Booked) -> bool {
    cost.per == Some(CostBasis::Trip) || (cost.per.is_none() && item.nights.is_empty())
}

/// `own` are the indices of the bookings that `new` is the price of.
fn join_price(
    cost: &mut Option<Cost>,
    all: &mut [Booking],
    own: &[usize],
    new: Cost,
    currency: Option<Currency>,
    takes: Takes,
) {
    let has_shares = all.iter().any(|booking| booking.share.is_some());
    let is_for_all =
        own.is_empty() || all.iter().all(|it| own.iter().any(|index| may_be_one_booking(it, &all[*index])));
    let Some(known) = cost.as_ref() else {
        let is_for_some = all.iter().any(|it| !own.iter().any(|index| has_same_reference(it, &all[*index])));
        if let Some(first) = own.first().filter(|_| is_for_some && !has_shares) {
            all[*first].share = Some(new.amt);
        }
        *cost = Some(new);
        return;
    };
    let is_same_currency = known.cur.or(currency) == new.cur.or(currency);
    let is_known = is_same_currency && known.amt == new.amt;
    let own_shares = || own.iter().filter_map(|index| all[*index].share).map(Amount::value);
    if is_for_all && takes == Takes::All && !(is_known && known.per == new.per) {
        let is_divided_already = own_shares().sum::<rust_decimal::Decimal>() == new.amt.value();
        all.iter_mut().filter(|_| !is_divided_already).for_each(|booking| booking.share = None);
        *cost = Some(new);
    } else if !is_for_all && has_shares && is_same_currency {
        let is_given = own_shares().next().is_some();
        if !is_given
            || (takes == Takes::All && own_shares().sum::<rust_decimal::Decimal>() != new.amt.value())
        {
            own.iter().for_each(|index| all[*index].share = (*index == own[0]).then_some(new.amt));
        }
        add_up(cost, all);
    } else if let Some(first) = own.first().filter(|_| !is_for_all && !is_known && takes == Takes::All) {
        // Only a person can say how it adds up.
        all[*first].share = None;
        let line = format!("This booking costs {} {}.", new.amt, new.cur.or(currency).unwrap_or_default());
        add_lines(&mut all[*first].note, [line.as_str()]);
    }
}

fn laid_over(new: Booking, own: &Booking, takes: Takes) -> Booking {
    let own = own.clone();
    let (first, second) = if takes == Takes::All { (&new, &own) } else { (&own, &new) };
    let is_same_service =
        first.number.as_ref().zip(second.number.as_ref()).is_none_or(|(a, b)| is_same_number(a, b));
    let seats = if by_date(&new.seat_modified, &own.seat_modified, takes) == Takes::All {
        [&new, &own]
    } else {
        [&own, &new]
    };
    let seated =
        seats.into_iter().find(|it| it.seat.is_some() && (is_same_service || std::ptr::eq(*it, first)));
    let mut note = own.note.clone();
    add_lines(&mut note, new.note.as_deref());
    Booking {
        reference: own.reference.clone().or(new.reference.clone()),
        who: own.who.clone().or(new.who.clone()),
        // The trip's own spelling stays, unless it is another flight. A seat is one on that flight only.
        provider: if is_same_service {
            own.provider.clone().or(new.provider.clone())
        } else {
            first.provider.clone().or(second.provider.clone())
        },
        number: if is_same_service {
            own.number.clone().or(new.number.clone())
        } else {
            first.number.clone()
        },
        seat: seated.and_then(|it| it.seat.clone()),
        seat_modified: seated.and_then(|it| it.seat_modified.clone()),
        price_modified: None,
        refundable: first.refundable.or(second.refundable),
        cancel_by: first.cancel_by.clone().or(second.cancel_by.clone()),
        held_until: first.held_until.clone().or(second.held_until.clone()),
        share: first.share.or(second.share),
        modified: [&new, &own].into_iter().filter_map(|it| it.modified.clone()).max_by_key(|it| it.instant()),
        note,
        spans: own.spans,
    }
}
