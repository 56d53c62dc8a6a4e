//! Whether a stop is at a place that a request names.

use std::cell::OnceCell;

use super::area::{Area, Lying};
use crate::model::{Category, Stop};
use crate::place_names::kinds::Kind;
use crate::place_names::vocabulary::{DOINGS, MEALS};
use crate::place_names::words::{Role, Word, is_among, run_together, spellings, words};
use crate::timeline::catalogue::Catalogue;
use crate::world::Airport;

/// How alike two words are, from 0 to 1, if one may be the other's translation.
const ALIKE: f64 = 0.88;
const ALIKE_BESIDE_A_KIND: f64 = 0.72;
/// The words by which a hotel or a café says what it is named for.
const NAMED_FOR: &str = "du de del della des am beim zum near by opposite view";

/// Whether a stop is at a place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Is {
    Not,
    Unknown,
    /// At a generous reading, as "Louvre" is for "Louvre Museum".
    Likely,
    Surely,
}

fn is_in(word: &Word, text: &[Word]) -> bool {
    text.iter().any(|other| other.meaning == word.meaning || other.is_nearly(word))
}

/// A stop's names, and the parts of its address, as words.
pub(super) struct Described<'a> {
    pub(super) stop: &'a Stop,
    names: Vec<Vec<Word>>,
    /// Without their numbers.
    address: Vec<Vec<Word>>,
    pub(super) lying: Lying,
}

impl<'a> Described<'a> {
    pub(super) fn new(stop: &'a Stop, catalogue: &Catalogue<'a>) -> Self {
        let airport = catalogue.airport(stop).or_else(|| {
            let code = stop.code.as_deref().unwrap_or(&stop.name);
            Airport::with_code(code).filter(|_| stop.cat == Some(Category::Transport) && stop.code.is_none())
        });
        let names = [
            Some(stop.name.as_str()),
            stop.venue.as_deref(),
            stop.code.as_deref(),
            airport.map(|it| it.name),
        ];
        let without_numbers = |part: &str| {
            words(part).into_iter().filter(|word| !word.text.contains(|c: char| c.is_ascii_digit())).collect()
        };
        Self {
            stop,
            names: names.into_iter().flatten().map(words).collect(),
            address: stop.addr.iter().flat_map(|addr| addr.split(',')).map(without_numbers).collect(),
            lying: Lying::of(stop, airport, catalogue),
        }
    }

    /// Whether the file says where it is, if only by a town that we do not know.
    pub(super) fn is_placed(&self) -> bool {
        self.lying.is_known() || self.address.len() > 1
    }
}

/// A place, a town, a region or a country that a request names.
pub(super) struct Wanted<'n> {
    name: &'n str,
    words: Vec<Word>,
    area: OnceCell<Option<Area>>,
}

impl<'n> Wanted<'n> {
    pub(super) fn new(name: &'n str) -> Self {
        // After a comma comes only the town or the country that it is in.
        Self { name, words: words(name.split(',').next().unwrap_or(name)), area: OnceCell::new() }
    }

    fn any_area(&self) -> Option<&Area> {
        self.area.get_or_init(|| Area::named(self.name)).as_ref()
    }

    /// The town, the region or the country that it surely means.
    pub(super) fn area(&self) -> Option<&Area> {
        self.any_area().filter(|area| area.is_well_known())
    }

    pub(super) fn is_mentioned_in(&self, text: &str) -> bool {
        self.is_within(&words(text))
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

    pub(super) fn has(&self, stop: &Described<'_>) -> Is {
        // "Opposite the Louvre" and "Rua de Sintra" only mention it.
        let is_all_of = |part: &Vec<Word>| {
            self.is_within(part) && part.iter().all(|word| is_in(word, &self.words) || word.text.len() <= 2)
        };
        if stop.address.iter().any(is_all_of) {
            return Is::Surely;
        }
        let by_name = stop.names.iter().map(|name| self.is_called(stop, name)).max().unwrap_or(Is::Not);
        match (self.area(), self.any_area()) {
            // "Hotel Roma" and "London Bridge" are not where their names say, if their address or position says otherwise.
            (Some(area), _) => match area.holds(&stop.lying) {
                Is::Not if stop.lying.is_known() && stop.stop.is_sight() => by_name.min(Is::Unknown),
                Is::Not if stop.lying.is_known() => Is::Not,
                by_place => by_place.max(by_name),
            },
            (None, Some(area)) if stop.lying.is_known() => by_name.max(area.holds(&stop.lying)),
            _ => by_name,
        }
    }

    fn is_called(&self, stop: &Described<'_>, name: &[Word]) -> Is {
        let own: Vec<&Word> = name
            .iter()
            .filter(|word| ![MEALS, DOINGS].iter().any(|list| is_among(&word.text, list)))
            .collect();
        let found = match self.is_within(name) {
            true => Is::Surely,
            false if self.is_a_short_form(stop, name, &own) => Is::Likely,
            false => return Is::Not,
        };
        let hosts = |kind: Kind| matches!(kind, Kind::Lodging | Kind::Restaurant | Kind::Cafe | Kind::Bar);
        let mut more = own.iter().filter(|word| !is_in(word, &self.words));
        let is_a_namesake = more.any(|word| stop.stop.is_accommodation() || word.kind().is_some_and(hosts));
        let mut kinds = self.words.iter().filter_map(Word::kind);
        if !is_a_namesake || kinds.clone().any(Kind::is_business) {
            return found;
        }
        // "Hotel Ritz" may be the Ritz, but "Hotel du Louvre" is not the Louvre.
        let says_so = |word: &String| is_among(word, NAMED_FOR) && !spellings(self.name).contains(word);
        let is_named_for_it = kinds.next().is_some() || spellings(&stop.stop.name).iter().any(says_so);
        if is_named_for_it { Is::Not } else { Is::Unknown }
    }

    fn is_a_short_form(&self, stop: &Described<'_>, name: &[Word], own: &[&Word]) -> bool {
        let has_a_kind = self.words.iter().any(|word| word.kind().is_some());
        let is_told = |word: &Word| is_in(word, name) || stop.address.iter().any(|part| is_in(word, part));
        let has_its_proper_words = self.words.iter().filter(|word| word.role == Role::Proper).all(is_told);
        let adds_only_its_kind = own.iter().all(|word| {
            is_in(word, &self.words)
                || word.role == Role::Description
                || (word.kind().is_some() && !has_a_kind)
        });
        let shares_a_proper_word =
            own.iter().any(|word| word.role == Role::Proper && is_in(word, &self.words));
        shares_a_proper_word && (adds_only_its_kind || (has_its_proper_words && self.shares_its_kind(name)))
    }
}
