//! The events of an iCalendar file: TripIt's feed, a calendar of our own, or any other.

use std::collections::BTreeMap;

use super::content::{self, Component};
use super::event::{Event, When, recognise_role};
use super::time_zones::{Zones, named};
use super::{own, tripit};
use crate::diagnostic::wording::{counted, shortened};
use crate::import::parts;
use crate::import::sift::append;
use crate::import::source::Source;
use crate::model::{Coord, Itinerary, Latitude, Longitude, Status, Stop, Visibility};
use crate::syntax::parse_number;

/// What is read, and what only concerns the calendar that held the event.
const KNOWN: &[&str] = &[
    "UID",
    "DTSTART",
    "DTEND",
    "DURATION",
    "SUMMARY",
    "DESCRIPTION",
    "LOCATION",
    "GEO",
    "URL",
    "STATUS",
    "CLASS",
    "ATTENDEE",
    "RECURRENCE-ID",
    "RRULE",
    "SEQUENCE",
    "DTSTAMP",
    "CREATED",
    "LAST-MODIFIED",
    "TRANSP",
];

pub(super) fn read(text: &str, source: &Source) -> Option<(Itinerary, Vec<Event>)> {
    let calendars = content::parse(text, source)?;
    let about = |name: &str| calendars.iter().find_map(|calendar| calendar.text(name));
    let components = || calendars.iter().flat_map(|calendar| &calendar.children);
    let defined = components()
        .filter(|component| component.name == "VTIMEZONE")
        .filter_map(|zone| Some((zone.text("TZID")?, zone)))
        .collect();
    let zones = Zones {
        defined,
        shown_in: about("X-WR-TIMEZONE")
            .as_deref()
            .and_then(named)
            .filter(|zone| !zone.as_str().ends_with("UTC")),
    };
    let is_tripit_feed = about("X-WR-CALDESC").as_deref() == Some("TripIt Calendar");

    let mut events = Vec::new();
    let mut unplaced = BTreeMap::new();
    let mut clocks = tripit::Clocks::default();
    let mut repeating = 0;
    for component in components().filter(|component| component.name != "VTIMEZONE") {
        let mut leave = |name: &str| *unplaced.entry(shortened(name).into_owned()).or_default() += 1;
        if component.name != "VEVENT" {
            leave(&component.name);
            continue;
        }
        let Some(mut event) = event(component, &zones, source) else { continue };
        let is_ours = component.get("X-OITIN-KIND").is_some();
        let is_known = |name: &str| {
            KNOWN.contains(&name) || name.starts_with("X-OITIN-") || (is_ours && name == "CATEGORIES")
        };
        component
            .properties
            .iter()
            .map(|property| &property.name)
            .filter(|name| !is_known(name))
            .chain(component.children.iter().map(|child| &child.name))
            .for_each(|name| leave(name));
        repeating += usize::from(component.get("RRULE").is_some());
        if is_ours {
            own::read(component, &mut event);
        } else if is_tripit_feed || event.uid.as_ref().is_some_and(|uid| uid.ends_with("@tripit.com")) {
            clocks.interpret(&mut event, None, events.len());
        } else {
            recognise_role(&mut event);
        }
        events.push(event);
    }
    clocks.place_floating_times(&mut events);
    source.no_place_for(&unplaced);
    if repeating > 0 {
        source
            .notice(format!("took only the first date of {} (RRULE)", counted(repeating, "repeating event")));
    }
    let [name, description] = ["X-WR-CALNAME", "X-WR-CALDESC"].map(about);
    let is_ours = components().any(|component| component.get("X-OITIN-KIND").is_some());
    Some((
        Itinerary {
            name: name.unwrap_or_default(),
            summary: if is_ours { description.clone() } else { None },
            private_note: if is_ours || is_tripit_feed { None } else { description },
            ..Itinerary::default()
        },
        events,
    ))
}

fn event(component: &Component, zones: &Zones<'_>, source: &Source) -> Option<Event> {
    let Some(start) = component.get("DTSTART") else {
        source.missing(component.span, "this event has no DTSTART", "add it; an import guesses nothing");
        return None;
    };
    let start = zones.when(start, source)?;
    let end = component
        .get("DTEND")
        .map_or_else(|| after(&start, component, source), |end| zones.when(end, source));
    let word = |name: &str| component.text(name).unwrap_or_default().to_uppercase();
    let attendees = component.properties.iter().filter(|property| property.name == "ATTENDEE");
    let mut details = Stop {
        addr: component.text("LOCATION"),
        // Nothing says which of its words are for sharing.
        private_note: component.text("DESCRIPTION"),
        coord: component.get("GEO").and_then(|geo| position(geo, source)),
        url: component.get("URL").and_then(|url| url.value.trim().parse().ok()),
        status: [
            ("CANCELLED", Status::Cancelled),
            ("TENTATIVE", Status::Tentative),
            ("CONFIRMED", Status::Confirmed),
        ]
        .into_iter()
        .find(|(name, _)| *name == word("STATUS"))
        .map(|(_, status)| status),
        visibility: matches!(word("CLASS").as_str(), "PRIVATE" | "CONFIDENTIAL")
            .then_some(Visibility::Private),
        with: attendees
            .map(|attendee| {
                attendee.parameter("CN").unwrap_or(attendee.value.trim_start_matches("mailto:")).to_owned()
            })
            .collect(),
        ..parts::stop(
            component.text("SUMMARY").unwrap_or_else(|| "Untitled event".to_owned()),
            "Event",
            None,
            component.span,
        )
    };
    let unusable_link = if details.url.is_none() { component.text("URL") } else { None };
    append(&mut details.private_note, unusable_link);
    // A changed date of a repeating event has the UID of the series.
    let uid = component.text("UID").map(|uid| {
        component.text("RECURRENCE-ID").map_or(uid.clone(), |instance| format!("{uid}#{instance}"))
    });
    Some(Event {
        uid,
        start,
        end,
        rank: word("SEQUENCE").parse().unwrap_or_default(),
        details,
        ..Event::default()
    })
}

/// The end that a DURATION gives.
fn after(start: &When, component: &Component, source: &Source) -> Option<When> {
    let property = component.get("DURATION")?;
    let length = property
        .value
        .trim()
        .parse::<jiff::Span>()
        .ok()
        .and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok());
    let end = length
        .and_then(|length| Some(When { local: start.local.checked_add(length).ok()?, ..start.clone() }));
    if end.is_none() {
        source.invalid(property.span, "invalid DURATION", "write it like PT1H30M");
    }
    end.map(|end| start.zone.as_ref().and_then(|zone| end.in_zone(zone)).unwrap_or(end))
}

fn position(geo: &content::Property, source: &Source) -> Option<Coord> {
    let value = geo.value.replace('\\', "");
    let coord = value.split_once([';', ',']).and_then(|(lat, lng)| {
        let lat = Latitude::new(parse_number(lat.trim())?)?;
        let lng = Longitude::new(parse_number(lng.trim())?)?;
        Some(Coord { lat, lng, spans: crate::model::record::Spans::at(geo.span), ..Coord::default() })
    });
    if coord.is_none() {
        source.invalid(geo.span, "invalid GEO", "write latitude;longitude in degrees");
    }
    coord
}
