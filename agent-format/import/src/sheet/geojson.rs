//! The points of a GeoJSON file, such as Google's saved places.

use serde_json::Value;

use super::columns::Column;
use super::table::{Row, Table};
use crate::source::Source;
use oitin_core::diagnostic::Span;
use oitin_core::diagnostic::wording::counted;

/// The properties that fill each column, the likeliest first.
const PROPERTIES: [(Column, &[&str]); 5] = [
    (Column::What, &["name", "title", "business name"]),
    (Column::Address, &["address", "addr"]),
    (Column::Note, &["description", "note", "desc", "comment"]),
    (Column::Link, &["url", "google_maps_url", "google maps url", "website"]),
    (Column::Kind, &["cat", "category"]),
];

/// Every value below this one, with its own key.
fn flatten(key: &str, value: &Value, into: &mut Vec<(String, String)>) {
    match value {
        Value::Object(members) => members.iter().for_each(|(key, value)| flatten(key, value, into)),
        Value::Null => {}
        Value::String(text) if text.trim().is_empty() => {}
        Value::String(text) => into.push((key.to_owned(), text.clone())),
        other => into.push((key.to_owned(), other.to_string())),
    }
}

pub(super) fn table(text: &str, source: &Source) -> Option<Table> {
    let root: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| {
            source.invalid(Span::at(0), format!("this GeoJSON cannot be read: {error}"), "export it again")
        })
        .ok()?;
    let features = root["features"].as_array().map_or(std::slice::from_ref(&root), Vec::as_slice);
    let is_a_place =
        |feature: &&Value| feature["geometry"].is_null() || feature["geometry"]["type"] == "Point";
    let row = |(index, feature): (usize, &Value)| {
        let mut others = Vec::new();
        flatten("", &feature["properties"], &mut others);
        let mut take = |names: &[&str]| {
            let position = |name: &&str| others.iter().position(|(key, _)| key.eq_ignore_ascii_case(name));
            names.iter().find_map(position).map(|index| others.remove(index).1)
        };
        let mut known: Vec<_> =
            PROPERTIES.iter().filter_map(|(column, names)| Some((*column, take(names)?))).collect();
        let address = known.iter().find(|(column, _)| *column == Column::Address).map(|(_, it)| it.clone());
        known.push((Column::What, address.unwrap_or(format!("Place {}", index + 1))));
        if let [lng, lat, ..] = feature["geometry"]["coordinates"].as_array().map_or(&[][..], Vec::as_slice) {
            let text = |number: &Value| number.as_str().map_or_else(|| number.to_string(), str::to_owned);
            known.extend([(Column::Lat, text(lat)), (Column::Lng, text(lng))]);
        }
        Row::of(known, others, None, Span::at(0))
    };
    let rows: Vec<Row> = features.iter().filter(is_a_place).enumerate().map(row).collect();
    if rows.len() < features.len() {
        source
            .notice(format!("left out {} other than points", counted(features.len() - rows.len(), "shape")));
    }
    Some(Table { title: root["name"].as_str().map(str::to_owned), rows, is_a_list: true, ..Table::default() })
}
