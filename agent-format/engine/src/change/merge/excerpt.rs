//! The few items of a trip that a booking can concern. Looking only at those keeps the work for each booking small.

use rustc_hash::FxHashSet;

use super::booked::{Booked, Kind};
use super::matching::MOST_DAYS_APART;
use oitin_core::matching::same::{Likeness, is_same_code};
use oitin_core::model::{Category, Day, Item, Itinerary, Stop};
use oitin_core::read::split_uid;
use oitin_core::timeline::nights::booked_nights;
use oitin_core::timeline::{Leg, Subject};
use oitin_import::Format;

/// Whether each is a route, and its id.
type Keys<'t> = FxHashSet<(bool, &'t str)>;

/// This many items at the edge of a day say where its night is spent.
pub(super) const EDGE: usize = 16;

/// Every stop and route. A route comes without its ends.
pub(super) fn subjects(trip: &Itinerary) -> impl Iterator<Item = Subject<'_>> {
    let routes = trip.routes.iter().map(|route| Subject::Route(Leg::new(route, None, None)));
    trip.stops.iter().map(Subject::Stop).chain(routes)
}

fn key(item: &Item) -> Option<(bool, &str)> {
    Some((matches!(item, Item::Route(_)), item.listing()?.id.as_str()))
}

fn listed(day: &Day) -> impl Iterator<Item = (bool, &str)> {
    day.items.iter().flat_map(Item::flattened).filter_map(key)
}

/// The likeness of each stop of a trip that only gains stops.
#[derive(Clone, Debug, Default)]
pub(super) struct Finder(Vec<Likeness>);

impl Finder {
    /// An earlier source or an edited copy may have renamed stops.
    pub(super) fn refresh(&mut self, trip: &Itinerary) {
        let unchanged = self.0.iter().zip(&trip.stops).take_while(|(own, stop)| own.is_of(stop)).count();
        self.0.truncate(unchanged);
    }
    /// The items that a booking may be: those at its places near its dates, and those with its reference or its source's id.
    pub(super) fn near(&mut self, trip: &Itinerary, new: &Booked) -> Vec<Booked> {
        self.0.extend(trip.stops[self.0.len()..].iter().map(Likeness::of));
        let margin = jiff::Span::new().days(MOST_DAYS_APART);
        let dates = new.date.saturating_sub(margin)..=new.nights.end.max(new.date).saturating_add(margin);
        let places: Vec<Likeness> = new.places.iter().map(Likeness::of).collect();
        let may_be_it = |(stop, own): &(&Stop, &Likeness)| {
            if new.kind == Kind::Stay {
                stop.is_accommodation()
            } else {
                places.iter().any(|it| it.may_fit(own))
            }
        };
        let stops = trip.stops.iter().zip(&self.0).filter(may_be_it);
        let mut alike: Keys<'_> = stops.map(|(stop, _)| (false, stop.id.as_str())).collect();
        if new.route.is_some() {
            let routes = trip
                .routes
                .iter()
                .filter(|it| [&it.from, &it.to].iter().any(|end| alike.contains(&(false, end.as_str()))));
            alike = routes.map(|route| (true, route.id.as_str())).collect();
        }
        let on_dates =
            trip.days.iter().filter(|day| !alike.is_empty() && dates.contains(&day.date)).flat_map(listed);
        let mut keys: Keys<'_> = on_dates.filter(|key| alike.contains(key)).collect();

        let references: Vec<&str> = new.bookings().filter_map(|it| it.reference.as_deref()).collect();
        let event = new.origin().map(|origin| split_uid(&origin.uid).0);
        let is_named = |old: &Subject<'_>| {
            let mut own = old.bookings().filter_map(|it| it.reference.as_deref());
            let nights = old
                .stop()
                .filter(|stop| new.kind == Kind::Stay && stop.is_accommodation())
                .and_then(booked_nights);
            old.origin().is_some_and(|origin| {
                Some(origin.uid.as_str()) == event || Some(&origin.uid) == new.origin().map(|it| &it.uid)
            }) || own.any(|own| references.iter().any(|other| is_same_code(own, other)))
                || nights.is_some_and(|nights| nights.start <= *dates.end() && *dates.start() <= nights.end)
        };
        keys.extend(subjects(trip).filter(is_named).filter_map(Subject::key));
        // The other dates of its series may have other names.
        if new.origin().is_some_and(|origin| origin.kind == Format::Ics.name()) {
            let is_a_date = |old: &Subject<'_>| {
                old.origin().zip(event).is_some_and(|(it, event)| {
                    it.uid.strip_prefix(event).is_some_and(|rest| rest.starts_with('#'))
                })
            };
            let series: Keys<'_> = subjects(trip).filter(is_a_date).filter_map(Subject::key).collect();
            keys.extend(
                trip.days
                    .iter()
                    .filter(|day| !series.is_empty() && dates.contains(&day.date))
                    .flat_map(listed)
                    .filter(|key| series.contains(key)),
            );
        }
        with_keys(trip, &keys)
    }
}

/// The items that are wanted, on each day that lists them.
pub(super) fn items(trip: &Itinerary, is_wanted: impl Fn(Subject<'_>) -> bool) -> Vec<Booked> {
    with_keys(trip, &subjects(trip).filter(|it| is_wanted(*it)).filter_map(Subject::key).collect())
}

fn with_keys(trip: &Itinerary, keys: &Keys<'_>) -> Vec<Booked> {
    if keys.is_empty() {
        return Vec::new();
    }
    let has_a_bed =
        trip.stops.iter().any(|stop| stop.is_accommodation() && keys.contains(&(false, stop.id.as_str())));
    let lists_one: Vec<bool> =
        trip.days.iter().map(|day| listed(day).any(|key| keys.contains(&key))).collect();
    let days = trip.days.iter().enumerate().filter_map(|(index, day)| {
        // Where a night is spent depends on all of its day, and on the days before and after it.
        if has_a_bed {
            return lists_one[index.saturating_sub(1)..lists_one.len().min(index + 2)]
                .contains(&true)
                .then(|| day.clone());
        }
        let items = || {
            day.items
                .iter()
                .flat_map(Item::flattened)
                .filter(|item| key(item).is_some_and(|key| keys.contains(&key)))
        };
        lists_one[index].then(|| with_items(day, items().cloned().collect()))
    });
    let mut found = Booked::all(&with_days(trip, days.collect()));
    found.retain(|item| item.subject().key().is_some_and(|key| keys.contains(&key)));
    for item in found
        .iter_mut()
        .filter(|item| item.kind == Kind::Visit && item.places[0].cat == Some(Category::Transport))
    {
        item.is_an_end = trip.routes.iter().any(|route| [&route.from, &route.to].contains(&item.id()));
    }
    found
}

fn with_items(day: &Day, items: Vec<Item>) -> Day {
    Day { tz: day.tz.clone(), ..Day::new(day.date, items) }
}

/// A day from its item `first` on, with the edges of the days beside it, and its index among them.
pub(super) fn around_day(trip: &Itinerary, day: usize, first: usize) -> (Itinerary, usize) {
    let before = trip.days[day.saturating_sub(2)..day].iter();
    let mut days: Vec<Day> =
        before.map(|it| with_items(it, it.items[it.items.len().saturating_sub(EDGE)..].to_vec())).collect();
    let index = days.len();
    days.push(with_items(&trip.days[day], trip.days[day].items[first..].to_vec()));
    days.extend(
        trip.days.get(day + 1).map(|it| with_items(it, it.items.iter().take(EDGE).cloned().collect())),
    );
    (with_days(trip, days), index)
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
