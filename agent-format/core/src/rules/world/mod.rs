//! Does the trip agree with opening hours, the map, the sun and the calendar? The file stays the truth: these rules
//! report and suggest, and change nothing.

pub(super) mod after_dark;
pub(super) mod closed;
mod closed_by_note;
mod daylight;
pub(super) mod misplaced_stop;
pub(super) mod misses_sunset;
pub(super) mod no_darkness;
pub(super) mod no_land_route;
mod other_day;
pub(super) mod public_holiday;
pub(super) mod unknown_airport;
pub(super) mod wrong_zone;
