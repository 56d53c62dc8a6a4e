//! Expenses that the plan's own prices do not cover.

use super::{Costs, Timeline};
use crate::model::{Expense, ExpenseCategory};

/// Each expense is compared with this many priced items at most. It keeps the work linear.
const MOST_COMPARED: usize = 500;

impl Timeline<'_> {
    /// What has been spent besides the plan. An expense is the payment of a planned item, and so not counted again, if
    /// it names that item, or is for a bed or a journey at exactly its price.
    #[doc(hidden)]
    pub fn extra_spending(&self) -> Costs {
        let trip = self.trip;
        let mut extra = Costs::default();
        if trip.expenses.is_empty() {
            return extra;
        }
        let planned = self.catalogue.definitions().filter(|subject| !subject.is_called_off());
        let priced = planned.filter_map(|subject| {
            let cost = subject.cost()?;
            let category = match subject.stop() {
                None => Some(ExpenseCategory::Transport),
                Some(stop) => stop.is_accommodation().then_some(ExpenseCategory::Accommodation),
            };
            Some((
                subject.stop().map(|stop| stop.name.to_lowercase()),
                category,
                trip.money(cost.amt, cost.cur),
            ))
        });
        let priced: Vec<_> = priced.take(MOST_COMPARED).collect();
        let is_planned = |expense: &Expense| {
            let item = expense.item.to_lowercase();
            let paid = trip.money(expense.amt, expense.cur);
            priced.iter().any(|(name, category, price)| {
                let names_it = name.as_ref().is_some_and(|name| name.len() > 3 && item.contains(name));
                names_it || (category.is_some() && *category == expense.cat && *price == paid)
            })
        };
        trip.expenses
            .iter()
            .filter(|it| !is_planned(it))
            .for_each(|it| extra.add_money(trip.money(it.amt, it.cur)));
        extra
    }
}
