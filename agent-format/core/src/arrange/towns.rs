//! Which stops are in one town, for when their positions do not say.

use std::collections::HashMap;

use oitin_solver::Minutes;

use super::{HOUR, NEVER, minutes};
use crate::model::{Id, Stop, Zone};
use crate::timeline::Timeline;

pub(super) struct Towns<'a> {
    towns: Vec<Town>,
    of_stops: HashMap<&'a Id, usize>,
}

#[derive(Clone, Copy, Default)]
struct Town {
    /// The long rides by which the trip first gets there.
    away: Minutes,
    has_a_bed: bool,
}

impl<'a> Towns<'a> {
    /// Goes through the trip, and starts a new town after a long ride, in another zone, or at a second bed.
    pub fn new(timeline: &Timeline<'a>) -> Self {
        let (mut towns, mut of_stops) = (vec![Town::default()], HashMap::new());
        let (mut town, mut zone): (usize, Option<&Zone>) = (0, None);
        for (day, entry) in timeline.entries().filter(|(_, entry)| !entry.subject.is_called_off()) {
            let length =
                || entry.stated_length.or(timeline.catalogue.shortest(entry.subject)).map_or(HOUR, minutes);
            let ride = timeline.leaves_town(entry).then(length);
            for (stop, ride) in [(entry.first_place(), None), (entry.last_place(), ride)] {
                let Some(stop) = stop else { continue };
                let own_zone = timeline.catalogue.zone(day.day, stop);
                let is_elsewhere = std::mem::replace(&mut zone, own_zone) != own_zone;
                town = *of_stops.entry(&stop.id).or_insert_with(|| {
                    let Town { away, has_a_bed } = towns[town];
                    if ride.is_none() && !is_elsewhere && !(has_a_bed && stop.is_accommodation()) {
                        return town;
                    }
                    towns.push(Town { away: (away + ride.unwrap_or(0)).min(NEVER), has_a_bed: false });
                    towns.len() - 1
                });
                towns[town].has_a_bed |= stop.is_accommodation();
            }
        }
        Self { towns, of_stops }
    }

    /// The long rides between two stops, by the trip's own road. `None` unless they are in different towns.
    pub fn drive_between(&self, from: &Stop, to: &Stop) -> Option<Minutes> {
        let (from, to) = (*self.of_stops.get(&from.id)?, *self.of_stops.get(&to.id)?);
        (from != to).then(|| (self.towns[from].away - self.towns[to].away).abs())
    }
}
