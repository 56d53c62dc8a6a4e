//! The walking clock: the earliest that it can be, going by the last stated time and what has come since.

use jiff::SignedDuration;
use jiff::civil::{Date, Time, time};

use super::Subject;
use super::conflict::{Conflict, Hop, Hops, Pin, Step, Steps};
use super::moment::{Frame, Moment};
use super::party::Party;
use crate::model::Key;

/// Durations are estimates, so a time that is missed by no more than this is made.
pub(crate) const GRACE: SignedDuration = SignedDuration::from_mins(5);
/// A time before this that follows a later one is in the small hours of the next date.
pub(crate) const DAWN: Time = time(6, 0, 0, 0);
pub(crate) const ONE_DAY: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone)]
pub(super) struct Clock<'a> {
    pub(super) now: Moment,
    pub(super) pin: Pin<'a>,
    steps: Steps<'a>,
    hops: Option<Hops<'a>>,
    /// Those who set this clock for the others, by being the last to join them.
    pub(super) set_by: Option<Party>,
    /// Whether the pin is one of the current day's.
    pub(super) is_todays: bool,
    /// Whether `now` is worth showing, and not only a bound: it is today's, and no journey since is of unknown length.
    pub(super) is_estimate: bool,
}

pub(crate) fn day_after(date: Date) -> Date {
    date.tomorrow().unwrap_or(date)
}

impl<'a> Clock<'a> {
    pub(super) fn pinned(pin: Pin<'a>) -> Self {
        Self {
            now: pin.moment.plus(SignedDuration::ZERO),
            pin,
            steps: Steps::default(),
            hops: None,
            set_by: None,
            is_todays: true,
            is_estimate: true,
        }
    }

    pub(super) fn advance(&mut self, subject: Subject<'a>, length: SignedDuration) {
        self.now = self.now.plus(length);
        self.steps.push(Step { subject, length, is_wait: false });
    }

    /// Waits for a stop to open. The way there may be travelled meanwhile.
    pub(super) fn wait(&mut self, subject: Subject<'a>, length: SignedDuration) {
        self.now = self.now.plus(length);
        self.steps.push(Step { subject, length, is_wait: true });
        self.hops = None;
    }

    pub(super) fn hop(&mut self, hop: Hop<'a>) {
        let zero = SignedDuration::ZERO;
        let hops = self.hops.get_or_insert(Hops { longest: hop, certain: zero, likely: zero });
        hops.certain = hops.certain.saturating_add(hop.certain);
        hops.likely = hops.likely.saturating_add(hop.likely);
        if hop.likely > hops.longest.likely {
            hops.longest = hop;
        }
    }

    /// Whether anything has taken time since the pin.
    pub(super) fn has_steps(&self) -> bool {
        !self.steps.first.is_empty()
    }

    pub(super) fn is_later_than(&self, other: Option<&Self>) -> bool {
        other.is_none_or(|other| self.now.since(&other.now).is_some_and(|lead| lead.is_positive()))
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
    pub(super) fn reach(
        self,
        stated: &Pin<'a>,
        party: Party,
    ) -> (Option<SignedDuration>, Option<Conflict<'a>>) {
        let Some(spare) = stated.moment.since(&self.now) else { return (None, None) };
        let party =
            self.set_by.map(|last| last.among(party)).filter(|last| *last != Party::NOBODY).unwrap_or(party);
        let allowed = spare.saturating_add(GRACE + self.now.leeway + stated.moment.leeway);
        let previous = self.pin;
        let stated = stated.clone();
        let conflict = if previous.field != Key::Hours && stated.moment.is_surely_before(&previous.moment) {
            Some(Conflict::Backwards { previous, stated, party })
        } else if allowed.is_negative() {
            let earliest = self.now.seen_from(&stated.moment.frame).unwrap_or(self.now);
            Some(Conflict::Missed { previous, steps: self.steps, earliest, stated, party })
        } else {
            let hops = self.hops.filter(|hops| hops.likely > allowed);
            hops.map(|hops| Conflict::TooFar { previous, hops, spare, stated, party })
        };
        (self.is_estimate.then_some(spare), conflict)
    }
}
