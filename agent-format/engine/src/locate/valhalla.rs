//! Queries for a Valhalla server, and its replies.

use serde::Deserialize;
use serde_json::json;

use super::nominatim::Query;
use super::routes::Way;
use oitin_core::model::Mode;
use oitin_core::world::Journey;

/// Left to itself the server moves a point up to 35 km to reach a road, and then measures another journey.
const FURTHEST_ROAD_METRES: u32 = 2000;

pub(super) fn query(journey: &Journey) -> Query {
    let costing = match journey.mode {
        Mode::Bike => "bicycle",
        Mode::Drive => "auto",
        _ => "pedestrian",
    };
    let locations = [journey.from, journey.to]
        .map(|end| json!({"lat": end.lat, "lon": end.lng, "search_cutoff": FURTHEST_ROAD_METRES}));
    // By default a walk keeps off mountain paths, and so a hike would have no road.
    let on_foot = match journey.avoids_steps {
        true => json!({"type": "wheelchair", "use_ferry": 0}),
        false => json!({"max_hiking_difficulty": 6, "use_ferry": 0}),
    };
    let options = json!({"pedestrian": on_foot, "bicycle": {"use_ferry": 0}});
    let request = json!({"locations": locations, "costing": costing, "costing_options": options, "units": "kilometers", "directions_type": "none"});
    ("route", vec![("json", request.to_string())])
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Reply {
    Route {
        trip: Trip,
    },
    Refusal {
        error_code: u32,
        #[serde(default)]
        error: String,
    },
}

#[derive(Deserialize)]
struct Trip {
    summary: Summary,
}

#[derive(Deserialize)]
struct Summary {
    length: f64,
    time: f64,
    #[serde(default)]
    has_ferry: bool,
}

pub(super) fn way(body: &[u8]) -> Result<Way, String> {
    match serde_json::from_slice(body).map_err(|_| "it holds neither a route nor one of Valhalla's errors")? {
        Reply::Route { trip: Trip { summary: Summary { length, time, has_ferry } } } => {
            let is_earthly = (0.0..50_000.0).contains(&length) && (0.0..1e8).contains(&time);
            if is_earthly {
                Ok(Way::Found { km: length, seconds: time, has_ferry })
            } else {
                Err(format!("it gives {length} km in {time} s"))
            }
        }
        Reply::Refusal { error_code: 170 | 441..=443, .. } => Ok(Way::Unconnected),
        Reply::Refusal { error_code: 171, .. } => Ok(Way::Unreached),
        Reply::Refusal { error_code: 154, .. } => Ok(Way::TooLong),
        Reply::Refusal { error_code, error } => Err(format!("error {error_code}: {error}")),
    }
}
