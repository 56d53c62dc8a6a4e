//! GeoJSON (RFC 7946): a point for each stop and a line for each route.

use geojson::{Feature, FeatureCollection, Geometry, JsonObject, JsonValue};

use super::geo::{Placed, Point, great_circle, placed, point, rounded};
use oitin_core::diagnostic::Notices;
use oitin_core::timeline::{Subject, Timeline};
use oitin_core::words::journey;

pub(super) fn write(timeline: &Timeline<'_>, notices: &mut Notices) -> String {
    let placed = placed(timeline, notices);
    let stops = placed.stops.iter().map(|(stop, coord)| {
        let own = [
            ("name", Some(stop.name.as_str())),
            ("goal", Some(&stop.goal)),
            ("cat", stop.cat.map(|cat| cat.as_str())),
            ("addr", stop.addr.as_deref()),
        ];
        feature(Geometry::new_point(point(coord)), Subject::Stop(stop), &own, &placed)
    });
    let legs = placed.legs.iter().map(|(leg, ends)| {
        let mut lines = cut_at_antimeridian(&great_circle(*ends));
        let geometry = if lines.len() == 1 {
            Geometry::new_line_string(lines.remove(0))
        } else {
            Geometry::new_multi_line_string(lines)
        };
        let name = journey(*leg);
        let route = leg.route;
        let own = [
            ("name", name.as_str()),
            ("from", route.from.as_str()),
            ("to", route.to.as_str()),
            ("mode", route.mode.as_str()),
        ];
        feature(geometry, Subject::Route(*leg), &own.map(|(key, value)| (key, Some(value))), &placed)
    });
    let mut members =
        JsonObject::from_iter([("name".to_owned(), JsonValue::from(timeline.trip.name.as_str()))]);
    members.extend(timeline.trip.map_credit().map(|credit| ("attribution".to_owned(), credit.into())));
    let collection = FeatureCollection {
        bbox: None,
        features: stops.chain(legs).collect(),
        foreign_members: Some(members),
    };
    oitin_core::write::json::to_inert_text(&collection) + "\n"
}

fn feature(
    geometry: Geometry,
    subject: Subject<'_>,
    own: &[(&str, Option<&str>)],
    placed: &Placed<'_>,
) -> Feature {
    let link = subject.url().and_then(|url| url.link());
    let kind = [
        ("type", subject.record().map(|record| record.shape().name)),
        ("id", subject.id().map(|id| id.as_str())),
    ];
    let shared = [
        ("note", subject.note()),
        ("url", link.as_deref()),
        ("visibility", placed.visibility(subject).map(|visibility| visibility.as_str())),
        ("status", subject.status().map(|status| status.as_str())),
    ];
    let properties = kind
        .iter()
        .chain(own)
        .chain(&shared)
        .filter_map(|(key, value)| Some((key.to_string(), JsonValue::from((*value)?))));
    Feature { geometry: Some(geometry), properties: Some(properties.collect()), ..Feature::default() }
}

/// Otherwise a map would draw a Pacific crossing the long way round.
fn cut_at_antimeridian(points: &[Point]) -> Vec<Vec<Point>> {
    let mut lines = Vec::new();
    let mut line = Vec::<Point>::new();
    for &[lng, lat] in points {
        if let Some(&[last_lng, last_lat]) =
            line.last().filter(|[last_lng, _]| (lng - last_lng).abs() > 180.0)
        {
            let edge = 180.0_f64.copysign(last_lng);
            let across = lng + 2.0 * edge - last_lng;
            let crossing = rounded(
                last_lat + (lat - last_lat) * if across == 0.0 { 0.0 } else { (edge - last_lng) / across },
            );
            line.push([edge, crossing]);
            lines.push(std::mem::replace(&mut line, vec![[-edge, crossing]]));
        }
        line.push([lng, lat]);
    }
    lines.push(line);
    lines
}
