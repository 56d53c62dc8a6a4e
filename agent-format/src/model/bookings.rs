//! The records of the bookings extension.

use jiff::civil::Date;

use super::declare::record;
use super::plan::{AMT, CAT, CUR, NOTE};
use super::shape::field;
use super::{Amount, Currency, ExpenseCategory, Key, StatedTime};

record! {
    /// One reservation. Several legs may share a reference.
    Booking, "booking", Line {
        /// The confirmation code.
        reference: Option<String> = field(Key::Ref).also(&["reference", "confirmation"]),
        /// The airline, operator or agency.
        provider: Option<String> = field(Key::Provider),
        /// The flight or train number.
        number: Option<String> = field(Key::Number),
        /// The seat or room.
        seat: Option<String> = field(Key::Seat),
        /// Whether the money can be had back.
        refundable: Option<bool> = field(Key::Refundable),
        /// The last moment to cancel.
        cancel_by: Option<StatedTime> = field(Key::CancelBy),
        /// Details for whoever handles the booking, such as a ticket number or who pays.
        note: Option<String> = NOTE,
    }
}

record! {
    /// The record in another file that an item was imported from.
    Origin, "origin", Line {
        /// The other file's format.
        kind: String = field(Key::Kind).required(),
        /// The record's id there.
        uid: String = field(Key::Uid).required(),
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
        name: String = field(Key::Name).argument(),
        /// Their job or part in the trip.
        role: Option<String> = field(Key::Role),
        /// Their email address.
        email: Option<String> = field(Key::Email),
        /// Their phone number.
        phone: Option<String> = field(Key::Phone),
        /// Anything personal, such as a diet. No shared copy holds it.
        note: Option<String> = NOTE,
    }
}

record! {
    /// Someone to reach in an emergency.
    Contact, "contact", Line {
        /// Their name.
        name: String = field(Key::Name).argument(),
        /// Their email address.
        email: Option<String> = field(Key::Email),
        /// Their phone number.
        phone: Option<String> = field(Key::Phone),
    }
}

record! {
    /// Money that was spent.
    Expense, "expense", Line {
        /// When.
        date: Option<Date> = field(Key::Date),
        /// On what.
        item: String = field(Key::Item).required(),
        /// How much.
        amt: Amount = AMT,
        /// The currency, where that is not the itinerary's.
        cur: Option<Currency> = CUR,
        /// What kind of spending it is.
        cat: Option<ExpenseCategory> = CAT,
    }
}
