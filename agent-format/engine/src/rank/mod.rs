//! Choosing between quotes: one option for each leg and each room. `spec/ranking.md` has the formula.
//!
//! ```
//! let hotel = |id, price| format!(r#"{{"option_id": "{id}", "total_price": {{"amount": {price}, "currency": "EUR"}}}}"#);
//! let input = format!(r#"{{"hotel_options": [{}, {}]}}"#, hotel("dear", 300), hotel("cheap", 200));
//! let ranking = oitin_engine::rank::rank(&input, &Default::default())?;
//! assert_eq!(ranking.bundles[0].id, "cheap");
//! # Ok::<(), oitin_engine::Error>(())
//! ```

mod facts;
mod report;
mod risks;
mod score;
mod search;
mod words;

use std::collections::HashMap;

pub use report::{Bundle, Ranking};
pub use score::Weights;

use facts::Facts;
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::format_rules::INVALID_VALUE;
use oitin_core::diagnostic::{Diagnostic, Error, Span};
use oitin_import::offers::{Offers, with_offers};
use risks::Risks;
use search::{Choice, Search};

/// How many whole bundles the rules are run on, in the hunt for ones that nothing blocks.
const MOST_TRIED: usize = 500;

/// How to rank.
#[derive(Clone, Debug)]
pub struct Options {
    /// The weights, in place of the file's and the usual ones.
    pub weights: Option<Weights>,
    /// How many bundles to give.
    pub top: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { weights: None, top: 3 }
    }
}

/// Ranks the quotes of a trip-intent, or the options of the ranker's own input.
pub fn rank(text: &str, options: &Options) -> Result<Ranking, Error> {
    let (ranking, notices) = with_offers(text, |offers| best(offers, options))?;
    let mut ranking =
        ranking.map_err(|why| Error::new(vec![Diagnostic::new(&INVALID_VALUE, Span::at(0), why)]))?;
    ranking.notices.splice(..0, notices);
    Ok(ranking)
}

fn best(mut offers: Offers<'_>, options: &Options) -> Result<Ranking, String> {
    let in_file = offers
        .weights
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .reduce(|all, next| all + "," + &next);
    let weights = match (options.weights, in_file) {
        (Some(weights), _) => weights,
        (None, Some(text)) => {
            text.parse().map_err(|why| format!("the `ranking_policy` is not valid: {why}"))?
        }
        (None, None) => Weights::default(),
    };
    let facts = Facts::of_all(&mut offers)?;
    let mut notices = Notices::default();
    let penalties = score::penalties(&facts, offers.currency, weights, &mut notices);
    let budget = offers.request.policy.max_budget;
    let currency = budget
        .map(|budget| budget.currency)
        .or(score::main_currency(facts.iter().flatten(), offers.currency));
    let choice = |need: usize, quote: usize| Choice {
        quote,
        penalty: penalties[need][quote],
        price: facts[need][quote]
            .price
            .filter(|it| Some(it.currency) == currency)
            .map(|it| it.amount)
            .unwrap_or_default(),
    };
    let choices = |keeps: fn(&Facts) -> bool| {
        let kept = |need: usize| {
            (0..facts[need].len()).filter(|it| keeps(&facts[need][*it])).map(|it| choice(need, it)).collect()
        };
        (0..facts.len()).map(kept).collect()
    };

    let mut pairs: HashMap<(usize, usize, usize), bool> = HashMap::new();
    let can_follow = |need: usize, previous: usize, quote: usize| {
        if facts[need][quote].leaves_before(&facts[need - 1][previous]) {
            return false;
        }
        !facts[need][quote].leaves_soon_after(&facts[need - 1][previous])
            || *pairs.entry((need, previous, quote)).or_insert_with(|| {
                Risks::of_part(&offers, &[(need - 1, previous), (need, quote)]).blocking.is_empty()
            })
    };
    let mut found: Vec<(Vec<usize>, Risks)> = Vec::new();
    let mut open =
        Search::new(choices(|it| it.risks.blocking.is_empty()), budget.map(|it| it.amount), can_follow);
    let mut tried = 0;
    while found.len() < options.top
        && tried < MOST_TRIED + options.top
        && let Some(quotes) = open.next()
    {
        tried += 1;
        let risks = Risks::of_bundle(&offers, &facts, &quotes);
        found.extend(risks.blocking.is_empty().then_some((quotes, risks)));
    }
    if found.len() < options.top && (open.gave_up || tried == MOST_TRIED + options.top) {
        notices.push(
            "the search stopped at its limit, so a bundle that nothing blocks may have been missed"
                .to_owned(),
        );
    }
    let mut rest = Search::new(choices(|_| true), None, |_, _, _| true);
    while found.len() < options.top
        && let Some(quotes) = rest.next()
    {
        if found.iter().all(|(known, _)| *known != quotes) {
            let risks = Risks::of_bundle(&offers, &facts, &quotes);
            found.push((quotes, risks));
        }
    }
    found.sort_by_key(|(_, risks)| !risks.blocking.is_empty());

    let bundle = |(quotes, risks): (Vec<usize>, Risks)| {
        let penalty = quotes.iter().enumerate().map(|(need, quote)| penalties[need][*quote]).sum();
        words::bundle(&offers, &facts, &quotes, risks, score::score(penalty))
    };
    Ok(Ranking { bundles: found.into_iter().map(bundle).collect(), weights, notices })
}
