//! One timetable, as it is stored. A change here is a new version of the map store's format.

use serde::{Deserialize, Serialize};

use crate::calendar::Calendar;
use crate::{Point, Seconds};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Feed {
    /// Its publisher, or else its agencies.
    pub name: String,
    pub(crate) zone: String,
    pub(crate) stops: Vec<Stop>,
    pub(crate) lines: Vec<Line>,
    pub(crate) headsigns: Vec<String>,
    pub(crate) patterns: Vec<Pattern>,
    pub(crate) rules: Vec<(Between, Rule)>,
    pub calendar: Calendar,
}

/// A platform. One that a rule of changing names with a line or a trip stands again for that alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stop {
    pub name: String,
    pub point: Point,
    /// Only for showing its times.
    pub zone: Option<String>,
    pub platform: u32,
    pub station: u32,
    pub line: Option<u32>,
    pub trip: Option<u32>,
    pub has_steps: bool,
    /// Whether it is only for those who stay seated.
    pub is_sealed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Line {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Bus,
    Tram,
    Metro,
    Train,
    Ferry,
    CableCar,
    Funicular,
    Other,
}

/// The trips of one line that make the same calls.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pattern {
    pub line: u32,
    pub calls: Vec<Call>,
    /// Each arrival and departure since a trip's start, for each of the paces that its trips have.
    pub times: Vec<[Seconds; 2]>,
    pub trips: Vec<Trip>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Call {
    pub stop: u32,
    pub on: Leave,
    pub off: Leave,
    /// Whether the feed left its time blank.
    pub is_guessed: bool,
}

/// Whether one may get on, or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Leave {
    Yes,
    No,
    ByPhone,
    ByTheDriver,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Trip {
    pub service: u32,
    pub start: Seconds,
    /// Where its times begin among its pattern's.
    pub pace: u32,
    pub headsign: u32,
    pub has_steps: bool,
    pub repeat: Option<Repeat>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Repeat {
    pub every: Seconds,
    pub before: Seconds,
    pub is_exact: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Scope {
    Any,
    Line(u32),
    Trip(u32),
}

/// The platform or station that one comes from and that one goes to, each with the vehicles that are meant.
pub(crate) type Between = [(u32, Scope); 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Rule {
    Usual,
    Takes(Seconds),
    Forbidden,
    Seated,
}

impl Kind {
    pub fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl Feed {
    /// Where its vehicles call.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.patterns.iter().flat_map(|it| &it.calls).map(|call| self.stops[call.stop as usize].point)
    }

    /// Whether all its numbers point into it. Bytes that were stored may be anything.
    pub fn is_sound(&self) -> bool {
        let is_a_stop = |stop: u32| (stop as usize) < self.stops.len();
        let is_a_time = |time: &Seconds| (0..1 << 24).contains(time);
        let is_whole = |pattern: &Pattern| {
            let has_its_times = |trip: &Trip| {
                trip.pace as usize + pattern.calls.len() <= pattern.times.len()
                    && (trip.headsign as usize) < self.headsigns.len()
                    && is_a_time(&trip.start)
                    && trip
                        .repeat
                        .is_none_or(|it| it.every > 0 && [it.every, it.before].iter().all(is_a_time))
            };
            (pattern.line as usize) < self.lines.len()
                && pattern.calls.len() > 1
                && pattern.calls.iter().all(|call| is_a_stop(call.stop))
                && pattern.times.as_flattened().iter().all(is_a_time)
                && pattern.trips.iter().all(has_its_times)
        };
        self.patterns.iter().all(is_whole)
            && self.stops.iter().all(|it| it.point.iter().all(|degrees| degrees.is_finite()))
    }
}
