//! Streets as a graph of their junctions.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::doors::Pieces;
use crate::profile::Pace;
use crate::turns::Sign;
use crate::{
    Barrier, Point, Restriction, Spot, Square, Street, Traveller, in_space, metres_between, point, spot,
};

/// What a map has of an area.
#[derive(Default)]
pub struct Layout {
    pub streets: Vec<(Street, Vec<Spot>)>,
    pub squares: Vec<Square>,
    pub barriers: FxHashMap<Spot, Barrier>,
    pub restrictions: Vec<(Spot, Restriction)>,
}

/// The part of a street between two junctions.
pub(crate) struct Stretch {
    pub street: u32,
    pub metres: f32,
    /// Its points, as indices.
    pub spots: Range<usize>,
    /// At its start, and at its end.
    junctions: [u32; 2],
    /// The direction in which it leaves each, as north and east of a step of 1.
    headings: [[f32; 2]; 2],
    pub has_doors: bool,
}

/// A stretch in one direction: as it was drawn if the number is even, and against that if it is odd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lane(pub u32);

impl Lane {
    pub fn both(stretch: usize) -> [Self; 2] {
        [0, 1].map(|side| Self(2 * stretch as u32 + side))
    }

    pub fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn stretch(self) -> usize {
        self.index() / 2
    }

    pub fn is_against(self) -> bool {
        self.0 % 2 == 1
    }
}

#[derive(Default)]
pub struct Network {
    streets: Vec<Street>,
    pub(crate) stretches: Vec<Stretch>,
    pub(crate) spots: Vec<Spot>,
    junctions: FxHashMap<Spot, u32>,
    /// For each junction, what stands on it.
    barriers: Vec<Barrier>,
    /// The lanes, in the order of the junctions that they leave, and where those of each begin.
    lanes: Vec<Lane>,
    first_lanes: Vec<usize>,
    pub(crate) signs: FxHashMap<Lane, Vec<Sign>>,
    pub(crate) squares: Vec<Square>,
    /// For each end of a journey that lies on a square, the stretches from it to the square's corners.
    pub(crate) ways_off: FxHashMap<Spot, Vec<usize>>,
    pub(crate) pieces: Pieces,
}

fn heading(from: Spot, to: Spot) -> [f32; 2] {
    let (north, east) =
        ((to[0] - from[0]) as f32, (to[1] - from[1]) as f32 * point(from)[0].to_radians().cos() as f32);
    [north, east].map(|part| part / north.hypot(east).max(f32::MIN_POSITIVE))
}

impl Network {
    /// `ends` are where the journeys will begin and end.
    pub fn new(mut layout: Layout, ends: &[Point]) -> Self {
        let outlines = layout
            .squares
            .iter()
            .flat_map(|square| square.rings.iter().map(|ring| (square.street, ring.clone())));
        layout.streets.extend(outlines);
        let mut uses: FxHashMap<Spot, u32> = layout.barriers.keys().map(|spot| (*spot, 1)).collect();
        layout
            .streets
            .iter()
            .flat_map(|(_, spots)| spots)
            .for_each(|spot| *uses.entry(*spot).or_default() += 1);
        let is_a_junction = |spot: Spot| uses.get(&spot).is_some_and(|uses| *uses > 1);

        let mut network = Self::default();
        for (street, spots) in &layout.streets {
            network.streets.push(*street);
            let mut start = 0;
            for end in (1..spots.len()).filter(|at| at + 1 == spots.len() || is_a_junction(spots[*at])) {
                network.add(&spots[start..=end], !street.has_no_doors);
                start = end;
            }
        }
        let crossings: Vec<_> =
            layout.squares.par_iter().map(|square| square.crossings(is_a_junction)).collect();
        for (square, crossings) in layout.squares.iter().zip(crossings) {
            network.streets.push(square.street);
            crossings.iter().for_each(|line| network.add(line, false));
        }
        network.barriers = vec![Barrier::OPEN; network.junctions.len()];
        for (spot, barrier) in layout.barriers {
            network.junctions.get(&spot).into_iter().for_each(|it| network.barriers[*it as usize] = barrier);
        }
        ends.iter().for_each(|end| network.lead_off_a_square(spot(*end), &layout.squares));
        network.squares = layout.squares;
        network.sort_lanes();
        for (spot, restriction) in layout.restrictions {
            if let Some((lane, sign)) =
                network.junctions.get(&spot).and_then(|it| network.put_up(restriction, *it))
            {
                network.signs.entry(lane).or_default().push(sign);
            }
        }
        network.pieces = Pieces::new(&network, ends);
        network
    }

    /// A stretch of the last street.
    fn add(&mut self, spots: &[Spot], has_doors: bool) {
        let last = spots.len() - 1;
        let junctions = [spots[0], spots[last]].map(|spot| {
            let next = self.junctions.len() as u32;
            *self.junctions.entry(spot).or_insert(next)
        });
        let points: Vec<[f64; 3]> = spots.iter().map(|spot| in_space(point(*spot))).collect();
        self.stretches.push(Stretch {
            street: self.streets.len() as u32 - 1,
            metres: points.windows(2).map(|pair| metres_between(pair[0], pair[1])).sum::<f64>() as f32,
            spots: self.spots.len()..self.spots.len() + spots.len(),
            junctions,
            headings: [heading(spots[0], spots[1]), heading(spots[last], spots[last - 1])],
            has_doors,
        });
        self.spots.extend(spots);
    }

    /// Nobody passes through such an end, so a way does not depend on which others are measured with it.
    fn lead_off_a_square(&mut self, end: Spot, squares: &[Square]) {
        let Some(square) =
            squares.iter().find(|it| it.holds(end)).filter(|_| !self.junctions.contains_key(&end))
        else {
            return;
        };
        self.streets.push(square.street);
        for corner in square.rings.iter().flat_map(|ring| ring.iter().skip(1)) {
            if self.junctions.contains_key(corner) && square.has_a_view(end, *corner) {
                self.ways_off.entry(end).or_default().push(self.stretches.len());
                self.add(&[end, *corner], false);
            }
        }
        self.barriers.resize(self.junctions.len(), Barrier::CLOSED);
    }

    fn sort_lanes(&mut self) {
        let mut lanes: Vec<Lane> = self.all_lanes().collect();
        lanes.sort_by_key(|lane| self.end(lane.reversed()));
        self.first_lanes = vec![0; self.junctions.len() + 1];
        for (at, lane) in lanes.iter().enumerate() {
            let junction = self.end(lane.reversed()) as usize;
            self.first_lanes[junction + 1] = at + 1;
        }
        self.lanes = lanes;
    }

    pub(crate) fn all_lanes(&self) -> impl Iterator<Item = Lane> + use<> {
        (0..self.stretches.len()).flat_map(Lane::both)
    }

    pub(crate) fn end(&self, lane: Lane) -> u32 {
        self.stretches[lane.stretch()].junctions[usize::from(!lane.is_against())]
    }

    pub(crate) fn heading(&self, lane: Lane) -> [f32; 2] {
        self.stretches[lane.stretch()].headings[usize::from(lane.is_against())]
    }

    pub(crate) fn leaving(&self, junction: u32) -> impl ExactSizeIterator<Item = Lane> {
        self.lanes[self.first_lanes[junction as usize]..self.first_lanes[junction as usize + 1]]
            .iter()
            .copied()
    }

    pub(crate) fn course(&self, lane: Lane) -> impl Iterator<Item = Spot> {
        let spots = &self.spots[self.stretches[lane.stretch()].spots.clone()];
        (0..spots.len()).map(move |at| spots[if lane.is_against() { spots.len() - 1 - at } else { at }])
    }

    pub(crate) fn pace(&self, lane: Lane, traveller: Traveller) -> Option<Pace> {
        self.streets[self.stretches[lane.stretch()].street as usize].pace(traveller, lane.is_against())
    }

    /// The lanes that can follow one, each with the seconds that a barrier between them weighs.
    pub(crate) fn onward(&self, from: Lane, traveller: Traveller) -> impl Iterator<Item = (Lane, u16)> {
        let junction = self.end(from);
        let barrier = self.barriers[junction as usize].seconds(traveller);
        self.leaving(junction)
            .filter_map(move |to| Some((to, if to == from.reversed() { 0 } else { barrier? })))
    }
}
