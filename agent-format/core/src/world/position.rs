//! Points on the globe.

use crate::model::Coord;

/// Of latitude.
pub const KM_A_DEGREE: f64 = 111.2;

/// The mean radius. A sphere is within 0.6% of the real Earth, far inside the margins of the rules.
const EARTH_RADIUS_KM: f64 = 6371.0088;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub lat: f64,
    pub lng: f64,
}

impl Position {
    pub fn of(coord: &Coord) -> Self {
        Self { lat: coord.lat.to_f64(), lng: coord.lng.to_f64() }
    }

    /// The great-circle distance.
    pub fn km_to(self, other: Self) -> f64 {
        let [from_lat, to_lat] = [self.lat, other.lat].map(f64::to_radians);
        let across = (other.lng - self.lng).to_radians();
        let haversine = ((to_lat - from_lat) / 2.0).sin().powi(2)
            + from_lat.cos() * to_lat.cos() * (across / 2.0).sin().powi(2);
        2.0 * EARTH_RADIUS_KM * haversine.sqrt().min(1.0).asin()
    }

    /// The eight points at about this distance, to the north, the north-east and so on.
    pub(super) fn ring(self, km: f64) -> impl Iterator<Item = Self> {
        let degrees = (km / EARTH_RADIUS_KM).to_degrees();
        (0..8).map(move |eighth| {
            let (east, north) = (f64::from(eighth) * std::f64::consts::FRAC_PI_4).sin_cos();
            let lng = self.lng + degrees * east / self.lat.to_radians().cos().max(0.01);
            Self {
                lat: (self.lat + degrees * north).clamp(-90.0, 90.0),
                lng: (lng + 180.0).rem_euclid(360.0) - 180.0,
            }
        })
    }
}

/// Somewhere within a distance of a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    pub middle: Position,
    pub km: f64,
}

impl Disc {
    /// The least that the distance can be. It is negative where they overlap.
    pub fn least_km_to(self, other: Self) -> f64 {
        self.middle.km_to(other.middle) - self.km - other.km
    }
}
