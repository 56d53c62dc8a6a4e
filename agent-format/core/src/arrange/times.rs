//! Writing a new time where the old one stood, and in its form.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};
use oitin_solver::Minutes;

use super::minutes;
use crate::model::{Listing, StatedTime, Zone};

pub(super) fn of_day(time: Time) -> Minutes {
    minutes(time.duration_since(Time::midnight()))
}

/// A time of a day, at a place.
#[derive(Clone, Copy)]
pub(super) struct NewTime<'z> {
    pub date: Date,
    pub time: Minutes,
    pub zone: Option<&'z Zone>,
}

impl NewTime<'_> {
    /// With a date and an offset if `old` has them. It is `old` itself if that says the same.
    pub fn like(self, old: Option<&StatedTime>) -> StatedTime {
        let local = DateTime::from(self.date).saturating_add(SignedDuration::from_mins(self.time.into()));
        let in_its_zone = || {
            self.zone.and_then(|zone| Some(zone.rules().to_offset(zone.rules().to_timestamp(local).ok()?)))
        };
        let offset = old.and_then(StatedTime::offset).map(|old| in_its_zone().unwrap_or(old));
        let dated = old.and_then(StatedTime::date).and_then(|_| StatedTime::dated(local, offset));
        dated.unwrap_or(StatedTime::clock(local.time()))
    }
}

/// Changes a stop's time on its listing if that has one, or else on the stop.
pub(super) fn set(own: &mut Option<StatedTime>, of_the_stop: &mut Option<StatedTime>, time: NewTime<'_>) {
    let field = if own.is_some() { own } else { of_the_stop };
    *field = Some(time.like(field.as_ref()));
}

/// Gives a route's listing these times, in the form of those that held for it.
pub(super) fn set_both(listing: &mut Listing, old: [Option<StatedTime>; 2], [dep, arr]: [NewTime<'_>; 2]) {
    let [old_dep, old_arr] = old;
    listing.arr = old_arr.as_ref().map(|old| arr.like(Some(old)));
    listing.dep = (old_dep.is_some() || old_arr.is_none()).then(|| dep.like(old_dep.as_ref()));
}
