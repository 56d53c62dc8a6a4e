//! The one way in for outside facts. The engine says what it needs, and the front end finds that out.

use super::Refusal;
use crate::locate::{self, Learnt, Located, Locator, Place, Reply, Request, Search};
use oitin_core::model::Itinerary;
use oitin_core::world::timetables::{Timetables, Travel};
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
    /// Timetables of public transport.
    #[doc(hidden)]
    pub timetables: bool,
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
    /// The timetables around these places. Only those who have said that they have some are asked.
    #[doc(hidden)]
    Timetables(Travel),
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
    /// For [`Need::Timetables`].
    #[doc(hidden)]
    Timetables(Box<dyn Timetables>),
}

/// What one change has asked and been told.
#[derive(Debug, Default)]
pub(super) struct Facts {
    pub needs: Vec<Need>,
    pub sources: Sources,
    pub streets: Streets,
    pub timetables: Option<Box<dyn Timetables>>,
    /// The search that a change began with, while it waits for more.
    located: Option<(locate::Options, Located)>,
    places: Option<Vec<Place>>,
    replies: Vec<Reply>,
    learnt: Option<(locate::Options, Learnt)>,
}

impl Facts {
    pub fn take(&mut self, answer: Answer) {
        match (answer, &self.needs[..]) {
            (Answer::Places(places), _) => self.places = Some(places),
            (Answer::Timetables(timetables), _) => self.timetables = Some(timetables),
            (Answer::Replies(replies), _) => self.replies.extend(replies),
            (Answer::Ways(ways), [Need::Ways(journeys)]) => {
                let ways = ways.into_iter().chain(std::iter::repeat(StreetWay::OffTheMap));
                journeys.iter().zip(ways).for_each(|(journey, way)| self.streets.insert(journey, way));
            }
            (Answer::Ways(_), _) => return,
        }
        self.needs.clear();
    }

    /// Asks for the timetables, if there are any and they are not at hand yet.
    pub fn wait_for_timetables(&mut self, trip: &Itinerary) -> Result<(), Refusal> {
        if self.sources.timetables && self.timetables.is_none() {
            self.needs = vec![Need::Timetables(oitin_core::journeys::travel(trip))];
            return Err(Refusal::Waiting);
        }
        Ok(())
    }

    pub fn locate_once(
        &mut self,
        trip: &Itinerary,
        options: &locate::Options,
        sources: Sources,
    ) -> Result<Located, Refusal> {
        let known = self.located.take().filter(|(own, _)| own == options).map(|it| it.1);
        let located = known.or_else(|| self.locate(trip, options, sources)).ok_or(Refusal::Waiting)?;
        self.located = Some((options.clone(), located.clone()));
        Ok(located)
    }

    /// `None` while the search has a need.
    fn locate(&mut self, trip: &Itinerary, options: &locate::Options, sources: Sources) -> Option<Located> {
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
