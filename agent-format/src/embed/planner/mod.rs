//! What the page for travellers shows. It is no part of the public API, and changes with the page.

mod chat;
mod outline;
mod wording;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Edited, NAME, Options, Refusal, Verdict};
use crate::check::Checked;
use crate::document::Document;
use oitin_core::diagnostic::wording::counted;
use oitin_core::diagnostic::{Diagnostic, Group, Severity};
use oitin_core::model::Itinerary;
use oitin_core::read::Allow;
use oitin_core::rules::policy::weakened;
use oitin_core::timeline::coverage::NEVER_CHECKED;
use oitin_core::words::plain;
use oitin_export::Target;
pub use wording::for_a_person;
use wording::without_commands;

/// A longer list helps nobody, and the first findings often cause the rest.
const MOST_SHOWN: usize = 100;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Question {
    Review {
        text: String,
    },
    Inspect {
        text: String,
    },
    Open {
        text: String,
    },
    Repair {
        text: String,
    },
    Arrange {
        text: String,
    },
    Merge {
        text: String,
        source: String,
    },
    /// `source` is a reply to the draft.
    Reply {
        text: String,
        source: String,
        is_a_new_trip: bool,
        keeps: bool,
    },
    /// `source` is pasted into the draft, which makes it `spliced`.
    Paste {
        text: String,
        source: String,
        spliced: String,
    },
}

/// Answers a question of the page's. Both are JSON, as `web/src/answers.ts` declares them.
pub fn answer(question: &str, options: &Options) -> Result<Value, Refusal> {
    match serde_json::from_str(question).map_err(Refusal::of)? {
        Question::Review { text } => review(&text, options),
        Question::Inspect { text } => inspect(&text, options),
        Question::Open { text } => open(&text, options),
        Question::Repair { text } => {
            let checked = options.checker()?.check(NAME, &text);
            let summary = format!("Repaired {}", counted(checked.repairs().len(), "slip"));
            let lines: Vec<String> = checked.repairs().take(MOST_SHOWN).map(|it| it.title).collect();
            Ok(change(checked.text(), &summary, lines, checked.notices()))
        }
        Question::Reply { text, source, is_a_new_trip, keeps } => {
            let reply = chat::take_reply(&text, &source, is_a_new_trip, keeps, options)?;
            let mut answer = open(&reply.text, options)?;
            (answer["loses"], answer["notices"]) = (json!(reply.loses), json!(reply.notices));
            answer["is_another_trip"] = json!(reply.is_another_trip);
            Ok(answer)
        }
        Question::Paste { text, source, spliced } => {
            Ok(json!({"is_a_piece": chat::is_a_piece(&text, &source, &spliced)}))
        }
        Question::Arrange { text } => super::arrange(&text, options).map(edit),
        Question::Merge { text, source } => super::merge(&text, &source, options).map(edit),
    }
}

fn change(text: &str, summary: &str, lines: Vec<String>, notices: &[String]) -> Value {
    let notices: Vec<String> = notices.iter().map(|it| without_commands(it)).collect();
    json!({"text": text, "summary": summary, "lines": lines, "notices": notices})
}

fn edit(Edited { summary, changes, can_drop, verdict, .. }: Edited) -> Value {
    let lines = changes.iter().map(|step| format!("{} · {}", step.kind, step.message)).collect();
    let mut answer = change(&verdict.text, &summary, lines, &verdict.notices);
    answer["can_drop"] = json!(can_drop);
    answer
}

/// What must be asked before a text is taken: which of its trips, and whether to merge it.
fn inspect(text: &str, options: &Options) -> Result<Value, Refusal> {
    let document = Document::read(text, &options.reading()?);
    let skips_quality = Allow::file_wide(&document.reading.allows).any(|name| name == Group::Quality.name());
    let has_a_status = |trip: &Itinerary| {
        trip.stops.iter().any(|it| it.status.is_some()) || trip.routes.iter().any(|it| it.status.is_some())
    };
    // The guide for copying a booking asks for both.
    let may_be_a_copy = |trip| skips_quality && has_a_status(trip);
    let is_a_plan = document.trip().is_some_and(|trip| !trip.stops.is_empty() && !may_be_a_copy(trip));
    let trips = document.reading.contents.trips.iter();
    let trips: Vec<Value> = trips.map(|(key, label)| json!({"key": key, "label": plain(label)})).collect();
    Ok(json!({"is_native": document.format().is_native(), "is_a_plan": is_a_plan, "trips": trips}))
}

/// A text as a draft that can be edited, with how it differs from the version in `since`.
fn open(text: &str, options: &Options) -> Result<Value, Refusal> {
    if !Document::read(text, &options.reading()?).format().is_native() {
        let written = super::convert(text, "kdl", options)?;
        return Ok(change(&written.text, "Imported", Vec::new(), &written.notices));
    }
    let difference = options.since.as_ref().and_then(|old| super::diff(old, text, &Options::default()).ok());
    let lines = difference.iter().flat_map(|it| it.text.lines()).filter(|line| !line.trim().is_empty());
    let summary = if difference.is_some() { "Compared with the version before" } else { "Opened" };
    Ok(change(text, summary, lines.take(MOST_SHOWN).map(str::to_owned).collect(), &[]))
}

/// All that the page shows of a draft.
fn review(text: &str, options: &Options) -> Result<Value, Refusal> {
    let mut checker = options.checker()?;
    checker.fix = false;
    let checked = checker.check(NAME, text);
    let Verdict { mut findings, mut not_checked, .. } = Verdict::of(&checked);
    findings.truncate(MOST_SHOWN);
    for finding in &mut findings {
        finding["help"] = json!(finding["help"].as_str().map(without_commands));
    }
    not_checked.retain(|gap| gap != NEVER_CHECKED);
    let has = |is_one: fn(&Diagnostic) -> bool| checked.diagnostics().any(|it| is_one(&it));
    let is_bent = has(|it| it.rule.name() == weakened::NAME && it.severity != Severity::Advice);
    let (tone, headline) = headline(&checked, is_bent, !not_checked.is_empty());
    let parsed = options.parse(text).ok();
    let asked = checker.options.request.as_ref().and_then(|request| request.asked.as_ref());
    let outline = parsed.as_ref().map(|parsed| {
        let trip = &parsed.itinerary;
        let request =
            asked.map(|asked| asked.over(trip.request.as_ref(), trip.span())).or(trip.request.clone());
        outline::of(&Itinerary { request, ..trip.clone() })
    });
    let page = parsed.and_then(|parsed| super::write_text(parsed, Target::Html, options).ok());
    Ok(json!({
        "tone": tone,
        "headline": headline,
        "checked": checked.stops_checked().map(|it| it.to_string()),
        "gaps": not_checked,
        "findings": findings,
        "feedback": chat::feedback_for(&checked, &not_checked, options)?,
        "is_bent": is_bent,
        "can_repair": has(|it| it.fix.is_some()),
        "can_arrange": outline.is_some() && checked.has_what_arranging_mends(),
        "outline": outline,
        "page": page.map(|written| written.text),
    }))
}

fn headline(checked: &Checked, is_bent: bool, has_gaps: bool) -> (&'static str, String) {
    let findings = match checked.diagnostics().len() {
        0 => String::new(),
        count => format!(", with {}", counted(count, "finding")),
    };
    match (checked.passes(), is_bent, has_gaps) {
        _ if checked.text().trim().is_empty() => ("none", "There is no trip yet.".to_owned()),
        (false, ..) => ("fails", format!("The trip does not pass{findings}.")),
        (_, true, _) => ("fails", "The trip passes only because a fact was changed.".to_owned()),
        (.., true) => ("partly", format!("The trip passes as far as it could be checked{findings}.")),
        _ => ("passes", format!("The trip passes{findings}.")),
    }
}
