use jiff::SignedDuration;

use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::record::Record;
use crate::model::{Duration, Hours, Key, Mode};
use crate::rules::Context;
use crate::timeline::conflict::Conflict;
use crate::timeline::durations::{spoken, spoken_range};
use crate::timeline::{Leg, Moment};

rule! {
    /// A route whose `dep` to `arr` lies outside its `dur` by over 15 minutes and 10%.
    ///
    /// `dep` is read on the clock at the route's start and `arr` on the clock at its end, so the usual cause on
    /// a flight is a stop with no `tz`, or times that were worked out in one zone. A flight is not checked if
    /// either end has no zone at all.
    ///
    /// Bad:
    /// ```kdl
    /// stop lis "Lisbon Airport" "Fly out"
    /// stop jfk "New York JFK" "Land"
    /// route flight lis jfk fly min=8 max=8.5 dep="10:00" arr="13:15"
    /// ```
    /// Good:
    /// ```kdl
    /// stop lis "Lisbon Airport" "Fly out"
    /// stop jfk "New York JFK" "Land" tz="America/New_York"
    /// route flight lis jfk fly min=8 max=8.5 dep="10:00" arr="13:15"
    /// ```
    RULE = "duration-mismatch", Schedule, Error
}

/// No two neighbouring zones differ by more, and surface travel seldom crosses several.
const SURFACE_ZONE_STEP: SignedDuration = SignedDuration::from_hours(3);

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for conflict in &context.timeline.conflicts {
        let Conflict::Mismatch { leg, dep, arr, length } = conflict else { continue };
        let (route, Some(dur)) = (leg.route, &leg.route.dur) else { continue };
        let [dep_span, arr_span] = [dep.span, arr.span];
        let [dep, arr] = [&dep.moment, &arr.moment];
        let zone = |moment: &Moment| moment.zone_unless(dep.offset() == arr.offset());
        let message = format!(
            "route {} leaves {}{} and arrives {}{}, which is {}, but its `dur` is {}",
            quoted(&route.id),
            dep.clock(),
            zone(dep),
            arr.clock_on(dep.local().date()),
            zone(arr),
            spoken(*length),
            spoken_range(dur).unwrap_or_default(),
        );
        let finding = Diagnostic::new(&RULE, arr_span, message)
            .label(format!("{} after leaving", spoken(*length)))
            .related(dep_span, "leaves here")
            .related(route.locate(Key::Dur), "but takes this long");
        findings.push(
            finding.help(
                zone_hint(*leg, dur, dep, arr, *length)
                    .unwrap_or_else(|| "correct `dep`, `arr` or `dur`".to_owned()),
            ),
        );
    }
}

fn zone_hint(
    leg: Leg<'_>,
    dur: &Duration,
    dep: &Moment,
    arr: &Moment,
    length: SignedDuration,
) -> Option<String> {
    let range = dur.min.map_or(SignedDuration::ZERO, Hours::duration)
        ..=dur.max.map_or(SignedDuration::MAX, Hours::duration);
    let fits = |length: SignedDuration| {
        (-1..=2).any(|days| range.contains(&(length + SignedDuration::from_hours(24 * days))))
    };
    let difference = arr
        .offset()
        .unwrap_or(jiff::tz::Offset::UTC)
        .duration_since(dep.offset().unwrap_or(jiff::tz::Offset::UTC));
    if !difference.is_zero() && fits(length + difference) {
        return Some(format!(
            "the times fit only if the zones are ignored, and they are {} apart; write each as the local time at its own end",
            spoken(difference)
        ));
    }
    let is_local = matches!(leg.route.mode, Mode::Walk | Mode::Bike | Mode::Transit)
        || leg.straight_line_km().is_some_and(|km| km < 30.0);
    if is_local {
        return None;
    }
    let widest = if leg.route.mode == Mode::Fly { 12 } else { SURFACE_ZONE_STEP.as_hours() };
    let shifts = (1..=widest)
        .flat_map(|hours| [hours * 60, -hours * 60])
        .chain((1..=widest).flat_map(|hours| [hours * 60 - 30, 30 - hours * 60]));
    let shift = shifts.map(SignedDuration::from_mins).find(|shift| fits(length - *shift))?;
    let direction = if shift.is_positive() { "ahead of" } else { "behind" };
    let read_in = arr.zone_name().unwrap_or_else(|| "the origin's".to_owned());
    Some(format!(
        "a time zone would explain it: it fits if the clock at {} is {} {direction} {read_in}; check the `tz` of both stops",
        quoted(&leg.route.to),
        spoken(shift)
    ))
}
