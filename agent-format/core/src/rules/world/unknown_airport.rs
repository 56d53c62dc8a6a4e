use std::collections::HashSet;

use crate::diagnostic::wording::{quoted, shortened};
use crate::diagnostic::{Diagnostic, Findings, Severity, rule};
use crate::model::record::Record;
use crate::model::{Key, Mode};
use crate::rules::Context;
use crate::timeline::Subject;

rule! {
    /// The end of a flight whose `code` is no airport that oitin knows.
    ///
    /// The code may be mistyped, or newer than the table. It is only advice if the stop has a `tz` or a position, or
    /// the flight's time there has an offset, as its clock is then no guess.
    ///
    /// Bad:
    /// ```kdl
    /// stop opo "Porto" "Fly" code=OPO; stop bcn "Barcelona" "Land" code=XXB
    /// route flight opo bcn fly dep="08:00" arr="10:50"
    /// ```
    /// Good:
    /// ```kdl
    /// stop opo "Porto" "Fly" code=OPO; stop bcn "Barcelona" "Land" code=BCN tz="Europe/Madrid"
    /// route flight opo bcn fly dep="08:00" arr="10:50"
    /// ```
    RULE = "unknown-airport", World, Warning
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let catalogue = &context.timeline.catalogue;
    let legs = catalogue.definitions().filter(|subject| !subject.is_called_off()).filter_map(Subject::leg);
    let flights = legs.filter(|leg| leg.route.mode == Mode::Fly);
    let mut reported = HashSet::new();
    for (stop, time) in flights.flat_map(|leg| [(leg.from, &leg.route.dep), (leg.to, &leg.route.arr)]) {
        let Some(stop) = stop.filter(|stop| catalogue.airport(stop).is_none()) else { continue };
        let Some(code) = stop.code.as_ref().filter(|_| reported.insert(&stop.id)) else { continue };
        let message = format!("{} is no IATA airport code that oitin knows", quoted(code));
        let finding = Diagnostic::new(&RULE, stop.locate(Key::Code), message);
        let has_offset = time.as_ref().is_some_and(|time| time.offset().is_some());
        findings.push(if stop.tz.is_some() || stop.coord.is_some() || has_offset {
            finding.severity(Severity::Advice).help("check it against the ticket")
        } else {
            let name = shortened(&stop.name);
            finding.help(format!(
                "correct it, or give {name} its `tz`; until then it takes the clock of the rest of the day"
            ))
        });
    }
}
