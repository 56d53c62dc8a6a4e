use crate::diagnostic::wording::quoted;
use crate::diagnostic::{Diagnostic, Findings, rule};
use crate::model::record::Record;
use crate::model::{Coord, Key, Latitude, Longitude};
use crate::rules::Context;
use crate::timeline::{Subject, straight_line_km};

rule! {
    /// A `dist` that is shorter than the straight line between the route's stops.
    ///
    /// It must be under 90% of that line, and over 0.5 km short of it. The usual causes are miles for
    /// kilometres, and a longitude before its latitude.
    ///
    /// Bad:
    /// ```kdl
    /// stop porto "Porto" "Set out" lat=41.149 lng=-8.611; stop braga "Braga" "See the cathedral" lat=41.55 lng=-8.427
    /// route north porto braga train dist=33
    /// ```
    /// Good:
    /// ```kdl
    /// stop porto "Porto" "Set out" lat=41.149 lng=-8.611; stop braga "Braga" "See the cathedral" lat=41.55 lng=-8.427
    /// route north porto braga train dist=54
    /// ```
    RULE = "distance-too-short", Schedule, Warning
}

const KM_PER_MILE: f64 = 1.609_344;

/// The margins allow for rounded coordinates, and for a gate that is not at the middle of its park.
fn is_too_short(dist: f64, straight: f64) -> bool {
    dist < 0.9 * straight && straight - dist > 0.5
}

fn swapped(coord: &Coord) -> Option<Coord> {
    Some(Coord {
        lat: Latitude::new(coord.lng.value())?,
        lng: Longitude::new(coord.lat.value())?,
        ..Coord::default()
    })
}

pub(crate) fn check(context: &Context<'_>, findings: &mut Findings) {
    for leg in context.timeline.catalogue.definitions().filter_map(Subject::leg) {
        let (Some(dist), Some(straight), Some(from), Some(to)) =
            (leg.route.dist, leg.straight_line_km(), leg.from, leg.to)
        else {
            continue;
        };
        if !is_too_short(dist.to_f64(), straight) {
            continue;
        }
        let fits_if_swapped = [(from, to), (to, from)].into_iter().filter(|(stop, other)| {
            let ends = stop.coord.as_ref().and_then(swapped).zip(other.coord.as_ref());
            ends.is_some_and(|(swapped, other)| {
                !is_too_short(dist.to_f64(), straight_line_km(&swapped, other))
            })
        });
        // Swapping either end often brings the two together, and nothing says which is the wrong one.
        let suspects: Vec<_> = fits_if_swapped.map(|(stop, _)| quoted(&stop.id).to_string()).collect();
        let in_km = dist.to_f64() * KM_PER_MILE;
        let help = if !suspects.is_empty() {
            format!("the coordinates of {} look swapped; the latitude comes first", suspects.join(" or "))
        } else if !is_too_short(in_km, straight) {
            format!("`dist` is in kilometres; if these are miles, write {in_km:.1}")
        } else {
            "correct `dist`, which is in kilometres and not miles, or the coordinates".to_owned()
        };
        let message = format!(
            "route {} is given as {dist} km, but its stops are {straight:.1} km apart in a straight line",
            quoted(&leg.route.id)
        );
        let finding = Diagnostic::new(&RULE, leg.route.locate(Key::Dist), message);
        findings.push(
            finding
                .related(from.locate(Key::Coord), "from here")
                .related(to.locate(Key::Coord), "to here")
                .help(help),
        );
    }
}
