use std::collections::HashMap;

use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Edit, Findings, Span, rule};
use crate::model::record::Literal;
use crate::model::{Id, IdKind, Mention};
use crate::rules::Context;
use crate::syntax::quote;

rule! {
    /// An id that is not kebab-case.
    ///
    /// An id is lower-case ASCII letters and digits, with single hyphens between words. `--fix` renames it
    /// together with its references, unless two ids would then be the same.
    ///
    /// Bad:
    /// ```kdl
    /// stop livrariaLello "Livraria Lello" "See the staircase"
    /// ```
    /// Good:
    /// ```kdl
    /// stop livraria-lello "Livraria Lello" "See the staircase"
    /// ```
    RULE = "id-not-kebab", Quality, Error
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let trip = context.timeline.trip;
    let is_wrong = |id: &Id| !id.as_str().is_empty() && !id.is_kebab();
    if !trip.definitions().any(|definition| is_wrong(definition.id)) {
        return;
    }
    let mut references: HashMap<(IdKind, &Id), Vec<Span>> = HashMap::new();
    for reference in trip.references() {
        references.entry((reference.kind, reference.id)).or_default().push(reference.span);
    }
    let mut claims: HashMap<(IdKind, Option<Id>), usize> = HashMap::new();
    for definition in trip.definitions() {
        *claims.entry((definition.kind, Id::kebab(definition.id.as_str()))).or_default() += 1;
    }
    for Mention { kind, id, span } in trip.definitions().filter(|definition| is_wrong(definition.id)) {
        let finding = Diagnostic::new(&RULE, span, format!("the id {} is not kebab-case", quoted(id)));
        let Some(new) = Id::kebab(id.as_str()) else {
            findings
                .push(finding.help("use lower-case Latin letters and digits, with hyphens between words"));
            continue;
        };
        if claims[&(kind, Some(new.clone()))] > 1 {
            findings
                .push(finding.help(format!("{} is taken, so choose another id in that style", quoted(&new))));
            continue;
        }
        let title = format!("rename it to {}, with its references", quoted(&new));
        // A reference in a part that could not be read would be left behind.
        let may_miss_one =
            context.maybe_used.contains(id.as_str()) || context.timeline.catalogue.has_unread_references;
        findings.push(match context.source {
            Some((text, dialect)) if !may_miss_one => {
                let spans = references.get(&(kind, id)).into_iter().flatten().chain([&span]);
                let edits = spans.map(|span| {
                    Edit::new(*span, quote::in_style_of(span.of(text), &Literal::text(new.as_str()), dialect))
                });
                finding.fix(title, edits.collect())
            }
            _ => finding.help(title),
        });
    }
}
