use super::{consecutive_days, reaches};
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Key;
use crate::model::record::Record;
use crate::rules::Context;

rule! {
    /// A date that is missing between two days, and that no journey covers.
    ///
    /// Bad:
    /// ```kdl
    /// day "2027-04-16" { txt "Ribeira"; }
    /// day "2027-04-18" { txt "Foz"; }
    /// ```
    /// Good:
    /// ```kdl
    /// day "2027-04-16" { txt "Ribeira"; }
    /// day "2027-04-17" { txt "Foz"; }
    /// ```
    RULE = "day-gap", Schedule, Advice
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for (day, next) in consecutive_days(context.timeline) {
        let (Ok(first), Ok(last)) = (reaches(context.timeline, day).tomorrow(), next.day.date.yesterday())
        else {
            continue;
        };
        if first <= last {
            let message = if first == last {
                format!("no day has the date {first}")
            } else {
                format!("no day has the dates {first} to {last}")
            };
            let finding = Diagnostic::new(&RULE, next.day.locate(Key::Date), message)
                .related(day.day.locate(Key::Date), "the day before it");
            findings
                .push(finding.help("add a day for each date, even a free one, so that its night is counted"));
        }
    }
}
