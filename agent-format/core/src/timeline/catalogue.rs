//! Looking up stops and routes, and where the days list them.

use std::collections::HashMap;
use std::sync::OnceLock;

use jiff::SignedDuration;

use super::distance::time_by_road;
use super::intent::{Intent, is_a_moving_bed};
use super::party::{Party, Travellers};
use super::{Leg, Subject};
use crate::model::record::Record;
use crate::model::{Coord, Day, Id, Item, Itinerary, Key, Kilometres, Listing, Mode, Route, Stop, Zone};
use crate::world::address::Locality;
use crate::world::holidays::Whereabouts;
use crate::world::{Airport, Disc, LocalHours, Position};

/// A stop may have the position of the city that its airport serves, or the other way round.
pub(crate) const AIRPORT_TO_CITY_KM: f64 = 80.0;

/// How many items before and after a station are searched for its journeys. It keeps the work linear.
const NEIGHBOURS: usize = 32;

/// The index of a day, and of an item in it.
pub(crate) type ItemIndex = (usize, usize);

/// The index of each id. `None` for one that is used twice, as neither can be said to be meant.
type Indices<'a> = HashMap<&'a str, Option<usize>>;

#[derive(Debug)]
pub struct Catalogue<'a> {
    pub trip: &'a Itinerary,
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
    /// The listings of stops that have times of their own.
    pub(super) timed_listings: HashMap<(&'a Id, ItemIndex), &'a Listing>,
    /// For each stop, its position, and its airport if a flight leaves or reaches it.
    places: Vec<(Option<Position>, Option<Airport>)>,
    pub travellers: Travellers<'a>,
    /// For each stop, who goes.
    parties: Vec<Party>,
    intents: Vec<OnceLock<Intent>>,
    /// For each stop, the town of its address. They are read when the first is wanted.
    pub(super) localities: OnceLock<Vec<Option<Locality>>>,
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

fn own_position(stop: &Stop) -> Option<Position> {
    let is_read = |coord: &&Coord| !coord.is_unknown(Key::Lat) && !coord.is_unknown(Key::Lng);
    let coord = stop.coord.as_ref().filter(is_read)?;
    (!stop.is_unknown(Key::Coord) && !is_a_moving_bed(stop)).then(|| Position::of(coord))
}

/// Nobody is held to an item whose `who` has an error.
fn party(travellers: &Travellers<'_>, record: &dyn Record, who: &[String]) -> Party {
    let is_in_doubt = record.is_unknown(Key::Who) && travellers.names().len() > 1;
    if is_in_doubt { Party::NOBODY } else { travellers.party(who) }
}

impl<'a> Catalogue<'a> {
    pub fn new(trip: &'a Itinerary) -> Self {
        let stops = indices(trip.stops.iter().map(|stop| &stop.id));
        let leg = |route: &'a Route| {
            let end = |key: Key, id: &Id| {
                if route.is_unknown(key) { None } else { look_up(&stops, id).map(|index| &trip.stops[index]) }
            };
            (Leg { route, from: end(Key::From, &route.from), to: end(Key::To, &route.to) }, None)
        };
        let travellers = Travellers::of(trip);
        let mut catalogue = Self {
            trip,
            timed_listings: HashMap::new(),
            localities: OnceLock::new(),
            intents: vec![OnceLock::new(); trip.stops.len()],
            places: trip.stops.iter().map(|stop| (own_position(stop), None)).collect(),
            parties: trip.stops.iter().map(|stop| party(&travellers, stop, &stop.who)).collect(),
            travellers,
            has_unread_references: has_unread_references(trip),
            legs: trip.routes.iter().map(leg).collect(),
            stops,
            routes: indices(trip.routes.iter().map(|route| &route.id)),
            listings: vec![Vec::new(); trip.stops.len()],
            departures: vec![Vec::new(); trip.stops.len()],
        };
        for (day_index, day) in trip.days.iter().enumerate() {
            for (item_index, item) in day.items.iter().enumerate() {
                for option in item.flattened() {
                    catalogue.note_listing(option, (day_index, item_index));
                }
            }
        }
        catalogue.find_airports();
        catalogue
    }

    pub(crate) fn intent(&self, stop: &Stop) -> Intent {
        match self.trip.stops.element_offset(stop) {
            Some(index) => *self.intents[index].get_or_init(|| Intent::of(stop)),
            None => Intent::of(stop),
        }
    }

    fn find_airports(&mut self) {
        let flights = self.legs.iter().map(|(leg, _)| leg).filter(|leg| leg.route.mode == Mode::Fly);
        for stop in flights.flat_map(|leg| [leg.from, leg.to]).flatten() {
            if let Some((index, code)) = self.trip.stops.element_offset(stop).zip(stop.code.as_ref()) {
                self.places[index].1 = Airport::with_code(code);
            }
        }
    }

    fn note_listing(&mut self, item: &'a Item, listed_at: ItemIndex) -> Option<()> {
        let listing = item.listing()?;
        let id = &listing.id;
        if matches!(item, Item::Stop(_)) {
            if listing.has_times() {
                self.timed_listings.insert((id, listed_at), listing);
            }
            self.listings[look_up(&self.stops, id)?].push(listed_at);
        } else {
            let (leg, first) = &mut self.legs[look_up(&self.routes, id)?];
            first.get_or_insert(listed_at);
            self.departures[self.trip.stops.element_offset(leg.from?)?].push(listed_at);
        }
        Some(())
    }

    pub fn subject(&self, item: &'a Item) -> Subject<'a> {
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
    pub fn definitions(&self) -> impl Iterator<Item = Subject<'a>> {
        self.trip.stops.iter().map(Subject::Stop).chain(self.legs.iter().map(|(leg, _)| Subject::Route(*leg)))
    }

    /// The route with this index, and its ends.
    pub fn leg(&self, index: usize) -> Leg<'a> {
        self.legs[index].0
    }

    pub fn listings(&self, stop: &Stop) -> &[ItemIndex] {
        self.trip.stops.element_offset(stop).map_or(&[], |index| &self.listings[index])
    }

    pub fn airport(&self, stop: &Stop) -> Option<Airport> {
        self.places[self.trip.stops.element_offset(stop)?].1
    }

    /// The position that the file gives a stop.
    pub fn stated_position(&self, stop: &Stop) -> Option<Position> {
        self.places[self.trip.stops.element_offset(stop)?].0
    }

    /// A stop's own position, or else that of its airport.
    pub(crate) fn position(&self, stop: &Stop) -> Option<Position> {
        let airport = || self.airport(stop).filter(|airport| !airport.is_city);
        self.stated_position(stop).or_else(|| Some(airport()?.position))
    }

    /// A stop's hours, to be worked out on this day.
    pub(crate) fn local_hours(&self, day: &'a Day, stop: &'a Stop) -> Option<LocalHours<'a>> {
        let zone = self.zone(day, stop);
        let position = self.position(stop);
        Some(LocalHours {
            hours: stop.hours.as_ref()?,
            position,
            zone,
            whereabouts: self.whereabouts(day, stop),
        })
    }

    /// What says whose holidays a stop keeps.
    pub(crate) fn whereabouts(&self, day: &'a Day, stop: &'a Stop) -> Option<Whereabouts<'a>> {
        self.position(stop).map(Whereabouts::At).or(self.zone(day, stop).map(Whereabouts::InZone))
    }

    /// The zone that the file gives a stop on this day.
    pub(crate) fn zone(&self, day: &'a Day, stop: &'a Stop) -> Option<&'a Zone> {
        stop.tz.as_ref().or(day.tz.as_ref()).or(self.trip.tz.as_ref())
    }

    /// The least that the straight line between a route's ends can be.
    pub(crate) fn straight_km(&self, leg: Leg<'_>) -> Option<f64> {
        // On the ground, a stop with an airport's code may stand for the whole city.
        let doubt_km = if leg.route.mode == Mode::Fly { 0.0 } else { AIRPORT_TO_CITY_KM };
        let end = |stop: &Stop| match self.airport(stop).filter(|_| self.stated_position(stop).is_none()) {
            Some(airport) => Some(Disc { middle: airport.position, km: doubt_km }),
            None => self.disc(stop),
        };
        Some(end(leg.from?)?.least_km_to(end(leg.to?)?)).filter(|km| *km >= 0.0)
    }

    /// The least time that real roads allow a drive or a bus ride.
    pub(crate) fn by_road(&self, leg: Leg<'_>) -> Option<SignedDuration> {
        let is_by_road = matches!(leg.route.mode, Mode::Drive | Mode::Bus);
        is_by_road.then(|| time_by_road(leg.route.dist.map(Kilometres::to_f64), self.straight_km(leg)))?
    }

    /// A route's `dist`, or the straight line if that is longer.
    pub(crate) fn km(&self, leg: Leg<'_>) -> Option<f64> {
        leg.route.dist.map(Kilometres::to_f64).into_iter().chain(self.straight_km(leg)).reduce(f64::max)
    }

    /// Who goes. A route with no `who` is taken by those who go to both of its ends.
    pub fn party(&self, subject: Subject<'a>) -> Party {
        let everyone = self.travellers.everyone();
        let at = |stop: Option<&Stop>| {
            stop.and_then(|stop| self.trip.stops.element_offset(stop))
                .map_or(everyone, |index| self.parties[index])
        };
        match subject {
            Subject::Stop(stop) => at(Some(stop)),
            Subject::Route(leg) if !leg.route.who.is_empty() || leg.route.is_unknown(Key::Who) => {
                party(&self.travellers, leg.route, &leg.route.who)
            }
            Subject::Route(leg) if at(leg.from).meets(at(leg.to)) => at(leg.from).among(at(leg.to)),
            Subject::Route(leg) => at(leg.from).and(at(leg.to)),
            Subject::Flex(flex) => flex
                .options
                .iter()
                .map(|option| self.party(self.subject(option)))
                .fold(Party::NOBODY, Party::and),
            Subject::Note(_) | Subject::Unknown => everyone,
        }
    }

    /// Who goes to an item of a day. A bare airport or station is passed through only by those who travel from or to it.
    pub fn party_at(&self, (day, position): ItemIndex) -> Party {
        let items = &self.trip.days[day].items;
        let subject = self.subject(&items[position]);
        let party = self.party(subject);
        let Some(stop) = subject.stop().filter(|stop| stop.is_only_a_terminal() && party.size() > 1) else {
            return party;
        };
        let legs = |items: &mut dyn Iterator<Item = &'a Item>| {
            let subjects = items.take(NEIGHBOURS).map(|item| self.subject(item));
            let since = subjects.take_while(|other| other.stop().is_none_or(|other| other.id != stop.id));
            since.filter(|other| !other.is_called_off()).filter_map(Subject::leg).collect::<Vec<_>>()
        };
        let day_before = self.trip.days[..day].last().into_iter().flat_map(|day| &day.items);
        let arriving = legs(&mut day_before.chain(&items[..position]).rev());
        let leaving = legs(&mut items[position + 1..].iter());
        let arriving = arriving.into_iter().filter(|leg| leg.route.to == stop.id);
        let passing = arriving.chain(leaving.into_iter().filter(|leg| leg.route.from == stop.id));
        passing.map(|leg| self.party(Subject::Route(leg))).reduce(Party::and).unwrap_or(party)
    }

    /// How many people go.
    pub fn heads(&self, subject: Subject<'a>) -> usize {
        self.travellers.heads(subject.who().unwrap_or_default(), self.party(subject)).max(1)
    }

    /// Whether it is listed, and only ever in flex blocks.
    pub(crate) fn is_only_an_option(&self, stop: &Stop) -> bool {
        let listings = self.listings(stop);
        let is_option =
            |(day, position): &ItemIndex| matches!(self.trip.days[*day].items[*position], Item::Flex(_));
        !listings.is_empty() && listings.iter().all(is_option)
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
