//! The model as KDL and JSON: a whole trip for a conversion, or one record for an edit.

pub(crate) mod json;
pub(crate) mod kdl;
