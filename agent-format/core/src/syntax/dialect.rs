//! KDL and JSON, which most of the reading has in common.

/// The two notations of an itinerary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Kdl,
    Json,
}
