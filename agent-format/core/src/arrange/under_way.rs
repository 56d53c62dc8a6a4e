//! A trip that has begun. Its past stays as it is, and the rest of today starts from where the traveller is.

use jiff::civil::DateTime;
use oitin_solver::Minutes;

use super::draft::{Draft, since_midnight};
use super::times::of_day;
use super::unit::{Freedom, Unit};
use super::wishes::stop_with_id;
use super::{DAY, Setting};
use crate::timeline::intent::Meal;
use crate::timeline::{Moment, Subject};

pub(super) fn apply(draft: &mut Draft<'_, '_>, now: DateTime, at: Option<&str>) -> Result<(), String> {
    let timeline = draft.timeline;
    let here = at.map(|id| stop_with_id(timeline.trip, id)).transpose()?;
    for day in (0..draft.days.len()).filter(|day| timeline.trip.days[*day].date < now.date()) {
        draft.days[day].is_left_alone = true;
    }
    let Some(day) = (0..draft.days.len()).find(|day| draft.date(*day) == now.date()) else { return Ok(()) };
    let (time, units) = (of_day(now.time()), draft.days[day].units.clone());
    let clock = |moment: &Option<Moment>| moment.as_ref().map(|it| since_midnight(now.date(), it));
    let start =
        |index: &usize| draft.units[*index].start.or_else(|| clock(&draft.units[*index].entry?.start));
    let has_begun = |index: &usize| start(index).is_some_and(|start| start < time);

    // Of several listings, the last that should have been reached by now.
    let listings = || {
        (0..units.len()).filter(|it| draft.units[units[*it]].stops().iter().any(|stop| Some(*stop) == here))
    };
    let listed = listings().rfind(|it| has_begun(&units[*it])).or(listings().next());
    let sets_out = usize::from(units.first().is_some_and(|it| draft.units[*it].is_barrier));
    let count = listed.or(units.iter().rposition(has_begun)).map_or(sets_out, |last| last + 1);
    // Whoever is ahead of the plan has passed some stops by.
    let is_skipped = |index: &usize| {
        start(index).is_some_and(|it| it >= time)
            && !draft.units[*index].is_barrier
            && listed.is_some_and(|it| units[it] != *index)
    };
    let (skipped, mut past): (Vec<usize>, Vec<usize>) = units[..count].iter().partition(|it| is_skipped(it));

    let leaves = past.last().map(|last| {
        let (unit, start) = (&draft.units[*last], start(last));
        let end = unit.end.or_else(|| clock(&unit.entry?.end)).or(start);
        let length = end.zip(start).map_or(0, |(end, start)| end - start);
        end.unwrap_or(-DAY).min(time + length)
    });
    let leaves: Minutes =
        if here.is_some() { leaves.unwrap_or(time).max(time) } else { leaves.unwrap_or(-DAY) };
    if let Some(here) = here.filter(|_| listed.is_none()) {
        past.push(draft.units.len());
        draft.units.push(Unit::unlisted(Some(here), day, timeline.catalogue.party(Subject::Stop(here))));
        draft.days[day].listed.insert(count, draft.units.len() - 1);
        units.get(count).into_iter().for_each(|next| draft.units[*next].links.clear());
    }
    for (number, index) in past.iter().enumerate() {
        let unit = &mut draft.units[*index];
        unit.meal = Meal::of(unit);
        unit.left_at = Some(if number + 1 == past.len() { leaves } else { -DAY });
        (unit.freedom, unit.is_barrier, unit.outing) = (Freedom::Fixed, true, None);
        (unit.start, unit.end, unit.length, unit.after) = (None, None, Some(0), 0);
    }
    // The rest of an outing that has begun can only go on today.
    for index in &units[count..] {
        if draft.units[*index].outing.is_some_and(|it| past.contains(&it.first)) {
            let unit = &mut draft.units[*index];
            (unit.outing, unit.freedom) =
                (None, unit.freedom.min(if unit.is_barrier { Freedom::WithinItsDay } else { Freedom::Free }));
        }
    }
    skipped.iter().chain(&units[count..]).for_each(|index| draft.units[*index].now = Some(time));
    draft.days[day].units = [past, skipped, units[count..].to_vec()].concat();
    draft.days[day].now = Some(time);
    Ok(())
}

/// Whether the day's rain spoils a unit. What is booked goes ahead.
pub(super) fn is_rained_off(
    draft: &Draft<'_, '_>,
    setting: &Setting<'_>,
    unit: &Unit<'_, '_>,
    day: usize,
) -> bool {
    setting.wishes.rain.contains(&draft.date(day))
        && is_outdoors(draft, unit)
        && unit.freedom > Freedom::Fixed
        && !unit.is_barrier
}

pub(super) fn is_outdoors(draft: &Draft<'_, '_>, unit: &Unit<'_, '_>) -> bool {
    let stops = unit.stops();
    !stops.is_empty()
        && unit.left_at.is_none()
        && stops.iter().all(|stop| super::ideas::is_outdoors(draft.timeline, stop))
}
