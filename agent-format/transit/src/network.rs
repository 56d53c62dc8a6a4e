//! Several feeds as one, and the stops within a walk of a place.

use std::sync::OnceLock;

use jiff::tz::TimeZone;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::Seconds;
use crate::changes::{Change, Rules};
use crate::feed::{Feed, Kind, Pattern, Stop};

/// Degrees north and east.
pub type Point = [f64; 2];

/// In a straight line, like all metres here.
pub const FARTHEST_WALK: f64 = 2000.0;
/// Beyond this a stop is only worth the walk if there are few others, or it is a station or a pier.
const EASY_WALK: f64 = 700.0;
const FEW_STOPS: usize = 10;
/// Whoever is this near a stop is at it.
const AT_THE_STOP: f64 = 3.0;
/// 4.7 km/h, on streets that are 1.3 times as long as the straight line.
const SECONDS_A_METRE: f64 = 1.0;
const EARTH_METRES: f64 = 6_371_009.0;

pub struct Network {
    pub(crate) feeds: Vec<Feed>,
    pub(crate) zones: Vec<TimeZone>,
    /// The number that each feed's first stop has here.
    pub(crate) first_stops: Vec<u32>,
    /// The feed and the index there of each pattern.
    pub(crate) patterns: Vec<(u32, u32)>,
    /// For each stop, the patterns that call at it, each with the position of that call.
    pub(crate) calling: Vec<Vec<(u32, u32)>>,
    pub(crate) rules: Vec<Rules>,
    pub(crate) changes: Vec<OnceLock<Vec<Change>>>,
    pub(crate) tree: RTree<GeomWithData<[f64; 3], u32>>,
}

/// A stop, with the walk between it and a place.
#[derive(Clone, Copy, Debug)]
pub struct Door {
    pub stop: u32,
    pub point: Point,
    pub seconds: Seconds,
    /// A [bit](Kind::bit) for each kind of vehicle that calls there.
    pub kinds: u8,
}

pub(crate) fn in_space([lat, lng]: Point) -> [f64; 3] {
    let ((up, out), (east, front)) = (lat.to_radians().sin_cos(), lng.to_radians().sin_cos());
    [out * front, out * east, up].map(|it| it * EARTH_METRES)
}

pub fn metres_between(from: Point, to: Point) -> f64 {
    in_space(from).iter().zip(in_space(to)).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

/// For a walk that no map has measured.
pub fn seconds_to_walk(metres: f64) -> Seconds {
    if metres < AT_THE_STOP { 0 } else { (metres * SECONDS_A_METRE).round() as Seconds }
}

impl Network {
    pub fn new(feeds: Vec<Feed>) -> Self {
        let (mut first_stops, mut patterns, mut calling, mut points) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (number, feed) in (0..).zip(&feeds) {
            let first = calling.len() as u32;
            first_stops.push(first);
            calling.resize(calling.len() + feed.stops.len(), Vec::new());
            for (index, pattern) in (0..).zip(&feed.patterns) {
                for (position, call) in (0..).zip(&pattern.calls) {
                    calling[(first + call.stop) as usize].push((patterns.len() as u32, position));
                }
                patterns.push((number, index));
            }
            let served = (first..).zip(&feed.stops).filter(|(stop, _)| !calling[*stop as usize].is_empty());
            points.extend(served.map(|(stop, it)| GeomWithData::new(in_space(it.point), stop)));
        }
        Self {
            zones: feeds.iter().map(|it| TimeZone::get(&it.zone).unwrap_or(TimeZone::UTC)).collect(),
            rules: feeds.iter().map(Rules::of).collect(),
            changes: calling.iter().map(|_| OnceLock::new()).collect(),
            tree: RTree::bulk_load(points),
            feeds,
            first_stops,
            patterns,
            calling,
        }
    }

    pub fn feeds(&self) -> &[Feed] {
        &self.feeds
    }

    pub fn feed_of(&self, stop: u32) -> usize {
        self.first_stops.partition_point(|first| *first <= stop) - 1
    }

    pub(crate) fn stop(&self, stop: u32) -> &Stop {
        let feed = self.feed_of(stop);
        &self.feeds[feed].stops[(stop - self.first_stops[feed]) as usize]
    }

    /// With its feed.
    pub(crate) fn pattern(&self, pattern: u32) -> (usize, &Pattern) {
        let (feed, index) = self.patterns[pattern as usize];
        (feed as usize, &self.feeds[feed as usize].patterns[index as usize])
    }

    pub(crate) fn kind(&self, pattern: u32) -> Kind {
        let (feed, pattern) = self.pattern(pattern);
        self.feeds[feed].lines[pattern.line as usize].kind
    }

    /// The nearest first, each with its metres.
    pub(crate) fn near(&self, point: Point, metres: f64) -> Vec<(f64, u32)> {
        let near = self.tree.locate_within_distance(in_space(point), metres * metres);
        let mut near: Vec<_> =
            near.map(|it| (metres_between(point, self.stop(it.data).point), it.data)).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        near
    }

    /// The stops of this name, for someone who is there already.
    pub fn platform(&self, name: &str) -> Vec<Door> {
        let is_it = |stop: &u32| self.stop(*stop).name == name && !self.stop(*stop).is_sealed;
        (0..self.calling.len() as u32).filter(is_it).map(|stop| self.door(stop, 0.0)).collect()
    }

    fn door(&self, stop: u32, metres: f64) -> Door {
        let kinds = self.calling[stop as usize].iter().fold(0, |all, it| all | self.kind(it.0).bit());
        Door { stop, point: self.stop(stop).point, seconds: seconds_to_walk(metres), kinds }
    }

    /// The stops that a traveller would walk to from a place, with an estimate of each walk.
    pub fn doors(&self, place: Point) -> Vec<Door> {
        let mut doors: Vec<Door> = Vec::new();
        let is_major = !(Kind::Bus.bit() | Kind::Tram.bit());
        for (metres, stop) in self.near(place, FARTHEST_WALK) {
            let door = self.door(stop, metres);
            let is_worth_it = metres <= EASY_WALK || doors.len() < FEW_STOPS || door.kinds & is_major != 0;
            doors.extend((is_worth_it && !self.stop(stop).is_sealed).then_some(door));
        }
        doors
    }
}
