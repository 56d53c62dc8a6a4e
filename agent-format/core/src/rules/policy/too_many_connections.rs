use jiff::SignedDuration;

use crate::diagnostic::wording::{counted, quoted, shortened};
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::{Mode, Stop};
use crate::rules::Context;
use crate::timeline::party::Party;
use crate::timeline::{Entry, Leg, TimedDay, Timeline};

rule! {
    /// More changes of plane in one journey than `max_stops` allows.
    ///
    /// A journey is a run of flights that follow each other at one airport, under 24 hours apart. Flying back
    /// starts a new one. The examples assume `max_stops = 0`.
    ///
    /// Bad:
    /// ```kdl
    /// stop opo "Porto" "Fly"; stop lis "Lisbon" "Change"; stop fnc "Madeira" "Land"
    /// route first opo lis fly dep="08:00" arr="09:00"; route second lis fnc fly dep="10:30" arr="12:15"
    /// ```
    /// Good:
    /// ```kdl
    /// stop opo "Porto" "Fly"; stop fnc "Madeira" "Land"
    /// route direct opo fnc fly dep="08:00" arr="10:00"
    /// ```
    RULE = "too-many-connections", Policy, Error
}

const LONGEST_LAYOVER: SignedDuration = SignedDuration::from_hours(24);

struct Flight<'t, 'a> {
    day: &'t TimedDay<'a>,
    entry: &'t Entry<'a>,
    leg: Leg<'a>,
}

fn is_same_airport(a: Option<&Stop>, b: Option<&Stop>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a.id == b.id || (a.code.is_some() && a.code == b.code))
}

fn connects(journey: &[Flight<'_, '_>], next: &Flight<'_, '_>) -> bool {
    let (Some(first), Some(last)) = (journey.first(), journey.last()) else { return false };
    let layover =
        next.entry.start.as_ref().zip(last.entry.end.as_ref()).and_then(|(start, end)| start.since(end));
    let is_soon = layover.map_or(next.day.day.date == last.day.day.date, |layover| layover < LONGEST_LAYOVER);
    is_soon
        && is_same_airport(last.leg.to, next.leg.from)
        && !is_same_airport(first.leg.from, next.leg.to)
        && !is_same_airport(last.leg.from, next.leg.to)
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let limits = context.policies().filter_map(|(whose, policy)| Some((policy.max_stops?, whose)));
    let Some((limit, whose)) = limits.min() else { return };
    for group in &context.timeline.groups {
        check_group(context.timeline, *group, limit, whose, findings);
    }
}

fn check_group(timeline: &Timeline<'_>, group: Party, limit: usize, whose: &str, findings: &mut Findings) {
    let mut journeys: Vec<Vec<Flight<'_, '_>>> = vec![Vec::new()];
    for (day, entry) in timeline.way_of(group) {
        let Some(journey) = journeys.last_mut() else { continue };
        match entry.subject.leg().filter(|leg| leg.route.mode == Mode::Fly).map(|leg| Flight {
            day,
            entry,
            leg,
        }) {
            Some(flight) if connects(journey, &flight) => journey.push(flight),
            Some(flight) => journeys.push(vec![flight]),
            None => {}
        }
    }
    for journey in journeys.iter().filter(|journey| journey.len() > limit.saturating_add(1)) {
        let first = journey[0].leg;
        let extra = journey[limit + 1].leg;
        let last = journey[journey.len() - 1].leg;
        let message = format!(
            "the journey from {} to {} has {}, and {whose} allows {limit}",
            shortened(first.end_names()[0]),
            shortened(last.end_names()[1]),
            counted(journey.len() - 1, "change"),
        );
        let finding = Diagnostic::new(&RULE, extra.route.span(), message)
            .related(first.route.span(), format!("the journey starts with {}", quoted(&first.route.id)));
        findings.push(finding.label("one flight too many").help("choose flights with fewer changes"));
    }
}
