//! The one way in for outside facts. The engine says what it needs, and the front end finds that out.

use crate::locate::{self, Learnt, Located, Locator, Place, Reply, Request, Search};
use oitin_core::model::Itinerary;
use oitin_core::world::{Journey, StreetWay, Streets};

/// The outside sources that a front end can ask.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sources {
    /// An extract of OpenStreetMap, for places and streets.
    pub map: bool,
    /// A Nominatim server, for the places that the map lacks.
    pub geocoder: bool,
    /// A Valhalla server, for a trip's own routes.
    pub router: bool,
}

/// Something that a change must know.
#[derive(Clone, Debug)]
pub enum Need {
    /// The objects of the map that this search wants.
    Places(Box<Search>),
    /// These journeys, measured on the map's streets.
    Ways(Vec<Journey>),
    /// The geocoder's reply to each of these.
    Geocoder(Vec<Request>),
    /// The router's.
    Router(Vec<Request>),
}

/// What was found out.
#[derive(Debug)]
pub enum Answer {
    /// For [`Need::Places`].
    Places(Vec<Place>),
    /// For [`Need::Ways`], in its order.
    Ways(Vec<StreetWay>),
    /// For a server's need. [`Request::read`] makes each.
    Replies(Vec<Reply>),
}

/// What one change has asked and been told.
#[derive(Debug, Default)]
pub(super) struct Facts {
    pub needs: Vec<Need>,
    pub streets: Streets,
    /// The search that a plan began with, while its ways are measured.
    pub located: Option<Located>,
    places: Option<Vec<Place>>,
    replies: Vec<Reply>,
    learnt: Option<(locate::Options, Learnt)>,
}

impl Facts {
    pub fn take(&mut self, answer: Answer) {
        match (answer, &self.needs[..]) {
            (Answer::Places(places), _) => self.places = Some(places),
            (Answer::Replies(replies), _) => self.replies.extend(replies),
            (Answer::Ways(ways), [Need::Ways(journeys)]) => {
                let ways = ways.into_iter().chain(std::iter::repeat(StreetWay::OffTheMap));
                journeys.iter().zip(ways).for_each(|(journey, way)| self.streets.insert(journey, way));
            }
            (Answer::Ways(_), _) => return,
        }
        self.needs.clear();
    }

    /// `None` while the search has a need.
    pub fn locate(
        &mut self,
        trip: &Itinerary,
        options: &locate::Options,
        sources: Sources,
    ) -> Option<Located> {
        let learnt = self.learnt.take().filter(|(own, _)| own == options).map(|(_, learnt)| learnt);
        let mut locator = Locator::new(trip, options, learnt);
        self.places.take().into_iter().for_each(|places| locator.add_map(places));
        self.replies.drain(..).for_each(|reply| locator.take(reply));
        let Some(need) = self.next_need(&mut locator, sources) else { return Some(locator.finish()) };
        (self.needs, self.learnt) = (vec![need], Some((options.clone(), locator.pause())));
        None
    }

    /// The map comes first, then the geocoder for what that lacks, and then the ways between the places.
    fn next_need(&self, locator: &mut Locator<'_>, sources: Sources) -> Option<Need> {
        let unless_empty = |requests: Vec<Request>| (!requests.is_empty()).then_some(requests);
        if sources.map && !locator.has_map() {
            return Some(Need::Places(Box::new(locator.search())));
        }
        if let Some(requests) = sources.geocoder.then(|| locator.geocoder_requests()).and_then(unless_empty) {
            return Some(Need::Geocoder(requests));
        }
        if sources.router {
            return unless_empty(locator.router_requests()).map(Need::Router);
        }
        let journeys = sources.map.then(|| locator.measure_routes(&self.streets))?;
        (!journeys.is_empty()).then_some(Need::Ways(journeys))
    }
}
