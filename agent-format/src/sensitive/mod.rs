//! Finding what is sensitive in free text.

pub(crate) mod bookings;
pub(crate) mod contacts;
pub(crate) mod folded;
pub(crate) mod secrets;
