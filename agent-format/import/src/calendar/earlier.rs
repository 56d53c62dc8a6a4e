//! A calendar as it was sent, for telling what a new one changes.

use jiff::Timestamp;
use jiff::civil::DateTime;

use super::content::{self, Component, unescape};
use super::time_zones::{Zones, stamp};
use crate::source::Source;
use oitin_core::diagnostic::{Error, Span};

/// What a person sees of an event, apart from its times.
const SHOWN: [&str; 8] = ["SUMMARY", "DESCRIPTION", "LOCATION", "GEO", "URL", "STATUS", "CLASS", "TRANSP"];

pub struct Published {
    /// Whom it was for, if not the traveller.
    pub audience: Option<String>,
    pub events: Vec<PublishedEvent>,
}

pub struct PublishedEvent {
    pub uid: String,
    pub sequence: u32,
    pub stamp: Timestamp,
    /// The line of its DTSTAMP.
    pub stamp_span: Option<Span>,
    /// DTSTART and DTEND, each as a name with its parameters and a value that needs no VTIMEZONE.
    pub times: Vec<(String, String)>,
    shown: [String; SHOWN.len()],
}

impl PublishedEvent {
    pub fn text(&self, name: &str) -> &str {
        SHOWN.iter().position(|shown| *shown == name).map_or("", |index| &self.shown[index])
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        self.times == other.times && self.shown == other.shown
    }
}

impl Published {
    pub fn read(text: &str) -> Result<Self, Error> {
        oitin_core::syntax::check_size(text.len())?;
        let source = Source::default();
        let calendars = content::parse(text, &source).unwrap_or_default();
        let zones = Zones { defined: Default::default(), unknown: Default::default() };
        let components =
            calendars.iter().flat_map(|calendar| &calendar.children).filter(|it| it.name == "VEVENT");
        let events = components.filter_map(|component| event(component, &zones, &source)).collect();
        if calendars.is_empty() && !source.has_errors() {
            source.missing(
                Span::default(),
                "this is not a calendar",
                "give the .ics file that was sent last",
            );
        }
        let audience = calendars.iter().find_map(|calendar| calendar.text("X-OITIN-AUDIENCE"));
        let (errors, _) = source.into_parts();
        if errors.is_empty() { Ok(Self { audience, events }) } else { Err(Error::new(errors)) }
    }
}

fn event(component: &Component, zones: &Zones<'_>, source: &Source) -> Option<PublishedEvent> {
    let time = |name: &str| {
        let when = zones.when(component.get(name)?, source)?;
        let written = |time: DateTime, pattern: &str| time.strftime(pattern).to_string();
        Some(match when.offset {
            _ if when.is_date => (format!("{name};VALUE=DATE"), written(when.local, "%Y%m%d")),
            Some(_) => (name.to_owned(), written(when.rank(), "%Y%m%dT%H%M%SZ")),
            None => (name.to_owned(), written(when.local, "%Y%m%dT%H%M%S")),
        })
    };
    let stamped = component.get("DTSTAMP");
    Some(PublishedEvent {
        uid: component.text("UID")?,
        sequence: component.text("SEQUENCE").and_then(|number| number.parse().ok()).unwrap_or(0),
        stamp: stamped.and_then(|property| stamp(&property.value)).unwrap_or_default(),
        stamp_span: stamped.map(|property| property.span),
        times: ["DTSTART", "DTEND"].into_iter().filter_map(time).collect(),
        shown: SHOWN.map(|name| component.get(name).map(|it| unescape(it.value.trim())).unwrap_or_default()),
    })
}
