//! The fields that stops and routes have in common, to change.

use super::booked::{Booked, Key};
use oitin_core::model::{Booking, Cost, Itinerary, Origin, StatedTime, Status, Url, Visibility};

pub(super) struct Fields<'t> {
    /// Its start and its end.
    pub(super) times: [&'t mut Option<StatedTime>; 2],
    pub(super) status: &'t mut Option<Status>,
    pub(super) visibility: &'t mut Option<Visibility>,
    booking: &'t mut Option<Booking>,
    more_bookings: &'t mut Vec<Booking>,
    pub(super) cost: &'t mut Option<Cost>,
    pub(super) url: &'t mut Option<Url>,
    pub(super) note: &'t mut Option<String>,
    pub(super) private_note: &'t mut Option<String>,
    pub(super) who: &'t mut Vec<String>,
    pub(super) with: &'t mut Vec<String>,
    pub(super) origin: &'t mut Option<Origin>,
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
            url: &mut $it.url,
            note: &mut $it.note,
            private_note: &mut $it.private_note,
            who: &mut $it.who,
            with: &mut $it.with,
            origin: &mut $it.origin,
        }
    };
}

impl<'t> Fields<'t> {
    pub(super) fn in_trip(trip: &'t mut Itinerary, key: &Key) -> Option<Self> {
        match key {
            Key::Route(id) => trip.route_mut(id.as_str()).map(|route| fields!(route, dep, arr)),
            Key::Stop(id) => trip.stop_mut(id.as_str()).map(|stop| fields!(stop, arr, dep)),
        }
    }

    pub(super) fn of(booked: &'t mut Booked) -> Self {
        let stop = &mut booked.places[0];
        booked.route.as_mut().map_or_else(|| fields!(stop, arr, dep), |route| fields!(route, dep, arr))
    }

    /// Takes its bookings out, each with its own date.
    pub(super) fn take_bookings(&mut self) -> Vec<Booking> {
        let mut bookings: Vec<Booking> =
            self.booking.take().into_iter().chain(self.more_bookings.drain(..)).collect();
        if bookings.iter().all(|booking| booking.modified.is_none()) {
            let modified = self.origin.as_ref().and_then(|origin| origin.modified.clone());
            bookings.iter_mut().for_each(|booking| booking.modified.clone_from(&modified));
        }
        for booking in &mut bookings {
            booking.seat_modified = booking.seat_modified.take().or(booking.modified.clone());
            booking.price_modified = booking.price_modified.take().or(booking.modified.clone());
        }
        bookings
    }

    /// Takes another's bookings and its price, as they are.
    pub(super) fn take_over(&mut self, other: &mut Fields<'_>) {
        (*self.booking, *self.cost) = (other.booking.take(), other.cost.take());
        *self.more_bookings = std::mem::take(other.more_bookings);
    }

    pub(super) fn put_bookings(&mut self, mut bookings: Vec<Booking>) {
        for booking in &mut bookings {
            let is_dated = booking.modified.is_some();
            booking.seat_modified.take_if(|_| !is_dated || booking.seat.is_none());
            booking.price_modified.take_if(|_| !is_dated || self.cost.is_none());
        }
        Booking::simplify(&mut bookings);
        let mut bookings = bookings.into_iter();
        *self.booking = bookings.next();
        *self.more_bookings = bookings.collect();
    }
}

/// Adds the lines that a note lacks.
pub(super) fn add_lines<'l>(note: &mut Option<String>, more: impl IntoIterator<Item = &'l str>) {
    for line in more.into_iter().flat_map(str::lines) {
        match note {
            Some(note) if note.lines().any(|known| known == line) => {}
            Some(note) => note.extend(["\n", line]),
            None => *note = Some(line.to_owned()),
        }
    }
}
