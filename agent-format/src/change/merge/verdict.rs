//! What a booking does to the items that it matches. `docs/changes.md` shows these decisions as a table.

use jiff::Timestamp;
use oitin_core::diagnostic::wording::listed;
use oitin_core::model::Booking;

use super::booked::Booked;
use super::matching::{
    Match, has_other_number, has_other_reference, has_same_places, is_same_version, overlaps,
    shares_reference,
};
use super::places::code;

pub(super) enum Verdict<'k> {
    New,
    /// Whatever differs is changed in place.
    Same(&'k Booked),
    Amends(&'k Booked),
    Cancels(&'k Booked),
    Outdated(&'static str),
    Doubtful(String),
}

/// An item of the trip that a booking may be.
#[derive(Clone, Copy)]
struct Candidate<'k> {
    item: &'k Booked,
    by: Match,
    is_same_version: bool,
}

/// A verdict for each booking. No item is given to two of them.
pub(super) fn judge<'k>(known: &'k [Booked], incoming: &[Booked]) -> Vec<Verdict<'k>> {
    let mut candidates: Vec<Vec<Candidate<'k>>> = incoming.iter().map(|new| candidates(known, new)).collect();
    let mut verdicts: Vec<Verdict<'k>> = incoming.iter().map(|_| Verdict::New).collect();
    // Those that have not changed choose first, so that one leg of a booking is not taken for a change to another.
    let mut order: Vec<usize> = (0..incoming.len()).collect();
    order.sort_by_key(|index| !candidates[*index].iter().any(|it| it.is_same_version));
    let mut taken: Vec<&Booked> = Vec::new();
    for index in order {
        candidates[index].retain(|it| !taken.iter().any(|item| std::ptr::eq(*item, it.item)));
        verdicts[index] = decide(&candidates[index], &incoming[index]);
        if let Verdict::Same(item) | Verdict::Amends(item) | Verdict::Cancels(item) = verdicts[index] {
            taken.push(item);
        }
    }
    verdicts
}

/// The surest first.
fn candidates<'k>(known: &'k [Booked], new: &Booked) -> Vec<Candidate<'k>> {
    let candidate = |item: &'k Booked| {
        let by = Match::between(item, new)?;
        Some(Candidate { item, by, is_same_version: by.is_certain() && is_same_version(item, new) })
    };
    let mut found: Vec<Candidate<'k>> = known.iter().filter_map(candidate).collect();
    found.sort_by_key(|it| it.by);
    found
}

fn decide<'k>(candidates: &[Candidate<'k>], new: &Booked) -> Verdict<'k> {
    let same_versions = || candidates.iter().filter(|it| it.is_same_version);
    let standing = same_versions().find(|it| !it.item.is_called_off());
    let cancelled = same_versions().find(|it| it.item.is_called_off());

    let (ours, theirs) = (last_modified(candidates, standing, new), new.modified());
    if ours.zip(theirs).is_some_and(|(ours, theirs)| ours > theirs) {
        return Verdict::Outdated("the trip has newer word of it");
    }
    if let Some(cancelled) = cancelled.filter(|_| new.is_called_off()) {
        return Verdict::Same(cancelled.item);
    }
    if let Some(standing) = standing {
        return if new.is_called_off() { cancel(standing.item, new) } else { Verdict::Same(standing.item) };
    }
    if let Some(cancelled) = cancelled.filter(|it| is_the_same_booking(it, new)) {
        let is_newer = ours.zip(theirs).is_some_and(|(ours, theirs)| theirs > ours);
        let was_replaced = candidates.iter().any(|it| it.by.is_certain() && !it.item.is_called_off());
        if !is_newer {
            return Verdict::Outdated("the trip has it as cancelled");
        }
        if !was_replaced {
            return Verdict::Same(cancelled.item);
        }
    }
    decide_on_a_change(&closest_standing(candidates, new), new)
}

/// The trip has no item with these times, this number and these places.
fn decide_on_a_change<'k>(closest: &[Candidate<'k>], new: &Booked) -> Verdict<'k> {
    let doubtful = || {
        let items = listed(closest.iter().take(3).map(|it| it.item), "or");
        Verdict::Doubtful(format!(
            "it may be {items}; if so, give that its reference and date, and merge again"
        ))
    };
    let Candidate { item, by, .. } = match closest {
        [] => return Verdict::New,
        [only] => *only,
        _ => return doubtful(),
    };
    let has_its_source_id = by == Match::SourceId;
    let is_another_booking = has_other_reference(item, new) && !has_its_source_id;
    if !by.is_certain() || item.is_repeated || is_another_booking {
        return doubtful();
    }
    if new.is_called_off() {
        let has_only_other_times = item.is_firm() && overlaps(item, new) && !has_other_number(item, new);
        return if has_its_source_id || has_only_other_times { cancel(item, new) } else { doubtful() };
    }
    if item.is_firm() || has_its_source_id { Verdict::Amends(item) } else { Verdict::Same(item) }
}

/// The date of the trip's newest message about this booking.
fn last_modified(
    candidates: &[Candidate<'_>],
    standing: Option<&Candidate<'_>>,
    new: &Booked,
) -> Option<Timestamp> {
    match standing {
        // A second booking of the same journey has a history of its own.
        Some(standing) if new.is_firm() && !shares_reference(standing.item, new) => None,
        Some(standing) => standing.item.modified(),
        None => {
            candidates.iter().filter(|it| it.by.is_by_identifier()).filter_map(|it| it.item.modified()).max()
        }
    }
}

/// Whether a message is about the booking that was cancelled, and not about a new one of the same thing.
fn is_the_same_booking(cancelled: &Candidate<'_>, new: &Booked) -> bool {
    let is_booked_anew = new.is_firm() && !shares_reference(cancelled.item, new);
    cancelled.by == Match::SourceId || (cancelled.item.is_firm() && !is_booked_anew)
}

/// The items that still stand and match best: by the surest sign, then by their places, then by their dates.
fn closest_standing<'k>(candidates: &[Candidate<'k>], new: &Booked) -> Vec<Candidate<'k>> {
    let distance = |it: &Candidate<'_>| (it.by, !has_same_places(it.item, new), !overlaps(it.item, new));
    let standing = candidates.iter().copied().filter(|it| !it.item.is_called_off());
    let least = standing.clone().map(|it| distance(&it)).min();
    standing.filter(|it| Some(distance(it)) == least).collect()
}

/// One traveller's cancellation does not call off the others' journey.
fn cancel<'k>(old: &'k Booked, new: &Booked) -> Verdict<'k> {
    let differs = |own: &Option<String>, other: &Option<String>| {
        own.as_deref().zip(other.as_deref()).is_some_and(|(a, b)| code(a) != code(b))
    };
    let is_left = |own: &Booking| {
        new.bookings().next().is_some()
            && new.bookings().all(|it| differs(&own.reference, &it.reference) || differs(&own.who, &it.who))
    };
    if old.bookings().any(is_left) {
        Verdict::Doubtful(format!(
            "this does not cancel every booking of {old}; remove the right one yourself"
        ))
    } else {
        Verdict::Cancels(old)
    }
}
