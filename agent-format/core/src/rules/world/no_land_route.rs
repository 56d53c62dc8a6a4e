use super::misplaced_stop;
use crate::diagnostic::wording::{quoted, shortened};
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::record::Record;
use crate::model::{Key, Mode};
use crate::rules::Context;
use crate::timeline::Subject;
use crate::timeline::intent::Words;
use crate::world::lands::are_parted_by_sea;

rule! {
    /// A drive, a train, a walk or a ride between lands that the open sea parts.
    ///
    /// Both ends need a position. A strait that a bridge or a tunnel could cross does not count, nor a route whose
    /// text speaks of a ferry.
    ///
    /// Bad:
    /// ```kdl
    /// stop lisbon "Lisbon" "Set out" lat=38.72 lng=-9.14; stop funchal "Funchal" "See the market" lat=32.65 lng=-16.91
    /// route south lisbon funchal drive
    /// ```
    /// Good:
    /// ```kdl
    /// stop lisbon "Lisbon" "Set out" lat=38.72 lng=-9.14; stop funchal "Funchal" "See the market" lat=32.65 lng=-16.91
    /// route south lisbon funchal fly
    /// ```
    RULE = "no-land-route", World, Warning
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    let timeline = context.timeline;
    let live = timeline.catalogue.definitions().filter(|subject| !subject.is_called_off());
    for leg in live.filter_map(Subject::leg) {
        let route = leg.route;
        let is_over_land = matches!(route.mode, Mode::Drive | Mode::Train | Mode::Walk | Mode::Bike)
            && !route.is_unknown(Key::Mode);
        let Some((from, to)) = leg.from.zip(leg.to).filter(|_| is_over_land) else { continue };
        let ends = timeline.catalogue.position(from).zip(timeline.catalogue.position(to));
        if !ends.is_some_and(|(a, b)| are_parted_by_sea(a, b)) {
            continue;
        }
        let is_a_slip = [from, to].iter().any(|stop| misplaced_stop::finding(timeline, stop).is_some());
        if !is_a_slip && !Words::of_route(leg).has_any(&["ferry", "ferries", "boat", "ship", "crossing"]) {
            let message = format!(
                "route {} goes by `{}`, but the sea lies between {} and {}",
                quoted(&route.id),
                route.mode,
                shortened(&from.name),
                shortened(&to.name)
            );
            let finding = Diagnostic::new(&RULE, route.locate(Key::Mode), message);
            findings.push(finding.help("plan a flight or a ferry, with the time that it takes"));
        }
    }
}
