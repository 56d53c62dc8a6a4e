//! What the page for travellers asks, and its answers. It changes with the page.

pub(super) mod action;
mod chat;
mod guess;
pub(super) mod intake;
pub(super) mod mapping;
pub(super) mod report;
pub(super) mod review;

use serde::Deserialize;
use serde_json::{Value, json};

pub use intake::inspect;
pub use mapping::Maps;
pub use review::review;

use super::Options;
use crate::document::Document;
use crate::engine::Refusal;
use action::Action;
use oitin_core::model::Itinerary;

/// These rules judge how well a model wrote, and not whether the trip can be travelled. An idea is no fault either.
const SETTINGS: &str = "[rules]
meal-cost = 'allow'
missing-alts = 'allow'
missing-flex = 'allow'
missing-note = 'allow'
too-many-alts = 'allow'
unused-allow = 'allow'
unused-definition = 'allow'
vague-note = 'allow'";

/// Something to ask about a text.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "ask", rename_all = "lowercase")]
pub(super) enum Question {
    /// Carry out a change.
    Do { action: Action },
    /// What mending would achieve.
    Offer,
    /// The text as a draft, from whatever format.
    Open,
    /// What to tell the chat.
    Feedback,
    /// `source` is a reply to the draft.
    Reply { source: String, keeps: bool },
    /// `source` is pasted into the draft, which makes it `spliced`.
    Paste { source: String, spliced: String },
    /// The parts of the world that it has no map of.
    Areas,
    /// Places by name or kind, near those of a day.
    Find { words: String, date: Option<String> },
    /// The lines between the stops of a day.
    Ways { date: String },
    /// What the maps show between a south-west and a north-east corner, each as longitude and latitude.
    Scenery { corners: [[f64; 2]; 2], metres_a_dot: f64 },
}

fn for_a_traveller(options: &Options) -> Options {
    Options { for_a_traveller: Some(true), config: Some(SETTINGS.to_owned()), ..options.clone() }
}

/// As far as it can be read.
fn trip_of(text: &str) -> Itinerary {
    Document::read(text, &Default::default()).trip().cloned().unwrap_or_default()
}

/// What differs between two drafts, line by line. `None` if either cannot be read.
fn differences(old: &str, new: &str) -> Option<Vec<String>> {
    let difference = super::diff(old, new, &Options::default()).ok()?;
    Some(difference.text.lines().map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect())
}

/// Answers a question about a text. Both are JSON, as `web/src/generated.ts` declares them.
pub fn answer(
    text: &str,
    question: &str,
    options: &Options,
    maps: Option<&dyn Maps>,
) -> Result<Value, Refusal> {
    let options = &for_a_traveller(options);
    Ok(match serde_json::from_str(question).map_err(Refusal::wrong)? {
        Question::Do { action } => json!(action.carry_out(text, options, maps)?),
        Question::Offer => json!(action::offer(text, options, maps)?),
        Question::Open => json!(intake::open(text, options)?),
        Question::Feedback => json!(chat::feedback_for(text, options)?),
        Question::Reply { source, keeps } => json!(intake::reply(text, &source, keeps, options)?),
        Question::Paste { source, spliced } => json!(chat::is_a_piece(text, &source, &spliced)),
        Question::Areas => json!(mapping::areas(text, options, maps)?),
        Question::Find { words, date } => json!(mapping::find(text, &words, date.as_deref(), maps)?),
        Question::Ways { date } => mapping::ways(text, &date, maps)?,
        Question::Scenery { corners, metres_a_dot } => mapping::scenery(corners, metres_a_dot, maps)?,
    })
}
