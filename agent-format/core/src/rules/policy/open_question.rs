use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::rules::Context;
use crate::timeline::questions::question;

rule! {
    /// A booking that leaves something to find out.
    ///
    /// Its status is unknown; or it is confirmed and has no reference, no time or, for a stop that is not a
    /// station or airport, no address; or one of its values has a `?` from a doubtful scan. A confirmed item
    /// that is neither lodging nor has a `booking`, such as a meeting, needs no reference. `show` and the
    /// internal Markdown and page list these questions.
    ///
    /// Bad:
    /// ```kdl
    /// stop dinner "Cantinho do Avillez" "Have dinner" status=confirmed { booking ref="?CA77?"; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop dinner "Cantinho do Avillez" "Have dinner" status=confirmed arr="20:00" addr="Rua Mouzinho 166" {
    ///   booking ref="CA7731"
    /// }
    /// ```
    RULE = "open-question", Policy, Advice
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for subject in context.timeline.catalogue.definitions() {
        if let Some((question, record)) = question(subject).zip(subject.record()) {
            let finding =
                Diagnostic::new(&RULE, record.spans().head, format!("{}: {question}", subject.describe()));
            findings.push(finding.help("check it against the confirmation before leaving"));
        }
    }
}
