//! JSON-LD may give a thing once, and refer to it elsewhere by its `@id`.

use std::collections::HashMap;

use serde_json::{Map, Value};

/// A reservation refers to its flight, that to an airport, and that to an address. Things may also refer to each other.
const MOST_HOPS: usize = 4;
/// How much may be copied in all, as a few references could stand for any amount.
const MOST_COPIED_BYTES: usize = 4 << 20;

/// Each thing that has an id, with its size.
type Things = HashMap<String, (Value, usize)>;

/// The things, with what each reference refers to in its place.
pub(super) fn resolved(mut things: Vec<Value>) -> Vec<Value> {
    let mut by_id = Things::new();
    things.iter().for_each(|thing| collect(thing, &mut by_id));
    let mut room = MOST_COPIED_BYTES;
    things.iter_mut().for_each(|thing| resolve(thing, &by_id, MOST_HOPS, &mut room));
    things
}

fn is_a_reference(properties: &Map<String, Value>) -> bool {
    properties.keys().all(|key| key == "@id" || key == "@type")
}

fn collect(value: &Value, by_id: &mut Things) {
    match value {
        Value::Array(values) => values.iter().for_each(|inner| collect(inner, by_id)),
        Value::Object(properties) if !is_a_reference(properties) => {
            if let Some(id) = properties.get("@id").and_then(Value::as_str) {
                by_id.insert(id.to_owned(), (value.clone(), value.to_string().len()));
            }
            properties.values().for_each(|inner| collect(inner, by_id));
        }
        _ => {}
    }
}

fn resolve(value: &mut Value, by_id: &Things, hops: usize, room: &mut usize) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(|inner| resolve(inner, by_id, hops, room)),
        Value::Object(properties) if is_a_reference(properties) => {
            let meant = properties.get("@id").and_then(|id| by_id.get(id.as_str()?));
            if let Some((thing, size)) = meant.filter(|(_, size)| hops > 0 && size <= room) {
                *room -= size;
                *value = thing.clone();
                resolve(value, by_id, hops - 1, room);
            }
        }
        Value::Object(properties) => {
            properties.values_mut().for_each(|inner| resolve(inner, by_id, hops, room))
        }
        _ => {}
    }
}
