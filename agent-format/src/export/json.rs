//! JSON, with the reference tool's key order and spelling of numbers.

use serde::ser::{Error, Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;

use crate::model::record::{Literal, Record, View, present_fields};
use crate::model::shape::{Field, Kind};
use crate::model::{BOOKINGS_SCHEMA, Itinerary, Key, PUBLIC_SCHEMA, VERSION};

/// Without a final newline.
pub(crate) fn json(trip: &Itinerary, is_indented: bool) -> String {
    let schema = if super::extension_fields(trip).is_empty() { PUBLIC_SCHEMA } else { BOOKINGS_SCHEMA };
    let document = Object { leading: &[("$schema", schema), ("version", VERSION)], record: trip };
    to_text(&document, is_indented)
}

pub(super) fn to_text(value: &impl Serialize, is_indented: bool) -> String {
    // Serialising fails only on a map whose keys are not strings, or on a failed write. Neither can happen here.
    if is_indented { serde_json::to_string_pretty(value) } else { serde_json::to_string(value) }
        .unwrap_or_default()
}

#[cfg(feature = "tokens")]
/// Every value on a line of its own, with no names or punctuation: the least that any notation could write.
pub(crate) fn values_only(trip: &Itinerary) -> String {
    let mut lines = Vec::new();
    crate::model::record::visit_fields(trip, &mut |_, field, view| match view {
        View::Leaf(value) if field.default.is_none_or(|default| default != value.to_string()) => {
            lines.push(value.to_string())
        }
        View::Texts(texts) => lines.extend_from_slice(texts),
        _ => {}
    });
    lines.join("\n")
}

struct Object<'a> {
    leading: &'a [(&'a str, &'a str)],
    record: &'a dyn Record,
}

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields: Vec<(&Field, View<'_>)> = present_fields(self.record).collect();
        // The one place where the reference tool's JSON departs from the order of its KDL.
        if let Some(tags) = fields.iter().position(|(field, _)| field.key == Key::Tags) {
            let first_later =
                fields.iter().position(|(field, _)| matches!(field.key, Key::Tz | Key::Cur)).unwrap_or(tags);
            fields[first_later..=tags].rotate_right(1);
        }
        let mut map = serializer.serialize_map(None)?;
        self.leading.iter().try_for_each(|(key, value)| map.serialize_entry(key, value))?;
        for (field, view) in &fields {
            if !matches!(view, View::Leaf(pick) if field.key == Key::Pick && pick.to_string() == "1") {
                map.serialize_entry(field.json_name, &Member(field, view))?;
            }
        }
        map.end()
    }
}

struct Member<'a>(&'a Field, &'a View<'a>);

impl Serialize for Member<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = |record| Object { leading: &[], record };
        match self.1 {
            View::Absent => serializer.serialize_none(),
            View::Leaf(Literal::Text(text)) => serializer.serialize_str(text),
            View::Leaf(Literal::Bool(flag)) => serializer.serialize_bool(*flag),
            View::Leaf(Literal::Number(number)) => Exact(*number).serialize(serializer),
            View::Texts(texts) => texts.serialize(serializer),
            View::Records(records) if matches!(self.0.kind, Kind::One(_)) => {
                object(records[0]).serialize(serializer)
            }
            View::Records(records) => serializer.collect_seq(records.iter().copied().map(object)),
            View::Items(items) => serializer.collect_seq(items.iter().map(ItemObject)),
        }
    }
}

pub(super) struct ItemObject<'a>(pub(super) &'a crate::model::Item);

impl Serialize for ItemObject<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Object { leading: &[("type", self.0.kind().name())], record: self.0.record() }.serialize(serializer)
    }
}

/// A number with all its digits, which a trip through `f64` could change.
pub(super) struct Exact(pub(super) rust_decimal::Decimal);

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.0.normalize().to_string()).map_err(S::Error::custom)?.serialize(serializer)
    }
}
