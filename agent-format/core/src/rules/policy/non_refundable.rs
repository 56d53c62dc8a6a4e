use crate::diagnostic::{Diagnostic, Findings, Severity, rule};
use crate::model::Key;
use crate::model::record::Record;
use crate::rules::Context;

rule! {
    /// A booking that cannot be refunded.
    ///
    /// This is advice, and an error for lodging where the policy or the request has `require_refundable`.
    ///
    /// Bad:
    /// ```kdl
    /// stop hotel "Pestana Vintage" "Sleep" cat=accommodation { booking ref="PV-2041" refundable=#false; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop hotel "Pestana Vintage" "Sleep" cat=accommodation { booking ref="PV-2041" refundable=#true; }
    /// ```
    RULE = "non-refundable", Policy, Advice
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let required_by =
        context.policies().find(|(_, policy)| policy.require_refundable).map(|(whose, _)| whose);
    for subject in context.timeline.catalogue.definitions().filter(|subject| !subject.is_called_off()) {
        let Some(booking) = subject.bookings().find(|booking| booking.refundable == Some(false)) else {
            continue;
        };
        let finding = Diagnostic::new(
            &RULE,
            booking.locate(Key::Refundable),
            format!("the booking of {} cannot be refunded", subject.describe()),
        );
        findings.push(match required_by {
            Some(whose) if subject.stop().is_some_and(|stop| stop.is_accommodation()) => finding
                .severity(Severity::Error)
                .help(format!("{whose} requires refundable lodging; choose another rate or hotel")),
            _ => finding.help("be sure of the dates before paying"),
        });
    }
}
