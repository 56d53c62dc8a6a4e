//! Puts visits on days, in order and at times, changing a given plan as little as it can. It knows only integers.
//!
//! Within a day the search is exact. Across days it assumes that one more visit never makes a day easier or cheaper.
//! A day is ordered by dynamic programming over sets of visits, in a beam that widens until nothing is cut off. Days are
//! chosen by branch and bound, with limited discrepancy. A conflict is found by a deletion filter.
//!
//! The search is bounded by a count of its steps, so the same problem always gets the same answer.
//!
//! This crate is a part of `oitin`, which holds the API that is kept. What it makes public may change in any release.

mod across;
mod conflict;
mod day;
mod order;
mod problem;
mod rounding;
mod timing;
mod travel_bound;

pub use conflict::conflict;
pub use problem::{
    Answer, Cost, Load, MOST_VISITS_A_DAY, Minutes, Placed, Plan, Problem, Slot, Visit, Way, Window,
    first_start,
};

/// The plan of least [`Cost`].
pub fn solve(problem: &Problem<'_>) -> Answer {
    across::Search::new(problem).best_plan()
}
