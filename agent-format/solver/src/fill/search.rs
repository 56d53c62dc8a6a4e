//! Each round takes strings of ideas out of some days, and puts them and others back where each costs least.

use fastrand::Rng;

use super::WishList;
use super::tour::{Ground, Sums, Tour};
use crate::{Minutes, Placed};

/// Rounds for each day, unless the ideas are so few that this many for each is less.
const PACKING_ROUNDS: (usize, usize) = (7000, 900);
const PRICING_ROUNDS: (usize, usize) = (1500, 400);
/// While packing, an idea is worth this many minutes of a day, and a round may lose this many at first and at last.
const WORTH_OF_AN_IDEA: i64 = 150;
const PACKING_TOLERANCE: (f64, f64) = (20.0, 2.0);
/// The same for the price, in sixtieths of a minute.
const PRICING_TOLERANCE: (f64, f64) = (2400.0, 60.0);
const PRICELESS: i64 = 1 << 32;
/// A must is worth this many other ideas.
const WORTH_OF_A_MUST: i64 = 1 << 12;
const LONGEST_STRING: usize = 7;
/// So many of the ideas that have no place are tried in a round.
const MOST_RETRIED: usize = 20;
/// One opening in so many is passed over, so that the same ideas can go back in another way.
const BLINK: u32 = 40;

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    /// The most ideas. Of two such plans, that which leaves more time has room for another sooner.
    Pack,
    Price,
}

struct Search<'l> {
    list: &'l WishList<'l>,
    grounds: Vec<Ground<'l>>,
    tours: Vec<Tour>,
    /// For each idea, the days that could take it, each with its call there.
    calls: Vec<Vec<(usize, usize)>>,
    is_placed: Vec<bool>,
    /// The worth of the ideas that are placed, and what they cost.
    worth: i64,
    spent: u64,
    goal: Goal,
    /// The minutes of visits on a day, on average.
    mean: Minutes,
    /// The days of this round, with their tours as they were.
    ruined: Vec<usize>,
    saved: Vec<Tour>,
    openings: Vec<(i64, usize, usize, usize)>,
    rng: Rng,
}

pub(super) fn run<'l>(list: &'l WishList<'l>) -> Vec<Option<Vec<Placed>>> {
    let mut search = Search::new(list);
    let given: Vec<usize> = search.tours.iter().map(|tour| tour.calls.len()).collect();
    search.insert_the_rest();
    if search.worth > 0 {
        let is_left = |search: &Search<'_>| {
            (0..list.ideas.len()).any(|it| !search.is_placed[it] && !search.calls[it].is_empty())
        };
        search.anneal(PACKING_ROUNDS, PACKING_TOLERANCE, is_left);
        let open: Vec<&Tour> = search.open_days().into_iter().map(|day| &search.tours[day]).collect();
        (search.goal, search.mean) =
            (Goal::Price, open.iter().map(|it| it.sums.lengths).sum::<Minutes>() / open.len() as Minutes);
        search.anneal(PRICING_ROUNDS, PRICING_TOLERANCE, |_| true);
        search.insert_the_rest();
    }
    let days = search.grounds.iter().zip(&search.tours).zip(given);
    days.map(|((ground, tour), given)| (tour.calls.len() > given).then(|| ground.times(tour))).collect()
}

impl<'l> Search<'l> {
    fn new(list: &'l WishList<'l>) -> Self {
        let (mut grounds, mut tours, mut calls) =
            (Vec::new(), Vec::new(), vec![Vec::new(); list.ideas.len()]);
        for (number, day) in list.days.iter().enumerate() {
            let (mut ground, mut tour) = (Ground::new(list, number), Tour::default());
            tour.calls = (0..day.calls.len()).filter(|it| day.calls[*it].idea.is_none()).collect();
            ground.has_a_pause &= ground.settle(&mut tour);
            if ground.settle(&mut tour) {
                let ideas = day.calls.iter().enumerate().filter_map(|(call, it)| Some((call, it.idea?)));
                ideas.for_each(|(call, idea)| calls[idea].push((number, call)));
            }
            grounds.push(ground);
            tours.push(tour);
        }
        Self {
            list,
            grounds,
            tours,
            calls,
            is_placed: vec![false; list.ideas.len()],
            worth: 0,
            spent: 0,
            goal: Goal::Pack,
            mean: 0,
            ruined: Vec::new(),
            saved: (0..3).map(|_| Tour::default()).collect(),
            openings: Vec::new(),
            rng: Rng::with_seed(1),
        }
    }

    /// The same on every machine, which a draw of `usize` is not.
    fn below(&mut self, count: usize) -> usize {
        self.rng.u32(..count.max(1) as u32) as usize
    }

    fn open_days(&self) -> Vec<usize> {
        let mut days: Vec<usize> = self.calls.iter().flatten().map(|(day, _)| *day).collect();
        days.sort_unstable();
        days.dedup();
        days
    }

    fn cost(&self, day: usize, sums: Sums) -> i64 {
        if self.goal == Goal::Pack {
            return (sums.travel + sums.lengths).into();
        }
        let prices = &self.list.prices;
        let goes_without_lunch = self.grounds[day].has_a_pause && !sums.is_fed;
        i64::from(sums.travel) * i64::from(prices.travel + prices.more_travel)
            + i64::from(sums.waits) * i64::from(prices.wait)
            + i64::from(sums.lengths - self.mean).pow(2) / 60 * i64::from(prices.fuller)
            + i64::from(goes_without_lunch) * 60 * i64::from(prices.no_time_to_eat)
    }

    fn cost_of(&self, days: &[usize]) -> i64 {
        days.iter().map(|day| self.cost(*day, self.tours[*day].sums)).sum()
    }

    fn mark(&mut self, idea: usize, is_placed: bool) {
        let (own, sign) = (self.list.ideas[idea], if is_placed { 1 } else { -1 });
        self.is_placed[idea] = is_placed;
        self.worth += sign * if own.is_a_must { WORTH_OF_A_MUST } else { 1 };
        self.spent = self.spent.saturating_add_signed(sign * own.cost as i64);
    }

    fn mark_day(&mut self, day: usize, is_placed: bool) {
        for position in 0..self.tours[day].calls.len() {
            self.list.days[day].calls[self.tours[day].calls[position]]
                .idea
                .into_iter()
                .for_each(|idea| self.mark(idea, is_placed));
        }
    }

    /// Rounds that are a little worse are kept too, and less so as it goes on. It ends at the best that it has seen.
    fn anneal(&mut self, rounds: (usize, usize), (first, last): (f64, f64), goes_on: impl Fn(&Self) -> bool) {
        let (days, ideas) = (self.open_days(), self.calls.iter().filter(|it| !it.is_empty()).count());
        let rounds = (rounds.0 * days.len()).min(rounds.1 * ideas);
        let idea = if self.goal == Goal::Pack { WORTH_OF_AN_IDEA } else { PRICELESS };
        let mut cost = self.cost_of(&days);
        let mut best = (-self.worth, cost);
        // The best plan, and the days that differ from it.
        let (mut kept, mut strayed): (Vec<Vec<usize>>, Vec<usize>) =
            (self.tours.iter().map(|it| it.calls.clone()).collect(), Vec::new());
        let mut is_wanted = goes_on(self);
        for round in 0..rounds {
            if !is_wanted {
                break;
            }
            let (worth, day) = (self.worth, days[self.below(days.len())]);
            let (before, taken) = self.ruin(day);
            let is_sound = taken.map(|taken| self.recreate(taken)).is_some();
            let change = self.cost_of(&self.ruined) - before;
            // It falls in a straight line, as powers and logarithms differ between machines.
            let tolerance = (first + (last - first) * round as f64 / rounds as f64)
                * 3.0
                * self.rng.f64()
                * self.rng.f64();
            if !is_sound || change - idea * (self.worth - worth) > tolerance as i64 {
                self.restore();
                continue;
            }
            cost += change;
            for day in &self.ruined {
                strayed.extend((!strayed.contains(day)).then_some(day));
            }
            if (-self.worth, cost) < best {
                is_wanted = -self.worth == best.0 || goes_on(self);
                best = (-self.worth, cost);
                strayed.drain(..).for_each(|day| kept[day].clone_from(&self.tours[day].calls));
            }
        }
        strayed.iter().for_each(|day| self.mark_day(*day, false));
        for day in strayed {
            self.tours[day].calls.clone_from(&kept[day]);
            self.grounds[day].settle(&mut self.tours[day]);
            self.mark_day(day, true);
        }
    }

    fn restore(&mut self) {
        let ruined = std::mem::take(&mut self.ruined);
        ruined.iter().for_each(|day| self.mark_day(*day, false));
        for (number, day) in ruined.iter().enumerate() {
            std::mem::swap(&mut self.tours[*day], &mut self.saved[number]);
            self.mark_day(*day, true);
        }
        self.ruined = ruined;
    }

    /// Takes ideas out around one that this day could have, here and on its other days. Gives what those days cost
    /// before, and the ideas, unless a day no longer holds without them.
    fn ruin(&mut self, day: usize) -> (i64, Option<Vec<usize>>) {
        let all = &self.list.days[day].calls;
        let first_idea = all.partition_point(|it| it.idea.is_none());
        let seed = first_idea + self.below(all.len() - first_idea);
        let (mut seeds, others) =
            (vec![(day, seed)], all[seed].idea.map_or(0, |idea| self.calls[idea].len()));
        for _ in 0..self.below(3) {
            let other = self.below(others);
            let other = all[seed].idea.and_then(|idea| self.calls[idea].get(other).copied());
            seeds.extend(other.filter(|(other, _)| seeds.iter().all(|(day, _)| day != other)));
        }
        self.ruined.clear();
        self.ruined.extend(seeds.iter().map(|(day, _)| *day));
        let (before, mut taken, mut is_sound) = (self.cost_of(&self.ruined), Vec::new(), true);
        for (number, (day, seed)) in seeds.into_iter().enumerate() {
            self.saved[number].copy_from(&self.tours[day]);
            let length = if self.below(20) == 0 {
                self.tours[day].calls.len()
            } else {
                1 + self.below(LONGEST_STRING)
            };
            let offset = self.below(length);
            let (ground, tour) = (&self.grounds[day], &mut self.tours[day]);
            let nearest =
                (0..tour.calls.len()).min_by_key(|it| ground.way(tour.calls[*it], seed).travel).unwrap_or(0);
            let (string, mut position) =
                (nearest.saturating_sub(offset)..nearest.saturating_sub(offset) + length, 0);
            tour.calls.retain(|call| {
                let idea = ground.day.calls[*call].idea.filter(|_| string.contains(&position));
                position += 1;
                taken.extend(idea);
                idea.is_none()
            });
            is_sound &= ground.settle(tour);
        }
        taken.iter().for_each(|idea| self.mark(*idea, false));
        (before, is_sound.then_some(taken))
    }

    fn recreate(&mut self, mut ideas: Vec<usize>) {
        for _ in 0..MOST_RETRIED {
            let day = self.below(self.ruined.len());
            let calls = &self.list.days[self.ruined[day]].calls;
            let idea = calls[self.below(calls.len())].idea;
            ideas.extend(idea.filter(|it| !self.is_placed[*it] && !ideas.contains(it)));
        }
        for last in 1..ideas.len() {
            let other = self.below(last + 1);
            ideas.swap(last, other);
        }
        let by_length = self.goal == Goal::Pack && self.rng.bool();
        let length = |idea: usize| {
            self.calls[idea].first().map_or(0, |(day, call)| self.list.days[*day].calls[*call].length)
        };
        ideas.sort_by_key(|idea| {
            (!self.list.ideas[*idea].is_a_must, if by_length { length(*idea) } else { 0 })
        });
        ideas.into_iter().for_each(|idea| self.insert(idea, true));
    }

    fn insert_the_rest(&mut self) {
        let mut ideas: Vec<usize> = (0..self.list.ideas.len()).filter(|it| !self.is_placed[*it]).collect();
        ideas.sort_by_key(|idea| !self.list.ideas[*idea].is_a_must);
        ideas.into_iter().for_each(|idea| self.insert(idea, false));
    }

    /// Puts an idea where it costs least. In a round that is on one of its days.
    fn insert(&mut self, idea: usize, is_in_a_round: bool) {
        if self.spent.saturating_add(self.list.ideas[idea].cost) > self.list.budget {
            return;
        }
        let mut openings = std::mem::take(&mut self.openings);
        for &(day, call) in
            self.calls[idea].iter().filter(|(day, _)| !is_in_a_round || self.ruined.contains(day))
        {
            let (ground, tour) = (&self.grounds[day], &self.tours[day]);
            let (sums, own) = (tour.sums, &ground.day.calls[call]);
            ground.openings(tour, call, |position, travel| {
                let mut with_it = sums;
                (with_it.travel, with_it.lengths) = (sums.travel + travel, sums.lengths + own.length);
                with_it.is_fed |= own.feeds;
                openings.push((self.cost(day, with_it) - self.cost(day, sums), day, call, position));
            });
        }
        while let Some(best) = (0..openings.len()).min_by_key(|it| openings[*it]) {
            let (_, day, call, position) = openings.swap_remove(best);
            if is_in_a_round && self.rng.u32(..BLINK) == 0 {
                continue;
            }
            let (ground, tour) = (&self.grounds[day], &mut self.tours[day]);
            tour.calls.insert(position, call);
            if ground.settle(tour) {
                self.mark(idea, true);
                break;
            }
            tour.calls.remove(position);
            ground.settle(tour);
        }
        openings.clear();
        self.openings = openings;
    }
}
