//! What a booking does to the items that it matches. `docs/changes.md` shows these decisions as a table.

use oitin_core::diagnostic::wording::listed;

use super::booked::Booked;
use super::matching::{
    Match, has_other_number, has_same_places, is_of_one_event, is_same_version, overlaps, shares_reference,
};
use super::travellers;

pub(super) enum Decision<'k> {
    New,
    /// Whatever differs is changed in place.
    Same(&'k Booked),
    /// `into` is the item of others who are on the new flight already, or a plan for it.
    Amends {
        old: &'k Booked,
        into: Option<&'k Booked>,
    },
    Cancels(&'k Booked),
    /// It replaced this item, and its own cancellation has come before it.
    Supersedes(&'k Booked),
    /// `item` is this version or the one that stands for it, and may lack something that the older message has.
    Outdated {
        why: &'static str,
        item: Option<&'k Booked>,
    },
    /// A dated cancellation `is_recorded` as a cancelled item, so that its booking does not stand if it comes later.
    Doubtful {
        why: String,
        is_recorded: bool,
    },
}

impl<'k> Decision<'k> {
    pub(super) fn item(&self) -> Option<&'k Booked> {
        match *self {
            Self::Same(item)
            | Self::Amends { old: item, .. }
            | Self::Cancels(item)
            | Self::Supersedes(item) => Some(item),
            Self::Outdated { item, .. } => item,
            Self::New | Self::Doubtful { .. } => None,
        }
    }
}

const NEWER_WORD: &str = "the trip has newer word of it";

/// An item of the trip that a booking may be.
#[derive(Clone, Copy)]
struct Candidate<'k> {
    item: &'k Booked,
    by: Match,
    is_same_version: bool,
    /// Whether it holds this very booking, and not only a plan for it or someone else's.
    is_its_own: bool,
    stands: bool,
}

/// Whether the trip has this version.
pub(super) fn is_known(known: &[Booked], new: &Booked) -> bool {
    candidates(known, new).iter().any(|it| it.is_same_version)
}

/// The surest first.
fn candidates<'k>(known: &'k [Booked], new: &Booked) -> Vec<Candidate<'k>> {
    let candidate = |item: &'k Booked| {
        let by = Match::between(item, new)?;
        Some(Candidate {
            item,
            by,
            is_same_version: by.is_certain() && is_same_version(item, new),
            is_its_own: by.is_by_identifier() && travellers::concerns(new, item),
            stands: !item.is_called_off(),
        })
    };
    let mut found: Vec<Candidate<'k>> = known.iter().filter_map(candidate).collect();
    found.sort_by_key(|it| (!it.is_its_own, it.by));
    found
}

pub(super) fn decide<'k>(known: &'k [Booked], new: &Booked) -> Decision<'k> {
    let candidates = candidates(known, new);
    let has_own_standing = candidates.iter().any(|it| it.is_its_own && it.stands);
    let is_meant =
        |it: &Candidate<'_>| it.is_its_own || (!has_own_standing && travellers::concerns(new, it.item));
    let same_version =
        |stands: bool| candidates.iter().filter(move |it| it.is_same_version && it.stands == stands);
    let cancelled = same_version(false).find(|it| is_meant(it) && is_the_same_booking(it, new));
    let is_newer_than = |it: &Candidate<'_>| new.version().is_newer_than(it.item.version_beside(new));
    let is_older_than = |it: &Candidate<'_>| it.item.version_beside(new).is_newer_than(new.version());

    let has_own = candidates.iter().any(|it| it.is_its_own);
    if let Some(standing) = same_version(true).find(|it| it.is_its_own || (!has_own && is_meant(it))) {
        return match cancelled {
            _ if is_older_than(standing) && (standing.is_its_own || !new.is_firm()) => {
                Decision::Outdated { why: NEWER_WORD, item: Some(standing.item) }
            }
            Some(cancelled) if new.is_called_off() && !is_newer_than(cancelled) => {
                Decision::Same(cancelled.item)
            }
            _ if new.is_called_off() => Decision::Cancels(standing.item),
            _ => Decision::Same(standing.item),
        };
    }
    let closest = closest_standing(&candidates, new);
    if candidates.iter().any(|it| it.is_its_own && is_older_than(it))
        || is_of_an_older_series(known, &candidates, new)
    {
        let is_cancelled_since = !new.is_called_off() && cancelled.is_some_and(is_older_than);
        return match &closest[..] {
            [only] if is_cancelled_since && only.is_its_own && is_newer_than(only) => {
                Decision::Supersedes(only.item)
            }
            [only] if only.is_its_own && !new.is_called_off() => {
                Decision::Outdated { why: NEWER_WORD, item: Some(only.item) }
            }
            _ => Decision::Outdated { why: NEWER_WORD, item: cancelled.map(|it| it.item) },
        };
    }
    let others = same_version(true).next().map(|it| it.item);
    if let Some(cancelled) = cancelled {
        let was_replaced = closest.iter().any(|it| it.by.is_certain());
        if new.is_called_off() {
            // An event's id names it at whatever time it now is.
            let moved = closest
                .iter()
                .find(|it| it.is_its_own && it.item.bookings().next().is_none() && is_newer_than(it));
            return moved.map_or(Decision::Same(cancelled.item), |it| Decision::Cancels(it.item));
        }
        if !is_newer_than(cancelled) && !new.is_current {
            return Decision::Outdated { why: "the trip has it as cancelled", item: Some(cancelled.item) };
        }
        if !was_replaced {
            return Decision::Same(others.unwrap_or(cancelled.item));
        }
    }
    let is_cancelled_already = |it: &&Candidate<'_>| it.is_its_own && cancels_another_version(it, new);
    if let Some(cancelled) = candidates.iter().find(is_cancelled_already).filter(|_| !has_own_standing) {
        return Decision::Same(cancelled.item);
    }
    match (decide_on_a_change(&closest, new), others) {
        (Decision::Amends { old, .. }, into) => Decision::Amends { old, into },
        (Decision::Cancels(old), _) => Decision::Cancels(old),
        (Decision::New, Some(others)) if new.is_called_off() && travellers::meet(others, new) => {
            doubtful([others], new)
        }
        (_, Some(others)) if !new.is_called_off() => Decision::Same(others),
        (decision, _) => decision,
    }
}

fn doubtful<'k>(items: impl IntoIterator<Item = &'k Booked>, new: &Booked) -> Decision<'k> {
    let items: Vec<&Booked> = items.into_iter().take(3).collect();
    let is_dated = |it: &Booked| it.version().modified.is_some();
    let is_recorded =
        new.is_called_off() && is_dated(new) && items.iter().all(|it| it.is_firm() && is_dated(it));
    let items = listed(items, "or");
    let why = if is_recorded {
        format!("added as cancelled, and {items} still stands; cancel that yourself if it is the same")
    } else {
        format!("it may be {items}; if so, give that its reference and date, and merge again")
    };
    Decision::Doubtful { why, is_recorded }
}

/// The trip has no item of this booking with these times, this number and these places.
fn decide_on_a_change<'k>(closest: &[Candidate<'k>], new: &Booked) -> Decision<'k> {
    let in_doubt = || doubtful(closest.iter().map(|it| it.item), new);
    let Candidate { item, by, .. } = match closest {
        [] => return Decision::New,
        [only] => *only,
        _ => return in_doubt(),
    };
    if !by.is_certain() || item.is_repeated || !travellers::concerns(new, item) {
        return in_doubt();
    }
    if new.is_called_off() {
        return if cancels_another_version(&closest[0], new) { Decision::Cancels(item) } else { in_doubt() };
    }
    if item.is_firm() || by <= Match::SeriesAndDate {
        Decision::Amends { old: item, into: None }
    } else {
        Decision::Same(item)
    }
}

/// Whether a cancellation is of an item though their times differ. Another flight number may be that of an older version.
fn cancels_another_version(it: &Candidate<'_>, new: &Booked) -> bool {
    let is_one_booking = it.by <= Match::SeriesAndDate || (it.item.is_firm() && overlaps(it.item, new));
    new.is_called_off() && is_one_booking && !has_other_number(it.item, new)
}

/// Whether a message is about the booking that was cancelled, and not about a new one of the same thing.
fn is_the_same_booking(cancelled: &Candidate<'_>, new: &Booked) -> bool {
    let is_booked_anew = new.is_firm() && !shares_reference(cancelled.item, new);
    new.is_called_off()
        || cancelled.by <= Match::SeriesAndDate
        || (cancelled.item.is_firm() && !is_booked_anew)
}

/// Whether it is a date that a later copy of its series does not have. One newer date may be a change of its own. A
/// series with a higher sequence has left a revision.
fn is_of_an_older_series(known: &[Booked], candidates: &[Candidate<'_>], new: &Booked) -> bool {
    let dates: Vec<&Booked> =
        known.iter().filter(|old| is_of_one_event(old, new) && !old.is_called_off()).collect();
    candidates.is_empty()
        && dates.len() > 1
        && dates
            .iter()
            .map(|old| old.version())
            .all(|own| own.sequence == new.version().sequence && own.is_newer_than(new.version()))
}

/// The items of another version that still stand and match best: by the surest sign, then by their places, then by
/// their dates.
fn closest_standing<'k>(candidates: &[Candidate<'k>], new: &Booked) -> Vec<Candidate<'k>> {
    let distance =
        |it: &Candidate<'_>| (!it.is_its_own, it.by, !has_same_places(it.item, new), !overlaps(it.item, new));
    let standing = candidates.iter().copied().filter(|it| it.stands && !it.is_same_version);
    let least = standing.clone().map(|it| distance(&it)).min();
    standing.filter(|it| Some(distance(it)) == least).collect()
}
