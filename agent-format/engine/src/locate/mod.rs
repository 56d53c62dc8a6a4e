//! Finding a trip's stops and routes on OpenStreetMap.
//!
//! The locator says what to look up and judges what comes back. Reading an extract and asking a server are left to
//! the front end, by the engine's needs.

mod address;
mod atlas;
mod candidates;
pub mod destinations;
pub mod find;
pub mod index;
mod journeys;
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

pub(crate) use locator::{Learnt, Locator};
pub use locator::{Options, Search};
pub use oitin_core::world::{Journey, StreetWay};
pub use place::{ObjectId, Place};
pub use report::{Candidate, Located, Lookup, Report};
pub use request::{BadReply, Reply, Request};

/// The credit that OpenStreetMap's licence asks for wherever its data is shown.
pub const CREDIT: &str = oitin_core::model::MAP_CREDIT;
