//! The solver's plan as a trip.

use std::collections::HashMap;

use oitin_solver::{Minutes, Placed, Plan};

use super::GUESSED_LENGTH;
use super::problem::Model;
use super::report::{Change, Gauge};
use super::times::{self, NewTime};
use super::unit::{Freedom, Ride};
use super::{reasons, sequels};
use crate::diagnostic::Notices;
use crate::model::{Duration, Hours, Item, Itinerary, Stop};
use crate::timeline::party::Party;
use crate::timeline::{Entry, Subject};

/// A shorter wait is not worth writing a time for.
const WORTH_A_TIME: Minutes = 15;

/// Where the plan has a unit.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub day: usize,
    pub start: Minutes,
    pub end: Minutes,
    /// Whether its start is written, though the draft gave it none.
    pub gets_a_time: bool,
}

/// A plan, by units.
pub(super) struct Arranged {
    pub orders: Vec<Vec<usize>>,
    pub spots: HashMap<usize, Spot>,
    /// For each day, the one that it has traded places with, by a wish or by the search.
    pub partners: Vec<Option<usize>>,
}

pub(super) struct Writer<'m, 'd, 't, 'a> {
    pub model: &'m Model<'d, 't, 'a>,
    pub spots: &'m HashMap<usize, Spot>,
    partners: &'m [Option<usize>],
    pub trip: Itinerary,
    pub changes: Vec<Change>,
}

/// The new trip, and how it differs. `units` has the unit of each visit of the plan.
pub(super) fn rewrite(
    model: &Model<'_, '_, '_>,
    units: &[usize],
    plan: &Plan,
    notices: &mut Notices,
) -> (Itinerary, Vec<Change>, Gauge) {
    let arranged = Arranged::new(model, units, plan);
    let Arranged { orders, spots, partners } = &arranged;
    let changes = reasons::moves(model, &arranged, notices);
    let mut writer = Writer { model, spots, partners, trip: model.timeline.trip.clone(), changes };
    for (day, order) in orders.iter().enumerate().filter(|(day, _)| !model.is_left_alone(*day)) {
        writer.trip.days[day].items = writer.items(day, order);
    }
    writer.swap_titles();
    writer.remove_unlisted_routes();
    writer.write_journeys(notices);
    let Writer { trip, mut changes, .. } = writer;
    if trip != *model.timeline.trip {
        sequels::add(model.timeline, &trip, partners, &mut changes);
    }
    changes.sort_by_key(|change| change.kind);
    (trip, changes, arranged.gauge(model))
}

impl Arranged {
    fn new(model: &Model<'_, '_, '_>, units: &[usize], plan: &Plan) -> Self {
        let draft = model.draft;
        let orders = plan.days.iter().map(|day| day.iter().map(|it| units[it.visit]).collect()).collect();
        let mut arranged = Self {
            orders,
            spots: HashMap::new(),
            partners: draft.days.iter().map(|day| day.swapped_with).collect(),
        };
        for &[first, second] in &plan.trades {
            (arranged.partners[first], arranged.partners[second]) = (Some(second), Some(first));
        }
        for (day, placed) in plan.days.iter().enumerate() {
            for &Placed { visit, start, end } in placed {
                // No visit grows longer than it was planned.
                let unit = &draft.units[units[visit]];
                let planned = unit
                    .start
                    .zip(unit.end)
                    .map(|(start, end)| (end - start).max(model.bounds(unit, day).length));
                let end = planned.map_or(end, |it| end.min(start + it));
                let end = model.own_arrival(day, unit, start).flatten().unwrap_or(end);
                let gets_a_time =
                    unit.listed_on.is_none() && !unit.is_timed() && model.gives_a_time(unit, day);
                arranged.spots.insert(units[visit], Spot { day, start, end, gets_a_time });
            }
            if arranged.orders[day] != draft.days[day].listed && !model.setting.wishes.as_is {
                arranged.close_gaps(model, day);
            }
        }
        arranged
    }

    /// The timeline starts each thing as early as it can. So what must wait gets a time, and nobody sets out only to wait.
    fn close_gaps(&mut self, model: &Model<'_, '_, '_>, day: usize) {
        let (units, order) = (&model.draft.units, &self.orders[day]);
        let mut has_a_clock = false;
        for (position, index) in order.iter().enumerate() {
            let unit = &units[*index];
            let Some(&before) = order[..position].iter().rfind(|it| units[**it].party.meets(unit.party))
            else {
                continue;
            };
            let wait = model.last_start(model.way(day, before, *index), self.spots[index].start)
                - self.spots[&before].end;
            has_a_clock |= units[before].is_timed()
                || self.spots[&before].gets_a_time
                || unit.links.iter().any(|it| it.from == before && it.ride.is_some_and(|it| it.is_timed()));
            has_a_clock |= position == 1 && model.planned_start(before, 0, day).is_some();
            let sets_out = position == 1
                && units[before].is_bed()
                && units[before].freedom > Freedom::Fixed
                && units[before].start.is_none();
            if sets_out && unit.is_timed() && unit.link_from(before).is_none() && wait > WORTH_A_TIME {
                self.spots.entry(before).and_modify(|it| {
                    (it.start, it.end) = (it.start + wait - wait % 5, it.end + wait - wait % 5)
                });
            }
            let must_wait =
                has_a_clock && wait > WORTH_A_TIME && !unit.is_timed() && unit.subject.stop().is_some();
            // The file does not say how late the traveller is, so what comes next must.
            let is_late = units[before].left_at.is_some()
                && !unit.is_timed()
                && !unit.is_barrier
                && unit.subject.stop().is_some();
            if is_late || (must_wait && model.bounds(unit, day).has_its_hour()) {
                self.spots.entry(*index).and_modify(|it| it.gets_a_time = true);
            }
        }
    }

    fn gauge(&self, model: &Model<'_, '_, '_>) -> Gauge {
        let travel = |day: usize, order: &[usize]| {
            order.windows(2).map(|it| model.way(day, it[0], it[1]).travel).fold(0, Minutes::saturating_add)
        };
        let days = self.orders.iter().zip(&model.draft.days).enumerate();
        let changed =
            days.filter(|(day, (order, drafted))| **order != drafted.listed && !model.is_left_alone(*day));
        let mut gauge = Gauge { travel: 0, fullest: 0, emptiest: Minutes::MAX };
        for (day, (order, drafted)) in changed {
            let busy = order
                .iter()
                .map(|unit| self.spots[unit].end - self.spots[unit].start)
                .fold(travel(day, order), Minutes::saturating_add);
            gauge.travel = gauge.travel.saturating_add(travel(day, order) - travel(day, &drafted.listed));
            (gauge.fullest, gauge.emptiest) = (gauge.fullest.max(busy), gauge.emptiest.min(busy));
        }
        Gauge { emptiest: gauge.emptiest.min(gauge.fullest), ..gauge }
    }
}

impl<'t, 'a> Writer<'_, '_, 't, 'a> {
    fn items(&mut self, day: usize, order: &[usize]) -> Vec<Item> {
        let (draft, timeline) = (self.model.draft, self.model.timeline);
        // Each item with its position in this day, if it had one.
        let mut items: Vec<(Option<usize>, Item)> = Vec::new();
        let position = |entry| timeline.days[day].entries.element_offset(entry);
        let remarks = self.remarks(day, order);
        let add_remarks = |items: &mut Vec<_>, unit: Option<usize>, is_before: bool| {
            let here = remarks.iter().filter(|(beside, before, _)| (*beside, *before) == (unit, is_before));
            items.extend(here.map(|(.., entry)| (position(entry), entry.item.clone())));
        };
        add_remarks(&mut items, None, false);
        let mut last: Vec<Option<usize>> = vec![None; timeline.groups.len()];
        for &index in order {
            let unit = &draft.units[index];
            let mut comings: Vec<(usize, Party)> = Vec::new();
            for (group, last) in
                timeline.groups.iter().zip(&mut last).filter(|(group, _)| group.meets(unit.party))
            {
                let Some(from) = last.replace(index) else { continue };
                match comings.iter_mut().find(|(other, _)| *other == from) {
                    Some((_, party)) => *party = party.and(*group),
                    None => comings.push((from, *group)),
                }
            }
            let count = items.len();
            for (from, party) in comings {
                // A route that only some of its travellers still take is not theirs alone.
                let is_theirs = |ride: &Option<Ride<'_, '_>>| {
                    order == draft.days[day].listed
                        || ride.is_none_or(|it| it.entry.party.without(party) == Party::NOBODY)
                };
                match unit.link_from(from).map(|link| link.ride).filter(is_theirs) {
                    Some(Some(ride))
                        if items.iter().any(|(at, _)| at.is_some() && *at == position(ride.entry)) => {}
                    Some(Some(ride)) => {
                        items.push((position(ride.entry), self.kept_ride(day, from, index, ride)))
                    }
                    Some(None) => {}
                    None => items.extend(self.new_ride(day, from, index, party).map(|item| (None, item))),
                }
            }
            let is_reached_by_route =
                items.len() > count || matches!(items.last(), Some((_, Item::Route(_))));
            add_remarks(&mut items, Some(index), true);
            match (unit.entry, unit.subject.stop()) {
                (Some(entry), _) => items.push((position(entry), self.retimed(index, entry.item.clone()))),
                // The night stays at a bed that no route leads to any more.
                (None, Some(stop))
                    if unit.listed_on.is_none()
                        || self.needs_listing(day, order, index, is_reached_by_route) =>
                {
                    items.push((None, self.retimed(index, Item::stop(stop.id.clone()))));
                }
                (None, _) => {}
            }
            add_remarks(&mut items, Some(index), false);
        }
        if order == draft.days[day].listed && items.iter().all(|(position, _)| position.is_some()) {
            items.sort_by_key(|(position, _)| *position);
        }
        items.into_iter().map(|(_, item)| item).collect()
    }

    /// Whether a bed that the draft's day ends at without listing it must now be listed.
    fn needs_listing(&self, day: usize, order: &[usize], index: usize, is_reached_by_route: bool) -> bool {
        let unit = &self.model.draft.units[index];
        let was_reached_by_route = unit
            .links
            .iter()
            .any(|link| link.ride.is_some() || self.model.draft.units[link.from].subject.leg().is_some());
        let is_last = order.last() == Some(&index);
        let is_there_already = order.len() > 1
            && self.model.draft.units[order[order.len() - 2]].subject.stop() == unit.subject.stop();
        let was_empty = self.model.timeline.days[day].entries.is_empty();
        unit.is_bed()
            && (was_empty || (is_last && !is_there_already))
            && order != self.model.draft.days[day].listed
            && !(was_reached_by_route && is_reached_by_route)
    }

    /// The remarks that a day has now, each with the unit that it stands beside and whether it is before that.
    fn remarks(&self, day: usize, order: &[usize]) -> Vec<(Option<usize>, bool, &'t Entry<'a>)> {
        let draft = self.model.draft;
        let day_of = |unit: usize| self.spots.get(&unit).map(|spot| spot.day);
        let mut sources: Vec<usize> = order
            .iter()
            .filter_map(|unit| draft.units[*unit].listed_on)
            .chain([day])
            .chain(self.partners[day])
            .collect();
        sources.sort_unstable();
        sources.dedup();
        let mut found = Vec::new();
        for (source, remark) in
            sources.into_iter().flat_map(|it| draft.days[it].remarks.iter().map(move |remark| (it, remark)))
        {
            let follows_its_plan = self.partners[source].filter(|_| {
                remark.about.is_none_or(|it| draft.units[it].divides_its_day())
                    && remark.is_of_the_plan(draft.date(source))
            });
            let is_beside_a_journey = remark.about.is_some_and(|it| !draft.units[it].is_bed());
            let follows_its_plan = follows_its_plan.filter(|_| !is_beside_a_journey);
            if follows_its_plan.or(remark.about.and_then(day_of)).unwrap_or(source) != day {
                continue;
            }
            let (beside, is_before) = if remark.beside.is_none_or(|unit| order.contains(&unit))
                && (source == day || follows_its_plan.is_some())
            {
                (remark.beside, remark.is_before)
            } else if source != day && follows_its_plan.is_none() {
                (remark.about, remark.is_before && remark.about == remark.beside)
            } else {
                // It keeps its place in the day, counted in units.
                let before = draft.days[source]
                    .listed
                    .iter()
                    .position(|unit| Some(*unit) == remark.beside)
                    .unwrap_or(0);
                let has_an_end =
                    order.len() > 1 && order.last().is_some_and(|unit| draft.units[*unit].is_barrier);
                let count =
                    (before + usize::from(!remark.is_before)).min(order.len() - usize::from(has_an_end));
                (order[..count].last().copied(), false)
            };
            found.push((beside, is_before, remark.entry));
        }
        found
    }

    pub fn at(&self, day: usize, stop: Option<&'a Stop>, time: Minutes) -> NewTime<'a> {
        let timed = &self.model.timeline.days[day];
        let zone = stop.and_then(|stop| self.model.timeline.catalogue.zone(timed.day, stop));
        NewTime { date: timed.day.date, time, zone }
    }

    fn retimed(&mut self, index: usize, mut item: Item) -> Item {
        let unit = &self.model.draft.units[index];
        let Spot { day, start, end, gets_a_time } = self.spots[&index];
        for stop in unit.stops().into_iter().chain(unit.asides.iter().copied()) {
            let zone = self.model.new_zone(unit, stop, day).cloned();
            self.trip
                .stop_mut(stop.id.as_str())
                .filter(|_| zone.is_some())
                .into_iter()
                .for_each(|stop| stop.tz.clone_from(&zone));
        }
        if let Some((length, stop)) = self.model.guessed_length(unit, day).zip(self.trip.stop_mut(&unit.id()))
        {
            stop.dur = Some(Duration::new(Hours::from_minutes(length.into()), None));
            stop.note = Some(
                stop.note.take().map_or(GUESSED_LENGTH.to_owned(), |note| format!("{note} {GUESSED_LENGTH}")),
            );
        }
        let is_moved = unit.listed_on != Some(day);
        let is_changed = |old: Option<Minutes>, new: Minutes| old.is_some_and(|old| is_moved || old != new);
        let [new_start, new_end] =
            [(0, start), (1, end)].map(|(side, time)| self.at(day, unit.places[side], time));
        match (&mut item, unit.subject) {
            (Item::Stop(listing), _) if gets_a_time => listing.arr = Some(new_start.like(None)),
            _ if unit.freedom <= Freedom::Fixed && !is_moved => {}
            (Item::Stop(listing), Subject::Stop(old)) => {
                let Some(stop) = self.trip.stop_mut(old.id.as_str()) else { return item };
                if is_changed(unit.start, start) {
                    times::set(&mut listing.arr, &mut stop.arr, new_start);
                }
                if is_changed(unit.end, end) {
                    times::set(&mut listing.dep, &mut stop.dep, new_end);
                }
            }
            (Item::Route(listing), Subject::Route(leg))
                if is_changed(unit.start, start) || is_changed(unit.end, end) =>
            {
                self.set_route_times(listing, leg, true, [new_start, new_end]);
            }
            _ => {}
        }
        item
    }

    /// The notes of two swapped days go with their plans, unless one names its date.
    fn swap_titles(&mut self) {
        let (draft, old) = (self.model.draft, &self.model.timeline.trip.days);
        for (day, other) in self.partners.iter().enumerate().filter_map(|(day, other)| Some((day, (*other)?)))
        {
            if reasons::titles_swap(draft, [day, other]) {
                self.trip.days[day].note.clone_from(&old[other].note);
            }
        }
    }
}
