//! The streets, water and parks behind a map's stops, with some of their names.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use super::map::{HEIGHT, WIDTH};
use oitin_core::words::plain;
use oitin_core::world::scenery::Ground;

/// A point on the page.
pub(super) type Dot = [f64; 2];

/// Outlines are written in whole parts of a dot, this many to each.
pub(super) const FINENESS: f64 = 3.0;
/// A point that is nearer to the line between its neighbours adds nothing.
const UNSEEN: f64 = 0.35;
const MOST_NAMES: usize = 12;
/// Of the labels' font, on average.
const LETTER_WIDTH: f64 = 4.6;
/// Lines are tried for a label at points this far apart.
const STEP: f64 = 4.0;

/// A shape of the scenery, on the page.
pub(super) struct Drawn {
    pub ground: Ground,
    pub name: Option<String>,
    pub lines: Vec<Vec<Dot>>,
}

#[derive(Default)]
pub(super) struct Backdrop {
    /// The class of each path, and its outline.
    pub paths: Vec<(String, String)>,
    pub labels: Vec<Label>,
}

pub(super) struct Label {
    pub text: String,
    pub x: i32,
    pub y: i32,
    pub angle: i32,
}

pub(super) fn distance(a: Dot, b: Dot) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The sides of the frame that a point is beyond, one bit each.
fn beyond([x, y]: Dot, margin: f64) -> u8 {
    [x < -margin, x > WIDTH + margin, y < -margin, y > HEIGHT + margin]
        .into_iter()
        .fold(0, |all, it| 2 * all + u8::from(it))
}

/// Without the points that change nothing within the frame.
pub(super) fn thinned(line: &[Dot]) -> Vec<Dot> {
    let mut kept: Vec<Dot> = line.first().copied().into_iter().collect();
    for (dot, next) in line.iter().skip(1).zip(line.iter().skip(2)) {
        let last = kept[kept.len() - 1];
        let area = (next[0] - last[0]) * (dot[1] - last[1]) - (next[1] - last[1]) * (dot[0] - last[0]);
        let is_outside = [last, *dot, *next].into_iter().fold(!0, |all, it| all & beyond(it, STEP)) != 0;
        let is_straight =
            area.abs() < UNSEEN * distance(last, *next) && distance(last, *dot) < distance(last, *next);
        kept.extend((!is_outside && !is_straight).then_some(*dot));
    }
    kept.extend(line.last());
    kept
}

fn outline(lines: &[Vec<Dot>], path: &mut String) {
    for line in lines.iter().filter(|line| line.iter().fold(!0, |all, it| all & beyond(*it, STEP)) == 0) {
        let mut points: Vec<[i64; 2]> =
            thinned(line).into_iter().map(|dot| dot.map(|it| (it * FINENESS).round() as i64)).collect();
        points.dedup();
        for (number, pair) in points.windows(2).enumerate() {
            let start = if number == 0 { format!("M{} {}l", pair[0][0], pair[0][1]) } else { " ".to_owned() };
            _ = write!(path, "{start}{} {}", pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]);
        }
    }
}

/// Points at even steps along the part of a line that is in the frame.
pub(super) fn stepped(line: &[Dot]) -> Vec<Dot> {
    let (mut dots, mut ahead) = (Vec::new(), 0.0);
    for pair in line.windows(2).filter(|pair| beyond(pair[0], 0.0) & beyond(pair[1], 0.0) == 0) {
        let length = distance(pair[0], pair[1]);
        while ahead < length {
            dots.push([0, 1].map(|axis| pair[0][axis] + (pair[1][axis] - pair[0][axis]) * ahead / length));
            ahead += STEP;
        }
        ahead -= length;
    }
    dots.retain(|dot| beyond(*dot, -6.0) == 0);
    dots
}

fn is_inside([x, y]: Dot, rings: &[Vec<Dot>]) -> bool {
    let crosses = |side: &&[Dot]| {
        let ([x0, y0], [x1, y1]) = (side[0], side[1]);
        (y0 > y) != (y1 > y) && x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
    };
    rings.iter().flat_map(|ring| ring.windows(2)).filter(crosses).count() % 2 == 1
}

/// The straight runs of this many steps that a shape's name could stand on.
fn places(shape: &Drawn, steps: usize) -> Vec<Vec<Dot>> {
    if shape.ground.is_an_area() {
        let dots: Vec<Dot> = shape.lines.iter().flat_map(|ring| stepped(ring)).collect();
        let [x, y] = [0, 1].map(|axis| dots.iter().map(|dot| dot[axis]).sum::<f64>() / dots.len() as f64);
        let run: Vec<Dot> =
            (0..=steps).map(|step| [x + STEP * (step as f64 - steps as f64 / 2.0), y]).collect();
        let fits = [run[steps / 4], run[steps - steps / 4]].iter().all(|it| is_inside(*it, &shape.lines));
        return Vec::from_iter((fits && run.iter().all(|dot| beyond(*dot, -6.0) == 0)).then_some(run));
    }
    let is_straight =
        |run: &&[Dot]| (distance(run[0], run[steps]) / (STEP * steps as f64) - 1.0).abs() < 0.015;
    shape
        .lines
        .iter()
        .flat_map(|line| {
            stepped(line).windows(steps + 1).filter(is_straight).map(<[Dot]>::to_vec).collect::<Vec<_>>()
        })
        .collect()
}

impl Backdrop {
    /// No name covers any of `taken`, each with the room that it needs. Those near the `stops` come first.
    pub fn new(mut shapes: Vec<Drawn>, stops: &[Dot], mut taken: Vec<(Dot, f64)>) -> Self {
        shapes.sort_by_key(|shape| shape.ground);
        let mut paths: BTreeMap<(Ground, usize), String> = BTreeMap::new();
        for (number, shape) in shapes.iter().enumerate() {
            // Within one path, two parks that overlap would cancel out.
            outline(
                &shape.lines,
                paths.entry((shape.ground, if shape.ground.is_an_area() { number } else { 0 })).or_default(),
            );
        }
        let to_a_stop =
            |run: &[Dot]| stops.iter().map(|it| distance(*it, run[run.len() / 2])).fold(f64::MAX, f64::min);
        let mut candidates: Vec<(f64, String, Vec<Dot>)> = Vec::new();
        for (shape, name) in shapes
            .iter()
            .filter(|it| it.ground != Ground::Rail)
            .filter_map(|it| Some((it, plain(it.name.as_ref()?))))
        {
            let steps = (unicode_width::UnicodeWidthStr::width(&*name) as f64 * LETTER_WIDTH / STEP)
                .ceil()
                .max(2.0) as usize;
            let handicap = if matches!(shape.ground, Ground::Street | Ground::Path) { 40.0 } else { 0.0 };
            candidates.extend(
                places(shape, steps).into_iter().map(|run| (to_a_stop(&run) + handicap, name.clone(), run)),
            );
        }
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut labels, mut named) = (Vec::new(), HashSet::new());
        for (_, text, run) in candidates {
            let is_free =
                || taken.iter().all(|(other, room)| run.iter().all(|dot| distance(*dot, *other) >= *room));
            if labels.len() < MOST_NAMES && !named.contains(&text) && is_free() {
                let (first, last) = (run[0], run[run.len() - 1]);
                let angle = ((last[1] - first[1]) / (last[0] - first[0])).atan().to_degrees().round() as i32;
                let [x, y] = [0, 1].map(|axis| first[axis].midpoint(last[axis]).round() as i32);
                taken.extend(run.into_iter().map(|dot| (dot, 13.0)));
                named.insert(text.clone());
                labels.push(Label { text, x, y, angle });
            }
        }
        let class = |ground: Ground| format!("{ground:?}").to_lowercase();
        let paths = paths
            .into_iter()
            .filter(|(_, path)| !path.is_empty())
            .map(|((ground, _), path)| (class(ground), path.replace(" -", "-")));
        Self { paths: paths.collect(), labels }
    }

    pub fn bytes(&self) -> usize {
        self.paths.iter().map(|(_, path)| path.len()).sum()
    }
}
