//! Another day of the trip to which a visit could be moved.

use crate::model::record::Record;
use crate::model::{Category, Day, Key, Stop};
use crate::timeline::whereabouts::SAME_TOWN_KM;
use crate::timeline::{TimedDay, Timeline};

/// How many days on either side are searched.
const DAYS_SEARCHED: usize = 7;

/// The nearest day that would do, of those that are spent in the stop's town.
pub(super) fn other_day<'a>(
    timeline: &Timeline<'a>,
    stop: &Stop,
    day: &Day,
    would_do: impl Fn(&'a Day) -> bool,
) -> Option<&'a Day> {
    let index = timeline.trip.days.element_offset(day)?;
    let is_in_town = |other: usize| {
        let between = &timeline.days[index.min(other)..=index.max(other)];
        is_spent_near(timeline, stop, &timeline.days[other])
            .unwrap_or_else(|| stay_in_one_town(timeline, between))
    };
    let indices =
        (1..=DAYS_SEARCHED).flat_map(|distance| [Some(index + distance), index.checked_sub(distance)]);
    indices.flatten().find_map(|other| {
        let day = timeline.trip.days.get(other)?;
        (!day.is_unknown(Key::Date) && would_do(day) && is_in_town(other)).then_some(day)
    })
}

/// `None` if the positions do not say. A day trip does not count, although it starts at a hotel in town.
fn is_spent_near(timeline: &Timeline<'_>, stop: &Stop, day: &TimedDay<'_>) -> Option<bool> {
    let position = timeline.catalogue.disc(stop)?.middle;
    let places = || day.happening().flat_map(|entry| [entry.first_place(), entry.last_place()]).flatten();
    let nearest = |stops: &mut dyn Iterator<Item = &Stop>| {
        stops
            .filter_map(|other| timeline.catalogue.disc(other))
            .map(|other| position.km_to(other.middle))
            .reduce(f64::min)
    };
    let mut visited =
        places().filter(|other| !other.is_accommodation() && other.cat != Some(Category::Transport));
    Some(nearest(&mut visited).or_else(|| nearest(&mut places()))? <= SAME_TOWN_KM)
}

/// Whether these days have one zone, one bed and no journey out of town.
fn stay_in_one_town<'a>(timeline: &Timeline<'a>, days: &[TimedDay<'a>]) -> bool {
    let mut beds: Vec<_> = days.iter().flat_map(TimedDay::beds).map(|bed| &bed.id).collect();
    beds.dedup();
    let have_one_zone = days.windows(2).all(|pair| pair[0].zone == pair[1].zone);
    beds.len() <= 1
        && have_one_zone
        && !days.iter().flat_map(TimedDay::happening).any(|it| timeline.leaves_town(it))
}
