//! Which town each traveller is in. A stop that does not say is where those around it are, between the same two journeys.

use std::collections::HashMap;

use jiff::SignedDuration;

use super::{Entry, Timeline};
use crate::model::{Day, Mode, Stop};
use crate::world::Disc;
use crate::world::address::beyond_the_street;

pub(crate) const SAME_TOWN_KM: f64 = 15.0;
/// A longer ride leaves town.
const ACROSS_TOWN: SignedDuration = SignedDuration::from_hours(1);
/// A ride of this length may end in the next town.
const TO_THE_NEXT_TOWN: SignedDuration = SignedDuration::from_mins(30);

/// What the stops of one stay in a town have in common.
#[derive(Clone, Debug, Default)]
struct Sojourn {
    /// The words that all their addresses end with, such as "Porto" and "Portugal".
    names: Option<Vec<String>>,
    /// Where the first is that says so.
    disc: Option<Disc>,
    is_in_several_towns: bool,
}

impl Sojourn {
    fn add(&mut self, stop: &Stop, disc: Option<Disc>) {
        let is_in_town = self.disc.zip(disc).map(|(a, b)| a.middle.km_to(b.middle) <= 2.0 * SAME_TOWN_KM);
        self.is_in_several_towns |= is_in_town == Some(false);
        self.disc = self.disc.or(disc);
        let Some(own) = stop.addr.as_deref().map(beyond_the_street).filter(|it| !it.is_empty()) else {
            return;
        };
        let names = self.names.get_or_insert_with(|| own.clone());
        let common: Vec<String> = names.iter().filter(|name| own.contains(name)).cloned().collect();
        // "Roma" and "Rome" are one town.
        if !common.is_empty() || is_in_town != Some(true) || self.is_in_several_towns {
            *names = common;
        }
    }
}

/// The stays between the journeys of a trip.
#[derive(Debug, Default)]
pub(super) struct Whereabouts {
    /// The number of the stay, by the index of a day and that of a stop.
    stays: HashMap<(usize, usize), usize>,
    /// By the number of a stay: its part on one day, and all of it.
    sojourns: HashMap<(usize, Option<usize>), Sojourn>,
}

impl<'a> Timeline<'a> {
    /// Whether an entry is a ride to another town.
    pub(crate) fn leaves_town(&self, entry: &Entry<'a>) -> bool {
        let is_a_ride =
            entry.subject.leg().is_some_and(|leg| !matches!(leg.route.mode, Mode::Walk | Mode::Bike));
        is_a_ride && self.is_longer(entry, 2.0 * SAME_TOWN_KM, ACROSS_TOWN)
    }

    fn is_longer(&self, entry: &Entry<'a>, most_km: f64, most: SignedDuration) -> bool {
        let Some(leg) = entry.subject.leg() else { return false };
        let ends = [leg.from, leg.to].map(|stop| self.catalogue.disc(stop?));
        let is_measured =
            leg.route.dist.is_some() || ends.iter().all(|end| end.is_some_and(|it| it.km == 0.0));
        let between_towns = ends[0].zip(ends[1]).map(|(from, to)| from.middle.km_to(to.middle));
        match (self.catalogue.km(leg), entry.stated_length.or(self.catalogue.shortest(entry.subject))) {
            (Some(km), _) if is_measured => km > most_km,
            _ if between_towns.is_some_and(|km| km > most_km) => true,
            _ if matches!(leg.route.mode, Mode::Walk | Mode::Bike) => false,
            (_, Some(length)) => length >= most,
            (_, None) => between_towns.is_none() && !matches!(leg.route.mode, Mode::Transit | Mode::Drive),
        }
    }

    fn read_whereabouts(&self) -> Whereabouts {
        let (mut found, mut stay) = (Whereabouts::default(), 0);
        for group in &self.groups {
            stay += 1;
            for (index, day) in self.days.iter().enumerate() {
                for entry in day.happening_for(*group).flat_map(Entry::with_options) {
                    self.note_stop(&mut found, stay, index, entry.first_place());
                    if entry.subject.leg().is_some() {
                        stay += usize::from(self.is_longer(entry, SAME_TOWN_KM, TO_THE_NEXT_TOWN));
                        self.note_stop(&mut found, stay, index, entry.last_place());
                    }
                }
            }
        }
        found
    }

    fn note_stop(&self, found: &mut Whereabouts, stay: usize, day: usize, stop: Option<&Stop>) -> Option<()> {
        let stop = stop?;
        found.stays.entry((day, self.trip.stops.element_offset(stop)?)).or_insert(stay);
        // An airport lies in a town that nobody visits.
        let disc = self.catalogue.disc(stop).filter(|_| stop.code.is_none());
        if stop.code.is_none() && (disc.is_some() || stop.addr.is_some()) {
            for key in [(stay, Some(day)), (stay, None)] {
                found.sojourns.entry(key).or_default().add(stop, disc);
            }
        }
        Some(())
    }

    /// The stay in which a stop is visited: its part on that day, and then all of it.
    fn sojourns(&self, day: &Day, stop: &Stop) -> impl Iterator<Item = &Sojourn> {
        let known = self.whereabouts.get_or_init(|| self.read_whereabouts());
        let visit = self.trip.days.element_offset(day).zip(self.trip.stops.element_offset(stop));
        let keys = visit.map(|it| [Some(it.0), None].map(|day| Some((*known.stays.get(&it)?, day))));
        keys.into_iter().flatten().flatten().filter_map(|key| known.sojourns.get(&key))
    }

    /// Where the traveller is at a stop on a day. For one that does not say, that is only likely.
    #[doc(hidden)]
    pub fn town_at(&self, day: &Day, stop: &Stop) -> Option<Disc> {
        self.catalogue.disc(stop).or_else(|| {
            let around = self.sojourns(day, stop).find(|it| it.disc.is_some())?;
            let disc = around.disc.filter(|_| !around.is_in_several_towns)?;
            Some(Disc { km: disc.km.max(2.0 * SAME_TOWN_KM), ..disc })
        })
    }

    /// That town in the trip's own words, for a search on a map.
    #[doc(hidden)]
    pub fn town_name_at(&self, day: &Day, stop: &Stop) -> Option<String> {
        let own = stop.addr.as_deref().filter(|it| it.contains(',')).map(beyond_the_street);
        let names = own.or_else(|| self.sojourns(day, stop).find_map(|it| it.names.clone()))?;
        Some(names.join(", ")).filter(|name| !name.is_empty() && stop.code.is_none())
    }
}
