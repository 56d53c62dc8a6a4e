//! Which stops share a map. On one map of two continents, each town would be a single dot.

use std::collections::{HashMap, HashSet};

use super::placed_stops;
use oitin_core::model::{Category, Coord, Id, Mode, Stop};
use oitin_core::timeline::{Timeline, straight_line_km};

/// Stops that are no further apart are on one map, however the traveller gets from one to the other.
const NEAR_KM: f64 = 300.0;
/// How many positions a stop is tried against. It keeps the work linear.
const MOST_ANCHORS: usize = 100;

/// The number of each stop's region. A region that the trip only flies from or through has no map.
pub(super) fn of_stops<'a>(timeline: &Timeline<'a>) -> HashMap<&'a Id, usize> {
    let mut regions: HashMap<&Id, usize> = HashMap::new();
    let mut anchors: Vec<(&Coord, usize)> = Vec::new();
    let mut visited = HashSet::new();
    let is_a_terminal = |stop: &Stop| stop.code.is_some() || stop.cat == Some(Category::Transport);
    for (_, entry) in timeline.entries() {
        let on_the_ground = entry.subject.leg().filter(|leg| leg.route.mode != Mode::Fly);
        for (stop, coord) in placed_stops(entry).filter_map(|stop| Some((stop, stop.coord.as_ref()?))) {
            if regions.contains_key(&stop.id) {
                continue;
            }
            let near = anchors
                .iter()
                .rev()
                .take(MOST_ANCHORS)
                .find(|(anchor, _)| straight_line_km(anchor, coord) <= NEAR_KM);
            let near = near.map(|(_, region)| *region);
            let region = on_the_ground
                .and_then(|leg| regions.get(&leg.route.from).copied())
                .or(near)
                .unwrap_or(regions.len());
            anchors.extend(near.is_none().then_some((coord, region)));
            visited.extend((!is_a_terminal(stop)).then_some(region));
            regions.insert(&stop.id, region);
        }
    }
    regions.retain(|_, region| visited.is_empty() || visited.contains(region));
    regions
}
