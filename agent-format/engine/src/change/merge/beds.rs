//! A booked stay takes the place of a bed that was only planned, or is called off, and takes over the ways to it.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;

use super::booked::{Booked, Key, Kind};
use super::{Merged, edits};
use oitin_core::matching::same::may_be_same;
use oitin_core::model::{Id, Item, Itinerary, Route, Status};
use oitin_core::people::may_be_one_person;
use oitin_core::timeline::{Leg, Subject};

/// The index of a day, and of an item in it.
type Position = (usize, usize);

impl Merged {
    /// Looks at the nights of a stay that a message was about.
    pub(super) fn settle_beds(&mut self, message: &Booked) {
        let mut stays = self.finder.near(&self.trip, message);
        stays.retain(|it| it.kind == Kind::Stay);
        let shares_a_night =
            |a: &Booked, b: &Booked| a.nights.start < b.nights.end && b.nights.start < a.nights.end;
        for new in
            stays.iter().filter(|it| it.is_firm() && !it.is_called_off() && shares_a_night(it, message))
        {
            // A planned bed has lost its nights to the booked one by now, so its listings tell which they were.
            let is_listed = |old: &Booked| {
                let nights = self.trip.days.iter().filter(|day| new.nights.contains(&day.date));
                nights.flat_map(|day| &day.items).any(|item| old.key().is_listed_as(item))
            };
            let gives_way = |old: &&Booked| {
                (old.is_called_off() || (!old.is_firm() && old.origin().is_none())) && is_listed(old)
            };
            let former: Vec<&Booked> =
                stays.iter().filter(gives_way).filter(|old| is_for_all_of(new, old)).collect();
            former.into_iter().for_each(|old| self.take_over(old, new));
        }
    }

    fn take_over(&mut self, old: &Booked, new: &Booked) {
        let positions = positions(&self.trip, old, new);
        let trip = &mut self.trip;
        let key = old.key();
        let (listings, ways): (Vec<Position>, Vec<Position>) =
            positions.into_iter().partition(|(day, index)| key.is_listed_as(&trip.days[*day].items[*index]));
        let all = trip.days.iter().flat_map(|day| &day.items).filter(|item| key.is_listed_as(item)).count();
        let is_same_place = may_be_same(&old.places[0], &new.places[0]);
        let led = lead(trip, &ways, [old.id(), new.id()], is_same_place);
        let mut changes = Vec::new();
        if !old.is_called_off() && listings.len() == all {
            trip.stop_mut(old.id().as_str())
                .into_iter()
                .for_each(|stop| stop.status = Some(Status::Cancelled));
            edits::note_successor(trip, &key, &new.key());
            changes.push("which was only planned, and is now cancelled".to_owned());
        } else if !old.is_called_off() && !listings.is_empty() {
            listings.iter().for_each(|(day, index)| trip.days[*day].items[*index] = new.key().item());
            let days: HashSet<usize> = listings.iter().map(|(day, _)| *day).collect();
            days.into_iter()
                .for_each(|day| trip.days[day].items.dedup_by(|a, b| a == b && new.key().is_listed_as(a)));
            changes.push("on these nights".to_owned());
        }
        if led > 0 && !is_same_place {
            changes.push(
                "and the ways to it, which lose their lengths until the trip is arranged or located"
                    .to_owned(),
            );
        }
        if !changes.is_empty() {
            self.notice(new, &format!("takes the place of {}, {}", old.places[0].name, changes.join(", ")));
        }
    }
}

/// Whether everyone who had the old bed has the new one.
fn is_for_all_of(new: &Booked, old: &Booked) -> bool {
    let has_it = |name: &String| new.who().iter().any(|own| may_be_one_person(own, name));
    new.who().is_empty() || (!old.who().is_empty() && old.who().iter().all(has_it))
}

/// The listings of the old bed, and of the routes from and to it, from the new stay's check-in to its check-out.
fn positions(trip: &Itinerary, old: &Booked, new: &Booked) -> Vec<Position> {
    let key = old.key();
    let is_about_it = |item: &Item| match item {
        Item::Route(listing) => {
            trip.route(listing.id.as_str()).is_some_and(|it| it.from == *old.id() || it.to == *old.id())
        }
        item => key.is_listed_as(item),
    };
    let is_listed_on = |date: Option<Date>| {
        trip.days
            .iter()
            .filter(|day| Some(day.date) == date)
            .flat_map(|day| &day.items)
            .any(|item| key.is_listed_as(item))
    };
    let mut found = Vec::new();
    for (index, day) in trip
        .days
        .iter()
        .enumerate()
        .filter(|(_, day)| (new.nights.start..=new.nights.end).contains(&day.date))
    {
        let morning =
            day.items.iter().take_while(|item| is_about_it(item) || item.listing().is_none()).count();
        let wakes_there =
            day.date == new.nights.start && !old.is_called_off() && is_listed_on(day.date.yesterday().ok());
        let goes_back = day.date == new.nights.end
            && index + 1 < trip.days.len()
            && day.items.last().is_some_and(is_about_it);
        let first = if wakes_there { morning } else { 0 };
        let end = if goes_back { morning.min(day.items.len() - 1) } else { day.items.len() };
        found.extend((first..end).filter(|at| is_about_it(&day.items[*at])).map(|at| (index, at)));
    }
    found
}

/// Leads the routes at these positions to the new bed, and gives their number. One that other days use too is copied.
fn lead(trip: &mut Itinerary, ways: &[Position], [old, new]: [&Id; 2], keeps_lengths: bool) -> usize {
    let mut by_route: HashMap<Id, Vec<Position>> = HashMap::new();
    for (day, index) in ways {
        let listed = trip.days[*day].items[*index].listing().map(|listing| listing.id.clone());
        listed.into_iter().for_each(|id| by_route.entry(id).or_default().push((*day, *index)));
    }
    let mut led = 0;
    for index in 0..trip.routes.len() {
        let mut route = trip.routes[index].clone();
        let Some(positions) = by_route.get(&route.id) else { continue };
        let subject = Subject::Route(Leg::new(&route, None, None));
        if subject.booking().is_some() || subject.is_called_off() || [&route.from, &route.to].contains(&new) {
            continue;
        }
        [&mut route.from, &mut route.to]
            .into_iter()
            .filter(|end| *end == old)
            .for_each(|end| end.clone_from(new));
        if !keeps_lengths {
            route = Route { dur: None, dist: None, arr: route.arr.filter(|_| route.dep.is_none()), ..route };
        }
        let key = Key::Route(route.id.clone());
        if trip.days.iter().flat_map(|day| &day.items).filter(|item| key.is_listed_as(item)).count()
            == positions.len()
        {
            trip.routes[index] = route;
        } else {
            route.id = edits::free_id(trip, &route.id);
            for (day, at) in positions {
                if let Item::Route(listing) = &mut trip.days[*day].items[*at] {
                    listing.id.clone_from(&route.id);
                }
            }
            trip.routes.push(route);
        }
        led += 1;
    }
    led
}
