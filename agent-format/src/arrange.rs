//! Mending a trip that cannot be travelled, by the least change. `spec/arranging.md` says what may change.
//!
//! ```
//! let text = r#"itinerary Paris {
//!   stop louvre Louvre "See the art" min=3 hours="We-Mo 09:00-18:00" note="Use the Carrousel entrance."
//!   day "2027-09-14" { stop louvre arr="10:00"; }
//!   day "2027-09-15"
//! }"#;
//! let arranged = oitin::Checker::default().arrange("paris.kdl", text, &Default::default())?;
//! assert_eq!(arranged.changes[0].message, "Louvre: Tue 14 Sep → Wed 15 Sep at 10:00, as it is closed on Tuesdays");
//! assert!(arranged.checked.passes());
//! # Ok::<(), oitin::arrange::ArrangeError>(())
//! ```

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;

pub use oitin_core::arrange::{Change, ChangeKind, Conflict, Wishes};

use crate::check::{Checked, Checker, findings_as_json};
use crate::document::Document;
use oitin_core::arrange::{Map, Solution};
use oitin_core::diagnostic::wording::counted;
use oitin_core::diagnostic::{Diagnostic, Edit, Error, Group, Severity};
use oitin_core::model::Itinerary;
use oitin_core::timeline::{Entry, TimedDay, Timeline};

/// The steps that a search may take, which is a second or two.
const WORK: u64 = 40_000_000;
/// The same for a check that only offers the moves, and must stay quick.
const WORK_FOR_AN_OFFER: u64 = 1_500_000;
/// A longer text gets no offer, for the same reason.
const LONGEST_TEXT_FOR_AN_OFFER: usize = 200_000;
const MOST_MOVES_OFFERED: usize = 6;

/// How arranging ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    /// The trip held already.
    Unchanged,
    /// It holds now.
    Arranged,
    /// It is proved that no arrangement holds.
    Impossible,
    /// The search ran out of work before it found one.
    GaveUp,
}

/// A trip after arranging.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Arranged {
    /// How it ended.
    pub result: Outcome,
    /// Whether it is proved that no smaller change would do.
    pub optimal: bool,
    /// What changed, and why.
    pub changes: Vec<Change>,
    /// Why it is impossible.
    pub conflict: Option<Conflict>,
    /// What the traveller should look at, such as a note that names an old time.
    pub notices: Vec<String>,
    /// The text with its findings. It is the old text unless the trip was arranged.
    pub checked: Checked,
}

/// Why a trip was not searched, or its result not used.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ArrangeError {
    /// The text cannot be read or edited.
    Unreadable(Error),
    /// A wish names a date or a stop that the trip does not have, or something that cannot move.
    Wish(String),
    /// The result has a fault that the trip did not have, which is a bug in oitin.
    Unsound(String),
}

impl fmt::Display for ArrangeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(error) => error.fmt(f),
            Self::Wish(reason) => f.write_str(reason),
            Self::Unsound(fault) => write!(
                f,
                "the arrangement is not used, as it has a new fault: {fault}. That is a bug in oitin"
            ),
        }
    }
}

impl std::error::Error for ArrangeError {}

impl Arranged {
    /// Whether the trip can be travelled now. It may still have errors of other kinds, such as a missing note.
    pub fn holds(&self) -> bool {
        matches!(self.result, Outcome::Unchanged | Outcome::Arranged)
            && !errors(&self.checked).any(|it| is_about_times(&it))
    }

    /// `Arranged with 2 moves`.
    pub fn summary(&self) -> String {
        let moves = self.changes.iter().filter(|change| change.kind.is_a_move()).count();
        match self.result {
            Outcome::Unchanged => "Nothing to arrange".to_owned(),
            Outcome::Arranged if self.optimal => format!("Arranged with {}", counted(moves, "move")),
            Outcome::Arranged => format!("Arranged with {}, the best that was found", counted(moves, "move")),
            Outcome::Impossible => "Impossible, so nothing changed".to_owned(),
            Outcome::GaveUp => "Gave up before an arrangement was found, so nothing changed".to_owned(),
        }
    }

    /// The report for programs, on one line.
    pub fn to_json(&self) -> String {
        let report = serde_json::json!({
            "version": 1,
            "result": self.result,
            "optimal": self.optimal,
            "changes": self.changes,
            "conflict": self.conflict,
            "notices": self.notices,
            "findings": findings_as_json(&self.checked),
        });
        format!("{report}\n")
    }
}

/// A line for each change, or the conflict.
impl fmt::Display for Arranged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.changes.iter().try_for_each(|change| writeln!(f, "{change}"))?;
        self.conflict
            .iter()
            .try_for_each(|conflict| writeln!(f, "{:<10} {}.", "impossible", conflict.message))
    }
}

fn errors(checked: &Checked) -> impl Iterator<Item = Diagnostic> {
    checked.diagnostics().filter(|finding| finding.severity == Severity::Error)
}

fn is_about_times(finding: &Diagnostic) -> bool {
    matches!(finding.rule.group(), Group::Schedule | Group::World)
}

/// An error that `after` has and `before` had not. A total that was too high already may have changed.
fn new_error(before: &Checked, after: &Checked) -> Option<Diagnostic> {
    let known: HashSet<_> = errors(before).map(|it| (it.rule.name(), it.message)).collect();
    let count = |checked: &Checked, finding: &Diagnostic| {
        errors(checked).filter(|it| it.rule == finding.rule).count()
    };
    let mut unknown = errors(after).filter(|it| !known.contains(&(it.rule.name(), it.message.clone())));
    unknown.find(|it| is_about_times(it) || count(after, it) > count(before, it))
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

impl Checked {
    pub(crate) fn mendable(&self) -> impl Iterator<Item = Diagnostic> {
        self.diagnostics().filter(|it| {
            (is_about_times(it) || it.rule.name() == "request-mismatch") && self.fails_by(it.severity)
        })
    }

    pub(crate) fn has_what_arranging_mends(&self) -> bool {
        !self.passes() && self.mendable().next().is_some()
    }
}

impl Checker {
    /// Moves as little as it can to make a trip one that can be travelled. The result is checked before it is given.
    pub fn arrange(&self, name: &str, text: &str, wishes: &Wishes) -> Result<Arranged, ArrangeError> {
        self.arrange_within(name, text, wishes, None, WORK)
    }

    /// The same, with the times of real streets.
    #[cfg(feature = "cli")]
    pub(crate) fn arrange_on(
        &self,
        map: Option<Map<'_>>,
        name: &str,
        text: &str,
        wishes: &Wishes,
    ) -> Result<Arranged, ArrangeError> {
        self.arrange_within(name, text, wishes, map, WORK)
    }

    fn arrange_within(
        &self,
        name: &str,
        text: &str,
        wishes: &Wishes,
        map: Option<Map<'_>>,
        work: u64,
    ) -> Result<Arranged, ArrangeError> {
        let mut judge = Self { fix: false, offers_moves: false, ..self.clone() };
        judge.options.since = None;
        let document = Document::read(text, &self.options.read);
        let old = document.editable().map_err(ArrangeError::Unreadable)?;
        let checked = judge.check(name, text);
        let faults: Vec<_> = errors(&checked).filter(is_about_times).map(|finding| finding.span).collect();

        let mut notices = Vec::new();
        let solution = document.arrange(&self.options, wishes, map, &faults, work, &mut notices);
        let mut arranged = Arranged {
            result: Outcome::GaveUp,
            optimal: false,
            changes: Vec::new(),
            conflict: None,
            notices,
            checked,
        };
        match solution.map_err(ArrangeError::Wish)? {
            Solution::GaveUp => {}
            Solution::Impossible(conflict) => {
                (arranged.result, arranged.conflict) = (Outcome::Impossible, Some(conflict))
            }
            Solution::Found { trip, is_optimal, .. } if *trip == *old => {
                (arranged.result, arranged.optimal) = (Outcome::Unchanged, is_optimal)
            }
            Solution::Found { trip, changes, is_optimal } => {
                let edits = document.update(&trip).map_err(ArrangeError::Unreadable)?;
                let checked = judge.check(name, &Edit::apply(text, &edits));
                let night =
                    changed_night(old, &trip).map(|date| format!("the night of {date} has another bed"));
                if let Some(fault) =
                    new_error(&arranged.checked, &checked).map(|error| error.message).or(night)
                {
                    return Err(ArrangeError::Unsound(fault));
                }
                arranged =
                    Arranged { result: Outcome::Arranged, optimal: is_optimal, changes, checked, ..arranged };
            }
        }
        Ok(arranged)
    }

    /// What `arrange` would do for a trip that fails, if that would mend any of it.
    pub(crate) fn offer(&self, checked: &Checked) -> Option<String> {
        if checked.text().len() > LONGEST_TEXT_FOR_AN_OFFER || !checked.has_what_arranging_mends() {
            return None;
        }
        let arranged = self
            .arrange_within(checked.name(), checked.text(), &Wishes::default(), None, WORK_FOR_AN_OFFER)
            .ok()?;
        let [before, after] = [checked, &arranged.checked].map(|it| it.mendable().count());
        let moves = arranged.changes.iter().filter(|change| change.kind.is_a_move());
        let mut moves: Vec<String> =
            moves.map(|change| format!("{} {}", change.kind.name(), change.message)).collect();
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
