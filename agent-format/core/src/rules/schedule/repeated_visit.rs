use std::collections::HashMap;

use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Category;
use crate::rules::Context;

rule! {
    /// The same attraction or restaurant on several days.
    ///
    /// The options of a flex block are not counted, nor a listing with a time of its own.
    ///
    /// Bad:
    /// ```kdl
    /// stop bolsa "Palácio da Bolsa" "Take the tour" cat=attraction
    /// day "2027-04-16" { stop bolsa; }
    /// day "2027-04-17" { stop bolsa; }
    /// ```
    /// Good:
    /// ```kdl
    /// stop bolsa "Palácio da Bolsa" "Take the tour" cat=attraction
    /// day "2027-04-16" { stop bolsa; }
    /// day "2027-04-17" { txt "Cross to Gaia"; }
    /// ```
    RULE = "repeated-visit", Schedule, Advice
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let mut first_visits = HashMap::new();
    for day in &context.timeline.days {
        for entry in day.happening() {
            let Some(stop) = entry
                .subject
                .stop()
                .filter(|stop| matches!(stop.cat, Some(Category::Attraction | Category::Food)))
            else {
                continue;
            };
            // A listing with its own time is a visit that is meant.
            if entry.item.listing().is_some_and(|listing| listing.has_times()) {
                continue;
            }
            let span = entry.span();
            let (date, first, is_reported) =
                first_visits.entry(&stop.id).or_insert((day.day.date, span, false));
            if *date != day.day.date && !std::mem::replace(is_reported, true) {
                let finding = Diagnostic::new(
                    &RULE,
                    span,
                    format!("stop {} is visited again, after {date}", quoted(&stop.id)),
                );
                findings.push(
                    finding
                        .related(*first, "the first visit")
                        .help("if that is not meant, go somewhere else"),
                );
            }
        }
    }
}
