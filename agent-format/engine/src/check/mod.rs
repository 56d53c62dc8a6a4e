//! The check that every front end runs: settings, fixes, the verdict, and the reports that are plain text.

mod checked;
mod feedback;
mod json;
mod pointer;
mod repair;
mod settings;
mod totals;

pub use checked::{Checked, Checker};
pub use feedback::{feedback, feedback_after_write};
#[cfg(test)]
pub(crate) use json::{Edits, Place, PlacedText};
pub use json::{Finding, write_json_report};
pub(crate) use repair::Mended;
pub use repair::Repair;
pub use settings::Settings;
pub use totals::{Totals, coverage, not_checked};
