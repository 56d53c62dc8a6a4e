use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::rules::Context;
use crate::timeline::Entry;
use crate::timeline::intent::Meal;

rule! {
    /// A second lunch or dinner on one day, or a meal that is stated to start hours from its time.
    ///
    /// A `food` stop is a meal by its `intent` or its English words. The times are generous: breakfast until 14:00, lunch
    /// from 10:00 to 17:00, and dinner from 15:00.
    ///
    /// Bad:
    /// ```kdl
    /// stop gazela "Gazela" "Have dinner" cat=food arr="10:00"
    /// ```
    /// Good:
    /// ```kdl
    /// stop gazela "Gazela" "Have dinner" cat=food arr="20:00"
    /// ```
    RULE = "odd-meal", Schedule, Advice
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    for (day, group) in timeline.days_by_group() {
        let mut eaten: Vec<(Meal, &Entry<'_>)> = Vec::new();
        for entry in day.happening_for(group) {
            let Some(meal) = entry.subject.stop().and_then(|stop| timeline.catalogue.intent(stop).meal)
            else {
                continue;
            };
            let (word, hours) = match meal {
                Meal::Breakfast => ("breakfast", 0..14),
                Meal::Lunch => ("lunch", 10..17),
                Meal::Dinner => ("dinner", 15..27),
                Meal::Other => continue,
            };
            let start = entry.start.as_ref().filter(|it| it.is_stated() && !it.is_only_utc());
            let is_odd = |hour: i8| !hours.contains(&hour) && !hours.contains(&(hour + 24));
            // A place that is listed twice, or for "lunch or dinner", is one meal or two different ones.
            let earlier =
                eaten.iter().find(|(other, it)| *other == meal && it.subject.id() != entry.subject.id());
            let name = entry.subject.describe();
            if let Some(start) = start.filter(|it| is_odd(it.local().hour())) {
                let finding =
                    Diagnostic::new(&RULE, entry.span(), format!("{name} is a {word} at {}", start.clock()));
                findings.push(finding.help("move it, or say which meal it is"));
            } else if let Some((_, first)) = earlier {
                let finding = Diagnostic::new(
                    &RULE,
                    entry.span(),
                    format!("{name} is a second {word} on {}", day.day.date),
                );
                findings.push(
                    finding
                        .related(first.span(), "the first")
                        .help("move one to another day, or make them a choice"),
                );
            }
            if earlier.is_none() {
                eaten.push((meal, entry));
            }
        }
    }
}
