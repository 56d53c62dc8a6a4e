//! One day with a given set of visits, in the form that its search reads.

use crate::problem::{Cost, Load, Minutes, Placed, Problem, Way, Window};
use crate::timing;

/// Beyond any time of a trip, and safe to add to.
pub(crate) const FAR: Minutes = 1 << 28;

/// A visit on a day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Member {
    pub visit: usize,
    pub slot: usize,
    /// What it costs to leave it out, if that is allowed.
    pub absence: Option<Cost>,
    /// Whether its length and its windows are waived.
    pub is_waived: bool,
}

pub(crate) struct Node {
    pub visit: usize,
    pub length: Minutes,
    pub windows: Vec<Window>,
    pub start: Option<Minutes>,
    pub end: Option<Minutes>,
    /// A bit for each of the day's groups that goes.
    pub groups: u64,
    pub stages: u64,
    pub load: Load,
    pub absence: Option<Cost>,
}

/// Sets of nodes are bits. The ranked nodes stand in the order to keep.
pub(crate) struct Day {
    pub nodes: Vec<Node>,
    ways: Vec<Way>,
    /// How many sets of travellers go different ways.
    pub groups: usize,
    pub limit: Load,
    pub barriers: u64,
    pub ranked: u64,
    pub travel_first: bool,
}

/// The positions of the set bits, from the lowest.
pub(crate) fn bits(mut set: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// Adds a node to a patience sort. Bit by bit, `tails` holds the lowest node at which a rising run of each length ends.
pub(crate) fn with_tail(tails: u64, node: usize) -> u64 {
    let above = tails >> node << node;
    (tails ^ (above & above.wrapping_neg())) | 1 << node
}

impl Node {
    /// The first start that is not before `time`.
    pub fn first_start(&self, time: Minutes) -> Option<Minutes> {
        crate::first_start(&self.windows, time)
    }

    /// The last start that is not after `time`.
    pub fn last_start(&self, time: Minutes) -> Option<Minutes> {
        self.windows.iter().rfind(|window| *window.start() <= time).map(|window| time.min(*window.end()))
    }
}

impl Day {
    pub fn new(problem: &Problem<'_>, day: usize, members: &[Member]) -> Self {
        let parties = members.iter().map(|member| problem.visits[member.visit].party);
        let mut groups = vec![parties.clone().fold(0, |all, party| all | party)];
        for party in parties {
            groups = groups.iter().flat_map(|group| [group & party, group & !party]).collect();
            groups.retain(|group| *group != 0);
        }
        let set_of = |is_in: &dyn Fn(&Member) -> bool| {
            members.iter().enumerate().map(|(index, it)| u64::from(is_in(it)) << index).sum()
        };
        let node = |member: &Member| {
            let visit = &problem.visits[member.visit];
            let slot = &visit.slots[member.slot];
            let going = groups.iter().enumerate().filter(|(_, group)| *group & visit.party != 0);
            Node {
                visit: member.visit,
                length: if member.is_waived { slot.length.min(0) } else { slot.length },
                windows: if member.is_waived { vec![-FAR..=FAR] } else { slot.windows.clone() },
                start: visit.start,
                end: visit.end,
                groups: going.map(|(index, _)| 1 << index).sum(),
                stages: slot.stages,
                load: if member.is_waived { Load::default() } else { visit.load },
                absence: member.absence,
            }
        };
        let pairs = members.iter().flat_map(|from| members.iter().map(move |to| (from.visit, to.visit)));
        Self {
            nodes: members.iter().map(node).collect(),
            ways: pairs
                .map(|(a, b)| if a == b { Way::default() } else { (problem.way)(day, a, b) })
                .collect(),
            groups: groups.len(),
            limit: problem.limits[day],
            barriers: set_of(&|it| problem.visits[it.visit].is_barrier),
            ranked: set_of(&|it| it.slot == 0 && problem.visits[it.visit].is_ranked),
            travel_first: problem.travel_first,
        }
    }

    pub fn way(&self, from: usize, to: usize) -> &Way {
        &self.ways[from * self.nodes.len() + to]
    }

    pub fn all(&self) -> u64 {
        u64::MAX.checked_shr(64 - self.nodes.len() as u32).unwrap_or(0)
    }

    pub fn set_of(&self, is_in: impl Fn(&Node) -> bool) -> u64 {
        self.nodes.iter().enumerate().map(|(index, node)| u64::from(is_in(node)) << index).sum()
    }

    /// Whether a node may come next, by the barriers among those that came before.
    pub fn is_in_stage(&self, node: usize, seen: u64) -> bool {
        self.nodes[node].stages.checked_shr((seen & self.barriers).count_ones()).unwrap_or(0) & 1 == 1
    }

    /// Each pair of positions in an order that some group passes one after the other, once for each such group.
    pub fn steps(&self, order: &[usize]) -> Vec<(usize, usize)> {
        let mut last = vec![None; self.groups];
        let mut steps = Vec::new();
        for (position, node) in order.iter().enumerate() {
            let before = bits(self.nodes[*node].groups).filter_map(|group| last[group].replace(position));
            steps.extend(before.map(|before| (before, position)));
        }
        steps
    }

    /// The times and the cost of an order that can be kept.
    pub fn timed(&self, order: &[usize]) -> Timed {
        let steps = self.steps(order);
        let placed = timing::times(self, order, &steps);
        let apart = |wish: Option<Minutes>, time: Minutes| wish.map_or(0, |wish| (wish - time).abs());
        let nodes = order.iter().map(|node| &self.nodes[*node]).zip(&placed);
        let shift = nodes.map(|(node, it)| apart(node.start, it.start) + apart(node.end, it.end)).sum();
        let travel = steps.iter().map(|(from, to)| self.way(order[*from], order[*to]).minutes).sum();
        let in_order = order.iter().copied().filter(|node| self.ranked >> node & 1 == 1).fold(0, with_tail);
        let reordered = self.ranked.count_ones() - in_order.count_ones();
        let cost = Cost::of_a_day(self.travel_first, reordered as i32, shift, travel);
        Timed { placed, cost, is_optimal: self.groups <= 1 || shift == 0 }
    }
}

#[derive(Clone)]
pub(crate) struct Timed {
    pub placed: Vec<Placed>,
    pub cost: Cost,
    pub is_optimal: bool,
}
