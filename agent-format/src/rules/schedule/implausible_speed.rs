use std::collections::HashMap;

use jiff::SignedDuration;

use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::record::Record;
use crate::model::{Id, Key, Mode};
use crate::rules::Context;
use crate::timeline::durations::spoken;

rule! {
    /// A route that is faster than its mode can be.
    ///
    /// The distance is `dist`, or the straight line between the stops if that is longer. The time is the longer
    /// of `max` and `dep` to `arr`; with neither, nothing bounds it. The limits in km/h are: walk 10, bike 45,
    /// ferry 80, bus 150, drive 160, transit 200, train 500, fly 1,300.
    ///
    /// Bad:
    /// ```kdl
    /// stop ribeira "Ribeira" "Set out"; stop matosinhos "Matosinhos" "Eat fish"
    /// route coast ribeira matosinhos walk dist=12 min=0.5 max=0.75
    /// ```
    /// Good:
    /// ```kdl
    /// stop ribeira "Ribeira" "Set out"; stop matosinhos "Matosinhos" "Eat fish"
    /// route coast ribeira matosinhos bike dist=12 min=0.5 max=0.75
    /// ```
    RULE = "implausible-speed", Schedule, Error
}

/// Each is beyond the fastest of its kind: a run, a racing cyclist, a hydrofoil, a maglev, a jet with a tailwind.
fn top_speed(mode: Mode) -> Option<f64> {
    Some(match mode {
        Mode::Walk => 10.0,
        Mode::Bike => 45.0,
        Mode::Ferry => 80.0,
        Mode::Bus => 150.0,
        Mode::Drive => 160.0,
        Mode::Transit => 200.0,
        Mode::Train => 500.0,
        Mode::Fly => 1300.0,
        Mode::Other => return None,
    })
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    let stated: HashMap<&Id, SignedDuration> =
        timeline.entries().filter_map(|(_, entry)| entry.subject.id().zip(entry.stated_length)).collect();
    for subject in timeline.catalogue.definitions().filter(|subject| !subject.is_called_off()) {
        let Some((leg, limit)) = subject.leg().and_then(|leg| Some((leg, top_speed(leg.route.mode)?))) else {
            continue;
        };
        let route = leg.route;
        let by_dur = route.dur.as_ref().and_then(|dur| dur.max).map(|max| (max.to_f64(), Key::Dur));
        let by_clock = stated.get(&route.id).map(|length| (length.as_secs_f64() / 3600.0, Key::Arr));
        let longest = by_dur.into_iter().chain(by_clock).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((hours, time_field)) = longest.filter(|_| !route.is_unknown(Key::Dur)) else { continue };
        let dist = route.dist.map_or(0.0, |dist| dist.to_f64());
        let straight = leg.straight_line_km().unwrap_or_default();
        // Times are given to the minute, so nothing is shorter than one.
        let speed = dist.max(straight) / hours.max(1.0 / 60.0);
        if speed <= limit {
            continue;
        }
        let distance = if dist >= straight {
            format!("{dist} km")
        } else {
            format!("{straight:.1} km in a straight line")
        };
        let time = spoken(SignedDuration::from_mins((hours * 60.0).round() as i64));
        let message = format!(
            "route {} covers {distance} in at most {time}: {speed:.0} km/h, and `{}` manages {limit} at most",
            quoted(&route.id),
            route.mode
        );
        let mut finding = Diagnostic::new(&RULE, route.locate(time_field), message)
            .label("too short")
            .related(route.locate(Key::Mode), "for this mode");
        if dist >= straight {
            finding = finding.related(route.locate(Key::Dist), "over this distance");
        } else {
            finding = [leg.from, leg.to]
                .into_iter()
                .flatten()
                .fold(finding, |finding, stop| finding.related(stop.locate(Key::Coord), "one end"));
        }
        findings.push(finding.help(if dist >= straight {
            "correct the mode, the duration or `dist`"
        } else {
            "correct the mode, the duration or the coordinates"
        }));
    }
}
