//! What a change did, in a traveller's words.

use serde::Serialize;

use super::trip_of;
use crate::engine::{Choice, Ending, Outcome, Step};
use crate::locate::{self, Lookup};
use crate::traveller::Glossary;
use oitin_core::model::Itinerary;
use oitin_core::words::plain;

const MOST_CANDIDATES: usize = 5;

/// A stop that the map leaves in doubt.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(in crate::embed) struct Doubt {
    id: String,
    message: String,
    /// What it could be: each place's id on the map, and its description.
    places: Vec<[String; 2]>,
}

/// A new draft, and what was done to get it.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Report {
    pub(super) text: String,
    pub(super) summary: String,
    pub(super) lines: Vec<String>,
    /// What follows from the lines, such as the ways between the stops.
    pub(super) details: Vec<String>,
    pub(super) notices: Vec<String>,
    /// The ids of the stops that changed.
    pub(super) touched: Vec<String>,
    pub(super) choices: Vec<Choice>,
    pub(super) doubts: Vec<Doubt>,
    /// Whether the days cannot hold it, so that nothing changed.
    pub(super) is_refused: bool,
    /// Whether it could be done with the option `drop`.
    pub(super) can_drop: bool,
    /// The same for `as_is`.
    pub(super) can_force: bool,
    /// Whether the option `refresh` would take a fact from the map in place of the trip's.
    pub(super) can_refresh: bool,
}

fn line(step: &Step, glossary: &Glossary) -> String {
    format!("{} · {}", glossary.sentence(&step.kind.replace('-', " ")), glossary.sentence(&step.message))
}

fn doubt(report: &locate::Report, trip: &Itinerary, glossary: &Glossary) -> Option<Doubt> {
    let name = plain(&trip.stop(&report.id)?.name);
    let message = match (report.result, report.candidates.is_empty()) {
        (Lookup::Ambiguous, _) => format!("Which place is {name}?"),
        (Lookup::NotFound, true) => format!("The map has no {name}. It may lie outside it, or be unmapped."),
        (Lookup::NotFound, false) => format!("The map has no {name}. Is it one of these?"),
        (Lookup::Conflict, _) => format!("{name}: {}", glossary.sentence(&report.message)),
        _ => return None,
    };
    let open = report.candidates.iter().filter(|it| !it.closed_for_good).take(MOST_CANDIDATES);
    let places = open.map(|it| [it.place_id.clone(), plain(&it.to_string())]).collect();
    Some(Doubt { id: report.id.clone(), message, places })
}

impl Report {
    pub(super) fn of(outcome: &Outcome, old: &Itinerary) -> Self {
        let text = outcome.checked.text();
        let new = trip_of(text);
        let glossary = Glossary::of([old, &new]);
        let doubts: Vec<Doubt> = outcome.lookups.iter().filter_map(|it| doubt(it, &new, &glossary)).collect();
        let is_a_doubt = |step: &&Step| doubts.iter().any(|it| step.id.as_ref() == Some(&it.id));
        let is_a_detail = |step: &&Step| {
            let is_of_a_way = step.id.as_deref().is_some_and(|id| glossary.is_only_a_route(id));
            step.kind == Lookup::Found.name()
                || (is_of_a_way && ["added", "removed", "estimated"].contains(&&*step.kind))
        };
        let (details, mut steps): (Vec<&Step>, Vec<&Step>) = outcome.changes.iter().partition(is_a_detail);
        steps.retain(|step| !is_a_doubt(step));
        let differs = |it: &&locate::Report| it.message.contains("--refresh");
        let other_hours = outcome.lookups.iter().filter(differs).filter(|it| !it.result.needs_a_person());
        let in_words = |choice: &Choice| {
            let steps = choice.changes.iter().filter(|step| !is_a_detail(step));
            let changes = steps.map(|it| Step { message: glossary.sentence(&it.message), ..it.clone() });
            Choice { changes: changes.collect(), ..choice.clone() }
        };
        let conflict = outcome.conflict.as_ref();
        let is_refused = matches!(outcome.result, Ending::Impossible | Ending::GaveUp);
        let summary = match outcome.result {
            Ending::Edited => "What changed".to_owned(),
            _ => outcome.summary.replace(", the best that was found", ""),
        };
        let reasons = conflict.map(|it| &it.message).into_iter().chain(other_hours.map(|it| &it.message));
        Self {
            text: text.to_owned(),
            summary: if is_refused {
                "That does not fit, so nothing changed".to_owned()
            } else {
                glossary.sentence(&summary)
            },
            lines: steps
                .iter()
                .map(|it| line(it, &glossary))
                .chain(reasons.map(|it| glossary.sentence(it)))
                .collect(),
            details: details.iter().map(|it| line(it, &glossary)).collect(),
            notices: glossary.notices(&outcome.notices),
            touched: steps.iter().filter_map(|it| it.id.clone()).collect(),
            choices: outcome.choices.iter().map(in_words).collect(),
            is_refused,
            can_drop: conflict.is_some_and(|it| it.can_drop),
            can_force: false,
            can_refresh: outcome.lookups.iter().any(|it| differs(&it)),
            doubts,
        }
    }
}
