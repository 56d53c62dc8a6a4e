//! Reading each source, and carrying out the verdict on each of its bookings.

use std::collections::HashMap;

use super::booked::{Booked, Key};
use super::matching::shares_reference;
use super::update::Takes;
use super::verdict::{self, Verdict};
use super::{Merged, Outcome, calendars, edits, excerpt, ideas, travellers, update};
use crate::document::Document;
use oitin_core::diagnostic::format_rules::{INPUT_LIMIT, INVALID_VALUE, MISSING_FIELD};
use oitin_core::diagnostic::wording::counted;
use oitin_core::diagnostic::{Diagnostic, Error, Rule, Span};
use oitin_core::model::Itinerary;
use oitin_core::read::{Cancellation, Reading};
use oitin_import::{KnownTrip, ReadOptions};

/// No trip has more.
const MOST_BOOKINGS: usize = 1000;

/// How to merge a source.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MergeOptions {
    /// How to read it, and which dates to take.
    pub read: ReadOptions,
    /// Whether to cancel what came from this calendar and is in it no more.
    pub sync: bool,
    /// What to call a calendar that has no name of its own.
    pub calendar: Option<String>,
}

/// Brings one source after another into a trip.
#[derive(Debug)]
pub struct Merger {
    merged: Merged,
    has_a_trip: bool,
    /// Dated cancellations that hold only a reference. They wait for the end, as their booking may come after them.
    waiting: Vec<Cancellation>,
    /// Kept until a journey or a series changes.
    known: Option<KnownTrip>,
}

fn refusal(rule: &'static Rule, message: &str) -> Error {
    Error::new(vec![Diagnostic::new(rule, Span::at(0), message)])
}

impl Merger {
    /// With no trip, the first source makes one.
    pub fn new(trip: Option<Itinerary>) -> Self {
        let has_a_trip = trip.is_some();
        let merged = Merged { trip: trip.unwrap_or_default(), reports: Vec::new(), notices: Vec::new() };
        Self { merged, has_a_trip, waiting: Vec::new(), known: None }
    }

    /// Brings in the bookings of `text`, which may be in any format, and gives the notices about it. After an error,
    /// which points into `text`, the trip is as it was.
    pub fn add(&mut self, text: &str, options: &MergeOptions) -> Result<Vec<String>, Error> {
        let mut reading = self.read(text, &options.read)?;
        let calendar =
            reading.contents.name.clone().or(options.calendar.clone()).filter(|_| reading.contents.is_whole);
        if options.sync && calendar.is_none() {
            return Err(refusal(
                &INVALID_VALUE,
                "only a whole calendar with a name can be synchronised, and this is none",
            ));
        }
        reading.itinerary.iter_mut().for_each(|source| calendars::name_origins(source, &calendar));
        let listed = reading.itinerary.as_ref().map(Booked::all).unwrap_or_default();
        let (mut incoming, plans): (Vec<_>, Vec<_>) = listed.into_iter().partition(Booked::is_worth_merging);
        let ideas = reading.itinerary.as_ref().map(ideas::of).unwrap_or_default();
        if incoming.len() + ideas.len() + reading.cancellations.len() > MOST_BOOKINGS {
            let message =
                "this is over the limit of 1,000 bookings for one merge; take fewer dates with --between";
            return Err(refusal(&INPUT_LIMIT, message));
        }
        if incoming.iter().any(calendars::changes_what_is_known) {
            self.known = None;
        }

        let merged = &mut self.merged;
        merged.notices = reading.notices;
        if self.has_a_trip {
            let plans = plans.iter().filter(|plan| !plan.is_an_end).count();
            let left_out = format!("left out {} with no booking, status or origin", counted(plans, "item"));
            merged.notices.extend((plans > 0).then_some(left_out));
            if let Some(dates) = &options.read.between {
                incoming.retain(|new| new.is_between(dates));
            }
            incoming.iter_mut().for_each(|new| new.is_current = options.sync);
            merged.bring_in(incoming);
            ideas.iter().for_each(|stop| merged.add_idea(stop));
            let synced = calendar.as_deref().filter(|_| options.sync);
            merged.cancel_what_is_gone(&reading.contents, synced, options.read.between.as_ref());
        } else if let Some(whole) = reading.itinerary {
            merged.trip = whole;
            self.has_a_trip = true;
            incoming.iter().for_each(|new| merged.report(Outcome::Added, new, ""));
            ideas.iter().for_each(|stop| merged.report(Outcome::Added, &stop.name, "on no day"));
        }
        for cancellation in reading.cancellations {
            if cancellation.version == Default::default() {
                merged.cancel(&cancellation);
            } else {
                self.waiting.push(cancellation);
            }
        }
        Ok(std::mem::take(&mut merged.notices))
    }

    /// The trip with all its sources in it. An error if there was none, and they made none.
    pub fn finish(mut self) -> Result<Merged, Error> {
        if !self.has_a_trip {
            return Err(refusal(&MISSING_FIELD, "this books nothing, and there is no trip yet"));
        }
        self.waiting.iter().for_each(|cancellation| self.merged.cancel(cancellation));
        Ok(self.merged)
    }

    /// Few sources need what the trip knows, and working that out takes all of the trip.
    fn read(&mut self, text: &str, options: &ReadOptions) -> Result<Reading, Error> {
        let read = |known: KnownTrip| {
            let mut options = options.clone();
            options.merging_into = Some(known);
            Document::read(text, &options).into_reading()
        };
        let mut reading = read(KnownTrip::default());
        if reading.needs_the_trip && self.has_a_trip {
            reading = read(self.known.get_or_insert_with(|| calendars::known(&self.merged.trip)).clone());
        }
        if reading.findings.blocks_reading() {
            return Err(Error::new(
                reading.findings.diagnostics().filter(Diagnostic::blocks_reading).collect(),
            ));
        }
        Ok(reading)
    }
}

impl Merged {
    fn bring_in(&mut self, incoming: Vec<Booked>) {
        let incoming: Vec<Booked> =
            incoming.into_iter().flat_map(|new| travellers::by_verdict(&self.trip, new)).collect();
        let first_report = self.reports.len();
        let order = self.order(&incoming);
        // No item goes to two bookings of one traveller, so that one leg is not taken for a change to another.
        let mut taken: HashMap<Key, Vec<&Booked>> = HashMap::new();
        for new in order.iter().map(|index| &incoming[*index]) {
            let is_a_rival = |other: &&Booked| {
                other.is_called_off() == new.is_called_off() && travellers::meet(other, new)
            };
            let mut known = excerpt::near(&self.trip, new);
            known.retain(|old| !taken.get(&old.key()).is_some_and(|takers| takers.iter().any(is_a_rival)));
            let standing = self.carry_out(verdict::decide(&known, new), new, &known);
            standing.into_iter().for_each(|key| taken.entry(key).or_default().push(new));
        }
        let mut reports: Vec<_> = order.into_iter().zip(self.reports.split_off(first_report)).collect();
        reports.sort_by_key(|(index, _)| *index);
        self.reports.extend(reports.into_iter().map(|(_, report)| report));
    }

    /// Cancellations come first, and then what has not changed. The cancelled half of a rebooking comes last, so that
    /// the other half can take over the item's notes.
    fn order(&self, incoming: &[Booked]) -> Vec<usize> {
        let turn = |new: &Booked| {
            if !new.is_called_off() {
                return if verdict::is_known(&excerpt::near(&self.trip, new), new) { 1 } else { 2 };
            }
            let is_rebooked =
                incoming.iter().any(|other| !other.is_called_off() && shares_reference(other, new));
            if is_rebooked { 3 } else { 0 }
        };
        let mut order: Vec<usize> = (0..incoming.len()).collect();
        order.sort_by_cached_key(|index| turn(&incoming[*index]));
        order
    }

    /// Makes one report, and gives the item that now says what the booking does.
    fn carry_out(&mut self, verdict: Verdict<'_>, new: &Booked, known: &[Booked]) -> Option<Key> {
        let (outcome, detail, item) = match verdict {
            Verdict::New => {
                let item = edits::add(&mut self.trip, new);
                travellers::keep_apart(&mut self.trip, &item, new, known);
                (Outcome::Added, if new.is_called_off() { "cancelled" } else { "" }.to_owned(), Some(item))
            }
            Verdict::Same(old) => {
                let old = if old.is_called_off() == new.is_called_off() {
                    old.clone()
                } else {
                    self.set_apart(old, new)
                };
                let takes = if old.is_called_off() && new.is_called_off() {
                    Takes::WhatIsLacking
                } else {
                    Takes::All
                };
                let (outcome, detail) = update::update(&mut self.trip, &old, new, takes);
                self.name_what_is_replaced(&old, &old.key());
                (outcome, detail, Some(old.key()))
            }
            Verdict::Amends { old, into } => {
                let old = self.set_apart(old, new);
                let item = edits::amend(&mut self.trip, &old, new, into);
                self.name_what_is_replaced(&old, &item);
                (Outcome::Amended, format!("replaces {old}"), Some(item))
            }
            Verdict::Cancels(old) => {
                let old = self.set_apart(old, new);
                update::update(&mut self.trip, &old, new, Takes::WhatIsLacking);
                self.call_off(&old, new.origin().cloned());
                (Outcome::Cancelled, String::new(), Some(old.key()))
            }
            Verdict::Supersedes(old) => {
                let old = self.set_apart(old, new);
                self.call_off(&old, None);
                (Outcome::Cancelled, format!("it replaced {old}, and has been cancelled since"), None)
            }
            Verdict::Outdated { why, item } => {
                let standing = item.filter(|old| !old.is_called_off());
                let filled =
                    standing.map(|old| update::update(&mut self.trip, old, new, Takes::WhatIsLacking).1);
                let filled =
                    filled.filter(|it| !it.is_empty()).map(|it| format!("; {it}")).unwrap_or_default();
                (Outcome::Outdated, format!("{why}{filled}"), item.map(Booked::key))
            }
            Verdict::Doubtful { why, is_recorded } => {
                (Outcome::Doubtful, why, is_recorded.then(|| edits::add(&mut self.trip, new)))
            }
        };
        self.name_what_is_left_out(new, item.as_ref());
        self.report(outcome, new, &detail);
        item.filter(|_| outcome != Outcome::Outdated)
    }
}
