use jiff::SignedDuration;

use super::LONG_JOURNEY;
use crate::diagnostic::{Diagnostic, Findings, Span, rule};
use crate::model::{Category, Mode};
use crate::rules::Context;
use crate::timeline::clock::{DAWN, day_after};
use crate::timeline::durations::spoken;
use crate::timeline::party::Party;
use crate::timeline::{Moment, Subject, TimedDay, Timeline};

rule! {
    /// A day of over 14 hours at its `min` durations, or of over 18 by its stated times.
    ///
    /// Accommodation, routes of 6 hours or more and treks of several days are not counted in the first.
    /// Journeys, time in stations and a rest at the hotel are not counted in the second.
    ///
    /// Bad:
    /// ```kdl
    /// stop douro "Douro cruise" "See the terraces" min=10; stop fado "Fado night" "Hear fado" min=5
    /// ```
    /// Good:
    /// ```kdl
    /// stop douro "Douro cruise" "See the terraces" min=10; stop fado "Fado night" "Hear fado" min=2
    /// ```
    RULE = "overfull-day", Schedule, Warning
}

/// From 08:00 to 22:00.
const LONGEST_DAY: SignedDuration = SignedDuration::from_hours(14);
const LONGEST_BY_THE_CLOCK: SignedDuration = SignedDuration::from_hours(18);
const WHOLE_DAY: SignedDuration = SignedDuration::from_hours(24);

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    for day in &timeline.days {
        let of_group = |group: &Party| {
            by_durations(timeline, day, *group).or_else(|| by_the_clock(timeline, day, *group))
        };
        findings.extend(timeline.groups.iter().find_map(of_group));
    }
}

fn by_durations<'a>(timeline: &Timeline<'a>, day: &TimedDay<'a>, group: Party) -> Option<Diagnostic> {
    let lengths = day.happening_for(group).filter_map(|entry| {
        let length = timeline.catalogue.shortest_for(entry.subject, group)?;
        let is_counted =
            if entry.subject.leg().is_some() { length < LONG_JOURNEY } else { length <= WHOLE_DAY };
        is_counted.then_some((length, entry.span()))
    });
    let total: SignedDuration = lengths.clone().map(|(length, _)| length).sum();
    let (longest, span) = lengths.max()?;
    (total > LONGEST_DAY).then(|| {
        let message = format!(
            "this day takes {} at the least{}, and 14 h is a full one",
            spoken(total),
            whose(timeline, day, group)
        );
        Diagnostic::new(&RULE, day.day.span(), message)
            .related(span, format!("the longest item, {}", spoken(longest)))
            .help("move something to another day, or into a flex block")
    })
}

fn by_the_clock<'a>(timeline: &Timeline<'a>, day: &TimedDay<'a>, group: Party) -> Option<Diagnostic> {
    let mut first: Option<(&Moment, Span)> = None;
    let mut last: Option<(&Moment, Span)> = None;
    let mut awake = SignedDuration::ZERO;
    // The journeys since `last`. `None` after a pause of unknown length.
    let mut aside = Some(SignedDuration::ZERO);
    for entry in day.happening_for(group) {
        let length = entry.end.as_ref().zip(entry.start.as_ref()).and_then(|(end, start)| end.since(start));
        match entry.subject {
            Subject::Route(leg) => {
                let is_local = matches!(leg.route.mode, Mode::Walk | Mode::Bike | Mode::Transit);
                let length = length
                    .or(timeline.catalogue.shortest(entry.subject))
                    .or(is_local.then_some(SignedDuration::ZERO));
                aside = aside.zip(length).map(|(aside, length)| aside.saturating_add(length));
            }
            Subject::Stop(stop)
                if matches!(
                    stop.cat,
                    Some(Category::Accommodation | Category::Rest | Category::Transport)
                ) || length.is_some_and(|length| length > LONGEST_DAY) =>
            {
                aside = None;
            }
            Subject::Stop(_) if first.is_some() || entry.has_stated_time() => {
                for moment in [&entry.start, &entry.end].into_iter().flatten() {
                    let since = last.and_then(|(last, _)| moment.since(last));
                    let gone = since.zip(aside).map(|(since, aside)| since - aside).unwrap_or_default();
                    awake = awake.saturating_add(gone.max(SignedDuration::ZERO));
                    aside = Some(SignedDuration::ZERO);
                    last = Some((moment, entry.span()));
                    first = first.or(last);
                }
            }
            _ => {}
        }
    }
    let ((start, start_span), (end, end_span)) = first.zip(last)?;
    let date = day.day.date;
    let is_one_waking_day = end.local() < day_after(date).to_datetime(DAWN) && start.local().date() == date;
    (awake > LONGEST_BY_THE_CLOCK && is_one_waking_day).then(|| {
        let message = format!(
            "this day runs from {} to {}{}: {} with journeys aside, and 18 h leaves too little sleep",
            start.clock(),
            end.clock_on(date),
            whose(timeline, day, group),
            spoken(awake)
        );
        Diagnostic::new(&RULE, day.day.span(), message)
            .related(start_span, "from here")
            .related(end_span, "to here")
            .help("move the first or the last item to another day")
    })
}

/// Names the group if the travellers part on this day.
fn whose(timeline: &Timeline<'_>, day: &TimedDay<'_>, group: Party) -> String {
    let travellers = &timeline.catalogue.travellers;
    let are_together = day.happening().all(|entry| entry.party == travellers.everyone());
    if are_together { String::new() } else { travellers.for_whom(group) }
}
