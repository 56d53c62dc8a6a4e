//! Squares, which are crossed in straight lines and not walked round.

use geo::line_intersection::{LineIntersection, line_intersection};
use geo::{BoundingRect, Contains, Coord, Intersects, Line, LineString, Polygon};

use crate::tags::Tags;
use crate::{Spot, Street};

/// Each pair of entrances is tried against each side, so a larger square is only walked round.
const MOST_ENTRANCES: usize = 80;
const MOST_CORNERS: usize = 1000;

pub struct Square {
    pub(crate) street: Street,
    /// Its outline, and those of what stands in it.
    pub(crate) rings: Vec<Vec<Spot>>,
    polygons: Vec<Polygon>,
}

fn coord([lat, lng]: Spot) -> Coord {
    Coord { x: lng.into(), y: lat.into() }
}

impl Square {
    /// Whether an outline with these tags is an open place at street level.
    pub fn is_one(tags: &[(&str, &str)]) -> bool {
        let tags = Tags(tags);
        let is_below = tags.get("layer").starts_with('-') || tags.is_indoors();
        tags.get("area") == "yes" && matches!(tags.get("highway"), "pedestrian" | "footway") && !is_below
    }

    pub fn new(tags: &[(&str, &str)], rings: Vec<Vec<Spot>>) -> Option<Self> {
        let is_whole = rings.iter().all(|ring| ring.first() == ring.last());
        let is_crossed = is_whole && rings.iter().map(Vec::len).sum::<usize>() <= MOST_CORNERS;
        let polygon = |ring: &Vec<Spot>| {
            Polygon::new(LineString::from_iter(ring.iter().copied().map(coord)), Vec::new())
        };
        let polygons = rings.iter().filter(|_| is_crossed).map(polygon).collect();
        Some(Self { street: Street::new(tags)?, rings, polygons })
    }

    fn holds_coord(&self, point: Coord) -> bool {
        self.polygons.iter().filter(|polygon| polygon.contains(&point)).count() % 2 == 1
    }

    pub(crate) fn holds(&self, spot: Spot) -> bool {
        self.holds_coord(coord(spot))
    }

    /// Whether the straight line between two of its points stays on it.
    pub(crate) fn has_a_view(&self, from: Spot, to: Spot) -> bool {
        let line = Line::new(coord(from), coord(to));
        let (bounds, mut sides) =
            (line.bounding_rect(), self.polygons.iter().flat_map(|it| it.exterior().lines()));
        let is_in_the_way = |side: Line| {
            side.bounding_rect().intersects(&bounds)
                && matches!(
                    line_intersection(line, side),
                    Some(LineIntersection::SinglePoint { is_proper: true, .. })
                )
        };
        from != to && !sides.any(is_in_the_way) && self.holds_coord((line.start + line.end) / 2.0)
    }

    /// The lines across it between the points at which a street meets it.
    pub(crate) fn crossings(&self, is_an_entrance: impl Fn(Spot) -> bool) -> Vec<[Spot; 2]> {
        let corners = self.rings.iter().flat_map(|ring| ring.iter().skip(1)).copied();
        let mut entrances: Vec<Spot> = corners.filter(|it| is_an_entrance(*it)).collect();
        entrances.truncate(if entrances.len() > MOST_ENTRANCES { 0 } else { MOST_ENTRANCES });
        let pairs =
            entrances.iter().enumerate().flat_map(|(at, from)| entrances[..at].iter().map(|to| [*from, *to]));
        pairs.filter(|[from, to]| self.has_a_view(*from, *to)).collect()
    }
}
