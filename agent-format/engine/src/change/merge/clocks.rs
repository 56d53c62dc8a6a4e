//! Keeping an event on the traveller's clock when a journey that is merged later changes where they are.

use jiff::Timestamp;

use super::Merged;
use super::listings::Listed;
use oitin_core::diagnostic::wording::quoted;
use oitin_core::model::{Item, StatedTime, Stop, Zone};
use oitin_core::timeline::catalogue::Catalogue;

/// The zone that the traveller is in from each instant on, in order.
pub(super) type Zones = [(Timestamp, Option<Zone>)];

fn zone_at(zones: &Zones, instant: Timestamp) -> Option<&Zone> {
    zones[..zones.partition_point(|(from, _)| *from <= instant)].last()?.1.as_ref()
}

fn instant(time: &StatedTime) -> Option<Timestamp> {
    time.offset()?.to_timestamp(time.date()?.to_datetime(time.time())).ok()
}

/// Whether it is from a calendar and has no place of its own, as a call has none.
pub(super) fn goes_with_the_traveller(stop: &Stop) -> bool {
    stop.origin.as_ref().is_some_and(|origin| origin.kind == "ics")
        && stop.cat.is_none_or(|it| it == Default::default())
        && stop.coord.is_none()
}

impl Merged {
    /// Each event stays at its instant. One that was on the traveller's clock, or on none, gets the clock that they have now.
    pub(super) fn reset_clocks(&mut self, before: &Zones, after: &Zones) {
        let catalogue = Catalogue::new(&self.trip);
        let is_due = |(index, stop): (usize, &Stop)| {
            let [(day, _)] = catalogue.listings(stop) else { return None };
            let start = instant(stop.arr.as_ref().filter(|_| goes_with_the_traveller(stop))?)?;
            let own = stop.tz.as_ref().or(self.trip.days[*day].tz.as_ref()).or(self.trip.tz.as_ref());
            let is_in_utc = stop.tz.is_none() && stop.arr.as_ref()?.offset()?.is_zero();
            let was_theirs = is_in_utc || (own.is_some() && own == zone_at(before, start));
            let zone =
                zone_at(after, start).filter(|zone| was_theirs && Some(*zone) != zone_at(before, start))?;
            catalogue.disc(stop).is_none().then(|| (index, self.trip.days[*day].date, zone.clone(), start))
        };
        let due: Vec<_> = self.trip.stops.iter().enumerate().filter_map(is_due).collect();
        for (index, date, zone, start) in due {
            let local = zone.rules().to_datetime(start);
            let times = [&self.trip.stops[index].arr, &self.trip.stops[index].dep].map(|time| {
                let instant = instant(time.as_ref()?)?;
                StatedTime::dated(zone.rules().to_datetime(instant), Some(zone.rules().to_offset(instant)))
            });
            let item = Item::stop(self.trip.stops[index].id.clone());
            Listed { item, date: Some(date), repeat: 0 }.move_to(&mut self.trip, local.date());
            let stop = &mut self.trip.stops[index];
            let [arr, dep] = times;
            (stop.arr, stop.dep) = (arr, dep.or(stop.dep.take()));
            self.notices.push(format!(
                "{} is now shown on the clock of {zone}, at {}",
                quoted(&stop.name),
                local.strftime("%H:%M")
            ));
            stop.tz = Some(zone);
        }
    }
}
