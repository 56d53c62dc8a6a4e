//! Finding what is sensitive in free text.

pub mod bookings;
pub mod contacts;
pub mod folded;
pub mod secrets;
