//! The solver's plan as a trip.

use std::collections::{HashMap, HashSet};

use oitin_solver::{Minutes, Placed, Plan};
use rust_decimal::Decimal;
use rust_decimal::prelude::FromPrimitive;

use super::problem::Model;
use super::reasons;
use super::report::{Change, ChangeKind};
use super::times::{self, NewTime};
use super::unit::{Freedom, Ride};
use super::ways::{Passage, Source};
use super::{clock, minutes};
use crate::diagnostic::Notices;
use crate::model::record::Record;
use crate::model::{Duration, Hours, Id, Item, Itinerary, Kilometres, Listing, Route, Stop};
use crate::timeline::durations::spoken;
use crate::timeline::party::Party;
use crate::timeline::{Entry, Leg, Subject};
use crate::words;

/// The rules ask for a route between places that are farther apart than this.
const FAR_KM: f64 = 30.0;

/// Where the plan has a unit.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub day: usize,
    pub start: Minutes,
    pub end: Minutes,
}

struct Writer<'m, 'd, 't, 'a> {
    model: &'m Model<'d, 't, 'a>,
    spots: &'m HashMap<usize, Spot>,
    trip: Itinerary,
    changes: Vec<Change>,
}

/// The new trip, and how it differs. `units` has the unit of each visit of the plan.
pub(super) fn rewrite(
    model: &Model<'_, '_, '_>,
    units: &[usize],
    plan: &Plan,
    notices: &mut Notices,
) -> (Itinerary, Vec<Change>) {
    let orders: Vec<Vec<usize>> =
        plan.days.iter().map(|day| day.iter().map(|it| units[it.visit]).collect()).collect();
    let mut spots = HashMap::new();
    for (day, placed) in plan.days.iter().enumerate() {
        for &Placed { visit, start, end } in placed {
            // No visit grows longer than it was planned.
            let unit = &model.draft.units[units[visit]];
            let planned = unit
                .start
                .zip(unit.end)
                .map(|(start, end)| (end - start).max(model.bounds(unit, day).length));
            spots.insert(
                units[visit],
                Spot { day, start, end: planned.map_or(end, |it| end.min(start + it)) },
            );
        }
    }
    let changes = reasons::moves(model, &orders, &spots, notices);
    let mut writer = Writer { model, spots: &spots, trip: model.timeline.trip.clone(), changes };
    for (day, order) in orders.iter().enumerate().filter(|(day, _)| !model.is_left_alone(*day)) {
        writer.trip.days[day].items = writer.items(day, order);
    }
    writer.swap_titles();
    writer.remove_unlisted_routes();
    writer.changes.sort_by_key(|change| change.kind);
    (writer.trip, writer.changes)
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
            let is_reached_by_route = items.len() > count;
            add_remarks(&mut items, Some(index), true);
            match (unit.entry, unit.subject.stop()) {
                (Some(entry), _) => items.push((position(entry), self.retimed(index, entry.item.clone()))),
                // The night stays at a bed that no route leads to any more.
                (None, Some(stop))
                    if unit.listed_on.is_none()
                        || self.needs_listing(day, order, index, is_reached_by_route) =>
                {
                    let mut listing = Listing { id: stop.id.clone(), ..Listing::default() };
                    if unit.listed_on.is_none() && !unit.is_timed() && self.model.gives_a_time(unit, day) {
                        listing.arr = Some(self.at(day, Some(stop), self.spots[&index].start).like(None));
                    }
                    items.push((None, self.retimed(index, Item::Stop(listing))));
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
        let was_reached_by_route = unit.links.iter().any(|link| link.ride.is_some());
        let is_last = order.last() == Some(&index);
        unit.is_bed()
            && is_last
            && order != self.model.draft.days[day].listed
            && !(was_reached_by_route && is_reached_by_route)
    }

    /// The remarks that a day has now, each with the unit that it stands beside and whether it is before that.
    fn remarks(&self, day: usize, order: &[usize]) -> Vec<(Option<usize>, bool, &'t Entry<'a>)> {
        let draft = self.model.draft;
        let day_of = |unit: usize| self.spots.get(&unit).map(|spot| spot.day);
        let mut sources: Vec<usize> =
            order.iter().filter_map(|unit| draft.units[*unit].listed_on).chain([day]).collect();
        sources.sort_unstable();
        sources.dedup();
        let mut found = Vec::new();
        for (source, remark) in
            sources.into_iter().flat_map(|it| draft.days[it].remarks.iter().map(move |remark| (it, remark)))
        {
            if remark.about.and_then(day_of).unwrap_or(source) != day {
                continue;
            }
            let (beside, is_before) = if remark.beside.is_none_or(|unit| order.contains(&unit))
                && source == day
            {
                (remark.beside, remark.is_before)
            } else if source != day {
                (remark.about, remark.is_before && remark.about == remark.beside)
            } else {
                // It keeps its place in the day, counted in units.
                let before =
                    draft.days[day].listed.iter().position(|unit| Some(*unit) == remark.beside).unwrap_or(0);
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

    fn at(&self, day: usize, stop: Option<&'a Stop>, time: Minutes) -> NewTime<'a> {
        let timed = &self.model.timeline.days[day];
        let zone = stop.and_then(|stop| self.model.timeline.catalogue.zone(timed.day, stop));
        NewTime { date: timed.day.date, time, zone }
    }

    fn retimed(&mut self, index: usize, mut item: Item) -> Item {
        let unit = &self.model.draft.units[index];
        let Spot { day, start, end } = self.spots[&index];
        let is_moved = unit.listed_on != Some(day);
        let is_changed = |old: Option<Minutes>, new: Minutes| old.is_some_and(|old| is_moved || old != new);
        let [new_start, new_end] =
            [(0, start), (1, end)].map(|(side, time)| self.at(day, unit.places[side], time));
        match (&mut item, unit.subject) {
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

    /// The times go on the route if it has its own and this is its one listing.
    fn set_route_times(
        &mut self,
        listing: &mut Listing,
        leg: Leg<'a>,
        was_listed_here: bool,
        times: [NewTime<'_>; 2],
    ) {
        let is_its_own = listing.has_times();
        let old = if is_its_own { [&listing.dep, &listing.arr] } else { [&leg.route.dep, &leg.route.arr] };
        times::set_both(listing, old.map(Clone::clone), times);
        let listings =
            self.model.timeline.entries().filter(|(_, it)| it.subject.key() == Subject::Route(leg).key());
        if !is_its_own
            && was_listed_here
            && listings.count() == 1
            && let Some(route) = self.trip.route_mut(leg.route.id.as_str())
        {
            (route.dep, route.arr) = (listing.dep.take(), listing.arr.take());
        }
    }

    /// The first and the last minute at which the way from one unit to the next can begin.
    fn leeway(&self, day: usize, from: usize, to: usize) -> (Minutes, Minutes) {
        let after = self.model.draft.units[from].after;
        let free = self.spots[&from].end + after;
        (free, (self.spots[&to].start - self.model.way(day, from, to).minutes + after).max(free))
    }

    fn kept_ride(&mut self, day: usize, from: usize, to: usize, ride: Ride<'_, 'a>) -> Item {
        let mut item = ride.entry.item.clone();
        let length = self.model.ride_length(&ride, day);
        let (first, last) = self.leeway(day, from, to);
        let is_moved = self.model.draft.units[to].listed_on != Some(day);
        let Some(old) = ride.leaves(length).filter(|_| !self.model.setting.wishes.as_is) else { return item };
        let new = old.clamp(first, last);
        let is_too_quick =
            ride.arr.is_some_and(|arr| arr - old < length - minutes(crate::timeline::clock::GRACE));
        if let (Item::Route(listing), true) = (&mut item, new != old || is_moved || is_too_quick) {
            let times = [self.at(day, ride.leg.from, new), self.at(day, ride.leg.to, new + length)];
            self.set_route_times(listing, ride.leg, true, times);
            let (old, new) = if new != old {
                (old, new)
            } else {
                (ride.arr.unwrap_or(old), ride.arr.map_or(new, |_| new + length))
            };
            let message = format!(
                "{}: {} → {}, to fit the stops at its ends",
                words::journey(ride.leg),
                clock(old),
                clock(new)
            );
            self.changes.extend((old != new).then(|| Change {
                kind: ChangeKind::Retimed,
                id: ride.leg.route.id.to_string(),
                message,
            }));
        }
        item
    }

    /// A route between new neighbours, unless the draft does without routes here.
    fn new_ride(&mut self, day: usize, from: usize, to: usize, party: Party) -> Option<Item> {
        let draft = self.model.draft;
        let [first, second] = [from, to].map(|unit| &draft.units[unit]);
        let mut passage = self.model.passage(day, first, second)?;
        if let Some(ride) = second.link_from(from).and_then(|link| link.ride) {
            passage.minutes = self.model.ride_length(&ride, day).max(0);
        }
        let (start, end) = first.places[1].zip(second.places[0])?;
        let days = [Some(day), first.listed_on, second.listed_on].into_iter().flatten();
        let rides: Vec<_> = days
            .flat_map(|day| &draft.days[day].listed)
            .flat_map(|unit| {
                draft.units[*unit].links.iter().filter_map(move |link| Some((link.from, *unit, link.ride?)))
            })
            .collect();
        if rides.is_empty()
            && !second.is_cut_off
            && self.model.ways.straight_km(start, end).is_none_or(|km| km <= FAR_KM)
        {
            return None;
        }

        let (free, last) = self.leeway(day, from, to);
        let leaves = (last - last.rem_euclid(5)).max(free);
        let times = [self.at(day, Some(start), leaves), self.at(day, Some(end), leaves + passage.minutes)];
        let mut needs_a_time = !self.model.setting.wishes.as_is
            && rides
                .iter()
                .any(|(old_from, old_to, ride)| ride.is_timed() && (*old_from == from || *old_to == to));
        let mut listing = Listing::default();
        if let Source::Route(leg) = passage.source
            && self.model.timeline.catalogue.party(Subject::Route(leg)) == party
        {
            listing.id = leg.route.id.clone();
            needs_a_time |= leg.route.dep.is_some() || leg.route.arr.is_some();
            if needs_a_time {
                self.set_route_times(&mut listing, leg, false, times);
            }
        } else {
            listing.id = self.add_route([start, end], passage, party)?;
            listing.dep = needs_a_time.then(|| times[0].like(None));
        }
        Some(Item::Route(listing))
    }

    fn add_route(&mut self, [from, to]: [&'a Stop; 2], passage: Passage<'a>, party: Party) -> Option<Id> {
        let Passage { source, mode, minutes, km } = passage;
        let travellers = &self.model.timeline.catalogue.travellers;
        let mut route = Route::new(from.id.clone(), from.id.clone(), to.id.clone(), mode);
        route.dur = Some(Duration::new(Hours::from_minutes(minutes.into()), None));
        let goes = |stop| self.model.timeline.catalogue.party(Subject::Stop(stop));
        if party != goes(from).among(goes(to)) {
            route.who = travellers.members(party).map(str::to_owned).collect();
        }
        let (kind, note) = match source {
            Source::Route(leg) | Source::WayBack(leg) => {
                route.dist = leg.route.dist;
                (ChangeKind::Added, "Estimated from another route between these two stops.")
            }
            Source::Map => {
                route.dist = km.and_then(Decimal::from_f64).and_then(|km| {
                    Kilometres::new(
                        km.round_dp_with_strategy(1, rust_decimal::RoundingStrategy::AwayFromZero)
                            .normalize(),
                    )
                });
                (ChangeKind::Added, "Estimated from OpenStreetMap's streets, with no traffic or slope.")
            }
            Source::Distance => {
                (ChangeKind::Estimated, "Estimated from the straight line; check the way before you go.")
            }
            Source::Allowance => {
                (ChangeKind::Estimated, "Estimated with no position to go by; check the way before you go.")
            }
        };
        route.note = Some(note.to_owned());
        let added = &self.trip.routes[self.model.timeline.trip.routes.len()..];
        if let Some(same) = added.iter().find(|it| Route { id: it.id.clone(), ..route.clone() } == **it) {
            return Some(same.id.clone());
        }
        let stem = format!("{}-{}", from.id, to.id);
        let mut ids = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        route.id = ids.find(|id| self.trip.route(id).is_none())?.parse().ok()?;
        let message = format!(
            "{}, {}",
            described(&route, [from, to]),
            spoken(jiff::SignedDuration::from_mins(minutes.into()))
        );
        self.changes.push(Change { kind, id: route.id.to_string(), message });
        self.trip.routes.push(route);
        self.trip.routes.last().map(|route| route.id.clone())
    }

    /// The notes of two swapped days go with their plans, unless one names its date.
    fn swap_titles(&mut self) {
        let (draft, old) = (self.model.draft, &self.model.timeline.trip.days);
        for (day, other) in
            draft.days.iter().enumerate().filter_map(|(day, it)| Some((day, it.swapped_with?)))
        {
            if reasons::titles_swap(draft, [day, other]) {
                self.trip.days[day].note.clone_from(&old[other].note);
            }
        }
    }

    /// A route that the plan has unlisted goes, unless it holds something that a person put there.
    fn remove_unlisted_routes(&mut self) {
        let items = self.trip.days.iter().flat_map(|day| &day.items).flat_map(Item::flattened);
        let listed: HashSet<Id> = items
            .filter_map(|item| if let Item::Route(it) = item { Some(it.id.clone()) } else { None })
            .collect();
        let mut gone = HashSet::new();
        let legs = self.model.timeline.entries().filter_map(|(_, entry)| entry.subject.leg());
        let mut seen = HashSet::new();
        for leg in legs.filter(|leg| !listed.contains(&leg.route.id) && seen.insert(&leg.route.id)) {
            let (route, Some((from, to))) = (leg.route, leg.from.zip(leg.to)) else { continue };
            let is_kept = route.booking.is_some()
                || route.private_note.is_some()
                || route.origin.is_some()
                || (self.model.setting.has_comment)(route.spans().head);
            let fate = if is_kept { "; it stays in the file, on no day" } else { "" };
            let price =
                route.cost.as_ref().map(|it| format!(", with the price {}", self.trip.money(it.amt, it.cur)));
            let message = format!("{}{}{fate}", described(route, [from, to]), price.unwrap_or_default());
            self.changes.push(Change { kind: ChangeKind::Removed, id: route.id.to_string(), message });
            gone.extend((!is_kept).then_some(&route.id));
        }
        self.trip.routes.retain(|route| !gone.contains(&route.id));
    }
}

/// `walk from Sé to Bolsa`.
fn described(route: &Route, [from, to]: [&Stop; 2]) -> String {
    let mode = if route.mode == crate::model::Mode::Other { "journey" } else { route.mode.as_str() };
    words::plain(&format!("{mode} from {} to {}", from.name, to.name))
}
