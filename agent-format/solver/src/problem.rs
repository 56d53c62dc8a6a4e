//! The question and the answer.

use std::iter::Sum;
use std::ops::{Add, RangeInclusive};

/// A time since a day's midnight, or a length of time.
pub type Minutes = i32;
/// The times at which a visit may start.
pub type Window = RangeInclusive<Minutes>;
/// Amounts of which each traveller's day may hold only so much, such as metres on foot.
pub type Load = [u32; 3];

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

/// What a plan changes. Each count outweighs all that follow it: visits dropped, visits on another day, visits out
/// of order, minutes that times shift, and minutes of travel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cost(pub [i32; 5]);

impl Cost {
    pub(crate) const NONE: Self = Self([0; 5]);
    pub(crate) const DROP: Self = Self([1, 0, 0, 0, 0]);
    pub(crate) const MOVE: Self = Self([0, 1, 0, 0, 0]);

    pub(crate) fn of_a_day(travel_first: bool, reordered: i32, shift: Minutes, travel: Minutes) -> Self {
        Self(if travel_first { [0, 0, travel, reordered, shift] } else { [0, 0, reordered, shift, travel] })
    }

    /// The part that counts visits which leave their day.
    pub(crate) fn of_leaving(self) -> [i32; 2] {
        [self.0[0], self.0[1]]
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].saturating_add(other.0[index])))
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
