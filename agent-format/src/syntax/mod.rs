//! From text to spanned nodes, whatever state the text is in.
//!
//! A slip with one reading is reported with its fix and then read as if it had been fixed, so that it hides
//! no other finding. What has no certain reading is marked, so that it causes no false one.

mod encoding;
pub(crate) mod json;
pub(crate) mod kdl;
mod limits;
mod lines;
mod node;
pub(crate) mod quote;
mod strings;
mod wrapper;
pub(crate) mod yaml;

pub use encoding::{Decoded, decode};
pub use limits::MAX_INPUT_BYTES;
pub(crate) use limits::{MAX_DEPTH, check_size, too_deep};
pub(crate) use lines::with_own_line;
pub(crate) use node::{Document, Entry, Node, NodeKind, Scalar, Value, parse_number};
pub(crate) use wrapper::unfence_yaml;

/// The two notations of an itinerary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Kdl,
    Json,
}

/// Reads KDL or JSON, whichever `text` holds.
pub(crate) fn parse(text: &str, dialect: Option<Dialect>) -> Document<'_> {
    let body = wrapper::unwrap(text);
    let inside = &text[..body.end];
    let mut document = match dialect.unwrap_or(body.dialect) {
        Dialect::Kdl => kdl::parse(inside, body.start, kdl::Tolerance::Slips),
        Dialect::Json => json::parse(inside, body.start),
    };
    document.findings.extend(body.finding);
    document
}

/// The offset just past a byte-order mark, if there is one.
pub(crate) fn start_of(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()
}

/// The line ending that `text` uses first.
pub(crate) fn line_ending(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|offset| &text[offset..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}
