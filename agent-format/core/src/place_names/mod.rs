//! Comparing the names of places, across spellings and languages.

pub mod kinds;
pub(crate) mod towns;
pub mod vocabulary;
pub mod words;
