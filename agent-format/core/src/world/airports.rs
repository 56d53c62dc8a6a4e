//! Airports by IATA code. Stations have codes of the same shape, so only the end of a flight may be looked up.

use super::{Position, table};
use crate::model::Zone;

const SCHENGEN: &str =
    "AT BE BG CH CZ DE DK EE ES FI FR GR HR HU IS IT LI LT LU LV MT NL NO PL PT RO SE SI SK";
const COMMON_TRAVEL_AREA: &str = "GB GG IE IM JE";
/// The United States, its islands, and the countries whose airports hold its border checks before take-off.
const CLEARED_FOR_THE_US: &str = "US PR VI GU AW BM BS CA IE AE";

#[derive(Clone, Copy, Debug)]
pub struct Airport {
    pub position: Position,
    zone: &'static str,
    country: &'static str,
    pub name: &'static str,
    /// Whether the code stands for all the airports of a city, as LON does.
    pub is_city: bool,
}

impl Airport {
    pub fn with_code(code: &str) -> Option<Self> {
        let code = code.trim().to_ascii_uppercase();
        let mut fields = table::rows(include_str!("data/airports.tsv"), &code).next()?.split('\t');
        Some(Self {
            position: Position { lat: fields.next()?.parse().ok()?, lng: fields.next()?.parse().ok()? },
            zone: fields.next()?,
            country: fields.next()?,
            name: fields.next()?,
            is_city: fields.next().is_some(),
        })
    }

    pub fn zone(self) -> Option<Zone> {
        self.zone.parse().ok()
    }

    pub(crate) fn is_in_schengen(self) -> bool {
        self.is_in(SCHENGEN)
    }

    /// Whether those who land here from `origin` have to pass a border.
    pub(crate) fn checks_passports_from(self, origin: Self) -> bool {
        let share_an_area =
            [SCHENGEN, COMMON_TRAVEL_AREA].iter().any(|area| self.is_in(area) && origin.is_in(area));
        let is_cleared = self.is_in("US PR VI") && origin.is_in(CLEARED_FOR_THE_US);
        self.country != origin.country && !share_an_area && !is_cleared
    }

    fn is_in(self, countries: &str) -> bool {
        countries.split(' ').any(|country| country == self.country)
    }
}
