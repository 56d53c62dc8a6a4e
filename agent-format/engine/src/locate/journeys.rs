//! The timetables' part of a report.

use serde_json::{Value, json};

use super::{Located, Lookup, Report};
use oitin_core::journeys::{self, Fate, Looked};
use oitin_core::model::Connection;
use oitin_core::words::spoken_date;
use oitin_core::world::timetables::Timetables;

fn as_data(journey: &Connection) -> Value {
    let ride = |it: &oitin_core::model::Ride| json!({"line": it.line, "from": it.from, "to": it.to, "dep": it.dep.as_str(), "arr": it.arr.as_str(), "note": it.note});
    json!({"dep": journey.dep.as_str(), "arr": journey.arr.as_str(), "rides": Value::from_iter(journey.rides.iter().map(ride))})
}

impl Located {
    /// A route that is listed more than once is reported by its worst listing, and by its first journey.
    pub(crate) fn add_journeys(&mut self, timetables: &dyn Timetables, refresh: bool) {
        let old = self.trip.routes.clone();
        let mut all = journeys::write(&mut self.trip, timetables, refresh, |_| true);
        all.sort_by_key(|looked| looked.route);
        for listings in all.chunk_by(|a, b| a.route == b.route) {
            let (index, fate) = (listings[0].route, listings.iter().map(|it| it.fate).max());
            let (old, new) = (&old[index], &self.trip.routes[index]);
            let changes = [
                ("min", old.dur != new.dur),
                ("journey", old.journeys != new.journeys),
                ("note", old.note != new.note),
            ];
            let written: Vec<_> = changes.into_iter().filter(|it| it.1).map(|it| it.0).collect();
            let result = match fate {
                Some(Fate::NoService) => Lookup::NoService,
                Some(Fate::TooSlow) => Lookup::TooSlow,
                Some(Fate::Runs) if written.is_empty() => Lookup::Kept,
                Some(Fate::Runs) => Lookup::Found,
                _ => Lookup::Skipped,
            };
            let told = |it: &Looked| {
                if listings.len() > 1 {
                    format!("on {}, {}", spoken_date(it.date), it.message)
                } else {
                    it.message.clone()
                }
            };
            let messages: Vec<String> =
                listings.iter().filter(|it| Some(it.fate) == fate).map(told).collect();
            let journey = listings.iter().find_map(|it| it.journey.as_ref()).map(as_data);
            self.routes[index] =
                Report { written, journey, ..Report::new(&new.id, result, messages.join("; ")) };
        }
    }
}
