//! Giving one listing another time or another date, as someone did in a copy of the trip.

use jiff::civil::Date;

use super::booked::{Clock, Key};
use super::days;
use super::fields::Fields;
use oitin_core::model::{Item, Itinerary, Pick, StatedTime};

/// One listing. It can be found again after others have moved.
#[derive(Clone)]
pub(super) struct Listed {
    pub(super) item: Item,
    /// `None` for what is on no day.
    pub(super) date: Option<Date>,
    /// How often its date has that item before it.
    pub(super) repeat: usize,
}

impl Listed {
    fn is(&self, item: &Item) -> bool {
        Key::of(&self.item).map_or(*item == self.item, |key| key.is_listed_as(item))
    }

    /// The indices of its day, of its item there, and of its option in that.
    fn position(&self, trip: &Itinerary) -> Option<[usize; 3]> {
        let days = trip.days.iter().enumerate().filter(|(_, day)| Some(day.date) == self.date);
        let items = days
            .flat_map(|(day, it)| it.items.iter().enumerate().map(move |(index, item)| (day, index, item)));
        let options = items.flat_map(|(day, index, item)| {
            item.flattened().iter().enumerate().map(move |(at, it)| ([day, index, at], it))
        });
        options.filter(|(_, item)| self.is(item)).take(self.repeat + 1).last().map(|(position, _)| position)
    }

    pub(super) fn in_trip<'t>(&self, trip: &'t mut Itinerary) -> Option<&'t mut Item> {
        let [day, index, option] = self.position(trip)?;
        trip.days[day].items[index].flattened_mut().get_mut(option)
    }

    fn is_the_only_one(&self, trip: &Itinerary) -> bool {
        trip.days
            .iter()
            .flat_map(|day| &day.items)
            .flat_map(Item::flattened)
            .filter(|item| self.is(item))
            .count()
            <= 1
    }

    /// Sets its start (0) or its end (1), where the old one was written. Only a listing's own time is for it alone.
    pub(super) fn retime(&self, trip: &mut Itinerary, side: usize, time: Option<StatedTime>) {
        let Some(key) = Key::of(&self.item) else { return };
        let is_a_bed =
            key.subject_in(trip).and_then(|it| it.stop()).is_some_and(|stop| stop.is_accommodation());
        let is_alone = self.is_the_only_one(trip) && !is_a_bed;
        let is_a_departure = (side == 0) == matches!(key, Key::Route(_));
        if let Some(Item::Stop(listing) | Item::Route(listing)) = self.in_trip(trip) {
            let own = if is_a_departure { &mut listing.dep } else { &mut listing.arr };
            if own.is_some() || (!is_alone && time.is_some()) {
                return set(own, time);
            }
        }
        if let Some(fields) = Fields::in_trip(trip, &key).filter(|_| !is_a_bed) {
            set(fields.times[side], time);
        }
    }

    /// Takes it off its day, and gives it as it was listed.
    pub(super) fn take_off(&self, trip: &mut Itinerary) -> Option<Item> {
        let [day, index, option] = self.position(trip)?;
        let items = &mut trip.days[day].items;
        let Item::Flex(flex) = &mut items[index] else { return Some(items.remove(index)) };
        let item = flex.options.remove(option);
        match Pick::new(flex.pick.get().min(flex.options.len())) {
            Some(pick) => flex.pick = pick,
            None => _ = items.remove(index),
        }
        Some(item)
    }

    /// Lists it on another date, at its time there. False if it is on that date already.
    pub(super) fn move_to(&self, trip: &mut Itinerary, date: Date) -> bool {
        let is_there = Self { date: Some(date), repeat: 0, ..self.clone() }.position(trip).is_some();
        if is_there {
            return false;
        }
        let is_alone = self.is_the_only_one(trip);
        let mut item = self.take_off(trip).unwrap_or(self.item.clone());
        let later = self.date.map(|old| date - old).unwrap_or_default();
        let shift = |time: &mut Option<StatedTime>| {
            let moved = |old: &StatedTime| {
                StatedTime::dated(old.date()?.checked_add(later).ok()?.to_datetime(old.time()), old.offset())
            };
            *time = time.as_ref().and_then(moved).or(time.take());
        };
        let key = Key::of(&item);
        let mut start = None;
        if let Some(fields) = key.as_ref().and_then(|key| Fields::in_trip(trip, key)).filter(|_| is_alone) {
            let [begins, ends] = fields.times;
            shift(begins);
            shift(ends);
            start.clone_from(begins);
        }
        if let Item::Stop(listing) | Item::Route(listing) = &mut item {
            shift(&mut listing.arr);
            shift(&mut listing.dep);
            let own = if matches!(key, Some(Key::Route(_))) { &listing.dep } else { &listing.arr };
            start = own.clone().or(start);
        }
        days::drop_stand_in(trip);
        let day = days::day_on(trip, date);
        let route = key.as_ref().filter(|key| matches!(key, Key::Route(_))).map(Key::id);
        let index =
            days::place_in_day(trip, day, start.map(|time| Clock::of(&time, date, None)).as_ref(), route);
        trip.days[day].items.insert(index, item);
        true
    }
}

/// A time that says the same keeps its spelling.
fn set(slot: &mut Option<StatedTime>, time: Option<StatedTime>) {
    let is_the_same = |(old, new): (&StatedTime, &StatedTime)| {
        old.time() == new.time() && old.date().zip(new.date()).is_none_or(|(old, new)| old == new)
    };
    if !slot.as_ref().zip(time.as_ref()).is_some_and(is_the_same) {
        *slot = time;
    }
}
