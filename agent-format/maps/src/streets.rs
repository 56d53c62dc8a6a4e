//! Measuring journeys. Only the streets around them are read.

use anyhow::Result;
use oitin_core::model::Mode;
use oitin_core::world::{Journey, StreetWay};
use oitin_streets::{
    self as streets, Area, Barrier, Layout, Measured, Network, Point, Restriction, Spot, Square, Street,
    Traveller, spot,
};
use rustc_hash::FxHashSet;

use crate::MapSet;
use crate::feature::Feature;
use crate::format::{Bounds, Layer};

/// A journey that finds no way, or a long one, is tried again on more of the map.
const WIDENINGS: [f64; 3] = [1.0, 4.0, 16.0];

enum Part {
    Street(Street, Vec<Vec<Spot>>),
    Square(Square, Bounds),
    Barrier(Spot, Barrier),
    Restriction(Spot, Restriction),
}

fn part(feature: Feature<'_>) -> Option<Part> {
    let (bounds, tags, first) = (feature.bounds(), &feature.tags, feature.lines.first()?);
    match first[..] {
        [only] => Some(Part::Barrier(only, Barrier::new(tags)?)),
        [_, junction, ..] if feature.tag("type") == "restriction" => {
            Some(Part::Restriction(junction, Restriction::new(tags, first.clone())?))
        }
        _ if Square::is_one(tags) => Some(Part::Square(Square::new(tags, feature.lines)?, bounds)),
        _ => Some(Part::Street(Street::new(tags)?, feature.lines)),
    }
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

/// Leaves out the steps that an earlier map has, so that a street counts once.
fn once(streets: Vec<(Street, Vec<Spot>)>, seen: &mut FxHashSet<[Spot; 2]>) -> Vec<(Street, Vec<Spot>)> {
    let step = |from: Spot, to: Spot| [from.min(to), from.max(to)];
    let mut new = Vec::new();
    for (street, spots) in &streets {
        let runs = spots.chunk_by(|from, to| !seen.contains(&step(*from, *to)));
        new.extend(runs.filter(|run| run.len() > 1).map(|run| (*street, run.to_vec())));
    }
    seen.extend(streets.iter().flat_map(|(_, spots)| spots.windows(2)).map(|pair| step(pair[0], pair[1])));
    new
}

impl MapSet {
    pub(crate) fn ways(&self, journeys: &[Journey]) -> Result<Vec<StreetWay>> {
        let way = |measured| match measured {
            Measured::Found { metres, seconds, .. } => {
                StreetWay::Found { km: metres / 1000.0, minutes: (seconds / 60.0).ceil() }
            }
            Measured::Unconnected => StreetWay::Unconnected,
            Measured::OffTheMap => StreetWay::OffTheMap,
        };
        Ok(self.measure(journeys, false)?.into_iter().map(way).collect())
    }

    pub(crate) fn measure(&self, journeys: &[Journey], traces: bool) -> Result<Vec<Measured>> {
        let journeys: Vec<streets::Journey> = journeys.iter().map(on_streets).collect();
        let mut measured = vec![Measured::OffTheMap; journeys.len()];
        let may_cover = |end: Point| {
            self.indices().any(|it| !it.about.are_bounds_stated || it.about.bounds.hold(spot(end)))
        };
        let mut open: Vec<usize> = (0..journeys.len())
            .filter(|it| may_cover(journeys[*it].from) && may_cover(journeys[*it].to))
            .collect();
        for widening in WIDENINGS {
            let asked: Vec<streets::Journey> = open.iter().map(|index| journeys[*index]).collect();
            if asked.is_empty() {
                break;
            }
            let mut ends: Vec<Point> = asked.iter().flat_map(|journey| [journey.from, journey.to]).collect();
            ends.sort_by_key(|end| spot(*end));
            ends.dedup();
            let network = Network::new(self.layout(&Area::around(&asked, widening))?, &ends);
            open.iter().zip(network.measure(&asked, traces)).for_each(|(index, it)| measured[*index] = it);
            open.retain(|index| Area::may_be_too_small(&journeys[*index], &measured[*index], widening));
        }
        // Between two maps the road may run where neither has it.
        for (journey, measured) in
            journeys.iter().zip(&mut measured).filter(|(_, it)| **it == Measured::Unconnected)
        {
            if !self
                .indices()
                .any(|it| it.about.bounds.hold(spot(journey.from)) && it.about.bounds.hold(spot(journey.to)))
            {
                *measured = Measured::OffTheMap;
            }
        }
        Ok(measured)
    }

    fn layout(&self, area: &Area) -> Result<Layout> {
        let (mut layout, mut seen, mut squares) =
            (Layout::default(), FxHashSet::default(), FxHashSet::default());
        let indices: Vec<_> =
            self.indices().filter(|it| area.is_on_the_way(it.about.bounds.corners())).collect();
        for index in &indices {
            let mut streets = Vec::new();
            for (layer, is_wanted) in [
                (Layer::MainRoads, Area::is_on_the_way as fn(&Area, _) -> _),
                (Layer::Streets, Area::is_near),
            ] {
                let blocks = index
                    .blocks_where(|block| block.layer == layer && is_wanted(area, block.bounds.corners()))?;
                for part in index
                    .features(&blocks, |it| is_wanted(area, it.bounds().corners()).then(|| part(it))?)?
                {
                    match part {
                        Part::Street(street, lines) => {
                            streets.extend(lines.into_iter().map(|line| (street, line)))
                        }
                        Part::Square(square, bounds) => {
                            layout.squares.extend(squares.insert([bounds.0, bounds.1]).then_some(square))
                        }
                        Part::Barrier(spot, barrier) => _ = layout.barriers.entry(spot).or_insert(barrier),
                        Part::Restriction(spot, restriction) => layout.restrictions.push((spot, restriction)),
                    }
                }
            }
            layout.streets.extend(if indices.len() > 1 { once(streets, &mut seen) } else { streets });
        }
        Ok(layout)
    }
}
