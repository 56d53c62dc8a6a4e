//! The walking clock: the earliest that it can be, going by the last stated time and what has come since.

use jiff::SignedDuration;
use jiff::civil::{Date, Time, time};

use super::Subject;
use super::conflict::{Conflict, Pin, Step};
use super::moment::{Frame, Moment};

/// Durations are estimates, so a time that is missed by no more than this is made.
const GRACE: SignedDuration = SignedDuration::from_mins(5);
/// A time before this that follows a later one is in the small hours of the next date.
pub(super) const DAWN: Time = time(6, 0, 0, 0);
pub(super) const ONE_DAY: SignedDuration = SignedDuration::from_hours(24);

pub(super) struct Clock<'a> {
    pub(super) now: Moment,
    pub(super) pin: Pin<'a>,
    steps: Vec<Step<'a>>,
    /// Whether the pin is one of the current day's.
    pub(super) is_todays: bool,
    /// Whether `now` is worth showing, and not only a bound: it is today's, and no journey since is of unknown length.
    pub(super) is_estimate: bool,
}

pub(super) fn day_after(date: Date) -> Date {
    date.tomorrow().unwrap_or(date)
}

impl<'a> Clock<'a> {
    pub(super) fn pinned(pin: Pin<'a>) -> Self {
        Self {
            now: pin.moment.plus(SignedDuration::ZERO),
            pin,
            steps: Vec::new(),
            is_todays: true,
            is_estimate: true,
        }
    }

    pub(super) fn advance(&mut self, subject: Subject<'a>, length: SignedDuration) {
        self.now = self.now.plus(length);
        self.steps.push(Step { subject, length });
    }

    /// The date that a bare `HH:MM` means. `spent_today` is what the day's items have taken so far.
    pub(super) fn date_for(&self, time: Time, frame: &Frame, day: Date, spent_today: SignedDuration) -> Date {
        let on = |date: Date| frame.resolve(date.to_datetime(time), Some(&self.now));
        let seen = |moment: &Moment| moment.seen_from(frame).unwrap_or_else(|| moment.clone()).local();
        if !self.is_todays {
            // A day's only stated time may be its last: the taxi home at 00:50.
            let follows_a_whole_day = time < DAWN && spent_today > time.duration_since(Time::midnight());
            return if follows_a_whole_day && on(day).is_surely_before(&self.now) {
                day_after(day)
            } else {
                day
            };
        }
        let pinned = seen(&self.pin.moment);
        let now = seen(&self.now);
        if self.now.since(&self.pin.moment).is_some_and(|elapsed| elapsed >= ONE_DAY) {
            return now.date();
        }
        let is_already_late = pinned.date() > day && pinned.time() < DAWN;
        match on(pinned.date()).is_surely_before(&self.pin.moment) {
            true if now.date() > pinned.date() || (time < DAWN && !is_already_late) => {
                day_after(pinned.date())
            }
            _ => pinned.date(),
        }
    }

    /// Checks the next stated time against this clock. Returns the time to spare, or the conflict.
    pub(super) fn reach(self, stated: &Pin<'a>) -> (Option<SignedDuration>, Option<Conflict<'a>>) {
        let Some(slack) = stated.moment.since(&self.now) else { return (None, None) };
        let conflict = if stated.moment.is_surely_before(&self.pin.moment) {
            Some(Conflict::Backwards { previous: self.pin, stated: stated.clone() })
        } else if stated.moment.plus(GRACE).is_surely_before(&self.now) {
            let earliest = self.now.seen_from(&stated.moment.frame).unwrap_or(self.now);
            Some(Conflict::Missed { previous: self.pin, steps: self.steps, earliest, stated: stated.clone() })
        } else {
            None
        };
        (self.is_estimate.then_some(slack), conflict)
    }
}
