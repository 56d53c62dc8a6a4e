//! The calls that change a trip for the packages, and what the page for travellers is told.

use oitin_engine::embed::{self, Options, planner};
use oitin_engine::{Ending, Listener};
use serde_json::{Value, json};

const PARIS: &str = include_str!("../../fixtures/louvre/paris.oitinerary.kdl");
const MADEIRA: &str = include_str!("../../fixtures/change/madeira.oitinerary.kdl");
const EMAIL: &str = include_str!("../../fixtures/change/rebooked.eml");

fn options(json: Value) -> Options {
    Options::from_json(&json.to_string()).unwrap()
}

fn ask(ask: &str, text: &str, with: Value) -> Value {
    planner::answer(text, &json!({"ask": ask}).to_string(), &options(with)).unwrap()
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

#[test]
fn the_page_is_green_only_for_a_trip_that_was_checked_and_bends_nothing() {
    let tone = |text: &str, with| ask("review", text, with)["tone"].clone();
    let always_open = PARIS.replace("We-Mo", "Mo-Su");
    let with_every_fact =
        always_open.replace(" min=", " lat=48.86 lng=2.34 min=").replace(" fixed=", " hours=\"24/7\" fixed=");
    assert_eq!(tone(&with_every_fact, json!({})), "passes");
    assert_eq!(tone(PARIS, json!({})), "fails");
    assert_eq!(tone(&always_open, json!({})), "partly");
    assert_eq!(tone(&always_open, json!({"since": PARIS})), "fails");
    assert_eq!(tone(" ", json!({})), "none");
}

#[test]
fn neither_prose_nor_a_booking_that_a_model_copied_is_taken_for_a_new_plan() {
    let guide = oitin_engine::prompt_to_transcribe();
    let example = guide.split("\n\n").find(|part| part.contains("\nitinerary ")).unwrap();
    assert_eq!(ask("inspect", example, json!({}))["is_a_plan"], false);
    assert_eq!(ask("inspect", "Dear guest, your room is booked.", json!({}))["is_a_plan"], false);
    assert_eq!(ask("inspect", PARIS, json!({}))["is_a_plan"], true);
    assert_eq!(ask("inspect", EMAIL, json!({}))["is_native"], false);
}

#[test]
fn nothing_that_the_page_says_of_a_fixture_names_a_flag_or_a_command() {
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures")).unwrap();
    let files = folders.flatten().flat_map(|folder| std::fs::read_dir(folder.path())).flatten().flatten();
    let texts: Vec<String> = files
        .filter(|file| file.path().extension().is_some_and(|it| it != "snap" && it != "kdl"))
        .filter_map(|file| std::fs::read_to_string(file.path()).ok())
        .collect();
    assert!(texts.len() > 10);
    for text in texts {
        let question = json!({"ask": "open"}).to_string();
        let said = match planner::answer(&text, &question, &Options::default()) {
            Ok(answer) => answer["notices"].to_string(),
            Err(refusal) => refusal.words(Listener::Traveller),
        };
        assert!(![" --", "`oitin ", "error["].iter().any(|it| said.contains(it)), "{said}");
    }
}
