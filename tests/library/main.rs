//! The library, from outside.
#![allow(clippy::unwrap_used)]

mod arbitrary;
mod arranging;
mod arranging_laws;
mod audiences;
mod bent_repairs;
mod calendars;
mod changes;
mod confirmations;
mod copies;
mod damage;
mod document;
mod editing;
mod embedding;
mod exports;
mod filling;
mod findings;
mod found_by_fuzzing;
mod front_ends;
mod imports;
mod invariants;
mod layout;
mod leaks;
mod meetings;
mod merge_laws;
mod odd_trips;
mod opening_hours;
mod planner;
mod properties;
mod ranking;
mod reading_copies;
mod rebookings;
mod released;
mod repairs;
mod requests;
mod safekeeping;
mod sheet_cells;
mod sheets;
mod slips;
mod sound_trips;
mod timeline;
mod travelling;
mod whereabouts;
mod world;
mod world_trips;

use std::path::{Path, PathBuf};

use oitin_engine::model::Itinerary;
use oitin_engine::{Diagnostic, Options, Severity};

/// A clean trip, for tests to make small edits to.
const TRIP: &str = include_str!("../../fixtures/trip.oitinerary.kdl");

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &str) -> String {
    std::fs::read_to_string(in_repository(path)).unwrap()
}

fn trip(text: &str) -> Itinerary {
    oitin_engine::parse(text, &Default::default()).unwrap_or_else(|error| panic!("{error:?}")).itinerary
}

fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "the test's text has no {old:?}");
    text.replacen(old, new, 1)
}

/// Errors and warnings.
fn findings(text: &str) -> Vec<Diagnostic> {
    crate::invariants::validate(text, &Options::default())
        .diagnostics
        .into_iter()
        .filter(|it| it.severity != Severity::Advice)
        .collect()
}

fn rules(text: &str) -> Vec<&'static str> {
    findings(text).iter().map(|finding| finding.rule.name()).collect()
}

/// A trip in Lisbon's zone. `inside` may start with more properties for the itinerary, and a `{`.
fn in_lisbon(inside: &str) -> String {
    match inside.split_once("{\n") {
        Some((zone, rest)) if zone.starts_with("tz=") => format!("itinerary T {zone} cur=EUR {{\n{rest}\n}}"),
        _ => format!("itinerary T tz=\"Europe/Lisbon\" cur=EUR {{\n{inside}\n}}"),
    }
}

/// What a small trip gives, at any level, apart from what it gives for being small.
fn faults(inside: &str) -> Vec<Diagnostic> {
    let mut options = Options::default();
    let bare = [
        "missing-note",
        "missing-flex",
        "missing-alts",
        "unused-definition",
        "open-question",
        "no-lodging",
        "day-gap",
        "repeated-visit",
    ];
    options.levels.set_all(bare.map(|rule| (rule, oitin_engine::Level::Allow))).unwrap();
    crate::invariants::validate(&in_lisbon(inside), &options).diagnostics
}

/// Asserts the findings of a small trip: each as `severity[rule]`, then a part of its message or help.
#[track_caller]
fn gives(inside: &str, expected: &[&str]) {
    let line = |it: &Diagnostic| {
        format!(
            "{}[{}] {} ({})",
            it.severity.name(),
            it.rule.name(),
            it.message,
            it.help.as_deref().unwrap_or_default()
        )
    };
    let found: Vec<String> = faults(inside).iter().map(line).collect();
    assert_eq!(found.len(), expected.len(), "{found:#?}\n{inside}");
    for (found, expected) in found.iter().zip(expected) {
        let (kind, words) = expected.split_once(' ').unwrap_or((expected, ""));
        assert!(found.starts_with(kind), "{found}\n{inside}");
        assert!(found.contains(words), "{found}\n{inside}");
    }
}

fn snapshot(folder: &str, name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(in_repository("fixtures").join(folder));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

/// The same cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(20_270_416);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
