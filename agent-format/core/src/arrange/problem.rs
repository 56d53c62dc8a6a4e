//! The draft as a problem of integers.

use std::collections::HashSet;

use oitin_solver::{Answer, Cost, Load, Minutes, Outing, Placed, Plan, Prices, Problem, Slot, Visit};

use super::{Leaning, Setting};

use super::draft::Draft;
use super::frame::Frame;
use super::remarks::is_named_in;
use super::services::Services;
use super::stages::Stages;
use super::unit::{Freedom, Unit};
use super::ways::Ways;
use crate::model::{Daily, Id, Key, Stop, Zone};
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
    pub services: Services<'d>,
    pub stages: Stages<'d, 't, 'a>,
    pub frames: Vec<Frame>,
    /// The journeys that last through a night, each with the index of its day.
    pub night_journeys: Vec<(usize, &'t Entry<'a>)>,
    /// Whether the order counts for more than all else, as a wish about it was not met otherwise.
    pub insists: bool,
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
            services: Services::default(),
            stages: Stages::new(draft),
            frames: vec![Frame::default(); draft.days.len()],
            night_journeys: nights.collect(),
            insists: false,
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
        let lists_it = |other: &Unit<'_, '_>| {
            !unit.is_barrier && other.subject.id().is_some() && other.subject.key() == unit.subject.key()
        };
        let is_ruled_out = || matches!(self.setting.leaning, Leaning::Against(moves) if moves.contains(&(unit.id(), self.draft.date(day))));
        // A stop that moves to another zone is given its own, which would hold on its other days too.
        let needs_its_zone = |stop: &&'a Stop| {
            self.new_zone(unit, stop, day).is_some() && self.timeline.catalogue.listings(stop).len() > 1
        };
        let is_shut_out = self.frames[day].is_left_alone
            || stages == 0
            || self.draft.units_of(day).any(lists_it)
            || is_ruled_out()
            || unit.stops().iter().any(needs_its_zone);
        let bounds = (day == unit.day || !is_shut_out).then(|| self.bounds(unit, day))?;
        let slot =
            Slot { day, length: bounds.length, windows: bounds.windows(), safe: bounds.safe(unit), stages };
        (day == unit.day || !slot.windows.is_empty()).then_some(slot)
    }

    /// The zone that a unit's stop had, if it would have another on this day.
    pub fn new_zone(&self, unit: &Unit<'_, 'a>, stop: &'a Stop, day: usize) -> Option<&'a Zone> {
        let [old, new] =
            [unit.listed_on?, day].map(|day| self.timeline.catalogue.zone(self.timeline.days[day].day, stop));
        old.filter(|_| old != new)
    }

    /// The other days that could take a unit, the nearest first.
    pub fn other_slots(&self, index: usize) -> impl Iterator<Item = Slot> {
        let unit = &self.draft.units[index];
        let reach = if unit.can_change_day() { MOST_DAYS_AWAY } else { 0 };
        let days = (1..=reach).flat_map(|away| [Some(unit.day + away), unit.day.checked_sub(away)]).flatten();
        days.filter(|day| *day < self.frames.len()).filter_map(move |day| self.slot(index, day))
    }

    /// A meal is given up only if its place is shut.
    pub fn can_be_spared(&self, unit: &Unit<'_, 'a>) -> bool {
        unit.freedom == Freedom::Free
            && !unit.is_barrier
            && !unit.stops().iter().any(|stop| self.musts.contains(&stop.id))
            && (!unit.is_a_meal() || self.bounds(unit, unit.day).windows().is_empty())
    }

    pub fn visit(&self, index: usize) -> Visit {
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
        if let Some(meal) = Meal::of(unit).and_then(|meal| load.meals.get_mut(meal as usize)) {
            *meal = 1;
        }
        Visit {
            slots: [own].into_iter().chain(self.other_slots(index)).collect(),
            party: unit.party.bits(),
            is_ranked: unit.is_barrier || unit.is_placed || is_in_the_plan,
            start,
            end: unit.end.filter(|_| unit.start.is_some()),
            is_barrier: unit.divides_its_day(),
            may_drop: self.setting.wishes.drop && self.can_be_spared(unit),
            // Of two dinners on one evening, the one that came is the one to go back.
            is_wished: unit.is_wished() && !unit.is_a_meal(),
            is_the_theme: self.timeline.days[unit.day]
                .day
                .note
                .as_ref()
                .is_some_and(|note| !unit.is_wished() && is_named_in(unit, note)),
            outing: None,
            load,
        }
    }

    /// The members of an outing can go only where all of them can.
    fn visits(&self, units: &[usize]) -> Vec<Visit> {
        let mut visits: Vec<Visit> = units.iter().map(|unit| self.visit(*unit)).collect();
        let part = |unit: &usize| self.draft.units[*unit].outing;
        let mut first = 0;
        for run in units.chunk_by(|a, b| part(a).zip(part(b)).is_some_and(|(a, b)| a.first == b.first)) {
            let (last, members) = (first + run.len() - 1, &mut visits[first..first + run.len()]);
            let mut days: Vec<usize> = members[0].slots.iter().map(|slot| slot.day).collect();
            days.retain(|day| members.iter().all(|it| it.slots.iter().any(|slot| slot.day == *day)));
            for (visit, unit) in members.iter_mut().zip(run) {
                visit.slots.retain(|slot| days.contains(&slot.day));
                visit.outing = part(unit).map(|it| Outing { first, last, rank: it.rank });
            }
            first = last + 1;
        }
        visits
    }

    /// A day has each meal once, or as often as its draft and the traveller's wishes have it.
    pub fn most_meals(&self, day: usize) -> [u8; 3] {
        let drafted = &self.draft.days[day];
        let put = drafted
            .units
            .iter()
            .filter(|it| self.draft.units[**it].is_wished() && drafted.swapped_with.is_none());
        let meals = drafted.listed.iter().chain(put).filter_map(|unit| Meal::of(&self.draft.units[*unit]));
        [Meal::Breakfast, Meal::Lunch, Meal::Dinner]
            .map(|meal| meals.clone().filter(|it| *it == meal).count().clamp(1, 255) as u8)
    }

    fn may_trade(&self, first: usize, second: usize) -> bool {
        let is_open = |day: usize| {
            let drafted = &self.draft.days[day];
            !self.is_left_alone(day)
                && drafted.swapped_with.is_none()
                && drafted.now.is_none()
                && !self.draft.units_of(day).any(Unit::is_wished)
        };
        // An edit asks for one small thing, and two days that trade places would be a surprise.
        let is_wanted =
            !matches!(self.setting.leaning, Leaning::FewestChanges) && self.setting.wishes.around.is_none();
        is_wanted && is_open(first) && is_open(second) && self.stages.have_one_base([first, second])
    }

    fn prices(&self) -> Prices {
        let usual = Prices::USUAL;
        let prices = match self.setting.leaning {
            Leaning::FewestChanges => Prices { moved: 100 * usual.moved, ..usual },
            Leaning::WholeDays => Prices { traded: 0, moved: 10 * usual.moved, ..usual },
            Leaning::Best | Leaning::Against(_) => usual,
        };
        Prices { reordered: prices.reordered * if self.insists { 100 } else { 1 }, ..prices }
    }

    /// Asks the solver. Also returns the unit of each visit.
    fn ask<T>(&self, ask: fn(&Problem<'_>) -> T) -> (Vec<usize>, T) {
        let days = self.draft.days.iter().zip(&self.frames).filter(|(_, frame)| !frame.is_left_alone);
        let units: Vec<usize> = days.flat_map(|(day, _)| &day.units).copied().collect();
        let answer = ask(&Problem {
            visits: self.visits(&units),
            limits: (0..self.frames.len())
                .map(|day| Load { meals: self.most_meals(day), ..self.limits() })
                .collect(),
            way: &|day, from, to| self.whole_way(day, units[from], units[to]),
            timetables: &|number, free| self.services.arrival(number, free),
            may_trade: &|first, second| self.may_trade(first, second),
            prices: self.prices(),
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
        let plan = Plan { days, trades: Vec::new(), cost: Cost::default(), is_optimal: false };
        ((0..self.draft.units.len()).collect(), Answer::Plan(plan))
    }

    /// Whether a stop that was on no day gets its time written. Among timed stops it would otherwise have no certain one.
    pub fn gives_a_time(&self, unit: &Unit<'_, '_>, day: usize) -> bool {
        let is_timed = |other: &Unit<'_, '_>| other.is_timed() && !other.is_bed();
        unit.start.is_some()
            || self.setting.wishes.fill
            || (!self.setting.wishes.as_is && self.draft.units_of(day).any(is_timed))
    }

    /// The length that such a stop is given, if it has none. Without one, what follows it would seem to start at once.
    pub fn guessed_length(&self, unit: &Unit<'_, 'a>, day: usize) -> Option<Minutes> {
        let needs_one = unit.listed_on.is_none()
            && unit.length.is_none()
            && unit.end.is_none()
            && !self.setting.wishes.as_is;
        (needs_one && unit.subject.dur().is_none()).then(|| self.bounds(unit, day).length)
    }

    pub fn solve(&self) -> (Vec<usize>, Answer) {
        if self.setting.wishes.as_is {
            return self.as_it_is();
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
        self.ways.walk_less() || !guessed.is_empty() || self.services.distrust_the_typical()
    }

    /// Leaves the day of a conflict as it is, if that lies only between fixed things which the rules let pass.
    pub fn leave_alone(&mut self, units: &[usize]) -> bool {
        // The rules know no timetable.
        if !self.last_departures(units).is_empty() {
            return false;
        }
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
