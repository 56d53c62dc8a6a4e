//! The typed itinerary.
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

pub use oitin_core::model::{
    Alt, Amount, Booking, Budget, Category, Contact, Coord, CoordSource, Cost, CostBasis, Currency, Daily,
    Day, Duration, Expense, ExpenseCategory, Flex, Hours, Id, IdKind, InvalidValue, Item, Itinerary,
    Kilometres, Latitude, Listing, Longitude, Mode, Money, Need, NightLimit, Note, OpeningHours, Origin,
    Person, Pick, PlaceId, Purpose, Rate, Revision, Route, StatedTime, Status, Stop, Timestamp, TripRequest,
    TripStatus, Url, Visibility, Zone,
};
