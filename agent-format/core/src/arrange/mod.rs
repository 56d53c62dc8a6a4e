//! Mending a trip at the least cost to its traveller. `spec/arranging.md` says what may change.
//!
//! `draft` reads the days as units, `outings` binds some of those together, and `wishes` moves those that the traveller asks to move. `stages` and `presence` say where
//! each unit may go, `bounds` and `frame` say when, and `ways`, `services` and `gaps` how long it takes to get there. `problem`
//! gives that to the solver, and `rewrite`, `reasons` and `sequels` turn its answer into a trip and into words.
//! `under_way` fixes the past of a trip that has begun, and `fill` puts `ideas` onto days that hold.

mod bounds;
mod day_for;
mod draft;
mod fill;
mod frame;
mod gaps;
mod ideas;
mod outings;
mod presence;
mod problem;
mod reasons;
mod remarks;
mod report;
mod rewrite;
mod rides;
mod sequels;
mod services;
mod stages;
mod times;
mod towns;
mod under_way;
mod unit;
mod ways;
mod wishes;

use jiff::civil::Date;

use oitin_solver::{Answer, Minutes};

pub use ideas::is_outdoors;
pub use report::{Change, ChangeKind, Conflict, Gauge};
pub use wishes::{Put, Wishes, stop_with_id};

use crate::apart::Part;
use crate::diagnostic::Notices;
use crate::diagnostic::Span;
use crate::model::Itinerary;
use crate::timeline::Timeline;
use crate::world::timetables::Timetables;
use crate::world::{Journey, Streets};
use draft::Draft;
use problem::Model;

/// Each round relaxes a day or leaves one alone, and a trip that needs more is given up.
const MOST_ROUNDS: usize = 24;
/// The note of a route that was made up between stops with no position.
pub const BLIND_GUESS: &str = "Estimated with no position to go by; check the way before you go.";
/// Ends the note of a stop whose length was made up.
pub const GUESSED_LENGTH: &str = "Estimated length.";

/// What kind of plan to look for.
#[derive(Clone, Copy)]
pub enum Leaning<'l> {
    Best,
    FewestChanges,
    WholeDays,
    /// The best that puts none of these stops on these dates.
    Against(&'l [(String, Date)]),
}

/// What is known of a trip beyond its model.
#[derive(Clone, Copy)]
pub struct Setting<'s> {
    pub wishes: &'s Wishes,
    pub leaning: Leaning<'s>,
    /// `None` if there is no map.
    pub map: Option<&'s Streets>,
    pub timetables: Option<&'s dyn Timetables>,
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
        gauge: Gauge,
        is_optimal: bool,
    },
    Impossible(Conflict),
    /// There may be a plan, but none was found.
    NotFound(Conflict),
    /// The map must first measure these.
    Needs(Vec<Journey>),
}

type Arrange = fn(&Timeline<'_>, &Setting<'_>, &mut Notices) -> Result<Solution, String>;

static ARRANGE: Part<Arrange> = Part::new("planner");

/// For the host of a module whose parts are [apart](crate::apart).
pub fn supply_planner() {
    ARRANGE.supply(|| arrange_any);
}

/// Fails if a wish cannot be understood. `notices` gets what the traveller should look at.
pub fn arrange(
    timeline: &Timeline<'_>,
    setting: &Setting<'_>,
    notices: &mut Notices,
) -> Result<Solution, String> {
    ARRANGE.get(|| arrange_any).ok_or("the planner is not loaded")?(timeline, setting, notices)
}

fn arrange_any(
    timeline: &Timeline<'_>,
    setting: &Setting<'_>,
    notices: &mut Notices,
) -> Result<Solution, String> {
    let mended = match setting.wishes.put.iter().position(|put| put.date.is_none()) {
        Some(undated) => return day_for::arrange_on_the_best_day(timeline, setting, undated, notices),
        None => arrange_dated(timeline, setting, notices)?,
    };
    // Days that need mending are filled in the next pass.
    match mended {
        Solution::Found { trip, .. } if setting.wishes.fill && *trip == *timeline.trip => {
            fill::fill(timeline, setting, notices)
        }
        mended => Ok(mended),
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
    for unit in draft
        .units
        .iter()
        .filter(|it| it.subject.is_promised() && setting.wishes.rain.contains(&draft.date(it.day)))
    {
        notices.extend(
            under_way::is_outdoors(&draft, unit)
                .then(|| format!("{} is outdoors, and stays as it is booked or fixed", unit.name())),
        );
    }
    let mut homeless = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let (units, answer) = model.solve();
        match answer {
            Answer::Plan(plan)
                if !model.insists && !wishes::are_in_place(&draft, setting.wishes, &units, &plan) =>
            {
                model.insists = true;
                continue;
            }
            Answer::Plan(plan) => {
                if let Some(conflict) = wishes::unmet(&draft, setting.wishes, &units, &plan) {
                    return Ok(Solution::Impossible(conflict));
                }
                let (trip, changes, gauge) = rewrite::rewrite(&model, &units, &plan, notices);
                return Ok(Solution::Found {
                    trip: Box::new(trip),
                    changes,
                    gauge,
                    is_optimal: plan.is_optimal,
                });
            }
            Answer::NotFound(visits) => {
                homeless = visits.into_iter().map(|visit| units[visit]).collect();
                break;
            }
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
    Ok(Solution::NotFound(reasons::without_room(&model, &homeless)))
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
