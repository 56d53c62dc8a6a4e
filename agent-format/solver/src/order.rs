//! The order of one day. Beginnings of the day grow a visit at a time, and one that another beats is forgotten.
//!
//! Each pass keeps only so many beginnings of each length. A narrow pass finds a good order fast, whose cost prunes the
//! wider ones. A pass that had to leave none out is a proof.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::day::{Day, FAR, bits, with_tail};
use crate::problem::{Cost, Load, Minutes};
use crate::travel_bound::TravelBound;

pub(crate) const FIRST_WIDTH: usize = 24;
pub(crate) const WIDENING: usize = 12;
/// It bounds the memory, at some tens of megabytes.
pub(crate) const FULL_WIDTH: usize = FIRST_WIDTH * WIDENING * WIDENING * WIDENING;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Any order, with the absences that cost least.
    Fit,
    /// The order of all nodes that costs least.
    Cheapest,
}

pub(crate) struct Found {
    pub best: Option<(Cost, Vec<usize>)>,
    pub is_proved: bool,
}

/// Where one group of travellers is.
#[derive(Clone, Copy)]
struct Track {
    at: Option<u8>,
    free: Minutes,
    load: Load,
}

/// A beginning of the day, with every visit as early as it can be.
#[derive(Clone)]
struct Label {
    seen: u64,
    tracks: SmallVec<[Track; 1]>,
    /// Those of a patience sort of its ranked nodes.
    tails: u64,
    /// The least that the shifts of its starts cost.
    shift: i64,
    travel: Minutes,
    /// The least that any day which begins so can cost.
    bound: Cost,
    last: usize,
    /// Its index in the trail, or its parent's until it has grown.
    step: Option<u32>,
}

struct Orders<'d> {
    day: &'d Day<'d>,
    goal: Goal,
    required: u64,
    /// The nodes that have times to keep.
    timed: u64,
    /// For each node, the others, each with the last start of this one from which it can be reached. Soonest first.
    deadlines: Vec<Vec<(Minutes, usize)>>,
    /// For each stage, the nodes whose stages are all behind.
    passed: Vec<u64>,
    travel_bound: Option<TravelBound>,
    best: Option<(Cost, Vec<usize>)>,
}

/// `known` is an order that is known to fit.
pub(crate) fn search(
    day: &Day<'_>,
    goal: Goal,
    known: Option<&[usize]>,
    widest: usize,
    work: &mut u64,
) -> Found {
    let in_stage = |stage: u32| day.set_of(|node| node.stages.checked_shr(stage).unwrap_or(0) == 0);
    let mut orders = Orders {
        day,
        goal,
        required: if goal == Goal::Fit { day.set_of(|node| node.absence.is_none()) } else { day.all() },
        timed: day.set_of(|node| node.start.is_some() || node.end.is_some()),
        deadlines: deadlines(day),
        passed: (0..=day.barriers.count_ones()).map(in_stage).collect(),
        travel_bound: None,
        best: known.map(|order| (day.timed(order).cost, order.to_vec())),
    };
    *work = work.saturating_sub(day.nodes.len().pow(2) as u64);
    let as_given = (0..day.nodes.len()).try_fold(orders.root(), |label, node| orders.grown(&label, node));
    if let Some(label) = as_given {
        orders.offer(&label, || (0..day.nodes.len()).collect());
    }
    let mut width = FIRST_WIDTH;
    loop {
        let is_proved = orders.pass(width, work);
        if is_proved || width >= widest || *work == 0 {
            return Found { best: orders.best, is_proved };
        }
        if goal == Goal::Cheapest && day.travel_first && day.groups == 1 && orders.travel_bound.is_none() {
            let least = orders.best.as_ref().map_or(FAR, |(cost, _)| cost.travel);
            orders.travel_bound = Some(TravelBound::new(day, least));
        }
        width *= WIDENING;
    }
}

fn deadlines(day: &Day<'_>) -> Vec<Vec<(Minutes, usize)>> {
    let nodes = &day.nodes;
    let meet = |from: usize, to: usize| from != to && nodes[from].groups & nodes[to].groups != 0;
    let direct =
        |from: usize, to| if meet(from, to) { nodes[from].length + day.way(from, to).minutes } else { FAR };
    let all = || 0..nodes.len();
    let mut least: Vec<Vec<Minutes>> = all().map(|from| all().map(|to| direct(from, to)).collect()).collect();
    // Where the clocks go back, no start is too late for another.
    if least.iter().flatten().any(|minutes| *minutes < 0) {
        return vec![Vec::new(); nodes.len()];
    }
    // A detour may be quicker than the direct way.
    for (via, from) in all().flat_map(|via| all().map(move |from| (via, from))) {
        for to in all() {
            least[from][to] = least[from][to].min(least[from][via] + least[via][to]);
        }
    }
    let of = |from: usize| {
        let last = |to: usize| nodes[to].last_start(FAR).unwrap_or(-FAR) - least[from][to];
        let mut deadlines: Vec<_> = all().filter(|to| meet(from, *to)).map(|to| (last(to), to)).collect();
        deadlines.sort_unstable();
        deadlines
    };
    all().map(of).collect()
}

impl Orders<'_> {
    fn root(&self) -> Label {
        let tracks = smallvec![Track { at: None, free: -FAR, load: Load::default() }; self.day.groups];
        Label { seen: 0, tracks, tails: 0, shift: 0, travel: 0, bound: Cost::NONE, last: 0, step: None }
    }

    fn is_promising(&self, bound: Cost) -> bool {
        self.best.as_ref().is_none_or(|(best, _)| bound < *best)
    }

    /// Whether nothing was left out.
    fn pass(&mut self, width: usize, work: &mut u64) -> bool {
        let mut trail: Vec<(Option<u32>, u8)> = Vec::new();
        let mut layer = vec![self.root()];
        let mut is_whole = true;
        while !layer.is_empty() {
            let mut next: FxHashMap<(u64, usize), SmallVec<[Label; 1]>> = FxHashMap::default();
            for mut label in layer {
                if !self.is_promising(label.bound) {
                    continue;
                }
                if label.seen != 0 {
                    trail.push((label.step.replace(trail.len() as u32), label.last as u8));
                }
                if self.required & !label.seen == 0 {
                    *work = work.saturating_sub(self.day.nodes.len().pow(2) as u64 / 2);
                    self.offer(&label, || order_of(&trail, label.step));
                }
                let unseen = self.day.all() & !label.seen;
                *work = work.saturating_sub(u64::from(unseen.count_ones()) * self.day.groups as u64);
                for node in bits(unseen) {
                    let Some(grown) = self.grown(&label, node) else { continue };
                    let rivals = next.entry((grown.seen, node)).or_default();
                    *work = work.saturating_sub(rivals.len() as u64 / 8);
                    if !rivals.iter().any(|rival| self.beats(rival, &grown)) {
                        rivals.retain(|rival| !self.beats(&grown, rival));
                        rivals.push(grown);
                    }
                }
                // The first pass is always finished, so that an easy day is never given up.
                if *work == 0 && width > FIRST_WIDTH {
                    return false;
                }
            }
            layer = next.into_values().flatten().collect();
            // The key leaves no tie to the order of a hash table, which differs between machines.
            let free = |label: &Label| label.tracks.iter().map(|it| i64::from(it.free)).sum::<i64>();
            layer.sort_unstable_by_key(|label| (label.bound, free(label), label.step, label.last));
            is_whole &= layer.len() <= width;
            layer.truncate(width);
        }
        is_whole || !self.is_promising(Cost::NONE)
    }

    /// Takes a beginning for the whole day.
    fn offer(&mut self, label: &Label, order: impl Fn() -> Vec<usize>) {
        let cost = match self.goal {
            Goal::Fit => self.absences(self.day.all() & !label.seen),
            Goal::Cheapest => self.day.timed(&order()).cost,
        };
        if self.is_promising(cost) {
            self.best = Some((cost, order()));
        }
    }

    fn absences(&self, nodes: u64) -> Cost {
        bits(nodes).filter_map(|node| self.day.nodes[node].absence).sum()
    }

    /// `None` if no day that goes on so can be kept, or can beat the best.
    fn grown(&mut self, label: &Label, next: usize) -> Option<Label> {
        let day = self.day;
        let node = &day.nodes[next];
        if !day.may_follow(next, label.seen) {
            return None;
        }
        let way = |track: &Track| track.at.map(|at| *day.way(at.into(), next)).unwrap_or_default();
        let going = || bits(node.groups).map(|group| &label.tracks[group]);
        let arrival = |track: &Track| day.arrival(track.at.map(usize::from), next, track.free);
        let start = node.first_start(going().map(arrival).max()?)?;
        let seen = label.seen | 1 << next;
        let mut lost = self.passed[(seen & day.barriers).count_ones() as usize] & !seen;
        for (_, other) in self.deadlines[next].iter().take_while(|(deadline, _)| *deadline < start) {
            lost |= 1 << other & !seen;
            if lost & self.required != 0 {
                break;
            }
        }
        if lost & self.required != 0 {
            return None;
        }

        let mut grown = Label { seen, last: next, tracks: SmallVec::from_slice(&label.tracks), ..*label };
        for group in bits(node.groups) {
            let track = &mut grown.tracks[group];
            let way = way(track);
            let load = track.load + way.load + node.load;
            if !load.is_within(day.limit) {
                return None;
            }
            *track = Track { at: Some(next as u8), free: start + node.length, load };
            grown.travel += way.travel;
        }
        if let Some(wish) = node.start {
            let aim = wish.max(start);
            let near = [node.first_start(aim), node.last_start(aim)].into_iter().flatten();
            grown.shift += near.map(|time| day.shift(node.start, time)).min()?;
        }
        if day.ranked >> next & 1 == 1 {
            grown.tails = with_tail(label.tails, next);
        }
        grown.bound = if self.goal == Goal::Fit { self.absences(lost) } else { self.bound(&grown) };
        self.is_promising(grown.bound).then_some(grown)
    }

    fn bound(&mut self, label: &Label) -> Cost {
        let day = self.day;
        let in_order = bits(day.ranked & !label.seen).fold(label.tails, with_tail);

        let ahead = self.travel_bound.as_mut().map_or(0, |it| it.ahead(label.last, day.all() & !label.seen));
        day.price(label.travel + ahead, in_order.count_ones()) + Cost::felt(label.shift)
    }

    /// Whether every day that begins with `other` is matched by one that begins with `label`. Both saw the same nodes.
    fn beats(&self, label: &Label, other: &Label) -> bool {
        let is_ahead = |(own, other): (&Track, &Track)| {
            own.free <= other.free && own.at == other.at && own.load.is_within(other.load)
        };
        let is_as_ordered = || {
            label.tails.count_ones() >= other.tails.count_ones()
                && bits(label.tails).zip(bits(other.tails)).all(|(own, other)| own <= other)
        };
        // How far times shift is known only when the day is whole.
        let is_as_cheap = || label.seen & self.timed == 0 && label.travel <= other.travel && is_as_ordered();
        label.tracks.iter().zip(&other.tracks).all(is_ahead)
            && (self.goal == Goal::Fit
                || (self.day.travel_first && label.travel < other.travel)
                || is_as_cheap())
    }
}

fn order_of(trail: &[(Option<u32>, u8)], last: Option<u32>) -> Vec<usize> {
    let steps = std::iter::successors(last, |step| trail[*step as usize].0);
    let mut order: Vec<usize> = steps.map(|step| trail[step as usize].1.into()).collect();
    order.reverse();
    order
}
