//! Distances on the globe, and the least time that they take.

use jiff::SignedDuration;

use crate::model::{Coord, Mode};
use crate::world::Position;

/// The great-circle distance between two positions, in kilometres.
pub fn straight_line_km(from: &Coord, to: &Coord) -> f64 {
    Position::of(from).km_to(Position::of(to))
}

impl super::Leg<'_> {
    /// The great-circle distance between its ends, where both have coordinates.
    pub fn straight_line_km(&self) -> Option<f64> {
        Some(straight_line_km(self.from?.coord.as_ref()?, self.to?.coord.as_ref()?))
    }
}

/// A jet with a tailwind, in km/h.
pub(crate) const FASTEST: f64 = 1300.0;

/// In km/h. Each is beyond the fastest of its kind: a run, a racing cyclist, a hydrofoil, a maglev.
pub(crate) fn top_speed(mode: Mode) -> Option<f64> {
    Some(match mode {
        Mode::Walk => 10.0,
        Mode::Bike => 45.0,
        Mode::Ferry => 80.0,
        Mode::Bus => 150.0,
        Mode::Drive => 160.0,
        // Shanghai's airport maglev averages 250.
        Mode::Transit => 270.0,
        Mode::Train => 500.0,
        Mode::Fly => FASTEST,
        Mode::Other => return None,
    })
}

/// To the minute below.
pub(crate) fn time_at(km: f64, speed: f64) -> SignedDuration {
    SignedDuration::from_mins((km / speed * 60.0) as i64)
}

/// The least time for a road of this length, or between ends this far apart. No speed limit is over 140 km/h, and even
/// the straightest roads are a tenth longer than the straight line. Neither holds up for hours on end.
pub(crate) fn time_by_road(road_km: Option<f64>, straight_km: Option<f64>) -> Option<SignedDuration> {
    let time = |km: f64, at_first: f64, later: f64| {
        time_at(km.min(200.0) + (km - 200.0).max(0.0) * at_first / later, at_first)
    };
    road_km.map(|km| time(km, 135.0, 125.0)).max(straight_km.map(|km| time(km, 120.0, 102.0)))
}

/// The best time from door to door: by an empty motorway, a high-speed train with 15 minutes for the stations, or
/// a plane with an hour for the airports.
pub(crate) fn quickest(km: f64) -> SignedDuration {
    let by_train = time_at(km, 320.0) + SignedDuration::from_mins(15);
    let by_air = time_at(km, 1000.0) + SignedDuration::from_hours(1);
    time_at(km, 130.0).min(by_train).min(by_air)
}
