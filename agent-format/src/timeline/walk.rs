//! Goes through the days in order, giving each item its times.

use jiff::SignedDuration;
use jiff::tz::Offset;

use super::catalogue::{Catalogue, ItemIndex};
use super::clock::Clock;
use super::conflict::{Conflict, Pin};
use super::moment::{Frame, Moment};
use super::{Costs, Entry, Leg, Night, Subject, TimedDay, journey};
use crate::model::record::Record;
use crate::model::{Day, Item, Itinerary, Key, Mode, StatedTime, Stop};

/// Zones this far apart lie on either side of the date line.
const ACROSS_THE_DATE_LINE: SignedDuration = SignedDuration::from_hours(12);

struct Walk<'a, 'c> {
    trip: &'a Itinerary,
    catalogue: &'c Catalogue<'a>,
    day: &'a Day,
    listed_at: ItemIndex,
    progress: Progress<'a>,
    conflicts: Vec<Conflict<'a>>,
}

/// How far the traveller has come.
#[derive(Default)]
struct Progress<'a> {
    clock: Option<Clock<'a>>,
    /// Whether the clock's date is sure enough to hold the next day to it.
    carries_over: bool,
    spent_today: SignedDuration,
    last_offset: Option<Offset>,
    /// The stop that was listed last, if nothing has happened since.
    at: Option<&'a Stop>,
}

impl Progress<'_> {
    /// Returns all of it, and goes on without a clock.
    fn set_aside(&mut self) -> Self {
        Self { clock: self.clock.take(), ..*self }
    }
}

pub(super) fn walk<'a>(
    trip: &'a Itinerary,
    catalogue: &Catalogue<'a>,
) -> (Vec<TimedDay<'a>>, Vec<Conflict<'a>>) {
    let Some(day) = trip.days.first() else { return (Vec::new(), Vec::new()) };
    let mut walk = Walk {
        trip,
        catalogue,
        day,
        listed_at: (0, 0),
        progress: Progress { carries_over: true, ..Progress::default() },
        conflicts: Vec::new(),
    };
    let days = trip.days.iter().enumerate().map(|(index, day)| walk.day(index, day)).collect();
    (days, walk.conflicts)
}

impl<'a> Walk<'a, '_> {
    fn day(&mut self, index: usize, day: &'a Day) -> TimedDay<'a> {
        let previous = std::mem::replace(&mut self.day, day);
        let are_dated = !day.is_unknown(Key::Date) && !previous.is_unknown(Key::Date);
        let is_out_of_order = index > 0 && are_dated && self.is_out_of_order(previous, day);
        if is_out_of_order {
            self.conflicts.push(Conflict::DayOrder { previous, day });
        }
        let carries_over = std::mem::replace(&mut self.progress.carries_over, !is_out_of_order);
        self.progress.clock.take_if(|_| is_out_of_order || !are_dated || !carries_over);
        if let Some(clock) = &mut self.progress.clock {
            clock.is_todays = false;
            clock.is_estimate = false;
        }
        self.progress.spent_today = SignedDuration::ZERO;
        let entries = day
            .items
            .iter()
            .enumerate()
            .map(|(position, item)| self.entry((index, position), item))
            .collect();
        TimedDay {
            day,
            zone: day.tz.as_ref().or(self.trip.tz.as_ref()),
            entries,
            night: Night::Unknown,
            costs: Costs::default(),
        }
    }

    fn is_out_of_order(&self, previous: &'a Day, day: &'a Day) -> bool {
        let first_stop = |day: &'a Day| {
            day.items
                .iter()
                .map(|item| self.catalogue.subject(item))
                .find_map(|subject| subject.stop().or(subject.leg().and_then(|leg| leg.from)))
        };
        let frames =
            |day: &'a Day| [Frame::of(self.trip, day, None), Frame::of(self.trip, day, first_stop(day))];
        let offset = |frame: &Frame| frame.resolve(day.date.into(), None).offset();
        let pairs = || frames(previous).into_iter().zip(frames(day));
        match (day.date - previous.date).get_days() {
            1.. => false,
            _ if day.is_unknown(Key::Tz) || previous.is_unknown(Key::Tz) => false,
            0 => pairs().all(|(before, after)| before == after),
            -1 => !pairs().any(|(before, after)| {
                offset(&before)
                    .zip(offset(&after))
                    .is_some_and(|(a, b)| a.duration_since(b) >= ACROSS_THE_DATE_LINE)
            }),
            _ => true,
        }
    }

    fn entry(&mut self, listed_at: ItemIndex, item: &'a Item) -> Entry<'a> {
        self.listed_at = listed_at;
        let mut entry = Entry::untimed(item, self.catalogue.subject(item));
        match entry.subject {
            subject if subject.is_called_off() => return self.aside(item),
            Subject::Stop(stop) => self.visit(stop, &mut entry),
            Subject::Route(leg) => self.travel(leg, &mut entry),
            Subject::Flex(flex) => {
                entry.options = flex.options.iter().map(|option| self.aside(option)).collect();
                entry.start = self.estimate(None);
                entry.end = self.spend(entry.subject).and_then(|()| self.estimate(None));
            }
            Subject::Note(_) => {}
            // It may have been a night train or a flight to the day before.
            Subject::Unknown if matches!(item, Item::Route(_)) || self.day.is_unknown(Key::Item) => {
                self.progress.clock = None
            }
            Subject::Unknown => {}
        }
        entry
    }

    /// An option, or something that is called off: it has its own stated times, and leaves the walk as it was.
    fn aside(&mut self, item: &'a Item) -> Entry<'a> {
        let mut entry = Entry::untimed(item, self.catalogue.subject(item));
        let kept = self.progress.set_aside();
        let conflicts = self.conflicts.len();
        match entry.subject {
            Subject::Stop(stop) => self.visit(stop, &mut entry),
            Subject::Route(leg) => self.travel(leg, &mut entry),
            _ => {}
        }
        self.progress = kept;
        if entry.subject.is_called_off() {
            self.conflicts.truncate(conflicts);
        }
        entry
    }

    fn frame(&self, day: &Day, stop: Option<&Stop>) -> Frame {
        match Frame::of(self.trip, day, stop) {
            Frame::Floating => self.progress.last_offset.map_or(Frame::Floating, Frame::Offset),
            frame => frame,
        }
    }

    /// The walking clock, where it is worth showing, as the clock at a place shows it.
    fn estimate(&self, frame: Option<&Frame>) -> Option<Moment> {
        let now = &self.progress.clock.as_ref().filter(|clock| clock.is_estimate)?.now;
        frame.map_or(Some(now.clone()), |frame| now.seen_from(frame))
    }

    /// Adds an item's least duration. `None` if it has none.
    fn spend(&mut self, subject: Subject<'a>) -> Option<()> {
        let length = self.catalogue.shortest(subject)?;
        self.progress.spent_today = self.progress.spent_today.saturating_add(length);
        if let Some(clock) = &mut self.progress.clock {
            clock.advance(subject, length);
        }
        Some(())
    }

    /// A stop's times belong to its first listing; a date-time, to the first on its own date, or else on the
    /// last day before it.
    fn owns(&self, stop: &Stop, time: &StatedTime) -> bool {
        let listings = self.catalogue.listings(stop);
        let date_of = |listed_at: &ItemIndex| self.trip.days[listed_at.0].date;
        let latest = time.date().and_then(|date| {
            listings[..listings.partition_point(|listed_at| date_of(listed_at) <= date)].last()
        });
        let first = latest
            .map_or(0, |latest| listings.partition_point(|listed_at| date_of(listed_at) < date_of(latest)));
        listings.get(first) == Some(&self.listed_at)
    }

    fn visit(&mut self, stop: &'a Stop, entry: &mut Entry<'a>) {
        let frame = self.frame(self.day, Some(stop));
        let [arr, dep] = [&stop.arr, &stop.dep]
            .map(|time| time.as_ref().filter(|time| !stop.is_accommodation() && self.owns(stop, time)));
        let is_still_here = self.progress.at.replace(stop).is_some_and(|last| std::ptr::eq(last, stop));
        entry.start = match arr {
            Some(time) => Some(self.pin(entry, Key::Arr, time, Some(stop), &frame)),
            None => self.estimate(Some(&frame)),
        };
        let frame = entry.start.as_ref().map_or(frame, |start| start.frame.clone());
        let spent = if is_still_here && arr.is_none() { None } else { self.spend(entry.subject) };
        entry.end = match dep {
            Some(time) => Some(self.pin(entry, Key::Dep, time, Some(stop), &frame)),
            None => spent.and_then(|()| self.estimate(Some(&frame))),
        };
    }

    fn travel(&mut self, leg: Leg<'a>, entry: &mut Entry<'a>) {
        let route = leg.route;
        self.progress.at = None;
        // A date-time names one journey, however often the route is listed.
        let is_another_days = |time: &StatedTime| time.date().is_some_and(|date| date < self.day.date);
        let is_repeat = route.dep.as_ref().is_some_and(|dep| {
            is_another_days(dep) && self.catalogue.is_listed_before(route, self.listed_at)
        });
        let [dep, arr] = [&route.dep, &route.arr].map(|time| time.as_ref().filter(|_| !is_repeat));
        let origin = self.frame(self.day, leg.from);
        entry.start = match dep {
            Some(time) => Some(self.pin(entry, Key::Dep, time, leg.from, &origin)),
            None => self.estimate(Some(&origin)),
        };

        let arrival_day = leg
            .to
            .and_then(|stop| self.catalogue.next_day_at(stop, self.listed_at))
            .map_or(self.day, |index| &self.trip.days[index]);
        let destination = self.frame(arrival_day, leg.to);
        let has_zone = |day: &Day, stop, time: Option<&StatedTime>| {
            Frame::of(self.trip, day, stop) != Frame::Floating
                || time.is_some_and(|time| time.offset().is_some())
        };
        let are_ends_known = leg.from.is_some() && leg.to.is_some();
        let origin_has_zone = has_zone(self.day, leg.from, dep);
        let destination_has_zone = has_zone(arrival_day, leg.to, arr);
        let may_change_zone = route.mode == Mode::Fly || route.is_unknown(Key::Mode);
        let are_zones_known =
            are_ends_known && ((origin_has_zone && destination_has_zone) || !may_change_zone);

        if let (Some(_), Some(arr), Some(start)) = (dep, arr, entry.start.clone()) {
            return self.arrive(leg, entry, &start, arr, &destination, are_zones_known);
        }
        let spent = if is_repeat { None } else { self.spend(entry.subject) };
        let estimate = spent.and_then(|()| self.estimate(Some(&destination)));
        let has_broken_time = [Key::Dep, Key::Arr, Key::Dur].iter().any(|field| route.is_unknown(*field));
        self.progress.clock.take_if(|_| !are_zones_known || has_broken_time);
        entry.end = match arr {
            Some(time) => Some(self.pin(entry, Key::Arr, time, leg.to, &destination)),
            None => estimate.filter(|end| are_zones_known || end.instant().is_some()),
        };
        if let Some(clock) = &mut self.progress.clock {
            clock.is_estimate &= entry.end.is_some();
            clock.now = clock.now.seen_from(&destination).unwrap_or_else(|| clock.now.clone());
        }
    }

    /// The `arr` of a route that has a `dep`.
    fn arrive(
        &mut self,
        leg: Leg<'a>,
        entry: &mut Entry<'a>,
        dep: &Moment,
        arr: &StatedTime,
        frame: &Frame,
        are_zones_known: bool,
    ) {
        let dur = self.catalogue.dur(entry.subject);
        let moment = match arr.date() {
            Some(date) => frame.stated(arr, date, leg.to.is_some_and(|stop| stop.tz.is_some()), Some(dep)),
            None => journey::arrival(dep, arr.time(), frame, dur, are_zones_known),
        };
        let stated = self.note_pin(entry.subject, Key::Arr, arr, moment.clone());
        let length = if are_zones_known { moment.since(dep) } else { None };
        let conflict = length.and_then(|length| {
            let dep = dep.clone();
            let arr = moment.clone();
            match dur {
                _ if arr.is_surely_before(&dep) => Some(Conflict::Backwards {
                    previous: Pin { field: Key::Dep, moment: dep, ..stated },
                    stated: stated.clone(),
                }),
                Some(dur) => journey::is_mismatch(length, dur, dep.leeway + arr.leeway)
                    .then_some(Conflict::Mismatch { leg, dep, arr, length }),
                None if leg.route.dur.is_some()
                    || leg.route.is_unknown(Key::Dur)
                    || leg.route.arr.as_ref()?.date().is_some() =>
                {
                    None
                }
                None => journey::is_suspect_overnight(leg.route.mode, length)
                    .then_some(Conflict::SuspectOvernight { leg, dep, arr, length }),
            }
        });
        // Either time may be the wrong one, so neither can be held against what follows.
        self.progress.clock = conflict.is_none().then(|| Clock::pinned(stated));
        self.progress.carries_over &= are_zones_known || dur.is_some() || arr.date().is_some();
        entry.stated_length =
            length.filter(|_| conflict.is_none()).map(|length| length + dep.leeway + moment.leeway);
        entry.end = Some(moment);
        self.conflicts.extend(conflict);
    }

    /// Resolves a stated time, checks that it can be reached, and sets the clock to it.
    fn pin(
        &mut self,
        entry: &mut Entry<'a>,
        field: Key,
        time: &StatedTime,
        place: Option<&Stop>,
        frame: &Frame,
    ) -> Moment {
        let clock = self.progress.clock.take();
        let date = clock.as_ref().map_or(self.day.date, |clock| {
            clock.date_for(time.time(), frame, self.day.date, self.progress.spent_today)
        });
        let moment = frame.stated(
            time,
            date,
            place.is_some_and(|stop| stop.tz.is_some()),
            clock.as_ref().map(|clock| &clock.now),
        );
        let stated = self.note_pin(entry.subject, field, time, moment.clone());
        let is_first = entry.start.as_ref().is_none_or(|start| !start.is_stated());
        if let Some((slack, conflict)) = clock.filter(|_| place.is_some()).map(|clock| clock.reach(&stated)) {
            entry.slack = if is_first { slack } else { entry.slack };
            self.conflicts.extend(conflict);
        }
        self.progress.clock = Some(Clock::pinned(stated));
        moment
    }

    fn note_pin(&mut self, subject: Subject<'a>, field: Key, time: &StatedTime, moment: Moment) -> Pin<'a> {
        self.progress.last_offset = time.offset().or(self.progress.last_offset);
        let stated = Pin { subject, field, moment };
        if !stated.moment.leeway.is_zero() && !self.day.is_unknown(Key::Date) {
            let written = stated.moment.local().date().to_datetime(time.time());
            self.conflicts.push(Conflict::ClockChange { written, stated: stated.clone() });
        }
        stated
    }
}
