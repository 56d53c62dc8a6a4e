//! Towns, regions and countries by their names, from GeoNames.

use super::{Position, areas, table};
use crate::apart::Part;
use crate::model::Zone;
use crate::place_names::words::{spellings, without_umlauts};

/// A border may run through the corner of a cell in which only one side has towns.
const NEAR_A_BORDER_KM: f64 = 25.0;

struct Tables {
    towns: &'static str,
    regions: &'static str,
    grid: &'static str,
}

static TABLES: Part<Tables> = Part::new("towns");

fn tables() -> Tables {
    Tables {
        towns: include_str!("data/towns.tsv"),
        regions: include_str!("data/regions.tsv"),
        grid: include_str!("data/region_grid.tsv"),
    }
}

/// For the host of a module whose parts are [apart](crate::apart).
pub fn supply_towns() {
    TABLES.supply(tables);
}

/// A name as the tables have it. `tools/town_data.py` does the same.
fn key(name: &str) -> String {
    let short = |word: String| match word.as_str() {
        "saint" | "sankt" => "st".to_owned(),
        "fort" => "ft".to_owned(),
        "mount" => "mt".to_owned(),
        _ => word.replace(['\u{3099}', '\u{309a}'], ""),
    };
    without_umlauts(&spellings(name).into_iter().map(short).collect::<String>())
}

/// A country such as `IT`, or a region of one such as `IT.16`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region(pub(super) &'static str);

impl Region {
    /// Each with the distance from its largest town within which most others lie. A country has none.
    pub(crate) fn named(name: &str) -> Vec<(Self, Option<f64>)> {
        let Some(tables) = TABLES.get(tables) else { return Vec::new() };
        let region = |row: &'static str| match row.split_once(' ') {
            Some((code, reach)) => (Self(code), reach.parse().ok()),
            None => (Self(row), None),
        };
        table::rows(tables.regions, &key(name)).map(region).collect()
    }

    /// The countries and regions that a position may be in.
    pub(crate) fn near(position: Position) -> Vec<Self> {
        let Some(tables) = TABLES.get(tables) else { return Vec::new() };
        let points = position.ring(NEAR_A_BORDER_KM).chain([position]);
        points.filter_map(|it| areas::cell(tables.grid, it)).flat_map(|it| it.split(',')).map(Self).collect()
    }

    /// The countries that keep a zone.
    pub(crate) fn of_zone(zone: &Zone) -> Vec<Self> {
        areas::of_zone(zone).iter().map(|area| Self(area.country)).collect()
    }

    pub(crate) fn country_at(position: Position) -> Option<Self> {
        areas::only_country_at(position).map(Self)
    }

    pub(crate) fn country(self) -> Self {
        Self(self.0.get(..2).unwrap_or_default())
    }

    pub(crate) fn is_a_country(self) -> bool {
        self == self.country()
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        self == other || self == other.country()
    }
}

/// A town, a village, or a quarter of a city.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Town {
    pub position: Position,
    pub(crate) people: f64,
    /// Whether it is so large or so well known that its name alone means it.
    pub(crate) is_major: bool,
    pub(crate) region: Region,
    area: &'static str,
}

impl Town {
    /// The largest first.
    pub(crate) fn named(name: &str) -> Vec<Self> {
        let Some(tables) = TABLES.get(tables) else { return Vec::new() };
        let mut towns: Vec<Self> = table::rows(tables.towns, &key(name)).filter_map(Self::of_row).collect();
        towns.sort_by(|a, b| b.people.total_cmp(&a.people));
        towns
    }

    /// The large town of this name, unless it keeps another zone than the one given.
    pub fn well_known(name: &str, zone: Option<&Zone>) -> Option<Self> {
        let keeps_it = |town: &Self| zone.is_none() || town.zone().as_ref() == zone;
        Self::named(name).into_iter().filter(keeps_it).find(|town| town.is_major)
    }

    fn of_row(row: &'static str) -> Option<Self> {
        let mut fields = row.split(' ');
        let mut degrees = || Some(fields.next()?.parse::<f64>().ok()? / 100.0);
        let position = Position { lat: degrees()?, lng: degrees()? };
        let size = fields.next()?;
        Some(Self {
            position,
            people: 10f64.powf(size.trim_end_matches('*').parse::<f64>().ok()? / 10.0),
            is_major: size.ends_with('*'),
            region: Region(fields.next()?),
            area: fields.next()?,
        })
    }

    pub fn zone(self) -> Option<Zone> {
        areas::zone_numbered(self.area)?.parse().ok()
    }

    /// How far its streets run from its middle: 6 km in Versailles, and 18 in Rome.
    pub(crate) fn built_up_km(self) -> f64 {
        3.0 + self.people.sqrt() / 100.0
    }

    /// How far from its middle an address may still bear its name.
    pub fn reach_km(self) -> f64 {
        12.0 + self.people.sqrt() / 55.0
    }

    pub(crate) fn km_to(self, other: Self) -> f64 {
        self.position.km_to(other.position)
    }
}
