//! Asking the stored maps for one page, within a limit on its size.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use crate::geo::{self, Point};
use oitin_core::model::Id;
use oitin_core::timeline::{Leg, Timeline};
use oitin_core::world::scenery::{Scenery, Shape};
use oitin_core::world::{Journey, Position};

/// A longer drive is drawn straight, as finding its way would take seconds.
const LONGEST_KM: f64 = 150.0;
/// A phone still opens a page of this size at once.
const MOST_BYTES: usize = 3_000_000;

#[derive(Default)]
pub(super) struct Survey<'a> {
    scenery: Option<&'a dyn Scenery>,
    paths: HashMap<&'a Id, Vec<Point>>,
    bytes: Cell<usize>,
    /// Why some of the scenery is missing.
    pub lack: RefCell<Option<String>>,
}

impl<'a> Survey<'a> {
    pub fn new(timeline: &Timeline<'a>, scenery: Option<&'a dyn Scenery>) -> Self {
        let mut survey = Self { scenery, ..Self::default() };
        let Some(scenery) = scenery else { return survey };
        let journey = |leg: Leg<'a>| {
            let journey = Journey::new(timeline.trip, geo::ends(leg)?.map(Position::of), leg.route.mode)?;
            (journey.from.km_to(journey.to) <= LONGEST_KM).then_some((&leg.route.id, journey))
        };
        let listed: HashMap<&Id, Journey> =
            timeline.entries().filter_map(|(_, entry)| journey(entry.subject.leg()?)).collect();
        let (ids, journeys): (Vec<&Id>, Vec<Journey>) = listed.into_iter().unzip();
        let paths = survey.unless_failed(scenery.paths(&journeys)).into_iter();
        let paths = paths.map(|path| path.into_iter().map(|it| [it.lng, it.lat]).collect::<Vec<Point>>());
        survey.paths = ids.into_iter().zip(paths).filter(|(_, path)| !path.is_empty()).collect();
        survey
    }

    fn unless_failed<T>(&self, result: Result<Vec<T>, String>) -> Vec<T> {
        result.map_err(|why| self.lack.replace(Some(why))).unwrap_or_default()
    }

    pub fn path(&self, leg: Leg<'_>) -> Option<Vec<Point>> {
        self.paths.get(&leg.route.id).cloned()
    }

    pub fn shapes(&self, corners: [Position; 2], metres_a_dot: f64) -> Vec<Shape> {
        self.unless_failed(match self.scenery {
            _ if self.bytes.get() > MOST_BYTES => Err("the page would be too large".to_owned()),
            Some(scenery) => scenery.shapes(corners, metres_a_dot),
            None => Ok(Vec::new()),
        })
    }

    pub fn count(&self, bytes: usize) {
        self.bytes.set(self.bytes.get() + bytes);
    }

    /// Whether the page has anything from the map.
    pub fn is_used(&self) -> bool {
        self.bytes.get() > 0 || !self.paths.is_empty()
    }
}
