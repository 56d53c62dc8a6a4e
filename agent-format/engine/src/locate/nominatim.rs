//! Queries for a Nominatim server, and its replies.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::place::{ObjectId, Place};
use super::sought::Sought;
use oitin_core::place_names::vocabulary::FILLERS;
use oitin_core::place_names::words::{Role, is_among, words};
use oitin_core::world::{Position, areas};

pub(super) type Query = (&'static str, Vec<(&'static str, String)>);

/// The most results that a server gives.
const LIMIT: usize = 40;
/// Half the side of the box that is searched around the day's other stops.
const AROUND_DEGREES: f64 = 0.5;

fn with_details(path: &'static str, mut pairs: Vec<(&'static str, String)>) -> Query {
    let details = [("format", "jsonv2"), ("extratags", "1"), ("namedetails", "1"), ("addressdetails", "1")];
    pairs.extend(details.map(|(key, value)| (key, value.to_owned())));
    (path, pairs)
}

/// The queries for a stop, to be tried in order. `near` is a position around which it probably lies.
pub(super) fn queries(sought: &Sought<'_>, near: Option<Position>) -> Vec<Query> {
    if let Some(pin) = sought.pin {
        let id = match pin {
            ObjectId::Node(number) => format!("N{number}"),
            ObjectId::Way(number) => format!("W{number}"),
            ObjectId::Relation(number) => format!("R{number}"),
        };
        return vec![with_details("lookup", vec![("osm_ids", id)])];
    }
    let Some(main) = sought.readings.first() else { return Vec::new() };
    let search = |text: &str, scope: &[(&'static str, String)]| {
        let text: String = text.chars().take(200).collect();
        with_details("search", [&[("q", text), ("limit", LIMIT.to_string())], scope].concat())
    };
    let scope = match (near, sought.zone().and_then(areas::only_country_of)) {
        (Some(near), _) => vec![("viewbox", box_around(near)), ("bounded", "1".to_owned())],
        (None, Some(country)) => vec![("countrycodes", country.to_lowercase())],
        (None, None) => Vec::new(),
    };

    let mut queries = Vec::new();
    if let Some(street) = sought.stop.addr.as_deref().and_then(|addr| addr.split(',').next()) {
        queries.push(search(&format!("{}, {street}", main.text), &scope));
    }
    // The server is literal, and finds "Ateneum" but not "Ateneum Art Museum".
    let aside = sought.readings.iter().find(|reading| reading.is_aside).map(|reading| reading.text.clone());
    let shorter =
        main.text.rsplit_once(" of ").map(|(before, _)| before.to_owned()).filter(|text| text.contains(' '));
    let texts = [Some(main.text.clone()), aside, proper_part(&main.text), shorter];
    queries.extend(texts.iter().flatten().map(|text| search(text, &scope)));
    queries.push(search(&main.text, &[]));
    queries
}

/// Its corners are whole tenths of a degree, so that it shows nobody's position and a cached reply serves again.
fn box_around(near: Position) -> String {
    let [lng, lat] = [near.lng, near.lat].map(|degrees| (degrees * 10.0).round() / 10.0);
    let corner =
        |by: f64| format!("{:.1},{:.1}", (lng + by).clamp(-180.0, 180.0), (lat + by).clamp(-90.0, 90.0));
    format!("{},{}", corner(-AROUND_DEGREES), corner(AROUND_DEGREES))
}

/// The name without the words that say what the place is.
fn proper_part(name: &str) -> Option<String> {
    let is_proper = |written: &&str| {
        !is_among(&written.to_lowercase(), FILLERS)
            && words(written).iter().any(|word| word.role == Role::Proper)
    };
    let mut kept: Vec<&str> = name.split_whitespace().filter(is_proper).collect();
    if kept.is_empty() {
        let is_service = |written: &&str| {
            words(written).iter().any(|word| word.kind().is_some_and(|kind| kind.is_business()))
        };
        kept = name.split_whitespace().filter(|written| !is_service(written)).collect();
    }
    (!kept.is_empty()).then(|| kept.join(" "))
}

/// An object of texts. For none, servers give `null`, `[]` or nothing at all.
#[derive(Default, Deserialize)]
struct Tags(serde_json::Value);

impl Tags {
    fn texts(&self) -> BTreeMap<String, String> {
        let members = self.0.as_object().into_iter().flatten();
        members.filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned()))).collect()
    }
}

#[derive(Deserialize)]
struct Hit {
    osm_type: Option<String>,
    osm_id: Option<i64>,
    lat: String,
    lon: String,
    #[serde(alias = "class")]
    category: Option<String>,
    #[serde(rename = "type")]
    value: Option<String>,
    addresstype: Option<String>,
    name: Option<String>,
    #[serde(default)]
    display_name: String,
    #[serde(default)]
    extratags: Tags,
    #[serde(default)]
    namedetails: Tags,
    #[serde(default)]
    address: Tags,
    boundingbox: Option<[String; 4]>,
}

pub(super) fn places(body: &[u8]) -> Result<Vec<Place>, serde_json::Error> {
    let hits: Vec<Hit> = serde_json::from_slice(body)?;
    Ok(hits.into_iter().take(LIMIT).filter_map(place).collect())
}

/// `None` for a hit that is no object of the map, such as a postcode.
fn place(hit: Hit) -> Option<Place> {
    let id = ObjectId::new(&hit.osm_type?, hit.osm_id?)?;
    let mut tags = hit.extratags.texts();
    tags.extend(hit.name.clone().map(|name| ("name".to_owned(), name)));
    tags.extend(hit.namedetails.texts());
    if hit.category.as_deref() == Some("boundary") {
        tags.extend(hit.addresstype.map(|rank| ("place".to_owned(), rank)));
    }
    tags.extend(hit.category.zip(hit.value));
    let address = hit.address.texts();
    // Without a house number, the server's street is only the nearest one.
    if address.contains_key("house_number") {
        let parts = [
            ("road", "street"),
            ("house_number", "housenumber"),
            ("postcode", "postcode"),
            ("village", "city"),
            ("town", "city"),
            ("city", "city"),
            ("country_code", "country"),
        ];
        tags.extend(
            parts
                .into_iter()
                .filter_map(|(from, to)| Some((format!("addr:{to}"), address.get(from)?.clone()))),
        );
    }

    let mut place = Place::new(id, tags, &[(hit.lat.parse().ok()?, hit.lon.parse().ok()?)])?;
    // A node's box is made up by the server.
    if let (Some([south, _, west, _]), false) = (&hit.boundingbox, matches!(id, ObjectId::Node(_))) {
        place.radius_km =
            place.position.km_to(Position { lat: south.parse().ok()?, lng: west.parse().ok()? });
    }
    let around = hit.display_name.strip_prefix(&hit.name.unwrap_or_default()).unwrap_or(&hit.display_name);
    place.geocoded_in = Some(around.to_owned());
    Some(place)
}
