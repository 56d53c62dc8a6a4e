//! What the walk through the days finds that cannot hold. The schedule rules put it into words.

use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::{Leg, Moment, Subject};
use crate::diagnostic::Span;
use crate::model::{Day, Key};

/// A stated time, resolved.
#[derive(Clone, Debug)]
pub(crate) struct Pin<'a> {
    pub(crate) subject: Subject<'a>,
    /// `dep` or `arr`.
    pub(crate) field: Key,
    pub(crate) moment: Moment,
}

impl Pin<'_> {
    pub(crate) fn span(&self) -> Span {
        self.subject.record().map(|record| record.locate(self.field)).unwrap_or_default()
    }

    /// `leave` or `arrive`.
    pub(crate) fn verb(&self) -> &'static str {
        if self.field == Key::Dep { "leave" } else { "arrive" }
    }
}

/// Something that takes time between two stated times.
#[derive(Debug)]
pub(crate) struct Step<'a> {
    pub(crate) subject: Subject<'a>,
    pub(crate) length: SignedDuration,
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
    },
    Missed {
        previous: Pin<'a>,
        steps: Vec<Step<'a>>,
        earliest: Moment,
        stated: Pin<'a>,
    },
    /// The time from `dep` to `arr` is far from `dur`.
    Mismatch {
        leg: Leg<'a>,
        dep: Moment,
        arr: Moment,
        length: SignedDuration,
    },
    SuspectOvernight {
        leg: Leg<'a>,
        dep: Moment,
        arr: Moment,
        length: SignedDuration,
    },
    /// `written` is a local time that daylight saving skips or repeats.
    ClockChange {
        written: DateTime,
        stated: Pin<'a>,
    },
}
