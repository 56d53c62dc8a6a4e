//! From places and dates to days: locating, and then filling.

use super::arranging::WORK;
use super::needs::Facts;
use super::{Outcome, Refusal, Sources, Work};
use crate::locate::{Located, Lookup};
use oitin_core::arrange::Wishes;
use oitin_core::model::{Category, Itinerary, Stop};
use oitin_core::world::{Position, areas};

/// The goal of a stop of which only the map's word is known, such as "museum".
pub(crate) fn goal_of(cat: Option<Category>, kind: &str) -> String {
    let group = match cat {
        Some(Category::Food | Category::Drink) => "Restaurant",
        Some(Category::Accommodation) => "Stay",
        _ => "Sight",
    };
    let stop = Stop { goal: format!("{group}: {}", kind.to_lowercase()), ..Stop::default() };
    let says_more = stop.has_filler_goal() && !kind.is_empty() && !group.eq_ignore_ascii_case(kind);
    if says_more { stop.goal } else { group.to_owned() }
}

/// The located trip, with one zone for all of it, and with what the map says each place is.
fn settled(located: &Located) -> Itinerary {
    let mut trip = located.trip.clone();
    let mut positions = trip.stops.iter().filter_map(|stop| stop.coord.as_ref().map(Position::of));
    trip.tz = trip.tz.take().or_else(|| positions.find_map(|it| areas::zones_at(it).into_iter().next()));
    for (stop, report) in trip.stops.iter_mut().zip(&located.stops) {
        stop.tz.take_if(|zone| Some(&*zone) == trip.tz.as_ref() && report.written.contains(&"tz"));
        let kind = report
            .candidates
            .first()
            .filter(|_| !report.result.needs_a_person())
            .and_then(|it| it.kind.as_deref());
        if let Some(kind) = kind.filter(|_| stop.goal == "Sight") {
            stop.goal = goal_of(stop.cat, kind);
        }
    }
    trip
}

impl Work<'_> {
    pub(super) fn plan(self, sources: Sources, facts: &mut Facts) -> Result<Outcome, Refusal> {
        let located = facts.locate_once(&self.trip()?, &Default::default(), sources)?;
        let trip = settled(&located);
        // A pin that the traveller saved is trusted, even if the map has a namesake elsewhere.
        let doubts = trip.stops.iter().zip(&located.stops).filter(|(stop, report)| {
            let is_gone =
                report.result == Lookup::Conflict && report.candidates.iter().any(|it| it.closed_for_good);
            is_gone || (report.result.needs_a_person() && stop.coord.is_none())
        });
        let in_doubt: Vec<String> = doubts.map(|(stop, _)| stop.id.to_string()).collect();
        let (text, wishes) = (self.text_of(&trip)?, Wishes { fill: true, in_doubt, ..Wishes::default() });
        let mut outcome = Work { text: &text, ..self }.arrange(&wishes, Some(facts), WORK)?;
        for doubt in located.steps().into_iter().filter(|step| step.kind != Lookup::Found.name()) {
            let name = doubt
                .id
                .as_deref()
                .and_then(|id| trip.stop(id))
                .map(|it| oitin_core::words::plain(&it.name))
                .unwrap_or_default();
            outcome.changes.retain(|step| step.id != doubt.id || step.kind != "left");
            outcome.changes.push(super::Step { message: format!("{name}: {}", doubt.message), ..doubt });
        }
        // Every route is new, and the days show them.
        outcome.changes.retain(|step| {
            !matches!(step.kind.as_str(), "added" | "estimated") || !located.trip.routes.is_empty()
        });
        let unplaced = trip
            .stops
            .iter()
            .filter(|it| it.coord.is_none() && !wishes.in_doubt.iter().any(|id| id == it.id.as_str()))
            .count();
        if unplaced > 0 {
            let places = oitin_core::diagnostic::wording::counted(unplaced, "place");
            outcome.notices.push(format!(
                "there is no map of {places}, so their hours are unchecked and the ways to them are guesses"
            ));
        }
        Ok(Outcome { lookups: located.stops, ..outcome })
    }
}
