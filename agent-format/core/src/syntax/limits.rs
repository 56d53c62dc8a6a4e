//! The limits on every kind of input.

use crate::diagnostic::format_rules::INPUT_LIMIT;
use crate::diagnostic::{Diagnostic, Error, Span};

/// The largest input that is read: 16 MiB.
pub const MAX_INPUT_BYTES: usize = 16 << 20;
pub const MAX_DEPTH: usize = 32;
/// More than a real node has. A search among its entries stops here, so that a huge node does not take quadratic time.
pub(super) const SEARCHED_ENTRIES: usize = 64;

pub fn check_size(bytes: usize) -> Result<(), Error> {
    if bytes <= MAX_INPUT_BYTES {
        return Ok(());
    }
    let finding = Diagnostic::new(&INPUT_LIMIT, Span::at(0), "the input is larger than the limit of 16 MiB");
    Err(Error::new(vec![finding.help("split it into several trips")]))
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(&INPUT_LIMIT, span, format!("this is nested deeper than the limit of {MAX_DEPTH} levels"))
        .help("no trip needs this many; look for blocks that are never closed")
}
