use super::daylight::{Outing, clock, outings};
use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Findings, rule};

use crate::rules::Context;
use crate::timeline::intent::Light;

rule! {
    /// A visit for the stars or the aurora where it does not get dark, or that is over before sunset.
    ///
    /// The stop needs a position, and a goal that says so in English. The aurora and the Milky Way need the sun 12°
    /// below the horizon, and other stars 6°. Museums and planetariums are not checked.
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
