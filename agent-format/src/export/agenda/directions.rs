//! Links to directions on Google Maps.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::model::{Mode, Stop};
use crate::timeline::Leg;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub(super) fn directions(leg: Leg<'_>) -> Option<String> {
    let mode = match leg.route.mode {
        Mode::Fly => return None,
        Mode::Other => "",
        Mode::Drive => "&travelmode=driving",
        Mode::Walk => "&travelmode=walking",
        Mode::Bike => "&travelmode=bicycling",
        Mode::Train | Mode::Bus | Mode::Ferry | Mode::Transit => "&travelmode=transit",
    };
    Some(format!(
        "https://www.google.com/maps/dir/?api=1&origin={}&destination={}{mode}",
        place(leg.from?),
        place(leg.to?)
    ))
}

fn place(stop: &Stop) -> String {
    match &stop.coord {
        Some(coord) => format!("{},{}", coord.lat, coord.lng),
        None => utf8_percent_encode(
            stop.addr.as_deref().filter(|addr| !addr.trim().is_empty()).unwrap_or(&stop.name),
            RESERVED,
        )
        .to_string(),
    }
}
