//! The changes that define a record, set its fields or take them off.

use super::{Editor, Fault, is_same};
use crate::change::diff::fields::differences;
use oitin_core::diagnostic::wording::{listed, nearest, quoted};
use oitin_core::model::record::{Record, View, changed_fields, copy_into};
use oitin_core::model::shape::{Kind, Shape};
use oitin_core::model::{
    Coord, Day, Item, Itinerary, Key, Listing, Route, StatedTime, Stop, TripRequest, parse_date,
};
use oitin_core::words::{name, spoken_date};

/// A day must be looked at again if one of these changes.
#[rustfmt::skip]
const OF_THE_CLOCK: &[Key] = &[
    Key::Arr, Key::Dep, Key::Dur, Key::Hours, Key::Coord, Key::Tz, Key::Status, Key::Cat, Key::Due, Key::Who, Key::Intent,
    Key::From, Key::To, Key::Mode, Key::Dist, Key::Item, Key::Daily,
];

fn is_given(record: &dyn Record, index: usize) -> bool {
    record.spans().get(index).is_some() || !record.slot(index).view().elements().is_empty()
}

/// Sets the fields that `new` gives. A record within it changes the one that `own` has or, in a list, the one of its name.
fn overlay(own: &mut dyn Record, new: &dyn Record, is_blank: bool) -> Result<(), Fault> {
    let shape = new.shape();
    for (index, field) in shape.fields.iter().enumerate() {
        let view = new.slot(index).view();
        match &view {
            _ if !is_given(new, index) && field.required && is_blank => {
                return Err(format!("a new `{}` needs its `{}`", shape.name, field.name));
            }
            _ if !is_given(new, index) => {}
            View::Records(records) => {
                for record in records {
                    let slot = own.slot_mut(index);
                    // Half of a position is none, and a new one has a source of its own.
                    if record.shape() == Coord::SHAPE {
                        slot.clear();
                    }
                    let is_it = |it: &&mut dyn Record| {
                        matches!(field.kind, Kind::One(_)) || it.slot(0).view() == record.slot(0).view()
                    };
                    if let Some(known) = slot.records_mut().into_iter().find(is_it) {
                        overlay(known, *record, false)?;
                    } else if let Some(blank) = slot.add_record() {
                        overlay(blank, *record, true)?;
                    }
                }
            }
            _ => copy_into(own.slot_mut(index), &view),
        }
    }
    Ok(())
}

/// Takes a field off, by its name or by that of a part of it, such as `max`.
fn take_off(record: &mut dyn Record, name: &str) -> Result<(), Fault> {
    let shape: &Shape = record.shape();
    let own: Vec<usize> = (0..shape.fields.len()).filter(|index| shape.fields[*index].name == name).collect();
    let part = shape.spread_fields().find(|(.., field)| field.spread_name == name);
    match (own.first(), part) {
        (Some(index), _) if shape.fields[*index].required => {
            return Err(format!("a `{}` must have its `{name}`", shape.name));
        }
        (Some(index), _) if shape.fields[*index].key == Key::Item => {
            return Err("drop a day's stops, or remove the day".to_owned());
        }
        (Some(_), _) => own.iter().for_each(|index| record.slot_mut(*index).clear()),
        (None, Some((outer, inner, field))) => {
            let slot = record.slot_mut(outer);
            let is_left_empty = |it: &mut dyn Record| {
                it.slot_mut(inner).clear();
                (0..it.shape().fields.len()).all(|index| it.slot(index).view() == View::Absent)
            };
            if field.required || slot.records_mut().into_iter().all(is_left_empty) {
                slot.clear();
            }
        }
        (None, None) => {
            let names =
                shape.fields.iter().map(|it| it.name).chain(shape.spread_fields().map(|it| it.2.spread_name));
            let hint = nearest(name, names).map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
            return Err(format!("a `{}` has no field {}{hint}", shape.name, quoted(name)));
        }
    }
    Ok(())
}

fn moves_the_clock(old: &dyn Record, new: &dyn Record) -> bool {
    changed_fields(old, new).any(|index| OF_THE_CLOCK.contains(&old.shape().fields[index].key))
}

/// The stop or the route that an item lists.
fn definition<'t>(trip: &'t mut Itinerary, item: &Item) -> Option<&'t mut dyn Record> {
    let id = item.listing()?.id.as_str();
    Some(if matches!(item, Item::Route(_)) { trip.route_mut(id)? } else { trip.stop_mut(id)? })
}

impl Editor {
    pub(super) fn set_stop(&mut self, given: &Stop) -> Result<(), Fault> {
        if let Err(unknown) = self.stop(given.id.as_str()) {
            let mut stop = Stop::default();
            overlay(&mut stop, given, true).map_err(|fault| format!("{unknown} (to add one, {fault})"))?;
            self.new_stops.push(stop.id.clone());
            self.trip.stops.push(stop);
            return Ok(());
        }
        self.change(&Item::stop(given.id.clone()), [&given.arr, &given.dep], |own| overlay(own, given, false))
    }

    pub(super) fn set_route(&mut self, given: &Route) -> Result<(), Fault> {
        for end in [&given.from, &given.to].into_iter().filter(|id| !id.as_str().is_empty()) {
            self.stop(end.as_str())?;
        }
        if self.trip.route(given.id.as_str()).is_some() {
            return self.change(&Item::route(given.id.clone()), [&given.arr, &given.dep], |own| {
                overlay(own, given, false)
            });
        }
        let mut route = Route::default();
        overlay(&mut route, given, true).map_err(|fault| {
            let alike = nearest(given.id.as_str(), self.trip.routes.iter().map(|it| it.id.as_str()));
            let hint = alike.map(|id| format!("; did you mean {}?", quoted(id))).unwrap_or_default();
            format!("the trip has no route with the id {}{hint} (to add one, {fault})", quoted(&given.id))
        })?;
        self.add_route(route);
        Ok(())
    }

    /// The one listing of a stop or a route, if that has times of its own. They win over the definition's.
    pub(super) fn timed_listing(&mut self, item: &Item) -> Option<&mut Listing> {
        let all = self.trip.days.iter_mut().flat_map(|day| &mut day.items).flat_map(Item::flattened_mut);
        let mut own = all.filter(|it| is_same(it, item));
        let (Some(Item::Stop(listing) | Item::Route(listing)), None) = (own.next(), own.next()) else {
            return None;
        };
        (listing.arr.is_some() || listing.dep.is_some()).then_some(listing)
    }

    /// Changes a stop or a route as if the times that hold for it stood on it, and tells what differs. `times` are those
    /// that the change sets, which mending then leaves alone.
    pub(super) fn change(
        &mut self,
        item: &Item,
        times: [&Option<StatedTime>; 2],
        change: impl Fn(&mut dyn Record) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut old = self.trip.clone();
        let own_times = self.timed_listing(item).map(|it| [it.arr.clone(), it.dep.clone()]);
        let hidden = own_times.clone().map(|times| swap_times(&mut self.trip, item, times));
        own_times.into_iter().for_each(|times| _ = swap_times(&mut old, item, times));
        let (Some(was), Some(record)) = (definition(&mut old, item), definition(&mut self.trip, item)) else {
            return Ok(());
        };
        change(record)?;
        let (lines, is_of_the_clock) = (differences(was, record, &[]), moves_the_clock(was, record));
        if let Some([arr, dep]) = hidden.map(|times| swap_times(&mut self.trip, item, times)) {
            self.timed_listing(item).into_iter().for_each(|it| (it.arr, it.dep) = (arr.clone(), dep.clone()));
        }
        let Some(id) = item.listing().map(|it| it.id.to_string()) else { return Ok(()) };
        let (name, dates) = (self.with_subject(item, name), self.dates_with(item));
        if times.iter().any(|time| time.is_some()) {
            self.wishes.keep_times.push(id.clone());
            self.notices.extend(
                (dates.len() > 1)
                    .then(|| format!("{name} is on several days, and a listing's own times still win")),
            );
        }
        self.touched.extend(dates.into_iter().filter(|_| is_of_the_clock));
        if !lines.is_empty() {
            self.tell("changed", &id, format!("{name}: {}", lines.join("; ")));
        }
        Ok(())
    }

    pub(super) fn set_day(&mut self, given: &Day) -> Result<(), Fault> {
        for item in given.items.iter().flat_map(Item::flattened) {
            if let Item::Stop(listing) = item {
                self.stop(listing.id.as_str())?;
            }
        }
        let Ok(index) = self.day(given.date) else {
            let position = self.trip.days.iter().take_while(|day| day.date < given.date).count();
            self.trip.days.insert(position, given.clone());
            self.touched.extend((!given.items.is_empty()).then_some(given.date));
            self.tell("added", &given.date, spoken_date(given.date));
            return Ok(());
        };
        self.change_day(index, |day| overlay(day, given, false))
    }

    fn change_day(
        &mut self,
        index: usize,
        change: impl Fn(&mut Day) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (old, mut new) = (self.trip.days[index].clone(), self.trip.days[index].clone());
        change(&mut new)?;
        let stays = |item: &&Item| {
            new.items.iter().flat_map(Item::flattened).any(|it| is_same(it, item) || it == *item)
        };
        let gone: Vec<&Item> =
            old.items.iter().flat_map(Item::flattened).filter(|item| !stays(item)).collect();
        gone.iter().try_for_each(|item| self.ensure_unbooked(item))?;
        let mut lines = differences(&old, &new, &[Key::Item]);
        lines.extend((old.items != new.items).then(|| "has the items that were given".to_owned()));
        lines.extend(
            (!gone.is_empty())
                .then(|| format!("no longer has {}", listed(gone.iter().map(|it| self.title(it)), "or"))),
        );
        self.touched.extend(moves_the_clock(&old, &new).then_some(old.date));
        self.trip.days[index] = new;
        if !lines.is_empty() {
            self.tell("changed", &old.date, format!("{}: {}", spoken_date(old.date), lines.join("; ")));
        }
        Ok(())
    }

    pub(super) fn set_request(&mut self, given: &TripRequest) -> Result<(), Fault> {
        self.change_request(|request| overlay(request, given, false))
    }

    fn change_request(
        &mut self,
        change: impl Fn(&mut TripRequest) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let old = self.trip.request.clone().unwrap_or_default();
        let mut new = old.clone();
        change(&mut new)?;
        if moves_the_clock(&old, &new) {
            self.touched.extend(self.trip.days.iter().map(|day| day.date));
        }
        if old != new {
            self.tell(
                "changed",
                &Key::Request,
                format!("The request: {}", differences(&old, &new, &[]).join("; ")),
            );
            self.trip.request = Some(new).filter(|it| *it != TripRequest::default());
        }
        Ok(())
    }

    pub(super) fn unset(&mut self, target: &str, fields: &[String]) -> Result<(), Fault> {
        let take_all = |record: &mut dyn Record| fields.iter().try_for_each(|name| take_off(record, name));
        let item = match (parse_date(target), self.trip.route(target)) {
            (Some(date), _) => return self.change_day(self.day(date)?, |day| take_all(day)),
            (_, Some(route)) if self.is_only_a_route(target) => Item::route(route.id.clone()),
            _ if target == Key::Request.name() && self.trip.stop(target).is_none() => {
                return self.change_request(|request| take_all(request));
            }
            _ => Item::stop(self.stop(target)?.id.clone()),
        };
        self.change(&item, [&None, &None], take_all)
    }
}

/// Gives a stop or a route these as its `arr` and its `dep`, and returns those that it had.
fn swap_times(
    trip: &mut Itinerary,
    item: &Item,
    [arr, dep]: [Option<StatedTime>; 2],
) -> [Option<StatedTime>; 2] {
    let slots = match item {
        Item::Stop(listing) => trip.stop_mut(listing.id.as_str()).map(|it| (&mut it.arr, &mut it.dep)),
        Item::Route(listing) => trip.route_mut(listing.id.as_str()).map(|it| (&mut it.arr, &mut it.dep)),
        _ => None,
    };
    slots.map(|slots| [std::mem::replace(slots.0, arr), std::mem::replace(slots.1, dep)]).unwrap_or_default()
}
