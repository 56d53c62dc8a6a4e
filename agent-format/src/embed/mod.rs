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

mod edit;
mod options;
#[doc(hidden)]
pub mod planner;

use std::fmt;

use serde::Serialize;

pub use edit::{Edited, Step, arrange, merge, shift};
pub use options::Options;

use crate::check::{Checked, feedback, findings_as_json};
use crate::parse::Parsed;
use crate::prompt::{Notation, prompt_for, prompt_to_transcribe};
use oitin_core::diagnostic::wording::counted;
use oitin_core::diagnostic::{Error, LineIndex};
use oitin_core::model::Itinerary;
use oitin_core::timeline::coverage::StopsChecked;
use oitin_export::{ConvertOptions, Target, Vendor};
use options::named;

/// What a text is called in findings.
const NAME: &str = "trip";
/// Enough to act on, and few enough for an exception's message.
const MOST_REASONS: usize = 20;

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
        Self::within(NAME, error, text)
    }

    fn within(name: &str, error: &Error, text: &str) -> Self {
        let lines = LineIndex::new(text);
        Self(
            error
                .diagnostics()
                .iter()
                .take(MOST_REASONS)
                .map(|it| it.concise(name, &lines))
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
    /// What was left out or had to be chosen. Tell the user.
    pub notices: Vec<String>,
}

impl Verdict {
    fn of(checked: &Checked) -> Self {
        Self {
            ok: checked.passes(),
            text: checked.text().to_owned(),
            findings: findings_as_json(checked),
            feedback: feedback(std::slice::from_ref(checked)),
            checked: checked.stops_checked().unwrap_or_default(),
            not_checked: checked.not_checked(),
            notices: checked.notices().to_vec(),
        }
    }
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

/// Repairs a text and checks it. Any text gets a verdict; only bad options are refused.
pub fn check(text: &str, options: &Options) -> Result<Verdict, Refusal> {
    Ok(Verdict::of(&options.checker()?.check(NAME, text)))
}

/// Writes a trip as the [`Target`] of this name.
pub fn convert(text: &str, to: &str, options: &Options) -> Result<Written, Refusal> {
    let target = named("format", Some(to), Target::ALL, Target::name)?.unwrap_or(Target::Kdl);
    write_text(options.parse(text)?, target, options)
}

fn write_text(parsed: Parsed, target: Target, options: &Options) -> Result<Written, Refusal> {
    let (text, notices) = write(parsed, options, |trip, converting| {
        oitin_export::try_convert(trip, target, converting).map(|it| (it.text, it.notices))
    })?;
    Ok(Written { text, notices })
}

/// What `writer` makes of a trip, with the notices of both the reading and the writing.
fn write<T>(
    Parsed { itinerary, mut notices, allowed, comments, .. }: Parsed,
    options: &Options,
    writer: impl FnOnce(&Itinerary, &ConvertOptions) -> Result<(T, Vec<String>), Error>,
) -> Result<(T, Vec<String>), Refusal> {
    let mut converting = options.converting()?;
    converting.allowed = allowed;
    let (written, left_out) = writer(&itinerary, &converting).map_err(|error| Refusal::new(&error, ""))?;
    notices.extend((comments > 0).then(|| format!("{} not carried over", counted(comments, "comment"))));
    Ok((written, [notices, left_out].concat()))
}

/// The bytes of a file, and its notices: [`convert`], or `xlsx` with the feature `sheets`, or `docx` with that of its name.
pub fn to_bytes(text: &str, to: &str, options: &Options) -> Result<(Vec<u8>, Vec<String>), Refusal> {
    type Writer = fn(&Itinerary, &ConvertOptions) -> Result<(Vec<u8>, Vec<String>), Error>;
    let writers: &[(&str, Writer)] = &[
        #[cfg(feature = "sheets")]
        ("xlsx", oitin_export::to_xlsx),
        #[cfg(feature = "docx")]
        ("docx", oitin_export::to_docx),
    ];
    let Some((_, writer)) = writers.iter().find(|(name, _)| *name == to) else {
        return convert(text, to, options).map(|written| (written.text.into_bytes(), written.notices));
    };
    write(options.parse(text)?, options, writer)
}

/// The text of a file, as editors, mail programs and spreadsheets save it.
pub fn decode(bytes: Vec<u8>) -> Result<String, Refusal> {
    Ok(crate::decode(bytes).map_err(|error| Refusal::new(&error, ""))?.text().to_owned())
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
    if options.transcribe == Some(true) {
        return Ok(prompt_to_transcribe());
    }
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
