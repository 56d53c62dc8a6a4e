//! The least travel that is left in a day, after Held and Karp.
//!
//! A path through the nodes that are left is a tree, so it is no shorter than their minimum spanning tree. A toll at
//! each node adds the same to every path, and is tuned to make that tree as like a path as it can be.

use rustc_hash::FxHashMap;

use crate::day::{Day, FAR, bits};
use crate::problem::Minutes;

/// Tolls are in these parts of a minute.
const SCALE: i64 = 64;
const ROUNDS: i64 = 60;
const NO_WAY: i64 = FAR as i64;

pub(crate) struct TravelBound {
    /// `NO_WAY` where the second node cannot follow the first.
    ways: Vec<Vec<i64>>,
    /// The shorter of the two directions.
    edges: Vec<Vec<i64>>,
    tolls: Vec<i64>,
    /// The nodes with which the day can end.
    ends: u64,
    trees: FxHashMap<u64, i64>,
}

impl TravelBound {
    /// `known` is the travel of some order.
    pub fn new(day: &Day<'_>, known: Minutes) -> Self {
        let all = || 0..day.nodes.len();
        let may_follow = |from: usize, to: usize| {
            let [first, second] = [from, to].map(|node| &day.nodes[node]);
            let ready = first.first_start(-FAR).unwrap_or(FAR) + first.length + day.way(from, to).minutes;
            let stages = first.stages << (day.barriers >> from & 1) & second.stages;
            from != to && stages != 0 && second.first_start(ready).is_some()
        };
        let way = |from, to| {
            if may_follow(from, to) { SCALE * i64::from(day.way(from, to).travel) } else { NO_WAY }
        };
        let ways: Vec<Vec<i64>> = all().map(|from| all().map(|to| way(from, to)).collect()).collect();
        let edges = all().map(|a| all().map(|b| ways[a][b].min(ways[b][a])).collect()).collect();
        let stage = day.barriers.count_ones();
        let may_end =
            |node: &usize| day.nodes[*node].stages.checked_shr(stage - (day.barriers >> node & 1) as u32);
        let ends = all().filter(|node| may_end(node).is_some_and(|it| it != 0)).map(|node| 1 << node).sum();
        let mut bound =
            Self { ways, edges, tolls: vec![0; day.nodes.len()], ends, trees: FxHashMap::default() };
        bound.tune(day, SCALE * i64::from(known));
        bound
    }

    /// Raises the toll of a node at which the tree branches, and lowers that of one at which it stops.
    fn tune(&mut self, day: &Day<'_>, known: i64) {
        let starts = day.set_of(|node| node.stages & 1 == 1);
        let mut best = (i64::MIN, self.tolls.clone());
        for round in 0..ROUNDS {
            let mut excess = vec![-2; self.tolls.len()];
            let mut length = self.tree(day.all(), |a, b| [a, b].into_iter().for_each(|it| excess[it] += 1));
            for end in
                [starts, self.ends].map(|set| bits(set).min_by_key(|node| self.tolls[*node])).iter().flatten()
            {
                excess[*end] += 1;
                length += self.tolls[*end];
            }
            if length > best.0 {
                best = (length, self.tolls.clone());
            }
            let spread = excess.iter().map(|it| it * it).sum::<i64>().max(1);
            let step = (known - length).clamp(0, NO_WAY / 64) * (ROUNDS - round) / (ROUNDS * spread);
            self.tolls.iter_mut().zip(excess).for_each(|(toll, excess)| *toll += step * excess);
        }
        self.tolls = best.1;
    }

    /// The length of the minimum spanning tree with its tolls, less those that a path pays. Prim's algorithm.
    fn tree(&self, nodes: u64, mut on_edge: impl FnMut(usize, usize)) -> i64 {
        let mut outside: Vec<(i64, usize, usize)> = bits(nodes).map(|node| (i64::MAX, node, node)).collect();
        let mut length = -2 * bits(nodes).map(|node| self.tolls[node]).sum::<i64>();
        let Some((_, mut joined, _)) = outside.pop() else { return 0 };
        while !outside.is_empty() {
            let mut nearest = (i64::MAX, 0);
            for (index, (edge, node, from)) in outside.iter_mut().enumerate() {
                let tolled = self.edges[joined][*node] + self.tolls[joined] + self.tolls[*node];
                if tolled < *edge {
                    (*edge, *from) = (tolled, joined);
                }
                nearest = nearest.min((*edge, index));
            }
            let (edge, node, from) = outside.swap_remove(nearest.1);
            on_edge(from, node);
            length += edge;
            joined = node;
        }
        length
    }

    /// The least travel from `at` through all of `left`.
    pub fn ahead(&mut self, at: usize, left: u64) -> Minutes {
        let Some(first) = bits(left).map(|node| self.ways[at][node] + self.tolls[node]).min() else {
            return 0;
        };
        let tree = self.trees.get(&left).copied().unwrap_or_else(|| {
            let last = bits(left & self.ends).map(|node| self.tolls[node]).min().unwrap_or(NO_WAY);
            let tree = self.tree(left, |_, _| {}) + last;
            self.trees.insert(left, tree);
            tree
        });
        ((first + tree + SCALE - 1) / SCALE).clamp(0, NO_WAY) as Minutes
    }
}
