//! Trip sheets and lists of places. Each format is turned into rows, and one reader makes a trip of those.

mod cells;
mod columns;
mod dates;
#[cfg(feature = "sheets")]
mod delimited;
mod details;
mod geojson;
#[cfg(feature = "sheets")]
mod hidden;
mod items;
#[cfg(feature = "sheets")]
mod maps;
#[cfg(feature = "sheets")]
mod packed;
mod table;

#[cfg(feature = "sheets")]
pub use packed::unpack;

use crate::Format;
use crate::source::Source;
use oitin_core::diagnostic::Span;
use oitin_core::model::Itinerary;
use oitin_core::syntax;
use table::Table;

/// The format of a text that is a sheet, or a map in XML.
pub(crate) fn recognise(text: &str) -> Option<Format> {
    recognise_bare(text).or_else(|| recognise_bare(fenced(text)?.of(text)).filter(|it| *it != Format::Csv))
}

/// What a chat's reply holds in a code fence. A fence below the start of a sheet or a map is a part of its text.
fn fenced(text: &str) -> Option<Span> {
    let (body, wrapping) = syntax::unfence(text);
    (wrapping.is_some() && recognise_bare(&text[..body.start()]).is_none()).then_some(body)
}

/// A sheet may have any lines above its headings, and so is found inside a fence too.
fn recognise_bare(text: &str) -> Option<Format> {
    let start = text.trim_start_matches('\u{feff}').trim_start();
    if start.starts_with('<') {
        let mut tags = start
            .split('<')
            .take(16)
            .map(|tag| tag.split([' ', '>', '\t', '\r', '\n']).next().unwrap_or_default());
        return match tags.find(|name| name.starts_with(char::is_alphabetic))?.rsplit(':').next()? {
            "kml" => Some(Format::Kml),
            "gpx" => Some(Format::Gpx),
            _ => None,
        };
    }
    #[cfg(feature = "sheets")]
    if delimited::is_a_sheet(start) {
        return Some(Format::Csv);
    }
    None
}

pub(crate) fn import(text: &str, format: Format, source: &Source) -> Option<Itinerary> {
    // Blank lines stand in for what is above the fence, so that findings keep their places.
    let inside = fenced(text).map(|body| "\n".repeat(body.start()) + body.of(text));
    if inside.is_some() {
        source.notice("read the first code fence, and left out the text around it");
    }
    let text = inside.as_deref().unwrap_or(text);
    let table: Table = match format {
        Format::GeoJson => geojson::table(text, source)?,
        #[cfg(feature = "sheets")]
        Format::Csv => delimited::table(text, source)?,
        #[cfg(feature = "sheets")]
        Format::Kml | Format::Gpx => maps::table(text, source)?,
        _ => {
            let message = format!("this build of oitin cannot read {}", format.name());
            source.missing(Span::at(0), message, "turn on its `sheets` feature");
            return None;
        }
    };
    items::trip(table, format, source)
}
