//! Where in the days a booking is listed.

use jiff::civil::{Date, DateTime};

use super::booked::{Booked, Key, Kind};
use super::excerpt;
use super::places::may_be_same;
use oitin_core::model::{Day, Id, Item, Itinerary, StatedTime};
use oitin_core::timeline::{Entry, Moment, Subject, Timeline};

/// The index of the day with this date, which is added if there is none.
fn day_on(trip: &mut Itinerary, date: Date) -> usize {
    trip.days.iter().position(|day| day.date == date).unwrap_or_else(|| {
        let index = trip.days.iter().position(|day| day.date > date).unwrap_or(trip.days.len());
        trip.days.insert(index, Day::new(date, Vec::new()));
        index
    })
}

fn item(booked: &Booked, id: &Id) -> Item {
    if booked.route.is_some() { Item::route(id.clone()) } else { Item::stop(id.clone()) }
}

fn lists(item: &Item, booked: &Booked) -> bool {
    matches!(item, Item::Route(_)) == booked.route.is_some()
        && item.listing().is_some_and(|it| it.id == *booked.id())
}

/// Lists a new item: a stay on each of its nights, and anything else in time order.
pub(super) fn list(trip: &mut Itinerary, new: &Booked, id: &Id) {
    if new.kind == Kind::Stay {
        return lodge(trip, new, id);
    }
    let day = day_on(trip, new.date);
    let index = place_in_day(trip, day, new, id);
    let items = with_ends(trip, day, index, new, id);
    trip.days[day].items.splice(index..index, items);

    let arrival = new.times[1].as_ref().map(|end| end.local.date()).filter(|date| *date > new.date);
    if let Some((date, to)) = arrival.zip(trip.route(id.as_str()).map(|route| route.to.clone()))
        && !new.is_called_off()
        && new.route.is_some()
    {
        let day = day_on(trip, date);
        if trip.days[day].items.is_empty() {
            trip.days[day].items.push(Item::stop(to));
        }
    }
}

/// The item, and for a route each end that the item beside it is not at.
fn with_ends(trip: &Itinerary, day: usize, index: usize, new: &Booked, id: &Id) -> Vec<Item> {
    let Some(route) = trip.route(id.as_str()).filter(|_| new.route.is_some() && !new.is_called_off()) else {
        return vec![item(new, id)];
    };
    let (near, day) = excerpt::around_day(trip, day);
    let timeline = Timeline::new(&near);
    let (before, after) = timeline.days[day].entries.split_at(index);
    let is_on = |entry: &&Entry<'_>| !entry.subject.is_called_off();
    let neighbours = [
        before.iter().rev().filter(is_on).find_map(Entry::last_place),
        after.iter().filter(is_on).find_map(Entry::first_place),
    ];
    let [from, to] = [(&route.from, neighbours[0]), (&route.to, neighbours[1])]
        .map(|(end, beside)| beside.is_some_and(|stop| stop.id != *end).then(|| Item::stop(end.clone())));
    from.into_iter().chain([item(new, id)]).chain(to).collect()
}

/// Ends each night's day at the stay, unless it ends there already.
fn lodge(trip: &mut Itinerary, stay: &Booked, id: &Id) {
    let last = stay.nights.end.yesterday().unwrap_or(stay.date).max(stay.date);
    for date in stay.date.series(jiff::Span::new().days(1)).take_while(|date| *date <= last).take(367) {
        let day = day_on(trip, date);
        let items = &mut trip.days[day].items;
        let last_listing = items.iter().rfind(|item| item.listing().is_some());
        if !last_listing.is_some_and(|last| matches!(last, Item::Stop(listing) if listing.id == *id)) {
            items.push(Item::stop(id.clone()));
        }
    }
}

/// Takes a stay off the nights that it has lost, and lists it on those that it has gained. False if that changes nothing.
pub(super) fn relodge(trip: &mut Itinerary, old: &Booked, new: &Booked) -> bool {
    let listings = |trip: &Itinerary| {
        let days =
            trip.days.iter().map(|day| (day.date, day.items.iter().filter(|it| lists(it, old)).count()));
        days.filter(|(_, count)| *count > 0).collect::<Vec<_>>()
    };
    let before = listings(trip);
    for day in
        trip.days.iter_mut().filter(|day| old.nights.contains(&day.date) && !new.nights.contains(&day.date))
    {
        let last = day.items.iter().rposition(|item| item.listing().is_some());
        last.filter(|last| lists(&day.items[*last], old))
            .into_iter()
            .for_each(|last| _ = day.items.remove(last));
    }
    lodge(trip, new, old.id());
    before != listings(trip)
}

/// Lists a copy of an item after each listing of that item.
pub(super) fn list_beside(trip: &mut Itinerary, old: &Booked, copy: &Key) {
    for day in
        trip.days.iter_mut().filter(|day| day.items.iter().flat_map(Item::flattened).any(|it| lists(it, old)))
    {
        let with_copy = |item: Item| {
            let mut copied = item.flattened().iter().find(|it| lists(it, old)).cloned();
            if let Some(Item::Stop(listing) | Item::Route(listing)) = &mut copied {
                listing.id = copy.id().clone();
            }
            std::iter::once(item).chain(copied)
        };
        day.items = std::mem::take(&mut day.items).into_iter().flat_map(with_copy).collect();
    }
}

fn place_in_day(trip: &Itinerary, day: usize, new: &Booked, id: &Id) -> usize {
    let (near, day) = excerpt::around_day(trip, day);
    let timeline = Timeline::new(&near);
    let entries = &timeline.days[day].entries;
    let is_bed = |entry: Option<&Entry<'_>>, day: Option<usize>| {
        let mut beds = day.into_iter().flat_map(|day| timeline.days[day].beds());
        entry.and_then(|entry| entry.subject.stop()).is_some_and(|stop| beds.any(|bed| bed.id == stop.id))
    };
    let end = entries.len() - usize::from(is_bed(entries.last(), Some(day)));
    let start = usize::from(is_bed(entries.first(), day.checked_sub(1))).min(end);
    let local = new.times[0].as_ref().map_or(DateTime::MAX, |start| start.local);
    let instant = new.times[0].as_ref().and_then(|start| start.instant());
    let is_later = |moment: &Moment| {
        moment.instant().zip(instant).map_or(moment.local() > local, |(own, new)| own > new)
    };

    // It may go anywhere after the last item that starts earlier, and before the first that starts later.
    let latest =
        (start..end).find(|index| entries[*index].start.as_ref().is_some_and(is_later)).unwrap_or(end);
    let is_pinned = |index: &usize| entries[*index].start.as_ref().is_some_and(Moment::is_stated);
    let earliest = (start..latest).rfind(is_pinned).map_or(start, |index| index + 1);
    if let Some(route) = trip.route(id.as_str()).filter(|_| new.route.is_some()) {
        let is_at = |index: usize, end: &Id| entries[index].last_place().is_some_and(|stop| stop.id == *end);
        let leaves =
            |index: usize, end: &Id| entries[index].first_place().is_some_and(|stop| stop.id == *end);
        let after_its_start = (earliest.saturating_sub(1)..latest).rfind(|index| is_at(*index, &route.from));
        let before_its_end =
            (earliest..entries.len().min(latest + 1)).find(|index| leaves(*index, &route.to));
        if let Some(index) = after_its_start.map(|index| index + 1).or(before_its_end) {
            return index;
        }
    }
    let has_times = (earliest..latest).any(|index| entries[index].start.is_some());
    let mut index = if has_times || local.hour() >= 12 { latest } else { earliest };
    // A route stays next to the stop that it leads to.
    let parts_them = |index: usize| {
        let to = index.checked_sub(1).and_then(|before| entries[before].subject.leg()?.to);
        to.zip(entries.get(index).and_then(|entry| entry.subject.stop()))
            .is_some_and(|(to, stop)| to.id == stop.id)
    };
    if parts_them(index) {
        index = if index > earliest { index - 1 } else { (index + 1).min(end) };
    }
    index
}

/// Lists the item that replaces `old`, and leads the routes of its days to it.
pub(super) fn succeed(trip: &mut Itinerary, old: &Booked, new: &Booked, id: &Id) {
    let is_same_place = new.route.is_none() && may_be_same(&old.places[0], &new.places[0]);
    let mut routes = Vec::new();
    let mut is_listed = false;
    for day in
        trip.days.iter_mut().filter(|day| (new.date..=new.nights.end.max(new.date)).contains(&day.date))
    {
        let Some(last) = day.items.iter().rposition(|item| lists(item, old)) else { continue };
        let is_route = |item: &Item| matches!(item, Item::Route(_));
        let has_a_way_there = last.checked_sub(1).is_some_and(|before| is_route(&day.items[before]));
        if new.kind == Kind::Visit && !has_a_way_there {
            continue;
        }
        day.items[..last]
            .iter_mut()
            .filter(|it| lists(it, old) && new.kind == Kind::Stay)
            .for_each(|it| *it = item(new, id));
        day.items.insert(last + 1, item(new, id));
        is_listed = true;
        routes.extend(
            day.items
                .iter()
                .filter(|it| is_same_place && is_route(it))
                .filter_map(|it| Some(it.listing()?.id.clone())),
        );
    }
    for route in trip.routes.iter_mut().filter(|route| routes.contains(&route.id)) {
        [&mut route.from, &mut route.to]
            .into_iter()
            .filter(|end| *end == old.id())
            .for_each(|end| *end = id.clone());
    }
    if !is_listed || new.kind == Kind::Stay {
        list(trip, new, id);
    }
}

/// A listing's own time would hide the one that its item has just been given.
pub(super) fn retime_listing(trip: &mut Itinerary, old: &Booked, times: &[(usize, StatedTime)]) {
    let items = trip.days.iter_mut().filter(|day| day.date == old.date).flat_map(|day| &mut day.items);
    let first = items.flat_map(Item::flattened_mut).find(|item| lists(item, old));
    let Some(Item::Stop(listing) | Item::Route(listing)) = first else { return };
    for (side, time) in times {
        let is_departure = (*side == 0) == matches!(old.subject(), Subject::Route(_));
        let own = if is_departure { &mut listing.dep } else { &mut listing.arr };
        own.iter_mut().for_each(|own| *own = time.clone());
    }
}
