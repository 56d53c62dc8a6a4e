//! One day with a given set of visits, in the form that its search reads.

use std::borrow::Cow;

use crate::Prices;
use crate::habits::Habits;
use crate::problem::{Cost, Load, Minutes, Outing, Placed, Problem, Timetables, Way, Window};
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

impl Member {
    pub fn new(visit: usize, slot: usize) -> Self {
        Self { visit, slot, absence: None, is_waived: false }
    }
}

pub(crate) struct Node<'p> {
    pub visit: usize,
    pub length: Minutes,
    pub windows: Cow<'p, [Window]>,
    pub safe: Option<Window>,
    pub start: Option<Minutes>,
    pub end: Option<Minutes>,
    /// A bit for each of the day's groups that goes.
    pub groups: u64,
    pub stages: u64,
    pub outing: Option<Outing>,
    pub load: Load,
    pub absence: Option<Cost>,
}

/// Sets of nodes are bits. The ranked nodes stand in the order to keep.
pub(crate) struct Day<'p> {
    pub nodes: Vec<Node<'p>>,
    ways: Vec<Way>,
    timetables: Timetables<'p>,
    /// How many sets of travellers go different ways.
    pub groups: usize,
    pub limit: Load,
    pub barriers: u64,
    pub ranked: u64,
    on_outings: u64,
    pub travel_first: bool,
    pub prices: Prices,
    pub habits: Habits,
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

/// The last of these times that is not after `time`.
pub(crate) fn last_start(windows: &[Window], time: Minutes) -> Option<Minutes> {
    windows.iter().rfind(|window| *window.start() <= time).map(|window| time.min(*window.end()))
}

impl Node<'_> {
    /// The first start that is not before `time`.
    pub fn first_start(&self, time: Minutes) -> Option<Minutes> {
        crate::first_start(&self.windows, time)
    }

    pub fn last_start(&self, time: Minutes) -> Option<Minutes> {
        last_start(&self.windows, time)
    }
}

impl<'p> Day<'p> {
    /// With no ways yet. `members` are in the order of the problem, and `plan` is the day whose order they should keep.
    pub fn new(
        problem: &'p Problem<'_>,
        day: usize,
        plan: usize,
        habits: Habits,
        members: &[Member],
    ) -> Self {
        let parties = members.iter().map(|member| problem.visits[member.visit].party);
        let mut groups = vec![parties.clone().fold(0, |all, party| all | party)];
        for party in parties {
            if groups.iter().any(|group| group & party != 0 && group & !party != 0) {
                groups = groups.iter().flat_map(|group| [group & party, group & !party]).collect();
                groups.retain(|group| *group != 0);
            }
        }
        let set_of = |is_in: &dyn Fn(&crate::Visit) -> bool| {
            members
                .iter()
                .enumerate()
                .map(|(index, it)| u64::from(is_in(&problem.visits[it.visit])) << index)
                .sum()
        };
        let node = |member: &Member| {
            let visit = &problem.visits[member.visit];
            let slot = &visit.slots[member.slot];
            let going = groups.iter().enumerate().filter(|(_, group)| *group & visit.party != 0);
            Node {
                visit: member.visit,
                length: if member.is_waived { slot.length.min(0) } else { slot.length },
                windows: if member.is_waived {
                    vec![-FAR..=FAR].into()
                } else {
                    slot.windows.as_slice().into()
                },
                safe: slot.safe.clone(),
                start: visit.start,
                end: visit.end,
                groups: going.map(|(index, _)| 1 << index).sum(),
                stages: slot.stages,
                outing: visit.outing,
                load: if member.is_waived { Load::default() } else { visit.load },
                absence: member.absence,
            }
        };
        Self {
            nodes: members.iter().map(node).collect(),
            ways: vec![Way::default(); members.len().pow(2)],
            timetables: problem.timetables,
            groups: groups.len(),
            limit: problem.limits[day],
            barriers: set_of(&|it| it.is_barrier),
            ranked: set_of(&|it| it.slots[0].day == plan && it.is_ranked && (plan == day || !it.is_barrier)),
            on_outings: set_of(&|it| it.outing.is_some()),
            travel_first: problem.travel_first,
            prices: problem.prices,
            habits,
        }
    }

    /// `way` takes two visits.
    pub fn with_ways(
        mut self,
        pairs: impl Iterator<Item = (usize, usize)>,
        way: impl Fn(usize, usize) -> Way,
    ) -> Self {
        for (from, to) in pairs.filter(|(from, to)| from != to) {
            self.ways[from * self.nodes.len() + to] = way(self.nodes[from].visit, self.nodes[to].visit);
        }
        self
    }

    pub fn with_all_ways(self, way: impl Fn(usize, usize) -> Way) -> Self {
        let count = self.nodes.len();
        self.with_ways((0..count).flat_map(|from| (0..count).map(move |to| (from, to))), way)
    }

    pub fn way(&self, from: usize, to: usize) -> &Way {
        &self.ways[from * self.nodes.len() + to]
    }

    pub fn arrival(&self, from: Option<usize>, to: usize, free: Minutes) -> Minutes {
        from.map_or(free, |from| self.way(from, to).arrival(self.timetables, free))
    }

    pub fn last_leave(&self, from: usize, to: usize, due: Minutes) -> Minutes {
        self.way(from, to).last_start(self.timetables, due)
    }

    pub fn all(&self) -> u64 {
        u64::MAX.checked_shr(64 - self.nodes.len() as u32).unwrap_or(0)
    }

    pub fn set_of(&self, is_in: impl Fn(&Node<'_>) -> bool) -> u64 {
        self.nodes.iter().enumerate().map(|(index, node)| u64::from(is_in(node)) << index).sum()
    }

    /// Whether a node may come next, by the barriers and the outings among those that came before.
    pub fn may_follow(&self, next: usize, seen: u64) -> bool {
        let node = &self.nodes[next];
        let stage = node.stages.checked_shr((seen & self.barriers).count_ones()).unwrap_or(0);
        let mut has_set_out = node.outing.is_none_or(|own| own.first == node.visit);
        for other in bits(seen & self.on_outings).map(|other| &self.nodes[other]) {
            let Some(outing) = other.outing else { continue };
            match node.outing.filter(|own| own.first == outing.first) {
                Some(own) if own.rank < outing.rank => return false,
                Some(_) => has_set_out = true,
                None if other.groups & node.groups == 0 => {}
                None if bits(seen).any(|it| self.nodes[it].visit == outing.last) => {}
                None => return false,
            }
        }
        stage & 1 == 1 && has_set_out
    }

    /// Each pair of positions in an order that some group passes one after the other, once for each such group.
    pub fn steps(&self, order: &[usize]) -> Vec<(usize, usize)> {
        let mut last = vec![None; self.groups];
        let mut steps = Vec::with_capacity(order.len());
        for (position, node) in order.iter().enumerate() {
            let before = bits(self.nodes[*node].groups).filter_map(|group| last[group].replace(position));
            steps.extend(before.map(|before| (before, position)));
        }
        steps
    }

    /// Whether an order can be kept.
    pub fn holds(&self, order: &[usize]) -> bool {
        let (mut seen, mut tracks) = (0, vec![(None, -FAR, Load::default()); self.groups]);
        order.iter().all(|&next| {
            let node = &self.nodes[next];
            let way = |at: Option<usize>| at.map(|at| *self.way(at, next)).unwrap_or_default();
            let ready =
                bits(node.groups).map(|group| self.arrival(tracks[group].0, next, tracks[group].1)).max();
            let Some(start) = node.first_start(ready.unwrap_or(-FAR)).filter(|_| self.may_follow(next, seen))
            else {
                return false;
            };
            seen |= 1 << next;
            bits(node.groups).all(|group| {
                let (at, _, load) = tracks[group];
                tracks[group] = (Some(next), start + node.length, load + way(at).load + node.load);
                tracks[group].2.is_within(self.limit)
            })
        })
    }

    /// The price of a time that is not the one to keep.
    pub fn shift(&self, wish: Option<Minutes>, time: Minutes) -> i64 {
        let late = i64::from(time - wish.unwrap_or(time));
        late * i64::from(if late > 0 { self.prices.later } else { -self.prices.earlier })
    }

    /// The same for a node's start, with the risk that it is shut then.
    pub fn shift_of_start(&self, node: &Node<'_>, time: Minutes) -> i64 {
        let safe = node.safe.as_ref().filter(|_| node.start.is_some());
        let outside = safe.map_or(0, |safe| (safe.start() - time).max(time - safe.end()).max(0));
        self.shift(node.start, time) + i64::from(outside) * i64::from(self.prices.maybe_shut)
    }

    /// The price of an order with this much travel and this many nodes in order, apart from its times.
    pub fn price(&self, travel: Minutes, in_order: u32) -> Cost {
        let reordered =
            i64::from(self.ranked.count_ones() - in_order) * 60 * i64::from(self.prices.reordered);
        self.habits.of_its_travel(&self.prices, self.travel_first, travel) + Cost::felt(reordered)
    }

    /// The times and the cost of an order that can be kept.
    pub fn timed(&self, order: &[usize]) -> Timed {
        let steps = self.steps(order);
        let placed = timing::times(self, order, &steps);
        let nodes = order.iter().map(|node| &self.nodes[*node]).zip(&placed);
        let shift =
            nodes.map(|(node, it)| self.shift_of_start(node, it.start) + self.shift(node.end, it.end)).sum();
        let travel = steps.iter().map(|(from, to)| self.way(order[*from], order[*to]).travel).sum();
        let in_order = order.iter().copied().filter(|node| self.ranked >> node & 1 == 1).fold(0, with_tail);
        let hours = self.habits.of_its_hours(self, order, &placed, &steps);
        let cost = self.price(travel, in_order.count_ones()) + Cost::felt(shift) + hours;
        Timed { placed, cost, travel, keeps_its_times: shift == 0 }
    }
}

#[derive(Clone)]
pub(crate) struct Timed {
    pub placed: Vec<Placed>,
    pub cost: Cost,
    pub travel: Minutes,
    pub keeps_its_times: bool,
}
