//! The solver against trying every day, order and minute, on small problems.

use oitin_solver::{Answer, Cost, Load, Outing, Plan, Prices, Problem, Slot, Visit, Way, conflict, solve};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::RngSeed;

const LAST_MINUTE: i32 = 24;
/// A day of 24 minutes has no habits to price.
const PRICES: Prices = Prices { travel: 30, moved: 3, reordered: 1, later: 12, earlier: 18, ..Prices::FREE };

#[derive(Clone, Debug)]
struct Case {
    visits: Vec<Visit>,
    /// On a line, so that no detour is quicker than the direct way.
    places: Vec<i32>,
    /// Added to the ways, so that some detours are.
    delays: Vec<i32>,
    /// For the ways that have a timetable, a bit for each minute at which something leaves.
    departures: Vec<Option<u32>>,
    days: usize,
    limit: u32,
    travel_first: bool,
    round_to: i32,
}

impl Case {
    fn minutes(&self, from: usize, to: usize) -> i32 {
        (self.places[from] - self.places[to]).abs() + self.delays.get(from * 7 + to).unwrap_or(&0)
    }

    fn arrival(&self, from: usize, to: usize, free: i32) -> Option<i32> {
        let Some(Some(departures)) = self.departures.get(from * 7 + to) else {
            return Some(free + self.minutes(from, to));
        };
        (free.max(0)..32).find(|minute| departures >> minute & 1 == 1).map(|it| it + self.minutes(from, to))
    }

    fn ask<T>(&self, ask: impl Fn(&Problem<'_>) -> T) -> T {
        let way = |_, from, to| Way {
            minutes: self.minutes(from, to),
            travel: self.minutes(from, to),
            load: Load { metres_walked: self.minutes(from, to) as u32, ..Load::default() },
            timetable: self
                .departures
                .get(from * 7 + to)
                .and_then(|it| it.and(Some(from as u32 * 7 + to as u32))),
        };
        let limits = vec![Load { metres_walked: self.limit, visits: 4, ..Load::default() }; self.days];
        ask(&Problem {
            visits: self.visits.clone(),
            limits,
            way: &way,
            timetables: &|number, free| self.arrival(number as usize / 7, number as usize % 7, free),
            may_trade: &|_, _| false,
            prices: PRICES,
            travel_first: self.travel_first,
            round_to: self.round_to,
            work: 1 << 40,
        })
    }

    fn slot(&self, visit: usize, day: usize) -> Option<&Slot> {
        self.visits[visit].slots.iter().find(|slot| slot.day == day)
    }

    /// The visit before the last of `order` that each of its travellers made.
    fn before(&self, order: &[usize]) -> Vec<usize> {
        let (last, earlier) = (order[order.len() - 1], &order[..order.len() - 1]);
        let goes = |visit: usize, traveller: u64| self.visits[visit].party & traveller != 0;
        let travellers = [1, 2].into_iter().filter(|it| goes(last, *it));
        travellers.filter_map(|traveller| earlier.iter().rposition(|it| goes(*it, traveller))).collect()
    }

    /// Every start and end of the last visit of `order`, after these ends, with its shift.
    fn times(&self, day: usize, order: &[usize], ends: &[i32]) -> Vec<(i32, i32, i32)> {
        let last = order[order.len() - 1];
        let (visit, Some(slot)) = (&self.visits[last], self.slot(last, day)) else { return Vec::new() };
        let ready = self
            .before(order)
            .iter()
            .map(|it| self.arrival(order[*it], last, ends[*it]).unwrap_or(i32::MAX))
            .max();
        let mut times = Vec::new();
        for window in &slot.windows {
            for start in window.clone().filter(|start| Some(*start) >= ready) {
                for end in (start..=if visit.end.is_some() { *window.end() } else { start })
                    .map(|it| it + slot.length)
                {
                    let price = |late: i32| (late * PRICES.later).max(-late * PRICES.earlier);
                    let shift = visit.start.map_or(0, |it| price(start - it))
                        + visit.end.map_or(0, |it| price(end - it));
                    times.push((start, end, shift));
                }
            }
        }
        times
    }

    fn least_shift(&self, day: usize, order: &[usize], ends: &mut Vec<i32>) -> Option<i32> {
        if ends.len() == order.len() {
            return Some(0);
        }
        let mut times = self.times(day, &order[..=ends.len()], ends);
        times.sort_by_key(|(_, end, shift)| (*end, *shift));
        let (mut least, mut shifts) = (i32::MAX, Vec::new());
        // A later end is worth trying only if it shifts less.
        for (_, end, shift) in times {
            if shift < least {
                least = shift;
                ends.push(end);
                shifts.extend(self.least_shift(day, order, ends).map(|rest| rest + shift));
                ends.pop();
            }
        }
        shifts.into_iter().min()
    }

    fn cost_of(&self, day: usize, order: &[usize]) -> Option<Cost> {
        let mut stage = 0;
        for visit in order {
            (self.slot(*visit, day)?.stages >> stage & 1 == 1).then_some(())?;
            stage += usize::from(self.visits[*visit].is_barrier);
        }
        let mut travel = 0;
        for traveller in [1, 2] {
            let own: Vec<_> = order.iter().filter(|it| self.visits[**it].party & traveller != 0).collect();
            travel = own.windows(2).map(|pair| self.minutes(*pair[0], *pair[1])).sum();
            (travel as u32 <= self.limit && own.len() <= 4).then_some(())?;
        }
        let ranked: Vec<_> = order.iter().filter(|it| self.visits[**it].slots[0].day == day).collect();
        let is_rising = |set: &u32| {
            ranked.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1).map(|it| it.1).is_sorted()
        };
        let reordered =
            ranked.len() as i32 - (0..1 << ranked.len()).filter(is_rising).map(u32::count_ones).max()? as i32;
        let shift = self.least_shift(day, order, &mut Vec::new())?;
        let felt = travel * PRICES.travel + reordered * 60 * PRICES.reordered + shift;
        Some(Cost {
            travel: if self.travel_first { travel } else { 0 },
            felt: felt.into(),
            ..Cost::default()
        })
    }

    fn best_day(&self, day: usize, order: &mut Vec<usize>, from: usize) -> Option<Cost> {
        if from == order.len() {
            return self.cost_of(day, order);
        }
        let rest = from..order.len();
        let with_next = |next: usize| {
            order.swap(from, next);
            let cost = self.best_day(day, order, from + 1);
            order.swap(from, next);
            cost
        };
        rest.filter_map(with_next).min()
    }

    /// Tries each day, and none, for every visit that has no day in `days` yet.
    fn best(&self, days: &mut Vec<Option<usize>>, waived: &dyn Fn(usize) -> bool) -> Option<Cost> {
        let Some(visit) = self.visits.get(days.len()) else {
            let on = |day| (0..days.len()).filter(|it| days[*it] == Some(day)).collect::<Vec<_>>();
            return (0..self.days).map(|day| self.best_day(day, &mut on(day), 0)).sum();
        };
        let moved = |away: usize| Cost {
            moved: (self.travel_first && away > 0).into(),
            felt: if away > 0 { 60 * (i64::from(PRICES.moved) + away as i64) } else { 0 },
            ..Cost::default()
        };
        let slots = visit.slots.iter().map(|it| (Some(it.day), moved(it.day.abs_diff(visit.slots[0].day))));
        let dropped =
            (visit.may_drop || waived(days.len())).then_some((None, Cost { dropped: 1, ..Cost::default() }));
        let with_day = |(day, cost): (Option<usize>, Cost)| {
            days.push(day);
            let rest = self.best(days, waived);
            days.pop();
            rest.map(|rest| rest + cost)
        };
        slots.chain(dropped).filter_map(with_day).min()
    }

    fn assert_can_be_kept(&self, plan: &Plan) {
        for (day, placed) in plan.days.iter().enumerate() {
            let order: Vec<usize> = placed.iter().map(|it| it.visit).collect();
            let ends: Vec<i32> = placed.iter().map(|it| it.end).collect();
            assert!(self.cost_of(day, &order).is_some());
            for (index, it) in placed.iter().enumerate() {
                assert!(
                    self.times(day, &order[..=index], &ends)
                        .iter()
                        .any(|time| (time.0, time.1) == (it.start, it.end))
                );
            }
        }
    }
}

fn slot() -> impl Strategy<Value = Slot> {
    (0..5, prop::collection::btree_set(0..LAST_MINUTE, 1..6)).prop_map(|(length, edges)| {
        let edges: Vec<i32> = edges.into_iter().collect();
        let windows = edges.chunks(2).map(|it| it[0]..=it[it.len() - 1]).collect();
        Slot { day: 0, length, windows, safe: None, stages: u64::MAX }
    })
}

fn visit(days: usize, parties: std::ops::Range<u64>) -> impl Strategy<Value = Visit> {
    let wishes = prop::option::of((0..LAST_MINUTE, prop::option::weighted(0.3, 0..8)));
    let slots = prop::collection::vec(slot(), 1..=days);
    (0..days, slots, wishes, parties, prop::bool::weighted(0.2)).prop_map(
        move |(home, mut slots, wishes, party, may_drop)| {
            slots.iter_mut().enumerate().for_each(|(index, slot)| slot.day = (home + index) % days);
            let (start, end) =
                (wishes.map(|it| it.0), wishes.and_then(|(start, length)| length.map(|it: i32| start + it)));
            Visit {
                slots,
                party,
                is_ranked: true,
                start,
                end,
                may_drop,
                load: Load { visits: 1, ..Load::default() },
                ..Visit::default()
            }
        },
    )
}

fn case(days: usize, most: usize, parties: std::ops::Range<u64>) -> impl Strategy<Value = Case> {
    let visits = prop::collection::vec(visit(days, parties), 1..=most);
    (visits, prop::collection::vec(0..6, 7), 4..20u32, any::<bool>()).prop_map(
        move |(visits, places, limit, travel_first)| Case {
            visits,
            places,
            delays: Vec::new(),
            departures: Vec::new(),
            days,
            limit,
            travel_first,
            round_to: 1,
        },
    )
}

/// Whether the plan is the best. It must be sound and drop the fewest, and claim no proof that it lacks.
fn is_best(case: &Case) -> bool {
    match (case.ask(solve), case.best(&mut Vec::new(), &|_| false)) {
        (Answer::Plan(plan), Some(best)) => {
            case.assert_can_be_kept(&plan);
            assert!(plan.cost.dropped == best.dropped && plan.cost >= best, "{plan:?} {best:?}");
            assert!(!plan.is_optimal || plan.cost == best, "{plan:?} {best:?}");
            plan.cost == best
        }
        (answer, best) => {
            assert_eq!((answer, best), (Answer::Impossible, None));
            true
        }
    }
}

/// A day that loses nothing is ordered exactly.
fn assert_is_best(case: &Case) {
    let drops = matches!(case.ask(solve), Answer::Plan(plan) if plan.cost.dropped > 0);
    assert!(is_best(case) || drops);
}

#[test]
fn several_days_are_nearly_always_the_best() {
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let cases = (0..200).map(|_| case(3, 6, 3..4).new_tree(&mut runner).unwrap().current());
    let best = cases.filter(is_best).count();
    assert!(best >= 190, "{best} of 200");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn one_day_is_the_best_even_where_a_detour_is_quicker(case in case(1, 5, 3..4), delays in prop::collection::vec(0..4, 49)) {
        assert_is_best(&Case { delays, ..case });
    }

    #[test]
    fn one_day_is_the_best_on_a_timetable(case in case(1, 4, 3..4), departures in prop::collection::vec(prop::option::weighted(0.7, any::<(u32, u32)>()), 49)) {
        assert_is_best(&Case { departures: departures.into_iter().map(|it| it.map(|(a, b)| a & b)).collect(), ..case });
    }

#[test]
    fn barriers_keep_each_visit_to_its_stages(mut case in case(1, 5, 3..4), stages in prop::collection::vec(1..8u64, 5)) {
        for (index, visit) in case.visits.iter_mut().enumerate() {
            visit.is_barrier = index < 2;
            visit.may_drop &= !visit.is_barrier;
            visit.slots[0].stages = if visit.is_barrier { 1 << index } else { stages[index] };
        }
        assert_is_best(&case);
    }

    #[test]
    fn rounding_leaves_a_plan_that_can_be_kept(case in case(1, 5, 1..4)) {
        if let (Answer::Plan(exact), Answer::Plan(round)) = (case.ask(solve), Case { round_to: 3, ..case.clone() }.ask(solve)) {
            case.assert_can_be_kept(&round);
            for (exact, round) in exact.days[0].iter().zip(&round.days[0]) {
                let wish = case.visits[exact.visit].start;
                prop_assert!(wish != Some(exact.start) || wish == Some(round.start));
            }
        }
    }



    #[test]
    fn travellers_who_part_lose_the_fewest(case in case(2, 5, 1..4)) {
        let best = case.best(&mut Vec::new(), &|_| false);
        match case.ask(solve) {
            Answer::Plan(plan) => {
                case.assert_can_be_kept(&plan);
                prop_assert_eq!(Some(plan.cost.dropped), best.map(|it| it.dropped));
            }
            answer => prop_assert_eq!((answer, best), (Answer::Impossible, None)),
        }
    }

    #[test]
    fn a_conflict_is_impossible_and_has_no_visit_to_spare(mut case in case(2, 6, 3..4)) {
        case.visits.iter_mut().flat_map(|it| &mut it.slots).for_each(|slot| slot.length += 6);
        if case.ask(solve) == Answer::Impossible {
            let visits = case.ask(conflict);
            prop_assert_eq!(case.best(&mut Vec::new(), &|it| !visits.contains(&it)), None);
            for spared in &visits {
                prop_assert!(case.best(&mut Vec::new(), &|it| !visits.contains(&it) || it == *spared).is_some());
            }
        }
    }
}

/// A tour from a base and back, with no windows to help.
fn tour(places: &[(i32, i32)], work: u64) -> (Answer, impl Fn(usize, usize) -> i32) {
    let minutes = |a: usize, b: usize| {
        (places[a].0 - places[b].0).abs() + (places[a].1 - places[b].1).abs() + (a % 3) as i32
    };
    let visit = |index: usize| {
        let stages = if index == 0 { 1 } else { 2 };
        let slots = vec![Slot { day: 0, length: 1, windows: vec![0..=5000], safe: None, stages }];
        Visit { slots, party: 1, is_ranked: true, is_barrier: index == 0, ..Visit::default() }
    };
    let way = |_, from, to| Way { minutes: minutes(from, to), travel: minutes(from, to), ..Way::default() };
    let visits = (0..places.len()).map(visit).collect();
    (
        solve(&Problem {
            visits,
            limits: vec![Load::default()],
            way: &way,
            timetables: &|_, _| None,
            may_trade: &|_, _| false,
            prices: PRICES,
            travel_first: true,
            round_to: 1,
            work,
        }),
        minutes,
    )
}

#[test]
fn the_bound_on_travel_cuts_off_no_shortest_path() {
    for seed in 1..=12 {
        let places: Vec<(i32, i32)> =
            (1..=11).map(|it| (it * it * seed * 7 % 53, (it * 31 + it * it * it * seed) % 47)).collect();
        let (Answer::Plan(plan), minutes) = tour(&places, 1 << 40) else { panic!("no plan") };
        let mut least = vec![[i32::MAX / 2; 11]; 1 << 11];
        least[1][0] = 0;
        for (set, from, to) in (1..1 << 11).flat_map(|set| (0..121).map(move |it| (set, it / 11, it % 11))) {
            if set >> to & 1 == 0 {
                least[set | 1 << to][to] = least[set | 1 << to][to].min(least[set][from] + minutes(from, to));
            }
        }
        assert_eq!((Some(&plan.cost.travel), plan.is_optimal), (least[(1 << 11) - 1].iter().min(), true));
    }
}

#[test]
fn a_search_that_runs_out_of_work_claims_no_proof() {
    let places: Vec<(i32, i32)> = (1..=30).map(|it| (it * it * 7 % 53, it * it * it % 47)).collect();
    assert!(matches!(tour(&places, 100).0, Answer::Plan(Plan { is_optimal: false, .. })));
}

#[test]
fn an_outing_moves_whole_and_nothing_comes_between_its_members() {
    let slots = |own: usize, is_open: bool| {
        let slot = |day, is_open: bool| Slot {
            day,
            length: 1,
            windows: Vec::from_iter(is_open.then_some(0..=20)),
            safe: None,
            stages: 1,
        };
        vec![slot(own, is_open), slot(1 - own, true)]
    };
    let visit = |slots, start, rank: Option<u8>| Visit {
        slots,
        party: 3,
        start,
        outing: rank.map(|rank| Outing { first: 0, last: 2, rank }),
        ..Visit::default()
    };
    let mut visits = vec![
        visit(slots(0, true), Some(0), Some(0)),
        visit(slots(0, false), Some(2), Some(1)),
        visit(slots(0, true), Some(9), Some(2)),
        visit(slots(1, true), Some(6), None),
    ];
    visits[3].slots.truncate(1);
    let case = Case {
        visits,
        places: vec![0; 4],
        delays: Vec::new(),
        departures: Vec::new(),
        days: 2,
        limit: 9,
        travel_first: false,
        round_to: 1,
    };
    let Answer::Plan(plan) = case.ask(solve) else { panic!("no plan") };
    assert_eq!(plan.days[1].iter().map(|it| it.visit).collect::<Vec<_>>(), [0, 1, 2, 3]);
}
