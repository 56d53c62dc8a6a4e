//! Mending a text's days, alone or around an edit, and judging the result. `spec/arranging.md` says what may change.

use std::collections::HashSet;

use super::needs::{Facts, Need};
use super::{Change, Ending, Engine, Outcome, Refusal, Step, Work};
use crate::change;
use crate::check::{Checked, Checker};
use oitin_core::arrange::{self, ChangeKind, Conflict, Setting, Solution, Wishes};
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

pub(super) fn is_about_times(finding: &Diagnostic) -> bool {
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

fn is_a_move(step: &Step) -> bool {
    [ChangeKind::Dropped, ChangeKind::Moved, ChangeKind::Reordered, ChangeKind::Retimed]
        .iter()
        .any(|it| it.name() == step.kind)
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
        map: Option<&mut Facts>,
        work: u64,
    ) -> Result<Outcome, Refusal> {
        let (document, options) = (self.document(), &self.checker.options);
        let old = document.editable().map_err(Refusal::at(self.name, self.text))?;
        let before = self.check(self.text);
        let faults: Vec<_> = errors(&before).filter(is_about_times).map(|finding| finding.span).collect();
        let setting = Setting {
            wishes,
            map: map.as_ref().map(|facts| &facts.streets),
            allows: &|rule, span| document.allows(rule, span, &options.levels),
            has_comment: &|span| document.has_comment(span),
            errors: &faults,
            work,
        };
        let mut notices = Notices::default();
        let solution =
            document.with_context(old, options, |it| arrange::arrange(it.timeline, &setting, &mut notices));
        let outcome = match solution.map_err(Refusal::Wrong)? {
            Solution::Needs(journeys) => {
                map.into_iter().for_each(|facts| facts.needs = vec![Need::Ways(journeys.clone())]);
                return Err(Refusal::Waiting);
            }
            Solution::GaveUp => {
                let summary = "Gave up before an arrangement was found, so nothing changed".to_owned();
                Outcome::new(Ending::GaveUp, summary, before)
            }
            Solution::Impossible(conflict) => impossible(conflict, before),
            Solution::Found { trip, changes, is_optimal } => {
                // A request from another file binds the plan, and is no part of it.
                let new = Itinerary { request: old.request.clone(), ..*trip };
                let outcome = match new == *old {
                    true => Outcome::new(Ending::Unchanged, "Nothing to arrange".to_owned(), before),
                    false => {
                        self.judged([old, &new], (!wishes.as_is).then_some(&before), changes, is_optimal)?
                    }
                };
                Outcome { optimal: is_optimal, ..outcome }
            }
        };
        Ok(Outcome { notices, ..outcome })
    }

    /// An arrangement may bring no error that the trip did not have `before`. A total that was too high may change.
    fn judged(
        self,
        [old, new]: [&Itinerary; 2],
        before: Option<&Checked>,
        changes: Vec<arrange::Change>,
        is_optimal: bool,
    ) -> Result<Outcome, Refusal> {
        let checked = self.check(&self.text_of(new)?);
        if let Some(before) = before {
            let error = new_errors(before, &checked).find(|(it, has_more)| is_about_times(it) || *has_more);
            let night = || changed_night(old, new).map(|date| format!("the night of {date} has another bed"));
            if let Some(fault) = error.map(|(error, _)| error.message).or_else(night) {
                return Err(Refusal::Unsound(fault));
            }
        }
        let step = |it: arrange::Change| Step { id: Some(it.id), ..Step::new(it.kind.name(), it.message) };
        let changes: Vec<Step> = changes.into_iter().map(step).collect();
        let moves = counted(changes.iter().filter(|step| is_a_move(step)).count(), "move");
        let summary =
            format!("Arranged with {moves}{}", if is_optimal { "" } else { ", the best that was found" });
        Ok(Outcome { changes, ..Outcome::new(Ending::Arranged, summary, checked) })
    }

    pub(super) fn edit(
        self,
        changes: &str,
        as_is: bool,
        map: Option<&mut Facts>,
    ) -> Result<Outcome, Refusal> {
        let edited = change::edit(&self.trip()?, changes).map_err(Refusal::at(change::CHANGES, changes))?;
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

    pub(crate) fn has_what_arranging_mends(&self) -> bool {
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
        let arranged = work.arrange(&Wishes::default(), None, WORK_FOR_AN_OFFER).ok()?;
        let [before, after] = [checked, &arranged.checked].map(|it| it.mendable().count());
        let moves = arranged.changes.iter().filter(|step| is_a_move(step));
        let mut moves: Vec<String> = moves.map(|step| format!("{} {}", step.kind, step.message)).collect();
        if moves.len() > MOST_MOVES_OFFERED {
            let rest = moves.split_off(MOST_MOVES_OFFERED).len();
            moves.push(format!("and {rest} more"));
        }
        let mended = if arranged.checked.passes() {
            "it".to_owned()
        } else {
            counted(before.saturating_sub(after), "finding")
        };
        (after < before && !moves.is_empty()).then(|| format!("would mend {mended} ({})", moves.join("; ")))
    }
}
