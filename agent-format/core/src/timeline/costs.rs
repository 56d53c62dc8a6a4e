//! Totals per currency, and in one currency at the trip's own rates.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::catalogue::Catalogue;
use super::fares::Fares;
use super::nights::{booked_nights, skipped};
use super::{Entry, Subject, TimedDay};
use crate::model::{CostBasis, Currency, Mode, Money, Status, Stop};

/// What a day or a trip costs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Costs {
    /// A total for each currency, in the order in which they first come up.
    pub totals: Vec<CostRange>,
    /// How many stops, routes and nights have no price. They are not counted as free. A walk needs none.
    pub unpriced: usize,
}

/// A total in one currency, from the cheapest choices to the dearest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CostRange {
    /// The currency. `XXX` if the trip names none.
    pub currency: Currency,
    /// The least.
    pub min: Decimal,
    /// The most.
    pub max: Decimal,
}

impl CostRange {
    #[doc(hidden)]
    pub fn zero(currency: Currency) -> Self {
        Self { currency, min: Decimal::ZERO, max: Decimal::ZERO }
    }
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
                total.min = total.min.saturating_add(range.min);
                total.max = total.max.saturating_add(range.max);
            }
            None => self.totals.push(range),
        }
    }

    fn add_charge(&mut self, charge: Charge) {
        match charge {
            Charge::Price(money) => self.add_money(money),
            Charge::Unpriced => self.unpriced += 1,
            Charge::Nothing => {}
        }
    }

    #[doc(hidden)]
    pub fn add_money(&mut self, money: Money) {
        self.add(CostRange { currency: money.currency, min: money.amount, max: money.amount });
    }
}

enum Charge {
    Price(Money),
    Unpriced,
    Nothing,
}

struct Tally<'a, 'c> {
    catalogue: &'c Catalogue<'a>,
    fares: Fares<'a>,
    /// Whether each price that has a rate counts in the trip's currency.
    converts: bool,
    /// How often each stop and route has been paid for.
    paid: HashMap<(bool, &'a str), usize>,
    paid_today: HashSet<(bool, &'a str)>,
    breakdown: Breakdown<'a>,
}

/// What the totals are made of.
#[derive(Debug, Default)]
pub struct Breakdown<'a> {
    /// The part that is confirmed.
    pub booked: Costs,
    /// What has no price, each once.
    pub unpriced: Vec<Subject<'a>>,
    /// Each payment, day by day.
    pub charges: Vec<Charged<'a>>,
}

#[derive(Debug)]
pub struct Charged<'a> {
    /// `None` for booked nights that no day spends.
    pub date: Option<Date>,
    pub subject: Subject<'a>,
    pub money: Money,
    pub is_an_option: bool,
}

pub(super) fn total<'a>(catalogue: &Catalogue<'a>, days: &mut [TimedDay<'a>]) -> (Costs, Breakdown<'a>) {
    let (of_days, whole, breakdown) = add_up(catalogue, days, false);
    days.iter_mut().zip(of_days).for_each(|(day, costs)| day.costs = costs);
    (whole, breakdown)
}

/// The costs of each day, and of the whole.
pub(super) fn add_up<'a>(
    catalogue: &Catalogue<'a>,
    days: &[TimedDay<'a>],
    converts: bool,
) -> (Vec<Costs>, Costs, Breakdown<'a>) {
    let mut tally = Tally {
        catalogue,
        fares: Fares::new(catalogue, days),
        converts,
        paid: HashMap::new(),
        paid_today: HashSet::new(),
        breakdown: Breakdown::default(),
    };
    let day = |index: usize| tally.day(days, index);
    let mut of_days: Vec<Costs> = (0..days.len()).map(day).collect();
    let mut on_no_day = Costs::default();
    let is_booked = |stop: &&Stop| stop.is_accommodation() && stop.status == Some(Status::Confirmed);
    for bed in catalogue.trip.stops.iter().filter(is_booked).filter(|bed| !catalogue.is_only_an_option(bed)) {
        let costs = catalogue.listings(bed).first().map_or(&mut on_no_day, |(index, _)| &mut of_days[*index]);
        costs.add_charge(tally.unused_nights(bed));
    }
    let mut whole = Costs::default();
    for costs in of_days.iter().chain([&on_no_day]) {
        costs.totals.iter().for_each(|range| whole.add(*range));
        whole.unpriced += costs.unpriced;
    }
    let mut seen = HashSet::new();
    tally.breakdown.unpriced.retain(|subject| seen.insert(subject.key()));
    (of_days, whole, tally.breakdown)
}

impl<'a> Tally<'a, '_> {
    fn day(&mut self, days: &[TimedDay<'a>], index: usize) -> Costs {
        let (day, before) = (&days[index], days[..index].last());
        self.paid_today.clear();
        let first = self.breakdown.charges.len();
        let mut costs = Costs::default();
        for subject in day.happening().map(|entry| entry.subject) {
            let is_bed = subject.stop().is_some_and(Stop::is_accommodation);
            if !is_bed || self.fares.basis(subject) == Some(CostBasis::Trip) {
                costs.add_charge(self.charge(subject, 1));
            }
        }
        for bed in day.beds() {
            let stays_on = before.is_some_and(|before| before.beds().any(|last| last.id == bed.id));
            let times = match self.fares.basis(Subject::Stop(bed)) {
                Some(CostBasis::Visit) if stays_on => continue,
                Some(CostBasis::Visit | CostBasis::Trip) => 1,
                _ => 1 + skipped(days, index, bed),
            };
            costs.add_charge(self.charge(Subject::Stop(bed), times));
        }
        let first_option = self.breakdown.charges.len();
        day.entries.iter().for_each(|entry| self.add_choice(entry, &mut costs));
        for (index, charge) in self.breakdown.charges.iter_mut().enumerate().skip(first) {
            (charge.date, charge.is_an_option) = (Some(day.day.date), index >= first_option);
        }
        costs
    }

    fn charge(&mut self, subject: Subject<'a>, times: usize) -> Charge {
        let Some(key) = subject.key() else { return Charge::Nothing };
        let is_due = if self.fares.basis(subject) == Some(CostBasis::Trip) || subject.is_paid_once() {
            !self.paid.contains_key(&key)
        } else {
            subject.leg().is_some() || self.paid_today.insert(key)
        };
        if !is_due {
            return Charge::Nothing;
        }
        *self.paid.entry(key).or_default() += times;
        self.price(subject, times)
    }

    /// What a confirmed bed costs beyond the nights that are spent in it.
    fn unused_nights(&mut self, bed: &'a Stop) -> Charge {
        let subject = Subject::Stop(bed);
        let paid = self.paid.get(&(false, bed.id.as_str())).copied().unwrap_or(0);
        let booked = match (self.fares.basis(subject), booked_nights(bed)) {
            (Some(CostBasis::Trip | CostBasis::Visit), _) | (_, None) => 1,
            (_, Some(dates)) => usize::try_from((dates.end - dates.start).get_days()).unwrap_or(0).max(1),
        };
        if booked > paid { self.price(subject, booked - paid) } else { Charge::Nothing }
    }

    fn price(&mut self, subject: Subject<'a>, times: usize) -> Charge {
        let Some(cost) = self.fares.cost(subject) else {
            if self.fares.is_covered(subject) || subject.leg().is_some_and(|leg| leg.route.mode == Mode::Walk)
            {
                return Charge::Nothing;
            }
            self.breakdown.unpriced.push(subject);
            return Charge::Unpriced;
        };
        let heads = if cost.per == Some(CostBasis::Person) { self.catalogue.heads(subject) } else { 1 };
        let money = self.catalogue.trip.money(cost.amt, cost.cur);
        let due = Money::new(
            money.amount.saturating_mul(Decimal::from(times.saturating_mul(heads))),
            money.currency,
        );
        let due = if self.converts { self.catalogue.trip.converted(due) } else { due };
        if matches!(subject.status(), Some(Status::Confirmed | Status::Done)) {
            self.breakdown.booked.add_money(due);
        }
        self.breakdown.charges.push(Charged { date: None, subject, money: due, is_an_option: false });
        Charge::Price(due)
    }

    /// A flex block runs, in each currency, from its `pick` cheapest options to its `pick` dearest.
    fn add_choice(&mut self, entry: &Entry<'a>, costs: &mut Costs) {
        let Subject::Flex(flex) = entry.subject else { return };
        let options =
            entry.options.iter().map(|option| option.subject).filter(|option| !option.is_called_off());
        let charges: Vec<Charge> = options.map(|option| self.charge(option, 1)).collect();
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
                min: amounts.iter().copied().take(pick).fold(Decimal::ZERO, Decimal::saturating_add),
                max: amounts.iter().copied().rev().take(pick).fold(Decimal::ZERO, Decimal::saturating_add),
            });
        }
    }
}
