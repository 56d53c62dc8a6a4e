//! Bringing bookings into a trip.

mod beds;
mod booked;
mod bookings;
mod calendars;
mod clocks;

mod days;
mod decision;
mod edits;
mod excerpt;
mod fields;
mod ideas;
mod listings;
mod losses;
mod matching;
mod merger;
mod own_copy;
mod own_sheet;
mod revisions;
mod rows;
mod totals;
mod travellers;
mod update;

use std::fmt;

pub use merger::{MergeOptions, Merger};

use oitin_core::diagnostic::Error;
use oitin_core::diagnostic::Notices;
use oitin_core::model::Itinerary;
use oitin_import::ReadOptions;

/// A trip with the bookings of its sources in it.
#[derive(Clone, Debug)]
pub struct Merged {
    /// The trip, for [`Document::update`](crate::Document::update).
    pub trip: Itinerary,
    /// One for each booking.
    pub reports: Vec<Report>,
    /// What had no place, and what reading the source had to choose. Tell the user.
    pub notices: Notices,
    finder: excerpt::Finder,
}

/// What became of one booking.
#[derive(Clone, Debug)]
pub struct Report {
    /// In a word.
    pub outcome: Fate,
    /// What it is, and what was done.
    pub message: String,
}

/// What became of one booking, in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It is new to the trip.
    Added,
    /// It was only planned before.
    Confirmed,
    /// It takes the place of an item, which stays as cancelled.
    Amended,
    /// A detail was changed in place.
    Updated,
    /// Its row was deleted from a sheet that oitin wrote, so it is now on no day.
    Dropped,
    /// Its item is now cancelled.
    Cancelled,
    /// The trip had all of it.
    Unchanged,
    /// The trip has newer word of it.
    Outdated,
    /// It may or may not be an item of the trip, so that item was left as it is.
    Doubtful,
}

impl Fate {
    pub(crate) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Merged {
    /// Whether someone has to look at a booking.
    pub fn needs_a_person(&self) -> bool {
        self.reports.iter().any(|report| report.outcome == Fate::Doubtful)
    }
}

/// Brings the bookings of `text`, which may be in any format, into a trip. With no trip, they make one.
///
/// An error that has a place points into `text`. For several sources, use a [`Merger`].
pub fn merge(trip: Option<&Itinerary>, text: &str, options: &ReadOptions) -> Result<Merged, Error> {
    let mut merger = Merger::new(trip.cloned());
    let notices = merger.add(text, &MergeOptions { read: options.clone(), ..MergeOptions::default() })?;
    let merged = merger.finish()?;
    Ok(Merged { notices: notices.into_iter().chain(merged.notices).collect(), ..merged })
}

impl Merged {
    fn report(&mut self, outcome: Fate, subject: &impl fmt::Display, detail: &str) {
        let message = if detail.is_empty() { subject.to_string() } else { format!("{subject}: {detail}") };
        self.reports.push(Report { outcome, message: oitin_core::words::plain(&message) });
    }

    fn notice(&mut self, subject: &impl fmt::Display, detail: &str) {
        self.notices.push(oitin_core::words::plain(&format!("{subject}: {detail}")));
    }
}
