//! The arguments of `merge` and `shift`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use jiff::civil::Date;
use oitin_core::model::parse_date;

#[derive(Args)]
pub struct Merge {
    /// The trip, which is created if there is none
    #[arg(value_name = "TRIP")]
    pub file: PathBuf,
    /// Confirmations, calendars or any other format that oitin reads
    #[arg(value_name = "SOURCE", required = true)]
    pub sources: Vec<PathBuf>,
    /// Take only these dates, as in 2027-04-12..2027-04-16
    #[arg(long, value_name = "FIRST..LAST", value_parser = dates)]
    pub between: Option<RangeInclusive<Date>>,
    /// Cancel what came from this calendar and is in it no more
    #[arg(long)]
    pub sync: bool,
    /// Show the changes, and write nothing
    #[arg(long)]
    pub diff: bool,
    #[command(flatten)]
    pub source: super::Source,
}

fn dates(text: &str) -> Result<RangeInclusive<Date>, &'static str> {
    let dates = text.split_once("..").and_then(|(first, last)| Some(parse_date(first)?..=parse_date(last)?));
    let dates = dates.ok_or("write two dates, as in 2027-04-12..2027-04-16")?;
    if dates.is_empty() { Err("the last date is before the first") } else { Ok(dates) }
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
    pub start: Option<Date>,
    /// Show the changes, and write nothing
    #[arg(long)]
    pub diff: bool,
}
