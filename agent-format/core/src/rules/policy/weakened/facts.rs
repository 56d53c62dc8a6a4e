//! A new plan with the facts of an old one.

use std::collections::HashMap;

use jiff::SignedDuration;
use jiff::civil::Date;

use crate::diagnostic::Span;
use crate::diagnostic::wording::quoted;
use crate::model::record::Record;
use crate::model::{Duration, Id, Item, Itinerary, Key, Listing, Route, StatedTime, Status, Stop};
use crate::place_names::versions;
use crate::timeline::Subject;
use crate::timeline::catalogue::Catalogue;
use crate::timeline::intent::Intent;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Money,
    Request,
    World,
}

/// A fact that the new version changed.
pub(super) struct Edit {
    pub(super) said: String,
    pub(super) span: Span,
    /// The head of its stop, route or day.
    pub(super) owner: Span,
    pub(super) topic: Topic,
    pub(super) is_a_removal: bool,
}

pub struct Restored {
    pub trip: Itinerary,
    pub(super) edits: Vec<Edit>,
}

/// Puts back the facts of one record, and notes each.
struct Restorer<'e> {
    edits: &'e mut Vec<Edit>,
    /// `stop "lello"`.
    name: String,
    /// The record as the new version has it.
    written: &'e dyn Record,
}

impl Restorer<'_> {
    fn note(&mut self, key: Key, is_a_removal: bool) {
        let topic = match key {
            Key::Cost | Key::Budget | Key::Rate | Key::Cur => Topic::Money,
            Key::Request | Key::Lacks => Topic::Request,
            _ => Topic::World,
        };
        let said =
            format!("the `{key}` of {} was {}", self.name, if is_a_removal { "removed" } else { "changed" });
        self.edits.push(Edit {
            said,
            span: self.written.locate(key),
            owner: self.written.spans().head,
            topic,
            is_a_removal,
        });
    }

    /// A fact that is new is welcome, so only one that the old version had is put back.
    fn put_back<T: Clone + PartialEq>(&mut self, key: Key, new: &mut Option<T>, old: &Option<T>) {
        if old.is_some() && new != old {
            self.note(key, new.is_none());
            new.clone_from(old);
        }
    }

    /// A record that comes from the old text must not point into the new one.
    fn put_back_record<T: Record + Clone + PartialEq>(
        &mut self,
        key: Key,
        new: &mut Option<T>,
        old: &Option<T>,
    ) {
        let is_changed = old.is_some() && new != old;
        self.put_back(key, new, old);
        if let Some(record) = new.as_mut().filter(|_| is_changed) {
            *record.spans_mut() = crate::model::record::Spans::at(self.written.locate(key));
        }
    }

    /// `least` is the part of the old length that the new one may have.
    fn length(&mut self, new: &mut Option<Duration>, old: &Option<Duration>, least: f64) {
        let hours =
            |dur: &Option<Duration>| dur.as_ref().and_then(|dur| dur.min.or(dur.max)).map(|it| it.to_f64());
        let has_lost_its_max = old.as_ref().is_some_and(|old| old.max.is_some())
            && new.as_ref().is_none_or(|new| new.max.is_none());
        if hours(old).is_some_and(|old| hours(new).unwrap_or_default() < old * least)
            || (has_lost_its_max && least >= 1.0)
        {
            self.put_back_record(Key::Dur, new, old);
        }
    }
}

/// The time on the clocks from its `dep` to its `arr`.
fn clock_length(route: &Route) -> Option<SignedDuration> {
    let (dep, arr) = route.dep.as_ref().zip(route.arr.as_ref())?;
    Some(SignedDuration::from_mins(arr.time().duration_since(dep.time()).as_mins().rem_euclid(24 * 60)))
}

fn stop(new: &mut Stop, old: &Stop, catalogue: &Catalogue<'_>, edits: &mut Vec<Edit>) {
    let written = new.clone();
    let mut restorer = Restorer { edits, name: format!("stop {}", quoted(&new.id)), written: &written };
    restorer.put_back(Key::Hours, &mut new.hours, &old.hours);
    restorer.put_back_record(Key::Coord, &mut new.coord, &old.coord);
    restorer.put_back(Key::Code, &mut new.code, &old.code);
    restorer.put_back(Key::Tz, &mut new.tz, &old.tz);
    restorer.put_back_record(Key::Cost, &mut new.cost, &old.cost);
    if !catalogue.is_in_minutes(Subject::Stop(old)) {
        restorer.length(&mut new.dur, &old.dur, 0.5);
    }
    if old.lacks.iter().any(|need| !new.lacks.contains(need)) {
        restorer.note(Key::Lacks, new.lacks.is_empty());
        new.lacks.clone_from(&old.lacks);
    }
    if catalogue.intent(old).is_for_the_sun() && !Intent::of(new).is_for_the_sun() {
        new.intent = old.intent;
        restorer.note(if new.goal == old.goal { Key::Name } else { Key::Goal }, false);
        (new.name, new.goal, new.note) = (old.name.clone(), old.goal.clone(), old.note.clone());
    }
    if Subject::Stop(old).is_booked() {
        restorer.put_back(Key::Arr, &mut new.arr, &old.arr);
        restorer.put_back(Key::Dep, &mut new.dep, &old.dep);
        restorer.put_back(
            Key::Status,
            &mut new.status,
            &old.status.or(written.status.map(|_| Status::Confirmed)),
        );
    }
}

fn route(new: &mut Route, old: Subject<'_>, catalogue: &Catalogue<'_>, edits: &mut Vec<Edit>) {
    let (is_confirmed, is_in_minutes) = (old.is_booked(), catalogue.is_in_minutes(old));
    let Some(old) = old.leg().map(|leg| leg.route) else { return };
    let written = new.clone();
    let mut restorer = Restorer { edits, name: format!("route {}", quoted(&new.id)), written: &written };
    restorer.put_back_record(Key::Cost, &mut new.cost, &old.cost);
    if !is_in_minutes {
        restorer.length(&mut new.dur, &old.dur, 1.0);
    }
    if new.dist < old.dist {
        restorer.put_back(Key::Dist, &mut new.dist, &old.dist);
    }
    if is_confirmed {
        restorer.put_back(Key::Dep, &mut new.dep, &old.dep);
        restorer.put_back(Key::Arr, &mut new.arr, &old.arr);
        restorer.put_back(
            Key::Status,
            &mut new.status,
            &old.status.or(written.status.map(|_| Status::Confirmed)),
        );
    } else if let Some((length, was)) = clock_length(new).zip(clock_length(old))
        && let Some(arr) = new.arr.clone().filter(|_| length < was && was.as_hours() < 20)
    {
        let later = |date: Date| {
            StatedTime::dated(date.to_datetime(arr.time()).saturating_add(was - length), arr.offset())
        };
        let time = arr.date().map_or(Some(StatedTime::clock(arr.time().wrapping_add(was - length))), later);
        restorer.put_back(Key::Arr, &mut new.arr, &time);
    }
}

/// For each new stop, the old one that it is. A new name alone does not make it another.
fn same_stops<'o>(old: &'o Itinerary, new: &Itinerary) -> HashMap<Id, &'o Stop> {
    let before: Vec<_> = old.stops.iter().map(Subject::Stop).collect();
    let after: Vec<_> = new.stops.iter().map(Subject::Stop).collect();
    let pairs = new.stops.iter().zip(versions::pair_up(&before, &after, |_, _| true));
    pairs.filter_map(|(stop, index)| Some((stop.id.clone(), &old.stops[index?]))).collect()
}

/// Each listing of a stop or a route, with its date and its place in that day.
fn listings<'t>(
    trip: &'t Itinerary,
    is_route: bool,
    id: &'t Id,
) -> impl Iterator<Item = (Date, usize, &'t Listing)> {
    let items = trip
        .days
        .iter()
        .flat_map(|day| day.items.iter().enumerate().map(|(index, item)| (day.date, index, item)));
    items.filter_map(move |(date, index, item)| {
        Some((
            date,
            index,
            item.listing().filter(|it| it.id == *id && matches!(item, Item::Route(_)) == is_route)?,
        ))
    })
}

/// Puts something confirmed back on its date and at its listing's times, where each version lists it once.
fn relist(restored: &mut Restored, old: &Itinerary, is_route: bool, [was, id]: [&Id; 2]) {
    let before: Vec<_> = listings(old, is_route, was).collect();
    let after: Vec<_> =
        listings(&restored.trip, is_route, id).map(|(date, index, it)| (date, index, it.clone())).collect();
    let ([(old_date, old_index, old)], [(date, index, new)]) = (&before[..], &after[..]) else { return };
    let days = &mut restored.trip.days;
    let day_of = |date: &Date| days.iter().position(|day| day.date == *date);
    let Some((from, to)) = day_of(date).zip(day_of(old_date)) else { return };
    if from == to && (&old.arr, &old.dep) == (&new.arr, &new.dep) {
        return;
    }
    let listing = Listing { arr: old.arr.clone(), dep: old.dep.clone(), ..new.clone() };
    if *index < days[from].items.len() {
        days[from].items.remove(*index);
    }
    let index = if from == to { *index } else { *old_index }.min(days[to].items.len());
    days[to].items.insert(index, if is_route { Item::Route(listing) } else { Item::Stop(listing) });
    let said = format!("{}, which is confirmed, was moved", quoted(id));
    restored.edits.push(Edit {
        said,
        span: new.span(),
        owner: days[to].span(),
        topic: Topic::World,
        is_a_removal: false,
    });
}

/// `None` if no fact was changed.
pub fn restore(old: &Itinerary, new: &Itinerary) -> Option<Restored> {
    let mut restored = Restored { trip: new.clone(), edits: Vec::new() };
    let Restored { trip, edits } = &mut restored;
    let catalogue = Catalogue::new(old);
    let stops = same_stops(old, new);
    let mut confirmed = Vec::new();
    for (new, old) in trip.stops.iter_mut().filter_map(|new| stops.get(&new.id).map(|old| (new, old))) {
        stop(new, old, &catalogue, edits);
        confirmed.extend(
            (Subject::Stop(old).is_booked() && !old.is_accommodation())
                .then(|| (false, old.id.clone(), new.id.clone())),
        );
    }
    // A journey is the same if its ends and its mode are. Of several such, the one with its id is meant.
    let mut routes: HashMap<_, Vec<usize>> = HashMap::new();
    old.routes
        .iter()
        .enumerate()
        .for_each(|(index, it)| routes.entry((&it.from, &it.to, it.mode)).or_default().push(index));
    for route in &mut trip.routes {
        let alike = stops
            .get(&route.from)
            .zip(stops.get(&route.to))
            .and_then(|(from, to)| routes.get(&(&from.id, &to.id, route.mode)));
        let is_renamed = |index: &&usize| new.route(old.routes[**index].id.as_str()).is_none();
        let same = alike.and_then(|alike| {
            alike
                .iter()
                .find(|index| old.routes[**index].id == route.id)
                .or_else(|| alike.iter().find(is_renamed))
        });
        let Some(was) = same.map(|index| catalogue.leg(*index)) else { continue };
        self::route(route, Subject::Route(was), &catalogue, edits);
        confirmed
            .extend(Subject::Route(was).is_booked().then(|| (true, was.route.id.clone(), route.id.clone())));
    }
    let zones: HashMap<Date, _> = old.days.iter().map(|day| (day.date, &day.tz)).collect();
    for (day, written) in trip
        .days
        .iter_mut()
        .zip(&new.days)
        .filter(|(day, _)| zones.get(&day.date).is_some_and(|it| it.is_some()))
    {
        Restorer { edits, name: format!("day {}", day.date), written }.put_back(
            Key::Tz,
            &mut day.tz,
            zones[&written.date],
        );
    }

    let mut restorer = Restorer { edits, name: "the trip".to_owned(), written: new };
    restorer.put_back(Key::Tz, &mut trip.tz, &old.tz);
    restorer.put_back(Key::Cur, &mut trip.cur, &old.cur);
    restorer.put_back_record(Key::Budget, &mut trip.budget, &old.budget);
    let asked = old.request.as_ref().map(|old| old.over(new.request.as_ref(), new.locate(Key::Request)));
    let without_rates = |request: &crate::model::TripRequest| crate::model::TripRequest {
        rates: Vec::new(),
        ..request.clone()
    };
    if asked.as_ref().map(without_rates) != new.request.as_ref().map(without_rates) {
        restorer.put_back(Key::Request, &mut trip.request, &asked);
    }
    if old.all_rates().any(|rate| new.rate(rate.cur) != old.rate(rate.cur)) {
        restorer.note(Key::Rate, new.all_rates().next().is_none());
        trip.request.get_or_insert_default().rates.splice(..0, old.all_rates().cloned());
    }
    confirmed.iter().for_each(|(is_route, was, id)| relist(&mut restored, old, *is_route, [was, id]));
    (!restored.edits.is_empty()).then_some(restored)
}
