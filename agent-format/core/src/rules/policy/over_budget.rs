use crate::diagnostic::wording::listed;
use crate::diagnostic::{Diagnostic, Findings, Span, rule};
use crate::model::Money;
use crate::rules::Context;
use crate::timeline::limits::Sum;

rule! {
    /// A trip whose least total is over its own `budget`, the policy's or the request's, or a night over the request's `night`.
    ///
    /// It counts the cheapest choice of each flex block, and other currencies at their `rate`. Expenses count too,
    /// apart from the payment of a planned item: one that names it, or is for a bed or a journey at exactly its price.
    ///
    /// Bad:
    /// ```kdl
    /// budget amt=100
    /// stop yeatman "The Yeatman" "Eat the tasting menu" cost=270
    /// ```
    /// Good:
    /// ```kdl
    /// budget amt=100
    /// stop guedes "Casa Guedes" "Eat a pork sandwich" cost=9
    /// ```
    RULE = "over-budget", Policy, Error
}

/// Each budget, with whose it is and where it is written. One overspend is one finding, so only the tightest in each
/// currency is given.
pub(super) fn budgets(context: &Context<'_>) -> Vec<(String, Money, Span)> {
    let trip = context.timeline.trip;
    let asked = trip.request.as_ref().and_then(|request| request.budget.as_ref());
    let written = [("its own budget", trip.budget.as_ref()), ("the request's budget", asked)];
    let written = written.into_iter().filter_map(|(whose, budget)| {
        Some((whose.to_owned(), trip.money(budget?.amt, budget?.cur), budget?.span()))
    });
    let set = context
        .policies()
        .filter_map(|(whose, policy)| Some((format!("{whose}'s budget"), policy.max_budget?, trip.span())));
    let mut limits: Vec<_> = written.chain(set).collect();
    limits.sort_by_key(|(_, limit, _)| (trip.converted(*limit).currency, trip.converted(*limit).amount));
    limits.dedup_by_key(|(_, limit, _)| trip.converted(*limit).currency);
    limits
}

/// The request's limit for a night.
pub(super) fn night(context: &Context<'_>) -> Option<(Money, Span)> {
    let limit = context.asked()?.night.as_ref()?;
    Some((context.timeline.trip.money(limit.amt, limit.cur), limit.span()))
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let (timeline, trip) = (context.timeline, context.timeline.trip);
    for (whose, limit, span) in budgets(context) {
        let ([planned, _], extra) = (timeline.converted_costs(), timeline.extra_spending());
        let Sum { money: total, left_out } = Sum::of(trip, &[&planned, &extra], limit.currency);
        if total.amount <= limit.amount {
            continue;
        }
        let uncounted =
            (!left_out.is_empty()).then(|| format!("; costs in {} are not counted", listed(left_out, "and")));
        let spent = Sum::of(trip, &[&extra], limit.currency).money;
        let spent = if spent.amount.is_zero() { String::new() } else { format!(" with {spent} of expenses") };
        let message = format!(
            "the trip costs at least {total}{spent}, over {whose} of {limit}{}",
            uncounted.unwrap_or_default()
        );
        let excess = Money::new(total.amount - limit.amount, limit.currency);
        findings.push(
            Diagnostic::new(&RULE, span, message)
                .help(format!("save {excess}, or ask whether the budget can be raised")),
        );
    }

    let Some((limit, span)) = night(context) else { return };
    let mut last = None;
    for (day, costs) in timeline.days.iter().zip(timeline.costs_of_nights()) {
        let price = Sum::of(trip, &[&costs], limit.currency).money.rounded();
        // The nights of one stay are one finding.
        let is_repeated = last.replace(price) == Some(price);
        if let Some(bed) = day.beds().next().filter(|_| price.amount > limit.amount && !is_repeated) {
            let message = format!(
                "the request allows {limit} a night, but the night after {} costs {price}",
                day.day.date
            );
            findings.push(
                Diagnostic::new(&RULE, bed.span(), message)
                    .related(span, "the limit")
                    .help("choose a cheaper bed"),
            );
        }
    }
}
