//! Is the trip what was asked for, and what is allowed?

pub(super) mod non_refundable;
pub(super) mod open_question;
pub(super) mod over_budget;
pub(super) mod request_mismatch;
pub(super) mod secret_in_text;
pub(super) mod too_many_connections;

use jiff::civil::Date;

use super::Context;
use crate::model::{Mode, Money};

/// The limits that a team or a request sets on a trip.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Policy {
    /// The most that the trip may cost.
    pub max_budget: Option<Money>,
    /// Whether lodging must be refundable.
    pub require_refundable: bool,
    /// The most changes of plane in one journey.
    pub max_stops: Option<usize>,
}

/// What a traveller asked for. [`crate::parse_request`] reads one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub(crate) policy: Policy,
    pub(crate) legs: Vec<RequestedLeg>,
    pub(crate) stays: Vec<RequestedStay>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RequestedLeg {
    pub(crate) from: Option<String>,
    pub(crate) to: Option<String>,
    pub(crate) date: Date,
    pub(crate) mode: Mode,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RequestedStay {
    pub(crate) place: Option<String>,
    pub(crate) check_in: Date,
    pub(crate) check_out: Date,
}

impl Context<'_> {
    /// Every policy that applies, with the word for whose it is.
    pub(super) fn policies(&self) -> impl Iterator<Item = (&'static str, &Policy)> {
        [("the policy", self.policy)]
            .into_iter()
            .chain(self.request.map(|request| ("the request", &request.policy)))
    }
}
