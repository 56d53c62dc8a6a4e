//! The typed itinerary.
//!
//! Each field is declared once, in a `record!`, with its names and its place in KDL and JSON. The readers,
//! the writers, the suggestions and the JSON Schema all work from those declarations.
//!
//! Comparing two records ignores where in a text they were read. A trip can also be built in code:
//!
//! ```
//! use oitin::model::{Day, Item, Itinerary, Stop};
//!
//! let mut trip = Itinerary::new("Porto");
//! trip.days.push(Day::new("2027-04-16".parse()?, vec![Item::stop("lello".parse()?)]));
//! assert_eq!(trip.check().unwrap_err().to_string(), r#"itinerary "Porto" has no `stop` (and 1 more)"#);
//! assert!(serde_json::to_string(&trip).is_err());
//!
//! trip.stops.push(Stop::new("lello".parse()?, "Livraria Lello", "See the stairs"));
//! assert_eq!(serde_json::to_value(&trip)?["stops"][0]["name"], "Livraria Lello");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bookings;
mod build;
mod choices;
mod declare;
mod digest;
mod item;
mod key;
mod names;
mod opening_hours;
mod plan;
mod quantity;
pub(crate) mod record;
pub(crate) mod shape;
mod time;
pub(crate) mod vocabulary;

pub use bookings::{Booking, Budget, Contact, Expense, Origin, Person};
pub use build::IdKind;
pub use choices::{Category, CoordSource, CostBasis, ExpenseCategory, Mode, Status, TripStatus, Visibility};
pub use item::{Flex, Item, Listing, Note};
pub use names::{Currency, Id, InvalidValue, PlaceId, Url};
pub use opening_hours::OpeningHours;
pub use plan::{Alt, Coord, Cost, Day, Duration, Itinerary, Route, Stop};
pub use quantity::{Amount, Hours, Kilometres, Latitude, Longitude, Money, Pick};
pub use time::{StatedTime, Timestamp, Zone};

pub(crate) use build::Mention;
pub(crate) use digest::digest;
pub(crate) use item::ItemKind;
pub(crate) use key::Key;
pub(crate) use plan::MAP_CREDIT;
pub(crate) use time::{offset_text, parse_date, parse_offset};

/// The version of Open Itinerary that is read and written.
pub(crate) const VERSION: &str = "0.2";
/// The `$schema` of a document that keeps to the public format.
pub(crate) const PUBLIC_SCHEMA: &str =
    "https://raw.githubusercontent.com/ThatXliner/open-itin/main/open-itin.schema.json";
/// The `$schema` of a document that uses the bookings extension.
pub(crate) const BOOKINGS_SCHEMA: &str = "urn:oitin:schema:bookings:1";
