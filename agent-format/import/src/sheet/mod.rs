//! Trip sheets and lists of places.
//!
//! A workbook, a CSV and a table in Markdown each become a [`grid`] of cells, whose [`layout`] gives rows. A map gives
//! rows at once. One reader makes a trip of those.

mod cells;
mod choice;
mod clocks;
mod columns;
mod dates;
#[cfg(feature = "sheets")]
mod delimited;
mod details;
#[cfg(feature = "sheets")]
mod extras;
mod geojson;
mod grid;
mod items;
mod layout;
#[cfg(feature = "sheets")]
mod maps;
#[cfg(feature = "sheets")]
mod markdown;
#[cfg(feature = "sheets")]
mod number_formats;
#[cfg(feature = "sheets")]
mod packed;
mod rows;
mod table;
mod totals;
#[cfg(feature = "sheets")]
mod workbook;

#[cfg(feature = "sheets")]
pub use {maps::declared_encoding, packed::unpack};

use crate::Format;
use crate::source::Source;
use oitin_core::diagnostic::Span;
use oitin_core::model::Itinerary;
use oitin_core::syntax;
use table::Table;

/// The fields that a column can be said to be.
pub fn sheet_fields() -> Vec<&'static str> {
    columns::Column::names().collect()
}

/// A list for a notice, cut short if it is long.
fn some_of(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let first: Vec<String> = items.by_ref().take(12).collect();
    let more = Some(items.count()).filter(|it| *it > 0).map(|count| format!("{count} more"));
    oitin_core::diagnostic::wording::listed(first.into_iter().chain(more), "and")
}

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
    if is_a_sheet(start) {
        return Some(Format::Csv);
    }
    None
}

#[cfg(feature = "sheets")]
fn is_a_sheet(text: &str) -> bool {
    let is_code =
        |line: &str| line.trim_end().ends_with('{') || (line.starts_with("itinerary ") && line.contains('{'));
    let has_code = |lines: usize| text.split(['\n', '\r']).take(lines).any(is_code);
    if text.starts_with(grid::WORKBOOK_MARK) {
        return true;
    }
    if text.starts_with(['{', '[']) || has_code(2 * layout::LINES_SEARCHED) {
        return false;
    }
    if !markdown::has_a_table(text) {
        return delimited::separator(text).is_some();
    }
    let is_a_plan =
        || crate::IMPORTERS.get(crate::importers).is_some_and(|it| (it.has_a_plan_in_markdown)(text));
    delimited::names_its_columns(text) || !has_code(usize::MAX) && is_a_plan()
}

/// A plan in prose often ends with a table of costs, which is not the plan.
#[cfg(feature = "sheets")]
pub(crate) fn has_a_plan_in_markdown(text: &str) -> bool {
    let headings = layout::find(&markdown::sheet(text).lines, &[]).headings;
    layout::says_when(&headings) || layout::is_readable(&headings)
}

#[cfg(feature = "sheets")]
fn sheets(text: &str, source: &Source) -> Option<Vec<grid::Sheet>> {
    let fault =
        |message: &'static str, help: &'static str| move |span: Span| source.invalid(span, message, help);
    if text.starts_with(grid::WORKBOOK_MARK) {
        grid::stored_sheets(text)
            .map_err(fault("this is no row of a workbook", "give the workbook itself"))
            .ok()
    } else if markdown::has_a_table(text) && !delimited::names_its_columns(text) {
        Some(vec![markdown::sheet(text)])
    } else {
        let fault =
            fault("a quote in this row is not closed, and takes in the rows below", "close it, or remove it");
        delimited::sheet(text).map(|sheet| vec![sheet]).map_err(fault).ok()
    }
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
        Format::Csv => choice::table(sheets(text, source)?, source)?,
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
