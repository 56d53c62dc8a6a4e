//! The draft as a problem of integers.

use std::collections::HashSet;

use oitin_solver::{Answer, Cost, Load, MOST_VISITS_A_DAY, Placed, Plan, Problem, Slot, Visit};

use super::Setting;

use super::draft::Draft;
use super::frame::Frame;
use super::stages::Stages;
use super::unit::{Freedom, Unit};
use super::ways::Ways;
use crate::model::{Daily, Id, Key};
use crate::rules::policy::asked::daily::{is_confirmed, least_sights};
use crate::rules::policy::asked::places::musts;
use crate::timeline::intent::Meal;
use crate::timeline::nights::is_overnight;
use crate::timeline::{Entry, Timeline};

/// A stop goes no further than this many days from its own.
const MOST_DAYS_AWAY: usize = 14;

pub(super) struct Model<'d, 't, 'a> {
    pub draft: &'d Draft<'t, 'a>,
    pub timeline: &'t Timeline<'a>,
    pub setting: &'d Setting<'d>,
    pub ways: Ways<'d, 'a>,
    stages: Stages<'d, 't, 'a>,
    pub frames: Vec<Frame>,
    /// The journeys that last through a night, each with the index of its day.
    pub night_journeys: Vec<(usize, &'t Entry<'a>)>,
    musts: HashSet<&'a Id>,
}

impl<'d, 't: 'd, 'a> Model<'d, 't, 'a> {
    pub fn new(draft: &'d Draft<'t, 'a>, setting: &'d Setting<'d>) -> Self {
        let timeline = draft.timeline;
        let nights = timeline.days.iter().enumerate().flat_map(|(index, day)| {
            day.happening().filter(|entry| is_overnight(entry, day.day.date)).map(move |entry| (index, entry))
        });
        let mut model = Self {
            draft,
            timeline,
            setting,
            ways: Ways::new(timeline, setting.map),
            stages: Stages::new(draft),
            frames: vec![Frame::default(); draft.days.len()],
            night_journeys: nights.collect(),
            musts: musts(timeline).iter().map(|it| &it.id).collect(),
        };
        (0..draft.days.len()).for_each(|day| model.settle_frame(day));
        model
    }

    pub fn daily(&self) -> Option<&'a Daily> {
        self.timeline.trip.request.as_ref()?.daily.as_ref()
    }

    fn slot(&self, index: usize, day: usize) -> Option<Slot> {
        let unit = &self.draft.units[index];
        let stages = self.stages.allowed(index, day);
        let lists_it =
            |other: &Unit<'_, '_>| other.subject.id().is_some() && other.subject.key() == unit.subject.key();
        let is_shut_out =
            self.frames[day].is_left_alone || stages == 0 || self.draft.units_of(day).any(lists_it);
        let bounds = (day == unit.day || !is_shut_out).then(|| self.bounds(unit, day))?;
        let slot = Slot { day, length: bounds.length, windows: bounds.windows(), stages };
        (day == unit.day || !slot.windows.is_empty()).then_some(slot)
    }

    /// The other days that could take a unit, the nearest first.
    pub fn other_slots(&self, index: usize) -> impl Iterator<Item = Slot> {
        let unit = &self.draft.units[index];
        let reach = if unit.freedom == Freedom::Free { MOST_DAYS_AWAY } else { 0 };
        let days = (1..=reach).flat_map(|away| [Some(unit.day + away), unit.day.checked_sub(away)]).flatten();
        days.filter(|day| *day < self.frames.len()).filter_map(move |day| self.slot(index, day))
    }

    /// A meal is given up only if its place is shut.
    pub fn can_be_spared(&self, unit: &Unit<'_, 'a>) -> bool {
        unit.freedom == Freedom::Free
            && !unit.stops().iter().any(|stop| self.musts.contains(&stop.id))
            && (!unit.is_a_meal() || self.bounds(unit, unit.day).windows().is_empty())
    }

    fn visit(&self, index: usize) -> Visit {
        let unit = &self.draft.units[index];
        let own = self.slot(index, unit.day).unwrap_or_default();
        let mut start = self.planned_start(index, own.length, unit.day);
        // Whoever arrives early by the draft's route waits for the doors to open.
        if let Some(time) = start.filter(|_| !unit.is_timed() && !unit.links.is_empty()) {
            start = oitin_solver::first_start(&own.windows, time).or(start);
        }
        let usual = || Meal::of(unit).filter(|_| unit.listed_on.is_none())?.usual_time();
        let start = start.or_else(usual);
        let is_in_the_plan = self.draft.days[unit.day].swapped_with.is_some() == unit.is_wished();
        let mut load = match unit.subject.leg().filter(|_| !is_confirmed(unit.subject)) {
            Some(leg) => self.load(leg.route.mode, self.timeline.catalogue.km(leg), own.length),
            None => Load::default(),
        };
        if self.daily().is_some_and(|daily| daily.stops.is_some())
            && !(unit.is_barrier && unit.length == Some(0))
        {
            load.visits = least_sights(self.timeline, unit.subject) as u32;
        }
        Visit {
            slots: [own].into_iter().chain(self.other_slots(index)).collect(),
            party: unit.party.bits(),
            is_ranked: unit.is_barrier || unit.is_placed || is_in_the_plan,
            start,
            end: unit.end.filter(|_| unit.start.is_some()),
            is_barrier: unit.is_barrier,
            may_drop: self.setting.wishes.drop && self.can_be_spared(unit),
            trades: Meal::of(unit).map(|meal| meal as u8),
            load,
        }
    }

    /// Asks the solver. Also returns the unit of each visit.
    fn ask<T>(&self, ask: fn(&Problem<'_>) -> T) -> (Vec<usize>, T) {
        let days = self.draft.days.iter().zip(&self.frames).filter(|(_, frame)| !frame.is_left_alone);
        let units: Vec<usize> = days.flat_map(|(day, _)| &day.units).copied().collect();
        let answer = ask(&Problem {
            visits: units.iter().map(|unit| self.visit(*unit)).collect(),
            limits: vec![self.limits(); self.frames.len()],
            way: &|day, from, to| self.way(day, units[from], units[to]),
            travel_first: self.setting.wishes.shortest,
            round_to: 5,
            work: self.setting.work * (900 + units.len().max(100) as u64) / 1000,
        });
        (units, answer)
    }

    /// The days in the order that the wishes gave them, with their times as they are.
    fn as_it_is(&self) -> (Vec<usize>, Answer) {
        let place = |(day, drafted): (usize, &super::draft::DraftDay<'_, '_>)| {
            let units = drafted.units.iter().filter(|_| !self.is_left_alone(day));
            let placed = |visit: &usize| {
                let unit = &self.draft.units[*visit];
                let length = self.bounds(unit, day).length;
                let start = self.planned_start(*visit, length, day).unwrap_or_default();
                Placed { visit: *visit, start, end: unit.end.unwrap_or(start + length) }
            };
            units.map(placed).collect()
        };
        let days = self.draft.days.iter().enumerate().map(place).collect();
        let plan = Plan { days, cost: Cost::default(), is_optimal: false };
        ((0..self.draft.units.len()).collect(), Answer::Plan(plan))
    }

    /// Whether a stop that was on no day gets its time written. Among timed stops it would otherwise have no certain one.
    pub fn gives_a_time(&self, unit: &Unit<'_, '_>, day: usize) -> bool {
        let is_timed = |other: &Unit<'_, '_>| other.is_timed() && !other.is_bed();
        unit.start.is_some() || (!self.setting.wishes.as_is && self.draft.units_of(day).any(is_timed))
    }

    pub fn solve(&self) -> (Vec<usize>, Answer) {
        if self.setting.wishes.as_is {
            return self.as_it_is();
        }
        let is_too_long =
            |day: usize| !self.is_left_alone(day) && self.draft.days[day].units.len() >= MOST_VISITS_A_DAY;
        if (0..self.frames.len()).any(is_too_long) {
            return (Vec::new(), Answer::GaveUp);
        }
        self.ask(oitin_solver::solve)
    }

    /// The units that make an impossible trip so.
    pub fn conflict(&self) -> Vec<usize> {
        let (units, visits) = self.ask(oitin_solver::conflict);
        visits.into_iter().map(|visit| units[visit]).collect()
    }

    /// Takes our own guesses out of the days of a conflict. False if they had none.
    pub fn relax(&mut self, units: &[usize]) -> bool {
        let days = units.iter().map(|unit| self.draft.units[*unit].day);
        let guessed: Vec<usize> = days.filter(|day| self.frames[*day].ease > 0).collect();
        guessed.iter().for_each(|day| self.frame(*day, 0));
        !guessed.is_empty()
    }

    /// Leaves the day of a conflict as it is, if that lies only between fixed things which the rules let pass.
    pub fn leave_alone(&mut self, units: &[usize]) -> bool {
        let units = || units.iter().map(|unit| &self.draft.units[*unit]);
        let is_accepted = |unit: &Unit<'_, '_>| {
            let day = &self.draft.days[unit.day];
            let entries = self.timeline.days[unit.day].entries.iter();
            let mut spans = entries.flat_map(|it| [it.span(), it.locate(Key::Arr), it.locate(Key::Dep)]);
            let is_faulted = spans.any(|span| self.setting.errors.iter().any(|error| error.overlaps(span)));
            (unit.has_fixed_time() || unit.is_barrier) && day.units == day.listed && !is_faulted
        };
        let are_accepted = units().next().is_some() && units().all(is_accepted);
        units().filter(|_| are_accepted).for_each(|unit| self.frames[unit.day].is_left_alone = true);
        are_accepted
    }

    pub fn is_left_alone(&self, day: usize) -> bool {
        self.frames[day].is_left_alone
    }
}
