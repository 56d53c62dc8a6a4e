use crate::diagnostic::wording::listed;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Money;
use crate::rules::Context;

rule! {
    /// A trip whose least total is over its own `budget`, the policy's or the request's.
    ///
    /// Only costs in the budget's currency count, at the cheapest choice of each flex block. Nothing is
    /// converted; the message names the other currencies. Expenses count too, apart from the
    /// payment of a planned item: one that names it, or is for a bed or a journey at exactly its price.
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

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let trip = context.timeline.trip;
    let extra = context.timeline.extra_spending();
    let mut costs = context.timeline.costs.clone();
    extra.totals.iter().for_each(|range| costs.add(*range));
    let totals = &costs.totals;
    let own = trip
        .budget
        .as_ref()
        .map(|budget| ("its own budget".to_owned(), trip.money(budget.amt, budget.cur), budget.span()));
    let set = context
        .policies()
        .filter_map(|(whose, policy)| Some((format!("{whose}'s budget"), policy.max_budget?, trip.span())));
    let mut limits: Vec<_> = own.into_iter().chain(set).collect();
    // One overspend is one finding, against the tightest limit in its currency.
    limits.sort_by_key(|(_, limit, _)| (limit.currency, limit.amount));
    limits.dedup_by_key(|(_, limit, _)| limit.currency);
    for (whose, limit, span) in limits {
        let Some(total) =
            totals.iter().find(|total| total.currency == limit.currency && total.min > limit.amount)
        else {
            continue;
        };
        let others: Vec<_> = totals
            .iter()
            .filter(|other| other.currency != limit.currency)
            .map(|other| other.currency)
            .collect();
        let uncounted = if others.is_empty() {
            String::new()
        } else {
            format!("; costs in {} are not counted", listed(others, "and"))
        };
        let spent = extra.totals.iter().find(|spent| spent.currency == limit.currency);
        let spent = spent.map(|spent| format!(" with {spent} of expenses")).unwrap_or_default();
        let message = format!(
            "the trip costs at least {}{spent}, over {whose} of {limit}{uncounted}",
            Money::new(total.min, total.currency)
        );
        findings.push(Diagnostic::new(&RULE, span, message).help(format!(
            "save {}, or raise the budget",
            Money::new(total.min - limit.amount, total.currency)
        )));
    }
}
