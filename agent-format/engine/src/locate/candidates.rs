//! The places that a stop's name could mean, with what speaks for each.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::atlas::{AddressMatch, Atlas};
use super::names::{NameMatch, Named};
use super::place::{ObjectId, Place};
use super::sought::Sought;
use super::wanted::Reading;
use oitin_core::model::Category;
use oitin_core::place_names::kinds::{Fit, Kind};
use oitin_core::place_names::words::{Role, Word};

/// Two branches of a chain can be this close, on either side of a street.
const SAME_SPOT_KM: f64 = 0.02;
/// A museum, its café and its building.
const SAME_SITE_KM: f64 = 0.12;
/// A street is mapped in pieces, and a bus stop once for each direction.
const SAME_STREET_KM: f64 = 0.4;
const LEAST_RESEMBLANCE: f64 = 0.3;
const MOST_NEAREST: usize = 3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Match<'a> {
    pub(super) place: &'a Place,
    pub(super) name_match: NameMatch,
    pub(super) fit: Fit,
    pub(super) address_match: AddressMatch,
    /// Whether the stop is a meal at this place, which may then keep other hours.
    pub(super) is_host: bool,
    /// Whether the name is of a kind of place, as "Old Bridge" is, and not of one.
    pub(super) is_common: bool,
}

impl<'a> Atlas<'a> {
    /// The places of `pool` that have the stop's name and suit it, each once, the likeliest first.
    pub(super) fn matches(&self, sought: &Sought<'_>, pool: &BTreeSet<usize>) -> Vec<Match<'a>> {
        let named = || pool.iter().map(|index| self.named(*index));
        if let Some(pin) = sought.pin {
            return named()
                .filter(|it| it.place.id == pin)
                .take(1)
                .map(|it| Match::pinned(it.place, sought))
                .collect();
        }
        let by = |is_aside: bool| {
            let of_place = |named: &Named<'a>| {
                let readings = sought.readings.iter().filter(|reading| reading.is_aside == is_aside);
                readings
                    .filter_map(|reading| self.rate(sought, reading, named))
                    .max_by_key(|it| (it.name_match, it.fit))
            };
            named().filter_map(of_place).collect::<Vec<_>>()
        };
        let mut matches = by(false);
        if matches.is_empty() {
            matches = by(true);
        }
        matches.sort_by_key(|it| Reverse(it.merit()));
        one_for_each_place(matches)
    }

    fn rate(&self, sought: &Sought<'_>, reading: &Reading, named: &Named<'a>) -> Option<Match<'a>> {
        let place = named.place;
        let name_match = named.name_match(reading)?;
        let main = sought.readings.first()?;
        // "Light Show (Senate Square)" is at the square, but "Hotel Aurora (Kamppi)" is not the mall.
        let is_another_name = main.words.iter().any(|word| named.is_a(word)) || main.is_aside;
        if reading.is_aside && (name_match < NameMatch::SameProperName || !is_another_name) {
            return None;
        }

        let category = sought.stop.cat;
        let mut fit = place.kinds.iter().map(|kind| kind.fit(category)).max()?;
        let is_host = is_host(place, category);
        let is_venue = is_host
            && (reading.is_venue || (name_match == NameMatch::SameWords && place.is_notable()))
            && place.kinds.iter().any(|kind| kind.hosts_meals());
        let says_what = reading.words.iter().any(|word| named.is_a(word));
        let is_landmark = place.is_notable()
            && name_match >= NameMatch::SameProperName
            && place.is_business()
            && sought.stop.is_sight();
        // A stop or a car park is named after what is beside it, so the stop must call it what it is.
        let is_named_after = place.kinds.iter().all(|kind| matches!(kind, Kind::Halt | Kind::Parking));
        let is_said =
            |word: &Word| word.kind().is_some_and(|kind| place.is(kind)) || word.meaning == "station";
        if is_named_after && fit == Fit::Wrong && !reading.words.iter().any(is_said) {
            return None;
        }
        if says_what || is_venue || is_landmark {
            fit = fit.max(Fit::Possible);
        }
        let is_area = matches!(place.kinds[0], Kind::Street | Kind::Settlement | Kind::Halt);
        let needs_the_very_name = is_area && !says_what;
        if fit == Fit::Wrong
            || (needs_the_very_name && name_match < NameMatch::SameProperName)
            || (is_host && name_match < NameMatch::Approximate)
        {
            return None;
        }
        // "Central Railway Station" is also the English name of the metro stop below one.
        let is_metro = matches!(place.tag("station"), Some("subway" | "light_rail"))
            || place.tag("subway") == Some("yes");
        if is_metro && !reading.words.iter().any(|word| word.meaning == "metro") {
            fit = fit.min(Fit::Possible);
        }
        let is_common = reading.words.iter().all(|word| word.role != Role::Proper);
        Some(Match {
            place,
            name_match,
            fit,
            address_match: self.address_match(sought, place),
            is_host,
            is_common,
        })
    }

    /// The places whose names are most like the stop's, for a person to choose from.
    pub(super) fn nearest(&self, sought: &Sought<'_>, pool: &BTreeSet<usize>) -> Vec<&'a Place> {
        let rate = |index: &usize| {
            let named = self.named(*index);
            let place = named.place;
            let name_match =
                sought.readings.iter().map(|reading| named.resemblance(reading)).fold(0.0, f64::max);
            let fit = place.kinds.iter().map(|kind| kind.fit(sought.stop.cat)).max()?;
            let score = name_match * if fit == Fit::Right { 1.0 } else { 0.6 };
            (score >= LEAST_RESEMBLANCE).then_some((score, place))
        };
        let mut rated: Vec<(f64, &Place)> = pool.iter().filter_map(rate).collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.id.cmp(&b.1.id)));
        let mut nearest: Vec<&Place> = Vec::new();
        for (_, place) in rated {
            if nearest.len() < MOST_NEAREST && nearest.iter().all(|other| other.name() != place.name()) {
                nearest.push(place);
            }
        }
        nearest
    }
}

/// Whether a stop is a meal at a place that is no restaurant.
fn is_host(place: &Place, category: Option<Category>) -> bool {
    matches!(category, Some(Category::Food | Category::Drink))
        && place.kinds.iter().all(|kind| kind.fit(category) != Fit::Right)
}

impl<'a> Match<'a> {
    /// The place that a stop's `place_id` names, whatever it is called.
    fn pinned(place: &'a Place, sought: &Sought<'_>) -> Self {
        let is_host = is_host(place, sought.stop.cat);
        Self {
            place,
            name_match: NameMatch::SameWords,
            fit: Fit::Right,
            address_match: AddressMatch::Same,
            is_host,
            is_common: false,
        }
    }

    /// Which of several objects best stands for one place.
    fn merit(&self) -> impl Ord + use<> {
        let place = self.place;
        let is_more_than_a_shell = !matches!(place.kinds[0], Kind::Building | Kind::Street | Kind::Halt);
        let tags =
            (place.is_notable(), place.tag("opening_hours").is_some(), place.tag("addr:street").is_some());
        let is_outline = !matches!(place.id, ObjectId::Node(_));
        // A town's node marks its centre, and the middle of its boundary may be a forest.
        let is_town_centre = place.is(Kind::Settlement) && !is_outline;
        (
            !place.is_gone,
            self.fit,
            self.name_match >= NameMatch::SameProperName,
            is_more_than_a_shell,
            self.name_match,
            is_town_centre,
            tags,
            is_outline,
            Reverse(place.id),
        )
    }
}

/// One place is often several objects: a node and an outline, or the pieces of a street. The first stands for all.
fn one_for_each_place<'a>(mut rest: Vec<Match<'a>>) -> Vec<Match<'a>> {
    let mut places = Vec::new();
    while !rest.is_empty() {
        let mut group = vec![rest.remove(0)];
        let mut next = 0;
        while let Some(member) = group.get(next).map(|it| it.place) {
            // Only a street is followed from piece to piece. Otherwise one building would join two shops.
            if next == 0 || (member.is(Kind::Street) && group[0].place.is(Kind::Street)) {
                group.extend(rest.extract_if(.., |other| is_one_place(member, other.place)));
            }
            next += 1;
        }
        let address_match = group.iter().map(|it| it.address_match).max().unwrap_or(AddressMatch::Unknown);
        places.push(Match { address_match, ..group[0] });
    }
    places
}

pub(super) fn is_one_place(a: &Place, b: &Place) -> bool {
    let gap = a.gap_km(b);
    let shares = |key: &str| a.tag(key).is_some() && a.tag(key) == b.tag(key);
    let both = |kind: Kind| a.is(kind) && b.is(kind);
    let limit = if shares("wikidata") || both(Kind::Street) || both(Kind::Halt) || both(Kind::Station) {
        SAME_STREET_KM
    } else if a.is_business() && b.is_business() && a.kinds[0] == b.kinds[0] {
        SAME_SPOT_KM
    } else {
        SAME_SITE_KM
    };
    a.id == b.id || gap <= limit
}
