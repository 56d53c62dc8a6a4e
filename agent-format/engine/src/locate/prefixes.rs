//! Which objects of an extract are worth keeping, so that memory grows with the matches and not with the map.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::index::Lookup;
use super::place::{ObjectId, is_name, names_in};
use super::sought::Sought;
use oitin_core::place_names::kinds::Kind;
use oitin_core::place_names::words::{Role, Word, run_together, words};

/// For each beginning of a word, the stops whose names have it.
#[derive(Debug, Default)]
pub(super) struct PrefixIndex {
    by_word: HashMap<String, Vec<usize>>,
    pins: HashSet<ObjectId>,
    with_address: Vec<usize>,
}

/// The words by which a name is looked up: all but those that too many names have.
fn telling(name: &[Word]) -> impl Iterator<Item = &Word> {
    let has_proper = name.iter().any(|word| word.role == Role::Proper);
    let telling = name.iter().filter(move |word| !has_proper || word.role != Role::Description);
    // A word such as "hotel" is in too many names to go by, unless the name has no other.
    let is_everywhere = |kind: Kind| {
        kind.is_business() || matches!(kind, Kind::Street | Kind::Building | Kind::Halt | Kind::Settlement)
    };
    telling.filter(move |word| name.len() == 1 || !word.kind().is_some_and(is_everywhere))
}

fn keys(name: &[Word]) -> Vec<String> {
    telling(name).map(|word| word.key().to_owned()).chain([run_together(name)]).collect()
}

/// What to look up in an index for a stop.
pub(super) fn lookups(sought: &Sought<'_>) -> Vec<Lookup> {
    if let Some(pin) = sought.pin {
        return vec![vec![pin.to_string()]];
    }
    let of_a_name = |name: &[Word]| {
        let keys = |only_proper: bool| {
            telling(name)
                .filter(|word| !only_proper || word.role == Role::Proper)
                .map(|word| word.key().to_owned())
                .collect()
        };
        // The rarest word may be a town's or say what the place is, and the place's own name may lack either.
        [keys(false), keys(true), vec![run_together(name)]]
    };
    let by_name = sought.readings.iter().flat_map(|reading| of_a_name(&reading.words));
    by_name.chain(sought.address.keys().map(|key| vec![key])).collect()
}

impl PrefixIndex {
    pub(super) fn new(all: &[Sought<'_>]) -> Self {
        let mut prefixes = Self::default();
        for (index, sought) in all.iter().enumerate().filter(|(_, sought)| sought.needs_a_map()) {
            prefixes.pins.extend(sought.pin);
            if sought.pin.is_some() {
                continue;
            }
            prefixes.with_address.extend(sought.stop.addr.as_ref().map(|_| index));
            for key in sought.readings.iter().flat_map(|reading| keys(&reading.words)) {
                prefixes.by_word.entry(key).or_default().push(index);
            }
        }
        prefixes
    }

    /// The stops whose names share a word with one of these.
    pub(super) fn stops_for<'t>(&self, names: impl Iterator<Item = &'t str>) -> BTreeSet<usize> {
        let mut stops = BTreeSet::new();
        for name in names.map(words) {
            let whole = run_together(&name);
            let keys = name.iter().map(Word::key).chain([whole.as_str()]);
            stops.extend(keys.filter_map(|key| self.by_word.get(key)).flatten());
        }
        stops
    }

    pub(super) fn wants<'t>(
        &self,
        all: &[Sought<'_>],
        id: ObjectId,
        tags: impl Iterator<Item = (&'t str, &'t str)>,
    ) -> bool {
        if self.pins.contains(&id) {
            return true;
        }
        let mut names = Vec::new();
        let mut street = None;
        let mut is_settlement = false;
        for (key, value) in tags {
            match key {
                "addr:street" => street = Some(value),
                "place" if matches!(value, "country" | "state" | "city") => return true,
                "place" => is_settlement = true,
                _ if is_name(key) => names.extend(names_in(key, value)),
                _ => {}
            }
        }
        // The doors of a street and the middle of a town show where an address is.
        let landmarks = street.iter().chain(if is_settlement { &names[..] } else { &[] });
        let is_in_an_address =
            |name: &&str| self.with_address.iter().any(|index| all[*index].address.mentions(name));
        landmarks.into_iter().any(is_in_an_address) || !self.stops_for(names.into_iter()).is_empty()
    }
}
