//! JSON, with the reference tool's key order and spelling of numbers.

use serde::ser::{Error, Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;

use crate::diagnostic::wording::is_unprintable;
use crate::model::record::{Element, Literal, Record, View, extension_fields, present_fields};
use crate::model::shape::{Field, Kind};
use crate::model::{BOOKINGS_SCHEMA, Itinerary, Key, PUBLIC_SCHEMA, VERSION};

/// Without a final newline.
pub fn json(trip: &Itinerary, is_indented: bool) -> String {
    to_text(&Object { leading: &header(trip), record: trip }, is_indented)
}

/// The keys that say which format a document is in.
pub(crate) fn header(trip: &Itinerary) -> [(&'static str, &'static str); 2] {
    let schema = if extension_fields(trip).is_empty() { PUBLIC_SCHEMA } else { BOOKINGS_SCHEMA };
    [("$schema", schema), ("version", VERSION)]
}

/// As the format's JSON. A trip that is not [valid](Itinerary::check) is an error.
impl Serialize for Itinerary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.check().map_err(S::Error::custom)?;
        Object { leading: &header(self), record: self }.serialize(serializer)
    }
}

pub fn to_text(value: &impl Serialize, is_indented: bool) -> String {
    // Serialising fails only on a map whose keys are not strings, or on a failed write. Neither can happen here.
    let text = if is_indented { serde_json::to_string_pretty(value) } else { serde_json::to_string(value) };
    text.unwrap_or_default()
}

/// [`to_text`], with an escape for each character that a terminal or a map would act on.
pub fn to_inert_text(value: &impl Serialize) -> String {
    let mut text = String::new();
    for c in to_text(value, true).chars() {
        // Only a string can hold any of these but the line feed, which serde has escaped there.
        if is_unprintable(c) && c != '\n' {
            text += &format!("\\u{:04x}", u32::from(c));
        } else {
            text.push(c);
        }
    }
    text
}

/// Every value on a line of its own, with no names or punctuation: the least that any notation could write.
pub fn values_only(trip: &Itinerary) -> String {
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

/// The value of a field.
pub(crate) struct Member<'a>(pub(crate) &'a Field, pub(crate) &'a View<'a>);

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
            View::Items(items) => serializer.collect_seq(items.iter().map(Element::item)),
        }
    }
}

impl Serialize for Element<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kind = self.kind.map(|kind| ("type", kind.name()));
        Object { leading: kind.as_slice(), record: self.record }.serialize(serializer)
    }
}

/// A number with all its digits, which a trip through `f64` could change.
pub struct Exact(pub rust_decimal::Decimal);

impl Serialize for Exact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let digits = self.0.normalize().to_string();
        // Only serde_json knows a raw value, so it is kept for what no plain number spells.
        match digits.parse::<serde_json::Number>() {
            Ok(number) if number.to_string() == digits => number.serialize(serializer),
            _ => RawValue::from_string(digits).map_err(S::Error::custom)?.serialize(serializer),
        }
    }
}
