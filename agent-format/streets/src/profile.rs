//! Who may use a street, in which direction and how fast, by its tags.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Traveller {
    Walker,
    Wheelchair,
    Cyclist,
    Driver,
}

/// How one traveller passes in one direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pace {
    pub kmh: f32,
    /// A second here weighs this much in the choice of a way.
    pub dislike: f32,
}

/// A way that someone may use. A ferry is none.
#[derive(Clone, Copy, Debug)]
pub struct Street {
    /// For each traveller, along the way and against it.
    paces: [[Option<Pace>; 2]; 4],
    pub is_a_main_road: bool,
    /// Whether no stop is on it, as on a motorway or in a tunnel.
    pub(crate) has_no_doors: bool,
}

/// A little under the 5 km/h of routers, as a traveller looks around.
pub(crate) const WALKING: f32 = 4.7;
const CYCLING: f32 = 15.0;
/// Traffic keeps to about this part of the limit, between junctions.
const OF_THE_LIMIT: f32 = 0.9;

#[derive(Clone, Copy)]
struct Tags<'t>(&'t [(&'t str, &'t str)]);

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Yes,
    /// Only for those who have business there.
    Private,
    Destination,
    Dismount,
    No,
}

impl<'t> Tags<'t> {
    fn get(self, key: &str) -> &'t str {
        self.0.iter().find(|(own, _)| *own == key).map_or("", |(_, value)| value)
    }

    /// By the first of `keys` that has a value. A plain `access` only takes away, as `access=yes` lets no car on a path.
    fn access(self, keys: &[&str], by_default: Access) -> Access {
        let read = |key: &str| match self.get(key).split(';').next()? {
            "yes" | "designated" | "permissive" | "official" => Some(Access::Yes),
            "destination" | "customers" | "delivery" | "use_sidepath" | "discouraged" => {
                Some(Access::Destination)
            }
            "private" | "permit" | "residents" => Some(Access::Private),
            "dismount" => Some(Access::Dismount),
            "no" | "agricultural" | "forestry" | "military" | "emergency" | "psv" | "bus" => Some(Access::No),
            _ => None,
        };
        let general = read("access").filter(|it| *it != Access::Yes && by_default != Access::No);
        keys.iter().find_map(|key| read(key)).or(general).unwrap_or(by_default)
    }

    /// Whether traffic may go along the way, and against it.
    fn directions(self, key: &str) -> Option<[bool; 2]> {
        match self.get(key) {
            "yes" | "true" | "1" => Some([true, false]),
            "-1" | "reverse" => Some([false, true]),
            "no" | "false" | "0" | "alternating" => Some([true, true]),
            "reversible" => Some([false, false]),
            _ => None,
        }
    }

    fn for_cars(self) -> [bool; 2] {
        let is_implied =
            matches!(self.get("junction"), "roundabout" | "circular") || self.get("highway") == "motorway";
        self.directions("oneway").unwrap_or([true, !is_implied])
    }

    fn is_rough(self) -> bool {
        let rough =
            ["unpaved", "gravel", "dirt", "earth", "ground", "grass", "sand", "mud", "rock", "pebblestone"];
        rough.contains(&self.get("surface"))
            || (self.get("highway") == "track" && !matches!(self.get("tracktype"), "grade1" | "grade2"))
    }

    fn is_a_mountain_path(self) -> bool {
        !matches!(self.get("sac_scale"), "" | "hiking" | "strolling")
    }

    fn speed_limit(self) -> Option<f32> {
        let limit = self.get("maxspeed");
        let kmh = limit
            .strip_suffix("mph")
            .map_or_else(|| limit.parse().ok(), |mph| Some(mph.trim().parse::<f32>().ok()? * 1.609));
        kmh.filter(|kmh| (5.0..=200.0).contains(kmh))
    }
}

/// What a road of this class allows where it has no limit, and the most that it does where it has one, in km/h.
fn road_speeds(highway: &str) -> Option<(f32, f32)> {
    Some(match highway {
        "motorway" => (100.0, 115.0),
        "trunk" => (80.0, 100.0),
        "primary" => (65.0, 85.0),
        "secondary" => (55.0, 75.0),
        "tertiary" => (45.0, 60.0),
        "motorway_link" | "trunk_link" => (50.0, 70.0),
        "primary_link" | "secondary_link" | "tertiary_link" => (35.0, 50.0),
        "unclassified" | "road" => (35.0, 50.0),
        "residential" => (28.0, 40.0),
        "service" => (18.0, 25.0),
        "living_street" => (12.0, 20.0),
        "track" => (10.0, 20.0),
        _ => return None,
    })
}

fn pace(access: Access, kmh: f32, dislike: f32) -> Option<Pace> {
    let dislike = match access {
        Access::No => return None,
        Access::Private => dislike * 6.0,
        Access::Destination => dislike * 1.5,
        Access::Yes | Access::Dismount => dislike,
    };
    Some(Pace { kmh, dislike })
}

fn on_foot(tags: Tags<'_>, highway: &str) -> Option<Pace> {
    let is_for_cars = highway.starts_with("motorway") || tags.get("motorroad") == "yes";
    let access = tags.access(&["foot"], if is_for_cars { Access::No } else { Access::Yes });
    match highway {
        "steps" => pace(access, WALKING * 0.6, 1.0),
        _ if tags.is_a_mountain_path() => pace(access, WALKING * 0.7, 2.0),
        "service" if matches!(tags.get("service"), "driveway" | "alley") => pace(access, WALKING, 2.0),
        "trunk" | "trunk_link" | "cycleway" | "bridleway" if tags.get("foot").is_empty() => {
            pace(access, WALKING, 1.5)
        }
        _ => pace(access, WALKING, 1.0),
    }
}

fn in_a_wheelchair(tags: Tags<'_>, highway: &str) -> Option<Pace> {
    let has_a_ramp = tags.get("wheelchair") == "yes" || tags.get("ramp:wheelchair") == "yes";
    let is_barred =
        (highway == "steps" && !has_a_ramp) || tags.get("wheelchair") == "no" || tags.is_a_mountain_path();
    let walking = on_foot(tags, highway).filter(|_| !is_barred)?;
    Some(Pace {
        kmh: walking.kmh.min(4.0),
        dislike: walking.dislike * if tags.is_rough() { 3.0 } else { 1.0 },
    })
}

fn by_bike(tags: Tags<'_>, highway: &str) -> [Option<Pace>; 2] {
    let by_default = match highway {
        _ if highway.starts_with("motorway") || tags.get("motorroad") == "yes" => Access::No,
        "footway" | "pedestrian" | "steps" | "corridor" | "platform" | "elevator" | "bridleway" => {
            Access::Dismount
        }
        _ if tags.is_a_mountain_path() => Access::Dismount,
        _ => Access::Yes,
    };
    let access = tags.access(&["bicycle", "vehicle"], by_default);
    // A bike can be pushed wherever one may walk.
    let pushed = on_foot(tags, highway)
        .map(|it| Pace { dislike: it.dislike * if highway == "steps" { 18.0 } else { 6.0 }, ..it });
    let lanes = ["cycleway", "cycleway:both", "cycleway:left", "cycleway:right"].map(|key| tags.get(key));
    let has_a_lane = lanes.iter().any(|lane| matches!(*lane, "lane" | "track"));
    let dislike = match highway {
        "cycleway" => 1.0,
        _ if has_a_lane || tags.get("bicycle") == "designated" => 1.1,
        "trunk" | "trunk_link" | "primary" | "primary_link" => 2.0,
        "secondary" | "secondary_link" | "service" => 1.7,
        _ => 1.25,
    };
    let ridden = pace(access, if tags.is_rough() { CYCLING * 0.7 } else { CYCLING }, dislike);
    let ridden = ridden.filter(|_| access != Access::Dismount && highway != "steps");
    let has_contraflow = lanes.iter().any(|lane| lane.starts_with("opposite"));
    let directions =
        tags.directions("oneway:bicycle").unwrap_or(if has_contraflow { [true; 2] } else { tags.for_cars() });
    directions.map(|may_ride| ridden.filter(|_| may_ride).or(pushed))
}

fn by_car(tags: Tags<'_>, highway: &str) -> [Option<Pace>; 2] {
    let Some((usual, most)) = road_speeds(highway).filter(|_| tags.get("area") != "yes") else {
        return [None; 2];
    };
    let kmh = tags.speed_limit().map_or(usual, |limit| (limit * OF_THE_LIMIT).min(most));
    let dislike = match highway {
        "track" | "service" | "living_street" => 2.0,
        "residential" | "unclassified" | "road" => 1.2,
        _ => 1.0,
    };
    let access = tags.access(&["motorcar", "motor_vehicle", "vehicle"], Access::Yes);
    let pace = pace(access, if tags.is_rough() { kmh.min(40.0) } else { kmh }, dislike);
    tags.for_cars().map(|may_go| pace.filter(|_| may_go))
}

impl Street {
    pub fn new(tags: &[(&str, &str)]) -> Option<Self> {
        let tags = Tags(tags);
        let highway = tags.get("highway");
        let paths = [
            "footway",
            "path",
            "pedestrian",
            "steps",
            "cycleway",
            "bridleway",
            "corridor",
            "platform",
            "elevator",
        ];
        if road_speeds(highway).is_none() && !paths.contains(&highway) {
            return None;
        }
        let class = highway.trim_end_matches("_link");
        Some(Self {
            paces: [
                [on_foot(tags, highway); 2],
                [in_a_wheelchair(tags, highway); 2],
                by_bike(tags, highway),
                by_car(tags, highway),
            ],
            is_a_main_road: matches!(class, "motorway" | "trunk" | "primary" | "secondary" | "tertiary"),
            has_no_doors: class == "motorway" || tags.get("tunnel") == "yes",
        })
    }

    pub(crate) fn pace(&self, traveller: Traveller, is_against: bool) -> Option<Pace> {
        self.paces[traveller as usize][usize::from(is_against)]
    }
}

/// Whether a node with these tags closes its street to cars.
pub fn stops_cars(tags: &[(&str, &str)]) -> bool {
    let tags = Tags(tags);
    let by_default = match tags.get("barrier") {
        "" => return false,
        "bollard" | "block" | "cycle_barrier" | "stile" | "kissing_gate" | "turnstile" | "jersey_barrier"
        | "bus_trap" => Access::No,
        _ => Access::Yes,
    };
    tags.access(&["motorcar", "motor_vehicle", "vehicle"], by_default) == Access::No
}

#[cfg(test)]
mod tests {
    use super::Traveller::{Cyclist, Driver, Walker, Wheelchair};
    use super::{Street, Traveller};

    /// The speeds along a way and against it, with 0 for no entry.
    fn speeds(tags: &str, traveller: Traveller) -> [u32; 2] {
        let tags: Vec<_> = tags.split(',').filter_map(|tag| tag.split_once('=')).collect();
        let pace = |is_against| Street::new(&tags)?.pace(traveller, is_against);
        [false, true].map(|is_against| pace(is_against).map_or(0, |it| it.kmh.round() as u32))
    }

    #[test]
    fn tags_say_who_passes_and_how_fast() {
        for (tags, traveller, expected) in [
            ("highway=primary", Driver, [65, 65]),
            ("highway=primary,maxspeed=50,oneway=-1", Driver, [0, 45]),
            ("highway=primary,maxspeed=30 mph", Driver, [43, 43]),
            ("highway=primary,maxspeed=signals,junction=roundabout", Driver, [65, 0]),
            ("highway=motorway", Driver, [100, 0]),
            ("highway=motorway,access=yes", Walker, [0, 0]),
            ("highway=residential,access=no,foot=yes", Walker, [5, 5]),
            ("highway=residential,access=no,foot=yes", Driver, [0, 0]),
            ("highway=track,motor_vehicle=forestry", Driver, [0, 0]),
            ("highway=footway,access=yes", Driver, [0, 0]),
            ("highway=residential,oneway=yes", Walker, [5, 5]),
            ("highway=residential,oneway=yes", Cyclist, [15, 5]),
            ("highway=residential,oneway=yes,oneway:bicycle=no", Cyclist, [15, 15]),
            ("highway=footway,bicycle=yes", Cyclist, [15, 15]),
            ("highway=steps", Walker, [3, 3]),
            ("highway=steps", Wheelchair, [0, 0]),
            ("highway=steps,ramp:wheelchair=yes", Wheelchair, [3, 3]),
            ("highway=construction", Walker, [0, 0]),
            ("route=ferry,foot=yes", Walker, [0, 0]),
        ] {
            assert_eq!(speeds(tags, traveller), expected, "{tags} for {traveller:?}");
        }
    }
}
