//! The points of a GeoJSON file, such as Google's saved places.

use serde_json::Value;

use super::columns::Column;
use super::table::{Row, Table};
use crate::patterns::pattern;
use crate::source::Source;
use oitin_core::diagnostic::Span;
use oitin_core::diagnostic::wording::{counted, shortened};

/// The properties that fill each column, the likeliest first.
const PROPERTIES: [(Column, &[&str]); 5] = [
    (Column::What, &["name", "title", "business name"]),
    (Column::Address, &["address", "addr"]),
    (Column::Note, &["description", "note", "desc", "comment"]),
    (Column::Link, &["url", "google_maps_url", "google maps url", "website"]),
    (Column::Kind, &["cat", "category"]),
];

pattern!(QUERY = r"^https?://[^/?]*google\.[^?]*\?(?:[^#]*&)?q=([^&#]+)");

/// Every value below this one, with its path. Saved places have their name and address under `location`.
fn flatten(path: &str, value: &Value, into: &mut Vec<(String, String)>) {
    match value {
        Value::Object(members) => {
            let is_its_own =
                path.is_empty() || ["location", "tags"].iter().any(|it| it.eq_ignore_ascii_case(path));
            let (inner, plain): (Vec<_>, Vec<_>) = members.iter().partition(|(_, value)| value.is_object());
            for (key, value) in plain.into_iter().chain(inner) {
                flatten(
                    &if is_its_own { key.clone() } else { format!("{} {key}", shortened(path)) },
                    value,
                    into,
                );
            }
        }
        Value::Null => {}
        Value::String(text) if text.trim().is_empty() => {}
        Value::String(text) => into.push((path.to_owned(), text.clone())),
        other => into.push((path.to_owned(), other.to_string())),
    }
}

/// What a link to a map searches for, unless that is only a position.
fn name_in(link: &str) -> Option<String> {
    let query = QUERY.captures(link)?[1].replace('+', " ");
    let name = percent_encoding::percent_decode_str(&query).decode_utf8().ok()?.into_owned();
    name.contains(char::is_alphabetic).then_some(name)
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
        let of = |column: Column| known.iter().find(|(own, _)| *own == column).map(|(_, text)| text.clone());
        if of(Column::What).is_none() {
            let name = of(Column::Address).or_else(|| name_in(&of(Column::Link)?));
            known.push((Column::What, name.unwrap_or(format!("Place {}", index + 1))));
        }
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
