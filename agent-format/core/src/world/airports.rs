//! Airports by IATA code. Stations have codes of the same shape, so only the end of a flight may be looked up.

use super::{Position, table};
use crate::model::Zone;

#[derive(Clone, Copy, Debug)]
pub struct Airport {
    pub position: Position,
    zone: &'static str,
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
            name: fields.next()?,
            is_city: fields.next().is_some(),
        })
    }

    pub fn zone(self) -> Option<Zone> {
        self.zone.parse().ok()
    }
}
