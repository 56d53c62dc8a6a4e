//! Taking a route.

use jiff::SignedDuration;

use super::pin::Stated;
use super::walker::Walker;
use crate::model::record::Record;
use crate::model::{Day, Hours, Key, Mode};
use crate::timeline::clock::{Clock, day_after};
use crate::timeline::conflict::{Conflict, Hop, Pin};
use crate::timeline::distance::{time_at, top_speed};
use crate::timeline::moment::{Frame, Moment};
use crate::timeline::{Entry, Leg, Subject, journey, nights};

/// The times that hold for one listing of a route.
#[derive(Clone, Copy, Default)]
struct Times<'a> {
    dep: Option<Stated<'a>>,
    arr: Option<Stated<'a>>,
    /// Whether this only lists again a journey that has begun.
    is_repeat: bool,
}

impl<'a> Walker<'a, '_> {
    pub(super) fn travel(&mut self, leg: Leg<'a>, entry: &mut Entry<'a>) {
        let day = self.context.day;
        let times = self.times(leg, entry);
        self.progress.at = None;
        if let (false, Some(from)) = (times.is_repeat, leg.from) {
            self.jump_to(from);
        }
        self.progress.place = leg.to;
        let origin = self.frame(day, leg.from);
        entry.start = match times.dep {
            Some(dep) => {
                let moment = self.resolve(dep, self.date_for(dep, &origin), leg.from, &origin);
                self.pin(entry, dep, &moment, times.arr);
                Some(moment)
            }
            None => self.estimate(Some(&origin)),
        };

        let catalogue = self.context.catalogue;
        let next_there = leg.to.and_then(|stop| catalogue.next_day_at(stop, self.context.listed_at));
        let arrival_day = next_there.map_or(day, |index| &catalogue.trip.days[index]);
        let destination = self.frame(arrival_day, leg.to);
        let are_zones_known = self.are_zones_known(leg, times, arrival_day);
        match times.dep.zip(times.arr) {
            Some(both) => self.arrive(leg, entry, both, &destination, are_zones_known),
            None => self.run(leg, entry, times, &destination, are_zones_known),
        }

        self.progress.has_open_journey |= entry.end.is_none() && journey::may_be_overnight(leg.route.mode);
        if nights::is_overnight(entry, day.date) {
            self.progress.arrived_overnight = entry.end.as_ref().map(|end| end.local().date());
        }
        self.note_clock(leg.from, day, times.dep.zip(entry.start.as_ref()));
        self.note_clock(leg.to, arrival_day, times.arr.zip(entry.end.as_ref()));
        if leg.route.mode != Mode::Fly
            && origin != destination
            && times.arr.is_none_or(|arr| arr.time.offset().is_none())
        {
            let origin = origin.resolve(day.date.at(12, 0, 0, 0), None);
            let change = origin.seen_from(&destination).map(|destination| Conflict::ZoneChange {
                leg,
                origin,
                destination,
            });
            self.observed.conflicts.extend(change);
        }
    }

    /// The listing's own times, or else the route's.
    fn times(&mut self, leg: Leg<'a>, entry: &Entry<'a>) -> Times<'a> {
        let route = leg.route;
        if let Some(own) = entry.item.listing().filter(|listing| listing.has_times()) {
            let dep = Stated::of(own, Key::Dep, &own.dep);
            return Times { dep, arr: Stated::of(own, Key::Arr, &own.arr), is_repeat: false };
        }
        let dep = Stated::of(route, Key::Dep, &route.dep);
        let arr = Stated::of(route, Key::Arr, &route.arr);
        // A date-time names one journey, however often the route is listed.
        let day = self.context.day;
        let left = dep.and_then(|dep| Some((dep, dep.time.date().filter(|date| *date < day.date)?)));
        let is_listed_before = self.context.catalogue.is_listed_before(route, self.context.listed_at);
        let (true, Some((dep, left))) = (is_listed_before, left) else {
            return Times { dep, arr, is_repeat: false };
        };
        let has_length = route.dur.is_some() && arr.is_none_or(|arr| arr.time.date().is_none());
        let over = arr.and_then(|arr| arr.time.date()).unwrap_or(day_after(left));
        if day.date > day_after(over) && !has_length {
            let moment = self.resolve(dep, left, leg.from, &self.frame(day, leg.from));
            let stated = self.note_pin(entry.subject, dep, &moment);
            self.observed.conflicts.push(Conflict::WrongDate { day, stated, is_certain: false });
        }
        Times { is_repeat: true, ..Times::default() }
    }

    /// False for a flight with no zone at an end, on which the clock may have moved by any amount.
    fn are_zones_known(&self, leg: Leg<'a>, times: Times<'_>, arrival_day: &Day) -> bool {
        let has_zone = |day: &Day, stop, time: Option<Stated<'_>>| {
            self.given_frame(day, stop) != Frame::Floating
                || time.is_some_and(|it| it.time.offset().is_some())
        };
        let may_change_zone = leg.route.mode == Mode::Fly || leg.route.is_unknown(Key::Mode);
        let has_zones =
            has_zone(self.context.day, leg.from, times.dep) && has_zone(arrival_day, leg.to, times.arr);
        leg.from.is_some() && leg.to.is_some() && (has_zones || !may_change_zone)
    }

    /// A route that lacks a `dep` or an `arr` takes its `min`, or as long as its journey for this time does.
    fn run(
        &mut self,
        leg: Leg<'a>,
        entry: &mut Entry<'a>,
        times: Times<'_>,
        destination: &Frame,
        are_zones_known: bool,
    ) {
        let mut estimate = None;
        if !times.is_repeat {
            let by_the_timetable = entry.start.as_ref().and_then(|start| {
                destination.resolve(leg.route.journey_at(start)?.arr.local()?, Some(start)).since(start)
            });
            let spent = self.spend_at_least(entry.subject, by_the_timetable.filter(|it| it.is_positive()));
            self.cover(leg, spent.unwrap_or_default());
            if spent.is_some() {
                estimate = self.estimate(Some(destination));
            }
        }
        let records = [leg.route, entry.item.record()];
        let has_broken_time = [Key::Dep, Key::Arr, Key::Dur]
            .iter()
            .any(|field| records.iter().any(|record| record.is_unknown(*field)));
        if !are_zones_known || has_broken_time {
            self.progress.clock = None;
        }
        entry.end = match times.arr {
            Some(arr) => {
                let moment = self.resolve(arr, self.date_for(arr, destination), leg.to, destination);
                self.pin(entry, arr, &moment, None);
                Some(moment)
            }
            None => estimate.filter(|end| are_zones_known || end.instant().is_some()),
        };
        if let Some(clock) = &mut self.progress.clock {
            clock.is_estimate &= entry.end.is_some() || times.is_repeat;
            clock.now = clock.now.seen_from(destination).unwrap_or_else(|| clock.now.clone());
        }
    }

    /// Notes the time beyond `spent` that a route's distance takes at its mode's top speed.
    fn cover(&mut self, leg: Leg<'a>, spent: SignedDuration) {
        let route = leg.route;
        let (Some(km), Some(speed)) = (self.context.catalogue.km(leg), top_speed(route.mode)) else { return };
        let certain = time_at(km, speed);
        let likely = self.context.catalogue.by_road(leg).unwrap_or(certain).max(certain);
        // A `max` that is too short is reported at the route.
        let max = route.dur.as_ref().and_then(|dur| dur.max).map(Hours::duration);
        let is_reported = max.is_some_and(|max| max < likely);
        if let (Some(from), Some(to), Some(clock)) = (leg.from, leg.to, &mut self.progress.clock)
            && likely > spent
            && !is_reported
        {
            let certain = (certain - spent).max(SignedDuration::ZERO);
            clock.hop(Hop { from, to, route: Some(route), km, certain, likely: likely - spent });
        }
    }

    /// The `arr` of a route that has a `dep`.
    fn arrive(
        &mut self,
        leg: Leg<'a>,
        entry: &mut Entry<'a>,
        (dep, arr): (Stated<'_>, Stated<'_>),
        frame: &Frame,
        are_zones_known: bool,
    ) {
        let Some(start) = entry.start.clone() else { return };
        let dur = self.context.catalogue.dur(entry.subject);
        let end = match arr.time.date() {
            Some(date) => {
                frame.stated(arr.time, date, leg.to.is_some_and(|stop| stop.tz.is_some()), Some(&start))
            }
            None => journey::arrival(&start, arr.time.time(), frame, dur, are_zones_known),
        };
        let pin = self.note_pin(entry.subject, arr, &end);
        let length = if are_zones_known { end.since(&start) } else { None };
        let leeway = start.leeway + end.leeway;
        let conflict = length.and_then(|length| {
            let dep = Pin { field: Key::Dep, span: dep.span, moment: start.clone(), ..pin };
            let is_dated = arr.time.date().is_some();
            let arr = pin.clone();
            if end.is_surely_before(&start) {
                Some(Conflict::Backwards {
                    previous: dep,
                    stated: arr,
                    party: self.context.catalogue.travellers.everyone(),
                })
            } else if dur.is_some_and(|dur| journey::is_mismatch(length, dur, leeway)) {
                Some(Conflict::Mismatch { leg, dep, arr, length })
            } else {
                let is_suspect = self.is_a_day_too_long(leg, &start, &end, is_dated);
                is_suspect.then_some(Conflict::SuspectOvernight { leg, dep, arr, length })
            }
        });
        // Either time may be the wrong one, so neither can be held against what follows.
        let is_sound = conflict.is_none() && self.progress.clock.is_some();
        self.progress.clock = is_sound.then(|| Clock::pinned(pin));
        self.progress.has_doubtful_date |= !are_zones_known && dur.is_none() && arr.time.date().is_none();
        if conflict.is_none() {
            entry.stated_length = length.map(|length| length + leeway);
        }
        entry.end = Some(end);
        self.observed.conflicts.extend(conflict);
    }

    fn is_a_day_too_long(&self, leg: Leg<'a>, start: &Moment, end: &Moment, is_dated: bool) -> bool {
        let route = leg.route;
        let is_unread = route.dur.is_some() && self.context.catalogue.dur(Subject::Route(leg)).is_none();
        !is_unread
            && !route.is_unknown(Key::Dur)
            && journey::is_a_day_too_long(leg, self.context.catalogue.km(leg), start, end, is_dated)
    }
}
