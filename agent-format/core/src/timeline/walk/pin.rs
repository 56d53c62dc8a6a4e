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
        let has_place = match entry.subject.leg() {
            Some(leg) if stated.field == Key::Dep => leg.from.is_some(),
            Some(leg) => leg.to.is_some(),
            None => true,
        };
        // What follows a date that is wrong has no clock to be held to.
        if !is_first && self.progress.clock.is_none() {
            return;
        }
        if let (true, Some(clock)) = (has_place, self.progress.clock.take()) {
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
        if stated.time.date().is_none() || day.is_unknown(Key::Date) {
            return false;
        }
        let pause = self
            .progress
            .clock
            .as_ref()
            .filter(|clock| clock.is_todays)
            .and_then(|clock| moment.since(&clock.now));
        if pause.is_some_and(|pause| pause.abs() <= LONGEST_PAUSE) {
            return false;
        }
        let is_end = (stated.field == Key::Arr) == subject.leg().is_some();
        let dur = self.context.catalogue.dur(subject);
        let length = dur.and_then(|dur| dur.max.or(dur.min)).map_or(SignedDuration::ZERO, Hours::duration);
        let mut early = if stated.time.offset().is_some() && moment.zone().is_none() {
            WIDEST_OFFSET
        } else {
            SignedDuration::ZERO
        };
        let mut late = early;
        if self.progress.has_open_journey || (is_end && subject.leg().is_some()) {
            early += ONE_DAY;
            late += 2 * ONE_DAY + length;
        }
        let local = moment.local();
        if local >= day_after(day.date).to_datetime(DAWN).saturating_add(late) {
            // A stop that only says when to leave may be a stay of any length.
            return !(is_end && subject.stop().is_some());
        }
        let midnight = DateTime::from(day.date).saturating_sub(early);
        let is_eve = day_after(local.date()) == day.date;
        let lasts_into_the_day = match end.map(|end| end.time) {
            _ if is_end => false,
            Some(end) => {
                end.date().map_or(is_eve && end.time() <= local.time(), |date| date >= midnight.date())
            }
            None => is_eve && subject.leg().is_some() && local.time() >= EVENING,
        };
        local.saturating_add(if is_end { SignedDuration::ZERO } else { length }) < midnight
            && !lasts_into_the_day
    }

    /// Whether the day cannot be meant to run on to this date, as it might into a date that no day has.
    fn cannot_reach_into(&self, date: Date) -> bool {
        let today = self.context.day.date;
        let next = self.context.catalogue.trip.days.get(self.context.listed_at.0 + 1);
        date < today || next.map_or(date > day_after(today), |next| date >= next.date)
    }
}
