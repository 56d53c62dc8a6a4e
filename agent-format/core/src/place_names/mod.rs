//! Comparing the names of places, across spellings and languages.

pub mod kinds;

pub mod vocabulary;
pub mod words;
