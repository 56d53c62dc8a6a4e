use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::record::Record;
use crate::model::{Key, TripStatus};
use crate::rules::Context;

rule! {
    /// A trip that is `in-progress`, and so is another that is checked with it.
    ///
    /// One of the two was probably never closed. The examples assume a second file whose trip is `in-progress`.
    ///
    /// Bad:
    /// ```kdl
    /// status in-progress
    /// ```
    /// Good:
    /// ```kdl
    /// status completed
    /// ```
    RULE = "two-trips-under-way", Schedule, Warning
}

/// One text cannot show it, so the document holds this finding back until it is known to have company.
pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let trip = context.timeline.trip;
    if trip.status == Some(TripStatus::InProgress) {
        let finding =
            Diagnostic::new(&RULE, trip.locate(Key::Status), "this trip is `in-progress`, and so is another");
        findings.push(finding.help("make the `status` of one of them `completed` or `upcoming`"));
    }
}
