//! `arrange`, and its offer in `validate` and the hook.

use serde_json::{Value, json};

use crate::{Folder, NAME};

const PARIS: &str = include_str!("../../fixtures/louvre/paris.oitinerary.kdl");

#[test]
fn mends_the_file_once_and_keeps_its_line_endings() {
    let folder = Folder::with(&[(NAME, &PARIS.replace('\n', "\r\n"))]);
    let report: Value =
        serde_json::from_str(&folder.run(&format!("arrange {NAME} --format json")).out).unwrap();
    assert_eq!((&report["result"], &report["optimal"]), (&json!("arranged"), &json!(false)));
    assert_eq!(
        (&report["changes"][0]["kind"], &report["changes"][0]["ref"]),
        (&json!("moved"), &json!("louvre"))
    );
    let mended = folder.read(NAME);
    assert!(
        mended.contains("\"2027-09-15\" {\r\n    stop louvre arr=\"09:30\" // Mona Lisa first\r\n"),
        "{mended}"
    );
    assert_eq!(folder.run(&format!("arrange {NAME}")).out, "Nothing to arrange: 0 errors, 0 warnings.\n");
    assert_eq!(folder.read(NAME), mended);
    assert_eq!(folder.pipe("arrange -", PARIS).out, mended.replace('\r', ""));
}

#[test]
fn writes_nothing_unless_it_succeeds() {
    let folder = Folder::with(&[(NAME, PARIS), ("broken.kdl", "itinerary P { stop a; }")]);
    let run = |flags: &str| folder.run(&format!("arrange {NAME} {flags}"));
    let confined = run("--day 2027-09-14");
    assert_eq!(confined.status, 1);
    assert!(
        confined.out.starts_with("impossible on Tue 14 Sep, Louvre is closed on Tuesdays."),
        "{}",
        confined.out
    );
    assert!(confined.err.contains("--drop"));
    for wrong in
        ["--day 2027-09-20", "--day tuesday", "--put nowhere=2027-09-14", "--put louvre", "--swap 2027-09-14"]
    {
        assert_eq!(run(wrong).status, 2, "{wrong}");
    }
    assert_eq!((run("--diff").status, folder.read(NAME).as_str()), (0, PARIS));
    assert_eq!(folder.run("arrange broken.kdl").status, 1);
}

#[test]
fn a_request_from_another_file_binds_the_plan_and_stays_out_of_it() {
    let folder = Folder::with(&[(NAME, PARIS), ("asked.kdl", "request { daily earliest=\"10:15\"; }")]);
    assert_eq!(folder.run(&format!("arrange {NAME} --request asked.kdl")).status, 0);
    let mended = folder.read(NAME);
    assert!(mended.contains("stop louvre arr=\"10:15\"") && !mended.contains("request"), "{mended}");
}

#[test]
fn validate_and_the_hook_offer_the_moves() {
    let folder = Folder::with(&[(NAME, PARIS)]);
    let offer = format!("`oitin arrange {NAME}` would mend it (moved Louvre: Tue 14 Sep → Wed 15 Sep");
    assert!(folder.run("validate").out.lines().last().unwrap().contains(&offer));
    assert!(
        folder.pipe("hook", &json!({"tool_input": {"file_path": NAME}}).to_string()).err.contains(&offer)
    );
}

#[test]
fn a_map_that_is_not_there_is_an_error_even_if_no_way_is_needed() {
    let folder = Folder::with(&[(NAME, PARIS)]);
    let failed = folder.run(&format!("arrange {NAME} --map none.osm.pbf"));
    assert!(failed.status == 2 && failed.err.contains("none.osm.pbf"), "{failed:?}");
    assert_eq!(folder.read(NAME), PARIS);
}
