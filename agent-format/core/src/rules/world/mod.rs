//! Does the trip agree with opening hours, the map, the sun and the calendar? The file stays the truth: these rules
//! report and suggest, and change nothing.

pub(crate) mod after_dark;
pub(crate) mod closed;
pub(crate) mod closed_by_note;
mod daylight;
pub(super) mod misplaced_stop;
pub(crate) mod misses_sunset;
pub(crate) mod no_darkness;
pub(super) mod no_land_route;
pub(crate) mod other_day;
pub(super) mod public_holiday;
pub(super) mod unknown_airport;
pub(super) mod wrong_town;
pub(super) mod wrong_zone;
