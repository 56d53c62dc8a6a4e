//! The moments by which something must be done.

use super::{Subject, Timeline};
use crate::model::{StatedTime, Status};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lapse {
    /// After it, the booking cannot be cancelled.
    Cancel,
    /// After it, the supplier lets the booking go.
    Hold,
    /// A task is due.
    Due,
}

impl Lapse {
    /// The name of the field that gives it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Cancel => "cancel_by",
            Self::Hold => "held_until",
            Self::Due => "due",
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Deadline<'a> {
    pub(crate) lapse: Lapse,
    pub(crate) at: &'a StatedTime,
    pub(crate) subject: Subject<'a>,
}

impl<'a> Deadline<'a> {
    pub(crate) fn all_of(subject: Subject<'a>) -> Vec<Self> {
        let of_bookings =
            subject.bookings().flat_map(|it| [(Lapse::Cancel, &it.cancel_by), (Lapse::Hold, &it.held_until)]);
        let task = subject.stop().filter(|stop| stop.status != Some(Status::Done));
        let given = of_bookings.chain(task.map(|stop| (Lapse::Due, &stop.due)));
        let mut all: Vec<Self> =
            given.filter_map(|(lapse, at)| Some(Self { lapse, at: at.as_ref()?, subject })).collect();
        all.dedup_by_key(|deadline| (deadline.lapse, deadline.at));
        all
    }
}

impl<'a> Timeline<'a> {
    /// The deadlines of all that is not called off, earliest first.
    pub(crate) fn deadlines(&self) -> Vec<Deadline<'a>> {
        let open = self.catalogue.definitions().filter(|subject| !subject.is_called_off());
        let mut deadlines: Vec<_> = open.flat_map(Deadline::all_of).collect();
        deadlines.sort_by_key(|deadline| (deadline.at.date(), deadline.at.time()));
        deadlines
    }
}
