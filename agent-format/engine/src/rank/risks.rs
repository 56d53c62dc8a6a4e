//! What our own rules say of a bundle, or of a part of one.

use super::facts::Facts;
use oitin_core::diagnostic::wording::{counted, quoted};
use oitin_core::diagnostic::{Findings, Group, Severity};
use oitin_core::model::Itinerary;
use oitin_core::rules::{self, Context, Policy, Request};
use oitin_core::timeline::Timeline;
use oitin_import::offers::Offers;

/// These speak of a plan for each day, which a bundle is not.
const NOT_ABOUT_QUOTES: [&str; 4] = ["day-gap", "no-meal", "open-question", "repeated-visit"];

#[derive(Clone, Debug, Default)]
pub(super) struct Risks {
    pub(super) risks: Vec<String>,
    pub(super) blocking: Vec<String>,
    pub(super) confirmations: Vec<String>,
}

fn add(list: &mut Vec<String>, text: String) {
    if !list.contains(&text) {
        list.push(text);
    }
}

impl Risks {
    pub(super) fn of_bundle(offers: &Offers<'_>, facts: &[Vec<Facts>], quotes: &[usize]) -> Self {
        let choice: Vec<(usize, usize)> = quotes.iter().copied().enumerate().collect();
        let mut all = Self::of_choice(offers, &choice, true);
        let chosen = || choice.iter().map(|(need, quote)| &facts[*need][*quote]);
        for own in chosen() {
            own.risks.blocking.iter().for_each(|text| add(&mut all.blocking, text.clone()));
            own.risks.confirmations.iter().for_each(|text| add(&mut all.confirmations, text.clone()));
            own.risks
                .risks
                .iter()
                .filter(|_| own.changes > 0)
                .take(1)
                .for_each(|text| add(&mut all.risks, text.clone()));
            if own.price.is_none() {
                add(&mut all.risks, format!("{} has no price, so the total is too low", own.title));
            }
        }
        for (previous, next) in
            chosen().zip(chosen().skip(1)).filter(|(previous, next)| next.leaves_before(previous))
        {
            all.blocking.push(format!("{} leaves before {} has landed", next.title, previous.title));
        }
        let mut currencies = chosen().filter_map(|own| own.price).map(|price| price.currency);
        if currencies.next().is_some_and(|first| currencies.any(|other| other != first)) {
            all.risks.push("its prices are in several currencies, which are not added up".to_owned());
        }
        all
    }

    pub(super) fn of_part(offers: &Offers<'_>, choice: &[(usize, usize)]) -> Self {
        Self::of_choice(offers, choice, false)
    }

    fn of_choice(offers: &Offers<'_>, choice: &[(usize, usize)], is_whole: bool) -> Self {
        match offers.trip(choice, is_whole) {
            Ok(trip) => {
                Self::check(&trip, &if is_whole { offers.request.clone() } else { only_limits(offers) })
            }
            Err(why) => Self { blocking: vec![why], ..Self::default() },
        }
    }

    /// For the trip of one quote, which must fly the leg that it is filed under.
    pub(super) fn of_trip(offers: &Offers<'_>, trip: &Itinerary, need: usize) -> Self {
        let need = Some(&offers.needs[need]).filter(|need| need.is_flight);
        let legs = need
            .and_then(|need| offers.request.legs.get(need.index))
            .filter(|leg| leg.mode == oitin_core::model::Mode::Fly);
        Self::check(trip, &Request { legs: legs.into_iter().cloned().collect(), ..only_limits(offers) })
    }

    fn check(trip: &Itinerary, request: &Request) -> Self {
        let timeline = Timeline::new(trip);
        let mut findings = Findings::default();
        let context = Context {
            is_whole: true,
            source: None,
            timeline: &timeline,
            maybe_used: &Default::default(),
            policy: &Policy::default(),
            request: Some(request),
            today: None,
        };
        rules::check(&context, &mut findings);
        let mut found = Self::default();
        for finding in findings
            .diagnostics()
            .filter(|it| it.rule.group() != Group::Quality && !NOT_ABOUT_QUOTES.contains(&it.rule.name()))
        {
            if finding.severity == Severity::Error {
                add(&mut found.blocking, format!("{}: {}", finding.rule.name(), finding.message));
            }
            if finding.severity != Severity::Error && finding.rule.name() != "non-refundable" {
                add(&mut found.risks, finding.message);
            }
        }
        // The rule names each leg, and a quote is refunded as a whole.
        for route in
            trip.routes.iter().filter(|route| route.bookings().any(|it| it.refundable == Some(false)))
        {
            let id = route.origin.as_ref().map_or(route.id.as_str(), |origin| &origin.uid);
            add(&mut found.risks, format!("the flight {} cannot be refunded", quoted(id)));
        }
        for hotel in trip.stops.iter().filter(|stop| stop.bookings().any(|it| it.refundable == Some(false))) {
            found.risks.push(format!("{} cannot be refunded", quoted(&hotel.name)));
            found.confirmations.push(if request.policy.require_refundable {
                format!("choose another hotel than {}, or change the policy", quoted(&hotel.name))
            } else {
                format!("accept that {} cannot be refunded", quoted(&hotel.name))
            });
        }
        found
    }

    /// A stop within a leg is no route, so the rule on connections does not see it.
    pub(super) fn add_changes(
        &mut self,
        id: &str,
        changes: usize,
        most_in_a_journey: usize,
        offers: &Offers<'_>,
    ) {
        if changes == 0 {
            return;
        }
        let count = counted(changes, "stop");
        self.risks.insert(
            0,
            format!("the flight {} has {count} on the way, where a connection could be missed", quoted(id)),
        );
        self.confirmations.push(format!("accept the {count} of the flight {}", quoted(id)));
        let is_told = self.blocking.iter().any(|text| text.starts_with("too-many-connections"));
        if let Some(most) =
            offers.request.policy.max_stops.filter(|most| most_in_a_journey > *most && !is_told)
        {
            self.blocking.push(format!(
                "too-many-connections: the flight {} has {count}, and the request allows {most}",
                quoted(id)
            ));
        }
    }
}

/// The limits that hold for each part of a bundle by itself. The budget is for the whole.
fn only_limits(offers: &Offers<'_>) -> Request {
    let mut policy = offers.request.policy.clone();
    policy.max_budget = None;
    Request { policy, ..Request::default() }
}
