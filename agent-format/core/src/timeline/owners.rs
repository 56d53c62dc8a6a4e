//! Which of a stop's listings its own `arr` and `dep` belong to.

use jiff::SignedDuration;
use jiff::civil::Time;

use super::Subject;
use super::catalogue::{Catalogue, ItemIndex};
use super::clock::{DAWN, ONE_DAY, day_after};
use crate::model::{Category, Item, Key, Mode, StatedTime, Stop};

/// A halt this long leaves time to go into town and come back.
const SHORTEST_CALL: SignedDuration = SignedDuration::from_hours(2);
/// How many items are searched for a stated time. It keeps the work linear, and no real day has more.
const MOST_ITEMS: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Owners {
    pub(super) arr: Option<ItemIndex>,
    pub(super) dep: Option<ItemIndex>,
    /// The `dep` is on the date after its listing's, as after a night in an airport.
    pub(super) leaves_next_day: bool,
    /// The first and last listing of a visit that has other items within it, as a port call has.
    pub(super) span: Option<(ItemIndex, ItemIndex)>,
}

/// The time since the midnight that began the traveller's day.
fn into_the_day(time: &StatedTime) -> SignedDuration {
    let since_midnight = time.time().duration_since(Time::midnight());
    if time.time() < DAWN { since_midnight + ONE_DAY } else { since_midnight }
}

impl<'a> Catalogue<'a> {
    pub(super) fn owners(&self, stop: &'a Stop) -> Owners {
        if stop.is_accommodation() || (stop.arr.is_none() && stop.dep.is_none()) {
            return Owners::default();
        }
        let owner =
            |time: &Option<StatedTime>, key| self.first_owner(time.as_ref()?, &self.open_to(stop, key));
        let mut owners =
            Owners { arr: owner(&stop.arr, Key::Arr), dep: owner(&stop.dep, Key::Dep), ..Owners::default() };
        let Some((dep, first)) = stop.dep.as_ref().zip(owners.dep) else { return owners };
        let mut later = self.open_to(stop, Key::Dep);
        later.retain(|listed_at| *listed_at > first);
        if let Some(last) = self.end_of_call(stop, dep, first, &later) {
            owners.dep = Some(last);
            owners.span = Some((first, last));
        } else if dep.date().is_none() && dep.time() >= DAWN {
            let arrival = stop.arr.as_ref().or_else(|| self.last_time_before(stop, first));
            let is_before_arrival = arrival.is_some_and(|arrival| arrival.time() > dep.time());
            let next = self.times_after(stop, first).next();
            let is_after_what_follows = next.is_some_and(|(_, time)| into_the_day(time) < into_the_day(dep));
            if is_before_arrival && self.spends_the_night(stop, first) {
                owners.leaves_next_day = true;
            } else if (is_before_arrival || is_after_what_follows) && stop.cat == Some(Category::Transport) {
                owners.dep = later.first().copied().or(owners.dep);
            }
        }
        owners
    }

    /// The listings with no time of their own or, failing those, with none for this field.
    fn open_to(&self, stop: &'a Stop, key: Key) -> Vec<ItemIndex> {
        let own = |listed_at: &ItemIndex| self.timed_listings.get(&(&stop.id, *listed_at));
        let listings = self.listings(stop).iter().copied();
        let untimed: Vec<ItemIndex> = listings.clone().filter(|listed_at| own(listed_at).is_none()).collect();
        if !untimed.is_empty() {
            return untimed;
        }
        let lacks_field = |listed_at: &ItemIndex| {
            own(listed_at)
                .is_some_and(|own| if key == Key::Arr { own.arr.is_none() } else { own.dep.is_none() })
        };
        listings.filter(lacks_field).collect()
    }

    /// The first listing. For a date-time, the first on its own date, or else on the last day before it.
    fn first_owner(&self, time: &StatedTime, listings: &[ItemIndex]) -> Option<ItemIndex> {
        let date_of = |listed_at: &ItemIndex| self.trip.days[listed_at.0].date;
        let dates = listings.iter().map(date_of);
        let latest = time.date().and_then(|date| dates.filter(|listed| *listed <= date).max());
        listings.iter().find(|listed_at| latest.is_none_or(|latest| date_of(listed_at) == latest)).copied()
    }

    /// The listing later in the day at which the visit ends, if what comes between must be part of it.
    fn end_of_call(
        &self,
        stop: &'a Stop,
        dep: &StatedTime,
        first: ItemIndex,
        later: &[ItemIndex],
    ) -> Option<ItemIndex> {
        let returns: Vec<ItemIndex> =
            later.iter().copied().take_while(|listed_at| listed_at.0 == first.0).collect();
        let back = *returns.first()?;
        let leaves = into_the_day(dep);
        let is_within = match self.times_after(stop, first).next() {
            Some((position, time)) if position < back.1 => into_the_day(time) < leaves,
            _ => {
                let next = self.subject(&self.trip.days[first.0].items[first.1 + 1]).leg();
                let travels_on =
                    next.is_some_and(|leg| matches!(leg.route.mode, Mode::Fly | Mode::Train | Mode::Ferry));
                let is_long =
                    stop.arr.as_ref().is_some_and(|arr| leaves - into_the_day(arr) >= SHORTEST_CALL);
                stop.cat == Some(Category::Transport) && is_long && !travels_on
            }
        };
        let gone = self.times_after(stop, first).find(|(_, time)| into_the_day(time) >= leaves);
        let in_time =
            returns.iter().rfind(|listed_at| gone.is_none_or(|(position, _)| listed_at.1 < position));
        is_within.then(|| in_time.copied().unwrap_or(back))
    }

    /// Whether a day ends with this listing, and the next date starts from the same stop.
    fn spends_the_night(&self, stop: &'a Stop, (index, position): ItemIndex) -> bool {
        let day = &self.trip.days[index];
        let Some(next) = self.trip.days.get(index + 1).filter(|next| next.date == day_after(day.date)) else {
            return false;
        };
        let place = |item: &'a Item| {
            let subject = self.subject(item);
            let place = subject.stop().or(subject.leg().and_then(|leg| leg.from));
            if self.is_on_the_way_of(stop, subject) { place } else { None }
        };
        let first_of = |items: &'a [Item]| items.iter().take(MOST_ITEMS).find_map(place);
        first_of(&day.items[position + 1..]).is_none()
            && first_of(&next.items).is_some_and(|first| first.id == stop.id)
    }

    fn is_on_the_way_of(&self, stop: &'a Stop, other: Subject<'a>) -> bool {
        !other.is_called_off() && self.party(other).meets(self.party(Subject::Stop(stop)))
    }

    /// The times that an item states, in order, if it is on the way of those who go to `stop`.
    fn times_of(
        &self,
        stop: &'a Stop,
        listed_at: ItemIndex,
    ) -> impl DoubleEndedIterator<Item = &'a StatedTime> + use<'a> {
        let item = &self.trip.days[listed_at.0].items[listed_at.1];
        let subject = self.subject(item);
        let times = match (subject, item.listing().filter(|listing| listing.has_times())) {
            _ if !self.is_on_the_way_of(stop, subject) => [None, None],
            (Subject::Route(_), Some(own)) => [own.dep.as_ref(), own.arr.as_ref()],
            (Subject::Route(_), None) => [subject.dep(), subject.arr()],
            (_, Some(own)) => [own.arr.as_ref(), own.dep.as_ref()],
            (Subject::Stop(other), None)
                if !other.is_accommodation() && self.listings(other).first() == Some(&listed_at) =>
            {
                [subject.arr(), subject.dep()]
            }
            _ => [None, None],
        };
        times.into_iter().flatten()
    }

    /// The stated times in the rest of a day, each with its item's position.
    fn times_after(
        &self,
        stop: &'a Stop,
        (index, after): ItemIndex,
    ) -> impl Iterator<Item = (usize, &'a StatedTime)> {
        let positions = (after + 1..self.trip.days[index].items.len()).take(MOST_ITEMS);
        positions.flat_map(move |position| {
            self.times_of(stop, (index, position)).map(move |time| (position, time))
        })
    }

    fn last_time_before(&self, stop: &'a Stop, (index, before): ItemIndex) -> Option<&'a StatedTime> {
        (0..before)
            .rev()
            .take(MOST_ITEMS)
            .find_map(|position| self.times_of(stop, (index, position)).next_back())
    }
}
