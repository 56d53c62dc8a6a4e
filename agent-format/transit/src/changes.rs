//! Where one can change to from a stop, and how long that takes.

use rustc_hash::FxHashMap;

use crate::feed::{Between, Feed, Rule, Scope, Stop};
use crate::{Network, Seconds, metres_between, seconds_to_walk};

/// The least time for a change that the feed says nothing of, even at one platform.
const LEAST_CHANGE: Seconds = 3 * 60;
/// What a walk between stops takes besides the walking.
const FINDING_THE_WAY: Seconds = 60;
const FARTHEST_CHANGE: f64 = 400.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub to: u32,
    pub seconds: Seconds,
    pub is_seated: bool,
}

pub(crate) struct Rules {
    rules: FxHashMap<Between, Rule>,
    /// For a platform or a station, the stops that a rule or the station joins it to, however far they are.
    joined: FxHashMap<u32, Vec<u32>>,
}

impl Rules {
    pub fn of(feed: &Feed) -> Self {
        let mut members: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
        for (index, stop) in (0..).zip(&feed.stops).filter(|(index, it)| it.station != *index) {
            members.entry(stop.station).or_default().push(index);
            members.entry(stop.platform).or_default().push(index);
        }
        let mut pairs: Vec<[u32; 2]> = feed.rules.iter().map(|([from, to], _)| [from.0, to.0]).collect();
        pairs.extend(members.keys().map(|station| [*station; 2]));
        pairs.sort_unstable();
        pairs.dedup();
        let mut joined: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
        for [from, to] in pairs.into_iter().filter(|[_, to]| (*to as usize) < feed.stops.len()) {
            joined.entry(from).or_default().extend(members.get(&to).into_iter().flatten().chain([&to]));
        }
        Self { rules: feed.rules.iter().copied().collect(), joined }
    }

    /// The most specific: by trips, then by lines, and a platform's before its station's.
    fn between(&self, from: &Stop, to: &Stop) -> Option<Rule> {
        const ORDER: [[usize; 2]; 9] =
            [[0, 0], [0, 1], [1, 0], [0, 2], [2, 0], [1, 1], [1, 2], [2, 1], [2, 2]];
        let scopes = |it: &Stop| [it.trip.map(Scope::Trip), it.line.map(Scope::Line), Some(Scope::Any)];
        let with_scopes = |[own, other]: [usize; 2]| {
            let (own, other) = scopes(from)[own].zip(scopes(to)[other])?;
            let mut ends =
                [from.platform, from.station].into_iter().flat_map(|a| [(a, to.platform), (a, to.station)]);
            ends.find_map(|(a, b)| self.rules.get(&[(a, own), (b, other)]).copied())
        };
        (!self.rules.is_empty()).then(|| ORDER.into_iter().find_map(with_scopes))?
    }
}

impl Network {
    pub(crate) fn changes(&self, stop: u32) -> &[Change] {
        self.changes[stop as usize].get_or_init(|| {
            let (from, feed) = (self.stop(stop), self.feed_of(stop));
            let rules = &self.rules[feed];
            let joined =
                [from.platform, from.station].into_iter().filter_map(|it| rules.joined.get(&it)).flatten();
            let near = self.near(from.point, FARTHEST_CHANGE).into_iter().map(|it| it.1);
            let mut others: Vec<u32> = joined.map(|it| it + self.first_stops[feed]).chain(near).collect();
            others.sort_unstable();
            others.dedup();
            let change = |other: u32| {
                let (to, is_of_its_feed) = (self.stop(other), self.feed_of(other) == feed);
                let metres = metres_between(from.point, to.point);
                let usual = LEAST_CHANGE.max(FINDING_THE_WAY + seconds_to_walk(metres));
                let rule = rules.between(from, to).filter(|_| is_of_its_feed);
                let seconds = match rule {
                    Some(Rule::Seated) => 0,
                    _ if from.is_sealed || to.is_sealed => return None,
                    Some(Rule::Forbidden) => return None,
                    Some(Rule::Takes(seconds)) => seconds,
                    Some(Rule::Usual) => usual,
                    None => (metres <= FARTHEST_CHANGE || (is_of_its_feed && from.station == to.station))
                        .then_some(usual)?,
                };
                Some(Change { to: other, seconds, is_seated: rule == Some(Rule::Seated) })
            };
            others.into_iter().filter_map(change).collect()
        })
    }
}
