//! What may be typed next. The text is seldom whole then, so this goes by the words before the cursor.

use super::read;
use crate::document::Document;
use oitin_core::diagnostic::Span;
use oitin_core::model::shape::{Field, Kind, Shape};
use oitin_core::model::{ItemKind, Itinerary, Key, Zone};
use oitin_import::Format;

/// A word that fits at the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The word.
    pub label: String,
    /// What it means.
    pub detail: String,
    /// Whether it names a field, and not a value or an id.
    pub is_field: bool,
}

fn value(label: &str, detail: &str) -> Completion {
    Completion { label: label.to_owned(), detail: detail.to_owned(), is_field: false }
}

/// Every field of a record and of the records within it, with the record that it belongs to.
fn all_fields(shape: &'static Shape, found: &mut Vec<(&'static Shape, &'static Field)>) {
    if found.iter().any(|(known, _)| *known == shape) {
        return;
    }
    found.extend(shape.fields.iter().map(|field| (shape, field)));
    for field in shape.fields {
        match field.kind {
            Kind::One(inner) | Kind::Many(inner) => all_fields(inner, found),
            Kind::Items => {
                ItemKind::ALL.into_iter().for_each(|kind| all_fields(kind.blank().record().shape(), found))
            }
            _ => {}
        }
    }
}

fn is_in_a_word(c: char) -> bool {
    c.is_alphanumeric() || "-_/+#".contains(c)
}

/// What has been typed of the word at an offset. A completion takes its place.
pub fn word_before(text: &str, offset: usize) -> Span {
    let before = text.get(..offset).unwrap_or_default();
    Span::new(before.trim_end_matches(is_in_a_word).len(), before.len())
}

/// The fields, values and ids that fit at an offset. The editor narrows them down by what has been typed.
pub fn completions(text: &str, offset: usize) -> Vec<Completion> {
    let document = read(text);
    let is_json = document.format() == Format::Json;
    let before = text.get(..offset).unwrap_or_default();
    let node = before.rsplit(['\n', '\r', ';', '{', '}']).next().unwrap_or_default();
    let lead = node.trim_end_matches(is_in_a_word).trim_end_matches('"');
    let words: Vec<&str> = lead.split(|c| !is_in_a_word(c)).filter(|word| !word.is_empty()).collect();

    let mut fields = Vec::new();
    all_fields(Itinerary::SHAPE, &mut fields);
    // The brace before the node shows where it stands, even if the node itself cannot be read yet.
    let node_start = before.len() - node.len();
    let around = document.at(node_start).map_or("itinerary", |part| part.record);
    let is_in_a_day = matches!(around, "day" | "flex" | "item");
    let record = match words.first() {
        _ if is_json => around,
        Some(&("stop" | "route" | "option" | "item")) if is_in_a_day => "item",
        Some(first) if fields.iter().any(|(shape, _)| shape.name == *first) => first,
        _ => around,
    };
    let own = || fields.iter().filter(|(shape, _)| shape.name == record);
    let name = |field: &Field| if is_json { field.json_name } else { field.name };
    let is_of_a_route = words.contains(&"route");

    let takes_a_value =
        lead.trim_end().ends_with(['=', ':']) || (!is_json && words.len() == 1 && record == around);
    if let Some(key) = words.last().filter(|_| takes_a_value) {
        if *key == "type" {
            return ItemKind::ALL.iter().map(|kind| value(kind.name(), "")).collect();
        }
        let field = own().chain(&fields).map(|(_, field)| *field).find(|field| name(field) == *key);
        return field.map(|field| values(field, &document, is_of_a_route)).unwrap_or_default();
    }
    // In the dense style, a listing's id and a route's ends and mode have no names.
    let positional = match (record, words.len()) {
        _ if is_json || lead.contains('=') => None,
        ("item", 1) if !matches!(words[0], "item" | "option") => Some(Key::Ref),
        ("route", 2 | 3) => Some(Key::From),
        ("route", 4) => Some(Key::Mode),
        _ => None,
    };
    if let Some((_, field)) = own().find(|(_, field)| Some(field.key) == positional) {
        return values(field, &document, is_of_a_route);
    }
    let is_a_property = !is_json && !words.is_empty();
    let named = own()
        .filter(|(_, field)| !is_a_property || field.kind.is_leaf())
        .map(|(_, field)| (name(field), field.doc));
    let shapes = own().take(usize::from(is_a_property)).flat_map(|(shape, _)| shape.spread_fields());
    let starts_an_item = is_in_a_day && !is_json && words.is_empty();
    let items = ItemKind::ALL
        .into_iter()
        .filter(|_| starts_an_item)
        .map(|kind| (kind.dense_name(), "An item of the day."));
    let mut seen = std::collections::HashSet::new();
    let all = named
        .chain(shapes.map(|(.., field)| (field.spread_name, field.doc)))
        .chain(items)
        .filter(|(name, _)| seen.insert(*name));
    all.map(|(name, doc)| Completion { is_field: true, ..value(name, doc.trim()) }).collect()
}

fn values(field: &Field, document: &Document<'_>, is_of_a_route: bool) -> Vec<Completion> {
    let trip = document.trip().into_iter();
    match field.each.unwrap_or(field.kind) {
        Kind::Choice(choices) => choices.names().map(|name| value(name, "")).collect(),
        Kind::Zone => Zone::names().iter().map(|name| value(name, "")).collect(),
        Kind::Bool if document.format() == Format::Json => vec![value("true", ""), value("false", "")],
        Kind::Bool => vec![value("#true", ""), value("#false", "")],
        Kind::Id if field.key == Key::Ref && is_of_a_route => trip
            .flat_map(|trip| &trip.routes)
            .map(|it| value(it.id.as_str(), &format!("{} to {}", it.from, it.to)))
            .collect(),
        Kind::Id if field.key != Key::Id => {
            trip.flat_map(|trip| &trip.stops).map(|it| value(it.id.as_str(), &it.name)).collect()
        }
        _ if field.key == Key::Who => {
            trip.flat_map(|trip| &trip.people).map(|it| value(&it.name, "")).collect()
        }
        _ => Vec::new(),
    }
}
