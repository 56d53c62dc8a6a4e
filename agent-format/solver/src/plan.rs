//! From the days as they were given to the best plan that is found.

use std::rc::Rc;

use crate::day::Member;
use crate::fit;
use crate::improve::{Days, improve};
use crate::order::{self, FIRST_WIDTH, FULL_WIDTH, Goal, WIDENING};
use crate::problem::{Answer, Cost, MOST_VISITS_A_DAY, Plan, Problem};
use crate::rounding::rounded;
use crate::routes::{Known, Route, Stop, in_order};

/// A first look at a day that does not hold may take this part of the work, and so may the last ordering of one.
const PART_FOR_A_DAY: u64 = 100;

/// The plan of least [`Cost`] that it finds.
pub fn solve(problem: &Problem<'_>) -> Answer {
    let known = Known::new(problem);
    let as_given = |(day, visits): (usize, &Vec<usize>)| {
        known
            .route(day, day, visits.iter().map(|visit| (*visit, 0)).collect())
            .filter(|route| route.is_as_given)
    };
    let sound: Vec<Option<Route>> = known.given.iter().enumerate().map(as_given).collect();
    let faulty: Vec<usize> = (0..sound.len()).filter(|day| sound[*day].is_none()).collect();
    let has_a_choice =
        faulty.iter().flat_map(|day| &known.given[*day]).any(|visit| problem.visits[*visit].slots.len() > 1);
    let improved = |days: Days| {
        let is_settled =
            !has_a_choice || (problem.travel_first && days.absent.is_empty() && days.cost(&known).moved == 0);
        if is_settled {
            (days, true)
        } else {
            (improve(&known, days, &faulty, known.work.get() + problem.work), false)
        }
    };

    let mut found = first_days(&known, &sound).map(improved);
    let cost = found.as_ref().map(|(days, _)| days.cost(&known)).filter(|cost| cost.homeless == 0);
    let mut drops_fewest = true;
    if cost.is_none_or(|cost| cost.dropped > 0) {
        let fitted;
        (fitted, drops_fewest) = fit::Search::new(&known).dropping_fewer_than(cost.map(|cost| cost.dropped));
        match fitted.and_then(|stops| days_of(&known, stops)) {
            Some(days) => found = Some(improved(days)),
            None if cost.is_some() => {}
            None if drops_fewest => return Answer::Impossible,
            None => return Answer::NotFound(found.map(|(days, _)| days.absent).unwrap_or_default()),
        }
    }
    let Some((days, is_settled)) = found else { return Answer::NotFound(Vec::new()) };
    let plan = finished(&known, days, &sound);
    Answer::Plan(Plan {
        is_optimal: plan.is_optimal && is_settled && drops_fewest && plan.cost.dropped == 0,
        ..plan
    })
}

/// Each day that does not hold keeps what it can. `None` if one does not hold even with only its barriers.
fn first_days(known: &Known<'_>, sound: &[Option<Route>]) -> Option<Days> {
    let (visits, mut absent) = (&known.problem.visits, Vec::new());
    let mut what_fits = |day: usize| {
        let member = |index: &usize| {
            let visit = &visits[*index];
            let absence = match (visit.slots.len(), visit.may_drop) {
                (2.., _) => Cost::MOVE,
                (_, true) => Cost::DROP,
                _ => Cost::HOMELESS,
            };
            Member { absence: (!visit.is_barrier).then_some(absence), ..Member::new(*index, 0) }
        };
        let mut members: Vec<Member> = known.given[day].iter().map(member).collect();
        if members.len() > MOST_VISITS_A_DAY {
            members.retain(|it| visits[it.visit].is_barrier);
        }
        let whole = known.day(day, day, members.get(..MOST_VISITS_A_DAY).map_or(&members[..], |most| most));
        let found = order::search(
            &whole,
            Goal::Fit,
            None,
            FIRST_WIDTH * WIDENING,
            &mut (known.problem.work / PART_FOR_A_DAY),
        );
        let mut stops: Vec<Stop> = found.best?.1.iter().map(|node| (members[*node].visit, 0)).collect();
        let lacks_a_ride = |visit: usize| {
            let others = visits[visit].outing.into_iter().flat_map(|it| it.first..=it.last);
            others
                .filter(|it| visits[*it].outing.is_some_and(|it| it.is_a_ride()))
                .any(|ride| !stops.contains(&(ride, 0)))
        };
        stops = stops.iter().copied().filter(|stop| !lacks_a_ride(stop.0)).collect();
        absent.extend(known.given[day].iter().filter(|visit| !stops.contains(&(**visit, 0))));
        known.route(day, day, stops)
    };
    let routes =
        sound.iter().enumerate().map(|(day, route)| route.clone().or_else(|| what_fits(day)).map(Rc::new));
    Some(Days { routes: routes.collect::<Option<_>>()?, absent })
}

fn days_of(known: &Known<'_>, stops: Vec<Vec<Stop>>) -> Option<Days> {
    let mut is_absent = vec![true; known.problem.visits.len()];
    stops.iter().flatten().for_each(|stop| is_absent[stop.0] = false);
    let routes = stops.into_iter().enumerate().map(|(day, stops)| known.route(day, day, stops).map(Rc::new));
    Some(Days {
        routes: routes.collect::<Option<_>>()?,
        absent: (0..is_absent.len()).filter(|it| is_absent[*it]).collect(),
    })
}

/// Gives each day that has changed its best order, and every day its times.
fn finished(known: &Known<'_>, days: Days, sound: &[Option<Route>]) -> Plan {
    let problem = known.problem;
    let mut plan = Plan { days: Vec::new(), trades: Vec::new(), cost: days.cost(known), is_optimal: true };
    let mut work = problem.work;
    for (route, sound) in days.routes.iter().zip(sound) {
        let (members, mut order) = in_order(&route.stops).unwrap_or_default();
        let whole = known.day(route.day, route.plan, &members);
        let before = whole.timed(&order).cost;
        let has_its_own_visits =
            route.plan == route.day && members.iter().map(|it| &it.visit).eq(&known.given[route.day]);
        if sound.is_some() && has_its_own_visits && !problem.travel_first {
            order.sort_unstable();
        } else {
            let mut part = problem.work / PART_FOR_A_DAY;
            let work = if problem.travel_first { &mut work } else { &mut part };
            let found = order::search(&whole, Goal::Cheapest, Some(&order), FULL_WIDTH, work);
            order = found.best.map_or(order, |(_, best)| best);
            plan.is_optimal &= found.is_proved;
        }
        let timed = whole.timed(&order);
        plan.cost = plan.cost + timed.cost - before;
        plan.is_optimal &= whole.groups <= 1 || timed.keeps_its_times;
        plan.trades.extend((route.day < route.plan).then_some([route.day, route.plan]));
        let round = (problem.round_to > 1).then(|| rounded(whole, &order, &timed.placed, problem.round_to));
        plan.days.push(round.flatten().unwrap_or(timed.placed));
    }
    plan
}
