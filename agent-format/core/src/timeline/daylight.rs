//! When the sun rises and sets on a day of the trip.

use super::{Moment, TimedDay, Timeline};
use crate::model::Stop;
use crate::world::areas;
use crate::world::sun::{Sun, SunTime, noon};

impl<'a> Timeline<'a> {
    /// The sunrise at the day's first stop with a position, and the sunset at its last.
    #[doc(hidden)]
    pub fn daylight(&self, day: &TimedDay<'a>) -> [Option<Moment>; 2] {
        let date = day.day.date;
        let ends = day.happening().flat_map(|entry| {
            // A night journey ends on another day.
            let is_today = entry.end.as_ref().is_none_or(|end| end.local().date() == date);
            [entry.first_place(), if is_today { entry.last_place() } else { None }]
        });
        let mut stops = ends.flatten().filter(|stop| self.catalogue.position(stop).is_some());
        let first = stops.next();
        let last = stops.next_back().or(first);
        let at = |stop: Option<&'a Stop>, event: fn(&Sun) -> Option<SunTime>| {
            let position = self.catalogue.position(stop?)?;
            let zone = areas::local_zone(position, self.catalogue.zone(day.day, stop?), noon(date))?;
            Some(Moment::at(event(&Sun::new(position, &zone, date)?)?.instant, zone))
        };
        [at(first, Sun::rise), at(last, Sun::set)]
    }
}
