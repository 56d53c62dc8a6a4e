use jiff::SignedDuration;

use super::LONG_JOURNEY;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::rules::Context;
use crate::timeline::durations::spoken;

rule! {
    /// A day of over 14 hours at its `min` durations.
    ///
    /// Accommodation, routes of 6 hours or more and treks of several days are not counted.
    ///
    /// Bad:
    /// ```kdl
    /// stop douro "Douro cruise" "See the terraces" min=10; stop fado "Fado night" "Hear fado" min=5
    /// ```
    /// Good:
    /// ```kdl
    /// stop douro "Douro cruise" "See the terraces" min=10; stop fado "Fado night" "Hear fado" min=2
    /// ```
    RULE = "overfull-day", Schedule, Warning
}

/// From 08:00 to 22:00.
const LONGEST_DAY: SignedDuration = SignedDuration::from_hours(14);
const WHOLE_DAY: SignedDuration = SignedDuration::from_hours(24);

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for day in &context.timeline.days {
        let lengths = day.happening().filter_map(|entry| {
            let length = context.timeline.catalogue.shortest(entry.subject)?;
            let is_counted =
                if entry.subject.leg().is_some() { length < LONG_JOURNEY } else { length <= WHOLE_DAY };
            is_counted.then_some((length, entry.item.record().spans().head))
        });
        let total: SignedDuration = lengths.clone().map(|(length, _)| length).sum();
        if let Some((longest, span)) = lengths.max()
            && total > LONGEST_DAY
        {
            let finding = Diagnostic::new(
                &RULE,
                day.day.span(),
                format!("this day takes {} at the least, and 14 h is a full one", spoken(total)),
            );
            findings.push(
                finding
                    .related(span, format!("the longest item, {}", spoken(longest)))
                    .help("move something to another day, or into a flex block"),
            );
        }
    }
}
