//! Calendars: iCalendar files, and the JSON cache of TripIt's feed. Both become events, and the events a trip.

mod content;
mod event;
mod ics;
mod own;
mod plan;
mod schedule;
mod time_zones;
mod tripit;
mod trips;

use super::source::{At, Source};
use super::{Format, ReadOptions};
use crate::model::Itinerary;
pub(crate) use content::rejoin_characters;
use event::Event;

pub(super) fn from_ics(text: &str, source: &Source, options: &ReadOptions) -> Option<Itinerary> {
    let (header, events) = ics::read(text, source)?;
    assemble(header, events, Format::Ics, source, options)
}

pub(super) fn from_schedule(root: At<'_>, options: &ReadOptions) -> Option<Itinerary> {
    assemble(
        Itinerary::default(),
        schedule::read(root, options.age),
        Format::TravelSchedule,
        root.source,
        options,
    )
}

fn assemble(
    header: Itinerary,
    events: Vec<Event>,
    format: Format,
    source: &Source,
    options: &ReadOptions,
) -> Option<Itinerary> {
    let (trip, events) = trips::choose(
        trips::without_duplicates(events, source),
        options.trip.as_deref(),
        &header.name,
        source,
    )?;
    plan::build(header, trip, events, format, source)
}
