//! Who goes: the travellers of a trip, and sets of them.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::wording::{listed, shortened};
use crate::model::Itinerary;
use crate::people::only_match;

/// Those beyond this number have no clock of their own.
pub const MOST_TRAVELLERS: usize = 64;
const WORDS_FOR_EVERYONE: [&str; 4] = ["all", "everyone", "everybody", "both"];

/// A set of travellers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Party(u64);

impl Party {
    pub(crate) const NOBODY: Self = Self(0);

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    pub fn size(self) -> usize {
        self.0.count_ones() as usize
    }
}

/// The trip's `person`s or, if it has none, everyone that a `who` names.
#[derive(Debug)]
pub struct Travellers<'a> {
    names: Vec<&'a str>,
    /// By the name in lower case, and by each word of it that is no one else's.
    indices: HashMap<String, usize>,
    /// How many the request says go, with a name or without.
    asked: usize,
}

fn key(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

impl<'a> Travellers<'a> {
    pub fn of(trip: &'a Itinerary) -> Self {
        let mut names: Vec<&str> = trip.people.iter().map(|person| person.name.as_str()).collect();
        if names.is_empty() {
            let lists =
                trip.stops.iter().map(|stop| &stop.who).chain(trip.routes.iter().map(|route| &route.who));
            let mut seen: HashSet<String> = WORDS_FOR_EVERYONE.map(str::to_owned).into();
            names = lists.flatten().map(String::as_str).filter(|name| seen.insert(key(name))).collect();
        }
        let mut words: HashMap<String, Option<usize>> = HashMap::new();
        for (index, name) in names.iter().enumerate() {
            for word in key(name).split(' ').collect::<HashSet<_>>() {
                words.entry(word.to_owned()).and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
        let words = words.into_iter().filter_map(|(word, only)| Some((word, only?)));
        let whole = names.iter().enumerate().map(|(index, name)| (key(name), index));
        let asked = trip.request.as_ref().and_then(|request| usize::try_from(request.travellers?).ok());
        Self { indices: words.chain(whole).collect(), names, asked: asked.unwrap_or(1) }
    }

    /// A trip that names no one has one traveller.
    pub fn everyone(&self) -> Party {
        Party(u64::MAX >> (MOST_TRAVELLERS - self.names.len().clamp(1, MOST_TRAVELLERS)))
    }

    pub fn names(&self) -> &[&'a str] {
        &self.names
    }

    /// Whom a name in a `who` stands for. `None` if it is no traveller's.
    pub fn named(&self, name: &str) -> Option<Party> {
        let name = key(name);
        match self.indices.get(&name) {
            Some(index) if *index < MOST_TRAVELLERS => Some(Party(1 << index)),
            Some(_) => Some(Party::NOBODY),
            None => WORDS_FOR_EVERYONE.contains(&name.as_str()).then(|| self.everyone()),
        }
    }

    /// [`Self::named`], for a name as a supplier spells it.
    pub fn spelt(&self, name: &str) -> Option<Party> {
        let names = self.names.iter().copied().take(MOST_TRAVELLERS);
        self.named(name).or_else(|| self.named(only_match(name, names)?))
    }

    pub fn party(&self, who: &[String]) -> Party {
        if who.is_empty() {
            return self.everyone();
        }
        who.iter().filter_map(|name| self.named(name)).fold(Party::NOBODY, Party::and)
    }

    /// How many go, guests included.
    pub(crate) fn heads(&self, who: &[String], party: Party) -> usize {
        let goes_by_name = who.iter().any(|name| self.indices.contains_key(&key(name)));
        let travellers = match party == self.everyone() {
            true if !goes_by_name => self.names.len().max(self.asked),
            true => self.names.len(),
            false => party.size(),
        };
        let others = who.iter().filter(|name| self.named(name).is_none_or(|it| it == Party::NOBODY));
        travellers + others.map(|name| key(name)).collect::<HashSet<_>>().len()
    }

    /// `Anna and Ben`, unless that is everyone.
    pub fn unless_everyone(&self, party: Party) -> Option<String> {
        let members = self.members(party).map(shortened);
        (party != self.everyone() && party != Party::NOBODY).then(|| listed(members, "and"))
    }

    pub(crate) fn members(&self, party: Party) -> impl Iterator<Item = &'a str> {
        let names = self.names.iter().take(MOST_TRAVELLERS).enumerate();
        names.filter(move |(index, _)| party.meets(Party(1 << index))).map(|(_, name)| *name)
    }

    /// ` for Anna and Ben`, or nothing if that is everyone.
    pub fn for_whom(&self, party: Party) -> String {
        self.unless_everyone(party).map(|names| format!(" for {names}")).unwrap_or_default()
    }
}

/// Divides `everyone` into the groups that stay together through all of `parties`.
pub(super) fn inseparable(everyone: Party, parties: impl Iterator<Item = Party>) -> Vec<Party> {
    let mut groups = vec![everyone];
    for party in parties.filter(|party| *party != everyone) {
        groups = groups.iter().flat_map(|group| [group.among(party), group.without(party)]).collect();
        groups.retain(|group| *group != Party::NOBODY);
    }
    groups.sort_by_key(|group| group.0.trailing_zeros());
    groups
}
