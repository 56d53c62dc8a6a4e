//! The vehicles that run on one date, with those of the nights before and after it.

use std::sync::OnceLock;

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

use crate::calendar::{date_of, number};
use crate::feed::{Pattern, Trip};
use crate::{Network, Seconds};

const DAY: Seconds = 24 * 3600;
/// A vehicle that sets out later than this is of no use to a journey that begins on the day.
const HORIZON: Seconds = 40 * 3600;

pub struct Day {
    begins: Timestamp,
    pub(crate) is_step_free: bool,
    /// For each feed, when each service day begins, and which services run on it.
    service_days: Vec<Vec<(Seconds, Vec<bool>)>>,
    /// For each pattern, made when it is first wanted.
    lanes: Vec<OnceLock<Vec<Lane>>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub start: Seconds,
    pub pace: u32,
    pub trip: u32,
    /// The wait that is allowed for before it, as it has only a headway.
    pub allowance: Seconds,
}

/// Runs of which none overtakes another.
pub(crate) struct Lane {
    pub runs: Vec<Run>,
    /// If the feed promises only this.
    pub headway: Option<Seconds>,
}

impl Run {
    #[inline]
    pub fn arrives(self, pattern: &Pattern, position: usize) -> Seconds {
        self.start + pattern.times[self.pace as usize + position][0]
    }

    #[inline]
    pub fn leaves(self, pattern: &Pattern, position: usize) -> Seconds {
        self.start + pattern.times[self.pace as usize + position][1]
    }
}

impl Lane {
    /// The index of the first run that leaves at `ready` or later. If a `known` one does, that is seldom far from it.
    #[inline]
    pub fn first(&self, pattern: &Pattern, position: usize, ready: Seconds, known: Option<usize>) -> usize {
        let is_gone = |run: &Run| run.leaves(pattern, position) < ready;
        match known {
            Some(known) => self.runs[..known].iter().rposition(is_gone).map_or(0, |gone| gone + 1),
            None => self.runs.partition_point(is_gone),
        }
    }

    /// That run, as far as it is sure. With a headway, that is a whole one after `ready`.
    #[inline]
    pub fn run(&self, index: usize, pattern: &Pattern, position: usize, ready: Seconds) -> Option<Run> {
        let run = *self.runs.get(index)?;
        let Some(allowance) = self.headway.filter(|_| index > 0) else { return Some(run) };
        Some(Run { start: run.start + ready + allowance - run.leaves(pattern, position), allowance, ..run })
    }
}

impl Network {
    /// `begins` is the traveller's midnight. A day that `is_step_free` lacks what the feeds say a wheelchair cannot take.
    pub fn day(&self, date: Date, begins: Timestamp, is_step_free: bool) -> Day {
        let of_feed = |(feed, zone): (&crate::Feed, &jiff::tz::TimeZone)| {
            let longest = |pattern: &Pattern| {
                let last = pattern.trips.iter().map(|it| it.repeat.map_or(it.start, |it| it.before)).max();
                last.unwrap_or(0) + pattern.times.iter().map(|it| it[0]).max().unwrap_or(0)
            };
            let back = feed.patterns.iter().map(longest).max().unwrap_or(0) / DAY + 1;
            let service_day = |day: i32| {
                // On the days when the clocks change, this is not midnight.
                let noon = zone.to_timestamp(date_of(day).at(12, 0, 0, 0)).ok()?;
                Some((
                    noon.duration_since(begins).as_secs() as Seconds - DAY / 2,
                    feed.calendar.running(day, date),
                ))
            };
            (number(date) - back..=number(date) + 1).filter_map(service_day).collect()
        };
        Day {
            begins,
            is_step_free,
            service_days: self.feeds.iter().zip(&self.zones).map(of_feed).collect(),
            lanes: self.patterns.iter().map(|_| OnceLock::new()).collect(),
        }
    }
}

impl Day {
    pub fn seconds(&self, time: Timestamp) -> Seconds {
        time.duration_since(self.begins).as_secs() as Seconds
    }

    pub fn time(&self, seconds: Seconds) -> Timestamp {
        self.begins.saturating_add(SignedDuration::from_secs(seconds.into())).unwrap_or(self.begins)
    }

    pub(crate) fn lanes(&self, network: &Network, number: u32) -> &[Lane] {
        self.lanes[number as usize].get_or_init(|| {
            let (feed, pattern) = network.pattern(number);
            let (mut lanes, mut runs) = (Vec::new(), Vec::new());
            let is_of_use =
                |run: &Run| run.start < HORIZON && run.arrives(pattern, pattern.calls.len() - 1) >= 0;
            for (begins, running) in &self.service_days[feed] {
                let is_taken = |it: &Trip| {
                    running.get(it.service as usize) == Some(&true) && !(self.is_step_free && it.has_steps)
                };
                for (index, trip) in (0..).zip(&pattern.trips).filter(|(_, it)| is_taken(it)) {
                    let (before, every) = trip.repeat.map_or((trip.start + 1, 1), |it| (it.before, it.every));
                    let starts = (trip.start..before).step_by(every as usize);
                    let own = starts
                        .map(|start| Run {
                            start: begins + start,
                            pace: trip.pace,
                            trip: index,
                            allowance: 0,
                        })
                        .filter(is_of_use);
                    match trip.repeat.filter(|it| !it.is_exact) {
                        Some(repeat) => lanes.push(Lane { runs: own.collect(), headway: Some(repeat.every) }),
                        None => runs.extend(own),
                    }
                }
            }
            lanes.retain(|lane| !lane.runs.is_empty());
            runs.sort_by_key(|run| run.start);
            for run in runs {
                let stays_behind = |ahead: &Run| {
                    let is_later = |at: usize| {
                        ahead.arrives(pattern, at) <= run.arrives(pattern, at)
                            && ahead.leaves(pattern, at) <= run.leaves(pattern, at)
                    };
                    ahead.pace == run.pace || (0..pattern.calls.len()).all(is_later)
                };
                match lanes
                    .iter_mut()
                    .find(|it| it.headway.is_none() && it.runs.last().is_some_and(stays_behind))
                {
                    Some(lane) => lane.runs.push(run),
                    None => lanes.push(Lane { runs: vec![run], headway: None }),
                }
            }
            lanes
        })
    }
}
