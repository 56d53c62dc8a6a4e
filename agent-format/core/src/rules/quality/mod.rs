//! The format's own rules for a good itinerary.

pub(super) mod crowded_day;
pub(super) mod duration_in_minutes;
pub(super) mod id_not_kebab;
pub(super) mod meal_cost;
pub(super) mod missing_alts;
pub(super) mod missing_days;
pub(super) mod missing_flex;
pub(super) mod missing_note;
pub(super) mod missing_route;
pub(super) mod placeholder_text;
pub(super) mod too_many_alts;
pub(super) mod unknown_person;
pub mod unused_allow;
pub(super) mod unused_definition;
pub(super) mod vague_note;
