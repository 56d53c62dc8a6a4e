//! A trip that changes: new bookings, two versions side by side, other dates, and a calendar that is sent again.
//!
//! ```
//! let old = oitin::parse(r#"itinerary P { stop a Tasca Eat arr="20:00"; day "2027-04-16" { stop a; }; }"#)?.itinerary;
//! let new = oitin::change::shift(&old, 7)?.trip;
//! let difference = oitin::change::diff(&old, &new, oitin::Audience::Internal);
//! assert!(difference.to_string().contains("moved     Tasca: from Fri 16 Apr"));
//! # Ok::<(), oitin::Error>(())
//! ```

mod calendar;
mod diff;
mod merge;
mod shift;

pub use calendar::{is_own_calendar, update_calendar};
pub use diff::{Change, Difference, diff};
pub use merge::{MergeOptions, Merged, Merger, Outcome, Report, merge};
pub use shift::{Shifted, shift, shift_to};
