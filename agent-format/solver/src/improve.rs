//! Which day each visit is best on, by ruin and recreate (after Christiaens and Vanden Berghe).
//!
//! Each round takes some visits out of a day that has changed and of a day nearby, and puts each back where it costs
//! least. A round that is only a little worse is kept too, and less so as the search goes on.

use std::rc::Rc;

use fastrand::Rng;

use crate::problem::{Cost, Visit};
use crate::routes::{Known, Route, Stop};

const ROUNDS_FOR_EACH_FAULT: usize = 150;
const LEAST_ROUNDS: usize = 600;
const MOST_TAKEN_FROM_A_DAY: usize = 4;
/// So many of the visits that have no place are tried in a round.
const MOST_RETRIED: usize = 24;
/// How much worse a round may be at first, in sixtieths of a minute.
const FIRST_TOLERANCE: i64 = 60 * 60;
/// One opening in so many is passed over, so that the same visits can go back in another way.
const BLINK: u32 = 24;

/// Days that can each be travelled, and the visits that are on none.
#[derive(Clone)]
pub(crate) struct Days {
    pub routes: Vec<Rc<Route>>,
    pub absent: Vec<usize>,
}

fn absence(visit: &Visit) -> Cost {
    if visit.may_drop { Cost::DROP } else { Cost::HOMELESS }
}

impl Days {
    pub fn cost(&self, known: &Known<'_>) -> Cost {
        let absent = self.absent.iter().map(|visit| absence(&known.problem.visits[*visit]));
        self.routes.iter().map(|route| route.cost).chain(absent).sum()
    }
}

struct Search<'s, 'p> {
    known: &'s Known<'p>,
    visits: &'p [Visit],
    days: Days,
    cost: Cost,
    /// The routes that this round has replaced, in order.
    replaced: Vec<Rc<Route>>,
    /// The visits that it has yet to put back.
    taken: Vec<usize>,
    rng: Rng,
}

/// `faulty` are the days that did not hold as they were given. It stops when `known` has done this much `work`.
pub(crate) fn improve(known: &Known<'_>, days: Days, faulty: &[usize], work: u64) -> Days {
    let (visits, cost) = (known.problem.visits.as_slice(), days.cost(known));
    let mut search =
        Search { known, visits, days, cost, replaced: Vec::new(), taken: Vec::new(), rng: Rng::with_seed(1) };
    let faults = faulty.len().max(search.days.absent.len());
    search.round(0, |search| search.taken = search.retry(usize::MAX, |_| true));
    for &day in faulty {
        for other in search.days_near(day) {
            search.round(0, |search| search.trade(day, other));
        }
    }
    let mut best = (search.cost, search.days.clone());
    let rounds = LEAST_ROUNDS.max(faults * ROUNDS_FOR_EACH_FAULT) as i64;
    let begun = known.work.get();
    for round in 0..rounds {
        let spent = (known.work.get() - begun) as i64 * rounds / work.saturating_sub(begun).max(1) as i64;
        let left = rounds - round.max(spent);
        if left <= 0 {
            break;
        }
        // The last third only goes down, as a long trip is never at its best in all places by chance.
        let tolerance =
            FIRST_TOLERANCE * (3 * left - rounds).max(0) / (2 * rounds) * search.rng.i64(0..=100) / 100;
        let day = faulty[search.below(faulty.len())];
        search.round(tolerance, |search| search.ruin(day));
        if search.cost < best.0 {
            best = (search.cost, search.days.clone());
        }
    }
    best.1
}

impl Search<'_, '_> {
    /// The same on every machine, which a draw of `usize` is not.
    fn below(&mut self, count: usize) -> usize {
        self.rng.u32(..count.max(1) as u32) as usize
    }

    fn round(&mut self, tolerance: i64, ruin: impl FnOnce(&mut Self)) {
        let (cost, absent) = (self.cost, self.days.absent.clone());
        ruin(self);
        self.recreate();
        if self.cost >= cost + Cost::felt(tolerance) {
            self.replaced.drain(..).rev().for_each(|route| self.days.routes[route.day] = route.clone());
            (self.cost, self.days.absent) = (cost, absent);
        }
        self.replaced.clear();
    }

    fn replace(&mut self, route: Route) {
        let day = route.day;
        self.cost = self.cost + route.cost - self.days.routes[day].cost;
        self.replaced.push(std::mem::replace(&mut self.days.routes[day], Rc::new(route)));
    }

    /// The other days to which a visit that was given for this one can go.
    fn days_near(&self, day: usize) -> Vec<usize> {
        let slots = self.known.given[day].iter().flat_map(|visit| &self.visits[*visit].slots[1..]);
        let mut days: Vec<usize> = slots.map(|slot| slot.day).collect();
        days.sort_unstable_by_key(|other| (other.abs_diff(day), *other));
        days.dedup();
        days
    }

    fn ruin(&mut self, faulty: usize) {
        let near = self.days_near(faulty);
        let (changed, unchanged): (Vec<usize>, Vec<usize>) =
            near.iter().partition(|day| !self.days.routes[**day].is_as_given);
        let mut one_of = |days: &[usize]| days.get(self.below(days.len())).copied().unwrap_or(faulty);
        let (changed, unchanged, any) = (one_of(&changed), one_of(&unchanged), one_of(&near));
        let days = match self.below(10) {
            0 => return self.trade(faulty, any),
            1 => vec![faulty],
            2..6 => vec![faulty, changed],
            6..8 => vec![faulty, changed, unchanged],
            _ => vec![changed, any],
        };
        for &day in &days {
            let route = self.days.routes[day].clone();
            let (count, first) = (1 + self.below(MOST_TAKEN_FROM_A_DAY), self.below(route.stops.len()));
            // Those who have come from elsewhere are the likeliest to be better off somewhere else again.
            let with_the_newcomers = self.rng.bool();
            let is_new = |visit: usize| self.visits[visit].slots[0].day != route.plan;
            let stops = route.stops.iter().enumerate();
            let chosen = stops.filter(|(at, it)| {
                (first..first + count).contains(at) || (with_the_newcomers && is_new(it.0))
            });
            let chosen: Vec<usize> = chosen.map(|(_, stop)| stop.0).collect();
            self.take(day, route.plan, &chosen);
        }
        let visits = self.visits;
        let retried =
            self.retry(MOST_RETRIED, |visit| visits[visit].slots.iter().any(|slot| days.contains(&slot.day)));
        self.taken.extend(retried);
        self.shuffle_taken();
    }

    fn shuffle_taken(&mut self) {
        for last in 1..self.taken.len() {
            let other = self.below(last + 1);
            self.taken.swap(last, other);
        }
    }

    /// Takes some visits off the list of those that have no place.
    fn retry(&mut self, most: usize, may_fit: impl Fn(usize) -> bool) -> Vec<usize> {
        let (mut retried, others): (Vec<usize>, Vec<usize>) =
            self.days.absent.iter().partition(|it| may_fit(**it));
        self.days.absent = others;
        while retried.len() > most {
            let spared = self.below(retried.len());
            self.days.absent.push(retried.swap_remove(spared));
        }
        self.cost = self.cost - retried.iter().map(|visit| absence(&self.visits[*visit])).sum();
        retried
    }

    /// Takes these visits out of a day, if it holds without them. A ride takes all of its outing along.
    fn take(&mut self, day: usize, plan: usize, chosen: &[usize]) -> bool {
        let visits = self.visits;
        let rides = || chosen.iter().filter_map(|it| visits[*it].outing).filter(|it| it.is_a_ride());
        let is_on_one = |visit: usize| rides().any(|it| (it.first..=it.last).contains(&visit));
        let goes =
            |stop: &&Stop| !visits[stop.0].is_barrier && (chosen.contains(&stop.0) || is_on_one(stop.0));
        let (gone, kept): (Vec<Stop>, Vec<Stop>) = self.days.routes[day].stops.iter().partition(goes);
        let Some(route) = self.known.route(day, plan, kept) else { return false };
        self.replace(route);
        self.taken.extend(gone.iter().map(|stop| stop.0));
        let retried = self.retry(usize::MAX, is_on_one);
        self.taken.extend(retried);
        true
    }

    /// Lets two days trade places, or trade back. Any other trade of theirs is undone.
    fn trade(&mut self, first: usize, second: usize) {
        if first == second || !self.known.may_trade(first, second) {
            return;
        }
        let visits = self.visits;
        let concerned = [first, second, self.days.routes[first].plan, self.days.routes[second].plan];
        let plans = if concerned[2] == second { [first, second] } else { [second, first] };
        let is_theirs = |visit: usize| concerned.contains(&visits[visit].slots[0].day);
        let mut days: Vec<usize> =
            concerned.iter().flat_map(|day| self.days_near(*day)).chain(concerned).collect();
        days.sort_unstable();
        days.dedup();
        let mut is_whole = true;
        for day in days {
            let route = self.days.routes[day].clone();
            let plan = match concerned.iter().position(|it| *it == day) {
                Some(side) => plans.get(side).copied().unwrap_or(day),
                None => route.plan,
            };
            let stops = route.stops.iter().map(|stop| stop.0);
            let chosen: Vec<usize> = stops
                .filter(|it| visits[*it].slots.len() > 1 && (is_theirs(*it) || plan != route.plan))
                .collect();
            is_whole &= (chosen.is_empty() && plan == route.plan) || self.take(day, plan, &chosen);
        }
        // Half a trade is no plan, so the round is made to fail.
        self.cost.homeless += if is_whole { 0 } else { visits.len() as i32 + 1 };
        let retried = self.retry(usize::MAX, is_theirs);
        self.taken.extend(retried);
        self.taken.sort_unstable();
    }

    fn recreate(&mut self) {
        let visits = self.visits;
        let mut taken = std::mem::take(&mut self.taken);
        // The rides of an outing make room for its sights, and what must happen goes before what may.
        taken.sort_by_key(|it| {
            (
                visits[*it].outing.is_none_or(|outing| outing.first != *it),
                visits[*it].outing.is_none(),
                visits[*it].may_drop,
            )
        });
        let mut ridden: Vec<usize> = Vec::new();
        for index in taken {
            let is_placed = match visits[index].outing.filter(|it| it.is_a_ride()) {
                Some(outing) if outing.first == index => {
                    self.insert_rides(index, outing.last).map(|()| ridden.push(index)).is_some()
                }
                Some(outing) => ridden.contains(&outing.first),
                None => self.insert(index).is_some(),
            };
            if !is_placed {
                self.days.absent.push(index);
                self.cost = self.cost + absence(&visits[index]);
            }
        }
    }

    fn with(&self, day: usize, position: usize, stops: &[Stop]) -> Option<Route> {
        let route = &self.days.routes[day];
        self.known.route(
            day,
            route.plan,
            [&route.stops[..position], stops, &route.stops[position..]].concat(),
        )
    }

    /// Tries the openings from the most promising on, until none can beat the best.
    fn insert(&mut self, visit: usize) -> Option<()> {
        let mut openings: Vec<(Cost, usize, usize)> = Vec::new();
        for (slot, it) in self.visits[visit].slots.iter().enumerate() {
            self.known.openings(&self.days.routes[it.day], (visit, slot), |position, least| {
                openings.push((least, slot, position))
            });
        }
        openings.sort_unstable();
        let mut best: Option<(Cost, Route)> = None;
        for (index, &(least, slot, position)) in openings.iter().enumerate() {
            if best.as_ref().is_some_and(|(added, _)| *added <= least) {
                break;
            }
            if index + 1 < openings.len() && self.rng.u32(..BLINK) == 0 {
                continue;
            }
            let day = self.visits[visit].slots[slot].day;
            let Some(route) = self.with(day, position, &[(visit, slot)]) else { continue };
            let added = route.cost - self.days.routes[day].cost;
            if best.as_ref().is_none_or(|(least, _)| added < *least) {
                best = Some((added, route));
            }
        }
        self.replace(best?.1);
        Some(())
    }

    /// Until its sights are in, the price of an outing says little. So it goes anywhere that it fits, and most often with its plan.
    fn insert_rides(&mut self, first: usize, last: usize) -> Option<()> {
        let rides: Vec<usize> =
            (first..=last).filter(|it| self.visits[*it].outing.is_some_and(|it| it.is_a_ride())).collect();
        let (slots, stays) = (&self.visits[first].slots, self.below(3) > 0);
        let mut openings: Vec<(bool, u32, usize, usize)> = Vec::new();
        for (slot, it) in slots.iter().enumerate() {
            let route = &self.days.routes[it.day];
            let is_astray = stays && route.plan != slots[0].day;
            openings.extend(
                (0..=route.stops.len()).map(|position| (is_astray, self.rng.u32(..), slot, position)),
            );
        }
        openings.sort_unstable();
        let route = openings.into_iter().find_map(|(.., slot, position)| {
            self.with(slots[slot].day, position, &rides.iter().map(|ride| (*ride, slot)).collect::<Vec<_>>())
        });
        self.replace(route?);
        Some(())
    }
}
