use super::asked::Review;
use crate::diagnostic::{Findings, rule};
use crate::rules::Context;

rule! {
    /// A plan that is not what its `request`, or that of `--request`, asks for.
    ///
    /// [Requests](requests.md) says what each field is held to, and how places are matched.
    ///
    /// Bad:
    /// ```kdl
    /// request { must "Livraria Lello"; }
    /// stop bolsa "Palácio da Bolsa" "See the Arab Room"
    /// ```
    /// Good:
    /// ```kdl
    /// request { must "Livraria Lello"; }
    /// stop lello "Lello bookshop" "See the staircase"
    /// ```
    RULE = "request-mismatch", Policy, Error
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    findings.extend(Review::of(context).breaches);
}

/// What was asked for, and the plan says too little about.
pub(crate) fn gaps(context: &Context<'_>) -> Vec<String> {
    Review::of(context).gaps
}
