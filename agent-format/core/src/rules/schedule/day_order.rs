use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Key;
use crate::model::record::Record;
use crate::rules::Context;
use crate::timeline::conflict::Conflict;

rule! {
    /// Days out of order, or one date twice in one zone.
    ///
    /// Crossing the date line eastwards may repeat a date or step back by one; give the days their own `tz`.
    ///
    /// Bad:
    /// ```kdl
    /// day "2027-04-17" { txt "Gaia"; }
    /// day "2027-04-16" { txt "Foz"; }
    /// ```
    /// Good:
    /// ```kdl
    /// day "2027-04-16" tz="Pacific/Auckland" { txt "Fly east"; }
    /// day "2027-04-16" tz="Pacific/Honolulu" { txt "Live the day again"; }
    /// ```
    RULE = "day-order", Schedule, Error
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for conflict in &context.timeline.conflicts {
        let Conflict::DayOrder { previous, day } = conflict else { continue };
        let (message, help) = match day.date == previous.date {
            true => (
                format!("{} is listed twice", day.date),
                "join the two days, or correct a date; across the date line, give each day its `tz`",
            ),
            false => (
                format!("{} is listed after {}", day.date, previous.date),
                "put the days in order, or correct the date",
            ),
        };
        findings.push(
            Diagnostic::new(&RULE, day.locate(Key::Date), message)
                .related(previous.locate(Key::Date), "the day before it")
                .help(help),
        );
    }
}
