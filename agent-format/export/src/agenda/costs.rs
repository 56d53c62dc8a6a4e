//! What the trip costs, and what that leaves out. Only the whole is called "Total".

use super::words::{price, total};
use oitin_core::diagnostic::wording::{counted, listed};
use oitin_core::model::{Category, Money};
use oitin_core::timeline::limits::Sum;
use oitin_core::timeline::{Costs, Subject, Timeline};
use oitin_core::words::name;

/// Enough to see what kind of thing is missing from the total.
const MOST_NAMED: usize = 12;

fn some_of(mut names: Vec<String>) -> String {
    if names.len() > MOST_NAMED + 1 {
        let more = names.split_off(MOST_NAMED).len();
        names.push(format!("{more} more"));
    }
    listed(names, "and")
}

pub(super) fn lines(timeline: &Timeline<'_>, lacks_a_price: bool) -> Vec<String> {
    let trip = timeline.trip;
    let mut lines = totals(timeline, lacks_a_price);
    let booked = &timeline.breakdown.booked;
    lines.extend((!booked.totals.is_empty()).then(|| format!("Booked: {}", total(booked))));
    // Nobody expects a price of an airport or of an errand.
    let could_cost = |it: &&Subject<'_>| {
        it.booking().is_some()
            || it.stop().is_none_or(|stop| {
                !matches!(stop.cat, Some(Category::Transport | Category::Other | Category::Rest))
            })
    };
    let unpriced: Vec<String> =
        timeline.breakdown.unpriced.iter().filter(could_cost).map(|it| name(*it)).collect();
    if !lines.is_empty() && !unpriced.is_empty() {
        lines.push(format!("No price yet: {}", some_of(unpriced)));
    }
    let budget = trip.budget.as_ref().or(trip.request.as_ref().and_then(|request| request.budget.as_ref()));
    let budget = budget.map(|budget| trip.money(budget.amt, budget.cur));
    lines.extend(
        budget.map(|it| if lacks_a_price { format!("Budget: {it}") } else { what_is_left(timeline, it) }),
    );
    lines
}

/// The sum in each currency, the whole, and what is not in it. `lacks_a_price` is for a copy of a part of the trip.
pub fn totals(timeline: &Timeline<'_>, lacks_a_price: bool) -> Vec<String> {
    let (trip, sums) = (timeline.trip, &timeline.costs.totals);
    let label = whole_label(lacks_a_price);
    let rates =
        trip.all_rates().filter_map(|rate| Some(format!("1 {} = {} {}", rate.cur, rate.value, trip.cur?)));
    let rates: Vec<String> = rates.collect();
    let at_rates = if rates.is_empty() { String::new() } else { format!(", at {}", listed(rates, "and")) };
    let parts = sums.iter().map(|range| format!("In {}: {range}", range.currency));
    let whole = match (&sums[..], timeline.total()) {
        ([], _) => Vec::new(),
        ([only], total) if total.is_none_or(|it| it.currency == only.currency) => {
            vec![format!("{label}: {only}{at_rates}")]
        }
        (_, Some(total)) => parts.chain([format!("{label}: {total}{at_rates}")]).collect(),
        (_, None) => {
            let lacking = sums.iter().map(|it| it.currency).filter(|currency| trip.rate(*currency).is_none());
            let why =
                format!("These cannot be added up, with no rate for {}{at_rates}", listed(lacking, "or"));
            parts.chain([why]).collect()
        }
    };
    [whole, left_out(timeline, lacks_a_price)].concat()
}

pub(crate) fn whole_label(lacks_a_price: bool) -> &'static str {
    if lacks_a_price { "In this copy" } else { "Total" }
}

/// A line for each kind of thing that has a price, and is in no sum.
pub(crate) fn left_out(timeline: &Timeline<'_>, lacks_a_price: bool) -> Vec<String> {
    let priced = |it: Subject<'_>| format!("{} ({})", name(it), price(timeline.trip, it).unwrap_or_default());
    let unlisted: Vec<String> = timeline.not_counted().into_iter().map(priced).collect();
    let nights = if timeline.costs.totals.is_empty() { 0 } else { timeline.nights_not_counted() };
    let lines = [
        lacks_a_price.then(|| "Not counted: what this copy leaves out, some of which has a price".to_owned()),
        (!unlisted.is_empty()).then(|| format!("Not counted, as no day pays for it: {}", some_of(unlisted))),
        (nights > 0)
            .then(|| format!("Not counted: {} on dates that the trip skips", counted(nights, "night"))),
    ];
    lines.into_iter().flatten().collect()
}

/// The plan counts at its cheapest.
fn what_is_left(timeline: &Timeline<'_>, budget: Money) -> String {
    let ([plan, booked], spent) = (timeline.converted_costs(), timeline.extra_spending());
    let sum = |costs: &[&Costs]| Sum::of(timeline.trip, costs, budget.currency);
    let money = |amount| Money::new(amount, budget.currency);
    let (all, booked, spent) = (sum(&[&plan, &spent]), sum(&[&booked]).money, sum(&[&spent]).money);
    let planned = all.money.amount - booked.amount - spent.amount;
    let planned =
        (planned.is_sign_positive() && !planned.is_zero()).then(|| format!("{} planned, ", money(planned)));
    let rest = budget.amount - all.money.amount;
    let word = if rest.is_sign_negative() { "over" } else { "left" };
    let uncounted =
        (!all.left_out.is_empty()).then(|| format!(", not counting {}", listed(all.left_out, "and")));
    let [planned, uncounted] = [planned, uncounted].map(Option::unwrap_or_default);
    format!(
        "Budget: {budget}, with {booked} booked, {planned}{spent} spent and {} {word}{uncounted}",
        money(rest.abs())
    )
}
