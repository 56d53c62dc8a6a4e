//! A journey that was found, with its names and its local times.

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use crate::feed::{Call, Kind, Leave};
use crate::search::Step;
use crate::{Day, Network, Seconds};

#[derive(Clone, Debug)]
pub struct Journey {
    /// At the two doors.
    pub leaves: Timestamp,
    pub arrives: Timestamp,
    pub rides: Vec<Ride>,
}

#[derive(Clone, Debug)]
pub struct Ride {
    pub feed: usize,
    pub kind: Kind,
    pub line: String,
    pub headsign: String,
    pub from: String,
    pub to: String,
    pub leaves: ZonedDateTime,
    pub arrives: ZonedDateTime,
    /// Whether it is the vehicle that the traveller is in already.
    pub is_seated: bool,
    /// If the feed promises only this, and the ride allows for a whole one.
    pub headway: Option<Seconds>,
    /// Whether the feed left one of its two times blank.
    pub is_approximate: bool,
    /// Whether one of its stops is only served after a call, or after a word with the driver.
    pub needs_a_call: bool,
    pub needs_a_word: bool,
}

impl Network {
    /// When to leave for a journey's first ride.
    pub(crate) fn sets_out(&self, first: &Step) -> Seconds {
        let leaves = first.run.leaves(self.pattern(first.pattern).1, first.on as usize);
        leaves - first.came.seconds - first.run.allowance
    }

    /// `walk` is that from its last stop.
    pub(crate) fn journey(&self, day: &Day, steps: &[Step], walk: Seconds) -> Journey {
        let ride = |step: &Step| {
            let (number, pattern) = self.pattern(step.pattern);
            let (feed, [on, off]) =
                (&self.feeds[number], [step.on, step.off].map(|it| pattern.calls[it as usize]));
            let stop = |call: Call| &feed.stops[call.stop as usize];
            let local = |call: Call, time: Seconds| {
                let own = stop(call).zone.as_deref().and_then(|zone| TimeZone::get(zone).ok());
                day.time(time).to_zoned_datetime(own.unwrap_or(self.zones[number].clone()))
            };
            let line = &feed.lines[pattern.line as usize];
            Ride {
                feed: number,
                kind: line.kind,
                line: line.name.clone(),
                headsign: feed.headsigns[pattern.trips[step.run.trip as usize].headsign as usize].clone(),
                from: stop(on).name.clone(),
                to: stop(off).name.clone(),
                leaves: local(on, step.run.leaves(pattern, step.on as usize)),
                arrives: local(off, step.run.arrives(pattern, step.off as usize)),
                is_seated: step.came.is_seated,
                headway: step.headway,
                is_approximate: on.is_guessed || off.is_guessed,
                needs_a_call: [on.on, off.off].contains(&Leave::ByPhone),
                needs_a_word: [on.on, off.off].contains(&Leave::ByTheDriver),
            }
        };
        let last = &steps[steps.len() - 1];
        Journey {
            leaves: day.time(self.sets_out(&steps[0])),
            arrives: day.time(last.run.arrives(self.pattern(last.pattern).1, last.off as usize) + walk),
            rides: steps.iter().map(ride).collect(),
        }
    }
}
