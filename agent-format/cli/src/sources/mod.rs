//! Where the engine's needs are answered: the maps on this machine, or a server.

pub mod http;
mod server;

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use oitin_engine::{Answer, Change, Engine, Need, Outcome, Refusal};
use oitin_maps::{Index, MapSet};

use crate::args::Sources;
use crate::store;
use server::Server;

/// The maps and timetables that were named, or the stored ones if no source was.
pub fn maps(sources: &Sources) -> Result<MapSet> {
    let map =
        |path: &Path| open(path, false).with_context(|| format!("cannot read the map {}", path.display()));
    let feed = |path: &PathBuf| {
        open(path, true).with_context(|| format!("cannot read the timetable {}", path.display()))
    };
    let maps = match sources.has_any() {
        true => MapSet::given(sources.maps.paths().into_iter().map(map).collect::<Result<_>>()?),
        false => store::stored_maps()?,
    };
    let feeds = sources.timetables.timetable.iter().map(feed).collect::<Result<Vec<_>>>()?;
    Ok(if feeds.is_empty() { maps } else { maps.with_feeds(feeds) })
}

/// An index as it is, or an extract or a feed as an index that is not kept.
fn open(path: &Path, is_a_feed: bool) -> Result<Index> {
    let (mut file, mut start) = (File::open(path)?, Vec::new());
    file.by_ref().take(16).read_to_end(&mut start)?;
    file.rewind()?;
    if oitin_maps::is_an_index(&start) {
        return Index::open(BufReader::new(file));
    }
    let mut index = Vec::new();
    store::index(file, store::label_of(path), is_a_feed, &mut index)?;
    Index::open(Cursor::new(index))
}

/// Applies a change, and finds out whatever it needs. The outer error is that of a source.
pub fn apply(
    engine: &mut Engine,
    change: &Change,
    sources: &Sources,
    maps: &MapSet,
) -> Result<Result<Outcome, Refusal>> {
    (engine.sources.geocoder, engine.sources.router) = (sources.geocoder.is_some(), sources.router.is_some());
    let refresh = matches!(change, Change::Locate(options) if options.refresh);
    let server = |url: &Option<_>| url.as_ref().map(|url| Server::new(url, sources, refresh));
    let (mut geocoder, mut router) = (server(&sources.geocoder), server(&sources.router));
    maps.apply(engine, change, |need| match (need, &mut geocoder, &mut router) {
        (Need::Geocoder(requests), Some(server), _) | (Need::Router(requests), _, Some(server)) => {
            server.ask(requests).map(Answer::Replies)
        }
        _ => bail!("there is no server to ask"),
    })
}
