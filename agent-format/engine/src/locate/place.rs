//! An object of the map.

use std::collections::BTreeMap;
use std::fmt;

use super::standing::Standing;
use oitin_core::diagnostic::wording::is_unprintable;
use oitin_core::model::{Category, OpeningHours, PlaceId};
use oitin_core::place_names::kinds::{FORMER, Kind};
use oitin_core::world::{Disc, Position};

/// The id of an OpenStreetMap object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ObjectId {
    /// A point.
    Node(i64),
    /// A line or an outline.
    Way(i64),
    /// A group of other objects.
    Relation(i64),
}

impl ObjectId {
    pub(super) fn new(kind: &str, number: i64) -> Option<Self> {
        match kind.to_ascii_lowercase().as_str() {
            "node" | "n" => Some(Self::Node(number)),
            "way" | "w" => Some(Self::Way(number)),
            "relation" | "r" => Some(Self::Relation(number)),
            _ => None,
        }
    }

    /// Reads `osm:way/8033120`, and Nominatim's `osm:W8033120`.
    pub(super) fn of(id: &PlaceId) -> Option<Self> {
        let rest = id.as_str().strip_prefix("osm:")?;
        let (kind, number) = rest.split_once(['/', ':']).or_else(|| rest.split_at_checked(1))?;
        Self::new(kind, number.parse().ok()?)
    }
}

/// As a `place_id`: `osm:way/8033120`.
impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Node(number) => write!(f, "osm:node/{number}"),
            Self::Way(number) => write!(f, "osm:way/{number}"),
            Self::Relation(number) => write!(f, "osm:relation/{number}"),
        }
    }
}

/// An object of the map, with its tags and its position.
#[derive(Clone, Debug)]
pub struct Place {
    pub(super) id: ObjectId,
    pub(super) position: Position,
    /// From its middle to its furthest corner.
    pub(super) radius_km: f64,
    tags: BTreeMap<String, String>,
    pub(super) kinds: Vec<Kind>,
    /// Whether the map says that it has closed for good.
    pub(super) is_gone: bool,
    /// The street, district, town and country that a geocoder puts it in. `None` for an object of an extract.
    pub(super) geocoded_in: Option<String>,
}

/// Whether a tag says what was there before.
pub(super) fn is_former(key: &str) -> bool {
    FORMER.iter().any(|prefix| key.starts_with(prefix))
}

/// Whether a tag holds a name, in any language.
pub(super) fn is_name(key: &str) -> bool {
    let key = FORMER.iter().find_map(|prefix| key.strip_prefix(prefix)).unwrap_or(key);
    let (base, language) = key.split_once(':').unwrap_or((key, ""));
    let is_language =
        language.split(['-', '_']).next().is_some_and(|code| code.len() <= 3) && !language.contains(':');
    let bases =
        ["name", "alt_name", "official_name", "short_name", "int_name", "loc_name", "old_name", "wikipedia"];
    is_language && bases.contains(&base)
}

/// The names in the value of such a tag.
pub(super) fn names_in<'t>(key: &str, value: &'t str) -> impl Iterator<Item = &'t str> {
    let value = match value.split_once(':') {
        // An article's title may have a section, and then the article is about something else.
        Some((_, title)) if key == "wikipedia" => {
            if title.contains('#') {
                ""
            } else {
                title
            }
        }
        _ => value,
    };
    let whole = value.split(';');
    let parts = whole.clone().filter_map(|name| name.split_once(" / ").or(name.split_once(" - ")));
    let before_brackets = whole.clone().filter_map(|name| Some(name.split_once(" (")?.0));
    whole
        .chain(parts.flat_map(|(first, second)| [first, second]))
        .chain(before_brackets)
        .filter(|name| !name.is_empty())
}

impl Place {
    /// An object with the latitude and longitude of each of its nodes that the map has. `None` if it has none.
    pub fn new(
        id: ObjectId,
        tags: impl IntoIterator<Item = (String, String)>,
        points: &[(f64, f64)],
    ) -> Option<Self> {
        let tags: BTreeMap<String, String> = tags.into_iter().collect();
        let is_a_street = matches!(id, ObjectId::Way(_)) && tags.contains_key("highway");
        Some(Self::within(id, tags, extent(points, is_a_street)?))
    }

    /// An object whose [`extent`] is known.
    #[doc(hidden)]
    pub fn within(id: ObjectId, tags: BTreeMap<String, String>, extent: Disc) -> Self {
        let Standing { kinds, is_gone } =
            Standing::of(|key| tags.get(key).map(String::as_str), tags.keys().any(|key| is_former(key)));
        Self { id, position: extent.middle, radius_km: extent.km, kinds, is_gone, tags, geocoded_in: None }
    }

    pub(super) fn tag(&self, key: &str) -> Option<&str> {
        self.tags.get(key).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    pub(super) fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// A tag's value on one line, to be written into a trip or a report.
    pub(super) fn text(&self, key: &str) -> Option<String> {
        let words: Vec<&str> = self
            .tag(key)?
            .split(|c: char| c.is_whitespace() || is_unprintable(c))
            .filter(|word| !word.is_empty())
            .collect();
        Some(words.join(" "))
    }

    /// Its names in every language. An old name counts only for a landmark, as a restaurant's is its forerunner's.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let counts = |key: &str| {
            let is_old = key.starts_with("old_") || is_former(key);
            is_name(key) && (!is_old || self.is_gone || self.is_notable())
        };
        self.tags.iter().filter(move |(key, _)| counts(key)).flat_map(|(key, value)| names_in(key, value))
    }

    /// The name to show.
    pub(super) fn name(&self) -> String {
        let key = ["name"].into_iter().chain(self.tags.keys().map(String::as_str).filter(|key| is_name(key)));
        key.filter_map(|key| self.text(key)).next().unwrap_or_else(|| self.id.to_string())
    }

    /// The map's own word for what it is, such as "museum".
    pub(super) fn what(&self) -> Option<String> {
        let keys = [
            "amenity", "tourism", "shop", "historic", "leisure", "natural", "railway", "place", "highway",
            "building",
        ];
        let (key, value) = keys.into_iter().find_map(|key| Some((key, self.text(key)?.replace('_', " "))))?;
        Some(match key {
            "shop" => format!("{value} shop"),
            _ if value == "yes" => key.to_owned(),
            _ => value,
        })
    }

    /// Its opening hours, if it has any that can be read.
    pub(super) fn hours(&self) -> Option<OpeningHours> {
        OpeningHours::respelt(&self.text("opening_hours")?)
    }

    pub(super) fn category(&self) -> Option<Category> {
        // A shop or a hotel that is tagged as an attraction too is still a shop or a hotel.
        self.kinds
            .iter()
            .filter(|kind| **kind != Kind::Sight)
            .chain(&self.kinds)
            .find_map(|kind| kind.category())
    }

    pub(super) fn is(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }

    pub(super) fn is_business(&self) -> bool {
        self.kinds.first().is_some_and(|kind| kind.is_business())
    }

    pub(super) fn is_branch(&self) -> bool {
        self.is_business() && ["brand", "brand:wikidata", "branch"].iter().any(|key| self.tag(key).is_some())
    }

    /// Whether an encyclopaedia has an entry on it.
    pub(super) fn is_notable(&self) -> bool {
        self.tag("wikidata").is_some() || self.tag("wikipedia").is_some()
    }

    /// The distance between the two, less their sizes.
    pub(super) fn gap_km(&self, other: &Self) -> f64 {
        self.position.km_to(other.position) - self.radius_km - other.radius_km
    }
}

/// Where an object with these latitudes and longitudes is, and how far it reaches.
pub fn extent(points: &[(f64, f64)], is_a_street: bool) -> Option<Disc> {
    let is_on_earth = |(lat, lng): &&(f64, f64)| lat.abs() <= 90.0 && lng.abs() <= 180.0;
    let points: Vec<Position> =
        points.iter().filter(is_on_earth).map(|&(lat, lng)| Position { lat, lng }).collect();
    // The middle of a line's extent may be far from the line.
    let middle = if is_a_street && points.first() != points.last() {
        points[points.len() / 2]
    } else {
        middle(&points)?
    };
    Some(Disc { middle, km: points.iter().map(|point| middle.km_to(*point)).fold(0.0, f64::max) })
}

/// The middle of the extent, which may lie across the date line.
fn middle(points: &[Position]) -> Option<Position> {
    let first = points.first()?;
    let wrapped = |lng: f64| (lng + 180.0).rem_euclid(360.0) - 180.0;
    let halfway = |values: Vec<f64>| {
        let least = values.iter().copied().fold(f64::INFINITY, f64::min);
        least.midpoint(values.into_iter().fold(least, f64::max))
    };
    let east = halfway(points.iter().map(|point| wrapped(point.lng - first.lng)).collect());
    Some(Position {
        lat: halfway(points.iter().map(|point| point.lat).collect()),
        lng: wrapped(first.lng + east),
    })
}
