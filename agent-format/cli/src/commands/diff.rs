//! `diff`.

use anyhow::Result;
use oitin_engine::model::Itinerary;

use super::load::{read_with, tell};
use crate::args::{Diff, OutputFormat};
use crate::console::{Status, Stream};
use crate::files::Input;

pub fn run(args: &Diff) -> Result<Status> {
    let mut trips = Vec::new();
    for input in [&args.old, &args.new].map(|path| Input(path.clone())) {
        // Git gives an empty file for a trip that was added or removed.
        let read = |text: &str| {
            (!text.is_empty()).then(|| oitin_engine::parse(text, &args.source.options(&input))).transpose()
        };
        let Some((_, parsed)) = read_with(&input, read)? else { return Ok(Status::Failed) };
        parsed.iter().for_each(|parsed| tell(&input.name(), &parsed.notices));
        trips.push(parsed.map_or_else(Itinerary::default, |parsed| parsed.itinerary));
    }
    let difference = oitin_engine::change::diff(&trips[0], &trips[1], args.audience);
    Stream::Out.write(if args.format == OutputFormat::Json {
        difference.to_json()
    } else {
        difference.to_string()
    })?;
    Ok(if difference.is_empty() { Status::Fine } else { Status::BadInput })
}
