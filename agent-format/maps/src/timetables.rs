//! The feeds around a trip, with the walks between its places and their stops.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use oitin_core::diagnostic::wording::listed;
use oitin_core::model::Mode;
use oitin_core::world::timetables::{DEAD_OF_NIGHT, Found, Passage, Timetables, Travel, travel_date};
use oitin_core::world::{Journey, Position};
use oitin_streets::{Measured, spot};
use oitin_transit::{
    Day, Door, FARTHEST_WALK, Feed, Goals, Kind, Network, Query, Seconds, metres_between, seconds_to_walk,
};
use rustc_hash::FxHashMap;

use crate::{Index, MapSet, rides};

struct Place {
    position: Position,
    doors: Vec<Door>,
    /// The other places that are near enough to walk to.
    walks: FxHashMap<usize, Seconds>,
}

/// From a place, with some kinds of vehicle and at a time, to each place.
type Reached = FxHashMap<(usize, u8, Timestamp), Vec<Option<[Timestamp; 2]>>>;

struct Feeds {
    network: Network,
    /// For each feed, what a copy must say of it.
    credits: Vec<String>,
    places: Vec<Place>,
    numbers: FxHashMap<[u64; 2], usize>,
    goals: Goals,
    travel: Travel,
    days: Mutex<FxHashMap<Timestamp, Arc<Day>>>,
    reached: Mutex<Reached>,
}

fn point(position: Position) -> [f64; 2] {
    [position.lat, position.lng]
}

fn kinds(mode: Mode) -> u8 {
    match mode {
        Mode::Bus => Kind::Bus.bit(),
        Mode::Train => Kind::Train.bit() | Kind::Metro.bit(),
        Mode::Ferry => Kind::Ferry.bit(),
        _ => u8::MAX,
    }
}

impl Index {
    /// Whether a place may be within a walk of one of its stops.
    pub fn is_near(&self, place: Position) -> bool {
        self.about.bounds.widened(FARTHEST_WALK / 1000.0).hold(spot(point(place)))
    }
    fn feed(&self) -> Result<Feed> {
        self.block(0, |bytes| {
            Some(postcard::from_bytes(bytes)?).filter(Feed::is_sound).context("its numbers are wrong")
        })
    }
}

impl MapSet {
    /// Only the feeds that come near one of the places are read.
    pub fn timetables(&self, travel: &Travel) -> Result<Box<dyn Timetables>> {
        let is_near = |index: &&Index| travel.places.iter().any(|it| index.is_near(*it));
        let indices: Vec<&Index> = self.feeds().filter(is_near).collect();
        let network = Network::new(indices.iter().map(|it| it.feed()).collect::<Result<_>>()?);
        let (mut places, mut numbers) = (Vec::new(), FxHashMap::default());
        for position in &travel.places {
            let doors = network.doors(point(*position));
            if !doors.is_empty()
                && *numbers.entry(point(*position).map(f64::to_bits)).or_insert(places.len()) == places.len()
            {
                places.push(Place { position: *position, doors, walks: FxHashMap::default() });
            }
        }
        self.walk(&mut places, travel.is_step_free)?;
        Ok(Box::new(Feeds {
            credits: indices
                .iter()
                .zip(network.feeds())
                .map(|(index, feed)| rides::credit(&index.about, feed))
                .collect(),
            goals: Goals::new(places.iter().map(|it| &it.doors[..])),
            network,
            places,
            numbers,
            travel: travel.clone(),
            days: Mutex::default(),
            reached: Mutex::default(),
        }))
    }

    /// Each walk is measured on the streets, or estimated where there is no map. One that the map rules out is dropped.
    fn walk(&self, places: &mut [Place], avoids_steps: bool) -> Result<()> {
        let positions: Vec<Position> = places.iter().map(|it| it.position).collect();
        let mut journeys = Vec::new();
        for place in places.iter_mut() {
            let metres = positions
                .iter()
                .map(|other| metres_between(point(place.position), point(*other)))
                .enumerate();
            place.walks = metres
                .filter(|it| it.1 <= FARTHEST_WALK)
                .map(|(other, it)| (other, seconds_to_walk(it)))
                .collect();
            let stops = place.doors.iter().map(|it| Position { lat: it.point[0], lng: it.point[1] });
            let ends = stops.chain(place.walks.keys().map(|other| positions[*other]));
            journeys.extend(ends.map(|to| Journey {
                from: place.position,
                to,
                mode: Mode::Walk,
                avoids_steps,
            }));
        }
        let mut measured = self.measure(&journeys, false)?.into_iter();
        let mut is_kept = |estimate: &mut Seconds| match measured.next().filter(|_| *estimate > 0) {
            Some(Measured::Found { seconds, .. }) => {
                *estimate = seconds.round() as Seconds;
                true
            }
            other => other != Some(Measured::Unconnected),
        };
        for place in places {
            place.doors.retain_mut(|door| is_kept(&mut door.seconds));
            place.walks.retain(|_, seconds| is_kept(seconds));
        }
        Ok(())
    }
}

impl std::fmt::Debug for Feeds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.credits.fmt(f)
    }
}

impl Feeds {
    fn ends(&self, passage: Passage) -> Option<[usize; 2]> {
        let [from, to] = passage.ends.map(|it| self.numbers.get(&point(it).map(f64::to_bits)).copied());
        Some([from?, to?])
    }

    /// A route that names its mode is taken at its word, whatever the request avoids.
    fn kinds(&self, mode: Mode) -> u8 {
        let avoided = self.travel.without.iter().filter(|_| mode == Mode::Transit);
        avoided.fold(kinds(mode), |all, it| {
            all & !if *it == Mode::Train { Kind::Train.bit() } else { kinds(*it) }
        })
    }

    /// The feeds that have such vehicles near each end.
    fn feeds(&self, passage: Passage) -> Option<Vec<&Feed>> {
        let near = self.ends(passage)?.map(|place| {
            let doors = self.places[place].doors.iter().filter(|it| it.kinds & self.kinds(passage.mode) != 0);
            doors.map(|it| self.network.feed_of(it.stop)).collect::<Vec<_>>()
        });
        let is_near = |(number, _): &(usize, &Feed)| near.iter().any(|it| it.contains(number));
        near.iter()
            .all(|it| !it.is_empty())
            .then(|| self.network.feeds().iter().enumerate().filter(is_near).map(|it| it.1).collect())
    }

    /// `ask` is given the search from its start, and the stops at its end.
    fn search<T>(
        &self,
        passage: Passage,
        start: &ZonedDateTime,
        ask: impl FnOnce(Query<'_>, &[Door]) -> T,
    ) -> Option<T> {
        let ([from, to], date, zone) = (self.ends(passage)?, travel_date(start), start.time_zone());
        let (begins, night) = (
            zone.to_timestamp(date.into()).ok()?,
            zone.to_timestamp(date.tomorrow().ok()?.to_datetime(DEAD_OF_NIGHT)).ok()?,
        );
        let new = || Arc::new(self.network.day(date, begins, self.travel.is_step_free));
        let day = self
            .days
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(begins)
            .or_insert_with(new)
            .clone();
        let (start, night, kinds) =
            (day.seconds(start.timestamp()), day.seconds(night), self.kinds(passage.mode));
        Some(ask(
            Query { day: &day, from: &self.places[from].doors, start, night, kinds },
            &self.places[to].doors,
        ))
    }

    fn found(&self, journeys: Option<Vec<oitin_transit::Journey>>, start: &ZonedDateTime) -> Vec<Found> {
        let found = |journey| rides::found(journey, self.network.feeds(), &self.credits, travel_date(start));
        journeys.into_iter().flatten().filter_map(found).collect()
    }
}

impl Timetables for Feeds {
    fn serving(&self, passage: Passage) -> Option<String> {
        Some(listed(self.feeds(passage)?.iter().map(|it| &it.name), "and").to_string())
    }

    fn are_sure(&self, passage: Passage, date: Date) -> bool {
        self.feeds(passage).is_some_and(|feeds| feeds.iter().all(|it| it.calendar.is_sure_of(date)))
    }

    fn walk(&self, passage: Passage) -> Option<SignedDuration> {
        let [from, to] = self.ends(passage)?;
        Some(SignedDuration::from_secs((*self.places[from].walks.get(&to)?).into()))
    }

    /// One search answers for every place, and is kept.
    fn quickest(&self, passage: Passage, start: &ZonedDateTime) -> Option<[Timestamp; 2]> {
        let [from, to] = self.ends(passage)?;
        let to_all = |query: Query<'_>, _: &[Door]| {
            self.network
                .quickest(query, &self.goals)
                .into_iter()
                .map(|run| Some(run?.map(|it| query.day.time(it))))
                .collect()
        };
        let mut reached = self.reached.lock().unwrap_or_else(PoisonError::into_inner);
        let known = reached.entry((from, self.kinds(passage.mode), start.timestamp()));
        *known.or_insert_with(|| self.search(passage, start, to_all).unwrap_or_default()).get(to)?
    }

    fn journeys(&self, passage: Passage, start: &ZonedDateTime) -> Vec<Found> {
        self.found(self.search(passage, start, |query, to| self.network.journeys(query, to)), start)
    }

    fn departures(&self, passage: Passage, start: &ZonedDateTime) -> Vec<Found> {
        self.found(self.search(passage, start, |query, to| self.network.departures(query, to)), start)
    }
}
