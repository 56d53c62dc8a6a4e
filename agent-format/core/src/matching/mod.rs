//! Whether two stops are one place, in one version of a trip or in two.

pub mod same;
pub mod versions;
