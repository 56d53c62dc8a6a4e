//! When each item happens, where each night is spent, and what it all costs. `spec/timeline.md` has the semantics.

pub mod catalogue;
pub(crate) mod clock;
mod commitment;
pub(crate) mod conflict;
mod connections;
mod costs;
pub mod coverage;
mod daylight;
pub mod deadlines;
pub(crate) mod distance;
pub mod durations;
mod fares;
pub mod former;
pub(crate) mod intent;
mod journey;
pub mod limits;
mod localities;
mod moment;
pub mod nights;
mod owners;
pub mod party;
pub mod questions;
mod spending;
mod subject;
mod unscheduled;
pub(crate) mod walk;
pub(crate) mod whereabouts;

use std::collections::HashSet;
use std::sync::OnceLock;

use jiff::SignedDuration;

pub use commitment::Commitment;
pub use costs::{Charged, CostRange, Costs};
pub use distance::straight_line_km;
pub use moment::Moment;
pub use nights::{Night, Stay};
pub use subject::{Leg, Subject};

use crate::diagnostic::Span;
use crate::model::{Day, Item, Itinerary, Key, Stop, Zone};
use catalogue::Catalogue;
use conflict::{ClockAt, Conflict};
use party::Party;
use walk::Observed;

/// A trip, resolved.
#[derive(Debug)]
pub struct Timeline<'a> {
    /// The trip that it was worked out from.
    pub trip: &'a Itinerary,
    /// One for each of the trip's days, in the file's order.
    pub days: Vec<TimedDay<'a>>,
    /// Each run of nights at one accommodation.
    pub stays: Vec<Stay<'a>>,
    /// The cost of the whole trip.
    pub costs: Costs,
    #[doc(hidden)]
    pub breakdown: costs::Breakdown<'a>,
    #[doc(hidden)]
    pub catalogue: Catalogue<'a>,
    pub(crate) conflicts: Vec<Conflict<'a>>,
    pub(crate) clocks: Vec<ClockAt<'a>>,
    /// The travellers, in the groups that never part.
    pub(crate) groups: Vec<Party>,
    whereabouts: OnceLock<whereabouts::Whereabouts>,
}

/// A day, resolved.
#[derive(Debug)]
pub struct TimedDay<'a> {
    /// The day as it was written.
    pub day: &'a Day,
    /// Its own zone, or else the itinerary's.
    pub zone: Option<&'a Zone>,
    /// One for each of the day's items, in order.
    pub entries: Vec<Entry<'a>>,
    /// Where the night after it is spent. If the travellers sleep apart, where the first of them does.
    pub night: Night<'a>,
    /// Each place where that night is spent, with those who spend it there.
    #[doc(hidden)]
    pub nights: Vec<(Night<'a>, Party)>,
    /// The date on which that night begins. East over the date line, it can be the one before the day's own.
    #[doc(hidden)]
    pub night_of: jiff::civil::Date,
    /// Its cost, with that of its night.
    pub costs: Costs,
}

/// An item of a day, resolved.
#[derive(Debug)]
pub struct Entry<'a> {
    /// The item as it was written.
    pub item: &'a Item,
    /// What it refers to.
    pub subject: Subject<'a>,
    /// When it starts, if anything fixes that.
    pub start: Option<Moment>,
    /// When it ends, if anything fixes that.
    pub end: Option<Moment>,
    /// The time to spare before its first stated time, at `min` durations. Negative if that time is missed.
    pub slack: Option<SignedDuration>,
    /// The options of a flex block.
    pub options: Vec<Entry<'a>>,
    /// The time from a route's `dep` to its `arr`, where the zones of both are known.
    pub(crate) stated_length: Option<SignedDuration>,
    /// Who goes.
    #[doc(hidden)]
    pub party: Party,
}

impl<'a> Timeline<'a> {
    /// Resolves a trip. Any trip has a timeline; whether it can be travelled is for `oitin::validate` to say.
    pub fn new(trip: &'a Itinerary) -> Self {
        let catalogue = Catalogue::new(trip);
        let (mut days, Observed { conflicts, clocks }) = walk::walk(trip, &catalogue);
        let parties = catalogue.definitions().map(|subject| catalogue.party(subject));
        let groups = party::inseparable(catalogue.travellers.everyone(), parties);
        nights::assign(&mut days, &groups, &catalogue);
        days.iter_mut().for_each(unscheduled::forget_times);
        let stays = nights::stays(trip, &days);
        let (costs, breakdown) = costs::total(&catalogue, &mut days);
        Self {
            trip,
            days,
            stays,
            costs,
            breakdown,
            catalogue,
            conflicts,
            clocks,
            groups,
            whereabouts: OnceLock::new(),
        }
    }

    /// The stops and routes that no day lists, and that are no end of a route that one does.
    #[doc(hidden)]
    pub fn on_no_day(&self) -> impl Iterator<Item = Subject<'a>> {
        let key = |subject: Subject<'a>| (subject.leg().is_some(), subject.id());
        let listed = self.entries().map(|(_, entry)| entry.subject);
        let with_ends = |subject: Subject<'a>| {
            let ends = subject.leg().into_iter().flat_map(|leg| [leg.from, leg.to]).flatten();
            ends.map(Subject::Stop).chain([subject])
        };
        let reached: HashSet<_> = listed.flat_map(with_ends).map(key).collect();
        self.catalogue.definitions().filter(move |subject| !reached.contains(&key(*subject)))
    }

    /// Each day, once for each group of travellers.
    pub(crate) fn days_by_group(&self) -> impl Iterator<Item = (&TimedDay<'a>, Party)> {
        self.days.iter().flat_map(|day| self.groups.iter().map(move |group| (day, *group)))
    }

    /// All that a group does, in order, with its day.
    pub(crate) fn way_of(&self, group: Party) -> impl Iterator<Item = (&TimedDay<'a>, &Entry<'a>)> {
        self.days.iter().flat_map(move |day| day.happening_for(group).map(move |entry| (day, entry)))
    }

    /// Every entry, flex options included, with its day.
    #[doc(hidden)]
    pub fn entries(&self) -> impl Iterator<Item = (&TimedDay<'a>, &Entry<'a>)> {
        self.days
            .iter()
            .flat_map(|day| day.entries.iter().flat_map(Entry::with_options).map(move |entry| (day, entry)))
    }
}

impl<'a> TimedDay<'a> {
    /// The entries that are not cancelled or skipped.
    #[doc(hidden)]
    pub fn happening(&self) -> impl DoubleEndedIterator<Item = &Entry<'a>> + Clone {
        self.entries.iter().filter(|entry| !entry.subject.is_called_off())
    }

    /// Those of them that a group goes to.
    pub(crate) fn happening_for(&self, group: Party) -> impl DoubleEndedIterator<Item = &Entry<'a>> + Clone {
        self.happening().filter(move |entry| entry.party.meets(group))
    }

    /// The accommodation at which anyone spends the night.
    #[doc(hidden)]
    pub fn beds(&self) -> impl Iterator<Item = &'a Stop> + Clone {
        self.nights.iter().filter_map(|(night, _)| night.stop())
    }
}

impl<'a> Entry<'a> {
    fn untimed(item: &'a Item, subject: Subject<'a>, party: Party) -> Self {
        Self {
            item,
            subject,
            start: None,
            end: None,
            slack: None,
            options: Vec::new(),
            stated_length: None,
            party,
        }
    }

    pub(crate) fn has_stated_time(&self) -> bool {
        [&self.start, &self.end].into_iter().flatten().any(Moment::is_stated)
    }

    /// Where the day lists it.
    pub(crate) fn span(&self) -> Span {
        self.item.record().spans().head
    }

    /// Where its `dep` or its `arr` is written: on the listing, or else on what that lists.
    pub(crate) fn locate(&self, field: Key) -> Span {
        let own = self.item.listing().and_then(|listing| listing.span_of(field.name()));
        own.or(self.subject.record().map(|record| record.locate(field))).unwrap_or(self.span())
    }

    /// The stop at which it begins.
    #[doc(hidden)]
    pub fn first_place(&self) -> Option<&'a Stop> {
        self.subject.stop().or(self.subject.leg().and_then(|leg| leg.from))
    }

    /// The stop at which it ends.
    #[doc(hidden)]
    pub fn last_place(&self) -> Option<&'a Stop> {
        self.subject.stop().or(self.subject.leg().and_then(|leg| leg.to))
    }

    #[doc(hidden)]
    pub fn with_options(&self) -> impl DoubleEndedIterator<Item = &Self> {
        std::iter::once(self).chain(&self.options)
    }
}
