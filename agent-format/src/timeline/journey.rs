//! When a route with both a `dep` and an `arr` arrives, and whether that agrees with its `dur`.

use jiff::SignedDuration;

use super::clock::{ONE_DAY, day_after};
use super::moment::{Frame, Moment};
use crate::model::{Duration, Hours, Mode};

/// Timetables differ from estimates by this much, or by a tenth on a long journey.
const TOLERANCE: SignedDuration = SignedDuration::from_mins(15);
/// Longer than anyone walks, rides or drives in one go, so more likely a slip in `arr`.
const LONGEST_LIKELY: SignedDuration = SignedDuration::from_hours(18);

/// How far `length` lies outside `dur`, and the bound that it passes.
fn excess(length: SignedDuration, dur: &Duration) -> Option<(SignedDuration, SignedDuration)> {
    let short = dur.min.map(Hours::duration).filter(|min| length < *min).map(|min| (min - length, min));
    short.or(dur.max.map(Hours::duration).filter(|max| length > *max).map(|max| (length - max, max)))
}

pub(super) fn is_mismatch(length: SignedDuration, dur: &Duration, leeway: SignedDuration) -> bool {
    excess(length, dur).is_some_and(|(excess, bound)| excess - leeway > TOLERANCE.max(bound / 10))
}

pub(super) fn is_suspect_overnight(mode: Mode, length: SignedDuration) -> bool {
    matches!(mode, Mode::Walk | Mode::Bike | Mode::Drive | Mode::Transit) && length > LONGEST_LIKELY
}

/// The first moment from `dep` on at which the destination's clock shows `time`, or a later one if `dur` says so.
/// Where a zone is not known, the clock may have moved by hours either way, and `dur` picks the nearest.
pub(super) fn arrival(
    dep: &Moment,
    time: jiff::civil::Time,
    frame: &Frame,
    dur: Option<&Duration>,
    are_zones_known: bool,
) -> Moment {
    let start = dep.seen_from(frame).unwrap_or_else(|| frame.resolve(dep.local(), None));
    let first_from = |limit: &Moment| {
        let on = |date: jiff::civil::Date| frame.resolve(date.to_datetime(time), Some(limit));
        let same_date = on(limit.local().date());
        if same_date.is_surely_before(limit) { on(day_after(limit.local().date())) } else { same_date }
    };
    let first = first_from(&start);
    let Some((dur, expected)) = dur.and_then(|dur| Some((dur, dur.min.or(dur.max)?.duration()))) else {
        return first;
    };
    let nearest = first_from(&start.plus(expected - ONE_DAY / 2));
    let length = |arrival: &Moment| arrival.since(&start).unwrap_or_default();
    let is_long = dur.max.map_or(expected, Hours::duration) >= ONE_DAY;
    let fits = |arrival: &Moment| !is_mismatch(length(arrival), dur, arrival.leeway + dep.leeway);
    let shortest_fit = first_from(&start.plus(expected - TOLERANCE.max(expected / 10)));
    match () {
        () if !are_zones_known => nearest,
        () if fits(&first) => first,
        () if fits(&shortest_fit) && length(&shortest_fit) > length(&first) => shortest_fit,
        () if is_long => nearest,
        () => first,
    }
}
