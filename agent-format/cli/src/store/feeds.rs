//! The Mobility Database's catalogue of timetables, and those that serve a trip. It is searched here, so no place is sent.

use anyhow::{Context, Result};
use oitin_engine::locate::destinations::Destination;
use oitin_maps::Label;
use serde::Deserialize;

use super::download::{self, Consent};
use super::{Kept, Store, regions};
use crate::console::notice;

const CATALOGUE: &str = "https://files.mobilitydatabase.org/feeds_v2.csv";
/// For each place, from the smallest area up.
const MOST_OFFERED: usize = 3;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Feed {
    id: String,
    data_type: String,
    provider: String,
    status: String,
    #[serde(rename = "urls.latest")]
    copy: String,
    #[serde(rename = "urls.direct_download")]
    original: String,
    #[serde(rename = "urls.license")]
    licence: String,
    #[serde(rename = "urls.authentication_type")]
    key: String,
    #[serde(rename = "location.bounding_box.minimum_latitude")]
    south: Option<f64>,
    #[serde(rename = "location.bounding_box.maximum_latitude")]
    north: Option<f64>,
    #[serde(rename = "location.bounding_box.minimum_longitude")]
    west: Option<f64>,
    #[serde(rename = "location.bounding_box.maximum_longitude")]
    east: Option<f64>,
}

impl Feed {
    fn is_open(&self) -> bool {
        self.data_type == "gtfs"
            && matches!(&*self.status, "" | "active")
            && matches!(&*self.key, "" | "0")
            && !self.url().is_empty()
    }

    fn url(&self) -> &str {
        if self.copy.is_empty() { &self.original } else { &self.copy }
    }

    /// The size of its box, if that holds the place.
    fn area_around(&self, place: &Destination) -> Option<f64> {
        let (lats, lngs, middle) = (self.south?..=self.north?, self.west?..=self.east?, place.disc.middle);
        (lats.contains(&middle.lat) && lngs.contains(&middle.lng))
            .then(|| (lats.end() - lats.start()) * (lngs.end() - lngs.start()))
    }
}

fn around<'f>(feeds: &'f [Feed], places: &[Destination]) -> Vec<&'f Feed> {
    let mut chosen: Vec<&Feed> = Vec::new();
    for place in places {
        let mut near: Vec<_> =
            feeds.iter().filter_map(|feed| Some((feed.area_around(place)?, feed))).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, feed) in near.into_iter().take(MOST_OFFERED) {
            chosen.extend(chosen.iter().all(|it| it.url() != feed.url()).then_some(feed));
        }
    }
    chosen
}

/// Offers the timetables, and gives those that were kept. One that fails does not stop the others.
pub fn fetch_feeds(store: &Store, places: &[Destination], consent: Consent) -> Result<Vec<Kept>> {
    let (url, names) = (download::address("OITIN_FEEDS_INDEX", CATALOGUE)?, regions::named(places));
    let question =
        format!("Look for some at {}? They learn only which you take.", url.host_str().unwrap_or_default());
    if !consent.covers(&format!("There are no timetables of {names} here."), &question, false)? {
        return Ok(Vec::new());
    }
    let catalogue = download::catalogue(&url)?;
    let feeds: Vec<Feed> =
        csv::Reader::from_reader(&catalogue[..]).deserialize().flatten().filter(Feed::is_open).collect();
    feeds.first().with_context(|| format!("{url} is no catalogue of feeds"))?;
    let (chosen, locked, mut added) = (around(&feeds, places), store.lock()?, Vec::new());
    if chosen.is_empty() {
        notice(&names, "the catalogue has no open timetable there");
    }
    let sources: Vec<String> =
        store.list()?.into_iter().filter_map(|it| Some(it.index.ok()?.about.label.source)).collect();
    for feed in chosen.into_iter().filter(|it| !sources.iter().any(|source| source == it.url())) {
        let licence = Some(feed.licence.clone()).filter(|it| !it.is_empty());
        let title = format!(
            "{}, under {}",
            feed.provider,
            licence.as_deref().unwrap_or("terms that the catalogue does not give")
        );
        let name = if feed.provider.is_empty() { &feed.id } else { &feed.provider };
        match locked.offer(
            &title,
            Label { licence, ..super::label(name, feed.url().to_owned()) },
            true,
            consent,
        ) {
            Ok(kept) => added.extend(kept),
            Err(error) => notice(name, format!("{error:#}")),
        }
    }
    Ok(added)
}
