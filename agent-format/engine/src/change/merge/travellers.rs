//! A message about one traveller changes no other. So an item that several share is divided before it is changed.

use std::mem::discriminant;

use super::booked::{Booked, Key};
use super::fields::Fields;
use super::matching::{has_same_places, has_same_source, is_of_one_event, overlaps};
use super::update::Takes;
use super::{Merged, bookings, days, decision, edits, excerpt};
use oitin_core::matching::same::is_same_code;
use oitin_core::model::{Booking, Itinerary};
use oitin_core::people::{may_be_for_one_person, may_be_one_person, only_match, spoken_name};
use oitin_core::timeline::party::{MOST_TRAVELLERS, Travellers};

/// Whether nothing in their references and their travellers' names tells them apart.
pub(super) fn may_be_one_booking(a: &Booking, b: &Booking) -> bool {
    a.reference.as_deref().zip(b.reference.as_deref()).is_none_or(|(a, b)| is_same_code(a, b))
        && may_be_for_one_person(a.who.as_deref(), b.who.as_deref())
}

/// Whether they may have a traveller in common.
pub(super) fn meet(a: &Booked, b: &Booked) -> bool {
    let is_shared =
        |own: &Booking| b.bookings().any(|it| may_be_for_one_person(own.who.as_deref(), it.who.as_deref()));
    if a.bookings().next().is_some() && b.bookings().next().is_some() {
        return a.bookings().any(is_shared);
    }
    let goes_to_both = |own: &String| b.who().iter().any(|name| may_be_one_person(own, name));
    a.who().is_empty() || b.who().is_empty() || a.who().iter().any(goes_to_both)
}

/// The trip's travellers, by its `person`s or else by its items, each with their email address.
pub(super) fn known(trip: &Itinerary) -> Vec<(String, Option<String>)> {
    let email = |name: &str| trip.people.iter().find(|it| it.name == name).and_then(|it| it.email.clone());
    let travellers = Travellers::of(trip);
    travellers.names().iter().take(MOST_TRAVELLERS).map(|name| (name.to_string(), email(name))).collect()
}

/// Calls a message's travellers as the trip does. Someone else who books, such as an assistant, books for all.
pub(super) fn call_by_name(trip: &Itinerary, known: &[(String, Option<String>)], new: &mut Booked) {
    let is_from_bookings = new.bookings().any(|booking| booking.who.is_some());
    let called = |name: String| {
        let own = only_match(&name, known.iter().map(|(own, _)| own.as_str())).map(str::to_owned);
        own.or((trip.people.is_empty() || !is_from_bookings).then_some(name))
    };
    let who = Fields::of(new).who;
    *who = std::mem::take(who).into_iter().filter_map(called).collect();
}

/// No names, if these are all the trip's `person`s.
pub(super) fn unless_everyone(trip: &Itinerary, who: Vec<String>) -> Vec<String> {
    let are_all =
        who.len() == trip.people.len() && trip.people.iter().all(|person| who.contains(&person.name));
    if are_all { Vec::new() } else { who }
}

/// Who goes to an item after a message about it. A plan for everyone stays everyone's, whoever books it.
pub(super) fn who_goes(trip: &Itinerary, old: &Booked, new: &Booked, takes: Takes) -> Vec<String> {
    let is_invited_anew = is_of_one_event(old, new) && new.version().sequence > old.version().sequence;
    let mut who = old.who().to_vec();
    if takes == Takes::All && !new.who().is_empty() && (is_invited_anew || old.is_called_off()) {
        who = new.who().to_vec();
    } else if !who.is_empty() && !new.is_called_off() && new.version().sequence >= old.version().sequence {
        let joining: Vec<String> = if new.who().is_empty() && !meet(old, new) {
            names(trip, new.bookings())
        } else {
            new.who().to_vec()
        };
        let is_new = |name: &String| !old.who().iter().any(|own| may_be_one_person(own, name));
        who.extend(joining.into_iter().filter(is_new));
    }
    if who == old.who() { who } else { unless_everyone(trip, who) }
}

/// Whether a message is about this booking of an item.
pub(super) fn is_about(new: &Booked, own: &Booking) -> bool {
    new.bookings().next().is_none() || new.bookings().any(|it| may_be_one_booking(own, it))
}

/// Whether a message is about any booking of an item. A source may give its own record another reference.
pub(super) fn concerns(new: &Booked, old: &Booked) -> bool {
    old.bookings().next().is_none()
        || old.bookings().any(|own| is_about(new, own))
        || (has_same_source(old, new) && meet(old, new))
}

/// A booking for several travellers, in one part for each decision that they get.
pub(super) fn by_decision(trip: &Itinerary, finder: &mut excerpt::Finder, new: Booked) -> Vec<Booked> {
    let count = new.bookings().count();
    if count < 2 || new.bookings().any(|booking| booking.who.is_none()) {
        return vec![new];
    }
    let known = finder.near(trip, &new);
    let part = |is_kept: &[bool], keeps_the_total: bool| {
        let mut part = new.clone();
        keep_only(&mut Fields::of(&mut part), is_kept, keeps_the_total);
        let own = names(trip, part.bookings());
        Fields::of(&mut part).who.retain(|name| own.iter().any(|own| may_be_one_person(own, name)));
        part
    };
    let verdict_for = |index: usize| {
        let alone: Vec<bool> = (0..count).map(|other| other == index).collect();
        let decision = decision::decide(&known, &part(&alone, false));
        (decision.item().map(Booked::key), discriminant(&decision))
    };
    let decisions: Vec<_> = (0..count).map(verdict_for).collect();
    if decisions.iter().all(|it| *it == decisions[0]) {
        return vec![new];
    }
    let firsts = (0..count).filter(|index| !decisions[..*index].contains(&decisions[*index]));
    firsts
        .map(|first| {
            part(&decisions.iter().map(|it| *it == decisions[first]).collect::<Vec<_>>(), first == 0)
        })
        .collect()
}

/// Leaves an item some of its bookings, with their travellers, their date and their part of its price.
fn keep_only(fields: &mut Fields<'_>, is_kept: &[bool], keeps_the_total: bool) {
    let all = fields.take_bookings();
    let has_shares = all.iter().any(|booking| booking.share.is_some());
    let kept: Vec<Booking> =
        all.into_iter().zip(is_kept).filter(|(_, is_kept)| **is_kept).map(|(it, _)| it).collect();
    if has_shares {
        bookings::add_up(fields.cost, &kept);
    } else if !keeps_the_total {
        *fields.cost = None;
    }
    if let Some(origin) = fields.origin {
        origin.modified = kept.iter().filter_map(|it| it.modified.clone()).max_by_key(|it| it.instant());
    }
    fields.put_bookings(kept);
}

/// What the trip calls the travellers of these bookings. Empty unless each names one.
pub(super) fn names<'b>(trip: &Itinerary, bookings: impl Iterator<Item = &'b Booking>) -> Vec<String> {
    let called = |name: &String| {
        let elsewhere = excerpt::subjects(trip).flat_map(|it| it.who().unwrap_or_default());
        let mut known = trip.people.iter().map(|person| &person.name).chain(elsewhere);
        known.find(|known| may_be_one_person(known, name)).cloned().unwrap_or_else(|| spoken_name(name))
    };
    let mut names: Vec<String> =
        bookings.map(|it| it.who.as_ref().map(called)).collect::<Option<_>>().unwrap_or_default();
    names.dedup();
    names
}

/// Where a new item is another traveller's way of making a journey that the trip has, each is only for its own.
pub(super) fn keep_apart(trip: &mut Itinerary, item: &Key, new: &Booked, known: &[Booked]) {
    let is_alongside = |old: &&Booked| {
        old.kind == new.kind
            && !old.is_called_off()
            && has_same_places(old, new)
            && overlaps(old, new)
            && !meet(old, new)
    };
    for old in known.iter().filter(is_alongside).filter(|_| !new.is_called_off()) {
        for (key, booked) in [(&old.key(), old), (item, new)] {
            let who = names(trip, booked.bookings());
            Fields::in_trip(trip, key)
                .into_iter()
                .filter(|it| it.who.is_empty())
                .for_each(|it| it.who.clone_from(&who));
        }
    }
}

impl Merged {
    /// The part of an item that a message is about.
    pub(super) fn set_apart(&mut self, old: &Booked, new: &Booked) -> Booked {
        self.set_apart_if(old, |own| is_about(new, own))
    }

    /// Moves some of an item's bookings to a copy of it, and gives that. Gives the item itself if that would be all or none.
    pub(super) fn set_apart_if(&mut self, old: &Booked, is_meant: impl Fn(&Booking) -> bool) -> Booked {
        let leaves: Vec<bool> = old.bookings().map(&is_meant).collect();
        if !leaves.contains(&true) || !leaves.contains(&false) {
            return old.clone();
        }
        let stays: Vec<bool> = leaves.iter().map(|leaves| !leaves).collect();
        let trip = &mut self.trip;
        let leaving = names(trip, old.bookings().filter(|it| is_meant(it)));
        let staying = names(trip, old.bookings().filter(|it| !is_meant(it)));
        let mut others =
            old.subject().who().filter(|who| !who.is_empty()).map_or(staying.clone(), <[_]>::to_vec);
        others.retain(|name| !leaving.iter().any(|it| may_be_one_person(it, name)) || staying.contains(name));
        let are_named = !leaving.is_empty() && !others.is_empty() && leaving != others;

        let copy = edits::copy(trip, old);
        days::list_beside(trip, old, &copy.key());
        let mut part = copy.clone();
        let divide = |mut fields: Fields<'_>, is_kept: &[bool], who: &[String], keeps_the_total: bool| {
            keep_only(&mut fields, is_kept, keeps_the_total);
            if are_named {
                *fields.who = who.to_vec();
            }
        };
        divide(Fields::of(&mut part), &leaves, &leaving, false);
        Fields::in_trip(trip, &copy.key()).into_iter().for_each(|it| divide(it, &leaves, &leaving, false));
        Fields::in_trip(trip, &old.key()).into_iter().for_each(|it| divide(it, &stays, &others, true));
        if let Some(cost) = old.subject().cost().filter(|_| old.bookings().all(|it| it.share.is_none())) {
            let price = self.trip.money(cost.amt, cost.cur);
            self.notice(
                old,
                &format!("its price of {price} stays with those who still go, and may be too high now"),
            );
        }
        part
    }
}
