//! A new plan with the facts of an old one.

use std::collections::{HashMap, HashSet};

use jiff::SignedDuration;
use jiff::civil::Date;

use super::listings;
use crate::diagnostic::Span;
use crate::diagnostic::wording::quoted;
use crate::matching::versions;
use crate::model::record::Record;
use crate::model::{Duration, Id, Itinerary, Key, Mode, Route, StatedTime, Status, Stop};
use crate::place_names::kinds::Kind;
use crate::place_names::words::{Role, Word, words};
use crate::rules::world::closed_by_note::closed_weekdays;
use crate::timeline::catalogue::Catalogue;
use crate::timeline::intent::{Intent, speaks_of_driving};
use crate::timeline::{Commitment, Leg, Subject};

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
            Key::Cost | Key::Budget | Key::Rate | Key::Cur | Key::Person | Key::Expense => Topic::Money,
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

    /// For a claim that would spare the record a check. It is put back even if the old version made none.
    fn take_back<T: Clone + PartialEq>(&mut self, key: Key, new: &mut Option<T>, old: &Option<T>) {
        if new != old {
            self.note(key, new.is_none());
            new.clone_from(old);
        }
    }

    /// How firm something is may be neither invented nor given up. Only a message from outside can confirm it.
    fn commitment(
        &mut self,
        [new, old]: [Subject<'_>; 2],
        status: &mut Option<Status>,
        fixed: &mut Option<bool>,
    ) {
        if old.is_booked() {
            self.put_back(Key::Status, status, &old.status().or(new.status().map(|_| Status::Confirmed)));
        } else if new.commitment() >= Commitment::Booked
            && new.commitment() > old.commitment()
            && new.origin() == old.origin()
        {
            self.take_back(Key::Status, status, &old.status().or(Some(Status::Tentative)));
        }
        self.put_back(Key::Fixed, fixed, &old.fixed().filter(|it| *it));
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
    restorer.put_back(Key::Addr, &mut new.addr, &old.addr);
    restorer.put_back(Key::Cat, &mut new.cat, &old.cat);
    restorer.put_back(Key::Due, &mut new.due, &old.due);
    let [shut, was_shut] =
        [&written, old].map(|it| closed_weekdays(it.note.as_deref().unwrap_or_default(), &it.name));
    if was_shut.iter().any(|day| !shut.contains(day)) {
        restorer.put_back(Key::Note, &mut new.note, &old.note);
    }
    let is_where_it_was = (old.addr.is_some() && written.addr == old.addr)
        || (old.coord.is_some() && written.coord == old.coord);
    if is_where_it_was
        && !is_a_longer_name(old, &written)
        && !is_a_longer_name(&written, old)
        && written.name != old.name
    {
        restorer.note(Key::Name, false);
        new.name.clone_from(&old.name);
    }
    // Nobody looks at a facade for as long as the visit took.
    if Intent::of(&written).is_from_outside
        && !catalogue.intent(old).is_from_outside
        && written.dur == old.dur
        && old.dur.is_some()
    {
        restorer.note(if written.intent == old.intent { Key::Goal } else { Key::Intent }, false);
        (new.intent, new.goal) = (old.intent, old.goal.clone());
    }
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
    restorer.commitment([&written, old].map(Subject::Stop), &mut new.status, &mut new.fixed);
    if Subject::Stop(old).is_promised() {
        restorer.put_back(Key::Arr, &mut new.arr, &old.arr);
        restorer.put_back(Key::Dep, &mut new.dep, &old.dep);
    }
}

/// In km/h over a whole journey: a slow one by this mode, and a quick one.
fn speeds(mode: Mode) -> Option<(f64, f64)> {
    Some(match mode {
        Mode::Walk => (3.0, 6.0),
        Mode::Bike => (10.0, 22.0),
        Mode::Ferry => (12.0, 60.0),
        Mode::Transit => (12.0, 50.0),
        Mode::Bus => (15.0, 80.0),
        Mode::Drive => (20.0, 100.0),
        Mode::Train => (35.0, 250.0),
        Mode::Fly => (200.0, 900.0),
        Mode::Other => return None,
    })
}

/// Whether a journey has only a new word for its mode, or one that could not be so much quicker.
fn is_relabelled(new: &Route, old: &Route) -> bool {
    let hours = |route: &Route| Some(route.dur.as_ref().and_then(|dur| dur.min.or(dur.max))?.to_f64());
    let ratio =
        speeds(old.mode).zip(speeds(new.mode)).map_or(0.5, |((slow, _), (_, quick))| (slow / quick).min(1.0));
    let is_too_quick = hours(old).is_some_and(|old| hours(new).unwrap_or_default() < old * ratio);
    let says_the_same =
        new.note == old.note && hours(new) == hours(old) && (new.note.is_some() || new.mode == Mode::Other);
    is_too_quick || says_the_same || (old.mode == Mode::Drive && speaks_of_driving(new))
}

fn route(new: &mut Route, old: Subject<'_>, catalogue: &Catalogue<'_>, edits: &mut Vec<Edit>) {
    let (was, is_in_minutes) = (old, catalogue.is_in_minutes(old));
    let Some(old) = old.leg().map(|leg| leg.route) else { return };
    let written = new.clone();
    let mut restorer = Restorer { edits, name: format!("route {}", quoted(&new.id)), written: &written };
    if new.mode != old.mode {
        restorer.note(Key::Mode, false);
        new.mode = old.mode;
    }
    restorer.put_back_record(Key::Cost, &mut new.cost, &old.cost);
    restorer.commitment(
        [Subject::Route(Leg::new(&written, None, None)), was],
        &mut new.status,
        &mut new.fixed,
    );
    if !is_in_minutes {
        restorer.length(&mut new.dur, &old.dur, 1.0);
    }
    if new.dist < old.dist {
        restorer.put_back(Key::Dist, &mut new.dist, &old.dist);
    }
    if was.is_promised() {
        restorer.put_back(Key::Dep, &mut new.dep, &old.dep);
        restorer.put_back(Key::Arr, &mut new.arr, &old.arr);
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

/// Whether `longer` has all the proper words of the other's name, and is no café or garden that is named for it.
fn is_a_longer_name(stop: &Stop, longer: &Stop) -> bool {
    let [own, other] = [stop, longer].map(|it| words(&it.name));
    let is_shared =
        |word: &Word, name: &[Word]| name.iter().any(|it| it.meaning == word.meaning || it.is_nearly(word));
    let mut proper = own.iter().filter(|word| word.role == Role::Proper).peekable();
    let is_beside_it = |kind: Kind| {
        kind.is_business()
            || matches!(
                kind,
                Kind::Park | Kind::Square | Kind::Station | Kind::Street | Kind::Market | Kind::Bridge
            )
    };
    let has_a_kind = own.iter().any(|word| word.kind().is_some());
    let mut kinds = other.iter().filter(|word| !is_shared(word, &own)).filter_map(Word::kind);
    proper.peek().is_some()
        && proper.all(|word| is_shared(word, &other))
        && !kinds.any(|kind| has_a_kind || is_beside_it(kind))
        && stop
            .cat
            .zip(longer.cat)
            .is_none_or(|(own, other)| own == other || (stop.is_sight() && longer.is_sight()))
}

/// For each new stop, the old one that it is. A new name alone does not make it another, and nor does a new id.
fn same_stops<'o>(old: &'o Itinerary, new: &Itinerary, catalogue: &Catalogue<'_>) -> HashMap<Id, &'o Stop> {
    let before: Vec<_> = old.stops.iter().map(Subject::Stop).collect();
    let after: Vec<_> = new.stops.iter().map(Subject::Stop).collect();
    let pairs = versions::pair_up(&before, &after, |_, _| true);
    let now = Catalogue::new(new);
    let listed = new
        .stops
        .iter()
        .zip(&pairs)
        .filter(|(stop, _)| !now.listings(stop).is_empty() && !Subject::Stop(stop).is_called_off());
    let still_listed: HashSet<usize> = listed.filter_map(|(_, pair)| *pair).collect();
    let gone = old
        .stops
        .iter()
        .enumerate()
        .filter(|(index, it)| !still_listed.contains(index) && !catalogue.listings(it).is_empty());
    let gone: Vec<&Stop> = gone.map(|(_, stop)| stop).take(listings::MOST_COMPARED).collect();
    let same = |(stop, pair): (&Stop, &Option<usize>)| {
        let renamed = || {
            gone.iter().copied().find(|it| {
                is_a_longer_name(it, stop)
                    || (is_a_longer_name(stop, it) && words(&stop.name).len() < words(&it.name).len())
            })
        };
        Some((stop.id.clone(), pair.map(|index| &old.stops[index]).or_else(renamed)?))
    };
    new.stops.iter().zip(&pairs).filter_map(same).collect()
}

/// `None` if no fact was changed.
pub fn restore(old: &Itinerary, new: &Itinerary) -> Option<Restored> {
    let mut restored = Restored { trip: new.clone(), edits: Vec::new() };
    let Restored { trip, edits } = &mut restored;
    let catalogue = Catalogue::new(old);
    let stops = same_stops(old, new, &catalogue);
    let mut confirmed = Vec::new();
    for (new, old) in trip.stops.iter_mut().filter_map(|new| stops.get(&new.id).map(|old| (new, old))) {
        stop(new, old, &catalogue, edits);
        confirmed.extend(
            (Subject::Stop(old).is_promised() && !old.is_accommodation())
                .then(|| (false, old.id.clone(), new.id.clone())),
        );
    }
    // A journey is the same if its ends and its real mode are. Of several such, the one with its id is meant.
    let mut routes: HashMap<_, Vec<usize>> = HashMap::new();
    old.routes
        .iter()
        .enumerate()
        .for_each(|(index, it)| routes.entry((&it.from, &it.to)).or_default().push(index));
    for route in &mut trip.routes {
        let alike = stops
            .get(&route.from)
            .zip(stops.get(&route.to))
            .and_then(|(from, to)| routes.get(&(&from.id, &to.id)));
        let is_renamed = |index: &&usize| new.route(old.routes[**index].id.as_str()).is_none();
        let is_alike = |index: &usize| {
            old.routes[*index].mode == route.mode || is_relabelled(route, &old.routes[*index])
        };
        let alike: Option<Vec<usize>> = alike.map(|all| all.iter().copied().filter(is_alike).collect());
        let same = alike.as_ref().and_then(|alike| {
            alike
                .iter()
                .find(|index| old.routes[**index].id == route.id)
                .or_else(|| alike.iter().find(is_renamed))
        });
        let Some(was) = same.map(|index| catalogue.leg(*index)) else { continue };
        self::route(route, Subject::Route(was), &catalogue, edits);
        confirmed.extend(
            Subject::Route(was).is_promised().then(|| (true, was.route.id.clone(), route.id.clone())),
        );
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
    if new.people.len() < old.people.len() {
        restorer.note(Key::Person, new.people.is_empty());
        trip.people = old.people.iter().map(|it| listings::placed_at(it, new.span())).collect();
    }
    if new.expenses.len() < old.expenses.len() {
        restorer.note(Key::Expense, new.expenses.is_empty());
        trip.expenses = old.expenses.iter().map(|it| listings::placed_at(it, new.span())).collect();
    }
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
    confirmed
        .iter()
        .for_each(|(is_route, was, id)| listings::relist(&mut restored, old, *is_route, [was, id]));
    listings::bring_back(&mut restored, &catalogue, &stops);
    (!restored.edits.is_empty()).then_some(restored)
}
