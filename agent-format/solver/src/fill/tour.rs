//! One day's calls in order, with what it takes to tell at once whether one more would fit.

use std::cell::Cell;

use super::{Call, Effort, OpenDay, WishList};
use crate::day::{FAR, last_start};
use crate::{Load, Minutes, Placed, Timetables, Way, first_start};

/// A shorter wait is a welcome pause.
const WELCOME_WAIT: Minutes = 30;
/// Only between these hours is idle time a loss.
const MORNING: Minutes = 10 * 60;
const EVENING: Minutes = 17 * 60;
const ROUND_TO: Minutes = 5;

/// A day, with the ways between its calls as far as they have been needed.
pub(super) struct Ground<'l> {
    pub day: &'l OpenDay,
    ask: Box<dyn Fn(usize, usize) -> Way + 'l>,
    /// Its minutes, its travel, the metres walked and the minutes driven, each one more than it is. Zeros are not yet known.
    ways: Vec<Cell<([u16; 4], Option<u32>)>>,
    timetables: Timetables<'l>,
    /// It is dropped if what the day has leaves no time for it.
    pub has_a_pause: bool,
}

#[derive(Clone, Copy, Default)]
struct Gap {
    /// The earliest end of the call before it, and the latest start of the one after.
    free: Minutes,
    due: Minutes,
    travel: Minutes,
    stage: u32,
}

#[derive(Default)]
pub(super) struct Tour {
    pub calls: Vec<usize>,
    /// One before each call, and one after the last.
    gaps: Vec<Gap>,
    pub sums: Sums,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Sums {
    load: Load,
    effort: Effort,
    pub travel: Minutes,
    pub lengths: Minutes,
    pub waits: Minutes,
    pub is_fed: bool,
}

impl Tour {
    pub fn copy_from(&mut self, other: &Self) {
        self.calls.clone_from(&other.calls);
        self.gaps.clone_from(&other.gaps);
        self.sums = other.sums;
    }
}

impl<'l> Ground<'l> {
    pub fn new(list: &'l WishList<'_>, number: usize) -> Self {
        let day = &list.days[number];
        let ask = Box::new(move |from: usize, to: usize| {
            (list.way)(number, day.calls[from].visit, day.calls[to].visit)
        });
        Self {
            day,
            ask,
            ways: vec![Cell::default(); day.calls.len().pow(2)],
            timetables: list.timetables,
            has_a_pause: day.pause.is_some(),
        }
    }

    #[inline]
    pub fn way(&self, from: usize, to: usize) -> Way {
        let known = &self.ways[from * self.day.calls.len() + to];
        if known.get().0[0] == 0 {
            let Way { minutes, travel, load, timetable } = (self.ask)(from, to);
            let parts =
                [minutes.max(0) as u32, travel.max(0) as u32, load.metres_walked, load.minutes_driven];
            known.set((parts.map(|part| part.saturating_add(1).min(u16::MAX.into()) as u16), timetable));
        }
        let [minutes, travel, metres_walked, minutes_driven] = known.get().0.map(|part| u32::from(part) - 1);
        Way {
            minutes: minutes as Minutes,
            travel: travel as Minutes,
            load: Load { metres_walked, minutes_driven, ..Load::default() },
            timetable: known.get().1,
        }
    }

    fn way_into(&self, calls: &[usize], position: usize) -> Way {
        if position == 0 || position >= calls.len() {
            Way::default()
        } else {
            self.way(calls[position - 1], calls[position])
        }
    }

    /// When the traveller is free again, after a pause from `free` on.
    fn after_the_pause(&self, free: Minutes) -> Option<Minutes> {
        let (window, length) = self.day.pause.as_ref()?;
        Some(first_start(std::slice::from_ref(window), free)? + length)
    }

    /// Works out all of a tour from its calls. False if it cannot be travelled.
    pub fn settle(&self, tour: &mut Tour) -> bool {
        let Tour { calls, gaps, sums } = tour;
        gaps.clear();
        gaps.push(Gap { free: -FAR, due: FAR, ..Gap::default() });
        *sums = Sums::default();
        // The earliest end of each call for someone who has had the pause by then.
        let mut fed = self.after_the_pause(-FAR);
        for (position, call) in calls.iter().map(|it| &self.day.calls[*it]).enumerate() {
            let (way, before) = (self.way_into(calls, position), gaps[position]);
            let ready = way.arrival(self.timetables, before.free);
            let Some(start) = first_start(&call.windows, ready) else { return false };
            let end = start + call.length;
            if self.has_a_pause {
                let on = fed
                    .and_then(|free| first_start(&call.windows, way.arrival(self.timetables, free)))
                    .map(|it| it + call.length);
                fed = on.into_iter().chain(self.after_the_pause(end)).min();
            }
            if call.length > 0 && call.aim.is_none_or(|aim| aim < EVENING) {
                sums.waits += (start - (before.free + way.usual()).max(MORNING) - WELCOME_WAIT).max(0);
            }
            // Being kept from a meal is as bad as waiting.
            sums.waits += call.aim.map_or(0, |aim| (start - aim - WELCOME_WAIT).max(0));
            (sums.load, sums.effort) = (sums.load + way.load + call.load, sums.effort.with(call.effort));
            (sums.travel, sums.lengths) = (sums.travel + way.travel, sums.lengths + call.length);
            sums.is_fed |= call.feeds;
            gaps[position].travel = way.travel;
            gaps.push(Gap {
                free: end,
                due: FAR,
                travel: 0,
                stage: before.stage + u32::from(call.is_barrier),
            });
        }
        for (position, call) in calls.iter().map(|it| &self.day.calls[*it]).enumerate().rev() {
            let latest = gaps[position + 1].due - self.way_into(calls, position + 1).minutes - call.length;
            gaps[position].due = last_start(&call.windows, latest).unwrap_or(-FAR);
        }
        sums.load.is_within(self.day.limit) && (!self.has_a_pause || sums.is_fed || fed.is_some())
    }

    /// The positions at which a call fits the times, each with the travel that it adds. The pause, the walking and a timetable may yet rule one out.
    #[inline]
    pub fn openings(&self, tour: &Tour, new: usize, mut found: impl FnMut(usize, Minutes)) {
        let (call, sums) = (&self.day.calls[new], &tour.sums);
        let load = Load { metres_walked: 0, minutes_driven: 0, ..sums.load + call.load };
        if !load.is_within(self.day.limit) || !sums.effort.has_room_for(call.effort, self.day.most_effort) {
            return;
        }
        for (position, gap) in tour.gaps.iter().enumerate() {
            if gap.due - gap.free < call.length || call.stages.checked_shr(gap.stage).unwrap_or(0) & 1 == 0 {
                continue;
            }
            let next = tour.calls.get(position);
            let there =
                position.checked_sub(1).map(|before| self.way(tour.calls[before], new)).unwrap_or_default();
            let Some(start) = first_start(&call.windows, gap.free + there.minutes) else { continue };
            let onward = next.map(|next| self.way(new, *next)).unwrap_or_default();
            if start + call.length + onward.minutes <= gap.due
                && !next.is_some_and(|it| self.day.calls[*it].is_tied)
            {
                found(position, there.travel + onward.travel - gap.travel);
            }
        }
    }

    /// The times of a tour that holds. Its pause comes where it wastes least.
    pub fn times(&self, tour: &Tour) -> Vec<Placed> {
        let needs_a_pause = self.has_a_pause && !tour.sums.is_fed;
        let with_a_pause = (0..=tour.calls.len())
            .filter(|_| needs_a_pause)
            .filter_map(|before| self.timed(&tour.calls, Some(before)));
        let lateness = |times: &Vec<Placed>| times.iter().map(|it| i64::from(it.start)).sum::<i64>();
        with_a_pause.min_by_key(lateness).or_else(|| self.timed(&tour.calls, None)).unwrap_or_default()
    }

    /// Each idea starts at a round time, and near its aim, where that leaves room for the rest.
    fn timed(&self, calls: &[usize], pause_before: Option<usize>) -> Option<Vec<Placed>> {
        let call = |position: usize| -> &Call { &self.day.calls[calls[position]] };
        let mut latest = vec![FAR; calls.len() + 1];
        for position in (0..calls.len()).rev() {
            let mut leaves =
                self.way_into(calls, position + 1).last_start(self.timetables, latest[position + 1]);
            if let Some((window, length)) =
                self.day.pause.as_ref().filter(|_| pause_before == Some(position + 1))
            {
                leaves = last_start(std::slice::from_ref(window), leaves - length)?;
            }
            latest[position] = last_start(&call(position).windows, leaves - call(position).length)?;
        }
        let (mut times, mut free) = (Vec::new(), -FAR);
        for (position, latest) in latest.into_iter().enumerate().take(calls.len()) {
            let call = call(position);
            free = if pause_before == Some(position) { self.after_the_pause(free)? } else { free };
            let earliest =
                first_start(&call.windows, self.way_into(calls, position).arrival(self.timetables, free))
                    .filter(|it| *it <= latest)?;
            let aim = earliest.max(call.aim.unwrap_or(earliest)).min(latest);
            let round = [aim + (-aim).rem_euclid(ROUND_TO), aim - aim.rem_euclid(ROUND_TO), aim];
            let fits = |time: &Minutes| {
                (earliest..=latest).contains(time) && call.windows.iter().any(|it| it.contains(time))
            };
            let start = round.into_iter().find(fits).filter(|_| call.idea.is_some()).unwrap_or(earliest);
            free = start + call.length;
            times.push(Placed { visit: call.visit, start, end: free });
        }
        Some(times)
    }
}
