//! What a calendar needs to know of the trip, and what the trip learns from the events that a calendar no longer has.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::Date;

use super::booked::Booked;
use super::{Merged, Outcome, cancellations, excerpt};
use oitin_core::model::{Itinerary, Status, Stop, Zone};
use oitin_core::read::{Contents, Extent, split_uid};
use oitin_core::timeline::{Entry, Subject, TimedDay, Timeline};
use oitin_core::world::areas;
use oitin_import::KnownTrip;

/// How long before its first day and after its last a trip says where the traveller is.
const DAYS_AROUND: i32 = 7;

/// Records the calendar that each item comes from.
pub(super) fn name_origins(source: &mut Itinerary, calendar: &Option<String>) {
    let origins = source
        .stops
        .iter_mut()
        .map(|it| &mut it.origin)
        .chain(source.routes.iter_mut().map(|it| &mut it.origin));
    origins.flatten().filter(|_| calendar.is_some()).for_each(|origin| origin.calendar.clone_from(calendar));
}

pub(super) fn changes_what_is_known(new: &Booked) -> bool {
    new.route.is_some()
        || !new.nights.is_empty()
        || new.origin().is_some_and(|origin| split_uid(&origin.uid).1.is_some())
}

pub(super) fn known(trip: &Itinerary) -> KnownTrip {
    let standing = excerpt::subjects(trip).filter(|it| !it.is_called_off()).filter_map(Subject::origin);
    let dates_of_series =
        standing.map(|it| it.uid.clone()).filter(|uid| split_uid(uid).1.is_some()).collect();
    KnownTrip { zones: zones(&Timeline::new(trip)), dates_of_series }
}

/// The traveller is on the clock of each place from the time of getting there.
fn zones(timeline: &Timeline<'_>) -> Vec<(Timestamp, Option<Zone>)> {
    let at = |date: Date, hour: i8, zone: &Zone| zone.rules().to_timestamp(date.at(hour, 0, 0, 0)).ok();
    let mut zones: Vec<(Timestamp, Zone)> = Vec::new();
    for day in &timeline.days {
        let date = day.day.date;
        let mut visits: Vec<_> = day.happening().flat_map(|entry| visits(timeline, day, entry)).collect();
        visits.extend(day.zone.filter(|_| visits.is_empty()).map(|zone| (None, zone.clone())));
        for (index, (reached, zone)) in visits.into_iter().enumerate() {
            let last = zones.last();
            let from =
                reached.or(at(date, if index == 0 { 0 } else { 12 }, &zone)).max(last.map(|(from, _)| *from));
            if last.is_none_or(|(_, last)| *last != zone) {
                zones.extend(from.map(|from| (from, zone)));
            }
        }
    }
    let dates = || timeline.trip.days.iter().map(|day| day.date);
    let edge = |date: Option<Date>, days: i32| {
        at(date?.saturating_add(jiff::Span::new().days(days)), 0, &Zone::default())
    };
    if let Some((first, start)) = zones.first_mut().zip(edge(dates().min(), -DAYS_AROUND)) {
        first.0 = first.0.min(start);
    }
    let end = edge(dates().max(), DAYS_AROUND + 1).max(zones.last().map(|(from, _)| *from));
    zones.into_iter().map(|(from, zone)| (from, Some(zone))).chain(end.map(|end| (end, None))).collect()
}

/// The zones of an entry's places. The end of a journey comes with the time of arrival, where that is known.
fn visits(timeline: &Timeline<'_>, day: &TimedDay<'_>, entry: &Entry<'_>) -> Vec<(Option<Timestamp>, Zone)> {
    let zone = |stop: &Stop| {
        let catalogue = &timeline.catalogue;
        let by_position = || areas::local_zone(catalogue.stated_position(stop)?, None, Timestamp::UNIX_EPOCH);
        stop.tz.clone().or_else(|| catalogue.airport(stop)?.zone()).or(day.zone.cloned()).or_else(by_position)
    };
    // An event of a calendar, such as a call, may be on the clock of a place where the traveller is not.
    let is_a_place =
        |stop: &&Stop| stop.origin.is_none() || stop.is_accommodation() || entry.subject.leg().is_some();
    let start = entry.first_place().filter(is_a_place).and_then(zone).map(|zone| (None, zone));
    let end = entry.subject.leg().and_then(|leg| zone(leg.to?)).map(|zone| {
        let arrival =
            entry.end.as_ref().and_then(|end| end.instant().or(zone.rules().to_timestamp(end.local()).ok()));
        (arrival.or(entry.start.as_ref().and_then(|start| start.instant())), zone)
    });
    start.into_iter().chain(end).collect()
}

impl Merged {
    /// Cancels the dates that an event has lost and, if the calendar is `synced`, the events that it has lost.
    pub(super) fn cancel_what_is_gone(
        &mut self,
        contents: &Contents,
        synced: Option<&str>,
        between: Option<&RangeInclusive<Date>>,
    ) {
        if contents.events.is_empty() && synced.is_none() {
            return;
        }
        let extent = |old: Subject<'_>| {
            let origin = old.origin().filter(|it| !contents.ids.contains(&it.uid))?;
            match contents.events.get(split_uid(&origin.uid).0) {
                Some(extent) => extent.clone(),
                None if synced.is_some() && origin.calendar.as_deref() == synced => {
                    Some(Extent { dates: Date::MIN..=Date::MAX, version: Default::default() })
                }
                None => None,
            }
        };
        let is_open = |old: Subject<'_>| !old.is_called_off() && old.status() != Some(Status::Done);
        for old in excerpt::items(&self.trip, None, |old| is_open(old) && extent(old).is_some()) {
            let Some(Extent { dates, version }) = extent(old.subject()) else { continue };
            let has_left = old.origin().is_some_and(|it| !contents.events.contains_key(split_uid(&it.uid).0));
            let is_covered = dates.contains(&old.date) && between.is_none_or(|dates| old.is_between(dates));
            if is_covered && (has_left || !old.version().is_newer_than(version)) {
                self.call_off(&old, cancellations::origin(&old, version));
                let why = if has_left {
                    "it is no longer in the calendar"
                } else {
                    "the event no longer has this date"
                };
                self.report(Outcome::Cancelled, &old, why);
            }
        }
    }
}
