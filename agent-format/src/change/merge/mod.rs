//! Bringing bookings into a trip.

mod booked;
mod days;
mod edits;
mod matching;
mod places;
mod verdict;

use std::fmt;

use booked::{Booked, Kind};
use verdict::Verdict;

use crate::document::Document;
use oitin_core::diagnostic::format_rules::{INPUT_LIMIT, MISSING_FIELD};
use oitin_core::diagnostic::wording::counted;
use oitin_core::diagnostic::{Diagnostic, Error, Span};
use oitin_core::model::Itinerary;
use oitin_core::read::Cancellation;
use oitin_import::ReadOptions;

/// Each is compared with every item of the trip, and no trip has more.
const MOST_BOOKINGS: usize = 1000;

/// A trip with the bookings of one source in it. As text it is a report for a person.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The trip, for [`Document::update`](crate::Document::update).
    pub trip: Itinerary,
    /// One for each booking.
    pub reports: Vec<Report>,
    /// What had no place, and what reading the source had to choose. Tell the user.
    pub notices: Vec<String>,
}

/// What became of one booking.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// In a word.
    pub outcome: Outcome,
    /// What it is, and what was done.
    pub message: String,
}

/// What became of one booking, in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It is new to the trip.
    Added,
    /// It was only planned before.
    Confirmed,
    /// It takes the place of an item, which stays as cancelled.
    Amended,
    /// A detail was changed in place.
    Updated,
    /// Its item is now cancelled.
    Cancelled,
    /// The trip had all of it.
    Unchanged,
    /// The trip has newer word of it.
    Outdated,
    /// It may or may not be an item of the trip, so nothing was done.
    Doubtful,
}

impl Merged {
    /// Whether someone has to look at a booking.
    pub fn needs_a_person(&self) -> bool {
        self.reports.iter().any(|report| report.outcome == Outcome::Doubtful)
    }
}

impl fmt::Display for Merged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reports.iter().try_for_each(|it| {
            writeln!(f, "{:<10} {}", format!("{:?}", it.outcome).to_lowercase(), it.message)
        })
    }
}

/// Brings the bookings of `text`, which may be in any format, into a trip. With no trip, they make one.
///
/// An error that has a place points into `text`.
pub fn merge(trip: Option<&Itinerary>, text: &str, options: &ReadOptions) -> Result<Merged, Error> {
    let mut options = options.clone();
    options.is_for_merging = true;
    let reading = Document::read(text, &options).into_reading();
    let refusal = |rule, message: &str| Error::new(vec![Diagnostic::new(rule, Span::at(0), message)]);
    if reading.findings.blocks_reading() {
        return Err(Error::new(reading.findings.diagnostics().filter(Diagnostic::blocks_reading).collect()));
    }
    let listed = reading.itinerary.as_ref().map(Booked::all).unwrap_or_default();
    let (mut incoming, plans): (Vec<_>, Vec<_>) = listed.into_iter().partition(Booked::is_worth_merging);
    if incoming.len() + reading.cancellations.len() > MOST_BOOKINGS {
        return Err(refusal(&INPUT_LIMIT, "this is over the limit of 1,000 bookings for one merge"));
    }
    let mut merged = Merged { trip: Itinerary::default(), reports: Vec::new(), notices: reading.notices };
    match (trip, reading.itinerary) {
        (None, None) => {
            return Err(refusal(&MISSING_FIELD, "this only cancels a booking, and there is no trip yet"));
        }
        (None, Some(whole)) => {
            merged.trip = whole;
            incoming.iter().for_each(|new| merged.report(Outcome::Added, new, ""));
        }
        (Some(trip), _) => {
            merged.trip = trip.clone();
            let plans = plans.iter().filter(|plan| !plan.is_an_end).count();
            merged.notices.extend(
                (plans > 0).then(|| {
                    format!("left out {} with no booking, status or origin", counted(plans, "item"))
                }),
            );
            // The cancelled half of a rebooking must find its item before the other half could amend that.
            incoming.sort_by_key(|new| !new.is_called_off());
            merged.bring_in(&incoming);
        }
    }
    reading.cancellations.iter().for_each(|cancellation| merged.cancel(cancellation));
    Ok(merged)
}

impl Merged {
    fn report(&mut self, outcome: Outcome, subject: &Booked, detail: &str) {
        let message = if detail.is_empty() { subject.to_string() } else { format!("{subject}: {detail}") };
        self.reports.push(Report { outcome, message: oitin_core::words::plain(&message) });
    }

    fn bring_in(&mut self, incoming: &[Booked]) {
        let known = Booked::all(&self.trip);
        for (new, verdict) in incoming.iter().zip(verdict::judge(&known, incoming)) {
            let trip = &mut self.trip;
            let (outcome, detail) = match verdict {
                Verdict::New => {
                    edits::add(trip, new);
                    (Outcome::Added, if new.is_called_off() { "cancelled" } else { "" }.to_owned())
                }
                Verdict::Same(old) => edits::update(trip, old, new),
                Verdict::Amends(old) => {
                    edits::amend(trip, old, new);
                    (Outcome::Amended, format!("replaces {old}"))
                }
                Verdict::Cancels(old) => {
                    edits::cancel(trip, old, new.origin().cloned());
                    (Outcome::Cancelled, String::new())
                }
                Verdict::Outdated(why) => (Outcome::Outdated, why.to_owned()),
                Verdict::Doubtful(why) => (Outcome::Doubtful, why),
            };
            self.report(outcome, new, &detail);
        }
    }

    /// A cancellation that holds only a reference calls off every leg of that booking.
    fn cancel(&mut self, cancellation: &Cancellation) {
        let known = Booked::all(&self.trip);
        let mut meant: Vec<&Booked> =
            known.iter().filter(|old| matching::is_cancelled_by(old, cancellation)).collect();
        if meant.is_empty() {
            let message =
                format!("the cancellation of {}: nothing in the trip has that booking", cancellation.name());
            return self.reports.push(Report { outcome: Outcome::Doubtful, message });
        }
        if meant.iter().any(|old| !old.is_called_off()) {
            meant.retain(|old| !old.is_called_off());
        }
        for old in meant {
            let has_others = cancellation
                .reference
                .as_ref()
                .is_some_and(|it| old.references().any(|own| own != places::code(it)));
            if old.is_called_off() {
                self.report(Outcome::Unchanged, old, "it is cancelled already");
            } else if cancellation.modified.is_some() && old.modified() > cancellation.modified {
                self.report(Outcome::Outdated, old, "the trip has newer word of it than this cancellation");
            } else if has_others {
                self.report(
                    Outcome::Doubtful,
                    old,
                    "this cancels only one of its bookings; remove that one yourself",
                );
            } else {
                edits::cancel(&mut self.trip, old, edits::origin_of(cancellation, old));
                self.report(
                    Outcome::Cancelled,
                    old,
                    if old.kind == Kind::Stay { "with all its nights" } else { "" },
                );
            }
        }
    }
}
