//! Making an index from an extract, in one pass over it and on every core.

mod features;
mod pack;
mod pbf;
mod table;

use std::io::{Read, Seek, Write};

use anyhow::Result;
use rayon::prelude::*;

use crate::format::{About, Bounds, Label, VERSION};
use features::{Geometry, Object};
use pack::Records;

const LICENCE: &str = "ODbL 1.0, © OpenStreetMap contributors";

/// Reads an `.osm.pbf`, and writes its index. `progress` is told how many of the extract's bytes have been read.
///
/// An error in writing is an [`std::io::Error`], and no other is.
pub fn build(
    extract: impl Read + Seek + Send,
    mut label: Label,
    index: impl Write,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<About> {
    let pbf::Extract { nodes, ways, refs, objects, bounds, date } =
        pbf::read(extract, progress).map_err(|it| anyhow::anyhow!("{it:#}"))?;
    let geometry = Geometry { nodes, ways, refs };
    let of_block = |bytes: Vec<u8>| {
        let (mut records, mut rest) = (Records::default(), &bytes[..]);
        while !rest.is_empty() {
            let object: Object<'_>;
            (object, rest) = postcard::take_from_bytes(rest)?;
            geometry
                .features(&object)
                .into_iter()
                .try_for_each(|(layer, feature)| records.push(layer, feature))?;
        }
        Ok(records)
    };
    let records = objects.into_par_iter().map(of_block).collect::<Result<Vec<Records>>>()?;
    drop(geometry);
    label.date = date.unwrap_or(label.date);
    let held = || records.iter().fold(Bounds::EMPTY, |all, it| all.with(it.bounds()));
    let about = About {
        version: VERSION,
        label,
        licence: LICENCE.to_owned(),
        bounds: bounds.unwrap_or_else(held),
        are_bounds_stated: bounds.is_some(),
        timetable: None,
    };
    pack::write(&about, records, index)?;
    Ok(about)
}

/// The same for a GTFS feed. It gives a line for each row that was skipped.
pub fn build_timetable(zip: impl Read + Seek, label: Label, index: impl Write) -> Result<Vec<String>> {
    let (feed, skipped) = oitin_transit::read(zip).map_err(|it| anyhow::anyhow!("{it:#}"))?;
    let [first, last] = feed.calendar.dates().map(|date| date.to_string());
    let about = About {
        version: VERSION,
        licence: label.licence.clone().unwrap_or("its publisher's terms apply".to_owned()),
        label,
        bounds: feed
            .points()
            .map(oitin_streets::spot)
            .fold(Bounds::EMPTY, |all, it| all.with(Bounds(it, it))),
        are_bounds_stated: false,
        timetable: Some([feed.name.clone(), first, last]),
    };
    pack::write_timetable(&about, &postcard::to_stdvec(&feed)?, index)?;
    Ok(skipped)
}
