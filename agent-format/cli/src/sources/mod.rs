//! Where the engine's needs are answered: an extract on disk, or a server.

mod extract;
mod pbf;
mod server;
mod streets;

use anyhow::{Context, Result};
use oitin_engine::{Answer, Change, Engine, Need, Outcome, Refusal};

use crate::args::Sources;
use server::Server;

/// Applies a change, and finds out whatever it needs. The outer error is that of a source.
pub fn apply(engine: &mut Engine, change: &Change, sources: &Sources) -> Result<Result<Outcome, Refusal>> {
    let maps = sources.maps.paths();
    engine.sources = oitin_engine::Sources {
        map: !maps.is_empty(),
        geocoder: sources.geocoder.is_some(),
        router: sources.router.is_some(),
    };
    let refresh = matches!(change, Change::Locate(options) if options.refresh);
    let server = |url: &Option<_>| url.as_ref().map(|url| Server::new(url, sources, refresh));
    let (mut geocoder, mut router) = (server(&sources.geocoder), server(&sources.router));
    let mut has_asked = false;
    loop {
        let result = engine.apply(change);
        if !matches!(result, Err(Refusal::Waiting)) {
            // A broken map is an error even for a trip that happens to need none of its ways.
            if matches!(change, Change::Arrange(_)) && !has_asked {
                streets::measure(&maps, &[])?;
            }
            return Ok(result);
        }
        let answer = match engine.needs().first().context("the change waits for nothing")? {
            Need::Places(search) => Answer::Places(extract::read(&maps, search)?),
            Need::Ways(journeys) => Answer::Ways(streets::measure(&maps, journeys)?),
            Need::Geocoder(requests) => {
                Answer::Replies(geocoder.as_mut().context("no geocoder")?.ask(requests)?)
            }
            Need::Router(requests) => Answer::Replies(router.as_mut().context("no router")?.ask(requests)?),
        };
        engine.supply(answer);
        has_asked = true;
    }
}
