//! Which services run on which date, and which dates a feed can speak for.

use jiff::SignedDuration;
use jiff::civil::{Date, date};
use serde::{Deserialize, Serialize};

/// A Monday. Dates are days since then.
const EPOCH: Date = date(1990, 1, 1);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Calendar {
    pub(crate) services: Vec<Service>,
    /// The first and the last date that it has a full timetable for, and those that its publisher vouches for.
    pub(crate) known: [i32; 2],
    pub(crate) sure: [i32; 2],
    /// An ordinary date for each weekday.
    pub(crate) typical: [Option<i32>; 7],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Service {
    /// A bit for each, from Monday.
    pub weekdays: u8,
    pub dates: [i32; 2],
    /// Whether it runs on these dates, whatever the rest says. They are in order.
    pub exceptions: Vec<(i32, bool)>,
}

pub(crate) fn number(date: Date) -> i32 {
    (date.duration_since(EPOCH).as_hours() / 24) as i32
}

pub(crate) fn date_of(number: i32) -> Date {
    EPOCH.saturating_add(SignedDuration::from_hours(24 * i64::from(number)))
}

impl Service {
    pub fn runs_weekly(&self, day: i32) -> bool {
        (self.dates[0]..=self.dates[1]).contains(&day) && self.weekdays >> day.rem_euclid(7) & 1 == 1
    }

    pub fn runs(&self, day: i32) -> bool {
        let exception = self.exceptions.binary_search_by_key(&day, |it| it.0);
        exception.map_or(self.runs_weekly(day), |at| self.exceptions[at].1)
    }
}

impl Calendar {
    pub fn dates(&self) -> [Date; 2] {
        self.known.map(date_of)
    }

    /// If not, a typical week stands in.
    pub fn knows(&self, date: Date) -> bool {
        (self.known[0]..=self.known[1]).contains(&number(date))
    }

    /// Whether what it lacks on this date does not run.
    pub fn is_sure_of(&self, date: Date) -> bool {
        self.knows(date) && (self.sure[0]..=self.sure[1]).contains(&number(date))
    }

    /// For each service, whether it runs on a day near `date`.
    pub(crate) fn running(&self, day: i32, date: Date) -> Vec<bool> {
        let day = if self.knows(date) { Some(day) } else { self.typical[day.rem_euclid(7) as usize] };
        self.services.iter().map(|service| day.is_some_and(|day| service.runs(day))).collect()
    }
}
