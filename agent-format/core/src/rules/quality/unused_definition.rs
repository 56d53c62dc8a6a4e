use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::{Id, IdKind, Key};
use crate::rules::Context;

rule! {
    /// A route that no day uses, or a stop that no day or route uses.
    ///
    /// It shows in no timeline or export, so it was probably meant to be in a day.
    ///
    /// Bad:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase"
    /// day "2027-04-16" { txt "Browse the bookshops"; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase"
    /// day "2027-04-16" { stop lello; }
    /// ```
    RULE = "unused-definition", Quality, Warning
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let trip = context.timeline.trip;
    let catalogue = &context.timeline.catalogue;
    if catalogue.has_unread_references {
        return;
    }
    let used: HashSet<(IdKind, &Id)> =
        trip.references().map(|reference| (reference.kind, reference.id)).collect();
    for subject in catalogue.definitions() {
        let (Some(id), Some(record)) = (subject.id(), subject.record()) else { continue };
        let (kind, users) =
            if subject.leg().is_some() { (IdKind::Route, "day") } else { (IdKind::Stop, "day or route") };
        if !used.contains(&(kind, id))
            && !record.is_unknown(Key::Id)
            && !context.maybe_used.contains(id.as_str())
        {
            let finding = Diagnostic::new(
                &RULE,
                record.spans().head,
                format!("no {users} uses {}", subject.describe()),
            );
            let by_filling = if kind == IdKind::Stop { "; or let `arrange` fill the days" } else { "" };
            findings
                .push(finding.help(format!("list it in a day or a flex block, or remove it{by_filling}")));
        }
    }
}
