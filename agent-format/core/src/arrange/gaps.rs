//! The time between two units, and the walking and driving in it.

use oitin_solver::{Load, Minutes, Way};

use super::problem::Model;
use super::services::Hop;
use super::unit::{Ride, Unit};
use super::ways::{ALLOWANCE, Passage, Source};
use super::{DAY, NEVER, minutes};
use crate::model::{Category, Mode, Stop};
use crate::rules::schedule::tight_connection::{BEFORE_TAKE_OFF, is_airline_flight};
use crate::timeline::Subject;
use crate::timeline::distance::{FASTEST, quickest, time_at};
use crate::world::sun::noon;

impl<'d, 'a> Model<'d, '_, 'a> {
    pub fn ride_length(&self, ride: &Ride<'_, 'a>, day: usize) -> Minutes {
        let (stated, by_the_rules) = self.ways.least(ride.leg);
        let by_its_times =
            ride.dep.zip(ride.arr).map(|(dep, arr)| arr - dep).filter(|it| (0..DAY / 2).contains(it));
        let clocks = self.clock_change(day, [(day, ride.leg.from), (day, ride.leg.to)]);
        let length = match (stated.or(by_its_times), self.frames[day].ease) {
            (None, 0) => by_the_rules,
            (None, ease) if self.timeline.catalogue.km(ride.leg).is_none() => ease / 2,
            (None, _) => self.ways.along(ride.leg),
            (Some(_), _) => stated.unwrap_or(0).max(by_the_rules),
        };
        (length + clocks).max(by_its_times.unwrap_or(-DAY))
    }

    /// The same for a ride that leaves at this time.
    pub fn ride_length_at(&self, ride: &Ride<'_, 'a>, day: usize, leaves: Minutes) -> Minutes {
        let by_the_timetable = self
            .hop_of(ride, day)
            .and_then(|(service, least)| Some((service.arrival(leaves)? - leaves).max(least)));
        by_the_timetable.unwrap_or_else(|| self.ride_length(ride, day))
    }

    fn hop_of(&self, ride: &Ride<'_, 'a>, day: usize) -> Option<Hop<'d>> {
        let by_its_times = ride.dep.zip(ride.arr).map_or(0, |(dep, arr)| arr - dep);
        self.hop_along(day, ride.leg).map(|(service, least)| (service, least.max(by_its_times.min(DAY / 2))))
    }

    /// The timetable between two units, if they are joined by one.
    pub fn hop(&self, day: usize, from: usize, to: usize) -> Option<Hop<'d>> {
        let [first, second] =
            self.setting.timetables.and(Some([from, to].map(|unit| &self.draft.units[unit])))?;
        if let Some(link) = second.link_from(from) {
            return self.hop_of(&link.ride?, day);
        }
        let (passage, ends) = (self.passage(day, first, second)?, [first.places[1]?, second.places[0]?]);
        match (passage.source, passage.mode) {
            (Source::Route(leg), _) => self.hop_along(day, leg),
            (Source::Distance, Mode::Other) => Some((self.service(day, ends, Mode::Transit)?, 0)),
            (_, mode) => Some((self.service(day, ends, mode)?, 0)),
        }
    }

    /// By how much the clocks go forward between two places, each with the day that gives it its zone.
    fn clock_change(&self, day: usize, ends: [(usize, Option<&'a Stop>); 2]) -> Minutes {
        let [from, to] =
            ends.map(|(day, stop)| self.timeline.catalogue.zone(self.timeline.days[day].day, stop?));
        let day = self.timeline.days[day].day;
        let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to) else { return 0 };
        let [from, to] = [from, to].map(|zone| zone.rules().to_offset(noon(day.date)));
        minutes(to.duration_since(from))
    }

    /// The way between two units that the draft does not have side by side. `None` if they are at one place.
    pub fn passage(&self, day: usize, from: &Unit<'_, 'a>, to: &Unit<'_, 'a>) -> Option<Passage<'a>> {
        let (start, end) = from.places[1].zip(to.places[0]).filter(|(start, end)| start.id != end.id)?;
        let party = from.party.among(to.party);
        let takes = |leg| self.timeline.catalogue.party(Subject::Route(leg)).among(party) == party;
        Some(self.ways.between(day, start, end, takes))
    }

    /// From the end of one unit to the start of the next.
    pub fn way(&self, day: usize, from: usize, to: usize) -> Way {
        self.way_after(day, from, to, None)
    }

    /// The same with the first unit's own journey, if that goes by a timetable.
    pub fn whole_way(&self, day: usize, from: usize, to: usize) -> Way {
        self.way_after(day, from, to, self.own_hop(day, &self.draft.units[from]))
    }

    fn way_after(&self, day: usize, from: usize, to: usize, own: Option<Hop<'d>>) -> Way {
        let [first, second] = [from, to].map(|unit| &self.draft.units[unit]);
        if second.left_at.is_some() {
            return Way::default();
        }
        let [here, there] = [first, second].map(|unit| unit.listed_on.unwrap_or(day));
        let clocks = self.clock_change(day, [(here, first.places[1]), (there, second.places[0])]);
        let likely = || self.passage(day, first, second).map_or(0, |it| it.minutes);
        let (length, travel, load) = match second.link_from(from).map(|link| link.ride) {
            Some(Some(ride)) => {
                let length = self.ride_length(&ride, day);
                let stated = self.ways.least(ride.leg).0;
                let load = self.load(
                    ride.leg.route.mode,
                    self.timeline.catalogue.km(ride.leg),
                    stated.unwrap_or(length),
                );
                (length, self.ways.along(ride.leg), load)
            }
            Some(None) => {
                let (likely, least) = (likely(), self.jump(day, first, second));
                (
                    least.max(likely.min(self.room_for_the_way(day, first, second))) + clocks,
                    likely,
                    Load::default(),
                )
            }
            None => match self.passage(day, first, second) {
                Some(it) => (it.minutes + clocks, it.minutes, self.load(it.mode, it.km, it.minutes)),
                None if first.places[1].is_none() || second.places[0].is_none() => {
                    (ALLOWANCE, ALLOWANCE, Load::default())
                }
                None => (0, 0, Load::default()),
            },
        };
        let (hop, margin) = (self.hop(day, from, to), self.margin(day, first, second));
        let times = |(service, least): &Hop<'_>| (*least, service.usual().max(*least));
        let (length, travel) =
            hop.as_ref().map(times).map_or((length, travel), |(least, usual)| (least + clocks, usual));
        let (own_length, own_travel) = own.as_ref().map(times).unwrap_or_default();
        Way {
            minutes: (own_length + first.after + length + margin).min(NEVER),
            travel: (own_travel + travel).min(NEVER),
            load,
            timetable: self.timetable(
                [day, from, to],
                own,
                hop.map(|it| it.0),
                [first.after, length, margin],
            ),
        }
    }

    /// How much of the likely way between neighbours with no route is allowed for. A day that holds keeps the gap that it
    /// gave them, so that our guess makes no fault.
    fn room_for_the_way(&self, day: usize, from: &Unit<'_, 'a>, to: &Unit<'_, 'a>) -> Minutes {
        let is_known = from.places[1]
            .zip(to.places[0])
            .is_some_and(|(from, to)| self.ways.straight_km(from, to).is_some());
        let free = from.end.or(from.start.map(|start| start + from.length.unwrap_or(0)));
        match self.frames[day] {
            frame if frame.ease == 0 || !is_known => 0,
            frame if frame.is_faulty => NEVER,
            _ => to.start.zip(free).map_or(NEVER, |(start, free)| (start - free).max(0)),
        }
    }

    /// What the rules ask of neighbours with no route between them.
    fn jump(&self, day: usize, from: &Unit<'_, 'a>, to: &Unit<'_, 'a>) -> Minutes {
        // A list of bookings has each hotel at its check-in time, wherever the traveller is then.
        let passes_a_bed =
            [from, to].iter().any(|it| it.is_bed() && !it.is_timed()) && self.frames[day].ease == 0;
        let Some(km) = from.places[1].zip(to.places[0]).and_then(|(from, to)| self.ways.least_km(from, to))
        else {
            return 0;
        };
        // A cruise or a hike may end far from where it began.
        let may_have_moved = from.subject.stop().is_some_and(|it| {
            matches!(it.cat, Some(Category::Activity | Category::Transport)) && it.dur.is_some()
        });
        match (passes_a_bed, may_have_moved) {
            (true, _) => 0,
            (false, true) => minutes(time_at(km, FASTEST)),
            (false, false) => minutes(quickest(km)),
        }
    }

    /// The time to get out of an airport, and to be at one or at a station before a departure.
    fn margin(&self, day: usize, from: &Unit<'_, 'a>, to: &Unit<'_, 'a>) -> Minutes {
        let ease = self.frames[day].ease;
        let is_a_flight = |unit: &Unit<'_, 'a>| {
            unit.subject.leg().is_some_and(|leg| is_airline_flight(&self.timeline.catalogue, leg))
        };
        // What led straight to the station or airport that `from` is.
        let inbound = from.links.iter().filter(|link| from.is_transport() && link.ride.is_none());
        let inbound =
            inbound.map(|link| &self.draft.units[link.from]).find(|unit| unit.subject.leg().is_some());
        // Between two timetabled things the margin is what it is, and the rules judge it.
        if to.has_fixed_time() && (from.has_fixed_time() || inbound.is_some_and(Unit::has_fixed_time)) {
            return 0;
        }
        let before = match to.subject.leg().filter(|_| to.has_fixed_time()).map(|leg| leg.route.mode) {
            Some(_) if is_a_flight(to) => minutes(BEFORE_TAKE_OFF) + (2 * ease).min(80),
            Some(Mode::Train | Mode::Bus | Mode::Ferry) => ease.min(15),
            _ => 0,
        };
        let has_landed = inbound.is_some_and(is_a_flight) || (is_a_flight(from) && !to.is_transport());
        let after = if has_landed { ease.min(30) } else { 0 };
        let spent_there = if from.is_transport() { from.length.unwrap_or(0) } else { 0 };
        (before + after - spent_there).max(0)
    }

    pub fn load(&self, mode: Mode, km: Option<f64>, minutes: Minutes) -> Load {
        let Some(daily) = self.daily() else { return Load::default() };
        let walked = km
            .filter(|_| mode == Mode::Walk && daily.walk.is_some())
            .map_or(0, |km| (km.min(1e4) * 1000.0) as u32);
        let driven =
            if mode == Mode::Drive && daily.drive.is_some() { minutes.max(0).unsigned_abs() } else { 0 };
        Load { metres_walked: walked, minutes_driven: driven, ..Load::default() }
    }

    pub fn limits(&self) -> Load {
        let daily = self.daily().cloned().unwrap_or_default();
        // The rule rounds a day's walk to ten metres.
        let most = |limit: Option<f64>| limit.map_or(u32::MAX, |limit| limit as u32);
        Load {
            visits: most(daily.stops.map(|it| it as f64)),
            metres_walked: most(daily.walk.map(|it| it.to_f64() * 1000.0 + 4.0)),
            minutes_driven: most(daily.drive.map(|it| (it.to_f64() * 60.0).round())),
            ..Load::default()
        }
    }
}
