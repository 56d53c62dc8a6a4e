//! The zone and the country at a position.
//!
//! The exact boundaries take longer to open than a trip takes to check. So a grid lists what each half-degree cell
//! holds, and the boundaries are opened only when that leaves the answer in doubt.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::tz::Offset;
use tzf_rs::EmbeddedFinder;

use super::{Position, table};
use crate::apart::Part;
use crate::model::Zone;

const CELLS_PER_DEGREE: f64 = 2.0;
/// A position with two decimals is out by up to a kilometre, and a waterfall or a dam lies on both sides of a border.
const NEAR_A_BORDER_KM: f64 = 3.0;
/// Inside one country, places keep the clock of the town next door, as Antelope Canyon keeps that of Page.
const NEXT_DOOR_KM: f64 = 12.0;
/// Beyond territorial waters by this much, a position is out of reach of a day's boat trip.
const OPEN_OCEAN_KM: f64 = 60.0;
/// Antarctic stations keep the time of whoever supplies them.
const ANTARCTIC: f64 = -60.0;

static BOUNDARIES: Part<LazyLock<EmbeddedFinder>> = Part::new("shapes");

/// One zone within one country. The country is empty where it is disputed, and is never shown.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) zone: &'static str,
    pub(super) country: &'static str,
}

const AREAS: &str = include_str!("data/areas.tsv");

fn area(row: &'static str) -> Option<Area> {
    row.split_once('\t').map(|(zone, country)| Area { zone, country })
}

/// What a table of half-degree cells holds for a position. Each of its rows is a list of `length:value` runs.
pub(super) fn cell(grid: &'static str, position: Position) -> Option<&'static str> {
    let row = format!("{:03}", ((position.lat + 90.0) * CELLS_PER_DEGREE) as usize);
    let column = ((position.lng + 180.0).rem_euclid(360.0) * CELLS_PER_DEGREE) as usize;
    let runs = table::rows(grid, &row).flat_map(|runs| runs.split(' '));
    let mut end = 0;
    for (length, value) in runs.filter_map(|run| run.split_once(':')) {
        end += length.parse().unwrap_or(0);
        if column < end {
            return Some(value).filter(|value| !value.is_empty());
        }
    }
    None
}

/// The areas that reach into a position's cell.
pub(super) fn in_cell(position: Position) -> Vec<Area> {
    let numbers =
        cell(include_str!("data/grid.tsv"), position).into_iter().flat_map(|numbers| numbers.split(','));
    numbers.flat_map(|number| table::rows(AREAS, number)).filter_map(area).collect()
}

pub(super) fn zone_numbered(number: &str) -> Option<&'static str> {
    Some(area(table::rows(AREAS, number).next()?)?.zone)
}

pub(super) fn of_zone(zone: &Zone) -> Vec<Area> {
    let field = format!("\t{}\t", zone.as_str());
    let tabs = memchr::memmem::find_iter(AREAS.as_bytes(), &field);
    tabs.filter_map(|tab| area(AREAS[tab + 1..].lines().next()?)).collect()
}

fn boundaries() -> LazyLock<EmbeddedFinder> {
    LazyLock::new(EmbeddedFinder::new)
}

/// For the host of a module whose parts are [apart](crate::apart).
pub fn supply_shapes() {
    BOUNDARIES.supply(boundaries);
}

/// The zones at exactly this position: none at sea, and two where both are in use, as in Ürümqi.
pub fn zones_at(position: Position) -> Vec<Zone> {
    let Some(boundaries) = BOUNDARIES.get(boundaries) else { return Vec::new() };
    let names = boundaries.get_tz_names(position.lng, position.lat);
    names.into_iter().filter(|name| !name.starts_with("Etc/")).filter_map(|name| name.parse().ok()).collect()
}

/// The country at a position, if no other reaches into its cell. It is for choosing a convention, and is never shown.
pub fn only_country_at(position: Position) -> Option<&'static str> {
    only_country(&in_cell(position))
}

/// The country that keeps this zone, if only one does.
pub fn only_country_of(zone: &Zone) -> Option<&'static str> {
    only_country(&of_zone(zone))
}

/// Whether a place may go by this clock because its neighbours in the same country do.
pub(crate) fn is_kept_next_door(position: Position, offset: Offset, when: Timestamp) -> bool {
    let mut points = position.ring(NEXT_DOOR_KM / 2.0).chain(position.ring(NEXT_DOOR_KM));
    let country = only_country_at(position);
    let agrees = |zone: &Zone| zone.rules().to_offset(when) == offset && only_country_of(zone) == country;
    country.is_some() && points.any(|point| zones_at(point).iter().any(agrees))
}

fn only_country(areas: &[Area]) -> Option<&'static str> {
    let country = areas.first()?.country;
    (!country.is_empty() && areas.iter().all(|area| area.country == country)).then_some(country)
}

/// Whether a clock with this offset is right at this position and time, or within a walk of it.
pub fn keeps(position: Position, offset: Offset, when: Timestamp) -> bool {
    let agrees = |zone: &Zone| zone.rules().to_offset(when) == offset;
    let areas = in_cell(position);
    let all_agree = areas.iter().all(|area| area.zone.parse().is_ok_and(|zone| agrees(&zone)));
    if position.lat < ANTARCTIC || (all_agree && !areas.is_empty()) {
        return true;
    }
    let mut points = [position].into_iter().chain(position.ring(NEAR_A_BORDER_KM));
    points.any(|point| zones_at(point).iter().any(agrees))
}

/// The clock at a position: `given` if that is right there, or if the position is at sea.
pub fn local_zone(position: Position, given: Option<&Zone>, when: Timestamp) -> Option<Zone> {
    if given.is_some_and(|zone| keeps(position, zone.rules().to_offset(when), when)) {
        return given.cloned();
    }
    zones_at(position).into_iter().next().or_else(|| given.cloned())
}

pub(crate) fn is_open_ocean(position: Position) -> bool {
    let mut points = [position].into_iter().chain(position.ring(OPEN_OCEAN_KM));
    position.lat > ANTARCTIC && points.all(|point| in_cell(point).is_empty()) && zones_at(position).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_agrees_with_the_boundaries_at_airports() {
        let codes = include_str!("data/airports.tsv").lines().step_by(7).map(|line| &line[..3]);
        for airport in codes.map(|code| crate::world::Airport::with_code(code).unwrap()) {
            let cell = in_cell(airport.position);
            for zone in zones_at(airport.position) {
                assert!(cell.iter().any(|area| area.zone == zone.as_str()), "{}: {zone}", airport.name);
            }
        }
    }

    #[test]
    fn a_zone_is_found_by_its_whole_name() {
        let countries =
            |zone: &str| of_zone(&zone.parse().unwrap()).iter().map(|it| it.country).collect::<Vec<_>>();
        assert_eq!(countries("Atlantic/Reykjavik"), ["IS"]);
        // America/Bahia_Banderas is in Mexico.
        assert_eq!(countries("America/Bahia"), ["BR"]);
    }

    #[test]
    fn every_zone_of_the_tables_is_in_the_database() {
        let airports = include_str!("data/airports.tsv").lines().map(|line| line.split('\t').nth(3));
        for name in AREAS.lines().map(|line| line.split('\t').nth(1)).chain(airports) {
            assert!(name.unwrap().parse::<Zone>().is_ok(), "{name:?}");
        }
    }
}
