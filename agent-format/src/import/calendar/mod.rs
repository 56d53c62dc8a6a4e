//! Calendars: iCalendar files, and the JSON cache of TripIt's feed. Both become events, and the events a trip.

mod content;
mod ics;
mod plan;
mod schedule;
mod time_zones;
mod tripit;
mod trips;

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

use super::source::{At, Source};
use super::{Format, ReadOptions};
use crate::diagnostic::Span;
use crate::model::{Itinerary, Mode, StatedTime, Stop, Zone};

/// When an event starts or ends.
#[derive(Clone, Debug, Default, PartialEq)]
struct When {
    local: DateTime,
    /// `None` for a floating time or a date.
    offset: Option<Offset>,
    zone: Option<Zone>,
    is_date: bool,
    /// Whether it is in UTC for want of the local clock.
    is_bare_utc: bool,
}

impl When {
    fn date(date: Date) -> Self {
        Self { local: date.into(), is_date: true, ..Self::default() }
    }

    fn utc(local: DateTime) -> Self {
        Self { local, offset: Some(Offset::UTC), is_bare_utc: true, ..Self::default() }
    }

    fn instant(&self) -> Option<jiff::Timestamp> {
        self.offset?.to_timestamp(self.local).ok()
    }

    /// The same instant on another clock.
    fn with_offset(&self, offset: Offset) -> Option<Self> {
        Some(Self { local: offset.to_datetime(self.instant()?), offset: Some(offset), ..Self::default() })
    }

    fn in_zone(&self, zone: &Zone) -> Option<Self> {
        Some(Self { zone: Some(zone.clone()), ..self.with_offset(zone.rules().to_offset(self.instant()?))? })
    }

    fn stated(&self) -> Option<StatedTime> {
        StatedTime::dated(self.local, self.offset).filter(|_| !self.is_date)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
enum Role {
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
struct Event {
    uid: Option<String>,
    role: Role,
    start: When,
    end: Option<When>,
    /// Of two copies, the one with the higher rank is kept.
    rank: i64,
    trip_id: Option<String>,
    /// Its title, place, text and booking. For a journey, the address and coordinates are those of its start.
    details: Stop,
    /// The position of a journey's end.
    destination: Option<crate::model::Coord>,
    /// Whether its times are only our own estimates.
    is_estimated: bool,
}

impl Event {
    fn span(&self) -> Span {
        self.details.span()
    }
}

pub(super) fn from_ics(text: &str, source: &Source, options: &ReadOptions) -> Option<Itinerary> {
    let (header, events) = ics::read(text, source)?;
    assemble(header, events, Format::Ics, source, options)
}

pub(super) fn from_schedule(root: At<'_>, options: &ReadOptions) -> Option<Itinerary> {
    assemble(
        Itinerary::default(),
        schedule::read(root, options.age),
        Format::TravelSchedule,
        root.source,
        options,
    )
}

fn assemble(
    header: Itinerary,
    events: Vec<Event>,
    format: Format,
    source: &Source,
    options: &ReadOptions,
) -> Option<Itinerary> {
    let (trip, events) = trips::choose(
        trips::without_duplicates(events, source),
        options.trip.as_deref(),
        &header.name,
        source,
    )?;
    plan::build(header, trip, events, format, source)
}
