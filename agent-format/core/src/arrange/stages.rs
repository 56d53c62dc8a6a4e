//! Where in the trip a unit may go. Beds, stations and journeys divide each day into stages.

use super::draft::Draft;
use super::presence::Presence;
use super::towns::Towns;
use super::unit::{Freedom, Unit};
use crate::model::{Status, Stop};
use crate::timeline::whereabouts::SAME_TOWN_KM;
use crate::world::sun::noon;

/// The farthest that a lone outing can be from its bed and still be made on any day that is spent there.
const OUTING_KM: f64 = 60.0;
/// Each is compared with every idea.
const MOST_MIDDLES: usize = 50;

pub(super) struct Stages<'d, 't, 'a> {
    draft: &'d Draft<'t, 'a>,
    days: Vec<Vec<Stage<'a>>>,
    towns: Towns<'a>,
    presence: Presence<'d, 't, 'a>,
    has_several_towns: std::cell::OnceCell<bool>,
}

#[derive(Default)]
struct Stage<'a> {
    /// Where it begins and where it ends.
    ends: Vec<&'a Stop>,
    /// The places that the draft visits in it.
    visited: Vec<&'a Stop>,
    /// Whether it can take a visit.
    is_open: bool,
}

impl<'d, 't, 'a> Stages<'d, 't, 'a> {
    pub fn new(draft: &'d Draft<'t, 'a>) -> Self {
        let mut last_place = None;
        let mut of_day = |day: usize| {
            let barriers: Vec<&Unit<'_, 'a>> =
                draft.units_of(day).filter(|unit| unit.divides_its_day()).collect();
            let mut stages = vec![Stage { is_open: barriers.is_empty(), ..Stage::default() }];
            for unit in draft.units_of(day) {
                let count = stages.len();
                let stage = &mut stages[count - 1];
                if unit.divides_its_day() {
                    stage.ends.extend(unit.places[0]);
                    stage.is_open |= count > 1 && (unit.is_bed() || barriers[count - 2].is_bed());
                    stages.push(Stage { ends: Vec::from_iter(unit.places[1]), ..Stage::default() });
                } else if unit.outing.is_some_and(|it| it.can_move) {
                    stage.is_open = true;
                } else if unit.freedom == Freedom::Free || !unit.is_wished() {
                    stage.visited.extend(unit.places[0]);
                    stage.is_open = true;
                }
            }
            // Nothing can be added before what is done, or on a clock that is not this day's.
            let is_done =
                |unit: &&Unit<'_, '_>| unit.subject.status() == Some(Status::Done) || unit.left_at.is_some();
            let done = barriers.iter().rposition(is_done).map_or(0, |last| last + 1);
            let untouched = barriers.iter().position(|unit| unit.freedom == Freedom::Untouched);
            for (index, stage) in stages.iter_mut().enumerate() {
                stage.is_open &= index >= done && untouched.is_none_or(|first| index < first);
            }
            let timed = &draft.timeline.days[day];
            if barriers.is_empty() && stages[0].visited.is_empty() {
                stages[0].ends.extend(timed.beds().next().or(last_place));
            }
            last_place =
                timed.beds().next().or(draft.units_of(day).rev().find_map(|it| it.places[1])).or(last_place);
            stages
        };
        Self {
            days: (0..draft.days.len()).map(&mut of_day).collect(),
            towns: Towns::new(draft.timeline),
            presence: Presence::new(draft),
            has_several_towns: Default::default(),
            draft,
        }
    }

    fn km(&self, from: &Stop, to: &Stop) -> Option<f64> {
        let catalogue = &self.draft.timeline.catalogue;
        Some(catalogue.disc(from)?.middle.km_to(catalogue.disc(to)?.middle))
    }

    fn is_near_any(&self, stop: &Stop, others: &[&Stop]) -> bool {
        let nearest = others.iter().filter_map(|other| self.km(stop, other)).reduce(f64::min);
        let is_in_town = |other: &&Stop| self.towns.drive_between(stop, other).is_none();
        nearest.map_or_else(|| others.iter().any(is_in_town), |km| km <= SAME_TOWN_KM)
    }

    /// Where a day starts and where it ends.
    fn base(&self, day: usize) -> [Option<&'a Stop>; 2] {
        let stages = &self.days[day];
        let places =
            || stages.iter().flat_map(|it| if it.ends.is_empty() { &it.visited } else { &it.ends }).copied();
        [places().next(), places().next_back()]
    }

    /// Whether two days do all their visiting from one town.
    pub fn have_one_base(&self, days: [usize; 2]) -> bool {
        let [first, second] = days.map(|day| {
            let stages = || self.days[day].iter().filter(|stage| stage.is_open);
            let is_empty = stages().all(|stage| stage.visited.is_empty());
            let used = stages()
                .filter(|stage| !stage.visited.is_empty())
                .chain(stages().take(usize::from(is_empty)));
            let bases = used.map(|stage| if stage.ends.is_empty() { &stage.visited } else { &stage.ends });
            bases.filter(|places| !places.is_empty()).collect::<Vec<_>>()
        });
        let is_shared =
            |places: &[&Stop], others: &[&Stop]| places.iter().any(|it| self.is_near_any(it, others));
        let ends: Vec<Option<&Stop>> = days.iter().flat_map(|day| self.base(*day)).collect();
        let have_one_bed = ends.iter().all(|end| end.is_some_and(Stop::is_accommodation) && *end == ends[0]);
        have_one_bed || first.iter().all(|places| second.iter().all(|others| is_shared(places, others)))
    }

    /// Whether a stop is the only place that its day goes out of town for, with no route to say how.
    fn is_a_lone_outing(&self, stop: &Stop, day: usize) -> bool {
        let visited = self.days[day].iter().flat_map(|stage| &stage.visited);
        let mut others = visited.filter(|other| other.id != stop.id);
        !others.any(|other| self.km(stop, other).is_some_and(|km| km <= SAME_TOWN_KM))
            && self.base(day).iter().all(|bed| {
                bed.filter(|it| it.is_accommodation())
                    .and_then(|it| self.km(stop, it))
                    .is_some_and(|km| km <= OUTING_KM)
            })
    }

    /// Whether a stage has a place on the clock that a unit had.
    fn keeps_its_clock(&self, unit: &Unit<'_, 'a>, stage: &Stage<'a>, day: usize) -> bool {
        let timeline = self.draft.timeline;
        let offset = |day: usize, stop: &'a Stop| {
            Some(
                timeline
                    .catalogue
                    .zone(timeline.days[day].day, stop)?
                    .rules()
                    .to_offset(noon(unit.date(timeline))),
            )
        };
        let Some(own) = unit.listed_on.zip(unit.places[0]).and_then(|(day, stop)| offset(day, stop)) else {
            return true;
        };
        let mut places = stage.ends.iter().chain(&stage.visited).peekable();
        match places.peek() {
            Some(_) => places.any(|stop| offset(day, stop).is_none_or(|it| it == own)),
            None => timeline.days[day]
                .zone
                .is_none_or(|zone| zone.rules().to_offset(noon(unit.date(timeline))) == own),
        }
    }

    fn is_spent_near(&self, stop: &Stop, stage: &Stage<'_>, from_day: usize) -> bool {
        let is_round_trip = matches!(stage.ends[..], [first, last] if first.id == last.id);
        let is_at_home =
            stage.visited.is_empty() || stage.ends.iter().any(|it| self.is_near_any(it, &stage.visited));
        if self.is_near_any(stop, &stage.visited) || (stage.ends.is_empty() && stage.visited.is_empty()) {
            return true;
        }
        // A day trip is not spent near the bed that it starts from.
        if is_round_trip && !is_at_home {
            return false;
        }
        let has_its_bed =
            is_round_trip && self.base(from_day)[0].is_some_and(|bed| bed.id == stage.ends[0].id);
        self.is_near_any(stop, &stage.ends) || (has_its_bed && self.is_a_lone_outing(stop, from_day))
    }

    /// Whether a day is spent near a stop. One that is on no day and has no position may be anywhere.
    pub fn is_near(&self, stop: &Stop, day: usize) -> bool {
        self.days[day].iter().any(|stage| stage.is_open && self.is_spent_near(stop, stage, day))
    }

    /// The idea with the most others in its town. A day that has no place of its own is spent there.
    pub fn middle_of(&self, ideas: &[&'a Stop]) -> Option<&'a Stop> {
        let step = ideas.len().div_ceil(MOST_MIDDLES).max(1);
        let placed = ideas.iter().filter(|it| self.km(it, it).is_some()).step_by(step);
        let nearness = |one: &&&Stop| {
            ideas
                .iter()
                .filter_map(|it| self.km(one, it))
                .map(|km| ((SAME_TOWN_KM - km).max(0.0) * 10.0) as u64)
                .sum::<u64>()
        };
        placed.max_by_key(nearness).copied()
    }

    pub fn has_several_towns(&self) -> bool {
        *self.has_several_towns.get_or_init(|| {
            let mut beds = self.draft.timeline.days.iter().flat_map(|day| day.beds());
            beds.next().is_some_and(|first| beds.any(|other| !self.is_near_any(other, &[first])))
        })
    }

    /// The stages of a day that can take an idea, as bits. From a bed it may be as far as a day trip.
    pub fn for_an_idea(&self, stop: &Stop, day: usize, middle: Option<&Stop>) -> u64 {
        if self.km(stop, stop).is_none() && self.has_several_towns() {
            return 0;
        }
        let is_within_reach = |from: &Stop| self.km(stop, from).is_none_or(|km| km <= OUTING_KM);
        let is_near = |stage: &Stage<'_>| match stage.ends[..] {
            _ if stage.ends.iter().chain(&stage.visited).all(|it| self.km(it, it).is_none()) => {
                !self.has_several_towns() && middle.is_none_or(is_within_reach)
            }
            [first, last] if first.id == last.id && stage.visited.is_empty() => is_within_reach(first),
            _ => self.is_spent_near(stop, stage, day),
        };
        let stages = self.days[day].iter().enumerate().take(64);
        stages.filter(|(_, stage)| stage.is_open && is_near(stage)).map(|(number, _)| 1 << number).sum()
    }

    /// The stages of a day that can take a unit, as bits. For a barrier, the one that it ends.
    pub fn allowed(&self, index: usize, day: usize) -> u64 {
        // An outing goes wherever the place that it sets out from is near.
        let index = self.draft.units[index].outing.filter(|it| it.can_move).map_or(index, |it| it.first);
        let unit = &self.draft.units[index];
        let bit = |stage: usize| 1u64.checked_shl(stage as u32).unwrap_or(0);
        let stages = |is_allowed: &dyn Fn(usize, &Stage<'a>) -> bool| {
            let open =
                self.days[day].iter().enumerate().filter(|(index, it)| it.is_open && is_allowed(*index, it));
            open.fold(0, |all, (index, _)| all | bit(index))
        };
        let before = self.draft.days[unit.day].units.iter().take_while(|other| **other != index);
        let own = before.filter(|it| self.draft.units[**it].divides_its_day()).count();
        let near = || {
            stages(&|number, stage| {
                unit.places[0].is_some_and(|it| self.is_spent_near(it, stage, unit.day))
                    && self.keeps_its_clock(unit, stage, day)
                    && (unit.is_wished() || self.presence.is_the_same(unit, [(unit.day, own), (day, number)]))
            })
        };
        if day != unit.day {
            return near();
        }
        if unit.divides_its_day() {
            return bit(own);
        }
        if unit.is_wished()
            && unit.freedom != Freedom::Free
            && !unit.is_placed
            && unit.outing.is_none_or(|it| it.can_move)
        {
            return [near(), stages(&|_, _| true)].into_iter().find(|it| *it != 0).unwrap_or(bit(own));
        }
        // Someone else's journey is no barrier to it.
        let barriers: Vec<bool> = self
            .draft
            .units_of(day)
            .filter(|it| it.divides_its_day())
            .map(|it| it.party.meets(unit.party))
            .collect();
        let first = barriers[..own].iter().rposition(|is_its_own| *is_its_own).map_or(0, |last| last + 1);
        let last = own + barriers[own..].iter().take_while(|is_its_own| !**is_its_own).count();
        (first..=last).fold(if barriers.is_empty() { 0 } else { near() }, |all, stage| all | bit(stage))
    }
}
