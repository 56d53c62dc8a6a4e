//! A compact index of an OpenStreetMap extract or of a timetable, which answers the engine's needs. It is plain bytes, is read in part,
//! and touches no file itself. `spec/maps.md` describes its format.
//!
//! This crate is a part of `oitin`, which holds the API that is kept. What it makes public may change in any release.

#[cfg(feature = "build")]
mod build;
mod coast;
mod feature;
mod format;
mod index;
mod keys;
mod lines;
mod places;
mod planner;
mod rides;
mod scenery;
mod set;
mod streets;
mod timetables;

#[cfg(feature = "build")]
pub use build::{build, build_timetable};
pub use format::{About, Label, is_an_index};
pub use index::Index;
pub use set::MapSet;
