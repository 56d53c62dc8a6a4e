use super::over_budget::{budgets, night};
use crate::diagnostic::wording::{counted, listed};
use crate::diagnostic::{Diagnostic, Findings, Span, rule};
use crate::model::{Currency, Money};
use crate::rules::Context;
use crate::timeline::limits::Sum;

rule! {
    /// A budget or a limit for a night that cannot be checked, as a price is in a currency with no `rate`.
    ///
    /// oitin fetches no rate, and guesses none.
    ///
    /// Bad:
    /// ```kdl
    /// budget 500
    /// stop globe "Shakespeare's Globe" "See a play" cost=60 cur=GBP
    /// ```
    /// Good:
    /// ```kdl
    /// budget 500; rate GBP 1.17
    /// stop globe "Shakespeare's Globe" "See a play" cost=60 cur=GBP
    /// ```
    RULE = "missing-rate", Policy, Warning
}

/// Each limit that leaves some costs out: its name, its amount, its place, and the currencies of those costs.
fn unchecked(context: &Context<'_>) -> Vec<(String, Money, Span, Vec<Currency>)> {
    let (timeline, trip) = (context.timeline, context.timeline.trip);
    let whole = budgets(context).into_iter().map(|(whose, limit, span)| {
        (
            whose,
            limit,
            span,
            Sum::of(trip, &[&timeline.costs, &timeline.extra_spending()], limit.currency).left_out,
        )
    });
    let nightly = night(context).map(|(limit, span)| {
        let left_out = Sum::of(trip, &Vec::from_iter(&timeline.costs_of_nights()), limit.currency).left_out;
        ("the request's limit for a night".to_owned(), limit, span, left_out)
    });
    whole.chain(nightly).filter(|(.., left_out)| !left_out.is_empty()).collect()
}

pub(crate) fn gaps(context: &Context<'_>) -> Vec<String> {
    let phrase = |(.., left_out): (_, _, _, Vec<Currency>)| {
        format!("costs in {} against the budget (add a `rate`)", listed(left_out, "and"))
    };
    let (timeline, has_a_budget) = (context.timeline, !budgets(context).is_empty());
    let has_a_limit = has_a_budget || night(context).is_some();
    let unpriced =
        if has_a_limit { timeline.costs_of_nights().iter().filter(|it| it.unpriced > 0).count() } else { 0 };
    let has_no_price = has_a_budget && timeline.costs.totals.is_empty() && timeline.costs.unpriced > 0;
    let whole = has_no_price.then(|| "the budget, as nothing has a price (add `cost`)".to_owned());
    let nights = (unpriced > 0)
        .then(|| format!("the price of {} against the budget (add `cost`)", counted(unpriced, "night")));
    unchecked(context).into_iter().map(phrase).chain(whole.or(nights)).collect()
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let trip = context.timeline.trip;
    for (whose, limit, span, left_out) in unchecked(context).into_iter().filter(|_| context.is_whole) {
        let lacking: Vec<Currency> =
            left_out.into_iter().chain([limit.currency]).filter(|it| trip.rate(*it).is_none()).collect();
        let Some(first) = lacking.first() else { continue };
        let help = match trip.cur {
            Some(own) => {
                let rate = context.in_its_notation(
                    format!("rate {first} N"),
                    format!(r#""rates": [{{"cur": "{first}", "value": N}}]"#),
                );
                format!("add {rate}, where one {first} is N {own}")
            }
            None => "give the itinerary its `cur`, and a `rate` for each other currency".to_owned(),
        };
        let message =
            format!("{whose} of {limit} cannot be checked without a rate for {}", listed(&lacking, "and"));
        findings.push(Diagnostic::new(&RULE, span, message).help(help));
    }
}
