//! Sights that nothing ties to an hour.

use std::collections::HashSet;

use super::{Entry, TimedDay};

impl Entry<'_> {
    /// Whether it is a sight with no time, stated or inferred.
    #[doc(hidden)]
    pub fn is_untimed_sight(&self) -> bool {
        self.subject.stop().is_some_and(|stop| stop.is_sight()) && self.start.is_none() && self.end.is_none()
    }
}

/// Takes the inferred start from each sight that has no time, no length, and no route to or from it. Its place in the
/// list says nothing about when it will be seen.
pub(super) fn forget_times(day: &mut TimedDay<'_>) {
    let legs = day.entries.iter().filter_map(|entry| entry.subject.leg());
    let ends: HashSet<_> = legs.flat_map(|leg| [&leg.route.from, &leg.route.to]).collect();
    for entry in &mut day.entries {
        let is_loose = entry
            .subject
            .stop()
            .is_some_and(|stop| stop.is_sight() && stop.dur.is_none() && !ends.contains(&stop.id));
        let is_pinned = [&entry.start, &entry.end].into_iter().flatten().any(|moment| moment.is_stated());
        if is_loose && !is_pinned {
            entry.start = None;
            entry.end = None;
        }
    }
}
