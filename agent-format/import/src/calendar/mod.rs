//! Calendars: iCalendar files, and the JSON cache of TripIt's feed. Both become events, and the events a trip.

mod booking_text;
mod content;
mod earlier;
mod event;
mod ics;
mod local_clocks;
mod onward;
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
use super::{Format, confirmation};
pub use content::rejoin_characters;
pub use earlier::{Published, PublishedEvent};
pub(super) use event::{Calendar, Event, Role, When};
pub(super) use ics::read;
use oitin_core::diagnostic::Notice;
use oitin_core::diagnostic::Remedy;
use oitin_core::diagnostic::Span;
use oitin_core::model::{Booking, Itinerary, Status};
use oitin_core::people::may_be_for_one_person;

pub(super) fn from_ics(text: &str, source: &Source) -> Option<Itinerary> {
    read(text, source)?.into_trip(Format::Ics, source)
}

pub(super) fn from_schedule(root: At<'_>) -> Option<Itinerary> {
    let calendar = Calendar { events: schedule::read(root, root.source.options.age), ..Calendar::default() };
    calendar.into_trip(Format::TravelSchedule, root.source)
}

impl Calendar {
    pub(super) fn into_trip(self, format: Format, source: &Source) -> Option<Itinerary> {
        let mut events = trips::without_duplicates(self.events, source);
        let mut reserved = confirmation::up_to_date(self.reservations, source);
        apply_cancellations(events.iter_mut().chain(&mut reserved).collect(), source)?;
        events.extend(confirmation::passengers_joined(reserved, source));
        local_clocks::find(&mut events, self.shown_in.as_ref(), source);
        keep_the_dates_asked_for(&mut events, source);
        if events.is_empty() && source.is_for_merging() {
            return None;
        }
        let (trip, events) =
            trips::choose(events, source.options.trip.as_deref(), &self.header.name, source)?;
        plan::build(self.header, trip, events, format, source)
    }
}

fn keep_the_dates_asked_for(events: &mut Vec<Event>, source: &Source) {
    let Some(dates) = &source.options.between else { return };
    let is_outside = |event: &mut Event| {
        let last = event.end.as_ref().map_or(event.start.local, When::last_moment).max(event.start.local);
        last.date() < *dates.start() || *dates.end() < event.start.local.date()
    };
    let outside: Vec<Event> = events.extract_if(.., is_outside).collect();
    for id in outside.iter().filter_map(|event| event.uid.as_ref()) {
        source.contents.borrow_mut().ids.remove(id);
    }
    if !outside.is_empty() {
        source.notice(format!("left out the events before {} and after {}", dates.start(), dates.end()));
    }
}

/// Calls off the events that the file itself cancels. `None` if it holds nothing but cancellations.
fn apply_cancellations(mut events: Vec<&mut Event>, source: &Source) -> Option<()> {
    let mut cancellations = source.revisions.borrow_mut();
    cancellations.retain(|cancellation| {
        if cancellation.onward.is_some() {
            return true;
        }
        let is_its_booking = |booking: &Booking| {
            cancellation.reference.is_some()
                && booking.reference == cancellation.reference
                && may_be_for_one_person(booking.who.as_deref(), cancellation.who.as_deref())
        };
        let is_meant = |event: &Event| {
            event.uid.as_deref().is_some_and(|id| cancellation.names_event(id))
                || event.details.bookings().any(is_its_booking)
        };
        let mut is_for_another_file = true;
        for event in events.iter_mut().filter(|event| is_meant(event)) {
            is_for_another_file = false;
            if !event.version().is_newer_than(cancellation.version()) {
                event.details.status = Some(Status::Cancelled);
                event.modified = event.modified.max(cancellation.version().modified);
            }
        }
        is_for_another_file
    });
    for cancellation in cancellations.iter().filter(|_| !source.is_for_merging()) {
        let message =
            format!("this cancels the booking {}, and does not say when that is", cancellation.name());
        let help = "merge it into your trip to cancel it there";
        if events.is_empty() {
            source.missing(Span::default(), message, Notice::with(help, Remedy::Merge));
        } else {
            source.notice(Notice::with(format!("{message}; {help}"), Remedy::Merge));
        }
    }
    (cancellations.is_empty() || !events.is_empty()).then_some(())
}
