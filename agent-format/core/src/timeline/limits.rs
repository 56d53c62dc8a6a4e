//! The trip's money in one currency, to hold against a limit. Only a final sum is rounded.

use std::collections::HashSet;

use rust_decimal::Decimal;

use super::nights::skipped;
use super::{CostRange, Costs, Stay, Subject, TimedDay, Timeline, costs};
use crate::model::{CostBasis, Currency, Itinerary, Money};

/// What several amounts come to in one currency.
pub struct Sum {
    pub money: Money,
    /// The currencies that it leaves out, as they have no rate.
    pub left_out: Vec<Currency>,
}

impl Sum {
    /// The least that `costs` come to.
    pub fn of(trip: &Itinerary, costs: &[&Costs], currency: Currency) -> Self {
        let mut converted = Costs::default();
        let mut left_out = Vec::new();
        let target = trip.converted(Money::new(Decimal::ONE, currency));
        for range in costs.iter().flat_map(|costs| &costs.totals).filter(|range| !range.max.is_zero()) {
            let money = trip.converted(Money::new(range.min, range.currency));
            if money.currency == target.currency {
                converted.add_money(money);
            } else if !left_out.contains(&range.currency) {
                left_out.push(range.currency);
            }
        }
        let least = converted.totals.first().map(|range| range.min).unwrap_or_default();
        let amount = least.checked_div(target.amount).unwrap_or(Decimal::MAX);
        let is_converted = trip.all_rates().next().is_some();
        let money = Money::new(amount, currency);
        Self { money: if is_converted { money.rounded() } else { money }, left_out }
    }
}

impl Timeline<'_> {
    /// The costs of the plan and of its confirmed part, with each price that has a rate in the trip's currency.
    #[doc(hidden)]
    pub fn converted_costs(&self) -> [Costs; 2] {
        if self.trip.all_rates().next().is_none() {
            return [self.costs.clone(), self.breakdown.booked.clone()];
        }
        let (_, whole, breakdown) = costs::add_up(&self.catalogue, &self.days, true);
        [whole, breakdown.booked]
    }

    /// The cost of the whole trip in its own currency. `None` if a price is in another that has no `rate`.
    pub fn total(&self) -> Option<CostRange> {
        let currency = self.trip.cur.unwrap_or_default();
        let [costs, _] = self.converted_costs();
        let (own, others): (Vec<CostRange>, Vec<_>) =
            costs.totals.iter().partition(|it| it.currency == currency);
        let total = own.first().copied().unwrap_or(CostRange::zero(currency));
        let [min, max] = [total.min, total.max].map(|amount| Money::new(amount, currency).rounded().amount);
        others.iter().all(|it| it.max.is_zero()).then_some(CostRange { currency, min, max })
    }

    /// What has a price that no total counts, as no day pays for it.
    #[doc(hidden)]
    pub fn not_counted(&self) -> Vec<Subject<'_>> {
        let charged: HashSet<_> = self.breakdown.charges.iter().map(|charge| charge.subject.key()).collect();
        let is_priced = |it: &Subject<'_>| it.cost().is_some_and(|cost| !cost.amt.value().is_zero());
        let open = self.catalogue.definitions().filter(|it| !it.is_called_off());
        open.filter(|it| is_priced(it) && !charged.contains(&it.key())).collect()
    }

    /// How many nights follow one in a bed, on dates that the trip skips and gives no bed for.
    #[doc(hidden)]
    pub fn nights_not_counted(&self) -> usize {
        let unknown = |(index, pair): (usize, &[TimedDay<'_>])| {
            let gap = usize::try_from((pair[1].night_of - pair[0].night_of).get_days() - 1).ok()?;
            Some(gap - pair[0].beds().map(|bed| skipped(&self.days, index, bed)).max()?)
        };
        self.days.windows(2).enumerate().filter_map(unknown).sum()
    }

    /// For each day, what all the beds of its night cost. A price for a whole stay is spread over its nights.
    pub(crate) fn costs_of_nights(&self) -> Vec<Costs> {
        let mut nights = vec![Costs::default(); self.days.len()];
        for Stay { stop, days, nights: count, .. } in &self.stays {
            let Some(cost) = &stop.cost else {
                nights[days.clone()].iter_mut().for_each(|night| night.unpriced += 1);
                continue;
            };
            let Money { amount, currency } = self.trip.money(cost.amt, cost.cur);
            let all_nights =
                || self.stays.iter().filter(|it| it.stop.id == stop.id).map(|it| it.nights).sum::<usize>();
            let booked = || {
                super::nights::booked_nights(stop)
                    .map_or(0, |it| (it.end - it.start).get_days().max(0) as usize)
            };
            let nightly = match cost.per {
                Some(CostBasis::Trip) => amount / Decimal::from(all_nights().max(booked()).max(1)),
                Some(CostBasis::Visit) => amount / Decimal::from((*count).max(1)),
                Some(CostBasis::Person) => {
                    amount.saturating_mul(self.catalogue.heads(Subject::Stop(stop)).into())
                }
                _ => amount,
            };
            nights[days.clone()].iter_mut().for_each(|night| night.add_money(Money::new(nightly, currency)));
        }
        nights
    }
}
