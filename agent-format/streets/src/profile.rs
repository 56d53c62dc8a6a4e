//! Who may use a street, in which direction and how fast, by its tags.

use crate::tags::{Access, Tags};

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
    /// And turning into it weighs this many seconds, less those of the street before.
    pub toll: f32,
    /// Whether it is a bike on foot.
    pub is_pushed: bool,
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
    let (dislike, toll) = match access {
        Access::No => return None,
        Access::Private => (dislike * 6.0, 300.0),
        Access::Destination => (dislike * 1.5, 120.0),
        Access::Yes | Access::Dismount => (dislike, 0.0),
    };
    Some(Pace { kmh, dislike, toll, is_pushed: false })
}

fn on_foot(tags: Tags<'_>, highway: &str) -> Option<Pace> {
    let is_for_cars =
        highway.starts_with("motorway") || highway == "busway" || tags.get("motorroad") == "yes";
    let access = tags.access(&["foot"], if is_for_cars { Access::No } else { Access::Yes });
    match highway {
        "steps" => pace(access, WALKING * 0.6, 1.0).map(|it| Pace { toll: it.toll + 20.0, ..it }),
        // A way through a station or a mall is hard to find, and is shut at night.
        _ if tags.is_indoors() => pace(access, WALKING, 1.5).map(|it| Pace { toll: it.toll + 20.0, ..it }),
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
        ..walking
    })
}

fn by_bike(tags: Tags<'_>, highway: &str) -> [Option<Pace>; 2] {
    let by_default = match highway {
        _ if highway.starts_with("motorway") || highway == "busway" || tags.get("motorroad") == "yes" => {
            Access::No
        }
        "footway" | "pier" | "pedestrian" | "steps" | "corridor" | "platform" | "elevator" | "bridleway" => {
            Access::Dismount
        }
        _ if tags.is_a_mountain_path() => Access::Dismount,
        _ => Access::Yes,
    };
    let access = tags.access(&["bicycle", "vehicle"], by_default);
    // A bike can be pushed wherever one may walk.
    let pushed = on_foot(tags, highway).map(|it| Pace {
        dislike: it.dislike * if highway == "steps" { 30.0 } else { 10.0 },
        toll: it.toll + 120.0,
        is_pushed: true,
        ..it
    });
    let lanes = ["cycleway", "cycleway:both", "cycleway:left", "cycleway:right"].map(|key| tags.get(key));
    let has_a_lane = lanes.iter().any(|lane| matches!(*lane, "lane" | "track"));
    let dislike = match highway {
        "cycleway" => 1.0,
        _ if tags.get("bicycle") == "designated" => 1.1,
        _ if has_a_lane => 1.2,
        "trunk" | "trunk_link" | "primary" | "primary_link" => 2.0,
        "secondary" | "secondary_link" | "service" => 1.5,
        _ => 1.3,
    };
    let is_slow = tags.is_rough() || highway == "pedestrian" || tags.get("area") == "yes";
    // Nobody turns a bike away from a street that is for its residents' cars.
    let access = if access == Access::Destination { Access::Yes } else { access };
    let ridden = pace(access, if is_slow { CYCLING * 0.7 } else { CYCLING }, dislike);
    let ridden = ridden.filter(|_| access != Access::Dismount && highway != "steps");
    let has_contraflow = lanes.iter().any(|lane| lane.starts_with("opposite"));
    let directions =
        tags.directions("oneway:bicycle").unwrap_or(if has_contraflow { [true; 2] } else { tags.for_cars() });
    directions.map(|may_ride| ridden.filter(|_| may_ride).or(pushed))
}

fn by_car(tags: Tags<'_>, highway: &str, is_against: bool) -> Option<Pace> {
    let by_default = if road_speeds(highway).is_some() { Access::Yes } else { Access::No };
    let (usual, most) = road_speeds(highway).or((highway == "pedestrian").then_some((8.0, 15.0)))?;
    let kmh = tags.speed_limit(is_against).map_or(usual, |limit| (limit * OF_THE_LIMIT).min(most));
    let dislike = match highway {
        "track" | "service" | "living_street" | "pedestrian" => 2.0,
        "residential" | "unclassified" | "road" => 1.2,
        _ => 1.0,
    };
    let access = tags.access(&["motorcar", "motor_vehicle", "vehicle"], by_default);
    let may_go = tags.for_cars()[usize::from(is_against)] && tags.get("area") != "yes";
    pace(access, if tags.is_rough() { kmh.min(40.0) } else { kmh }, dislike).filter(|_| may_go)
}

impl Street {
    pub fn new(tags: &[(&str, &str)]) -> Option<Self> {
        let tags = Tags(tags);
        let highway = if tags.get("highway").is_empty() && tags.get("man_made") == "pier" {
            "pier"
        } else {
            tags.get("highway")
        };
        let is_a_path = matches!(
            highway,
            "footway"
                | "path"
                | "pedestrian"
                | "steps"
                | "cycleway"
                | "bridleway"
                | "corridor"
                | "platform"
                | "elevator"
                | "pier"
                | "busway"
        );
        if road_speeds(highway).is_none() && !is_a_path {
            return None;
        }
        let class = highway.trim_end_matches("_link");
        Some(Self {
            paces: [
                [on_foot(tags, highway); 2],
                [in_a_wheelchair(tags, highway); 2],
                by_bike(tags, highway),
                [false, true].map(|is_against| by_car(tags, highway, is_against)),
            ],
            is_a_main_road: matches!(class, "motorway" | "trunk" | "primary" | "secondary" | "tertiary"),
            has_no_doors: class == "motorway" || tags.get("tunnel") == "yes",
        })
    }

    #[inline]
    pub(crate) fn pace(&self, traveller: Traveller, is_against: bool) -> Option<Pace> {
        self.paces[traveller as usize][usize::from(is_against)]
    }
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
            ("highway=primary,maxspeed=DE:zone30", Driver, [27, 27]),
            ("highway=primary,maxspeed=GB:zone:20", Driver, [29, 29]),
            ("highway=primary,maxspeed:type=RO:urban,maxspeed:backward=30 km/h", Driver, [45, 27]),
            ("highway=primary,maxspeed=70;walk", Driver, [6, 6]),
            ("highway=pedestrian", Driver, [0, 0]),
            ("highway=pedestrian,motor_vehicle=yes", Driver, [8, 8]),
            ("highway=busway", Walker, [0, 0]),
            ("highway=busway,foot=yes", Walker, [5, 5]),
            ("man_made=pier", Walker, [5, 5]),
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
