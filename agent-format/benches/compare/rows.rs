//! Sheets to merge, with five priced visits on each day.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use oitin::jiff::{ToSpan, civil::date};

use crate::emails;

pub const CASES: [&str; 3] = ["New rows", "The same rows again", "The trip's own workbook"];

/// A word that no other number has, so that no two rows are one place.
fn name(mut number: i32) -> String {
    let mut word = String::from("Ta");
    for _ in 0..4 {
        word += ["ba", "ce", "di", "fo", "gu", "la", "me", "ni", "po", "ru"][number as usize % 10];
        number /= 10;
    }
    word
}

/// Writes a trip and a sheet for each of the [`CASES`], and gives their paths.
pub fn write(oitin: &str, count: i32) -> Result<[[String; 2]; 3]> {
    let [sheet, full, workbook] = ["csv", "oitinerary.kdl", "xlsx"].map(|it| format!("rows-{count}.{it}"));
    let mut text = String::from("Date,Time,Activity,Cost\n");
    for row in 0..count {
        let day = date(2027, 6, 1) + (row / 5).days();
        writeln!(text, "{day},{:02}:00,{},€{}", 9 + 2 * (row % 5), name(row), 1 + row % 40)?;
    }
    fs::write(&sheet, text)?;
    fs::copy(emails::TRIP, &full)?;
    for arguments in [&["merge", &full, &sheet][..], &["convert", &full, "--force", "-o", &workbook]] {
        ensure!(Command::new(oitin).args(arguments).output()?.status.success(), "{arguments:?} failed");
    }
    Ok([[emails::TRIP.to_owned(), sheet.clone()], [full.clone(), sheet], [full, workbook]])
}
