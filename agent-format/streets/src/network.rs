//! Streets as a graph of their junctions, and the nearest street to a point.

use petgraph::Direction;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Line};
use rustc_hash::FxHashMap;

use crate::profile::Pace;
use crate::{Point, Street, Traveller, in_space, metres_between};

/// A point with no street of any kind this near is off the map.
const NEAREST_STREET_METRES: f64 = 500.0;
/// From there a path may lead this far to a street that the traveller can use.
const FARTHEST_STREET_METRES: f64 = 2000.0;
/// How much farther than the nearest a street may be, if it is better connected. More could be across a river.
const DETOUR_METRES: f64 = 150.0;
/// Fewer junctions that lead only to each other are a courtyard or a slip in the map.
const SMALLEST_NETWORK: usize = 40;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub id: i64,
    /// In ten-millionths of a degree, as the map has it.
    pub position: [i32; 2],
    pub stops_cars: bool,
}

/// The part of a street between two junctions.
pub(crate) struct Stretch {
    street: u32,
    pub metres: f32,
    stops_cars: bool,
}

/// A piece of a stretch, with the metres along the stretch at which it begins.
type Piece = GeomWithData<Line<[f64; 3]>, (EdgeIndex, f32)>;

pub struct Network {
    streets: Vec<Street>,
    /// Each edge runs the way that its street was drawn.
    pub(crate) graph: DiGraph<(), Stretch>,
    /// Only those near the ends of the journeys.
    pieces: RTree<Piece>,
}

/// Where a point joins the streets.
#[derive(Clone, Copy)]
pub(crate) struct Door {
    pub stretch: EdgeIndex,
    pub along: f32,
    /// From the point to the street.
    pub metres_off: f64,
    /// The set of junctions that can all be reached from each other.
    pub part: usize,
}

/// For one traveller, the part of each junction, and the size of each part.
pub(crate) struct Parts {
    of_junctions: Vec<u32>,
    sizes: Vec<usize>,
}

impl Network {
    /// `nodes` are in the order of their ids. A street is cut where it has a node that is not among them.
    pub fn new(nodes: &[Node], ways: Vec<(Street, Vec<i64>)>, ends: &[Point]) -> Self {
        let index = |id: &i64| nodes.binary_search_by_key(id, |node| node.id).ok().map(|index| index as u32);
        let (streets, ways): (Vec<Street>, Vec<Vec<Option<u32>>>) =
            ways.into_iter().map(|(street, ids)| (street, ids.iter().map(index).collect())).unzip();
        let mut uses = vec![0u8; nodes.len()];
        ways.iter()
            .flatten()
            .flatten()
            .for_each(|node| uses[*node as usize] = uses[*node as usize].saturating_add(1));

        let ends = RTree::bulk_load(ends.iter().map(|end| in_space(*end)).collect());
        let place = |node: u32| in_space(nodes[node as usize].position.map(|part| f64::from(part) / 1e7));
        let (mut graph, mut pieces) = (DiGraph::new(), Vec::new());
        let mut junctions: FxHashMap<u32, NodeIndex> = FxHashMap::default();
        for (street, way) in ways.iter().enumerate() {
            let known =
                way.split(Option::is_none).map(|run| run.iter().flatten().copied().collect::<Vec<u32>>());
            for run in known.filter(|run| run.len() > 1) {
                let is_a_junction =
                    |at: &usize| uses[run[*at] as usize] > 1 || nodes[run[*at] as usize].stops_cars;
                let cuts: Vec<usize> = [0]
                    .into_iter()
                    .chain((1..run.len() - 1).filter(is_a_junction))
                    .chain([run.len() - 1])
                    .collect();
                for stretch in cuts.windows(2).map(|cut| &run[cut[0]..=cut[1]]) {
                    let tips = [stretch[0], stretch[stretch.len() - 1]];
                    let [from, to] =
                        tips.map(|node| *junctions.entry(node).or_insert_with(|| graph.add_node(())));
                    let points: Vec<[f64; 3]> = stretch.iter().map(|node| place(*node)).collect();
                    let (edge, mut metres, count) = (EdgeIndex::new(graph.edge_count()), 0.0, pieces.len());
                    for pair in points.windows(2).filter(|pair| pair[0] != pair[1]) {
                        pieces.push(Piece::new(Line::new(pair[0], pair[1]), (edge, metres as f32)));
                        metres += metres_between(pair[0], pair[1]);
                    }
                    if ends
                        .locate_within_distance(points[0], (FARTHEST_STREET_METRES + metres).powi(2))
                        .next()
                        .is_none()
                    {
                        pieces.truncate(count);
                    }
                    let stops_cars = tips.iter().any(|node| nodes[*node as usize].stops_cars);
                    graph.add_edge(
                        from,
                        to,
                        Stretch { street: street as u32, metres: metres as f32, stops_cars },
                    );
                }
            }
        }
        Self { streets, graph, pieces: RTree::bulk_load(pieces) }
    }

    pub(crate) fn pace(&self, stretch: EdgeIndex, traveller: Traveller, is_against: bool) -> Option<Pace> {
        let stretch = &self.graph[stretch];
        let is_barred = traveller == Traveller::Driver && stretch.stops_cars;
        self.streets[stretch.street as usize].pace(traveller, is_against).filter(|_| !is_barred)
    }

    /// The junctions next to one, each with the stretch that leads there and the pace on it.
    pub(crate) fn onward(
        &self,
        from: NodeIndex,
        traveller: Traveller,
    ) -> impl Iterator<Item = (NodeIndex, EdgeIndex, Pace)> {
        let along =
            self.graph.edges_directed(from, Direction::Outgoing).map(|it| (it.target(), it.id(), false));
        let against =
            self.graph.edges_directed(from, Direction::Incoming).map(|it| (it.source(), it.id(), true));
        along.chain(against).filter_map(move |(to, edge, is_against)| {
            Some((to, edge, self.pace(edge, traveller, is_against)?))
        })
    }

    pub(crate) fn parts(&self, traveller: Traveller) -> Parts {
        let mut open: DiGraph<(), ()> = self.graph.filter_map(|_, ()| Some(()), |_, _| None);
        for from in self.graph.node_indices() {
            self.onward(from, traveller).for_each(|(to, ..)| _ = open.add_edge(from, to, ()));
        }
        let parts = kosaraju_scc(&open);
        let mut of_junctions = vec![0; open.node_count()];
        for (part, junctions) in parts.iter().enumerate() {
            junctions.iter().for_each(|junction| of_junctions[junction.index()] = part as u32);
        }
        Parts { of_junctions, sizes: parts.iter().map(Vec::len).collect() }
    }

    /// The nearest door into each part that is near a point. There is none if it is off the map.
    pub(crate) fn doors(&self, point: Point, traveller: Traveller, parts: &Parts) -> Vec<Door> {
        let point = in_space(point);
        let mut nearest = self
            .pieces
            .nearest_neighbor_iter_with_distance_2(point)
            .map(|(it, square)| (it, square.sqrt()))
            .peekable();
        let mut doors: Vec<Door> = Vec::new();
        let mut reach = if nearest.peek().is_some_and(|(_, metres)| *metres <= NEAREST_STREET_METRES) {
            FARTHEST_STREET_METRES
        } else {
            -1.0
        };
        while let Some((piece, metres_off)) = nearest.next().filter(|(_, metres)| *metres <= reach) {
            let (stretch, before) = piece.data;
            let Some((from, to)) = self.graph.edge_endpoints(stretch) else { continue };
            let [part, other] = [from, to].map(|junction| parts.of_junctions[junction.index()] as usize);
            let is_open =
                [false, true].iter().any(|is_against| self.pace(stretch, traveller, *is_against).is_some());
            let has_doors = !self.streets[self.graph[stretch].street as usize].has_no_doors;
            if part == other && is_open && has_doors && doors.iter().all(|door| door.part != part) {
                let along =
                    before + metres_between(piece.geom().from, piece.geom().nearest_point(&point)) as f32;
                doors.push(Door { stretch, along, metres_off, part });
                if parts.sizes[part] >= SMALLEST_NETWORK {
                    reach = reach.min(metres_off + DETOUR_METRES);
                }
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
