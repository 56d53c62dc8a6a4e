//! The formatter.

use crate::{TRIP, invariants};

fn lays_out(text: &str, expected: &str) {
    assert_eq!(oitin_engine::format(text).unwrap(), expected);
    invariants::formatting(text);
}

#[test]
fn indentation_spacing_and_a_node_per_line() {
    lays_out("\n\na   1  k = (t) 2{b;c{ }\n\n\n\n\td\n\n}", "a 1 k=(t)2 {\n  b\n  c {}\n\n  d\n}\n");
    lays_out(&TRIP.replace("\n  ", "\n"), TRIP);
}

#[test]
fn comments_and_literals_stay_as_written() {
    lays_out(
        "// top\na 1.50 0x1F #\"raw\"#  bare/* in */{ // open\n/- b  1 /- 2; // after\n  /* last */\n} // end",
        "// top\na 1.50 0x1F #\"raw\"# bare /* in */ { // open\n  /-b 1 /-2 // after\n  /* last */\n} // end\n",
    );
    lays_out("a {\nb \"\"\"\n    kept\n    \"\"\"\n}", "a {\n  b \"\"\"\n    kept\n    \"\"\"\n}\n");
    lays_out("a 1 \\ // why\n2\n", "a 1 \\ // why\n  2\n");
}

#[test]
fn the_line_ending_and_byte_order_mark_stay() {
    lays_out("\u{feff}a {\r\nb\r\n}", "\u{feff}a {\r\n  b\r\n}\r\n");
}

#[test]
fn a_slip_that_is_valid_kdl_is_laid_out_and_not_fixed() {
    lays_out("name:   'x'", "name: 'x'\n");
}

#[test]
fn what_is_not_kdl_is_refused() {
    for text in [
        "a {",
        "a }",
        "a \"b",
        "a 1.5h",
        "a true",
        "url https://example.org/a",
        "a /* b",
        "{\"name\": \"x\"}",
    ] {
        assert!(oitin_engine::format(text).is_err(), "{text}");
    }
}
