//! What the page asks of the maps that it keeps, and which it lacks.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::trip_of;
use crate::embed::Options;
use crate::engine::{Change, Engine, Outcome, Refusal};
use crate::locate::destinations::{Destination, Destinations};
use crate::locate::find::Found;
use oitin_core::diagnostic::wording::quoted;
use oitin_core::model::{Mode, Stop, Visibility};
use oitin_core::timeline::Timeline;
use oitin_core::world::scenery::Scenery;
use oitin_core::world::{Journey, KM_A_DEGREE, Position};

/// An area's edges lie on a grid this fine, in degrees, so that they do not tell where a stop is.
const GRID: f64 = 0.05;
/// How far an area reaches around a stop or the middle of a town. More would be too much for a phone.
const REACH_KM: [f64; 2] = [2.0, 8.0];
/// Places whose areas would together be larger than this, in degrees, get one each.
const WIDEST_AREA: f64 = 0.6;
/// A longer drive is drawn straight, as finding its way would take seconds.
const LONGEST_DRAWN_KM: f64 = 150.0;
const MOST_FOUND: usize = 12;

/// The maps that the page keeps.
pub trait Maps: Scenery {
    /// Applies a change, and answers its needs.
    fn carry_out(&self, engine: &mut Engine, change: &Change) -> Result<Outcome, Refusal>;
    /// Places by name or kind.
    fn places_like(&self, words: &str, options: &Options) -> Result<Found, Refusal>;
    /// Whether they have streets there.
    fn reach(&self, position: Position) -> bool;
    /// [`Scenery::shapes`] as features of GeoJSON.
    fn features(&self, corners: [Position; 2], metres_a_dot: f64) -> Result<Vec<Value>, String>;
}

/// A part of the world to fetch a map of.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(in crate::embed) struct Area {
    name: String,
    /// South, west, north and east.
    edges: [f64; 4],
}

/// Where a trip goes.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(in crate::embed) struct Areas {
    /// Those that no map covers.
    lacking: Vec<Area>,
    /// Whether a map covers any of it.
    is_covered: bool,
}

/// A place that a search has found.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(in crate::embed) struct Spot {
    pub name: String,
    pub kind: Option<String>,
    pub cat: Option<String>,
    pub addr: Option<String>,
    pub hours: Option<String>,
    pub place_id: String,
    /// Longitude, then latitude.
    pub position: [f64; 2],
    pub km: Option<f64>,
    pub is_in_the_trip: bool,
}

impl Area {
    fn around(Destination { name, disc }: Destination) -> Self {
        let up = disc.km.clamp(REACH_KM[0], REACH_KM[1]) / KM_A_DEGREE;
        let (Position { lat, lng }, across) = (disc.middle, up / disc.middle.lat.to_radians().cos().max(0.1));
        let edge = |degrees: f64, outwards: fn(f64) -> f64| {
            (outwards(degrees / GRID) * GRID * 100.0).round() / 100.0
        };
        let [south, west] = [lat - up, lng - across].map(|it| edge(it, f64::floor));
        let [north, east] = [lat + up, lng + across].map(|it| edge(it, f64::ceil));
        Self { name, edges: [south.max(-90.0), west.max(-180.0), north.min(90.0), east.min(180.0)] }
    }

    /// The edges around both, if they touch and are small enough together.
    fn joined(&self, other: &Self) -> Option<[f64; 4]> {
        let [a, b] = [self.edges, other.edges];
        let both = [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
        let fits = |axis: usize| {
            a[axis] <= b[axis + 2] && b[axis] <= a[axis + 2] && both[axis + 2] - both[axis] <= WIDEST_AREA
        };
        (fits(0) && fits(1)).then_some(both)
    }
}

/// With the option `town`, that town in place of the trip's. No area is made for a private stop.
pub(super) fn areas(text: &str, options: &Options, maps: Option<&dyn Maps>) -> Result<Areas, Refusal> {
    let mut trip = trip_of(text);
    trip.stops.retain(|stop| stop.visibility.is_none_or(|it| it == Visibility::Shared));
    let unknown =
        |town: &str| Refusal::Wrong(format!("no single town is called {}; add its country", quoted(town)));
    let destinations = match &options.town {
        Some(town) => vec![Destination::town(town).ok_or_else(|| unknown(town))?],
        None => Destinations::of(&trip).known,
    };
    let (covered, others): (Vec<_>, Vec<_>) =
        destinations.into_iter().partition(|it| maps.is_some_and(|maps| maps.reach(it.disc.middle)));
    let mut lacking: Vec<Area> = Vec::new();
    for area in others.into_iter().map(Area::around) {
        match lacking.iter_mut().find_map(|known| known.joined(&area).map(|edges| (known, edges))) {
            Some((known, edges)) => known.edges = edges,
            None => lacking.push(area),
        }
    }
    Ok(Areas { lacking, is_covered: !covered.is_empty() })
}

pub(super) fn find(
    text: &str,
    words: &str,
    date: Option<&str>,
    maps: Option<&dyn Maps>,
) -> Result<Vec<Spot>, Refusal> {
    let Some(maps) = maps else { return Ok(Vec::new()) };
    let trip = trip_of(text);
    let timeline = Timeline::new(&trip);
    let of_the_day = timeline.entries().filter(|(day, _)| Some(day.day.date.to_string().as_str()) == date);
    let stops = of_the_day.filter_map(|(_, entry)| entry.subject.stop()).chain(&trip.stops);
    let mut positions = stops.filter_map(|stop| timeline.catalogue.stated_position(stop));
    let town =
        || Destinations::of(&trip).known.into_iter().map(|it| it.disc.middle).find(|it| maps.reach(*it));
    // Another town has namesakes of everything.
    let Some(near) = positions.find(|it| maps.reach(*it)).or_else(town) else { return Ok(Vec::new()) };
    let options = Options {
        near: Some(format!("{},{}", near.lat, near.lng)),
        limit: Some(MOST_FOUND),
        ..Options::default()
    };
    let found = maps.places_like(words, &options)?.places.into_iter().map(|hit| Spot {
        is_in_the_trip: trip
            .stops
            .iter()
            .filter_map(|it| it.place_id.as_ref())
            .any(|it| it.as_str() == hit.place.place_id),
        name: hit.place.name,
        kind: hit.place.kind,
        cat: hit.cat.map(str::to_owned),
        addr: hit.place.addr,
        hours: hit.hours,
        place_id: hit.place.place_id,
        position: [hit.place.lng, hit.place.lat],
        km: hit.km,
    });
    Ok(found.collect())
}

fn collection(features: Vec<Value>) -> Value {
    json!({"type": "FeatureCollection", "features": features})
}

/// A way is `measured` if it follows the streets. Any other is a straight line, as is a step with no route.
pub(super) fn ways(text: &str, date: &str, maps: Option<&dyn Maps>) -> Result<Value, Refusal> {
    let trip = trip_of(text);
    let timeline = Timeline::new(&trip);
    let position = |stop: Option<&Stop>| timeline.catalogue.stated_position(stop?);
    let (mut steps, mut last) = (Vec::<([Position; 2], Option<Mode>)>::new(), None);
    for entry in
        timeline.days.iter().filter(|it| it.day.date.to_string() == date).flat_map(|day| day.happening())
    {
        let (leg, stop) = (entry.subject.leg(), entry.subject.stop());
        let (from, to) = leg.map_or((last, position(stop)), |leg| (position(leg.from), position(leg.to)));
        steps
            .extend(from.zip(to).filter(|(a, b)| a != b).map(|(a, b)| ([a, b], leg.map(|it| it.route.mode))));
        if leg.is_some() || stop.is_some() || !entry.options.is_empty() {
            last = to;
        }
    }
    let feature = |(ends, mode): ([Position; 2], Option<Mode>)| {
        let journey = mode.and_then(|mode| Journey::new(&trip, ends, mode));
        let journey = journey.filter(|_| ends[0].km_to(ends[1]) <= LONGEST_DRAWN_KM);
        let paths = maps.zip(journey).map(|(maps, journey)| maps.paths(&[journey])).transpose();
        let path = paths.map_err(Refusal::Wrong)?.and_then(|mut all| all.pop()).filter(|it| !it.is_empty());
        let points: Vec<[f64; 2]> =
            path.as_deref().unwrap_or(&ends).iter().map(|it| [it.lng, it.lat]).collect();
        let geometry = json!({"type": "LineString", "coordinates": points});
        Ok(json!({"type": "Feature", "properties": {"measured": path.is_some()}, "geometry": geometry}))
    };
    steps.into_iter().map(feature).collect::<Result<_, _>>().map(collection)
}

pub(super) fn scenery(
    corners: [[f64; 2]; 2],
    metres_a_dot: f64,
    maps: Option<&dyn Maps>,
) -> Result<Value, Refusal> {
    let corners =
        corners.map(|[lng, lat]| Position { lat: lat.clamp(-90.0, 90.0), lng: lng.clamp(-180.0, 180.0) });
    let features =
        maps.map(|maps| maps.features(corners, metres_a_dot)).transpose().map_err(Refusal::Wrong)?;
    Ok(collection(features.unwrap_or_default()))
}
