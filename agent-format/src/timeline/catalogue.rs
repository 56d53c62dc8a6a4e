//! Looking up stops and routes, and where the days list them.

use std::collections::HashMap;

use super::{Leg, Subject};
use crate::model::record::Record;
use crate::model::{Id, Item, Itinerary, Route, Stop};

/// The index of a day, and of an item in it.
pub(crate) type Slot = (usize, usize);

#[derive(Debug)]
pub(crate) struct Catalogue<'a> {
    pub(crate) trip: &'a Itinerary,
    /// Whether an error in the file may hide a reference to any stop or route.
    pub(crate) has_unread_references: bool,
    /// `None` for an id that is used twice, as neither can be said to be meant.
    stops: HashMap<&'a str, Option<&'a Stop>>,
    routes: HashMap<&'a str, Option<&'a Route>>,
    stop_listings: HashMap<&'a str, Vec<Slot>>,
    /// By the id of the stop that they leave.
    departures: HashMap<&'a str, Vec<Slot>>,
    first_journeys: HashMap<&'a str, Slot>,
}

fn by_id<'a, T>(records: &'a [T], id: impl Fn(&'a T) -> &'a Id) -> HashMap<&'a str, Option<&'a T>> {
    let mut found = HashMap::with_capacity(records.len());
    for record in records.iter().filter(|record| !id(record).as_str().is_empty()) {
        found.entry(id(record).as_str()).and_modify(|first| *first = None).or_insert(Some(record));
    }
    found
}

fn has_unread_references(trip: &Itinerary) -> bool {
    let items = || trip.days.iter().flat_map(|day| &day.items);
    trip.is_unknown("day")
        || trip.days.iter().any(|day| day.is_unknown("item"))
        || items().any(|item| item.record().is_unknown("option"))
        || items().flat_map(Item::flattened).any(|item| item.record().is_unknown("ref"))
        || trip.routes.iter().any(|route| route.is_unknown("from") || route.is_unknown("to"))
}

impl<'a> Catalogue<'a> {
    pub(crate) fn new(trip: &'a Itinerary) -> Self {
        let (stops, routes) = (by_id(&trip.stops, |stop| &stop.id), by_id(&trip.routes, |route| &route.id));
        let has_unread_references = has_unread_references(trip);
        let mut catalogue = Self {
            trip,
            has_unread_references,
            stops,
            routes,
            stop_listings: HashMap::new(),
            departures: HashMap::new(),
            first_journeys: HashMap::new(),
        };
        for (day_index, day) in trip.days.iter().enumerate() {
            for (item_index, item) in day.items.iter().enumerate() {
                for item in item.flattened() {
                    let (slots, id) = match catalogue.subject(item) {
                        Subject::Stop(stop) => (&mut catalogue.stop_listings, &stop.id),
                        Subject::Route(leg) => {
                            catalogue
                                .first_journeys
                                .entry(leg.route.id.as_str())
                                .or_insert((day_index, item_index));
                            (&mut catalogue.departures, &leg.route.from)
                        }
                        _ => continue,
                    };
                    slots.entry(id.as_str()).or_default().push((day_index, item_index));
                }
            }
        }
        catalogue
    }

    pub(crate) fn stop(&self, id: &Id) -> Option<&'a Stop> {
        *self.stops.get(id.as_str())?
    }

    pub(crate) fn leg(&self, route: &'a Route) -> Leg<'a> {
        let end = |name: &str, id: &Id| self.stop(id).filter(|_| !route.is_unknown(name));
        Leg { route, from: end("from", &route.from), to: end("to", &route.to) }
    }

    pub(crate) fn subject(&self, item: &'a Item) -> Subject<'a> {
        let subject = match item {
            Item::Stop(listing) => self.stop(&listing.id).map(Subject::Stop),
            Item::Route(listing) => self
                .routes
                .get(listing.id.as_str())
                .copied()
                .flatten()
                .map(|route| Subject::Route(self.leg(route))),
            Item::Note(note) => Some(Subject::Note(&note.txt)),
            Item::Flex(flex) => Some(Subject::Flex(flex)),
        };
        subject.unwrap_or(Subject::Unknown)
    }

    /// Every stop and every route.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = Subject<'a>> {
        self.trip
            .stops
            .iter()
            .map(Subject::Stop)
            .chain(self.trip.routes.iter().map(|route| Subject::Route(self.leg(route))))
    }

    pub(crate) fn listings(&self, stop: &Stop) -> &[Slot] {
        self.stop_listings.get(stop.id.as_str()).map_or(&[], Vec::as_slice)
    }

    pub(super) fn is_listed_before(&self, route: &Route, slot: Slot) -> bool {
        self.first_journeys.get(route.id.as_str()).is_some_and(|first| *first < slot)
    }

    /// The next day, from `slot` on, that lists a stop or sets out from it.
    pub(super) fn next_day_at(&self, stop: &Stop, slot: Slot) -> Option<usize> {
        let lists = [&self.stop_listings, &self.departures].map(|slots| slots.get(stop.id.as_str()));
        lists
            .into_iter()
            .flatten()
            .filter_map(|slots| slots.get(slots.partition_point(|other| *other <= slot)))
            .map(|(day, _)| *day)
            .min()
    }
}
