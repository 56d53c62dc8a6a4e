//! Reading each source, and carrying out the decision on each of its bookings.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use jiff::civil::Date;

use super::booked::{Booked, Key, Kind};
use super::calendars::{Feed, Sync};
use super::clocks;
use super::decision::{self, Decision};
use super::fields::Fields;
use super::matching::{is_same_version, shares_reference};
use super::own_copy::Items;
use super::update::Takes;
use super::{Fate, Merged, calendars, edits, excerpt, revisions, totals, travellers, update};
use crate::document::Document;
use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::Remedy;
use oitin_core::diagnostic::format_rules::{INPUT_LIMIT, INVALID_VALUE, MISSING_FIELD};
use oitin_core::diagnostic::wording::counted;
use oitin_core::diagnostic::{Diagnostic, Error, Rule, Span};
use oitin_core::model::{Booking, Itinerary, Origin, Revision, Zone};
use oitin_core::read::{Contents, Reading};
use oitin_core::timeline::Timeline;
use oitin_core::words::{name, plain};
use oitin_import::{Format, KnownTrip, ReadOptions};

/// No trip has more.
const MOST_BOOKINGS: usize = 1000;

/// How to merge a source.
#[derive(Clone, Debug, Default)]
pub struct MergeOptions {
    /// How to read it, and which dates to take.
    pub read: ReadOptions,
    /// Whether to cancel what came from this calendar and is in it no more.
    pub sync: bool,
    /// What to call a calendar that has no name of its own.
    pub calendar: Option<String>,
    /// Where the source is kept. It tells two calendars of one name apart.
    pub path: Option<String>,
    /// Today's date. Synchronising cancels nothing before it.
    pub today: Option<Date>,
}

/// Brings one source after another into a trip.
#[derive(Debug)]
pub struct Merger {
    merged: Merged,
    has_a_trip: bool,
    /// Dated cancellations that hold only a reference. They wait for the end, as their booking may come after them.
    waiting: Vec<Revision>,
    /// The zone that the traveller is in at each time. Kept until a journey or a stay changes.
    zones: Option<Vec<(Timestamp, Option<Zone>)>>,
    /// The same before the first such change, if some event is on that clock.
    zones_before: Option<Vec<(Timestamp, Option<Zone>)>>,
}

fn refusal(rule: &'static Rule, message: &str) -> Error {
    Error::new(vec![Diagnostic::new(rule, Span::at(0), message)])
}

impl Merger {
    /// With no trip, the first source makes one.
    pub fn new(trip: Option<Itinerary>) -> Self {
        let has_a_trip = trip.is_some();
        let merged = Merged {
            trip: trip.unwrap_or_default(),
            reports: Vec::new(),
            notices: Notices::default(),
            finder: Default::default(),
        };
        Self { merged, has_a_trip, waiting: Vec::new(), zones: None, zones_before: None }
    }

    /// Brings in the bookings of `text`, which may be in any format, and gives the notices about it. After an error,
    /// which points into `text`, the trip is as it was.
    pub fn add(&mut self, text: &str, options: &MergeOptions) -> Result<Notices, Error> {
        let mut known = self.known();
        let (format, mut reading) = self.read(text, &options.read, &mut known)?;
        let feed = Feed::of(&reading.contents, format, options);
        if options.sync && feed.calendar.is_none() {
            return Err(refusal(
                &INVALID_VALUE,
                "only a whole calendar with a name can be synchronised, and this is none",
            ));
        }
        let before = (!reading.contents.rows.is_empty() || is_own_copy(&self.merged.trip, &reading))
            .then(|| self.merged.clone());
        if self.has_a_trip && !reading.contents.rows.is_empty() {
            known.own_rows = self.merged.take_own_rows(&reading.contents.rows, &known);
            if known.own_rows.len() == reading.contents.rows.len() {
                reading = Reading::default();
            } else if !known.own_rows.is_empty() {
                reading = self.read(text, &options.read, &mut known)?.1;
            }
        }
        let mut items = reading.itinerary.as_ref().map(Items::of).unwrap_or_default();
        if self.has_a_trip && is_own_copy(&self.merged.trip, &reading) {
            let echo = |text: &str| read_with(text, &ReadOptions::default(), &known).1.itinerary;
            self.merged.take_own_items(&mut items, format, &reading.contents.untouched, &echo);
            // What reading a copy had to leave out or choose is of no concern if all of it was the trip's.
            reading.notices.retain(|_| !items.listed.is_empty() || !items.ideas.is_empty());
        }
        let (mut incoming, plans): (Vec<_>, Vec<_>) =
            items.listed.into_iter().partition(Booked::is_worth_merging);
        if incoming.len() + items.ideas.len() + reading.revisions.len() > MOST_BOOKINGS {
            self.merged = before.unwrap_or_else(|| self.merged.clone());
            let finding = Diagnostic::new(
                &INPUT_LIMIT,
                Span::at(0),
                "this is over the limit of 1,000 bookings for one merge",
            );
            return Err(Error::new(vec![finding.help(Notice::with("take fewer dates", Remedy::GiveDates))]));
        }
        if incoming.iter().any(calendars::changes_the_zones) {
            if self.zones_before.is_none()
                && self.merged.trip.stops.iter().any(clocks::goes_with_the_traveller)
            {
                self.zones_before = Some(calendars::zones(&Timeline::new(&self.merged.trip)));
            }
            self.zones = None;
        }
        let merged = &mut self.merged;
        merged.notices.append(&mut reading.notices);
        if self.has_a_trip {
            let plans = plans.iter().filter(|plan| !plan.is_an_end).count();
            let left_out = format!("left out {} with no booking, status or origin", counted(plans, "item"));
            merged.notices.extend((plans > 0).then_some(left_out));
            incoming.retain(|new| options.read.between.as_ref().is_none_or(|dates| new.is_between(dates)));
            for new in &mut incoming {
                prepare(new, format, &feed, &reading.contents, options.sync);
                travellers::call_by_name(&merged.trip, &known.people, new);
            }
            merged.take_in(incoming, &reading.contents, &feed, options);
            merged.add_ideas(&items.ideas);
            reading
                .itinerary
                .iter()
                .filter(|_| format == Format::Csv)
                .for_each(|sheet| merged.add_words(sheet));
        } else if let Some(mut whole) = reading.itinerary {
            let origins = whole
                .stops
                .iter_mut()
                .map(|it| &mut it.origin)
                .chain(whole.routes.iter_mut().map(|it| &mut it.origin));
            origins.flatten().for_each(|origin| feed.mark(origin));
            whole.revisions.append(&mut merged.trip.revisions);
            merged.trip = whole;
            self.has_a_trip = true;
            incoming.iter().for_each(|new| merged.report(Fate::Added, new, ""));
            items.ideas.iter().for_each(|stop| merged.report(Fate::Added, &stop.name, "on no day"));
        }
        if options.read.between.is_none() {
            revisions::of_series(&reading.contents)
                .iter()
                .for_each(|it| revisions::keep(&mut merged.trip, it));
        }
        for revision in reading.revisions {
            if revision.version() == Default::default() || revision.onward.is_some() {
                merged.revise(&revision);
            } else {
                self.waiting.push(revision);
            }
        }
        Ok(std::mem::take(&mut merged.notices))
    }

    /// The trip with all its sources in it. An error if there was none, and they made none.
    pub fn finish(mut self) -> Result<Merged, Error> {
        if !self.has_a_trip {
            return Err(refusal(&MISSING_FIELD, "this books nothing, and there is no trip yet"));
        }
        self.waiting.iter().for_each(|revision| self.merged.revise(revision));
        self.follow_the_traveller();
        Ok(self.merged)
    }

    fn follow_the_traveller(&mut self) {
        if let Some(before) = self.zones_before.take() {
            self.merged.reset_clocks(&before, &calendars::zones(&Timeline::new(&self.merged.trip)));
        }
    }

    fn known(&self) -> KnownTrip {
        let trip = &self.merged.trip;
        let priced = excerpt::subjects(trip)
            .filter_map(|it| it.cost()?.cur)
            .chain(trip.all_rates().map(|rate| rate.cur));
        let currencies: BTreeSet<_> =
            trip.cur.into_iter().chain(priced.filter(|_| trip.cur.is_some())).collect();
        KnownTrip {
            people: travellers::known(trip),
            currencies: currencies.into_iter().collect(),
            ..KnownTrip::default()
        }
    }

    /// Few sources need the trip's zones, and working them out takes all of the trip.
    fn read(
        &mut self,
        text: &str,
        options: &ReadOptions,
        known: &mut KnownTrip,
    ) -> Result<(Format, Reading), Error> {
        let (format, mut reading) = read_with(text, options, known);
        if reading.needs_the_trip && self.has_a_trip {
            self.follow_the_traveller();
            known.zones.clone_from(
                self.zones.get_or_insert_with(|| calendars::zones(&Timeline::new(&self.merged.trip))),
            );
            reading = read_with(text, options, known).1;
        }
        if reading.findings.blocks_reading() {
            return Err(Error::new(
                reading.findings.diagnostics().filter(Diagnostic::blocks_reading).collect(),
            ));
        }
        Ok((format, reading))
    }
}

fn read_with(text: &str, options: &ReadOptions, known: &KnownTrip) -> (Format, Reading) {
    let mut options = options.clone();
    options.merging_into = Some(known.clone());
    let document = Document::read(text, &options);
    (document.format(), document.into_reading())
}

/// Whether a source may be a copy that oitin wrote of this trip. Someone else's calendar may have the trip's name too.
fn is_own_copy(trip: &Itinerary, reading: &Reading) -> bool {
    let is_anothers_calendar = !reading.contents.events.is_empty()
        && !reading.contents.events.keys().any(|uid| uid.ends_with("@oitin"));
    reading.itinerary.as_ref().is_some_and(|source| plain(&source.name) == plain(&trip.name))
        && !is_anothers_calendar
}

/// Gives a booking what its source as a whole says of it.
fn prepare(new: &mut Booked, format: Format, feed: &Feed, contents: &Contents, is_synced: bool) {
    new.is_current = is_synced;
    new.is_added = new.origin().is_some_and(|origin| contents.added.contains(&origin.uid));
    // A booking that a model copied is an import too, and needs no tip.
    let copied = (new.origin().is_none() && format.is_native()).then(|| {
        let uid =
            format!("{}/{}/{}", new.references().next().unwrap_or_default(), name(new.subject()), new.date);
        Origin { kind: format.name().to_owned(), uid, ..Origin::default() }
    });
    let origin = Fields::of(new).origin;
    *origin = origin.take().or(copied);
    origin.iter_mut().for_each(|origin| feed.mark(origin));
}

impl Merged {
    /// Brings in the bookings of one source, and settles what follows from them.
    fn take_in(
        &mut self,
        mut incoming: Vec<Booked>,
        contents: &Contents,
        feed: &Feed,
        options: &MergeOptions,
    ) {
        let synced = feed.calendar.as_deref().filter(|_| options.sync);
        let synced = synced.map(|calendar| Sync {
            calendar,
            feeds: feed.earlier_copies(&self.trip, contents),
            today: options.today,
        });
        self.finder.refresh(&self.trip);
        self.move_rows(&mut incoming);
        for new in &mut incoming {
            revisions::as_moved_onward(&self.trip, new).into_iter().for_each(|moved| *new = moved);
        }
        let totals = totals::of(&self.trip, &incoming);
        let references: Vec<Booking> = incoming.iter().flat_map(Booked::bookings).cloned().collect();
        let stays: Vec<Booked> = incoming.iter().filter(|new| new.kind == Kind::Stay).cloned().collect();
        self.bring_in(incoming);
        totals.iter().for_each(|total| self.settle_total(total));
        self.hold_to_revisions(contents, &references);
        self.cancel_what_is_gone(contents, synced.as_ref(), options.read.between.as_ref());
        stays.iter().for_each(|stay| self.settle_beds(stay));
    }

    pub(super) fn bring_in(&mut self, incoming: Vec<Booked>) {
        let incoming: Vec<Booked> = incoming
            .into_iter()
            .flat_map(|new| travellers::by_decision(&self.trip, &mut self.finder, new))
            .collect();
        let first_report = self.reports.len();
        let order = self.order(&incoming);
        // No item goes to two bookings of one traveller, so that one leg is not taken for a change to another.
        let mut taken: HashMap<Key, Vec<&Booked>> = HashMap::new();
        for new in order.iter().map(|index| &incoming[*index]) {
            let is_a_rival = |other: &&Booked| {
                other.is_called_off() == new.is_called_off() && travellers::meet(other, new)
            };
            let mut known = self.finder.near(&self.trip, new);
            known.retain(|old| !taken.get(&old.key()).is_some_and(|takers| takers.iter().any(is_a_rival)));
            let standing = self.carry_out(decision::decide(&known, new), new, &known);
            standing.into_iter().for_each(|key| taken.entry(key).or_default().push(new));
        }
        let mut reports: Vec<_> = order.into_iter().zip(self.reports.split_off(first_report)).collect();
        reports.sort_by_key(|(index, _)| *index);
        self.reports.extend(reports.into_iter().map(|(_, report)| report));
    }

    /// Cancellations come first, and then what has not changed. The cancelled half of a rebooking comes last, so that
    /// the other half can take over the item's notes.
    fn order(&mut self, incoming: &[Booked]) -> Vec<usize> {
        let mut turn = |new: &Booked| {
            if !new.is_called_off() {
                return if decision::is_known(&self.finder.near(&self.trip, new), new) { 1 } else { 2 };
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
    fn carry_out(&mut self, decision: Decision<'_>, new: &Booked, known: &[Booked]) -> Option<Key> {
        let (outcome, detail, item) = match decision {
            Decision::New => {
                let item = edits::add(&mut self.trip, new);
                travellers::keep_apart(&mut self.trip, &item, new, known);
                (Fate::Added, if new.is_called_off() { "cancelled" } else { "" }.to_owned(), Some(item))
            }
            Decision::Same(old) => {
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
            Decision::Amends { old, into } => {
                let old = self.set_apart(old, new);
                let item = edits::amend(&mut self.trip, &old, new, into);
                self.name_what_is_replaced(&old, &item);
                (Fate::Amended, format!("replaces {old}"), Some(item))
            }
            Decision::Cancels(old) => {
                let old = self.set_apart(old, new);
                update::update(&mut self.trip, &old, new, Takes::WhatIsLacking);
                self.call_off(&old, new.origin().cloned());
                (Fate::Cancelled, String::new(), Some(old.key()))
            }
            Decision::Supersedes(old) => {
                let old = self.set_apart(old, new);
                self.call_off(&old, None);
                (Fate::Cancelled, format!("it replaced {old}, and has been cancelled since"), None)
            }
            Decision::Outdated { why, item } => {
                let standing = item.filter(|old| !old.is_called_off());
                let filled = standing.map(|old| match is_same_version(old, new) {
                    true => update::update(&mut self.trip, old, new, Takes::WhatIsNewer).1,
                    false => update::learn(&mut self.trip, old, new),
                });
                let filled =
                    filled.filter(|it| !it.is_empty()).map(|it| format!("; {it}")).unwrap_or_default();
                (Fate::Outdated, format!("{why}{filled}"), item.map(Booked::key))
            }
            Decision::Doubtful { why, is_recorded } => {
                (Fate::Doubtful, why, is_recorded.then(|| edits::add(&mut self.trip, new)))
            }
        };
        self.name_what_is_left_out(new, item.as_ref());
        self.report(outcome, new, &detail);
        item.filter(|_| outcome != Fate::Outdated)
    }
}
