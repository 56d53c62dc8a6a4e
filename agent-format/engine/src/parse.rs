//! From text in any known format to an itinerary.

use crate::check::{Mended, Repair};
use crate::document::Document;
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::format_rules::MISSING_FIELD;
use oitin_core::diagnostic::{Diagnostic, Span};
use oitin_core::diagnostic::{Error, LineIndex, Stored};
use oitin_core::model::Itinerary;
use oitin_core::read::{Allow, Reading, read_request};
use oitin_core::rules::Request;
use oitin_core::syntax;
use oitin_import::{Format, ReadOptions};

/// An itinerary, and what there is to say about how it was read.
#[derive(Clone, Debug)]
pub struct Parsed {
    /// The trip.
    pub itinerary: Itinerary,
    /// The format that the text was in.
    pub format: Format,
    /// The slips that were read as if they had been fixed. Tell the user.
    pub repairs: Vec<Repair>,
    /// What had no place in the trip, and what an import had to choose. Tell the user.
    pub notices: Notices,
    /// The rules and groups that are allowed for the whole file.
    pub allowed: Vec<String>,
    /// How many comments the text has besides that. The trip holds none of them.
    pub comments: usize,
}

/// Reads an itinerary in KDL, JSON or any format that can be imported, recognised from its content.
///
/// A slip that has one reading is read as it was meant and listed in [`Parsed::repairs`]. Only an error of the
/// `format` group that has no fix is an `Err`; for the other rules, see [`crate::Checker`].
///
/// ```
/// let parsed = oitin::parse(r#"itinerary "Porto" {
///     stop "lello" { name: "Livraria Lello"; goal "See the staircase"; }
///     day date="2027-04-16" { item type="stop" ref="lello"; }
/// }"#, &Default::default())?;
/// assert_eq!(parsed.itinerary.stops[0].name, "Livraria Lello");
/// assert_eq!(parsed.repairs[0].title, "remove the `:`");
/// # Ok::<(), oitin::Error>(())
/// ```
pub fn parse(text: &str, options: &ReadOptions) -> Result<Parsed, Error> {
    let document = Document::read(text, options);
    let format = document.format();
    let comments = document.comments.len();
    let Reading { itinerary, findings, allows, mut notices, .. } = document.into_reading();
    let itinerary = match itinerary {
        Some(itinerary) if !findings.blocks_reading() => itinerary,
        _ => {
            let errors = findings.iter().filter(|finding| finding.shared.blocks_reading());
            return Err(Error::new(errors.map(Stored::get).collect()));
        }
    };
    let lines = LineIndex::new(if findings.is_empty() { "" } else { text });
    let mut repairs = Vec::new();
    for finding in findings.iter() {
        if finding.shared.slip.is_some() {
            repairs.push(Mended::new(finding, &lines).repair());
        } else {
            notices.push(format!(
                "line {}: {}",
                lines.position(finding.span.start()).line,
                finding.shared.message
            ));
        }
    }
    let carried_over = allows.iter().filter(|allow| allow.covers_file && allow.reason.is_none());
    Ok(Parsed {
        itinerary,
        format,
        repairs,
        notices,
        allowed: Allow::file_wide(&allows).map(str::to_owned).collect(),
        comments: comments.saturating_sub(carried_over.count()),
    })
}

/// Reads what a traveller asked for, for [`crate::Options::request`]: a `request` on its own, or a `trip-intent` document.
pub fn parse_request(text: &str) -> Result<Request, Error> {
    syntax::check_size(text.len())?;
    match read_request(text) {
        Some(asked) => Ok(Request { asked: Some(asked?), ..Request::default() }),
        None if !text.trim_start().starts_with(['{', '[', '`']) => {
            let finding = Diagnostic::new(&MISSING_FIELD, Span::at(0), "this holds no request");
            Err(Error::new(vec![finding.help("write it as request { days 5; must \"Louvre\"; }")]))
        }
        None => oitin_import::request(text).map_err(Error::new),
    }
}
