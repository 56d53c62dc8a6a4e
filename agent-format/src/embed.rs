//! The calls that the MCP server and the Python and JavaScript packages offer. Names and plain data go in and come out,
//! so that each of those is only an adapter.
//!
//! ```
//! let reply = "```kdl\nitinerary P { stop a A Go note=\"Open at 09:00.\"; day \"2027-04-16\" { stop b; }; }\n```";
//! let verdict = oitin::embed::check(reply, &Default::default())?;
//! assert!(!verdict.ok);
//! assert!(verdict.feedback.contains("unknown-ref"));
//! # Ok::<(), oitin::embed::Refusal>(())
//! ```

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::check::{Settings, feedback, findings_as_json};
use crate::parse::{Parsed, parse_request, parse_with};
use crate::prompt::{Notation, prompt_for};
use oitin_core::diagnostic::wording::{counted, listed, quoted};
use oitin_core::diagnostic::{Error, LineIndex};
use oitin_core::timeline::coverage::StopsChecked;
use oitin_export::{Audience, ConvertOptions, Layout, Target, Vendor};
use oitin_import::ReadOptions;

/// What a text is called in findings.
const NAME: &str = "trip";
/// Enough to act on, and few enough for an exception's message.
const MOST_REASONS: usize = 20;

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
    /// The name of a [`Vendor`].
    pub vendor: Option<String>,
}

/// Why a call could not be carried out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

impl Refusal {
    /// A line for each finding, with its place in `text`.
    pub fn new(error: &Error, text: &str) -> Self {
        let lines = LineIndex::new(text);
        Self(
            error
                .diagnostics()
                .iter()
                .take(MOST_REASONS)
                .map(|it| it.concise(NAME, &lines))
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }

    fn of(reason: impl ToString) -> Self {
        Self(reason.to_string())
    }
}

/// The result of a check.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the trip passes.
    pub ok: bool,
    /// The text after its repairs.
    pub text: String,
    /// What remains, each as in the JSON report.
    pub findings: Vec<serde_json::Value>,
    /// What to tell the model. It is empty if there is nothing to say.
    pub feedback: String,
    /// How many stops had their hours and their positions checked.
    pub checked: StopsChecked,
    /// What the trip gives too little to check.
    pub not_checked: Vec<String>,
}

/// A text that was made from a trip.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Written {
    /// The text.
    pub text: String,
    /// What was left out or had to be chosen. Tell the user.
    pub notices: Vec<String>,
}

fn named<T: Copy>(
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

    fn reading(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.trip = self.trip.clone();
        options
    }

    fn converting(&self) -> Result<ConvertOptions, Refusal> {
        let mut options = ConvertOptions::default();
        options.audience =
            named("audience", self.audience.as_deref(), Audience::ALL, Audience::name)?.unwrap_or_default();
        options.layout =
            named("layout", self.layout.as_deref(), Layout::ALL, Layout::name)?.unwrap_or_default();
        options.traveller = self.traveller.clone();
        options.now = self.now.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
        Ok(options)
    }

    fn parse(&self, text: &str) -> Result<Parsed, Refusal> {
        let mut parsed = parse_with(text, &self.reading()).map_err(|error| Refusal::new(&error, text))?;
        parsed.notices.extend(
            (!parsed.repairs.is_empty())
                .then(|| format!("read with {} fixed", counted(parsed.repairs.len(), "slip"))),
        );
        Ok(parsed)
    }
}

/// Repairs a text and checks it. Any text gets a verdict; only bad options are refused.
pub fn check(text: &str, options: &Options) -> Result<Verdict, Refusal> {
    let mut checker =
        Settings::from_toml(options.config.as_deref().unwrap_or_default()).map_err(Refusal::of)?.checker;
    checker.fix = options.fix.unwrap_or(true);
    checker.strict |= options.strict.unwrap_or_default();
    checker.options.read = options.reading();
    checker.options.today = options
        .today
        .as_deref()
        .map(str::parse)
        .transpose()
        .map_err(|_| Refusal::of("`today` must be a date such as 2027-01-05"))?;
    checker.options.since.clone_from(&options.since);
    let request = |text: &String| {
        parse_request(text).map_err(|error| Refusal(format!("the request is not valid: {error}")))
    };
    checker.options.request = options.request.as_ref().map(request).transpose()?;
    let checked = checker.check(NAME, text);
    Ok(Verdict {
        ok: checked.passes(),
        text: checked.text().to_owned(),
        findings: findings_as_json(&checked),
        feedback: feedback(std::slice::from_ref(&checked)),
        checked: checked.stops_checked().unwrap_or_default(),
        not_checked: checked.not_checked(),
    })
}

/// Writes a trip as the [`Target`] of this name.
pub fn convert(text: &str, to: &str, options: &Options) -> Result<Written, Refusal> {
    let target = named("format", Some(to), Target::ALL, Target::name)?.unwrap_or(Target::Kdl);
    let Parsed { itinerary, mut notices, allowed, comments, .. } = options.parse(text)?;
    let mut converting = options.converting()?;
    converting.allowed = allowed;
    let converted = oitin_export::try_convert(&itinerary, target, &converting)
        .map_err(|error| Refusal::new(&error, ""))?;
    notices.extend((comments > 0).then(|| format!("{} not carried over", counted(comments, "comment"))));
    Ok(Written { text: converted.text, notices: [notices, converted.notices].concat() })
}

/// The timeline, nights and costs as plain text.
pub fn show(text: &str, options: &Options) -> Result<Written, Refusal> {
    let parsed = options.parse(text)?;
    let shown = oitin_export::show_with(&parsed.itinerary, &options.converting()?);
    if shown.text.is_empty() {
        return Err(Refusal(shown.notices.join("\n")));
    }
    Ok(Written { text: shown.text, notices: [parsed.notices, shown.notices].concat() })
}

/// What changed between two versions of a trip.
pub fn diff(old: &str, new: &str, options: &Options) -> Result<Written, Refusal> {
    let (old, new) = (options.parse(old)?, options.parse(new)?);
    let difference = crate::change::diff(&old.itinerary, &new.itinerary, options.converting()?.audience);
    Ok(Written { text: difference.to_string(), notices: [old.notices, new.notices].concat() })
}

/// The format guide for a model.
pub fn prompt(options: &Options) -> Result<String, Refusal> {
    let name = |notation| match notation {
        Notation::Kdl => "kdl",
        Notation::Dense => "dense",
        Notation::Json => "json",
    };
    let notation = named(
        "notation",
        options.notation.as_deref(),
        &[Notation::Kdl, Notation::Dense, Notation::Json],
        name,
    )?;
    Ok(prompt_for(notation.unwrap_or_default(), options.bookings.unwrap_or_default()))
}

/// The JSON Schema, or that for a vendor's structured output.
pub fn schema(options: &Options) -> Result<String, Refusal> {
    let vendor = named("vendor", options.vendor.as_deref(), Vendor::ALL, Vendor::name)?;
    Ok(vendor.map_or_else(|| oitin_export::schema(false), oitin_export::schema_for))
}
