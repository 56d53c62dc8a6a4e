use jiff::SignedDuration;

use super::daylight::{Outing, clock, outings};
use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Key;
use crate::model::record::Record;
use crate::rules::Context;
use crate::timeline::durations::spoken;
use crate::timeline::intent::{Light, Words};

rule! {
    /// A visit for the sunset or the sunrise that does not include it.
    ///
    /// The stop needs a position or a town, and an `intent` or English words that say so. It may start 15 minutes after the
    /// sun has crossed the horizon. It may end 30 minutes before sunset, as hills hide the sun earlier. A visit with
    /// no `arr` of its own is as early or as late as the stated times around it allow.
    ///
    /// Bad:
    /// ```kdl
    /// stop foz "Foz lighthouse" "Watch the sunset" lat=41.147 lng=-8.677 arr="17:00" min=1 max=1
    /// ```
    /// Good:
    /// ```kdl
    /// stop foz "Foz lighthouse" "Watch the sunset" lat=41.147 lng=-8.677 arr="19:30" min=1 max=1
    /// ```
    RULE = "misses-sunset", World, Warning
}

const TOO_LATE: SignedDuration = SignedDuration::from_mins(15);
const TOO_EARLY: SignedDuration = SignedDuration::from_mins(30);

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for outing in outings(context.timeline, &[Light::Sunrise, Light::Sunset]) {
        let light = context.timeline.catalogue.intent(outing.stop).light;
        findings.extend(light.and_then(|event| missed(&outing, event)));
    }
}

fn missed(outing: &Outing<'_, '_>, event: Light) -> Option<Diagnostic> {
    let date = if event == Light::Sunset { outing.evening() } else { outing.date() };
    let sun = outing.sun(date)?;
    let (time, verb, noun) = match event {
        Light::Sunset => (sun.set(), "set", "sunset"),
        _ => (sun.rise(), "rise", "sunrise"),
    };
    let name = shortened(&outing.stop.name);
    let day = date.strftime("%-d %B");
    let finding = |message: String| {
        let span = if outing.is_stated { outing.entry.locate(Key::Arr) } else { outing.entry.span() };
        Diagnostic::new(&RULE, span, message)
            .related(outing.stop.locate(Key::Goal), format!("for the {noun}"))
    };
    let Some(time) = time.map(|time| time.local) else {
        let is_known = Words::of_stop(outing.stop).has_any(&["midnight sun", "polar night"]);
        return (!is_known).then(|| {
            finding(format!("the sun does not {verb} at {name} on {day}"))
                .help("change the goal, or go in another season")
        });
    };
    let late =
        outing.start.map(|start| (start, start.duration_since(time))).filter(|(_, late)| *late > TOO_LATE);
    let early = outing
        .latest_end()
        .map(|end| (end, time.duration_since(end)))
        .filter(|(_, early)| *early > TOO_EARLY);
    let fault = match (late, early) {
        // A night climb or a camp ends with the next morning's sunrise.
        (Some(_), _) if event == Light::Sunrise && reaches_next_morning(outing) => return None,
        (Some((start, late)), _) => format!("{}, {} after it", outing.starts(start), spoken(late)),
        (None, Some((end, early))) => format!("is over by {}, {} before it", clock(end), spoken(early)),
        (None, None) => return None,
    };
    let message = format!("the {noun} at {name} on {day} is at {}, but the visit {fault}", clock(time));
    Some(finding(message).help(format!(
        "be there from {} to {}",
        clock(time.saturating_sub(TOO_EARLY)),
        clock(time.saturating_add(TOO_LATE))
    )))
}

fn reaches_next_morning(outing: &Outing<'_, '_>) -> bool {
    let is_at_night = outing.start.is_some_and(|start| start.hour() >= 20 && outing.is_stated);
    is_at_night || outing.latest_end().is_some_and(|end| end.date() > outing.date() && end.hour() >= 4)
}
