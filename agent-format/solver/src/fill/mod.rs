//! Ideas onto days, around what is there: the team orienteering problem with time windows.
//!
//! It is solved by ruin and recreate with string removals (after Christiaens and Vanden Berghe). A first search packs in
//! as many ideas as it can, and a second keeps that number and lowers the price.

mod search;
mod tour;

use crate::{Load, Minutes, Placed, Prices, Timetables, Way, Window};

pub struct WishList<'a> {
    pub days: Vec<OpenDay>,
    pub ideas: Vec<Idea>,
    /// The way on a day, from one visit to another.
    pub way: &'a dyn Fn(usize, usize, usize) -> Way,
    pub timetables: Timetables<'a>,
    /// What the ideas may cost together.
    pub budget: u64,
    pub prices: Prices,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Idea {
    /// Whether it counts for more than all that are not.
    pub is_a_must: bool,
    pub cost: u64,
}

#[derive(Clone, Debug, Default)]
pub struct OpenDay {
    /// First what the day has, in its order, and then each way in which it could take an idea.
    pub calls: Vec<Call>,
    pub limit: Load,
    pub most_effort: Effort,
    /// When a break for lunch may begin, and its length, unless a call takes its place.
    pub pause: Option<(Window, Minutes)>,
}

/// A visit on one day.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub visit: usize,
    /// `None` for what the day has already.
    pub idea: Option<usize>,
    pub length: Minutes,
    pub windows: Vec<Window>,
    /// The start to aim at. A wait for the evening's is no loss.
    pub aim: Option<Minutes>,
    /// Bit `n` says that an idea may come when `n` barriers have been passed.
    pub stages: u64,
    pub is_barrier: bool,
    /// Whether nothing may come between it and the call before.
    pub is_tied: bool,
    /// Whether it is a lunch, or lasts through lunchtime.
    pub feeds: bool,
    pub load: Load,
    pub effort: Effort,
}

/// What a day of our making has only so much of, whatever the traveller allows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub minutes: Minutes,
    pub cafes: i32,
    pub bars: i32,
}

impl Effort {
    fn with(self, other: Self) -> Self {
        Self {
            minutes: self.minutes + other.minutes,
            cafes: self.cafes + other.cafes,
            bars: self.bars + other.bars,
        }
    }

    /// What a day has too much of already is only no reason to add more.
    fn has_room_for(self, more: Self, most: Self) -> bool {
        let fits = |own: i32, more: i32, most: i32| more == 0 || own + more <= most;
        fits(self.minutes, more.minutes, most.minutes)
            && fits(self.cafes, more.cafes, most.cafes)
            && fits(self.bars, more.bars, most.bars)
    }
}

/// The visits of each day, in order. `None` for a day that gains nothing.
pub fn fill(list: &WishList<'_>) -> Vec<Option<Vec<Placed>>> {
    search::run(list)
}
