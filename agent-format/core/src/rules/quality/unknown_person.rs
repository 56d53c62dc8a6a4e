use crate::diagnostic::wording::{listed, nearest, quoted};
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::Key;
use crate::model::record::Record;
use crate::rules::Context;

rule! {
    /// A name in a `who` that is no `person` of the trip.
    ///
    /// Case does not matter, and one word of a name is enough if no one else has it. A trip with no `person` may
    /// name anyone.
    ///
    /// Bad:
    /// ```kdl
    /// person "Anna Berg"
    /// stop bolsa "Palácio da Bolsa" "Take the tour" who=Ana
    /// ```
    /// Good:
    /// ```kdl
    /// person "Anna Berg"
    /// stop bolsa "Palácio da Bolsa" "Take the tour" who=Anna
    /// ```
    RULE = "unknown-person", Quality, Warning
}

/// How many travellers a message names, and searches for a typo.
const MOST_NAMES: usize = 12;

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let catalogue = &context.timeline.catalogue;
    let trip = catalogue.trip;
    if trip.is_unknown(Key::Person) || trip.people.iter().any(|person| person.is_unknown(Key::Name)) {
        return;
    }
    let names = || catalogue.travellers.names().iter().copied().take(MOST_NAMES);
    for subject in catalogue.definitions() {
        let Some((record, who)) = subject.record().zip(subject.who()) else { continue };
        for name in who.iter().filter(|name| catalogue.travellers.named(name).is_none()) {
            let help = match nearest(name, names().chain(names().flat_map(str::split_whitespace))) {
                Some(meant) => format!("did you mean {}?", quoted(meant)),
                None => format!(
                    "the travellers are {}; add a `person`, or use `with` for someone whom they meet",
                    listed(names().map(quoted), "and")
                ),
            };
            let message = format!("{} names {}, who is not on the trip", subject.describe(), quoted(name));
            findings.push(Diagnostic::new(&RULE, record.locate(Key::Who), message).help(help));
        }
    }
}
