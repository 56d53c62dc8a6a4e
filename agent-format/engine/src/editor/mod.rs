//! What an editor asks about a text as it is being typed. Places are byte offsets.
//!
//! ```
//! let text = r#"itinerary P { stop a A Go; day "2027-04-16" { stop a; }; }"#;
//! let edits = oitin_engine::editor::rename(text, text.find("a A").unwrap(), "lello")?;
//! assert_eq!(oitin_engine::Edit::apply(text, &edits).matches("lello").count(), 2);
//! # Ok::<(), String>(())
//! ```

mod completion;

pub use completion::{Completion, completions, word_before};

use crate::document::Document;
use oitin_core::diagnostic::wording::{quoted, shortened};
use oitin_core::diagnostic::{Edit, Span};
use oitin_core::model::record::Literal;
use oitin_core::model::{Id, IdKind};
use oitin_core::syntax::{Dialect, quote};
use oitin_core::timeline::{Entry, Timeline};
use oitin_core::words::{name, spoken_moment};
use oitin_import::ReadOptions;

/// More lines would cover the text.
const MOST_LISTINGS: usize = 8;

fn read(text: &str) -> Document<'_> {
    Document::read(text, &ReadOptions::default())
}

/// Where the id at this offset is defined.
pub fn definition(text: &str, offset: usize) -> Option<Span> {
    let document = read(text);
    let (kind, id) = document.at(offset)?.id?;
    document.definition(kind, id.as_str())
}

/// The edits that give the id at this offset another name, wherever it is used, or else why that cannot be done.
pub fn rename(text: &str, offset: usize, new: &str) -> Result<Vec<Edit>, String> {
    let document = read(text);
    let (kind, id) = document.at(offset).and_then(|part| part.id).ok_or("there is no id here")?;
    if new.is_empty() || Id::slug(new) != new {
        return Err(format!("{} is not a kebab-case id, such as \"old-town\"", quoted(new)));
    }
    if new != id.as_str() && document.definition(kind, new).is_some() {
        return Err(format!("the id {} is taken", quoted(new)));
    }
    let dialect = if document.format() == oitin_import::Format::Json { Dialect::Json } else { Dialect::Kdl };
    let mut spans = document.uses(kind, id.as_str());
    spans.extend(document.definition(kind, id.as_str()));
    spans.sort();
    Ok(spans
        .into_iter()
        .map(|span| Edit::new(span, quote::in_style_of(span.of(text), &Literal::text(new), dialect)))
        .collect())
}

/// The name and the local times of the stop or the route at this offset, as plain text.
pub fn hover(text: &str, offset: usize) -> Option<String> {
    let document = read(text);
    let part = document.at(offset)?;
    let trip = document.trip()?;
    let within = || match part.pointer.split('/').collect::<Vec<_>>()[..] {
        ["", "stops", index, ..] => Some((IdKind::Stop, &trip.stops.get(index.parse::<usize>().ok()?)?.id)),
        ["", "routes", index, ..] => {
            Some((IdKind::Route, &trip.routes.get(index.parse::<usize>().ok()?)?.id))
        }
        _ => None,
    };
    let (kind, id) = part.id.or_else(within)?;
    let key = Some((kind == IdKind::Route, id.as_str()));
    let timeline = Timeline::new(trip);
    let subject = timeline.catalogue.definitions().find(|subject| subject.key() == key)?;
    let listings = timeline.entries().filter(|(_, entry)| entry.subject.key() == key).take(MOST_LISTINGS);
    let lines = listings.map(|(day, entry)| {
        times(entry).unwrap_or_else(|| day.day.date.strftime("%a %-d %b, no time").to_string())
    });
    Some(lines.fold(shortened(&name(subject)).into_owned(), |all, line| format!("{all}\n{line}")))
}

fn times(entry: &Entry<'_>) -> Option<String> {
    let moments = [&entry.start, &entry.end].into_iter().flatten();
    let spoken = moments
        .map(|it| spoken_moment(it) + &it.zone_name().map(|zone| format!(" ({zone})")).unwrap_or_default());
    spoken.reduce(|start, end| format!("{start} to {end}"))
}
