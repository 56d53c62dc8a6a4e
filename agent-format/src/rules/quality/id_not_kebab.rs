use std::collections::HashMap;

use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Edit, Span, rule};
use crate::model::record::{Literal, Record};
use crate::model::{Id, Item, ItemKind, Itinerary, Key};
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

pub(crate) fn check(context: &Context<'_>, findings: &mut Vec<Diagnostic>) {
    let trip = context.timeline.trip;
    check_kind(
        context,
        ItemKind::Stop,
        trip.stops.iter().map(|stop| (&stop.id, stop.locate(Key::Id))).collect(),
        findings,
    );
    check_kind(
        context,
        ItemKind::Route,
        trip.routes.iter().map(|route| (&route.id, route.locate(Key::Id))).collect(),
        findings,
    );
}

fn check_kind(context: &Context<'_>, kind: ItemKind, ids: Vec<(&Id, Span)>, findings: &mut Vec<Diagnostic>) {
    let is_wrong = |id: &Id| !id.as_str().is_empty() && !id.is_kebab();
    if !ids.iter().any(|(id, _)| is_wrong(id)) {
        return;
    }
    let references = references(context.timeline.trip, kind);
    let mut claims: HashMap<Option<Id>, usize> = HashMap::new();
    ids.iter().for_each(|(id, _)| *claims.entry(Id::kebab(id.as_str())).or_default() += 1);
    for (id, span) in ids.into_iter().filter(|(id, _)| is_wrong(id)) {
        let finding = Diagnostic::new(&RULE, span, format!("the id {} is not kebab-case", quoted(id)));
        let renamed = Id::kebab(id.as_str());
        findings.push(match (&renamed, context.source) {
            (None, _) => finding.help("use lower-case Latin letters and digits, with hyphens between words"),
            (Some(new), _) if claims[&renamed] > 1 => {
                finding.help(format!("{} is taken, so choose another id in that style", quoted(new)))
            }
            // A reference in a part that could not be read would be left behind.
            (Some(new), Some((text, dialect)))
                if !context.maybe_used.contains(id.as_str())
                    && !context.timeline.catalogue.has_unread_references =>
            {
                let spans = references.get(id).into_iter().flatten().chain([&span]);
                let edits = spans.map(|span| {
                    Edit::new(*span, quote::in_style_of(span.of(text), &Literal::text(new.as_str()), dialect))
                });
                finding.fix(format!("rename it to {}, with its references", quoted(new)), edits.collect())
            }
            (Some(new), _) => finding.help(format!("rename it to {}, with its references", quoted(new))),
        });
    }
}

fn references(trip: &Itinerary, kind: ItemKind) -> HashMap<&Id, Vec<Span>> {
    let ends = trip
        .routes
        .iter()
        .filter(|_| kind == ItemKind::Stop)
        .flat_map(|route| [(&route.from, route.locate(Key::From)), (&route.to, route.locate(Key::To))]);
    let items = trip
        .days
        .iter()
        .flat_map(|day| &day.items)
        .flat_map(Item::flattened)
        .filter(|item| item.kind() == kind);
    let mut references: HashMap<&Id, Vec<Span>> = HashMap::new();
    for (id, span) in
        ends.chain(items.filter_map(Item::listing).map(|listing| (&listing.id, listing.locate(Key::Ref))))
    {
        references.entry(id).or_default().push(span);
    }
    references
}
