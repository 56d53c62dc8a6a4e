//! The format's checks that span records: ids, references and picks.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::Reader;
use crate::diagnostic::format_rules::{DUPLICATE_ID, IMPOSSIBLE_PICK, UNKNOWN_REF};
use crate::diagnostic::wording::{counted, nearest, quoted};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::record::Record;
use crate::model::{Flex, Id, Item, Itinerary, Key};

/// How many ids one document may be searched through for suggestions, in all.
const SEARCH_BUDGET: usize = 300_000;

struct Catalogue<'a> {
    noun: &'static str,
    /// In the order of the file, so that suggestions do not depend on hashing.
    ids: Vec<&'a str>,
    spans: HashMap<&'a str, Span>,
    /// False if an id could not be read, so that any reference may be to it.
    is_complete: bool,
}

impl Reader<'_> {
    pub(super) fn check_references(&mut self, trip: &Itinerary) {
        let has_days = !trip.days.is_empty();
        let is_cut = |list: Key| trip.is_unknown(list) && (!has_days || trip.span_of(list.name()).is_none());
        let stops = self.catalogue(
            "stop",
            trip.stops.iter().map(|stop| (&stop.id, stop.locate(Key::Id))),
            !is_cut(Key::Stop),
        );
        let routes = self.catalogue(
            "route",
            trip.routes.iter().map(|route| (&route.id, route.locate(Key::Id))),
            !is_cut(Key::Route),
        );
        let mut budget = SEARCH_BUDGET;
        let mut check =
            |reader: &mut Self, id: &Id, span: Span, wanted: &Catalogue<'_>, other: &Catalogue<'_>| {
                let id = id.as_str();
                if !id.is_empty()
                    && !wanted.spans.contains_key(id)
                    && wanted.is_complete
                    && !reader.unread.contains(id)
                {
                    let may_search = budget >= wanted.ids.len();
                    budget = budget.saturating_sub(wanted.ids.len());
                    return Some(unknown_ref(reader, id, span, wanted, other, may_search));
                }
                None
            };
        let mut mistakes = Vec::new();
        for route in &trip.routes {
            mistakes.extend(check(self, &route.from, route.locate(Key::From), &stops, &routes));
            mistakes.extend(check(self, &route.to, route.locate(Key::To), &stops, &routes));
        }
        for item in trip.days.iter().flat_map(|day| &day.items) {
            if let Item::Flex(flex) = item {
                self.check_pick(flex);
            }
            for item in item.flattened() {
                let (wanted, other) =
                    if matches!(item, Item::Route(_)) { (&routes, &stops) } else { (&stops, &routes) };
                mistakes.extend(
                    item.listing().and_then(|listing| {
                        check(self, &listing.id, listing.locate(Key::Ref), wanted, other)
                    }),
                );
            }
        }
        for (finding, meant) in mistakes {
            self.report(finding);
            self.unread.extend(meant);
        }
    }

    fn catalogue<'t>(
        &mut self,
        noun: &'static str,
        ids: impl Iterator<Item = (&'t Id, Span)>,
        is_complete: bool,
    ) -> Catalogue<'t> {
        let mut catalogue = Catalogue { noun, ids: Vec::new(), spans: HashMap::new(), is_complete };
        for (id, span) in ids {
            match catalogue.spans.entry(id.as_str()) {
                _ if id.as_str().is_empty() => catalogue.is_complete = false,
                Entry::Occupied(first) => self.report(
                    Diagnostic::new(&DUPLICATE_ID, span, format!("two {noun}s have the id {}", quoted(id)))
                        .label("used again")
                        .related(*first.get(), "first used here")
                        .help("give one of them another id, or remove it if they are the same"),
                ),
                Entry::Vacant(vacant) => {
                    vacant.insert(span);
                    catalogue.ids.push(id.as_str());
                }
            }
        }
        catalogue
    }

    fn check_pick(&mut self, flex: &Flex) {
        let pick = flex.pick.get();
        let options = flex.options.len();
        if pick > options && !flex.is_unknown(Key::Option) {
            let message = format!(
                "the traveller is to pick {pick}, but this flex block has {}",
                counted(options, "option")
            );
            self.report(
                Diagnostic::new(&IMPOSSIBLE_PICK, flex.locate(Key::Pick), message)
                    .help(format!("add options, or lower `pick` to {options}")),
            );
        }
    }
}

/// The finding, and the id that was probably meant.
fn unknown_ref(
    reader: &Reader<'_>,
    id: &str,
    span: Span,
    wanted: &Catalogue<'_>,
    other: &Catalogue<'_>,
    may_search: bool,
) -> (Diagnostic, Option<String>) {
    let noun = wanted.noun;
    if let Some(&definition) = other.spans.get(id) {
        let finding =
            Diagnostic::new(&UNKNOWN_REF, span, format!("{} is a {}, not a {noun}", quoted(id), other.noun))
                .related(definition, format!("the {} is defined here", other.noun))
                .help(format!("list it as a {}, or name a {noun} here", other.noun));
        return (finding, Some(id.to_owned()));
    }
    let finding = Diagnostic::new(&UNKNOWN_REF, span, format!("no {noun} has the id {}", quoted(id)));
    let ids = || wanted.ids.iter().copied().take(if may_search { usize::MAX } else { 0 });
    let mut overlapping =
        ids().filter(|known| known.len().min(id.len()) > 3 && (known.contains(id) || id.contains(known)));
    let only_overlapping = || match (overlapping.next(), overlapping.next()) {
        (only, None) => only,
        _ => None,
    };
    match nearest(id, ids()).or_else(only_overlapping) {
        Some(meant) => {
            let finding = finding
                .related(wanted.spans[meant], "a similar id")
                .help(format!("did you mean {}?", quoted(meant)))
                .suggest(reader.written_at(span, meant));
            (finding, Some(meant.to_owned()))
        }
        None if (1..=8).contains(&wanted.ids.len()) => {
            let known: Vec<String> = wanted.ids.iter().map(quoted).collect();
            (finding.help(format!("define it, or use one of {}", known.join(", "))), None)
        }
        None => (finding.help(format!("define that {noun}, or use the id of one that is defined")), None),
    }
}
