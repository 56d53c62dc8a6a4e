//! Inputs that once broke an invariant.

use oitin_engine::{Format, Options, Target};

use crate::{TRIP, edited, findings, invariants, trip};

#[test]
fn a_source_with_only_a_slip_in_it_is_refused_with_a_reason() {
    for text in ["}", " # a", "{} {},"] {
        invariants::importing(text, Format::TripIntent);
        invariants::importing(text, Format::TravelSchedule);
    }
}

#[test]
fn a_comment_full_of_invisible_characters_is_fixed_in_one_go() {
    let commented = |comment: &str| edited(TRIP, "dist 0.8", &format!("dist 0.8 // {comment}"));
    let fixed = crate::invariants::fix(&commented(&"a\u{10}".repeat(40)), &Options::default());
    assert_eq!((fixed.text, fixed.repairs.len()), (commented(&"a".repeat(40)), 1));
}

#[test]
fn a_run_of_one_mark_is_fixed_in_one_go() {
    for (old, new, mark) in [
        ("dist 0.8", "dist 0.8,", ","),
        ("addr \"", "addr,\"", ","),
        ("addr \"", "addr: \"", ":"),
        ("pick=1 {", "pick=1: {", ":"),
        ("\"lunch\" {", "\"lunch\":{", ":"),
    ] {
        let fixed = crate::invariants::fix(
            &edited(TRIP, old, &new.replace(mark, &mark.repeat(40))),
            &Options::default(),
        );
        assert_eq!((fixed.text.as_str(), fixed.repairs.len()), (TRIP, 1));
    }
}

#[test]
fn no_bracket_is_added_to_a_string_that_is_never_closed() {
    let text = "{\"tags\": [\"\n\"stops\": []}";
    assert_eq!(crate::invariants::fix(text, &Options::default()).text, text);
}

#[test]
fn no_brace_is_added_to_a_node_that_could_not_be_read() {
    for text in ["itinerary #\"\nnote}", "itinerary {\n{\n n{{{{{{{{{{{{{{{tz"] {
        invariants::fixing(text);
    }
}

#[test]
fn an_odd_space_after_a_json_number_is_the_only_slip() {
    let json = invariants::convert(&trip(TRIP), Target::Json);
    for (gap, mended) in [('\u{a0}', " "), ('\u{200b}', "")] {
        let fixed = crate::invariants::fix(
            &edited(&json, "\"amt\": 25", &format!("\"amt\": 25{gap}")),
            &Options::default(),
        );
        assert_eq!(fixed.text, edited(&json, "\"amt\": 25", &format!("\"amt\": 25{mended}")));
        assert_eq!(fixed.repairs.len(), 1);
    }
}

#[test]
fn an_invisible_character_between_two_words_is_named_and_left() {
    let text = edited(TRIP, "flex pick", "flex\u{1b}pick");
    let [finding] = &findings(&text)[..] else { panic!("{:?}", findings(&text)) };
    assert!(finding.message.contains("U+001B"), "{finding:?}");
    assert!(finding.fix.is_none(), "{finding:?}");
}

#[test]
fn every_bracket_that_is_missing_at_one_place_is_added() {
    let nested = |closers: usize| format!("{{\"stops\": {}{}}}", "[".repeat(30), "]".repeat(closers));
    assert_eq!(crate::invariants::fix(&nested(0), &Options::default()).text, nested(30));
}

#[test]
fn a_missing_brace_and_a_missing_source_are_both_added() {
    let json = invariants::convert(&trip(TRIP), Target::Json);
    let text = edited(&json, ",\n        \"source\": \"manual\"\n      }", "");
    let fixed = crate::invariants::fix(&text, &Options::default());
    assert_eq!((trip(&fixed.text), fixed.repairs.len()), (trip(TRIP), 2), "{}", fixed.text);
    invariants::fixing(&text);
    invariants::fixing("{\"stops\": [{\n\"coords\": {\"\": {\n{");
}
