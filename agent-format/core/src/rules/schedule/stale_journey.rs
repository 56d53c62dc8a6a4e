use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::rules::Context;

rule! {
    /// A journey from a timetable that was looked up for another time than the plan now has. No copy shows it.
    ///
    /// Bad:
    /// ```kdl
    /// stop a Ribeira Go; stop b Foz Go
    /// route r a b transit dep="11:00" { journey at="2027-04-16T10:00" dep="2027-04-16T10:05" arr="2027-04-16T10:30"; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop a Ribeira Go; stop b Foz Go
    /// route r a b transit dep="10:00" { journey at="2027-04-16T10:00" dep="2027-04-16T10:05" arr="2027-04-16T10:30"; }
    /// ```
    RULE = "stale-journey", Schedule, Warning
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for (route, own) in context.timeline.stale_journeys() {
        let journey = &context.timeline.trip.routes[route].journeys[own];
        let message =
            format!("this journey was looked up for {}, when the plan does not take its route", journey.at);
        findings.push(
            Diagnostic::new(&RULE, journey.span(), message)
                .help("look it up again with `locate`, or remove it"),
        );
    }
}
