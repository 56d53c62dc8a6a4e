//! Putting dated things together as an itinerary: ids, shared places, and the order of each day.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::Date;
use jiff::tz::Offset;

use super::sift::Sifted;
use super::source::Source;
use oitin_core::diagnostic::Span;
use oitin_core::model::record::{Spans, text_bytes};
use oitin_core::model::{Day, Id, Item, Itinerary, Route, StatedTime, Stop};
use oitin_core::write::MAX_OUTPUT_BYTES;

/// A longer run of dates is a slip in a year, and would fill the trip with empty days.
const LONGEST_RUN: i32 = 366;

/// Where in its day something is listed.
#[derive(Clone)]
pub(super) enum Order {
    First,
    At(StatedTime),
    /// After all that starts at this time.
    After(StatedTime),
    /// Straight after whatever was listed before it.
    Next,
    Last,
}

impl From<Option<StatedTime>> for Order {
    fn from(time: Option<StatedTime>) -> Self {
        time.map_or(Self::Next, Self::At)
    }
}

#[derive(Default)]
pub(super) struct Builder {
    pub(super) trip: Itinerary,
    days: BTreeMap<Date, (Day, Vec<(Order, Item)>)>,
    taken_ids: HashSet<String>,
    next_suffix: HashMap<String, usize>,
    /// The index of each stop that others may share, by its code or name.
    places: HashMap<String, usize>,
    stop_indices: HashMap<Id, usize>,
    /// About how many bytes the trip has so far.
    size: usize,
    route_ids: HashSet<Id>,
    /// Whether the source marks what is private itself, so that the trip's and the days' text needs no sifting.
    pub(super) is_marked: bool,
    /// Whether days with only lines of text are of use, as they are to a merge.
    pub(super) may_be_only_text: bool,
}

impl Builder {
    /// From the first of `names` that has any Latin letter or digit.
    fn new_id(&mut self, names: &[&str]) -> Id {
        let slug = names.iter().map(|name| Id::slug(name)).find(|slug| !slug.is_empty()).unwrap_or_default();
        let suffix = self.next_suffix.entry(slug.clone()).or_default();
        loop {
            *suffix += 1;
            let id = if *suffix == 1 { slug.clone() } else { format!("{slug}-{suffix}") };
            if self.taken_ids.insert(id.clone()) {
                return Id::generated(id);
            }
        }
    }

    /// Whether the trip is over the limit, so that nothing more need be added.
    pub(super) fn is_full(&self) -> bool {
        self.size > MAX_OUTPUT_BYTES
    }

    pub(super) fn add_stop(&mut self, mut stop: Stop) -> Id {
        sift_stop(&mut stop);
        stop.id = self.new_id(&[stop.code.as_deref().unwrap_or_default(), &stop.name, &stop.goal, "stop"]);
        self.push_stop(stop)
    }

    /// Puts a stop in the place of the one with this id, and keeps that one's code.
    pub(super) fn replace_stop(&mut self, id: Id, mut stop: Stop) -> Id {
        sift_stop(&mut stop);
        if let Some(old) = self.stop_mut(&id) {
            *old = Stop { id: id.clone(), code: old.code.take(), ..stop };
        }
        id
    }

    /// Adds a stop of our own calendar as it is, under its own id if that is free.
    pub(super) fn restore_stop(&mut self, mut stop: Stop) -> Id {
        stop.id = self.own_id(stop.id);
        self.push_stop(stop)
    }

    /// Adds a route of our own calendar as it is, under its own id if that is free.
    pub(super) fn restore_route(&mut self, mut route: Route) -> Id {
        if self.route_ids.contains(&route.id) {
            route.id = self.new_id(&[route.id.as_str(), "route"]);
        }
        self.push_route(route)
    }

    fn own_id(&mut self, id: Id) -> Id {
        if self.stop_indices.contains_key(&id) { self.new_id(&[id.as_str(), "stop"]) } else { id }
    }

    fn push_route(&mut self, route: Route) -> Id {
        self.size += text_bytes(&route);
        let id = route.id.clone();
        self.taken_ids.insert(id.to_string());
        self.route_ids.insert(id.clone());
        self.trip.routes.push(route);
        id
    }

    fn push_stop(&mut self, stop: Stop) -> Id {
        self.size += text_bytes(&stop);
        self.taken_ids.insert(stop.id.to_string());
        let id = stop.id.clone();
        self.stop_indices.insert(id.clone(), self.trip.stops.len());
        self.trip.stops.push(stop);
        id
    }

    pub(super) fn stop_mut(&mut self, id: &Id) -> Option<&mut Stop> {
        self.trip.stops.get_mut(*self.stop_indices.get(id)?)
    }

    /// Lets the ends of routes be this stop, if they have its name.
    pub(super) fn share(&mut self, id: &Id) {
        if let Some(&index) = self.stop_indices.get(id) {
            let stop = &self.trip.stops[index];
            self.places.insert(place_key(stop), index);
            if stop.code.as_ref() != Some(&stop.name) {
                self.places.insert(stop.name.to_lowercase(), index);
            }
        }
    }

    pub(super) fn shared(&self, name: &str) -> Option<&Stop> {
        self.trip.stops.get(*self.places.get(&name.to_lowercase())?)
    }

    /// The end of a route. One that is known already gains the details that it lacked.
    pub(super) fn place(&mut self, stop: Stop) -> Id {
        let differs = |known: &Stop| known.addr.is_some() && stop.addr.is_some() && known.addr != stop.addr;
        let is_only_code = stop.code.as_ref() == Some(&stop.name);
        let by_name = || if is_only_code { None } else { self.places.get(&stop.name.to_lowercase()) };
        let Some(known) = self
            .places
            .get(&place_key(&stop))
            .or_else(by_name)
            .map(|index| &mut self.trip.stops[*index])
            .filter(|known| !differs(known))
        else {
            let id = self.add_stop(stop);
            self.share(&id);
            return id;
        };
        if Some(&known.name) == known.code.as_ref() {
            known.name = stop.name;
        }
        known.addr = known.addr.take().or(stop.addr);
        known.coord = known.coord.take().or(stop.coord);
        known.tz = known.tz.take().or(stop.tz);
        known.place_id = known.place_id.take().or(stop.place_id);
        // A place is as open as the most open journey to it.
        if !known.is_accommodation() {
            known.visibility = known.visibility.min(stop.visibility);
        }
        known.id.clone()
    }

    /// Adds a route that no day lists.
    pub(super) fn add_route(&mut self, route: Route) -> Id {
        let route = self.prepared(route);
        self.push_route(route)
    }

    /// A route with an id, and with nothing confidential in its note.
    fn prepared(&mut self, mut route: Route) -> Route {
        route.id =
            self.new_id(&[&format!("{}-{}", first_words(&route.from), first_words(&route.to)), "route"]);
        let mut sifted = Sifted::default();
        sifted.prose(&mut route.note);
        sifted.keep(route.booking.as_mut(), &mut route.private_note);
        route
    }

    /// Adds a route and lists it between its two ends, the second on the date on which it is reached.
    pub(super) fn travel(&mut self, date: Date, order: Order, route: Route) {
        let route = self.prepared(route);
        let happens = !route.status.is_some_and(|status| status.is_called_off());
        if happens {
            self.list(date, order.clone(), Item::stop(route.from.clone()), route.span());
        }
        self.list(
            date,
            if happens { Order::Next } else { order },
            Item::route(route.id.clone()),
            route.span(),
        );
        match route.arr.as_ref().and_then(StatedTime::date).filter(|arrival| *arrival > date) {
            _ if !happens => {}
            Some(arrival) => self.list(arrival, Order::First, Item::stop(route.to.clone()), route.span()),
            None => self.list(date, Order::Next, Item::stop(route.to.clone()), route.span()),
        }
        self.push_route(route);
    }

    pub(super) fn visit(&mut self, date: Date, stop: Stop) -> Id {
        let order = stop.arr.clone().or(stop.dep.clone()).into();
        let span = stop.span();
        let id = self.add_stop(stop);
        self.list(date, order, Item::stop(id.clone()), span);
        id
    }

    /// Lists a stay on each of its nights, or on its one date if it has none.
    pub(super) fn lodge(&mut self, id: &Id, check_in: Date, check_out: Date, span: Span, source: &Source) {
        let last_night =
            if check_out == check_in { check_out } else { check_out.yesterday().unwrap_or(check_out) };
        for night in dates(check_in, last_night, span, source) {
            self.list(night, Order::Last, Item::stop(id.clone()), span);
        }
    }

    pub(super) fn day(&mut self, date: Date, span: Span) -> &mut Day {
        &mut self
            .days
            .entry(date)
            .or_insert_with(|| (Day { date, spans: Spans::at(span), ..Day::default() }, Vec::new()))
            .0
    }

    pub(super) fn list(&mut self, date: Date, order: Order, mut item: Item, span: Span) {
        self.day(date, span);
        self.size += text_bytes(item.record());
        item.record_mut().spans_mut().head = span;
        self.days.entry(date).or_default().1.push((order, item));
    }

    pub(super) fn finish(mut self, span: Span, source: &Source) -> Option<Itinerary> {
        if self.is_full() {
            source.over_limit(
                span,
                "with everything written out where it is used, this trip is over the limit of 64 MiB",
            );
            return None;
        }
        if !source.spend_dates(self.days.len().saturating_sub(source.dates_spent()), span) {
            return None;
        }
        self.trip.spans = Spans::at(span);
        self.trip.days = self
            .days
            .into_values()
            .map(|(day, listings)| Day { items: in_order(day.date, listings), ..day })
            .collect();
        if !self.is_marked {
            sift_plan(&mut self.trip);
        }
        let lacks = [
            (self.trip.days.is_empty(), "no date"),
            (self.trip.stops.is_empty() && !self.may_be_only_text, "no place, booking or event"),
        ];
        let lacks: Vec<&str> =
            lacks.into_iter().filter(|(is_lacking, _)| *is_lacking).map(|(_, what)| what).collect();
        if !lacks.is_empty() && !source.has_errors() {
            source.missing(
                span,
                format!("there is nothing to import: the trip has {}", lacks.join(" and ")),
                "an itinerary needs at least one stop and one day",
            );
        }
        lacks.is_empty().then_some(self.trip)
    }
}

fn sift_stop(stop: &mut Stop) {
    let mut sifted = Sifted::default();
    sifted.name(&mut stop.goal, "Booking");
    sifted.name(&mut stop.name, &stop.goal);
    sifted.prose(&mut stop.venue);
    sifted.prose(&mut stop.note);
    sifted.keep(stop.booking.as_mut(), &mut stop.private_note);
}

/// Sifts the text that belongs to no stop or route.
fn sift_plan(trip: &mut Itinerary) {
    let mut sifted = Sifted::default();
    sifted.name(&mut trip.name, "Trip");
    sifted.prose(&mut trip.summary);
    for day in &mut trip.days {
        sifted.prose(&mut day.note);
        day.items.retain_mut(|item| {
            let Item::Note(note) = item else { return true };
            let mut text = Some(std::mem::take(&mut note.txt));
            sifted.prose(&mut text);
            note.txt = text.unwrap_or_default();
            !note.txt.is_empty()
        });
    }
    sifted.keep(None, &mut trip.private_note);
}

fn first_words(id: &Id) -> String {
    id.as_str().split('-').take(2).collect::<Vec<_>>().join("-")
}

/// An airport and a station may have one code.
fn place_key(stop: &Stop) -> String {
    stop.code.as_ref().map_or_else(|| stop.name.to_lowercase(), |code| format!("{} {code}", stop.goal))
}

fn in_order(date: Date, listings: Vec<(Order, Item)>) -> Vec<Item> {
    let offset_of =
        |order: &Order| if let Order::At(time) | Order::After(time) = order { time.offset() } else { None };
    // A time with no offset is on the clock of the time before it.
    let mut offset = listings.iter().find_map(|(order, _)| offset_of(order)).unwrap_or(Offset::UTC);
    let mut previous = i64::MIN + 1;
    let mut keyed = Vec::new();
    for (order, item) in listings {
        offset = offset_of(&order).unwrap_or(offset);
        let key = match &order {
            Order::First => i64::MIN,
            Order::At(time) | Order::After(time) => offset
                .to_timestamp(time.date().unwrap_or(date).to_datetime(time.time()))
                .map_or(previous, |instant| {
                    instant.as_millisecond() + i64::from(matches!(order, Order::After(_)))
                }),
            Order::Next => previous,
            Order::Last => i64::MAX,
        };
        previous = if matches!(order, Order::Last) { previous } else { key };
        keyed.push((key, item));
    }
    keyed.sort_by_key(|(key, _)| *key);
    let mut items: Vec<Item> = keyed.into_iter().map(|(_, item)| item).collect();
    items.dedup_by(|a, b| matches!(a, Item::Stop(_)) && a == b);
    items
}

/// The dates from `first` to `last`, both included.
pub(super) fn dates(first: Date, last: Date, span: Span, source: &Source) -> Vec<Date> {
    let length = (last - first).get_days();
    if !(0..=LONGEST_RUN).contains(&length) {
        let fault = if length < 0 { "ends before it starts" } else { "lasts over a year" };
        source.invalid(span, format!("this starts on {first} and {fault}"), "correct its dates");
        return Vec::new();
    }
    if !source.spend_dates(length.unsigned_abs() as usize + 1, span) {
        return Vec::new();
    }
    first.series(jiff::Span::new().days(1)).take_while(|date| *date <= last).collect()
}
