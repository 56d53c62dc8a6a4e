use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::{Category, Stop};
use crate::rules::Context;
use crate::timeline::clock::day_after;
use crate::timeline::intent::Words;
use crate::timeline::{Entry, Subject, TimedDay, Timeline};

rule! {
    /// Neighbours over 30 km apart with no route between them.
    ///
    /// Both need a position. A day's first stop is the neighbour of the last of the day before. A flex block with
    /// a route in it counts as a route, and so does a note that names a way to travel.
    ///
    /// Bad:
    /// ```kdl
    /// stop porto "Ribeira" "Set out" lat=41.141 lng=-8.613; stop braga "Braga" "See the cathedral" lat=41.55 lng=-8.427
    /// ```
    /// Good:
    /// ```kdl
    /// stop porto "Ribeira" "Set out" lat=41.141 lng=-8.613; stop braga "Braga" "See the cathedral" lat=41.55 lng=-8.427
    /// route north porto braga train
    /// day "2027-04-16" { stop porto; route north; stop braga; }
    /// ```
    RULE = "missing-route", Quality, Warning
}

const NEAR_KM: f64 = 30.0;
const WAYS: &[&str] = &[
    "drive", "driving", "fly", "flight", "train", "bus", "coach", "ferry", "boat", "taxi", "transfer",
    "shuttle", "cycle", "ride", "travel",
];

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    let everyone = timeline.catalogue.travellers.everyone();
    for group in &timeline.groups {
        let mut last: Option<(&TimedDay<'_>, &Entry<'_>)> = None;
        for (day, entry) in timeline.way_of(*group) {
            let may_travel = entry.with_options().any(|it| match it.subject {
                Subject::Note(text) => Words::of([text]).has_any(WAYS),
                subject => matches!(subject, Subject::Route(_) | Subject::Unknown),
            });
            if entry.first_place().is_none() {
                if may_travel {
                    last = None;
                }
                continue;
            }
            if let Some((last_day, before)) = last.replace((day, entry)) {
                // Someone may join the others late, or go home before them.
                let may_be_away = before.party != entry.party
                    && [before.party, entry.party].contains(&everyone)
                    && [before, entry].iter().any(|it| it.subject.leg().is_some());
                if day.day.date <= day_after(last_day.day.date) && !may_be_away {
                    findings.extend(between(timeline, before, entry));
                }
            }
        }
    }
}

fn between<'a>(timeline: &Timeline<'a>, before: &Entry<'a>, after: &Entry<'a>) -> Option<Diagnostic> {
    let from = before.last_place()?;
    let to = after.first_place()?;
    let km = timeline.catalogue.position(from)?.km_to(timeline.catalogue.position(to)?);
    // A cruise or a railway that is listed as a stop is its own way there.
    let is_a_ride = |stop: &Stop| {
        stop.cat == Some(Category::Activity)
            && Words::of([stop.name.as_str(), &stop.goal])
                .has_any(&["cruise", "sail*", "ride", "railway", "trek*"])
    };
    if km <= NEAR_KM || is_a_ride(from) {
        return None;
    }
    let message = format!(
        "{} is {km:.0} km from {}, and no route leads there",
        shortened(&to.name),
        shortened(&from.name)
    );
    let finding = Diagnostic::new(&RULE, after.span(), message).related(before.span(), "coming from here");
    Some(finding.help("add a route between them, with its mode and duration, or correct a position"))
}
