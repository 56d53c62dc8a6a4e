//! Finding a trip's stops and routes on OpenStreetMap.
//!
//! A [`Locator`] says what to look up and judges what comes back. Reading an extract and asking a server are left to
//! the caller.
//!
//! ```
//! use oitin::locate::{Locator, ObjectId, Options, Place};
//!
//! let text = r#"itinerary Porto { stop a "Visit Lello bookshop" "See the stairs"; day "2027-04-16" { stop a; }; }"#;
//! let trip = oitin::parse(text)?.itinerary;
//! let mut locator = Locator::new(&trip, &Options::default());
//!
//! let (id, tags) = (ObjectId::Node(1), [("name", "Livraria Lello"), ("shop", "books")]);
//! assert!(locator.wants(id, tags));
//! locator.add_map(Place::new(id, tags.map(|(key, value)| (key.into(), value.into())), &[(41.1469, -8.6148)]));
//! assert_eq!(locator.finish().stops[0].written, ["coord", "place_id", "tz"]);
//! # Ok::<(), oitin::Error>(())
//! ```

mod address;
mod atlas;
mod candidates;
mod judge;
mod locator;
mod names;
mod nominatim;
mod place;
mod prefixes;
mod report;
mod request;
mod routes;
mod sought;
mod standing;
mod stops;
mod valhalla;
mod wanted;

pub use locator::{Locator, Options};
pub use place::{ObjectId, Place};
pub use report::{Candidate, Located, Outcome, Report};
pub use request::{BadReply, Request};

/// The credit that OpenStreetMap's licence asks for wherever its data is shown.
pub const CREDIT: &str = oitin_core::model::MAP_CREDIT;
