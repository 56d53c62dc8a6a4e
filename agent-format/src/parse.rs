//! From text in any known format to an itinerary.

use crate::diagnostic::{Diagnostic, Error, LineIndex, Rule};
use crate::import::{self, Format, ReadOptions};
use crate::model::Itinerary;
use crate::read::{self, Reading};
use crate::rules::Request;
use crate::syntax::{self, Dialect};

/// An itinerary, and what there is to say about how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parsed {
    /// The trip.
    pub itinerary: Itinerary,
    /// The format that the text was in.
    pub format: Format,
    /// The slips that were read as if they had been fixed. Tell the user.
    pub repairs: Vec<Repair>,
    /// What had no place in the trip, and what an import had to choose. Tell the user.
    pub notices: Vec<String>,
    /// The rules and groups that are allowed for the whole file.
    pub allowed: Vec<String>,
    /// How many comments the text has besides that. The trip holds none of them.
    pub comments: usize,
}

/// A fix that was applied.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Repair {
    /// The rule that was broken.
    pub rule: &'static Rule,
    /// The line, in the text as it was just before this fix.
    pub line: usize,
    /// What was wrong.
    pub message: String,
    /// What was done, as an instruction.
    pub title: String,
}

pub(crate) fn repairs(text: &str, mended: Vec<Diagnostic>) -> Vec<Repair> {
    if mended.is_empty() {
        return Vec::new();
    }
    let lines = LineIndex::new(text);
    let repair = |Diagnostic { rule, span, message, fix, .. }| {
        Some(Repair { rule, line: lines.position(span.start()).line, message, title: fix?.title })
    };
    mended.into_iter().filter_map(repair).collect()
}

/// Reads an itinerary in KDL, JSON or any format that can be imported, recognised from its content.
///
/// A slip that has one reading is read as it was meant and listed in [`Parsed::repairs`]. Only an error of the
/// `format` group that has no fix is an `Err`; for the other rules, see [`crate::validate`].
///
/// ```
/// let parsed = oitin::parse(r#"itinerary "Porto" {
///     stop "lello" { name: "Livraria Lello"; goal "See the staircase"; }
///     day date="2027-04-16" { item type="stop" ref="lello"; }
/// }"#)?;
/// assert_eq!(parsed.itinerary.stops[0].name, "Livraria Lello");
/// assert_eq!(parsed.repairs[0].title, "remove the `:`");
/// # Ok::<(), oitin::Error>(())
/// ```
pub fn parse(text: &str) -> Result<Parsed, Error> {
    parse_with(text, &ReadOptions::default())
}

/// [`parse`], with a say in the format and in what is imported.
pub fn parse_with(text: &str, options: &ReadOptions) -> Result<Parsed, Error> {
    let (format, reading, mut notices) = load(text, options, false);
    let (mut mended, unmended): (Vec<_>, Vec<_>) =
        reading.findings.into_iter().partition(|finding| finding.fix.is_some());
    let (errors, remarks): (Vec<_>, Vec<_>) = unmended.into_iter().partition(Diagnostic::blocks_reading);
    let Some(itinerary) = reading.itinerary.filter(|_| errors.is_empty()) else {
        return Err(Error::new(errors));
    };
    mended.sort_by_key(|finding| finding.span.start());
    if !remarks.is_empty() {
        let lines = LineIndex::new(text);
        notices.extend(
            remarks.iter().map(|remark| {
                format!("line {}: {}", lines.position(remark.span.start()).line, remark.message)
            }),
        );
    }
    let file_wide = || reading.allows.iter().filter(|allow| allow.covers_file);
    Ok(Parsed {
        itinerary,
        format,
        repairs: repairs(text, mended),
        notices,
        allowed: file_wide().flat_map(|allow| allow.names.iter().cloned()).collect(),
        comments: reading.comments.saturating_sub(file_wide().filter(|allow| !allow.has_reason).count()),
    })
}

/// Reads what a traveller asked for from a `trip-intent` document, for [`crate::Options::request`].
pub fn parse_request(text: &str) -> Result<Request, Error> {
    syntax::check_size(text.len())?;
    import::request(text).map_err(Error::new)
}

/// The format of `text`, what could be made of it, and an import's notices.
pub(crate) fn load(text: &str, options: &ReadOptions, portable: bool) -> import::Loaded {
    if let Err(refusal) = syntax::check_size(text.len()) {
        return (Format::Kdl, Reading::of(None, refusal.0), Vec::new());
    }
    let stated = options.from.or_else(|| import::recognise_text(text));
    let tree = match stated {
        None => syntax::parse(text, None),
        Some(Format::Kdl) => syntax::parse(text, Some(Dialect::Kdl)),
        Some(Format::Json | Format::TripIntent | Format::TravelSchedule) => {
            syntax::parse(text, Some(Dialect::Json))
        }
        Some(format) => return import::from_text(text, format, options),
    };
    match stated.unwrap_or_else(|| import::recognise_tree(&tree)) {
        format @ (Format::Kdl | Format::Json) => (format, read::read(text, tree, portable), Vec::new()),
        format => import::from_json(tree, format, options),
    }
}
