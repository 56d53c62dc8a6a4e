//! The question and the answer.

use std::iter::Sum;
use std::ops::{Add, RangeInclusive, Sub};

use crate::Prices;
use crate::day::FAR;

/// A time since a day's midnight, or a length of time.
pub type Minutes = i32;
/// The times at which a visit may start.
pub type Window = RangeInclusive<Minutes>;
/// The first of these times that is not before `ready`.
pub fn first_start(windows: &[Window], ready: Minutes) -> Option<Minutes> {
    windows.iter().find(|window| *window.end() >= ready).map(|window| ready.max(*window.start()))
}

/// Amounts of which each traveller's day may hold only so much.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Load {
    pub visits: u32,
    pub metres_walked: u32,
    pub minutes_driven: u32,
    /// Breakfasts, lunches and dinners.
    pub meals: [u8; 3],
}

impl Load {
    pub(crate) fn is_within(self, limit: Self) -> bool {
        self.visits <= limit.visits
            && self.metres_walked <= limit.metres_walked
            && self.minutes_driven <= limit.minutes_driven
            && self.meals.iter().zip(limit.meals).all(|(own, most)| *own <= most)
    }
}

impl Add for Load {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            visits: self.visits.saturating_add(other.visits),
            metres_walked: self.metres_walked.saturating_add(other.metres_walked),
            minutes_driven: self.minutes_driven.saturating_add(other.minutes_driven),
            meals: [0, 1, 2].map(|meal| self.meals[meal].saturating_add(other.meals[meal])),
        }
    }
}

/// A set of a day's visits is one machine word.
pub const MOST_VISITS_A_DAY: usize = 64;

pub struct Problem<'a> {
    /// Those of one day stand in the order that they had.
    pub visits: Vec<Visit>,
    /// For each day, the most that it may hold.
    pub limits: Vec<Load>,
    /// The way on a day, from one visit to another.
    pub way: &'a dyn Fn(usize, usize, usize) -> Way,
    pub timetables: Timetables<'a>,
    /// Whether two days can trade all that is free on them.
    pub may_trade: &'a dyn Fn(usize, usize) -> bool,
    pub prices: Prices,
    /// Whether the fewest moves, and then the least travel, count for more than all that is priced.
    pub travel_first: bool,
    /// Once the plan is chosen, times shift by multiples of this where there is room. Its cost is that before.
    pub round_to: Minutes,
    /// How many steps the search may take.
    pub work: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Visit {
    /// The days that it may be on, each once. The first is its own.
    pub slots: Vec<Slot>,
    /// A bit for each traveller who goes. Visits with no traveller in common may overlap.
    pub party: u64,
    /// Whether it has a place in its day's order to keep.
    pub is_ranked: bool,
    /// The start to keep.
    pub start: Option<Minutes>,
    /// The end to keep. A visit may last longer than its length to keep it.
    pub end: Option<Minutes>,
    /// Barriers divide a day into stages. They are never moved or dropped.
    pub is_barrier: bool,
    pub may_drop: bool,
    /// Whether the traveller has asked for its day, so that it leaves only if it must.
    pub is_wished: bool,
    /// Whether it is what its day is for.
    pub is_the_theme: bool,
    pub outing: Option<Outing>,
    pub load: Load,
}

/// A visit's part in a run of visits that share a day, and between which their travellers do nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outing {
    /// The first of them and the last, which stand in the problem with only its other members between.
    pub first: usize,
    pub last: usize,
    /// Its members come in this order. A ride or a station has an even one of its own, and sights share the odd ones.
    pub rank: u8,
}

impl Outing {
    pub(crate) fn is_a_ride(self) -> bool {
        self.rank.is_multiple_of(2)
    }
}

/// A visit on one day.
#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub day: usize,
    /// It is negative for a journey on which the clocks go back by more than it takes.
    pub length: Minutes,
    /// In order, and not overlapping.
    pub windows: Vec<Window>,
    /// When it can start with no risk, if its windows are only a guess.
    pub safe: Option<Window>,
    /// Bit `n` says that it may come when `n` barriers have been passed.
    pub stages: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Way {
    /// The time that must be left for it. With a timetable, that is only the least.
    pub minutes: Minutes,
    /// How long it is likely to take.
    pub travel: Minutes,
    pub load: Load,
    /// Its number among the [`Timetables`], if its time depends on when it starts.
    pub timetable: Option<u32>,
}

/// The arrival by a timetable for whoever is ready at a time, unless nothing goes any more. A later start never arrives sooner.
pub type Timetables<'a> = &'a dyn Fn(u32, Minutes) -> Option<Minutes>;

/// No timetable reaches further than this from its day.
const TIMETABLED: Minutes = 3 * 24 * 60;

impl Way {
    /// It is beyond any window if nothing goes any more.
    #[inline]
    pub fn arrival(&self, timetables: Timetables<'_>, free: Minutes) -> Minutes {
        let Some(number) = self.timetable else { return free + self.minutes };
        timetables(number, free).map_or(FAR + 1, |it| it.max(free + self.minutes))
    }

    /// The last time to start it at, to be there by `due`.
    pub fn last_start(&self, timetables: Timetables<'_>, due: Minutes) -> Minutes {
        if self.timetable.is_none() {
            return due - self.minutes;
        }
        let is_in_time = |start: Minutes| self.arrival(timetables, start) <= due.min(FAR);
        let (mut early, mut step) = ((due - self.minutes).min(TIMETABLED), 8);
        let mut late = early + 1;
        while !is_in_time(early) {
            if early < -TIMETABLED {
                return -FAR - 1;
            }
            (late, early, step) = (early, early - step, 2 * step);
        }
        while early + 1 < late {
            let middle = early.midpoint(late);
            (early, late) = if is_in_time(middle) { (middle, late) } else { (early, middle) };
        }
        early
    }

    /// What to allow for it when its start is not known.
    pub fn usual(&self) -> Minutes {
        if self.timetable.is_some() { self.minutes.max(self.travel) } else { self.minutes }
    }
}

/// How bad a plan is. Each field outweighs all that follow it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cost {
    /// Visits that must happen and have no place yet. A finished plan has none.
    pub homeless: i32,
    pub dropped: i32,
    /// Visits that are not on the day that was wished. If travel comes first, any on another day, and then the travel.
    pub moved: i32,
    pub travel: Minutes,
    /// All that is [priced](Prices), in sixtieths of a minute.
    pub felt: i64,
}

impl Cost {
    pub(crate) const NONE: Self = Self { homeless: 0, dropped: 0, moved: 0, travel: 0, felt: 0 };
    pub(crate) const HOMELESS: Self = Self { homeless: 1, ..Self::NONE };
    pub(crate) const DROP: Self = Self { dropped: 1, ..Self::NONE };
    pub(crate) const MOVE: Self = Self { moved: 1, ..Self::NONE };

    pub(crate) fn felt(felt: i64) -> Self {
        Self { felt, ..Self::NONE }
    }

    fn with(self, other: Self, sign: i32) -> Self {
        Self {
            homeless: self.homeless + sign * other.homeless,
            dropped: self.dropped + sign * other.dropped,
            moved: self.moved + sign * other.moved,
            travel: self.travel.saturating_add(sign * other.travel),
            felt: self.felt + i64::from(sign) * other.felt,
        }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.with(other, 1)
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.with(other, -1)
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::NONE, Add::add)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Plan(Plan),
    /// Proved.
    Impossible,
    /// No plan was found, and nor was it proved that there is none. These visits found no place.
    NotFound(Vec<usize>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The visits of each day, in order. One that no day has is dropped.
    pub days: Vec<Vec<Placed>>,
    /// The pairs of days that have traded places.
    pub trades: Vec<[usize; 2]>,
    pub cost: Cost,
    /// Whether no plan costs less.
    pub is_optimal: bool,
}

/// A visit with no time to keep is as early as it can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub visit: usize,
    pub start: Minutes,
    pub end: Minutes,
}
