//! Puts visits on days, in order and at times, at the least [price](Prices) for the traveller. It knows only integers.
//!
//! A day is ordered by dynamic programming over sets of visits, in a beam that widens until nothing is cut off, so that is
//! exact. Days are chosen by ruin and recreate. Where that leaves a visit with no place, branch and bound finds one or proves
//! that there is none, and a deletion filter finds the conflict.
//!
//! [`fill`] is for the other question: which of many ideas to take at all.
//!
//! The search is seeded, and bounded by a count of its steps, so the same problem always gets the same answer.
//!
//! This crate is a part of `oitin`, which holds the API that is kept. What it makes public may change in any release.

mod conflict;
mod day;
pub mod fill;
mod fit;
mod habits;
mod improve;
mod order;
mod plan;
mod prices;
mod problem;
mod rounding;
mod routes;
mod timing;
mod travel_bound;

pub use conflict::conflict;
pub use plan::solve;
pub use prices::Prices;
pub use problem::{
    Answer, Cost, Load, MOST_VISITS_A_DAY, Minutes, Outing, Placed, Plan, Problem, Slot, Timetables, Visit,
    Way, Window, first_start,
};
