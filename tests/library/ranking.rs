//! Ranking quotes, against trying every combination.

use oitin_engine::rank::{Options, rank};
use proptest::prelude::*;
use serde_json::{Value, json};

/// A price, an hour of departure, a length in hours, and whether it is refundable.
type Flight = (u32, u32, u32, bool);
/// A weight, and what it weighs.
type Count = (f64, fn(&Flight) -> u32);
const CODES: [&str; 4] = ["LIS", "LHR", "DUB", "EDI"];

/// The first two legs are on one date, so that some pairs cannot be flown.
fn intent(legs: &[Vec<Flight>], budget: u32) -> Value {
    let date = |leg: usize| format!("2027-02-{}", 10 + leg / 2 * 3);
    let quote = |leg: usize, index: usize, (price, hour, length, refundable): Flight| {
        json!({"option_id": format!("f{leg}-{index}"), "total_price": {"amount": price, "currency": "EUR"}, "refundable": refundable,
            "segments": [{"from": CODES[leg], "to": CODES[leg + 1], "depart_at": format!("{}T{hour:02}:00:00Z", date(leg)),
                "arrive_at": format!("{}T{:02}:00:00Z", date(leg), hour + length)}]})
    };
    let segments = (0..legs.len()).map(|leg| json!({"origin": {"code": CODES[leg]}, "destination": {"code": CODES[leg + 1]}, "depart_date": date(leg)}));
    let quotes = legs.iter().enumerate().map(|(leg, all)| {
        all.iter().enumerate().map(|(index, it)| quote(leg, index, *it)).collect::<Value>()
    });
    json!({"schema": "renglo.trip_intent.v1", "constraints": {"budget_total": {"amount": budget, "currency": "EUR"}},
        "itinerary": {"segments": segments.collect::<Value>(), "lodging": {"needed": false}},
        "working_memory": {"flight_quotes_by_segment": quotes.collect::<Value>()}})
}

/// For every combination, whether it is blocked and its score by the formula of the spec, in ranking order.
fn every_combination(legs: &[Vec<Flight>], budget: u32) -> Vec<(bool, f64)> {
    let mut all: Vec<Vec<Flight>> = vec![Vec::new()];
    for leg in legs {
        all = all.iter().flat_map(|start| leg.iter().map(|it| [&start[..], &[*it]].concat())).collect();
    }
    let counts: [Count; 3] = [(0.5, |it| it.0), (0.2, |it| it.2), (0.2, |it| u32::from(!it.3))];
    let judge = |bundle: &Vec<Flight>| {
        let shortfall = |(weight, value): &Count| {
            let sums = || all.iter().map(|it| it.iter().map(value).sum::<u32>());
            let (best, worst) = (sums().min().unwrap(), sums().max().unwrap());
            weight * f64::from(bundle.iter().map(value).sum::<u32>() - best)
                / f64::from((worst - best).max(1))
        };
        let is_missed = bundle[1].1 < bundle[0].1 + bundle[0].2;
        (
            is_missed || bundle.iter().map(|it| it.0).sum::<u32>() > budget,
            1.0 - counts.iter().map(shortfall).sum::<f64>(),
        )
    };
    let mut judged: Vec<(bool, f64)> = all.iter().map(judge).collect();
    judged.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    judged
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_search_finds_what_trying_every_combination_finds(
        legs in prop::collection::vec(prop::collection::vec((50..300u32, prop::sample::select(vec![6u32, 12, 18]), 3..5u32, any::<bool>()), 1..5), 2..4),
        budget in 200..700u32,
    ) {
        let options = Options { top: 6, ..Default::default() };
        let found = rank(&intent(&legs, budget).to_string(), &options).unwrap().bundles;
        let expected = every_combination(&legs, budget);
        prop_assert_eq!(found.len(), expected.len().min(6));
        for (bundle, (is_blocked, score)) in found.iter().zip(expected) {
            prop_assert_eq!(!bundle.blocking_issues.is_empty(), is_blocked, "{:?}", bundle);
            prop_assert!((bundle.score - score).abs() < 0.001, "{:?} {}", bundle, score);
        }
    }
}

#[test]
fn the_rankers_own_input_is_ranked_and_converted_and_currencies_stay_apart() {
    let hotel = |id: &str, amount: u32, refundable: bool| json!({"option_id": id, "hotel_name": id, "refundable": refundable, "total_price": {"amount": amount, "currency": "GBP"}});
    let input = json!({
        "flight_options": intent(&[vec![(100, 6, 3, true)]], 0)["working_memory"]["flight_quotes_by_segment"][0],
        "hotel_options": [hotel("fixed", 80, false), hotel("flexible", 90, true), {"option_id": "broken", "total_price": {"amount": "many"}}],
        "ranking_policy": {"weights": {"refundable": 1}},
    })
    .to_string();
    let ranking = rank(&input, &Options::default()).unwrap();
    assert_eq!(
        ranking.bundles.iter().map(|it| it.id.as_str()).collect::<Vec<_>>(),
        ["f0-0+flexible", "f0-0+fixed"]
    );
    assert!(ranking.notices[0].contains("left out the quote \"broken\""));
    let best = &serde_json::from_str::<Value>(&ranking.to_json()).unwrap()["bundles"][0];
    assert_eq!(best["estimated_total"], Value::Null);
    assert_eq!(
        best["totals"],
        json!([{"amount": 100, "currency": "EUR"}, {"amount": 90, "currency": "GBP"}])
    );

    let options =
        oitin_engine::ReadOptions { bundle: Some(ranking.bundles[1].id.clone()), ..Default::default() };
    assert!(oitin_engine::parse(&input, &options).unwrap().itinerary.stop("fixed").is_some());
}
