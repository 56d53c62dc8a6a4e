//! Finding what is sensitive in free text.

pub(crate) mod secrets;
