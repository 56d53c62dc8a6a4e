//! Measuring journeys on the streets of extracts. Only the streets around them are kept.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result};
use oitin_core::world::{Journey, StreetWay};
use oitin_engine::locate::ObjectId;
use oitin_engine::model::Mode;
use oitin_streets::{self as streets, Area, Measured, Network, Node, Point, Street, Traveller, stops_cars};
use osmpbf::Element;

use super::pbf::{Extract, Tags, id_of, position};

/// A journey that finds no way, or a long one, is tried again on more of the map.
const WIDENINGS: [f64; 3] = [1.0, 4.0, 16.0];

/// The streets that have been kept, and their nodes.
#[derive(Default)]
struct Kept {
    nodes: Vec<Node>,
    ways: Vec<(Street, Vec<i64>)>,
}

pub fn measure(paths: &[&Path], journeys: &[Journey]) -> Result<Vec<StreetWay>> {
    let journeys: Vec<streets::Journey> = journeys.iter().map(on_streets).collect();
    let mut measured = vec![Measured::OffTheMap; journeys.len()];
    let mut open: Vec<usize> = (0..journeys.len()).collect();
    for widening in WIDENINGS {
        let asked: Vec<streets::Journey> = open.iter().map(|index| journeys[*index]).collect();
        // The first round is always made, so that a broken file is always an error.
        if asked.is_empty() && widening > 1.0 {
            break;
        }
        open.iter()
            .zip(measure_within(paths, &asked, widening)?)
            .for_each(|(index, it)| measured[*index] = it);
        open.retain(|index| Area::may_be_too_small(&journeys[*index], measured[*index], widening));
    }
    let way = |measured| match measured {
        Measured::Found { metres, seconds } => {
            StreetWay::Found { km: metres / 1000.0, minutes: (seconds / 60.0).ceil() }
        }
        Measured::Unconnected => StreetWay::Unconnected,
        Measured::OffTheMap => StreetWay::OffTheMap,
    };
    Ok(measured.into_iter().map(way).collect())
}

fn on_streets(journey: &Journey) -> streets::Journey {
    let traveller = match journey.mode {
        Mode::Drive => Traveller::Driver,
        Mode::Bike => Traveller::Cyclist,
        _ if journey.avoids_steps => Traveller::Wheelchair,
        _ => Traveller::Walker,
    };
    let [from, to] = [journey.from, journey.to].map(|end| [end.lat, end.lng]);
    streets::Journey { from, to, traveller }
}

fn measure_within(paths: &[&Path], journeys: &[streets::Journey], widening: f64) -> Result<Vec<Measured>> {
    let area = Area::around(journeys, widening);
    let (mut kept, mut extracts) = (Kept::default(), Vec::new());
    for path in paths {
        extracts.push(
            read(path, &area, &mut kept)
                .with_context(|| format!("cannot read the map {}", path.display()))?,
        );
    }
    kept.nodes.sort_unstable_by_key(|node| node.id);
    kept.nodes.dedup_by_key(|node| node.id);
    let mut ends: Vec<Point> = journeys.iter().flat_map(|journey| [journey.from, journey.to]).collect();
    ends.sort_by_key(|end| end.map(f64::to_bits));
    ends.dedup();
    let network = Network::new(&kept.nodes, kept.ways, &ends);
    drop(kept.nodes);

    let on_the_map = |(journey, measured): (&streets::Journey, Measured)| {
        let ends = [journey.from, journey.to];
        let is_covered = ends.iter().all(|end| extracts.iter().any(|(it, _)| it.may_cover(*end)));
        // Between two extracts the road may run where neither has it.
        let has_both = |(_, held): &(Extract<'_>, Held)| ends.iter().all(|end| held.contains(*end));
        let is_in_doubt = measured == Measured::Unconnected && !extracts.iter().any(has_both);
        if is_covered && !is_in_doubt { measured } else { Measured::OffTheMap }
    };
    Ok(journeys.iter().zip(network.measure(journeys)).map(on_the_map).collect())
}

/// The box around the nodes that an extract has in the area.
struct Held([RangeInclusive<i32>; 2]);

impl Held {
    fn of(nodes: &[Node]) -> Self {
        Self([0, 1].map(|axis| {
            let along = || nodes.iter().map(|node| node.position[axis]);
            along().min().unwrap_or(i32::MAX)..=along().max().unwrap_or(i32::MIN)
        }))
    }

    fn contains(&self, point: Point) -> bool {
        self.0.iter().zip(point).all(|(range, degrees)| range.contains(&((degrees * 1e7).round() as i32)))
    }
}

fn read<'p>(path: &'p Path, area: &Area, kept: &mut Kept) -> Result<(Extract<'p>, Held)> {
    let node = |element: &Element<'_>, tags: &Tags<'_>, is_wanted: fn(&Area, Point) -> bool| {
        let (ObjectId::Node(id), Some(position)) = (id_of(element), position(element)) else { return None };
        is_wanted(area, position.map(|part| f64::from(part) / 1e7)).then(|| Node {
            id,
            position,
            stops_cars: stops_cars(tags),
        })
    };
    let (extract, mut near) = Extract::scan(path, |element, tags| node(element, tags, Area::is_near))?;
    near.sort_unstable_by_key(|node| node.id);
    let held = Held::of(&near);
    let is_near = |id: &i64| near.binary_search_by_key(id, |node| node.id).is_ok();

    let has_ways = |ids: &RangeInclusive<ObjectId>| {
        *ids.start() <= ObjectId::Way(i64::MAX) && *ids.end() >= ObjectId::Way(i64::MIN)
    };
    let mut ways = extract.reread(has_ways, |element, tags| {
        let Element::Way(way) = element else { return None };
        let street = Street::new(tags)?;
        let is_wanted =
            (street.is_a_main_road && area.needs_main_roads()) || way.refs().any(|id| is_near(&id));
        is_wanted.then(|| (street, way.refs().collect::<Vec<i64>>()))
    })?;

    // Nodes come before the ways that say which of them are on a main road, so those are read last.
    if area.needs_main_roads() {
        let main_roads = ways.iter().filter(|(street, _)| street.is_a_main_road);
        let mut ids: Vec<i64> =
            main_roads.flat_map(|(_, ids)| ids).copied().filter(|id| !is_near(id)).collect();
        ids.sort_unstable();
        let has_nodes = |ids: &RangeInclusive<ObjectId>| matches!(ids.start(), ObjectId::Node(_));
        kept.nodes.extend(extract.reread(has_nodes, |element, tags| {
            node(element, tags, Area::is_on_the_way).filter(|node| ids.binary_search(&node.id).is_ok())
        })?);
    }
    kept.nodes.append(&mut near);
    kept.ways.append(&mut ways);
    Ok((extract, held))
}
