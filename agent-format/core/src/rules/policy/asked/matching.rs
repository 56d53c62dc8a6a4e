//! Whether a stop is at a place that a request names.

use crate::model::{Category, Stop};
use crate::place_names::kinds::Kind;
use crate::place_names::towns::Town;
use crate::place_names::vocabulary::DOINGS;
use crate::place_names::words::{Role, Word, is_among, run_together, words};
use crate::timeline::catalogue::{AIRPORT_TO_CITY_KM, Catalogue};
use crate::world::Airport;

/// A town is known by its airport, so a stop that is this near to that may be in it.
const NEAR_A_TOWN_KM: f64 = 45.0;
/// A stop that is this far from it is not.
const FAR_FROM_A_TOWN_KM: f64 = 120.0;

/// How alike two words are, from 0 to 1, if one may be the other's translation.
const ALIKE: f64 = 0.88;
const ALIKE_BESIDE_A_KIND: f64 = 0.72;

fn is_in(word: &Word, text: &[Word]) -> bool {
    text.iter().any(|other| other.meaning == word.meaning || other.is_nearly(word))
}

/// A stop's names, and the parts of its address, as words.
pub(super) struct Described<'a> {
    pub(super) stop: &'a Stop,
    names: Vec<Vec<Word>>,
    /// Without its street, as a street is often named after another place.
    address: Vec<Word>,
    street: Vec<Word>,
    /// Those that its address mentions, or else its names.
    towns: Vec<Town>,
    airport: Option<Airport>,
}

impl<'a> Described<'a> {
    pub(super) fn new(stop: &'a Stop, catalogue: &Catalogue<'a>) -> Self {
        let airport = catalogue
            .airport(stop)
            .or_else(|| Airport::with_code(&stop.name).filter(|_| stop.cat == Some(Category::Transport)));
        let names = [
            Some(stop.name.as_str()),
            stop.venue.as_deref(),
            stop.code.as_deref(),
            airport.map(|it| it.name),
        ];
        let parts: Vec<&str> = stop.addr.iter().flat_map(|addr| addr.split(',')).collect();
        let is_a_street = |(index, part): &(usize, &&str)| {
            (*index == 0 && parts.len() > 1)
                || words(part).iter().any(|word| word.kind() == Some(Kind::Street))
        };
        let (street, address): (Vec<_>, Vec<_>) = parts.iter().enumerate().partition(is_a_street);
        let mut towns: Vec<Town> = address.iter().flat_map(|(_, part)| Town::within(part)).collect();
        if towns.is_empty() {
            towns.extend(names.into_iter().flatten().flat_map(Town::within));
        }
        let [street, address_words] =
            [&street, &address].map(|parts| parts.iter().flat_map(|(_, part)| words(part)).collect());
        Self {
            stop,
            names: names.into_iter().flatten().map(words).collect(),
            towns,
            address: address_words,
            street,
            airport,
        }
    }

    /// Whether the file says where it is.
    pub(super) fn is_placed(&self) -> bool {
        self.stop.coord.is_some()
            || self.airport.is_some()
            || !self.towns.is_empty()
            || (!self.address.is_empty() && !self.street.is_empty())
    }

    fn km_to(&self, town: Town) -> Option<f64> {
        let position =
            self.stop.coord.as_ref().map(crate::world::Position::of).or(self.airport.map(|it| it.position));
        Some(position?.km_to(town.airport()?.position))
    }
}

/// A place or a town that a request names.
pub(super) struct Wanted {
    words: Vec<Word>,
    pub(super) town: Option<Town>,
}

impl Wanted {
    pub(super) fn new(name: &str) -> Self {
        // After a comma comes only the town or the country that it is in.
        Self { words: words(name.split(',').next().unwrap_or(name)), town: Town::named(name) }
    }

    pub(super) fn is_mentioned_in(&self, text: &str) -> bool {
        self.is_within(&words(text)) || self.town.is_some_and(|town| Town::within(text).contains(&town))
    }

    fn is_within(&self, text: &[Word]) -> bool {
        !self.words.is_empty()
            && (self.words.iter().all(|word| is_in(word, text))
                || run_together(&self.words) == run_together(text))
    }

    fn shares_its_kind(&self, name: &[Word]) -> bool {
        self.words.iter().any(|word| word.kind().is_some() && is_in(word, name))
    }

    /// Whether a stop may have its name in another language, as "Basilica di San Pietro" has that of St Peter's.
    pub(super) fn resembles(&self, stop: &Described<'_>) -> bool {
        let proper = |words: &[Word]| {
            words.iter().filter(|it| it.role == Role::Proper).map(|it| it.text.clone()).collect::<Vec<_>>()
        };
        stop.names.iter().any(|name| {
            let least = if self.shares_its_kind(name) { ALIKE_BESIDE_A_KIND } else { ALIKE };
            let is_alike = |own: &String| {
                proper(name).iter().any(|other| own != other && strsim::jaro_winkler(own, other) >= least)
            };
            proper(&self.words).iter().any(is_alike)
        })
    }

    /// Whether a stop is there beyond doubt.
    pub(super) fn is_surely(&self, stop: &Described<'_>) -> bool {
        let is_a_street = self.words.iter().any(|word| word.kind() == Some(Kind::Street));
        let is_its_airport =
            self.town.and_then(|town| stop.km_to(town)).is_some_and(|km| km < NEAR_A_TOWN_KM)
                && stop.airport.is_some();
        // "Hotel Roma" and "London Bridge" are not where their names say, if their address or position says otherwise.
        let is_elsewhere = self.town.is_some_and(|town| match stop.km_to(town) {
            Some(km) => km > FAR_FROM_A_TOWN_KM,
            None => !stop.towns.is_empty() && !stop.towns.contains(&town),
        });
        let is_named = stop.names.iter().any(|name| self.is_within(name))
            || self.town.is_some_and(|town| stop.towns.contains(&town));
        (is_named && !is_elsewhere)
            || self.is_within(&stop.address)
            || (is_a_street && self.is_within(&stop.street))
            || is_its_airport
    }

    /// Whether a stop is there at a generous reading: "Louvre" for "Louvre Museum", or any stop near a town.
    pub(super) fn may_be(&self, stop: &Described<'_>) -> bool {
        let reach = if stop.airport.is_some() { AIRPORT_TO_CITY_KM } else { NEAR_A_TOWN_KM };
        let is_near = self.town.and_then(|town| stop.km_to(town)).is_some_and(|km| km < reach);
        let is_a_short_form = |name: &Vec<Word>| {
            let own: Vec<&Word> = name.iter().filter(|word| !is_among(&word.text, DOINGS)).collect();
            let wanted_kinds: Vec<Kind> = self.words.iter().filter_map(Word::kind).collect();
            let is_told =
                |word: &Word| is_in(word, name) || is_in(word, &stop.address) || is_in(word, &stop.street);
            let has_its_proper_words =
                self.words.iter().filter(|word| word.role == Role::Proper).all(is_told);
            let adds_only_its_kind = own.iter().all(|word| {
                is_in(word, &self.words)
                    || word.role == Role::Description
                    || (word.kind().is_some() && wanted_kinds.is_empty())
            });
            let shares_a_proper_word =
                own.iter().any(|word| word.role == Role::Proper && is_in(word, &self.words));
            shares_a_proper_word
                && (adds_only_its_kind || (has_its_proper_words && self.shares_its_kind(name)))
        };
        self.is_surely(stop) || is_near || stop.names.iter().any(is_a_short_form)
    }
}
