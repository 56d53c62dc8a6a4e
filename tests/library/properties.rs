//! Seeded property tests over arbitrary trips and mutated text.

use oitin_engine::{Format, Target};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::arbitrary::{AWKWARD, itinerary};
use crate::invariants::{self, convert};
use crate::{TRIP, read, seeded, trip};

/// Deletes, doubles and inserts at random places.
fn mutated(texts: Vec<String>) -> impl Strategy<Value = String> {
    let marks = select(
        [AWKWARD, &[",", ":", ";", "[", "]", "(", "/-", "\"\"\"", "\n}", " {\n", "- ", "&a ", "*a"]].concat(),
    );
    (select(texts), vec((any::<Index>(), 0..12_usize, 0..3, marks), 1..4)).prop_map(|(mut text, edits)| {
        for (at, length, kind, mark) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            let range = start..text.floor_char_boundary(start + length);
            match kind {
                0 => text.replace_range(range, ""),
                1 => text.insert_str(start, text.clone()[range].as_ref()),
                _ => text.insert_str(start, mark),
            }
        }
        text
    })
}

fn native_forms() -> Vec<String> {
    [Target::Kdl, Target::Dense, Target::Json].map(|target| convert(&trip(TRIP), target)).to_vec()
}

/// What the kdl crate makes of a whole document, without its layout.
fn by_the_crate(document: &kdl::KdlDocument) -> String {
    let node = |node: &kdl::KdlNode| {
        let entries: Vec<_> = node
            .entries()
            .iter()
            .map(|entry| (entry.name().map(|name| name.value()), entry.value()))
            .collect();
        format!("{:?} {entries:?} {:?};", node.name().value(), node.children().map(by_the_crate))
    };
    document.nodes().iter().map(node).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_trip_survives_kdl_dense_and_json(trip in itinerary()) {
        invariants::writing(&trip);
    }

    #[test]
    fn the_kdl_crate_reads_what_we_write_as_we_do(trip in itinerary()) {
        for target in [Target::Kdl, Target::Dense] {
            let document = kdl::KdlDocument::parse_v2(&convert(&trip, target)).unwrap();
            let stop = document.nodes()[0].children().unwrap().get("stop").unwrap();
            prop_assert_eq!(document.nodes()[0][0].as_string(), Some(trip.name.as_str()));
            prop_assert_eq!(stop[0].as_string(), Some(trip.stops[0].id.as_str()));
        }
    }

    #[test]
    fn formatting_is_idempotent_and_keeps_data_and_comments(text in mutated(native_forms()[..2].to_vec())) {
        invariants::formatting(&text);
        if let Ok(before) = kdl::KdlDocument::parse_v2(&text) {
            let formatted = oitin_engine::format(&text).map_err(|error| TestCaseError::fail(format!("refused: {error}")))?;
            prop_assert_eq!(by_the_crate(&kdl::KdlDocument::parse_v2(&formatted).unwrap()), by_the_crate(&before));
        }
    }

    #[test]
    fn mutated_itineraries_are_read_and_fixed(text in mutated(native_forms())) {
        invariants::reading(&text);
        invariants::fixing(&text);
    }

    #[test]
    fn mutated_sheets_and_maps_give_a_trip_or_a_finding(text in mutated(vec![read("fixtures/sheets/porto.csv"), read("fixtures/sheets/saved.kml")])) {
        [Format::Csv, Format::Kml].into_iter().for_each(|format| invariants::importing(&text, format));
    }

    #[test]
    fn mutated_imports_give_a_trip_or_a_finding(text in mutated(crate::imports::SAMPLES.map(|(path, _)| read(&format!("fixtures/{path}"))).to_vec())) {
        Format::ALL.iter().for_each(|format| invariants::importing(&text, *format));
    }
}
