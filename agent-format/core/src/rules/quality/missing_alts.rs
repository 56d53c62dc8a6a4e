use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::record::Record;
use crate::model::{Category, Item, Key};
use crate::rules::Context;
use crate::timeline::Subject;

rule! {
    /// A major stop with no `alt`.
    ///
    /// A stop is major if it is an attraction, an activity or nature, has a `min` of 1.5 hours or more, and a
    /// day lists it outside a flex block. If it is shut or sold out, that much of the day needs another plan.
    /// A stop that is booked needs none.
    ///
    /// Bad:
    /// ```kdl
    /// stop serralves "Serralves" "See the park and museum" cat=attraction min=2
    /// ```
    /// Good:
    /// ```kdl
    /// stop serralves "Serralves" "See the park and museum" cat=attraction min=2 {
    ///   alt "Soares dos Reis Museum" "See art nearer the centre"
    /// }
    /// ```
    RULE = "missing-alts", Quality, Warning
}

const MAJOR_HOURS: f64 = 1.5;

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let trip = context.timeline.trip;
    let catalogue = &context.timeline.catalogue;
    for stop in trip.stops.iter().filter(|stop| stop.alts.is_empty() && !stop.is_unknown(Key::Alt)) {
        let Some(min) = catalogue
            .dur(Subject::Stop(stop))
            .and_then(|dur| dur.min)
            .filter(|min| min.to_f64() >= MAJOR_HOURS)
        else {
            continue;
        };
        let is_fixed = catalogue
            .listings(stop)
            .iter()
            .any(|&(day, item)| matches!(trip.days[day].items[item], Item::Stop(_)));
        if is_fixed
            && !crate::timeline::Subject::Stop(stop).is_booked()
            && matches!(stop.cat, Some(Category::Attraction | Category::Activity | Category::Nature))
        {
            let finding = Diagnostic::new(
                &RULE,
                stop.span(),
                format!("stop {} takes {min} hours or more and has no alternative", quoted(&stop.id)),
            );
            findings.push(finding.help(context.in_its_notation(
                "add one to three `alt` blocks, each with a name and a goal",
                r#"add "alts": [{"name": "…", "goal": "…"}], with one to three entries"#,
            )));
        }
    }
}
