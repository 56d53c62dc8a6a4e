//! Distances on the globe.

use crate::model::Coord;

/// The mean radius. A sphere is within 0.6% of the real Earth, far inside the margins of the rules.
const EARTH_RADIUS_KM: f64 = 6371.0088;

/// The great-circle distance between two positions, in kilometres.
pub fn straight_line_km(from: &Coord, to: &Coord) -> f64 {
    let [from_lat, to_lat] = [from, to].map(|coord| coord.lat.to_f64().to_radians());
    let across = (to.lng.to_f64() - from.lng.to_f64()).to_radians();
    let haversine = ((to_lat - from_lat) / 2.0).sin().powi(2)
        + from_lat.cos() * to_lat.cos() * (across / 2.0).sin().powi(2);
    2.0 * EARTH_RADIUS_KM * haversine.sqrt().min(1.0).asin()
}

impl super::Leg<'_> {
    /// The great-circle distance between its ends, where both have coordinates.
    pub fn straight_line_km(&self) -> Option<f64> {
        Some(straight_line_km(self.from?.coord.as_ref()?, self.to?.coord.as_ref()?))
    }
}
