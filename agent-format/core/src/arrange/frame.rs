//! How long each day is, and how much is allowed on it for what the trip does not say.

use std::collections::HashMap;

use oitin_solver::{MOST_VISITS_A_DAY, Minutes};

use super::bounds::{Bound, Bounds, Reason, USUAL_DAY};
use super::draft::since_midnight;
use super::problem::Model;
use super::times::of_day;
use super::unit::{Freedom, Ride, Unit};
use super::{DAY, HOUR, NEVER, minutes};
use crate::rules::policy::asked::daily::ends_after_midnight;
use crate::rules::schedule::LONG_JOURNEY;

/// The minutes that are allowed for a visit of unknown length. Margins at stations and airports grow with it. A day
/// gets the first of these with which it holds as written, so that no guess of ours makes a fault.
const EASE: [Minutes; 4] = [60, 30, 15, 0];
/// For a day that holds with none.
const EASE_TO_MEND: Minutes = 30;

/// A day may begin this much sooner or end this much later, for each way that goes by a timetable.
const WAIT_FOR_A_BUS: Minutes = HOUR;

/// A day with more units than this is not even read through.
const LONGEST_DAY: usize = 256;

/// What holds for all of a day.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub ease: Minutes,
    /// When its visits may start and must end.
    hours: (Minutes, Minutes),
    /// The same for setting out and coming home.
    out_and_back: (Minutes, Minutes),
    /// Whether it does not hold as it is written.
    pub is_faulty: bool,
    pub is_left_alone: bool,
}

/// A unit as the draft has it.
struct Step<'u, 't, 'a> {
    unit: &'u Unit<'t, 'a>,
    /// The way to it.
    way: Minutes,
    length: Minutes,
    start: Option<Minutes>,
}

/// The time to get through some steps with no visit made. It is 0 if a visit among them has a time of its own.
fn run_through(steps: &[Step<'_, '_, '_>]) -> Minutes {
    if steps.iter().any(|step| step.start.is_some() && !step.unit.is_barrier) {
        return 0;
    }
    let lengths = steps.iter().map(|step| step.way + if step.unit.is_barrier { step.length } else { 0 });
    lengths.fold(0, |sum: Minutes, length| (sum + length).clamp(0, NEVER))
}

impl<'a> Model<'_, '_, 'a> {
    pub fn settle_frame(&mut self, day: usize) {
        let drafted = &self.draft.days[day];
        let is_too_long = drafted.units.len() >= MOST_VISITS_A_DAY;
        let holds = !drafted.is_left_alone
            && drafted.units == drafted.listed
            && drafted.units.len() <= LONGEST_DAY
            && EASE.into_iter().any(|ease| {
                self.frame(day, ease);
                self.holds_as_written(day)
            });
        if !holds {
            self.frames[day].is_faulty = true;
            self.frame(day, EASE_TO_MEND);
        }
        // An edit mends the days that it touches. Another may take a stop from those, if it is sound itself.
        let is_apart =
            self.setting.wishes.around.as_ref().is_some_and(|dates| !dates.contains(&self.draft.date(day)));
        let is_untouched =
            is_apart && drafted.units == drafted.listed && (!holds || self.setting.wishes.as_is);
        self.frames[day].is_left_alone = drafted.is_left_alone || (holds && is_too_long) || is_untouched;
    }

    /// The request's earliest start and latest end.
    pub fn asked_hours(&self) -> (Option<Minutes>, Option<Minutes>) {
        let Some(daily) = self.daily() else { return (None, None) };
        let [earliest, latest] =
            [&daily.earliest, &daily.latest].map(|it| it.as_ref().map(|it| of_day(it.time())));
        (earliest, latest.map(|latest| latest + if ends_after_midnight(daily) { DAY } else { 0 }))
    }

    /// A day runs as far beyond the usual as it did. Only the way to or from a fixed time goes beyond the request's.
    pub fn frame(&mut self, day: usize, ease: Minutes) {
        self.frames[day].ease = ease;
        let step = |index: &usize| {
            let unit = &self.draft.units[*index];
            let ways = unit.links.iter().map(|link| self.whole_way(day, link.from, *index));
            let way =
                ways.map(|way| way.usual() + if way.timetable.is_some() { WAIT_FOR_A_BUS } else { 0 }).max();
            let length = self.length(unit, day);
            Step { unit, way: way.unwrap_or(0), length, start: self.planned_start(*index, length, day) }
        };
        let steps: Vec<Step<'_, '_, 'a>> = self.draft.days[day].units.iter().map(step).collect();
        let (earliest, latest) = self.asked_hours();
        let mut hours = (earliest.unwrap_or(USUAL_DAY.0), latest.unwrap_or(USUAL_DAY.1));
        let (mut out, mut back) = hours;
        for (index, &Step { unit, way, length, start }) in steps.iter().enumerate() {
            let is_fixed = unit.has_fixed_time();
            let journey = if unit.subject.leg().is_some() { way.max(length) } else { way };
            if journey >= minutes(LONG_JOURNEY) && (latest.is_none() || unit.freedom == Freedom::Fixed) {
                back = NEVER;
            }
            if let Some(start) = start.filter(|_| earliest.is_none() || is_fixed) {
                out = out.min(start - run_through(&steps[..index]) - way);
                hours.0 = earliest.unwrap_or(hours.0.min(start));
            }
            let end = start.map(|start| unit.end.unwrap_or(start).max(start + length));
            if let Some(end) = end.or(self.inferred_end(unit)).filter(|_| latest.is_none() || is_fixed) {
                back = back.max(end + run_through(&steps[index + 1..]));
                hours.1 = latest.unwrap_or(if unit.is_barrier && start.is_none() {
                    hours.1
                } else {
                    hours.1.max(end)
                });
            }
        }
        // However late it is, one can still go home.
        if let Some(now) = self.draft.days[day].now {
            back = back.max(now + 3 * HOUR);
        }
        // There is always time to get to a sunrise, and home from a sunset or a night club.
        if steps.iter().any(|step| Bounds::of(self.timeline, step.unit, day, 0, true).is_out_of_hours) {
            (out, back) = (out.min(earliest.unwrap_or(0)), back.max(latest.unwrap_or(NEVER)));
        } else if latest.is_none() && hours.1 > USUAL_DAY.1 {
            back = back.max(hours.1 + HOUR);
        }
        (self.frames[day].hours, self.frames[day].out_and_back) = (hours, (out, back));
    }

    /// When the timeline has a unit end, unless that is too late to have been meant.
    fn inferred_end(&self, unit: &Unit<'_, '_>) -> Option<Minutes> {
        let entry = unit.entry.filter(|_| !unit.is_wished())?;
        let end = since_midnight(unit.date(self.timeline), entry.end.as_ref().or(entry.start.as_ref())?);
        (end <= DAY + 2 * HOUR).then_some(end)
    }

    /// What a unit takes. A visit of unknown length that comes to a day gets a full share.
    fn length(&self, unit: &Unit<'_, 'a>, day: usize) -> Minutes {
        if self.own_hop(day, unit).is_some() {
            return 0;
        }
        if let Some((entry, leg)) = unit.entry.zip(unit.subject.leg()).filter(|_| unit.length.is_none()) {
            let ride = Ride { entry, leg, dep: None, arr: None };
            return if unit.outing.is_some() && !unit.has_fixed_time() {
                self.ride_length(&ride, day)
            } else {
                0
            };
        }
        unit.length.unwrap_or_else(|| match (unit.listed_on, unit.subject.stop()) {
            (None, Some(idea)) => super::ideas::usual_length(self.timeline, idea),
            (listed_on, _) if listed_on == Some(day) => self.frames[day].ease,
            _ => EASE[0],
        })
    }

    /// When the draft has a unit start: by its own times, or by those of the route to it or from its bed.
    pub fn planned_start(&self, index: usize, length: Minutes, day: usize) -> Option<Minutes> {
        let unit = &self.draft.units[index];
        let by_the_way_in = unit.links.iter().filter_map(|link| {
            let ride = link.ride?;
            let leaves = ride.leaves(self.ride_length(&ride, day))?;
            Some(leaves + self.ride_length_at(&ride, day, leaves))
        });
        let by_the_way_out = || {
            let mut links =
                self.draft.days[unit.listed_on?].listed.iter().flat_map(|it| &self.draft.units[*it].links);
            let ride = links.find(|link| link.from == index)?.ride?;
            Some(ride.leaves(self.ride_length(&ride, day))? - length - unit.after)
        };
        let sets_out = unit.is_barrier && unit.links.is_empty();
        let own = unit.start.or(unit.end.map(|end| end - length));
        own.or(by_the_way_in.max())
            .or_else(|| sets_out.then(by_the_way_out)?)
            .filter(|_| unit.freedom != Freedom::Untouched && unit.left_at.is_none())
    }

    pub fn bounds(&self, unit: &Unit<'_, 'a>, day: usize) -> Bounds {
        let frame = self.frames[day];
        let is_lenient = frame.ease == 0 && unit.listed_on == Some(day);
        let mut bounds = Bounds::of(self.timeline, unit, day, self.length(unit, day), is_lenient);
        if unit.freedom == Freedom::Untouched || unit.left_at.is_some() {
            return bounds;
        }
        if let Some(now) = self.draft.days[day].now {
            bounds.add(Reason::Now(now), now..=NEVER);
        }
        if super::under_way::is_rained_off(self.draft, self.setting, unit, day) {
            bounds.all.insert(0, Bound { reason: Reason::Rain, starts: Vec::new() });
        }
        let date = self.draft.date(day);
        let journeys =
            self.night_journeys.iter().filter(|(from, it)| *from < day && it.party.meets(unit.party));
        let arrival = journeys.filter_map(|(_, it)| Some(since_midnight(date, it.end.as_ref()?))).max();
        if let Some(arrival) = arrival.filter(|arrival| *arrival > 0) {
            bounds.add(Reason::Arrival(arrival), arrival..=NEVER);
        }
        if !unit.has_fixed_time() {
            let (mut start, mut end) = if unit.is_barrier { frame.out_and_back } else { frame.hours };
            if bounds.is_out_of_hours {
                let (earliest, latest) = self.asked_hours();
                (start, end) = (earliest.unwrap_or(0), latest.unwrap_or(NEVER));
            }
            // A night journey has only to begin within the day.
            let must_end = unit.freedom != Freedom::Fixed || !unit.is_barrier;
            let last = end.max(arrival.unwrap_or(end)) - if must_end { bounds.length.max(0) } else { 0 };
            bounds.add(Reason::Day(start, end), start..=last);
        }
        bounds
    }

    fn holds_as_written(&self, day: usize) -> bool {
        let mut ends: HashMap<usize, Minutes> = HashMap::new();
        self.draft.days[day].units.iter().all(|index| {
            let unit = &self.draft.units[*index];
            let mut ready = -DAY;
            for link in unit.links.iter().filter(|_| unit.left_at.is_none()) {
                let free = ends[&link.from];
                let stated = link.ride.and_then(|ride| ride.leaves(self.ride_length(&ride, day)));
                let left = stated.map_or(free, |time| time - self.draft.units[link.from].after);
                if let Some((service, _)) = self.hop(day, link.from, *index) {
                    service.note(left + self.draft.units[link.from].after);
                }
                let arrival = self.arrival(self.way(day, link.from, *index), left);
                ready = ready.max(if left < free { NEVER } else { arrival });
            }
            let bounds = self.bounds(unit, day);
            let stated = unit.start.or(unit.end.map(|end| end - bounds.length));
            let from = stated.unwrap_or(ready).max(ready);
            let start = oitin_solver::first_start(&bounds.windows(), from);
            let Some(start) = start.filter(|start| stated.is_none_or(|stated| stated == *start)) else {
                return false;
            };
            self.own_hop(day, unit).into_iter().for_each(|(service, _)| service.note(start));
            let Some(end) =
                self.own_arrival(day, unit, start).unwrap_or(Some(unit.end.unwrap_or(start + bounds.length)))
            else {
                return false;
            };
            ends.insert(*index, end);
            end >= start + bounds.length && start < NEVER
        })
    }
}
