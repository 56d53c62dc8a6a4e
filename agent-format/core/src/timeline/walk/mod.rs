//! Goes through the days in order, giving each item its times. Travellers who part each carry a clock on.

mod choice;
mod hours;
mod pin;
mod travel;
mod visit;
mod walker;

use jiff::SignedDuration;

use super::catalogue::{Catalogue, ItemIndex};
use super::conflict::{ClockAt, Conflict};
use super::moment::Frame;
use super::owners::Owners;
use super::party::Party;
use super::{Costs, Entry, Night, TimedDay};
use crate::model::record::Record;
use crate::model::{Day, Item, Itinerary, Key};
pub(crate) use hours::of_the_day;
use walker::{Context, Progress, Walker};

/// Zones this far apart lie on either side of the date line.
const ACROSS_THE_DATE_LINE: SignedDuration = SignedDuration::from_hours(12);

/// What the walk leaves for the rules.
#[derive(Debug, Default)]
pub(crate) struct Observed<'a> {
    pub(crate) conflicts: Vec<Conflict<'a>>,
    pub(crate) clocks: Vec<ClockAt<'a>>,
}

/// Travellers who are together.
struct Group<'a> {
    party: Party,
    progress: Progress<'a>,
}

struct Walk<'a, 'c> {
    trip: &'a Itinerary,
    catalogue: &'c Catalogue<'a>,
    owners: Vec<Owners>,
    day: &'a Day,
    groups: Vec<Group<'a>>,
    observed: Observed<'a>,
}

pub(super) fn walk<'a>(trip: &'a Itinerary, catalogue: &Catalogue<'a>) -> (Vec<TimedDay<'a>>, Observed<'a>) {
    let Some(day) = trip.days.first() else { return Default::default() };
    let mut walk = Walk {
        trip,
        catalogue,
        owners: trip.stops.iter().map(|stop| catalogue.owners(stop)).collect(),
        day,
        groups: vec![Group { party: catalogue.travellers.everyone(), progress: Progress::default() }],
        observed: Observed::default(),
    };
    let days = trip.days.iter().enumerate().map(|(index, day)| walk.day(index, day)).collect();
    (days, walk.observed)
}

impl<'a> Walk<'a, '_> {
    fn day(&mut self, index: usize, day: &'a Day) -> TimedDay<'a> {
        let previous = std::mem::replace(&mut self.day, day);
        let are_dated = !day.is_unknown(Key::Date) && !previous.is_unknown(Key::Date);
        let is_out_of_order = index > 0 && are_dated && self.is_out_of_order(previous, day);
        if is_out_of_order {
            self.observed.conflicts.push(Conflict::DayOrder { previous, day });
        }
        for group in &mut self.groups {
            group.progress.begin_day(day.date, are_dated && !is_out_of_order);
            group.progress.has_doubtful_date = is_out_of_order;
        }
        let items = day.items.iter().enumerate();
        TimedDay {
            day,
            zone: day.tz.as_ref().or(self.trip.tz.as_ref()),
            entries: items.map(|(position, item)| self.entry((index, position), item)).collect(),
            night: Night::Unknown,
            nights: Vec::new(),
            night_of: day.date,
            costs: Costs::default(),
        }
    }

    fn is_out_of_order(&self, previous: &'a Day, day: &'a Day) -> bool {
        let first_stop = |day: &'a Day| {
            day.items
                .iter()
                .map(|item| self.catalogue.subject(item))
                .find_map(|subject| subject.stop().or(subject.leg().and_then(|leg| leg.from)))
        };
        let frames =
            |day: &'a Day| [Frame::of(self.trip, day, None), Frame::of(self.trip, day, first_stop(day))];
        let offset = |frame: &Frame| frame.resolve(day.date.into(), None).offset();
        let pairs = || frames(previous).into_iter().zip(frames(day));
        match (day.date - previous.date).get_days() {
            1.. => false,
            _ if day.is_unknown(Key::Tz) || previous.is_unknown(Key::Tz) => false,
            0 => pairs().all(|(before, after)| before == after),
            -1 => !pairs().any(|(before, after)| {
                offset(&before)
                    .zip(offset(&after))
                    .is_some_and(|(a, b)| a.duration_since(b) >= ACROSS_THE_DATE_LINE)
            }),
            _ => true,
        }
    }

    /// Takes every group that goes through an item. Its times are those of the group that gets there last.
    fn entry(&mut self, listed_at: ItemIndex, item: &'a Item) -> Entry<'a> {
        let subject = self.catalogue.subject(item);
        let party = if subject.is_called_off() { Party::NOBODY } else { self.catalogue.party_at(listed_at) };
        self.split(party);
        for option in item.flattened() {
            self.split(self.catalogue.party(self.catalogue.subject(option)));
        }
        let last = self.last_to_arrive(party);
        let context = Context { catalogue: self.catalogue, owners: &self.owners, day: self.day, listed_at };
        let mut entry = None;
        for (index, group) in self.groups.iter_mut().enumerate().filter(|(_, group)| group.party.meets(party))
        {
            let stepped =
                Walker::new(context, group.party, &mut group.progress, &mut self.observed).step(item);
            if Some(index) == last {
                entry = Some(stepped);
            }
        }
        let Some((mut entry, last)) = entry.zip(last) else {
            let first = &mut self.groups[0];
            return Walker::new(context, first.party, &mut first.progress, &mut self.observed).aside(item);
        };
        entry.party = party;
        // Passing through the same airport or hotel at different hours is not meeting there.
        let is_done_together =
            subject.leg().is_some() || (subject.stop().is_some() && self.takes_time(&entry));
        if is_done_together {
            self.join(party, last);
        }
        entry
    }

    fn takes_time(&self, entry: &Entry<'a>) -> bool {
        entry.has_stated_time() || self.catalogue.shortest(entry.subject).is_some()
    }

    /// Divides each group of which only some are in `party`.
    fn split(&mut self, party: Party) {
        for index in 0..self.groups.len() {
            let group = &mut self.groups[index];
            let others = group.party.without(party);
            if group.party.meets(party) && others != Party::NOBODY {
                group.party = group.party.among(party);
                let progress = group.progress.clone();
                self.groups.push(Group { party: others, progress });
            }
        }
    }

    fn last_to_arrive(&self, party: Party) -> Option<usize> {
        let clock = |index: usize| self.groups[index].progress.clock.as_ref();
        let going = (0..self.groups.len()).filter(|index| self.groups[*index].party.meets(party));
        going.reduce(
            |last, index| {
                if clock(index).is_some_and(|it| it.is_later_than(clock(last))) { index } else { last }
            },
        )
    }

    /// Makes one group of `party`, on the clock of the group with the index `last`.
    fn join(&mut self, party: Party, last: usize) {
        let group = &mut self.groups[last];
        if group.party == party {
            return;
        }
        if let Some(clock) = group.progress.clock.as_mut().filter(|clock| clock.has_steps()) {
            clock.set_by.get_or_insert(group.party);
        }
        group.party = party;
        self.groups.retain(|group| group.party == party || !group.party.meets(party));
    }
}
