//! Word files and PDFs.

use crate::{Folder, NAME};

const TRIP: &str = include_str!("../../examples/copenhagen-booked.oitinerary.kdl");

#[test]
fn a_word_file_has_headings_a_table_and_only_what_its_audience_may_see() {
    let folder = Folder::with(&[(NAME, TRIP)]);
    assert_eq!(
        folder.run(&format!("convert {NAME} -o trip.docx --layout bookings --audience team")).status,
        0
    );
    let read = docx_rs::read_docx(&std::fs::read(folder.path("trip.docx")).unwrap()).unwrap().json();
    for part in ["Heading1", "\"table\"", "Q7TM**"] {
        assert!(read.contains(part), "{part}");
    }
    assert!(!read.contains("Q7TM4X"));
}

#[test]
fn a_pdf_without_a_browser_says_what_to_do() {
    let folder = Folder::with(&[(NAME, TRIP)]);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_oitin"));
    let output = command
        .args(["convert", NAME, "-o", "trip.pdf"])
        .current_dir(folder.path(""))
        .env("OITIN_BROWSER", "no-such-browser")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot run OITIN_BROWSER"));
    assert!(!folder.path("trip.pdf").exists());
}

#[cfg(unix)]
#[test]
fn a_browser_that_sees_only_the_home_folder_prints_there() {
    use std::os::unix::fs::PermissionsExt;

    let confined = r#"#!/bin/sh
for flag; do case $flag in "--print-to-pdf=$HOME"/[!.]*) echo %PDF- >"${flag#*=}" ;; esac; done"#;
    let folder = Folder::with(&[(NAME, TRIP), ("browser", confined)]);
    std::fs::set_permissions(folder.path("browser"), PermissionsExt::from_mode(0o755)).unwrap();
    let home = tempfile::tempdir().unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_oitin"));
    command.args(["convert", NAME, "-o", "trip.pdf"]).current_dir(folder.path(""));
    command.env("XDG_STATE_HOME", folder.path("state"));
    command.env("OITIN_BROWSER", folder.path("browser")).env("HOME", home.path()).output().unwrap();
    assert_eq!(folder.read("trip.pdf"), "%PDF-\n");
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}
