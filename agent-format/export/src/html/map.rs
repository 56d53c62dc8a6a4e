//! A map: numbered stops and the legs between them, to scale, with nothing to fetch.

use std::collections::BTreeMap;

use super::backdrop::{Backdrop, Dot, Drawn, stepped, thinned};
use super::survey::Survey;
use crate::geo::{Point, point};
use oitin_core::model::{Mode, Stop};
use oitin_core::words::plain;
use oitin_core::world::scenery::Shape;
use oitin_core::world::{KM_A_DEGREE, Position};

pub(super) const WIDTH: f64 = 360.0;
pub(super) const HEIGHT: f64 = 300.0;
const PADDING: f64 = 34.0;
/// Markers closer than this would overlap, so the later one is moved aside.
const MARKER_SPACING: f64 = 25.0;
/// More would fill the map, so they are drawn as dots.
const MOST_MARKERS: usize = 45;
/// A line of fewer steps has no room for an arrow between its markers.
const SHORTEST_ARROW: usize = 10;
/// About 500 m, so that a lone stop is not drawn at an endless scale.
const LEAST_EXTENT: f64 = 0.005;

pub(super) struct Map {
    pub(super) markers: Vec<Marker>,
    pub(super) has_numbers: bool,
    pub(super) lines: Vec<Line>,
    pub(super) backdrop: Backdrop,
    /// The scale bar's length on the page, and the distance that it stands for.
    pub(super) scale: (i32, String),
}

pub(super) struct Marker {
    pub(super) x: i32,
    pub(super) y: i32,
    /// Where its stop really is.
    pub(super) spot: (i32, i32),
    pub(super) number: usize,
    pub(super) name: String,
    pub(super) is_bed: bool,
}

pub(super) struct Line {
    pub(super) points: String,
    pub(super) mode: Mode,
    /// The place of an arrowhead, and its angle in degrees.
    pub(super) arrow: Option<(i32, i32, i32)>,
}

fn distance(a: (i32, i32), b: (i32, i32)) -> f64 {
    f64::from(a.0 - b.0).hypot(f64::from(a.1 - b.1))
}

/// The nearest point to `spot` where a marker hides no other, nor the scale bar.
fn free_place(spot: (i32, i32), markers: &[Marker]) -> (i32, i32) {
    let around = (0..40)
        .flat_map(|ring| (0..12).map(move |step| (f64::from(ring) * 7.0, f64::from(step * 30).to_radians())));
    let mut places = around.map(|(radius, angle)| {
        (spot.0 + (radius * angle.sin()).round() as i32, spot.1 - (radius * angle.cos()).round() as i32)
    });
    let is_free = |place: &(i32, i32)| {
        (16..WIDTH as i32 - 16).contains(&place.0)
            && (16..HEIGHT as i32 - 30).contains(&place.1)
            && markers.iter().all(|marker| distance((marker.x, marker.y), *place) >= MARKER_SPACING)
    };
    places.find(is_free).unwrap_or(spot)
}

/// On a line that is given in even steps.
fn arrow(steps: &[Dot]) -> Option<(i32, i32, i32)> {
    // Off the middle, so that the arrows of a way there and back do not meet.
    let at = Some(steps.len() * 3 / 5).filter(|_| steps.len() >= SHORTEST_ARROW)?;
    let [from, [x, y], to] = [steps[at - 1], steps[at], steps[at + 1]];
    Some((
        x.round() as i32,
        y.round() as i32,
        (to[1] - from[1]).atan2(to[0] - from[0]).to_degrees().round() as i32,
    ))
}

/// Equirectangular, true to scale at the middle latitude.
struct Projection {
    /// The westernmost longitude, from which the map runs east, across the antimeridian if need be.
    west: f64,
    middle: Point,
    squeeze: f64,
    pixels_per_degree: f64,
}

impl Projection {
    fn new(points: &[Point]) -> Option<Self> {
        let mut longitudes: Vec<f64> = points.iter().map(|[lng, _]| *lng).collect();
        longitudes.sort_by(f64::total_cmp);
        let previous = std::iter::once(longitudes.last()? - 360.0).chain(longitudes.iter().copied());
        let (gap, west) = longitudes
            .iter()
            .zip(previous)
            .map(|(lng, previous)| (lng - previous, *lng))
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        let (south, north) = points
            .iter()
            .fold((90.0_f64, -90.0_f64), |(south, north), [_, lat]| (south.min(*lat), north.max(*lat)));
        let middle = [(360.0 - gap) / 2.0, (south + north) / 2.0];
        let squeeze = middle[1].to_radians().cos().max(0.1);
        let fit = |pixels: f64, degrees: f64| (pixels - 2.0 * PADDING) / degrees.max(LEAST_EXTENT);
        Some(Self {
            west,
            middle,
            squeeze,
            pixels_per_degree: fit(WIDTH, (360.0 - gap) * squeeze).min(fit(HEIGHT, north - south)),
        })
    }

    fn place(&self, [lng, lat]: Point) -> Dot {
        let east = (lng - self.west - self.middle[0] + 180.0).rem_euclid(360.0) - 180.0;
        [
            WIDTH / 2.0 + east * self.squeeze * self.pixels_per_degree,
            HEIGHT / 2.0 - (lat - self.middle[1]) * self.pixels_per_degree,
        ]
    }

    fn metres_per_pixel(&self) -> f64 {
        1000.0 * KM_A_DEGREE / self.pixels_per_degree
    }

    fn shapes(&self, survey: &Survey<'_>) -> Vec<Drawn> {
        let corner = |side: f64| Position {
            lat: self.middle[1] + side * HEIGHT / self.pixels_per_degree,
            lng: self.west + self.middle[0] + side * WIDTH / self.squeeze / self.pixels_per_degree,
        };
        let line = |line: Vec<Position>| line.into_iter().map(|it| self.place([it.lng, it.lat])).collect();
        let drawn = |Shape { ground, name, lines }| Drawn {
            ground,
            name,
            lines: lines.into_iter().map(line).collect(),
        };
        survey.shapes([-0.51, 0.51].map(corner), self.metres_per_pixel()).into_iter().map(drawn).collect()
    }

    fn scale_bar(&self) -> (i32, String) {
        let metres_per_pixel = self.metres_per_pixel();
        let round_lengths = (0..8).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
        let metres = round_lengths
            .take_while(|metres| f64::from(*metres) / metres_per_pixel < WIDTH / 4.0)
            .last()
            .unwrap_or(1);
        (
            (f64::from(metres) / metres_per_pixel).round() as i32,
            if metres < 1000 { format!("{metres} m") } else { format!("{} km", metres / 1000) },
        )
    }
}

impl Map {
    pub(super) fn has_moved_markers(&self) -> bool {
        self.markers.iter().any(|marker| marker.spot != (marker.x, marker.y))
    }

    /// `None` with fewer than `least_stops` stops to show.
    pub(super) fn new(
        stops: BTreeMap<usize, &Stop>,
        paths: Vec<(Mode, Vec<Point>)>,
        least_stops: usize,
        survey: &Survey<'_>,
    ) -> Option<Self> {
        let stops: Vec<_> = stops
            .into_iter()
            .filter_map(|(number, stop)| Some((number, stop, point(stop.coord.as_ref()?))))
            .collect();

        let points: Vec<Point> = stops
            .iter()
            .map(|(.., point)| *point)
            .chain(paths.iter().flat_map(|(_, path)| path.clone()))
            .collect();
        let projection = Projection::new(&points).filter(|_| stops.len() >= least_stops)?;

        let has_numbers = stops.len() <= MOST_MARKERS;
        let mut markers: Vec<Marker> = Vec::new();
        for (number, stop, point) in stops {
            let spot = projection.place(point).map(|it| it.round() as i32).into();
            let (x, y) = if has_numbers { free_place(spot, &markers) } else { spot };
            markers.push(Marker {
                x,
                y,
                spot,
                number,
                name: plain(&stop.name),
                is_bed: stop.is_accommodation(),
            });
        }
        let spots: Vec<Dot> = markers.iter().map(|it| [it.x.into(), it.y.into()]).collect();
        let foot = (0..36).map(|step| ([10.0 * f64::from(step), HEIGHT - 10.0], 14.0));
        let mut taken: Vec<(Dot, f64)> = spots.iter().map(|it| (*it, 17.0)).chain(foot).collect();
        let line = |(mode, path): (Mode, Vec<Point>)| {
            let dots: Vec<Dot> = path.into_iter().map(|point| projection.place(point)).collect();
            let steps = stepped(&dots);
            taken.extend(steps.iter().map(|it| (*it, 5.0)));
            let points: Vec<String> = thinned(&dots).iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
            Line { arrow: arrow(&steps), points: points.join(" "), mode }
        };
        let lines = paths.into_iter().map(line).collect();
        let backdrop = Backdrop::new(projection.shapes(survey), &spots, taken);
        survey.count(backdrop.bytes());
        Some(Self { lines, backdrop, markers, has_numbers, scale: projection.scale_bar() })
    }
}
