//! The places that a trip names, and those that a query asks for.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail, ensure};
use oitin_core::diagnostic::wording::{listed, quoted};
use oitin_core::world::{Disc, Position};
use oitin_engine::locate::destinations::Destination;
use oitin_engine::locate::find::{Found, Query};
use oitin_engine::locate::{Place, Search};

use crate::feature::Feature;
use crate::format::{Bounds, Layer, position};
use crate::{Index, MapSet};

/// Nothing farther is near.
const FARTHEST_KM: f64 = 50.0;
const REACH_OF_A_CITY_KM: f64 = 20.0;
/// Places of one name that are farther apart are not one point to search from.
const ONE_POINT_KM: f64 = 1.0;

fn place(feature: &Feature<'_>) -> Option<Place> {
    let extent = Disc {
        middle: position(*feature.lines.first()?.first()?),
        km: f64::from(feature.object?.2) / 1000.0,
    };
    let tags = feature.tags.iter().map(|(key, value)| ((*key).to_owned(), (*value).to_owned())).collect();
    Some(Place::within(feature.id()?, tags, extent))
}

impl MapSet {
    /// It looks around the trip first, and then everywhere for what that did not find. So a larger map takes no longer.
    pub(crate) fn places(&self, search: &Search) -> Result<Vec<Place>> {
        let (wants, mut places, mut read) = (search.wants(), BTreeMap::new(), HashSet::new());
        for near in [Some(search.positions()), None] {
            let lookups = search.lookups(near.is_none().then(|| places.values().cloned().collect()));
            for (number, index) in self.indices().enumerate() {
                let all = &index.contents()?.directory.blocks;
                let mut blocks = index.look_up(&lookups, near.as_deref())?;
                blocks.retain(|block| read.insert((number, *block)));
                let around: Vec<Bounds> =
                    blocks.iter().map(|it| all[*it].bounds.widened(REACH_OF_A_CITY_KM)).collect();
                let is_around = |it: &Feature<'_>| {
                    it.tag("place") != "city" || around.iter().any(|around| around.touch(it.bounds()))
                };
                let wanted =
                    |it: Feature<'_>| Some((it.id().filter(|id| wants(*id, &it.tags))?, place(&it)?));
                let cities =
                    index.blocks_where(|block| block.layer == Layer::Cities && !blocks.is_empty())?;
                let cities = index.features(&cities, |it| is_around(&it).then(|| wanted(it))?)?;
                // An object that two maps have is taken from the first.
                for (id, place) in index.features(&blocks, wanted)?.into_iter().chain(cities) {
                    places.entry(id).or_insert(place);
                }
            }
        }
        Ok(places.into_values().collect())
    }

    /// `near` is a position such as `60.17,24.94`, a town, or a place on a map.
    pub fn find(&self, mut query: Query, near: Option<&str>) -> Result<Found> {
        ensure!(!self.is_empty(), "there is no map to look in; `oitin maps add` keeps one");
        query.near = near.map(|near| self.point(near)).transpose()?;
        ensure!(
            query.near.is_some() || !query.lookups().is_empty(),
            "say where to look for that: near a town, a place or a position"
        );
        Ok(query.choose(&self.fitting(&query)?))
    }

    /// Blocks are read from the nearest outwards, until the next could hold nothing better.
    fn fitting(&self, query: &Query) -> Result<Vec<Place>> {
        let lookups = query.lookups();
        let mut blocks: Vec<(f64, &Index, usize)> = Vec::new();
        for index in self
            .indices()
            .filter(|it| query.near.is_none_or(|near| it.about.bounds.km_from(near) <= FARTHEST_KM))
        {
            let numbers = if lookups.is_empty() {
                index.blocks_where(|it| it.layer <= Layer::Places)?
            } else {
                index.look_up(&lookups, None)?
            };
            let all = &index.contents()?.directory.blocks;
            blocks.extend(
                numbers
                    .into_iter()
                    .map(|it| (query.near.map_or(0.0, |near| all[it].bounds.km_from(near)), index, it)),
            );
        }
        blocks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut places, mut reach) = (Vec::new(), FARTHEST_KM);
        for (km, index, block) in blocks {
            if km > reach {
                break;
            }
            places.extend(index.features(&[block], |feature| {
                let is_near = query.near.is_none_or(|near| feature.bounds().km_from(near) <= reach);
                (is_near && query.may_want(&feature.tags))
                    .then(|| place(&feature))
                    .flatten()
                    .filter(|it| query.fits(it))
            })?);
            let last =
                query.near.and_then(|_| query.choose(&places).places.get(query.limit.checked_sub(1)?)?.km);
            reach = last.map_or(reach, |km| km + 0.01);
        }
        Ok(places)
    }

    fn point(&self, near: &str) -> Result<Position> {
        if let Some((Ok(lat), Ok(lng))) =
            near.split_once(',').map(|(lat, lng)| (lat.trim().parse::<f64>(), lng.trim().parse::<f64>()))
        {
            ensure!(lat.abs() <= 90.0 && lng.abs() <= 180.0, "{} is no latitude and longitude", quoted(near));
            return Ok(Position { lat, lng });
        }
        let town = Destination::town(near).map(|it| it.disc.middle);
        if let Some(town) = town.filter(|town| self.covers(*town).unwrap_or(true)) {
            return Ok(town);
        }
        let query = Query::new(near);
        let mut places = if query.lookups().is_empty() { Vec::new() } else { self.fitting(&query)? };
        // "Paris" does not mean a shop that has it in its name.
        if town.is_some() || places.iter().any(|it| query.names(it)) {
            places.retain(|it| query.names(it));
        }
        let hits = query.choose(&places).places;
        let points: Vec<Position> =
            hits.iter().map(|it| Position { lat: it.place.lat, lng: it.place.lng }).collect();
        match points.first() {
            None if town.is_some() => {
                bail!("there is no map of {}; `oitin maps add` keeps one", quoted(near))
            }
            None => bail!("no map has a place called {}", quoted(near)),
            Some(first) if points.iter().all(|it| it.km_to(*first) <= ONE_POINT_KM) => Ok(*first),
            Some(_) => {
                let each = hits
                    .iter()
                    .take(5)
                    .map(|it| format!("{},{} for {}", it.place.lat, it.place.lng, it.place));
                bail!("several places are called {}; give {}", quoted(near), listed(each, "or"))
            }
        }
    }
}
