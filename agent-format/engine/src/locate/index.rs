//! What an index of a map must keep of its places, and the keys that it must list them under.

use std::collections::HashSet;

use super::address;
use super::find::described_by;
use super::place::{ObjectId, is_former, is_name, names_in};
use super::standing::Standing;
use oitin_core::place_names::kinds::{Kind, kinds, tells_a_kind};
use oitin_core::place_names::words::{run_together, words};

pub use super::place::extent;
pub use oitin_core::place_names::words::vocabulary_digest;

/// The keys of one name. A place that fits has most of them, so the commonest need not be followed.
pub type Lookup = Vec<String>;

type Tags<'t> = [(&'t str, &'t str)];

fn value<'t>(tags: &Tags<'t>, key: &str) -> Option<&'t str> {
    tags.iter().find(|(own, _)| *own == key).map(|(_, value)| *value)
}

/// Whether an object could be a stop, or show where an address is.
pub fn is_a_place(tags: &Tags<'_>) -> bool {
    let has = |test: fn(&str) -> bool| tags.iter().any(|(key, _)| test(key));
    let kinds = || kinds(|key| value(tags, key), "");
    if has(|key| key == "addr:street") {
        true
    } else if has(is_name) {
        !Standing::of(|key| value(tags, key), has(is_former)).kinds.is_empty()
    } else {
        // A stop can still name it by its id.
        has(|key| matches!(key, "tourism" | "historic" | "amenity" | "shop"))
            && kinds().iter().any(|it| *it != Kind::Parking)
    }
}

/// Whether it is so large that every search needs it, to tell its name from a place's own.
pub fn is_a_city_or_more(tags: &Tags<'_>) -> bool {
    matches!(value(tags, "place"), Some("country" | "state" | "city"))
}

/// Whether a place's tag is ever read.
pub fn is_read(key: &str) -> bool {
    #[rustfmt::skip]
    let is_listed = matches!(
        key,
        "addr:street" | "addr:housenumber" | "addr:postcode" | "addr:city" | "addr:suburb" | "addr:place" | "addr:country"
            | "opening_hours" | "wheelchair" | "cuisine" | "religion" | "wikidata" | "heritage" | "brand" | "brand:wikidata"
            | "branch" | "operator" | "information" | "bridge" | "area" | "type" | "station" | "subway" | "club"
            | "healthcare" | "disused" | "abandoned"
    );
    is_listed || key.starts_with("diet:") || is_name(key) || tells_a_kind(key) || is_former(key)
}

/// Every key that one of these places is looked up by.
pub fn keys<'t>(places: impl Iterator<Item = (ObjectId, &'t Tags<'t>)>) -> Vec<String> {
    let (mut keys, mut names, mut others, mut addresses) =
        (Vec::new(), HashSet::new(), HashSet::new(), HashSet::new());
    for (id, tags) in places {
        keys.push(id.to_string());
        let own =
            || tags.iter().filter(|(key, _)| is_name(key)).flat_map(|(key, value)| names_in(key, value));
        if value(tags, "place").is_some() {
            addresses.extend(own());
        }
        names.extend(own());
        addresses.extend(value(tags, "addr:street"));
        others.extend(value(tags, "addr:city").into_iter().chain(described_by(tags.iter().copied())));
    }
    for (is_a_name, words) in
        names.iter().map(|it| (true, words(it))).chain(others.iter().map(|it| (false, words(it))))
    {
        keys.extend(
            words.iter().map(|word| word.key().to_owned()).chain(is_a_name.then(|| run_together(&words))),
        );
    }
    keys.extend(addresses.into_iter().map(address::key));
    keys
}
