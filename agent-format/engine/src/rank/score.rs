//! The formula. A bundle's penalty is the sum of its quotes' penalties, which lets the search be exact.

use std::collections::BTreeMap;
use std::str::FromStr;

use rust_decimal::prelude::ToPrimitive;
use serde::Serialize;

use super::facts::Facts;
use oitin_core::diagnostic::Notices;
use oitin_core::model::Currency;

/// Penalties are whole numbers, so that equal bundles tie exactly. This is the penalty of the worst on all counts.
const WORST: f64 = 1e12;

/// How much each count matters. Only their proportions do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Weights {
    price: f64,
    duration: f64,
    refundable: f64,
    convenience: f64,
}

impl Default for Weights {
    fn default() -> Self {
        Self { price: 0.5, duration: 0.2, refundable: 0.2, convenience: 0.1 }
    }
}

/// `price=0.7,duration=0.3`. A count that is not named gets no weight.
impl FromStr for Weights {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut weights = Self { price: 0.0, duration: 0.0, refundable: 0.0, convenience: 0.0 };
        for part in text.split(',') {
            let (name, value) = part.split_once('=').ok_or("write them like price=0.7,duration=0.3")?;
            let weight = match name.trim() {
                "price" => &mut weights.price,
                "duration" => &mut weights.duration,
                "refundable" => &mut weights.refundable,
                "convenience" => &mut weights.convenience,
                _ => return Err("the names are price, duration, refundable and convenience".to_owned()),
            };
            *weight = value
                .trim()
                .parse()
                .ok()
                .filter(|it| (0.0..=1e6).contains(it))
                .ok_or("a weight is a number from 0 to a million")?;
        }
        if weights.sum() > 0.0 { Ok(weights) } else { Err("at least one weight must be above 0".to_owned()) }
    }
}

impl Weights {
    fn sum(self) -> f64 {
        self.price + self.duration + self.refundable + self.convenience
    }
}

pub(super) fn score(penalty: u64) -> f64 {
    ((1.0 - penalty as f64 / WORST) * 1000.0).round() / 1000.0
}

/// The trip's own currency if any quote is in it, and else that of most quotes.
pub(super) fn main_currency<'f>(
    quotes: impl Iterator<Item = &'f Facts>,
    own: Option<Currency>,
) -> Option<Currency> {
    let mut counts: BTreeMap<Currency, usize> = BTreeMap::new();
    quotes.filter_map(|quote| quote.price).for_each(|price| *counts.entry(price.currency).or_default() += 1);
    counts
        .into_iter()
        .max_by_key(|(currency, count)| (Some(*currency) == own, *count))
        .map(|(currency, _)| currency)
}

/// For each quote, how far it falls short of the best for its need, as a share of all that a bundle can fall short.
/// One with no value counts as the worst.
fn shortfalls(facts: &[Vec<Facts>], value: impl Fn(usize, &Facts) -> Option<f64>) -> Vec<Vec<f64>> {
    let mut spread = 0.0;
    let mut all = Vec::new();
    for (need, quotes) in facts.iter().enumerate() {
        let values = || quotes.iter().map(|quote| value(need, quote));
        let best = values().flatten().reduce(f64::min).unwrap_or(0.0);
        let worst = values().flatten().reduce(f64::max).unwrap_or(0.0);
        // Where all the known values are equal, the unknown must still come after them.
        let worst = if worst == best && values().any(|it| it.is_none()) && values().any(|it| it.is_some()) {
            worst + 1.0
        } else {
            worst
        };
        spread += worst - best;
        all.push(values().map(|value| value.unwrap_or(worst) - best).collect::<Vec<f64>>());
    }
    all.iter_mut()
        .flatten()
        .for_each(|shortfall| *shortfall = if spread > 0.0 { *shortfall / spread } else { 0.0 });
    all
}

fn inconvenience(quote: &Facts) -> Option<f64> {
    if quote.is_flight {
        Some(quote.changes as f64 + quote.night_flights as f64 / 2.0)
    } else {
        Some((5.0 - quote.stars?.to_f64()?) / 2.0)
    }
}

pub(super) fn penalties(
    facts: &[Vec<Facts>],
    own: Option<Currency>,
    weights: Weights,
    notices: &mut Notices,
) -> Vec<Vec<u64>> {
    let currencies: Vec<Option<Currency>> =
        facts.iter().map(|quotes| main_currency(quotes.iter(), own)).collect();
    if facts
        .iter()
        .zip(&currencies)
        .any(|(quotes, main)| quotes.iter().filter_map(|it| it.price).any(|it| Some(it.currency) != *main))
    {
        notices.push("a quote in another currency than its rivals cannot be compared with them, and counts as the dearest".to_owned());
    }
    let distinct: std::collections::BTreeSet<Currency> = currencies.iter().flatten().copied().collect();
    let price_in = |currency: &Currency| {
        let amount = |need: usize, quote: &Facts| {
            quote
                .price
                .filter(|it| it.currency == *currency && currencies[need] == Some(*currency))?
                .amount
                .to_f64()
        };
        (weights.price / distinct.len() as f64, shortfalls(facts, amount))
    };
    let counts = distinct.iter().map(price_in).chain([
        (weights.duration, shortfalls(facts, |_, quote| quote.minutes.map(|minutes| minutes as f64))),
        (weights.refundable, shortfalls(facts, |_, quote| Some(f64::from(!quote.is_refundable)))),
        (weights.convenience, shortfalls(facts, |_, quote| inconvenience(quote))),
    ]);
    let counts: Vec<(f64, Vec<Vec<f64>>)> = counts.collect();
    let penalty = |need: usize, quote: usize| {
        let share: f64 = counts.iter().map(|(weight, shortfalls)| weight * shortfalls[need][quote]).sum();
        (share / weights.sum() * WORST).round() as u64
    };
    (0..facts.len()).map(|need| (0..facts[need].len()).map(|quote| penalty(need, quote)).collect()).collect()
}
