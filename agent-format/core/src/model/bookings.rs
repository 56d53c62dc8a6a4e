//! The records of the bookings extension.

use jiff::civil::Date;

use super::declare::record;
use super::plan::{AMT, ARR, CAT, CUR, DEP, NOTE};
use super::shape::{Seen, field};
use super::{Amount, Category, Currency, ExpenseCategory, Key, Mode, Route, StatedTime, Stop, Timestamp};

record! {
    /// One reservation. Several legs may share a reference.
    Booking, "booking", Line {
        /// The confirmation code.
        reference: Option<String> = field(Key::Ref, Seen::AsReference).also(&["reference", "confirmation"]),
        /// The airline, operator or agency.
        provider: Option<String> = field(Key::Provider, Seen::ByAll),
        /// The flight or train number.
        number: Option<String> = field(Key::Number, Seen::ByAll),
        /// The seat or room.
        seat: Option<String> = field(Key::Seat, Seen::ByStaff),
        /// The traveller whom it is for, where each has their own.
        who: Option<String> = field(Key::Who, Seen::ByStaff),
        /// Whether the money can be had back.
        refundable: Option<bool> = field(Key::Refundable, Seen::ByAdmin),
        /// The last moment to cancel.
        cancel_by: Option<StatedTime> = field(Key::CancelBy, Seen::ByAdmin).or_a_date(),
        /// When it lapses, if it is only held.
        held_until: Option<StatedTime> = field(Key::HeldUntil, Seen::ByAdmin).or_a_date(),
        /// Details for whoever handles the booking, such as a ticket number or who pays.
        note: Option<String> = NOTE.seen(Seen::ByAdmin),
        /// Its part of the item's cost, in the same currency, where several bookings add up to that.
        share: Option<Amount> = field(Key::Share, Seen::ByAdmin),
        /// When it was last changed, where the item's bookings differ in that.
        modified: Option<Timestamp> = field(Key::Modified, Seen::ByNobody),
        /// When its seat was given, if a later message left that out.
        seat_modified: Option<Timestamp> = field(Key::SeatModified, Seen::ByNobody),
        /// When its price was given, if a later message left that out.
        price_modified: Option<Timestamp> = field(Key::PriceModified, Seen::ByNobody),
    }
}

record! {
    /// The record in another file that an item was imported from.
    Origin, "origin", Line {
        /// The other file's format.
        kind: String = field(Key::Kind, Seen::ByNobody).required(),
        /// The record's id there.
        uid: String = field(Key::Uid, Seen::ByNobody).required(),
        /// When the record was last changed there, so that an older copy of it can be told.
        modified: Option<Timestamp> = field(Key::Modified, Seen::ByNobody),
        /// A calendar event's `SEQUENCE`, which counts its revisions.
        sequence: Option<u64> = field(Key::Sequence, Seen::ByNobody),
        /// The name of the calendar that it was merged from.
        calendar: Option<String> = field(Key::Calendar, Seen::ByNobody),
        /// What tells that calendar from others of its name.
        feed: Option<String> = field(Key::Feed, Seen::ByNobody),
    }
}

record! {
    /// A message that overrules the older ones about a booking or an event, which may yet be merged. It calls off what
    /// they say, unless it has an `arr`.
    Revision, "revision", Line {
        /// The reference of the booking.
        reference: Option<String> = field(Key::Ref, Seen::ByNobody),
        /// The id of the event, or of one date of a series.
        uid: Option<String> = field(Key::Uid, Seen::ByNobody),
        /// The one traveller whom it is for.
        who: Option<String> = field(Key::Who, Seen::ByNobody),
        /// Only the booking's journeys of this mode are meant.
        mode: Option<Mode> = field(Key::Mode, Seen::ByNobody),
        /// Only the booking's stays are meant, or with any other category only its visits.
        cat: Option<Category> = CAT.seen(Seen::ByNobody),
        /// Whether it holds for the later dates of the series too.
        onward: Option<bool> = field(Key::Onward, Seen::ByNobody),
        /// The new start of that date of the series.
        arr: Option<StatedTime> = ARR.seen(Seen::ByNobody),
        /// Its new end.
        dep: Option<StatedTime> = DEP.seen(Seen::ByNobody),
        /// The message's `SEQUENCE`.
        sequence: Option<u64> = field(Key::Sequence, Seen::ByNobody),
        /// When the message was written.
        modified: Option<Timestamp> = field(Key::Modified, Seen::ByNobody),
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
        name: String = field(Key::Name, Seen::ByAll).argument(),
        /// Their job or part in the trip.
        role: Option<String> = field(Key::Role, Seen::ByAll),
        /// Their email address.
        email: Option<String> = field(Key::Email, Seen::AsContact),
        /// Their phone number.
        phone: Option<String> = field(Key::Phone, Seen::AsContact),
        /// Anything personal, such as a diet. No shared copy holds it.
        note: Option<String> = NOTE.seen(Seen::ByNobody),
    }
}

record! {
    /// Someone to reach in an emergency.
    Contact, "contact", Line {
        /// Their name.
        name: String = field(Key::Name, Seen::ByAll).argument(),
        /// Their email address.
        email: Option<String> = field(Key::Email, Seen::AsContact),
        /// Their phone number.
        phone: Option<String> = field(Key::Phone, Seen::AsContact),
    }
}

record! {
    /// Money that was spent.
    Expense, "expense", Line {
        /// When.
        date: Option<Date> = field(Key::Date, Seen::ByAll),
        /// On what.
        item: String = field(Key::Item, Seen::ByAll).required(),
        /// How much.
        amt: Amount = AMT,
        /// The currency, where that is not the itinerary's.
        cur: Option<Currency> = CUR,
        /// What kind of spending it is.
        cat: Option<ExpenseCategory> = CAT,
    }
}

impl Booking {
    /// Takes out of an item's bookings what the item says for them all: a date that each has, and the share of a
    /// booking that stands alone.
    #[doc(hidden)]
    pub fn simplify(bookings: &mut [Self]) {
        for booking in bookings.iter_mut() {
            let modified = booking.modified.as_ref();
            booking.seat_modified.take_if(|it| Some(&*it) == modified);
            booking.price_modified.take_if(|it| Some(&*it) == modified);
        }
        if bookings.windows(2).all(|pair| pair[0].modified == pair[1].modified) {
            bookings.iter_mut().for_each(|booking| booking.modified = None);
        }
        if let [only] = bookings {
            only.share = None;
        }
    }
}

macro_rules! with_bookings {
    ($type:ty) => {
        impl $type {
            /// `booking`, and then `more_bookings`.
            pub fn bookings(&self) -> impl Iterator<Item = &Booking> + Clone {
                self.booking.iter().chain(&self.more_bookings)
            }

            /// Replaces `booking` and `more_bookings`.
            pub fn set_bookings(&mut self, bookings: impl IntoIterator<Item = Booking>) {
                let mut bookings = bookings.into_iter();
                self.booking = bookings.next();
                self.more_bookings = bookings.collect();
            }
        }
    };
}
with_bookings!(Stop);
with_bookings!(Route);
