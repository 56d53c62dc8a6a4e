//! The format guide for a model.

use crate::export::{ConvertOptions, Target, convert};
use crate::model::shape::{Kind, Shape};
use crate::model::{Key, Route, Stop};

const GUIDE: &str = include_str!("guide.md");
const STANDARD_FIELDS: &str = include_str!("standard.md");
const DENSE_FIELDS: &str = include_str!("dense.md");
const EXAMPLE: &str = include_str!("example.kdl");

/// All that a model needs to write a valid itinerary, in standard or dense KDL, in under 1,000 tokens.
pub fn prompt(dense: bool) -> String {
    let (target, fields) = if dense { (Target::Dense, DENSE_FIELDS) } else { (Target::Kdl, STANDARD_FIELDS) };
    let example = crate::parse::parse(EXAMPLE)
        .map(|parsed| convert(&parsed.itinerary, target, &ConvertOptions::default()).text);
    GUIDE
        .replace("{fields}\n", fields)
        .replace("{cat}", &choices(Stop::SHAPE, Key::Cat))
        .replace("{mode}", &choices(Route::SHAPE, Key::Mode))
        .replace("{example}\n", &example.unwrap_or_default().replace("\n\n", "\n"))
}

fn choices(shape: &Shape, key: Key) -> String {
    match shape.index_of(key).map(|index| shape.fields[index].kind) {
        Some(Kind::Choice(choices)) => choices.names().collect::<Vec<_>>().join(" "),
        _ => String::new(),
    }
}
