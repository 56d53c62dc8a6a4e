//! On the day, a stop that fits nowhere gives way to one of its own alternatives.

use super::arranging::WORK;
use super::needs::Facts;
use super::{Ending, Outcome, Refusal, Work};
use crate::change;
use oitin_core::arrange::{Wishes, is_outdoors};
use oitin_core::diagnostic::Notices;
use oitin_core::model::{Alt, Itinerary, Stop};
use oitin_core::timeline::{Subject, Timeline};

/// Each is a search of its own.
const MOST_TRIED: usize = 16;

/// The changes by which an alternative could take the place of one of these stops.
fn replacements(trip: &Itinerary, ids: &[String], wishes: &Wishes) -> Vec<String> {
    let timeline = Timeline::new(trip);
    let is_dry = |stop: &Stop, alt: &Alt| {
        let as_a_stop = Stop { cat: alt.cat, ..Stop::new(stop.id.clone(), &alt.name, &alt.goal) };
        wishes.rain.is_empty() || !is_outdoors(&timeline, &as_a_stop)
    };
    let is_free =
        |stop: &&Stop| !Subject::Stop(stop).is_promised() && wishes.at.as_deref() != Some(stop.id.as_str());
    // A listing in the past would change with the others.
    let stops = ids
        .iter()
        .filter_map(|id| trip.stop(id))
        .filter(is_free)
        .filter(|it| timeline.catalogue.listings(it).len() == 1);
    let alts =
        stops.flat_map(|stop| stop.alts.iter().filter(|alt| is_dry(stop, alt)).map(move |alt| (stop, alt)));
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    alts.map(|(stop, alt)| format!("replace {} alt={}", quoted(stop.id.as_str()), quoted(&alt.name)))
        .collect()
}

impl Work<'_> {
    pub(super) fn arrange_on_the_day(
        self,
        wishes: &Wishes,
        mut map: Option<&mut Facts>,
    ) -> Result<Outcome, Refusal> {
        if wishes.now.is_none() && wishes.rain.is_empty() {
            return self.arrange(wishes, map, WORK);
        }
        let (trip, keeping) = (self.trip()?, Wishes { drop: false, ..wishes.clone() });
        let first = self.arrange(&keeping, map.as_deref_mut(), WORK)?;
        let Some(conflict) = &first.conflict else { return Ok(first) };
        let with = |changes: &[String], wishes: &Wishes, map: Option<&mut Facts>| {
            let edited = change::edit(&trip, &changes.join("\n")).map_err(Refusal::wrong)?;
            let cut_off = edited.wishes(false).map(|it| it.cut_off).unwrap_or_default();
            let outcome = Work { text: &self.text_of(&edited.trip)?, ..self }.arrange(
                &Wishes { cut_off, ..wishes.clone() },
                map,
                WORK,
            )?;
            let (steps, notices) = edited.report(outcome.changes.clone(), outcome.notices.clone());
            Ok::<_, Refusal>(Outcome { changes: steps, notices, ..outcome })
        };
        // An alternative is kept if it ends the conflict that its stop was in. Another conflict may follow.
        let (mut taken, mut open, mut refs) =
            (Vec::new(), replacements(&trip, &conflict.refs, wishes), conflict.refs.clone());
        open.reverse();
        let mut found = None;
        for _ in 0..MOST_TRIED {
            let Some(change) = open.pop() else { break };
            let outcome =
                with(&[taken.clone(), vec![change.clone()]].concat(), &keeping, map.as_deref_mut())?;
            let Some(conflict) = &outcome.conflict else {
                found = Some(outcome);
                break;
            };
            if conflict.refs.iter().all(|id| !refs.contains(id) && trip.stop(id).is_some()) {
                taken.push(change);
                (open, refs) = (
                    replacements(&trip, &conflict.refs, wishes).into_iter().rev().collect(),
                    conflict.refs.clone(),
                );
            }
        }
        let outcome = match found {
            Some(outcome) => outcome,
            None if wishes.drop && taken.is_empty() => return self.arrange(wishes, map, WORK),
            None if taken.is_empty() => return Ok(first),
            None => with(&taken, wishes, map)?,
        };
        Ok(match outcome.result {
            Ending::Arranged | Ending::Unchanged => Outcome {
                result: Ending::Arranged,
                summary: "Arranged, with an alternative stepping in".to_owned(),
                optimal: false,
                ..outcome
            },
            Ending::Offered => Outcome { checked: first.checked, changes: Vec::new(), ..outcome },
            _ => Outcome {
                checked: first.checked,
                changes: Vec::new(),
                notices: Notices::default(),
                ..outcome
            },
        })
    }
}
