//! Comparing the names of places, across spellings and languages.

pub mod kinds;
pub mod same;
pub(crate) mod towns;
pub mod versions;
pub mod vocabulary;
pub mod words;
