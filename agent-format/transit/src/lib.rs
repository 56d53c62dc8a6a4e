//! Journeys by public transport on GTFS timetables. It touches no file, and knows nothing of trips or streets.
//!
//! A [`Feed`] is a timetable in compact form. A [`Network`] joins several, and searches them in rounds, with one more
//! ride in each (RAPTOR, by Delling, Pajor and Werneck). `spec/timetables.md` says how a feed is understood.
//!
//! This crate is a part of `oitin`, which holds the API that is kept. What it makes public may change in any release.

mod calendar;
mod changes;
mod day;
mod feed;
mod journey;
mod network;
#[cfg(feature = "read")]
mod read;
mod search;

pub use day::Day;
pub use feed::{Feed, Kind};
pub use journey::{Journey, Ride};
pub use network::{Door, FARTHEST_WALK, Network, Point, metres_between, seconds_to_walk};
#[cfg(feature = "read")]
pub use read::read;
pub use search::{Goals, Query};

/// A length of time, or a time since a [`Day`] began.
pub type Seconds = i32;
