//! Choosing among a stop's candidates. A wrong place is far worse than none, so doubt leaves the choice to a person.

use super::atlas::AddressMatch;
use super::candidates::Match;
use super::names::NameMatch;
use super::place::Place;
use super::sought::Sought;
use oitin_core::place_names::kinds::Fit;
use oitin_core::world::{Position, areas};

/// A position with two decimals is out by most of a kilometre, and a model's is seldom better.
const NEAR_KM: f64 = 1.0;
/// The middle of a town, a mountain or a park is a matter of opinion.
const NEAR_AN_AREA_KM: f64 = 10.0;
/// Stops of one day that no long journey separates are not further apart than this.
const OUT_OF_THE_WAY_KM: f64 = 80.0;
/// A namesake is passed over if it is this far from the day's other stops, and three times as far as the place.
const ANOTHER_TOWN_KM: f64 = 4.0;
/// The same for the stops of the whole trip, which say less about where one of them is.
const ANOTHER_REGION_KM: f64 = 40.0;

#[derive(Clone, Debug)]
pub(super) enum Judgement<'a> {
    Found(Match<'a>),
    Ambiguous(Vec<&'a Place>, Doubt),
    /// The file's position is this many kilometres from the place.
    Elsewhere(Match<'a>, f64),
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    Several,
    AnotherAddress,
    FarFromTheRest,
    AnotherClock,
}

/// The verdict on each stop. One that is settled helps to settle those around it.
pub(super) fn judge<'a>(all: &[Sought<'_>], matches: &[Vec<Match<'a>>]) -> Vec<Judgement<'a>> {
    let given: Vec<Option<Position>> = all.iter().map(|sought| sought.stated.or(sought.airfield())).collect();
    let nowhere = OtherStops { all, positions: &vec![None; all.len()] };
    // Stops that are sure by name alone come first, and each is checked against the others.
    let by_name = |(index, position): (usize, &Option<Position>)| match nowhere.choose(index, &matches[index])
    {
        Judgement::Found(only) if position.is_none() => Some(only.place.position),
        _ => *position,
    };
    let likely: Vec<Option<Position>> = given.iter().enumerate().map(by_name).collect();
    let mut verdicts: Vec<Judgement<'a>> = {
        let others = OtherStops { all, positions: &likely };
        (0..all.len()).map(|index| others.verdict(index, &matches[index])).collect()
    };
    // This goes on until nothing changes, so that a second run has nothing left to find.
    loop {
        let position = |(verdict, given): (&Judgement<'_>, &Option<Position>)| match verdict {
            Judgement::Found(found) => given.or(Some(found.place.position)),
            _ => *given,
        };
        let positions: Vec<Option<Position>> = verdicts.iter().zip(&given).map(position).collect();
        let others = OtherStops { all, positions: &positions };
        let mut is_settled = true;
        for (index, verdict) in verdicts.iter_mut().enumerate() {
            if matches!(verdict, Judgement::Ambiguous(..)) {
                *verdict = others.verdict(index, &matches[index]);
                is_settled &= !matches!(verdict, Judgement::Found(_));
            }
        }
        if is_settled {
            return verdicts;
        }
    }
}

/// Where the trip's stops are, as far as that is known.
pub(super) struct OtherStops<'c> {
    pub(super) all: &'c [Sought<'c>],
    pub(super) positions: &'c [Option<Position>],
}

/// Keeps the matches for which `key` is greatest.
fn keep_best<K: Ord>(matches: &mut Vec<Match<'_>>, key: impl Fn(&Match<'_>) -> K) {
    let best = matches.iter().map(&key).max();
    matches.retain(|it| Some(key(it)) == best);
}

fn places<'a>(matches: &[Match<'a>]) -> Vec<&'a Place> {
    matches.iter().map(|it| it.place).collect()
}

impl OtherStops<'_> {
    fn km_to_any(&self, position: Position, stops: impl Iterator<Item = usize>) -> Option<f64> {
        stops.filter_map(|index| self.positions[index]).map(|other| position.km_to(other)).reduce(f64::min)
    }

    fn km_to_companions(&self, index: usize, position: Position) -> Option<f64> {
        self.km_to_any(position, self.all[index].companions.iter().copied())
    }

    fn km_to_others(&self, index: usize, position: Position) -> Option<f64> {
        self.km_to_any(position, (0..self.all.len()).filter(|other| *other != index))
    }

    pub(super) fn is_out_of_the_way(&self, index: usize, position: Position) -> bool {
        self.km_to_companions(index, position).is_some_and(|km| km > OUT_OF_THE_WAY_KM)
    }

    fn verdict<'a>(&self, index: usize, matches: &[Match<'a>]) -> Judgement<'a> {
        let sought = &self.all[index];
        let verdict = self.choose(index, matches);
        let Judgement::Found(found) = &verdict else { return verdict };
        let is_vouched_for =
            sought.pin.is_some() || sought.stated.is_some() || found.address_match >= AddressMatch::Beside;
        if is_vouched_for {
            verdict
        } else if self.is_out_of_the_way(index, found.place.position) {
            Judgement::Ambiguous(vec![found.place], Doubt::FarFromTheRest)
        } else if self.has_another_clock(index, found) {
            Judgement::Ambiguous(vec![found.place], Doubt::AnotherClock)
        } else {
            verdict
        }
    }

    /// Whether the place is in another zone than the file says, with nothing to show that the file is the one in error.
    fn has_another_clock(&self, index: usize, found: &Match<'_>) -> bool {
        let sought = &self.all[index];
        let position = found.place.position;
        let is_kept_there = |sought: &Sought<'_>| {
            sought.zone().map(|zone| areas::keeps(position, zone.rules().to_offset(sought.when), sought.when))
        };
        if is_kept_there(sought) != Some(false) || self.km_to_companions(index, position).is_some() {
            return false;
        }
        let file_knows_that_zone = self.all.iter().any(|other| is_kept_there(other) == Some(true));
        let has_neighbour = self.km_to_others(index, position).is_some_and(|km| km < OUT_OF_THE_WAY_KM);
        let is_landmark = found.place.is_notable() && !found.place.is_business() && !found.is_common;
        file_knows_that_zone || !(is_landmark || has_neighbour)
    }

    fn choose<'a>(&self, index: usize, matches: &[Match<'a>]) -> Judgement<'a> {
        let sought = &self.all[index];
        let mut left = matches.to_vec();
        if let Some(stated) = sought.stated {
            return by_position(left, stated, sought);
        }
        keep_likeliest(&mut left);
        self.keep_nearby(&mut left, ANOTHER_TOWN_KM, |place| self.km_to_companions(index, place));
        self.keep_nearby(&mut left, ANOTHER_REGION_KM, |place| self.km_to_others(index, place));
        if left.len() > 1 {
            let is_in_zone = |it: &Match<'_>| {
                sought.zone().is_some_and(|zone| {
                    areas::keeps(it.place.position, zone.rules().to_offset(sought.when), sought.when)
                })
            };
            keep_best(&mut left, is_in_zone);
            // Of a famous sight and its namesakes, the famous one is meant. A chain has no such branch.
            if left.iter().all(|it| !it.is_common && !it.place.is_business()) {
                keep_best(&mut left, |it| it.place.is_notable());
            }
        }
        match left[..] {
            [] => Judgement::Nothing,
            [only] if is_at_another_address(&only) => {
                Judgement::Ambiguous(vec![only.place], Doubt::AnotherAddress)
            }
            [only] => Judgement::Found(only),
            _ => Judgement::Ambiguous(places(&left), Doubt::Several),
        }
    }

    fn keep_nearby(
        &self,
        matches: &mut Vec<Match<'_>>,
        far_km: f64,
        km_to: impl Fn(Position) -> Option<f64>,
    ) {
        if matches.len() > 1
            && let Some(least) = matches.iter().filter_map(|it| km_to(it.place.position)).reduce(f64::min)
        {
            matches.retain(|it| km_to(it.place.position).is_some_and(|km| km <= far_km.max(3.0 * least)));
        }
    }
}

/// A model's address for a landmark is often a little off. For a business it may be that of another branch.
fn is_at_another_address(only: &Match<'_>) -> bool {
    let is_landmark = !only.is_common && (only.place.is_notable() || !only.place.is_business());
    match only.address_match {
        AddressMatch::InAnotherTown => !(is_landmark && only.place.is_notable()),
        AddressMatch::InAnotherStreet => {
            only.place.is_branch() || (!is_landmark && only.name_match < NameMatch::SameProperName)
        }
        _ => false,
    }
}

fn keep_likeliest(matches: &mut Vec<Match<'_>>) {
    keep_best(matches, |it| it.address_match >= AddressMatch::InTheStreet && it.fit == Fit::Right);
    // "Robert's Coffee Jugend" is a rival to "Robert's Coffee", as both may be branches.
    let has_chain = matches.iter().any(|it| {
        it.name_match >= NameMatch::SameProperName && it.place.is_business() && !it.place.is_notable()
    });
    keep_best(matches, |it| {
        it.name_match >= NameMatch::SameProperName
            || (has_chain && it.name_match == NameMatch::ExtraWords && it.place.is_business())
    });
    if !has_chain {
        keep_best(matches, |it| it.name_match >= NameMatch::Approximate);
    }
    keep_best(matches, |it| it.fit);
    keep_best(matches, |it| !it.place.is_gone);
    // Not knowing a place's street is no reason to prefer it to one whose street differs.
    keep_best(matches, |it| {
        if it.address_match == AddressMatch::InAnotherStreet {
            AddressMatch::InTheTown
        } else {
            it.address_match
        }
    });
}

fn by_position<'a>(mut matches: Vec<Match<'a>>, stated: Position, sought: &Sought<'_>) -> Judgement<'a> {
    let km = |it: &Match<'_>| stated.km_to(it.place.position);
    let is_near = |it: &Match<'_>| {
        km(it)
            <= it.place.radius_km
                + if it.place.kinds.first().is_some_and(|kind| kind.is_area()) {
                    NEAR_AN_AREA_KM
                } else {
                    NEAR_KM
                }
    };
    let has_near = matches.iter().any(is_near);
    matches.retain(|it| !has_near || is_near(it));
    keep_likeliest(&mut matches);
    matches.sort_by(|a, b| km(a).total_cmp(&km(b)));
    match matches[..] {
        [only] if has_near && (!only.place.is_branch() || km(&only) < 0.2 || sought.pin.is_some()) => {
            Judgement::Found(only)
        }
        [first, second, ..] if has_near && km(&first) < 0.1 && km(&second) > 2.0 * km(&first) => {
            Judgement::Found(first)
        }
        // The file may mean a branch or a namesake that the map lacks.
        [only]
            if sought.pin.is_some()
                || (!only.place.is_branch()
                    && !only.is_common
                    && only.name_match >= NameMatch::SameProperName) =>
        {
            Judgement::Elsewhere(only, km(&only))
        }
        _ => Judgement::Nothing,
    }
}
