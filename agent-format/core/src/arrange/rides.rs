//! The routes of an arranged trip: those that it keeps, those that it needs, and those that it no longer travels.

use std::collections::HashSet;

use oitin_solver::Minutes;
use rust_decimal::Decimal;
use rust_decimal::prelude::FromPrimitive;

use super::report::{Change, ChangeKind};
use super::rewrite::Writer;
use super::times::{self, NewTime};
use super::unit::Ride;
use super::ways::{Passage, Source};
use super::{HOUR, clock, minutes};

use crate::diagnostic::Notices;
use crate::journeys::{self, Fate};
use crate::model::record::Record;
use crate::model::{Duration, Hours, Id, Item, Kilometres, Listing, Mode, Route, Stop};
use crate::timeline::durations::spoken;
use crate::timeline::party::Party;
use crate::timeline::{Leg, Subject};
use crate::words;

/// The rules ask for a route between places that are farther apart than this.
const FAR_KM: f64 = 30.0;

impl<'a> Writer<'_, '_, '_, 'a> {
    /// The times go on the route if it has its own and this is its one listing.
    pub fn set_route_times(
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
        (
            free,
            (self.model.last_start(self.model.way(day, from, to), self.spots[&to].start) + after).max(free),
        )
    }

    pub fn kept_ride(&mut self, day: usize, from: usize, to: usize, ride: Ride<'_, 'a>) -> Item {
        let mut item = ride.entry.item.clone();
        let length = self.model.ride_length(&ride, day);
        let (first, last) = self.leeway(day, from, to);
        let is_moved = self.model.draft.units[to].listed_on != Some(day);
        let Some(old) = ride
            .leaves(length)
            .filter(|_| !self.model.setting.wishes.as_is && self.model.draft.units[to].left_at.is_none())
        else {
            return item;
        };
        let new = old.clamp(first, last);
        let length = self.model.ride_length_at(&ride, day, new);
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
            self.changes.extend(
                (old != new).then(|| Change::following(ChangeKind::Retimed, &ride.leg.route.id, message)),
            );
        }
        item
    }

    /// A route between new neighbours, unless the draft does without routes here.
    pub fn new_ride(&mut self, day: usize, from: usize, to: usize, party: Party) -> Option<Item> {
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
        let meets_a_journey = [first, second].iter().any(|unit| unit.subject.leg().is_some());
        let is_filled =
            self.model.setting.wishes.fill && [first, second].iter().any(|it| it.listed_on.is_none());
        if rides.is_empty()
            && !is_filled
            && !meets_a_journey
            && !second.is_cut_off
            && self.model.ways.straight_km(start, end).is_none_or(|km| km <= FAR_KM)
        {
            return None;
        }

        let (free, last) = self.leeway(day, from, to);
        let hop = self.model.hop(day, from, to);
        // The time of a bus is that bus's own.
        let is_exact = hop.is_some() && !matches!(passage.mode, Mode::Transit | Mode::Other);
        let leaves = (last - if is_exact { 0 } else { last.rem_euclid(5) }).max(free);
        if let Some((service, least)) = hop {
            passage.minutes = service.arrival(leaves).map_or(service.usual(), |it| it - leaves).max(least);
            if !matches!(passage.source, Source::Route(_)) {
                passage.source = Source::Timetable;
                passage.mode = if is_exact { passage.mode } else { Mode::Transit };
            }
        }
        let times = [self.at(day, Some(start), leaves), self.at(day, Some(end), leaves + passage.minutes)];
        let mut needs_a_time = !self.model.setting.wishes.as_is
            && rides
                .iter()
                .any(|(old_from, old_to, ride)| ride.is_timed() && (*old_from == from || *old_to == to));
        // Nothing else says when to set out.
        needs_a_time |= is_filled && ((first.is_bed() && first.end.is_none()) || last - free > HOUR);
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
            listing.id = self.add_route([start, end], passage, party, needs_a_time.then_some(leaves))?;
            listing.dep = needs_a_time.then(|| times[0].like(None));
        }
        Some(Item::Route(listing))
    }

    fn add_route(
        &mut self,
        [from, to]: [&'a Stop; 2],
        passage: Passage<'a>,
        party: Party,
        leaves: Option<Minutes>,
    ) -> Option<Id> {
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
            Source::Timetable => (ChangeKind::Added, crate::journeys::NOTE),
            Source::Distance => {
                (ChangeKind::Estimated, "Estimated from the straight line; check the way before you go.")
            }
            Source::Allowance => (ChangeKind::Estimated, super::BLIND_GUESS),
        };
        route.note = Some(note.to_owned());
        let added = &self.trip.routes[self.model.timeline.trip.routes.len()..];
        if let Some(same) = added.iter().find(|it| Route { id: it.id.clone(), ..route.clone() } == **it) {
            return Some(same.id.clone());
        }
        route.id = Id::unused(&format!("{}-{}", from.id, to.id), |id| self.trip.route(id).is_some());
        let message = format!(
            "{}{}, {}",
            described(&route, [from, to]),
            leaves.map(|time| format!(" at {}", clock(time))).unwrap_or_default(),
            spoken(jiff::SignedDuration::from_mins(minutes.into()))
        );
        self.changes.push(Change::following(kind, &route.id, message));
        self.trip.routes.push(route);
        self.trip.routes.last().map(|route| route.id.clone())
    }

    /// Looks up the journeys of a trip that has changed, or that an edit has. Of any other it only tells what does not run.
    pub fn write_journeys(&mut self, notices: &mut Notices) {
        let (model, old, wishes) = (self.model, self.model.timeline.trip, self.model.setting.wishes);
        let Some(timetables) = model.setting.timetables else { return };
        let is_edited =
            |day: usize| wishes.around.as_ref().is_some_and(|it| it.contains(&model.draft.date(day)));
        let (mut copy, has_changed) = (old.clone(), self.trip != *old);
        let is_kept = has_changed || wishes.around.is_some();
        let is_wanted = |day: usize| {
            is_edited(day) || (!model.is_left_alone(day) && (has_changed || (!is_kept && !wishes.fill)))
        };
        for looked in
            journeys::write(if is_kept { &mut self.trip } else { &mut copy }, timetables, false, is_wanted)
        {
            let route = &self.trip.routes[looked.route];
            let to = self.trip.stop(route.to.as_str()).map(|it| words::plain(&it.name)).unwrap_or_default();
            let message = format!("To {to} on {}: {}", words::spoken_date(looked.date), looked.message);
            let is_new =
                |journey| old.route(route.id.as_str()).is_none_or(|it| !it.journeys.contains(journey));
            match looked.fate {
                Fate::NoService | Fate::TooSlow => notices.push(message),
                _ if is_kept && looked.journey.as_ref().is_some_and(is_new) => {
                    self.changes.push(Change::following(ChangeKind::Ride, &route.id, message))
                }
                _ => {}
            }
        }
    }

    /// A route that the plan has unlisted goes, unless it holds something that a person put there.
    pub fn remove_unlisted_routes(&mut self) {
        let items = self.trip.days.iter().flat_map(|day| &day.items).flat_map(Item::flattened);
        let listed: HashSet<Id> = items
            .filter_map(|item| if let Item::Route(it) = item { Some(it.id.clone()) } else { None })
            .collect();
        let mut gone = HashSet::new();
        let legs = self.model.timeline.entries().filter_map(|(_, entry)| Some((entry, entry.subject.leg()?)));
        let mut seen = HashSet::new();
        for (entry, leg) in
            legs.filter(|(_, leg)| !listed.contains(&leg.route.id) && seen.insert(&leg.route.id))
        {
            let (route, Some((from, to))) = (leg.route, leg.from.zip(leg.to)) else { continue };
            let is_kept = route.booking.is_some()
                || route.private_note.is_some()
                || route.origin.is_some()
                || (self.model.setting.has_comment)(route.spans().head);
            let fate = if is_kept { "; it stays in the file, on no day" } else { "" };
            let price =
                route.cost.as_ref().map(|it| format!(", with the price {}", self.trip.money(it.amt, it.cur)));
            let note = route
                .note
                .as_ref()
                .filter(|it| !is_kept && !it.starts_with("Estimated "))
                .map(|it| format!("; its note was \"{}\"", words::plain(it)));
            let at = entry
                .start
                .as_ref()
                .filter(|it| it.is_stated())
                .map(|it| format!(" at {}", it.clock()))
                .unwrap_or_default();
            let message = format!(
                "{}{at}{}{}{fate}",
                described(route, [from, to]),
                price.unwrap_or_default(),
                note.unwrap_or_default()
            );
            self.changes.push(Change::following(ChangeKind::Removed, &route.id, message));
            gone.extend((!is_kept).then_some(&route.id));
        }
        self.trip.routes.retain(|route| !gone.contains(&route.id));
    }
}

/// `walk from Sé to Bolsa`.
pub(super) fn described(route: &Route, [from, to]: [&Stop; 2]) -> String {
    let mode = if route.mode == Mode::Other { "journey" } else { route.mode.as_str() };
    words::plain(&format!("{mode} from {} to {}", from.name, to.name))
}
