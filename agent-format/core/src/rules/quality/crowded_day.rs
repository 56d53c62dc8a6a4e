use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::rules::Context;

rule! {
    /// More than eight different stops in a day.
    ///
    /// The options of a flex block are not counted.
    ///
    /// Bad:
    /// ```kdl
    /// stop a A Go; stop b B Go; stop c C Go; stop d D Go; stop e E Go; stop f F Go; stop g G Go; stop h H Go
    /// stop i I Go
    /// day "2027-04-16" { stop a; stop b; stop c; stop d; stop e; stop f; stop g; stop h; stop i; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop a A Go; stop b B Go; stop c C Go; stop d D Go; stop e E Go; stop f F Go
    /// day "2027-04-16" { stop a; stop b; stop c; stop d; flex { stop e; stop f; }; }
    /// ```
    RULE = "crowded-day", Quality, Advice
}

const MOST_STOPS: usize = 8;

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for (day, group) in context.timeline.days_by_group().filter(|(day, _)| day.entries.len() > MOST_STOPS) {
        let stops: HashSet<_> =
            day.happening_for(group).filter_map(|entry| entry.subject.stop()).map(|stop| &stop.id).collect();
        if stops.len() > MOST_STOPS {
            let finding = Diagnostic::new(
                &RULE,
                day.day.span(),
                format!("this day has {} different stops", stops.len()),
            );
            findings.push(
                finding.help("three to eight make a good day; move some to another day or into a flex block"),
            );
        }
    }
}
