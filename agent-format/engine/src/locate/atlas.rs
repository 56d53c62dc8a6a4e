//! The places that the sources gave, and what they show about where each other is.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::names::Named;
use super::place::Place;
use super::sought::Sought;
use oitin_core::place_names::kinds::Kind;
use oitin_core::place_names::words::{Role, Word, words};

/// A shop's node and the node of its house number may be at opposite ends of a building.
const SAME_DOOR_KM: f64 = 0.05;
const FAR_FROM_A_DOOR_KM: f64 = 0.4;
/// Villages reach into each other, so beyond this from the middle of one, an address counts for more.
const HEART_OF_A_VILLAGE_KM: f64 = 1.0;

/// What a stop's `addr` says of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum AddressMatch {
    InAnotherTown,
    InAnotherStreet,
    Unknown,
    InTheTown,
    InTheStreet,
    Beside,
    Same,
}

pub(super) struct Atlas<'a> {
    places: &'a [Place],
    named: Vec<OnceCell<Named<'a>>>,
    settlements: Vec<Settlement<'a>>,
    /// The words in the names of towns, villages and countries.
    town_words: HashSet<String>,
    addresses: Vec<&'a Place>,
}

struct Settlement<'a> {
    place: &'a Place,
    names: Vec<&'a str>,
    words: Vec<Word>,
    /// How far from its middle it reaches.
    reach_km: f64,
    is_region: bool,
    is_district: bool,
}

fn proper_words<'t>(names: impl IntoIterator<Item = &'t str>) -> Vec<Word> {
    let mut proper: Vec<Word> =
        names.into_iter().flat_map(words).filter(|word| word.role == Role::Proper).collect();
    proper.sort_by(|a, b| a.text.cmp(&b.text));
    proper.dedup_by(|a, b| a.text == b.text);
    proper
}

impl<'a> Settlement<'a> {
    fn new(place: &'a Place) -> Self {
        let rank = place.tag("place").unwrap_or_default();
        let is_region = matches!(rank, "country" | "state" | "region");
        let reach_km = match rank {
            _ if is_region => 1000.0,
            "city" => 20.0,
            "town" => 3.0,
            _ => 1.5,
        };
        let mut names: Vec<&str> = place.names().collect();
        names.sort_unstable();
        names.dedup();
        let is_district = matches!(rank, "suburb" | "quarter" | "neighbourhood" | "hamlet");
        Self { place, words: proper_words(names.iter().copied()), names, reach_km, is_region, is_district }
    }

    fn holds(&self, place: &Place) -> bool {
        let km = place.position.km_to(self.place.position);
        let is_village = matches!(self.place.tag("place"), Some("town" | "village"));
        let is_in_another = place.tag("addr:city").is_some_and(|city| !self.names.contains(&city));
        place.id != self.place.id
            && km <= if is_village && is_in_another { HEART_OF_A_VILLAGE_KM } else { self.reach_km }
    }
}

/// The town and the district in a place's own address.
fn stated_towns(place: &Place) -> impl Iterator<Item = &str> {
    let tagged = ["addr:city", "addr:suburb"].into_iter().filter_map(|key| place.tag(key));
    tagged.chain(place.geocoded_in.iter().flat_map(|text| text.split(", ")))
}

impl<'a> Atlas<'a> {
    pub(super) fn new(places: &'a [Place]) -> Self {
        let settlements: Vec<Settlement<'a>> =
            places.iter().filter(|place| place.is(Kind::Settlement)).map(Settlement::new).collect();
        let towns = settlements.iter().filter(|settlement| !settlement.is_district);
        Self {
            places,
            named: places.iter().map(|_| OnceCell::new()).collect(),
            town_words: towns.flat_map(|town| &town.words).map(|word| word.text.clone()).collect(),
            settlements,
            addresses: places.iter().filter(|place| place.tag("addr:street").is_some()).collect(),
        }
    }

    pub(super) fn named(&self, index: usize) -> &Named<'a> {
        let place = &self.places[index];
        self.named[index].get_or_init(|| {
            let mut whereabouts = proper_words(stated_towns(place).chain(place.tag("addr:street")));
            let around = self.settlements.iter().filter(|settlement| settlement.holds(place));
            let mut seen = HashSet::new();
            let words = around.flat_map(|settlement| &settlement.words);
            whereabouts.extend(words.filter(|word| seen.insert(&word.text)).cloned());
            Named::new(place, whereabouts, |word| self.town_words.contains(&word.text))
        })
    }

    pub(super) fn address_match(&self, sought: &Sought<'_>, place: &Place) -> AddressMatch {
        let address = &sought.address;
        let asides = || sought.readings.iter().filter(|reading| reading.is_aside);
        let is_mentioned = |name: &str| {
            address.mentions(name) || asides().any(|aside| aside.text.eq_ignore_ascii_case(name))
        };
        let is_named =
            |town: &&Settlement<'_>| !town.is_region && town.names.iter().any(|name| is_mentioned(name));
        let towns: Vec<&Settlement<'_>> = self.settlements.iter().filter(is_named).collect();
        let is_in_the_town = towns.iter().any(|town| town.holds(place) || town.place.id == place.id)
            || stated_towns(place).any(is_mentioned);
        let is_beyond =
            |town: &&Settlement<'_>| place.position.km_to(town.place.position) > 2.0 * town.reach_km;
        let is_elsewhere = place.tag("addr:city").is_some() || towns.iter().all(is_beyond);
        let has_a_number = address.has_a_number();
        let addresses = self
            .addresses
            .iter()
            .take_while(|_| has_a_number)
            .filter(|building| address.is_that_of(building));
        let km_to_address = addresses.map(|building| place.gap_km(building)).reduce(f64::min);

        if towns.iter().any(|town| !town.is_district) && !is_in_the_town && is_elsewhere {
            AddressMatch::InAnotherTown
        } else if address.is_that_of(place) {
            AddressMatch::Same
        } else if km_to_address.is_some_and(|km| km <= SAME_DOOR_KM) {
            AddressMatch::Beside
        } else if place.tag("addr:street").is_some_and(is_mentioned) {
            AddressMatch::InTheStreet
        } else if address.has_door()
            && (place.tag("addr:street").is_some() || km_to_address.is_some_and(|km| km > FAR_FROM_A_DOOR_KM))
        {
            AddressMatch::InAnotherStreet
        } else if is_in_the_town {
            AddressMatch::InTheTown
        } else {
            AddressMatch::Unknown
        }
    }
}
