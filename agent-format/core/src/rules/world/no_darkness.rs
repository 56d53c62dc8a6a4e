use std::ops::RangeInclusive;

use jiff::civil::Date;

use super::daylight::{Outing, clock, outings};
use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Key;
use crate::model::record::Record;
use crate::timeline::{Commitment, Entry, Timeline};
use crate::world::sun::days_since_full_moon;

use crate::rules::Context;
use crate::timeline::intent::{Light, Words};

rule! {
    /// A visit for the stars or the aurora where it does not get dark, that is over before sunset, or under a full moon.
    ///
    /// The stop needs a goal that says so in English and, but for the moon, a position or a town. The aurora and the
    /// Milky Way need the sun 12° below the horizon, and other stars 6°. The moon counts from three nights before it
    /// is full until one after, and does not spoil an aurora. Museums and planetariums are not checked.
    ///
    /// Bad:
    /// ```kdl
    /// stop alqueva "Alqueva" "Go stargazing" lat=38.44 lng=-7.38 arr="17:00" dep="19:00"
    /// ```
    /// Good:
    /// ```kdl
    /// stop alqueva "Alqueva" "Go stargazing" lat=38.44 lng=-7.38 arr="22:00" dep="23:30"
    /// ```
    RULE = "no-darkness", World, Warning
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for outing in outings(context.timeline, &[Light::Dusk, Light::Night]) {
        let is_faint = context.timeline.catalogue.intent(outing.stop).light == Some(Light::Night);
        findings.extend(too_light(&outing, is_faint));
    }
    for (day, entry) in context.timeline.entries().filter(|(day, _)| !day.day.is_unknown(Key::Date)) {
        findings.extend(under_a_full_moon(context.timeline, day.day.date, entry));
    }
}

/// The days from full moon, on either side, on which it is up for most of the night and outshines all but the brightest stars.
const BRIGHT_NIGHTS: RangeInclusive<f64> = -3.0..=1.5;

fn under_a_full_moon(timeline: &Timeline<'_>, date: Date, entry: &Entry<'_>) -> Option<Diagnostic> {
    let stop = entry
        .subject
        .stop()
        .filter(|_| (Commitment::Planned..Commitment::Done).contains(&entry.subject.commitment()))?;
    let needs_the_dark = matches!(timeline.catalogue.intent(stop).light?, Light::Dusk | Light::Night);
    let is_spoilt = needs_the_dark
        && BRIGHT_NIGHTS.contains(&days_since_full_moon(date))
        && !Words::of_stop(stop).has_any(&[
            "moon*",
            "aurora*",
            "northern lights",
            "southern lights",
            "planet*",
        ]);
    is_spoilt.then(|| {
        let message = format!(
            "the moon is full or nearly so on {}, so the sky at {} is not dark",
            date.strftime("%-d %B"),
            shortened(&stop.name)
        );
        Diagnostic::new(&RULE, entry.span(), message)
            .help("go five or more nights later, or plan something else")
    })
}

fn too_light(outing: &Outing<'_, '_>, is_faint: bool) -> Option<Diagnostic> {
    let date = outing.evening();
    let sun = outing.sun(date)?;

    let dark_from = if is_faint { sun.nightfall() } else { sun.dusk() };
    let (name, day) = (shortened(&outing.stop.name), date.strftime("%-d %B"));
    let (message, help) = match dark_from {
        // In the polar night there is no dusk either.
        None if outing.is_in_summer() => (
            format!("it does not get dark enough at {name} on {day} to see the night sky"),
            "plan something else for that night, or go in the darker half of the year".to_owned(),
        ),
        None => return None,
        Some(dark) => {
            let (rise, set) = (sun.rise()?.local, sun.set()?.local);
            let end = outing
                .latest_end()
                .filter(|end| *end <= set && outing.start.is_some_and(|start| start >= rise))?;
            (
                format!(
                    "the sun sets at {name} on {day} at {}, but the visit is over by {}",
                    clock(set),
                    clock(end)
                ),
                format!("start it after {}, when it is dark", clock(dark.local)),
            )
        }
    };
    Some(Diagnostic::new(&RULE, outing.entry.span(), message).help(help))
}
