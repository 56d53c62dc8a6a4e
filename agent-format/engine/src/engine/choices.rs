//! Plans that mend a trip in different ways, each with what it gains and what it costs.

use std::collections::BTreeSet;
use std::fmt;

use jiff::SignedDuration;
use jiff::civil::Date;
use serde::Serialize;

use super::Step;
use super::mending::Mended;
use oitin_core::arrange::ChangeKind;
use oitin_core::diagnostic::wording::{counted, listed};
use oitin_core::model::{Item, Itinerary};
use oitin_core::timeline::durations::spoken;

pub(super) const MOST_CHOICES: usize = 3;
/// Two plans are as good in a respect if they differ by fewer minutes than this.
const NOTICEABLE: i32 = 20;

/// One way to mend a trip.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    /// What it does, in a line.
    pub summary: String,
    /// Where it is better than another choice.
    pub gains: Vec<String>,
    /// Where it is worse than one.
    pub costs: Vec<String>,
    /// All that it would change.
    pub changes: Vec<Step>,
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)?;
        let told = [("For it", &self.gains), ("Against it", &self.costs)];
        told.iter()
            .filter(|(_, it)| !it.is_empty())
            .try_for_each(|(word, it)| write!(f, ". {word}: {}", it.join(", ")))?;
        f.write_str(".")
    }
}

/// Each stop with each date that lists it. Two plans differ in kind if these do.
pub(super) fn dates_of_stops(trip: &Itinerary) -> BTreeSet<(String, Date)> {
    let items = trip
        .days
        .iter()
        .flat_map(|day| day.items.iter().flat_map(Item::flattened).map(|item| (item, day.date)));
    let is_a_visit = |id: &str| trip.stop(id).is_some_and(|stop| !stop.is_accommodation());
    let stops =
        items.filter_map(
            |(item, date)| if let Item::Stop(it) = item { Some((it.id.to_string(), date)) } else { None },
        );
    stops.filter(|(id, _)| is_a_visit(id)).collect()
}

fn summary(plan: &Mended) -> String {
    let moves = |kind: ChangeKind| plan.changes.iter().filter(move |it| it.kind == kind && it.is_a_move);
    let name = |message: &str| message.split([':', ',']).next().unwrap_or_default().to_owned();
    let named = |kind: ChangeKind, one: &str, several: &str| match moves(kind).count() {
        0 => None,
        count @ 1..=3 => Some(format!(
            "{} {}",
            listed(moves(kind).map(|it| name(&it.message)), "and"),
            if count == 1 { one } else { several }
        )),
        count => Some(format!("{count} stops {several}")),
    };
    let mut parts: Vec<String> = moves(ChangeKind::Traded).map(|it| name(&it.message)).collect();
    parts.extend(named(ChangeKind::Moved, "changes day", "change day"));
    parts.extend(named(ChangeKind::Dropped, "is left out", "are left out"));
    if parts.is_empty() { "Every stop keeps its day".to_owned() } else { parts.join("; ") }
}

pub(super) fn described(plans: &[Mended]) -> Vec<Choice> {
    let time = |minutes: i32| spoken(SignedDuration::from_mins(minutes.into()));
    let choice = |plan: &Mended| {
        let (mut gains, mut costs) = (Vec::new(), Vec::new());
        // The less of `measure`, the better.
        let mut weigh =
            |measure: &dyn Fn(&Mended) -> i32, least: i32, gain: String, cost: &dyn Fn(i32) -> String| {
                let (own, best, worst) =
                    (measure(plan), plans.iter().map(measure).min(), plans.iter().map(measure).max());
                match best.map_or(0, |best| own - best) {
                    worse if worse >= least => costs.push(cost(worse)),
                    _ if worst.is_some_and(|worst| worst - own >= least) => gains.push(gain),
                    _ => {}
                }
            };
        let gauge = plan.gauge;
        weigh(&|it| it.moves() as i32, 1, "the fewest changes".to_owned(), &|_| {
            counted(plan.moves(), "change")
        });
        weigh(&|it| it.gauge.travel, NOTICEABLE, "the least travel".to_owned(), &|more| {
            format!("{} more travel", time(more))
        });
        let uneven = |_| format!("a day of {} beside one of {}", time(gauge.fullest), time(gauge.emptiest));
        weigh(
            &|it| it.gauge.fullest - it.gauge.emptiest,
            3 * NOTICEABLE,
            "the most even days".to_owned(),
            &uneven,
        );
        Choice { summary: summary(plan), gains, costs, changes: plan.steps() }
    };
    plans.iter().map(choice).collect()
}
