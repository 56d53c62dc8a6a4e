//! An event, whichever kind of calendar it came from.

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

use crate::diagnostic::Span;
use crate::model::{Itinerary, Mode, StatedTime, Stop, Zone};

/// When an event starts or ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct When {
    pub(super) local: DateTime,
    /// `None` for a floating time or a date.
    pub(super) offset: Option<Offset>,
    pub(super) zone: Option<Zone>,
    pub(super) is_date: bool,
    /// Whether it is in UTC for want of the local clock.
    pub(super) is_bare_utc: bool,
}

impl When {
    pub(super) fn date(date: Date) -> Self {
        Self { local: date.into(), is_date: true, ..Self::default() }
    }

    pub(super) fn utc(local: DateTime) -> Self {
        Self { local, offset: Some(Offset::UTC), is_bare_utc: true, ..Self::default() }
    }

    pub(super) fn instant(&self) -> Option<jiff::Timestamp> {
        self.offset?.to_timestamp(self.local).ok()
    }

    /// The same instant on another clock.
    pub(super) fn with_offset(&self, offset: Offset) -> Option<Self> {
        Some(Self { local: offset.to_datetime(self.instant()?), offset: Some(offset), ..Self::default() })
    }

    pub(super) fn in_zone(&self, zone: &Zone) -> Option<Self> {
        Some(Self { zone: Some(zone.clone()), ..self.with_offset(zone.rules().to_offset(self.instant()?))? })
    }

    pub(super) fn stated(&self) -> Option<StatedTime> {
        if !self.is_date { StatedTime::dated(self.local, self.offset) } else { None }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Role {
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
pub(super) struct Event {
    pub(super) uid: Option<String>,
    pub(super) role: Role,
    pub(super) start: When,
    pub(super) end: Option<When>,
    /// Of two copies, the one with the higher rank is kept.
    pub(super) rank: i64,
    pub(super) trip_id: Option<String>,
    /// Its title, place, text and booking. For a journey, the address and coordinates are those of its start.
    pub(super) details: Stop,
    /// The position of a journey's end.
    pub(super) destination: Option<crate::model::Coord>,
    /// Whether its times are only our own estimates.
    pub(super) is_estimated: bool,
    /// What an event of our own calendar shows, with its marks of privacy.
    pub(super) own: Option<Own>,
}

/// The stops, routes and items that an event of ours carries.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Own {
    pub(super) data: Itinerary,
    /// For each item of its day, the start of the event that it comes after.
    pub(super) after: Vec<Option<StatedTime>>,
}

impl Event {
    pub(super) fn span(&self) -> Span {
        self.details.span()
    }
}

/// The titles that calendars and mail programs give a hotel.
pub(super) fn recognise_role(event: &mut Event) {
    let titles = [
        ("check-in:", Role::CheckIn),
        ("check-out:", Role::CheckOut),
        ("check in:", Role::CheckIn),
        ("check out:", Role::CheckOut),
        ("stay at ", Role::Stay),
    ];
    for (prefix, role) in titles {
        let name = event
            .details
            .name
            .split_at_checked(prefix.len())
            .filter(|(start, _)| start.eq_ignore_ascii_case(prefix));
        if let Some(name) = name.map(|(_, name)| name.trim().to_owned()).filter(|name| !name.is_empty()) {
            event.role = role;
            event.details.name = name;
            return;
        }
    }
}
