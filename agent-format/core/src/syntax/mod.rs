//! From text to spanned nodes, whatever state the text is in.
//!
//! A slip with one reading is reported with its fix and then read as if it had been fixed, so that it hides
//! no other finding. What has no certain reading is marked, so that it causes no false one.

pub(crate) mod comments;
mod dialect;
mod escapes;
pub(crate) mod json;
pub(crate) mod kdl;
mod limits;
pub(crate) mod lines;
mod node;
pub mod quote;
mod strings;
pub(crate) mod token;
mod wrapper;
pub mod yaml;

pub use dialect::Dialect;
pub use limits::MAX_INPUT_BYTES;
pub use limits::{MAX_DEPTH, check_size, too_deep};
pub use lines::{line_ending, start_of, with_own_line};
pub use node::{Node, NodeEntry, NodeKind, Scalar, Tree, Value, parse_number};
pub use wrapper::unfence;

/// Reads KDL or JSON, whichever `text` holds.
pub fn parse(text: &str, dialect: Option<Dialect>) -> Tree<'_> {
    let body = wrapper::unwrap(text);
    let inside = &text[..body.end];
    let mut tree = match dialect.unwrap_or(body.dialect) {
        Dialect::Kdl => kdl::parse(inside, body.start, kdl::Tolerance::Slips),
        Dialect::Json => json::parse(inside, body.start),
    };
    tree.findings.extend(body.finding);
    tree
}
