//! Totals per currency. Nothing is ever converted.

use std::collections::HashSet;

use rust_decimal::Decimal;

use super::{Entry, Subject, TimedDay};
use crate::model::{CostBasis, Currency, Itinerary, Money};

/// What a day or a trip costs.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Costs {
    /// A total for each currency, in the order in which they first come up.
    pub totals: Vec<CostRange>,
    /// How many stops, routes and nights have no price. They are not counted as free.
    pub unpriced: usize,
}

/// A total in one currency, from the cheapest choices to the dearest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CostRange {
    /// The currency. `XXX` if the trip names none.
    pub currency: Currency,
    /// The least.
    pub min: Decimal,
    /// The most.
    pub max: Decimal,
}

impl std::fmt::Display for CostRange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Money::new(self.min, self.currency).fmt(f)?;
        if self.max != self.min {
            write!(f, " to {}", Money::new(self.max, self.currency))?;
        }
        Ok(())
    }
}

impl Costs {
    pub(crate) fn add(&mut self, range: CostRange) {
        match self.totals.iter_mut().find(|total| total.currency == range.currency) {
            Some(total) => {
                (total.min, total.max) =
                    (total.min.saturating_add(range.min), total.max.saturating_add(range.max))
            }
            None => self.totals.push(range),
        }
    }

    pub(crate) fn add_money(&mut self, money: Money) {
        self.add(CostRange { currency: money.currency, min: money.amount, max: money.amount });
    }
}

enum Charge {
    Price(Money),
    Unpriced,
    Nothing,
}

/// A stop or a route, by kind and id.
type Key<'a> = (bool, &'a str);

struct Till<'a> {
    trip: &'a Itinerary,
    /// The booking references and source records that have one price for all their legs.
    packages: HashSet<&'a str>,
    paid_for_trip: HashSet<Key<'a>>,
    paid_for_today: HashSet<Key<'a>>,
}

fn package_names(subject: Subject<'_>) -> impl Iterator<Item = &str> {
    let reference = subject.booking().and_then(|booking| booking.reference.as_deref());
    reference.into_iter().chain(subject.origin().map(|origin| origin.uid.as_str()))
}

fn basis(subject: Subject<'_>) -> Option<CostBasis> {
    subject.cost()?.per
}

pub(super) fn total<'a>(trip: &'a Itinerary, days: &mut [TimedDay<'a>]) -> Costs {
    let subjects = days.iter().flat_map(TimedDay::happening).map(|entry| entry.subject);
    let packages =
        subjects.filter(|subject| basis(*subject) == Some(CostBasis::Trip)).flat_map(package_names).collect();
    let mut till = Till { trip, packages, paid_for_trip: HashSet::new(), paid_for_today: HashSet::new() };
    let mut whole = Costs::default();
    let mut last_bed = None;
    for day in days {
        till.paid_for_today = HashSet::new();
        let mut costs = Costs::default();
        let bed = day.night.stop();
        let is_new_stay = std::mem::replace(&mut last_bed, bed.map(|stop| &stop.id)) != last_bed;
        let night = bed.map(Subject::Stop).filter(|bed| is_new_stay || basis(*bed) != Some(CostBasis::Visit));
        let is_paid_by_night = |subject: &Subject<'_>| {
            subject.stop().is_some_and(|stop| stop.is_accommodation())
                && basis(*subject) != Some(CostBasis::Trip)
        };
        for subject in day
            .happening()
            .map(|entry| entry.subject)
            .filter(|subject| !is_paid_by_night(subject))
            .chain(night)
        {
            match till.charge(subject) {
                Charge::Price(money) => costs.add_money(money),
                Charge::Unpriced => costs.unpriced += 1,
                Charge::Nothing => {}
            }
        }
        day.entries.iter().for_each(|entry| till.add_choice(entry, &mut costs));
        costs.totals.iter().for_each(|range| whole.add(*range));
        whole.unpriced += costs.unpriced;
        day.costs = costs;
    }
    whole
}

impl<'a> Till<'a> {
    fn charge(&mut self, subject: Subject<'a>) -> Charge {
        let Some(id) = subject.id() else { return Charge::Nothing };
        let key = (subject.leg().is_some(), id.as_str());
        let is_due = match basis(subject) {
            Some(CostBasis::Trip) => self.paid_for_trip.insert(key),
            _ => subject.leg().is_some() || self.paid_for_today.insert(key),
        };
        match subject.cost() {
            _ if !is_due => Charge::Nothing,
            Some(cost) => Charge::Price(self.trip.money(cost.amt, cost.cur)),
            None if package_names(subject).any(|name| self.packages.contains(name)) => Charge::Nothing,
            None => Charge::Unpriced,
        }
    }

    /// A flex block runs, in each currency, from its `pick` cheapest options to its `pick` dearest.
    fn add_choice(&mut self, entry: &Entry<'a>, costs: &mut Costs) {
        let Subject::Flex(flex) = entry.subject else { return };
        let options =
            entry.options.iter().map(|option| option.subject).filter(|option| !option.is_called_off());
        let charges: Vec<Charge> = options.map(|option| self.charge(option)).collect();
        costs.unpriced += charges.iter().filter(|charge| matches!(charge, Charge::Unpriced)).count();
        let price = |charge: &Charge| if let Charge::Price(money) = charge { Some(*money) } else { None };
        let mut seen = HashSet::new();
        for currency in charges
            .iter()
            .filter_map(price)
            .map(|money| money.currency)
            .filter(|currency| seen.insert(*currency))
        {
            let amount = |charge: &Charge| {
                price(charge)
                    .filter(|money| money.currency == currency)
                    .map_or(Decimal::ZERO, |money| money.amount)
            };
            let mut amounts: Vec<Decimal> = charges.iter().map(amount).collect();
            amounts.sort_unstable();
            let pick = flex.pick.get();
            costs.add(CostRange {
                currency,
                min: amounts.iter().take(pick).sum(),
                max: amounts.iter().rev().take(pick).sum(),
            });
        }
    }
}
