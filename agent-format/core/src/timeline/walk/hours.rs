//! Holding a visit against a stop's hours. A time that is not stated waits until the place opens.

use std::ops::Range;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, time};

use super::pin::Stated;
use super::walker::Walker;
use crate::model::record::Record;
use crate::model::{Category, Item, Key, Status, Stop};
use crate::timeline::clock::{Clock, DAWN, day_after};
use crate::timeline::conflict::{Closed, Conflict, Miss, Pin};

use crate::timeline::moment::{Frame, Moment};
use crate::timeline::{Entry, Subject};

/// People come this early to be first in the queue.
const QUEUEING: SignedDuration = SignedDuration::from_mins(30);
/// A visit can be hurried by this much.
const HURRY: SignedDuration = SignedDuration::from_mins(15);
/// Those who have a table may finish after the doors have shut.
const LAST_ORDERS: SignedDuration = SignedDuration::from_mins(45);
/// What opens before this in the small hours belongs to the evening before.
const LAST_CALL: Time = time(4, 0, 0, 0);

impl<'a> Walker<'a, '_> {
    /// `entry` has its start only if that is stated.
    pub(super) fn enter(
        &mut self,
        stop: &'a Stop,
        entry: &Entry<'a>,
        dep: Option<Stated<'_>>,
        frame: &Frame,
    ) {
        let day = self.context.day;
        let is_exempt = stop.is_accommodation()
            || stop.status == Some(Status::Done)
            || self.context.catalogue.intent(stop).is_from_outside;
        // A time that is only known in UTC says nothing about the local hour.
        let is_utc = *frame == Frame::Offset(jiff::tz::Offset::UTC);
        if stop.hours.is_none() || is_exempt || is_utc || day.is_unknown(Key::Date) {
            return;
        }
        let now = self.progress.clock.as_ref().and_then(|clock| clock.now.seen_from(frame));
        let start = entry.start.clone().or(now.filter(|now| now.local().date() >= day.date));
        let date = start.as_ref().map_or(day.date, |start| self.opening_date(start.local()));
        let Some(open) =
            self.context.catalogue.local_hours(day, stop).and_then(|hours| hours.open_around(date))
        else {
            return;
        };

        let length = self.context.catalogue.shortest(entry.subject).unwrap_or_default();
        let from = start.as_ref().map_or(date.into(), Moment::local);
        let stated_end =
            dep.map(|dep| self.resolve(dep, self.date_for(dep, frame), Some(stop), frame).local());
        let overrun =
            if matches!(stop.cat, Some(Category::Food | Category::Drink)) { LAST_ORDERS } else { HURRY };
        let visit = Visit { date, from, length, stated_end, overrun };
        let verdict =
            if entry.start.is_some() { visit.at_stated_time(&open) } else { visit.when_possible(&open) };
        match verdict {
            Ok(begins) if begins > from => {
                self.wait_until(stop, frame.resolve(begins, None), start.is_some())
            }
            Ok(_) => {}
            // Early tours and late events are sold for times outside the public hours.
            Err(miss) if miss != Miss::AllDay && entry.start.is_some() && Subject::Stop(stop).is_booked() => {
            }
            Err(miss) => {
                let is_option = matches!(day.items[self.context.listed_at.1], Item::Flex(_));
                let end = stated_end.or(length.is_positive().then(|| from.saturating_add(length)));
                let closed = Closed { stop, item: entry.item, day, is_option, date, start, end, miss };
                self.observed.conflicts.push(Conflict::Closed(closed));
            }
        }
    }

    /// The date whose hours count at this time. The small hours belong to the evening before.
    fn opening_date(&self, local: DateTime) -> Date {
        let today = self.context.day.date;
        let is_tonight = local.date() == day_after(today) && local.time() < DAWN;
        if is_tonight && self.progress.arrived_overnight != Some(local.date()) { today } else { local.date() }
    }

    fn wait_until(&mut self, stop: &'a Stop, opens: Moment, has_clock: bool) {
        let subject = Subject::Stop(stop);
        match &mut self.progress.clock {
            Some(clock) if has_clock => clock.wait(subject, opens.since(&clock.now).unwrap_or_default()),
            _ => {
                let pin = Pin { subject, field: Key::Hours, span: stop.locate(Key::Hours), moment: opens };
                let mut clock = Clock::pinned(pin);
                clock.is_estimate = false;
                self.progress.clock = Some(clock);
            }
        }
    }
}

struct Visit {
    date: Date,
    /// The stated start, or else the earliest.
    from: DateTime,
    length: SignedDuration,
    stated_end: Option<DateTime>,
    overrun: SignedDuration,
}

impl Visit {
    fn at_stated_time(&self, open: &[Range<DateTime>]) -> Result<DateTime, Miss> {
        let end = self.stated_end.unwrap_or(self.from.saturating_add(self.length));
        let admits = |span: &&Range<DateTime>| {
            span.start.saturating_sub(QUEUEING) <= self.from && self.from < span.end
        };
        if let Some(span) = open.iter().rfind(admits) {
            let is_in_time = end <= span.end.saturating_add(self.overrun);
            return if is_in_time { Ok(self.from) } else { Err(Miss::CutShort { until: span.end }) };
        }
        let todays = of_the_day(open, self.date);
        match todays.iter().find(|span| span.start > self.from) {
            Some(next) => Err(Miss::Early { is_over_first: end <= next.start }),
            None if todays.is_empty() => Err(Miss::AllDay),
            None => Err(Miss::Late),
        }
    }

    /// The earliest start.
    fn when_possible(&self, open: &[Range<DateTime>]) -> Result<DateTime, Miss> {
        let todays = of_the_day(open, self.date);
        let left: Vec<Range<DateTime>> = todays
            .iter()
            .filter(|span| span.end > self.from)
            .map(|span| span.start.max(self.from)..span.end)
            .collect();
        let (Some(first), Some(last)) = (left.first(), left.last()) else {
            return Err(if todays.is_empty() { Miss::AllDay } else { Miss::Late });
        };
        if self.stated_end.is_some_and(|end| end > last.end.saturating_add(self.overrun)) {
            return Err(Miss::CutShort { until: last.end });
        }
        let room = |span: &Range<DateTime>| span.end.duration_since(span.start);
        let needed = self.length - self.overrun.min(self.length / 2);
        match left.iter().find(|span| room(span) >= needed) {
            Some(span) => Ok(span.start),
            // The visit can go on after a break for lunch.
            None if left.iter().map(room).sum::<SignedDuration>() >= needed => Ok(first.start),
            None => Err(Miss::CutShort { until: last.end }),
        }
    }
}

/// The stretches that a traveller would call this date's: not the end of last night's, and not tomorrow's.
pub(crate) fn of_the_day(open: &[Range<DateTime>], date: Date) -> Vec<Range<DateTime>> {
    let tomorrow = day_after(date);
    let is_of_the_day = |span: &&Range<DateTime>| match span.start.date() {
        start if start < date => span.end > date.at(9, 0, 0, 0),
        start if start == date => true,
        // What begins at midnight sharp is the rest of a night that a day off has cancelled.
        _ if span.start == DateTime::from(tomorrow) => false,
        _ => span.start < tomorrow.to_datetime(LAST_CALL) && span.end < tomorrow.at(12, 0, 0, 0),
    };
    open.iter().filter(is_of_the_day).cloned().collect()
}
