use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::record::Record;
use crate::model::{Duration, Hours, Key};
use crate::rules::Context;
use crate::timeline::durations::{leading_bound, visit_is_in_minutes};

rule! {
    /// A duration that cannot be hours, and so is probably minutes.
    ///
    /// It looks at `min`, or else `max`: 10 or more at a food, drink, viewpoint or shopping stop; over 24 at
    /// any other stop but accommodation, unless the next day listed leaves room for it, as after a trek; 10 or
    /// more on a route that would then move at under 1 km/h; and, without `dist`, over 24 on a walk, bike or
    /// transit route. The schedule rules leave such a duration out.
    ///
    /// Bad:
    /// ```kdl
    /// stop majestic "Café Majestic" "Have coffee" cat=drink min=30 max=45
    /// ```
    /// Good:
    /// ```kdl
    /// stop majestic "Café Majestic" "Have coffee" cat=drink min=0.5 max=0.75
    /// ```
    RULE = "duration-in-minutes", Quality, Error
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let catalogue = &context.timeline.catalogue;
    for subject in catalogue.definitions() {
        let is_kind_known = subject
            .record()
            .is_some_and(|record| !record.is_unknown(Key::Cat) && !record.is_unknown(Key::Dist));
        if let Some(dur) = subject.dur()
            && is_kind_known
            && catalogue.is_in_minutes(subject)
        {
            findings.extend(report(dur, &subject.describe()));
        }
        let Some(stop) = subject.stop() else { continue };
        for alt in &stop.alts {
            let is_in_minutes = |dur: &&Duration| {
                visit_is_in_minutes(alt.cat.or(stop.cat), dur, |hours| catalogue.has_room(stop, hours))
            };
            findings.extend(
                alt.dur
                    .as_ref()
                    .filter(is_in_minutes)
                    .and_then(|dur| report(dur, &format!("alt {}", quoted(&alt.name)))),
            );
        }
    }
}

fn report(dur: &Duration, owner: &str) -> Option<Diagnostic> {
    let (field, hours) = leading_bound(dur)?;
    let as_hours = |(name, minutes): (Key, Option<Hours>)| {
        Some(format!("{name}={}", Hours::from_minutes(minutes?.value())?))
    };
    let meant: Vec<String> =
        [(Key::Min, dur.min), (Key::Max, dur.max)].into_iter().filter_map(as_hours).collect();
    let finding = Diagnostic::new(&RULE, dur.locate(field), format!("{owner} would take {hours} hours"));
    Some(
        finding
            .label("durations are in hours")
            .help(format!("if these are minutes, write {}", meant.join(" "))),
    )
}
