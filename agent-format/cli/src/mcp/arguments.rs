//! What each tool takes. The doc comments are what the model reads.

use std::collections::BTreeMap;

use rmcp::schemars::{self, JsonSchema};
use serde::{Deserialize, Serialize};

/// Declares the arguments of a tool that works on a trip. Those that it adds are options of the packages' calls, unless
/// they are not serialised.
macro_rules! of_a_trip {
    ($($name:ident { $($field:tt)* })+) => {$(
        #[derive(Deserialize, Serialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// The handle from the last result.
            #[serde(skip_serializing_if = "always")]
            trip: Option<String>,
            /// The whole trip, if it has no handle yet.
            #[serde(skip_serializing_if = "always")]
            text: Option<String>,
            $($field)*
        }

        impl OfATrip for $name {
            fn trip_and_text(&self) -> (Option<&str>, Option<&str>) {
                (self.trip.as_deref(), self.text.as_deref())
            }
        }
    )+};
}

pub trait OfATrip: Serialize {
    fn trip_and_text(&self) -> (Option<&str>, Option<&str>);
}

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

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Find {
    /// A name, or a kind such as `museum`, `sushi` or `vegan restaurant`.
    pub words: String,
    /// A town, a place, or `LAT,LNG`.
    pub near: Option<String>,
    /// The local time at which it must be open, as YYYY-MM-DDTHH:MM.
    pub open: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// A name on each line, or the text of a map list or a sheet.
    #[serde(skip_serializing_if = "always")]
    pub list: String,
    /// The first day, as YYYY-MM-DD.
    start: String,
    /// How many days.
    days: i32,
    /// The town.
    town: Option<String>,
    /// The name of the hotel.
    stay: Option<String>,
    /// The text of a `request`.
    request: Option<String>,
}

of_a_trip! {
    Check {
        /// The text that was checked last, if the server has not seen it.
        since: Option<String>,
        /// The text of a `request`, which wins over the trip's own.
        request: Option<String>,
        /// Whether warnings fail too.
        strict: Option<bool>,
        /// Today's date, as YYYY-MM-DD, to catch a plan for dates that have passed.
        today: Option<String>,
    }

    Edit {
        /// Changes in dense KDL, with `;` between them.
        #[serde(skip_serializing_if = "always")]
        pub changes: String,
        /// Whether to leave the days unmended.
        as_is: Option<bool>,
    }

    Show {
        /// Who it is for: `internal` (the traveller, and the default), `team`, `exec` or `admin`.
        audience: Option<String>,
        /// The one traveller whose copy it is.
        traveller: Option<String>,
        /// The text of a `request`, whose travellers and rates count in the total.
        request: Option<String>,
        /// The date of day 1, for a sheet whose days have only numbers.
        start: Option<String>,
        /// What a sheet's columns are, by heading or letter: {"A": "date", "C": "activity"}.
        columns: Option<BTreeMap<String, String>>,
    }

    Convert {
        /// `dense`, `kdl`, `json`, `text`, `ics`, `html`, `md`, `geojson`, `gpx`, `kml`, `csv` or `trip-file`; by handle also `xlsx` or `docx`.
        #[serde(skip_serializing_if = "always")]
        pub to: String,
        /// Who it is for: `internal` (the traveller, and the default), `team`, `exec` or `admin`.
        audience: Option<String>,
        /// The one traveller whose copy it is.
        traveller: Option<String>,
        /// The text of a `request`, whose travellers and rates count in the total.
        request: Option<String>,
        /// The date of day 1, for a sheet whose days have only numbers.
        start: Option<String>,
        /// What a sheet's columns are, by heading or letter: {"A": "date", "C": "activity"}.
        columns: Option<BTreeMap<String, String>>,
        /// For `md`, `html` and `docx`: `days` (the default), `summary` or `bookings`.
        layout: Option<String>,
    }

    Diff {
        /// The earlier version of the trip: its handle or its text.
        #[serde(skip_serializing_if = "always")]
        pub old: String,
        /// Who it is for: `internal` (the default), `team`, `exec` or `admin`.
        audience: Option<String>,
    }

    Arrange {
        /// The only dates that may change, each as YYYY-MM-DD.
        day: Option<Vec<String>>,
        /// Pairs of dates that exchange their plans.
        swap: Option<Vec<Vec<String>>>,
        /// The date to put each stop on, by the stop's id.
        put: Option<BTreeMap<String, String>>,
        /// Whether to put the stops that are on no day onto the days.
        fill: Option<bool>,
        /// The local time on a trip that has begun, as YYYY-MM-DDTHH:MM. The past stays.
        #[serde(rename(serialize = "local_time"))]
        now: Option<String>,
        /// The id of the stop where the traveller is `now`.
        at: Option<String>,
        /// The dates with rain.
        rain: Option<Vec<String>>,
        /// Whether stops may be left out. Ask the traveller first.
        drop: Option<bool>,
        /// Whether less travel counts for more than the order and the times.
        shortest: Option<bool>,
        /// Offer up to three plans, and change nothing.
        choices: Option<bool>,
        /// The number of the plan to take, from 1.
        choose: Option<usize>,
        /// The text of a `request`, which wins over the trip's own.
        request: Option<String>,
    }

    Merge {
        /// The text of a confirmation email, a calendar, a sheet, a map list, or a booking that you have transcribed.
        #[serde(skip_serializing_if = "always")]
        pub source: String,
        /// Which trip to take from a calendar that has several.
        #[serde(rename(serialize = "trip"))]
        choose: Option<String>,
        /// The date of day 1, for a sheet whose days have only numbers.
        start: Option<String>,
        /// What a sheet's columns are, by heading or letter: {"A": "date", "C": "activity"}.
        columns: Option<BTreeMap<String, String>>,
    }

    Shift {
        /// By how many days to move it. Give this or `start`.
        days: Option<i32>,
        /// Its new first day, as YYYY-MM-DD.
        start: Option<String>,
    }

    Locate {}
}

/// Marks the arguments that are no options.
fn always<T>(_: &T) -> bool {
    true
}
