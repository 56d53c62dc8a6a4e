//! What became of each stop and each route.

use std::fmt;

use serde::Serialize;
use serde_json::json;

use super::address;
use super::place::Place;
use crate::check::Checked;
use crate::engine::Step;
use oitin_core::diagnostic::wording::{printable, shortened};
use oitin_core::model::{Itinerary, MAP_CREDIT};
use oitin_core::write::json::to_text;

/// Enough to choose from in a terminal. The JSON report has them all.
const CANDIDATES_SHOWN: usize = 8;
/// A model hears of the rest once it has settled these.
const MOST_TOLD: usize = 10;

/// The trip with what was learnt, and how that went. As text it is a report for a person.
#[derive(Clone, Debug)]
pub struct Located {
    /// The trip, for [`Document::update`](crate::Document::update).
    pub trip: Itinerary,
    /// One for each stop.
    pub stops: Vec<Report>,
    /// One for each route.
    pub routes: Vec<Report>,
}

/// What became of a stop or a route.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// Its id.
    pub id: String,
    /// In a word.
    pub result: Lookup,
    /// In a sentence.
    pub message: String,
    /// The fields that were added or replaced.
    pub written: Vec<&'static str>,
    /// The place that was found, those to choose from, or those with the nearest names.
    pub candidates: Vec<Candidate>,
    /// What a timetable has for a route.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub journey: Option<serde_json::Value>,
    /// Whether it is a route that nobody expects a source to know.
    #[serde(skip)]
    pub(super) goes_without_saying: bool,
}

/// What became of a stop or a route, in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    /// Something was learnt, and written.
    Found,
    /// The file had all that there was to learn.
    Kept,
    /// It was not looked up.
    Skipped,
    /// A person must choose the place, or confirm it.
    Ambiguous,
    /// The source has no such place, which may exist all the same.
    NotFound,
    /// The file and the map disagree: the place is elsewhere, or has closed for good.
    Conflict,
    /// The router needs far longer than the route's `max`.
    TooSlow,
    /// The router finds no way.
    NoRoad,
    /// The timetable has no such departure, or none that late.
    NoService,
}

/// A place on the map.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Candidate {
    /// Its id, as a stop's `place_id` would give it.
    pub place_id: String,
    /// Its name on the map.
    pub name: String,
    /// What it is, such as "museum".
    pub kind: Option<String>,
    /// Its address.
    pub addr: Option<String>,
    /// Degrees north.
    pub lat: f64,
    /// Degrees east.
    pub lng: f64,
    /// Whether the map says that it has closed for good.
    pub closed_for_good: bool,
}

impl Lookup {
    /// The word in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::Kept => "kept",
            Self::Skipped => "skipped",
            Self::Ambiguous => "ambiguous",
            Self::NotFound => "not-found",
            Self::Conflict => "conflict",
            Self::TooSlow => "too-slow",
            Self::NoRoad => "no-road",
            Self::NoService => "no-service",
        }
    }

    /// Whether someone has to look at it.
    pub fn needs_a_person(self) -> bool {
        !matches!(self, Self::Found | Self::Kept | Self::Skipped)
    }
}

impl Serialize for Lookup {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Report {
    pub(super) fn new(id: impl ToString, result: Lookup, message: impl Into<String>) -> Self {
        Self {
            id: id.to_string(),
            result,
            message: message.into(),
            written: Vec::new(),
            candidates: Vec::new(),
            journey: None,
            goes_without_saying: false,
        }
    }

    pub(super) fn with<'a>(mut self, places: impl IntoIterator<Item = &'a Place>) -> Self {
        self.candidates = places.into_iter().map(Candidate::of).collect();
        self
    }
}

impl Candidate {
    pub(super) fn of(place: &Place) -> Self {
        let [lat, lng] =
            [place.position.lat, place.position.lng].map(|degrees| (degrees * 1e5).round() / 1e5);
        let addr = address::written(place);
        Self {
            place_id: place.id.to_string(),
            name: place.name(),
            kind: place.what(),
            addr,
            lat,
            lng,
            closed_for_good: place.is_gone,
        }
    }
}

/// `Ateneum (museum), Kaivokatu 2`.
impl fmt::Display for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", shortened(&self.name))?;
        self.kind.iter().try_for_each(|kind| write!(f, " ({})", shortened(kind)))?;
        match &self.addr {
            Some(addr) => write!(f, ", {}", shortened(addr)),
            None => write!(f, ", at {}, {}", self.lat, self.lng),
        }
    }
}

impl Located {
    /// Whether someone has to look at a stop or a route.
    pub fn needs_a_person(&self) -> bool {
        self.stops.iter().chain(&self.routes).any(|report| report.result.needs_a_person())
    }

    /// A step for each stop or route that has gained something or is in doubt.
    pub(crate) fn steps(&self) -> Vec<Step> {
        let step = |it: &Report| {
            let candidates =
                it.candidates.iter().filter(|_| matches!(it.result, Lookup::Ambiguous | Lookup::NotFound));
            let message = candidates
                .take(CANDIDATES_SHOWN)
                .fold(it.message.clone(), |all, it| format!("{all}; place_id=\"{}\" for {it}", it.place_id));
            Step { id: Some(it.id.clone()), ..Step::new(it.result.name(), message) }
        };
        self.stops
            .iter()
            .chain(&self.routes)
            .filter(|it| it.result == Lookup::Found || it.result.needs_a_person())
            .map(step)
            .collect()
    }

    /// What to tell a model whose file was located behind its back.
    #[doc(hidden)]
    pub fn feedback(&self, name: &str, has_changed: bool) -> String {
        let doubtful = |reports: &[Report]| {
            reports.iter().filter(|it| it.result.needs_a_person()).take(MOST_TOLD).cloned().collect()
        };
        let doubts =
            Self { trip: self.trip.clone(), stops: doubtful(&self.stops), routes: doubtful(&self.routes) }
                .to_string();
        let changed = format!(
            "{name} now has positions, hours and travel times from the map. Read it again before you edit it, and keep them.\n"
        );
        let doubts = if doubts.is_empty() {
            doubts
        } else {
            format!("The map leaves these in doubt in {name}:\n{doubts}")
        };
        if has_changed { changed + &doubts } else { doubts }
    }

    /// The versioned report for programs, with the findings in the changed file.
    pub fn to_json(&self, checked: &Checked) -> String {
        let report = json!({"version": 1, "stops": self.stops, "routes": self.routes, "file": checked, "credit": MAP_CREDIT});
        to_text(&report, true) + "\n"
    }
}

impl fmt::Display for Located {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stops = self.stops.iter().map(|report| ("stop", report));
        let routes =
            self.routes.iter().filter(|report| !report.goes_without_saying).map(|report| ("route", report));
        for (noun, report) in stops.chain(routes) {
            let written = if report.written.is_empty() {
                String::new()
            } else {
                format!(" [{}]", report.written.join(", "))
            };
            let line = format!(
                "{:<10} {noun} {}: {}{written}",
                report.result.name(),
                shortened(&report.id),
                report.message
            );
            writeln!(f, "{}", printable(&line))?;
            if matches!(report.result, Lookup::Ambiguous | Lookup::NotFound) {
                for candidate in report.candidates.iter().take(CANDIDATES_SHOWN) {
                    writeln!(f, "{:<13}place_id=\"{}\"  {candidate}", "", candidate.place_id)?;
                }
                if let Some(rest @ 1..) = report.candidates.len().checked_sub(CANDIDATES_SHOWN) {
                    writeln!(f, "{:<13}and {rest} more", "")?;
                }
            }
        }
        Ok(())
    }
}
