//! What an import says besides its trip, which matters when it is merged into another.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};

use crate::diagnostic::wording::quoted;
use crate::model::Revision;

/// How new a message is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub sequence: u64,
    pub modified: Option<Timestamp>,
}

impl Version {
    /// RFC 5546 puts the sequence before the date. A message with no date is neither newer nor older.
    pub fn is_newer_than(self, other: Self) -> bool {
        if self.sequence != other.sequence {
            return self.sequence > other.sequence;
        }
        self.modified.zip(other.modified).is_some_and(|(own, other)| own > other)
    }
}

impl Revision {
    /// One that names nothing yet.
    #[doc(hidden)]
    pub fn of(version: Version) -> Self {
        Self {
            sequence: Some(version.sequence).filter(|number| *number > 0),
            modified: version.modified.and_then(|instant| instant.to_string().parse().ok()),
            ..Self::default()
        }
    }

    #[doc(hidden)]
    pub fn version(&self) -> Version {
        Version {
            sequence: self.sequence.unwrap_or_default(),
            modified: self.modified.as_ref().map(|it| it.instant()),
        }
    }

    /// Whether it is about the event with this id: as that event, as its series, or as an earlier date that goes onward.
    #[doc(hidden)]
    pub fn names_event(&self, id: &str) -> bool {
        let Some(uid) = self.uid.as_deref() else { return false };
        let [(own_series, own_start), (series, start)] = [uid, id].map(split_uid);
        let is_later = self.onward == Some(true) && start > own_start;
        series == own_series && (own_start.is_none() || start == own_start || is_later)
    }

    /// Its reference or its id, in quotes.
    #[doc(hidden)]
    pub fn name(&self) -> String {
        quoted(self.reference.as_ref().or(self.uid.as_ref()).map_or("", String::as_str))
    }
}

/// What a calendar holds, from which follows what it holds no more.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    pub name: Option<String>,
    /// The id that its maker gave it, as many calendars have one name.
    pub id: Option<String>,
    /// Its newest `DTSTAMP`. It was written no earlier.
    pub written: Option<Timestamp>,
    /// The ids of the dates that are added to their event, and replace none.
    pub added: HashSet<String>,
    /// In a calendar of ours, the ids of the stops and routes whose events nobody has changed.
    pub untouched: HashSet<String>,
    /// The rows of a sheet that has our headings.
    pub rows: Vec<SheetRow>,
    /// Whether it is a calendar as a whole, and no message about some of its events.
    pub is_whole: bool,
    /// By UID. `None` for an event that could not be read, or that is there only in part.
    pub events: HashMap<String, Option<Extent>>,
    /// The id of each date that was read, of every event.
    pub ids: HashSet<String>,
    /// Where one of several trips must be chosen: how to ask for each, and how to describe it.
    pub trips: Vec<(String, String)>,
    /// For a sheet that is not ours, each column's letter, its heading and the field that it was read as.
    pub columns: Vec<[String; 3]>,
}

/// Each cell under its heading. The date is written as we write it.
pub type SheetRow = Vec<(String, String)>;

/// The dates within which a calendar gives every date of an event.
#[derive(Clone, Debug)]
pub struct Extent {
    pub dates: RangeInclusive<Date>,
    pub version: Version,
}

/// The properties of an event that someone may change in a calendar.
pub const SEALED: [&str; 8] =
    ["DTSTART", "DTEND", "SUMMARY", "DESCRIPTION", "LOCATION", "URL", "STATUS", "CLASS"];

/// The digest of their values, as they are written in the file.
pub fn event_seal(values: &[String; SEALED.len()]) -> String {
    format!("{:016x}", crate::model::digest(values.each_ref().map(|value| value.trim()).join("\n")))
}

/// An event's UID and, if the id is that of one date of a series, when the series put that date.
pub fn split_uid(id: &str) -> (&str, Option<DateTime>) {
    let parts = id.rsplit_once('#').and_then(|(uid, start)| Some((uid, Some(start.parse().ok()?))));
    parts.unwrap_or((id, None))
}
