use jiff::SignedDuration;

use super::daylight::{Outing, clock, outings};
use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Key;
use crate::rules::Context;
use crate::timeline::durations::spoken;
use crate::timeline::intent::Light;

rule! {
    /// Nature or a hike in the dark, unless the night is the point.
    ///
    /// The stop needs a position or a town. It is dark from the end of civil twilight, and the visit must start after that
    /// or run over it by 30 minutes. A name or a goal that speaks of stars, the northern lights, a hot spring or
    /// the like is taken as meant, and so is any visit in the polar night.
    ///
    /// Bad:
    /// ```kdl
    /// stop paiva "Paiva Walkways" "Walk the gorge" cat=nature lat=40.953 lng=-8.177 arr="19:30" min=3
    /// ```
    /// Good:
    /// ```kdl
    /// stop paiva "Paiva Walkways" "Walk the gorge" cat=nature lat=40.953 lng=-8.177 arr="09:30" min=3
    /// ```
    RULE = "after-dark", World, Warning
}

const A_LITTLE_OVER: SignedDuration = SignedDuration::from_mins(30);
/// A visit longer than this is a trek with nights in it.
const LONGEST_OUTING: SignedDuration = SignedDuration::from_hours(14);

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    findings.extend(outings(context.timeline, &[Light::Day]).iter().filter_map(in_the_dark));
}

fn in_the_dark(outing: &Outing<'_, '_>) -> Option<Diagnostic> {
    let start = outing.start?;
    let end = outing.stated_end().unwrap_or(start.saturating_add(outing.shortest()));
    let length = end.duration_since(start);
    let date = outing.date();
    let sun = outing.sun(date)?;
    let dawn = sun.dawn()?.local;
    let dusk = sun.dusk()?.local;
    let fault = if length > LONGEST_OUTING {
        return None;
    } else if start >= dusk {
        outing.starts(start)
    } else if end > dusk.saturating_add(A_LITTLE_OVER) {
        format!(
            "{} and lasts until {}, {} into the dark",
            outing.starts(start),
            clock(end),
            spoken(end.duration_since(dusk))
        )
    } else {
        let last_night = outing.sun(date.yesterday().ok()?)?.dusk()?.local;
        let over = outing.latest_end().filter(|end| *end < dawn && start >= last_night)?;
        format!("{} and is over by {}", outing.starts(start), clock(over))
    };
    let message = format!(
        "it is light at {} from {} to {} on {}, but the visit {fault}",
        shortened(&outing.stop.name),
        clock(dawn),
        clock(dusk),
        date.strftime("%-d %B")
    );
    let span = if outing.is_stated { outing.entry.locate(Key::Arr) } else { outing.entry.span() };
    let latest = dusk.saturating_sub(length.max(A_LITTLE_OVER)).max(dawn);
    let help = format!("start it between {} and {}", clock(dawn), clock(latest));
    Some(Diagnostic::new(&RULE, span, message).help(help))
}
