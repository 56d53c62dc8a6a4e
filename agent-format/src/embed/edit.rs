//! The calls that change a trip. Each repairs the text first, keeps its comments, and checks the result.

use serde::Serialize;

use super::{NAME, Options, Refusal, Verdict};
use crate::arrange::{ArrangeError, Outcome};
use crate::change::{self, MergeOptions, Merger};
use crate::check::Checker;
use crate::document::Document;
use oitin_core::diagnostic::Edit;
use oitin_core::diagnostic::wording::counted;
use oitin_core::model::Itinerary;

/// A trip after a change.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Edited {
    /// `arranged`, `unchanged`, `impossible` or `gave-up`; `merged`, or `doubtful` if a person must look; or `shifted`.
    pub result: &'static str,
    /// How it ended, in a line.
    pub summary: String,
    /// What was done and why, or what stands in the way.
    pub changes: Vec<Step>,
    /// Whether a trip that is impossible could be arranged with `drop`.
    pub can_drop: bool,
    /// The new text, and its check.
    #[serde(flatten)]
    pub verdict: Verdict,
}

/// One part of a change.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// A word, such as `moved`, `impossible`, `cancelled` or `rebook`.
    pub kind: String,
    /// What it is about, and why.
    pub message: String,
}

fn step(kind: &str, message: &str) -> Step {
    Step { kind: kind.to_owned(), message: message.to_owned() }
}

/// A text that has been repaired, and can be edited.
struct Editor {
    checker: Checker,
    text: String,
    trip: Itinerary,
    notices: Vec<String>,
}

impl Editor {
    fn open(text: &str, options: &Options) -> Result<Self, Refusal> {
        let checker = options.checker()?;
        let repaired = checker.check(NAME, text);
        let (text, slips) = (repaired.text().to_owned(), repaired.repairs().len());
        let trip = Document::read(&text, &Default::default())
            .editable()
            .map_err(|error| Refusal::new(&error, &text))?
            .clone();
        let notices = (slips > 0)
            .then(|| format!("fixed {}", counted(slips, "slip")))
            .into_iter()
            .chain(repaired.notices().iter().cloned())
            .collect();
        Ok(Self { checker: Checker { fix: false, ..checker }, text, trip, notices })
    }

    fn text_of(&self, trip: &Itinerary) -> Result<String, Refusal> {
        let edits = Document::read(&self.text, &Default::default()).update(trip);
        Ok(Edit::apply(&self.text, &edits.map_err(|error| Refusal::new(&error, &self.text))?))
    }

    fn verdict(&self, text: &str, notices: &[String]) -> Verdict {
        Verdict { notices: [&self.notices, notices].concat(), ..Verdict::of(&self.checker.check(NAME, text)) }
    }
}

/// Mends a trip by the least change, and grants the wishes among the options. See [`Checker::arrange`].
pub fn arrange(text: &str, options: &Options) -> Result<Edited, Refusal> {
    let editor = Editor::open(text, options)?;
    let arranged =
        editor.checker.arrange(NAME, &editor.text, &options.wishes()?).map_err(|error| match error {
            ArrangeError::Unreadable(error) => Refusal::new(&error, &editor.text),
            error => Refusal::of(error),
        })?;
    let changes = arranged.changes.iter().map(|change| step(change.kind.name(), &change.message));
    let conflict = arranged.conflict.iter().map(|conflict| step("impossible", &conflict.message));
    Ok(Edited {
        result: match arranged.result {
            Outcome::Unchanged => "unchanged",
            Outcome::Arranged => "arranged",
            Outcome::Impossible => "impossible",
            Outcome::GaveUp => "gave-up",
        },
        summary: arranged.summary(),
        changes: changes.chain(conflict).collect(),
        can_drop: arranged.conflict.as_ref().is_some_and(|conflict| conflict.can_drop),
        verdict: editor.verdict(arranged.checked.text(), &arranged.notices),
    })
}

/// Brings the bookings and places of `source`, which may be in any format, into a trip.
pub fn merge(text: &str, source: &str, options: &Options) -> Result<Edited, Refusal> {
    let editor = Editor::open(text, options)?;
    let mut merger = Merger::new(Some(editor.trip.clone()));
    let merging = MergeOptions { read: options.reading()?, ..MergeOptions::default() };
    let notices = merger.add(source, &merging).map_err(|error| Refusal::within("source", &error, source))?;
    let merged = merger.finish().map_err(|error| Refusal::new(&error, ""))?;
    Ok(Edited {
        result: if merged.needs_a_person() { "doubtful" } else { "merged" },
        summary: format!("Merged {}", counted(merged.reports.len(), "item")),
        changes: merged.reports.iter().map(|report| step(&report.outcome.name(), &report.message)).collect(),
        can_drop: false,
        verdict: editor.verdict(&editor.text_of(&merged.trip)?, &[notices, merged.notices].concat()),
    })
}

/// Moves a trip by `days`, or to begin on `start`. The changes name what has to be booked again.
pub fn shift(text: &str, options: &Options) -> Result<Edited, Refusal> {
    let editor = Editor::open(text, options)?;
    let shifted = match (options.days, options.reading()?.start) {
        (Some(days), None) => change::shift(&editor.trip, days),
        (None, Some(start)) => change::shift_to(&editor.trip, start),
        _ => return Err(Refusal::of("give either `days` or `start`")),
    };
    let shifted = shifted.map_err(Refusal::of)?;
    Ok(Edited {
        result: "shifted",
        summary: shifted.summary(),
        changes: shifted.to_rebook.iter().map(|booking| step("rebook", booking)).collect(),
        can_drop: false,
        verdict: editor.verdict(&editor.text_of(&shifted.trip)?, &shifted.notices),
    })
}
