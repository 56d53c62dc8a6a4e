//! The trip, its notations, its timeline and its rules.
//!
//! This crate is a part of `oitin`, which holds the API that is kept. What it makes public may change in any release.

pub mod apart;
pub mod arrange;
pub mod diagnostic;
pub mod edit;
pub mod journeys;
pub mod layout;
pub mod matching;
pub mod model;
pub mod people;
pub mod place_names;
pub mod read;
pub mod rules;
pub mod sensitive;
pub mod syntax;
pub mod timeline;
pub mod words;
pub mod world;
pub mod write;
