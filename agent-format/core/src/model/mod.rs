//! The typed itinerary.
//!
//! Each field is declared once, in a `record!`, with its names and its place in KDL and JSON. The readers,
//! the writers, the suggestions and the JSON Schema all work from those declarations.

mod bookings;
mod build;
mod choices;
mod connection;
mod declare;
mod digest;
mod item;
mod key;
mod names;
pub(crate) mod opening_hours;
mod plan;
mod quantity;
pub mod record;
mod request;
pub mod shape;
mod time;
pub(crate) mod vocabulary;

pub use bookings::{Booking, Budget, Contact, Expense, Origin, Person, Revision};
pub use build::IdKind;
pub use choices::{
    Category, CoordSource, CostBasis, ExpenseCategory, Mode, Need, Purpose, Status, TripStatus, Visibility,
};
pub use connection::{Connection, Ride};
pub use item::{Flex, Item, Listing, Note};
pub use names::{Currency, Id, InvalidValue, PlaceId, Url};
pub use opening_hours::OpeningHours;
pub use plan::{Alt, Coord, Cost, Day, Duration, Itinerary, Route, Stop};
pub use quantity::{Amount, Hours, Kilometres, Latitude, Longitude, Money, Pick};
pub use request::{Daily, NightLimit, Rate, TripRequest, tagged};
pub use time::{StatedTime, Timestamp, Zone};

pub(crate) use build::Mention;
pub use digest::digest;
pub use item::ItemKind;
pub use key::Key;
pub use plan::MAP_CREDIT;
pub use time::{offset_text, parse_date, parse_offset};

/// The version of Open Itinerary that is read and written.
pub const VERSION: &str = "0.2";
/// The `$schema` of a document that keeps to the public format.
pub const PUBLIC_SCHEMA: &str =
    "https://raw.githubusercontent.com/ThatXliner/open-itin/main/open-itin.schema.json";
/// The `$schema` of a document that uses the bookings extension.
pub const BOOKINGS_SCHEMA: &str = "urn:oitin:schema:bookings:1";
