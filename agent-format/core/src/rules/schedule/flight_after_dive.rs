use jiff::SignedDuration;

use crate::diagnostic::wording::{quoted, shortened};
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Mode;
use crate::rules::Context;
use crate::timeline::durations::spoken;
use crate::timeline::intent::Words;
use crate::timeline::{Entry, TimedDay};

rule! {
    /// A flight within 12 hours of a scuba dive, or within 18 of several.
    ///
    /// These are the Divers Alert Network's least waits against decompression sickness. The stop's name or goal must
    /// speak of diving in English. Where a time is missing, only a flight on the same day is reported.
    ///
    /// Bad:
    /// ```kdl
    /// stop reef "Garajau" "Make a scuba dive" arr="09:00" dep="12:00"; stop fnc "Madeira" "Fly"; stop lis "Lisbon" "Land"
    /// route home fnc lis fly dep="18:00" arr="19:45"
    /// day "2027-04-16" { stop reef; stop fnc; route home; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop reef "Garajau" "Make a scuba dive" arr="09:00" dep="12:00"; stop fnc "Madeira" "Fly"; stop lis "Lisbon" "Land"
    /// route home fnc lis fly dep="18:00" arr="19:45"
    /// day "2027-04-16" { stop reef; }
    /// day "2027-04-17" { stop fnc; route home; }
    /// ```
    RULE = "flight-after-dive", Schedule, Warning
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    if !timeline.trip.routes.iter().any(|route| route.mode == Mode::Fly) {
        return;
    }
    for group in &timeline.groups {
        let mut last_dive = None;
        for (day, entry) in timeline.way_of(*group) {
            if entry.subject.stop().is_some_and(|stop| timeline.catalogue.intent(stop).is_a_dive) {
                last_dive = Some((day, entry));
            } else if entry.subject.leg().is_some_and(|leg| leg.route.mode == Mode::Fly) {
                findings.extend(last_dive.take().and_then(|dive| too_soon(dive, (day, entry))));
            }
        }
    }
}

fn too_soon(
    (dive_day, dive): (&TimedDay<'_>, &Entry<'_>),
    (flight_day, flight): (&TimedDay<'_>, &Entry<'_>),
) -> Option<Diagnostic> {
    let (stop, leg) = dive.subject.stop().zip(flight.subject.leg())?;
    let are_several = Words::of([stop.name.as_str(), &stop.goal]).has_any(&["dives", "two tank", "2 tank"]);
    let hours = if are_several { 18 } else { 12 };
    let surfaces = dive.end.as_ref().or(dive.start.as_ref());
    let take_off = flight.start.as_ref().filter(|start| start.is_stated());
    let when = match surfaces.zip(take_off).and_then(|(surfaces, take_off)| take_off.since(surfaces)) {
        Some(wait) if wait < SignedDuration::from_hours(hours) => format!("{} after", spoken(wait)),
        None if dive_day.day.date == flight_day.day.date => "on the same day as".to_owned(),
        _ => return None,
    };
    let message =
        format!("route {} takes off {when} the dive at {}", quoted(&leg.route.id), shortened(&stop.name));
    let finding = Diagnostic::new(&RULE, flight.span(), message).related(dive.span(), "the dive");
    Some(
        finding.help(format!("dive on an earlier day; divers wait at least {hours} hours, and 24 are safer")),
    )
}
