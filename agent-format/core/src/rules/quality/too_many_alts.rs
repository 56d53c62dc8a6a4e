use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::rules::Context;

rule! {
    /// A stop with more than three alternatives.
    ///
    /// Bad:
    /// ```kdl
    /// stop lunch "Café Santiago" "Eat a francesinha" {
    ///   alt "Brasão" "Book ahead"; alt "Gazela" "Eat faster"; alt "Yuko" "Sit longer"; alt "Lado B" "Queue less"
    /// }
    /// ```
    /// Good:
    /// ```kdl
    /// stop lunch "Café Santiago" "Eat a francesinha" { alt "Brasão" "Book ahead"; alt "Lado B" "Queue less"; }
    /// ```
    RULE = "too-many-alts", Quality, Warning
}

const MOST_ALTS: usize = 3;

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for stop in &context.timeline.trip.stops {
        if let Some(extra) = stop.alts.get(MOST_ALTS) {
            let finding = Diagnostic::new(
                &RULE,
                extra.span(),
                format!("stop {} has {} alternatives", quoted(&stop.id), stop.alts.len()),
            );
            findings.push(
                finding.label("the fourth").related(stop.span(), "of this stop").help("keep the best three"),
            );
        }
    }
}
