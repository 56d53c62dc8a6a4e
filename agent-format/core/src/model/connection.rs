//! What a timetable said of a route.

use jiff::civil::DateTime;

use super::declare::record;
use super::shape::{Seen, field};
use super::{Key, Mode, StatedTime};

record! {
    /// One way to travel a route by a timetable. It holds only for the time that it was looked up for.
    Connection, "journey", Block {
        /// The date and time of the plan that it was looked up for: when the route begins, or else when it must end.
        at: StatedTime = field(Key::At, Seen::ByAll).required().property(),
        /// When to set out.
        dep: StatedTime = field(Key::Dep, Seen::ByAll).required().property(),
        /// When it reaches the route's end.
        arr: StatedTime = field(Key::Arr, Seen::ByAll).required().property(),
        /// Whose timetable it is, as copies must credit it.
        provider: Option<String> = field(Key::Provider, Seen::ByAll),
        /// What to know of all of it, such as that it is only typical.
        note: Option<String> = field(Key::Note, Seen::ByAll),
        /// Its vehicles. It has none if walking is best.
        rides: Vec<Ride> = field(Key::Ride, Seen::ByAll).json("rides"),
    }
}

record! {
    /// One vehicle of a journey.
    Ride, "ride", Line {
        /// Its kind and its name, such as "Tram 4".
        line: String = field(Key::Line, Seen::ByAll).required(),
        /// Where to get on.
        from: String = field(Key::From, Seen::ByAll).required(),
        /// When it leaves, by the clock there.
        dep: StatedTime = field(Key::Dep, Seen::ByAll).required(),
        /// Where to get off.
        to: String = field(Key::To, Seen::ByAll).required(),
        /// When it arrives, by the clock there.
        arr: StatedTime = field(Key::Arr, Seen::ByAll).required(),
        /// Where it is bound, and what else to know of it.
        note: Option<String> = field(Key::Note, Seen::ByAll),
    }
}

impl StatedTime {
    /// `None` unless it has a date.
    #[doc(hidden)]
    pub fn local(&self) -> Option<DateTime> {
        Some(self.date()?.to_datetime(self.time()))
    }
}

impl Mode {
    /// Whether a feed of public transport may know it.
    #[doc(hidden)]
    pub fn is_public(self) -> bool {
        matches!(self, Self::Transit | Self::Bus | Self::Train | Self::Ferry)
    }
}
