//! The state of one search, from the first query to the changed trip.

use std::collections::{BTreeSet, HashMap};

use super::atlas::{AddressMatch, Atlas};
use super::destinations::Destinations;
use super::judge::{Judgement, OtherStops};
use super::names::NameMatch;
use super::nominatim::Query;
use super::prefixes::{self, PrefixIndex};
use super::request::Told;
use super::routes::Way;
use super::sought::Sought;

use super::{
    Located, Lookup, ObjectId, Place, Reply, Report, Request, index, judge, nominatim, routes, stops,
    valhalla,
};
use oitin_core::model::{Itinerary, Stop, Visibility};
use oitin_core::timeline::{Subject, Timeline};
use oitin_core::world::{Journey, Position, Streets};

/// How to locate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Replace what the file says with what the sources say.
    pub refresh: bool,
    /// Also ask servers about stops and routes whose `visibility` is `admin` or `private`.
    pub send_private: bool,
}

/// The places that a trip names.
#[derive(Clone, Debug)]
pub struct Search {
    trip: Itinerary,
    options: Options,
}

impl Search {
    /// A test of whether an object of an extract could matter, by its tags. It is quick, and many threads may share it.
    pub fn wants(&self) -> impl Sync + Fn(ObjectId, &[(&str, &str)]) -> bool {
        let locator = Locator::new(&self.trip, &self.options, None);
        move |id, tags| locator.prefixes.wants(&locator.sought, id, tags.iter().copied())
    }

    /// Where the trip is known to go.
    #[doc(hidden)]
    pub fn positions(&self) -> Vec<Position> {
        Destinations::of(&self.trip).known.iter().map(|it| it.disc.middle).collect()
    }

    /// Where an index has those objects. After a first search, only those of the stops that it has not `found`.
    #[doc(hidden)]
    pub fn lookups(&self, found: Option<Vec<Place>>) -> Vec<index::Lookup> {
        let mut locator = Locator::new(&self.trip, &self.options, None);
        locator.add_map(found.into_iter().flatten());
        let atlas = Atlas::new(&locator.learnt.places);
        let is_open = |(sought, pool): &(&Sought<'_>, &BTreeSet<usize>)| {
            sought.needs_a_map()
                && atlas.matches(sought, pool).iter().all(|it| it.name_match < NameMatch::SameProperName)
        };
        locator
            .sought
            .iter()
            .zip(&locator.learnt.pools)
            .filter(is_open)
            .flat_map(|(sought, _)| prefixes::lookups(sought))
            .collect()
    }
}

/// What the sources have said so far.
#[derive(Debug, Default)]
pub(crate) struct Learnt {
    has_map: bool,
    places: Vec<Place>,
    /// For each stop, the indices of the places that might be it.
    pools: Vec<BTreeSet<usize>>,
    /// For each stop, the queries that a geocoder has answered.
    asked: Vec<Vec<Query>>,
    ways: HashMap<usize, Way>,
}

/// One trip's search. Give it an extract, then a geocoder's replies, then a router's; each may be left out.
#[derive(Debug)]
pub(crate) struct Locator<'a> {
    timeline: Timeline<'a>,
    options: Options,
    sought: Vec<Sought<'a>>,
    prefixes: PrefixIndex,
    learnt: Learnt,
    has_geocoder: bool,
    has_router: bool,
    /// Whether the routes are measured on the extract, so that nothing is sent anywhere.
    has_streets: bool,
}

impl<'a> Locator<'a> {
    /// Begins a search, or goes on with one that was paused.
    pub fn new(trip: &'a Itinerary, options: &Options, learnt: Option<Learnt>) -> Self {
        let timeline = Timeline::new(trip);
        let sought = Sought::all(&timeline, options);
        let mut learnt = learnt.unwrap_or_default();
        learnt.pools.resize(sought.len(), BTreeSet::new());
        learnt.asked.resize(sought.len(), Vec::new());
        Self {
            timeline,
            options: options.clone(),
            prefixes: PrefixIndex::new(&sought),
            learnt,
            has_geocoder: false,
            has_router: false,
            has_streets: false,
            sought,
        }
    }

    pub fn pause(self) -> Learnt {
        self.learnt
    }

    pub fn has_map(&self) -> bool {
        self.learnt.has_map
    }

    pub fn search(&self) -> Search {
        Search { trip: self.timeline.trip.clone(), options: self.options.clone() }
    }

    /// Takes the objects of an extract that its search wants.
    pub fn add_map(&mut self, places: impl IntoIterator<Item = Place>) {
        self.learnt.has_map = true;
        for place in places {
            let pinned = self.sought.iter().enumerate().filter(|(_, sought)| sought.pin == Some(place.id));
            for stop in
                self.prefixes.stops_for(place.names()).into_iter().chain(pinned.map(|(index, _)| index))
            {
                self.learnt.pools[stop].insert(self.learnt.places.len());
            }
            self.learnt.places.push(place);
        }
    }

    /// What to ask a Nominatim server next. Take each reply, and call this again until there is none.
    pub fn geocoder_requests(&mut self) -> Vec<Request> {
        self.has_geocoder = true;
        let verdicts = self.verdicts(&Atlas::new(&self.learnt.places));
        // A box around a private stop would give it away.
        let position = |index: usize| match &verdicts[index] {
            _ if !self.sought[index].may_be_sent => None,
            Judgement::Found(found) => Some(found.place.position),
            _ => self.sought[index].stated,
        };
        let request = |(index, sought): (usize, &Sought<'_>)| {
            let is_sure = match &verdicts[index] {
                Judgement::Found(found) | Judgement::Elsewhere(found, _) => {
                    found.place.geocoded_in.is_none()
                        || found.place.is_notable()
                        || found.address_match == AddressMatch::Same
                }
                _ => false,
            };
            if is_sure || self.why_no_geocoder(sought).is_some() {
                return None;
            }
            let near = sought.stated.or_else(|| sought.companions.iter().find_map(|other| position(*other)));
            let query = nominatim::queries(sought, near)
                .into_iter()
                .find(|query| !self.learnt.asked[index].contains(query))?;
            Some(Request::for_stop(index, query))
        };
        self.sought.iter().enumerate().filter_map(request).collect()
    }

    /// What to ask a Valhalla server, once the stops have been looked up.
    pub fn router_requests(&mut self) -> Vec<Request> {
        self.has_router = true;
        let (trip, _) = self.with_stops();
        let request = |index: usize| {
            let query = valhalla::query(&self.journey(&trip, index).ok()?);
            (!self.learnt.ways.contains_key(&index)).then(|| Request::for_route(index, query))
        };
        (0..trip.routes.len()).filter_map(request).collect()
    }

    /// Takes the routes' ways from an extract's streets, once the stops have been looked up. Gives those yet to be measured.
    pub fn measure_routes(&mut self, streets: &Streets) -> Vec<Journey> {
        self.has_streets = true;
        if self.timeline.trip.routes.is_empty() {
            return Vec::new();
        }
        let (trip, _) = self.with_stops();
        let mut unmeasured = Vec::new();
        for index in 0..trip.routes.len() {
            let Ok(journey) = self.journey(&trip, index) else { continue };
            match streets.get(&journey) {
                Some(way) => _ = self.learnt.ways.insert(index, Way::OnStreets(way)),
                None => unmeasured.push(journey),
            }
        }
        unmeasured
    }

    pub fn take(&mut self, Reply(told): Reply) {
        let Learnt { places, pools, asked, ways, .. } = &mut self.learnt;
        match told {
            Told::Places(index, query, found) => {
                let Some((pool, asked)) = pools.get_mut(index).zip(asked.get_mut(index)) else { return };
                pool.extend(places.len()..places.len() + found.len());
                asked.push(query);
                places.extend(found);
            }
            Told::Way(index, way) => _ = ways.insert(index, way),
        }
    }

    /// The trip with all that was learnt, and a report.
    pub fn finish(&self) -> Located {
        let (mut trip, stops) = self.with_stops();
        let mut routes = Vec::new();
        for index in 0..trip.routes.len() {
            let question = self.journey(&trip, index);
            let route = &mut trip.routes[index];
            routes.push(match (question, self.learnt.ways.get(&index)) {
                (Ok(journey), Some(way)) => routes::settle(*way, &journey, self.options.refresh, route),
                (Err((outcome, reason)), _) if self.has_router || self.has_streets => Report {
                    goes_without_saying: outcome == Lookup::Skipped,
                    ..Report::new(&route.id, outcome, reason)
                },
                _ => Report {
                    goes_without_saying: true,
                    ..Report::new(&route.id, Lookup::Skipped, "no router was asked")
                },
            });
        }
        Located { trip, stops, routes }
    }

    fn verdicts<'s>(&'s self, atlas: &Atlas<'s>) -> Vec<Judgement<'s>> {
        let matches: Vec<_> = self
            .sought
            .iter()
            .zip(&self.learnt.pools)
            .map(|(sought, pool)| atlas.matches(sought, pool))
            .collect();
        judge::judge(&self.sought, &matches)
    }

    fn why_no_geocoder(&self, sought: &Sought<'_>) -> Option<&'static str> {
        if !sought.needs_a_map() {
            Some("its name is not that of a place")
        } else if !self.has_geocoder {
            Some("there is no map of it")
        } else if !sought.may_be_sent {
            Some("it is not shared, and so was not sent to a server")
        } else if sought.pin.is_some() && sought.stated.is_some() && !self.options.refresh {
            Some("it has been located already")
        } else {
            None
        }
    }

    fn with_stops(&self) -> (Itinerary, Vec<Report>) {
        let mut trip = self.timeline.trip.clone();
        let atlas = Atlas::new(&self.learnt.places);
        let verdicts = self.verdicts(&atlas);
        let position = |(sought, verdict): (&Sought<'_>, &Judgement<'_>)| match verdict {
            Judgement::Found(found) => Some(found.place.position),
            _ => sought.stated.or(sought.airfield()),
        };
        let positions: Vec<Option<Position>> = self.sought.iter().zip(&verdicts).map(position).collect();
        let others = OtherStops { all: &self.sought, positions: &positions };
        let mut reports = Vec::new();
        for (index, (sought, verdict)) in self.sought.iter().zip(verdicts).enumerate() {
            let search = match (self.why_no_geocoder(sought), verdict) {
                (Some(reason), _) if !(self.learnt.has_map && sought.needs_a_map()) => {
                    stops::Search::NotMade(reason)
                }
                (_, Judgement::Nothing) => {
                    stops::Search::Made(Judgement::Nothing, atlas.nearest(sought, &self.learnt.pools[index]))
                }
                (_, verdict) => stops::Search::Made(verdict, Vec::new()),
            };
            let is_astray = sought.stated.is_some_and(|stated| others.is_out_of_the_way(index, stated));
            reports.push(stops::settle(
                sought,
                search,
                is_astray,
                self.options.refresh,
                &mut trip.stops[index],
            ));
        }
        (trip, reports)
    }

    /// What to ask about a route of the located trip, or why there is nothing to ask.
    fn journey(&self, trip: &Itinerary, index: usize) -> Result<Journey, (Lookup, &'static str)> {
        let skipped = |reason| (Lookup::Skipped, reason);
        let route = &trip.routes[index];
        let leg = self.timeline.catalogue.leg(index);
        let subject = Subject::Route(leg);
        if subject.is_called_off() {
            return Err(skipped("it is called off"));
        }
        if !self.options.send_private && !self.has_streets && subject.visibility() != Visibility::Shared {
            return Err(skipped("it is not shared, and so was not sent to a server"));
        }
        let end = |stop: Option<&Stop>| {
            let index = self.timeline.trip.stops.element_offset(stop?)?;
            trip.stops[index].coord.as_ref().map(Position::of)
        };
        let (from, to) = end(leg.from).zip(end(leg.to)).ok_or(skipped("one of its stops has no position"))?;
        if from == to {
            return Err(skipped("it ends where it starts"));
        }
        let journey = Journey::new(trip, [from, to], route.mode)
            .ok_or(skipped("a router knows only walks, rides and drives"))?;
        if !self.options.refresh && !routes::has_a_question(route) {
            return Err((Lookup::Kept, "it has a `dist` and a `min`"));
        }
        Ok(journey)
    }
}
