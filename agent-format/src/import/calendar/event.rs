//! An event, whichever kind of calendar it came from.

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

use crate::diagnostic::Span;
use crate::model::{Itinerary, Mode, StatedTime, Stop, Zone};

/// When an event starts or ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::import) struct When {
    pub(in crate::import) local: DateTime,
    /// `None` for a floating time or a date.
    pub(in crate::import) offset: Option<Offset>,
    pub(in crate::import) zone: Option<Zone>,
    pub(in crate::import) is_date: bool,
    /// Whether it is in UTC for want of the local clock.
    pub(in crate::import) is_bare_utc: bool,
    /// Whether its offset is that of a clock that the supplier printed, which no table overrules.
    pub(in crate::import) is_printed: bool,
}

impl When {
    pub(in crate::import) fn date(date: Date) -> Self {
        Self { local: date.into(), is_date: true, ..Self::default() }
    }

    pub(in crate::import) fn utc(local: DateTime) -> Self {
        Self { local, offset: Some(Offset::UTC), is_bare_utc: true, ..Self::default() }
    }

    pub(in crate::import) fn instant(&self) -> Option<jiff::Timestamp> {
        self.offset?.to_timestamp(self.local).ok()
    }

    /// The same instant on another clock.
    pub(in crate::import) fn with_offset(&self, offset: Offset) -> Option<Self> {
        Some(Self { local: offset.to_datetime(self.instant()?), offset: Some(offset), ..Self::default() })
    }

    pub(in crate::import) fn in_zone(&self, zone: &Zone) -> Option<Self> {
        Some(Self { zone: Some(zone.clone()), ..self.with_offset(zone.rules().to_offset(self.instant()?))? })
    }

    /// This wall clock in a zone. A time that the clocks skip takes the offset from before the gap.
    pub(in crate::import) fn wall_clock(local: DateTime, zone: &Zone) -> Option<Self> {
        let instant = zone.rules().to_timestamp(local).ok()?;
        Self::utc(Offset::UTC.to_datetime(instant)).in_zone(zone)
    }

    /// For putting times in order. One with no offset counts as UTC.
    pub(in crate::import) fn rank(&self) -> DateTime {
        self.instant().map_or(self.local, |instant| Offset::UTC.to_datetime(instant))
    }

    pub(in crate::import) fn stated(&self) -> Option<StatedTime> {
        if !self.is_date { StatedTime::dated(self.local, self.offset) } else { None }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::import) enum Role {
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
pub(in crate::import) struct Event {
    pub(in crate::import) uid: Option<String>,
    pub(in crate::import) role: Role,
    pub(in crate::import) start: When,
    pub(in crate::import) end: Option<When>,
    /// Of two copies, the one with the higher rank is kept.
    pub(in crate::import) rank: i64,
    /// When it was last changed, which decides between copies of one rank.
    pub(in crate::import) modified: Option<jiff::Timestamp>,
    pub(in crate::import) trip_id: Option<String>,
    /// Its title, place, text and booking. For a journey, the address and coordinates are those of its start.
    pub(in crate::import) details: Stop,
    /// The position of a journey's end.
    pub(in crate::import) destination: Option<crate::model::Coord>,
    /// The address of a journey's end.
    pub(in crate::import) destination_addr: Option<String>,
    /// Whether its end may have been given the date of its start by mistake.
    pub(in crate::import) may_lack_next_day: bool,
    /// Whether its times are only our own estimates.
    pub(in crate::import) is_estimated: bool,
    /// What an event of our own calendar shows, with its marks of privacy.
    pub(in crate::import) own: Option<Own>,
}

/// The stops, routes and items that an event of ours carries.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::import) struct Own {
    pub(in crate::import) data: Itinerary,
    /// For each item of its day, the start of the event that it comes after.
    pub(in crate::import) after: Vec<Option<StatedTime>>,
}

impl Event {
    pub(in crate::import) fn span(&self) -> Span {
        self.details.span()
    }
}

/// The id of one date of a series, whichever clock that date is given on.
pub(super) fn instance_uid(series: &str, start: &When) -> String {
    format!("{series}#{}", start.rank())
}

/// Events, and what is said of them all.
#[derive(Default)]
pub(in crate::import) struct Calendar {
    pub(in crate::import) header: Itinerary,
    pub(in crate::import) events: Vec<Event>,
    /// The zone in which its owner looks at it.
    pub(in crate::import) shown_in: Option<Zone>,
}
