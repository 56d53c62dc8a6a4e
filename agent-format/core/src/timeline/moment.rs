//! A point in time, with the clock that it is read on.

use std::fmt;

use jiff::civil::{Date, DateTime};
use jiff::tz::{AmbiguousOffset, Offset};
use jiff::{SignedDuration, Timestamp};

use crate::model::record::Record;
use crate::model::{Day, Itinerary, Key, StatedTime, Stop, Zone, offset_text};

/// The clock of a place.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Frame {
    Zone(Zone),
    Offset(Offset),
    /// No zone is known. Such times can be compared with each other, and with no others.
    Floating,
}

impl Frame {
    /// A stop's zone is its own, else its day's, else the itinerary's. One that has an error is unknown.
    pub(super) fn of(trip: &Itinerary, day: &Day, stop: Option<&Stop>) -> Self {
        let own = stop.map(|stop| (&stop.tz, stop.is_unknown(Key::Tz)));
        let mut levels = own.into_iter().chain([(&day.tz, day.is_unknown(Key::Tz)), (&trip.tz, false)]);
        levels
            .find(|(zone, is_unknown)| zone.is_some() || *is_unknown)
            .and_then(|(zone, _)| zone.clone())
            .map_or(Self::Floating, Self::Zone)
    }

    /// The moment at which this clock shows `local`. Of two, the first that is not before `not_before`.
    pub(super) fn resolve(&self, local: DateTime, not_before: Option<&Moment>) -> Moment {
        let at = |offset: Offset, leeway: SignedDuration| {
            let instant = offset.to_timestamp(local).unwrap_or(Timestamp::MAX);
            Moment { instant, frame: self.clone(), is_stated: true, leeway }
        };
        let offsets = match self {
            Self::Zone(zone) => zone.rules().to_ambiguous_timestamp(local).offset(),
            Self::Offset(offset) => AmbiguousOffset::Unambiguous { offset: *offset },
            Self::Floating => AmbiguousOffset::Unambiguous { offset: Offset::UTC },
        };
        match offsets {
            AmbiguousOffset::Unambiguous { offset } => at(offset, SignedDuration::ZERO),
            AmbiguousOffset::Gap { before, after } => at(before, after.duration_since(before)),
            AmbiguousOffset::Fold { before, after } => {
                let first = at(before, before.duration_since(after));
                if not_before.is_some_and(|limit| first.instant < limit.instant) {
                    at(after, first.leeway)
                } else {
                    first
                }
            }
        }
    }

    /// A stated time, on `date` unless it has its own. `is_own_zone` says that the zone is the stop's own, and so
    /// outranks an offset in how the time is shown.
    pub(super) fn stated(
        &self,
        time: &StatedTime,
        date: Date,
        is_own_zone: bool,
        not_before: Option<&Moment>,
    ) -> Moment {
        let local = time.date().unwrap_or(date).to_datetime(time.time());
        let Some(offset) = time.offset() else { return self.resolve(local, not_before) };
        let fixed = Self::Offset(offset).resolve(local, None);
        let is_utc = time.as_str().ends_with('Z');
        match fixed.seen_from(self) {
            Some(zoned)
                if matches!(self, Self::Zone(_))
                    && (is_own_zone || is_utc || zoned.offset() == Some(offset)) =>
            {
                zoned
            }
            _ => fixed,
        }
    }
}

/// A point in time as a traveller's clock shows it. It is displayed in RFC 3339, without an offset if no zone
/// is known.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    /// A floating time is held as if it were in UTC.
    instant: Timestamp,
    pub(super) frame: Frame,
    is_stated: bool,
    /// By how much a clock change leaves it in doubt.
    pub(super) leeway: SignedDuration,
}

impl Moment {
    /// An inferred moment.
    pub(crate) fn at(instant: Timestamp, zone: Zone) -> Self {
        Self { instant, frame: Frame::Zone(zone), is_stated: false, leeway: SignedDuration::ZERO }
    }

    /// The date and time on the local clock.
    pub fn local(&self) -> DateTime {
        self.offset().unwrap_or(Offset::UTC).to_datetime(self.instant)
    }

    /// The instant, unless the time floats because no zone is known.
    pub fn instant(&self) -> Option<Timestamp> {
        (self.frame != Frame::Floating).then_some(self.instant)
    }

    /// The local clock's offset from UTC, unless the time floats.
    pub fn offset(&self) -> Option<Offset> {
        match &self.frame {
            Frame::Zone(zone) => Some(zone.rules().to_offset(self.instant)),
            Frame::Offset(offset) => Some(*offset),
            Frame::Floating => None,
        }
    }

    /// The local zone, where more than an offset is known.
    pub fn zone(&self) -> Option<&Zone> {
        if let Frame::Zone(zone) = &self.frame { Some(zone) } else { None }
    }

    /// Whether the file states this time. If not, it is the earliest possible one.
    pub fn is_stated(&self) -> bool {
        self.is_stated
    }

    /// The time from `earlier` to this, unless just one of the two floats.
    pub fn since(&self, earlier: &Self) -> Option<SignedDuration> {
        (self.instant().is_some() == earlier.instant().is_some())
            .then(|| self.instant.duration_since(earlier.instant))
    }

    /// Whether it is given in UTC with no zone, which says nothing about the local hour.
    #[doc(hidden)]
    pub fn is_only_utc(&self) -> bool {
        self.frame == Frame::Offset(Offset::UTC)
    }

    /// For putting moments in order. A floating one counts as UTC.
    #[doc(hidden)]
    pub fn rank(&self) -> Timestamp {
        self.instant
    }

    /// An inferred moment.
    #[doc(hidden)]
    pub fn plus(&self, length: SignedDuration) -> Self {
        let instant = self.instant.saturating_add(length).unwrap_or(self.instant);
        Self { instant, is_stated: false, ..self.clone() }
    }

    pub(super) fn seen_from(&self, frame: &Frame) -> Option<Self> {
        ((*frame == Frame::Floating) == (self.frame == Frame::Floating))
            .then(|| Self { frame: frame.clone(), ..self.clone() })
    }

    /// Whether it comes first on every reading of a clock change.
    pub(super) fn is_surely_before(&self, other: &Self) -> bool {
        other.since(self).is_some_and(|gap| gap > self.leeway + other.leeway)
    }

    /// `09:30`.
    #[doc(hidden)]
    pub fn clock(&self) -> String {
        self.local().strftime("%H:%M").to_string()
    }

    /// `09:30`, with the date if that is not `date`.
    #[doc(hidden)]
    pub fn clock_on(&self, date: Date) -> String {
        self.local()
            .strftime(if self.local().date() == date { "%H:%M" } else { "%H:%M on %-d %b" })
            .to_string()
    }

    /// ` (Europe/Lisbon)`, for a message in which the zone is not obvious.
    pub(crate) fn zone_unless(&self, is_obvious: bool) -> String {
        match self.zone_name() {
            Some(zone) if !is_obvious => format!(" ({zone})"),
            _ => String::new(),
        }
    }

    /// `Europe/Lisbon` or `UTC+01:00`.
    #[doc(hidden)]
    pub fn zone_name(&self) -> Option<String> {
        match &self.frame {
            Frame::Zone(zone) => Some(zone.to_string()),
            Frame::Offset(offset) if offset.is_zero() => Some("UTC".to_owned()),
            Frame::Offset(offset) => Some(format!("UTC{}", offset_text(*offset))),
            Frame::Floating => None,
        }
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.offset() {
            Some(offset) => self.instant.display_with_offset(offset).fmt(f),
            None => self.local().fmt(f),
        }
    }
}
