//! When a route with both a `dep` and an `arr` arrives, and whether that agrees with its `dur`.

use jiff::SignedDuration;

use super::Leg;
use super::clock::{ONE_DAY, day_after};
use super::distance::time_at;
use super::moment::{Frame, Moment};
use crate::model::{Duration, Hours, Mode};

/// Timetables differ from estimates by this much, or by a tenth on a long journey.
const TOLERANCE: SignedDuration = SignedDuration::from_mins(15);
/// Longer than anyone walks, rides or drives in one go, so more likely a slip in `arr`.
const LONGEST_LIKELY: SignedDuration = SignedDuration::from_hours(18);

const NEARLY_A_DAY: SignedDuration = SignedDuration::from_hours(20);

/// How far `length` lies outside `dur`, and the bound that it passes.
fn excess(length: SignedDuration, dur: &Duration) -> Option<(SignedDuration, SignedDuration)> {
    let short = dur.min.map(Hours::duration).filter(|min| length < *min).map(|min| (min - length, min));
    short.or(dur.max.map(Hours::duration).filter(|max| length > *max).map(|max| (length - max, max)))
}

pub(super) fn is_mismatch(length: SignedDuration, dur: &Duration, leeway: SignedDuration) -> bool {
    excess(length, dur).is_some_and(|(excess, bound)| excess - leeway > TOLERANCE.max(bound / 10))
}

pub(super) fn may_be_overnight(mode: Mode) -> bool {
    matches!(mode, Mode::Fly | Mode::Train | Mode::Ferry | Mode::Bus | Mode::Other)
}

/// The km/h of a slow and of a quick journey by a timetabled mode, or by car, with all its halts.
fn usual_speeds(mode: Mode) -> Option<(f64, f64)> {
    match mode {
        Mode::Fly => Some((700.0, 900.0)),
        Mode::Train => Some((35.0, 250.0)),
        Mode::Bus | Mode::Drive | Mode::Transit => Some((30.0, 100.0)),
        Mode::Ferry => Some((12.0, 50.0)),
        Mode::Walk | Mode::Bike | Mode::Other => None,
    }
}

/// Whether a journey lasts about a day longer than it should, as it does when an `arr` or its date has slipped.
pub(super) fn is_a_day_too_long(
    leg: Leg<'_>,
    km: Option<f64>,
    start: &Moment,
    end: &Moment,
    is_dated: bool,
) -> bool {
    let route = leg.route;
    let Some(length) = end.since(start).filter(|length| *length > LONGEST_LIKELY) else { return false };
    let text = format!("{} {}", route.id, route.note.as_deref().unwrap_or_default()).to_lowercase();
    let is_meant = ["cruise", "layover", "stopover"].iter().any(|word| text.contains(word));
    if is_meant || route.from == route.to {
        return false;
    }
    if let Some(dur) = &route.dur {
        return dur.max.is_none()
            && dur.min.is_some_and(|min| length - min.duration() > NEARLY_A_DAY.max(min.duration() / 2));
    }
    if !is_dated && matches!(route.mode, Mode::Walk | Mode::Bike | Mode::Drive | Mode::Transit) {
        return true;
    }
    match km.zip(usual_speeds(route.mode)) {
        Some((km, (slow, quick))) => {
            let is_a_voyage = route.mode == Mode::Ferry && length > time_at(km, slow) + ONE_DAY * 3 / 2;
            length > time_at(km, quick) + NEARLY_A_DAY
                && length > time_at(km, slow) + ONE_DAY / 2
                && !is_a_voyage
        }
        None if route.mode == Mode::Fly => {
            // Flights that cross few zones are short, or else run from north to south in under a day.
            let shift =
                end.offset().zip(start.offset()).map(|(there, here)| there.duration_since(here).abs());
            length.as_hours() >= if shift.is_some_and(|shift| shift.as_hours() <= 3) { 22 } else { 48 }
        }
        None => false,
    }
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
    if !are_zones_known {
        nearest
    } else if fits(&first) {
        first
    } else if fits(&shortest_fit) && length(&shortest_fit) > length(&first) {
        shortest_fit
    } else if is_long {
        nearest
    } else {
        first
    }
}
