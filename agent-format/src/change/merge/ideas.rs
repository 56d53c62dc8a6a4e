//! Adding the places of a list, which are on no day.

use super::places::is_surely_same;
use super::{Merged, Outcome, edits};
use oitin_core::model::{Itinerary, Stop};
use oitin_core::timeline::{Timeline, straight_line_km};
use oitin_import::Format;

/// Two places of one name that are farther apart than this are branches.
const ONE_PLACE_KM: f64 = 0.5;

/// The stops of a sheet or a map that it puts on no day.
pub(super) fn of(source: &Itinerary) -> Vec<Stop> {
    let lists = [Format::Csv, Format::Kml, Format::Gpx, Format::GeoJson].map(Format::name);
    let is_from_a_list =
        |stop: &Stop| stop.origin.as_ref().is_some_and(|origin| lists.contains(&origin.kind.as_str()));
    if !source.stops.iter().any(is_from_a_list) {
        return Vec::new();
    }
    Timeline::new(source)
        .on_no_day()
        .filter_map(|it| it.stop())
        .filter(|it| is_from_a_list(it))
        .cloned()
        .collect()
}

impl Merged {
    /// A place that the trip has already is left as it is, but for a position or an address that it lacks.
    pub(super) fn add_idea(&mut self, new: &Stop) {
        let is_near = |old: &Stop| {
            old.coord
                .as_ref()
                .zip(new.coord.as_ref())
                .is_none_or(|(a, b)| straight_line_km(a, b) <= ONE_PLACE_KM)
        };
        let Some(old) = self.trip.stops.iter_mut().find(|old| is_near(old) && is_surely_same(old, new))
        else {
            let id = edits::free_id(&self.trip, &new.id);
            self.report(Outcome::Added, &new.name, &format!("on no day, with the id {id}"));
            return self.trip.stops.push(Stop { id, ..new.clone() });
        };
        let gains =
            (old.coord.is_none() && new.coord.is_some()) || (old.addr.is_none() && new.addr.is_some());
        (old.coord, old.addr) =
            (old.coord.take().or(new.coord.clone()), old.addr.take().or(new.addr.clone()));
        let has_more = [(&old.note, &new.note), (&old.private_note, &new.private_note)]
            .iter()
            .any(|(old, new)| new.is_some() && old != new)
            || (new.url.is_some() && new.url != old.url);
        if has_more {
            self.notice(&new.name, "the trip has it already, and the list's notes and link are left out");
        }
        let (outcome, detail) =
            if gains { (Outcome::Updated, "where it is") } else { (Outcome::Unchanged, "") };
        self.report(outcome, &new.name, detail);
    }
}
