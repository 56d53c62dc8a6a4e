//! Where in the days a booking is listed.

use jiff::civil::{Date, DateTime};

use super::booked::{Booked, Clock, Key, Kind};
use super::excerpt;
use oitin_core::matching::same::may_be_same;
use oitin_core::model::{Day, Id, Item, Itinerary, StatedTime, Status, Stop};
use oitin_core::timeline::party::Party;
use oitin_core::timeline::{Entry, Moment, Subject, Timeline};

/// The index of the day with this date, which is added if there is none.
pub(super) fn day_on(trip: &mut Itinerary, date: Date) -> usize {
    trip.days.iter().position(|day| day.date == date).unwrap_or_else(|| {
        let index = trip.days.iter().position(|day| day.date > date).unwrap_or(trip.days.len());
        trip.days.insert(index, Day::new(date, Vec::new()));
        index
    })
}

/// A list of places needs no stand-in for a day once it has a real one.
pub(super) fn drop_stand_in(trip: &mut Itinerary) {
    if trip.has_stand_in_day() {
        trip.days.remove(0);
    }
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
    let index = place_in_day(trip, day, new.times[0].as_ref(), new.route.as_ref().map(|_| id));
    trip.days[day].items.insert(index, item(new, id));
    list_ends(trip, day);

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

/// Lists the end of each merged journey of a day where one of its travellers is somewhere else just before or after it.
fn list_ends(trip: &mut Itinerary, day: usize) {
    if !trip.days[day].items.iter().any(|item| matches!(item, Item::Route(_))) {
        return;
    }
    let (near, own) = excerpt::around_day(trip, day, 0);
    let timeline = Timeline::new(&near);
    let (entries, travellers) = (&timeline.days[own].entries, &timeline.catalogue.travellers);
    let mut each: Vec<Party> = travellers.names().iter().filter_map(|name| travellers.named(name)).collect();
    each.extend(each.is_empty().then(|| travellers.everyone()));
    let mut ends: Vec<(usize, &Id)> = Vec::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, it)| !it.subject.is_called_off()) {
        let Some(route) = entry.subject.leg().map(|leg| leg.route).filter(|it| it.origin.is_some()) else {
            continue;
        };
        for traveller in each.iter().filter(|it| it.meets(entry.party)) {
            let is_theirs = |it: &&Entry<'_>| !it.subject.is_called_off() && it.party.meets(*traveller);
            let before = entries[..index].iter().rev().filter(is_theirs).find_map(Entry::last_place);
            let after = entries[index + 1..].iter().filter(is_theirs).find_map(Entry::first_place);
            ends.extend(before.filter(|stop| stop.id != route.from).map(|_| (index, &route.from)));
            ends.extend(after.filter(|stop| stop.id != route.to).map(|_| (index + 1, &route.to)));
        }
    }
    ends.sort_by_key(|(index, _)| *index);
    ends.dedup();
    for (index, end) in ends.into_iter().rev() {
        trip.days[day].items.insert(index, Item::stop(end.clone()));
    }
}

/// Ends each night's day at the stay, unless it ends there already.
fn lodge(trip: &mut Itinerary, stay: &Booked, id: &Id) {
    let last = stay.nights.end.yesterday().unwrap_or(stay.date).max(stay.date);
    for date in stay.date.series(jiff::Span::new().days(1)).take_while(|date| *date <= last).take(367) {
        let day = day_on(trip, date);
        let last_listing = trip.days[day]
            .items
            .iter()
            .rfind(|item| item.listing().is_some() && !is_anothers_bed(trip, item, id));
        if !last_listing.is_some_and(|last| matches!(last, Item::Stop(listing) if listing.id == *id)) {
            trip.days[day].items.push(Item::stop(id.clone()));
            list_ends(trip, day);
        }
    }
}

/// Whether an item is a bed in which none of those sleep who have the one with this id.
fn is_anothers_bed(trip: &Itinerary, item: &Item, id: &Id) -> bool {
    let (Item::Stop(listing), Some(own)) = (item, trip.stop(id.as_str())) else { return false };
    trip.stop(listing.id.as_str()).is_some_and(|bed| {
        let are_apart =
            !bed.who.is_empty() && !own.who.is_empty() && !bed.who.iter().any(|it| own.who.contains(it));
        bed.is_accommodation() && bed.id != own.id && (are_apart || Subject::Stop(bed).is_called_off())
    })
}

/// Takes the airports or stations of a journey that is called off from its days, unless another journey needs them.
pub(super) fn clear_ends(trip: &mut Itinerary, old: &Booked) {
    let Some(route) = &old.route else { return };
    let arrival = old.times[1].as_ref().map_or(old.date, |end| end.local.date()).max(old.date);
    for (end, date) in [(&route.from, old.date), (&route.to, old.date), (&route.to, arrival)] {
        let is_needed_by = |day: &Day| {
            let routes =
                day.items.iter().flat_map(Item::flattened).filter(|item| matches!(item, Item::Route(_)));
            let mut standing = routes
                .filter_map(|item| trip.route(item.listing()?.id.as_str()))
                .filter(|it| !it.status.is_some_and(Status::is_called_off));
            standing.any(|other| match day.date == date {
                true => other.from == *end || other.to == *end,
                false => other.to == *end && other.arr.as_ref().and_then(StatedTime::date) == Some(date),
            })
        };
        let mut days =
            trip.days.iter().filter(|day| (0..=MOST_DAYS_UNDER_WAY).contains(&(date - day.date).get_days()));
        if !trip.stop(end.as_str()).is_some_and(Stop::is_only_a_terminal) || days.any(is_needed_by) {
            continue;
        }
        for day in trip.days.iter_mut().filter(|day| day.date == date) {
            day.items.retain(|item| !matches!(item, Item::Stop(listing) if listing.id == *end && listing.arr.is_none() && listing.dep.is_none()));
        }
    }
    trip.days.pop_if(|last| {
        last.date == arrival && arrival > old.date && last.items.is_empty() && last.note.is_none()
    });
}

/// The longest sleepers and ferries arrive within this many dates.
const MOST_DAYS_UNDER_WAY: i32 = 3;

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

/// Where something that starts at this time belongs among a day's items. `route` is its id, if it is one.
pub(super) fn place_in_day(
    trip: &Itinerary,
    day: usize,
    begins: Option<&Clock>,
    route: Option<&Id>,
) -> usize {
    // Sources are mostly in order, so the end of a long day is tried first.
    let first = trip.days[day].items.len().saturating_sub(excerpt::EDGE);
    let index = place_among(trip, day, first, begins, route);
    if first == 0 || index > excerpt::EDGE / 4 {
        first + index
    } else {
        place_among(trip, day, 0, begins, route)
    }
}

/// [`place_in_day`], among the items from `first` on.
fn place_among(
    trip: &Itinerary,
    day: usize,
    first: usize,
    begins: Option<&Clock>,
    route: Option<&Id>,
) -> usize {
    let (near, day) = excerpt::around_day(trip, day, first);
    let timeline = Timeline::new(&near);
    let entries = &timeline.days[day].entries;
    // Travellers who sleep apart have a bed each at either end of the day.
    let count_beds = |run: &mut dyn Iterator<Item = &Entry<'_>>, day: Option<usize>| {
        let is_slept_in =
            |stop: &&Stop| day.is_some_and(|day| timeline.days[day].beds().any(|bed| bed.id == stop.id));
        let run: Vec<&Stop> =
            run.map_while(|entry| entry.subject.stop().filter(|stop| stop.is_accommodation())).collect();
        let last = run
            .iter()
            .rposition(|stop| is_slept_in(stop) || stop.origin.is_some())
            .filter(|_| run.iter().any(is_slept_in));
        last.map_or(0, |last| last + 1)
    };
    let end = entries.len() - count_beds(&mut entries.iter().rev(), Some(day));
    let start = count_beds(&mut entries.iter(), day.checked_sub(1)).min(end);
    let local = begins.map_or(DateTime::MAX, |start| start.local);
    let instant = begins.and_then(Clock::instant);
    let is_later = |moment: &Moment| {
        moment.instant().zip(instant).map_or(moment.local() > local, |(own, new)| own > new)
    };

    // It may go anywhere after the last item that starts earlier, and before the first that starts later.
    let latest =
        (start..end).find(|index| entries[*index].start.as_ref().is_some_and(is_later)).unwrap_or(end);
    let is_pinned = |index: &usize| entries[*index].start.as_ref().is_some_and(Moment::is_stated);
    let earliest = (start..latest).rfind(is_pinned).map_or(start, |index| index + 1);
    if let Some(route) = route.and_then(|id| trip.route(id.as_str())) {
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
