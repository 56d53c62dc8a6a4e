//! The options of the calls, and what the rest of the library takes for them.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::Deserialize;

use super::Refusal;
use crate::check::{Checker, Settings};
use crate::parse::{Parsed, parse_request, parse_with};
use oitin_core::arrange::Wishes;
use oitin_core::diagnostic::wording::{counted, listed, quoted};
use oitin_core::rules::Request;
use oitin_export::{Audience, ConvertOptions, Layout};
use oitin_import::ReadOptions;

/// The options of every call. Each call takes those that concern it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// Whether a check repairs first. It does unless this is false.
    pub fix: Option<bool>,
    /// Whether warnings fail too.
    pub strict: Option<bool>,
    /// Today's date, as `2027-01-05`.
    pub today: Option<String>,
    /// The text of an `oitin.toml`.
    pub config: Option<String>,
    /// The text of the trip before the model's last repair, to notice a fact that was bent.
    pub since: Option<String>,
    /// The text of a request, which wins over the trip's own.
    pub request: Option<String>,
    /// The trip to take from a calendar that has several.
    pub trip: Option<String>,
    /// The date of the first day: of a sheet whose days have only numbers, or of a trip that is shifted.
    pub start: Option<String>,
    /// By how many days to shift a trip.
    pub days: Option<i32>,
    /// The only dates to arrange.
    pub day: Option<Vec<String>>,
    /// Pairs of dates that exchange their plans.
    pub swap: Option<Vec<[String; 2]>>,
    /// The date to put each stop on, by its id.
    pub put: Option<BTreeMap<String, String>>,
    /// Whether arranging may leave stops out.
    pub drop: Option<bool>,
    /// Whether arranging takes the least travel, and not the least change of order.
    pub shortest: Option<bool>,
    /// The name of an [`Audience`].
    pub audience: Option<String>,
    /// The name of a [`Layout`].
    pub layout: Option<String>,
    /// The one traveller whose copy it is.
    pub traveller: Option<String>,
    /// The time for a calendar's stamp, in seconds since 1970.
    pub now: Option<i64>,
    /// `kdl`, `dense` or `json`.
    pub notation: Option<String>,
    /// Whether the guide covers bookings, statuses and travellers.
    pub bookings: Option<bool>,
    /// Whether the guide is that for copying a booking or a plan.
    pub transcribe: Option<bool>,
    /// The name of a [`Vendor`](crate::Vendor).
    pub vendor: Option<String>,
}

fn date(option: &str, text: &str) -> Result<Date, Refusal> {
    text.parse().map_err(|_| Refusal(format!("`{option}` must be a date such as 2027-01-05")))
}

pub(super) fn named<T: Copy>(
    what: &str,
    name: Option<&str>,
    all: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<Option<T>, Refusal> {
    let Some(name) = name else { return Ok(None) };
    let unknown = || {
        Refusal(format!(
            "{} is no {what}; choose {}",
            quoted(name),
            listed(all.iter().map(|it| name_of(*it)), "or")
        ))
    };
    all.iter().copied().find(|it| name_of(*it) == name).map(Some).ok_or_else(unknown)
}

impl Options {
    /// Reads them from a JSON object.
    pub fn from_json(json: &str) -> Result<Self, Refusal> {
        serde_json::from_str(json).map_err(|error| Refusal(format!("the options are not valid: {error}")))
    }

    pub(super) fn reading(&self) -> Result<ReadOptions, Refusal> {
        let mut options = ReadOptions::default();
        options.trip = self.trip.clone();
        options.start = self.start.as_ref().map(|it| date("start", it)).transpose()?;
        Ok(options)
    }

    pub(super) fn checker(&self) -> Result<Checker, Refusal> {
        let mut checker =
            Settings::from_toml(self.config.as_deref().unwrap_or_default()).map_err(Refusal::of)?.checker;
        checker.fix = self.fix.unwrap_or(true);
        checker.strict |= self.strict.unwrap_or_default();
        checker.options.read = self.reading()?;
        checker.options.today = self.today.as_ref().map(|it| date("today", it)).transpose()?;
        checker.options.since.clone_from(&self.since);
        checker.options.request = self.request()?;
        Ok(checker)
    }

    fn request(&self) -> Result<Option<Request>, Refusal> {
        let request = self.request.as_deref().map(parse_request).transpose();
        request.map_err(|error| Refusal(format!("the request is not valid: {error}")))
    }

    pub(super) fn wishes(&self) -> Result<Wishes, Refusal> {
        let mut wishes = Wishes::default();
        for day in self.day.iter().flatten() {
            wishes.days.push(date("day", day)?);
        }
        for [first, second] in self.swap.iter().flatten() {
            wishes.swap.push((date("swap", first)?, date("swap", second)?));
        }
        for (id, day) in self.put.iter().flatten() {
            wishes.put.push((id.clone(), date("put", day)?));
        }
        (wishes.drop, wishes.shortest) = (self.drop == Some(true), self.shortest == Some(true));
        Ok(wishes)
    }

    pub(super) fn converting(&self) -> Result<ConvertOptions, Refusal> {
        let mut options = ConvertOptions::default();
        options.audience =
            named("audience", self.audience.as_deref(), Audience::ALL, Audience::name)?.unwrap_or_default();
        options.layout =
            named("layout", self.layout.as_deref(), Layout::ALL, Layout::name)?.unwrap_or_default();
        options.traveller = self.traveller.clone();
        options.request = self.request()?;
        options.now = self.now.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
        Ok(options)
    }

    pub(super) fn parse(&self, text: &str) -> Result<Parsed, Refusal> {
        let mut parsed = parse_with(text, &self.reading()?).map_err(|error| Refusal::new(&error, text))?;
        parsed.notices.extend(
            (!parsed.repairs.is_empty())
                .then(|| format!("read with {} fixed", counted(parsed.repairs.len(), "slip"))),
        );
        Ok(parsed)
    }
}
