use jiff::civil::{Time, time};

use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Key;
use crate::rules::Context;
use crate::rules::words::is_of_the_night;

rule! {
    /// Sightseeing that is stated to start between 01:00 and 04:30.
    ///
    /// It is often an afternoon time written for a 12-hour clock. A stop with `hours` is left to `closed`, and one
    /// whose name or goal speaks of the night or the sunrise is taken as meant.
    ///
    /// Bad:
    /// ```kdl
    /// stop bolsa "Palácio da Bolsa" "Take the tour" cat=attraction arr="03:00"
    /// ```
    /// Good:
    /// ```kdl
    /// stop bolsa "Palácio da Bolsa" "Take the tour" cat=attraction arr="15:00"
    /// ```
    RULE = "odd-hours", Schedule, Advice
}

const SMALL_HOURS: std::ops::Range<Time> = time(1, 0, 0, 0)..time(4, 30, 0, 0);

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for (_, entry) in context.timeline.entries().filter(|(_, entry)| !entry.subject.is_called_off()) {
        let Some(stop) = entry.subject.stop().filter(|stop| stop.is_sight() && stop.hours.is_none()) else {
            continue;
        };
        let Some(start) = entry.start.as_ref().filter(|start| start.is_stated() && !start.is_only_utc())
        else {
            continue;
        };
        if SMALL_HOURS.contains(&start.local().time()) && !is_of_the_night(stop) {
            let message = format!(
                "{} starts at {}, in the middle of the night",
                entry.subject.describe(),
                start.clock()
            );
            let afternoon = start.plus(jiff::SignedDuration::from_hours(12)).clock();
            let finding = Diagnostic::new(&RULE, entry.locate(Key::Arr), message);
            findings.push(
                finding.help(format!(
                    "times are on the 24-hour clock; for the afternoon, write \"{afternoon}\""
                )),
            );
        }
    }
}
