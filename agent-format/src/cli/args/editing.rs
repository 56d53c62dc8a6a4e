//! The arguments of `merge` and `shift`.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
pub struct Merge {
    /// The trip, which is created if there is none
    #[arg(value_name = "TRIP")]
    pub file: PathBuf,
    /// Confirmations, calendars or any other format that oitin reads
    #[arg(value_name = "SOURCE", required = true)]
    pub sources: Vec<PathBuf>,
    /// Show the changes, and write nothing
    #[arg(long)]
    pub diff: bool,
    #[command(flatten)]
    pub source: super::Source,
}

#[derive(Args)]
pub struct Shift {
    /// The trip, or - for standard input
    pub file: PathBuf,
    /// How many days later; below 0, earlier
    #[arg(long, value_name = "N", allow_negative_numbers = true, required_unless_present = "start")]
    pub days: Option<i32>,
    /// The new first day
    #[arg(long, value_name = "DATE", conflicts_with = "days")]
    pub start: Option<crate::jiff::civil::Date>,
    /// Show the changes, and write nothing
    #[arg(long)]
    pub diff: bool,
}
