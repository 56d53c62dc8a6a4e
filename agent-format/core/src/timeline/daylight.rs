//! When the sun rises and sets on a day of the trip.

use jiff::civil::DateTime;

use super::{Moment, TimedDay, Timeline};
use crate::model::{Mode, Stop};
use crate::world::areas;
use crate::world::sun::{Sun, SunTime, noon};

impl<'a> Timeline<'a> {
    /// The sunrise where the traveller starts the day, and the sunset where they are by then.
    #[doc(hidden)]
    pub fn daylight(&self, day: &TimedDay<'a>) -> [Option<Moment>; 2] {
        let date = day.day.date;
        let at = |stop: &'a Stop, event: fn(&Sun) -> Option<SunTime>| {
            let position = self.town_at(day.day, stop)?.middle;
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
        // After a flight to somewhere unknown, the last known place has the wrong sunset.
        let is_flown_to = |stop: &Stop| {
            let mut legs = day.happening().filter_map(|entry| entry.subject.leg());
            legs.any(|leg| leg.route.mode == Mode::Fly && leg.route.to == stop.id)
        };
        places.retain(|(stop, _)| self.town_at(day.day, stop).is_some() || is_flown_to(stop));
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
