//! Putting back what a new plan no longer lists where it was, though it still means to do it.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;

use super::facts::{Edit, Restored, Topic};
use crate::diagnostic::Span;
use crate::diagnostic::wording::quoted;
use crate::model::record::{Record, Spans};
use crate::model::{Id, Item, Itinerary, Listing, Route, Stop};
use crate::place_names::words::{Role, words};
use crate::timeline::Subject;
use crate::timeline::catalogue::Catalogue;
use crate::timeline::intent::Words;

/// Each stop that has gone is compared with every new stop and note, and no repair loses more.
pub(super) const MOST_COMPARED: usize = 64;
/// A note with one of these says that the visit is off.
const NOT_GOING: &[&str] =
    &["closed", "shut", "skip*", "instead", "next time", "outside", "dropped", "no time", "not"];

/// A record of the old text must not point into the new one.
pub(super) fn placed_at<T: Record + Clone>(record: &T, span: Span) -> T {
    fn place(record: &mut dyn Record, span: Span) {
        *record.spans_mut() = Spans::at(span);
        for index in 0..record.shape().fields.len() {
            record.slot_mut(index).records_mut().into_iter().for_each(|inner| place(inner, span));
        }
    }
    let mut copy = record.clone();
    place(&mut copy, span);
    copy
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

impl Restored {
    fn note_listing(&mut self, said: String, span: Span, day: usize) {
        let owner = self.trip.days[day].span();
        self.edits.push(Edit { said, span, owner, topic: Topic::World, is_a_removal: false });
    }
}

/// Puts something promised back on its date and at its listing's times, where each version lists it once.
pub(super) fn relist(restored: &mut Restored, old: &Itinerary, is_route: bool, [was, id]: [&Id; 2]) {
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
    restored.note_listing(format!("{}, which is confirmed or fixed, was moved", quoted(id)), new.span(), to);
}

/// Lists again each visit that has become a note, and each journey that has gone from between its two stops. `same` has
/// the old stop for each new one.
pub(super) fn bring_back(restored: &mut Restored, old: &Catalogue<'_>, same: &HashMap<Id, &Stop>) {
    let items = || restored.trip.days.iter().flat_map(|day| &day.items).flat_map(Item::flattened);
    let listed: HashSet<&Id> = items().filter_map(|item| Some(&same.get(&item.listing()?.id)?.id)).collect();
    let is_gone = |stop: &&Stop| !listed.contains(&stop.id) && !old.listings(stop).is_empty();
    let gone: Vec<&Stop> = old.trip.stops.iter().filter(is_gone).take(MOST_COMPARED).collect();
    let (mut notes, mut journeys) = (HashSet::new(), HashMap::new());
    for item in old.trip.days.iter().flat_map(|day| &day.items) {
        match old.subject(item) {
            Subject::Note(text) => _ = notes.insert(text),
            route @ Subject::Route(leg) if !route.is_called_off() => {
                _ = journeys.insert((&leg.route.from, &leg.route.to), leg.route)
            }
            _ => {}
        }
    }
    for day in 0..restored.trip.days.len() {
        // The stop at which the day is, unless something unknown has led on from there.
        let mut here: Option<Id> = None;
        let mut items = Vec::new();
        for mut item in std::mem::take(&mut restored.trip.days[day].items) {
            let span = item.record().spans().head;
            match &item {
                Item::Note(note) if !notes.contains(note.txt.as_str()) => {
                    if let Some(stop) = gone.iter().find(|stop| is_the_visit(&note.txt, stop)) {
                        item = visit_again(restored, stop, span);
                        restored.note_listing(
                            format!("the visit to {} became a note", quoted(&stop.name)),
                            span,
                            day,
                        );
                    }
                }
                Item::Note(_) => {}
                Item::Stop(listing) => {
                    let from = here.replace(listing.id.clone());
                    let ends = from.as_ref().and_then(|from| same.get(from)).zip(same.get(&listing.id));
                    if let Some((route, from)) =
                        ends.and_then(|(from, to)| journeys.get(&(&from.id, &to.id))).zip(from)
                    {
                        items.extend(travel_again(restored, route, [from, listing.id.clone()], span));
                        restored.note_listing(format!("route {} was removed", quoted(&route.id)), span, day);
                    }
                }
                _ => here = None,
            }
            items.push(item);
        }
        restored.trip.days[day].items = items;
    }
}

fn is_the_visit(note: &str, stop: &Stop) -> bool {
    let (text, mut name) = (words(note), words(&stop.name));
    name.retain(|word| word.role == Role::Proper);
    !name.is_empty()
        && name.iter().all(|word| text.iter().any(|it| it.meaning == word.meaning))
        && !Words::of([note]).has_any(NOT_GOING)
}

fn visit_again(restored: &mut Restored, old: &Stop, span: Span) -> Item {
    let stops = &mut restored.trip.stops;
    stops.retain(|stop| stop.id != old.id);
    stops.push(placed_at(old, span));
    Item::Stop(Listing { id: old.id.clone(), spans: Spans::at(span), ..Listing::default() })
}

/// With its length and its price. When it leaves is the plan's to choose, unless it is promised.
fn travel_again(restored: &mut Restored, old: &Route, [from, to]: [Id; 2], span: Span) -> Option<Item> {
    let id: Id = format!("{}-as-it-was-{}", old.id, restored.trip.routes.len()).parse().ok()?;
    let mut route = Route { id: id.clone(), from, to, ..placed_at(old, span) };
    if old.dur.is_some() && old.status.is_none() {
        (route.dep, route.arr) = (None, None);
    }
    restored.trip.routes.push(route);
    Some(Item::Route(Listing { id, spans: Spans::at(span), ..Listing::default() }))
}
