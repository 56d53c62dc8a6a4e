//! Which items of the trip a booking may be.

use oitin_core::model::Category;
use oitin_core::read::split_uid;

use super::booked::{Booked, Kind};
use super::bookings::has_same_reference;
use super::travellers;
use oitin_core::matching::same::{is_same_number, may_be_same};

/// Further apart than this, two items are one only if they share a reference or a night.
pub(super) const MOST_DAYS_APART: i32 = 7;

/// What a booking has in common with an item, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Match {
    SourceId,
    /// A date of a series whose time has changed, or that a message names by its date alone.
    SeriesAndDate,
    ReferenceAndPlace,
    /// A journey that now starts or ends elsewhere.
    ReferenceAndOneEnd,
    NumberAndDate,
    PlaceAndDate,
    /// A stay under the same reference at another place. Only a person can say if it is the same.
    ReferenceOnly,
    /// A plan to go there on another date. Only a person can say if it is the same.
    PlaceOnly,
}

impl Match {
    pub(super) fn is_certain(self) -> bool {
        self <= Self::PlaceAndDate
    }

    /// Whether an id, a reference or a number says so, and not only the place and the date.
    pub(super) fn is_by_identifier(self) -> bool {
        self < Self::PlaceAndDate
    }

    pub(super) fn between(old: &Booked, new: &Booked) -> Option<Self> {
        let is_one_meeting = is_of_one_event(old, new) && new.bookings().all(|booking| booking.who.is_none());
        if !is_one_meeting && !travellers::meet(old, new) {
            return is_same_version(old, new).then_some(Self::PlaceAndDate);
        }
        if is_of_one_event(old, new) {
            return has_same_source(old, new).then_some(if has_same_id(old, new) {
                Self::SourceId
            } else {
                Self::SeriesAndDate
            });
        }
        let days_apart = (old.date - new.date).get_days().abs();
        let is_one_booking = shares_reference(old, new);
        let is_near = days_apart <= MOST_DAYS_APART || overlaps(old, new);
        if old.kind != new.kind || !(is_near || is_one_booking) {
            return None;
        }
        if is_one_booking && has_same_places(old, new) {
            return Some(Self::ReferenceAndPlace);
        }
        if matches!(old.kind, Kind::Journey(_)) && shares_a_place(old, new) {
            if is_one_booking && days_apart <= 1 {
                return Some(Self::ReferenceAndOneEnd);
            }
            if has_same_number(old, new) && old.is_on_the_date_of(new) {
                return Some(Self::NumberAndDate);
            }
        }
        if old.kind == Kind::Stay && is_one_booking && overlaps(old, new) {
            return Some(Self::ReferenceOnly);
        }
        Self::by_place(old, new)
    }

    fn by_place(old: &Booked, new: &Booked) -> Option<Self> {
        // The bare end of a route is a place, and no plan to do something there.
        let is_only_an_end =
            old.is_an_end && old.places[0].cat == Some(Category::Transport) && !old.is_worth_merging();
        if !has_same_places(old, new) || is_only_an_end {
            return None;
        }
        // Two bookings, or two events of a calendar, can be at one place on one day.
        let is_another_event = old.origin().is_some() && !new.is_firm();
        if has_other_reference(old, new) || is_another_event {
            return is_same_version(old, new).then_some(Self::PlaceAndDate);
        }
        if overlaps(old, new) {
            return Some(Self::PlaceAndDate);
        }
        let is_only_planned = !old.is_firm() && old.origin().is_none() && !old.is_called_off();
        (is_only_planned && old.kind != Kind::Stay).then_some(Self::PlaceOnly)
    }
}

fn has_same_id(old: &Booked, new: &Booked) -> bool {
    old.origin().map(|it| &it.uid) == new.origin().map(|it| &it.uid)
}

/// Whether they are one record of a source, or two dates of one series.
pub(super) fn is_of_one_event(old: &Booked, new: &Booked) -> bool {
    old.origin().zip(new.origin()).is_some_and(|(old, new)| split_uid(&old.uid).0 == split_uid(&new.uid).0)
}

/// Whether they are one record of a source, or one date of a series.
pub(super) fn has_same_source(old: &Booked, new: &Booked) -> bool {
    is_of_one_event(old, new)
        && old.route.is_some() == new.route.is_some()
        && (has_same_id(old, new) || (old.is_on_the_date_of(new) && !new.is_added))
}

pub(super) fn shares_reference(a: &Booked, b: &Booked) -> bool {
    a.bookings().any(|own| b.bookings().any(|other| has_same_reference(own, other)))
}

/// Whether each has a reference, and they have none in common.
pub(super) fn has_other_reference(a: &Booked, b: &Booked) -> bool {
    a.references().next().is_some() && b.references().next().is_some() && !shares_reference(a, b)
}

pub(super) fn has_same_places(a: &Booked, b: &Booked) -> bool {
    a.places.iter().zip(&b.places).all(|(a, b)| may_be_same(a, b))
}

fn shares_a_place(a: &Booked, b: &Booked) -> bool {
    a.places.iter().zip(&b.places).any(|(a, b)| may_be_same(a, b))
}

/// Whether they have a date or a night in common.
pub(super) fn overlaps(a: &Booked, b: &Booked) -> bool {
    a.is_on_the_date_of(b) || (a.nights.start < b.nights.end && b.nights.start < a.nights.end)
}

fn has_same_times(old: &Booked, new: &Booked) -> bool {
    // The hours of a hotel's desk are a detail.
    if old.kind == Kind::Stay {
        return old.nights == new.nights;
    }
    let mut times = old.times.iter().zip(&new.times).filter_map(|(old, new)| old.as_ref().zip(new.as_ref()));
    old.is_on_the_date_of(new) && times.all(|(old, new)| old.agrees_with(new))
}

fn has_same_number(old: &Booked, new: &Booked) -> bool {
    old.number().zip(new.number()).is_some_and(|(old, new)| is_same_number(old, new))
}

pub(super) fn has_other_number(old: &Booked, new: &Booked) -> bool {
    old.number().zip(new.number()).is_some_and(|(old, new)| !is_same_number(old, new))
}

/// Whether its date, times, number and places are all as they were.
pub(super) fn is_same_version(old: &Booked, new: &Booked) -> bool {
    old.kind == new.kind
        && has_same_times(old, new)
        && !has_other_number(old, new)
        && has_same_places(old, new)
}
