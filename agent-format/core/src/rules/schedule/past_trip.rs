use crate::diagnostic::wording::counted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::record::Record;
use crate::model::{Key, TripStatus};
use crate::rules::Context;

rule! {
    /// A plan that is already over.
    ///
    /// A model often takes the year from its training. The rule needs today's date, which `--today` gives, and
    /// skips a trip whose `status` is `completed`. The examples assume `--today=2027-01-05`.
    ///
    /// Bad:
    /// ```kdl
    /// day "2025-04-16" { txt "Ribeira"; }
    /// ```
    /// Good:
    /// ```kdl
    /// day "2027-04-16" { txt "Ribeira"; }
    /// ```
    RULE = "past-trip", Schedule, Warning
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let trip = context.timeline.trip;
    let Some(today) = context.today.filter(|_| !trip.has_stand_in_day() || trip.days.len() > 1) else {
        return;
    };
    if trip.status == Some(TripStatus::Completed) || trip.days.iter().any(|day| day.is_unknown(Key::Date)) {
        return;
    }
    let Some(last) = trip.days.iter().max_by_key(|day| day.date).filter(|last| last.date < today) else {
        return;
    };
    let days = (today - last.date).get_days().unsigned_abs() as usize;
    let message = format!("the trip ended on {}, {} before today, {today}", last.date, counted(days, "day"));
    let help = format!(
        "move it to dates from {today} on and check the weekdays again, or set its `status` to `completed`"
    );
    findings.push(Diagnostic::new(&RULE, last.locate(Key::Date), message).help(help));
}
