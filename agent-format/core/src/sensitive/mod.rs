//! Finding what is sensitive in free text.

pub mod bookings;
pub mod codes;
pub mod contacts;
pub mod credentials;
pub mod folded;
pub mod links;
pub mod prices;
pub mod secrets;
