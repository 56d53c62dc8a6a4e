//! The calls that change a trip for the packages.

use oitin_engine::Ending;
use oitin_engine::embed::{self, Options};
use serde_json::{Value, json};

const PARIS: &str = include_str!("../../fixtures/louvre/paris.oitinerary.kdl");
const MADEIRA: &str = include_str!("../../fixtures/change/madeira.oitinerary.kdl");
const EMAIL: &str = include_str!("../../fixtures/change/rebooked.eml");

fn options(json: Value) -> Options {
    Options::from_json(&json.to_string()).unwrap()
}

#[test]
fn a_change_repairs_first_says_so_and_keeps_comments() {
    let arranged = embed::arrange(&format!("```kdl\n{PARIS}```"), &Options::default()).unwrap();
    assert_eq!((arranged.result, arranged.verdict.ok), (Ending::Arranged, true));
    assert_eq!(arranged.verdict.notices, ["fixed 1 slip"]);
    assert!(arranged.verdict.text.contains("day \"2027-09-15\" {\n    stop louvre arr=\"09:30\" // Mona"));
    assert_eq!(
        embed::arrange(&arranged.verdict.text, &Options::default()).unwrap().result,
        Ending::Unchanged
    );
}

#[test]
fn a_trip_that_cannot_be_arranged_comes_back_as_it_was_with_the_conflict() {
    let never_open = PARIS.replace("We-Mo", "Su");
    let arranged = embed::arrange(&never_open, &Options::default()).unwrap();
    assert_eq!((arranged.result, arranged.can_drop), (Ending::Impossible, true));
    assert_eq!(arranged.verdict.text, never_open);
    assert!(arranged.changes[0].message.contains("Louvre"));
    assert!(embed::arrange(&never_open, &options(json!({"drop": true}))).unwrap().verdict.ok);
}

#[test]
fn a_shift_names_what_to_book_again_and_is_checked_on_its_new_dates() {
    let shifted = embed::shift(MADEIRA, &options(json!({"days": 7}))).unwrap();
    assert_eq!(shifted.changes[0].kind, "rebook");
    assert!(embed::shift(PARIS, &options(json!({"start": "2027-09-15"}))).unwrap().verdict.ok);
    assert!(embed::shift(PARIS, &options(json!({"days": 1, "start": "2027-09-15"}))).is_err());
}

#[test]
fn a_merge_that_is_refused_says_which_text_is_at_fault() {
    let refusal = |text, source| embed::merge(text, source, &Options::default()).unwrap_err().to_string();
    assert!(refusal(MADEIRA, "See you soon.").starts_with("source:1:1"));
    assert!(refusal("See you soon.", EMAIL).starts_with("trip:1:1"));
    assert_eq!(embed::merge(MADEIRA, EMAIL, &Options::default()).unwrap().result, Ending::Merged);
}

#[test]
#[cfg(all(feature = "sheets", feature = "docx"))]
fn a_file_of_bytes_has_the_notices_of_a_text() {
    let too_much = include_str!("../../fixtures/impossible-day/porto.oitinerary.kdl");
    let allowed = format!("// oitin: allow schedule\n{too_much}// Ask about the tram.\n");
    for to in ["md", "xlsx", "docx"] {
        let notices = |text| embed::to_bytes(text, to, &Options::default()).unwrap().1.join("\n");
        assert!(notices(too_much).contains("cannot all hold"), "{to}");
        assert!(!notices(&allowed).contains("cannot all hold"), "{to}");
        assert!(notices(&allowed).contains("1 comment not carried over"), "{to}");
    }
}
