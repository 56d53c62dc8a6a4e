//! The arguments of `edit`, `arrange`, `plan`, `merge` and `shift`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use jiff::civil::{Date, DateTime};
use oitin_core::model::parse_date;
use oitin_engine::Put;
use oitin_engine::locate::find::local_time;

#[derive(Args)]
pub struct Edit {
    /// The trip, or - for standard input
    pub file: PathBuf,
    /// Changes in the trip's own notation, with `;` or a new line between them
    #[arg(value_name = "CHANGE", required = true)]
    pub changes: Vec<String>,
    /// Make the changes and mend nothing, even if the days then fail
    #[arg(long)]
    pub as_is: bool,
    #[command(flatten)]
    pub mending: Mending,
}

/// The flags of a command that mends days.
#[derive(Args)]
pub struct Mending {
    /// Hold the plan to the request in this file
    #[arg(long, value_name = "FILE")]
    pub request: Option<PathBuf>,
    /// Show the changes, and write nothing
    #[arg(long)]
    pub diff: bool,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    pub format: super::OutputFormat,
    #[command(flatten)]
    pub maps: super::Maps,
    #[command(flatten)]
    pub timetables: super::Timetables,
}

#[derive(Args)]
pub struct Arrange {
    /// The trip, or - for standard input
    pub file: PathBuf,
    /// Change only this day; may be repeated
    #[arg(long, value_name = "DATE", value_parser = date)]
    pub day: Vec<Date>,
    /// Exchange the plans of two days, apart from what is fixed
    #[arg(long, value_name = "DATE,DATE", value_parser = two_dates)]
    pub swap: Vec<(Date, Date)>,
    /// Put the stop with this id on this day; may be repeated
    #[arg(long, value_name = "STOP=DATE", value_parser = stop_and_date)]
    pub put: Vec<Put>,
    /// Put the ideas onto the days, around what is there
    #[arg(long)]
    pub fill: bool,
    /// The local time, on a trip that has begun; nothing before it changes
    #[arg(long, value_name = "DATE_TIME", value_parser = local_time)]
    pub now: Option<DateTime>,
    /// The id of the stop where you are now [default: where the plan has you]
    #[arg(long, value_name = "STOP", requires = "now")]
    pub at: Option<String>,
    /// Do nothing outdoors on this day; may be repeated
    #[arg(long, value_name = "DATE", value_parser = date)]
    pub rain: Vec<Date>,
    /// Leave out as few stops as it takes, and never one that the request must have
    #[arg(long)]
    pub drop: bool,
    /// Prefer less travel to the order and the times as they are
    #[arg(long)]
    pub shortest: bool,
    /// Show up to three plans that differ in kind, and write nothing
    #[arg(long, conflicts_with = "choose")]
    pub choices: bool,
    /// Take the plan that --choices gives this number
    #[arg(long, value_name = "N")]
    pub choose: Option<usize>,
    #[command(flatten)]
    pub mending: Mending,
}

#[derive(Args)]
pub struct Plan {
    /// A map's saved places, a sheet, a trip, or a name on each line; - for standard input
    pub list: PathBuf,
    /// How many days the trip has
    #[arg(long, value_name = "N")]
    pub days: Option<usize>,
    /// Where you sleep, by its name
    #[arg(long, value_name = "NAME")]
    pub stay: Option<String>,
    /// The town, for a list that has only names
    #[arg(long)]
    pub town: Option<String>,
    /// Write this file, and not standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace the output if it exists
    #[arg(long)]
    pub force: bool,
    /// Fetch the maps that the trip lacks, without asking
    #[arg(long)]
    pub download: bool,
    /// Hold the plan to the request in this file
    #[arg(long, value_name = "FILE")]
    pub request: Option<PathBuf>,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    pub format: super::OutputFormat,
    #[command(flatten)]
    pub maps: super::Maps,
    #[command(flatten)]
    pub timetables: super::Timetables,
    #[command(flatten)]
    pub source: super::Source,
}

fn date(text: &str) -> Result<Date, &'static str> {
    parse_date(text.trim()).ok_or("write a date, as in 2027-09-14")
}

fn two_dates(text: &str) -> Result<(Date, Date), &'static str> {
    let (first, second) = text.split_once(',').ok_or("write two dates, as in 2027-09-14,2027-09-15")?;
    Ok((date(first)?, date(second)?))
}

fn stop_and_date(text: &str) -> Result<Put, &'static str> {
    let (stop, day) = text.rsplit_once('=').ok_or("write a stop's id and a date, as in louvre=2027-09-15")?;
    Ok(Put { id: stop.to_owned(), date: Some(date(day)?), after: None })
}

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
    /// With --sync, cancel nothing before this date [default: today]
    #[arg(long, value_name = "DATE", requires = "sync")]
    pub today: Option<Date>,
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
