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
pub(crate) use json::findings_as_json;
pub use json::write_json_report;
pub(crate) use repair::Mended;
pub use repair::Repair;
pub use settings::Settings;
#[cfg(feature = "cli")]
pub(crate) use totals::coverage;
pub use totals::{Totals, not_checked};
