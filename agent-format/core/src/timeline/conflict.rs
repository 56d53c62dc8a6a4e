//! What the walk through the days finds that cannot hold. The schedule rules put it into words.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};

use super::party::Party;
use super::{Leg, Moment, Subject};
use crate::diagnostic::Span;
use crate::diagnostic::wording::shortened;
use crate::model::{Day, Item, Key, Route, Stop};

/// A stated time, resolved.
#[derive(Clone, Debug)]
pub(crate) struct Pin<'a> {
    pub(crate) subject: Subject<'a>,
    /// `dep` or `arr`, or `hours` for the moment at which a stop opens.
    pub(crate) field: Key,
    pub(crate) span: Span,
    pub(crate) moment: Moment,
}

impl Pin<'_> {
    /// `leave 09:30`, with the date if that is not `date`.
    pub(crate) fn describe(&self, date: Date) -> String {
        let time = self.moment.clock_on(date);
        match (self.field, self.subject.stop()) {
            (Key::Hours, Some(stop)) => format!("{} opens {time}", shortened(&stop.name)),
            (Key::Dep, _) => format!("leave {time}"),
            _ => format!("arrive {time}"),
        }
    }
}

/// Something that takes time between two stated times.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step<'a> {
    pub(crate) subject: Subject<'a>,
    pub(crate) length: SignedDuration,
    /// Whether this is the wait for a stop to open.
    pub(crate) is_wait: bool,
}

/// The steps since a stated time: the first few, and a sum for the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Steps<'a> {
    pub(crate) first: Vec<Step<'a>>,
    pub(crate) more: usize,
    pub(crate) more_length: SignedDuration,
}

impl<'a> Steps<'a> {
    /// As many as a message of a line or two can name.
    const MOST_NAMED: usize = 6;

    pub(super) fn push(&mut self, step: Step<'a>) {
        if self.first.len() < Self::MOST_NAMED {
            self.first.push(step);
        } else {
            self.more += 1;
            self.more_length = self.more_length.saturating_add(step.length);
        }
    }
}

/// Ground to cover that no duration allows for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hop<'a> {
    pub(crate) from: &'a Stop,
    pub(crate) to: &'a Stop,
    /// `None` for a jump.
    pub(crate) route: Option<&'a Route>,
    pub(crate) km: f64,
    /// The time that nothing could beat.
    pub(crate) certain: SignedDuration,
    /// The time that no real journey beats.
    pub(crate) likely: SignedDuration,
}

/// The hops since a stated time: the longest, and the sums of all.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hops<'a> {
    pub(crate) longest: Hop<'a>,
    pub(crate) certain: SignedDuration,
    pub(crate) likely: SignedDuration,
}

/// How a visit lies outside a stop's hours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Miss {
    AllDay,
    /// It starts before the doors open. True if it is also over by then.
    Early {
        is_over_first: bool,
    },
    Late,
    /// It starts in time, and has only so long until closing.
    CutShort {
        until: DateTime,
    },
}

#[derive(Debug)]
pub(crate) struct Closed<'a> {
    pub(crate) stop: &'a Stop,
    pub(crate) item: &'a Item,
    pub(crate) day: &'a Day,
    pub(crate) is_option: bool,
    /// The date whose hours count.
    pub(crate) date: Date,
    /// The stated start, or else the earliest.
    pub(crate) start: Option<Moment>,
    /// The stated end, or else the earliest.
    pub(crate) end: Option<DateTime>,
    pub(crate) miss: Miss,
}

/// The clock that a stop with a position is read on.
#[derive(Debug)]
pub(crate) struct ClockAt<'a> {
    pub(crate) stop: &'a Stop,
    pub(crate) moment: Moment,
    /// Where a time gives the offset itself, that time.
    pub(crate) offset_at: Option<Span>,
}

#[derive(Debug)]
pub(crate) enum Conflict<'a> {
    DayOrder {
        previous: &'a Day,
        day: &'a Day,
    },
    Backwards {
        previous: Pin<'a>,
        stated: Pin<'a>,
        party: Party,
    },
    Missed {
        previous: Pin<'a>,
        steps: Steps<'a>,
        earliest: Moment,
        stated: Pin<'a>,
        party: Party,
    },
    /// The time to spare before a stated time is too little for the ground to cover.
    TooFar {
        previous: Pin<'a>,
        hops: Hops<'a>,
        spare: SignedDuration,
        stated: Pin<'a>,
        party: Party,
    },
    /// A date-time that is not of the day that lists it.
    WrongDate {
        day: &'a Day,
        stated: Pin<'a>,
        is_certain: bool,
    },
    Closed(Closed<'a>),
    /// A route on the ground whose ends keep different clocks.
    ZoneChange {
        leg: Leg<'a>,
        origin: Moment,
        destination: Moment,
    },
    /// The time from `dep` to `arr` is far from `dur`.
    Mismatch {
        leg: Leg<'a>,
        dep: Pin<'a>,
        arr: Pin<'a>,
        length: SignedDuration,
    },
    SuspectOvernight {
        leg: Leg<'a>,
        dep: Pin<'a>,
        arr: Pin<'a>,
        length: SignedDuration,
    },
    /// `written` is a local time that daylight saving skips or repeats.
    ClockChange {
        written: DateTime,
        stated: Pin<'a>,
    },
}

impl Conflict<'_> {
    /// Whether it is a stated time that cannot be made.
    pub(super) fn is_lateness(&self) -> bool {
        matches!(self, Self::Backwards { .. } | Self::Missed { .. } | Self::TooFar { .. })
    }
}
