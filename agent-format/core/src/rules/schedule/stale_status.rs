use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::record::Record;
use crate::model::{Key, Status, TripStatus};
use crate::rules::Context;
use crate::timeline::clock::day_after;

rule! {
    /// A `status` that the dates contradict.
    ///
    /// The rule needs today's date, which `--today` gives. It allows a day either way, as the date depends on where
    /// one is. The examples assume `--today=2027-01-05`.
    ///
    /// Bad:
    /// ```kdl
    /// status completed
    /// day "2027-04-16" { txt "Ribeira"; }
    /// ```
    /// Good:
    /// ```kdl
    /// status upcoming
    /// day "2027-04-16" { txt "Ribeira"; }
    /// ```
    RULE = "stale-status", Schedule, Advice
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let trip = context.timeline.trip;
    let dates = || trip.days.iter().map(|day| day.date);
    let Some((today, (first, last))) = context.today.zip(dates().min().zip(dates().max())) else { return };
    if trip.days.iter().any(|day| day.is_unknown(Key::Date)) {
        return;
    }
    let tomorrow = day_after(today);
    let (fitting, fact) = match today {
        _ if today > last => (TripStatus::Completed, format!("ended on {last}")),
        _ if today < first => (TripStatus::Upcoming, format!("starts on {first}")),
        _ => (TripStatus::InProgress, format!("runs from {first} to {last}")),
    };
    let is_wrong = |status: &TripStatus| match status {
        TripStatus::Upcoming => today > first,
        TripStatus::InProgress => tomorrow < first || today > last,
        TripStatus::Completed => tomorrow < last,
    };
    if let Some(status) = trip.status.filter(is_wrong) {
        let message = format!("the trip is `{status}`, but it {fact}, and today is {today}");
        findings.push(
            Diagnostic::new(&RULE, trip.locate(Key::Status), message)
                .help(format!("make its `status` `{fitting}`, or correct its dates")),
        );
    }
    let mut seen = std::collections::HashSet::new();
    for (day, entry) in context.timeline.entries() {
        let subject = entry.subject;
        if subject.status() == Some(Status::Done) && seen.insert(subject.key()) && day.day.date > tomorrow {
            let message = format!(
                "{} is `done`, but it is on {}, and today is {today}",
                subject.describe(),
                day.day.date
            );
            findings.push(
                Diagnostic::new(&RULE, entry.locate(Key::Status), message)
                    .help("remove its `status`, or move it"),
            );
        }
    }
}
