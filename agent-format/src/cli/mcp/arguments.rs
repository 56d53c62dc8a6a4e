//! What each tool takes. The doc comments are what the model reads.

use std::collections::BTreeMap;

use rmcp::schemars::{self, JsonSchema};
use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Guide {
    /// `dense` (the default, and the cheapest to write), `kdl` or `json`.
    pub notation: Option<String>,
    /// Whether to cover bookings, statuses and travellers too.
    bookings: Option<bool>,
    /// Whether to give the guide for copying a booking or a plan, for `merge`.
    transcribe: Option<bool>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// The whole trip, in KDL or JSON, or a calendar, a confirmation email or a sheet.
    #[serde(skip_serializing_if = "always")]
    pub text: String,
    /// The text that was checked last, when this is a repair of it.
    since: Option<String>,
    /// The text of a `request`, which wins over the trip's own.
    request: Option<String>,
    /// Whether warnings fail too.
    strict: Option<bool>,
    /// Today's date, as YYYY-MM-DD, to catch a plan for dates that have passed.
    today: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Show {
    /// The whole trip.
    #[serde(skip_serializing_if = "always")]
    pub text: String,
    /// Who it is for: `internal` (the traveller, and the default), `team`, `exec` or `admin`.
    audience: Option<String>,
    /// The one traveller whose copy it is.
    traveller: Option<String>,
    /// The text of a `request`, whose travellers and rates count in the total.
    request: Option<String>,
    /// Which trip to take from a calendar that has several.
    trip: Option<String>,
    /// The date of day 1, for a sheet whose days have only numbers.
    start: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Convert {
    /// The whole trip.
    #[serde(skip_serializing_if = "always")]
    pub text: String,
    /// Who it is for: `internal` (the traveller, and the default), `team`, `exec` or `admin`.
    audience: Option<String>,
    /// The one traveller whose copy it is.
    traveller: Option<String>,
    /// The text of a `request`, whose travellers and rates count in the total.
    request: Option<String>,
    /// Which trip to take from a calendar that has several.
    trip: Option<String>,
    /// The date of day 1, for a sheet whose days have only numbers.
    start: Option<String>,
    /// `ics`, `html`, `md`, `text`, `json`, `kdl`, `dense`, `geojson`, `gpx`, `kml`, `csv` or `trip-file`.
    #[serde(skip_serializing_if = "always")]
    pub to: String,
    /// For `md` and `html`: `days` (the default), `summary` or `bookings`.
    layout: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Diff {
    /// The earlier version of the trip.
    #[serde(skip_serializing_if = "always")]
    pub old: String,
    /// The later version.
    #[serde(skip_serializing_if = "always")]
    pub text: String,
    /// Who it is for: `internal` (the default), `team`, `exec` or `admin`.
    audience: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arrange {
    /// The whole trip, in KDL or JSON.
    #[serde(skip_serializing_if = "always")]
    pub text: String,
    /// The only dates that may change, each as YYYY-MM-DD.
    day: Option<Vec<String>>,
    /// Pairs of dates that exchange their plans.
    swap: Option<Vec<Vec<String>>>,
    /// The date to put each stop on, by the stop's id.
    put: Option<BTreeMap<String, String>>,
    /// Whether stops may be left out. Ask the traveller first.
    drop: Option<bool>,
    /// Whether less travel counts for more than the order and the times.
    shortest: Option<bool>,
    /// The text of a `request`, which wins over the trip's own.
    request: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Merge {
    /// The whole trip, in KDL or JSON.
    #[serde(skip_serializing_if = "always")]
    pub text: String,
    /// The text of a confirmation email, a calendar, a sheet, a map list, or a booking that you have transcribed.
    #[serde(skip_serializing_if = "always")]
    pub source: String,
    /// Which trip to take from a calendar that has several.
    trip: Option<String>,
    /// The date of day 1, for a sheet whose days have only numbers.
    start: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Shift {
    /// The whole trip, in KDL or JSON.
    #[serde(skip_serializing_if = "always")]
    pub text: String,
    /// By how many days to move it. Give this or `start`.
    days: Option<i32>,
    /// Its new first day, as YYYY-MM-DD.
    start: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Locate {
    /// The whole trip, in KDL or JSON.
    pub text: String,
}

/// Marks the arguments that are no options.
fn always(_: &String) -> bool {
    true
}
