//! Taking back a calendar that oitin wrote.
//!
//! Each event carries the stops and routes that it shows, with their marks of privacy. Its times and its status are
//! the calendar's, where someone may have changed them. An event without that data is read like anyone's.

use std::collections::{HashMap, HashSet};

use jiff::civil::Date;

use super::content::Component;
use super::event::{Event, Own, Role, When};
use crate::builder::{Builder, Order};
use crate::sift::append;
use oitin_core::diagnostic::Span;
use oitin_core::model::record::{Record, Spans, edit_fields};
use oitin_core::model::{Category, Id, Item, Itinerary, Route, Status, Stop, Visibility, digest};
use oitin_core::read::{self, SEALED, event_seal};
use oitin_core::syntax::{self, Dialect};
use oitin_core::words::plain;

/// An event that `oitin convert --to ics` wrote. Its estimates must not come back as stated times.
pub(super) fn read(component: &Component, event: &mut Event) {
    let estimated = component.text("X-OITIN-ESTIMATED").unwrap_or_default();
    let details = &mut event.details;
    details.cat = component.text("CATEGORIES").and_then(|name| name.parse::<Category>().ok());
    let is_retitled = |name: &String| component.get("X-OITIN-SEAL").is_some() && !details.name.contains(name);
    let written = component.text("X-OITIN-NAME");
    let place = written.clone();
    let new_name = written.as_ref().is_some_and(is_retitled).then(|| details.name.clone());
    details.name = new_name.clone().or(written).unwrap_or(std::mem::take(&mut details.name));
    let description = details.private_note.as_deref().unwrap_or_default();
    let is_as_written = component.text("X-OITIN-DIGEST") == Some(format!("{:016x}", digest(description)));
    event.own = data(component);
    if is_as_written && event.own.is_some() {
        details.private_note = None;
    } else if !estimated.is_empty() {
        // The first line only says that the time is an estimate.
        let rest = description.split_once('\n').map(|(_, rest)| rest.to_owned());
        details.private_note =
            if description.starts_with("Estimated ") { rest } else { details.private_note.take() };
    }
    let ends = component.text("X-OITIN-FROM").zip(component.text("X-OITIN-TO"));
    if let Some(stop) =
        event.own.as_mut().and_then(|own| own.data.stops.first_mut()).filter(|_| ends.is_none())
    {
        stop.name = new_name.unwrap_or(std::mem::take(&mut stop.name));
        let written =
            place.as_ref().map(|name| stop.whereabouts().map_or(name.clone(), |it| format!("{name}, {it}")));
        if written
            .as_ref()
            .zip(details.addr.as_ref())
            .is_some_and(|(written, now)| plain(written) != plain(now))
        {
            let before = format!("{}, ", place.as_deref().unwrap_or_default());
            stop.addr = details.addr.as_ref().map(|now| now.strip_prefix(&before).unwrap_or(now).to_owned());
            (stop.venue, stop.coord) = (None, None);
        }
    }
    let place = ends.as_ref().map(|(from, _)| from).or(place.as_ref()).unwrap_or(&details.name);
    details.addr = details.addr.as_ref().and_then(|location| {
        Some(
            location
                .strip_prefix(place.as_str())
                .map_or(Some(location.as_str()), |rest| rest.strip_prefix(", "))?
                .to_owned(),
        )
    });
    event.role = match (component.text("X-OITIN-KIND").as_deref(), ends) {
        (_, Some((from, to))) => Role::Journey(
            component.text("X-OITIN-MODE").and_then(|mode| mode.parse().ok()).unwrap_or_default(),
            [from, to],
        ),
        (Some("check-in"), _) => Role::CheckIn,
        (Some("check-out"), _) => Role::CheckOut,
        (Some("day"), _) => Role::Day,
        _ => Role::Visit,
    };
    event.end.take_if(|_| estimated.contains("end"));
    event.is_estimated = estimated.contains("start");
    if component.get("X-OITIN-ONLY").is_some() {
        event.end = (!event.is_estimated).then(|| event.start.clone());
        event.is_estimated = true;
    }
}

/// The ids of the stops and routes that have events, none of which anyone has changed.
pub(super) fn untouched<'c>(components: impl Iterator<Item = &'c Component>) -> HashSet<String> {
    let mut verdicts: HashMap<String, bool> = HashMap::new();
    for component in components {
        let Some(seal) = component.text("X-OITIN-SEAL") else { continue };
        let shown = SEALED.map(|name| component.get(name).map(|it| it.value.clone()).unwrap_or_default());
        let is_sealed = event_seal(&shown) == seal;
        let Some(Own { data, .. }) = data(component) else { continue };
        let is_of_a_route = component.get("X-OITIN-MODE").is_some();
        let stops = data.stops.iter().map(|stop| (&stop.id, is_sealed || is_of_a_route));
        for (id, is_untouched) in stops.chain(data.routes.iter().map(|route| (&route.id, is_sealed))) {
            *verdicts.entry(id.to_string()).or_insert(true) &= is_untouched;
        }
    }
    verdicts.into_iter().filter_map(|(id, is_untouched)| is_untouched.then_some(id)).collect()
}

fn data(component: &Component) -> Option<Own> {
    let text = component.text("X-OITIN-DATA")?;
    let reading = read::read(&text, &mut syntax::parse(&text, Some(Dialect::Kdl)), false);
    let mut data = reading.itinerary?;
    // A day of nothing but notes has no stop, which a whole trip may not lack.
    let lacks = usize::from(data.stops.is_empty());
    if reading.findings.len() != lacks || data.days.len() != 1 {
        return None;
    }
    place_at(&mut data, component.span);
    let after = component.text("X-OITIN-AFTER").unwrap_or_default();
    Some(Own { data, after: after.split(' ').map(|time| time.parse().ok()).collect() })
}

/// Findings about the data are to point at its event.
fn place_at(data: &mut Itinerary, span: Span) {
    edit_fields(data, &mut |_, slot| {
        slot.records_mut()
            .into_iter()
            .for_each(|record: &mut dyn Record| *record.spans_mut() = Spans::at(span));
    });
}

/// The stops that have come back so far, by the ids that they had.
#[derive(Default)]
pub(super) struct Restored(HashMap<Id, Id>);

impl Restored {
    /// The id of a route's end, of which the route knows little.
    fn end(&mut self, data: &Itinerary, id: &Id, builder: &mut Builder) -> Id {
        if let Some(known) = self.0.get(id) {
            return known.clone();
        }
        data.stop(id.as_str()).map_or(id.clone(), |stop| self.stop(stop.clone(), builder))
    }

    /// Adds a stop, or completes the one that is known. A second visit at a time of its own is another stop.
    pub(super) fn stop(&mut self, mut stop: Stop, builder: &mut Builder) -> Id {
        let Some(known) = self.0.get(&stop.id).and_then(|id| builder.stop_mut(id)) else {
            let old_id = stop.id.clone();
            let id = builder.restore_stop(stop);
            self.0.insert(old_id, id.clone());
            return id;
        };
        let clashes = |old: &Option<_>, new: &Option<_>| old.is_some() && new.is_some() && old != new;
        if clashes(&known.arr, &stop.arr) || clashes(&known.dep, &stop.dep) {
            return builder.restore_stop(stop);
        }
        stop.id = known.id.clone();
        stop.arr = stop.arr.or(known.arr.take());
        stop.dep = stop.dep.or(known.dep.take());
        stop.tz = stop.tz.or(known.tz.take());
        stop.visibility = stop.visibility.max(known.visibility);
        // Only one of a stop's events may have had something written into it.
        stop.private_note =
            [stop.private_note, known.private_note.take()].into_iter().flatten().max_by_key(String::len);
        *known = stop;
        known.id.clone()
    }

    fn route(&mut self, data: &Itinerary, route: &Route, builder: &mut Builder) -> Route {
        let from = self.end(data, &route.from, builder);
        let to = self.end(data, &route.to, builder);
        Route { from, to, ..route.clone() }
    }

    pub(super) fn journey(&mut self, event: &Event, data: &Itinerary, date: Date, builder: &mut Builder) {
        let Some(route) = data.routes.first() else { return };
        let mut route = self.route(data, route, builder);
        route.dep = if event.is_estimated { None } else { event.start.stated() };
        route.arr = event.end.as_ref().and_then(When::stated);
        take_changes(&event.details, &mut route.status, &mut route.visibility, &mut route.private_note);
        let id = builder.restore_route(route);
        builder.list(date, event.start.stated().into(), Item::route(id), event.span());
    }

    /// The items of a day that have no event of their own, and the definitions that are on no day.
    pub(super) fn day(&mut self, event: &Event, Own { data, after }: &Own, builder: &mut Builder) {
        let date = event.start.local.date();
        let day = &data.days[0];
        let stops: HashMap<&Id, &Stop> = data.stops.iter().map(|stop| (&stop.id, stop)).collect();
        let is_end: HashSet<&Id> = data.routes.iter().flat_map(|route| [&route.from, &route.to]).collect();
        let listed = day
            .items
            .iter()
            .flat_map(Item::flattened)
            .filter_map(|item| if let Item::Stop(listing) = item { Some(&listing.id) } else { None });
        for id in listed.chain(data.stops.iter().map(|stop| &stop.id).filter(|id| !is_end.contains(id))) {
            self.stop(stops[id].clone(), builder);
        }
        for stop in data.stops.iter().filter(|stop| !self.0.contains_key(&stop.id)).collect::<Vec<_>>() {
            self.stop(stop.clone(), builder);
        }
        let mut routes = HashMap::new();
        for route in &data.routes {
            let restored = self.route(data, route, builder);
            routes.insert(&route.id, builder.restore_route(restored));
        }
        let renamed = |item: &mut Item| match item {
            Item::Stop(listing) => listing.id = self.0[&listing.id].clone(),
            Item::Route(listing) => listing.id = routes[&listing.id].clone(),
            _ => {}
        };
        for (index, item) in day.items.iter().enumerate() {
            let mut item = item.clone();
            match &mut item {
                Item::Flex(flex) => flex.options.iter_mut().for_each(renamed),
                item => renamed(item),
            }
            let order = after.get(index).cloned().flatten().map_or(Order::First, Order::After);
            builder.list(date, order, item, event.span());
        }
    }
}

/// The stop that an event of ours stands for, with what was changed in the calendar.
pub(super) fn stop_of(event: &Event) -> Option<Stop> {
    let mut stop = event.own.as_ref()?.data.stops.first()?.clone();
    take_changes(&event.details, &mut stop.status, &mut stop.visibility, &mut stop.private_note);
    Some(stop)
}

/// A calendar has fewer statuses and visibilities than a trip, so one counts only if it says something else.
fn take_changes(
    shown: &Stop,
    status: &mut Option<Status>,
    visibility: &mut Option<Visibility>,
    private_note: &mut Option<String>,
) {
    let in_calendar = |status: Status| match status {
        Status::Skipped => Status::Cancelled,
        Status::Done => Status::Confirmed,
        other => other,
    };
    if shown.status.is_some() && shown.status != status.map(in_calendar) {
        *status = shown.status;
    }
    if visibility.unwrap_or_default() == Visibility::Shared {
        *visibility = shown.visibility.or(*visibility);
    }
    append(private_note, shown.private_note.clone());
}

/// The names that the first release marked as not shared in the description of a day, which is all that it kept.
pub(super) fn marked_names(description: &str) -> impl Iterator<Item = &str> {
    description.lines().filter_map(|line| {
        let (title, marks) = line.trim().strip_prefix("• ")?.strip_suffix(']')?.rsplit_once(" [")?;
        let name = title.trim_start_matches(|c: char| c.is_ascii_digit() || "~:–+ ".contains(c));
        marks.split(", ").any(|mark| mark.parse::<Visibility>().is_ok()).then_some(name)
    })
}
