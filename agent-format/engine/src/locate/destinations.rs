//! Where a trip goes, as far as that is known before any map is opened.

use super::Options;
use super::sought::Sought;
use oitin_core::model::{Itinerary, Stop, Zone};
use oitin_core::timeline::Timeline;
use oitin_core::words::plain;
use oitin_core::world::address::{Address, Surroundings, beyond_the_street};
use oitin_core::world::{Disc, Position, Town, areas};

/// Stops that are nearer than this need the same map.
const ONE_PLACE_KM: f64 = 1.0;
/// No real trip has more, and each is compared with the others.
const MOST: usize = 1000;

/// A place that a trip needs a map of.
#[derive(Clone, Debug)]
pub struct Destination {
    /// Its town, or else the name of a stop.
    pub name: String,
    /// Where it is.
    pub disc: Disc,
}

/// All that is known of where a trip's stops are.
#[derive(Debug, Default)]
pub struct Destinations {
    /// The towns and positions of its stops, without the airports that it only flies through.
    pub known: Vec<Destination>,
    airports: Vec<Disc>,
    /// The zone of each stop of which no more is known, if it has one.
    zones: Vec<Option<Zone>>,
}

impl Destination {
    /// The town of this name, if only one can be meant.
    pub fn town(name: &str) -> Option<Self> {
        let town = Address::read(name)
            .locality(&Surroundings::default())
            .map(|it| it.town)
            .or_else(|| Town::well_known(name, None))?;
        Some(Self::of_town(name, town))
    }

    fn of_town(name: &str, town: Town) -> Self {
        Self { name: plain(name), disc: Disc { middle: town.position, km: town.reach_km() } }
    }
}

/// The towns in a title such as "A weekend in San Sebastián".
fn in_the_title(trip: &Itinerary) -> Vec<Destination> {
    let words: Vec<&str> =
        trip.name.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty()).take(20).collect();
    let names =
        (1..=3).flat_map(|length| words.windows(length)).filter(|run| run[0].starts_with(char::is_uppercase));
    // Without a zone to agree with, "Nice" and "Split" are only words.
    let town =
        |name: String| Some(Destination::of_town(&name, Town::well_known(&name, Some(trip.tz.as_ref()?))?));
    let found: Vec<Destination> = names.map(|run| run.join(" ")).filter_map(town).collect();
    let keeps_the_zone = |it: &Destination| {
        trip.tz.as_ref().is_some_and(|zone| areas::zones_at(it.disc.middle).contains(zone))
    };
    let at_the_end = || Destination::town(trip.name.rsplit_once(" in ")?.1).filter(keeps_the_zone);
    if found.is_empty() { at_the_end().into_iter().collect() } else { found }
}

impl Destinations {
    /// From its positions, its addresses, its airports and its title.
    pub fn of(trip: &Itinerary) -> Self {
        let timeline = Timeline::new(trip);
        let (catalogue, mut found) = (&timeline.catalogue, Self::default());
        let day = |stop: &Stop| catalogue.listings(stop).first().map(|(day, _)| &trip.days[*day]);
        let all = Sought::all(&timeline, &Options::default());
        for sought in all.iter().filter(|it| !it.is_called_off()) {
            let Some(disc) = catalogue.disc(sought.stop) else { continue };
            let is_new = |known: &Destination| known.disc.middle.km_to(disc.middle) > ONE_PLACE_KM;
            if sought.airport.is_some() && !sought.is_more_than_its_airport {
                found.airports.push(disc);
            } else if found.known.len() < MOST && found.known.iter().all(is_new) {
                let own =
                    sought.stop.addr.as_deref().and_then(|addr| beyond_the_street(addr).into_iter().next());
                let town = own.or_else(|| timeline.town_name_at(day(sought.stop)?, sought.stop));
                let name = plain(&town.unwrap_or_else(|| format!("the area of {}", sought.stop.name)));
                found.known.push(Destination { name, disc });
            }
        }
        let goes_by_its_title = found.known.is_empty();
        if goes_by_its_title {
            found.known = in_the_title(trip);
        }
        for sought in all.iter().filter(|it| it.needs_a_map() && catalogue.disc(it.stop).is_none()) {
            let is_lost = day(sought.stop).is_some_and(|day| timeline.town_at(day, sought.stop).is_none());
            let zone = sought.zone().cloned();
            if (found.known.is_empty() || (is_lost && !goes_by_its_title)) && !found.zones.contains(&zone) {
                found.zones.push(zone);
            }
        }
        found
    }

    /// Whether a stop may lie on a map that has this middle, and that `reaches` some discs.
    pub fn may_be_on(&self, middle: Position, reaches: impl Fn(Disc) -> bool) -> bool {
        let keeps = |zone: &Zone| {
            areas::keeps(middle, zone.rules().to_offset(Default::default()), Default::default())
        };
        let is_in = |zone: &Option<Zone>| {
            zone.as_ref().is_none_or(|zone| areas::zones_at(middle).contains(zone) || keeps(zone))
        };
        self.known.iter().map(|it| it.disc).chain(self.airports.iter().copied()).any(reaches)
            || self.zones.iter().any(is_in)
    }
}
