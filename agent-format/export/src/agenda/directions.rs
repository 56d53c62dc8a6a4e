//! Links to places and directions on Google Maps.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use oitin_core::model::{Coord, Mode, Stop};
use oitin_core::timeline::Leg;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub(super) fn directions(leg: Leg<'_>) -> Option<String> {
    let mode = match leg.route.mode {
        Mode::Fly => return None,
        Mode::Drive => "&travelmode=driving",
        Mode::Walk => "&travelmode=walking",
        Mode::Bike => "&travelmode=bicycling",
        Mode::Train | Mode::Bus | Mode::Ferry | Mode::Transit => "&travelmode=transit",
        _ => "",
    };
    Some(format!(
        "https://www.google.com/maps/dir/?api=1&origin={}&destination={}{mode}",
        place(leg.from?),
        place(leg.to?)
    ))
}

/// A search for a place. One with no position is looked for in `town`, unless its address says where it is.
pub(super) fn search(coord: Option<&Coord>, name: &str, addr: Option<&str>, town: Option<&str>) -> String {
    let town = town.filter(|town| !addr.is_some_and(|addr| addr.contains(',')) && !name.contains(town));
    let words: Vec<&str> = [Some(name), addr, town].into_iter().flatten().collect();
    let query = match coord {
        Some(coord) => format!("{},{}", coord.lat, coord.lng),
        None => utf8_percent_encode(&words.join(", "), RESERVED).to_string(),
    };
    format!("https://www.google.com/maps/search/?api=1&query={query}")
}

fn place(stop: &Stop) -> String {
    match &stop.coord {
        Some(coord) => format!("{},{}", coord.lat, coord.lng),
        None => utf8_percent_encode(
            stop.addr.as_deref().filter(|addr| !addr.trim().is_empty()).unwrap_or(stop.place_name()),
            RESERVED,
        )
        .to_string(),
    }
}
