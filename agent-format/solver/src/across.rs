//! Which day each visit is on. Some visit must leave a day that does not fit, so the search branches on which and where.
//!
//! It first takes the best move each time. Later rounds may differ from that at more and more turns, until one has
//! left nothing untried.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::day::{Day, Member, Timed};
use crate::order::{self, FULL_WIDTH, Goal};
use crate::problem::{Answer, Cost, MOST_VISITS_A_DAY, Plan, Problem};
use crate::rounding::rounded;

/// The width of the search of a day that may not be chosen.
const TRIAL_WIDTH: usize = 200;
/// On a day with more visits than this, the first round tries only one that is known to help by leaving.
const MOST_TRIED_FIRST: usize = 12;
/// Once there is a plan, this part of the work is spent on finding a better one.
const PART_TO_IMPROVE: u64 = 16;
/// Each move is a level of recursion, and a plan that needs more is a new plan.
const MOST_MOVES: usize = 400;

/// A visit, and its new slot or none.
type Move = (usize, Option<usize>);

/// A day's visits with their slots, in the order of the problem.
type Visits = Vec<(usize, usize)>;

/// The best order that was found for a day that fits.
#[derive(Clone)]
struct Ordered {
    order: Vec<usize>,
    timed: Timed,
    /// Whether a wider search would find no better one.
    is_final: bool,
}

/// What is known of a day with some set of visits.
struct Assessment {
    /// Its cost if it fits, else the least that those who must leave it cost. `None` if their leaving cannot help.
    bound: Option<Cost>,
    /// A visit that is among the fewest who must leave. `None` if it fits.
    leaver: Option<usize>,
    /// Whether no fewer need leave.
    is_proved: bool,
    /// Whether no order costs less.
    is_optimal: bool,
}

pub(crate) struct Search<'p> {
    problem: &'p Problem<'p>,
    /// Visits that need not happen, while a conflict is narrowed down. Then any plan will do.
    waived: Option<Vec<bool>>,
    /// The moves so far. No visit moves twice.
    moves: Vec<Move>,
    days: Vec<Visits>,
    verdicts: Vec<Rc<Assessment>>,
    known_verdicts: FxHashMap<(usize, Vec<Member>), Rc<Assessment>>,
    known_orders: FxHashMap<Visits, Ordered>,
    /// How often each day was a dead end. The worst is taken first, so that a hopeless day shows early.
    dead_ends: Vec<u32>,
    tried: FxHashSet<Vec<Move>>,
    best: Option<(Cost, Vec<Move>)>,
    /// Whether this round left a move untried.
    was_cut: bool,
    is_proved: bool,
    is_optimal: bool,
    work: u64,
    /// The search ends when no more work than this is left.
    reserve: u64,
}

impl<'p> Search<'p> {
    pub fn new(problem: &'p Problem<'p>) -> Self {
        let mut days = vec![Vec::new(); problem.limits.len()];
        problem.visits.iter().enumerate().for_each(|(index, it)| days[it.slots[0].day].push((index, 0)));
        Self {
            problem,
            waived: None,
            moves: Vec::new(),
            dead_ends: vec![0; days.len()],
            days,
            verdicts: Vec::new(),
            known_verdicts: FxHashMap::default(),
            known_orders: FxHashMap::default(),
            tried: FxHashSet::default(),
            best: None,
            was_cut: false,
            is_proved: true,
            is_optimal: true,
            work: problem.work,
            reserve: 0,
        }
    }

    pub fn best_plan(mut self) -> Answer {
        self.run();
        let Some((_, moves)) = self.best.take() else {
            return if self.is_proved { Answer::Impossible } else { Answer::GaveUp };
        };
        self.apply(&moves);
        let mut plan =
            Plan { days: Vec::new(), cost: self.spent(), is_optimal: self.is_proved && self.is_optimal };
        for day in 0..self.days.len() {
            let Some(mut known) = self.known_orders.get(&self.days[day]).cloned() else {
                return Answer::GaveUp;
            };
            let whole = Day::new(self.problem, day, &self.members(day));
            if !known.is_final {
                known = self.cheapest(&whole, &known.order, FULL_WIDTH);
            }
            plan.cost = plan.cost + known.timed.cost;
            let step = self.problem.round_to;
            let rounded = (step > 1).then(|| rounded(whole, &known.order, &known.timed.placed, step));
            plan.days.push(rounded.flatten().unwrap_or(known.timed.placed));
        }
        Answer::Plan(plan)
    }

    /// Whether it is proved that no plan holds all the visits that are not waived.
    pub fn is_impossible_without(&mut self, waived: Vec<bool>) -> bool {
        (self.waived, self.best, self.is_proved) = (Some(waived), None, true);
        self.work > 0 && {
            self.run();
            self.best.is_none() && self.is_proved
        }
    }

    fn run(&mut self) {
        self.verdicts = (0..self.days.len()).map(|day| self.verdict(day)).collect();
        let mut detours = 0;
        loop {
            self.was_cut = false;
            self.tried.clear();
            self.descend(detours);
            if !self.was_cut || self.is_done() || detours > MOST_MOVES {
                self.is_proved &= !self.was_cut;
                return;
            }
            detours = 2 * detours + 1;
        }
    }

    fn is_done(&self) -> bool {
        self.work <= self.reserve || (self.waived.is_some() && self.best.is_some())
    }

    fn is_waived(&self, visit: usize) -> bool {
        self.waived.as_ref().is_some_and(|waived| waived[visit])
    }

    fn spent(&self) -> Cost {
        self.moves.iter().map(|(_, slot)| if slot.is_some() { Cost::MOVE } else { Cost::DROP }).sum()
    }

    /// The least that a plan with the moves so far can cost.
    fn bound(&self) -> Option<Cost> {
        Some(self.spent() + self.verdicts.iter().map(|verdict| verdict.bound).sum::<Option<Cost>>()?)
    }

    fn is_promising(&self, bound: Cost) -> bool {
        self.best.as_ref().is_none_or(|(best, _)| bound < *best)
    }

    fn descend(&mut self, detours: usize) {
        let Some(bound) = self.bound() else { return };
        let unfit = (0..self.days.len()).filter(|day| self.verdicts[*day].leaver.is_some());
        let Some(day) = unfit.rev().max_by_key(|day| self.dead_ends[*day]) else {
            if self.best.is_none() && self.waived.is_none() {
                self.reserve = self.work.saturating_sub(self.problem.work / PART_TO_IMPROVE);
            }
            self.best = Some((bound, self.moves.clone()));
            return;
        };
        let mut state = self.moves.clone();
        state.sort_unstable();
        if self.is_done() || self.moves.len() >= MOST_MOVES {
            self.was_cut = true;
        } else if self.tried.insert(state) {
            let options = self.options(day, detours);
            self.dead_ends[day] += u32::from(options.is_empty() && self.best.is_none());
            for (index, (bound, moves)) in options.iter().enumerate() {
                if !self.is_promising(*bound) {
                    break;
                }
                if index > 0 && (detours == 0 || self.is_done()) {
                    self.was_cut = true;
                    break;
                }
                self.with(moves, |search| search.descend(detours - usize::from(index > 0)));
            }
        }
    }

    /// The ways in which a visit can leave a day, the most promising first.
    fn options(&mut self, day: usize, detours: usize) -> Vec<(Cost, Vec<Move>)> {
        let only =
            self.verdicts[day].leaver.filter(|_| detours == 0 && self.days[day].len() > MOST_TRIED_FIRST);
        self.was_cut |= only.is_some();
        let mut leavers: Vec<(Cost, usize)> = Vec::new();
        for Member { visit, absence, .. } in self.members(day) {
            let Some(absence) = absence.filter(|_| !self.is_waived(visit)) else { continue };
            if only.is_none_or(|only| only == visit) {
                let rest = self
                    .with(&[(visit, None)], |it| it.verdicts.iter().map(|it| it.bound).sum::<Option<Cost>>());
                leavers.extend(rest.map(|rest| (self.spent() + absence + rest, visit)));
            }
        }
        leavers.sort_unstable();
        let mut options: Vec<(Cost, Vec<Move>)> = Vec::new();
        for (least, visit) in leavers {
            if self.best.as_ref().is_some_and(|(best, _)| best.of_leaving() < least.of_leaving()) {
                break;
            }
            if detours == 0 && options.iter().any(|(bound, _)| bound.of_leaving() < least.of_leaving()) {
                self.was_cut = true;
                break;
            }
            for moves in self.ways_out(visit) {
                options.extend(self.with(&moves, |search| search.bound()).map(|bound| (bound, moves)));
            }
        }
        options.sort_by_key(|(bound, _)| *bound);
        options
    }

    fn ways_out(&self, index: usize) -> Vec<Vec<Move>> {
        let visits = &self.problem.visits;
        let visit = &visits[index];
        let mut ways: Vec<Vec<Move>> = Vec::new();
        for (slot, there) in visit.slots.iter().enumerate().skip(1) {
            let own = (index, Some(slot));
            if visit.trades.is_none() {
                ways.push(vec![own]);
                continue;
            }
            for &(other, _) in self.days[there.day].iter().filter(|(_, slot)| *slot == 0) {
                let back = visits[other].slots.iter().position(|it| it.day == visit.slots[0].day);
                if visits[other].trades == visit.trades && (back.is_some() || self.is_waived(other)) {
                    ways.push(vec![own, (other, back)]);
                }
            }
        }
        ways.extend(visit.may_drop.then(|| vec![(index, None)]));
        ways
    }

    /// Makes some moves, looks, and takes them back.
    fn with<T>(&mut self, moves: &[Move], look: impl FnOnce(&mut Self) -> T) -> T {
        let earlier = self.apply(moves);
        let seen = look(self);
        self.moves.truncate(self.moves.len() - moves.len());
        for (day, visits, verdict) in earlier {
            (self.days[day], self.verdicts[day]) = (visits, verdict);
        }
        seen
    }

    /// Returns the days that it changed, as they were.
    fn apply(&mut self, moves: &[Move]) -> Vec<(usize, Visits, Rc<Assessment>)> {
        let day_of = |visit: usize, slot: usize| self.problem.visits[visit].slots[slot].day;
        let ends = moves
            .iter()
            .flat_map(|&(visit, slot)| slot.into_iter().chain([0]).map(move |it| day_of(visit, it)));
        let mut changed: Vec<usize> = ends.collect();
        changed.sort_unstable();
        changed.dedup();
        let earlier =
            changed.iter().map(|day| (*day, self.days[*day].clone(), self.verdicts[*day].clone())).collect();
        for &(visit, slot) in moves {
            self.days[day_of(visit, 0)].retain(|(other, _)| *other != visit);
            if let Some(slot) = slot {
                let day = &mut self.days[day_of(visit, slot)];
                day.insert(day.partition_point(|(other, _)| *other < visit), (visit, slot));
            }
        }
        self.moves.extend(moves);
        changed.into_iter().for_each(|day| self.verdicts[day] = self.verdict(day));
        earlier
    }

    fn members(&self, day: usize) -> Vec<Member> {
        let member = |&(index, slot): &(usize, usize)| {
            let visit = &self.problem.visits[index];
            let may_leave = slot == 0 && !visit.is_barrier;
            let absence = if !visit.is_barrier && self.is_waived(index) {
                Some(Cost::NONE)
            } else if may_leave && visit.slots.len() > 1 {
                Some(Cost::MOVE)
            } else {
                (may_leave && visit.may_drop).then_some(Cost::DROP)
            };
            Member { visit: index, slot, absence, is_waived: visit.is_barrier && self.is_waived(index) }
        };
        self.days[day].iter().map(member).collect()
    }

    fn verdict(&mut self, day: usize) -> Rc<Assessment> {
        let key = (day, self.members(day));
        self.work = self.work.saturating_sub((key.1.len() + self.days.len() / 4 + 4) as u64);
        let verdict = self.known_verdicts.get(&key).cloned().unwrap_or_else(|| {
            let verdict = Rc::new(self.judge(day, &key.1));
            self.known_verdicts.insert(key, verdict.clone());
            verdict
        });
        self.is_proved &= verdict.is_proved;
        self.is_optimal &= verdict.is_optimal;
        verdict
    }

    fn judge(&mut self, index: usize, members: &[Member]) -> Assessment {
        if members.len() > MOST_VISITS_A_DAY {
            return Assessment { bound: None, leaver: None, is_proved: false, is_optimal: false };
        }
        let day = Day::new(self.problem, index, members);
        let order::Found { best, is_proved } =
            order::search(&day, Goal::Fit, None, FULL_WIDTH, &mut self.work);
        let hopeless = Assessment { bound: None, leaver: None, is_proved, is_optimal: true };
        let Some((absences, order)) = best else { return hopeless };
        let is_left_out =
            |(node, it): &(usize, &Member)| !order.contains(node) && it.absence != Some(Cost::NONE);
        let leaver = members.iter().enumerate().find(is_left_out).map(|(_, member)| member.visit);
        if leaver.is_some() || self.waived.is_some() {
            return Assessment { bound: Some(absences), leaver, ..hopeless };
        }
        // A day as it was given is searched to the end, since it is likely to stay so.
        let width = if self.moves.is_empty() { FULL_WIDTH } else { TRIAL_WIDTH };
        let known = self.cheapest(&day, &order, width);
        let verdict =
            Assessment { bound: Some(known.timed.cost), is_optimal: known.timed.is_optimal, ..hopeless };
        self.known_orders.insert(self.days[index].clone(), known);
        verdict
    }

    fn cheapest(&mut self, day: &Day, known: &[usize], width: usize) -> Ordered {
        let found = order::search(day, Goal::Cheapest, Some(known), width, &mut self.work);
        let order = found.best.map_or(known.to_vec(), |(_, order)| order);
        let mut timed = day.timed(&order);
        timed.is_optimal &= found.is_proved;
        Ordered { order, timed, is_final: found.is_proved || width == FULL_WIDTH }
    }
}
