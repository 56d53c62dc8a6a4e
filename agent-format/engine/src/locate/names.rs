//! Whether a stop's name and a place's name are names of the same thing.

use super::place::Place;
use super::wanted::Reading;
use oitin_core::place_names::kinds::Kind;
use oitin_core::place_names::words::{Role, Word, run_together, words};

/// How well two names agree, the weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum NameMatch {
    /// The place's name has a word or two more: "Karl Fazer Café" for "Fazer Café".
    ExtraWords,
    /// The same but for a letter or an ending, or for a phrase at the end of the stop's name.
    Approximate,
    /// The same but for the town, and for words that say what the place is.
    SameProperName,
    /// The same words, in whichever language and order.
    SameWords,
}

/// A place, with the words that its name may have or lack.
pub(super) struct Named<'a> {
    pub(super) place: &'a Place,
    pub(super) names: Vec<Vec<Word>>,
    /// Of its town, district, country and street.
    whereabouts: Vec<Word>,
    /// Those in its names that are the names of towns, wherever those are.
    towns: Vec<Word>,
    /// Of its brand and its operator.
    owners: Vec<Word>,
}

impl<'a> Named<'a> {
    pub(super) fn new(place: &'a Place, whereabouts: Vec<Word>, is_a_town: impl Fn(&Word) -> bool) -> Self {
        let owners =
            ["brand", "operator", "branch"].iter().filter_map(|key| place.tag(key)).flat_map(words).collect();
        let names: Vec<Vec<Word>> = place.names().map(words).collect();
        let towns =
            names.iter().flatten().filter(|word| place.is_business() && is_a_town(word)).cloned().collect();
        Self { place, names, whereabouts, towns, owners }
    }

    /// Whether this word says what the place is, going by its tags or, for a restaurant with rooms, by its name.
    pub(super) fn is_a(&self, word: &Word) -> bool {
        let Some(kind) = word.kind() else { return false };
        let is_hospitable = |kind: Kind| {
            matches!(kind, Kind::Lodging | Kind::Restaurant | Kind::Cafe | Kind::Bar | Kind::Hut)
        };
        let is_in_name = || self.names.iter().flatten().any(|own| own.kind() == Some(kind));
        let has_vague_tags =
            matches!(self.place.kinds.first(), Some(Kind::Building | Kind::Sight | Kind::Other));
        let is_by_its_tags = self.place.kinds.iter().any(|own| kind.may_name(*own));
        let is_in_the_same_trade = is_hospitable(kind) && self.place.kinds.iter().copied().any(is_hospitable);
        is_by_its_tags || ((has_vague_tags || is_in_the_same_trade) && is_in_name())
    }

    fn is_where(&self, word: &Word) -> bool {
        self.whereabouts.iter().any(|own| own.text == word.text || own.is_nearly(word))
    }

    /// Whether this word picks the place out from others of its kind in its town.
    fn is_singled_out_by(&self, word: &Word) -> bool {
        match word.role {
            Role::Proper => !self.is_where(word) && self.towns.iter().all(|town| town.text != word.text),
            Role::Kind(_) => !self.is_a(word) && self.names.iter().flatten().any(|own| own.text == word.text),
            Role::Qualifier | Role::Description => false,
        }
    }

    pub(super) fn name_match(&self, reading: &Reading) -> Option<NameMatch> {
        self.names.iter().filter_map(|name| self.compare(reading, name)).max()
    }

    fn compare(&self, reading: &Reading, name: &[Word]) -> Option<NameMatch> {
        let wanted = &reading.words;
        if name.is_empty() {
            return None;
        }
        if run_together(wanted) == run_together(name) {
            return Some(NameMatch::SameWords);
        }
        let pairing = Pairing::of(wanted, name, self);
        if pairing.only_wanted.is_empty() && pairing.only_named.is_empty() {
            return Some(if pairing.has_typo { NameMatch::Approximate } else { NameMatch::SameWords });
        }
        // "Esplanadi Bistro" differs from "Cafe Esplanad" in too many ways.
        let each_has_other_words = !pairing.only_wanted.is_empty() && !pairing.only_named.is_empty();
        if pairing.has_typo && each_has_other_words && self.place.is_business() {
            return None;
        }
        // "Malbunstrasse" only leads to Malbun.
        if pairing.only_named.iter().any(|word| word.kind() == Some(Kind::Street)) {
            return None;
        }

        let shares_own_name = pairing.shared.iter().any(|word| self.is_singled_out_by(word));
        let shares_kind = pairing.shared.iter().any(|word| self.is_a(word));
        let says_kind = wanted.iter().any(|word| self.is_a(word));
        let (missing, extra) = self.differences(&pairing, shares_own_name);
        if !shares_own_name && !shares_kind {
            let is_match = says_kind && self.is_named_after_its_town(&pairing, &missing);
            return is_match.then_some(NameMatch::Approximate);
        }
        match (&missing[..], &extra[..]) {
            ([], []) if pairing.has_typo => Some(NameMatch::Approximate),
            ([], []) => Some(NameMatch::SameProperName),
            ([word], []) if says_kind && pairing.shared.len() > 1 && ends_with_phrase(reading, word) => {
                Some(NameMatch::Approximate)
            }
            ([], [_] | [_, _]) if shares_own_name && !pairing.has_typo => {
                let is_own_name = |word: &&&Word| word.role == Role::Proper && self.is_singled_out_by(word);
                let clues = pairing.shared.iter().filter(is_own_name).count() + usize::from(says_kind);
                (clues >= 2).then_some(NameMatch::ExtraWords)
            }
            ([], _) if self.is_the_towns_cathedral(wanted, &pairing) => Some(NameMatch::ExtraWords),
            _ => None,
        }
    }

    /// The words that matter and that only one name has: those that the place's name lacks, and those that it adds.
    fn differences<'w>(
        &self,
        pairing: &Pairing<'w>,
        shares_own_name: bool,
    ) -> (Vec<&'w Word>, Vec<&'w Word>) {
        let mut missing = pairing.only_wanted.clone();
        let mut extra = pairing.only_named.clone();
        let only_says_where = |word: &Word| self.is_where(word) || word.meaning == "building";
        missing.retain(|word| !only_says_where(word));
        extra.retain(|word| !only_says_where(word));
        // Without a name of its own, as in "Vaduz Town Hall", only the town may be added or dropped.
        if shares_own_name {
            let only_describes = |word: &Word| self.is_a(word) || word.role == Role::Description;
            let is_in_another_name =
                |word: &Word| self.names.iter().flatten().any(|own| own.meaning == word.meaning);
            let is_its_owner = |word: &Word| self.owners.iter().any(|own| own.text == word.text);
            missing.retain(|word| !only_describes(word) && !is_in_another_name(word));
            extra.retain(|word| !only_describes(word) && !is_its_owner(word));
        }
        (missing, extra)
    }

    /// A station or a lake may have nothing but its town's name, where a stop adds what it is.
    fn is_named_after_its_town(&self, pairing: &Pairing<'_>, missing: &[&Word]) -> bool {
        let place_adds_only_its_kind =
            pairing.only_named.iter().all(|word| self.is_a(word) && !self.place.is_business());
        let stop_adds_only_its_kind =
            missing.iter().all(|word| self.is_a(word) || word.role == Role::Description);
        !pairing.shared.is_empty() && place_adds_only_its_kind && stop_adds_only_its_kind
    }

    /// A town has one cathedral, whichever saint it is named after.
    fn is_the_towns_cathedral(&self, wanted: &[Word], pairing: &Pairing<'_>) -> bool {
        let names_the_town = wanted.iter().any(|word| self.is_where(word));
        names_the_town && pairing.shared.iter().any(|word| word.meaning == "cathedral")
    }

    /// From 0 to 1, how much the place's names look like this one, whether or not they mean the same.
    pub(super) fn resemblance(&self, reading: &Reading) -> f64 {
        let weight = |words: &[&Word]| {
            words.iter().map(|word| if word.role == Role::Proper { 3.0 } else { 1.0 }).sum::<f64>()
        };
        let of = |name: &Vec<Word>| {
            let pairing = Pairing::of(&reading.words, name, self);
            let shared = 2.0 * weight(&pairing.shared);
            shared / (shared + weight(&pairing.only_wanted) + weight(&pairing.only_named)).max(1.0)
        };
        self.names.iter().map(of).fold(0.0, f64::max)
    }
}

/// Whether the name ends like "Kamppi Chapel of Silence", with this word after the "of".
fn ends_with_phrase(reading: &Reading, word: &Word) -> bool {
    let tail = [" of ", " des ", " de ", " del ", " di "].iter().find_map(|of| reading.text.split_once(of));
    word.role == Role::Proper
        && tail.is_some_and(|(_, tail)| words(tail).first().is_some_and(|first| first.text == word.text))
}

/// The words of two names, matched one to one.
struct Pairing<'w> {
    shared: Vec<&'w Word>,
    only_wanted: Vec<&'w Word>,
    only_named: Vec<&'w Word>,
    has_typo: bool,
}

impl<'w> Pairing<'w> {
    fn of(wanted: &'w [Word], name: &'w [Word], named: &Named<'_>) -> Self {
        let mut pairing = Self {
            shared: Vec::new(),
            only_wanted: Vec::new(),
            only_named: name.iter().collect(),
            has_typo: false,
        };
        for word in wanted {
            // A restaurant called "Kappeli" is no chapel, so that word is not translated.
            let translates = word.kind().is_none() || named.is_a(word) || !named.place.is_business();
            let same = pairing
                .only_named
                .iter()
                .position(|own| own.text == word.text || (translates && own.meaning == word.meaning));
            match same.or_else(|| pairing.only_named.iter().position(|own| own.is_nearly(word))) {
                Some(index) => {
                    pairing.has_typo |= same.is_none();
                    pairing.only_named.remove(index);
                    pairing.shared.push(word);
                }
                None => pairing.only_wanted.push(word),
            }
        }
        pairing
    }
}
