//! What the page for travellers asks, and its answers. It changes with the page.

mod chat;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Edited, Options};
use crate::check::Checked;
use crate::document::Document;
use crate::engine::{Change, Refusal, View};
use oitin_core::diagnostic::wording::counted;
use oitin_core::diagnostic::{Diagnostic, Group, Severity};
use oitin_core::model::Itinerary;
use oitin_core::read::Allow;
use oitin_core::rules::policy::weakened;
use oitin_core::timeline::coverage::NEVER_CHECKED;
use oitin_core::words::plain;

/// A longer list helps nobody, and the first findings often cause the rest.
const MOST_SHOWN: usize = 100;

/// Something to ask about a text.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "ask", rename_all = "lowercase")]
pub(super) enum Question {
    Review,
    Inspect,
    Open,
    Repair,
    Arrange,
    Merge {
        source: String,
    },
    /// `source` is a reply to the draft.
    Reply {
        source: String,
        is_a_new_trip: bool,
        keeps: bool,
    },
    /// `source` is pasted into the draft, which makes it `spliced`.
    Paste {
        source: String,
        spliced: String,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum Tone {
    None,
    Fails,
    Partly,
    Passes,
}

/// All that the page shows of a draft.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Review {
    tone: Tone,
    headline: String,
    checked: Option<String>,
    view: View,
    feedback: Option<String>,
    is_bent: bool,
    can_repair: bool,
    can_arrange: bool,
    /// The trip's own page, if it can be read.
    page: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct TripChoice {
    key: String,
    label: String,
}

/// What must be asked before a text is taken: which of its trips, and whether to merge it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Inspected {
    is_native: bool,
    is_a_plan: bool,
    trips: Vec<TripChoice>,
}

/// A new draft, and what was done to get it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Report {
    text: String,
    summary: String,
    lines: Vec<String>,
    notices: Vec<String>,
    can_drop: bool,
    /// Each plan to choose from, in a line.
    choices: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Replied {
    #[serde(flatten)]
    report: Report,
    loses: Vec<String>,
    is_another_trip: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Pasted {
    is_a_piece: bool,
}

/// Answers a question about a text. Both are JSON, as `web/src/generated.ts` declares them.
pub fn answer(text: &str, question: &str, options: &Options) -> Result<Value, Refusal> {
    let options = &Options { for_a_traveller: Some(true), ..options.clone() };
    let apply = |change: &Change| super::apply(text, change, options).map(report);
    Ok(match serde_json::from_str(question).map_err(Refusal::wrong)? {
        Question::Review => json!(review(text, options)?),
        Question::Inspect => json!(inspect(text, options)?),
        Question::Open => json!(open(text, options)?),
        Question::Repair => json!(apply(&Change::Repair)?),
        Question::Arrange => json!(apply(&options.arranging()?)?),
        Question::Merge { source } => json!(apply(&options.merging(&source)?)?),
        Question::Reply { source, is_a_new_trip, keeps } => {
            let reply = chat::take_reply(text, &source, is_a_new_trip, keeps, options)?;
            let report =
                Report { notices: reply.notices.words(options.listener()), ..open(&reply.text, options)? };
            json!(Replied { report, loses: reply.loses, is_another_trip: reply.is_another_trip })
        }
        Question::Paste { source, spliced } => {
            json!(Pasted { is_a_piece: chat::is_a_piece(text, &source, &spliced) })
        }
    })
}

fn report(Edited { summary, changes, choices, can_drop, verdict, .. }: Edited) -> Report {
    let lines = changes.iter().map(|step| format!("{} · {}", step.kind, step.message)).collect();
    Report {
        text: verdict.text,
        summary,
        lines,
        notices: verdict.notices,
        can_drop,
        choices: choices.iter().map(ToString::to_string).collect(),
    }
}

fn inspect(text: &str, options: &Options) -> Result<Inspected, Refusal> {
    let document = Document::read(text, &options.reading()?);
    let skips_quality = Allow::file_wide(&document.reading.allows).any(|name| name == Group::Quality.name());
    let has_a_status = |trip: &Itinerary| {
        trip.stops.iter().any(|it| it.status.is_some()) || trip.routes.iter().any(|it| it.status.is_some())
    };
    // The guide for copying a booking asks for both.
    let may_be_a_copy = |trip| skips_quality && has_a_status(trip);
    let trips = document.reading.contents.trips.iter();
    Ok(Inspected {
        is_native: document.format().is_native(),
        is_a_plan: document.trip().is_some_and(|trip| !trip.stops.is_empty() && !may_be_a_copy(trip)),
        trips: trips.map(|(key, label)| TripChoice { key: key.clone(), label: plain(label) }).collect(),
    })
}

/// A text as a draft that can be edited, with how it differs from the version in `since`.
fn open(text: &str, options: &Options) -> Result<Report, Refusal> {
    let opened = |text: &str, summary: &str| Report {
        text: text.to_owned(),
        summary: summary.to_owned(),
        lines: Vec::new(),
        notices: Vec::new(),
        can_drop: false,
        choices: Vec::new(),
    };
    if !Document::read(text, &options.reading()?).format().is_native() {
        let written = super::convert(text, "kdl", options)?;
        return Ok(Report { notices: written.notices, ..opened(&written.text, "Imported") });
    }
    let difference = options.since.as_ref().and_then(|old| super::diff(old, text, &Options::default()).ok());
    let lines = difference.iter().flat_map(|it| it.text.lines()).filter(|line| !line.trim().is_empty());
    let summary = if difference.is_some() { "Compared with the version before" } else { "Opened" };
    Ok(Report { lines: lines.take(MOST_SHOWN).map(str::to_owned).collect(), ..opened(text, summary) })
}

fn review(text: &str, options: &Options) -> Result<Review, Refusal> {
    let engine = options.engine(text)?;
    let checked = engine.check();
    let mut view = View::of(&checked, &engine.checker.options);
    view.findings.truncate(MOST_SHOWN);
    view.not_checked.retain(|gap| gap != NEVER_CHECKED);
    let has = |is_one: fn(&Diagnostic) -> bool| checked.diagnostics().any(|it| is_one(&it));
    let is_bent = has(|it| it.rule.name() == weakened::NAME && it.severity != Severity::Advice);
    let (tone, headline) = headline(&checked, is_bent, !view.not_checked.is_empty());
    Ok(Review {
        tone,
        headline,
        checked: checked.stops_checked().map(|it| it.to_string()),
        feedback: chat::feedback_for(&checked, &view.not_checked, options)?,
        is_bent,
        can_repair: has(|it| it.fix.is_some()),
        can_arrange: !view.days.is_empty() && checked.has_what_arranging_mends(),
        page: super::convert(text, "html", options).ok().map(|written| written.text),
        view,
    })
}

fn headline(checked: &Checked, is_bent: bool, has_gaps: bool) -> (Tone, String) {
    let findings = match checked.diagnostics().len() {
        0 => String::new(),
        count => format!(", with {}", counted(count, "finding")),
    };
    let is_another_error =
        |it: Diagnostic| it.severity == Severity::Error && it.rule.name() != weakened::NAME;
    let passes = if is_bent { !checked.diagnostics().any(is_another_error) } else { checked.passes() };
    match (passes, is_bent, has_gaps) {
        _ if checked.text().trim().is_empty() => (Tone::None, "There is no trip yet.".to_owned()),
        (false, ..) => (Tone::Fails, format!("The trip does not pass{findings}.")),
        (_, true, _) => (Tone::Fails, "The trip passes only because a fact was changed.".to_owned()),
        (.., true) => (Tone::Partly, format!("The trip passes as far as it could be checked{findings}.")),
        _ => (Tone::Passes, format!("The trip passes{findings}.")),
    }
}
