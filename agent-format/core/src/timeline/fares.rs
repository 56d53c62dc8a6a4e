//! Which price applies to a stop or a route, where one booking covers several.

use std::collections::{HashMap, HashSet};

use super::catalogue::Catalogue;
use super::{Subject, TimedDay};
use crate::model::{Cost, CostBasis};

/// How many items of one booking are searched for a rebooking. No real booking has more.
const MOST_LEGS: usize = 64;

pub(super) struct Fares<'a> {
    /// The prices that rebooked items take over from the cancelled ones.
    kept: HashMap<(bool, &'a str), &'a Cost>,
    /// The booking references and source records that have one price for all their legs.
    packages: HashSet<&'a str>,
}

fn references(subject: Subject<'_>) -> impl Iterator<Item = &str> {
    subject.bookings().filter_map(|booking| booking.reference.as_deref())
}

fn package_names(subject: Subject<'_>) -> impl Iterator<Item = &str> {
    references(subject).chain(subject.origin().map(|origin| origin.uid.as_str()))
}

fn is_for_the_trip(cost: Option<&Cost>) -> bool {
    cost.is_some_and(|cost| cost.per == Some(CostBasis::Trip))
}

fn replaces(new: Subject<'_>, old: Subject<'_>) -> bool {
    match (new, old) {
        (Subject::Route(new), Subject::Route(old)) => {
            new.route.from == old.route.from || new.route.to == old.route.to
        }
        (Subject::Stop(new), Subject::Stop(old)) => new.cat == old.cat,
        _ => false,
    }
}

impl<'a> Fares<'a> {
    pub(super) fn new(catalogue: &Catalogue<'a>, days: &[TimedDay<'a>]) -> Self {
        let live = || days.iter().flat_map(TimedDay::happening).map(|entry| entry.subject);
        let mut bookings: HashMap<&str, Vec<Subject<'a>>> = HashMap::new();
        for (reference, subject) in
            live().flat_map(|subject| references(subject).map(move |reference| (reference, subject)))
        {
            let legs = bookings.entry(reference).or_default();
            if legs.len() < MOST_LEGS {
                legs.push(subject);
            }
        }
        let mut fares = Self { kept: HashMap::new(), packages: HashSet::new() };
        // Of several cancelled prices, the last is the newest.
        let cancelled: Vec<_> = catalogue.definitions().filter(|subject| subject.is_called_off()).collect();
        for old in cancelled.into_iter().rev() {
            if let Some((cost, legs)) =
                old.cost().zip(references(old).find_map(|reference| bookings.get(reference)))
            {
                fares.hand_over(old, cost, legs);
            }
        }
        fares.packages =
            live().filter(|subject| is_for_the_trip(fares.cost(*subject))).flat_map(package_names).collect();
        fares
    }

    /// Gives a cancelled item's price to the one that took its place, unless that has been priced anew.
    fn hand_over(&mut self, old: Subject<'a>, cost: &'a Cost, legs: &[Subject<'a>]) {
        let heir = if is_for_the_trip(Some(cost)) {
            let is_priced_anew = legs.iter().any(|leg| self.cost(*leg).is_some());
            if is_priced_anew { None } else { legs.iter().find(|leg| replaces(**leg, old)).or(legs.first()) }
        } else if legs.iter().any(|leg| is_for_the_trip(self.cost(*leg))) {
            None
        } else {
            legs.iter().find(|leg| replaces(**leg, old)).filter(|leg| self.cost(**leg).is_none())
        };
        self.kept.extend(heir.and_then(|heir| Some((heir.key()?, cost))));
    }

    pub(super) fn cost(&self, subject: Subject<'a>) -> Option<&'a Cost> {
        subject.cost().or_else(|| self.kept.get(&subject.key()?).copied())
    }

    pub(super) fn basis(&self, subject: Subject<'a>) -> Option<CostBasis> {
        self.cost(subject)?.per
    }

    /// Whether another leg's price includes it.
    pub(super) fn is_covered(&self, subject: Subject<'a>) -> bool {
        package_names(subject).any(|name| self.packages.contains(name))
    }
}
