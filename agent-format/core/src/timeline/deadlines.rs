//! The moments by which something must be done.

use std::collections::HashMap;

use jiff::civil::Date;

use super::moment::Frame;
use super::{Moment, Subject, Timeline};
use crate::model::{Day, StatedTime, Status};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lapse {
    /// After it, the booking cannot be cancelled.
    Cancel,
    /// After it, the supplier lets the booking go.
    Hold,
    /// A task is due.
    Due,
}

impl Lapse {
    /// The name of the field that gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cancel => "cancel_by",
            Self::Hold => "held_until",
            Self::Due => "due",
        }
    }
}

#[derive(Clone)]
pub struct Deadline<'a> {
    pub lapse: Lapse,
    /// A bare clock time has been given the date on which its item is first listed.
    pub at: StatedTime,
    /// `None` if it has no date even so.
    pub moment: Option<Moment>,
    pub subject: Subject<'a>,
}

/// A time, on `date` unless it has its own.
pub fn dated(time: &StatedTime, date: Option<Date>) -> StatedTime {
    let on = |date: Date| StatedTime::dated(date.to_datetime(time.time()), None);
    date.filter(|_| time.date().is_none()).and_then(on).unwrap_or_else(|| time.clone())
}

fn times<'a>(subject: Subject<'a>) -> Vec<(Lapse, &'a StatedTime)> {
    let of_bookings =
        subject.bookings().flat_map(|it| [(Lapse::Cancel, &it.cancel_by), (Lapse::Hold, &it.held_until)]);
    let task = subject.stop().filter(|stop| stop.status != Some(Status::Done));
    let given = of_bookings.chain(task.map(|stop| (Lapse::Due, &stop.due)));
    let mut all: Vec<_> = given.filter_map(|(lapse, at)| Some((lapse, at.as_ref()?))).collect();
    all.dedup();
    all
}

impl<'a> Timeline<'a> {
    /// The day that first lists each stop and route.
    #[doc(hidden)]
    pub fn first_days(&self) -> HashMap<(bool, &'a str), &'a Day> {
        let mut days = HashMap::new();
        for (day, entry) in self.entries() {
            entry
                .with_options()
                .filter_map(|it| it.subject.key())
                .for_each(|key| _ = days.entry(key).or_insert(day.day));
        }
        days
    }

    /// The deadlines of all that is not called off, earliest first.
    #[doc(hidden)]
    pub fn deadlines(&self) -> Vec<Deadline<'a>> {
        let open = self.catalogue.definitions().filter(|subject| !subject.is_called_off());
        let given: Vec<_> =
            open.flat_map(|subject| times(subject).into_iter().map(move |time| (subject, time))).collect();
        let days = if given.is_empty() { HashMap::new() } else { self.first_days() };
        let deadline = |(subject, (lapse, time)): (Subject<'a>, (Lapse, &StatedTime))| {
            let day = subject.key().and_then(|key| days.get(&key).copied());
            let at = dated(time, day.map(|day| day.date));
            let place = subject.stop().or(subject.leg().and_then(|leg| leg.from));
            let frame = day.or(self.trip.days.first()).map(|day| Frame::of(self.trip, day, place));
            let moment = frame.zip(at.date()).map(|(frame, date)| frame.stated(&at, date, false, None));
            Deadline { lapse, at, moment, subject }
        };
        let mut deadlines: Vec<_> = given.into_iter().map(deadline).collect();
        deadlines.sort_by_key(|deadline| (deadline.at.date(), deadline.at.time()));
        deadlines
    }
}
