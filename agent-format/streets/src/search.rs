//! The best way for each journey, by one search from each place that journeys start at.

use std::collections::BTreeMap;
use std::ops::Add;

use pathfinding::num_traits::Zero;
use pathfinding::prelude::dijkstra_reach;
use petgraph::graph::NodeIndex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::network::Door;
use crate::profile::{Pace, WALKING};
use crate::{Journey, Measured, Network, Point, Traveller};

/// Its fields are in thousandths of a second and in tenths of a metre. The first decides.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    weight: u64,
    time: u32,
    length: u32,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            weight: self.weight + other.weight,
            time: self.time.saturating_add(other.time),
            length: self.length.saturating_add(other.length),
        }
    }
}

impl Zero for Cost {
    fn zero() -> Self {
        Self::default()
    }

    fn is_zero(&self) -> bool {
        *self == Self::default()
    }
}

impl Cost {
    fn of(metres: f32, pace: Pace, traveller: Traveller) -> Self {
        // Each junction stands for its share of turning, giving way and red lights.
        let at_a_junction = match traveller {
            Traveller::Driver if pace.kmh < 70.0 => 0.5,
            Traveller::Cyclist => 0.3,
            _ => 0.0,
        };
        let time = (metres * 3.6 / pace.kmh + at_a_junction) * 1000.0;
        Self {
            weight: (time * pace.dislike) as u64,
            time: time as u32,
            length: (metres * 10.0).round() as u32,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Start,
    Junction(NodeIndex),
    /// The end of the journey with this index.
    End(usize),
}

fn key(point: Point) -> [u64; 2] {
    point.map(f64::to_bits)
}

impl Network {
    pub fn measure(&self, journeys: &[Journey]) -> Vec<Measured> {
        let mut measured = vec![Measured::OffTheMap; journeys.len()];
        let (mut parts, mut doors) = (BTreeMap::new(), BTreeMap::new());
        let mut searches: BTreeMap<_, (Door, Vec<(usize, Door)>)> = BTreeMap::new();
        for (index, &Journey { from, to, traveller }) in journeys.iter().enumerate() {
            let parts = parts.entry(traveller).or_insert_with(|| self.parts(traveller));
            let [starts, ends]: [Vec<Door>; 2] = [from, to].map(|end| {
                doors
                    .entry((traveller, key(end)))
                    .or_insert_with(|| self.doors(end, traveller, parts))
                    .clone()
            });
            let pairs = starts
                .iter()
                .filter_map(|start| Some((*start, *ends.iter().find(|end| end.part == start.part)?)));
            let off = |(start, end): &(Door, Door)| start.metres_off + end.metres_off;
            match pairs.min_by(|a, b| off(a).total_cmp(&off(b))) {
                Some((start, end)) => searches
                    .entry((traveller, key(from), start.part))
                    .or_insert((start, Vec::new()))
                    .1
                    .push((index, end)),
                None if starts.is_empty() || ends.is_empty() => {}
                None => measured[index] = Measured::Unconnected,
            }
        }
        let found = searches
            .par_iter()
            .flat_map_iter(|((traveller, ..), (start, ends))| self.search(*traveller, *start, ends));
        found.collect::<Vec<_>>().into_iter().for_each(|(index, found)| measured[index] = found);
        measured
    }

    /// The junctions at the two ends of a door's stretch, each with the cost of leaving for it or of coming from it.
    fn tips(
        &self,
        door: Door,
        traveller: Traveller,
        is_leaving: bool,
    ) -> impl Iterator<Item = (NodeIndex, Cost)> {
        let rest = (self.graph[door.stretch].metres - door.along).max(0.0);
        let tips = self.graph.edge_endpoints(door.stretch).into_iter();
        tips.flat_map(move |(from, to)| [(from, door.along, is_leaving), (to, rest, !is_leaving)]).filter_map(
            move |(junction, metres, is_against)| {
                // At the junction itself no direction is wrong.
                let at_the_junction = (metres < 1.0).then(Cost::default);
                let cost = self
                    .pace(door.stretch, traveller, is_against)
                    .map(|pace| Cost::of(metres, pace, traveller));
                Some((junction, at_the_junction.or(cost)?))
            },
        )
    }

    fn search(&self, traveller: Traveller, start: Door, ends: &[(usize, Door)]) -> Vec<(usize, Measured)> {
        let mut exits: FxHashMap<Place, Vec<(Place, Cost)>> = FxHashMap::default();
        exits.insert(
            Place::Start,
            self.tips(start, traveller, true).map(|(it, cost)| (Place::Junction(it), cost)).collect(),
        );
        for (index, (_, end)) in ends.iter().enumerate() {
            for (junction, cost) in self.tips(*end, traveller, false) {
                exits.entry(Place::Junction(junction)).or_default().push((Place::End(index), cost));
            }
            if let Some(pace) = self
                .pace(end.stretch, traveller, end.along < start.along)
                .filter(|_| end.stretch == start.stretch)
            {
                let cost = Cost::of((end.along - start.along).abs(), pace, traveller);
                exits.entry(Place::Start).or_default().push((Place::End(index), cost));
            }
        }
        let onward = |place: &Place| {
            let junction = if let Place::Junction(junction) = place { Some(*junction) } else { None };
            let streets = junction.into_iter().flat_map(move |junction| self.onward(junction, traveller));
            let streets = streets.map(move |(to, edge, pace)| {
                (Place::Junction(to), Cost::of(self.graph[edge].metres, pace, traveller))
            });
            streets.chain(exits.get(place).into_iter().flatten().copied())
        };
        let reached = dijkstra_reach(&Place::Start, onward).filter_map(|it| {
            let Place::End(index) = it.node else { return None };
            // The way between a stop and its street is walked.
            let (journey, end) = ends[index];
            let off = start.metres_off + end.metres_off;
            let seconds = f64::from(it.total_cost.time) / 1000.0 + off * 3.6 / f64::from(WALKING);
            Some((journey, Measured::Found { metres: f64::from(it.total_cost.length) / 10.0 + off, seconds }))
        });
        reached.take(ends.len()).collect()
    }
}
