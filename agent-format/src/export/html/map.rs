//! A sketch map: numbered stops and the legs between them, to scale, with no background to fetch.

use std::collections::{BTreeMap, HashMap};

use crate::export::agenda::plain;
use crate::export::geo::{Point, great_circle, point};
use crate::model::{Coord, Mode, Stop};

pub(super) const WIDTH: f64 = 360.0;
pub(super) const HEIGHT: f64 = 250.0;
const PADDING: f64 = 34.0;
/// Markers closer than this would overlap, and become one.
const MARKER_SPACING: f64 = 24.0;
const KM_PER_DEGREE: f64 = 111.2;
/// About 500 m, so that a lone stop is not drawn at an endless scale.
const LEAST_EXTENT: f64 = 0.005;

pub(super) struct Map {
    pub(super) markers: Vec<Marker>,
    pub(super) lines: Vec<Line>,
    /// The scale bar's length on the page, and the distance that it stands for.
    pub(super) scale: (i32, String),
}

pub(super) struct Marker {
    pub(super) x: i32,
    pub(super) y: i32,
    /// Each stop that it stands for, with its number.
    pub(super) stops: Vec<(usize, String)>,
}

pub(super) struct Line {
    pub(super) points: String,
    pub(super) mode: Mode,
}

impl Marker {
    /// `3`, or `3+` for a marker that stands for several stops.
    pub(super) fn label(&self) -> String {
        format!("{}{}", self.stops[0].0, if self.stops.len() > 1 { "+" } else { "" })
    }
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

    fn place(&self, [lng, lat]: Point) -> (i32, i32) {
        let x =
            ((lng - self.west).rem_euclid(360.0) - self.middle[0]) * self.squeeze * self.pixels_per_degree;
        (
            (WIDTH / 2.0 + x).round() as i32,
            (HEIGHT / 2.0 - (lat - self.middle[1]) * self.pixels_per_degree).round() as i32,
        )
    }

    fn scale_bar(&self) -> (i32, String) {
        let metres_per_pixel = 1000.0 * KM_PER_DEGREE / self.pixels_per_degree;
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
    pub(super) fn legend(&self) -> BTreeMap<usize, &str> {
        self.markers
            .iter()
            .flat_map(|marker| &marker.stops)
            .map(|(number, name)| (*number, name.as_str()))
            .collect()
    }

    /// `None` with fewer than `least_stops` stops to show.
    pub(super) fn new(
        stops: BTreeMap<usize, &Stop>,
        legs: Vec<(Mode, [&Coord; 2])>,
        least_stops: usize,
    ) -> Option<Self> {
        let stops: Vec<_> = stops
            .into_iter()
            .filter_map(|(number, stop)| Some((number, stop, point(stop.coord.as_ref()?))))
            .collect();
        let paths: Vec<_> = legs.into_iter().map(|(mode, ends)| (mode, great_circle(ends))).collect();
        let points: Vec<Point> = stops
            .iter()
            .map(|(.., point)| *point)
            .chain(paths.iter().flat_map(|(_, path)| path.clone()))
            .collect();
        let projection = Projection::new(&points).filter(|_| stops.len() >= least_stops)?;

        let mut markers: Vec<Marker> = Vec::new();
        // A leg ends at its stop's marker, wherever that was merged to.
        let mut moved = HashMap::new();
        for (number, stop, point) in stops {
            let (x, y) = projection.place(point);
            let near = markers
                .iter()
                .position(|marker| f64::from(marker.x - x).hypot(f64::from(marker.y - y)) < MARKER_SPACING);
            let index = near.unwrap_or_else(|| {
                markers.push(Marker { x, y, stops: Vec::new() });
                markers.len() - 1
            });
            markers[index].stops.push((number, plain(&stop.name)));
            moved.insert((x, y), (markers[index].x, markers[index].y));
        }
        let line = |(mode, path): (Mode, Vec<Point>)| {
            let points = path
                .into_iter()
                .map(|point| projection.place(point))
                .map(|place| moved.get(&place).copied().unwrap_or(place));
            Line { points: points.map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" "), mode }
        };
        Some(Self { lines: paths.into_iter().map(line).collect(), markers, scale: projection.scale_bar() })
    }
}
