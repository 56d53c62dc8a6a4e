//! The calls that the MCP server and the Python and JavaScript packages offer. Names and plain data go in and come out,
//! so that each of those is only an adapter.

mod options;
pub mod planner;
#[cfg(test)]
mod typescript;

use serde::Serialize;

pub use options::Options;

use crate::check::{Checked, Finding, feedback};
use crate::engine::{Change, Choice, Ending, Outcome, Refusal, Step};
use crate::parse::Parsed;
use crate::prompt::{Notation, prompt_to_transcribe};
use crate::traveller::Glossary;
use oitin_core::diagnostic::wording::counted;
use oitin_core::diagnostic::{Error, Listener, Notices};
use oitin_core::model::Itinerary;
use oitin_core::timeline::coverage::StopsChecked;
use oitin_export::{ConvertOptions, Converted, Target, Vendor};
use options::named;

/// What a text is called in findings.
const NAME: &str = "trip";

/// The result of a check.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Verdict {
    /// Whether the trip passes.
    pub ok: bool,
    /// The text after its repairs.
    pub text: String,
    /// What remains, each as in the JSON report.
    pub findings: Vec<Finding>,
    /// What to tell the model. It is empty if there is nothing to say.
    pub feedback: String,
    /// How many stops had their hours and their positions checked.
    #[cfg_attr(test, ts(type = "{ stops: number; hours: number; positions: number }"))]
    pub checked: StopsChecked,
    /// What the trip gives too little to check.
    pub not_checked: Vec<String>,
    /// What was left out or had to be chosen. Tell the user.
    pub notices: Vec<String>,
}

impl Verdict {
    #[doc(hidden)]
    pub fn of(checked: &Checked, notices: &Notices, listener: Listener) -> Self {
        Self {
            ok: checked.passes(),
            text: checked.text().to_owned(),
            findings: checked.findings(),
            feedback: feedback(std::slice::from_ref(checked)),
            checked: checked.stops_checked().unwrap_or_default(),
            not_checked: checked.not_checked(),
            notices: notices.words(listener),
        }
    }
}

/// A trip after a change.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Edited {
    /// How it ended.
    pub result: Ending,
    /// The same, in a line.
    pub summary: String,
    /// What was done and why, or what stands in the way.
    pub changes: Vec<Step>,
    /// The plans to choose from, if `choices` asked for them.
    pub choices: Vec<Choice>,
    /// Whether a trip that is impossible could be arranged with `drop`.
    pub can_drop: bool,
    /// The new text, and its check.
    #[serde(flatten)]
    pub verdict: Verdict,
}

impl Edited {
    #[doc(hidden)]
    pub fn of(outcome: &Outcome, listener: Listener) -> Self {
        let conflict = outcome.conflict.iter().map(|conflict| Step::new("impossible", &conflict.message));
        Self {
            result: outcome.result,
            summary: outcome.summary.clone(),
            changes: outcome.changes.iter().cloned().chain(conflict).collect(),
            choices: outcome.choices.clone(),
            can_drop: outcome.conflict.as_ref().is_some_and(|conflict| conflict.can_drop),
            verdict: Verdict::of(&outcome.checked, &outcome.notices, listener),
        }
    }
}

/// A text that was made from a trip.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Written {
    /// The text.
    pub text: String,
    /// What was left out or had to be chosen. Tell the user.
    pub notices: Vec<String>,
}

/// Repairs a text and checks it. Any text gets a verdict; only bad options are refused.
pub fn check(text: &str, options: &Options) -> Result<Verdict, Refusal> {
    let checked = options.checker()?.check(NAME, text);
    Ok(Verdict::of(&checked, checked.notices(), options.listener()))
}

#[doc(hidden)]
pub fn apply(text: &str, change: &Change, options: &Options) -> Result<Edited, Refusal> {
    Ok(Edited::of(&options.engine(text)?.apply(change)?, options.listener()))
}

/// Makes changes that are written in the trip's own notation, and mends the days around them.
pub fn edit(text: &str, changes: &str, options: &Options) -> Result<Edited, Refusal> {
    apply(text, &options.editing(changes), options)
}

/// Mends a trip, and grants the wishes among the options.
pub fn arrange(text: &str, options: &Options) -> Result<Edited, Refusal> {
    apply(text, &options.arranging()?, options)
}

/// Makes a trip from a list of places in any format, with the options `start`, `days`, `stay` and `town`.
pub fn plan(list: &str, options: &Options) -> Result<Edited, Refusal> {
    plan_with(list, options, apply)
}

/// [`plan`], for an adapter that has maps.
#[doc(hidden)]
pub fn plan_with(
    list: &str,
    options: &Options,
    apply: impl FnOnce(&str, &Change, &Options) -> Result<Edited, Refusal>,
) -> Result<Edited, Refusal> {
    let (text, notices) = options.outlining(list)?;
    let mut edited = apply(&text, &Change::Plan, options)?;
    edited.verdict.notices.splice(..0, notices);
    Ok(edited)
}

/// Brings the bookings and places of `source`, which may be in any format, into a trip.
pub fn merge(text: &str, source: &str, options: &Options) -> Result<Edited, Refusal> {
    apply(text, &options.merging(source)?, options)
}

/// Moves a trip by `days`, or to begin on `start`. The changes name what has to be booked again.
pub fn shift(text: &str, options: &Options) -> Result<Edited, Refusal> {
    apply(text, &options.shifting()?, options)
}

type Writer<T> = fn(&Itinerary, &ConvertOptions) -> Result<(T, Notices), Error>;

/// What `writer` makes of a trip, with the notices of both the reading and the writing.
fn write<T>(
    text: &str,
    options: &Options,
    writer: impl FnOnce(&Itinerary, &ConvertOptions) -> Result<(T, Notices), Error>,
) -> Result<(T, Vec<String>), Refusal> {
    let Parsed { itinerary, mut notices, allowed, comments, .. } = options.parse(text)?;
    let converting = ConvertOptions { allowed, ..options.converting()? };
    let (written, left_out) = writer(&itinerary, &converting).map_err(Refusal::at(NAME, ""))?;
    notices.extend((comments > 0).then(|| format!("{} not carried over", counted(comments, "comment"))));
    notices.extend(left_out);
    let notices = match options.listener() {
        Listener::Traveller => Glossary::of([&itinerary]).notices(&notices),
        listener => notices.words(listener),
    };
    Ok((written, notices))
}

/// Writes a trip as the [`Target`] of this name.
pub fn convert(text: &str, to: &str, options: &Options) -> Result<Written, Refusal> {
    let target = named("format", Some(to), Target::ALL, Target::name)?.unwrap_or(Target::Kdl);
    let parts = |converted: Converted| (converted.text, converted.notices);
    let (text, notices) =
        write(text, options, |trip, options| oitin_export::convert(trip, target, options).map(parts))?;
    Ok(Written { text, notices })
}

/// The bytes of a file, and its notices: [`convert`], or `xlsx` with the feature `sheets`, or `docx` with that of its name.
pub fn to_bytes(text: &str, to: &str, options: &Options) -> Result<(Vec<u8>, Vec<String>), Refusal> {
    let writers: &[(&str, Writer<Vec<u8>>)] = &[
        #[cfg(feature = "sheets")]
        ("xlsx", oitin_export::to_xlsx),
        #[cfg(feature = "docx")]
        ("docx", oitin_export::to_docx),
    ];
    match writers.iter().find(|(name, _)| *name == to) {
        Some((_, writer)) => write(text, options, writer),
        None => convert(text, to, options).map(|written| (written.text.into_bytes(), written.notices)),
    }
}

/// The text of a file, as editors, mail programs and spreadsheets save it.
pub fn decode(bytes: Vec<u8>) -> Result<String, Refusal> {
    Ok(crate::decode(bytes).map_err(Refusal::at(NAME, ""))?.text().to_owned())
}

/// The timeline, nights and costs as plain text.
pub fn show(text: &str, options: &Options) -> Result<Written, Refusal> {
    let mut parsed = options.parse(text)?;
    let shown = oitin_export::show(&parsed.itinerary, &options.converting()?).map_err(Refusal::wrong)?;
    parsed.notices.extend(shown.notices);
    Ok(Written { text: shown.text, notices: parsed.notices.words(options.listener()) })
}

/// What changed between two versions of a trip.
pub fn diff(old: &str, new: &str, options: &Options) -> Result<Written, Refusal> {
    let (mut old, new) = (options.parse(old)?, options.parse(new)?);
    let difference = crate::change::diff(&old.itinerary, &new.itinerary, options.converting()?.audience);
    old.notices.extend(new.notices);
    Ok(Written { text: difference.to_string(), notices: old.notices.words(options.listener()) })
}

/// The format guide for a model.
pub fn prompt(options: &Options) -> Result<String, Refusal> {
    if options.transcribe == Some(true) {
        return Ok(prompt_to_transcribe());
    }
    let name = |notation| match notation {
        Notation::Kdl => "kdl",
        Notation::Dense => "dense",
        Notation::Json => "json",
    };
    let all = [Notation::Kdl, Notation::Dense, Notation::Json];
    let notation = named("notation", options.notation.as_deref(), &all, name)?;
    Ok(crate::prompt(notation.unwrap_or_default(), options.bookings.unwrap_or_default()))
}

/// The JSON Schema, or that for a vendor's structured output.
pub fn schema(options: &Options) -> Result<String, Refusal> {
    let vendor = named("vendor", options.vendor.as_deref(), Vendor::ALL, Vendor::name)?;
    Ok(vendor.map_or_else(|| oitin_export::schema(false), oitin_export::schema_for))
}
