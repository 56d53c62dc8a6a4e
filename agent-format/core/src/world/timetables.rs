//! Questions for timetables, and their answers. The feeds themselves are outside the binary.

use jiff::civil::{Date, Time};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::Position;
use crate::model::{Connection, Mode};

/// A day of travelling ends at this hour of the night after it.
pub const DEAD_OF_NIGHT: Time = Time::constant(3, 0, 0, 0);

/// The places that timetables will be asked about, and what the traveller can take.
#[derive(Clone, Debug, Default)]
pub struct Travel {
    pub places: Vec<Position>,
    pub is_step_free: bool,
    pub without: Vec<Mode>,
}

#[derive(Clone, Copy, Debug)]
pub struct Passage {
    pub ends: [Position; 2],
    pub mode: Mode,
}

/// A journey, from door to door.
#[derive(Clone, Debug)]
pub struct Found {
    pub leaves: Timestamp,
    pub arrives: Timestamp,
    /// When its first vehicle leaves, and by how much the feed leaves that in doubt.
    pub boards: Timestamp,
    pub leeway: SignedDuration,
    /// How often one gets on.
    pub boardings: i32,
    /// Without its own times.
    pub connection: Connection,
}

/// The date whose day of travelling a time belongs to.
pub fn travel_date(time: &ZonedDateTime) -> Date {
    if time.time() < DEAD_OF_NIGHT { super::days_after(time.date(), -1) } else { time.date() }
}

/// Each journey sets out at `start` or later, and does not wait through the night.
pub trait Timetables: std::fmt::Debug + Send + Sync {
    /// The names of the feeds that have such vehicles near its ends. `None` unless both ends have some.
    fn serving(&self, passage: Passage) -> Option<String>;
    /// Whether what the feeds lack on this date does not run.
    fn are_sure(&self, passage: Passage, date: Date) -> bool;
    /// The time on foot, if it is near enough.
    fn walk(&self, passage: Passage) -> Option<SignedDuration>;
    /// When to set out for the earliest arrival, and that arrival.
    fn quickest(&self, passage: Passage, start: &ZonedDateTime) -> Option<[Timestamp; 2]>;
    /// The earliest journey with each number of rides.
    fn journeys(&self, passage: Passage, start: &ZonedDateTime) -> Vec<Found>;
    /// Every vehicle that goes there with no change, until the night.
    fn departures(&self, passage: Passage, start: &ZonedDateTime) -> Vec<Found>;
}
