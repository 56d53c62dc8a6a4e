//! Changing an item in place.

use super::booked::{Booked, Key, Kind};
use super::fields::{Fields, add_lines};
use super::matching::has_same_source;
use super::{Fate, bookings, days, travellers};
use oitin_core::diagnostic::wording::listed;
use oitin_core::model::record::{Record, changed_fields};
use oitin_core::model::{self, Duration, Itinerary, Origin, StatedTime, Status, Stop, Visibility};
use oitin_core::read::split_uid;
use oitin_core::sensitive::folded::essence;

/// How much of a message an item takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Takes {
    All,
    /// For an older message: what is lacking, and a seat or a price that is newer than the item's own.
    WhatIsNewer,
    /// For a cancellation.
    WhatIsLacking,
}

/// Changes an item in place, and says what changed.
pub(super) fn update(trip: &mut Itinerary, old: &Booked, new: &Booked, takes: Takes) -> (Fate, String) {
    let key = old.key();
    let before = definition(trip, &key);
    let cost = bookings::price(trip, new, Some(old));
    let currency = trip.cur;
    let who = travellers::who_goes(trip, old, new, takes);
    let subject = new.subject();
    let Some(mut fields) = Fields::in_trip(trip, &key) else { return (Fate::Unchanged, String::new()) };

    let retimed = retime(&mut fields, old, new, takes);
    if takes == Takes::All
        && *fields.status != Some(Status::Done)
        && !(old.is_firm() && subject.status() == *fields.status)
    {
        *fields.status = new.status().or(fields.status.filter(|it| !it.is_called_off()));
    }
    *fields.visibility =
        Some(subject.visibility()).filter(|it| *it != Visibility::Shared).max(*fields.visibility);
    bookings::join(&mut fields, new, cost, currency, takes);
    add_lines(fields.note, subject.note());
    add_lines(fields.private_note, subject.private_note());
    add_names(fields.with, subject.with().unwrap_or_default());
    *fields.who = who;
    note_origin(fields.origin, new.origin());
    let may_move = takes == Takes::All && has_same_source(old, new) && !is_of_one_age(old, new);
    let takes_the_length =
        |own: &Option<Duration>| subject.dur().is_some() && (own.is_none() || takes == Takes::All);
    match &key {
        Key::Stop(id) => trip.stop_mut(id.as_str()).into_iter().for_each(|stop| {
            place(stop, &new.places[0], may_move);
            stop.dur = if takes_the_length(&stop.dur) { subject.dur().cloned() } else { stop.dur.take() };
        }),
        Key::Route(id) => trip.route_mut(id.as_str()).into_iter().for_each(|route| {
            route.url = route.url.take().or(subject.url().cloned());
            route.dur = if takes_the_length(&route.dur) { subject.dur().cloned() } else { route.dur.take() };
        }),
    }
    days::retime_listing(trip, old, &retimed);
    let is_lodged = new.kind == Kind::Stay && takes == Takes::All && !new.is_called_off();
    let has_other_nights =
        is_lodged && (old.nights != new.nights || old.is_called_off()) && days::relodge(trip, old, new);

    let mut changed =
        before.zip(definition(trip, &key)).map(|(old, new)| changed_names(&*old, &*new)).unwrap_or_default();
    changed.extend(has_other_nights.then_some("nights"));
    let outcome = match old.is_firm() && !old.is_called_off() {
        _ if changed.is_empty() => Fate::Unchanged,
        false if new.is_firm() && !new.is_called_off() => Fate::Confirmed,
        _ => Fate::Updated,
    };
    (outcome, if changed.is_empty() { String::new() } else { format!("set its {}", listed(changed, "and")) })
}

/// Takes from an older version of an item only what its booking says. Its times and its places hold no more.
pub(super) fn learn(trip: &mut Itinerary, old: &Booked, new: &Booked) -> String {
    let (key, currency) = (old.key(), trip.cur);
    let before = definition(trip, &key);
    let cost = bookings::price(trip, new, Some(old));
    Fields::in_trip(trip, &key)
        .into_iter()
        .for_each(|mut it| bookings::join(&mut it, new, cost.clone(), currency, Takes::WhatIsNewer));
    let changed = before.zip(definition(trip, &key)).map(|(old, new)| changed_names(&*old, &*new));
    changed
        .filter(|names| !names.is_empty())
        .map(|names| format!("set its {}", listed(names, "and")))
        .unwrap_or_default()
}

/// The message that an item was last changed by does not undo what the traveller has corrected since.
fn is_of_one_age(old: &Booked, new: &Booked) -> bool {
    new.version().modified.is_some() && old.version_beside(new) == new.version()
}

/// Gives each side, start or end, that was set, with its time.
fn retime(fields: &mut Fields<'_>, old: &Booked, new: &Booked, takes: Takes) -> Vec<(usize, StatedTime)> {
    let mut stated = new.clone();
    let stated = Fields::of(&mut stated).times.map(Option::take);
    let has_other_nights = old.kind == Kind::Stay && old.nights != new.nights;
    let mut retimed = Vec::new();
    for (side, time) in stated.into_iter().enumerate().filter(|_| !old.is_repeated) {
        let slot = &mut *fields.times[side];
        let clocks = old.times[side].as_ref().zip(new.times[side].as_ref());
        let is_wanted = match takes {
            Takes::All => has_other_nights || !clocks.is_some_and(|(old, new)| old.agrees_with(new)),
            _ => old.times[side].is_none() && !has_other_nights,
        };
        // The hour of a check-out holds on another date too.
        let own_hour = slot.as_ref().filter(|_| has_other_nights).map(|it| StatedTime::clock(it.time()));
        if let Some(time) = time.or(own_hour).filter(|_| is_wanted) {
            retimed.push((side, time.clone()));
            *slot = Some(time);
        }
    }
    retimed
}

fn place(stop: &mut Stop, new: &Stop, may_move: bool) {
    let has_moved =
        stop.addr.as_deref().zip(new.addr.as_deref()).is_some_and(|(old, new)| essence(old) != essence(new));
    if may_move && has_moved {
        // These were those of the old address.
        (stop.addr, stop.coord, stop.place_id, stop.hours, stop.venue) = Default::default();
        (stop.offers, stop.lacks) = Default::default();
    }
    if may_move || stop.url.is_none() {
        stop.url = new.url.clone().or(stop.url.take());
    }
    stop.hours = stop.hours.take().or(new.hours.clone());
    stop.venue = stop.venue.take().or(new.venue.clone());
    stop.addr = stop.addr.take().or(new.addr.clone());
    stop.coord = stop.coord.take().or(new.coord.clone());
}

pub(super) fn add_names(names: &mut Vec<String>, more: &[String]) {
    let lacking: Vec<String> = more.iter().filter(|name| !names.contains(name)).cloned().collect();
    names.extend(lacking);
}

/// The first source's id stays, as that source will use it again. The version is the newest.
pub(super) fn note_origin(known: &mut Option<Origin>, new: Option<&Origin>) {
    let Some(new) = new else { return };
    let known = known.get_or_insert_with(|| new.clone());
    let instant = |origin: &Origin| origin.modified.as_ref().map(|it| it.instant());
    let is_same_event = split_uid(&known.uid).0 == split_uid(&new.uid).0;
    let is_older = (new.sequence, instant(new)) < (known.sequence, instant(known));
    let is_next_revision = is_same_event && new.sequence > known.sequence;
    if is_next_revision
        || (instant(new) > instant(known) && !(is_same_event && new.sequence < known.sequence))
    {
        known.modified = new.modified.clone().or(known.modified.take());
    }
    if is_same_event {
        // An event may become a series, or stop being one.
        if !is_older && split_uid(&known.uid).1.is_some() != split_uid(&new.uid).1.is_some() {
            known.uid.clone_from(&new.uid);
        }
        known.feed = new.feed.clone().or(known.feed.take());
        known.sequence = known.sequence.max(new.sequence);
        known.calendar = new.calendar.clone().or(known.calendar.take());
    }
}

pub(super) fn definition(trip: &Itinerary, key: &Key) -> Option<Box<dyn Record>> {
    match key {
        Key::Route(id) => Some(Box::new(trip.route(id.as_str())?.clone())),
        Key::Stop(id) => Some(Box::new(trip.stop(id.as_str())?.clone())),
    }
}

/// The fields that differ, apart from those that only say where and when a record came from.
pub(super) fn changed_names(old: &dyn Record, new: &dyn Record) -> Vec<&'static str> {
    let mut names = Vec::new();
    for index in changed_fields(old, new) {
        let field = &old.shape().fields[index];
        let [before, after] = [old, new].map(|record| record.slot(index).view().elements());
        match field.key {
            model::Key::Origin | model::Key::Share => {}
            model::Key::Modified | model::Key::SeatModified | model::Key::PriceModified => {}
            model::Key::Booking | model::Key::MoreBookings if before.len() == after.len() => {
                names.extend(
                    before.iter().zip(&after).flat_map(|(old, new)| changed_names(old.record, new.record)),
                );
            }
            _ => names.push(field.name),
        }
    }
    names.dedup();
    names
}
