//! The flags that several commands take.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::offset;
use oitin_engine::{Audience, ConvertOptions, Format, ReadOptions};

use crate::commands::read_request;
use crate::files::Input;

#[derive(Args, Clone, Copy)]
pub struct Today {
    /// Also report a trip that is over by this date or by now, and a status that is out of date
    #[arg(long, value_name = "DATE", require_equals = true, num_args = 0..=1)]
    today: Option<Option<Date>>,
}

impl Today {
    pub fn date(self) -> Option<Date> {
        self.today?.or_else(today)
    }
}

/// The date in the last place on Earth to begin one, so that no trip is over before it is.
pub fn today() -> Option<Date> {
    Some(offset(-12).to_datetime(Timestamp::try_from(SystemTime::now()).ok()?).date())
}

#[derive(Args, Default)]
pub struct Sharing {
    /// Who the copy is for; what they may not see is left out
    #[arg(long, default_value = "internal", value_parser = one_of(Audience::ALL, Audience::name))]
    pub audience: Audience,
    /// The one traveller whose copy it is
    #[arg(long = "for", value_name = "NAME")]
    pub traveller: Option<String>,
    /// A request whose travellers, rates and budget count in the totals
    #[arg(long, value_name = "FILE")]
    pub request: Option<PathBuf>,
}

impl Sharing {
    pub fn options(&self) -> Result<ConvertOptions> {
        Ok(ConvertOptions {
            audience: self.audience,
            traveller: self.traveller.clone(),
            request: self.request.clone().map(|path| read_request(&Input(path))).transpose()?,
            ..Default::default()
        })
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Importing")]
pub struct Source {
    /// The input's format [default: recognised from its content]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(Format::ALL, Format::name))]
    from: Option<Format>,
    /// The trip to take from a calendar or schedule that has several, or the sheet from a workbook
    #[arg(long, value_name = "NAME")]
    trip: Option<String>,
    /// The bundle to take from a trip-intent file
    #[arg(long, value_name = "ID")]
    bundle: Option<String>,
    /// The date of day 1, for a sheet or a map whose days have only numbers, or dates with no year
    #[arg(long, value_name = "DATE")]
    start: Option<Date>,
    /// What a sheet's column is, by its heading or its letter, as in Päivä=date or C=activity; may be repeated
    #[arg(long = "column", value_name = "HEADING=FIELD", value_parser = heading_and_field)]
    columns: Vec<(String, String)>,
}

fn heading_and_field(text: &str) -> Result<(String, String), &'static str> {
    let (heading, field) =
        text.rsplit_once('=').ok_or("write a heading, `=` and a field, as in C=activity")?;
    Ok((heading.to_owned(), field.to_owned()))
}

impl Source {
    pub fn options(&self, input: &Input) -> ReadOptions {
        ReadOptions {
            from: self.from,
            trip: self.trip.clone(),
            bundle: self.bundle.clone(),
            start: self.start,
            columns: self.columns.clone(),
            age: input.age(),
            ..Default::default()
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    #[default]
    Human,
    Json,
}

/// Takes one of the library's values by its name.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|value| name(*value))).try_map(move |chosen| {
        all.iter().copied().find(|value| name(*value) == chosen).ok_or("no such value")
    })
}
