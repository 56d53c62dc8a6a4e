//! Mending a trip by the least change. `spec/arranging.md` says what may change.
//!
//! `draft` reads the days as units, and `wishes` moves those that the traveller asks to move. `stages` says where
//! each unit may go, `bounds` and `frame` say when, and `ways` and `gaps` how long it takes to get there. `problem`
//! gives that to the solver, and `rewrite` and `reasons` turn its answer into a trip and into words.

mod bounds;
mod day_for;
mod draft;
mod frame;
mod gaps;
mod problem;
mod reasons;
mod remarks;
mod report;
mod rewrite;
mod stages;
mod times;
mod towns;
mod unit;
mod ways;
mod wishes;

use oitin_solver::{Answer, Minutes};

pub use report::{Change, ChangeKind, Conflict};
pub use wishes::{Put, Wishes, stop_with_id};

use crate::diagnostic::Notices;
use crate::diagnostic::Span;
use crate::model::Itinerary;
use crate::timeline::Timeline;
use crate::world::{Journey, Streets};
use draft::Draft;
use problem::Model;

/// Each round relaxes a day or leaves one alone, and a trip that needs more is given up.
const MOST_ROUNDS: usize = 24;

/// What is known of a trip beyond its model.
#[derive(Clone, Copy)]
pub struct Setting<'s> {
    pub wishes: &'s Wishes,
    /// `None` if there is no map.
    pub map: Option<&'s Streets>,
    /// Whether the rule of this name is turned off at this place.
    pub allows: &'s dyn Fn(&str, Span) -> bool,
    /// Whether a comment is about the record at this place.
    pub has_comment: &'s dyn Fn(Span) -> bool,
    /// Where the rules found that the trip cannot be travelled.
    pub errors: &'s [Span],
    /// How many steps the search may take, in a trip of a hundred stops or fewer.
    pub work: u64,
}

pub enum Solution {
    /// There are no changes if the trip held already.
    Found {
        trip: Box<Itinerary>,
        changes: Vec<Change>,
        is_optimal: bool,
    },
    Impossible(Conflict),
    GaveUp,
    /// The map must first measure these.
    Needs(Vec<Journey>),
}

/// Fails if a wish cannot be understood. `notices` gets what the traveller should look at.
pub fn arrange(
    timeline: &Timeline<'_>,
    setting: &Setting<'_>,
    notices: &mut Notices,
) -> Result<Solution, String> {
    match setting.wishes.put.iter().position(|put| put.date.is_none()) {
        Some(undated) => day_for::arrange_on_the_best_day(timeline, setting, undated, notices),
        None => arrange_dated(timeline, setting, notices),
    }
}

fn arrange_dated(
    timeline: &Timeline<'_>,
    setting: &Setting<'_>,
    notices: &mut Notices,
) -> Result<Solution, String> {
    let mut draft = Draft::read(timeline, setting);
    wishes::apply(&mut draft, setting.wishes)?;
    let mut model = Model::new(&draft, setting);
    if !model.ways.unmeasured.is_empty() {
        return Ok(Solution::Needs(model.ways.unmeasured));
    }
    for _ in 0..MOST_ROUNDS {
        let (units, answer) = model.solve();
        match answer {
            Answer::Plan(plan) => {
                if let Some(conflict) = wishes::unmet(&draft, setting.wishes, &units, &plan) {
                    return Ok(Solution::Impossible(conflict));
                }
                let (trip, changes) = rewrite::rewrite(&model, &units, &plan, notices);
                return Ok(Solution::Found { trip: Box::new(trip), changes, is_optimal: plan.is_optimal });
            }
            Answer::GaveUp => break,
            Answer::Impossible => {}
        }
        let units = model.conflict();
        if model.relax(&units) {
            continue;
        }
        let conflict = reasons::conflict(&model, &units);
        if !model.leave_alone(&units) {
            return Ok(Solution::Impossible(conflict));
        }
        notices.push(format!("a day is left as it is, though it is tight: {}", conflict.message));
    }
    Ok(Solution::GaveUp)
}

const HOUR: Minutes = 60;
const DAY: Minutes = 24 * HOUR;
/// Beyond any day of a trip.
const NEVER: Minutes = 1000 * DAY;

fn minutes(length: jiff::SignedDuration) -> Minutes {
    length.as_mins().clamp((-NEVER).into(), NEVER.into()) as Minutes
}

/// `09:30`.
fn clock(time: Minutes) -> String {
    format!("{:02}:{:02}", time.rem_euclid(DAY) / HOUR, time.rem_euclid(HOUR))
}
