//! An event, whichever kind of calendar it came from.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

use oitin_core::diagnostic::Span;
use oitin_core::model::{Itinerary, Mode, StatedTime, Stop, Zone};
use oitin_core::read::Version;

/// When an event starts or ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct When {
    pub(crate) local: DateTime,
    /// `None` for a floating time or a date.
    pub(crate) offset: Option<Offset>,
    pub(crate) zone: Option<Zone>,
    pub(crate) is_date: bool,
    /// Whether it is in UTC for want of the local clock.
    pub(crate) is_bare_utc: bool,
    /// Whether its offset is that of a clock that the supplier printed, which no table overrules.
    pub(crate) is_printed: bool,
}

impl When {
    pub(crate) fn date(date: Date) -> Self {
        Self { local: date.into(), is_date: true, ..Self::default() }
    }

    pub(crate) fn utc(local: DateTime) -> Self {
        Self { local, offset: Some(Offset::UTC), is_bare_utc: true, ..Self::default() }
    }

    pub(crate) fn instant(&self) -> Option<jiff::Timestamp> {
        self.offset?.to_timestamp(self.local).ok()
    }

    /// The same instant on another clock.
    pub(crate) fn with_offset(&self, offset: Offset) -> Option<Self> {
        Some(Self { local: offset.to_datetime(self.instant()?), offset: Some(offset), ..Self::default() })
    }

    pub(crate) fn in_zone(&self, zone: &Zone) -> Option<Self> {
        Some(Self { zone: Some(zone.clone()), ..self.with_offset(zone.rules().to_offset(self.instant()?))? })
    }

    /// This wall clock in a zone. A time that the clocks skip takes the offset from before the gap.
    pub(crate) fn wall_clock(local: DateTime, zone: &Zone) -> Option<Self> {
        let instant = zone.rules().to_timestamp(local).ok()?;
        Self::utc(Offset::UTC.to_datetime(instant)).in_zone(zone)
    }

    /// For putting times in order. One with no offset counts as UTC.
    pub(crate) fn rank(&self) -> DateTime {
        self.instant().map_or(self.local, |instant| Offset::UTC.to_datetime(instant))
    }

    /// As the end of an event. That of an all-day event is the day after its last.
    pub(crate) fn last_moment(&self) -> DateTime {
        self.local.saturating_sub(jiff::SignedDuration::from_secs(i64::from(self.local.time() == Time::MIN)))
    }

    pub(crate) fn stated(&self) -> Option<StatedTime> {
        if !self.is_date { StatedTime::dated(self.local, self.offset) } else { None }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Role {
    #[default]
    Visit,
    /// It spans a whole trip, and names it.
    Trip,
    Journey(Mode, [String; 2]),
    CheckIn,
    CheckOut,
    /// All the nights of a stay, as one event.
    Stay,
    /// The untimed part of a day, in a calendar of our own.
    Day,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Event {
    pub(crate) uid: Option<String>,
    pub(crate) role: Role,
    pub(crate) start: When,
    pub(crate) end: Option<When>,
    /// Of two copies, the one with the higher number is kept.
    pub(crate) sequence: u64,
    /// When it was last changed, which decides between copies with one number.
    pub(crate) modified: Option<jiff::Timestamp>,
    pub(crate) trip_id: Option<String>,
    /// Its title, place, text and booking. For a journey, the address and coordinates are those of its start.
    pub(crate) details: Stop,
    /// The position of a journey's end.
    pub(crate) destination: Option<oitin_core::model::Coord>,
    /// The address of a journey's end.
    pub(crate) destination_addr: Option<String>,
    /// Whether its end may have been given the date of its start by mistake.
    pub(crate) may_lack_next_day: bool,
    /// Whether its times are only our own estimates.
    pub(crate) is_estimated: bool,
    /// What an event of our own calendar shows, with its marks of privacy.
    pub(crate) own: Option<Own>,
}

/// The stops, routes and items that an event of ours carries.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Own {
    pub(crate) data: Itinerary,
    /// For each item of its day, the start of the event that it comes after.
    pub(crate) after: Vec<Option<StatedTime>>,
}

impl Event {
    pub(crate) fn span(&self) -> Span {
        self.details.span()
    }

    pub(crate) fn version(&self) -> Version {
        Version { sequence: self.sequence, modified: self.modified }
    }
}

/// The id of one date of a series, whichever clock that date is given on.
pub(super) fn instance_uid(series: &str, start: &When) -> String {
    format!("{series}#{}", start.rank())
}

/// Events, and what is said of them all.
#[derive(Default)]
pub(crate) struct Calendar {
    pub(crate) header: Itinerary,
    pub(crate) events: Vec<Event>,
    /// The events of schema.org reservations, one for each passenger and each message.
    pub(crate) reservations: Vec<Event>,
    /// The zone in which its owner looks at it.
    pub(crate) shown_in: Option<Zone>,
}
