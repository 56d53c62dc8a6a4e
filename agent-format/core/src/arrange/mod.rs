//! Mending a trip by the least change. `spec/arranging.md` says what may change.
//!
//! `draft` reads the days as units, and `wishes` moves those that the traveller asks to move. `stages` says where
//! each unit may go, `bounds` and `frame` say when, and `ways` and `gaps` how long it takes to get there. `problem`
//! gives that to the solver, and `rewrite` and `reasons` turn its answer into a trip and into words.

mod bounds;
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
pub use ways::Map;
pub use wishes::Wishes;

use crate::diagnostic::Span;
use crate::model::Itinerary;
use crate::timeline::Timeline;
use draft::Draft;
use problem::Model;

/// Each round relaxes a day or leaves one alone, and a trip that needs more is given up.
const MOST_ROUNDS: usize = 24;

/// What is known of a trip beyond its model.
pub struct Setting<'s> {
    pub wishes: &'s Wishes,
    pub map: Option<Map<'s>>,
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
}

/// Fails if a wish cannot be understood. `notices` gets what the traveller should look at.
pub fn arrange(
    timeline: &Timeline<'_>,
    setting: &Setting<'_>,
    notices: &mut Vec<String>,
) -> Result<Solution, String> {
    let mut draft = Draft::read(timeline, setting);
    wishes::apply(&mut draft, setting.wishes)?;
    let mut model = Model::new(&draft, setting);
    for _ in 0..MOST_ROUNDS {
        let (units, answer) = model.solve();
        match answer {
            Answer::Plan(plan) => {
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
