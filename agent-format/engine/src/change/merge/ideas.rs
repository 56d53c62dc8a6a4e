//! Adding the places of a list, which are on no day.

use super::fields::add_lines;
use super::update::changed_names;
use super::{Fate, Merged, edits};
use oitin_core::diagnostic::wording::listed;
use oitin_core::matching::same::{Likeness, is_surely_same};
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
    /// A place that the trip has already gains what it lacks. Two places of one list are never one.
    pub(super) fn add_ideas(&mut self, ideas: &[Stop]) {
        let likenesses: Vec<Likeness> =
            self.trip.stops.iter().filter(|_| !ideas.is_empty()).map(Likeness::of).collect();
        let mut pairs = Vec::new();
        for (index, new) in ideas.iter().enumerate() {
            let own = Likeness::of(new);
            for (known, old) in
                self.trip.stops.iter().enumerate().filter(|(known, _)| likenesses[*known].may_fit(&own))
            {
                let km = old
                    .coord
                    .as_ref()
                    .zip(new.coord.as_ref())
                    .map_or(ONE_PLACE_KM, |(a, b)| straight_line_km(a, b));
                pairs.extend((km <= ONE_PLACE_KM && is_surely_same(old, new)).then_some((km, index, known)));
            }
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut partners, mut is_taken) = (vec![None; ideas.len()], vec![false; self.trip.stops.len()]);
        for (_, index, known) in pairs {
            if partners[index].is_none() && !std::mem::replace(&mut is_taken[known], true) {
                partners[index] = Some(known);
            }
        }
        for (new, partner) in ideas.iter().zip(partners) {
            match partner {
                Some(known) => self.complete(known, new),
                None => {
                    let id = edits::free_id(&self.trip, &new.id);
                    self.report(Fate::Added, &new.name, &format!("on no day, with the id {id}"));
                    self.trip.stops.push(Stop { id, ..new.clone() });
                }
            }
        }
    }

    fn complete(&mut self, index: usize, new: &Stop) {
        let old = self.trip.stops[index].clone();
        let stop = &mut self.trip.stops[index];
        stop.coord = old.coord.clone().or(new.coord.clone());
        stop.addr = old.addr.clone().or(new.addr.clone());
        stop.url = old.url.clone().or(new.url.clone());
        stop.visibility = old.visibility.max(new.visibility);
        let other_link = new.url.as_ref().filter(|_| stop.url != new.url).map(|url| url.as_str());
        add_lines(&mut stop.note, new.note.as_deref());
        add_lines(&mut stop.private_note, new.private_note.as_deref().into_iter().chain(other_link));
        let changed = changed_names(&old, stop);
        if changed.is_empty() {
            self.report(Fate::Unchanged, &new.name, "");
        } else {
            self.report(Fate::Updated, &new.name, &format!("set its {}", listed(changed, "and")));
        }
    }
}
