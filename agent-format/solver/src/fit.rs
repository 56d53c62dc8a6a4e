//! Whether all visits fit at all, and how few must be dropped. It assumes that one more visit never makes a day easier.
//!
//! Some visit must leave a day that does not fit, so the search branches on which and where.
//!
//! It first takes the best move each time. Later rounds may differ from that at more and more turns, until one has
//! left nothing untried.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::day::Member;
use crate::order::{self, FULL_WIDTH, Goal};
use crate::problem::{Cost, MOST_VISITS_A_DAY, Problem};
use crate::routes::{Known, Stop};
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

/// What is known of a day with some set of visits.
struct Assessment {
    /// The least that those who must leave it cost. `None` if their leaving cannot help.
    bound: Option<Cost>,
    /// A visit that is among the fewest who must leave. `None` if it fits.
    leaver: Option<usize>,
    /// Whether no fewer need leave.
    is_proved: bool,
    /// Those who stay, in an order that holds.
    stops: Vec<Stop>,
}

pub(crate) struct Search<'p> {
    known: &'p Known<'p>,
    problem: &'p Problem<'p>,
    /// Visits that need not happen, while a conflict is narrowed down. Then any plan will do.
    waived: Option<Vec<bool>>,
    /// The moves so far. No visit moves twice.
    moves: Vec<Move>,
    days: Vec<Visits>,
    verdicts: Vec<Rc<Assessment>>,
    known_verdicts: FxHashMap<(usize, Vec<Member>), Rc<Assessment>>,

    /// How often each day was a dead end. The worst is taken first, so that a hopeless day shows early.
    dead_ends: Vec<u32>,
    tried: FxHashSet<Vec<Move>>,
    best: Option<Vec<Vec<Stop>>>,
    /// A plan is of use only if it drops fewer than this.
    too_many: i32,
    /// Whether this round left a move untried.
    was_cut: bool,
    is_proved: bool,
    work: u64,
    /// The search ends when no more work than this is left.
    reserve: u64,
}

impl<'p> Search<'p> {
    pub fn new(known: &'p Known<'p>) -> Self {
        let days: Vec<Visits> =
            known.given.iter().map(|visits| visits.iter().map(|visit| (*visit, 0)).collect()).collect();
        let problem = known.problem;
        Self {
            known,
            problem,
            too_many: i32::MAX,
            waived: None,
            moves: Vec::new(),
            dead_ends: vec![0; days.len()],
            days,
            verdicts: Vec::new(),
            known_verdicts: FxHashMap::default(),

            tried: FxHashSet::default(),
            best: None,
            was_cut: false,
            is_proved: true,
            work: problem.work,
            reserve: 0,
        }
    }

    /// The stops of each day, if it finds such a plan. Also whether it is proved that none drops fewer.
    pub fn dropping_fewer_than(mut self, count: Option<i32>) -> (Option<Vec<Vec<Stop>>>, bool) {
        if let Some(count) = count {
            self.too_many = count;
            self.reserve = self.work - self.work / PART_TO_IMPROVE;
        }
        self.run();
        (self.best, self.is_proved)
    }

    /// Whether it is proved that no plan holds all the visits that are not waived.
    pub fn is_impossible_without(&mut self, waived: Vec<bool>) -> bool {
        (self.waived, self.best, self.too_many, self.is_proved) = (Some(waived), None, i32::MAX, true);
        self.work > 0 && {
            self.run();
            self.best.is_none() && self.is_proved
        }
    }

    fn run(&mut self) {
        // A day by itself gets all the work that it needs.
        let reserve = std::mem::take(&mut self.reserve);
        self.verdicts = (0..self.days.len()).map(|day| self.verdict(day)).collect();
        self.reserve = reserve.min(self.work.saturating_sub(self.problem.work / PART_TO_IMPROVE));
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
        bound.dropped < self.too_many
    }

    fn descend(&mut self, detours: usize) {
        let Some(bound) = self.bound().filter(|bound| self.is_promising(*bound)) else { return };
        let unfit = (0..self.days.len()).filter(|day| self.verdicts[*day].leaver.is_some());
        let Some(day) = unfit.rev().max_by_key(|day| self.dead_ends[*day]) else {
            if self.best.is_none() && self.waived.is_none() {
                self.reserve = self.work.saturating_sub(self.problem.work / PART_TO_IMPROVE);
            }
            self.best = Some(self.verdicts.iter().map(|verdict| verdict.stops.clone()).collect());
            self.too_many = bound.dropped;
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
            if !self.is_promising(least) {
                break;
            }
            if detours == 0 && options.iter().any(|(bound, _)| *bound < least) {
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
        let visit = &self.problem.visits[index];
        let members = visit.outing.map_or(index..=index, |outing| outing.first..=outing.last);
        let is_still_there = |member: &usize| self.moves.iter().all(|(moved, _)| moved != member);
        let to_slot =
            |slot: usize| members.clone().filter(is_still_there).map(|member| (member, Some(slot))).collect();
        let mut ways: Vec<Vec<Move>> = (1..visit.slots.len()).map(to_slot).collect();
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

        verdict
    }

    fn judge(&mut self, index: usize, members: &[Member]) -> Assessment {
        if members.len() > MOST_VISITS_A_DAY {
            return Assessment { bound: None, leaver: None, is_proved: false, stops: Vec::new() };
        }
        let day = self.known.day(index, index, members);
        let order::Found { best, is_proved } =
            order::search(&day, Goal::Fit, None, FULL_WIDTH, &mut self.work);
        let hopeless = Assessment { bound: None, leaver: None, is_proved, stops: Vec::new() };
        let Some((absences, order)) = best else { return hopeless };
        let is_left_out =
            |(node, it): &(usize, &Member)| !order.contains(node) && it.absence != Some(Cost::NONE);
        let leaver = members.iter().enumerate().find(is_left_out).map(|(_, member)| member.visit);
        let stops = order.iter().map(|node| (members[*node].visit, members[*node].slot)).collect();
        Assessment { bound: Some(absences), leaver, is_proved, stops }
    }
}
