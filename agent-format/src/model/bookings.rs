//! The records of the bookings extension.

use jiff::civil::Date;

use super::plan::{AMT, CAT, CUR, NOTE};
use super::record::record;
use super::shape::field;
use super::{Amount, Currency, ExpenseCategory, StatedTime};

record! {
    /// One reservation. Several legs may share a reference.
    Booking, "booking", Line {
        /// The confirmation code.
        reference: Option<String> = field("ref").also(&["reference", "confirmation"]),
        /// The airline, operator or agency.
        provider: Option<String> = field("provider"),
        /// The flight or train number.
        number: Option<String> = field("number"),
        /// The seat or room.
        seat: Option<String> = field("seat"),
        /// Whether the money can be had back.
        refundable: Option<bool> = field("refundable"),
        /// The last moment to cancel.
        cancel_by: Option<StatedTime> = field("cancel_by"),
        /// Details for whoever handles the booking, such as a ticket number or who pays.
        note: Option<String> = NOTE,
    }
}

record! {
    /// The record in another file that an item was imported from.
    Origin, "origin", Line {
        /// The other file's format.
        kind: String = field("kind").required(),
        /// The record's id there.
        uid: String = field("uid").required(),
    }
}

record! {
    /// The most that the trip should cost.
    Budget, "budget", Line {
        /// How much.
        amt: Amount = AMT,
        /// The currency, where that is not the itinerary's.
        cur: Option<Currency> = CUR,
    }
}

record! {
    /// A traveller.
    Person, "person", Line {
        /// Their name.
        name: String = field("name").argument(),
        /// Their job or part in the trip.
        role: Option<String> = field("role"),
        /// Their email address.
        email: Option<String> = field("email"),
        /// Their phone number.
        phone: Option<String> = field("phone"),
        /// Anything personal, such as a diet. No shared copy holds it.
        note: Option<String> = NOTE,
    }
}

record! {
    /// Someone to reach in an emergency.
    Contact, "contact", Line {
        /// Their name.
        name: String = field("name").argument(),
        /// Their email address.
        email: Option<String> = field("email"),
        /// Their phone number.
        phone: Option<String> = field("phone"),
    }
}

record! {
    /// Money that was spent.
    Expense, "expense", Line {
        /// When.
        date: Option<Date> = field("date"),
        /// On what.
        item: String = field("item").required(),
        /// How much.
        amt: Amount = AMT,
        /// The currency, where that is not the itinerary's.
        cur: Option<Currency> = CUR,
        /// What kind of spending it is.
        cat: Option<ExpenseCategory> = CAT,
    }
}
