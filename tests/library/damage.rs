//! One damaged character never becomes another trip without a word.

use oitin_engine::model::Itinerary;
use oitin_engine::{Options, Target};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use crate::invariants::convert;
use crate::{TRIP, read, seeded, trip};

const MARKS: &[&str] = &[
    "", " ", "\n", "\"", "'", "{", "}", "[", "]", "(", ")", ",", ":", ";", "=", "#", "/", "\\", "-", ".",
    "*", "x", "7",
];

fn clean_forms() -> Vec<(Itinerary, String)> {
    let trips = [trip(TRIP), trip(&read("examples/copenhagen-booked.oitinerary.kdl"))];
    let forms = |trip: &Itinerary| {
        [Target::Kdl, Target::Dense, Target::Json].map(|target| (trip.clone(), convert(trip, target)))
    };
    trips.iter().flat_map(forms).collect()
}

/// The trip as JSON, and the length of the value at `pointer`, which is taken out.
fn without(trip: &Itinerary, pointer: &str) -> (Value, usize) {
    let mut json = serde_json::to_value(trip).unwrap();
    let value = json.pointer_mut(pointer).map(Value::take).unwrap_or_default();
    (json, if value.is_number() { 0 } else { value.to_string().len() })
}

/// The damaged text, if `--fix` makes a clean but different trip of it.
fn silent_change(clean: &Itinerary, text: &str, at: usize, mark: &str, replaces: bool) -> Option<String> {
    let end = if replaces { text.ceil_char_boundary(at + 1) } else { at };
    let damaged = format!("{}{mark}{}", &text[..at], &text[end..]);
    let fixed = crate::invariants::fix(&damaged, &Options::default());
    if !fixed.diagnostics.is_empty() || trip(&fixed.text) == *clean {
        return None;
    }
    // A value with one character more, less or changed is simply another value, and no check could tell.
    let document = oitin_engine::Document::read(text, &Default::default());
    let touched = [at, end].into_iter().filter_map(|offset| document.at(offset));
    let is_one_value = touched
        .filter(|part| part.field.is_some() && part.span.start() <= end && at <= part.span.end())
        .any(|part| {
            let (before, old_length) = without(clean, &part.pointer);
            let (after, new_length) = without(&trip(&fixed.text), &part.pointer);
            before == after && old_length.abs_diff(new_length) <= 3
        });
    (!is_one_value).then_some(damaged)
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_fixed_trip_has_the_same_data_or_still_has_a_finding(
        (clean, text) in select(clean_forms()),
        at in any::<Index>(),
        mark in select(MARKS),
        replaces in any::<bool>(),
    ) {
        // Most characters are inside a text, where damage tells nothing, so this picks among the others.
        let is_edge = |at: &usize| !text[*at..].chars().take(2).all(char::is_alphabetic);
        let edges: Vec<usize> = text.char_indices().map(|(at, _)| at).filter(is_edge).collect();
        prop_assert_eq!(silent_change(&clean, &text, *at.get(&edges), mark, replaces), None);
    }
}
