//! Geofabrik's catalogue of regions, and the smallest that hold a trip. It is searched here, so no place is sent.

use anyhow::{Context, Result};
use geo::{Area, Contains, LineString, MultiPolygon, Point, Polygon};
use oitin_core::diagnostic::wording::listed;
use oitin_core::place_names::words::spellings;
use oitin_engine::locate::destinations::Destination;
use serde::Deserialize;
use serde_json::Value;

use super::download::{self, Consent};
use super::{Kept, Store};
use crate::console::notice;

const CATALOGUE: &str = "https://download.geofabrik.de/index-v1.json";
/// Enough to know the trip by.
const MOST_NAMED: usize = 5;

struct Region {
    id: String,
    name: String,
    parent: Option<String>,
    url: String,
    shape: MultiPolygon,
}

#[derive(Deserialize)]
#[serde(tag = "type", content = "coordinates")]
enum Shape {
    Polygon(Vec<Vec<[f64; 2]>>),
    MultiPolygon(Vec<Vec<Vec<[f64; 2]>>>),
}

/// What a map is wanted of.
pub enum Wanted {
    Trip(Vec<Destination>),
    /// A region of the catalogue, or else a town.
    Named(String),
}

fn read(json: &[u8]) -> Result<Vec<Region>> {
    let polygon = |rings: Vec<Vec<[f64; 2]>>| {
        let mut rings = rings.into_iter().map(LineString::from);
        Some(Polygon::new(rings.next()?, rings.collect()))
    };
    let region = |feature: &Value| {
        let text = |path: &str| Some(feature["properties"].pointer(path)?.as_str()?.to_owned());
        let shape = match Shape::deserialize(&feature["geometry"]).ok()? {
            Shape::Polygon(rings) => polygon(rings).into_iter().collect(),
            Shape::MultiPolygon(all) => all.into_iter().filter_map(polygon).collect(),
        };
        Some(Region {
            id: text("/id")?,
            name: text("/name")?,
            parent: text("/parent"),
            url: text("/urls/pbf")?,
            shape,
        })
    };
    let catalogue: Value = serde_json::from_slice(json)?;
    Ok(catalogue["features"].as_array().context("it has no features")?.iter().filter_map(region).collect())
}

/// The smallest region around each place. A continent is never offered for one that lies between its countries.
fn around<'r>(regions: &'r [Region], places: &[Destination]) -> Vec<&'r Region> {
    let mut chosen: Vec<&Region> = Vec::new();
    let is_a_continent = |it: &Region| {
        it.parent.is_none() && regions.iter().any(|other| other.parent.as_ref() == Some(&it.id))
    };
    for place in places {
        let holds = |region: &&Region| {
            region.shape.contains(&Point::new(place.disc.middle.lng, place.disc.middle.lat))
        };
        let smallest = regions
            .iter()
            .filter(holds)
            .min_by(|a, b| a.shape.unsigned_area().total_cmp(&b.shape.unsigned_area()));
        match smallest.filter(|it| !is_a_continent(it)) {
            Some(region) => chosen.extend((!chosen.iter().any(holds)).then_some(region)),
            None => notice(&place.name, "the catalogue has no region around it"),
        }
    }
    chosen
}

/// `Rome and Milan`.
pub(super) fn named(places: &[Destination]) -> String {
    let mut names: Vec<&str> = Vec::new();
    places.iter().for_each(|it| names.extend((!names.contains(&&*it.name)).then_some(&*it.name)));
    // Places that have no town's name are known by their first.
    let most = if names.iter().all(|it| it.starts_with("the area of")) { 2 } else { MOST_NAMED };
    if names.len() > most {
        names.splice(most - 1.., ["other places"]);
    }
    listed(names, "and")
}

impl Wanted {
    fn lack(&self) -> String {
        let Self::Trip(places) = self else { return "Maps come from Geofabrik.".to_owned() };
        format!("This trip is in {}, and there is no map of that here.", named(places))
    }

    fn among<'r>(&self, regions: &'r [Region]) -> Result<Vec<&'r Region>> {
        match self {
            Self::Trip(places) => Ok(around(regions, places)),
            Self::Named(name) => {
                let is_called =
                    |it: &&Region| [&it.id, &it.name].iter().any(|own| spellings(own) == spellings(name));
                let named: Vec<&Region> = regions.iter().filter(is_called).collect();
                if let [only] = named[..] {
                    return Ok(vec![only]);
                }
                let unknown = || {
                    format!(
                        "no file, region or single town is called {name:?}; add its country, as in \"Porto, Portugal\""
                    )
                };
                Ok(around(regions, &[Destination::town(name).with_context(unknown)?]))
            }
        }
    }
}

/// Offers the maps, and gives those that were kept.
pub fn fetch(store: &Store, wanted: &Wanted, consent: Consent) -> Result<Vec<Kept>> {
    let url = download::address("OITIN_MAPS_INDEX", CATALOGUE)?;
    let question =
        format!("Look for one at {}? They learn only the region.", url.host_str().unwrap_or_default());
    if !consent.covers(&wanted.lack(), &question, false)? {
        return Ok(Vec::new());
    }
    let regions =
        read(&download::catalogue(&url)?).with_context(|| format!("{url} is no catalogue of regions"))?;
    let (chosen, locked, mut added) = (wanted.among(&regions)?, store.lock()?, Vec::new());
    for region in chosen {
        // Another run may have fetched it while this one waited.
        let is_it = |kept: &Kept| {
            kept.index.as_ref().is_ok_and(|it| it.about.label.source == region.url && it.check().is_ok())
        };
        if let Some(kept) = store.list()?.into_iter().find(is_it) {
            added.push(kept);
            continue;
        }
        let parent = regions.iter().find(|it| Some(&it.id) == region.parent.as_ref() && it.parent.is_some());
        let title = parent.map_or(region.name.clone(), |parent| format!("{}, {}", region.name, parent.name));
        added.extend(locked.offer(&title, super::label(&region.id, region.url.clone()), false, consent)?);
    }
    Ok(added)
}
