use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::rules::Context;
use crate::timeline::conflict::Conflict;

rule! {
    /// A local time that daylight saving skips or repeats.
    ///
    /// The other rules give such a time the benefit of both readings. A date-time with an offset has only one.
    ///
    /// Bad:
    /// ```kdl
    /// stop club "Plano B" "Dance" dep="01:30"
    /// day "2027-03-28" { stop club; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop club "Plano B" "Dance" dep="02:30"
    /// day "2027-03-28" { stop club; }
    /// ```
    RULE = "clock-change", Schedule, Warning
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for conflict in &context.timeline.conflicts {
        let Conflict::ClockChange { written, stated } = conflict else { continue };
        let time = written.strftime("%H:%M on %-d %b %Y");
        let zone = stated.moment.zone_name().unwrap_or_default();
        let (message, help) = match stated.moment.local() == *written {
            true => (
                format!("{time} comes twice in {zone}, as the clocks go back"),
                format!("say which is meant with an offset, such as \"{}\"", stated.moment),
            ),
            false => (
                format!("{time} does not exist in {zone}, as the clocks go forward"),
                format!("it is read as {}; write the time that is meant", stated.moment.clock()),
            ),
        };
        findings.push(Diagnostic::new(&RULE, stated.span, message).help(help));
    }
}
