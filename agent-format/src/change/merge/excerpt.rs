//! The few days of a trip that a booking can concern. Looking only at those keeps the work for each booking small.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use jiff::civil::Date;

use super::booked::Booked;
use super::matching::MOST_DAYS_APART;
use super::places::is_same_code;
use oitin_core::model::{Day, Item, Itinerary};
use oitin_core::read::split_uid;
use oitin_core::timeline::nights::booked_nights;
use oitin_core::timeline::{Leg, Subject};

/// Whether each is a route, and its id.
type Keys<'t> = HashSet<(bool, &'t str)>;

/// Every stop and route. A route comes without its ends.
pub(super) fn subjects(trip: &Itinerary) -> impl Iterator<Item = Subject<'_>> {
    let routes = trip.routes.iter().map(|route| Subject::Route(Leg::new(route, None, None)));
    trip.stops.iter().map(Subject::Stop).chain(routes)
}

fn listed(day: &Day) -> impl Iterator<Item = (bool, &str)> {
    let items = day.items.iter().flat_map(Item::flattened);
    items.filter_map(|item| Some((matches!(item, Item::Route(_)), item.listing()?.id.as_str())))
}

/// The items that a booking may be: those near its dates, and those with its reference or its source's id.
pub(super) fn near(trip: &Itinerary, new: &Booked) -> Vec<Booked> {
    let margin = jiff::Span::new().days(MOST_DAYS_APART);
    let dates = new.date.saturating_sub(margin)..=new.nights.end.max(new.date).saturating_add(margin);
    let references: Vec<&str> = new.bookings().filter_map(|it| it.reference.as_deref()).collect();
    let uid = new.origin().map(|origin| origin.uid.as_str());
    let single = uid.map(|uid| split_uid(uid).0);
    items(trip, Some(dates.clone()), |old| {
        let mut own = old.bookings().filter_map(|it| it.reference.as_deref());
        let nights = old.stop().filter(|stop| stop.is_accommodation()).and_then(booked_nights);
        old.origin().is_some_and(|origin| [uid, single].contains(&Some(origin.uid.as_str())))
            || own.any(|own| references.iter().any(|other| is_same_code(own, other)))
            || nights.is_some_and(|nights| nights.start <= *dates.end() && *dates.start() <= nights.end)
    })
}

/// The items that are listed on `dates` or are wanted.
pub(super) fn items(
    trip: &Itinerary,
    dates: Option<RangeInclusive<Date>>,
    is_wanted: impl Fn(Subject<'_>) -> bool,
) -> Vec<Booked> {
    let mut keys: Keys<'_> = subjects(trip).filter(|it| is_wanted(*it)).filter_map(Subject::key).collect();
    let on_dates =
        trip.days.iter().filter(|day| dates.as_ref().is_some_and(|dates| dates.contains(&day.date)));
    keys.extend(on_dates.flat_map(listed));
    if keys.is_empty() {
        return Vec::new();
    }
    // Where a night is spent depends on the days before and after it.
    let lists_one: Vec<bool> =
        trip.days.iter().map(|day| listed(day).any(|key| keys.contains(&key))).collect();
    let is_needed =
        |index: &usize| lists_one[index.saturating_sub(1)..lists_one.len().min(index + 2)].contains(&true);
    let days = (0..trip.days.len()).filter(is_needed).map(|index| trip.days[index].clone()).collect();
    let mut found = Booked::all(&with_days(trip, days));
    found.retain(|item| item.subject().key().is_some_and(|key| keys.contains(&key)));
    found
}

/// The day with this index and those beside it, and its index among them.
pub(super) fn around_day(trip: &Itinerary, day: usize) -> (Itinerary, usize) {
    let first = day.saturating_sub(2);
    (with_days(trip, trip.days[first..trip.days.len().min(day + 2)].to_vec()), day - first)
}

/// A trip of these days, and of what they list.
fn with_days(trip: &Itinerary, days: Vec<Day>) -> Itinerary {
    let mut keys: Keys<'_> = days.iter().flat_map(listed).collect();
    let routes: Vec<_> =
        trip.routes.iter().filter(|it| keys.contains(&(true, it.id.as_str()))).cloned().collect();
    keys.extend(routes.iter().flat_map(|route| [(false, route.from.as_str()), (false, route.to.as_str())]));
    let stops = trip.stops.iter().filter(|it| keys.contains(&(false, it.id.as_str()))).cloned().collect();
    Itinerary {
        tz: trip.tz.clone(),
        cur: trip.cur,
        people: trip.people.clone(),
        stops,
        routes,
        days,
        ..Itinerary::default()
    }
}
