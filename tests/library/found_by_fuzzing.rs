//! Inputs that once broke an invariant.

use oitin::{Format, Options};

use crate::{TRIP, edited, invariants};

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
    let fixed = oitin::fix(&commented(&"a\u{10}".repeat(40)), &Options::default());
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
        let fixed = oitin::fix(&edited(TRIP, old, &new.replace(mark, &mark.repeat(40))), &Options::default());
        assert_eq!((fixed.text.as_str(), fixed.repairs.len()), (TRIP, 1));
    }
}

#[test]
fn no_bracket_is_added_to_a_string_that_is_never_closed() {
    let text = "{\"tags\": [\"\n\"stops\": []}";
    assert_eq!(oitin::fix(text, &Options::default()).text, text);
}
