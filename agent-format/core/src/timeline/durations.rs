//! How long things take, leaving out the durations that cannot be hours.

use jiff::SignedDuration;

use super::Subject;
use super::catalogue::{Catalogue, ItemIndex};
use super::party::Party;
use crate::model::{Category, Duration, Hours, Key, Mode, Route, Stop};

/// Nobody eats, drinks, shops or looks at a view for this many hours, and no route crawls for that long.
const MANY_HOURS: f64 = 10.0;
const HOURS_IN_A_DAY: f64 = 24.0;

/// The field that says how long something takes at least, or failing that at most.
pub(crate) fn leading_bound(dur: &Duration) -> Option<(Key, Hours)> {
    dur.min.map(|min| (Key::Min, min)).or(dur.max.map(|max| (Key::Max, max)))
}

pub(crate) fn visit_is_in_minutes(
    cat: Option<Category>,
    dur: &Duration,
    has_room: impl Fn(f64) -> bool,
) -> bool {
    let hours = leading_bound(dur).map_or(0.0, |(_, hours)| hours.to_f64());
    match cat {
        Some(Category::Accommodation) => false,
        Some(Category::Food | Category::Drink | Category::Viewpoint | Category::Shopping) => {
            hours >= MANY_HOURS
        }
        _ => hours > HOURS_IN_A_DAY && !has_room(hours),
    }
}

fn journey_is_in_minutes(route: &Route, dur: &Duration) -> bool {
    let hours = leading_bound(dur).map_or(0.0, |(_, hours)| hours.to_f64());
    match route.dist {
        Some(dist) => hours >= MANY_HOURS && dist.to_f64() < hours,
        None => hours > HOURS_IN_A_DAY && matches!(route.mode, Mode::Walk | Mode::Bike | Mode::Transit),
    }
}

impl<'a> Catalogue<'a> {
    /// Whether the days leave dates free after a stop for a trek of this length.
    pub(crate) fn has_room(&self, stop: &Stop, hours: f64) -> bool {
        let days = &self.trip.days;
        let dates_free =
            |&(index, _): &ItemIndex| Some((days.get(index + 1)?.date - days[index].date).get_days());
        // The trek may end as late as the evening of the next day that is listed.
        let fits = |dates: i32| dates > 1 && hours < f64::from(dates + 1) * HOURS_IN_A_DAY;
        self.listings(stop).first().and_then(dates_free).is_some_and(fits)
    }

    pub(crate) fn is_in_minutes(&self, subject: Subject<'a>) -> bool {
        subject.dur().is_some_and(|dur| match subject {
            Subject::Stop(stop) => visit_is_in_minutes(stop.cat, dur, |hours| self.has_room(stop, hours)),
            _ => subject.leg().is_some_and(|leg| journey_is_in_minutes(leg.route, dur)),
        })
    }

    /// The duration of a stop or a route, if it counts.
    pub(crate) fn dur(&self, subject: Subject<'a>) -> Option<&'a Duration> {
        let is_bed = subject.stop().is_some_and(Stop::is_accommodation);
        if !is_bed && !subject.is_called_off() && !self.is_in_minutes(subject) { subject.dur() } else { None }
    }

    /// The least time that an item takes: its `min`, or that of a flex block's `pick` shortest options.
    pub(crate) fn shortest(&self, subject: Subject<'a>) -> Option<SignedDuration> {
        self.shortest_for(subject, self.travellers.everyone())
    }

    /// The same for some of the travellers, to whom another's option costs no time.
    pub(crate) fn shortest_for(&self, subject: Subject<'a>, party: Party) -> Option<SignedDuration> {
        let Subject::Flex(flex) = subject else { return self.dur(subject)?.min.map(Hours::duration) };
        let options =
            flex.options.iter().map(|option| self.subject(option)).filter(|option| !option.is_called_off());
        let length = |option| if self.party(option).meets(party) { self.shortest(option) } else { None };
        let mut lengths: Vec<SignedDuration> =
            options.map(|option| length(option).unwrap_or_default()).collect();
        lengths.sort_unstable();
        let total = lengths
            .into_iter()
            .take(flex.pick.get())
            .fold(SignedDuration::ZERO, SignedDuration::saturating_add);
        Some(total).filter(|total| !total.is_zero())
    }
}

/// `15 min`, `2 h` or `1 h 30`.
pub fn spoken(length: SignedDuration) -> String {
    match (length.as_mins().abs() / 60, length.as_mins().abs() % 60) {
        (0, minutes) => format!("{minutes} min"),
        (hours, 0) => format!("{hours} h"),
        (hours, minutes) => format!("{hours} h {minutes:02}"),
    }
}

/// `1 h 30 to 2 h`, `at least 1 h` or `up to 30 min`.
pub fn spoken_range(dur: &Duration) -> Option<String> {
    match (dur.min.map(Hours::duration), dur.max.map(Hours::duration)) {
        (Some(min), Some(max)) if min == max => Some(spoken(min)),
        (Some(min), Some(max)) if max.as_mins() < 60 => Some(format!("{}–{}", min.as_mins(), spoken(max))),
        (Some(min), Some(max)) => Some(format!("{} to {}", spoken(min), spoken(max))),
        (Some(min), None) => Some(format!("at least {}", spoken(min))),
        (None, max) => max.map(|max| format!("up to {}", spoken(max))),
    }
}
