use std::collections::HashSet;

use jiff::civil::Date;

use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Stop;
use crate::rules::Context;
use crate::timeline::conflict::Conflict;
use crate::timeline::party::Party;
use crate::timeline::{Entry, Timeline};
use crate::words::{journey, spoken_date};
use crate::world::Disc;

rule! {
    /// A stop in a town that the traveller has not reached yet, or has left already.
    ///
    /// It happens when a flight moves and a booking does not. The stop must be at one end of the journey that follows or
    /// precedes it, and over 250 km from the other. Each is known by its position, its airport or its
    /// [town](world.md#towns).
    ///
    /// Bad:
    /// ```kdl
    /// stop porto "Campanhã" "Board" addr="Porto"; stop faro "Faro station" "Arrive" addr="Faro"
    /// stop grill "A Venda" "Have dinner" addr="Rua do Compromisso 60, Faro"
    /// route south porto faro train
    /// day "2027-04-16" { stop grill; }
    /// day "2027-04-17" { route south; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop porto "Campanhã" "Board" addr="Porto"; stop faro "Faro station" "Arrive" addr="Faro"
    /// stop grill "A Venda" "Have dinner" addr="Rua do Compromisso 60, Faro"
    /// route south porto faro train
    /// day "2027-04-17" { route south; stop grill; }
    /// ```
    RULE = "wrong-town", World, Warning
}

/// Farther than anyone goes for the day.
const FAR_KM: f64 = 250.0;
const NEAR_KM: f64 = 100.0;
/// With more days between them, the trip may just not list some journey.
const MOST_DAYS: i32 = 2;

#[derive(Clone, Copy)]
struct Journey<'t, 'a> {
    date: Date,
    entry: &'t Entry<'a>,
    /// `None` if either is unknown.
    ends: Option<[Disc; 2]>,
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    // A stop that cannot be reached in time is reported as that.
    let too_far = timeline.conflicts.iter().filter_map(|conflict| match conflict {
        Conflict::TooFar { hops, .. } => Some([&hops.longest.from.id, &hops.longest.to.id]),
        _ => None,
    });
    let mut reported: HashSet<_> = too_far.flatten().collect();
    for group in &timeline.groups {
        let way: Vec<_> = timeline.way_of(*group).map(|(day, entry)| (day.day.date, entry)).collect();
        let journeys =
            way.iter().enumerate().filter_map(|(index, it)| Some((index, as_journey(timeline, it.0, it.1)?)));
        let journeys: Vec<_> = journeys.collect();
        for (index, (date, entry)) in way.iter().enumerate().filter(|_| !journeys.is_empty()) {
            let Some(stop) = entry.subject.stop().filter(|stop| stop.due.is_none()) else { continue };
            let next = journeys.partition_point(|(other, _)| *other < index);
            let around = [journeys[..next].last(), journeys.get(next)].map(|it| Some(it?.1));
            let finding = stranded(timeline, *group, (*date, entry, stop), around);
            findings.extend(finding.filter(|_| reported.insert(&stop.id)));
        }
    }
}

/// `None` for what surely stays within a day's reach.
fn as_journey<'t, 'a>(timeline: &Timeline<'a>, date: Date, entry: &'t Entry<'a>) -> Option<Journey<'t, 'a>> {
    let leg = entry.subject.leg().filter(|_| timeline.leaves_town(entry))?;
    let [from, to] = [leg.from, leg.to].map(|stop| timeline.catalogue.disc(stop?));
    let ends = from.zip(to).map(<[Disc; 2]>::from);
    ends.is_none_or(|[from, to]| !is_near(from, to)).then_some(Journey { date, entry, ends })
}

fn is_near(a: Disc, b: Disc) -> bool {
    a.middle.km_to(b.middle) <= NEAR_KM
}

fn stranded(
    timeline: &Timeline<'_>,
    group: Party,
    (date, entry, stop): (Date, &Entry<'_>, &Stop),
    [last, next]: [Option<Journey<'_, '_>>; 2],
) -> Option<Diagnostic> {
    let here = timeline.catalogue.disc(stop)?;
    let days_from = |journey: &Journey<'_, '_>| (journey.date - date).get_days().abs();
    let stays_put =
        last.zip(next).map(|(last, next)| last.ends.zip(next.ends).is_some_and(|(a, b)| is_near(a[1], b[0])));
    let is_at_its_other_end = |(journey, side): &(Journey<'_, '_>, usize)| {
        // A list of bookings has a hotel at its check-in time, which may be before the journey there.
        // East over the date line, that is on the day before.
        let lands_by_then =
            journey.entry.end.as_ref().is_some_and(|end| end.local().date() <= date && date < journey.date);
        let is_only_listed = (stop.is_accommodation() && days_from(journey) == 0) || lands_by_then;
        let is_there =
            |ends: [Disc; 2]| is_near(here, ends[*side]) && here.least_km_to(ends[1 - side]) > FAR_KM;
        journey.ends.is_some_and(is_there)
            && stays_put.unwrap_or(days_from(journey) <= MOST_DAYS)
            && !is_only_listed
    };
    let suspects = [last.zip(Some(0)), next.zip(Some(1))].into_iter().flatten();
    let (nearest, side) = suspects.filter(is_at_its_other_end).min_by_key(|(it, _)| days_from(it))?;
    let (whom, name) = (timeline.catalogue.travellers.for_whom(group), shortened(&stop.name));
    let (ride, when) = (journey(nearest.entry.subject.leg()?), spoken_date(nearest.date));
    let (fault, help) = match side {
        0 => (
            format!("after {ride} has left there on {when}"),
            "move it before that journey, or add the way back",
        ),
        _ => {
            (format!("before {ride} goes there on {when}"), "move it after that journey, or move the journey")
        }
    };
    let finding = Diagnostic::new(
        &RULE,
        entry.span(),
        format!("{name} is planned{whom} on {}, {fault}", spoken_date(date)),
    );
    Some(finding.related(nearest.entry.span(), "the journey").help(help))
}
