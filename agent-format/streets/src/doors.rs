//! Where a point joins the streets.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};

use crate::network::{Lane, Network};
use crate::{Point, Traveller, in_space, metres_between, point, spot};

/// A point with no street of any kind this near is off the map.
const NEAREST_STREET_METRES: f64 = 500.0;
/// From there a path may lead this far to a street that the traveller can use.
const FARTHEST_STREET_METRES: f64 = 2000.0;
/// How much farther than the nearest a street may be, if it is better connected. More could be across a river.
const DETOUR_METRES: f64 = 150.0;
/// Streets that are no farther than the nearest by more than this meet there.
const ONE_CORNER_METRES: f64 = 0.5;
/// Fewer lanes that lead only to each other are a courtyard or a slip in the map.
const SMALLEST_NETWORK: usize = 100;

/// A straight piece of a stretch, with the metres along the stretch at which it begins.
type Piece = GeomWithData<Line<[f64; 3]>, (usize, f32)>;

/// Only those near the ends of the journeys.
#[derive(Default)]
pub(crate) struct Pieces(RTree<Piece>);

impl Pieces {
    pub fn new(network: &Network, ends: &[Point]) -> Self {
        let ends = RTree::bulk_load(ends.iter().map(|end| in_space(*end)).collect());
        let mut pieces = Vec::new();
        for (index, stretch) in network.stretches.iter().enumerate().filter(|(_, it)| it.has_doors) {
            let mut points = network.spots[stretch.spots.clone()].iter().map(|spot| in_space(point(*spot)));
            let Some(mut from) = points.next() else { continue };
            let reach = FARTHEST_STREET_METRES + f64::from(stretch.metres);
            if ends.locate_within_distance(from, reach * reach).next().is_none() {
                continue;
            }
            let mut metres = 0.0;
            for to in points {
                pieces.extend((from != to).then(|| Piece::new(Line::new(from, to), (index, metres as f32))));
                metres += metres_between(from, to);
                from = to;
            }
        }
        Self(RTree::bulk_load(pieces))
    }
}

/// The way from a point into one part of the streets.
#[derive(Clone)]
pub(crate) struct Door {
    /// The lanes that pass it, each with the metres along it.
    pub lanes: Vec<(Lane, f32)>,
    /// From the point to the street.
    pub metres_off: f64,
    /// The set of lanes that can all be reached from each other.
    pub part: usize,
}

/// For one traveller, the part of each lane, and the size of each part.
pub(crate) struct Parts {
    of_lanes: Vec<u32>,
    sizes: Vec<usize>,
}

impl Network {
    pub(crate) fn parts(&self, traveller: Traveller) -> Parts {
        let is_open: Vec<bool> = self.all_lanes().map(|lane| self.pace(lane, traveller).is_some()).collect();
        let mut graph: DiGraph<(), ()> = DiGraph::new();
        is_open.iter().for_each(|_| _ = graph.add_node(()));
        for from in self.all_lanes().filter(|lane| is_open[lane.index()]) {
            for (to, _) in self.onward(from, traveller).filter(|(to, _)| is_open[to.index()]) {
                graph.add_edge(from.0.into(), to.0.into(), ());
            }
        }
        let parts = kosaraju_scc(&graph);
        let mut of_lanes = vec![0; is_open.len()];
        for (part, lanes) in parts.iter().enumerate() {
            lanes.iter().for_each(|lane| of_lanes[lane.index()] = part as u32);
        }
        Parts { of_lanes, sizes: parts.iter().map(Vec::len).collect() }
    }

    /// The nearest door into each part that is near a point. There is none if it is off the map.
    pub(crate) fn doors(&self, end: Point, traveller: Traveller, parts: &Parts) -> Vec<Door> {
        let mut doors: Vec<Door> = Vec::new();
        // Gives the size of the part that the stretch is in, if the traveller can begin on it.
        let mut add = |stretch: usize, along: f32, metres_off: f64| {
            let lanes = Lane::both(stretch)
                .into_iter()
                .zip([along, (self.stretches[stretch].metres - along).max(0.0)]);
            let lanes: Vec<(Lane, f32)> =
                lanes.filter(|(lane, _)| self.pace(*lane, traveller).is_some()).collect();
            let is_ridden =
                |(lane, _): &&(Lane, f32)| self.pace(*lane, traveller).is_some_and(|it| !it.is_pushed);
            let part = parts.of_lanes[lanes.iter().find(is_ridden)?.0.index()] as usize;
            let size = Some(parts.sizes[part]).filter(|size| *size > 1)?;
            match doors.iter_mut().find(|door| door.part == part) {
                Some(door) if metres_off <= door.metres_off + ONE_CORNER_METRES => door.lanes.extend(lanes),
                Some(_) => {}
                None => doors.push(Door { lanes, metres_off, part }),
            }
            Some(size)
        };
        for stretch in self.ways_off.get(&spot(end)).into_iter().flatten() {
            add(*stretch, 0.0, 0.0);
        }
        let end = in_space(end);
        let nearest = self.pieces.0.nearest_neighbor_iter_with_distance_2(end);
        let mut reach = NEAREST_STREET_METRES;
        for (number, (piece, square)) in nearest.enumerate() {
            let (metres_off, (stretch, before)) = (square.sqrt(), piece.data);
            if metres_off > reach {
                break;
            } else if number == 0 {
                reach = FARTHEST_STREET_METRES;
            }
            let along = before + metres_between(piece.geom().from, piece.geom().nearest_point(&end)) as f32;
            match add(stretch, along, metres_off) {
                // No other part can be of use.
                Some(size) if 2 * size > parts.of_lanes.len() => {
                    reach = reach.min(metres_off + ONE_CORNER_METRES)
                }
                Some(size) if size >= SMALLEST_NETWORK => reach = reach.min(metres_off + DETOUR_METRES),
                _ => {}
            }
        }
        // With no large network near, this is a hamlet or an island. Only a car may have been left farther away.
        let is_large = |door: &Door| parts.sizes[door.part] >= SMALLEST_NETWORK;
        let nearest = doors.first().map_or(0.0, |door| door.metres_off);
        let farthest =
            if traveller == Traveller::Driver { FARTHEST_STREET_METRES } else { NEAREST_STREET_METRES };
        doors.retain(|door| {
            door.metres_off <= nearest + DETOUR_METRES || (is_large(door) && door.metres_off <= farthest)
        });
        doors
    }
}
