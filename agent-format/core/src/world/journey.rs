//! A question for a map's streets, and its answer. The map itself is outside the binary.

use super::Position;
use crate::model::{Itinerary, Mode, Need};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Journey {
    pub from: Position,
    pub to: Position,
    pub mode: Mode,
    pub avoids_steps: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StreetWay {
    Found { km: f64, minutes: f64 },
    Unconnected,
    OffTheMap,
}

/// The journeys that have been measured on a map.
#[derive(Clone, Debug, Default)]
pub struct Streets(rustc_hash::FxHashMap<([u64; 4], Mode, bool), StreetWay>);

impl Streets {
    pub fn get(&self, journey: &Journey) -> Option<StreetWay> {
        self.0.get(&journey.key()).copied()
    }

    pub fn insert(&mut self, journey: &Journey, way: StreetWay) {
        self.0.insert(journey.key(), way);
    }
}

impl Journey {
    fn key(&self) -> ([u64; 4], Mode, bool) {
        (
            [self.from.lat, self.from.lng, self.to.lat, self.to.lng].map(f64::to_bits),
            self.mode,
            self.avoids_steps,
        )
    }
    /// `None` for a mode that goes by a timetable.
    pub fn new(trip: &Itinerary, [from, to]: [Position; 2], mode: Mode) -> Option<Self> {
        let mut needs = trip.request.iter().flat_map(|request| &request.needs);
        let avoids_steps = mode == Mode::Walk && needs.any(|need| need == Need::Wheelchair.as_str());
        matches!(mode, Mode::Walk | Mode::Bike | Mode::Drive).then_some(Self { from, to, mode, avoids_steps })
    }
}
