use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::{Id, Key};
use crate::rules::Context;
use crate::timeline::Subject;

rule! {
    /// A stop or a route with no `note`.
    ///
    /// The note is what makes a plan usable on the day: which gate, what to book, when it closes. A booking that was
    /// imported, and so has an `origin`, needs none, and nor do its ends.
    ///
    /// Bad:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase"
    /// ```
    /// Good:
    /// ```kdl
    /// stop lello "Livraria Lello" "See the staircase" note="Buy the 09:30 slot online."
    /// ```
    RULE = "missing-note", Quality, Error
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let imported = context.timeline.trip.routes.iter().filter(|route| route.origin.is_some());
    let ends: HashSet<&Id> = imported.flat_map(|route| [&route.from, &route.to]).collect();
    let is_planned =
        |it: &Subject<'_>| it.origin().is_none() && !it.stop().is_some_and(|stop| ends.contains(&stop.id));
    for subject in context.timeline.catalogue.definitions().filter(is_planned) {
        let Some(record) = subject.record().filter(|record| !record.is_unknown(Key::Note)) else { continue };
        if subject.note().is_none_or(|note| note.trim().is_empty()) {
            let tip = if subject.leg().is_some() {
                "the line to take, where to board, what to watch for"
            } else {
                "what to book, when to go, what to order"
            };
            let finding =
                Diagnostic::new(&RULE, record.spans().head, format!("{} has no note", subject.describe()));
            findings.push(finding.help(format!("add a `note` with one concrete tip: {tip}")));
        }
    }
}
