//! The question and the answer.

use std::iter::Sum;
use std::ops::{Add, RangeInclusive};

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
}

impl Load {
    pub(crate) fn is_within(self, limit: Self) -> bool {
        self.visits <= limit.visits
            && self.metres_walked <= limit.metres_walked
            && self.minutes_driven <= limit.minutes_driven
    }
}

impl Add for Load {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            visits: self.visits.saturating_add(other.visits),
            metres_walked: self.metres_walked.saturating_add(other.metres_walked),
            minutes_driven: self.minutes_driven.saturating_add(other.minutes_driven),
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
    /// Whether less travel counts for more than the order and the times.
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
    /// It changes day only by trading places with another visit of this kind.
    pub trades: Option<u8>,
    pub load: Load,
}

/// A visit on one day.
#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub day: usize,
    /// It is negative for a journey on which the clocks go back by more than it takes.
    pub length: Minutes,
    /// In order, and not overlapping.
    pub windows: Vec<Window>,
    /// Bit `n` says that it may come when `n` barriers have been passed.
    pub stages: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Way {
    pub minutes: Minutes,
    pub load: Load,
}

/// What a plan changes. Each field outweighs all that follow it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cost {
    pub dropped: i32,
    /// Visits on another day.
    pub moved: i32,
    /// The travel, if that counts for more than the order and the times.
    pub travel_first: Minutes,
    pub reordered: i32,
    /// How far stated times shift.
    pub shift: Minutes,
    pub travel: Minutes,
}

impl Cost {
    pub(crate) const NONE: Self =
        Self { dropped: 0, moved: 0, travel_first: 0, reordered: 0, shift: 0, travel: 0 };
    pub(crate) const DROP: Self = Self { dropped: 1, ..Self::NONE };
    pub(crate) const MOVE: Self = Self { moved: 1, ..Self::NONE };

    pub(crate) fn of_a_day(is_travel_first: bool, reordered: i32, shift: Minutes, travel: Minutes) -> Self {
        let (travel_first, travel) = if is_travel_first { (travel, 0) } else { (0, travel) };
        Self { travel_first, reordered, shift, travel, ..Self::NONE }
    }

    /// The part that counts visits which leave their day.
    pub(crate) fn of_leaving(self) -> Self {
        Self { dropped: self.dropped, moved: self.moved, ..Self::NONE }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            dropped: self.dropped.saturating_add(other.dropped),
            moved: self.moved.saturating_add(other.moved),
            travel_first: self.travel_first.saturating_add(other.travel_first),
            reordered: self.reordered.saturating_add(other.reordered),
            shift: self.shift.saturating_add(other.shift),
            travel: self.travel.saturating_add(other.travel),
        }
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
    /// The work ran out before any plan was found.
    GaveUp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    /// The visits of each day, in order. One that no day has is dropped.
    pub days: Vec<Vec<Placed>>,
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
