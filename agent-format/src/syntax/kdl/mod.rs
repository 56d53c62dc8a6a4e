//! KDL 2: our scanner splits the text into statements and mends their slips, and the kdl crate parses the
//! literals in them.
//!
//! The crate never sees a comment, a brace or more than one value. That keeps it from its stack overflows and
//! its quadratic cases, and one broken line cannot hide the others.

mod bare;
mod entries;
mod foreign;
mod lists;
mod nest;
mod parse;
mod scan;
mod token;
mod word;

pub(crate) use token::{TokenKind, is_bare_string, tokens};
pub(super) use token::{is_forbidden, is_newline, skip_trivia};

use super::Document;

/// How to take text that is valid KDL but plainly a slip, such as `name: "x"`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tolerance {
    /// As the slip that it is in an itinerary.
    Slips,
    /// At its word, as the formatter must.
    AnyKdl,
}

/// Parses `text` from `start` on.
pub(crate) fn parse(text: &str, start: usize, tolerance: Tolerance) -> Document<'_> {
    match scan::scan(text, start, tolerance) {
        Ok((statements, document)) => nest::nest(text, statements, document, tolerance),
        Err(refusal) => Document::refused(super::Dialect::Kdl, *refusal),
    }
}
