//! What an import says besides its trip, which matters when it is merged into another.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};

use crate::diagnostic::wording::quoted;
use crate::model::{Category, Mode};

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

/// A message that calls a booking off, and says too little else to be a stop or a route.
#[derive(Clone, Debug, Default)]
pub struct Cancellation {
    pub reference: Option<String>,
    pub uid: Option<String>,
    /// The traveller whom it is for.
    pub who: Option<String>,
    /// How the booking travels, if it is known to be a journey.
    pub mode: Option<Mode>,
    /// What kind of stop it is, if that is known.
    pub cat: Option<Category>,
    /// Whether it is for all that has its reference, of whatever kind.
    pub is_of_a_package: bool,
    pub version: Version,
}

impl Cancellation {
    /// Whether it names the event with this id, or the series that the event is a date of.
    pub fn names_event(&self, id: &str) -> bool {
        self.uid.as_deref().is_some_and(|uid| id == uid || split_uid(id).0 == uid)
    }

    /// Its reference or its id, in quotes.
    pub fn name(&self) -> String {
        quoted(self.reference.as_ref().or(self.uid.as_ref()).map_or("", String::as_str))
    }
}

/// What a calendar holds, from which follows what it holds no more.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    pub name: Option<String>,
    /// Whether it is a calendar as a whole, and no message about some of its events.
    pub is_whole: bool,
    /// By UID. `None` for an event that could not be read, or that is there only in part.
    pub events: HashMap<String, Option<Extent>>,
    /// The id of each date that was read, of every event.
    pub ids: HashSet<String>,
    /// Where one of several trips must be chosen: how to ask for each, and how to describe it.
    pub trips: Vec<(String, String)>,
}

/// The dates within which a calendar gives every date of an event.
#[derive(Clone, Debug)]
pub struct Extent {
    pub dates: RangeInclusive<Date>,
    pub version: Version,
}

/// An event's UID and, if the id is that of one date of a series, when the series put that date.
pub fn split_uid(id: &str) -> (&str, Option<DateTime>) {
    let parts = id.rsplit_once('#').and_then(|(uid, start)| Some((uid, Some(start.parse().ok()?))));
    parts.unwrap_or((id, None))
}
