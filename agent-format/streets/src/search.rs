//! The best way for each journey: Dijkstra's search over lanes, once from each place that journeys start at.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Add;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::doors::Door;
use crate::network::Lane;
use crate::profile::{Pace, WALKING};
use crate::{Journey, Measured, Network, Point, Traveller, in_space, metres_between, point, spot};

/// Its fields are in hundredths of a second and in tenths of a metre. The first decides.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    weight: u32,
    time: u32,
    length: u32,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            weight: self.weight.saturating_add(other.weight),
            time: self.time.saturating_add(other.time),
            length: self.length.saturating_add(other.length),
        }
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
        let time = (metres * 3.6 / pace.kmh + at_a_junction) * 100.0;
        Self {
            weight: (time * pace.dislike) as u32,
            time: time.round() as u32,
            length: (metres * 10.0).round() as u32,
        }
    }
}

/// The best way to the end of a lane.
#[derive(Clone, Copy)]
struct Reached {
    cost: Cost,
    /// `None` for a lane that the journey begins on.
    before: Option<Lane>,
}

/// The best way to a door: on this lane, for these metres along it.
#[derive(Clone, Copy)]
struct Arrival {
    reached: Reached,
    lane: Lane,
    along: f32,
}

/// One search, with the doors that it must reach.
struct Search<'n> {
    network: &'n Network,
    traveller: Traveller,
    start: Door,
    /// Each with the index of its journey.
    ends: Vec<(usize, Door)>,
}

impl Network {
    /// Each journey's length and time, and its path if `traces`.
    pub fn measure(&self, journeys: &[Journey], traces: bool) -> Vec<Measured> {
        let mut measured = vec![Measured::OffTheMap; journeys.len()];
        let (mut parts, mut doors, mut searches) = (BTreeMap::new(), FxHashMap::default(), BTreeMap::new());
        for (index, journey) in journeys.iter().enumerate() {
            let traveller = journey.traveller;
            if let Some(found) = self.across_a_square(journey) {
                measured[index] = found;
                continue;
            }
            let parts = parts.entry(traveller).or_insert_with(|| self.parts(traveller));
            let [starts, ends]: [Vec<Door>; 2] = [journey.from, journey.to].map(|end| {
                doors
                    .entry((traveller, spot(end)))
                    .or_insert_with(|| self.doors(end, traveller, parts))
                    .clone()
            });
            let pairs = starts
                .iter()
                .filter_map(|start| Some((start, ends.iter().find(|end| end.part == start.part)?)));
            let off = |(start, end): &(&Door, &Door)| start.metres_off + end.metres_off;
            match pairs.min_by(|a, b| off(a).total_cmp(&off(b))) {
                Some((start, end)) => {
                    let new = || Search { network: self, traveller, start: start.clone(), ends: Vec::new() };
                    let search =
                        searches.entry((traveller, spot(journey.from), start.part)).or_insert_with(new);
                    search.ends.push((index, end.clone()));
                }
                None if starts.is_empty() || ends.is_empty() => {}
                None => measured[index] = Measured::Unconnected,
            }
        }
        let found: Vec<_> =
            searches.par_iter().flat_map_iter(|(_, search)| search.run(journeys, traces)).collect();
        found.into_iter().for_each(|(index, found)| measured[index] = found);
        measured
    }

    fn across_a_square(&self, &Journey { from, to, traveller }: &Journey) -> Option<Measured> {
        let [start, end] = [from, to].map(spot);
        let mut squares =
            self.ways_off.get(&start).and(self.ways_off.get(&end)).map(|_| self.squares.iter())?;
        let square = squares.find(|it| it.holds(start) && it.has_a_view(start, end))?;
        let pace = square.street.pace(traveller, false).filter(|it| !it.is_pushed)?;
        let metres = metres_between(in_space(from), in_space(to));
        Some(Measured::Found { metres, seconds: metres * 3.6 / f64::from(pace.kmh), path: vec![from, to] })
    }

    /// The points of a lane from some metres along it to some more.
    fn cut(&self, lane: Lane, [from, to]: [f32; 2]) -> Vec<Point> {
        let points: Vec<Point> = self.course(lane).map(point).collect();
        let (mut cut, mut passed) = (Vec::new(), 0.0);
        for pair in points.windows(2) {
            let metres = metres_between(in_space(pair[0]), in_space(pair[1]));
            let shares = [from, to].map(|along| ((f64::from(along) - passed) / metres).clamp(0.0, 1.0));
            if shares[0] < shares[1] {
                cut.extend(
                    shares.map(|share| {
                        [0, 1].map(|axis| pair[0][axis] + share * (pair[1][axis] - pair[0][axis]))
                    }),
                );
            }
            passed += metres;
        }
        cut
    }
}

impl Search<'_> {
    fn run(&self, journeys: &[Journey], traces: bool) -> Vec<(usize, Measured)> {
        let (reached, arrivals) = self.explore();
        let found = |((index, end), arrival): (&(usize, Door), Option<Arrival>)| {
            let Some(arrival) = arrival else { return (*index, Measured::Unconnected) };
            // The way between a stop and its street is walked, so it is no part of the length of a ride.
            let is_on_foot = matches!(self.traveller, Traveller::Walker | Traveller::Wheelchair);
            let (cost, off) = (arrival.reached.cost, self.start.metres_off + end.metres_off);
            let seconds = f64::from(cost.time) / 100.0 + off * 3.6 / f64::from(WALKING);
            let path = if traces { self.trace(&journeys[*index], arrival, &reached) } else { Vec::new() };
            (
                *index,
                Measured::Found {
                    metres: f64::from(cost.length) / 10.0 + if is_on_foot { off } else { 0.0 },
                    seconds,
                    path,
                },
            )
        };
        self.ends.iter().zip(arrivals).map(found).collect()
    }

    fn explore(&self) -> (Vec<Option<Reached>>, Vec<Option<Arrival>>) {
        let Self { network, traveller, .. } = *self;
        let mut doors: FxHashMap<Lane, Vec<(usize, f32)>> = FxHashMap::default();
        for (end, (_, door)) in self.ends.iter().enumerate() {
            door.lanes.iter().for_each(|(lane, along)| doors.entry(*lane).or_default().push((end, *along)));
        }
        let mut reached: Vec<Option<Reached>> = vec![None; 2 * network.stretches.len()];
        let mut arrivals: Vec<Option<Arrival>> = vec![None; self.ends.len()];
        let (mut queue, mut missing, mut farthest) = (BinaryHeap::new(), self.ends.len(), 0);
        // The ways into a lane, each with the metres along it at which it is joined.
        let mut entries: Vec<(Lane, f32, Reached)> = Vec::new();
        let setting_out = Reached { cost: Cost::default(), before: None };
        entries.extend(self.start.lanes.iter().map(|(lane, along)| (*lane, *along, setting_out)));
        loop {
            for (lane, joined, so_far) in entries.drain(..) {
                let Some(pace) = network.pace(lane, traveller) else { continue };
                let up_to = |along: f32| Reached {
                    cost: so_far.cost + Cost::of(along - joined, pace, traveller),
                    ..so_far
                };
                for &(end, along) in
                    doors.get(&lane).into_iter().flatten().filter(|(_, along)| *along >= joined)
                {
                    let reached = up_to(along);
                    if arrivals[end].is_none_or(|known| reached.cost < known.reached.cost) {
                        missing -=
                            usize::from(arrivals[end].replace(Arrival { reached, lane, along }).is_none());
                        farthest = farthest.max(reached.cost.weight);
                    }
                }
                let through = up_to(network.stretches[lane.stretch()].metres);
                if reached[lane.index()].is_none_or(|known| through.cost.weight < known.cost.weight) {
                    reached[lane.index()] = Some(through);
                    queue.push(Reverse((through.cost.weight, lane)));
                }
            }
            let Some(Reverse((weight, from))) = queue.pop().filter(|it| missing > 0 || it.0.0 < farthest)
            else {
                return (reached, arrivals);
            };
            let Some(Reached { cost, .. }) = reached[from.index()].filter(|it| it.cost.weight == weight)
            else {
                continue;
            };
            let came = std::iter::successors(Some(from), |lane| reached[lane.index()]?.before);
            let toll = |lane: Lane| network.pace(lane, traveller).map_or(0.0, |pace| pace.toll);
            entries.extend(network.onward(from, traveller).map(|(to, barrier)| {
                let seconds = f32::from(barrier)
                    + network.turn(came.clone(), [from, to], traveller)
                    + (toll(to) - toll(from)).max(0.0);
                let turn = Cost { weight: (seconds * 100.0) as u32, ..Cost::default() };
                (to, 0.0, Reached { cost: cost + turn, before: Some(from) })
            }));
        }
    }

    fn trace(&self, journey: &Journey, arrival: Arrival, reached: &[Option<Reached>]) -> Vec<Point> {
        let earlier = std::iter::successors(arrival.reached.before, |lane| reached[lane.index()]?.before);
        let mut lanes: Vec<(Lane, f32)> =
            [(arrival.lane, arrival.along)].into_iter().chain(earlier.map(|it| (it, f32::MAX))).collect();
        lanes.reverse();
        let joined =
            self.start.lanes.iter().find(|(lane, _)| *lane == lanes[0].0).map_or(0.0, |(_, along)| *along);
        let parts = lanes.iter().enumerate().flat_map(|(at, (lane, end))| {
            self.network.cut(*lane, [if at == 0 { joined } else { 0.0 }, *end])
        });
        let mut path: Vec<Point> = [journey.from].into_iter().chain(parts).chain([journey.to]).collect();
        path.dedup();
        path
    }
}
