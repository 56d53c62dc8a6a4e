//! The formats that can be read, and the options for reading them.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use jiff::Timestamp;
use jiff::civil::Date;
use oitin_core::model::{Currency, Zone};
use oitin_core::people::only_match;

/// A format that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Open Itinerary in standard or dense KDL.
    Kdl,
    /// Open Itinerary in JSON.
    Json,
    /// iCalendar: TripIt's feed, or any ordinary calendar.
    Ics,
    /// A trip log in YAML, with bookings and a budget.
    TripFile,
    /// The YAML of the travel-itinerary agent skill.
    TravelSkill,
    /// A booking assistant's TripIntent, in JSON.
    TripIntent,
    /// A JSON cache of TripIt events.
    TravelSchedule,
    /// schema.org reservations, in JSON-LD or in a web page.
    SchemaOrg,
    /// A saved email that holds reservations or calendars.
    Eml,
    /// A spreadsheet: cells with commas, tabs or semicolons between them, a table in Markdown, or a workbook once it is decoded.
    Csv,
    /// The placemarks of a map.
    Kml,
    /// Waypoints.
    Gpx,
    /// Points in GeoJSON, such as Google's saved places.
    GeoJson,
}

impl Format {
    /// Every format.
    pub const ALL: &'static [Self] = &[
        Self::Kdl,
        Self::Json,
        Self::Ics,
        Self::TripFile,
        Self::TravelSkill,
        Self::TripIntent,
        Self::TravelSchedule,
        Self::SchemaOrg,
        Self::Eml,
        Self::Csv,
        Self::Kml,
        Self::Gpx,
        Self::GeoJson,
    ];

    /// Whether it is Open Itinerary itself, and no import.
    #[doc(hidden)]
    pub fn is_native(self) -> bool {
        matches!(self, Self::Kdl | Self::Json)
    }

    /// The name that `--from` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Kdl => "kdl",
            Self::Json => "json",
            Self::Ics => "ics",
            Self::TripFile => "trip-file",
            Self::TravelSkill => "travel-skill",
            Self::TripIntent => "trip-intent",
            Self::TravelSchedule => "travel-schedule",
            Self::SchemaOrg => "schema-org",
            Self::Eml => "eml",
            Self::Csv => "csv",
            Self::Kml => "kml",
            Self::Gpx => "gpx",
            Self::GeoJson => "geojson",
        }
    }
}

/// How to read a text.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Its format, where that is not to be recognised from its content.
    pub from: Option<Format>,
    /// Which trip to take from a calendar or schedule that has several, or which sheet from a workbook, by name.
    pub trip: Option<String>,
    /// Which bundle to take from a `trip-intent`, by id.
    pub bundle: Option<String>,
    /// How long ago the file was last written; negative if that is in the future. A schedule goes stale.
    pub age: Option<jiff::SignedDuration>,
    /// The only dates to take from a calendar or a confirmation.
    pub between: Option<RangeInclusive<Date>>,
    /// The date of day 1, for a sheet or a map whose days have only numbers, or dates with no year.
    pub start: Option<Date>,
    /// What a sheet's columns are, in the place of any guess: each heading or letter, with a field such as `date`.
    pub columns: Vec<(String, String)>,
    /// Set where the text is read to be merged, so that a message that adds no item is of use too.
    #[doc(hidden)]
    pub merging_into: Option<KnownTrip>,
}

/// What a message leaves unsaid, and the trip that it is merged into knows.
#[derive(Clone, Debug, Default)]
pub struct KnownTrip {
    /// The zone that the traveller is in from each instant on, in order.
    pub zones: Vec<(Timestamp, Option<Zone>)>,
    /// Its travellers, each with their email address where that is known.
    pub people: Vec<(String, Option<String>)>,
    /// The currencies that it uses.
    pub currencies: Vec<Currency>,
    /// The indices of a sheet's rows that are its own, and are not to be read again.
    pub own_rows: HashSet<usize>,
}

impl KnownTrip {
    /// The traveller with this address, or else with this name. A first name alone is anyone's.
    pub(crate) fn traveller(&self, name: &str, address: &str) -> Option<&str> {
        let has_it =
            |email: &Option<String>| email.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(address));
        let by_address = self.people.iter().find(|(_, email)| has_it(email)).map(|(name, _)| name.as_str());
        let is_in_full = |name: &str| name.trim().contains([' ', ',', '/']);
        let named = self
            .people
            .iter()
            .filter(|(own, email)| email.is_none() || (is_in_full(own) && is_in_full(name)));
        let has_a_name = name.contains(char::is_alphabetic) && !name.contains('@');
        by_address.or_else(|| only_match(name, named.map(|(name, _)| name.as_str())).filter(|_| has_a_name))
    }
    pub(crate) fn zone_at(&self, instant: Timestamp) -> Option<&Zone> {
        self.zones[..self.zones.partition_point(|(from, _)| *from <= instant)].last()?.1.as_ref()
    }
}
