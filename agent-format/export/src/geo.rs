//! What the map formats share: which stops and legs can be placed, and the shape of a leg.

use std::collections::HashSet;

use super::audience::reached_only_in_private;
use oitin_core::diagnostic::Notices;
use oitin_core::diagnostic::wording::counted;
use oitin_core::model::{Coord, Id, Status, Stop, Visibility};
use oitin_core::timeline::{Leg, Subject, Timeline, straight_line_km};
use oitin_core::words::plain;

/// Longitude, then latitude.
pub(super) type Point = [f64; 2];

/// Over this distance a straight line on a map is visibly not the shortest way.
const STEP_KM: f64 = 500.0;

pub(super) fn point(coord: &Coord) -> Point {
    [coord.lng.value(), coord.lat.value()].map(|degrees| degrees.to_string().parse().unwrap_or_default())
}

pub(super) fn ends<'a>(leg: Leg<'a>) -> Option<[&'a Coord; 2]> {
    Some([leg.from?.coord.as_ref()?, leg.to?.coord.as_ref()?])
}

pub(super) struct Placed<'a> {
    pub(super) stops: Vec<(&'a Stop, &'a Coord)>,
    pub(super) legs: Vec<(Leg<'a>, [&'a Coord; 2])>,
    private_ends: HashSet<&'a Id>,
}

impl Placed<'_> {
    /// Who may see it, unless everyone may.
    pub(super) fn visibility(&self, subject: Subject<'_>) -> Option<Visibility> {
        let is_a_private_end = subject.stop().is_some_and(|stop| self.private_ends.contains(&stop.id));
        Some(if is_a_private_end { Visibility::Private } else { subject.visibility() })
            .filter(|it| *it != Visibility::Shared)
    }

    /// A name with its status and its visibility, unless they are the usual. Every map program keeps a name, and the
    /// import reads them back.
    pub(super) fn marked(&self, name: &str, subject: Subject<'_>) -> String {
        let status = subject.status().filter(|status| status.is_called_off() || *status == Status::Tentative);
        let marks =
            status.map(|it| it.as_str()).into_iter().chain(self.visibility(subject).map(|it| it.as_str()));
        marks.fold(plain(name), |name, mark| format!("{name} ({mark})"))
    }
}

/// The stops and legs that have coordinates. The others are counted in a notice, and never guessed at.
pub(super) fn placed<'a>(timeline: &Timeline<'a>, notices: &mut Notices) -> Placed<'a> {
    let trip = timeline.trip;
    let stops: Vec<_> = trip.stops.iter().filter_map(|stop| Some((stop, stop.coord.as_ref()?))).collect();
    let legs: Vec<_> = timeline
        .catalogue
        .definitions()
        .filter_map(Subject::leg)
        .filter_map(|leg| Some((leg, ends(leg)?)))
        .collect();
    if stops.len() < trip.stops.len() {
        let stops = counted(trip.stops.len() - stops.len(), "stop");
        let routes = counted(trip.routes.len() - legs.len(), "route");
        notices.push(format!("left out {stops} with no coordinates, and {routes} to or from them"));
    }
    Placed { stops, legs, private_ends: reached_only_in_private(trip) }
}

/// Points along the great circle between two positions, both included.
pub(super) fn great_circle([from, to]: [&Coord; 2]) -> Vec<Point> {
    let vector = |[lng, lat]: Point| {
        let lng = lng.to_radians();
        let lat = lat.to_radians();
        [lat.cos() * lng.cos(), lat.cos() * lng.sin(), lat.sin()]
    };
    let a = vector(point(from));
    let b = vector(point(to));
    let angle = (0..3).map(|axis| a[axis] * b[axis]).sum::<f64>().clamp(-1.0, 1.0).acos();
    // Between opposite points every way round is as short, so none is drawn.
    let steps = if angle.sin() < 1e-6 { 1 } else { (straight_line_km(from, to) / STEP_KM).ceil() as u32 };
    let between = (1..steps).map(|step| {
        let part = f64::from(step) / f64::from(steps);
        let [x, y, z] = std::array::from_fn(|axis| {
            ((1.0 - part) * angle).sin() * a[axis] + (part * angle).sin() * b[axis]
        });
        [y.atan2(x), z.atan2(x.hypot(y))].map(|radians| rounded(radians.to_degrees()))
    });
    std::iter::once(point(from)).chain(between).chain([point(to)]).collect()
}

/// To about ten metres, which also hides how machines differ in the last digits of a sine.
pub(super) fn rounded(degrees: f64) -> f64 {
    (degrees * 1e4).round() / 1e4
}
