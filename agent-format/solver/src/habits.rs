//! What each day was like as it was given, and what it costs to differ from that.

use crate::Prices;
use crate::day::{Day, FAR};
use crate::problem::{Cost, Load, Minutes, Placed, Problem, Visit};

const HOUR: Minutes = 60;
/// However late a day began or early it ended, these hours are free.
const OPEN_TO_PLANS: (Minutes, Minutes) = (10 * HOUR, 18 * HOUR);
/// A day is no fuller than this by choice.
const FULL_DAY: Minutes = 11 * HOUR;
const NEIGHBOURING_DAYS: usize = 3;
const LUNCHTIME: (Minutes, Minutes) = (11 * HOUR + 30, 14 * HOUR + 30);
const QUICK_LUNCH: Minutes = 30;
/// Each visit takes this much more than its length, to find the door and get one's bearings.
const SETTLING_IN: Minutes = 15;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Habits {
    travel: Minutes,
    /// The least and the most that it may be filled for nothing.
    fullness: (Minutes, Minutes),
    sets_out: Minutes,
    gets_back: Minutes,
    /// Its gaps between stated times, beyond the first hour of each.
    waits: Minutes,
    meals: [u8; 3],
    /// Whether it has far more than a day can hold, and so tells nothing of how full a day is wanted.
    pub is_a_heap: bool,
}

/// How much of a day a visit fills.
pub(crate) fn filling(visit: &Visit, length: Minutes) -> Minutes {
    length.clamp(0, 24 * HOUR) + if visit.is_barrier { 0 } else { SETTLING_IN }
}

impl Habits {
    /// `days` has the visits of each day as they were given.
    pub fn of_each(problem: &Problem<'_>, days: &[Vec<usize>]) -> Vec<Self> {
        let fill = |visit: &usize| filling(&problem.visits[*visit], problem.visits[*visit].slots[0].length);
        let fullness: Vec<Minutes> = days.iter().map(|visits| visits.iter().map(fill).sum()).collect();
        let is_a_heap = |own: Minutes| own > FULL_DAY * 3 / 2;
        let kept = |own: &Minutes| if is_a_heap(*own) { 0 } else { *own };
        // A heap is for all the days to share, however far off they are.
        let share =
            fullness.iter().map(|own| own - kept(own)).sum::<Minutes>() / days.len().max(1) as Minutes;
        let of_day = |(day, visits): (usize, &Vec<usize>)| {
            let around =
                &fullness[day.saturating_sub(NEIGHBOURING_DAYS)..days.len().min(day + NEIGHBOURING_DAYS + 1)];
            let (own, mean) =
                (fullness[day], share + around.iter().map(kept).sum::<Minutes>() / around.len() as Minutes);
            let is_a_heap = is_a_heap(own);
            let own = if is_a_heap { mean } else { own };
            Self {
                fullness: (own.min(mean), own.min(FULL_DAY).max(mean)),
                is_a_heap,
                ..Self::of(problem, day, visits)
            }
        };
        days.iter().enumerate().map(of_day).collect()
    }

    fn of(problem: &Problem<'_>, day: usize, visits: &[usize]) -> Self {
        let (mut habits, mut elapsed) = (Self { sets_out: OPEN_TO_PLANS.0, ..Self::default() }, 0);
        let (mut now, mut load) = (-FAR, Load::default());
        for (position, index) in visits.iter().enumerate() {
            let visit = &problem.visits[*index];
            let before = visits[..position].iter().rfind(|it| problem.visits[**it].party & visit.party != 0);
            let way = before.map(|before| (problem.way)(day, *before, *index)).unwrap_or_default();
            habits.travel = (habits.travel + way.travel).min(FAR);
            elapsed = (elapsed + way.usual()).min(FAR);
            habits.sets_out = habits.sets_out.min(visit.start.map_or(FAR, |start| start - elapsed));
            let slot = &visit.slots[0];
            let ready = (now + way.usual()).min(FAR);
            let has_a_clock = visits[..position].iter().any(|it| problem.visits[*it].start.is_some());
            habits.waits +=
                visit.start.filter(|_| has_a_clock).map_or(0, |start| (start - ready - HOUR).max(0));
            now = visit.start.or(crate::first_start(&slot.windows, ready)).unwrap_or(ready) + slot.length;
            now = now.max(visit.end.unwrap_or(now));
            elapsed += slot.length;
            load = load + visit.load;
        }
        Self { gets_back: now.max(OPEN_TO_PLANS.1), meals: load.meals, ..habits }
    }

    /// For a day that takes this one's plan. What is booked on it stays, and so its own hours and meals count too.
    pub fn taken_by(self, other: Self) -> Self {
        Self {
            fullness: (self.fullness.0.min(other.fullness.0), self.fullness.1.max(other.fullness.1)),
            sets_out: self.sets_out.min(other.sets_out),
            gets_back: self.gets_back.max(other.gets_back),
            waits: self.waits.max(other.waits),
            meals: [0, 1, 2].map(|meal| self.meals[meal].min(other.meals[meal])),
            ..self
        }
    }

    /// The price of what a day holds, in whatever order.
    pub fn of_its_contents(&self, prices: &Prices, fullness: Minutes, meals: [u8; 3]) -> Cost {
        let squared = |minutes: Minutes| i64::from(minutes.max(0)).pow(2) / i64::from(HOUR);
        let amiss = meals
            .iter()
            .zip(self.meals)
            .map(|(has, had)| has.abs_diff(had.min(1)) - u8::from(had == 0 && *has > 0));
        Cost::felt(
            squared(fullness - self.fullness.1) * i64::from(prices.fuller)
                + squared(self.fullness.0 - fullness) * i64::from(prices.emptier)
                + amiss.map(i64::from).sum::<i64>() * i64::from(HOUR * prices.lost_meal),
        )
    }

    pub fn of_its_travel(&self, prices: &Prices, travel_first: bool, travel: Minutes) -> Cost {
        let more = i64::from((travel - self.travel).max(0));
        let felt = i64::from(travel) * i64::from(prices.travel) + more * i64::from(prices.more_travel);
        Cost { travel: if travel_first { travel } else { 0 }, ..Cost::felt(felt) }
    }

    /// The price of a day's hours. Before its first stated time it has none to speak of.
    pub fn of_its_hours(
        &self,
        day: &Day<'_>,
        order: &[usize],
        placed: &[Placed],
        steps: &[(usize, usize)],
    ) -> Cost {
        let node = |position: usize| &day.nodes[order[position]];
        let late = placed.iter().map(|it| it.end - self.gets_back).max().unwrap_or(0).max(0);
        let first_timed =
            (0..order.len()).find(|position| node(*position).start.is_some()).unwrap_or(order.len());
        let mut sets_out = placed.get(first_timed).map_or(FAR, |it| it.start);
        let (mut waits, mut has_a_pause, mut is_new) = (0, false, false);
        for &(from, to) in steps.iter().rev() {
            let way = day.way(order[from], order[to]).usual();
            if to <= first_timed {
                sets_out -= way + node(from).length;
                continue;
            }
            let (free, leaves) = (placed[from].end, placed[to].start - way);
            let is_as_given = node(to).visit == node(from).visit + 1;
            waits += (leaves - free - HOUR).max(0);
            is_new |= !is_as_given;
            has_a_pause |= leaves.min(LUNCHTIME.1) - free.max(LUNCHTIME.0) >= QUICK_LUNCH;
        }
        let is_out_at_lunchtime =
            placed.get(first_timed).is_some_and(|it| it.start < LUNCHTIME.0 + QUICK_LUNCH)
                && placed.last().is_some_and(|it| it.end > LUNCHTIME.1);
        let goes_hungry =
            is_new && is_out_at_lunchtime && !has_a_pause && day.nodes.iter().all(|it| it.load.meals[1] == 0);
        let prices = &day.prices;
        let priced = [
            ((self.sets_out - sets_out).max(0), prices.early_start),
            (late, prices.late_end),
            ((waits - self.waits).max(0), prices.wait),
            (HOUR * Minutes::from(goes_hungry), prices.no_time_to_eat),
        ];
        Cost::felt(priced.iter().map(|(minutes, price)| i64::from(*minutes) * i64::from(*price)).sum())
    }
}
