//! Looking up stops and routes, and where the days list them.

use std::collections::HashMap;

use super::{Leg, Subject};
use crate::model::record::Record;
use crate::model::{Id, Item, Itinerary, Key, Route, Stop};

/// The index of a day, and of an item in it.
pub(crate) type ItemIndex = (usize, usize);

/// The index of each id. `None` for one that is used twice, as neither can be said to be meant.
type Indices<'a> = HashMap<&'a str, Option<usize>>;

#[derive(Debug)]
pub(crate) struct Catalogue<'a> {
    pub(crate) trip: &'a Itinerary,
    /// Whether an error in the file may hide a reference to any stop or route.
    pub(crate) has_unread_references: bool,
    stops: Indices<'a>,
    routes: Indices<'a>,
    /// For each route, its ends, and where it is first listed.
    legs: Vec<(Leg<'a>, Option<ItemIndex>)>,
    /// For each stop, where it is listed.
    listings: Vec<Vec<ItemIndex>>,
    /// For each stop, where a route that leaves it is listed.
    departures: Vec<Vec<ItemIndex>>,
}

fn indices<'a>(ids: impl ExactSizeIterator<Item = &'a Id>) -> Indices<'a> {
    let mut found = HashMap::with_capacity(ids.len());
    for (index, id) in ids.enumerate().filter(|(_, id)| !id.as_str().is_empty()) {
        found.entry(id.as_str()).and_modify(|first| *first = None).or_insert(Some(index));
    }
    found
}

fn look_up(indices: &Indices<'_>, id: &Id) -> Option<usize> {
    *indices.get(id.as_str())?
}

fn has_unread_references(trip: &Itinerary) -> bool {
    let items = || trip.days.iter().flat_map(|day| &day.items);
    trip.is_unknown(Key::Day)
        || trip.days.iter().any(|day| day.is_unknown(Key::Item))
        || items().any(|item| item.record().is_unknown(Key::Option))
        || items().flat_map(Item::flattened).any(|item| item.record().is_unknown(Key::Ref))
        || trip.routes.iter().any(|route| route.is_unknown(Key::From) || route.is_unknown(Key::To))
}

impl<'a> Catalogue<'a> {
    pub(crate) fn new(trip: &'a Itinerary) -> Self {
        let stops = indices(trip.stops.iter().map(|stop| &stop.id));
        let leg = |route: &'a Route| {
            let end = |key: Key, id: &Id| {
                look_up(&stops, id).filter(|_| !route.is_unknown(key)).map(|index| &trip.stops[index])
            };
            (Leg { route, from: end(Key::From, &route.from), to: end(Key::To, &route.to) }, None)
        };
        let mut catalogue = Self {
            trip,
            has_unread_references: has_unread_references(trip),
            legs: trip.routes.iter().map(leg).collect(),
            stops,
            routes: indices(trip.routes.iter().map(|route| &route.id)),
            listings: vec![Vec::new(); trip.stops.len()],
            departures: vec![Vec::new(); trip.stops.len()],
        };
        for (day_index, day) in trip.days.iter().enumerate() {
            for (item_index, item) in day.items.iter().enumerate() {
                item.flattened()
                    .iter()
                    .for_each(|item| _ = catalogue.note_listing(item, (day_index, item_index)));
            }
        }
        catalogue
    }

    fn note_listing(&mut self, item: &Item, listed_at: ItemIndex) -> Option<()> {
        let id = &item.listing()?.id;
        if matches!(item, Item::Stop(_)) {
            self.listings[look_up(&self.stops, id)?].push(listed_at);
        } else {
            let (leg, first) = &mut self.legs[look_up(&self.routes, id)?];
            first.get_or_insert(listed_at);
            self.departures[self.trip.stops.element_offset(leg.from?)?].push(listed_at);
        }
        Some(())
    }

    pub(crate) fn subject(&self, item: &'a Item) -> Subject<'a> {
        let subject = match item {
            Item::Stop(listing) => {
                look_up(&self.stops, &listing.id).map(|index| Subject::Stop(&self.trip.stops[index]))
            }
            Item::Route(listing) => {
                look_up(&self.routes, &listing.id).map(|index| Subject::Route(self.legs[index].0))
            }
            Item::Note(note) => Some(Subject::Note(&note.txt)),
            Item::Flex(flex) => Some(Subject::Flex(flex)),
        };
        subject.unwrap_or(Subject::Unknown)
    }

    /// Every stop and every route.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = Subject<'a>> {
        self.trip.stops.iter().map(Subject::Stop).chain(self.legs.iter().map(|(leg, _)| Subject::Route(*leg)))
    }

    pub(crate) fn listings(&self, stop: &Stop) -> &[ItemIndex] {
        self.trip.stops.element_offset(stop).map_or(&[], |index| &self.listings[index])
    }

    pub(super) fn is_listed_before(&self, route: &Route, listed_at: ItemIndex) -> bool {
        self.trip
            .routes
            .element_offset(route)
            .and_then(|index| self.legs[index].1)
            .is_some_and(|first| first < listed_at)
    }

    /// The next day, from `listed_at` on, that lists a stop or sets out from it.
    pub(super) fn next_day_at(&self, stop: &Stop, listed_at: ItemIndex) -> Option<usize> {
        let index = self.trip.stops.element_offset(stop)?;
        let next = |listings: &[ItemIndex]| {
            Some(listings.get(listings.partition_point(|other| *other <= listed_at))?.0)
        };
        [&self.listings[index], &self.departures[index]]
            .into_iter()
            .filter_map(|listings| next(listings))
            .min()
    }
}
