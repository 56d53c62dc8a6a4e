use super::daylight::{Outing, clock, outings};
use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::{Category, Stop};
use crate::rules::Context;
use crate::timeline::intent::Words;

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

const FAINT: &[&str] = &["northern lights", "southern lights", "aurora", "auroras", "milky way"];
const BRIGHT: &[&str] =
    &["stargaz*", "star gazing", "night sky", "meteor shower", "see the stars", "watch the stars"];
#[rustfmt::skip]
const INDOORS: &[&str] = &[
    "museum", "planetarium", "centre", "center", "cathedral", "exhibit*", "film", "show", "gallery", "learn", "about",
    "book", "buy", "check in",
];

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    findings.extend(outings(context.timeline, is_for_the_night_sky).iter().filter_map(too_light));
}

pub(crate) fn is_for_the_night_sky(stop: &Stop) -> bool {
    use Category::{Activity, Attraction, Nature, Other, Viewpoint};
    let goal = Words::of([stop.goal.as_str()]);
    // An aurora that is only part of the stop's name, as that of a ship or a bridge, is not the one in the sky.
    let is_a_name =
        || stop.goal.contains("Aurora") && stop.name.contains("Aurora") && !goal.has_any(&["borealis"]);
    matches!(stop.cat, None | Some(Activity | Attraction | Nature | Other | Viewpoint))
        && (goal.has_any(BRIGHT) || (goal.has_any(FAINT) && !is_a_name()))
        && !Words::of([stop.name.as_str(), &stop.goal]).has_any(INDOORS)
}

fn too_light(outing: &Outing<'_, '_>) -> Option<Diagnostic> {
    let date = outing.evening();
    let sun = outing.sun(date)?;
    let is_faint = Words::of([outing.stop.goal.as_str()]).has_any(FAINT);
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
