//! The earliest arrivals from one place at many, in rounds. Each round takes one more ride.

use crate::day::{Day, Run};
use crate::feed::Leave;
use crate::{Door, Journey, Network, Seconds};

const MOST_RIDES: usize = 8;
/// Nobody waits longer than this through the dead of night.
const LONGEST_NIGHT_WAIT: Seconds = 3 * 3600;
const NEVER: Seconds = Seconds::MAX / 2;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Query<'q> {
    pub day: &'q Day,
    pub from: &'q [Door],
    pub start: Seconds,
    /// The dead of the coming night.
    pub night: Seconds,
    /// A [bit](crate::Kind::bit) for each kind of vehicle that may be taken.
    pub kinds: u8,
}

/// The places to reach.
pub struct Goals {
    count: usize,
    /// Each stop with a goal and the walk to it, in order.
    doors: Vec<(u32, u32, Seconds)>,
    /// For each stop, where its own begin among those.
    firsts: Vec<u32>,
}

impl Goals {
    pub fn new<'d>(places: impl ExactSizeIterator<Item = &'d [Door]>) -> Self {
        let count = places.len();
        let of_goal =
            |(goal, doors): (u32, &'d [Door])| doors.iter().map(move |it| (it.stop, goal, it.seconds));
        let mut doors: Vec<_> = (0..).zip(places).flat_map(of_goal).collect();
        doors.sort_unstable();
        let mut firsts = Vec::new();
        (0..).zip(&doors).for_each(|(index, door)| firsts.resize(door.0 as usize + 1, index));
        Self { count, doors, firsts }
    }

    fn at(&self, stop: u32) -> impl Iterator<Item = (usize, Seconds)> {
        let doors = self.firsts.get(stop as usize).map_or(&[][..], |first| &self.doors[*first as usize..]);
        doors.iter().take_while(move |it| it.0 == stop).map(|it| (it.1 as usize, it.2))
    }
}

/// One ride, and how the traveller came to it.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub pattern: u32,
    pub run: Run,
    pub on: u32,
    pub off: u32,
    pub headway: Option<Seconds>,
    pub came: Came,
}

#[derive(Clone, Copy)]
pub(crate) struct Came {
    /// The step before, unless it is the first.
    pub step: u32,
    /// The walk or the change since then.
    pub seconds: Seconds,
    pub is_seated: bool,
}

impl Came {
    pub fn on_foot(seconds: Seconds) -> Self {
        Self { step: NONE, seconds, is_seated: false }
    }
}

/// What is known of a stop.
#[derive(Clone, Copy)]
struct Label {
    arrival: Seconds,
    step: u32,
    ready: Seconds,
    came: Came,
    /// The round in which one can set out from it.
    round: usize,
}

struct Search<'s> {
    network: &'s Network,
    query: Query<'s>,
    labels: Vec<Label>,
    steps: Vec<Step>,
    /// The stops that this round has reached sooner.
    reached: Vec<u32>,
    /// No later arrival is of use to any goal.
    limit: Seconds,
}

impl Search<'_> {
    fn ride(&mut self, number: u32, first: u32, round: usize, steps_before: u32) {
        let (feed, pattern) = self.network.pattern(number);
        let (first_stop, stops) = (self.network.first_stops[feed], &self.network.feeds[feed].stops);
        let Query { day, night, .. } = self.query;
        for lane in day.lanes(self.network, number) {
            let (mut aboard, mut known): (Option<Step>, _) = (None, None);
            for (position, call) in pattern.calls.iter().enumerate().skip(first as usize) {
                if day.is_step_free && stops[call.stop as usize].has_steps {
                    continue;
                }
                let label = &mut self.labels[(first_stop + call.stop) as usize];
                if let Some(step) = aboard.as_ref().filter(|_| call.off != Leave::No) {
                    let arrival = step.run.arrives(pattern, position);
                    if arrival < label.arrival.min(self.limit) {
                        if label.step == NONE || label.step < steps_before {
                            self.reached.push(first_stop + call.stop);
                        }
                        (label.arrival, label.step) = (arrival, self.steps.len() as u32);
                        self.steps.push(Step { off: position as u32, ..*step });
                    }
                }
                let is_in_time = |it: &Step| label.ready <= it.run.leaves(pattern, position);
                if label.round != round || call.on == Leave::No || !aboard.as_ref().is_none_or(is_in_time) {
                    continue;
                }
                let index = lane.first(pattern, position, label.ready, known);
                let Some(run) = lane.run(index, pattern, position, label.ready) else { continue };
                let leaves = run.leaves(pattern, position);
                let is_stranded =
                    label.ready < night && night <= leaves && leaves - label.ready > LONGEST_NIGHT_WAIT;
                // The same vehicle is best boarded where the walk to it is shortest.
                let is_better = |it: &Step| {
                    (run.start, label.came.seconds) < (it.run.start, it.came.seconds)
                        || (run.start == it.run.start && run.trip != it.run.trip)
                };
                if !is_stranded && leaves < self.limit && aboard.as_ref().is_none_or(is_better) {
                    let on = position as u32;
                    known = lane.headway.is_none().then_some(index);
                    aboard = Some(Step {
                        pattern: number,
                        run,
                        on,
                        off: on,
                        headway: lane.headway,
                        came: label.came,
                    });
                }
            }
        }
    }

    #[inline]
    fn get_ready(&mut self, stop: u32, ready: Seconds, came: Came, round: usize, marked: &mut Vec<u32>) {
        let label = &mut self.labels[stop as usize];
        if ready < label.ready.min(self.limit) {
            marked.extend((label.round != round).then_some(stop));
            (label.ready, label.came, label.round) = (ready, came, round);
        }
    }
}

impl Network {
    /// `found` hears of each round's better arrivals: the goal, the time, the last step and the walk from it.
    fn search(
        &self,
        query: Query<'_>,
        goals: &Goals,
        mut found: impl FnMut(usize, Seconds, u32, Seconds),
    ) -> Vec<Step> {
        let blank =
            Label { arrival: NEVER, step: NONE, ready: NEVER, came: Came::on_foot(0), round: usize::MAX };
        let labels = vec![blank; self.calling.len()];
        let mut search =
            Search { network: self, query, labels, steps: Vec::new(), reached: Vec::new(), limit: NEVER };
        let (mut marked, mut queue, mut firsts) = (Vec::new(), Vec::new(), vec![NONE; self.patterns.len()]);
        let mut best = vec![(NEVER, NONE, 0); goals.count];
        for door in query.from {
            search.get_ready(
                door.stop,
                query.start + door.seconds,
                Came::on_foot(door.seconds),
                0,
                &mut marked,
            );
        }
        for round in 0..MOST_RIDES {
            for (pattern, position) in marked.drain(..).flat_map(|stop| &self.calling[stop as usize]) {
                let first = &mut firsts[*pattern as usize];
                queue.extend((*first == NONE).then_some(*pattern));
                *first = (*first).min(*position);
            }
            let steps_before = search.steps.len() as u32;
            for pattern in queue.drain(..) {
                let first = std::mem::replace(&mut firsts[pattern as usize], NONE);
                if self.kind(pattern).bit() & query.kinds != 0 {
                    search.ride(pattern, first, round, steps_before);
                }
            }
            let reached = std::mem::take(&mut search.reached);
            for stop in &reached {
                let Label { arrival, step, .. } = search.labels[*stop as usize];
                for (goal, walk) in goals.at(*stop) {
                    best[goal] =
                        if arrival + walk < best[goal].0 { (arrival + walk, step, walk) } else { best[goal] };
                }
            }
            for (goal, (time, step, walk)) in
                best.iter().enumerate().filter(|(_, it)| (steps_before..NONE).contains(&it.1))
            {
                found(goal, *time, *step, *walk);
            }
            search.limit = best.iter().map(|it| it.0).max().unwrap_or(0);
            for stop in reached {
                let Label { arrival, step, .. } = search.labels[stop as usize];
                for change in if arrival < search.limit { self.changes(stop) } else { &[] } {
                    let came = Came { step, seconds: change.seconds, is_seated: change.is_seated };
                    search.get_ready(change.to, arrival + change.seconds, came, round + 1, &mut marked);
                }
            }
            if marked.is_empty() {
                break;
            }
        }
        search.steps
    }

    /// For each goal, when to set out for the earliest arrival there, and that arrival.
    pub fn quickest(&self, query: Query<'_>, goals: &Goals) -> Vec<Option<[Seconds; 2]>> {
        let mut ends = vec![None; goals.count];
        let steps = self.search(query, goals, |goal, time, step, _| ends[goal] = Some((time, step)));
        let run = |(time, last): (Seconds, u32)| Some([self.sets_out(&chain(&steps, last).last()?), time]);
        ends.into_iter().map(|end| run(end?)).collect()
    }

    /// The earliest journey with each number of rides, as long as one more ride gets there sooner.
    pub fn journeys(&self, query: Query<'_>, to: &[Door]) -> Vec<Journey> {
        let mut ends = Vec::new();
        let steps =
            self.search(query, &Goals::new([to].into_iter()), |_, _, step, walk| ends.push((step, walk)));
        let journey = |(last, walk): (u32, Seconds)| {
            let mut own: Vec<Step> = chain(&steps, last).collect();
            own.reverse();
            self.journey(query.day, &own, walk)
        };
        ends.into_iter().map(journey).collect()
    }

    /// Every vehicle that goes there with no change, from the query's start until its night, even if a later one is there sooner.
    pub fn departures(&self, query: Query<'_>, to: &[Door]) -> Vec<Journey> {
        let mut pairs = Vec::new();
        for (near, far) in query.from.iter().flat_map(|near| to.iter().map(move |far| (near, far))) {
            for &(number, on) in
                self.calling[near.stop as usize].iter().filter(|it| self.kind(it.0).bit() & query.kinds != 0)
            {
                let calls = &self.pattern(number).1.calls;
                let is_open = |off: u32| {
                    on < off && calls[on as usize].on != Leave::No && calls[off as usize].off != Leave::No
                };
                let offs =
                    self.calling[far.stop as usize].iter().filter(|it| it.0 == number && is_open(it.1));
                pairs.extend(offs.map(|it| (number, near.seconds + far.seconds, on, it.1, near.seconds)));
            }
        }
        pairs.sort_unstable();
        // A loop may call twice at the nearest stops.
        pairs.dedup_by(|next, best| next.0 == best.0 && (next.1 > best.1 || next.2 == best.2));
        let mut journeys = Vec::new();
        for (pattern, walks, on, off, walk) in pairs {
            for lane in query.day.lanes(self, pattern) {
                let step = |run: &Run| Step {
                    pattern,
                    run: *run,
                    on,
                    off,
                    headway: lane.headway,
                    came: Came::on_foot(walk),
                };
                let is_today = |run: &&Run| {
                    (query.start..query.night).contains(&run.leaves(self.pattern(pattern).1, on as usize))
                };
                journeys.extend(
                    lane.runs
                        .iter()
                        .filter(is_today)
                        .map(|run| self.journey(query.day, &[step(run)], walks - walk)),
                );
            }
        }
        journeys.sort_by_key(|it| it.rides[0].leaves.timestamp());
        journeys
    }
}

/// The steps of a journey, from its last.
fn chain(steps: &[Step], last: u32) -> impl Iterator<Item = Step> {
    std::iter::successors(steps.get(last as usize).copied(), |step| {
        steps.get(step.came.step as usize).copied()
    })
}
