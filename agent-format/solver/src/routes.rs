//! A day's visits in order, with what it takes to tell at once whether one more would fit.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use crate::day::{Day, FAR, Member, last_start};
use crate::habits::{Habits, filling};
use crate::problem::{Cost, Load, MOST_VISITS_A_DAY, Minutes, Problem, Slot, Way, first_start};

const EVENING: Minutes = 17 * 60;

/// A visit, and the slot that it is in.
pub(crate) type Stop = (usize, usize);

/// A problem, with what is worked out from it only once.
pub(crate) struct Known<'p> {
    pub problem: &'p Problem<'p>,
    /// The visits of each day as they were given.
    pub given: Vec<Vec<usize>>,
    habits: Vec<Habits>,
    ways: RefCell<FxHashMap<[u32; 3], Way>>,
    /// The steps that have been taken.
    pub work: Cell<u64>,
}

/// A day that can be travelled.
#[derive(Clone)]
pub(crate) struct Route {
    pub day: usize,
    /// The day whose plan it has, which is its own unless they have traded places.
    pub plan: usize,
    pub stops: Vec<Stop>,
    pub cost: Cost,
    /// Whether it is as it was given, times and all.
    pub is_as_given: bool,
    travel: Minutes,
    fullness: Minutes,
    /// The price of the visits that have come to it.
    moves: Cost,
    load: Load,
    /// Its travellers, if they stay together.
    party: Option<u64>,
    /// One before each stop, and one after the last.
    gaps: Vec<Gap>,
}

#[derive(Clone, Copy, Default)]
struct Gap {
    /// The earliest end of the stop before it, and the latest start of the one after.
    free: Minutes,
    due: Minutes,
    stage: u32,
    way: Way,
}

impl<'p> Known<'p> {
    pub fn new(problem: &'p Problem<'p>) -> Self {
        let mut given = vec![Vec::new(); problem.limits.len()];
        problem.visits.iter().enumerate().for_each(|(index, it)| given[it.slots[0].day].push(index));
        Self {
            problem,
            habits: Habits::of_each(problem, &given),
            given,
            ways: RefCell::default(),
            work: Cell::new(0),
        }
    }

    pub fn way(&self, day: usize, from: usize, to: usize) -> Way {
        let key = [day, from, to].map(|it| it as u32);
        *self.ways.borrow_mut().entry(key).or_insert_with(|| (self.problem.way)(day, from, to))
    }

    pub fn slot(&self, (visit, slot): Stop) -> &'p Slot {
        &self.problem.visits[visit].slots[slot]
    }

    fn spend(&self, steps: usize) {
        self.work.set(self.work.get() + steps as u64);
    }

    fn habits(&self, day: usize, plan: usize) -> Habits {
        self.habits[plan].taken_by(self.habits[day])
    }

    /// What was listed on one day, and would fill several, is no plan to take over.
    pub fn may_trade(&self, first: usize, second: usize) -> bool {
        !self.habits[first].is_a_heap
            && !self.habits[second].is_a_heap
            && (self.problem.may_trade)(first, second)
    }

    /// With every way between its members, which are in the order of the problem.
    pub fn day(&self, day: usize, plan: usize, members: &[Member]) -> Day<'p> {
        Day::new(self.problem, day, plan, self.habits(day, plan), members)
            .with_all_ways(|from, to| self.way(day, from, to))
    }

    /// The price of a visit's being on a day that has this plan. An outing pays once.
    fn of_its_day(&self, index: usize, day: usize, plan: usize) -> Cost {
        let visit = &self.problem.visits[index];
        let own = visit.slots[0].day;
        let is_held_back = own == day && visit.slots.iter().all(|slot| slot.day != plan);
        if own == plan || visit.is_barrier || visit.outing.is_some_and(|it| it.first != index) {
            return Cost::NONE;
        }
        // A meal that stays keeps its day from going without, and an evening is no part of the day's round.
        let prices = &self.problem.prices;
        if own == day && (visit.load.meals != [0; 3] || (is_held_back && visit.start >= Some(EVENING))) {
            return Cost::felt(60 * i64::from(prices.stays));
        }
        let price = if is_held_back { prices.left_behind } else { prices.moved }
            + if visit.is_the_theme { prices.theme } else { 0 };
        // Of two days that would do as well, the nearer is taken.
        let felt = 60 * (i64::from(price) + own.abs_diff(day) as i64);
        Cost { moved: (self.problem.travel_first || visit.is_wished).into(), ..Cost::felt(felt) }
    }

    /// `None` if the day cannot be travelled so.
    pub fn route(&self, day: usize, plan: usize, stops: Vec<Stop>) -> Option<Route> {
        self.spend(8 * stops.len() + 8);
        let (problem, visit) = (self.problem, |stop: &Stop| &self.problem.visits[stop.0]);
        let (members, order) = in_order(&stops)?;
        let whole = Day::new(problem, day, plan, self.habits(day, plan), &members);
        let steps = whole.steps(&order).into_iter().map(|(from, to)| (order[from], order[to]));
        let whole = whole.with_ways(steps, |from, to| self.way(day, from, to));
        let timed = whole.holds(&order).then(|| whole.timed(&order))?;

        let party = stops.first().map(|it| visit(it).party).filter(|_| whole.groups == 1);
        let gaps = if party.is_some() { self.gaps(day, &stops) } else { Vec::new() };
        let fullness = stops.iter().map(|it| filling(visit(it), self.slot(*it).length)).sum();
        let load = stops.iter().map(|it| visit(it).load).chain(gaps.iter().map(|it| it.way.load));
        let load = load.fold(Load::default(), std::ops::Add::add);
        // Each of two days pays half.
        let trade = Cost {
            moved: problem.travel_first.into(),
            ..Cost::felt(30 * i64::from(problem.prices.traded) + 30 * day.abs_diff(plan) as i64)
        };
        let moves = stops
            .iter()
            .map(|it| self.of_its_day(it.0, day, plan))
            .chain((day != plan).then_some(trade))
            .sum();
        Some(Route {
            cost: timed.cost + moves + whole.habits.of_its_contents(&problem.prices, fullness, load.meals),
            is_as_given: timed.keeps_its_times
                && day == plan
                && stops.iter().map(|it| &it.0).eq(&self.given[day]),
            travel: timed.travel,
            day,
            plan,
            stops,
            fullness,
            moves,
            load,
            party,
            gaps,
        })
    }

    fn gaps(&self, day: usize, stops: &[Stop]) -> Vec<Gap> {
        let mut gaps = vec![Gap { free: -FAR, due: FAR, ..Gap::default() }; stops.len() + 1];
        for (position, stop) in stops.iter().enumerate() {
            let (before, slot) = (gaps[position], self.slot(*stop));
            let after = &mut gaps[position + 1];
            after.free =
                first_start(&slot.windows, before.free + before.way.minutes).unwrap_or(FAR) + slot.length;
            after.stage = before.stage + u32::from(self.problem.visits[stop.0].is_barrier);
            after.way = stops.get(position + 1).map(|next| self.way(day, stop.0, next.0)).unwrap_or_default();
        }
        for (position, stop) in stops.iter().enumerate().rev() {
            let (after, slot) = (gaps[position + 1], self.slot(*stop));
            gaps[position].due =
                last_start(&slot.windows, after.due - after.way.minutes - slot.length).unwrap_or(-FAR);
        }
        gaps
    }

    /// The positions in a route at which a stop may fit, each with the least that it can add to the cost.
    pub fn openings(&self, route: &Route, stop: Stop, mut found: impl FnMut(usize, Cost)) {
        self.spend(route.stops.len() + 1);
        let (problem, visit, slot) = (self.problem, &self.problem.visits[stop.0], self.slot(stop));
        let habits = self.habits(route.day, route.plan);
        let load = route.load + visit.load;
        let least = |travel: Minutes| {
            habits.of_its_contents(&problem.prices, route.fullness + filling(visit, slot.length), load.meals)
                + habits.of_its_travel(&problem.prices, problem.travel_first, travel)
                + route.moves
                + self.of_its_day(stop.0, route.day, route.plan)
                - route.cost
        };
        if route.party != Some(visit.party) {
            return (0..=route.stops.len()).for_each(|position| found(position, least(route.travel)));
        }
        // The ways may get shorter.
        if !(Load { metres_walked: 0, minutes_driven: 0, ..load }).is_within(problem.limits[route.day]) {
            return;
        }
        for (position, gap) in route.gaps.iter().enumerate() {
            let may_fit =
                first_start(&slot.windows, gap.free).is_some_and(|start| start + slot.length <= gap.due);
            if slot.stages.checked_shr(gap.stage).unwrap_or(0) & 1 == 0 || !may_fit {
                continue;
            }
            let there = route.stops[..position]
                .last()
                .map(|it| self.way(route.day, it.0, stop.0))
                .unwrap_or_default();
            let onward =
                route.stops.get(position).map(|it| self.way(route.day, stop.0, it.0)).unwrap_or_default();
            let start = first_start(&slot.windows, gap.free + there.minutes);
            if start.is_some_and(|start| start + slot.length + onward.minutes <= gap.due) {
                found(position, least(route.travel + there.travel + onward.travel - gap.way.travel));
            }
        }
    }
}

/// The stops in the order of the problem, and where each stands among those. `None` if they are too many for a day.
pub(crate) fn in_order(stops: &[Stop]) -> Option<(Vec<Member>, Vec<usize>)> {
    let mut members: Vec<Member> = stops.iter().map(|(visit, slot)| Member::new(*visit, *slot)).collect();
    members.sort_unstable_by_key(|member| member.visit);
    let order = stops.iter().map(|stop| members.partition_point(|it| it.visit < stop.0)).collect();
    (stops.len() <= MOST_VISITS_A_DAY).then_some((members, order))
}
