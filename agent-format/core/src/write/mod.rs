//! The model as KDL and JSON: a whole trip for a conversion, or one record for an edit.

pub mod json;
pub mod kdl;

/// The most of a trip's own text that a view may hold, with every repeat counted: 64 MiB.
pub const MAX_OUTPUT_BYTES: usize = 64 << 20;
