//! How firm a stop or a route is. Whatever asks "is it booked?" asks here.

use super::Subject;
use crate::model::Status;

/// Each binds the plan more than those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Commitment {
    /// Cancelled or skipped.
    CalledOff,
    /// Its day and its times are the plan's to choose.
    Planned,
    /// They are not, though nothing says that it is booked: it is `fixed`, a meeting, from a calendar, or has a booking that is not confirmed.
    Promised,
    /// Confirmed, or it has a reference and no status.
    Booked,
    Done,
}

#[doc(hidden)]
impl Subject<'_> {
    pub fn commitment(self) -> Commitment {
        let is_promised = || self.fixed() == Some(true) || self.with().is_some_and(|with| !with.is_empty());
        match self.status() {
            Some(status) if status.is_called_off() => Commitment::CalledOff,
            Some(Status::Done) => Commitment::Done,
            Some(Status::Confirmed) => Commitment::Booked,
            None if self.has_a_reference() => Commitment::Booked,
            None if self.booking().is_some() => Commitment::Promised,
            _ if self.has_a_reference() || self.is_an_appointment() => Commitment::Promised,
            _ if is_promised() => Commitment::Promised,
            _ => Commitment::Planned,
        }
    }

    pub fn is_booked(self) -> bool {
        self.commitment() == Commitment::Booked
    }

    /// Whether its day and its stated times are not the plan's to choose.
    pub fn is_promised(self) -> bool {
        self.commitment() >= Commitment::Promised
    }

    /// Whether a supplier knows of it, even as held or as cancelled.
    pub fn is_with_a_supplier(self) -> bool {
        self.is_booked() || self.has_a_reference()
    }

    fn is_an_appointment(self) -> bool {
        let is_timed = self.arr().is_some() || self.dep().is_some();
        is_timed && self.fixed() != Some(false) && self.origin().is_some_and(|origin| origin.kind == "ics")
    }

    fn has_a_reference(self) -> bool {
        self.bookings().any(|booking| booking.reference.is_some())
    }
}
