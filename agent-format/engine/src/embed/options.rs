//! The options of the calls, and what the rest of the library takes for them.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::Date;
use serde::Deserialize;

use super::NAME;
use crate::change::{MergeOptions, Outline};
use crate::check::{Checker, Settings};
use crate::engine::{Change, Engine, Refusal, Source};
use crate::locate::find::local_time;
use crate::parse::{Parsed, parse, parse_request};
use oitin_core::arrange::{Put, Wishes};
use oitin_core::diagnostic::Listener;
use oitin_core::diagnostic::wording::{counted, listed, quoted};
use oitin_core::rules::Request;
use oitin_core::world::scenery::Scenery;
use oitin_export::{Audience, ConvertOptions, Layout, Target};
use oitin_import::ReadOptions;

/// The options of every call. Each call takes those that concern it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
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
    /// What a sheet's columns are: a field such as `date`, by heading or letter.
    pub columns: Option<BTreeMap<String, String>>,
    /// By how many days to shift a trip, or how many a plan from a list has.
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
    /// Whether arranging offers up to three plans, and changes nothing.
    pub choices: Option<bool>,
    /// Which of those to take, counting from 1.
    pub choose: Option<usize>,
    /// Whether arranging puts the ideas onto the days.
    pub fill: Option<bool>,
    /// The local time on a trip that has begun, as `2027-05-11T16:00`.
    pub local_time: Option<String>,
    /// The id of the stop where the traveller is then.
    pub at: Option<String>,
    /// The dates on which nothing is to be done outdoors.
    pub rain: Option<Vec<String>>,
    /// The name of the place to sleep at, for a plan from a list.
    pub stay: Option<String>,
    /// The town of a list that has only names.
    pub town: Option<String>,
    /// Whether an edit leaves the days unmended.
    pub as_is: Option<bool>,
    /// Whether messages name no option, line or rule.
    pub for_a_traveller: Option<bool>,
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
    /// `openai`, `anthropic` or `gemini`.
    pub vendor: Option<String>,
    /// The town, place or `LAT,LNG` to find places near.
    pub near: Option<String>,
    /// The local time at which they must be open, as `2027-05-10T11:00`.
    pub open: Option<String>,
    /// The most places to find.
    pub limit: Option<usize>,
    /// Whether locating replaces what the trip says with what the map says.
    pub refresh: Option<bool>,
    /// The map that a page is drawn on.
    #[serde(skip)]
    #[doc(hidden)]
    pub scenery: Option<Arc<dyn Scenery>>,
}

fn date(option: &str, text: &str) -> Result<Date, Refusal> {
    text.parse().map_err(|_| Refusal::Wrong(format!("`{option}` must be a date such as 2027-01-05")))
}

pub(super) fn named<T: Copy>(
    what: &str,
    name: Option<&str>,
    all: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<Option<T>, Refusal> {
    let Some(name) = name else { return Ok(None) };
    let unknown = || {
        Refusal::Wrong(format!(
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
        serde_json::from_str(json)
            .map_err(|error| Refusal::Wrong(format!("the options are not valid: {error}")))
    }

    pub(super) fn reading(&self) -> Result<ReadOptions, Refusal> {
        Ok(ReadOptions {
            trip: self.trip.clone(),
            columns: self.columns.clone().into_iter().flatten().collect(),
            start: self.start.as_ref().map(|it| date("start", it)).transpose()?,
            ..Default::default()
        })
    }

    pub(super) fn checker(&self) -> Result<Checker, Refusal> {
        let mut checker =
            Settings::from_toml(self.config.as_deref().unwrap_or_default()).map_err(Refusal::wrong)?.checker;
        checker.listener = self.listener();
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
        request.map_err(|error| Refusal::Wrong(format!("the request is not valid: {error}")))
    }

    pub(super) fn parse(&self, text: &str) -> Result<Parsed, Refusal> {
        let mut parsed = parse(text, &self.reading()?).map_err(Refusal::at(NAME, text))?;
        let slips = parsed.repairs.len();
        parsed.notices.extend((slips > 0).then(|| format!("read with {} fixed", counted(slips, "slip"))));
        Ok(parsed)
    }
}

/// What an adapter with needs of its own, such as the MCP server, makes of the options.
#[doc(hidden)]
impl Options {
    pub fn listener(&self) -> Listener {
        if self.for_a_traveller == Some(true) { Listener::Traveller } else { Listener::Program }
    }

    pub fn engine(&self, text: &str) -> Result<Engine, Refusal> {
        Ok(Engine::open(NAME, text, self.checker()?))
    }

    pub fn editing(&self, changes: &str) -> Change {
        if self.as_is == Some(true) {
            Change::EditAsIs(changes.to_owned())
        } else {
            Change::Edit(changes.to_owned())
        }
    }

    pub fn merging(&self, source: &str) -> Result<Change, Refusal> {
        let options = MergeOptions { read: self.reading()?, ..MergeOptions::default() };
        Ok(Change::Merge(vec![Source { name: "source".to_owned(), text: source.to_owned(), options }]))
    }

    pub fn locating(&self) -> Change {
        Change::Locate(crate::locate::Options { refresh: self.refresh == Some(true), send_private: false })
    }

    pub fn shifting(&self) -> Result<Change, Refusal> {
        match (self.days, self.reading()?.start) {
            (Some(days), None) => Ok(Change::ShiftBy(days)),
            (None, Some(start)) => Ok(Change::ShiftTo(start)),
            _ => Err(Refusal::wrong("give either `days` or `start`")),
        }
    }

    pub fn arranging(&self) -> Result<Change, Refusal> {
        let mut wishes = Wishes::default();
        for day in self.day.iter().flatten() {
            wishes.days.push(date("day", day)?);
        }
        for [first, second] in self.swap.iter().flatten() {
            wishes.swap.push((date("swap", first)?, date("swap", second)?));
        }
        for (id, day) in self.put.iter().flatten() {
            wishes.put.push(Put { id: id.clone(), date: Some(date("put", day)?), after: None });
        }
        (wishes.drop, wishes.shortest) = (self.drop == Some(true), self.shortest == Some(true));
        (wishes.choices, wishes.choose) = (self.choices == Some(true), self.choose);
        for day in self.rain.iter().flatten() {
            wishes.rain.push(date("rain", day)?);
        }
        let now = self.local_time.as_deref().map(local_time).transpose();
        wishes.now = now.map_err(|how| Refusal::Wrong(format!("for `now`, {how}")))?;
        (wishes.fill, wishes.at) = (self.fill == Some(true), self.at.clone());
        Ok(Change::Arrange(wishes))
    }

    /// A list as the text of a trip that has yet to be planned, and what there is to say of it.
    pub fn outlining(&self, list: &str) -> Result<(String, Vec<String>), Refusal> {
        let options = MergeOptions { read: self.reading()?, ..MergeOptions::default() };
        let days = self.days.map(|days| usize::try_from(days).unwrap_or(0));
        let outline =
            Outline { start: options.read.start, days, stay: self.stay.clone(), town: self.town.clone() };
        let list = Source { name: "list".to_owned(), text: list.to_owned(), options };
        let (text, notices) = crate::change::outline(&list, &outline, Target::Dense)?;
        Ok((text, notices.words(self.listener())))
    }

    pub(super) fn converting(&self) -> Result<ConvertOptions, Refusal> {
        Ok(ConvertOptions {
            audience: named("audience", self.audience.as_deref(), Audience::ALL, Audience::name)?
                .unwrap_or_default(),
            layout: named("layout", self.layout.as_deref(), Layout::ALL, Layout::name)?.unwrap_or_default(),
            traveller: self.traveller.clone(),
            scenery: self.scenery.clone(),
            request: self.request()?,
            now: self.now.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok()),
            ..Default::default()
        })
    }
}
