//! Writing a router's answer into a route, and putting it into words.

use jiff::SignedDuration;
use rust_decimal::Decimal;
use rust_decimal::prelude::FromPrimitive;

use super::report::{Lookup, Report};
use super::stops::FieldWriter;
use oitin_core::model::{Duration, Hours, Key, Kilometres, Mode, Route};
use oitin_core::timeline::durations::spoken;
use oitin_core::world::{Journey, StreetWay};

/// A router's pace is an average, so a plan is wrong only if it allows under two thirds of that time.
const FAR_LONGER: f64 = 1.5;
/// Nor is it wrong by less than this.
const NOTICEABLE: SignedDuration = SignedDuration::from_mins(5);

#[derive(Clone, Copy, Debug)]
pub(super) enum Way {
    Found {
        km: f64,
        seconds: f64,
        has_ferry: bool,
    },
    /// Both ends are on the router's map, and nothing joins them.
    Unconnected,
    /// An end has no road near it, perhaps because it is off the router's map.
    Unreached,
    /// Longer than the router is set to work out.
    TooLong,
    OnStreets(StreetWay),
}

/// Whether a router could add to a route, or contradict it.
pub(super) fn has_a_question(route: &Route) -> bool {
    route.dist.is_none() || route.dur.as_ref().is_none_or(|dur| dur.min.is_none() || dur.max.is_some())
}

pub(super) fn settle(way: Way, journey: &Journey, refresh: bool, route: &mut Route) -> Report {
    let report = |result: Lookup, message: &str| Report::new(&route.id, result, message);
    let straight_km = journey.from.km_to(journey.to);
    let (km, seconds) = match way {
        Way::OnStreets(StreetWay::Found { km, minutes }) => (km.max(straight_km), minutes * 60.0),
        Way::OnStreets(StreetWay::Unconnected) => {
            let without = if journey.avoids_steps { "steps or a ferry" } else { "a ferry" };
            return report(
                Lookup::NoRoad,
                &format!("the map has no way to {} between its stops without {without}", route.mode),
            );
        }
        Way::OnStreets(StreetWay::OffTheMap) => {
            return report(
                Lookup::Skipped,
                "it has no time, as it leaves the map or a stop has no street near it",
            );
        }
        Way::Found { has_ferry: true, .. } if route.mode != Mode::Drive => {
            let message =
                format!("the router's way to {} takes a ferry; make that a route of its own", route.mode);
            return report(Lookup::NoRoad, &message);
        }
        // The router measures between the roads nearest to the ends, which can be less than the straight line.
        Way::Found { km, seconds, .. } => (km.max(straight_km), seconds),
        Way::Unconnected => {
            return report(
                Lookup::NoRoad,
                &format!("the router finds no way to {} between its stops", route.mode),
            );
        }
        Way::Unreached => {
            return report(
                Lookup::NoRoad,
                "the router has no road near one of its stops, which may lie outside its map",
            );
        }
        Way::TooLong => return report(Lookup::Skipped, "it is longer than the router allows"),
    };
    let minutes = (seconds / 60.0).floor().max(1.0) as i64;
    let time = SignedDuration::from_mins(minutes);
    let km = Decimal::from_f64(km).unwrap_or_default().round_dp(if km < 1.0 { 2 } else { 1 }).normalize();
    let mut report = report(Lookup::Kept, &format!("{km} km, {} to {}", spoken(time), route.mode));

    if matches!(way, Way::Found { has_ferry: true, .. }) {
        report.message += ", with a ferry and no wait for it";
    }

    let mut writer = FieldWriter { overwrites: refresh, written: Vec::new() };
    writer.put(Key::Dist, &mut route.dist, Kilometres::new(km));
    let max = route.dur.as_ref().and_then(|dur| dur.max).map(Hours::duration);
    if max.is_none_or(|max| time <= max) {
        writer.put(
            Key::Min,
            &mut route.dur.get_or_insert_with(Duration::default).min,
            Hours::from_minutes(minutes.into()),
        );
    }
    if let Some(max) = max.filter(|max| time > max.mul_f64(FAR_LONGER) && time - *max >= NOTICEABLE) {
        report.result = Lookup::TooSlow;
        report.message += &format!(", but its `max` is {}", spoken(max));
    } else if !writer.written.is_empty() {
        report.result = Lookup::Found;
    }
    report.written = writer.written;
    report
}
