use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::rules::Context;
use crate::timeline::conflict::Conflict;

rule! {
    /// A stated time that is before the one ahead of it.
    ///
    /// A time before 06:00, or one reached after the day's durations have passed midnight, is taken to be on
    /// the next date and is no error.
    ///
    /// Bad:
    /// ```kdl
    /// stop bolsa "Palácio da Bolsa" "Take the tour" arr="14:00"
    /// stop lunch "Taberna dos Mercadores" "Have lunch" arr="12:30"
    /// ```
    /// Good:
    /// ```kdl
    /// stop bolsa "Palácio da Bolsa" "Take the tour" arr="11:00"
    /// stop lunch "Taberna dos Mercadores" "Have lunch" arr="12:30"
    /// ```
    RULE = "time-runs-backwards", Schedule, Error
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for conflict in &context.timeline.conflicts {
        let Conflict::Backwards { previous, stated, party } = conflict else { continue };
        let date = stated.moment.local().date();
        let zone = previous.moment.zone_unless(previous.moment.offset() == stated.moment.offset());
        let message = format!(
            "{} has {} {}, but comes after {} {}{zone} of {}{}",
            stated.subject.describe(),
            stated.field,
            stated.moment.clock(),
            previous.field,
            previous.moment.clock_on(date),
            previous.subject.describe(),
            context.timeline.catalogue.travellers.for_whom(*party),
        );
        let finding = Diagnostic::new(&RULE, stated.span, message)
            .label("this is earlier")
            .related(previous.span, "than this, which comes first");
        findings.push(finding.help("correct one of the times or reorder the items; for a later date, write a date-time such as \"2027-04-17T08:00\""));
    }
}
