//! What limits the time of a unit on a day.

use std::fmt;
use std::ops::Range;

use jiff::civil::{Date, DateTime};
use oitin_solver::{Minutes, Window};

use super::draft::since_midnight;
use super::times::of_day;
use super::unit::{Freedom, Unit};
use super::{DAY, HOUR, NEVER, clock, minutes};
use crate::diagnostic::wording::listed;
use crate::model::{Category, Day, Status, Stop};
use crate::rules::world::{closed, closed_by_note};
use crate::timeline::intent::{Light, Meal};
use crate::timeline::{Subject, Timeline};
use crate::world::areas;
use crate::world::sun::{Sun, SunTime, noon};

/// How far a meal may move from its time.
const NEAR_ITS_TIME: Minutes = 90;
/// A meal that is late already may be this much later.
const LATE_FOR_A_MEAL: Minutes = 30;
/// Whoever has missed a meal still wants it within an hour from now, unless it is this long overdue.
const MISSED_FOR_GOOD: Minutes = 3 * HOUR;
/// The sun takes about this long to cross the horizon and to be worth the wait.
const BEFORE_THE_SUN: Minutes = 10;
const EVENING: Minutes = 17 * HOUR;
pub(super) const USUAL_DAY: (Minutes, Minutes) = (8 * HOUR, 22 * HOUR);
/// When nearly any sight is open.
const USUAL_HOURS: (Minutes, Minutes) = (10 * HOUR, 17 * HOUR);

impl Meal {
    /// As it is stated, or else by its time, or else by its words.
    pub(super) fn of(unit: &Unit<'_, '_>) -> Option<Self> {
        let is_stated = unit.stops().iter().any(|stop| stop.intent.is_some());
        let meal = unit.meal?;
        // A choice of restaurants has no time of its own, and is the meal of the hour at which the day gets there.
        let reached = unit
            .entry
            .filter(|it| meal == Self::Other && !it.options.is_empty())
            .and_then(|it| it.start.as_ref());
        let reached = reached.map(|it| of_day(it.local().time()));
        Some(match unit.start.or(unit.end).or(reached).filter(|_| !is_stated || meal == Self::Other) {
            Some(..660) => Self::Breakfast,
            Some(..930) => Self::Lunch,
            Some(1050..) => Self::Dinner,
            Some(_) => Self::Other,
            None => meal,
        })
    }

    /// The start to aim at, for one that has none.
    pub(super) fn usual_time(self) -> Option<Minutes> {
        match self {
            Self::Breakfast => Some(8 * HOUR + 30),
            Self::Lunch => Some(12 * HOUR + 30),
            Self::Dinner => Some(19 * HOUR + 30),
            Self::Other => None,
        }
    }

    /// When it may start.
    fn hours(self) -> Option<Window> {
        match self {
            Self::Breakfast => Some(6 * HOUR..=10 * HOUR + 30),
            Self::Lunch => Some(11 * HOUR + 30..=14 * HOUR + 30),
            Self::Dinner => Some(17 * HOUR + 30..=21 * HOUR + 30),
            Self::Other => None,
        }
    }
}

/// Why a unit can start only at some times. It reads after "it".
#[derive(Clone)]
pub(super) enum Reason {
    Open(Vec<Range<Minutes>>),
    /// Whether that is so every week.
    Closed(Date, bool),
    Choices,
    Sun(&'static str, Minutes),
    Daylight(Minutes, Minutes),
    Darkness(Minutes),
    Meal(Window),
    Evening,
    Due(Minutes),
    Fixed(Minutes),
    Day(Minutes, Minutes),
    Arrival(Minutes),
    Now(Minutes),
    Rain,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = |start: &Minutes, end: &Minutes| format!("{}–{}", clock(*start), clock(*end));
        match self {
            Self::Open(spans) => {
                write!(f, "is open {}", listed(spans.iter().map(|it| span(&it.start, &it.end)), "and"))
            }
            Self::Closed(date, true) => write!(f, "is closed on {}s", date.strftime("%A")),
            Self::Closed(date, false) => write!(f, "is closed on {}", date.strftime("%-d %B")),
            Self::Choices => write!(f, "needs one of its places to be open"),
            Self::Sun(event, time) => write!(f, "is for the {event} at {}", clock(*time)),
            Self::Daylight(dawn, dusk) => write!(f, "needs daylight, {}", span(dawn, dusk)),
            Self::Darkness(dusk) => write!(f, "needs the dark, from {}", clock(*dusk)),
            Self::Meal(times) => write!(f, "is a meal for {}", span(times.start(), times.end())),
            Self::Now(time) => write!(f, "cannot begin before {}", clock(*time)),
            Self::Rain => write!(f, "is outdoors, and it rains"),
            Self::Evening => write!(f, "is for the evening"),
            Self::Due(time) if *time < 0 => write!(f, "is due before that day"),
            Self::Due(time) => write!(f, "is due by {}", clock(*time)),
            Self::Fixed(time) => write!(f, "is fixed at {}", clock(*time)),
            Self::Day(start, end) => write!(f, "must fit into a day of {}", span(start, end)),
            Self::Arrival(time) => write!(f, "must wait for the arrival at {}", clock(*time)),
        }
    }
}

pub(super) struct Bound {
    pub reason: Reason,
    pub starts: Vec<Window>,
}

/// The bounds of a unit on one day.
pub(super) struct Bounds {
    pub length: Minutes,
    pub all: Vec<Bound>,
    /// Whether the sun or its own hours set its time, which may then lie outside the usual day.
    pub is_out_of_hours: bool,
}

pub(super) fn both(first: &[Window], second: &[Window]) -> Vec<Window> {
    let overlap = |a: &Window, b: &Window| *a.start().max(b.start())..=*a.end().min(b.end());
    first.iter().flat_map(|a| second.iter().map(move |b| overlap(a, b))).filter(|it| !it.is_empty()).collect()
}

fn either(mut windows: Vec<Window>) -> Vec<Window> {
    windows.sort_by_key(|window| *window.start());
    windows.dedup_by(|next, last| {
        let overlaps = next.start() <= last.end();
        if overlaps {
            *last = *last.start()..=*last.end().max(next.end());
        }
        overlaps
    });
    windows
}

/// To five minutes, as the sun's times are no better and plans are written so.
fn round_up(time: Minutes) -> Minutes {
    (time + 4).div_euclid(5) * 5
}

impl Bounds {
    /// `length` is what it takes. `is_lenient` lets a meal or an evening out with no stated time be at any time.
    pub fn of<'a>(
        timeline: &Timeline<'a>,
        unit: &Unit<'_, 'a>,
        day: usize,
        length: Minutes,
        is_lenient: bool,
    ) -> Self {
        let mut bounds = Self { length, all: Vec::new(), is_out_of_hours: false };
        let is_its_own_day = unit.listed_on == Some(day);
        let day = timeline.days[day].day;
        if let Some(time) = unit.left_at {
            bounds.add(Reason::Fixed(time), time..=time);
        }
        if unit.freedom == Freedom::Untouched || unit.left_at.is_some() {
            return bounds;
        }
        if let Some(time) = unit.start.or(unit.end.map(|end| end - length)).filter(|_| unit.has_fixed_time())
        {
            bounds.add(Reason::Fixed(unit.start.or(unit.end).unwrap_or(time)), time..=time);
        }
        match unit.subject {
            Subject::Stop(stop) if !unit.is_bed() && stop.status != Some(Status::Done) => {
                bounds.of_stop(timeline, unit, stop, day)
            }
            Subject::Flex(_) => bounds.of_choice(timeline, unit, day, is_its_own_day, is_lenient),
            _ => {}
        }
        if !is_its_own_day {
            let shut = unit.asides.iter().filter_map(|stop| hours(timeline, stop, day, 0));
            bounds.all.extend(shut.filter(|bound| bound.starts.is_empty()));
        }
        let usual = [USUAL_DAY.0..=USUAL_DAY.1 - unit.length.unwrap_or(HOUR)];
        bounds.is_out_of_hours |=
            !unit.is_barrier && !bounds.windows().is_empty() && both(&bounds.windows(), &usual).is_empty();
        if !unit.has_fixed_time() && !bounds.is_out_of_hours && (unit.is_timed() || !is_lenient) {
            bounds.of_habit(timeline, unit, unit.now.filter(|_| is_its_own_day));
        }
        bounds
    }

    /// For a sight with a stated time and no known hours: the starts at which it is very likely open.
    pub fn safe(&self, unit: &Unit<'_, '_>) -> Option<Window> {
        let has_doors = |stop: &Stop| {
            stop.hours.is_none()
                && matches!(stop.cat, Some(Category::Attraction | Category::Shopping | Category::Activity))
        };
        let start =
            unit.start.filter(|_| unit.subject.stop().is_some_and(has_doors) && !self.is_out_of_hours)?;
        Some(start.min(USUAL_HOURS.0)..=start.max(USUAL_HOURS.1 - self.length))
    }

    /// Whether it must wait for something that the timeline would not wait for.
    pub fn has_its_hour(&self) -> bool {
        self.all.iter().any(|it| {
            matches!(it.reason, Reason::Sun(..) | Reason::Darkness(_) | Reason::Meal(_) | Reason::Evening)
        })
    }

    pub fn add(&mut self, reason: Reason, starts: Window) {
        self.all.push(Bound { reason, starts: Vec::from_iter((!starts.is_empty()).then_some(starts)) });
    }

    pub fn windows(&self) -> Vec<Window> {
        self.all.iter().fold(vec![-DAY..=NEVER], |windows, bound| both(&windows, &bound.starts))
    }

    fn of_stop<'a>(&mut self, timeline: &Timeline<'a>, unit: &Unit<'_, 'a>, stop: &'a Stop, day: &'a Day) {
        if !unit.ignores_the_sun && !unit.has_fixed_time() {
            self.of_the_sun(timeline, unit, stop, day);
        }
        // Early tours and late events are sold for times outside the public hours.
        let is_sold = unit.subject.is_booked() && unit.start.is_some();
        let binds = |bound: &Bound| !is_sold || matches!(bound.reason, Reason::Closed(..));
        let open =
            hours(timeline, stop, day, self.length).filter(|bound| !unit.ignores_hours && binds(bound));
        self.all.splice(..0, open);
        if let Some((due, date)) = stop.due.as_ref().and_then(|due| Some((due, due.date()?))) {
            let due = minutes(date.to_datetime(due.time()).duration_since(day.date.into()));
            // A task that is overdue on its own day is not made impossible by that.
            if due < 2 * DAY && !unit.has_fixed_time() && date >= unit.date(timeline) {
                self.add(Reason::Due(due), -DAY..=due - self.length);
            }
        }
    }

    /// On its own day one option that can be taken is enough. It goes to another only if all can be.
    fn of_choice<'a>(
        &mut self,
        timeline: &Timeline<'a>,
        unit: &Unit<'_, 'a>,
        day: &'a Day,
        is_its_own_day: bool,
        is_lenient: bool,
    ) {
        let options =
            unit.entry.iter().flat_map(|entry| &entry.options).filter(|it| !it.subject.is_called_off());
        let mut last_start = NEVER;
        let starts = options.map(|option| {
            let length = timeline.catalogue.shortest(option.subject).map_or(self.length, minutes);
            let [start, end] = [&option.start, &option.end]
                .map(|time| time.as_ref().filter(|it| it.is_stated()).map(|it| since_midnight(day.date, it)));
            let stated = start.or(end.map(|end| end - length)).map_or(-DAY..=NEVER, |time| time..=time);
            let stop = option
                .subject
                .stop()
                .filter(|_| !(unit.ignores_hours || (option.subject.is_booked() && start.is_some())));
            let open = stop.and_then(|it| hours(timeline, it, day, length));
            // No option that could be taken is lost by getting there too late.
            let reached = unit.entry.and_then(|it| it.start.as_ref()).map(|it| since_midnight(day.date, it));
            let last = open
                .as_ref()
                .and_then(|it| Some(*it.starts.last()?.end()))
                .filter(|last| reached <= Some(*last) && start.is_none());
            last_start = last_start.min(last.filter(|_| reached.is_some() || !is_lenient).unwrap_or(NEVER));
            (length, open.map_or(vec![stated.clone()], |open| both(&open.starts, &[stated])))
        });
        let mut options: Vec<(Minutes, Vec<Window>)> = starts.collect();
        let quickest =
            options.iter().filter(|(_, starts)| !starts.is_empty()).map(|(length, _)| *length).min();
        let starts_within = |most: Option<Minutes>| {
            either(
                options
                    .iter()
                    .filter(|(length, _)| Some(*length) <= most)
                    .flat_map(|it| it.1.clone())
                    .collect(),
            )
        };
        // If the quickest is shut for some of the time, another must be allowed for.
        let longest = options.iter().map(|(length, _)| *length).max();
        let allowed =
            if is_lenient || starts_within(quickest) == starts_within(longest) { quickest } else { longest };
        let starts = match is_its_own_day {
            true => Some(both(&starts_within(allowed), &[-DAY..=last_start]))
                .filter(|it| !it.is_empty())
                .unwrap_or(starts_within(allowed)),
            false => options.drain(..).map(|it| it.1).reduce(|all, own| both(&all, &own)).unwrap_or_default(),
        };
        self.length = self.length.max(allowed.unwrap_or(0));
        self.all.push(Bound { reason: Reason::Choices, starts });
        let is_outdoors =
            |stop: &&Stop| timeline.catalogue.intent(stop).light.is_some() && !unit.ignores_the_sun;
        for stop in unit.stops().into_iter().filter(is_outdoors).filter(|_| !is_lenient) {
            self.of_the_sun(timeline, unit, stop, day);
        }
    }

    fn of_habit(&mut self, timeline: &Timeline<'_>, unit: &Unit<'_, '_>, now: Option<Minutes>) {
        let stated = unit.start.or(unit.end.map(|end| end - self.length));
        let is_for_the_evening = |stop: &Stop| {
            timeline.catalogue.intent(stop).is_for_the_evening
                || (stop.cat == Some(Category::Drink) && stated.is_some())
        };
        if let Some(meal) = Meal::of(unit) {
            let usual = meal.hours().unwrap_or(-DAY..=NEVER);
            let near = stated.map(|time| {
                (time - NEAR_ITS_TIME).max(time.min(*usual.start()))
                    ..=(time + NEAR_ITS_TIME).min((time + LATE_FOR_A_MEAL).max(*usual.end()))
            });
            // A place that is shut near that time can still serve the same meal.
            let is_open = |near: &Window| {
                meal.hours().is_none() || !both(&self.windows(), std::slice::from_ref(near)).is_empty()
            };
            if let Some(times) = near.filter(is_open).or(meal.hours()) {
                let overdue = now.zip(stated).map(|(now, time)| (now + HOUR).min(time + MISSED_FOR_GOOD));
                let times = *times.start()..=overdue.unwrap_or(-DAY).max(*times.end());
                self.add(Reason::Meal(times.clone()), times);
            }
        } else if unit.subject.stop().is_some_and(is_for_the_evening) && !unit.is_barrier {
            let evening = [EVENING..=NEVER];
            if stated.is_none_or(|time| time >= EVENING) && !both(&self.windows(), &evening).is_empty() {
                self.add(Reason::Evening, EVENING..=NEVER);
            }
        }
    }

    fn of_the_sun<'a>(
        &mut self,
        timeline: &Timeline<'a>,
        unit: &Unit<'_, 'a>,
        stop: &'a Stop,
        day: &'a Day,
    ) -> Option<()> {
        let position = timeline.catalogue.disc(stop)?.middle;
        let zone = || areas::local_zone(position, timeline.catalogue.zone(day, stop), noon(day.date));
        let at = |event: fn(&Sun) -> Option<SunTime>| {
            let time = event(&Sun::new(position, &zone()?, day.date)?)?;
            Some(minutes(time.local.duration_since(day.date.into())))
        };
        let light = timeline.catalogue.intent(stop).light?;
        if let Light::Sunset | Light::Sunrise = light {
            let (name, time) =
                if light == Light::Sunset { ("sunset", at(Sun::set)?) } else { ("sunrise", at(Sun::rise)?) };
            // A night climb ends with the next morning's sunrise.
            if light == Light::Sunrise && unit.start.is_some_and(|start| start >= 20 * HOUR) {
                return None;
            }
            let last = round_up(time - BEFORE_THE_SUN - 4);
            let max = timeline
                .catalogue
                .dur(unit.subject)
                .and_then(|dur| dur.max)
                .map(|max| minutes(max.duration()));
            let longest = unit.start.zip(unit.end).map(|(start, end)| end - start).or(max);
            let longest = longest.unwrap_or(self.length + self.length.max(HOUR));
            // Whoever comes early stays until the sun has crossed the horizon.
            let early = unit.start.filter(|start| (time - longest..=time - BEFORE_THE_SUN).contains(start));
            self.length = self.length.max(early.map_or(2 * BEFORE_THE_SUN, |start| time - start));
            self.add(
                Reason::Sun(name, time),
                early.unwrap_or(NEVER).min(round_up(time - self.length))..=last.max(early.unwrap_or(last)),
            );
            self.is_out_of_hours = true;
        } else if let Light::Dusk | Light::Night = light {
            let dusk = round_up(at(Sun::nightfall).or_else(|| at(Sun::dusk))?);
            let is_in_the_dark = |start: &Minutes| *start + self.length > dusk || *start < 4 * HOUR;
            let first = unit.start.filter(is_in_the_dark).map_or(dusk, |start| start.min(dusk));
            self.add(Reason::Darkness(dusk), first..=DAY + 3 * HOUR);
            self.is_out_of_hours = true;
        } else {
            let (dawn, dusk) = (at(Sun::dawn)?, at(Sun::dusk)?);
            // Setting out before dawn is a choice, if the light comes on the way.
            let first =
                unit.start.filter(|start| start + self.length > dawn).unwrap_or(NEVER).min(round_up(dawn));
            let last = round_up(dusk - self.length - 4)
                .max(unit.start.filter(|it| it + self.length <= dusk).unwrap_or(-DAY));
            self.add(Reason::Daylight(dawn, dusk), first..=last);
        }
        Some(())
    }
}

/// When a visit of this length lies wholly inside a stop's hours. `None` if they set no limit.
fn hours<'a>(timeline: &Timeline<'a>, stop: &'a Stop, day: &'a Day, length: Minutes) -> Option<Bound> {
    if timeline.catalogue.intent(stop).is_from_outside {
        return None;
    }
    let shut = closed_by_note::closed_weekdays(stop.note.as_deref().unwrap_or_default(), &stop.name);
    if shut.contains(&day.date.weekday()) && !closed::opens_for_a_holiday(timeline, day, stop) {
        return Some(Bound { reason: Reason::Closed(day.date, true), starts: Vec::new() });
    }
    let hours = timeline.catalogue.local_hours(day, stop).filter(|hours| !hours.are_only_days_off())?;
    let open = crate::timeline::walk::of_the_day(&hours.open_around(day.date)?, day.date);
    if open.is_empty() {
        let a_week_on = day.date.saturating_add(jiff::SignedDuration::from_hours(7 * 24));
        let is_weekly = hours.holiday_on(day.date).is_none() && closed::open_on(hours, a_week_on).is_empty();
        return Some(Bound { reason: Reason::Closed(day.date, is_weekly), starts: Vec::new() });
    }
    let at = |time: DateTime| minutes(time.duration_since(day.date.into()));
    let spans: Vec<Range<Minutes>> = open.iter().map(|span| at(span.start)..at(span.end)).collect();
    let starts =
        spans.iter().map(|span| span.start..=span.end - length.max(1)).filter(|it| !it.is_empty()).collect();
    Some(Bound { reason: Reason::Open(spans), starts })
}
