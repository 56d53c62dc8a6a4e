//! Links to places and directions on Google Maps.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use oitin_core::model::{Coord, Day, Mode, Stop};
use oitin_core::timeline::{Leg, Timeline};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub(super) fn directions(timeline: &Timeline<'_>, day: Option<&Day>, leg: Leg<'_>) -> Option<String> {
    let place = |stop: &Stop| {
        let town = day.and_then(|day| timeline.town_name_at(day, stop));
        let addr = stop.addr.as_deref().filter(|addr| !addr.trim().is_empty());
        // An address that has a number finds its door, and any other only its town or its street.
        let name = Some(stop.place_name()).filter(|_| !addr.is_some_and(|it| it.contains(char::is_numeric)));
        query(stop.coord.as_ref(), name, addr, town.as_deref())
    };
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

pub(super) fn search(coord: Option<&Coord>, name: &str, addr: Option<&str>, town: Option<&str>) -> String {
    format!("https://www.google.com/maps/search/?api=1&query={}", query(coord, Some(name), addr, town))
}

/// A place with no position is looked for in `town`, unless its name or its address says where it is.
fn query(coord: Option<&Coord>, name: Option<&str>, addr: Option<&str>, town: Option<&str>) -> String {
    let says = |town: &str| name.into_iter().chain(addr).any(|text| text.contains(town));
    let town = town.filter(|town| !addr.is_some_and(|addr| addr.contains(',')) && !says(town));
    let words: Vec<&str> = [name, addr, town].into_iter().flatten().collect();
    match coord {
        Some(coord) => format!("{},{}", coord.lat, coord.lng),
        None => utf8_percent_encode(&words.join(", "), RESERVED).to_string(),
    }
}
