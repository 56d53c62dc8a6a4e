//! When the sun rises and sets on a day of the trip.

use jiff::civil::DateTime;

use super::{Moment, TimedDay, Timeline};
use crate::model::Stop;
use crate::world::areas;
use crate::world::sun::{Sun, SunTime, noon};

impl<'a> Timeline<'a> {
    /// The sunrise at the day's first stop with a position, and the sunset where the traveller is by then.
    #[doc(hidden)]
    pub fn daylight(&self, day: &TimedDay<'a>) -> [Option<Moment>; 2] {
        let date = day.day.date;
        let at = |stop: &'a Stop, event: fn(&Sun) -> Option<SunTime>| {
            let position = self.catalogue.position(stop)?;
            let zone = areas::local_zone(position, self.catalogue.zone(day.day, stop), noon(date))?;
            Some(Moment::at(event(&Sun::new(position, &zone, date)?)?.instant, zone))
        };
        // Each place, with the local time of the last arrival before it.
        let mut places = Vec::new();
        let mut arrival = None;
        for entry in day.happening() {
            places.extend(entry.first_place().map(|stop| (stop, arrival)));
            if let Some(leg) = entry.subject.leg() {
                arrival = entry.end.as_ref().or(entry.start.as_ref()).map(Moment::local).or(arrival);
                places.extend(leg.to.map(|stop| (stop, arrival)));
            }
        }
        places.retain(|(stop, _)| self.catalogue.position(stop).is_some());
        let is_there_by_sunset = |(stop, arrival): &&(&'a Stop, Option<DateTime>)| {
            let sunset = || at(stop, Sun::set).map_or(date.at(23, 59, 0, 0), |sunset| sunset.local());
            arrival.is_none_or(|arrival| arrival.date() == date && arrival <= sunset())
        };
        let first =
            places.first().filter(|(_, arrival)| arrival.is_none_or(|arrival| arrival.date() == date));
        let last = places.iter().rfind(is_there_by_sunset).or(first);
        [first.and_then(|(stop, _)| at(stop, Sun::rise)), last.and_then(|(stop, _)| at(stop, Sun::set))]
    }
}
