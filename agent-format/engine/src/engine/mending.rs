//! Asking the core for a plan until a second run would change nothing.

use super::needs::{Facts, Need};
use super::{Refusal, Step, Work};
use crate::check::Checked;
use oitin_core::arrange::{self, Change, ChangeKind, Conflict, Gauge, Leaning, Setting, Solution, Wishes};
use oitin_core::diagnostic::{Notices, Severity};
use oitin_core::model::{Item, Itinerary};

/// A plan is read again as a draft, in which our guesses have become its routes. That seldom changes it more than once.
const MOST_PASSES: usize = 8;

/// A trip that holds, and how it came about.
pub(super) struct Mended {
    pub trip: Itinerary,
    pub checked: Checked,
    pub changes: Vec<Change>,
    pub notices: Notices,
    pub gauge: Gauge,
    pub is_optimal: bool,
}

pub(super) enum Mending {
    Done(Box<Mended>),
    /// With whether that is proved.
    Impossible(Conflict, bool),
}

impl Mended {
    pub fn moves(&self) -> usize {
        self.changes.iter().filter(|it| it.is_a_move).count()
    }

    pub fn steps(&self) -> Vec<Step> {
        let step = |it: &Change| Step {
            id: Some(it.id.clone()).filter(|id| !id.is_empty()),
            ..Step::new(it.kind.name(), &it.message)
        };
        self.changes.iter().map(step).collect()
    }
}

/// Whether two trips have the same stops in the same order and at the same times, by whatever routes.
fn have_one_plan(a: &Itinerary, b: &Itinerary) -> bool {
    let stops = |trip: &Itinerary| -> Vec<Vec<Item>> {
        trip.days
            .iter()
            .map(|day| day.items.iter().filter(|it| !matches!(it, Item::Route(_))).cloned().collect())
            .collect()
    };
    a.stops == b.stops && stops(a) == stops(b)
}

/// What to ask the core.
#[derive(Clone, Copy)]
pub(super) struct Asked<'a> {
    pub wishes: &'a Wishes,
    pub leaning: Leaning<'a>,
    pub work: u64,
}

impl Work<'_> {
    /// `before` is the check of this text, and `map` holds what is known of the streets, if there is a map to ask.
    pub(super) fn mend(
        self,
        asked: Asked<'_>,
        before: &Checked,
        map: &mut Option<&mut Facts>,
    ) -> Result<Mending, Refusal> {
        let first = match self.mend_once(asked, before, map)? {
            Mending::Done(it) if it.checked.text() != self.text && asked.wishes.around.is_none() => *it,
            other => return Ok(other),
        };
        let (old, again) = (self.trip()?, Wishes { swap: Vec::new(), ..asked.wishes.clone() });
        let mut passes = vec![first];
        while let Some(last) = passes.last().filter(|_| passes.len() < MOST_PASSES) {
            let work = Work { text: last.checked.text(), ..self };
            let Mending::Done(next) =
                work.mend_once(Asked { wishes: &again, ..asked }, &last.checked, map)?
            else {
                break;
            };
            if next.trip == last.trip {
                // Only a pass that has tried to fill the days can say which ideas are left.
                if asked.wishes.fill && last.changes.iter().all(|it| it.kind != ChangeKind::Left) {
                    passes.push(*next);
                }
                break;
            }
            // Passes that go round in a circle end where it began, and a second run then comes back to the same place.
            if asked.wishes.swap.is_empty()
                && have_one_plan(&next.trip, &old)
                && before.mendable().next().is_none()
            {
                return Ok(Mending::Done(Box::new(Mended {
                    trip: old,
                    checked: before.clone(),
                    changes: Vec::new(),
                    notices: Notices::default(),
                    ..*next
                })));
            }
            if let Some(same) = passes
                .iter()
                .position(|it| have_one_plan(&it.trip, &next.trip))
                .filter(|it| it + 1 < passes.len())
            {
                passes.truncate(same + 1);
                break;
            }
            passes.push(*next);
        }
        let joined = |mut all: Mended, next: Mended| {
            all.changes.retain(|it| it.kind != ChangeKind::Left);
            all.changes.extend(next.changes);
            all.notices.extend(next.notices);
            Mended { trip: next.trip, checked: next.checked, is_optimal: false, ..all }
        };
        passes.into_iter().reduce(joined).map(|it| Mending::Done(Box::new(it))).ok_or(Refusal::Waiting)
    }

    fn mend_once(
        self,
        asked: Asked<'_>,
        before: &Checked,
        map: &mut Option<&mut Facts>,
    ) -> Result<Mending, Refusal> {
        let (document, options) = (self.document(), &self.checker.options);
        let old = document.editable().map_err(Refusal::at(self.name, self.text))?;
        let errors = before
            .diagnostics()
            .filter(|it| it.severity == Severity::Error && super::arranging::is_about_times(it));
        let faults: Vec<_> = errors.map(|finding| finding.span).collect();
        map.iter_mut().try_for_each(|facts| facts.wait_for_timetables(old))?;
        let setting = Setting {
            wishes: asked.wishes,
            leaning: asked.leaning,
            map: map.as_ref().filter(|facts| facts.sources.map).map(|facts| &facts.streets),
            timetables: map.as_ref().and_then(|facts| facts.timetables.as_deref()),
            allows: &|rule, span| document.allows(rule, span, &options.levels),
            has_comment: &|span| document.has_comment(span),
            errors: &faults,
            work: asked.work,
        };
        let mut notices = Notices::default();
        let solution =
            document.with_context(old, options, |it| arrange::arrange(it.timeline, &setting, &mut notices));
        match solution.map_err(Refusal::Wrong)? {
            Solution::Needs(journeys) => {
                map.iter_mut().for_each(|facts| facts.needs = vec![Need::Ways(journeys.clone())]);
                Err(Refusal::Waiting)
            }
            Solution::NotFound(conflict) => Ok(Mending::Impossible(conflict, false)),
            Solution::Impossible(conflict) => Ok(Mending::Impossible(conflict, true)),
            Solution::Found { trip, changes, gauge, is_optimal } => {
                // A request from another file binds the plan, and is no part of it.
                let trip = Itinerary { request: old.request.clone(), ..*trip };
                let checked = if trip == *old { before.clone() } else { self.check(&self.text_of(&trip)?) };
                Ok(Mending::Done(Box::new(Mended { trip, checked, changes, notices, gauge, is_optimal })))
            }
        }
    }
}
