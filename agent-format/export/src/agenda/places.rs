//! A link to each place on a map. One with only a name is looked for in the town where the traveller is.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::AgendaDay;
use super::directions::search;
use super::row::Row;
use oitin_core::model::{Mode, Stop};
use oitin_core::timeline::straight_line_km;

/// A journey of this length may end in another town.
const ACROSS_TOWN_KM: f64 = 15.0;
const ACROSS_TOWN_HOURS: f64 = 0.5;

/// The town that a stop's address ends with.
fn town(stop: &Stop) -> Option<String> {
    let (_, last) = stop.addr.as_deref()?.rsplit_once(',')?;
    let words: Vec<&str> =
        last.split_whitespace().filter(|word| !word.contains(|c: char| c.is_ascii_digit())).collect();
    Some(words.join(" ")).filter(|town| (1..60).contains(&town.len()))
}

fn may_leave_town(row: &Row<'_>) -> bool {
    let Some(leg) = row.subject.leg().filter(|_| !row.is_called_off()) else { return false };
    let straight = || Some(straight_line_km(leg.from?.coord.as_ref()?, leg.to?.coord.as_ref()?));
    let km = leg.route.dist.map(|dist| dist.to_f64()).or_else(straight);
    let hours = leg.route.dur.as_ref().and_then(|dur| dur.max.or(dur.min)).map(|hours| hours.to_f64());
    let is_long = km.map(|km| km > ACROSS_TOWN_KM).or(hours.map(|hours| hours > ACROSS_TOWN_HOURS));
    match leg.route.mode {
        Mode::Walk | Mode::Bike | Mode::Transit => km.is_some_and(|km| km > ACROSS_TOWN_KM),
        _ => is_long.unwrap_or(true),
    }
}

/// A wrong town is worse than none. So it is the one town that the addresses name between two journeys, on that day
/// or else on any.
pub(super) fn link_to_maps(days: &mut [AgendaDay<'_>]) {
    let mut journeys = 0;
    let mut rows = Vec::new();
    let mut towns: HashMap<(usize, Option<usize>), BTreeSet<String>> = HashMap::new();
    for (day, row) in
        days.iter_mut().enumerate().flat_map(|(index, day)| day.rows.iter_mut().map(move |row| (index, row)))
    {
        journeys += usize::from(may_leave_town(row));
        // An airport lies in a town that nobody visits.
        let own =
            row.subject.stop().filter(|stop| stop.code.is_none() && !row.is_called_off()).and_then(town);
        for key in [(journeys, Some(day)), (journeys, None)].into_iter().filter(|_| own.is_some()) {
            towns.entry(key).or_default().extend(own.clone());
        }
        rows.push((journeys, day, row));
    }
    let mut linked = HashSet::new();
    for (journeys, day, row) in rows {
        let named = towns.get(&(journeys, Some(day))).or(towns.get(&(journeys, None)));
        link(row, named.filter(|towns| towns.len() == 1).and_then(BTreeSet::first), &mut linked);
    }
}

fn link<'a>(row: &mut Row<'a>, around: Option<&String>, linked: &mut HashSet<&'a str>) {
    row.options.iter_mut().for_each(|option| link(option, around, linked));
    let is_a_place = |stop: &&Stop| {
        stop.coord.is_some()
            || stop.whereabouts().is_some()
            || (stop.due.is_none() && !stop.has_filler_goal())
            || stop.is_sight()
            || stop.code.is_some()
            || stop.is_accommodation()
    };
    let Some(stop) = row.subject.stop().filter(is_a_place).filter(|_| !row.is_called_off()) else { return };
    if linked.insert(stop.id.as_str()) {
        let town = town(stop).or(around.cloned()).filter(|_| stop.code.is_none());
        let url = search(stop.coord.as_ref(), stop.place_name(), stop.addr.as_deref(), town.as_deref());
        row.maps.push(("Map".to_owned(), url));
        for (shown, alt) in row.about.alts.iter_mut().zip(&stop.alts) {
            shown.map = Some(search(None, &alt.name, alt.addr.as_deref(), town.as_deref()));
        }
    }
}
