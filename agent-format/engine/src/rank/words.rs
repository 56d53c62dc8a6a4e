//! Why a bundle is good, and what it gives up.

use jiff::SignedDuration;
use rust_decimal::Decimal;

use super::facts::Facts;
use super::report::Bundle;
use super::risks::Risks;
use oitin_core::diagnostic::wording::{counted, listed};
use oitin_core::model::Money;
use oitin_core::timeline::Costs;
use oitin_core::timeline::durations::spoken;
use oitin_import::offers::Offers;

pub(super) fn bundle(
    offers: &Offers<'_>,
    facts: &[Vec<Facts>],
    quotes: &[usize],
    risks: Risks,
    score: f64,
) -> Bundle {
    let chosen: Vec<&Facts> = quotes.iter().enumerate().map(|(need, quote)| &facts[need][*quote]).collect();
    let ids = |is_flight: bool| {
        let needs = offers.needs.iter().zip(quotes).filter(|(need, _)| need.is_flight == is_flight);
        needs.map(|(need, quote)| need.quotes[*quote].id.clone()).collect::<Vec<_>>()
    };
    let mut totals = Costs::default();
    let mut dearer = Costs::default();
    let mut slower = 0;
    for (own, rivals) in chosen.iter().zip(facts) {
        if let Some(price) = own.price {
            let prices = rivals.iter().filter_map(|it| it.price).filter(|it| it.currency == price.currency);
            totals.add_money(price);
            dearer.add_money(Money::new(
                price.amount - prices.map(|it| it.amount).min().unwrap_or_default(),
                price.currency,
            ));
        }
        slower += own
            .minutes
            .zip(rivals.iter().filter_map(|it| it.minutes).min())
            .map_or(0, |(own, least)| own - least);
    }
    dearer.totals.retain(|total| total.min > Decimal::ZERO);
    let has_flights = chosen.iter().any(|it| it.is_flight);
    let changes: usize = chosen.iter().map(|it| it.changes).sum();
    let night_flights: usize = chosen.iter().map(|it| it.night_flights).sum();
    let fixed = chosen.iter().filter(|it| !it.is_refundable).count();

    let strengths = [
        (dearer.totals.is_empty() && chosen.iter().all(|it| it.price.is_some()), "is the cheapest"),
        (has_flights && slower == 0, "is the quickest"),
        (fixed == 0, "can all be refunded"),
        (has_flights && changes == 0, "flies nonstop"),
    ];
    let strengths: Vec<&str> =
        strengths.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words).collect();
    let tradeoffs = [
        (!dearer.totals.is_empty())
            .then(|| format!("{} more than the cheapest", listed(&dearer.totals, "and"))),
        (slower > 0)
            .then(|| format!("{} longer than the quickest", spoken(SignedDuration::from_mins(slower)))),
        (fixed > 0)
            .then(|| format!("{fixed} of {} not known to be refundable", counted(chosen.len(), "part"))),
        (changes > 0).then(|| format!("{} on the way", counted(changes, "stop"))),
        (night_flights > 0).then(|| counted(night_flights, "night flight")),
    ];
    Bundle {
        id: [ids(true), ids(false)].concat().join("+"),
        flight_option_ids: ids(true),
        hotel_option_ids: ids(false),
        totals: totals.totals.iter().map(|total| Money::new(total.min, total.currency)).collect(),
        score,
        why: if strengths.is_empty() {
            "It is a compromise between the counts.".to_owned()
        } else {
            format!("It {}.", listed(strengths, "and"))
        },
        tradeoffs: tradeoffs.into_iter().flatten().collect(),
        risks: risks.risks,
        blocking_issues: risks.blocking,
        required_user_confirmations: risks.confirmations,
        parts: chosen.iter().map(|it| (it.is_flight, it.title.clone())).collect(),
    }
}
