//! The part of a map that some journeys need.

use rstar::primitives::Rectangle;
use rstar::{AABB, RTree};

use crate::{Journey, Measured, Point, Traveller, in_space, metres_between};

const METRES_A_DEGREE: f64 = 111_200.0;
/// Boxes are widened to this many degrees, so that those of a town's many journeys are few.
const GRID: f64 = 0.01;
/// A drive that is longer needs the small streets only near its ends.
const LONG_DRIVE_METRES: f64 = 25_000.0;
const AROUND_A_LONG_DRIVE_METRES: f64 = 8_000.0;

pub struct Area {
    /// Where every street is needed.
    near: Boxes,
    /// Where main roads are.
    far: Boxes,
}

struct Boxes(RTree<Rectangle<Point>>);

impl Boxes {
    fn new(mut boxes: Vec<[i32; 4]>) -> Self {
        boxes.sort_unstable();
        boxes.dedup();
        let rectangle = |cells: [i32; 4]| {
            let [south, west, north, east] = cells.map(|cell| f64::from(cell) * GRID);
            Rectangle::from_corners([south, west], [north, east])
        };
        Self(RTree::bulk_load(boxes.into_iter().map(rectangle).collect()))
    }

    fn touch(&self, [low, high]: [Point; 2]) -> bool {
        self.0.locate_in_envelope_intersecting(AABB::from_corners(low, high)).next().is_some()
    }
}

fn straight_metres(journey: &Journey) -> f64 {
    metres_between(in_space(journey.from), in_space(journey.to))
}

/// How far a way may stray from the box around its ends.
fn margin(journey: &Journey, widening: f64) -> f64 {
    let least = if journey.traveller == Traveller::Driver { 4_000.0 } else { 1_500.0 };
    (straight_metres(journey) / 2.0).max(least) * widening
}

/// South, west, north and east, in cells of the grid.
fn box_around(from: Point, to: Point, metres: f64) -> [i32; 4] {
    let (south, north) = (from[0].min(to[0]), from[0].max(to[0]));
    let up = metres / METRES_A_DEGREE;
    let across = up / south.abs().max(north.abs()).to_radians().cos().max(0.01);
    let low = [south - up, from[1].min(to[1]) - across].map(|it| (it / GRID).floor() as i32);
    let high = [north + up, from[1].max(to[1]) + across].map(|it| (it / GRID).ceil() as i32);
    [low[0], low[1], high[0], high[1]]
}

impl Area {
    /// A `widening` of 1 is enough unless a river, a fjord or a mountain is in the way.
    pub fn around(journeys: &[Journey], widening: f64) -> Self {
        let (mut near, mut far) = (Vec::new(), Vec::new());
        for journey in journeys {
            let whole = box_around(journey.from, journey.to, margin(journey, widening));
            if journey.traveller == Traveller::Driver
                && straight_metres(journey) * widening > LONG_DRIVE_METRES
            {
                let reach = AROUND_A_LONG_DRIVE_METRES * widening.sqrt();
                near.extend([journey.from, journey.to].map(|end| box_around(end, end, reach)));
                far.push(whole);
            } else {
                near.push(whole);
            }
        }
        Self { near: Boxes::new(near), far: Boxes::new(far) }
    }

    /// Whether every street between these two corners is needed.
    pub fn is_near(&self, corners: [Point; 2]) -> bool {
        self.near.touch(corners)
    }

    /// Whether the main roads there are.
    pub fn is_on_the_way(&self, corners: [Point; 2]) -> bool {
        self.near.touch(corners) || self.far.touch(corners)
    }

    /// Whether a wider area might hold a way, or a shorter one.
    pub fn may_be_too_small(journey: &Journey, measured: &Measured, widening: f64) -> bool {
        match *measured {
            Measured::Found { metres, .. } => {
                metres > straight_metres(journey) + 2.0 * margin(journey, widening)
            }
            Measured::Unconnected => true,
            Measured::OffTheMap => false,
        }
    }
}
