//! The trip as a chat app gets it, and its reply with all that was kept back.
//!
//! The model needs every time, place and price to mend a plan. It needs no reference, contact detail or private word.

use std::collections::HashMap;

use super::mask::{Author, Search, Wording};
use super::secrets::Secrets;
use super::{Audience, FieldFilter, reached_only_in_private};
use oitin_core::matching::same::may_be_same;
use oitin_core::model::record::{Record, edit_fields, present_fields, take_changes};
use oitin_core::model::shape::Seen;
use oitin_core::model::{Booking, Category, Id, Item, Itinerary, Key, Route, Status, Stop, Visibility};

/// A trip without its secrets. Its stops and routes are those of the whole, in the same order.
pub struct Veiled<'w> {
    pub trip: Itinerary,
    whole: &'w Itinerary,
    filter: FieldFilter,
}

impl<'w> Veiled<'w> {
    pub fn of(whole: &'w Itinerary) -> Self {
        let ends = reached_only_in_private(whole);
        let is_private = |stop: &Stop| {
            stop.visibility.is_some_and(|it| it != Visibility::Shared) || ends.contains(&stop.id)
        };
        let mut trip = whole.clone();
        let mut ids = HashMap::new();
        for stop in trip.stops.iter_mut().filter(|stop| is_private(stop)) {
            ids.insert((false, stop.id.clone()), Id::generated(format!("private-{}", ids.len() + 1)));
            *stop = stand_in(std::mem::take(stop));
        }
        for route in &mut trip.routes {
            let joins_a_private_stop =
                [&route.from, &route.to].iter().any(|end| ids.contains_key(&(false, (*end).clone())));
            if joins_a_private_stop || route.visibility.is_some_and(|it| it != Visibility::Shared) {
                ids.insert((true, route.id.clone()), Id::generated(format!("private-{}", ids.len() + 1)));
                (route.note, route.url, route.with) = Default::default();
            }
        }
        rename(&mut trip, &ids);
        // Without its reference, a booking would no longer count as made.
        let keep_booked = |status: &mut Option<Status>, booking: &Option<Booking>| {
            *status =
                status.or(booking.as_ref().and_then(|it| it.reference.as_ref()).map(|_| Status::Confirmed));
        };
        trip.stops.iter_mut().for_each(|stop| keep_booked(&mut stop.status, &stop.booking));
        trip.routes.iter_mut().for_each(|route| keep_booked(&mut route.status, &route.booking));
        let request = trip.request.take();
        (trip.contacts, trip.expenses) = Default::default();
        edit_fields(&mut trip, &mut |field, slot| {
            let is_a_note = field.key == Key::Note && field.seen != Seen::ByAll;
            if is_a_note
                || field.key == Key::Seat
                || matches!(field.seen, Seen::AsReference | Seen::AsContact)
            {
                slot.clear();
            }
        });
        let mut secrets = Secrets::default();
        let private: Vec<&Stop> = whole.stops.iter().filter(|stop| is_private(stop)).collect();
        secrets.collect(whole, &private, Audience::Admin);
        let mut filter = FieldFilter::new(secrets, &trip, Audience::Admin, Search::All);
        filter.trip(&mut trip);
        trip.request = request;
        Self { trip, whole, filter }
    }

    /// Any other text about the trip, such as a comment, without the secrets.
    pub fn mask(&self, text: &str) -> String {
        self.filter.masks.apply(text, Author::Planner, Wording::Name)
    }

    /// The whole trip, with the changes that a reply makes to the veiled one.
    pub fn restore(&self, reply: &Itinerary) -> Itinerary {
        let (whole, veiled) = (self.whole, &self.trip);
        let stop_ids = veiled
            .stops
            .iter()
            .zip(&whole.stops)
            .map(|(shown, own)| ((false, shown.id.clone()), own.id.clone()));
        let route_ids = veiled
            .routes
            .iter()
            .zip(&whole.routes)
            .map(|(shown, own)| ((true, shown.id.clone()), own.id.clone()));
        let ids: HashMap<_, _> = stop_ids.chain(route_ids).collect();
        let [mut sent, mut reply] = [veiled.clone(), reply.clone()];
        [&mut sent, &mut reply].into_iter().for_each(|trip| rename(trip, &ids));

        let mut trip = whole.clone();
        take_changes(&mut trip, &sent, &reply, &|key| !matches!(key, Key::Stop | Key::Route | Key::Day));
        trip.stops = reply
            .stops
            .iter()
            .map(|new| restored(new, whole.stop(new.id.as_str()), sent.stop(new.id.as_str()), may_be_same))
            .collect();
        trip.routes = reply
            .routes
            .iter()
            .map(|new| {
                restored(new, whole.route(new.id.as_str()), sent.route(new.id.as_str()), is_one_journey)
            })
            .collect();
        let texts: HashMap<String, String> =
            words(&mut sent).map(|it| it.clone()).zip(words(&mut trip).map(|it| it.clone())).collect();
        trip.days = reply.days;
        words(&mut trip).for_each(|text| *text = texts.get(text).unwrap_or(text).clone());
        trip
    }
}

/// A model may give an old id to something else, which has no claim to the old one's booking.
fn restored<R: Record + Clone>(new: &R, own: Option<&R>, sent: Option<&R>, is_one: fn(&R, &R) -> bool) -> R {
    let Some((own, sent)) = own.zip(sent).filter(|(own, sent)| is_one(sent, new) || is_one(own, new)) else {
        return new.clone();
    };
    let is_booked = present_fields(own).any(|(field, _)| field.key == Key::Booking);
    let mut own = own.clone();
    // A chat can neither change a booking nor make an item less private.
    let is_kept =
        |key| key == Key::Visibility || (is_booked && matches!(key, Key::Booking | Key::MoreBookings));
    take_changes(&mut own, sent, new, &|key| !is_kept(key));
    own
}

fn is_one_journey(a: &Route, b: &Route) -> bool {
    a.mode == b.mode && (a.from == b.from || a.to == b.to)
}

/// The days' notes and lines of text.
fn words(trip: &mut Itinerary) -> impl Iterator<Item = &mut String> {
    trip.days.iter_mut().flat_map(|day| {
        let items = day.items.iter_mut().flat_map(Item::flattened_mut);
        let lines =
            items.filter_map(|item| if let Item::Note(note) = item { Some(&mut note.txt) } else { None });
        day.note.iter_mut().chain(lines)
    })
}

/// Only the time that a private stop takes.
fn stand_in(stop: Stop) -> Stop {
    let Stop { id, tz, dur, cost, arr, dep, status, fixed, visibility, who, booking, .. } = stop;
    let cat = stop.cat.filter(|cat| *cat == Category::Accommodation);
    let booking = booking.map(|it| Booking { reference: it.reference, ..Booking::default() });
    Stop {
        cat,
        tz,
        dur,
        cost,
        arr,
        dep,
        status,
        fixed,
        visibility,
        who,
        booking,
        ..Stop::new(id, "Private", "Keep this as it is")
    }
}

/// `ids` are by whether each is a route's, and its old id.
fn rename(trip: &mut Itinerary, ids: &HashMap<(bool, Id), Id>) {
    let change = |is_route: bool, id: &mut Id| {
        ids.get(&(is_route, id.clone())).into_iter().for_each(|new| id.clone_from(new))
    };
    trip.stops.iter_mut().for_each(|stop| change(false, &mut stop.id));
    for route in &mut trip.routes {
        change(true, &mut route.id);
        change(false, &mut route.from);
        change(false, &mut route.to);
    }
    for item in trip.days.iter_mut().flat_map(|day| &mut day.items).flat_map(Item::flattened_mut) {
        match item {
            Item::Stop(listing) => change(false, &mut listing.id),
            Item::Route(listing) => change(true, &mut listing.id),
            _ => {}
        }
    }
}
