//! The smallest edits that make a text say another trip.

mod blocks;
mod edits;
mod json;
mod kdl;
mod pairing;

use crate::diagnostic::{Edit, Span};
use crate::model::Itinerary;
use crate::syntax::{Dialect, Node};

/// The edits, in order, that turn `text` from `old` into `new`. `root` and `comments` are what was read from it.
pub fn edits(
    text: &str,
    dialect: Dialect,
    root: &Node<'_>,
    comments: &[Span],
    old: &Itinerary,
    new: &Itinerary,
) -> Vec<Edit> {
    edits::in_order(match dialect {
        Dialect::Kdl => edits::with_emptied_lines(text, kdl::edits(text, comments, root, old, new)),
        Dialect::Json => json::edits(text, root, old, new),
    })
}
