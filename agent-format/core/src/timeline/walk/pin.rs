//! Stated times: the date that each means, and whether it can be made.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, time};

use super::walker::Walker;
use crate::diagnostic::Span;
use crate::model::record::Record;
use crate::model::{Day, Hours, Key, StatedTime, Stop};
use crate::timeline::clock::{Clock, DAWN, ONE_DAY, day_after};
use crate::timeline::conflict::{ClockAt, Conflict, Pin};
use crate::timeline::moment::{Frame, Moment};
use crate::timeline::{Entry, Subject};

/// A day's list may run on to another date over a pause this long, as from an evening to the next morning.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_hours(16);
/// No clock is further from UTC.
const WIDEST_OFFSET: SignedDuration = SignedDuration::from_hours(14);
const EVENING: Time = time(18, 0, 0, 0);

/// A `dep` or an `arr`, of a listing or of what it lists.
#[derive(Clone, Copy)]
pub(super) struct Stated<'a> {
    pub(super) field: Key,
    pub(super) time: &'a StatedTime,
    pub(super) span: Span,
}

impl<'a> Stated<'a> {
    pub(super) fn of(record: &dyn Record, field: Key, time: &'a Option<StatedTime>) -> Option<Self> {
        time.as_ref().map(|time| Self { field, time, span: record.locate(field) })
    }

    /// Whether it is when its item ends: a route's `arr`, or a stop's `dep`.
    fn is_end_of(self, subject: Subject<'_>) -> bool {
        let end = if subject.leg().is_some() { Key::Arr } else { Key::Dep };
        self.field == end
    }

    /// Whether the stop at which it is read exists. An end of a route may name none.
    fn has_place_in(self, subject: Subject<'_>) -> bool {
        match subject.leg() {
            Some(leg) if self.field == Key::Dep => leg.from.is_some(),
            Some(leg) => leg.to.is_some(),
            None => true,
        }
    }
}

impl<'a> Walker<'a, '_> {
    /// The date that an `HH:MM` means at this point of the day.
    pub(super) fn date_for(&self, stated: Stated<'_>, frame: &Frame) -> Date {
        let day = self.context.day.date;
        let clock = self.progress.clock.as_ref();
        clock.map_or(day, |clock| clock.date_for(stated.time.time(), frame, day, self.progress.spent_today))
    }

    /// Resolves a stated time, on `date` unless it has its own.
    pub(super) fn resolve(
        &self,
        stated: Stated<'_>,
        date: Date,
        place: Option<&Stop>,
        frame: &Frame,
    ) -> Moment {
        let now = self.progress.clock.as_ref().map(|clock| &clock.now);
        frame.stated(stated.time, date, place.is_some_and(|stop| stop.tz.is_some()), now)
    }

    /// Checks that a stated time can be made, and sets the clock to it. `end` is the item's later time.
    pub(super) fn pin(
        &mut self,
        entry: &mut Entry<'a>,
        stated: Stated<'_>,
        moment: &Moment,
        end: Option<Stated<'_>>,
    ) {
        let pin = self.note_pin(entry.subject, stated, moment);
        let is_first = entry.start.as_ref().is_none_or(|start| !start.is_stated());
        if is_first && self.is_misdated(entry.subject, stated, moment, end) {
            let is_certain = self.cannot_reach_into(moment.local().date());
            self.observed.conflicts.push(Conflict::WrongDate {
                day: self.context.day,
                stated: pin,
                is_certain,
            });
            self.progress.clock = None;
            return;
        }
        // What follows a date that is wrong has no clock to be held to.
        if !is_first && self.progress.clock.is_none() {
            return;
        }
        if let Some(clock) = self.progress.clock.take().filter(|_| stated.has_place_in(entry.subject)) {
            let (slack, conflict) = clock.reach(&pin, self.party);
            if is_first {
                entry.slack = slack;
            }
            self.observed.conflicts.extend(conflict);
        }
        self.progress.clock = Some(Clock::pinned(pin));
    }

    pub(super) fn note_pin(&mut self, subject: Subject<'a>, stated: Stated<'_>, moment: &Moment) -> Pin<'a> {
        self.progress.last_offset = stated.time.offset().or(self.progress.last_offset);
        let pin = Pin { subject, field: stated.field, span: stated.span, moment: moment.clone() };
        if !moment.leeway.is_zero() && !self.context.day.is_unknown(Key::Date) {
            let written = moment.local().date().to_datetime(stated.time.time());
            self.observed.conflicts.push(Conflict::ClockChange { written, stated: pin.clone() });
        }
        pin
    }

    /// Notes the clock that a stop is read on, for comparing with that of its position.
    pub(super) fn note_clock(
        &mut self,
        stop: Option<&'a Stop>,
        day: &Day,
        time: Option<(Stated<'_>, &Moment)>,
    ) {
        let catalogue = self.context.catalogue;
        let is_placed =
            |stop: &&Stop| catalogue.stated_position(stop).is_some() || catalogue.airport(stop).is_some();
        let Some(stop) = stop.filter(is_placed) else { return };
        let clock = match (time, self.given_frame(day, Some(stop))) {
            (Some((stated, moment)), _) if stated.time.offset().is_some() => {
                ClockAt { stop, moment: moment.clone(), offset_at: Some(stated.span) }
            }
            (_, Frame::Floating) => return,
            (Some((_, moment)), Frame::Zone(_)) if moment.zone().is_some() => {
                ClockAt { stop, moment: moment.clone(), offset_at: None }
            }
            (_, frame) => {
                ClockAt { stop, moment: frame.resolve(day.date.at(12, 0, 0, 0), None), offset_at: None }
            }
        };
        self.observed.clocks.push(clock);
    }

    /// Whether an item's first time has a date that cannot be its day's.
    fn is_misdated(
        &self,
        subject: Subject<'a>,
        stated: Stated<'_>,
        moment: &Moment,
        end: Option<Stated<'_>>,
    ) -> bool {
        let day = self.context.day;
        if stated.time.date().is_none() || day.is_unknown(Key::Date) || self.follows_on_today(moment) {
            return false;
        }
        let is_end = stated.is_end_of(subject);
        let is_route = subject.leg().is_some();
        let dur = self.context.catalogue.dur(subject);
        let length = dur.and_then(|dur| dur.max.or(dur.min)).map_or(SignedDuration::ZERO, Hours::duration);

        // The day runs from midnight to the next dawn, and further where the clock or a journey leaves doubt.
        let mut day_start = DateTime::from(day.date);
        let mut day_end = day_after(day.date).to_datetime(DAWN);
        let has_only_an_offset = stated.time.offset().is_some() && moment.zone().is_none();
        if has_only_an_offset {
            day_start = day_start.saturating_sub(WIDEST_OFFSET);
            day_end = day_end.saturating_add(WIDEST_OFFSET);
        }
        if self.progress.has_open_journey || (is_route && is_end) {
            day_start = day_start.saturating_sub(ONE_DAY);
            day_end = day_end.saturating_add(2 * ONE_DAY + length);
        }

        let local = moment.local();
        if local >= day_end {
            // A stop that only says when to leave may be a stay of any length.
            let is_end_of_a_stay = is_end && subject.stop().is_some();
            return !is_end_of_a_stay;
        }
        if is_end {
            return local < day_start;
        }
        let starts_the_day_before = day_after(local.date()) == day.date;
        let ends_in_the_day = match end.map(|end| (end.time.date(), end.time.time())) {
            Some((Some(date), _)) => date >= day_start.date(),
            Some((None, time)) => starts_the_day_before && time <= local.time(),
            None => starts_the_day_before && is_route && local.time() >= EVENING,
        };
        local.saturating_add(length) < day_start && !ends_in_the_day
    }

    /// Whether this time comes soon after what the day has listed so far.
    fn follows_on_today(&self, moment: &Moment) -> bool {
        let clock = self.progress.clock.as_ref().filter(|clock| clock.is_todays);
        clock.and_then(|clock| moment.since(&clock.now)).is_some_and(|pause| pause.abs() <= LONGEST_PAUSE)
    }

    /// Whether the day cannot be meant to run on to this date, as it might into a date that no day has.
    fn cannot_reach_into(&self, date: Date) -> bool {
        let today = self.context.day.date;
        let next = self.context.catalogue.trip.days.get(self.context.listed_at.0 + 1);
        let belongs_to_a_later_day = match next {
            Some(next) => date >= next.date,
            None => date > day_after(today),
        };
        date < today || belongs_to_a_later_day
    }
}
