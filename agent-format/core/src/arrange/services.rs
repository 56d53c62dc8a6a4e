//! The ways whose time depends on when they start. Timetables are asked only about the times that a search tries.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};
use oitin_solver::{Minutes, Way};
use rustc_hash::FxHashMap;

use super::problem::Model;
use super::unit::{Freedom, Unit};
use super::{DAY, HOUR, minutes};
use crate::journeys::{Lookup, has_our_min};
use crate::model::{Mode, Stop};
use crate::timeline::Leg;
use crate::words;

/// A timetable is asked for a start every so many minutes. Of two departures within that time the later is not seen, which errs long.
const STEP: Minutes = 10;
const FIRST: Minutes = 3 * HOUR;
/// The starts whose journeys say what a way is likely to take.
const SAMPLES: [Minutes; 2] = [11 * HOUR, FIRST];

/// When a journey sets out, and when it arrives.
type Run = [Minutes; 2];

/// The journeys between two stops on one day.
pub(super) struct Service<'t> {
    lookup: Lookup<'t>,
    date: Date,
    walk: Option<Minutes>,
    steps: Vec<OnceCell<Option<Run>>>,
    /// Those that the draft itself takes, whenever they leave.
    taken: RefCell<Vec<Run>>,
    is_sure: bool,
}

/// A service, and the least time that the trip or the rules allow for it.
pub(super) type Hop<'t> = (Rc<Service<'t>>, Minutes);

/// From the end of one unit to the start of the next.
struct Timed<'t> {
    /// If the first unit is itself a journey by a timetable.
    own: Option<Hop<'t>>,
    after: Minutes,
    link: Option<Rc<Service<'t>>>,
    least: Minutes,
    margin: Minutes,
}

/// A day, the indices of two stops, and a mode.
type Key = (usize, [Option<usize>; 2], Mode);

#[derive(Default)]
pub(super) struct Services<'t> {
    known: RefCell<FxHashMap<Key, Option<Rc<Service<'t>>>>>,
    numbers: RefCell<FxHashMap<([usize; 3], bool), u32>>,
    ways: RefCell<Vec<Timed<'t>>>,
    distrusts_the_typical: Cell<bool>,
}

impl Service<'_> {
    fn ask(&self, start: Minutes) -> Option<Run> {
        let (midnight, Lookup { timetables, passage, zones, .. }) = (DateTime::from(self.date), &self.lookup);
        let start = zones[0]
            .to_zoned_datetime(midnight.checked_add(SignedDuration::from_mins(start.into())).ok()?)
            .ok()?;
        let [leaves, arrives] = timetables.quickest(*passage, &start)?;
        let since_midnight = |side: usize, time| zones[side].to_datetime(time).duration_since(midnight);
        Some([
            minutes(since_midnight(0, leaves)),
            minutes(since_midnight(1, arrives) + SignedDuration::from_secs(59)),
        ])
    }

    fn step(&self, step: Minutes) -> Option<Run> {
        *self.steps.get(step as usize)?.get_or_init(|| self.ask(FIRST + step * STEP))
    }

    pub fn arrival(&self, ready: Minutes) -> Option<Minutes> {
        let step = (ready - FIRST).max(0) / STEP;
        let run =
            self.step(step).and_then(|run| if run[0] >= ready { Some(run) } else { self.step(step + 1) });
        let taken = self.taken.borrow();
        let arrivals = taken.iter().chain(&run).filter(|run| run[0] >= ready).map(|run| run[1]);
        arrivals.chain(self.walk.map(|walk| ready + walk)).min()
    }

    /// Makes sure that the journey from this very minute is seen, so that a plan which holds is not taken for one that fails.
    pub fn note(&self, ready: Minutes) {
        let run = (0..DAY + FIRST).contains(&ready).then(|| self.ask(ready)).flatten();
        self.taken.borrow_mut().extend(run);
    }

    pub fn usual(&self) -> Minutes {
        let run = SAMPLES.into_iter().find_map(|start| self.step((start - FIRST) / STEP));
        run.map(|[leaves, arrives]| arrives - leaves + STEP / 2)
            .into_iter()
            .chain(self.walk)
            .min()
            .unwrap_or(HOUR)
            .max(1)
    }
}

impl Services<'_> {
    pub fn arrival(&self, number: u32, free: Minutes) -> Option<Minutes> {
        let way = &self.ways.borrow()[number as usize];
        let there =
            way.own.as_ref().map_or(Some(free), |(own, least)| Some(own.arrival(free)?.max(free + least)))?;
        let ready = there + way.after;
        let arrival = way.link.as_ref().map_or(Some(ready + way.least), |link| link.arrival(ready))?;
        Some(arrival.max(ready + way.least) + way.margin)
    }

    /// Goes back to estimates where a feed has only a typical week, which proves nothing. False if there is no such way.
    pub fn distrust_the_typical(&self) -> bool {
        self.known.borrow().values().flatten().any(|it| !it.is_sure)
            && !self.distrusts_the_typical.replace(true)
    }
}

impl<'d, 'a> Model<'d, '_, 'a> {
    pub fn service(&self, day: usize, ends: [&'a Stop; 2], mode: Mode) -> Option<Rc<Service<'d>>> {
        let timetables =
            self.setting.timetables.filter(|_| mode.is_public() && !self.setting.wishes.as_is)?;
        let new = || {
            let (day, date) = (self.timeline.days[day].day, self.draft.date(day));
            let lookup = Lookup::new(self.timeline, day, ends, mode, timetables)
                .ok()
                .filter(|it| it.is_joined(date))?;
            Some(Rc::new(Service {
                walk: lookup.walk().map(|it| minutes(it + SignedDuration::from_secs(59))),
                is_sure: timetables.are_sure(lookup.passage, date),
                steps: vec![OnceCell::new(); (DAY / STEP) as usize],
                taken: RefCell::default(),
                lookup,
                date,
            }))
        };
        let known = self
            .services
            .known
            .borrow_mut()
            .entry((day, ends.map(|it| self.timeline.trip.stops.element_offset(it)), mode))
            .or_insert_with(new)
            .clone();
        known.filter(|it| it.is_sure || !self.services.distrusts_the_typical.get())
    }

    pub fn hop_along(&self, day: usize, leg: Leg<'a>) -> Option<Hop<'d>> {
        let service = self.service(day, [leg.from?, leg.to?], leg.route.mode)?;
        let (stated, by_the_rules) = self.ways.least(leg);
        Some((service, stated.filter(|_| !has_our_min(leg.route)).unwrap_or(0).max(by_the_rules)))
    }

    /// For a unit that is a journey with no vehicle named. The solver gives it no length, and the way after it takes its time.
    pub fn own_hop(&self, day: usize, unit: &Unit<'_, 'a>) -> Option<Hop<'d>> {
        let is_open = unit.freedom > Freedom::Fixed && unit.end.is_none() && unit.left_at.is_none();
        self.hop_along(day, unit.subject.leg().filter(|_| is_open)?)
    }

    /// When a unit ends, if it is such a journey.
    pub fn own_arrival(&self, day: usize, unit: &Unit<'_, 'a>, start: Minutes) -> Option<Option<Minutes>> {
        self.own_hop(day, unit).map(|(service, least)| Some(service.arrival(start)?.max(start + least)))
    }

    /// A sentence for each way to or from these units on which nothing goes late in the evening.
    pub fn last_departures(&self, members: &[usize]) -> Vec<String> {
        let mut sentences = Vec::new();
        for (index, unit) in self.draft.units.iter().enumerate() {
            let links = unit.links.iter().filter(|link| {
                unit.left_at.is_none() && [index, link.from].iter().any(|it| members.contains(it))
            });
            let hops =
                links.filter_map(|link| Some((self.hop(unit.day, link.from, index)?, unit.places[0]?)));
            let is_in_it =
                members.contains(&index) || unit.links.iter().any(|link| members.contains(&link.from));
            let own = self.own_hop(unit.day, unit).zip(unit.places[1]).filter(|_| is_in_it);
            for ((service, _), to) in
                hops.chain(own).filter(|((service, _), _)| service.arrival(DAY - HOUR).is_none())
            {
                sentences.push(format!(
                    "For {}, {}",
                    words::plain(&to.name),
                    service.lookup.after_the_last(service.date)
                ));
            }
        }
        sentences
    }

    /// The number by which the solver asks about a way.
    pub fn timetable(
        &self,
        key: [usize; 3],
        own: Option<Hop<'d>>,
        link: Option<Rc<Service<'d>>>,
        [after, least, margin]: [Minutes; 3],
    ) -> Option<u32> {
        if own.is_none() && link.is_none() {
            return None;
        }
        let (mut ways, next) = (self.services.ways.borrow_mut(), self.services.numbers.borrow().len() as u32);
        let number = *self.services.numbers.borrow_mut().entry((key, own.is_some())).or_insert(next);
        let way = Timed { own, after, link, least, margin };
        match ways.get_mut(number as usize) {
            Some(known) => *known = way,
            None => ways.push(way),
        }
        Some(number)
    }

    pub fn arrival(&self, way: Way, free: Minutes) -> Minutes {
        way.arrival(&|number, free| self.services.arrival(number, free), free)
    }

    pub fn last_start(&self, way: Way, due: Minutes) -> Minutes {
        way.last_start(&|number, free| self.services.arrival(number, free), due)
    }
}
