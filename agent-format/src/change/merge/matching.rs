//! Which item of the trip a booking is, and what it does to that item.

use super::booked::{Booked, Kind};
use super::places::{code, is_same_number, may_be_same};
use oitin_core::diagnostic::wording::listed;
use oitin_core::read::Cancellation;

pub(super) enum Verdict<'k> {
    New,
    /// Whatever differs is changed in place.
    Same(&'k Booked),
    Amends(&'k Booked),
    Cancels(&'k Booked),
    Outdated(&'static str),
    Doubtful(String),
}

/// What ties a booking to an item, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    SourceId,
    ReferenceAndPlace,
    /// A journey that now starts or ends elsewhere.
    ReferenceAndOneEnd,
    NumberAndDate,
    PlaceAndDate,
    /// Too little to act on.
    Faint,
}

fn shares_reference(a: &Booked, b: &Booked) -> bool {
    a.references().any(|own| b.references().any(|other| own == other))
}

/// For each of its places, whether the other has the same there.
fn same_places(a: &Booked, b: &Booked) -> Vec<bool> {
    a.places.iter().zip(&b.places).map(|(a, b)| may_be_same(a, b)).collect()
}

fn overlaps(a: &Booked, b: &Booked) -> bool {
    a.is_on_the_date_of(b) || (a.nights.start < b.nights.end && b.nights.start < a.nights.end)
}

fn has_same_times(old: &Booked, new: &Booked) -> bool {
    let mut times = old.times.iter().zip(&new.times).filter_map(|(old, new)| old.as_ref().zip(new.as_ref()));
    // The hours of a hotel's desk are a detail.
    if old.kind == Kind::Stay {
        old.nights == new.nights
    } else {
        old.is_on_the_date_of(new) && times.all(|(old, new)| old.agrees_with(new))
    }
}

fn has_other_number(old: &Booked, new: &Booked) -> bool {
    old.number().zip(new.number()).is_some_and(|(old, new)| !is_same_number(old, new))
}

/// Whether its date, times, number and places are all as they were.
fn is_as_it_was(old: &Booked, new: &Booked) -> bool {
    old.kind == new.kind
        && has_same_times(old, new)
        && !has_other_number(old, new)
        && !same_places(old, new).contains(&false)
}

fn tie(old: &Booked, new: &Booked) -> Option<Tie> {
    if old.route.is_some() == new.route.is_some()
        && old.origin().zip(new.origin()).is_some_and(|(old, new)| old.uid == new.uid)
    {
        return Some(Tie::SourceId);
    }
    let days_apart = (old.date - new.date).get_days().abs();
    let is_one_booking = shares_reference(old, new);
    if old.kind != new.kind || (days_apart > 7 && !is_one_booking && !overlaps(old, new)) {
        return None;
    }
    let places = same_places(old, new);
    let is_same_place = !places.contains(&false);
    let has_same_number = old.number().is_some() && new.number().is_some() && !has_other_number(old, new);
    let has_other_reference =
        !is_one_booking && old.references().next().is_some() && new.references().next().is_some();
    // The bare end of a route is a place, and no plan to do something there.
    let is_only_an_end = old.is_an_end
        && old.places[0].cat == Some(oitin_core::model::Category::Transport)
        && !old.is_worth_merging();
    Some(match old.kind {
        _ if is_one_booking && is_same_place => Tie::ReferenceAndPlace,
        Kind::Journey(_) if is_one_booking && places.contains(&true) && days_apart <= 1 => {
            Tie::ReferenceAndOneEnd
        }
        Kind::Journey(_) if has_same_number && old.is_on_the_date_of(new) && places.contains(&true) => {
            Tie::NumberAndDate
        }
        Kind::Stay if is_one_booking && overlaps(old, new) => Tie::Faint,
        _ if !is_same_place || is_only_an_end => return None,
        _ if has_other_reference || (old.origin().is_some() && !new.is_firm()) => {
            return is_as_it_was(old, new).then_some(Tie::PlaceAndDate);
        }
        _ if overlaps(old, new) => Tie::PlaceAndDate,
        Kind::Journey(_) | Kind::Visit
            if !old.is_firm() && old.origin().is_none() && !old.is_called_off() =>
        {
            Tie::Faint
        }
        _ => return None,
    })
}

/// A verdict for each booking. No item that still stands is given to two of them.
pub(super) fn judge<'k>(known: &'k [Booked], incoming: &[Booked]) -> Vec<Verdict<'k>> {
    let ties: Vec<Vec<(Tie, usize)>> = incoming
        .iter()
        .map(|new| {
            known.iter().enumerate().filter_map(|(index, old)| Some((tie(old, new)?, index))).collect()
        })
        .collect();
    let mut is_taken = vec![false; known.len()];
    let mut verdicts: Vec<Option<Verdict<'k>>> = incoming.iter().map(|_| None).collect();
    // Those that are as they were choose first, so that one leg of a booking is not taken for a change to another.
    for only_unchanged in [true, false] {
        for ((new, ties), verdict) in
            incoming.iter().zip(&ties).zip(&mut verdicts).filter(|(_, verdict)| verdict.is_none())
        {
            let free: Vec<(Tie, &Booked)> = ties
                .iter()
                .filter(|(_, index)| !is_taken[*index])
                .map(|(tie, index)| (*tie, &known[*index]))
                .collect();
            if only_unchanged && !free.iter().any(|(tie, old)| *tie != Tie::Faint && is_as_it_was(old, new)) {
                continue;
            }
            let found = decide(&free, new);
            if let Verdict::Same(old) | Verdict::Amends(old) | Verdict::Cancels(old) = &found {
                known.element_offset(old).into_iter().for_each(|index| is_taken[index] = true);
            }
            *verdict = Some(found);
        }
    }
    verdicts.into_iter().flatten().collect()
}

fn decide<'k>(tied: &[(Tie, &'k Booked)], new: &Booked) -> Verdict<'k> {
    let sure = || tied.iter().filter(|(tie, _)| *tie != Tie::Faint);
    let unchanged = |is_called_off: bool| {
        sure()
            .filter(|(_, old)| old.is_called_off() == is_called_off && is_as_it_was(old, new))
            .min_by_key(|(tie, _)| *tie)
            .map(|(_, old)| *old)
    };
    // Another leg of the booking has a history of its own, unless this may be a version of that leg.
    let newest = match unchanged(false) {
        Some(old) => old.modified().filter(|_| shares_reference(old, new) || !new.is_firm()),
        None => {
            sure().filter(|(tie, _)| *tie < Tie::PlaceAndDate).filter_map(|(_, old)| old.modified()).max()
        }
    };
    if new.modified().is_some() && newest > new.modified() {
        return Verdict::Outdated("the trip has newer word of it");
    }
    match (unchanged(false), unchanged(true)) {
        (_, Some(old)) if new.is_called_off() => return Verdict::Same(old),
        (Some(old), _) if new.is_called_off() => return cancellation(old, new),
        (Some(old), _) => return Verdict::Same(old),
        (None, Some(old))
            if old.is_firm() && (shares_reference(old, new) || !new.is_firm())
                || old.origin().is_some() && tie(old, new) == Some(Tie::SourceId) =>
        {
            let is_newer = newest.is_some() && new.modified() > newest;
            if !is_newer {
                return Verdict::Outdated("the trip has it as cancelled");
            }
            if sure().all(|(_, other)| other.is_called_off()) {
                return Verdict::Same(old);
            }
        }
        _ => {}
    }

    let standing = || tied.iter().filter(|(_, old)| !old.is_called_off());
    let Some(best) = standing().map(|(tie, _)| *tie).min() else { return Verdict::New };
    let mut candidates: Vec<&Booked> =
        standing().filter(|(tie, _)| *tie == best).map(|(_, old)| *old).collect();
    for is_closer in [|old: &Booked, new: &Booked| !same_places(old, new).contains(&false), overlaps] {
        if candidates.iter().any(|old| is_closer(old, new)) {
            candidates.retain(|old| is_closer(old, new));
        }
    }
    let maybe = || {
        Verdict::Doubtful(format!(
            "it may be {}; if so, give that its reference and date, and merge again",
            listed(candidates.iter().take(3), "or")
        ))
    };
    let [old] = candidates[..] else { return maybe() };
    let is_another_booking =
        old.references().next().is_some() && new.references().next().is_some() && !shares_reference(old, new);
    if best == Tie::Faint || old.is_repeated || is_another_booking && best != Tie::SourceId {
        maybe()
    } else if new.is_called_off() {
        let is_that_one =
            best == Tie::SourceId || (old.is_firm() && overlaps(old, new) && !has_other_number(old, new));
        if is_that_one { cancellation(old, new) } else { maybe() }
    } else if old.is_firm() || best == Tie::SourceId {
        Verdict::Amends(old)
    } else {
        Verdict::Same(old)
    }
}

/// One traveller's cancellation does not call off the others' journey.
fn cancellation<'k>(old: &'k Booked, new: &Booked) -> Verdict<'k> {
    let differs = |own: &Option<String>, other: &Option<String>| {
        own.as_deref().zip(other.as_deref()).is_some_and(|(a, b)| code(a) != code(b))
    };
    let is_left = |own: &oitin_core::model::Booking| {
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

pub(super) fn is_cancelled_by(old: &Booked, cancellation: &Cancellation) -> bool {
    let has_uid = old.origin().zip(cancellation.uid.as_ref()).is_some_and(|(origin, uid)| {
        origin
            .uid
            .strip_prefix(uid.as_str())
            .is_some_and(|instance| instance.is_empty() || instance.starts_with('#'))
    });
    let has_reference =
        cancellation.reference.as_ref().is_some_and(|it| old.references().any(|own| own == code(it)));
    let kind = match (cancellation.mode, cancellation.cat) {
        (Some(mode), _) => Kind::Journey(mode),
        (_, Some(oitin_core::model::Category::Accommodation)) => Kind::Stay,
        _ => Kind::Visit,
    };
    has_uid || (has_reference && old.kind == kind)
}
