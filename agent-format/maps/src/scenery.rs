//! What a page draws: the coarser its scale, the less.

use std::collections::BTreeMap;

use anyhow::Result;
use oitin_core::world::scenery::{Ground, Scenery, Shape};
use oitin_core::world::{Journey, Position};
use oitin_streets::{Measured, Spot, Square, spot};

use crate::MapSet;
use crate::coast::sea;
use crate::feature::Feature;
use crate::format::{Bounds, Layer, position};
use crate::lines::joined;

/// The coarsest scale at which anything is drawn, and at which small streets are, in metres for each dot.
const ANYTHING: f64 = 500.0;
const STREETS: f64 = 16.0;
/// A park or a lake of fewer dots would be a speck.
const LEAST_DOTS: f64 = 5.0;
const METRES_A_STEP: f64 = 0.1112;

/// What an object with these tags is in the scenery. A shore counts as a river.
pub(crate) fn ground<'t>(tag: impl Fn(&str) -> &'t str) -> Option<Ground> {
    let is_hidden = !matches!(tag("tunnel"), "" | "no");
    match (tag("natural"), tag("waterway"), tag("landuse"), tag("leisure")) {
        ("water", ..) | (_, "riverbank" | "dock", ..) | (_, _, "reservoir", _) => Some(Ground::Water),
        ("coastline", ..) | (_, "river" | "canal", ..) => (!is_hidden).then_some(Ground::River),
        ("wood", ..) | (_, _, "forest" | "cemetery", _) | (.., "park" | "garden") => Some(Ground::Green),
        _ => (tag("railway") == "rail" && tag("service").is_empty() && !is_hidden).then_some(Ground::Rail),
    }
}

/// With the coarsest scale at which it is drawn.
fn street(feature: &Feature<'_>) -> Option<(Ground, f64)> {
    Some(match feature.tag("highway") {
        _ if feature.tag("tunnel") == "yes" || feature.tag("indoor") == "yes" => return None,
        _ if Square::is_one(&feature.tags) => (Ground::Square, 8.0),
        "motorway" | "trunk" | "primary" => (Ground::Road, ANYTHING),
        "secondary" => (Ground::Road, 120.0),
        "tertiary" => (Ground::Street, 50.0),
        "residential" | "unclassified" | "living_street" | "pedestrian" => (Ground::Street, STREETS),
        link if link.ends_with("_link") => (Ground::Street, STREETS),
        "path" | "track" => (Ground::Path, STREETS),
        // Without a name, most are pavements.
        "footway" | "steps" | "cycleway" if !feature.tag("name").is_empty() => (Ground::Path, 8.0),
        _ => return None,
    })
}

fn positions(lines: Vec<Vec<Spot>>) -> Vec<Vec<Position>> {
    lines.into_iter().map(|line| line.into_iter().map(position).collect()).collect()
}

impl MapSet {
    fn draw(&self, frame: Bounds, scale: f64) -> Result<Vec<Shape>> {
        let least = (LEAST_DOTS * scale / METRES_A_STEP) as u32;
        let is_drawn = |layer: Layer| {
            matches!(layer, Layer::MainRoads | Layer::Scenery)
                || (layer == Layer::Streets && scale <= STREETS)
        };
        let mut shapes = Vec::new();
        for index in self.indices().filter(|it| it.about.bounds.touch(frame) && scale <= ANYTHING) {
            let blocks = index.blocks_where(|block| is_drawn(block.layer) && block.bounds.touch(frame))?;
            let found = index.features(&blocks, |feature| {
                let (bounds, is_a_shore) = (feature.bounds(), feature.tag("natural") == "coastline");
                let ground = ground(|key| feature.tag(key))
                    .or_else(|| street(&feature).filter(|it| scale <= it.1).map(|it| it.0))?;
                let name = Some(feature.tag("name").to_owned()).filter(|name| !name.is_empty());
                let is_seen = bounds.touch(frame) && (!ground.is_an_area() || bounds.size() >= least);
                is_seen.then_some((is_a_shore, ground, name, feature.lines))
            })?;
            let (shores, rest): (Vec<_>, Vec<_>) = found.into_iter().partition(|it| it.0);
            let shores: Vec<Vec<Spot>> = shores.into_iter().flat_map(|it| it.3).collect();
            // A street is mapped in pieces, which are each too short for its name.
            let mut streets: BTreeMap<(Ground, Option<String>), Vec<Vec<Spot>>> = BTreeMap::new();
            for (_, ground, name, lines) in rest {
                match ground.is_an_area() {
                    true => shapes.push(Shape { ground, name, lines: positions(lines) }),
                    false => streets.entry((ground, name)).or_default().extend(lines),
                }
            }
            shapes.extend(streets.into_iter().map(|((ground, name), lines)| Shape {
                ground,
                name,
                lines: positions(joined(lines, true)),
            }));
            let sea = positions(sea(&shores, frame.within(index.about.bounds)));
            shapes.extend((!sea.is_empty()).then_some(Shape {
                ground: Ground::Water,
                name: None,
                lines: sea,
            }));
        }
        Ok(shapes)
    }
}

impl Scenery for MapSet {
    fn shapes(&self, corners: [Position; 2], metres_a_dot: f64) -> Result<Vec<Shape>, String> {
        let [low, high] = corners.map(|it| spot([it.lat, it.lng]));
        self.draw(Bounds(low, high), metres_a_dot).map_err(|error| error.to_string())
    }

    fn paths(&self, journeys: &[Journey]) -> Result<Vec<Vec<Position>>, String> {
        let path = |measured| match measured {
            Measured::Found { path, .. } => {
                path.into_iter().map(|[lat, lng]| Position { lat, lng }).collect()
            }
            _ => Vec::new(),
        };
        Ok(self.measure(journeys, true).map_err(|error| error.to_string())?.into_iter().map(path).collect())
    }
}
