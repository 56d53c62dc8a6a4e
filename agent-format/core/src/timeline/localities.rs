//! Where each stop is: at its position, at its airport, or somewhere in the town of its address.

use std::collections::HashSet;

use super::catalogue::Catalogue;
use super::intent::is_a_moving_bed;
use crate::model::record::Record;
use crate::model::{Key, Stop};
use crate::world::address::{Address, Locality, Surroundings};
use crate::world::{Disc, Position, Region};

/// A code such as LON stands for airports this far apart.
const CITY_CODE_KM: f64 = 60.0;
/// Each doubtful address is compared with these. No real trip has more towns.
const MOST_ANCHORS: usize = 256;

impl<'a> Catalogue<'a> {
    /// The town of a stop's address. A stop with a position needs none, and gets none.
    pub fn locality(&self, stop: &Stop) -> Option<Locality> {
        self.address_of(stop)?;
        self.localities.get_or_init(|| self.read_addresses())[self.trip.stops.element_offset(stop)?]
    }

    /// Where a stop is for certain.
    pub fn disc(&self, stop: &Stop) -> Option<Disc> {
        let exact = self.position(stop).map(|middle| Disc { middle, km: 0.0 });
        let of_a_city = || Some(Disc { middle: self.airport(stop)?.position, km: CITY_CODE_KM });
        exact.or_else(of_a_city).or_else(|| Some(self.locality(stop)?.disc))
    }

    /// The field that says so.
    pub(crate) fn placed_by(&self, stop: &Stop) -> Key {
        match (&stop.coord, self.airport(stop)) {
            (Some(_), _) => Key::Coord,
            (None, Some(_)) => Key::Code,
            (None, None) => Key::Addr,
        }
    }

    fn address_of<'s>(&self, stop: &'s Stop) -> Option<&'s str> {
        let is_wanted = self.position(stop).is_none() && !stop.is_unknown(Key::Addr);
        stop.addr.as_deref().filter(|_| is_wanted && !is_a_moving_bed(stop))
    }

    /// The addresses that are certain by themselves help to settle the others.
    fn read_addresses(&self) -> Vec<Option<Locality>> {
        let stops = &self.trip.stops;
        let addresses: Vec<_> = stops.iter().map(|stop| self.address_of(stop).map(Address::read)).collect();
        let settle = |positions: &[Position]| {
            let countries: HashSet<Region> =
                positions.iter().filter_map(|it| Region::country_at(*it)).collect();
            let countries = &Vec::from_iter(countries);
            let of_stop = |(stop, address): (&'a Stop, &Option<Address>)| {
                let day = self.listings(stop).first().map(|(day, _)| &self.trip.days[*day]);
                let zone = stop.tz.as_ref().or(day.and_then(|day| day.tz.as_ref())).or(self.trip.tz.as_ref());
                address.as_ref()?.locality(&Surroundings { zone, positions, countries })
            };
            stops.iter().zip(&addresses).map(of_stop).collect::<Vec<_>>()
        };
        let stated = || stops.iter().filter_map(|stop| self.position(stop));
        let first = settle(&anchors(stated()));
        let second = settle(&anchors(stated().chain(first.iter().flatten().map(|it| it.town.position))));
        first.into_iter().zip(second).map(|(first, second)| first.or(second)).collect()
    }
}

/// One position for each tenth of a degree.
fn anchors(positions: impl Iterator<Item = Position>) -> Vec<Position> {
    let mut seen = HashSet::new();
    positions
        .filter(|it| seen.insert([it.lat, it.lng].map(|it| (it * 10.0) as i32)))
        .take(MOST_ANCHORS)
        .collect()
}
