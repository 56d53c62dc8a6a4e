//! Mending a text's days, alone or around an edit, and judging the result. `spec/arranging.md` says what may change.

use std::collections::HashSet;

use super::choices::{self, MOST_CHOICES, dates_of_stops};
use super::mending::{Asked, Mended, Mending};
use super::needs::Facts;
use super::{Change, Ending, Engine, Outcome, Refusal, Work};
use crate::change;
use crate::check::{Checked, Checker};
use oitin_core::arrange::{ChangeKind, Conflict, Leaning, Wishes};
use oitin_core::diagnostic::wording::counted;
use oitin_core::diagnostic::{Diagnostic, Group, Notices, Severity};
use oitin_core::model::Itinerary;
use oitin_core::timeline::{Entry, TimedDay, Timeline};

/// The steps that a search may take, which is a second or two.
pub(super) const WORK: u64 = 40_000_000;
/// The same for a check that only offers the moves, and must stay quick.
const WORK_FOR_AN_OFFER: u64 = 1_500_000;
/// A longer text gets no offer, for the same reason.
const LONGEST_TEXT_FOR_AN_OFFER: usize = 200_000;
const MOST_MOVES_OFFERED: usize = 6;

fn errors(checked: &Checked) -> impl Iterator<Item = Diagnostic> {
    checked.diagnostics().filter(|finding| finding.severity == Severity::Error)
}

pub(crate) fn is_about_times(finding: &Diagnostic) -> bool {
    matches!(finding.rule.group(), Group::Schedule | Group::World)
}

/// The errors that `after` has and `before` had not, each with whether its rule now has more.
fn new_errors(before: &Checked, after: &Checked) -> impl Iterator<Item = (Diagnostic, bool)> {
    let known: HashSet<_> = errors(before).map(|it| (it.rule.name(), it.message)).collect();
    let count = |checked: &Checked, finding: &Diagnostic| {
        errors(checked).filter(|it| it.rule == finding.rule).count()
    };
    let unknown = errors(after).filter(move |it| !known.contains(&(it.rule.name(), it.message.clone())));
    unknown.map(move |finding| {
        let has_more = count(after, &finding) > count(before, &finding);
        (finding, has_more)
    })
}

/// The first date that `old` ends at a bed, and `new` does not.
fn changed_night(old: &Itinerary, new: &Itinerary) -> Option<jiff::civil::Date> {
    let [old, new] = [old, new].map(Timeline::new);
    let loses_its_bed = |(old, new): &(&TimedDay<'_>, &TimedDay<'_>)| {
        let end = old.happening().rev().find_map(Entry::last_place);
        old.beds().any(|bed| Some(bed) == end && !new.beds().any(|it| it.id == bed.id))
    };
    old.days.iter().zip(&new.days).find(loses_its_bed).map(|(old, _)| old.day.date)
}

/// An arrangement may bring no error that the trip did not have. A total that was too high may change.
fn new_fault(old: &Itinerary, before: &Checked, plan: &Mended) -> Option<String> {
    let error = new_errors(before, &plan.checked).find(|(it, has_more)| is_about_times(it) || *has_more);
    let night = || changed_night(old, &plan.trip).map(|date| format!("the night of {date} has another bed"));
    error.map(|(error, _)| error.message).or_else(night)
}

/// The warnings about its times that a plan has, by each rule that now has more.
fn new_warnings(before: &Checked, plan: &Mended) -> usize {
    let warnings = |checked: &Checked| -> Vec<&'static str> {
        checked
            .diagnostics()
            .filter(|it| it.severity == Severity::Warning && is_about_times(it))
            .map(|it| it.rule.name())
            .collect()
    };
    let mut known = warnings(before);
    warnings(&plan.checked)
        .iter()
        .filter(|rule| known.iter().position(|it| it == *rule).map(|at| known.swap_remove(at)).is_none())
        .count()
}

fn impossible(conflict: Conflict, checked: Checked) -> Outcome {
    let summary = "Impossible, so nothing changed".to_owned();
    Outcome { conflict: Some(conflict), ..Outcome::new(Ending::Impossible, summary, checked) }
}

impl Work<'_> {
    /// `map` holds what is known of the streets, if there is a map to ask.
    pub(super) fn arrange(
        self,
        wishes: &Wishes,
        mut map: Option<&mut Facts>,
        work: u64,
    ) -> Result<Outcome, Refusal> {
        let (old, before) = (self.trip()?, self.check(self.text));
        let asked = Asked { wishes, leaning: Leaning::Best, work };
        let best = match self.mend(asked, &before, &mut map)? {
            Mending::Done(best) => *best,
            Mending::Impossible(conflict, true) => return Ok(impossible(conflict, before)),
            Mending::Impossible(conflict, false) => {
                let summary = "No arrangement was found, so nothing changed".to_owned();
                return Ok(Outcome { result: Ending::GaveUp, summary, ..impossible(conflict, before) });
            }
        };
        if best.trip == old {
            let has_ideas = !wishes.fill
                && Timeline::new(&old)
                    .on_no_day()
                    .any(|it| it.stop().is_some_and(|it| !it.is_accommodation()));
            let summary = if has_ideas {
                "Nothing to mend, and ideas go onto days only with `fill`"
            } else {
                "Nothing to arrange"
            };
            let unchanged = Outcome::new(Ending::Unchanged, summary.to_owned(), before);
            return Ok(Outcome {
                changes: if wishes.fill { best.steps() } else { Vec::new() },
                notices: best.notices,
                optimal: best.is_optimal,
                ..unchanged
            });
        }
        let mut plans =
            if wishes.as_is { vec![best] } else { self.sound_plans(asked, &before, best, &mut map)? };
        if wishes.choices && wishes.choose.is_none() {
            let summary = format!("Found {}, and changed nothing", counted(plans.len(), "plan"));
            let news = Some(before.clone().since(&before));
            return Ok(Outcome {
                choices: choices::described(&plans),
                news,
                ..Outcome::new(Ending::Offered, summary, before)
            });
        }
        let number = wishes.choose.unwrap_or(1);
        if !(1..=plans.len()).contains(&number) {
            return Err(Refusal::Wrong(format!(
                "there is no choice {number}; this trip has {}",
                plans.len()
            )));
        }
        let plan = plans.swap_remove(number - 1);
        let doubt = if plan.is_optimal || number > 1 { "" } else { ", the best that was found" };
        let [placed, left] = [ChangeKind::Placed, ChangeKind::Left]
            .map(|kind| plan.changes.iter().filter(|it| it.kind == kind).count());
        let summary = match placed {
            0 => format!("Arranged with {}{doubt}", counted(plan.moves(), "move")),
            _ => format!("Placed {placed} of {}", counted(placed + left, "idea")),
        };
        let (changes, optimal) = (plan.steps(), plan.is_optimal && number == 1);
        Ok(Outcome {
            changes,
            optimal,
            notices: plan.notices,
            ..Outcome::new(Ending::Arranged, summary, plan.checked)
        })
    }

    /// The best plan in which the rules find nothing new, and then others that differ in kind, if choices are wanted.
    fn sound_plans(
        self,
        asked: Asked<'_>,
        before: &Checked,
        best: Mended,
        map: &mut Option<&mut Facts>,
    ) -> Result<Vec<Mended>, Refusal> {
        let old = self.trip()?;
        let (wants_several, fault) =
            (asked.wishes.choices || asked.wishes.choose.is_some(), new_fault(&old, before, &best));
        // Filling knows no leanings.
        if !wants_several && fault.is_none() && (asked.wishes.fill || new_warnings(before, &best) == 0) {
            return Ok(vec![best]);
        }
        let dropped = |plan: &Mended| plan.changes.iter().filter(|it| it.kind == ChangeKind::Dropped).count();
        let moved: Vec<_> = dates_of_stops(&best.trip).difference(&dates_of_stops(&old)).cloned().collect();
        let (fewest, mut plans) = (dropped(&best), vec![best]);
        for leaning in [Leaning::FewestChanges, Leaning::WholeDays, Leaning::Against(&moved)] {
            if let Mending::Done(plan) = self.mend(Asked { leaning, ..asked }, before, map)? {
                plans.extend(Some(Mended { is_optimal: false, ..*plan }).filter(|it| dropped(it) <= fewest));
            }
        }
        plans.retain(|plan| new_fault(&old, before, plan).is_none());
        plans.sort_by_cached_key(|plan| new_warnings(before, plan));
        let mut seen = HashSet::new();
        plans.retain(|plan| seen.len() < MOST_CHOICES && seen.insert(dates_of_stops(&plan.trip)));
        // One other plan is worth showing for comparison. A third must have something for it.
        if choices::described(&plans).get(2).is_some_and(|it| it.gains.is_empty()) {
            plans.pop();
        }
        fault.filter(|_| plans.is_empty()).map_or(Ok(plans), |fault| Err(Refusal::Unsound(fault)))
    }

    pub(super) fn edit(
        self,
        changes: &str,
        as_is: bool,
        map: Option<&mut Facts>,
    ) -> Result<Outcome, Refusal> {
        let old = self.trip()?;
        let mut edited = change::edit(&old, changes).map_err(Refusal::at(change::CHANGES, changes))?;
        oitin_core::journeys::drop_diverted(&old, &mut edited.trip);
        let (before, text) = (self.check(self.text), self.text_of(&edited.trip)?);
        let mut outcome = match edited.wishes(as_is) {
            Some(wishes) => Work { text: &text, ..self }.arrange(&wishes, map, WORK)?,
            None => Outcome::new(Ending::Edited, String::new(), self.check(&text)),
        };
        // Some faults are none of the days', such as a walk that is quicker than its length allows.
        let fault =
            new_errors(&before, &outcome.checked).find(|(it, has_more)| is_about_times(it) && *has_more);
        if matches!(outcome.result, Ending::Impossible | Ending::GaveUp) {
            outcome.conflict.iter_mut().for_each(|conflict| conflict.can_drop = false);
            outcome.news = Some(before.clone().since(&before));
            return Ok(Outcome { checked: before, notices: Notices::default(), ..outcome });
        }
        if let Some((fault, _)) = fault.filter(|_| !as_is) {
            let conflict = Conflict { refs: Vec::new(), message: fault.message, can_drop: false };
            return Ok(Outcome { news: Some(before.clone().since(&before)), ..impossible(conflict, before) });
        }
        let (changes, notices) = edited.report(outcome.changes, outcome.notices);
        let (result, summary) = match outcome.checked.text() == self.text {
            true => (Ending::Unchanged, "Nothing to change".to_owned()),
            false => (Ending::Edited, format!("Edited with {}", counted(changes.len(), "change"))),
        };
        let news = Some(outcome.checked.clone().grave_or_since(&before));
        Ok(Outcome { result, summary, changes, notices, news, ..outcome })
    }
}

impl Checked {
    /// The findings that arranging might mend.
    #[doc(hidden)]
    pub fn mendable(&self) -> impl Iterator<Item = Diagnostic> {
        self.diagnostics().filter(|it| {
            (is_about_times(it) || it.rule.name() == "request-mismatch") && self.fails_by(it.severity)
        })
    }

    fn has_what_arranging_mends(&self) -> bool {
        !self.passes() && self.mendable().next().is_some()
    }
}

impl Checker {
    /// [`Change::Arrange`], for a text that has no [`Engine`].
    pub fn arrange(&self, name: &str, text: &str, wishes: &Wishes) -> Result<Outcome, Refusal> {
        Engine::open(name, text, Self { fix: false, ..self.clone() }).apply(&Change::Arrange(wishes.clone()))
    }

    /// What `arrange` would do for a trip that fails, if that would mend any of it.
    pub(crate) fn offer(&self, checked: &Checked) -> Option<String> {
        if checked.text().len() > LONGEST_TEXT_FOR_AN_OFFER || !checked.has_what_arranging_mends() {
            return None;
        }
        let work = Work { checker: self, name: checked.name(), text: checked.text() };
        let asked = Asked { wishes: &Wishes::default(), leaning: Leaning::Best, work: WORK_FOR_AN_OFFER };
        let Mending::Done(arranged) = work.mend(asked, checked, &mut None).ok()? else { return None };
        let [before, after] = [checked, &arranged.checked].map(|it| it.mendable().count());
        let moves = arranged.changes.iter().filter(|it| it.is_a_move);
        let mut moves: Vec<String> = moves.map(|it| format!("{} {}", it.kind.name(), it.message)).collect();
        if moves.len() > MOST_MOVES_OFFERED {
            let rest = moves.split_off(MOST_MOVES_OFFERED).len();
            moves.push(format!("and {rest} more"));
        }
        let mended = if arranged.checked.passes() {
            "it".to_owned()
        } else {
            counted(before.saturating_sub(after), "finding")
        };
        (after < before && !moves.is_empty() && new_fault(&work.trip().ok()?, checked, &arranged).is_none())
            .then(|| format!("would mend {mended} ({})", moves.join("; ")))
    }
}
