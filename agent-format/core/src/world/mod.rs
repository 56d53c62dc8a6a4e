//! What is true of the world, from data in the binary: zones, towns, airports, the sun and public holidays.
//!
//! The tables in `data/` are searched where they lie, so a trip pays only for the rows that it needs.
//! `spec/world.md` gives their sources.

pub mod address;
mod airports;
pub mod areas;
pub(crate) mod holidays;
mod journey;
pub(crate) mod lands;
mod opening;
mod position;
pub mod scenery;
pub(crate) mod sun;
mod table;
pub mod timetables;
mod towns;

pub use airports::Airport;
pub use journey::{Journey, StreetWay, Streets};
pub(crate) use opening::LocalHours;
pub use opening::{hours_agree, is_open_at};
pub use position::{Disc, KM_A_DEGREE, Position};
pub use towns::{Region, Town, supply_towns};

use chrono::NaiveDate;
use jiff::civil::Date;

/// For the crates that use chrono.
fn naive_date(date: Date) -> NaiveDate {
    let month = date.month().unsigned_abs().into();
    NaiveDate::from_ymd_opt(date.year().into(), month, date.day().unsigned_abs().into()).unwrap_or_default()
}

fn days_after(date: Date, days: i64) -> Date {
    date.saturating_add(jiff::SignedDuration::from_hours(24 * days))
}
