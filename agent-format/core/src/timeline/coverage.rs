//! What a trip gives too little to check, and what would let it be checked.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Entry, Timeline};
use crate::diagnostic::wording::counted;
use crate::model::{Category, Mode, Stop};

/// The gap that every trip has.
pub const NEVER_CHECKED: &str = "prices and timetables";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Positions,
    Hours,
    Zones,
    Times,
    Lengths,
    Speeds,
}

/// The gaps of one trip, or of several.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    counts: BTreeMap<Gap, usize>,
    /// What else a rule had too little to go on for.
    others: BTreeSet<String>,
    checked: StopsChecked,
    is_of_a_trip: bool,
}

/// How many of a trip's stops could be checked against the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct StopsChecked {
    /// The stops that its days visit.
    pub stops: usize,
    /// Those that have opening hours.
    pub hours: usize,
    /// Those that have a position.
    pub positions: usize,
}

impl std::fmt::Display for StopsChecked {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { stops, hours, positions } = self;
        write!(f, "Hours checked for {hours} of {}, and positions for {positions}.", counted(*stops, "stop"))
    }
}

impl Coverage {
    /// `others` are the gaps that the rules have found.
    pub fn of(timeline: &Timeline<'_>, others: impl IntoIterator<Item = String>) -> Self {
        let catalogue = &timeline.catalogue;
        let entries =
            || timeline.entries().map(|(_, entry)| entry).filter(|entry| !entry.subject.is_called_off());
        let mut seen = HashSet::new();
        let ends = entries().flat_map(|entry| [entry.first_place(), entry.last_place()]).flatten();
        let stops: Vec<&Stop> = ends.filter(|stop| seen.insert(std::ptr::from_ref(*stop))).collect();
        let listed = || timeline.days.iter().flat_map(|day| day.happening());
        let is_floating = |entry: &&Entry<'_>| {
            [&entry.start, &entry.end]
                .into_iter()
                .flatten()
                .any(|it| it.is_stated() && it.instant().is_none())
        };
        let counts = [
            (Gap::Positions, stops.iter().filter(|stop| catalogue.position(stop).is_none()).count()),
            (Gap::Hours, stops.iter().filter(|stop| stop.hours.is_none() && has_doors(stop)).count()),
            (Gap::Zones, entries().filter(is_floating).count()),
            (
                Gap::Times,
                timeline
                    .days
                    .iter()
                    .filter(|day| day.happening().all(|it| it.start.is_none() && it.end.is_none()))
                    .count(),
            ),
            (Gap::Lengths, listed().filter(|entry| has_no_length(timeline, entry)).count()),
            (Gap::Speeds, listed().filter(|entry| has_no_speed(timeline, entry)).count()),
        ];
        let checked = StopsChecked {
            stops: stops.len(),
            hours: stops.iter().filter(|stop| stop.hours.is_some()).count(),
            positions: stops.iter().filter(|stop| catalogue.position(stop).is_some()).count(),
        };
        Self {
            counts: counts.into_iter().filter(|(_, count)| *count > 0).collect(),
            others: others.into_iter().collect(),
            checked,
            is_of_a_trip: true,
        }
    }

    /// Notes the errors that the trip's own comments turn off, so that a pass is not taken for more than it is.
    pub fn allow(&mut self, errors: usize) {
        self.others
            .extend((errors > 0).then(|| format!("{} that `allow` turns off", counted(errors, "error"))));
    }

    /// `None` if no stop was read.
    pub fn checked(&self) -> Option<StopsChecked> {
        (self.checked.stops > 0).then_some(self.checked)
    }

    pub fn add(&mut self, other: &Self) {
        for (gap, count) in &other.counts {
            *self.counts.entry(*gap).or_default() += count;
        }
        self.others.extend(other.others.iter().cloned());
        self.checked.stops += other.checked.stops;
        self.checked.hours += other.checked.hours;
        self.checked.positions += other.checked.positions;
        self.is_of_a_trip |= other.is_of_a_trip;
    }

    /// A phrase for each gap. There are none if no trip was read.
    pub fn phrases(&self) -> Vec<String> {
        let phrase = |(gap, count): (&Gap, &usize)| {
            let (what, noun, remedy) = match gap {
                Gap::Positions => ("the position", "stop", "`coord`"),
                Gap::Hours => ("the opening hours", "stop", "`hours`"),
                Gap::Zones => ("the zone", "timed item", "`tz`"),
                Gap::Times => ("the timing", "day", "a `dep` or an `arr`"),
                Gap::Lengths => ("the length", "item", "`min`"),
                Gap::Speeds => ("the speed", "route", "`dist` and `max`"),
            };
            format!("{what} of {} (add {remedy})", counted(*count, noun))
        };
        let mut phrases: Vec<String> = self.counts.iter().map(phrase).collect();
        phrases.extend(self.others.iter().cloned());
        if self.is_of_a_trip {
            phrases.push(NEVER_CHECKED.to_owned());
        }
        phrases
    }
}

/// Whether it is the kind of place that has opening hours.
fn has_doors(stop: &Stop) -> bool {
    use Category::{Activity, Attraction, Drink, Food, Shopping};
    matches!(stop.cat, None | Some(Attraction | Food | Drink | Shopping | Activity))
        && !stop.is_meeting()
        && stop.code.is_none()
}

fn has_no_length(timeline: &Timeline<'_>, entry: &Entry<'_>) -> bool {
    let is_visit = entry
        .subject
        .stop()
        .is_some_and(|stop| !matches!(stop.cat, Some(Category::Accommodation | Category::Transport)));
    (is_visit || entry.subject.leg().is_some())
        && entry.end.is_none()
        && timeline.catalogue.shortest(entry.subject).is_none()
}

fn has_no_speed(timeline: &Timeline<'_>, entry: &Entry<'_>) -> bool {
    let Some(leg) = entry.subject.leg().filter(|leg| leg.route.mode != Mode::Other) else { return false };
    let has_max = timeline.catalogue.dur(entry.subject).is_some_and(|dur| dur.max.is_some());
    timeline.catalogue.km(leg).is_none() || (entry.stated_length.is_none() && !has_max)
}
