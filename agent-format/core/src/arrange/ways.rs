//! The way from one place to another: by a route of the trip, by the map, or by an estimate that errs long.

use rustc_hash::FxHashMap;

use oitin_solver::Minutes;

use super::towns::Towns;
use super::{HOUR, minutes};
use crate::model::{Id, Mode, Stop};
use crate::timeline::whereabouts::SAME_TOWN_KM;
use crate::timeline::{Leg, Subject, Timeline};
use crate::world::{Journey, StreetWay, Streets};

/// Streets are about this much longer than the straight line, or less.
const DETOUR: f64 = 1.4;
const LONGEST_WALK_KM: f64 = 1.5;
/// For a traveller whose limit on walking leaves no other way.
const SHORT_WALK_KM: f64 = 0.5;
/// Public transport is not counted on beyond this.
const LONGEST_TRANSIT_KM: f64 = 30.0;
/// For a way of which nothing is known.
pub(super) const ALLOWANCE: Minutes = 30;

/// A walk that the streets make longer than this is ridden.
const LONGEST_WALK_BY_THE_MAP_KM: f64 = 2.5;
/// The map is not asked about stops that are farther apart, unless a day has both.
const NEARBY_KM: f64 = 60.0;
/// It bounds the work for a very long trip, whose other ways are estimated.
const MOST_JOURNEYS: usize = 200_000;

#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Route(Leg<'a>),
    /// A route that goes the other way.
    WayBack(Leg<'a>),
    Map,
    Timetable,
    Distance,
    Allowance,
}

#[derive(Clone, Copy)]
pub(super) struct Passage<'a> {
    pub source: Source<'a>,
    pub mode: Mode,
    pub minutes: Minutes,
    pub km: Option<f64>,
}

pub(super) struct Ways<'w, 'a> {
    timeline: &'w Timeline<'a>,
    /// Kilometres and minutes on real streets.
    measured: FxHashMap<(&'a Id, &'a Id, Mode), (f64, f64)>,
    /// What the map has yet to be asked.
    pub unmeasured: Vec<Journey>,
    towns: Towns<'a>,
    /// The routes that can be taken at any time, by their ends.
    routes: FxHashMap<(&'a Id, &'a Id), Vec<Leg<'a>>>,
    /// For each day, how it covers what is too far to walk.
    vehicles: Vec<Mode>,
    /// How most of the trip's short ways are covered.
    usual: Mode,
    longest_walk: f64,
    limits_walking: bool,
    /// For each stop, the quickest route of the trip that reaches or leaves it.
    nearest: FxHashMap<&'a Id, (Minutes, Leg<'a>)>,
}

/// The door-to-door time for a straight line, to five minutes above.
pub(super) fn estimate(mode: Mode, straight_km: f64) -> Minutes {
    let km = straight_km * DETOUR;
    // The first kilometres are in town.
    let at = |in_town: f64, beyond: f64| 60.0 * (km.min(10.0) / in_town + (km - 10.0).max(0.0) / beyond);
    let time = match mode {
        Mode::Walk => at(4.5, 4.5),
        Mode::Bike => 3.0 + at(14.0, 14.0),
        Mode::Drive => 8.0 + at(28.0, 75.0),
        _ => 12.0 + at(18.0, 45.0),
    };
    (time / 5.0).ceil().clamp(1.0, f64::from(1000 * HOUR)) as Minutes * 5
}

fn commonest(modes: impl Iterator<Item = Mode> + Clone, among: &[Mode]) -> Option<Mode> {
    let counts = among.iter().map(|mode| (modes.clone().filter(|it| it == mode).count(), *mode));
    counts.rev().filter(|(count, _)| *count > 0).max_by_key(|(count, _)| *count).map(|(_, mode)| mode)
}

impl<'w, 'a> Ways<'w, 'a> {
    pub fn new(timeline: &'w Timeline<'a>, map: Option<&Streets>) -> Self {
        let request = timeline.trip.request.as_ref();
        let is_allowed =
            |mode: &Mode| request.is_none_or(|it| !it.without.iter().any(|it| it == mode.as_str()));
        let is_timed = |leg: &Leg<'_>| leg.route.dep.is_some() || leg.route.arr.is_some();
        let is_open = |leg: &Leg<'a>| {
            let subject = Subject::Route(*leg);
            let has_a_timetable =
                is_timed(leg) && matches!(leg.route.mode, Mode::Train | Mode::Bus | Mode::Ferry);
            let is_taken = subject.is_promised() || subject.is_called_off() || subject.booking().is_some();
            !has_a_timetable && !is_taken && leg.route.mode != Mode::Fly && is_allowed(&leg.route.mode)
        };
        let mut routes: FxHashMap<_, Vec<Leg<'a>>> = FxHashMap::default();
        for leg in timeline.catalogue.definitions().filter_map(Subject::leg).filter(is_open) {
            routes.entry((&leg.route.from, &leg.route.to)).or_default().push(leg);
        }

        let modes: Vec<Vec<Mode>> = timeline
            .days
            .iter()
            .map(|day| day.happening().filter_map(|it| Some(it.subject.leg()?.route.mode)).collect())
            .collect();
        let all = || modes.iter().flatten().copied();
        let vehicles: Vec<Mode> =
            [Mode::Transit, Mode::Drive, Mode::Bike].into_iter().filter(is_allowed).collect();
        let of_the_trip = commonest(all(), &vehicles).or(vehicles.first().copied()).unwrap_or(Mode::Walk);
        let local: Vec<Mode> = vehicles.iter().copied().chain(Some(Mode::Walk).filter(is_allowed)).collect();
        let most_on_foot = request.and_then(|it| it.daily.as_ref()?.walk).map(|km| km.to_f64());
        let longest_walk =
            most_on_foot.map_or(LONGEST_WALK_KM, |km| (km / 4.0).clamp(SHORT_WALK_KM, LONGEST_WALK_KM));
        let mut ways = Self {
            timeline,
            measured: FxHashMap::default(),
            unmeasured: Vec::new(),
            towns: Towns::new(timeline),
            routes,
            vehicles: modes
                .iter()
                .map(|day| commonest(day.iter().copied(), &vehicles).unwrap_or(of_the_trip))
                .collect(),
            usual: commonest(all(), &local).unwrap_or(of_the_trip),
            longest_walk: if is_allowed(&Mode::Walk) { longest_walk } else { -1.0 },
            limits_walking: most_on_foot.is_some(),
            nearest: FxHashMap::default(),
        };
        for leg in timeline.catalogue.definitions().filter(|it| !it.is_called_off()).filter_map(Subject::leg)
        {
            let Some(length) = ways.least(leg).0.filter(|_| leg.route.mode != Mode::Fly) else { continue };
            for end in [&leg.route.from, &leg.route.to] {
                let known = ways.nearest.entry(end).or_insert((length, leg));
                *known = if length < known.0 { (length, leg) } else { *known };
            }
        }
        map.into_iter().for_each(|map| ways.measure(map));
        ways
    }

    /// Asks the map for each route that does not say how long it takes, and for each way that an arrangement may need.
    fn measure(&mut self, map: &Streets) {
        let (trip, catalogue) = (self.timeline.trip, &self.timeline.catalogue);
        let silent = self.routes.values().flatten().filter(|leg| self.least(**leg).0.is_none());
        let of_routes = silent.filter_map(|leg| Some((leg.from?, leg.to?, leg.route.mode)));
        let mut modes = self.vehicles.clone();
        modes.sort_by_key(|mode| mode.as_str());
        modes.dedup();
        let share_a_day = |from: &Stop, to: &Stop| {
            catalogue
                .listings(from)
                .iter()
                .any(|(day, _)| catalogue.listings(to).iter().any(|(other, _)| other == day))
        };
        let pairs = trip.stops.iter().flat_map(|from| trip.stops.iter().map(move |to| (from, to)));
        let pairs = pairs
            .filter_map(|(from, to)| Some((from, to, self.straight_km(from, to).filter(|km| *km > 0.0)?)));
        let of_pairs = pairs.filter(|(from, to, km)| *km <= NEARBY_KM || share_a_day(from, to)).flat_map(
            |(from, to, km)| {
                let on_foot = (km <= self.longest_walk).then_some(Mode::Walk);
                modes.iter().copied().chain(on_foot).map(move |mode| (from, to, mode))
            },
        );
        let journey = |(from, to, mode): (&'a Stop, &'a Stop, Mode)| {
            let ends = [catalogue.position(from)?, catalogue.position(to)?];
            Some(((&from.id, &to.id, mode), Journey::new(trip, ends, mode)?))
        };
        let wanted: Vec<_> = of_routes.chain(of_pairs).filter_map(journey).take(MOST_JOURNEYS).collect();
        for (key, journey) in wanted {
            match map.get(&journey) {
                Some(StreetWay::Found { km, minutes }) => _ = self.measured.insert(key, (km, minutes)),
                Some(_) => {}
                None => self.unmeasured.push(journey),
            }
        }
    }

    /// Rides more of the short ways, for a traveller whose walking is limited. False if that is done already.
    pub fn walk_less(&mut self) -> bool {
        let can = self.limits_walking && self.longest_walk > SHORT_WALK_KM;
        self.longest_walk = if can { SHORT_WALK_KM } else { self.longest_walk };
        can
    }

    /// Between two positions, or between the middles of two different towns.
    pub fn straight_km(&self, from: &Stop, to: &Stop) -> Option<f64> {
        let [from, to] = [self.timeline.catalogue.disc(from)?, self.timeline.catalogue.disc(to)?];
        Some(from.middle.km_to(to.middle)).filter(|km| from.km + to.km == 0.0 || *km > SAME_TOWN_KM)
    }

    pub fn least_km(&self, from: &Stop, to: &Stop) -> Option<f64> {
        Some(self.timeline.catalogue.disc(from)?.least_km_to(self.timeline.catalogue.disc(to)?).max(0.0))
    }

    /// A guess never replaces a longer known journey. If even the quickest route to a stop is slow, so are other ways to it.
    fn no_quicker_than_known(&self, guess: Passage<'a>, stop: &'a Stop) -> Passage<'a> {
        let Some(&(known, leg)) = self.nearest.get(&stop.id).filter(|(known, _)| *known > guess.minutes)
        else {
            return guess;
        };
        let its_own_guess = leg
            .from
            .zip(leg.to)
            .and_then(|(from, to)| self.straight_km(from, to))
            .map(|km| estimate(leg.route.mode, km));
        match its_own_guess.zip(guess.km) {
            _ if matches!(guess.source, Source::Map) => guess,
            Some((guessed, _)) if known < 2 * guessed => guess,
            Some((guessed, _)) => {
                let slowed = i64::from(guess.minutes) * i64::from(known) / i64::from(guessed);
                Passage { minutes: slowed.min(known.into()) as Minutes, ..guess }
            }
            None => {
                let has_a_timetable = matches!(leg.route.mode, Mode::Train | Mode::Bus | Mode::Ferry);
                Passage {
                    minutes: known,
                    mode: if has_a_timetable { Mode::Other } else { leg.route.mode },
                    ..guess
                }
            }
        }
    }

    /// What a route takes at the least, by its own word and by what the rules ask of its distance.
    pub fn least(&self, leg: Leg<'a>) -> (Option<Minutes>, Minutes) {
        let catalogue = &self.timeline.catalogue;
        let stated = catalogue.dur(Subject::Route(leg)).and_then(|dur| dur.min.or(dur.max));
        let speed = crate::timeline::distance::top_speed(leg.route.mode);
        let at_top_speed =
            catalogue.km(leg).zip(speed).map(|(km, speed)| crate::timeline::distance::time_at(km, speed));
        (stated.map(|it| minutes(it.duration())), at_top_speed.max(catalogue.by_road(leg)).map_or(0, minutes))
    }

    /// What a route takes, with an estimate if it does not say.
    pub fn along(&self, leg: Leg<'a>) -> Minutes {
        let (stated, by_the_rules) = self.least(leg);
        let guessed = || match leg.from.zip(leg.to) {
            Some((from, to)) if self.straight_km(from, to).is_some() => {
                self.by(leg.route.mode, from, to).minutes
            }
            _ => leg.route.dist.map_or(ALLOWANCE, |km| estimate(leg.route.mode, km.to_f64() / DETOUR)),
        };
        stated.unwrap_or_else(guessed).max(by_the_rules)
    }

    /// `takes` says whether the travellers can take a route.
    pub fn between(
        &self,
        day: usize,
        from: &'a Stop,
        to: &'a Stop,
        takes: impl Fn(Leg<'a>) -> bool,
    ) -> Passage<'a> {
        let quickest = |from: &'a Stop, to: &'a Stop, source: fn(Leg<'a>) -> Source<'a>| {
            let legs = self.routes.get(&(&from.id, &to.id))?.iter().filter(|leg| takes(**leg));
            let (minutes, leg) =
                legs.map(|leg| (self.along(*leg), *leg)).min_by_key(|(minutes, _)| *minutes)?;
            Some(Passage {
                source: source(leg),
                mode: leg.route.mode,
                minutes,
                km: self.timeline.catalogue.km(leg),
            })
        };
        quickest(from, to, Source::Route).or_else(|| quickest(to, from, Source::WayBack)).unwrap_or_else(
            || {
                let on_foot = self.measured.get(&(&from.id, &to.id, Mode::Walk));
                let is_a_long_way_round = on_foot.is_some_and(|(km, _)| *km > LONGEST_WALK_BY_THE_MAP_KM);
                let mode = match self.straight_km(from, to) {
                    None if self.towns.drive_between(from, to).is_some_and(|it| it > 0) => Mode::Drive,
                    None => self.usual,
                    Some(km) if km <= self.longest_walk && !is_a_long_way_round => Mode::Walk,
                    Some(km) if km > LONGEST_TRANSIT_KM && self.vehicles[day] == Mode::Transit => Mode::Other,
                    Some(_) => self.vehicles[day],
                };
                [from, to]
                    .into_iter()
                    .fold(self.by(mode, from, to), |guess, stop| self.no_quicker_than_known(guess, stop))
            },
        )
    }

    fn by(&self, mode: Mode, from: &'a Stop, to: &'a Stop) -> Passage<'a> {
        let Some(straight_km) = self.straight_km(from, to) else {
            let minutes = ALLOWANCE + self.towns.drive_between(from, to).unwrap_or(0);
            return Passage { source: Source::Allowance, mode, minutes, km: None };
        };
        match self.measured.get(&(&from.id, &to.id, mode)) {
            Some((km, time)) => {
                let minutes = time.ceil().max(1.0) as Minutes;
                Passage { source: Source::Map, mode, minutes, km: Some(km.max(straight_km)) }
            }
            None => Passage {
                source: Source::Distance,
                mode,
                minutes: estimate(mode, straight_km),
                km: Some(straight_km * DETOUR),
            },
        }
    }
}
