//! A trip that changes: new bookings, two versions side by side, other dates, and a calendar that is sent again.

mod calendar;
mod diff;
mod edit;
mod list;
mod merge;
mod shift;

pub use calendar::{is_own_calendar, update_calendar};
pub use diff::{Change, Difference, diff};
pub use edit::CHANGES;
pub(crate) use edit::edit;
pub use list::{Outline, outline};
pub(crate) use list::{of_lines, unused_id};
pub use merge::{Fate, MergeOptions, Merged, Merger, Report, merge};
pub use shift::{Shifted, shift, shift_to};
