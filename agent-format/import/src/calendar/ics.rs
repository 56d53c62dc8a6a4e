//! The events of an iCalendar file: TripIt's feed, a calendar of our own, or any other.

use std::collections::BTreeMap;

use super::content::{self, Component};
use super::event::{Calendar, Event, instance_uid};
use super::time_zones::{Zones, named, stamp};
use super::{booking_text, onward, own, series, tripit, vevent, wordings};
use crate::confirmation;
use crate::source::Source;
use oitin_core::diagnostic::wording::{quoted, shortened};
use oitin_core::diagnostic::{Diagnostic, LineIndex};
use oitin_core::model::{Itinerary, Status};

/// Where KDE Itinerary puts an event's schema.org reservations.
const RESERVATIONS: &str = "X-KDE-KITINERARY-RESERVATION";

/// What is read, and what only concerns the calendar that held the event.
const KNOWN: &str = "UID DTSTART DTEND DURATION SUMMARY DESCRIPTION LOCATION GEO URL STATUS CLASS ATTENDEE ORGANIZER SEQUENCE \
    RECURRENCE-ID RRULE RDATE EXDATE DTSTAMP CREATED LAST-MODIFIED TRANSP X-MICROSOFT-CDO-ALLDAYEVENT \
    X-KDE-KITINERARY-RESERVATION";

/// The methods of RFC 5546 that leave the organiser's event as it is.
const FROM_AN_ATTENDEE: [&str; 4] = ["COUNTER", "DECLINECOUNTER", "REFRESH", "REPLY"];

pub(crate) fn read(text: &str, source: &Source) -> Option<Calendar> {
    let calendars = content::parse(text, source)?;
    let about = |name: &str| calendars.iter().find_map(|calendar| calendar.text(name));
    let components = || calendars.iter().flat_map(|calendar| &calendar.children);
    let defined = components()
        .filter(|component| component.name == "VTIMEZONE" && component.fault.is_none())
        .filter_map(|zone| Some((zone.text("TZID")?, zone)))
        .collect();
    let zones = Zones { defined, unknown: Default::default() };
    let is_tripit_feed = about("X-WR-CALDESC").as_deref() == Some("TripIt Calendar");

    let sound = sound_events(text, &calendars, &zones, source);
    let mut dated = series::expand(sound, &zones, source);
    onward::apply(&mut dated, &zones, source);
    let mut events = interpret(dated, is_tripit_feed, source);
    // A calendar that is named for a traveller holds that one's events.
    let name = about("NAME").or_else(|| about("X-WR-CALNAME")).filter(|name| name.split(' ').count() <= 3);
    let owner = source.known().zip(name).and_then(|(trip, name)| trip.traveller(&name, &name));
    for event in events.iter_mut().filter(|event| event.details.who.is_empty() && event.own.is_none()) {
        event.details.who.extend(owner.map(str::to_owned));
    }
    note_contents(&calendars, &events, source);
    for tzid in zones.unknown.take() {
        source.notice(format!(
            "the zone {} is not known, so its times are kept as written, with no zone",
            quoted(tzid)
        ));
    }
    name_the_rest(components(), source);

    let description = about("X-WR-CALDESC").or_else(|| about("DESCRIPTION"));
    let is_ours = components().any(is_ours);
    let header = Itinerary {
        name: about("NAME").or_else(|| about("X-WR-CALNAME")).unwrap_or_default(),
        summary: if is_ours { description.clone() } else { None },
        private_note: if is_ours || is_tripit_feed { None } else { description },
        ..Itinerary::default()
    };
    let shown_in =
        about("X-WR-TIMEZONE").as_deref().and_then(named).filter(|zone| !zone.as_str().ends_with("UTC"));
    Some(Calendar { header, events, shown_in, ..Calendar::default() })
}

fn method(calendar: &Component) -> String {
    calendar.text("METHOD").unwrap_or("PUBLISH".to_owned()).to_uppercase()
}

fn note_contents(calendars: &[Component], events: &[Event], source: &Source) {
    let mut contents = source.contents.borrow_mut();
    let named = |name: &str| calendars.iter().find_map(|calendar| calendar.text(name));
    contents.name = named("NAME").or_else(|| named("X-WR-CALNAME"));
    contents.id = named("X-WR-RELCALID").or_else(|| named("UID"));
    let components = || calendars.iter().flat_map(|calendar| &calendar.children);
    contents.written = components().filter_map(|it| stamp(&it.get("DTSTAMP")?.value)).max();
    contents.untouched = own::untouched(components());
    contents.is_whole = calendars.iter().all(|calendar| method(calendar) == "PUBLISH");
    contents.ids.extend(events.iter().filter_map(|event| event.uid.clone()));
    for uid in components().filter_map(|it| it.text("UID")) {
        contents.events.entry(uid).or_default();
    }
}

fn is_ours(component: &Component) -> bool {
    component.get("X-OITIN-KIND").is_some()
}

/// Whether it is an event of ours that adds nothing to the trip: a deadline, the length of a stay, or one that is no more.
fn is_only_for_calendars(component: &Component) -> bool {
    matches!(component.text("X-OITIN-KIND").as_deref(), Some("gone" | "deadline" | "stay"))
}

/// A fault costs its event, with a notice. It is an error only if no event is left.
fn sound_events<'c>(
    text: &str,
    calendars: &'c [Component],
    zones: &Zones<'_>,
    source: &Source,
) -> Vec<(&'c Component, Event)> {
    let mut sound = Vec::new();
    let mut faults: Vec<(String, Diagnostic)> = Vec::new();
    for calendar in calendars {
        faults.extend(calendar.fault.clone().map(|fault| ("a line".to_owned(), fault)));
        let method = method(calendar);
        let is_cancellation = method == "CANCEL";
        if FROM_AN_ATTENDEE.contains(&method.as_str()) {
            source.notice(format!(
                "this is a {method}, which only proposes or answers, and changes no meeting"
            ));
            if source.is_for_merging() {
                continue;
            }
        }
        for component in
            calendar.children.iter().filter(|it| it.name == "VEVENT" && !is_only_for_calendars(it))
        {
            match source.attempt(|| vevent::read(component, is_cancellation, zones, source)) {
                Ok(Some(mut event)) if method == "ADD" && component.get("RECURRENCE-ID").is_none() => {
                    event.uid = event.uid.map(|uid| instance_uid(&uid, &event.start));
                    source.contents.borrow_mut().added.extend(event.uid.clone());
                    sound.push((component, event));
                }
                Ok(event) => sound.extend(event.map(|event| (component, event))),
                Err(errors) => {
                    let title = component.text("SUMMARY").map_or("an event".to_owned(), quoted);
                    faults.extend(errors.into_iter().map(|error| (title.clone(), error)));
                }
            }
        }
    }
    let lines = LineIndex::new(if faults.is_empty() { "" } else { text });
    for (what, fault) in faults {
        if sound.is_empty() {
            source.report(fault);
        } else {
            let line = lines.position(fault.span.start()).line;
            source.notice(format!("line {line}: left out {what}: {}", fault.message));
        }
    }
    sound
}

/// Gives each event its role and its booking, in the way of whoever wrote it.
fn interpret(read: Vec<(&Component, Event)>, is_tripit_feed: bool, source: &Source) -> Vec<Event> {
    let hotels = wordings::hotels_left(read.iter().map(|(_, event)| event));
    let mut events = Vec::new();
    let mut clocks = tripit::Clocks::default();
    for (component, mut event) in read {
        let reserved = reservations(component, &event, source);
        if !reserved.is_empty() {
            events.extend(reserved);
            continue;
        }
        if is_ours(component) {
            own::read(component, &mut event);
        } else if is_tripit_feed || event.uid.as_ref().is_some_and(|uid| uid.ends_with("@tripit.com")) {
            clocks.interpret(&mut event, None, events.len());
        } else {
            wordings::recognise(&mut event, &hotels);
            booking_text::read(&mut event);
        }
        events.push(event);
    }
    clocks.place_floating_times(&mut events);
    events
}

/// The reservations that an event carries. They say more than the event does, which adds its marks and its text.
fn reservations(component: &Component, event: &Event, source: &Source) -> Vec<Event> {
    let Some(json) = component.text(RESERVATIONS) else { return Vec::new() };
    let mut reserved = confirmation::in_json(&json, event.span(), source);
    for (index, found) in reserved.iter_mut().enumerate() {
        let suffix = if index == 0 { String::new() } else { format!("#{index}") };
        found.uid = event.uid.as_ref().map(|uid| format!("{uid}{suffix}")).or(found.uid.take());
        found.sequence = event.sequence;
        found.modified = found.modified.max(event.modified);
        found.details.visibility = event.details.visibility;
        if event.details.status == Some(Status::Cancelled) {
            found.details.status = event.details.status;
        }
        crate::sift::append(&mut found.details.private_note, event.details.private_note.clone());
    }
    reserved
}

fn name_the_rest<'c>(components: impl Iterator<Item = &'c Component>, source: &Source) {
    let mut unplaced = BTreeMap::new();
    let mut leave = |name: &String| *unplaced.entry(shortened(name).into_owned()).or_default() += 1;
    for component in components.filter(|component| component.name != "VTIMEZONE") {
        if component.name != "VEVENT" {
            leave(&component.name);
            continue;
        }
        let is_ours = is_ours(component);
        let is_known = |name: &str| {
            KNOWN.split(' ').any(|known| known == name)
                || name.starts_with("X-OITIN-")
                || (is_ours && name == "CATEGORIES")
        };
        let properties = component.properties.iter().map(|property| &property.name);
        let children = component.children.iter().map(|child| &child.name).filter(|_| !is_ours);
        properties.filter(|name| !is_known(name)).chain(children).for_each(&mut leave);
    }
    source.no_place_for(&unplaced);
}
