//! The commands that change a trip, on files.

use crate::{Folder, NAME};

const TRIP: &str = include_str!("../../fixtures/change/madeira.oitinerary.kdl");
const REBOOKED: &str = include_str!("../../fixtures/change/rebooked.eml");

#[test]
fn a_rebooking_goes_from_the_email_to_the_calendar() {
    let folder = Folder::with(&[(NAME, TRIP), ("old.oitinerary.kdl", TRIP), ("mail.eml", REBOOKED)]);
    folder.run(&format!("convert {NAME} -o trip.ics"));
    assert_eq!(folder.run(&format!("merge --diff {NAME} mail.eml")).status, 0);
    assert_eq!(folder.read(NAME), TRIP);
    assert_eq!(folder.run(&format!("merge {NAME} mail.eml")).status, 0);
    assert!(folder.read(NAME).contains("// Ask for a table on the terrace."));

    let difference = folder.run(&format!("diff old.oitinerary.kdl {NAME}"));
    assert_eq!(difference.status, 1);
    assert!(difference.out.contains("cancelled Flight ZZ41"), "{difference:?}");
    assert_eq!(folder.run(&format!("diff {NAME} mail")).status, 2);

    assert!(folder.run(&format!("convert {NAME} -o trip.ics --previous trip.ics")).err.contains("1 new"));
    assert!(folder.read("trip.ics").contains("SEQUENCE:1"));
    assert!(folder.run(&format!("convert {NAME} -o trip.ics")).err.contains("--previous"));
}

#[test]
fn merge_creates_the_trip_and_writes_nothing_if_a_source_is_bad() {
    let folder = Folder::with(&[("mail.eml", REBOOKED), ("prose.eml", "From: a@example.org\n\nHello")]);
    assert_eq!(folder.run(&format!("merge {NAME} mail.eml prose.eml")).status, 1);
    assert!(!folder.path(NAME).exists());
    assert_eq!(folder.run(&format!("merge {NAME} mail.eml")).status, 0);
    assert!(folder.read(NAME).contains("ZZ45"));
}

#[test]
fn a_merge_that_cannot_run_writes_nothing() {
    let folder = Folder::with(&[("mail.eml", REBOOKED), ("oitin.toml", "no_such_setting = 1")]);
    for flags in ["", "--between 2027-05-08..2027-05-07", "--between 2027-05-07"] {
        assert_eq!(folder.run(format!("merge {NAME} mail.eml {flags}").trim()).status, 2);
        assert!(!folder.path(NAME).exists());
    }
}

#[test]
fn a_shift_there_and_back_changes_only_what_was_confirmed() {
    let folder = Folder::with(&[(NAME, TRIP)]);
    assert!(folder.run(&format!("shift {NAME} --days -3")).out.contains("HK4M2P"));
    assert_eq!(folder.run(&format!("shift {NAME} --start 2027-05-07")).status, 0);
    assert_eq!(folder.read(NAME), TRIP.replace("confirmed", "tentative"));
}

#[test]
fn an_edit_is_written_unless_it_is_wrong_or_cannot_be_travelled() {
    let paris = include_str!("../../fixtures/louvre/paris.oitinerary.kdl").replace("We-Mo", "Mo-Su");
    let folder = Folder::with(&[(NAME, &paris)]);
    for (changes, status, words) in
        [("stop louvr min=2", 2, "did you mean"), ("stop louvre min=12", 1, "--as-is")]
    {
        let refused = crate::run_in(&folder.path(""), &["edit", NAME, "stop orsay min=2", changes], "");
        assert!(refused.status == status && refused.err.contains(words), "{refused:?}");
        assert_eq!(folder.read(NAME), paris);
    }
    assert_eq!(
        crate::run_in(&folder.path(""), &["edit", "--as-is", NAME, "stop louvre min=12"], "").status,
        1
    );
    assert_eq!(folder.read(NAME), paris.replace("min=4", "min=12"));
    let mended =
        crate::run_in(&folder.path(""), &["edit", "--format", "json", NAME, "stop louvre min=3.5"], "");
    assert!(mended.status == 0 && mended.out.contains(r#""result":"edited""#), "{mended:?}");
}
