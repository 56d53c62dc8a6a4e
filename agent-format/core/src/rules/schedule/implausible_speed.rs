use std::collections::{HashMap, HashSet};

use jiff::SignedDuration;

use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, Severity, Span, rule};
use crate::model::record::Record;
use crate::model::{Id, Key, Listing};
use crate::rules::Context;
use crate::timeline::catalogue::Catalogue;
use crate::timeline::clock::GRACE;
use crate::timeline::conflict::Conflict;
use crate::timeline::distance::{time_at, top_speed};
use crate::timeline::durations::spoken;
use crate::timeline::{Entry, Leg, Subject};

rule! {
    /// A route that is faster than its mode can be.
    ///
    /// The distance is `dist`, or the straight line between the stops if that is longer; a flight's ends may
    /// be given by `code`, and any end by the [town](world.md#towns) in its `addr`.
    /// The time is the longer of `max` and `dep` to `arr`, or else what the stated times on
    /// either side leave. The limits in km/h are: walk 10, bike 45, ferry 80, bus 150, drive 160, transit 270,
    /// train 500, fly 1,300.
    ///
    /// It is a warning if a drive or a bus averages over 135 km/h by its `dist`, or over 120 in a straight line. Beyond
    /// the first 200 km those are 125 and 102. For that, a `min` counts too where the route has no other time.
    ///
    /// Bad:
    /// ```kdl
    /// stop ribeira "Ribeira" "Set out"; stop matosinhos "Matosinhos" "Eat fish"
    /// route coast ribeira matosinhos walk dist=12 min=0.5 max=0.75
    /// ```
    /// Good:
    /// ```kdl
    /// stop ribeira "Ribeira" "Set out"; stop matosinhos "Matosinhos" "Eat fish"
    /// route coast ribeira matosinhos bike dist=12 min=0.5 max=0.75
    /// ```
    RULE = "implausible-speed", Schedule, Error
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    let mut stated: HashMap<&Id, Vec<&Entry<'_>>> = HashMap::new();
    for (_, entry) in timeline.entries().filter(|(_, entry)| entry.stated_length.is_some()) {
        let Some(leg) = entry.subject.leg() else { continue };
        let listings = stated.entry(&leg.route.id).or_default();
        if listings.is_empty() || entry.item.listing().is_some_and(Listing::has_times) {
            listings.push(entry);
        }
    }
    let catalogue = &timeline.catalogue;
    let squeezed_route = |conflict: &Conflict<'_>| match conflict {
        Conflict::TooFar { hops, .. } => Some(hops.longest.route?.id.clone()),
        _ => None,
    };
    let squeezed_routes: HashSet<Id> = timeline.conflicts.iter().filter_map(squeezed_route).collect();
    let live = catalogue.definitions().filter(|subject| !subject.is_called_off());
    for leg in live.filter_map(Subject::leg).filter(|leg| !leg.route.is_unknown(Key::Dur)) {
        let max = leg.route.dur.as_ref().and_then(|dur| dur.max);
        let by_dur = max.map(|max| (max.to_f64(), leg.route.locate(Key::Dur)));
        let by_clock =
            |entry: &&Entry<'_>| Some((entry.stated_length?.as_secs_f64() / 3600.0, entry.locate(Key::Arr)));
        let mut times: Vec<_> =
            stated.get(&leg.route.id).into_iter().flatten().filter_map(by_clock).collect();
        if times.is_empty() {
            times.extend(by_dur);
        }
        if times.is_empty()
            && !squeezed_routes.contains(&leg.route.id)
            && let Some(min) = leg.route.dur.as_ref().and_then(|dur| dur.min)
        {
            findings.extend(beyond_any_road(catalogue, leg, min.to_f64(), leg.route.locate(Key::Dur)));
        }
        for time in times {
            let (hours, span) = by_dur.filter(|by_dur| by_dur.0 > time.0).unwrap_or(time);
            findings.extend(
                too_fast(catalogue, leg, hours, span)
                    .or_else(|| beyond_any_road(catalogue, leg, hours, span)),
            );
        }
    }
    findings.extend(timeline.conflicts.iter().filter_map(squeezed));
}

fn too_fast(catalogue: &Catalogue<'_>, leg: Leg<'_>, hours: f64, span: Span) -> Option<Diagnostic> {
    let route = leg.route;
    let limit = top_speed(route.mode)?;
    let km = catalogue.km(leg)?;
    // Times are given to the minute, so nothing is shorter than one.
    let speed = km / hours.max(1.0 / 60.0);
    if speed <= limit {
        return None;
    }
    let dist = route.dist.filter(|dist| dist.to_f64() >= km);
    let distance = dist.map_or(format!("{km:.1} km in a straight line"), |dist| format!("{dist} km"));
    let message = format!(
        "route {} covers {distance} in at most {}: {speed:.0} km/h, and `{}` manages {limit} at most",
        quoted(&route.id),
        spoken(SignedDuration::from_mins((hours * 60.0).round() as i64)),
        route.mode
    );
    let finding = Diagnostic::new(&RULE, span, message)
        .label("too short")
        .related(route.locate(Key::Mode), "for this mode");
    let least = spoken(time_at(km, limit));
    if dist.is_some() {
        let finding = finding.related(route.locate(Key::Dist), "over this distance");
        return Some(finding.help(format!("allow it well over {least}, or go another way")));
    }
    let ends = [leg.from, leg.to].into_iter().flatten();
    let finding = ends
        .fold(finding, |finding, stop| finding.related(stop.locate(catalogue.placed_by(stop)), "one end"));
    Some(finding.help(format!("allow it well over {least}, or go another way")))
}

fn beyond_any_road(catalogue: &Catalogue<'_>, leg: Leg<'_>, hours: f64, span: Span) -> Option<Diagnostic> {
    let allowed = SignedDuration::from_mins((hours * 60.0).round() as i64);
    let least = catalogue.by_road(leg).filter(|least| *least > allowed.saturating_add(GRACE))?;
    let km = catalogue.km(leg)?;
    let is_stated = leg.route.dist.is_some_and(|dist| dist.to_f64() >= km);
    let message = format!(
        "route {} has {} for {km:.0} km{}, and no road allows that average",
        quoted(&leg.route.id),
        spoken(allowed),
        if is_stated { "" } else { " in a straight line" }
    );
    let help = format!("allow it at least {} on a motorway, and far more on other roads", spoken(least));
    Some(Diagnostic::new(&RULE, span, message).severity(Severity::Warning).help(help))
}

/// A route that only the times on either side of it bound.
fn squeezed(conflict: &Conflict<'_>) -> Option<Diagnostic> {
    let Conflict::TooFar { previous, hops, spare, stated, .. } = conflict else { return None };
    let route = hops.longest.route?;
    let km = hops.longest.km;
    let date = stated.moment.local().date();
    let short_by = hops.likely - *spare;
    let message = format!(
        "route {} covers {km:.1} km, and even at the best speed of `{}`, {} to {} {} is {} too little",
        quoted(&route.id),
        route.mode,
        previous.describe(date),
        stated.field,
        stated.moment.clock(),
        spoken(short_by)
    );
    let finding = Diagnostic::new(&RULE, stated.span, message)
        .severity(if hops.certain > *spare + GRACE { Severity::Error } else { Severity::Warning })
        .related(previous.span, "counting from here")
        .related(route.locate(Key::Mode), "by this mode");
    Some(finding.help(format!(
        "make this later than {}, or go another way",
        stated.moment.plus(short_by).clock_on(date)
    )))
}
