//! What the traveller asks of an arrangement.

use jiff::civil::Date;

use super::draft::{Draft, is_promised};
use super::stages::Stages;
use super::unit::{Freedom, Unit};
use crate::diagnostic::wording::quoted;
use crate::model::{Mode, StatedTime};
use crate::rules::world::other_day::leaves_town;
use crate::timeline::Subject;

/// What the traveller asks of an arrangement, beyond that it can be travelled.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Wishes {
    /// The only days that may change. With none, all may.
    pub days: Vec<Date>,
    /// Days that exchange their plans, apart from what is fixed.
    pub swap: Vec<(Date, Date)>,
    /// Stops, by their ids, and the day that each must be on.
    pub put: Vec<(String, Date)>,
    /// Whether stops may be left out.
    pub drop: bool,
    /// Whether less travel counts for more than the order and the times.
    pub shortest: bool,
}

pub(super) fn apply(draft: &mut Draft<'_, '_>, wishes: &Wishes) -> Result<(), String> {
    for date in &wishes.days {
        day_of(draft, *date)?;
    }
    for (day, timed) in draft.days.iter_mut().zip(&draft.timeline.days) {
        day.is_left_alone |= !wishes.days.is_empty() && !wishes.days.contains(&timed.day.date);
    }
    for (first, second) in &wishes.swap {
        let days = [open_day(draft, *first)?, open_day(draft, *second)?];
        swap(draft, days)?;
    }
    for (index, (id, date)) in wishes.put.iter().enumerate() {
        if wishes.put[..index].iter().any(|(other, _)| other == id) {
            return Err(format!("{} is put on a day twice", quoted(id)));
        }
        let day = open_day(draft, *date)?;
        put(draft, id, day)?;
    }
    Ok(())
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
        return Err(format!("{date} is not among the days to arrange, or an `allow` covers its times"));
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
        let goes = |(index, unit): &(usize, &usize)| {
            let unit = &draft.units[**unit];
            // A day trip takes its trains and stations along, unless they have a timetable.
            let is_on_the_way = (1..all.len() - 1).contains(index) && !unit.is_bed() && unit.is_barrier;
            let is_loose = unit.freedom == Freedom::WithinItsDay || (unit.is_transport() && !unit.is_timed());
            let is_local =
                unit.entry.is_some_and(|it| it.subject.leg().is_some() && !leaves_town(draft.timeline, it));
            let is_a_ferry = unit.subject.leg().is_some_and(|leg| leg.route.mode == Mode::Ferry);
            unit.freedom == Freedom::Free
                || (is_on_the_way && is_loose && (!is_local || is_a_ferry) && !has_a_timetable(draft, day))
        };
        all.iter().enumerate().filter(goes).map(|(index, unit)| (index, *unit)).collect::<Vec<_>>()
    });
    for (own, other) in [(0, 1), (1, 0)] {
        let day = days[own];
        let has_a_start = draft.units_of(day).next().is_some_and(|unit| unit.is_barrier);
        let at = plans[own].first().map_or(usize::from(has_a_start), |(index, _)| *index);
        let units = &mut draft.days[day].units;
        units.retain(|unit| !plans[own].iter().any(|(_, gone)| gone == unit));
        units.splice(at..at, plans[other].iter().map(|(_, unit)| *unit));
        plans[other].iter().for_each(|(_, unit)| draft.units[*unit].day = day);
        draft.days[day].swapped_with = Some(days[other]);
    }
    Ok(())
}

fn has_a_timetable(draft: &Draft<'_, '_>, day: usize) -> bool {
    draft.units_of(day).any(|unit| unit.subject.leg().is_some() && unit.freedom <= Freedom::Fixed)
}

fn put(draft: &mut Draft<'_, '_>, id: &str, day: usize) -> Result<(), String> {
    let (timeline, name) = (draft.timeline, quoted(id));
    let stop = timeline.trip.stop(id).ok_or_else(|| {
        let alike = timeline.trip.stops.iter().find(|stop| {
            stop.name.to_lowercase().contains(&id.to_lowercase())
                || strsim::levenshtein(stop.id.as_str(), id) <= 2
        });
        let hint = alike.map(|stop| format!("; did you mean {}?", quoted(&stop.id))).unwrap_or_default();
        format!("the trip has no stop with the id {name}{hint}")
    })?;
    let subject = Subject::Stop(stop);
    let has_it = |unit: &usize| draft.units[*unit].stops().iter().any(|it| it.id == stop.id);
    let found: Vec<usize> = (0..draft.units.len()).filter(has_it).collect();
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
        _ if is_promised(subject) => {
            return Err(format!(
                "{name} is confirmed, fixed or a meeting, so its day is not the plan's to choose"
            ));
        }
        [] if timeline.catalogue.listings(stop).is_empty() && !stop.is_accommodation() => {
            let time = |time: &Option<StatedTime>| Some(super::times::of_day(time.as_ref()?.time()));
            draft.units.push(Unit {
                listed_on: None,
                is_barrier: false,
                start: time(&stop.arr),
                end: time(&stop.dep),
                length: timeline.catalogue.shortest(subject).map(super::minutes),
                ignores_hours: false,
                ignores_the_sun: false,
                ..Unit::unlisted(Some(stop), day, timeline.catalogue.party(subject))
            });
            draft.units.len() - 1
        }
        [only] if draft.units[only].freedom == Freedom::Free => only,
        [_, _, ..] => {
            return Err(format!("{name} is listed more than once; move the listing that you mean by hand"));
        }
        _ => {
            return Err(format!(
                "{name} is a bed, a station or an aside of its day, and cannot go to another"
            ));
        }
    };
    let unit = &mut draft.units[index];
    let from = &mut draft.days[unit.day];
    if from.is_left_alone {
        return Err(format!("{name} is on {}, which is not among the days to arrange", unit.date(timeline)));
    }
    from.units.retain(|other| *other != index);
    (unit.day, unit.freedom) = (day, Freedom::WithinItsDay);
    let has_an_end =
        draft.days[day].units.len() > 1 && draft.units_of(day).next_back().is_some_and(|it| it.is_barrier);
    let units = &mut draft.days[day].units;
    units.insert(units.len() - usize::from(has_an_end), index);
    Ok(())
}
