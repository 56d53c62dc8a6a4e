//! Reading the tags of a street, as the OpenStreetMap wiki describes them.

/// Every key that is read here, so that an index can leave the others out.
pub const KEYS: &str = "highway name man_made area access foot bicycle vehicle motor_vehicle motorcar motorroad wheelchair \
    ramp:wheelchair oneway oneway:bicycle junction service surface tracktype sac_scale tunnel indoor layer lanes segregated \
    cycleway cycleway:both cycleway:left cycleway:right maxspeed maxspeed:forward maxspeed:backward maxspeed:type \
    zone:maxspeed barrier kerb locked restriction restriction:motorcar restriction:bicycle except";

const KM_A_MILE: f32 = 1.609;
/// Countries put it between 4 and 20 km/h.
const A_WALKING_PACE: f32 = 7.0;

#[derive(Clone, Copy)]
pub(crate) struct Tags<'t>(pub &'t [(&'t str, &'t str)]);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Yes,
    /// Only for those who have business there.
    Private,
    Destination,
    Dismount,
    No,
}

impl<'t> Tags<'t> {
    pub fn get(self, key: &str) -> &'t str {
        self.0.iter().find(|(own, _)| *own == key).map_or("", |(_, value)| value)
    }

    /// By the first of `keys` that has a value. A plain `access` only takes away, as `access=yes` lets no car on a path.
    pub fn access(self, keys: &[&str], by_default: Access) -> Access {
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
    pub fn directions(self, key: &str) -> Option<[bool; 2]> {
        match self.get(key) {
            "yes" | "true" | "1" => Some([true, false]),
            "-1" | "reverse" => Some([false, true]),
            "no" | "false" | "0" | "alternating" => Some([true, true]),
            "reversible" => Some([false, false]),
            _ => None,
        }
    }

    pub fn for_cars(self) -> [bool; 2] {
        let is_implied =
            matches!(self.get("junction"), "roundabout" | "circular") || self.get("highway") == "motorway";
        self.directions("oneway").unwrap_or([true, !is_implied])
    }

    pub fn is_indoors(self) -> bool {
        self.get("tunnel") == "yes"
            || self.get("indoor") == "yes"
            || matches!(self.get("highway"), "corridor" | "elevator")
    }

    pub fn is_rough(self) -> bool {
        let rough =
            ["unpaved", "gravel", "dirt", "earth", "ground", "grass", "sand", "mud", "rock", "pebblestone"];
        rough.contains(&self.get("surface"))
            || (self.get("highway") == "track" && !matches!(self.get("tracktype"), "grade1" | "grade2"))
    }

    pub fn is_a_mountain_path(self) -> bool {
        !matches!(self.get("sac_scale"), "" | "hiking" | "strolling")
    }

    /// In km/h.
    pub fn speed_limit(self, is_against: bool) -> Option<f32> {
        let own = if is_against { "maxspeed:backward" } else { "maxspeed:forward" };
        let stated = |key| self.get(key).split(';').filter_map(kmh).reduce(f32::min);
        [own, "maxspeed", "maxspeed:type", "zone:maxspeed"].into_iter().find_map(stated)
    }
}

/// Reads `50`, `30 mph`, `walk`, and a country's own limits such as `RO:urban` or `DE:zone30`.
fn kmh(limit: &str) -> Option<f32> {
    let (country, limit) = limit.split_once(':').unwrap_or(("", limit));
    let kmh = match limit.trim() {
        "walk" | "living_street" => A_WALKING_PACE,
        "bicycle_road" => 30.0,
        "urban" | "nsl_restricted" => 50.0,
        "rural" => 80.0,
        "nsl_single" => 60.0 * KM_A_MILE,
        limit => {
            let number: f32 = limit.trim_matches(|it: char| !it.is_ascii_digit()).parse().ok()?;
            if limit.ends_with("mph") || matches!(country, "GB" | "UK" | "US") {
                number * KM_A_MILE
            } else {
                number
            }
        }
    };
    (3.0..=200.0).contains(&kmh).then_some(kmh)
}
