//! What a pasted text or a file is, and the draft that it makes.

use serde::Serialize;

use super::chat;
use super::report::Report;
use crate::change::of_lines;
use crate::document::Document;
use crate::embed::{self, NAME, Options};
use crate::engine::Refusal;
use crate::traveller::Glossary;
use oitin_core::diagnostic::wording::counted;
use oitin_core::diagnostic::{Group, Listener, Notices};
use oitin_core::model::{Day, Itinerary};
use oitin_core::read::Allow;
use oitin_core::words::plain;
use oitin_export::{ConvertOptions, Target};

/// The trip itself shows the rest.
const MOST_DIFFERENCES: usize = 100;

#[derive(PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(in crate::embed) enum Sort {
    /// A whole trip in our own notation, though it may have mistakes.
    Plan,
    /// Anything else that can be merged.
    Source,
    /// Prose, or a name on each line.
    Lines,
}

/// What must be known of a text before it is taken.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Inspected {
    sort: Sort,
    /// The draft that it makes, if it is in our own notation.
    opened: Option<Report>,
    /// Where one of several trips must be chosen: how to ask for each, and how to describe it.
    trips: Vec<[String; 2]>,
    /// For a sheet, each column's letter, its heading and the field that it is read as.
    columns: Vec<[String; 3]>,
    /// What a column can be.
    fields: Vec<&'static str>,
    /// Why another format cannot be read with these options.
    fault: Option<String>,
}

/// A reply, as the draft that it would make.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(in crate::embed) struct Replied {
    report: Report,
    /// The bookings and private items of the draft that it lacks.
    loses: Vec<String>,
    /// Whether it is no version of the draft, which must then be kept beside it.
    is_another_trip: bool,
}

fn is_only_lines(document: &Document<'_>) -> bool {
    document.format().is_native() && document.trip().is_none() && !document.text().contains('{')
}

/// Finds out what a text is.
pub fn inspect(text: &str, options: &Options) -> Result<Inspected, Refusal> {
    let options = &super::for_a_traveller(options);
    let document = Document::read(text, &options.reading()?);
    let (contents, is_native) = (&document.reading.contents, document.format().is_native());
    let skips_quality = Allow::file_wide(&document.reading.allows).any(|name| name == Group::Quality.name());
    let has_a_status = |trip: &Itinerary| {
        trip.stops.iter().any(|it| it.status.is_some()) || trip.routes.iter().any(|it| it.status.is_some())
    };
    let sort = match document.trip() {
        _ if is_only_lines(&document) => Sort::Lines,
        // The guide for copying a booking asks for both.
        Some(trip) if skips_quality && has_a_status(trip) => Sort::Source,
        Some(trip) if is_native && !trip.stops.is_empty() => Sort::Plan,
        _ => Sort::Source,
    };
    let fault = (!is_native).then(|| options.parse(text).err()).flatten();
    Ok(Inspected {
        opened: (is_native && sort != Sort::Lines).then(|| repaired(text, options)).transpose()?,
        sort,
        trips: contents.trips.iter().map(|(key, label)| [key.clone(), plain(label)]).collect(),
        columns: contents.columns.iter().map(|column| column.each_ref().map(|it| plain(it))).collect(),
        fields: oitin_import::sheet_fields(),
        fault: fault.map(|it| it.words(Listener::Traveller)),
    })
}

fn repaired(text: &str, options: &Options) -> Result<Report, Refusal> {
    let checked = options.checker()?.check(NAME, text);
    let (wrappings, slips): (Vec<_>, Vec<_>) =
        checked.repairs().partition(|it| it.rule.name() == "wrapped-document");
    let mut notices = Glossary::default().notices(checked.notices());
    notices
        .extend((!wrappings.is_empty()).then(|| "The chat's words around the plan were left out".to_owned()));
    notices.extend(
        (!slips.is_empty())
            .then(|| format!("Put right {} in how it was written", counted(slips.len(), "slip"))),
    );
    Ok(Report { text: checked.text().to_owned(), summary: "Opened".to_owned(), notices, ..Report::default() })
}

/// A text in another format, or a list of names, as a draft that can be edited.
pub(super) fn open(text: &str, options: &Options) -> Result<Report, Refusal> {
    let (text, notices) = if is_only_lines(&Document::read(text, &options.reading()?)) {
        let mut notices = Notices::default();
        let trip = Itinerary {
            days: vec![Day::new(Itinerary::NO_DATE, Vec::new())],
            ..of_lines(text, &mut notices)
        };
        let converted = oitin_export::convert(&trip, Target::Kdl, &ConvertOptions::default());
        (
            converted.map_err(|_| Refusal::wrong("this has no places in it"))?.text,
            Glossary::default().notices(&notices),
        )
    } else {
        embed::convert(text, "kdl", options).map(|written| (written.text, written.notices))?
    };
    Ok(Report { text, summary: "Imported".to_owned(), notices, ..Report::default() })
}

/// With `keeps`, the bookings that the reply has dropped are merged into it.
pub(super) fn reply(draft: &str, source: &str, keeps: bool, options: &Options) -> Result<Replied, Refusal> {
    let reply = chat::take_reply(draft, source, keeps, options)?;
    let mut report = repaired(&reply.text, options)?;
    report.notices.extend(Glossary::default().notices(&reply.notices));
    if !reply.is_another_trip
        && let Some(lines) = super::differences(draft, &report.text)
    {
        report.lines = lines.into_iter().take(MOST_DIFFERENCES).collect();
        "Compared with the version before".clone_into(&mut report.summary);
    }
    Ok(Replied { report, loses: reply.loses, is_another_trip: reply.is_another_trip })
}
