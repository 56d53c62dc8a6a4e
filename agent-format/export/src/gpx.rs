//! GPX 1.1: a waypoint for each stop and a route for each leg.

use gpx::{Gpx, GpxVersion, Link, Metadata, Route, Waypoint};

use super::agenda::About;
use super::geo::{placed, point};
use oitin_core::diagnostic::Notices;
use oitin_core::model::Coord;
use oitin_core::timeline::{Subject, Timeline};
use oitin_core::words::{journey, plain};

pub(super) fn write(timeline: &Timeline<'_>, notices: &mut Notices) -> String {
    let trip = timeline.trip;
    let placed = placed(timeline, notices);
    let waypoints = placed.stops.iter().map(|(stop, coord)| {
        let About { goal, addr, note, link, .. } = About::of(Subject::Stop(stop), None);
        let mut waypoint = waypoint(coord, &placed.marked(&stop.name, Subject::Stop(stop)));
        waypoint.description = Some([goal, note].into_iter().flatten().collect::<Vec<_>>().join("\n"));
        waypoint.comment = addr;
        waypoint.type_ = stop.cat.map(|cat| cat.to_string());
        waypoint.links.extend(link.map(|href| Link { href, ..Link::default() }));
        waypoint
    });
    let routes = placed.legs.iter().map(|(leg, ends)| Route {
        name: Some(placed.marked(&journey(*leg), Subject::Route(*leg))),
        description: leg.route.note.as_deref().map(plain),
        type_: Some(leg.route.mode.to_string()),
        points: ends.iter().zip(leg.end_names()).map(|(coord, name)| waypoint(coord, name)).collect(),
        ..Route::default()
    });
    let document = Gpx {
        version: GpxVersion::Gpx11,
        creator: Some("oitin".to_owned()),
        metadata: Some(Metadata {
            name: Some(plain(&trip.name)),
            description: trip.summary.as_deref().map(plain),
            links: trip
                .map_credit()
                .map(|credit| Link {
                    href: "https://www.openstreetmap.org/copyright".to_owned(),
                    text: Some(credit.to_owned()),
                    type_: None,
                })
                .into_iter()
                .collect(),
            ..Metadata::default()
        }),
        waypoints: waypoints.collect(),
        routes: routes.collect(),
        ..Gpx::default()
    };
    let mut bytes = Vec::new();
    // Writing to memory fails only for a document with no version.
    _ = gpx::write(&document, &mut bytes);
    String::from_utf8_lossy(&bytes).into_owned() + "\n"
}

fn waypoint(coord: &Coord, name: &str) -> Waypoint {
    let [lng, lat] = point(coord);
    // GPX's longitudes stop just short of 180.
    let mut waypoint = Waypoint::new(geo_types::Point::new(if lng == 180.0 { -lng } else { lng }, lat));
    waypoint.name = Some(plain(name));
    waypoint
}
