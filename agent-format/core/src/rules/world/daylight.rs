//! A visit beside the sun's times at its place.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};

use crate::model::record::Record;
use crate::model::{Hours, Key, Status, Stop, Zone};
use crate::timeline::clock::{DAWN, day_after};
use crate::timeline::intent::Light;
use crate::timeline::{Entry, Moment, TimedDay, Timeline};
use crate::world::sun::{Sun, noon};
use crate::world::{Position, areas};

/// How many of the items after a visit are searched for a stated time. It keeps the work linear.
const MOST_ITEMS: usize = 32;

/// A visit to a stop with a position or a town. All its times are local.
pub(super) struct Outing<'t, 'a> {
    timeline: &'t Timeline<'a>,
    day: &'t TimedDay<'a>,
    pub(super) entry: &'t Entry<'a>,
    pub(super) stop: &'a Stop,
    position: Position,
    zone: Zone,
    /// The index of its item in the day.
    index: usize,
    /// The stated start, or else the earliest.
    pub(super) start: Option<DateTime>,
    pub(super) is_stated: bool,
}

/// The visits to the stops that `is_wanted` picks, flex options included.
pub(super) fn outings<'t, 'a>(timeline: &'t Timeline<'a>, lights: &[Light]) -> Vec<Outing<'t, 'a>> {
    let is_wanted =
        |stop: &Stop| timeline.catalogue.intent(stop).light.is_some_and(|it| lights.contains(&it));
    let mut found = Vec::new();
    for day in timeline.days.iter().filter(|day| !day.day.is_unknown(Key::Date)) {
        for (index, item) in day.entries.iter().enumerate() {
            for entry in item.with_options().filter(|entry| !entry.subject.is_called_off()) {
                let Some(stop) = entry.subject.stop().filter(|stop| stop.status != Some(Status::Done)) else {
                    continue;
                };
                let town = is_wanted(stop).then(|| timeline.catalogue.disc(stop)).flatten();
                let Some(position) = town.map(|it| it.middle) else { continue };
                let given = timeline.catalogue.zone(day.day, stop);
                let Some(zone) = areas::local_zone(position, given, noon(day.day.date)) else { continue };
                let start = entry.start.as_ref().or(item.start.as_ref());
                let is_stated = start.is_some_and(Moment::is_stated);
                let start = start.map(|start| local(start, &zone));
                found.push(Outing { timeline, day, entry, stop, position, zone, index, start, is_stated });
            }
        }
    }
    found
}

/// A time with only an offset is an instant. Any other was meant as the local time, even under a wrong zone.
fn local(moment: &Moment, zone: &Zone) -> DateTime {
    match moment.instant() {
        Some(instant) if moment.zone().is_none() => zone.rules().to_offset(instant).to_datetime(instant),
        _ => moment.local(),
    }
}

impl Outing<'_, '_> {
    /// The date of the start, or the day's if there is none.
    pub(super) fn date(&self) -> Date {
        self.start.map_or(self.day.day.date, DateTime::date)
    }

    /// The same, but the small hours after the day count as its evening.
    pub(super) fn evening(&self) -> Date {
        let today = self.day.day.date;
        if self.start.is_some_and(|start| start.date() == day_after(today) && start.time() < DAWN) {
            today
        } else {
            self.date()
        }
    }

    /// Whether it is in the lighter half of its hemisphere's year.
    pub(super) fn is_in_summer(&self) -> bool {
        let is_northern_summer = (80..266).contains(&self.date().day_of_year());
        is_northern_summer == (self.position.lat > 0.0)
    }

    pub(super) fn sun(&self, date: Date) -> Option<Sun> {
        Sun::new(self.position, &self.zone, date)
    }

    pub(super) fn shortest(&self) -> SignedDuration {
        self.timeline.catalogue.shortest(self.entry.subject).unwrap_or_default()
    }

    pub(super) fn stated_end(&self) -> Option<DateTime> {
        self.entry.end.as_ref().filter(|end| end.is_stated()).map(|end| local(end, &self.zone))
    }

    /// The latest that it can end: by its `dep`, by its `arr` and its length, or by the next stated time.
    pub(super) fn latest_end(&self) -> Option<DateTime> {
        // With no `max`, no one stays more than twice as long as planned, or three hours if nothing was.
        let max =
            self.timeline.catalogue.dur(self.entry.subject).and_then(|dur| dur.max).map(Hours::duration);
        let longest = max.unwrap_or(match self.shortest() {
            SignedDuration::ZERO => SignedDuration::from_hours(3),
            min => min.saturating_add(min.max(SignedDuration::from_hours(1))),
        });
        let by_length =
            if self.is_stated { self.start.map(|start| start.saturating_add(longest)) } else { None };
        self.stated_end().or_else(|| by_length.into_iter().chain(self.before_what_follows()).min())
    }

    fn before_what_follows(&self) -> Option<DateTime> {
        let mut between = SignedDuration::ZERO;
        let later = self.day.entries[self.index + 1..].iter().take(MOST_ITEMS);
        for next in later.filter(|next| {
            !next.subject.is_called_off() && next.party.among(self.entry.party) == self.entry.party
        }) {
            if let Some(stated) =
                [&next.start, &next.end].into_iter().flatten().find(|moment| moment.is_stated())
            {
                let on_its_clock = stated
                    .zone()
                    .is_none_or(|zone| Some(zone) == self.timeline.catalogue.zone(self.day.day, self.stop));
                return on_its_clock.then(|| local(stated, &self.zone).saturating_sub(between));
            }
            between =
                between.saturating_add(self.timeline.catalogue.shortest(next.subject).unwrap_or_default());
        }
        None
    }

    /// `starts 17:30`, or `starts 17:30 at the earliest`.
    pub(super) fn starts(&self, start: DateTime) -> String {
        format!("starts {}{}", clock(start), if self.is_stated { "" } else { " at the earliest" })
    }
}

pub(super) fn clock(time: DateTime) -> String {
    time.strftime("%H:%M").to_string()
}
