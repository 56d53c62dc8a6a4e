//! Putting a trip's ideas onto its days. What the days have stays as it is.

use std::collections::HashSet;

use oitin_solver::fill::{Call, Effort, Idea, OpenDay, WishList};
use oitin_solver::{Cost, Load, Minutes, Placed, Plan, Prices, Way, Window};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::bounds::both;
use super::draft::Draft;
use super::ideas::{self, Part};
use super::problem::Model;
use super::report::{Change, ChangeKind};
use super::unit::{Link, Unit};
use super::{DAY, HOUR, NEVER, Setting, Solution, rewrite, wishes};
use crate::diagnostic::Notices;
use crate::model::{Category, CostBasis, Money, Stop};
use crate::rules::policy::asked::daily::least_sights;
use crate::rules::policy::asked::{places, ruled_out};
use crate::timeline::intent::Meal;
use crate::timeline::limits::Sum;
use crate::timeline::{Commitment, Costs, Subject, Timeline};
use crate::words;

const MOST_IDEAS: usize = 2000;
/// An idea is tried on no more days, so that the work grows only with the list.
const MOST_DAYS: usize = 14;
/// Unless the request says otherwise, sights lie between these hours, and a day has no more than this.
const HOURS_FOR_SIGHTS: (Minutes, Minutes) = (9 * HOUR + 30, 18 * HOUR + 30);
const HUMANE_SIGHTS: u32 = 6;
const HUMANE_EFFORT: Effort = Effort { minutes: 6 * HOUR + 30, cafes: 1, bars: 1 };
/// The time to find the door and get one's bearings, at that pace. What is over a round five minutes is taken off again.
const SETTLING_IN: Minutes = 7;
/// When a place with doors and no known hours is likely to be open: at that pace, and at any other.
const LIKELY_OPEN: [(Minutes, Minutes); 2] = [(10 * HOUR, 17 * HOUR), (9 * HOUR, 18 * HOUR)];
const LUNCH_BREAK: (Window, Minutes) = (11 * HOUR + 45..=13 * HOUR + 45, HOUR);
/// Whoever stays this long over midday eats there.
const WITH_LUNCH: Minutes = 4 * HOUR;
/// What is left of a budget, in the units of the solver.
const WHOLE_BUDGET: u64 = 1_000_000;

fn left(stop: &Stop, why: &str) -> Change {
    Change::following(ChangeKind::Left, &stop.id, format!("{}: {why}", words::plain(&stop.name)))
}

/// The stops on no day that could go on one. The others are told, unless they are no ideas at all.
fn ideas_of<'a>(timeline: &Timeline<'a>, setting: &Setting<'_>, told: &mut Vec<Change>) -> Vec<&'a Stop> {
    let mut ideas = Vec::new();
    let ends: HashSet<_> = timeline
        .entries()
        .filter_map(|(_, it)| it.subject.leg())
        .flat_map(|it| [&it.route.from, &it.route.to])
        .collect();
    for stop in timeline
        .trip
        .stops
        .iter()
        .filter(|it| timeline.catalogue.listings(it).is_empty() && !ends.contains(&it.id))
    {
        let (subject, is_dated) =
            (Subject::Stop(stop), stop.arr.as_ref().is_some_and(|it| it.date().is_some()));
        let is_a_base =
            stop.is_accommodation() || stop.cat == Some(Category::Transport) || stop.code.is_some();
        let is_put = setting.wishes.put.iter().any(|it| it.id == stop.id.as_str());
        if is_a_base || is_put || matches!(subject.commitment(), Commitment::CalledOff | Commitment::Done) {
        } else if setting.wishes.in_doubt.iter().any(|id| id == stop.id.as_str()) {
            told.push(left(stop, "the map leaves it in doubt"));
        } else if subject.is_promised() && !is_dated {
            told.push(left(stop, "it is booked or fixed, and does not say for which date"));
        } else if let Some(why) = ruled_out(timeline, stop) {
            told.push(left(stop, &why));
        } else {
            ideas.push(stop);
        }
    }
    ideas
}

/// A day sets out from its bed and comes back to it, even if it lists nothing, or only the arrival there.
fn add_beds(draft: &mut Draft<'_, '_>) {
    let timeline = draft.timeline;
    let beds: Vec<&Stop> = timeline
        .trip
        .stops
        .iter()
        .filter(|it| it.is_accommodation() && !Subject::Stop(it).is_called_off())
        .collect();
    let only_bed = beds
        .first()
        .copied()
        .filter(|it| beds.len() == 1 && it.arr.iter().chain(&it.dep).all(|it| it.date().is_none()));
    for (day, timed) in timeline
        .days
        .iter()
        .enumerate()
        .filter(|(day, _)| !draft.days[*day].is_left_alone)
        .collect::<Vec<_>>()
    {
        let (first, last) =
            (draft.units_of(day).next().map(|it| it.places[0]), draft.units_of(day).next_back());
        let (bed, count) = match last {
            None => (timed.beds().next().or(only_bed), 2),
            Some(last) => (last.subject.stop(), usize::from(last.is_bed() && first != Some(last.places[0]))),
        };
        for bed in bed.into_iter().cycle().take(count) {
            let links = draft.days[day]
                .units
                .last()
                .map(|from| Link { from: *from, ride: None })
                .into_iter()
                .collect();
            draft.days[day].units.push(draft.units.len());
            draft.days[day].listed.push(draft.units.len());
            draft.units.push(Unit {
                links,
                ..Unit::unlisted(Some(bed), day, timeline.catalogue.party(Subject::Stop(bed)))
            });
        }
    }
}

/// The part of what is left of the tightest budget that a stop would take.
fn share_of_the_budget(timeline: &Timeline<'_>, stop: &Stop) -> u64 {
    let (trip, mut own) = (timeline.trip, Costs::default());
    let Some(cost) = &stop.cost else { return 0 };
    let heads =
        if cost.per == Some(CostBasis::Person) { timeline.catalogue.heads(Subject::Stop(stop)) } else { 1 };
    let Money { amount, currency } = trip.money(cost.amt, cost.cur);
    own.add_money(Money::new(amount.saturating_mul(heads.into()), currency));
    let share = |budget: Money| {
        let [spent, own] =
            [&timeline.costs, &own].map(|it| Sum::of(trip, &[it], budget.currency).money.amount);
        let share = own
            .checked_div((budget.amount - spent).max(Decimal::ZERO))
            .map(|it| it.saturating_mul(WHOLE_BUDGET.into()));
        share
            .and_then(|it| it.ceil().to_u64())
            .unwrap_or(if own.is_zero() { 0 } else { u64::MAX })
            .min(2 * WHOLE_BUDGET)
    };
    let budgets = trip.budget.iter().chain(trip.request.as_ref().and_then(|it| it.budget.as_ref()));
    budgets.map(|it| share(trip.money(it.amt, it.cur))).max().unwrap_or(0)
}

impl<'a> Model<'_, '_, 'a> {
    /// Whether the pace is ours to choose.
    fn is_humane(&self) -> bool {
        self.daily().is_none_or(|daily| daily.stops.is_none())
    }

    fn call(&self, index: usize, length: Minutes, meal: Option<Meal>) -> Call {
        let unit = &self.draft.units[index];
        let visits =
            if unit.is_barrier && length == 0 { 0 } else { least_sights(self.timeline, unit.subject) as u32 };
        let mut load = Load { visits, ..Load::default() };
        meal.and_then(|meal| load.meals.get_mut(meal as usize)).into_iter().for_each(|count| *count = 1);
        let is_out = meal.is_none() && !unit.is_bed();
        let effort = Effort {
            minutes: if is_out { length.min(HUMANE_EFFORT.minutes) } else { 0 },
            ..Effort::default()
        };
        Call {
            visit: index,
            length,
            load,
            effort,
            feeds: meal == Some(Meal::Lunch) || (length >= WITH_LUNCH && is_out),
            ..Call::default()
        }
    }

    /// What a day has, each at the time that it states.
    fn open_day(&self, day: usize) -> OpenDay {
        let units = &self.draft.days[day].units;
        let given = |(position, index): (usize, &usize)| {
            let (unit, visit) = (&self.draft.units[*index], self.visit(*index));
            let slot = &visit.slots[0];
            let length = visit.start.zip(visit.end).map_or(slot.length, |(start, end)| end - start);
            let before = units[..position].last().map(|it| &self.draft.units[*it]);
            let call = self.call(*index, length, Meal::of(unit));
            Call {
                windows: visit.start.map_or(slot.windows.clone(), |start| vec![start..=start]),
                is_barrier: visit.is_barrier,
                is_tied: unit.outing.is_some_and(|it| it.first != *index)
                    || before.is_some_and(|it| it.is_transport() && unit.is_bed() && !unit.is_timed()),
                load: Load { visits: call.load.visits, ..visit.load },
                aim: visit.start,
                ..call
            }
        };
        let limits = Load { meals: self.most_meals(day), ..self.limits() };
        let calls: Vec<Call> =
            units.iter().enumerate().filter(|_| !self.is_left_alone(day)).map(given).collect();
        let sights = calls.iter().map(|it| it.load.visits).sum::<u32>();
        OpenDay {
            calls,
            limit: if self.is_humane() {
                Load { visits: HUMANE_SIGHTS.max(sights), ..limits }
            } else {
                limits
            },
            most_effort: if self.is_humane() {
                HUMANE_EFFORT
            } else {
                Effort { minutes: NEVER, cafes: 2, bars: 2 }
            },
            pause: Some(LUNCH_BREAK),
        }
    }

    /// Each way in which a day could take an idea.
    fn calls(&self, index: usize, stop: &'a Stop, day: usize) -> Vec<Call> {
        let unit = &self.draft.units[index];
        let bounds = self.bounds(unit, day);
        let (length, (earliest, latest)) = (bounds.length, self.asked_hours());
        let open = both(&bounds.windows(), &[unit.start.map_or(-DAY..=NEVER, |start| start..=start)]);
        let has_doors = stop.hours.is_none() && !ideas::is_outdoors(self.timeline, stop);
        let (opens, closes) =
            if has_doors { LIKELY_OPEN[usize::from(!self.is_humane())] } else { (0, NEVER) };
        let by_day = earliest.unwrap_or(HOURS_FOR_SIGHTS.0).max(opens)
            ..=latest.unwrap_or(HOURS_FOR_SIGHTS.1).min(closes) - length;
        let parts = Part::all_of(self.timeline, stop, length);
        let call = |part: &Part| {
            let (wanted, aim) = part.hours();
            let mut windows = both(&open, &if *part == Part::Sight { vec![by_day.clone()] } else { wanted });
            // Its own time, or hours that allow nothing else, count for more than our taste.
            if windows.is_empty()
                && (parts.len() == 1
                    || (unit.start.is_some() && Meal::of(unit).map(Part::Meal) == Some(*part)))
            {
                windows.clone_from(&open);
            }
            let call = self.call(index, length, if let Part::Meal(meal) = part { Some(*meal) } else { None });
            let effort = match part {
                Part::Cafe | Part::Bar => Effort {
                    minutes: 0,
                    cafes: (*part == Part::Cafe).into(),
                    bars: (*part == Part::Bar).into(),
                },
                _ => call.effort,
            };
            let aim = aim.or(windows.first().map(|it| *it.start()).filter(|_| *part == Part::AsItMust));
            (!windows.is_empty()).then_some(Call { windows, aim, effort, ..call })
        };
        parts.iter().filter_map(call).collect()
    }

    /// The days that are spent near an idea, each with its stages. Of too many, those that lie its way from the `middle`.
    fn days_for(&self, index: usize, stop: &Stop, middle: Option<&Stop>) -> Vec<(usize, u64)> {
        let date = stop.arr.as_ref().and_then(|it| it.date());
        let open = (0..self.frames.len())
            .filter(|day| !self.is_left_alone(*day) && date.is_none_or(|it| it == self.draft.date(*day)));
        let mut days: Vec<(usize, u64)> = open
            .map(|day| (day, self.stages.for_an_idea(stop, day, middle)))
            .filter(|it| it.1 != 0)
            .collect();
        let is_safe = |(day, _): &(usize, u64)| !ideas::may_be_shut(stop, self.draft.date(*day));
        if days.iter().any(is_safe) {
            days.retain(is_safe);
        }
        if days.len() > MOST_DAYS {
            let ends = [Some(stop), middle].map(|it| self.timeline.catalogue.position(it?));
            let turn = ends[0].zip(ends[1]).map(|(own, middle)| {
                (own.lat - middle.lat).atan2(own.lng - middle.lng) / std::f64::consts::TAU + 0.5
            });
            let first = turn.map_or(index, |turn| (turn * days.len() as f64) as usize) % days.len();
            days.rotate_left(first);
            days.truncate(MOST_DAYS);
        }
        days
    }
}

/// The days hold already, apart from those that are left alone.
pub(super) fn fill(
    timeline: &Timeline<'_>,
    setting: &Setting<'_>,
    notices: &mut Notices,
) -> Result<Solution, String> {
    let mut told = Vec::new();
    let stops = ideas_of(timeline, setting, &mut told);
    if stops.len() > MOST_IDEAS {
        return Err(format!(
            "this trip has {} ideas, and days are filled from no more than 2,000",
            stops.len()
        ));
    }
    let mut draft = Draft::read(timeline, setting);
    wishes::apply(&mut draft, setting.wishes)?;
    add_beds(&mut draft);
    let first = draft.units.len();
    draft.units.extend(stops.iter().map(|stop| Unit::idea(timeline, stop, 0)));
    let mut model = Model::new(&draft, setting);
    if !model.ways.unmeasured.is_empty() {
        return Ok(Solution::Needs(model.ways.unmeasured));
    }
    model.frames.iter_mut().for_each(|frame| frame.is_left_alone |= frame.is_faulty);

    let (middle, musts) = (model.stages.middle_of(&stops), places::musts_among(timeline, &stops));
    let mut days: Vec<OpenDay> = (0..draft.days.len()).map(|day| model.open_day(day)).collect();
    let (mut ideas, mut reasons) = (Vec::new(), Vec::new());
    for (idea, stop) in stops.iter().enumerate() {
        let (near, mut is_ever_open) = (model.days_for(first + idea, stop, middle), false);
        for &(day, stages) in &near {
            let calls = model.calls(first + idea, stop, day).into_iter();
            days[day].calls.extend(
                calls.map(|call| Call { idea: Some(idea), stages, ..call }).inspect(|_| is_ever_open = true),
            );
        }
        let is_a_must = musts.iter().any(|it| it.id == stop.id) || Subject::Stop(stop).is_promised();
        ideas.push(Idea { is_a_must, cost: share_of_the_budget(timeline, stop) });
        reasons.push(match () {
            () if near.is_empty()
                && timeline.catalogue.disc(stop).is_none()
                && model.stages.has_several_towns() =>
            {
                "it does not say which town it is in"
            }
            () if near.is_empty() => "no day is spent near it",
            () if !is_ever_open => "it is closed, or too long, on each day that is spent near it",
            () if draft.units[first + idea].is_a_meal() => {
                "no day has a meal free when it is open and on the way"
            }
            () => "the days are full",
        });
    }
    let way = |day: usize, from: usize, to: usize| {
        let (way, is_new) =
            (model.whole_way(day, from, to), from.max(to) >= first && !draft.units[to].is_barrier);
        Way {
            minutes: if is_new && model.is_humane() {
                (way.minutes + SETTLING_IN) / 5 * 5
            } else {
                way.minutes
            },
            ..way
        }
    };
    let timetables = &|number, free| model.services.arrival(number, free);
    let list = WishList { days, ideas, way: &way, timetables, budget: WHOLE_BUDGET, prices: Prices::USUAL };
    let filled = oitin_solver::fill::fill(&list);

    let placed: HashSet<usize> =
        filled.iter().flatten().flatten().filter_map(|it| it.visit.checked_sub(first)).collect();
    let spent: u64 = placed.iter().map(|idea| list.ideas[*idea].cost).sum();
    for (idea, stop) in stops.iter().enumerate().filter(|(idea, _)| !placed.contains(idea)) {
        let is_too_dear = spent + list.ideas[idea].cost > WHOLE_BUDGET;
        told.push(left(
            stop,
            if is_too_dear { "it would take the trip over its budget" } else { reasons[idea] },
        ));
    }
    let is_as_it_was: Vec<bool> = filled.iter().map(Option::is_none).collect();
    let days: Vec<Vec<Placed>> = filled.into_iter().map(Option::unwrap_or_default).collect();
    model
        .frames
        .iter_mut()
        .zip(is_as_it_was)
        .for_each(|(frame, is_as_it_was)| frame.is_left_alone = is_as_it_was);
    let plan = Plan { days, trades: Vec::new(), cost: Cost::default(), is_optimal: false };
    let (trip, mut changes, gauge) =
        rewrite::rewrite(&model, &Vec::from_iter(0..draft.units.len()), &plan, notices);
    changes.extend(told);
    Ok(Solution::Found { trip: Box::new(trip), changes, gauge, is_optimal: false })
}
