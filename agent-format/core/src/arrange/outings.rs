//! The stops that are reached by one ride out and one back, such as an island, a hike or a day trip.

use std::ops::RangeInclusive;

use super::draft::Draft;
use super::unit::{Freedom, Unit};
use super::{HOUR, minutes};
use crate::model::{Mode, Stop};
use crate::rules::policy::asked::daily::is_timetabled;
use crate::timeline::nights::is_overnight;
use crate::timeline::whereabouts::SAME_TOWN_KM;
use crate::timeline::{Entry, TimedDay, Timeline};

/// A slow ride that covers less than this only crosses town.
const ACROSS_TOWN_KM: f64 = 8.0;
/// Each ride is compared with those that follow it, and no outing has more.
const MOST_ENTRIES: usize = 40;

/// A unit's part in an outing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Part {
    /// The unit with which the outing begins.
    pub first: usize,
    /// Even for a ride or a station, and odd for the sights between two of those.
    pub rank: u8,
    /// False if it has a booking or a timetable, and so keeps its day.
    pub can_move: bool,
}

fn km(timeline: &Timeline<'_>, from: &Stop, to: &Stop) -> Option<f64> {
    Some(timeline.catalogue.disc(from)?.middle.km_to(timeline.catalogue.disc(to)?.middle))
}

fn goes_out<'a>(timeline: &Timeline<'a>, entry: &Entry<'a>) -> Option<[&'a Stop; 2]> {
    let leg = entry.subject.leg()?;
    let (from, to) = leg.from.zip(leg.to)?;
    let length = entry.stated_length.or(timeline.catalogue.shortest(entry.subject)).map_or(0, minutes);
    let km = km(timeline, from, to).filter(|km| *km > 0.0).or(leg.route.dist.map(|it| it.to_f64()));
    let is_far = |least| {
        km.is_some_and(|km| km > SAME_TOWN_KM) || (length >= least && km.is_none_or(|km| km > ACROSS_TOWN_KM))
    };
    let is_an_outing = match leg.route.mode {
        Mode::Ferry => true,
        Mode::Train | Mode::Bus => is_timetabled(entry) || is_far(HOUR / 2),
        Mode::Drive | Mode::Transit | Mode::Other => is_far(HOUR - 10),
        Mode::Walk | Mode::Bike | Mode::Fly => false,
    };
    is_an_outing.then_some([from, to])
}

/// The positions in a day of each ride out and its ride back.
pub(super) fn of_day<'a>(timeline: &Timeline<'a>, day: &TimedDay<'a>) -> Vec<RangeInclusive<usize>> {
    let mut found: Vec<RangeInclusive<usize>> = Vec::new();
    for (out, entry) in day.entries.iter().enumerate().filter(|(_, it)| !it.subject.is_called_off()) {
        let is_free = found.last().is_none_or(|last| *last.end() < out);
        let Some([home, away]) = goes_out(timeline, entry).filter(|_| is_free) else { continue };
        let is_home = |stop: &Stop| {
            let is_nearer = km(timeline, home, stop)
                .zip(km(timeline, home, away))
                .is_some_and(|(km, far)| km < SAME_TOWN_KM.min(far / 2.0));
            stop.id == home.id
                || is_nearer
                || (stop.is_accommodation()
                    && day.entries[..out].iter().any(|it| it.first_place() == Some(stop)))
        };
        let is_part = |(_, it): &(usize, &Entry<'a>)| {
            let is_theirs =
                it.party == entry.party || it.subject.id().is_none() || it.subject.is_called_off();
            let flies = it.subject.leg().is_some_and(|leg| leg.route.mode == Mode::Fly);
            is_theirs
                && !flies
                && !is_overnight(it, day.day.date)
                && !it.subject.stop().is_some_and(|it| it.is_accommodation() || it.id == home.id)
        };
        let mut rest = day.entries.iter().enumerate().skip(out + 1).take(MOST_ENTRIES).take_while(is_part);
        let back = rest.find(|(_, it)| {
            !it.subject.is_called_off() && it.subject.leg().and_then(|leg| leg.to).is_some_and(is_home)
        });
        let is_a_ride = |it: &Entry<'a>| {
            it.subject.leg().is_some_and(|leg| !matches!(leg.route.mode, Mode::Walk | Mode::Bike))
        };
        found.extend(back.filter(|(_, it)| is_a_ride(it)).map(|(back, _)| out..=back));
    }
    found
}

/// Makes an outing of a run of a day's units, with the stations at its two ends.
pub(super) fn bind(
    units: &mut [Unit<'_, '_>],
    day: RangeInclusive<usize>,
    [mut first, mut last]: [usize; 2],
) {
    let is_its_station = |unit: &Unit<'_, '_>| {
        unit.is_barrier && unit.is_transport() && unit.outing.is_none() && unit.party == units[first].party
    };
    let before = first > day.start() + 1 && is_its_station(&units[first - 1]);
    let after = last + 1 < *day.end() && is_its_station(&units[last + 1]);
    (first, last) = (first - usize::from(before), last + usize::from(after));
    let members = &mut units[first..=last];
    if members.iter().any(|it| it.freedom == Freedom::Untouched) || members.iter().all(|it| it.is_barrier) {
        return;
    }
    let can_move = members.iter().all(|it| {
        it.freedom == Freedom::Free || (it.is_barrier && !it.has_fixed_time() && !it.subject.is_promised())
    });
    let mut rank = 0;
    for (index, unit) in members.iter_mut().enumerate() {
        rank = match (index, unit.is_barrier) {
            (0, _) => 0,
            (_, true) => rank + 2 - rank % 2,
            (_, false) => rank | 1,
        };
        unit.outing = Some(Part { first, rank, can_move });
        unit.freedom = if can_move { Freedom::Free } else { unit.freedom };
    }
}

impl Draft<'_, '_> {
    /// The units of a unit's outing, or else itself.
    pub(super) fn going_with(&self, index: usize) -> Vec<usize> {
        let Some(own) = self.units[index].outing else { return vec![index] };
        let units = self.days[self.units[index].day].units.iter().copied();
        units.filter(|other| self.units[*other].outing.is_some_and(|it| it.first == own.first)).collect()
    }

    /// A stop that a wish has put on a day joins an outing there if it lies that way, and otherwise stands outside it.
    pub(super) fn settle_beside_outings(&mut self, index: usize) {
        let (day, unit) = (self.units[index].day, &self.units[index]);
        let position = |units: &[usize], unit: usize| units.iter().position(|it| *it == unit).unwrap_or(0);
        let at = position(&self.days[day].units, index);
        let is_as_near = |other: &usize| {
            let (sight, home) = (&self.units[*other], &self.units[self.units[*other].outing?.first]);
            let [to_sight, to_home] =
                [sight, home].map(|it| km(self.timeline, unit.places[0]?, it.places[0]?));
            Some(
                !sight.is_barrier
                    && to_sight? <= SAME_TOWN_KM
                    && to_home.is_none_or(|km| Some(km) > to_sight),
            )
        };
        let before = self.days[day].units[..at].last().copied().filter(|it| self.units[*it].outing.is_some());
        let is_inside = before.is_some_and(|it| self.going_with(it).last() != Some(&it));
        let nearby = self.days[day].units.iter().copied().find(|it| is_as_near(it) == Some(true));
        let host = before
            .filter(|_| is_inside && unit.is_placed)
            .or(nearby)
            .filter(|it| self.units[*it].party == unit.party);
        let Some(leader) = host.or_else(|| self.going_with(before.filter(|_| is_inside)?).pop()) else {
            return;
        };
        let units = &mut self.days[day].units;
        units.remove(at);
        units.insert(position(units, leader) + 1, index);
        if let Some(part) = host.and_then(|host| self.units[host].outing) {
            self.units[index].outing = Some(Part { rank: part.rank | 1, ..part });
        }
    }
}
