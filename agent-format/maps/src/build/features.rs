//! Which objects an index keeps, with which tags, and in what shape.

use std::sync::LazyLock;

use geo::{LineString, Simplify};
use oitin_engine::locate::index as places;
use oitin_streets::{Barrier, Spot, Square, Street, spot};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::table::Table;
use crate::feature::Feature;
use crate::format::{Bounds, Layer};
use crate::lines::joined;
use crate::scenery::ground;

/// Scenery may be out by this part of its size, or by these steps of a tenth of a metre, but no more than the last.
const ROUGHNESS: (f64, f64, f64) = (0.005, 25.0, 150.0);
/// Its points are on a grid of about a metre, which packs well.
const GRID: i32 = 8;

static STREET_KEYS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| oitin_streets::KEYS.split(' ').chain(["type"]).collect());

type Tag<'t> = (&'t str, &'t str);

#[derive(Serialize, Deserialize)]
pub(super) struct Member<'t> {
    pub is_a_way: bool,
    pub id: i64,
    pub role: &'t str,
}

/// An object that waits until every node and way is known.
#[derive(Serialize, Deserialize)]
pub(super) struct Object<'t> {
    /// 0 for a node, 1 for a way and 2 for a relation.
    kind: u8,
    id: i64,
    /// Each layer that it is in, with its tags there.
    #[serde(borrow)]
    uses: Vec<(Layer, Vec<Tag<'t>>)>,
    members: Vec<Member<'t>>,
}

impl<'t> Object<'t> {
    pub fn new(kind: u8, id: i64, tags: &[Tag<'t>], members: Vec<Member<'t>>) -> Option<Self> {
        if tags.is_empty() {
            return None;
        }
        let tag = |key: &str| tags.iter().find(|(own, _)| *own == key).map_or("", |(_, value)| *value);
        let only = |is_kept: &dyn Fn(&str) -> bool| {
            let mut kept: Vec<Tag<'t>> = tags.iter().copied().filter(|(key, _)| is_kept(key)).collect();
            kept.sort_unstable();
            kept
        };
        let of_a_street = || only(&|key| STREET_KEYS.contains(key));
        let mut uses = Vec::new();
        if places::is_a_place(tags) {
            uses.push((
                if places::is_a_city_or_more(tags) { Layer::Cities } else { Layer::Places },
                only(&places::is_read),
            ));
        }
        let is_an_area = kind == 2 && tag("type") == "multipolygon";
        uses.extend(match kind {
            0 => Barrier::new(tags).map(|_| {
                (
                    Layer::MainRoads,
                    only(&|key| STREET_KEYS.contains(key) && !matches!(key, "highway" | "name")),
                )
            }),
            1 => Street::new(tags)
                .map(|it| (if it.is_a_main_road { Layer::MainRoads } else { Layer::Streets }, of_a_street())),
            _ if is_an_area && !tag("highway").is_empty() => {
                Some((Layer::Streets, [&[("area", "yes")][..], &of_a_street()].concat()))
                    .filter(|(_, tags)| Square::is_one(tags))
            }
            _ => (tag("type") == "restriction").then(|| (Layer::MainRoads, of_a_street())),
        });
        if (kind == 1 || is_an_area) && ground(tag).is_some() {
            uses.push((
                Layer::Scenery,
                only(&|key| {
                    matches!(key, "natural" | "waterway" | "landuse" | "leisure" | "railway" | "name")
                }),
            ));
        }
        (!uses.is_empty()).then_some(Self { kind, id, uses, members })
    }
}

pub(super) struct Geometry {
    pub nodes: Table,
    pub ways: Table,
    pub refs: Vec<Vec<u8>>,
}

impl Geometry {
    fn node(&self, id: i64) -> Option<Spot> {
        let [lat, lng] = self.nodes.get(id)?.map(|part| (f64::from(part) / 10.0).round() as i32);
        (lat.abs() <= 90_000_000 && lng.abs() <= 180_000_000).then_some([lat, lng])
    }

    /// A way is cut where the extract lacks one of its nodes.
    fn way(&self, id: i64) -> Vec<Vec<Spot>> {
        let bytes =
            self.ways.get(id).and_then(|[block, at]| self.refs.get(block as usize)?.get(at as usize..));
        let steps: Vec<i64> = bytes.and_then(|bytes| postcard::from_bytes(bytes).ok()).unwrap_or_default();
        let (mut runs, mut id) = (vec![Vec::with_capacity(steps.len())], 0_i64);
        for step in steps {
            id = id.wrapping_add(step);
            match (self.node(id), runs.last_mut()) {
                (Some(spot), Some(run)) => run.extend((run.last() != Some(&spot)).then_some(spot)),
                _ => runs.push(Vec::new()),
            }
        }
        runs.retain(|run| !run.is_empty());
        runs
    }

    fn lines(&self, is_a_way: bool, id: i64) -> Vec<Vec<Spot>> {
        if is_a_way { self.way(id) } else { self.node(id).map(|spot| vec![spot]).into_iter().collect() }
    }

    fn of_members(&self, object: &Object<'_>, is_wanted: impl Fn(&str) -> bool) -> Vec<Vec<Spot>> {
        object
            .members
            .iter()
            .filter(|it| is_wanted(it.role))
            .flat_map(|it| self.lines(it.is_a_way, it.id))
            .collect()
    }

    /// A turn from the last point before its junction to the first after it.
    fn course(&self, object: &Object<'_>) -> Option<Vec<Spot>> {
        let [from, via, to] = ["from", "via", "to"].map(|role| self.of_members(object, |own| own == role));
        let via = if via.first()?.len() == 1 { via } else { joined(via, true) }.pop()?;
        let beside = |runs: &[Vec<Spot>], tip: &Spot| {
            let sides = runs.iter().flat_map(|run| {
                [run.first_chunk().copied(), run.last_chunk().map(|[beside, tip]| [*tip, *beside])]
            });
            sides.flatten().find(|side| side[0] == *tip).map(|side| side[1])
        };
        let through = |via: Vec<Spot>| {
            Some([vec![beside(&from, via.first()?)?], via.clone(), vec![beside(&to, via.last()?)?]].concat())
        };
        through(via.clone()).or_else(|| through(via.into_iter().rev().collect()))
    }

    pub fn features<'t>(&self, object: &Object<'t>) -> Vec<(Layer, Feature<'t>)> {
        let lines = if object.kind == 2 {
            self.of_members(object, |_| true)
        } else {
            self.lines(object.kind == 1, object.id)
        };
        let whole = || {
            if object.kind == 2 {
                joined(lines.clone(), true)
            } else {
                lines.iter().filter(|it| it.len() > 1).cloned().collect()
            }
        };
        let feature = |(layer, tags): &(Layer, Vec<Tag<'t>>)| {
            let mut feature = Feature { object: None, tags: tags.clone(), lines: Vec::new() };
            feature.lines = match (layer, object.kind) {
                (Layer::Cities | Layer::Places, kind) => {
                    let points: Vec<(f64, f64)> =
                        lines.iter().flatten().map(|it| oitin_streets::point(*it).into()).collect();
                    let extent = places::extent(&points, kind == 1 && !feature.tag("highway").is_empty())?;
                    feature.object = Some((kind, object.id, (extent.km * 1000.0).round() as u32));
                    vec![vec![spot([extent.middle.lat, extent.middle.lng])]]
                }
                (Layer::Scenery, _) => roughly(whole(), feature.tag("natural") == "coastline"),
                (_, 0) => lines.clone(),
                (Layer::MainRoads, 2) => vec![self.course(object)?],
                _ => whole(),
            };
            (!feature.lines.is_empty()).then_some((*layer, feature))
        };
        object.uses.iter().filter_map(feature).collect()
    }
}

fn roughly(lines: Vec<Vec<Spot>>, is_a_shore: bool) -> Vec<Vec<Spot>> {
    let (share, least, most) = ROUGHNESS;
    let tolerance = if is_a_shore {
        least
    } else {
        (share * f64::from(Bounds::of(lines.iter().flatten()).size())).clamp(least, most)
    };
    let simplified = |line: Vec<Spot>| {
        let line =
            LineString::from_iter(line.into_iter().map(|spot| spot.map(f64::from))).simplify(tolerance);
        line.coords().map(|it| [it.x, it.y].map(|part| part as i32 / GRID * GRID)).collect()
    };
    lines.into_iter().map(simplified).collect()
}
