use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Key;
use crate::model::record::Record;
use crate::rules::Context;
use crate::timeline::conflict::Conflict;
use crate::timeline::durations::spoken;

rule! {
    /// A walk, bike, drive or transit route with no `dur` whose `arr` makes it last over 18 hours.
    ///
    /// An `arr` is the first such time after the `dep`, so one that is a little too early lands on the next day.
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
        let route = leg.route;
        let arrival = arr.clock_on(dep.local().date());
        let message = format!(
            "route {} leaves {} and so arrives {arrival}, after {}",
            quoted(&route.id),
            dep.clock(),
            spoken(*length)
        );
        let finding = Diagnostic::new(&RULE, route.locate(Key::Arr), message)
            .related(route.locate(Key::Dep), "leaves here");
        findings.push(finding.help("correct the time, or add a `dur` if it really takes that long"));
    }
}
