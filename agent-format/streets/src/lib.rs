//! Walking, cycling and driving times on OpenStreetMap's streets. Reading a map is left to the caller.
//!
//! An [`Area`] says which streets some journeys need, a [`Street`] says who may pass and how fast, and a [`Network`] of
//! them measures the journeys.
//!
//! This crate is a part of `oitin`, which holds the API that is kept. What it makes public may change in any release.

mod area;
mod barrier;
mod doors;
mod network;
mod profile;
mod search;
mod square;
mod tags;
mod turns;

pub use area::Area;
pub use barrier::Barrier;
pub use network::{Layout, Network};
pub use profile::{Street, Traveller};
pub use square::Square;
pub use tags::KEYS;
pub use turns::Restriction;

/// Degrees north and east.
pub type Point = [f64; 2];
/// Millionths of a degree north and east. Streets meet where they have the same.
pub type Spot = [i32; 2];

const EARTH_RADIUS_METRES: f64 = 6_371_008.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Journey {
    pub from: Point,
    pub to: Point,
    pub traveller: Traveller,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Measured {
    Found {
        metres: f64,
        seconds: f64,
        /// Its course from door to door, if that was asked for.
        path: Vec<Point>,
    },
    /// Both ends have streets near them, and none joins them.
    Unconnected,
    /// An end has no street near it that the traveller may use.
    OffTheMap,
}

pub fn point(spot: Spot) -> Point {
    spot.map(|part| f64::from(part) / 1e6)
}

pub fn spot(point: Point) -> Spot {
    point.map(|degrees| (degrees * 1e6).round() as i32)
}

/// Metres from the centre of the Earth, so that one index serves the whole globe.
fn in_space([lat, lng]: Point) -> [f64; 3] {
    let ((up, out), (east, ahead)) = (lat.to_radians().sin_cos(), lng.to_radians().sin_cos());
    [out * ahead, out * east, up].map(|part| part * EARTH_RADIUS_METRES)
}

/// Through the Earth, which is within a thousandth of the way over it up to 900 km.
fn metres_between(from: [f64; 3], to: [f64; 3]) -> f64 {
    from.iter().zip(to).map(|(from, to)| (from - to) * (from - to)).sum::<f64>().sqrt()
}
