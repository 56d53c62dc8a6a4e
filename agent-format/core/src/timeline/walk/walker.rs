//! One group of travellers going through one item.

use jiff::SignedDuration;
use jiff::civil::Date;
use jiff::tz::Offset;

use super::Observed;
use crate::model::record::Record;
use crate::model::{Day, Item, Key, Stop};
use crate::timeline::catalogue::{Catalogue, ItemIndex};
use crate::timeline::clock::Clock;
use crate::timeline::conflict::Conflict;
use crate::timeline::moment::{Frame, Moment};
use crate::timeline::owners::Owners;
use crate::timeline::party::Party;
use crate::timeline::{Entry, Subject};

/// How far a group has come.
#[derive(Clone, Default)]
pub(super) struct Progress<'a> {
    pub(super) clock: Option<Clock<'a>>,
    /// Whether the clock's date is too unsure to hold the next day to it.
    pub(super) has_doubtful_date: bool,
    pub(super) spent_today: SignedDuration,
    pub(super) last_offset: Option<Offset>,
    /// The stop that was listed last, if nothing has happened since.
    pub(super) at: Option<&'a Stop>,
    /// The last place that the group is known to have been at.
    pub(super) place: Option<&'a Stop>,
    /// The date on which the last night spent under way ended.
    pub(super) arrived_overnight: Option<Date>,
    /// Whether today has had a journey of unknown length, which may have reached another date.
    pub(super) has_open_journey: bool,
}

impl Progress<'_> {
    pub(super) fn begin_day(&mut self, date: Date, follows_on: bool) {
        if !follows_on || self.has_doubtful_date {
            self.clock = None;
        }
        if let Some(clock) = &mut self.clock {
            clock.is_todays = false;
            clock.is_estimate &= self.arrived_overnight == Some(date);
        }
        self.spent_today = SignedDuration::ZERO;
        self.has_open_journey = false;
    }
}

/// Where in the trip the walk is.
#[derive(Clone, Copy)]
pub(super) struct Context<'a, 'w> {
    pub(super) catalogue: &'w Catalogue<'a>,
    /// For each stop.
    pub(super) owners: &'w [Owners],
    pub(super) day: &'a Day,
    pub(super) listed_at: ItemIndex,
}

pub(super) struct Walker<'a, 'w> {
    pub(super) context: Context<'a, 'w>,
    pub(super) party: Party,
    pub(super) progress: &'w mut Progress<'a>,
    pub(super) observed: &'w mut Observed<'a>,
}

impl<'a, 'w> Walker<'a, 'w> {
    pub(super) fn new(
        context: Context<'a, 'w>,
        party: Party,
        progress: &'w mut Progress<'a>,
        observed: &'w mut Observed<'a>,
    ) -> Self {
        Self { context, party, progress, observed }
    }

    pub(super) fn step(&mut self, item: &'a Item) -> Entry<'a> {
        let catalogue = self.context.catalogue;
        let subject = catalogue.subject(item);
        let mut entry = Entry::untimed(item, subject, catalogue.party(subject));
        match subject {
            Subject::Stop(stop) => self.visit(stop, &mut entry),
            Subject::Route(leg) => self.travel(leg, &mut entry),
            Subject::Flex(flex) => self.choose(flex, &mut entry),
            Subject::Note(_) => {}
            Subject::Unknown => {
                self.progress.place = None;
                // It may have been a night train or a flight to the day before.
                if matches!(item, Item::Route(_)) || self.context.day.is_unknown(Key::Item) {
                    self.progress.clock = None;
                    self.progress.has_open_journey = true;
                }
            }
        }
        entry
    }

    /// Goes through an item from `progress`, and leaves the group where it was.
    pub(super) fn try_out(&self, item: &'a Item, progress: &mut Progress<'a>) -> (Entry<'a>, Observed<'a>) {
        let mut observed = Observed::default();
        let entry = Walker::new(self.context, self.party, progress, &mut observed).step(item);
        (entry, observed)
    }

    /// An option, or something that no traveller does: it has only its own stated times.
    pub(super) fn aside(&mut self, item: &'a Item) -> Entry<'a> {
        let mut progress = Progress {
            last_offset: self.progress.last_offset,
            // With no clock, nothing says how far into the night the day has gone.
            has_open_journey: self.progress.has_open_journey || self.progress.clock.is_some(),
            ..Progress::default()
        };
        let (entry, mut observed) = self.try_out(item, &mut progress);
        if !entry.subject.is_called_off() {
            observed.conflicts.retain(|conflict| !matches!(conflict, Conflict::Closed(_)));
            self.observed.conflicts.append(&mut observed.conflicts);
            self.observed.clocks.append(&mut observed.clocks);
        }
        entry
    }

    /// The clock that the file gives a stop on this day.
    pub(super) fn given_frame(&self, day: &Day, stop: Option<&Stop>) -> Frame {
        Frame::of(self.context.catalogue.trip, day, stop)
    }

    pub(super) fn frame(&self, day: &Day, stop: Option<&Stop>) -> Frame {
        match self.given_frame(day, stop) {
            Frame::Floating => self.progress.last_offset.map_or(Frame::Floating, Frame::Offset),
            frame => frame,
        }
    }

    /// The walking clock, where it is worth showing, as the clock at a place shows it.
    pub(super) fn estimate(&self, frame: Option<&Frame>) -> Option<Moment> {
        let now = &self.progress.clock.as_ref().filter(|clock| clock.is_estimate)?.now;
        frame.map_or(Some(now.clone()), |frame| now.seen_from(frame))
    }

    /// Adds an item's least duration. `None` if it has none.
    pub(super) fn spend(&mut self, subject: Subject<'a>) -> Option<SignedDuration> {
        self.spend_at_least(subject, None)
    }

    pub(super) fn spend_at_least(
        &mut self,
        subject: Subject<'a>,
        least: Option<SignedDuration>,
    ) -> Option<SignedDuration> {
        let length = self.context.catalogue.shortest_for(subject, self.party).max(least)?;
        self.progress.spent_today = self.progress.spent_today.saturating_add(length);
        if let Some(clock) = &mut self.progress.clock {
            clock.advance(subject, length);
        }
        Some(length)
    }
}
