//! Going through a flex block, by the choices that end soonest.

use super::walker::{Progress, Walker};
use crate::model::{Flex, Item};
use crate::timeline::conflict::Conflict;
use crate::timeline::{Entry, Subject};

/// Where one option would leave the group.
struct Branch<'a> {
    progress: Progress<'a>,
    /// The option's own time, if that cannot be made.
    missed: Option<Conflict<'a>>,
}

impl<'a> Walker<'a, '_> {
    pub(super) fn choose(&mut self, flex: &'a Flex, entry: &mut Entry<'a>) {
        entry.options = flex.options.iter().map(|option| self.aside(option)).collect();
        entry.start = self.estimate(None);
        let has_hours = |option: &Entry<'_>| option.subject.stop().is_some_and(|stop| stop.hours.is_some());
        let has_own_times = entry.options.iter().any(|option| option.has_stated_time() || has_hours(option));
        let on_offer = entry.options.iter().filter(|option| !option.subject.is_called_off());
        let outcomes: Vec<Branch<'a>> = if has_own_times {
            on_offer.map(|option| self.outcome(option.item)).collect()
        } else {
            Vec::new()
        };

        let mut has_length = self.spend(entry.subject).is_some();
        if let Some(last) = self.last_of_the_soonest(outcomes, flex.pick.get())
            && last.clock.as_ref().is_some_and(|clock| clock.is_later_than(self.progress.clock.as_ref()))
        {
            self.progress.clock = last.clock;
            self.progress.arrived_overnight = last.arrived_overnight;
            has_length = true;
        }
        if has_length {
            entry.end = self.estimate(None);
        }
        if entry.options.iter().any(|option| matches!(option.subject, Subject::Route(_) | Subject::Unknown)) {
            self.progress.place = None;
            self.progress.has_open_journey = true;
        }
    }

    fn outcome(&mut self, option: &'a Item) -> Branch<'a> {
        let catalogue = self.context.catalogue;
        let mut progress = self.progress.clone();
        if !catalogue.party(catalogue.subject(option)).meets(self.party) {
            return Branch { progress, missed: None };
        }
        let (_, observed) = self.try_out(option, &mut progress);
        let mut missed = None;
        for conflict in observed.conflicts {
            if matches!(conflict, Conflict::Closed(_)) {
                self.observed.conflicts.push(conflict);
            } else if conflict.is_lateness() && missed.is_none() {
                missed = Some(conflict);
            }
        }
        Branch { progress, missed }
    }

    /// Where the group is after the `pick` options that end soonest. Reports one if too few can be made.
    fn last_of_the_soonest(&mut self, mut outcomes: Vec<Branch<'a>>, pick: usize) -> Option<Progress<'a>> {
        outcomes.sort_by_key(|it| {
            (it.missed.is_some(), it.progress.clock.as_ref().map(|clock| clock.now.rank()))
        });
        outcomes.truncate(pick);
        let last = outcomes.pop()?;
        self.observed.conflicts.extend(last.missed);
        Some(last.progress)
    }
}
