//! Whether a stop lies in a town, a region or a country that a request names.

use super::matching::Is;
use crate::model::{Stop, Zone};
use crate::timeline::catalogue::{AIRPORT_TO_CITY_KM, Catalogue};
use crate::world::address::Address;
use crate::world::{Airport, Disc, Region, Town};

/// An airport this near is the town's own.
const ITS_OWN_AIRPORT_KM: f64 = 45.0;

/// All that has one name.
pub(super) struct Area {
    towns: Vec<Town>,
    regions: Vec<Region>,
}

/// Where a stop is, as far as the trip says.
pub(super) struct Lying {
    disc: Option<Disc>,
    town: Option<Town>,
    /// The towns that its address could name.
    readings: Vec<Town>,
    pub(super) airport: Option<Airport>,
    zone: Option<Zone>,
}

impl Lying {
    pub(super) fn of(stop: &Stop, airport: Option<Airport>, catalogue: &Catalogue<'_>) -> Self {
        let trip = catalogue.trip;
        let day = catalogue.listings(stop).first().and_then(|(day, _)| trip.days[*day].tz.as_ref());
        let disc = catalogue.disc(stop).or(airport.map(|it| Disc { middle: it.position, km: 0.0 }));
        let readings: Vec<Town> =
            stop.addr.iter().flat_map(|it| Address::read(it).towns().collect::<Vec<_>>()).collect();
        // Near a border an address says more than a position.
        let is_there = |town: &Town| disc.is_some_and(|it| it.middle.km_to(town.position) <= town.reach_km());
        Self {
            disc,
            town: catalogue.locality(stop).map(|it| it.town).or(readings.iter().copied().find(is_there)),
            readings,
            airport,
            zone: stop.tz.as_ref().or(day).or(trip.tz.as_ref()).cloned(),
        }
    }

    pub(super) fn is_known(&self) -> bool {
        self.disc.is_some()
    }
}

impl Area {
    /// `None` if the world has nothing of this name.
    pub(super) fn named(name: &str) -> Option<Self> {
        let mut towns: Vec<Town> = Address::read(name).towns().collect();
        let mut regions: Vec<Region> = Region::named(name.split(',').next()?).iter().map(|it| it.0).collect();
        let is_its_seat = |town: &Town| town.is_major && regions.iter().any(|it| it.holds(town.region));
        // "Lisbon" is the city and not its district. "Tuscany" is the region and not some village.
        if let Some(seat) = towns.iter().copied().find(is_its_seat) {
            regions.retain(|it| it.is_a_country() || !it.holds(seat.region));
        } else if !regions.is_empty() {
            towns.retain(|town| town.is_major);
        }
        (!towns.is_empty() || !regions.is_empty()).then_some(Self { towns, regions })
    }

    /// Whether its name can hardly mean anything else.
    pub(super) fn is_well_known(&self) -> bool {
        !self.regions.is_empty() || self.towns.iter().any(|town| town.is_major)
    }

    pub(super) fn is_large(&self) -> bool {
        self.towns.is_empty()
    }

    /// Whether none of it keeps this zone.
    pub(super) fn lacks(&self, zone: &Zone) -> bool {
        let countries = Region::of_zone(zone);
        self.regions.iter().all(|it| !countries.contains(&it.country()))
            && self.towns.iter().all(|town| town.zone().as_ref() != Some(zone))
    }

    pub(super) fn holds(&self, stop: &Lying) -> Is {
        let Some(disc) = stop.disc else {
            let countries = stop.zone.iter().flat_map(Region::of_zone).collect::<Vec<_>>();
            let is_it = |town: &Town| {
                self.towns.contains(town) || self.regions.iter().any(|it| it.holds(town.region))
            };
            return match &stop.zone {
                _ if stop.readings.first().is_some_and(is_it) => Is::Likely,
                Some(zone) if self.lacks(zone) => Is::Not,
                _ if matches!(countries[..], [only] if self.regions.contains(&only)) => Is::Likely,
                _ => Is::Unknown,
            };
        };
        let in_towns = self.towns.iter().map(|town| in_town(*town, stop, disc));
        let in_regions = self.regions.iter().map(|region| in_region(*region, stop, disc));
        in_towns.chain(in_regions).max().unwrap_or(Is::Not)
    }
}

fn in_town(town: Town, stop: &Lying, disc: Disc) -> Is {
    let km = town.position.km_to(disc.middle);
    let is_exact = disc.km == 0.0;
    let is_in_its_city = |own: Town| !is_exact && own.people > town.people && km <= own.built_up_km() / 2.0;
    match stop.town {
        Some(own) if own == town => Is::Surely,
        _ if stop.airport.is_some()
            && town.is_major
            && km <= ITS_OWN_AIRPORT_KM
            && town.people >= 100_000.0 =>
        {
            Is::Surely
        }
        _ if stop.airport.is_some() && km <= AIRPORT_TO_CITY_KM => Is::Unknown,
        Some(own) if is_in_its_city(own) => Is::Unknown,
        _ if town.is_major && km <= town.built_up_km() / 2.0 => Is::Surely,
        _ if km <= town.built_up_km() => Is::Likely,
        _ if km <= 2.0 * town.built_up_km() => Is::Unknown,
        _ => Is::Not,
    }
}

fn in_region(region: Region, stop: &Lying, disc: Disc) -> Is {
    let certain = stop
        .town
        .map(|town| town.region)
        .or(Region::country_at(disc.middle).filter(|_| region.is_a_country()));
    let possible = certain.map_or_else(|| Region::near(disc.middle), |it| vec![it]);
    let within = possible.iter().filter(|it| region.holds(**it)).count();
    match within {
        _ if possible.is_empty() => Is::Unknown,
        0 => Is::Not,
        _ if within == possible.len() => Is::Surely,
        _ if 2 * within > possible.len() => Is::Likely,
        _ => Is::Unknown,
    }
}
