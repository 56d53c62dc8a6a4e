//! The maps as the page for travellers asks them.

use geo::{Contains, LineString, Point, Polygon};
use oitin_core::world::Position;
use oitin_core::world::scenery::{Scenery, Shape};
use oitin_engine::embed::Options;
use oitin_engine::embed::planner::Maps;
use oitin_engine::locate::find::Found;
use oitin_engine::{Change, Engine, Outcome, Refusal};
use serde_json::{Value, json};

use crate::MapSet;

type Line = Vec<[f64; 2]>;

/// Each outer ring with its holes. A ring is a hole if an odd number of others lie around it.
fn polygons(rings: &[Line]) -> Vec<Vec<&Line>> {
    let areas: Vec<Polygon> =
        rings.iter().map(|it| Polygon::new(LineString::from(it.clone()), Vec::new())).collect();
    let around = |inner: usize| -> Vec<usize> {
        let middle = rings[inner].get(rings[inner].len() / 2).map(|it| Point::from(*it));
        (0..rings.len())
            .filter(|it| *it != inner && middle.is_some_and(|point| areas[*it].contains(&point)))
            .collect()
    };
    let around: Vec<Vec<usize>> = (0..rings.len()).map(around).collect();
    let with_holes = |outer: usize| {
        let is_a_hole =
            |it: &usize| around[*it].len() == around[outer].len() + 1 && around[*it].contains(&outer);
        [outer].into_iter().chain((0..rings.len()).filter(is_a_hole)).map(|it| &rings[it]).collect()
    };
    (0..rings.len()).filter(|it| around[*it].len().is_multiple_of(2)).map(with_holes).collect()
}

fn feature(Shape { ground, name, lines }: Shape) -> Value {
    let lines: Vec<Line> =
        lines.iter().map(|line| line.iter().map(|it| [it.lng, it.lat]).collect()).collect();
    let geometry = match ground.is_an_area() {
        true => json!({"type": "MultiPolygon", "coordinates": polygons(&lines)}),
        false => json!({"type": "MultiLineString", "coordinates": lines}),
    };
    let properties = json!({"ground": format!("{ground:?}").to_lowercase(), "name": name});
    json!({"type": "Feature", "properties": properties, "geometry": geometry})
}

impl Maps for MapSet {
    fn carry_out(&self, engine: &mut Engine, change: &Change) -> Result<Outcome, Refusal> {
        self.apply_alone(engine, change).map_err(|error| Refusal::Wrong(format!("{error:#}")))?
    }

    fn places_like(&self, words: &str, options: &Options) -> Result<Found, Refusal> {
        self.search(words, options)
    }

    fn reach(&self, position: Position) -> bool {
        // A damaged map says so when it is used.
        self.covers(position).unwrap_or(true)
    }

    fn features(&self, corners: [Position; 2], metres_a_dot: f64) -> Result<Vec<Value>, String> {
        Ok(self.shapes(corners, metres_a_dot)?.into_iter().map(feature).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_island_is_a_hole_in_its_sea_and_its_lake_is_water_again() {
        let square =
            |low: f64, high: f64| vec![[low, low], [low, high], [high, high], [high, low], [low, low]];
        let [lake, sea, island, pond] =
            [square(4.0, 5.0), square(0.0, 9.0), square(2.0, 7.0), square(20.0, 21.0)];
        let rings = [lake.clone(), sea.clone(), island.clone(), pond.clone()];
        assert_eq!(polygons(&rings), [vec![&lake], vec![&sea, &island], vec![&pond]]);
    }
}
