//! What the traveller asked for, and the limits that apply.

use super::money;
use crate::source::At;
use oitin_core::model::{Amount, Budget, Mode, Money, TripRequest};
use oitin_core::rules::policy::{RequestedLeg, RequestedStay};
use oitin_core::rules::{Policy, Request};

/// With `must_be_whole`, each gap is an error. Without it, a leg or a stay is checked as far as it is known.
pub(super) fn read(root: At<'_>, must_be_whole: bool) -> Request {
    let lack = |at: At<'_>, path: String| {
        if must_be_whole && !at.exists() {
            root.source.missing(
                at.span,
                format!("this intent is too incomplete to import: it lacks {path}"),
                "ask the traveller, and add it",
            );
        }
    };
    let plan = root.get("itinerary");
    let is_one_way = plan.get("trip_type").text().as_deref() == Some("one_way");
    lack(plan.get("segments"), "itinerary.segments".to_owned());
    let mut legs = Vec::new();
    for (index, segment) in plan.get("segments").elements().enumerate() {
        // The writer appends a way home even to a one-way trip.
        if is_one_way && segment.get("segment_id").peek().as_deref() == Some("seg_return") {
            root.source.notice("left out `seg_return`, as the trip is one way");
            segment.skip();
            continue;
        }
        ["origin.code", "destination.code", "depart_date"]
            .iter()
            .for_each(|key| lack(segment.get(key), format!("itinerary.segments[{index}].{key}")));
        ["segment_id", "origin.type", "destination.type"].iter().for_each(|key| segment.get(key).skip());
        let mode = if segment.get("transport_mode").exists() {
            segment.get("transport_mode").value_if_clear().unwrap_or_default()
        } else {
            Mode::Fly
        };
        let from = segment.get("origin.code").text();
        let to = segment.get("destination.code").text();
        legs.extend(segment.get("depart_date").value().map(|date| RequestedLeg { from, to, date, mode }));
    }

    let lodging = plan.get("lodging");
    let listed: Vec<(String, At<'_>)> = lodging
        .get("stays")
        .list()
        .enumerate()
        .map(|(index, stay)| (format!("itinerary.lodging.stays[{index}]"), stay))
        .collect();
    let wanted = match lodging.get("needed").value() {
        Some(false) => Vec::new(),
        _ if !listed.is_empty() => listed,
        _ if lodging.exists() => vec![("itinerary.lodging".to_owned(), lodging)],
        _ => Vec::new(),
    };
    let mut stays = Vec::new();
    for (path, stay) in wanted {
        ["check_in", "check_out"].iter().for_each(|key| lack(stay.get(key), format!("{path}.{key}")));
        let place = stay.any(&["location_code", "destination"]).prose().or_else(|| legs.first()?.to.clone());
        let dates = stay.get("check_in").value().zip(stay.get("check_out").value());
        stays.extend(dates.map(|(check_in, check_out)| RequestedStay { place, check_in, check_out }));
    }
    let mut policy = if must_be_whole { Policy::default() } else { limits(root) };
    policy.max_budget = budget(root);
    let budget = policy.max_budget.and_then(|it| {
        Some(Budget { amt: Amount::new(it.amount)?, cur: Some(it.currency), ..Budget::default() })
    });
    Request { asked: Some(TripRequest { budget, ..TripRequest::default() }), policy, legs, stays }
}

/// The traveller's budget, or the policy's if that is lower.
fn budget(root: At<'_>) -> Option<Money> {
    let [own, allowed] = ["constraints.budget_total", "policy.rules.max_budget_total"]
        .map(|path| money(root.get(path), root.get("constraints.currency")));
    allowed
        .filter(|allowed| {
            own.is_none_or(|own| own.currency == allowed.currency && allowed.amount < own.amount)
        })
        .or(own)
}

/// The limits besides the budget.
fn limits(root: At<'_>) -> Policy {
    let is_set = |path: &str| root.get(path).value() == Some(true);
    let stops = |path: &str| root.get(path).text()?.parse::<usize>().ok();
    Policy {
        require_refundable: is_set("policy.rules.require_refundable")
            || is_set("preferences.hotel.refundable_only"),
        max_stops: ["policy.rules.max_stops", "preferences.flight.max_stops"]
            .into_iter()
            .filter_map(stops)
            .min(),
        ..Policy::default()
    }
}
