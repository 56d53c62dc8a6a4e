//! When each item happens, where each night is spent, and what it all costs.
//!
//! The timeline is worked out once, and the schedule rules, `show` and every export read it. A time is either
//! *stated* in the file or *inferred*: the earliest that the stated times and `min` durations before it allow.
//! `spec/timeline.md` has the full semantics.
//!
//! ```
//! use oitin::timeline::Timeline;
//!
//! let trip = oitin::parse(r#"itinerary "Across the date line" {
//!     stop lax "Los Angeles" "Leave" tz="America/Los_Angeles"
//!     stop syd "Sydney" "Arrive" tz="Australia/Sydney"
//!     route flight lax syd fly dep="22:30" arr="08:35"
//!     day "2027-02-11" { route flight; }
//! }"#, &Default::default())?.itinerary;
//! let timeline = Timeline::new(&trip);
//! let landing = timeline.days[0].entries[0].end.as_ref().unwrap();
//! assert_eq!(landing.to_string(), "2027-02-13T08:35:00+11:00");
//! assert!(landing.is_stated());
//! # Ok::<(), oitin::Error>(())
//! ```

pub use oitin_core::timeline::{
    CostRange, Costs, Entry, Leg, Moment, Night, Stay, Subject, TimedDay, Timeline, straight_line_km,
};
