//! Calendars: iCalendar files, and the JSON cache of TripIt's feed. Both become events, and the events a trip.

mod booking_text;
mod content;
mod earlier;
mod event;
mod ics;
mod local_clocks;
mod own;
mod plan;
mod schedule;
mod series;
mod time_zones;
mod tripit;
mod trips;
mod vevent;
mod wordings;

use super::source::{At, Source};
use super::{Format, ReadOptions};
pub use content::rejoin_characters;
pub use earlier::{Published, PublishedEvent};
pub(super) use event::{Calendar, Event, Role, When};
pub(super) use ics::read;
use oitin_core::diagnostic::Span;
use oitin_core::model::{Itinerary, Status};

pub(super) fn from_ics(text: &str, source: &Source, options: &ReadOptions) -> Option<Itinerary> {
    read(text, source)?.into_trip(Format::Ics, source, options)
}

pub(super) fn from_schedule(root: At<'_>, options: &ReadOptions) -> Option<Itinerary> {
    let calendar = Calendar { events: schedule::read(root, options.age), ..Calendar::default() };
    calendar.into_trip(Format::TravelSchedule, root.source, options)
}

impl Calendar {
    pub(super) fn into_trip(
        self,
        format: Format,
        source: &Source,
        options: &ReadOptions,
    ) -> Option<Itinerary> {
        let mut events = trips::without_duplicates(self.events, source);
        apply_cancellations(&mut events, source, options)?;
        local_clocks::find(&mut events, self.shown_in.as_ref(), source);
        let (trip, events) = trips::choose(events, options.trip.as_deref(), &self.header.name, source)?;
        plan::build(self.header, trip, events, format, source)
    }
}

/// Calls off the events that the file itself cancels. `None` if it holds nothing but cancellations.
fn apply_cancellations(events: &mut [Event], source: &Source, options: &ReadOptions) -> Option<()> {
    let mut cancellations = source.cancellations.borrow_mut();
    cancellations.retain(|cancellation| {
        let is_meant = |event: &&mut Event| {
            let mut references = event.details.bookings().map(|booking| &booking.reference);
            (cancellation.uid.is_some() && cancellation.uid == event.uid)
                || (cancellation.reference.is_some() && references.any(|it| *it == cancellation.reference))
        };
        let meant: Vec<&mut Event> = events.iter_mut().filter(is_meant).collect();
        let is_for_another_file = meant.is_empty();
        for event in meant
            .into_iter()
            .filter(|it| cancellation.modified.is_none() || it.modified <= cancellation.modified)
        {
            event.details.status = Some(Status::Cancelled);
        }
        is_for_another_file
    });
    for cancellation in cancellations.iter().filter(|_| !options.is_for_merging) {
        let message =
            format!("this cancels the booking {}, and does not say when that is", cancellation.name());
        let help = "`oitin merge TRIP FILE` cancels it in your trip";
        if events.is_empty() {
            source.missing(Span::default(), message, help);
        } else {
            source.notice(format!("{message}; {help}"));
        }
    }
    (cancellations.is_empty() || !events.is_empty()).then_some(())
}
