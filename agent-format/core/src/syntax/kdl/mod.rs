//! KDL 2: our scanner splits the text into statements and mends their slips, and the kdl crate parses the
//! literals in them.
//!
//! The crate never sees a comment, a brace or more than one value. That keeps it from its stack overflows and
//! its quadratic cases, and one broken line cannot hide the others.

mod bare;
#[cfg(test)]
mod comparison;
mod entries;
mod foreign;
mod head;
mod lists;
mod nest;
mod parse;
mod scan;
mod word;

pub(crate) use scan::Tolerance;

use super::dialect::Dialect;
use super::node::Tree;

/// Parses `text` from `start` on.
pub(crate) fn parse(text: &str, start: usize, tolerance: Tolerance) -> Tree<'_> {
    match scan::scan(text, start, tolerance) {
        Ok((statements, tree)) => nest::nest(text, statements, tree, tolerance),
        Err(refusal) => Tree::refused(Dialect::Kdl, *refusal),
    }
}
