//! What a calendar needs to know of the trip, and what the trip learns from the events that a calendar no longer has.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

use super::booked::{Booked, Clock};
use super::{Fate, MergeOptions, Merged, excerpt, revisions};
use oitin_core::diagnostic::wording::{counted, quoted};
use oitin_core::model::{Itinerary, Origin, Status, Stop, Zone, digest};
use oitin_core::read::{Contents, Extent, split_uid};
use oitin_core::timeline::{Entry, Subject, TimedDay, Timeline};
use oitin_core::world::areas;
use oitin_import::Format;

/// How long before its first day and after its last a trip says where the traveller is.
const DAYS_AROUND: i32 = 7;

/// Where a source's items come from.
#[derive(Default)]
pub(super) struct Feed {
    /// The name of a whole calendar.
    pub(super) calendar: Option<String>,
    /// The digest of the calendar's own id, or else of the path of its file.
    pub(super) id: Option<String>,
}

/// Two feeds that begin with this are surely two calendars. Two files may be copies of one.
const OWN_ID: &str = "id-";

impl Feed {
    pub(super) fn of(contents: &Contents, format: Format, options: &MergeOptions) -> Self {
        let calendar = contents.name.clone().or(options.calendar.clone()).filter(|_| contents.is_whole);
        let named = |kind: &str, text: &String| format!("{kind}{:08x}", digest(text) as u32);
        let id = contents
            .id
            .as_ref()
            .map(|id| named(OWN_ID, id))
            .or(options.path.as_ref().map(|path| named("file-", path)));
        Self { id: id.filter(|_| calendar.is_some() || format == Format::Csv), calendar }
    }

    pub(super) fn mark(&self, origin: &mut Origin) {
        origin.calendar = self.calendar.clone().or(origin.calendar.take());
        origin.feed = self.id.clone().or(origin.feed.take());
    }

    /// The feeds in the trip that are this calendar. One of its name is if it had an event that this has, unless that is
    /// a meeting of several travellers, which each of their calendars holds.
    pub(super) fn earlier_copies(&self, trip: &Itinerary, contents: &Contents) -> HashSet<Option<String>> {
        let has_an_id = |feed: &Option<String>| feed.as_ref().is_some_and(|it| it.starts_with(OWN_ID));
        let is_a_copy = |subject: Subject<'_>| {
            let origin = subject.origin().filter(|origin| origin.calendar == self.calendar)?;
            let who = subject.who().unwrap_or_default();
            let is_for_several = who.len() > 1
                || (who.is_empty()
                    && trip.people.len() > 1
                    && subject.with().is_some_and(|it| !it.is_empty()));
            let shares_it = contents.events.contains_key(split_uid(&origin.uid).0) && !is_for_several;
            (shares_it && !(has_an_id(&origin.feed) && has_an_id(&self.id))).then(|| origin.feed.clone())
        };
        excerpt::subjects(trip).filter_map(is_a_copy).chain([self.id.clone()]).collect()
    }
}

/// A calendar that is to cancel what it no longer has.
pub(super) struct Sync<'s> {
    pub(super) calendar: &'s str,
    pub(super) feeds: HashSet<Option<String>>,
    /// A feed lets its past events go, and that calls nothing off.
    pub(super) today: Option<Date>,
}

pub(super) fn changes_the_zones(new: &Booked) -> bool {
    new.route.is_some() || !new.nights.is_empty()
}

/// The traveller is on the clock of each place from the time of getting there.
pub(super) fn zones(timeline: &Timeline<'_>) -> Vec<(Timestamp, Option<Zone>)> {
    let at = |date: Date, hour: i8, zone: &Zone| zone.rules().to_timestamp(date.at(hour, 0, 0, 0)).ok();
    let mut zones: Vec<(Timestamp, Zone)> = Vec::new();
    for day in &timeline.days {
        let date = day.day.date;
        let mut visits: Vec<_> = day.happening().flat_map(|entry| visits(timeline, day, entry)).collect();
        // A day with no place is spent where the last one ended, unless it has a zone of its own.
        let own = if zones.is_empty() { day.zone } else { day.day.tz.as_ref() };
        visits.extend(own.filter(|_| visits.is_empty()).map(|zone| (None, zone.clone())));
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
        stop.tz
            .clone()
            .or_else(|| catalogue.airport(stop)?.zone())
            .or(day.zone.cloned())
            .or_else(by_position)
            .or_else(|| catalogue.locality(stop)?.town.zone())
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
        synced: Option<&Sync<'_>>,
        between: Option<&RangeInclusive<Date>>,
    ) {
        if contents.events.is_empty() && synced.is_none() {
            return;
        }
        let extent = |old: Subject<'_>| {
            let origin = old.origin().filter(|it| !contents.ids.contains(&it.uid))?;
            match contents.events.get(split_uid(&origin.uid).0) {
                Some(extent) => extent.clone(),
                None => {
                    let is_its_own = |it: &&Sync<'_>| {
                        origin.calendar.as_deref() == Some(it.calendar) && it.feeds.contains(&origin.feed)
                    };
                    synced
                        .filter(is_its_own)
                        .map(|_| Extent { dates: Date::MIN..=Date::MAX, version: Default::default() })
                }
            }
        };
        let is_open = |old: Subject<'_>| !old.is_called_off() && old.status() != Some(Status::Done);
        for old in excerpt::items(&self.trip, |old| is_open(old) && extent(old).is_some()) {
            let Some(Extent { dates, version }) = extent(old.subject()) else { continue };
            let has_left = old.origin().is_some_and(|it| !contents.events.contains_key(split_uid(&it.uid).0));
            let is_covered = dates.contains(&old.date) && between.is_none_or(|dates| old.is_between(dates));
            let has_begun = synced.is_some_and(|it| has_begun(&old, contents.written, it.today));
            if has_left && has_begun {
                continue;
            }
            if is_covered && (has_left || !old.version().is_newer_than(version)) {
                self.call_off(&old, revisions::origin(&old, version));
                let why = if has_left {
                    "it is no longer in the calendar"
                } else {
                    "the event no longer has this date"
                };
                self.report(Fate::Cancelled, &old, why);
            }
        }
        let Some(Sync { calendar, feeds, .. }) = synced else { return };
        let is_a_namesakes = |it: &Subject<'_>| {
            is_open(*it)
                && it
                    .origin()
                    .is_some_and(|it| it.calendar.as_deref() == Some(calendar) && !feeds.contains(&it.feed))
        };
        let others = excerpt::subjects(&self.trip).filter(is_a_namesakes).count();
        if others > 0 {
            self.notice(
                &quoted(calendar),
                &format!("kept {} from another calendar of this name", counted(others, "item")),
            );
        }
    }
}

/// Whether an item had begun when a calendar was written, or has by today.
fn has_begun(old: &Booked, written: Option<Timestamp>, today: Option<Date>) -> bool {
    let midnight = || Offset::UTC.to_timestamp(old.date.into()).ok();
    let start = old.times[0].as_ref().and_then(Clock::instant).or_else(midnight);
    today.is_some_and(|today| old.date < today)
        || written.zip(start).is_some_and(|(written, start)| start < written)
}
