//! The town that an address is in. Streets and quarters are named for other towns, and towns have namesakes, so only a
//! certain reading counts.

mod parts;
#[cfg(test)]
mod tests;

use jiff::Timestamp;

use super::{Disc, Position, Region, Town};
use crate::model::Zone;
use parts::{Part, parts};

/// A town that an address names after another is the city or the provincial seat of that one.
const FROM_ITS_CITY_KM: f64 = 70.0;
/// A village that we do not know may be this far from the town that is named after it.
const VILLAGE_KM: f64 = 80.0;
/// An address that leaves more doubt than this is as good as none.
const MOST_DOUBT_KM: f64 = 130.0;
/// Namesakes that are this close are one place.
const ONE_PLACE_KM: f64 = 25.0;
const NEAR_THE_TRIP_KM: f64 = 60.0;
/// A town with this many people is what its name means in its own region.
const A_TOWN_IN_ITS_OWN_RIGHT: f64 = 15_000.0;
const A_CITY: f64 = 100_000.0;
/// Where a house number comes first, and may look like a postcode.
const NUMBER_FIRST: [Region; 4] = [Region("US"), Region("CA"), Region("AU"), Region("NZ")];

/// What else says where an address is.
#[derive(Default)]
pub struct Surroundings<'s> {
    /// The zone that the trip gives its stop.
    pub zone: Option<&'s Zone>,
    /// The places of the trip that are certain.
    pub positions: &'s [Position],
    pub countries: &'s [Region],
}

/// The town of an address.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Locality {
    pub town: Town,
    /// Where the address is, for certain.
    pub disc: Disc,
}

/// An address, with each town that it could be in.
#[derive(Default)]
pub struct Address {
    /// The largest first.
    readings: Vec<Locality>,
    /// Whether it also names a city, a region or a country that agrees.
    is_confirmed: bool,
    /// Whether the town stands after a street, and whether with a postcode, as a quarter alone does not.
    has_a_street: bool,
    has_a_postcode: bool,
    /// Whether it goes on with a place that we do not know.
    has_a_loose_end: bool,
}

/// A part of an address, with all that has its name.
struct Named {
    part: Part,
    towns: Vec<Town>,
    regions: Vec<(Region, Option<f64>)>,
    /// The regions that its code may stand for.
    coded: Vec<Region>,
}

impl Named {
    fn new(part: Part) -> Self {
        let mut towns = Town::named(&part.name);
        if towns.is_empty() {
            towns = Town::named(part.name.trim_end_matches(" city").trim_end_matches(['市', '都']));
        }
        let coded = part.code.iter().flat_map(|code| Region::named(code)).map(|(region, _)| region).collect();
        Self { towns, regions: Region::named(&part.name), coded, part }
    }

    fn is_known(&self) -> bool {
        !self.towns.is_empty() || !self.regions.is_empty()
    }

    fn is_a_street(&self, is_first: bool) -> bool {
        let part = &self.part;
        let has_a_house_number = part.has_a_number && !(part.has_a_postcode && part.starts_with_a_number);
        let is_a_district = !is_first || part.code.is_some() || (part.has_a_postcode && !part.has_a_number);
        match self.is_known() && !part.name.ends_with(" ku") {
            true => {
                !is_a_district
                    && (has_a_house_number || (part.has_a_street_word && !part.name.starts_with("st ")))
            }
            false => part.has_a_street_word || (is_first && part.has_a_number),
        }
    }

    fn has_in_its_region(&self, town: Town) -> bool {
        self.regions.iter().any(|(region, _)| region.holds(town.region))
    }

    /// Two capitals are as often a province's, which we do not know, so they rule nothing out.
    fn agrees_with(&self, town: Town) -> bool {
        // "Oregon" after "Rome" is the state, though Wisconsin has a village of each name.
        let is_its_city = |city: &Town| {
            let is_meant = self.regions.is_empty() || self.has_in_its_region(*city);
            is_meant && city.km_to(town) <= FROM_ITS_CITY_KM && city.region.country() == town.region.country()
        };
        !self.is_known()
            || self.part.name.len() == 2
            || self.has_in_its_region(town)
            || self.towns.iter().any(is_its_city)
    }

    fn confirms(&self, town: Town) -> bool {
        self.has_in_its_region(town)
            || self.coded.contains(&town.region)
            || (!self.towns.is_empty() && self.agrees_with(town))
    }
}

impl Address {
    pub fn read(text: &str) -> Self {
        let named: Vec<Named> = parts(text).into_iter().map(Named::new).collect();
        let street = (0..named.len()).rfind(|index| named[*index].is_a_street(*index == 0));
        let first = street.map_or(0, |street| street + 1);
        (first..named.len())
            .find_map(|index| Self::with_its_town_at(&named, first, index))
            .unwrap_or_default()
    }

    /// `first` is the first part after the street.
    fn with_its_town_at(named: &[Named], first: usize, index: usize) -> Option<Self> {
        let (own, later) = (&named[index], &named[index + 1..]);
        let mut towns = own.towns.clone();
        towns.retain(|town| later.iter().all(|it| it.agrees_with(*town)));
        if index == 0 && own.part.starts_with_a_number {
            towns.retain(|town| !NUMBER_FIRST.contains(&town.region.country()));
        }
        let confirmations = |town: &Town| {
            later.iter().filter(|it| it.confirms(*town)).count()
                + usize::from(own.coded.contains(&town.region))
        };
        let most = towns.iter().map(confirmations).max()?;
        towns.retain(|town| confirmations(town) == most);
        let has_its_region = |town: &Town| {
            let mut regions =
                later.iter().flat_map(|it| it.regions.iter().map(|(region, _)| region).chain(&it.coded));
            own.coded.contains(&town.region) || regions.any(|region| *region == town.region)
        };
        let is_in_a_state = |it: &Named| it.part.name.len() == 2 && it.is_known() || !it.coded.is_empty();
        let names_a_state = is_in_a_state(own) || later.iter().any(is_in_a_state);
        towns.retain(|town| {
            // "Wyoming" is the state, and not the town in Michigan.
            let is_a_region = |(region, _): &(Region, _)| {
                region.is_a_country() || region.country() == town.region.country()
            };
            let is_elsewhere = own.regions.iter().any(is_a_region) && !own.has_in_its_region(*town);
            let is_in_another_state = names_a_state && NUMBER_FIRST[..3].contains(&town.region.country());
            has_its_region(town) || !(is_elsewhere || is_in_another_state)
        });
        let follows_a_village =
            named[first..index].iter().any(|it| !it.part.name.is_empty()) && !own.part.has_a_postcode;
        if follows_a_village {
            // A city that was passed over may be the real one, in a province that we do not know.
            let is_doubted = |town: &Town| {
                let mut passed = named[first..index].iter().flat_map(|it| &it.towns);
                passed.any(|it| {
                    it.is_major
                        && it.region.country() == town.region.country()
                        && it.people * 5.0 > town.people.min(A_CITY)
                })
            };
            towns.retain(|town| {
                has_its_region(town) && own.regions.is_empty() || town.people >= A_CITY && !is_doubted(town)
            });
        }
        let readings = towns.iter().map(|town| Locality {
            town: *town,
            disc: Disc {
                middle: town.position,
                km: doubt_km(*town, own, later, follows_a_village && !has_its_region(town)),
            },
        });
        (!towns.is_empty()).then(|| Self {
            readings: readings.collect(),
            is_confirmed: most > 0,
            has_a_street: first > 0,
            has_a_postcode: own.part.has_a_postcode,
            has_a_loose_end: later.iter().any(|it| !it.is_known() && it.part.name.len() > 3),
        })
    }

    /// Every town that it could be in.
    pub(crate) fn towns(&self) -> impl Iterator<Item = Town> {
        self.readings.iter().map(|it| it.town)
    }

    /// `None` if that is in doubt.
    pub fn locality(&self, around: &Surroundings<'_>) -> Option<Locality> {
        let is_near =
            |it: &Locality| around.positions.iter().any(|at| at.km_to(it.town.position) <= NEAR_THE_TRIP_KM);
        let home = around.zone.map(Region::of_zone).unwrap_or_default();
        let is_in = |it: &Locality, countries: &[Region]| countries.contains(&it.town.region.country());
        let keeps_the_clock = |it: &Locality| {
            around.zone.zip(it.town.zone()).is_some_and(|(own, other)| have_one_clock(own, &other))
        };
        let is_at_home = |it: &Locality| is_in(it, &home) || is_in(it, around.countries);
        // From the likeliest place to look to the least.
        let circles: [&dyn Fn(&Locality) -> bool; 3] =
            [&|it| is_near(it) || (is_at_home(it) && keeps_the_clock(it)), &is_at_home, &|_| true];
        let within = |circle: &&dyn Fn(&Locality) -> bool| {
            self.readings.iter().filter(|it| circle(it)).collect::<Vec<_>>()
        };
        let readings = circles.iter().map(within).find(|readings| !readings.is_empty())?;

        let largest = *readings.first()?;
        let outweighs = |one: &Locality, other: &Locality| {
            let odds = match (is_near(one), is_near(other)) {
                (true, false) if !other.town.is_major => 0.0,
                (true, false) => 1.0,
                (false, true) => 100.0,
                _ => 10.0,
            };
            one.town.km_to(other.town) <= ONE_PLACE_KM
                || ((one.town.is_major || odds < 10.0) && one.town.people >= odds * other.town.people)
        };
        let nearest = readings.iter().copied().find(|it| is_near(it));
        let found = [Some(largest), nearest]
            .into_iter()
            .flatten()
            .find(|it| readings.iter().all(|other| outweighs(it, other)))?;

        let is_a_city = found.town.people >= A_CITY && !self.has_a_loose_end;
        let has_nothing_against_it = around.zone.is_none() && around.countries.is_empty();
        let is_postal =
            self.has_a_postcode || (self.has_a_street && found.town.people >= A_TOWN_IN_ITS_OWN_RIGHT);
        let is_certain = self.is_confirmed
            || is_near(found)
            || (is_at_home(found)
                && (found.town.is_major || is_postal)
                && (is_a_city || around.zone.is_none() || keeps_the_clock(found)))
            || (is_a_city && (self.has_a_postcode || keeps_the_clock(found) || has_nothing_against_it));
        Some(*found).filter(|it| is_certain && it.disc.km <= MOST_DOUBT_KM)
    }
}

/// How far from a town an address may be, on any reading of the parts before and after it.
fn doubt_km(town: Town, own: &Named, later: &[Named], follows_a_village: bool) -> f64 {
    let region = own.regions.iter().filter(|(region, _)| region.holds(town.region)).filter_map(|(_, km)| *km);
    let as_a_province = if follows_a_village { region.fold(VILLAGE_KM, f64::max) } else { 0.0 };
    // A small place may be only the namesake of a quarter of the city that follows it.
    let is_around = |city: &&Town| {
        city.people > town.people && (city.region == town.region || city.km_to(town) <= FROM_ITS_CITY_KM)
    };
    let cities = later.iter().filter_map(|it| it.towns.iter().find(is_around));
    let as_a_quarter = cities
        .filter(|_| town.people < A_TOWN_IN_ITS_OWN_RIGHT)
        .map(|city| city.km_to(town) + city.reach_km());
    as_a_quarter.fold(town.reach_km().max(as_a_province), f64::max)
}

fn have_one_clock(first: &Zone, second: &Zone) -> bool {
    // The middle of January 2027, and of July.
    let instants =
        [1_800_000_000, 1_815_600_000].into_iter().filter_map(|it| Timestamp::from_second(it).ok());
    instants.into_iter().all(|it| first.rules().to_offset(it) == second.rules().to_offset(it))
}

/// What an address says after its street, in its own words and without numbers. It needs no table.
pub fn beyond_the_street(address: &str) -> Vec<String> {
    let is_a_street = |piece: &&str| parts(piece).iter().any(|it| it.has_a_street_word);
    let pieces: Vec<&str> = address.split(',').collect();
    let has_a_street = pieces.len() > 1 || address.contains(char::is_numeric) || is_a_street(&address);
    let without_numbers = |piece: &&str| {
        piece.split_whitespace().filter(|word| !word.contains(char::is_numeric)).collect::<Vec<_>>().join(" ")
    };
    let named = pieces[usize::from(has_a_street)..].iter().map(without_numbers);
    named.filter(|name| (1..60).contains(&name.len())).collect()
}
