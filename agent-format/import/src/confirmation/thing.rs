//! A schema.org object, from which each property is taken as it is read. What is left has no field of ours.

use heck::ToTitleCase;
use serde_json::{Map, Value};

use crate::parts;
use oitin_core::diagnostic::Span;
use oitin_core::model::Coord;

#[derive(Clone, Default)]
pub(super) struct Thing(Map<String, Value>);

/// The values of a property, which may be one or a list.
pub(super) fn each(value: Value) -> Vec<Value> {
    match value {
        Value::Array(values) => values.into_iter().flat_map(each).collect(),
        Value::Null => Vec::new(),
        Value::String(text) if text.trim().is_empty() => Vec::new(),
        value => vec![value],
    }
}

/// The last word of `https://schema.org/Flight` or `schema:Flight`.
pub(super) fn term(text: &str) -> &str {
    text.trim_end_matches('/').rsplit(['/', ':', '#']).next().unwrap_or(text)
}

impl Thing {
    /// A string stands for a thing of that name.
    pub(super) fn new(value: Value) -> Self {
        match value {
            Value::Object(properties) => Self(properties),
            name => Self(Map::from_iter([("name".to_owned(), name)])),
        }
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.0.get(key).is_some_and(|value| !value.is_null())
    }

    pub(super) fn all(&mut self, key: &str) -> Vec<Value> {
        self.0.get_mut(key).map(|value| each(value.take())).unwrap_or_default()
    }

    pub(super) fn into_values(self) -> impl Iterator<Item = Value> {
        self.0.into_values()
    }

    /// The first value of the first of these properties that has one.
    pub(super) fn take(&mut self, keys: &[&str]) -> Option<Value> {
        keys.iter().find_map(|key| {
            let mut values = self.all(key).into_iter();
            let first = values.next()?;
            self.0.insert((*key).to_owned(), values.collect());
            Some(first)
        })
    }

    /// Reads the first of these properties as a thing. What `read` does not take stays.
    pub(super) fn within<T: Default>(&mut self, keys: &[&str], read: impl FnOnce(&mut Self) -> T) -> T {
        let Some((key, value)) = keys.iter().find_map(|key| Some((*key, self.take(&[key])?))) else {
            return T::default();
        };
        let mut inner = Self::new(value);
        let result = read(&mut inner);
        let others = self.all(key);
        let rest = if inner.0.is_empty() { Vec::new() } else { vec![Value::Object(inner.0)] };
        self.0.insert(key.to_owned(), rest.into_iter().chain(others).collect());
        result
    }

    /// A text, or the name of a thing.
    pub(super) fn text(&mut self, keys: &[&str]) -> Option<String> {
        self.within(keys, |inner| {
            let value = inner.take(&["name", "@value", "@id"])?;
            Some(value.as_str()?.trim().to_owned())
        })
    }

    /// On one line, whether it is a string or a PostalAddress.
    pub(super) fn address(&mut self) -> Option<String> {
        self.within(&["address"], |address| {
            let town = ["postalCode", "addressLocality"].iter().filter_map(|key| address.text(&[key]));
            let town = Some(town.collect::<Vec<_>>().join(" ")).filter(|town| !town.is_empty());
            let street = address.text(&["streetAddress", "name"]);
            let [region, country] = ["addressRegion", "addressCountry"].map(|key| address.text(&[key]));
            // A country alone is no address.
            street.as_ref().or(town.as_ref())?;
            Some([street, town, region, country].into_iter().flatten().collect::<Vec<_>>().join(", "))
        })
    }

    pub(super) fn position(&mut self, span: Span) -> Option<Coord> {
        let read = |it: &mut Self| parts::position(&it.text(&["latitude"])?, &it.text(&["longitude"])?, span);
        self.within(&["geo"], read).or_else(|| read(self))
    }

    /// `Boarding Group: C`, for each value that was not taken.
    pub(super) fn leftovers(self) -> Vec<String> {
        let mut lines = Vec::new();
        collect(Value::Object(self.0), "", &mut lines);
        lines.sort();
        lines
    }
}

fn collect(value: Value, label: &str, lines: &mut Vec<String>) {
    for value in each(value) {
        match value {
            Value::Object(properties) => {
                for (key, inner) in
                    properties.into_iter().filter(|(key, _)| !key.starts_with('@') || key == "@value")
                {
                    let name =
                        oitin_core::diagnostic::wording::shortened(&key).to_title_case().to_lowercase();
                    collect(inner, format!("{label} {name}").trim(), lines);
                }
            }
            text => lines.push(format!("{label}: {}", text.as_str().unwrap_or_default().trim())),
        }
    }
}
