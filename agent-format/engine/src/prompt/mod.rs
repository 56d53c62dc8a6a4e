//! The format guide for a model.

use oitin_core::model::shape::{Kind, Shape};
use oitin_core::model::{Key, Route, Stop};
use oitin_export::{ConvertOptions, Target, convert};

const GUIDE: &str = include_str!("guide.md");
const STANDARD_FIELDS: &str = include_str!("standard.md");
const DENSE_FIELDS: &str = include_str!("dense.md");
const EXAMPLE: &str = include_str!("example.kdl");

const JSON_FIELDS: &str = include_str!("json.md");
const BOOKINGS: &str = include_str!("bookings.md");
const BOOKED_EXAMPLE: &str = include_str!("booked.kdl");

/// How a model is to write a trip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// Standard KDL.
    #[default]
    Kdl,
    /// Dense KDL, which takes the fewest tokens.
    Dense,
    /// JSON, as for structured output.
    Json,
}

/// All that a model needs to write a valid itinerary. `bookings` adds bookings, statuses and travellers.
pub fn prompt(notation: Notation, bookings: bool) -> String {
    let in_kdl =
        "in KDL 2, with no fence or prose. Use double quotes, and no commas or colons between values.";
    let (target, fields, how, arr) = match notation {
        Notation::Kdl => (Target::Kdl, STANDARD_FIELDS, in_kdl, "arr="),
        Notation::Dense => (Target::Dense, DENSE_FIELDS, in_kdl, "arr="),
        Notation::Json => (Target::Json, JSON_FIELDS, "in JSON, with no fence or prose.", "\"arr\""),
    };
    let mut guide = GUIDE
        .replace("{opening}", &format!("Write the trip as one Open Itinerary document {how}"))
        .replace("{arr}", arr)
        .replace("{fields}\n", fields)
        .replace("{cat}", &choices(Stop::SHAPE, Key::Cat))
        .replace("{mode}", &choices(Route::SHAPE, Key::Mode))
        .replace("{example}\n", &example(EXAMPLE, target));
    if bookings {
        guide += BOOKINGS;
        guide += &example(BOOKED_EXAMPLE, target);
    }
    guide
}

/// A guide that has a model copy a booking or a plan into a trip and invent nothing. Merging
/// takes the result.
pub fn prompt_to_transcribe() -> String {
    include_str!("transcribe.md")
        .replace("{example}", include_str!("transcribed.kdl"))
        .replace("{cat}", &choices(Stop::SHAPE, Key::Cat))
        .replace("{mode}", &choices(Route::SHAPE, Key::Mode))
}

fn example(text: &str, target: Target) -> String {
    let parsed = crate::parse(text, &Default::default());
    let written = parsed.and_then(|parsed| convert(&parsed.itinerary, target, &ConvertOptions::default()));
    let written = written.map(|it| it.text).unwrap_or_default();
    match serde_json::from_str::<serde_json::Value>(&written) {
        // The header and the indentation would cost tokens, and the reader needs neither.
        Ok(serde_json::Value::Object(mut members)) => {
            members.retain(|key, _| key != "$schema" && key != "version");
            format!("{}\n", serde_json::Value::Object(members))
        }
        _ => written.replace("\n\n", "\n"),
    }
}

fn choices(shape: &Shape, key: Key) -> String {
    match shape.index_of(key).map(|index| shape.fields[index].kind) {
        Some(Kind::Choice(choices)) => choices.names().collect::<Vec<_>>().join(" "),
        _ => String::new(),
    }
}
