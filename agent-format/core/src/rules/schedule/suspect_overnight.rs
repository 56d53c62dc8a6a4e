use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::rules::Context;
use crate::timeline::clock::ONE_DAY;
use crate::timeline::conflict::Conflict;
use crate::timeline::durations::spoken;

rule! {
    /// A journey that lasts about a day longer than it should.
    ///
    /// An `arr` is the first such time after the `dep`, so one that is a little too early lands on the next day. A
    /// date may be out by one too. The rule finds a walk, bike, drive or transit route of over 18 hours, and any
    /// journey that takes 20 hours more than its distance or its `min` needs. A `max` says that the length is meant.
    ///
    /// Bad:
    /// ```kdl
    /// stop hotel "Hotel" "Check out"; stop opo "Porto Airport" "Fly home"
    /// route taxi hotel opo drive dep="08:45" arr="08:15"
    /// ```
    /// Good:
    /// ```kdl
    /// stop hotel "Hotel" "Check out"; stop opo "Porto Airport" "Fly home"
    /// route taxi hotel opo drive dep="08:45" arr="09:15"
    /// ```
    RULE = "suspect-overnight", Schedule, Warning
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for conflict in &context.timeline.conflicts {
        let Conflict::SuspectOvernight { leg, dep, arr, length } = conflict else { continue };
        let distance =
            context.timeline.catalogue.km(*leg).map(|km| format!(" for {km:.0} km")).unwrap_or_default();
        let message = format!(
            "route {} leaves {} and so arrives {}, after {}{distance}",
            quoted(&leg.route.id),
            dep.moment.clock(),
            arr.moment.clock_on(dep.moment.local().date()),
            spoken(*length)
        );
        let mend = if *length > ONE_DAY {
            format!("a day earlier it would take {}; correct the date", spoken(*length - ONE_DAY))
        } else {
            "correct the time".to_owned()
        };
        let finding = Diagnostic::new(&RULE, arr.span, message).related(dep.span, "leaves here");
        findings.push(finding.help(mend));
    }
}
