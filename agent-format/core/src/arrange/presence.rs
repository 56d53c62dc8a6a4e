//! Where each traveller is between their journeys, so that no stop goes to a time when they are elsewhere.

use super::draft::Draft;
use super::unit::Unit;
use crate::model::{Mode, Stop};
use crate::timeline::catalogue::AIRPORT_TO_CITY_KM;

/// A day, and how many of its barriers have been passed.
type When = (usize, usize);

pub(super) struct Presence<'d, 't, 'a> {
    draft: &'d Draft<'t, 'a>,
    /// For each group of travellers, its journeys out of town, in order.
    journeys: Vec<Vec<(When, &'d Unit<'t, 'a>)>>,
}

impl<'d, 't, 'a> Presence<'d, 't, 'a> {
    pub fn new(draft: &'d Draft<'t, 'a>) -> Self {
        let leaves = |unit: &Unit<'_, 'a>| {
            let flies = unit.subject.leg().is_some_and(|leg| leg.route.mode == Mode::Fly);
            unit.outing.is_none()
                && (flies || unit.entry.is_some_and(|entry| draft.timeline.leaves_town(entry)))
        };
        let of_day = |day: usize| {
            draft
                .units_of(day)
                .filter(|it| it.divides_its_day())
                .enumerate()
                .map(move |(stage, unit)| ((day, stage), unit))
        };
        let all: Vec<_> = (0..draft.days.len()).flat_map(of_day).filter(|(_, unit)| leaves(unit)).collect();
        let of_group = |group: &_| all.iter().copied().filter(|(_, unit)| unit.party.meets(*group)).collect();
        Self { draft, journeys: draft.timeline.groups.iter().map(of_group).collect() }
    }

    /// Whether all who go to a unit are in the same town at both times.
    pub fn is_the_same(&self, unit: &Unit<'_, '_>, times: [When; 2]) -> bool {
        let catalogue = &self.draft.timeline.catalogue;
        let is_one_town = |a: &Stop, b: &Stop| {
            let km = catalogue.disc(a).zip(catalogue.disc(b)).map(|(a, b)| a.middle.km_to(b.middle));
            a.id == b.id || km.is_some_and(|km| km <= AIRPORT_TO_CITY_KM)
        };
        let groups = self.draft.timeline.groups.iter().zip(&self.journeys);
        groups.filter(|(group, _)| group.meets(unit.party)).all(|(_, journeys)| {
            let [first, second] = times.map(|when| journeys.partition_point(|(left, _)| *left < when));
            // Where they came in, and where they leave from.
            let gates = |stay: usize| {
                let came = journeys[..stay].last().and_then(|(_, it)| it.places[1]);
                came.into_iter().chain(journeys.get(stay).and_then(|(_, it)| it.places[0]))
            };
            first == second || gates(first).any(|a| gates(second).any(|b| is_one_town(a, b)))
        })
    }
}
