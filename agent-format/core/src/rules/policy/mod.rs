//! Is the trip what was asked for, and what is allowed?

pub(crate) mod asked;
pub(super) mod missing_rate;
pub(super) mod non_refundable;
pub(super) mod open_question;
pub(super) mod over_budget;
pub(super) mod request_mismatch;
pub(super) mod secret_in_text;
pub(super) mod too_many_connections;
pub mod weakened;

use jiff::civil::Date;

use super::Context;
use crate::model::{Mode, Money, TripRequest};

/// The limits that a team or a request sets on a trip.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policy {
    /// The most that the trip may cost.
    pub max_budget: Option<Money>,
    /// Whether lodging must be refundable.
    pub require_refundable: bool,
    /// The most changes of plane in one journey.
    pub max_stops: Option<usize>,
}

/// What a traveller asked for. `oitin::parse_request` reads one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// What it has that a trip's own request could have too. It wins over that.
    #[doc(hidden)]
    pub asked: Option<TripRequest>,
    #[doc(hidden)]
    pub policy: Policy,
    #[doc(hidden)]
    pub legs: Vec<RequestedLeg>,
    #[doc(hidden)]
    pub stays: Vec<RequestedStay>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RequestedLeg {
    pub from: Option<String>,
    pub to: Option<String>,
    pub date: Date,
    pub mode: Mode,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RequestedStay {
    pub place: Option<String>,
    pub check_in: Date,
    pub check_out: Date,
}

impl Context<'_> {
    fn asked(&self) -> Option<&TripRequest> {
        self.timeline.trip.request.as_ref().filter(|_| self.is_whole)
    }

    /// Every policy that applies, with the word for whose it is.
    pub(super) fn policies(&self) -> impl Iterator<Item = (&'static str, &Policy)> {
        [("the policy", self.policy)]
            .into_iter()
            .chain(self.request.map(|request| ("the request", &request.policy)))
    }
}
