//! Reading the days of a trip as units, the ways between them and the remarks around them.

use jiff::civil::Date;
use oitin_solver::Minutes;

use super::outings;
use super::remarks::{self, Remark};
use super::unit::{Freedom, Link, Ride, Unit};
use super::{DAY, HOUR, Setting, minutes};
use crate::model::{Key, Mode, Status, Stop};
use crate::rules::policy::asked::daily::is_timetabled;
use crate::timeline::clock::DAWN;
use crate::timeline::conflict::Conflict;
use crate::timeline::nights::is_overnight;
use crate::timeline::party::Party;
use crate::timeline::{Entry, Moment, Subject, Timeline};

/// A visit longer than this has a night in it.
const LONGEST_VISIT: Minutes = 14 * HOUR;

pub(super) struct Draft<'t, 'a> {
    pub timeline: &'t Timeline<'a>,
    pub units: Vec<Unit<'t, 'a>>,
    pub days: Vec<DraftDay<'t, 'a>>,
}

#[derive(Default)]
pub(super) struct DraftDay<'t, 'a> {
    /// In order, after the traveller's wishes.
    pub units: Vec<usize>,
    /// In the order of the file.
    pub listed: Vec<usize>,
    pub remarks: Vec<Remark<'t, 'a>>,
    /// Whether nothing on it may change.
    pub is_left_alone: bool,
    /// The day whose plan it has by a wish.
    pub swapped_with: Option<usize>,
    /// The time, if it is today.
    pub now: Option<Minutes>,
}

/// Where a group of travellers has got to.
#[derive(Clone, Copy)]
struct Progress<'t, 'a> {
    group: Party,
    last: Option<usize>,
    ride: Option<Ride<'t, 'a>>,
    has_left_the_day: bool,
}

struct Reader<'r, 't, 'a> {
    timeline: &'t Timeline<'a>,
    setting: &'r Setting<'r>,
    units: &'r mut Vec<Unit<'t, 'a>>,
    index: usize,
    day: DraftDay<'t, 'a>,
    groups: Vec<Progress<'t, 'a>>,
}

impl<'t, 'a> Draft<'t, 'a> {
    pub fn read(timeline: &'t Timeline<'a>, setting: &Setting<'_>) -> Self {
        let mut units = Vec::new();
        let progress =
            |group: &Party| Progress { group: *group, last: None, ride: None, has_left_the_day: false };
        let read = |index: usize| {
            let groups = timeline.groups.iter().map(progress).collect();
            Reader { timeline, setting, units: &mut units, index, day: DraftDay::default(), groups }.read()
        };
        let days = (0..timeline.days.len()).map(read).collect();
        Self { timeline, units, days }
    }

    pub fn date(&self, day: usize) -> Date {
        self.timeline.days[day].day.date
    }

    pub fn units_of(&self, day: usize) -> impl DoubleEndedIterator<Item = &Unit<'t, 'a>> + Clone {
        self.days[day].units.iter().map(|unit| &self.units[*unit])
    }
}

pub(super) fn since_midnight(date: Date, moment: &Moment) -> Minutes {
    minutes(moment.local().duration_since(date.into()))
}

impl<'t, 'a> Reader<'_, 't, 'a> {
    fn read(mut self) -> DraftDay<'t, 'a> {
        let day = &self.timeline.days[self.index];
        let outings = outings::of_day(self.timeline, day);
        let (first, mut ends) = (self.units.len(), Vec::new());
        for (position, entry) in day.entries.iter().enumerate() {
            let is_an_end = outings.iter().any(|it| [it.start(), it.end()].contains(&&position));
            if self.is_a_remark(entry, &day.entries[position + 1..]) {
                self.remark(entry);
            } else if let Some(ride) = self.as_ride(entry).filter(|_| !is_an_end) {
                self.ride(ride);
            } else {
                if is_an_end && self.going(entry.party).all(|it| it.last.is_none()) {
                    self.push(Unit::unlisted(entry.first_place(), self.index, entry.party));
                }
                ends.extend(is_an_end.then_some(self.units.len()));
                let unit = self.unit(entry, &day.entries[position + 1..]);
                self.push(unit);
            }
        }
        while let Some(ride) = self.groups.iter().find_map(|it| it.ride) {
            self.push(Unit::unlisted(ride.leg.to, self.index, ride.entry.party));
        }
        // The day ends where its outing does, wherever that goes.
        if let Some(back) = ends.last().filter(|it| **it + 1 == self.units.len()).map(|it| &self.units[*it]) {
            self.push(Unit::unlisted(back.places[1], self.index, back.party));
        }
        let of_the_day = first..=self.units.len().saturating_sub(1);
        ends.as_chunks().0.iter().for_each(|ends| outings::bind(self.units, of_the_day.clone(), *ends));
        // A day that is only spent at its bed must end there too, if it gets anything to do.
        if let [only] = self.day.units[..]
            && let Some(bed) =
                self.units[only].subject.stop().filter(|it| day.beds().any(|bed| bed.id == it.id))
        {
            self.push(Unit::unlisted(Some(bed), self.index, self.units[only].party));
        }
        remarks::settle(&mut self.day, self.units);
        let allows_any = |entry: &Entry<'_>| {
            let spans = [entry.span(), entry.locate(Key::Arr), entry.locate(Key::Dep)];
            let rules = ["not-enough-time", "time-runs-backwards"];
            rules.iter().any(|rule| spans.iter().any(|span| (self.setting.allows)(rule, *span)))
        };
        self.day.is_left_alone = day.entries.iter().any(allows_any);
        self.day.listed.clone_from(&self.day.units);
        self.day
    }

    fn going(&self, party: Party) -> impl Iterator<Item = &Progress<'t, 'a>> {
        self.groups.iter().filter(move |it| it.group.meets(party))
    }

    /// A flex block is a remark if it names no place, or if the day goes on from the place before it.
    fn is_a_remark(&self, entry: &Entry<'a>, rest: &[Entry<'a>]) -> bool {
        let Subject::Flex(_) = entry.subject else {
            return entry.subject.id().is_none()
                || entry.party == Party::NOBODY
                || entry.subject.is_called_off();
        };
        let is_plain =
            |it: &Entry<'_>| it.subject.leg().is_none() && !it.has_stated_time() && !it.subject.is_promised();
        let here = self.going(entry.party).find_map(|it| it.last.filter(|_| it.ride.is_none()));
        // A journey that leads to one of its options leads to the choice.
        let is_reached = |unit: &Unit<'_, '_>| {
            unit.subject.leg().is_some() && entry.options.iter().any(|it| it.subject.stop() == unit.places[1])
        };
        let here = here
            .map(|unit| &self.units[unit])
            .filter(|unit| !is_reached(unit))
            .and_then(|unit| unit.places[1]);
        let goes_on_from_here = here.zip(next_origin(rest)).is_some_and(|(here, from)| here.id == from.id);
        entry.party == Party::NOBODY
            || entry.options.iter().all(|option| option.subject.id().is_none())
            || (goes_on_from_here && entry.options.iter().all(is_plain))
    }

    fn remark(&mut self, entry: &'t Entry<'a>) {
        let follows =
            self.going(entry.party).filter_map(|it| it.last).max().or(self.day.units.last().copied());
        let is_on_the_way = self.groups.iter().any(|it| it.ride.is_some());
        if let Some(unit) = follows.map(|unit| &mut self.units[unit]) {
            unit.after += self.timeline.catalogue.shortest(entry.subject).map_or(0, minutes).min(DAY);
            unit.asides.extend(entry.options.iter().filter_map(|option| option.subject.stop()));
        }
        self.day.remarks.push(Remark::new(entry, follows, is_on_the_way));
    }

    /// `None` for a route that no estimate could stand in for.
    fn as_ride(&self, entry: &'t Entry<'a>) -> Option<Ride<'t, 'a>> {
        let leg = entry.subject.leg()?;
        let first = self.going(entry.party).next()?;
        let gathers_travellers = self.going(entry.party).any(|it| it.last != first.last);
        let is_a_journey = gathers_travellers
            || entry.subject.is_promised()
            || is_timetabled(entry)
            || matches!(leg.route.mode, Mode::Fly | Mode::Ferry)
            || leg.route.from == leg.route.to
            || (self.timeline.leaves_town(entry) && leg.route.mode != Mode::Drive)
            || self.ends_the_day(entry)
            || self.is_of_another_day(entry);
        let [dep, arr] = self.stated(entry);
        (!is_a_journey).then_some(Ride { entry, leg, dep, arr })
    }

    fn ride(&mut self, ride: Ride<'t, 'a>) {
        let party = ride.entry.party;
        if self.going(party).any(|it| it.last.is_none() || it.ride.is_some()) {
            self.push(Unit::unlisted(ride.leg.from, self.index, party));
        }
        self.groups.iter_mut().filter(|it| it.group.meets(party)).for_each(|it| it.ride = Some(ride));
    }

    fn push(&mut self, mut unit: Unit<'t, 'a>) {
        let ends_the_day = unit.entry.is_some_and(|entry| self.ends_the_day(entry));
        for progress in self.groups.iter_mut().filter(|it| it.group.meets(unit.party)) {
            let ride = progress.ride.take();
            if let Some(from) = progress.last.replace(self.units.len()) {
                match unit.links.iter_mut().find(|link| link.from == from) {
                    Some(link) => link.ride = link.ride.or(ride),
                    None => unit.links.push(Link { from, ride }),
                }
            }
            progress.has_left_the_day |= ends_the_day;
        }
        self.day.units.push(self.units.len());
        self.units.push(unit);
    }

    fn date(&self) -> Date {
        self.timeline.days[self.index].day.date
    }

    /// The start and the end that the file states. A wrong order can push a time onto the next date, which is undone.
    fn stated(&self, entry: &Entry<'a>) -> [Option<Minutes>; 2] {
        let times = [&entry.start, &entry.end].map(|it| it.as_ref().filter(|it| it.is_stated()));
        let first = times.iter().flatten().next().map(|it| it.local());
        let is_pushed = first.is_some_and(|it| it.date() > self.date() && it.time() >= DAWN)
            && !(entry.subject.leg().is_some() && times[0].is_none());
        let date = first.filter(|_| is_pushed).map_or(self.date(), |it| it.date());
        times.map(|time| time.map(|time| since_midnight(date, time)))
    }

    /// Whether it lasts through the night, or is a flight after which the clock is not known.
    fn ends_the_day(&self, entry: &Entry<'a>) -> bool {
        let length = self.timeline.catalogue.shortest(entry.subject).map_or(0, minutes);
        match entry.subject.leg() {
            Some(leg) => {
                is_overnight(entry, self.date()) || (leg.route.mode == Mode::Fly && entry.end.is_none())
            }
            None => {
                length > LONGEST_VISIT
                    || self.stated(entry)[0].is_some_and(|it| it + length >= DAY + 6 * HOUR)
            }
        }
    }

    /// Whether its times cannot be read on this day's clock.
    fn is_of_another_day(&self, entry: &Entry<'a>) -> bool {
        let spans = [Key::Arr, Key::Dep].map(|key| entry.locate(key));
        let is_its_own = |it: &Conflict<'_>| matches!(it, Conflict::WrongDate { stated, .. } if spans.contains(&stated.span));
        let is_listed_again =
            entry.subject.leg().is_some() && entry.subject.dep().is_some() && !entry.has_stated_time();
        is_listed_again
            || self.going(entry.party).any(|it| it.has_left_the_day)
            || [&entry.start, &entry.end].into_iter().flatten().any(Moment::is_only_utc)
            || (entry.has_stated_time() && self.timeline.conflicts.iter().any(is_its_own))
    }

    fn unit(&self, entry: &'t Entry<'a>, rest: &[Entry<'a>]) -> Unit<'t, 'a> {
        let catalogue = &self.timeline.catalogue;
        let [start, end] = self.stated(entry);
        let allows = |rules: &[&str]| {
            let spans = || entry.with_options().flat_map(|it| [it.span(), it.locate(Key::Arr)]);
            rules.iter().any(|rule| spans().any(|span| (self.setting.allows)(rule, span)))
        };
        let mut unit = Unit {
            subject: entry.subject,
            entry: Some(entry),
            places: [entry.first_place(), entry.last_place()],
            freedom: Freedom::Free,
            start,
            end,
            length: catalogue.shortest(entry.subject).map(minutes),
            ignores_hours: allows(&["closed"]),
            ignores_the_sun: allows(&["misses-sunset", "after-dark", "no-darkness"]),
            ..Unit::unlisted(None, self.index, entry.party)
        };
        match entry.subject {
            Subject::Stop(stop) => self.weigh_stop(&mut unit, stop),
            Subject::Route(_) => {
                let is_fixed =
                    entry.subject.is_promised() || is_timetabled(entry) || self.ends_the_day(entry);
                unit.freedom = if is_fixed { Freedom::Fixed } else { Freedom::WithinItsDay };
                let by_the_clocks = entry.start.as_ref().zip(entry.end.as_ref());
                let by_the_clocks =
                    by_the_clocks.map(|(start, end)| minutes(end.local().duration_since(start.local())));
                unit.length = by_the_clocks.filter(|_| start.is_some() || end.is_none()).or(unit.length);
            }
            _ => {
                let options = || entry.options.iter().filter(|option| !option.subject.is_called_off());
                unit.is_barrier = options().any(|option| option.subject.leg().is_some());
                let first = options().find_map(|option| option.subject.stop()).filter(|_| !unit.is_barrier);
                let led_to = |it: &Progress<'_, 'a>| {
                    it.ride.map(|ride| ride.leg).or_else(|| self.units[it.last?].subject.leg())?.to
                };
                let is_an_option = |stop: &&Stop| options().any(|it| it.subject.stop() == Some(*stop));
                let by_a_ride = self.going(unit.party).any(|it| it.ride.is_some());
                let reached =
                    self.going(unit.party).find_map(led_to).filter(|it| by_a_ride || is_an_option(it));
                unit.places = [reached.or(first), next_origin(rest).or(reached).or(first)];
                [unit.start, unit.end] = [None; 2];
                if unit.is_barrier || options().any(|it| it.has_stated_time() || it.subject.is_promised()) {
                    unit.freedom = Freedom::Fixed;
                }
            }
        }
        unit.settle_meal(self.timeline);
        if self.ends_the_day(entry) {
            (unit.freedom, unit.is_barrier) = (Freedom::Fixed, true);
        }
        if self.is_of_another_day(entry) {
            (unit.freedom, unit.is_barrier) = (Freedom::Untouched, true);
            (unit.start, unit.end, unit.length) = (None, None, Some(0));
        }
        unit
    }

    fn weigh_stop(&self, unit: &mut Unit<'t, 'a>, stop: &'a Stop) {
        let listings = self.timeline.catalogue.listings(stop);
        let comes_twice_today = listings.iter().filter(|(day, _)| *day == self.index).count() > 1;
        // A stop's own times belong to one of its listings, by their order.
        let shares_its_times = listings.len() > 1 && (stop.arr.is_some() || stop.dep.is_some());
        let is_done = stop.status == Some(Status::Done);
        unit.is_barrier = unit.is_bed() || unit.is_transport() || comes_twice_today || is_done;

        let is_fixed = if unit.is_bed() {
            // Of a booked bed only the check-in is promised. When to set out from it is a plan.
            stop.fixed == Some(true) || (unit.subject.is_promised() && unit.start.is_some())
        } else {
            unit.subject.is_promised() || unit.is_transport() || (comes_twice_today && shares_its_times)
        };
        if is_fixed {
            unit.freedom = Freedom::Fixed;
        } else if unit.is_barrier || shares_its_times {
            unit.freedom = Freedom::WithinItsDay;
        }

        let is_here =
            |it: &Progress<'_, '_>| it.last.and_then(|it| self.units[it].subject.id()) == Some(&stop.id);
        let is_still_here =
            unit.start.is_none() && self.going(unit.party).any(|it| it.ride.is_none() && is_here(it));
        if unit.is_bed() || is_still_here || (comes_twice_today && stop.dep.is_some()) {
            unit.length = Some(0);
        }
        if let Some((start, end)) = unit.start.zip(unit.end).filter(|(start, end)| start <= end) {
            // The times of a listing say how long that visit is.
            let has_own_length = unit
                .entry
                .and_then(|it| it.item.listing())
                .is_some_and(|own| own.span_of("arr").is_some() && own.span_of("dep").is_some());
            let least = unit.length.filter(|_| !is_fixed && !unit.is_bed());
            unit.length =
                Some(least.filter(|least| !has_own_length || *least < end - start).unwrap_or(end - start));
        }
        if unit.is_transport() {
            unit.length.get_or_insert(0);
        }
    }
}

/// Where the next route starts, if no stop comes first.
fn next_origin<'a>(rest: &[Entry<'a>]) -> Option<&'a Stop> {
    rest.iter()
        .find(|entry| entry.subject.id().is_some() && !entry.subject.is_called_off())?
        .subject
        .leg()?
        .from
}
