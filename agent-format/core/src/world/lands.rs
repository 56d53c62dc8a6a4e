//! Which places lie on one mass of land. Coastal waters count as land, so every bridge and tunnel is allowed for.

use super::{Position, areas};

/// Whether open sea lies between two positions. False if either is at sea itself.
pub(crate) fn are_parted_by_sea(a: Position, b: Position) -> bool {
    let [a, b] = [a, b].map(|position| areas::cell(include_str!("data/lands.tsv"), position));
    a.zip(b).is_some_and(|(a, b)| a != b)
}
