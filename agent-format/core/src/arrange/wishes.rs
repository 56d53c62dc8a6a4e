//! What the traveller asks of an arrangement.

use jiff::civil::{Date, DateTime};

use oitin_solver::Plan;

use super::Conflict;
use super::draft::Draft;
use super::stages::Stages;
use super::unit::{Freedom, Unit};
use crate::diagnostic::wording::{nearest, quoted};
use crate::model::{Itinerary, Stop};
use crate::timeline::Subject;

/// What the traveller asks of an arrangement, beyond that it can be travelled.
#[derive(Clone, Debug, Default)]
pub struct Wishes {
    /// The only days that may change. With none, all may.
    pub days: Vec<Date>,
    /// Days that exchange their plans, apart from what is fixed.
    pub swap: Vec<(Date, Date)>,
    /// Stops to schedule or to move.
    pub put: Vec<Put>,
    /// Whether stops may be left out.
    pub drop: bool,
    /// Whether less travel counts for more than the order and the times.
    pub shortest: bool,
    /// Whether to offer up to three plans that differ in kind, and change nothing.
    pub choices: bool,
    /// Which of those to take, counting from 1.
    pub choose: Option<usize>,
    /// Whether to put the ideas onto the days.
    pub fill: bool,
    /// The local time, on a trip that has begun. Nothing before it changes.
    pub now: Option<DateTime>,
    /// The id of the stop where the traveller is then. With none, they are where the plan has them.
    pub at: Option<String>,
    /// The dates on which nothing is to be done outdoors.
    pub rain: Vec<Date>,
    /// The stops among `put` with which their days begin.
    #[doc(hidden)]
    pub first: Vec<String>,
    /// The ideas that the map has left in doubt, which stay ideas.
    #[doc(hidden)]
    pub in_doubt: Vec<String>,
    /// The days that an edit has touched. A fault on any other is left as it is.
    #[doc(hidden)]
    pub around: Option<Vec<Date>>,
    /// The stops and routes whose times an edit has set.
    #[doc(hidden)]
    pub keep_times: Vec<String>,
    /// The stops to which an edit has taken the route away, each with its day.
    #[doc(hidden)]
    pub cut_off: Vec<(Date, String)>,
    /// Whether to grant the wishes and mend nothing.
    #[doc(hidden)]
    pub as_is: bool,
}

/// A stop, and where it must be.
#[derive(Clone, Debug, Default)]
pub struct Put {
    /// The stop's id.
    pub id: String,
    /// Its day. With none, it goes to the day that it upsets least.
    pub date: Option<Date>,
    /// The id of the stop that it must follow.
    pub after: Option<String>,
}

/// The stop with this id, or else a message that suggests one.
pub fn stop_with_id<'t>(trip: &'t Itinerary, id: &str) -> Result<&'t Stop, String> {
    trip.stop(id).ok_or_else(|| {
        let by_name = || trip.stops.iter().find(|it| it.name.to_lowercase().contains(&id.to_lowercase()));
        let alike =
            nearest(id, trip.stops.iter().map(|it| it.id.as_str())).or_else(|| Some(by_name()?.id.as_str()));
        let hint = alike.map(|id| format!("; did you mean {}?", quoted(id))).unwrap_or_default();
        format!("the trip has no stop with the id {}{hint}", quoted(id))
    })
}

pub(super) fn apply(draft: &mut Draft<'_, '_>, wishes: &Wishes) -> Result<(), String> {
    for date in wishes.days.iter().chain(&wishes.rain) {
        day_of(draft, *date)?;
    }
    for (day, timed) in draft.days.iter_mut().zip(&draft.timeline.days) {
        day.is_left_alone |= !wishes.days.is_empty() && !wishes.days.contains(&timed.day.date);
    }
    match (wishes.now, &wishes.at) {
        (Some(now), at) => super::under_way::apply(draft, now, at.as_deref())?,
        (None, Some(_)) => return Err("`at` says where the traveller is; say when with `now`".to_owned()),
        (None, None) => {}
    }
    for (first, second) in &wishes.swap {
        let days = [open_day(draft, *first)?, open_day(draft, *second)?];
        swap(draft, days)?;
    }
    for (index, wish) in wishes.put.iter().enumerate() {
        if wishes.put[..index].iter().any(|other| other.id == wish.id) {
            return Err(format!("{} is put on a day twice", quoted(&wish.id)));
        }
        let Some(date) = wish.date else { continue };
        let day = open_day(draft, date)?;
        put(draft, &wish.id, day)?;
        if has_a_place(wish, wishes) {
            place(draft, day, &wish.id, wish.after.as_deref())?;
        }
        let is_new_here = |unit: &Unit<'_, '_>| {
            has_stop(unit, &wish.id) && unit.outing.is_none() && (unit.is_wished() || unit.is_placed)
        };
        if let Some(index) = draft.days[day].units.iter().copied().find(|it| is_new_here(&draft.units[*it])) {
            draft.settle_beside_outings(index);
        }
    }
    // The shortest way does not lead past a stop that is called off.
    for day in draft.days.iter_mut().filter(|day| wishes.shortest && !day.is_left_alone) {
        day.units.retain(|it| !draft.units[*it].subject.is_called_off() || draft.units[*it].outing.is_some());
    }
    for index in 0..draft.units.len() {
        let date = draft.units[index].listed_on.map(|day| draft.date(day));
        let unit = &mut draft.units[index];
        if wishes.keep_times.contains(&unit.id()) && unit.is_timed() && !unit.is_bed() {
            unit.freedom = unit.freedom.min(Freedom::Fixed);
        }
        if wishes.cut_off.iter().any(|(day, id)| Some(*day) == date && has_stop(unit, id)) {
            unit.is_cut_off = true;
            unit.links.retain(|link| link.ride.is_some());
        }
    }
    Ok(())
}

fn has_stop(unit: &Unit<'_, '_>, id: &str) -> bool {
    unit.stops().iter().any(|stop| stop.id.as_str() == id)
}

/// Puts one stop of a day straight after another, or else at the day's start.
fn place(draft: &mut Draft<'_, '_>, day: usize, id: &str, after: Option<&str>) -> Result<(), String> {
    let position = |draft: &Draft<'_, '_>, id: &str| {
        let found = draft.units_of(day).position(|unit| has_stop(unit, id));
        found.ok_or_else(|| format!("{} is not on {}", quoted(id), draft.date(day)))
    };
    let from = position(draft, id)?;
    let is_in_one_outing =
        |a: usize, b: usize| draft.going_with(draft.days[day].units[a]).contains(&draft.days[day].units[b]);
    if draft.units[draft.days[day].units[from]].outing.is_some() {
        let after =
            after.ok_or_else(|| format!("{} is part of an outing, and cannot begin the day", quoted(id)))?;
        if !is_in_one_outing(from, position(draft, after)?) {
            return Err(format!("{} is part of an outing, and {} is not", quoted(id), quoted(after)));
        }
    }
    let index = draft.days[day].units.remove(from);
    let to = match after {
        Some(after) => position(draft, after)? + 1,
        None => usize::from(draft.units_of(day).next().is_some_and(Unit::divides_its_day)),
    };
    draft.days[day].units.insert(to, index);
    draft.units[index].is_placed = true;
    Ok(())
}

/// For a wish about the order: how many stops stand between it and its place. `None` if it comes too soon.
fn distance(draft: &Draft<'_, '_>, wish: &Put, units: &[usize], plan: &Plan) -> Option<usize> {
    let day = &plan.days[day_of(draft, wish.date?).ok()?];
    let unit = |index: usize| &draft.units[units[day[index].visit]];
    let position = |id: &str| (0..day.len()).find(|it| has_stop(unit(*it), id));
    let place = match &wish.after {
        Some(after) => position(after)? + 1,
        None => usize::from(!day.is_empty() && unit(0).divides_its_day()),
    };
    position(&wish.id)?.checked_sub(place)
}

fn has_a_place(wish: &Put, wishes: &Wishes) -> bool {
    wish.after.is_some() || wishes.first.contains(&wish.id)
}

fn about_the_order(wishes: &Wishes) -> impl Iterator<Item = &Put> {
    wishes.put.iter().filter(|it| it.date.is_some() && has_a_place(it, wishes))
}

pub(super) fn are_in_place(draft: &Draft<'_, '_>, wishes: &Wishes, units: &[usize], plan: &Plan) -> bool {
    about_the_order(wishes).all(|wish| distance(draft, wish, units, plan) == Some(0))
}

/// The search keeps a wished order only where it can.
pub(super) fn unmet(
    draft: &Draft<'_, '_>,
    wishes: &Wishes,
    units: &[usize],
    plan: &Plan,
) -> Option<Conflict> {
    let name = |id: &str| draft.timeline.trip.stop(id).map_or("", |it| &it.name);
    about_the_order(wishes).find_map(|wish| {
        let (own, distance) = (name(&wish.id), distance(draft, wish, units, plan));
        let message = match &wish.after {
            Some(after) if distance.is_none() => {
                format!(
                    "the day has no time for {own} after {}. To free that, leave out `after`",
                    name(after)
                )
            }
            None if distance != Some(0) => format!("the day cannot begin with {own}"),
            _ => return None,
        };
        let refs = [&wish.id].into_iter().chain(&wish.after).cloned().collect();
        Some(Conflict { refs, message: crate::words::plain(&message), can_drop: false })
    })
}

fn day_of(draft: &Draft<'_, '_>, date: Date) -> Result<usize, String> {
    let dates = || draft.timeline.trip.days.iter().map(|day| day.date);
    dates().position(|it| it == date).ok_or_else(|| match dates().min().zip(dates().max()) {
        Some((first, last)) => format!("the trip has no day {date}; its days run from {first} to {last}"),
        None => "the trip has no days".to_owned(),
    })
}

fn open_day(draft: &Draft<'_, '_>, date: Date) -> Result<usize, String> {
    let day = day_of(draft, date)?;
    if draft.days[day].is_left_alone {
        return Err(format!(
            "{date} is past or not among the days to arrange, or an `allow` covers its times"
        ));
    }
    Ok(day)
}

fn swap(draft: &mut Draft<'_, '_>, days: [usize; 2]) -> Result<(), String> {
    let [first, second] = days.map(|day| draft.date(day));
    if first == second || days.iter().any(|day| draft.days[*day].swapped_with.is_some()) {
        return Err(format!("cannot swap {first} and {second}: name each day once"));
    }
    if !Stages::new(draft).have_one_base(days) {
        return Err(format!("cannot swap {first} and {second}: they are not spent in the same town"));
    }
    let plans = days.map(|day| {
        let all = &draft.days[day].units;
        let goes = |(_, unit): &(usize, &usize)| draft.units[**unit].can_change_day();
        all.iter().enumerate().filter(goes).map(|(index, unit)| (index, *unit)).collect::<Vec<_>>()
    });
    for (own, other) in [(0, 1), (1, 0)] {
        let day = days[own];
        let has_a_start = draft.units_of(day).next().is_some_and(Unit::divides_its_day);
        let at = plans[own].first().map_or(usize::from(has_a_start), |(index, _)| *index);
        let units = &mut draft.days[day].units;
        units.retain(|unit| !plans[own].iter().any(|(_, gone)| gone == unit));
        units.splice(at..at, plans[other].iter().map(|(_, unit)| *unit));
        plans[other].iter().for_each(|(_, unit)| draft.units[*unit].day = day);
        draft.days[day].swapped_with = Some(days[other]);
    }
    Ok(())
}

fn put(draft: &mut Draft<'_, '_>, id: &str, day: usize) -> Result<(), String> {
    let (timeline, name) = (draft.timeline, quoted(id));
    let stop = stop_with_id(timeline.trip, id)?;
    let subject = Subject::Stop(stop);
    let has_it = |unit: &usize| draft.units[*unit].stops().iter().any(|it| it.id == stop.id);
    let found: Vec<usize> = (0..draft.units.len()).filter(has_it).collect();
    // What is booked for no date in particular has no day to lose.
    let is_only_to_be_listed = timeline.catalogue.listings(stop).is_empty()
        && stop
            .arr
            .iter()
            .chain(&stop.dep)
            .all(|time| time.date().is_none_or(|date| date == draft.date(day)));
    let index = match found[..] {
        _ if found.iter().any(|unit| draft.units[*unit].day == day) => {
            let there = draft
                .units
                .iter_mut()
                .filter(|it| it.day == day && it.stops().iter().any(|it| it.id == stop.id));
            there.for_each(|unit| unit.freedom = unit.freedom.min(Freedom::WithinItsDay));
            return Ok(());
        }
        _ if subject.is_called_off() => {
            return Err(format!("{name} is called off; change its `status` first"));
        }
        _ if subject.is_promised() && !is_only_to_be_listed => {
            return Err(format!(
                "{name} is confirmed, fixed or a meeting, so its day is not the plan's to choose"
            ));
        }
        [] if timeline.catalogue.listings(stop).is_empty() && !stop.is_accommodation() => {
            draft.units.push(Unit::idea(timeline, stop, day));
            draft.units.len() - 1
        }
        [only] if draft.units[only].can_change_day() && !draft.units[only].is_barrier => only,
        [only] if draft.units[only].outing.is_some_and(|it| !it.can_move) => {
            return Err(format!(
                "{name} is part of an outing with a booking or a timetable, which keeps its day"
            ));
        }
        [_, _, ..] => {
            return Err(format!("{name} is listed more than once; move the listing that you mean by hand"));
        }
        _ => {
            return Err(format!(
                "{name} is a bed, a station or an aside of its day, and cannot go to another"
            ));
        }
    };
    let (unit, going) = (&draft.units[index], draft.going_with(index));
    let from = &mut draft.days[unit.day];
    if from.is_left_alone {
        return Err(format!("{name} is on {}, which is not among the days to arrange", unit.date(timeline)));
    }
    from.units.retain(|other| !going.contains(other));
    let freedom = if subject.is_promised() { Freedom::Fixed } else { Freedom::WithinItsDay };
    going.iter().for_each(|it| (draft.units[*it].day, draft.units[*it].freedom) = (day, freedom));
    let has_an_end =
        draft.days[day].units.len() > 1 && draft.units_of(day).next_back().is_some_and(Unit::divides_its_day);
    let start = draft.units[index].start;
    let is_later = |unit: &Unit<'_, '_>| {
        !unit.is_bed() && start.is_some() && unit.start > start && (going.len() == 1 || unit.outing.is_none())
    };
    let last = draft.days[day].units.len() - usize::from(has_an_end);
    let position = draft.units_of(day).position(is_later).unwrap_or(last).min(last);
    draft.days[day].units.splice(position..position, going);
    Ok(())
}
