//! What kind of place an object is, going by its tags, and whether that suits a stop's category.

use crate::model::Category;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Lodging,
    Hut,
    Restaurant,
    Cafe,
    Bar,
    Winery,
    Shop,
    Market,
    Museum,
    Library,
    Theatre,
    Worship,
    Castle,
    Monument,
    TownHall,
    Parliament,
    School,
    Tower,
    Bridge,
    Square,
    Park,
    Zoo,
    Cemetery,
    Baths,
    Stadium,
    Viewpoint,
    Mountain,
    Water,
    Beach,
    Island,
    /// Any other thing that people go to see.
    Sight,
    Building,
    Station,
    Airport,
    Harbour,
    Lift,
    /// Where a bus or a tram stops.
    Halt,
    Parking,
    Street,
    Settlement,
    /// Any other business or institution.
    Other,
}

use Kind::*;

/// A key, its values, and their kind. No values stands for all of the rest, and no kind for what is never a stop:
/// signs, racks and platforms are named after the place beside them.
#[rustfmt::skip]
const TAGS: &[(&str, &str, Option<Kind>)] = &[
    ("tourism", "hotel hostel guest_house motel apartment chalet camp_site caravan_site resort", Some(Lodging)),
    ("tourism", "alpine_hut wilderness_hut", Some(Hut)),
    ("tourism", "museum gallery", Some(Museum)),
    ("tourism", "artwork", Some(Monument)),
    ("tourism", "viewpoint", Some(Viewpoint)),
    ("tourism", "zoo aquarium", Some(Zoo)),
    ("tourism", "theme_park", Some(Park)),
    ("tourism", "", Some(Sight)),
    ("amenity", "restaurant fast_food food_court", Some(Restaurant)),
    ("amenity", "cafe ice_cream", Some(Cafe)),
    ("amenity", "bar pub biergarten nightclub", Some(Bar)),
    ("amenity", "marketplace", Some(Market)),
    ("amenity", "arts_centre planetarium exhibition_centre", Some(Museum)),
    ("amenity", "library", Some(Library)),
    ("amenity", "theatre cinema concert_hall music_venue events_venue", Some(Theatre)),
    ("amenity", "place_of_worship monastery", Some(Worship)),
    ("amenity", "fountain", Some(Monument)),
    ("amenity", "townhall", Some(TownHall)),
    ("amenity", "parliament", Some(Parliament)),
    ("amenity", "university college school", Some(School)),
    ("amenity", "grave_yard", Some(Cemetery)),
    ("amenity", "public_bath spa", Some(Baths)),
    ("amenity", "bus_station", Some(Station)),
    ("amenity", "ferry_terminal", Some(Harbour)),
    ("amenity", "parking", Some(Parking)),
    ("amenity", "bicycle_rental bicycle_parking parking_entrance parking_space taxi shelter bench toilets atm post_box \
                 charging_station vending_machine recycling waste_basket drinking_water clock car_sharing", None),
    ("amenity", "", Some(Other)),
    ("shop", "bakery pastry confectionery coffee tea", Some(Cafe)),
    ("shop", "wine", Some(Winery)),
    ("shop", "", Some(Shop)),
    ("craft", "winery brewery distillery", Some(Winery)),
    ("craft", "", Some(Other)),
    ("historic", "castle palace fort manor citadel", Some(Castle)),
    ("historic", "monument memorial tomb", Some(Monument)),
    ("historic", "church monastery", Some(Worship)),
    ("historic", "tower", Some(Tower)),
    ("historic", "", Some(Sight)),
    ("leisure", "park garden nature_reserve", Some(Park)),
    ("leisure", "sauna swimming_pool water_park swimming_area", Some(Baths)),
    ("leisure", "stadium sports_centre ice_rink", Some(Stadium)),
    ("leisure", "marina", Some(Harbour)),
    ("leisure", "", Some(Other)),
    ("natural", "peak volcano saddle ridge hill glacier", Some(Mountain)),
    ("natural", "water bay spring hot_spring geyser", Some(Water)),
    ("natural", "beach", Some(Beach)),
    ("natural", "wood wetland", Some(Park)),
    ("natural", "", Some(Sight)),
    ("waterway", "waterfall", Some(Water)),
    ("boundary", "national_park protected_area", Some(Park)),
    ("landuse", "cemetery", Some(Cemetery)),
    ("landuse", "vineyard", Some(Winery)),
    ("man_made", "tower lighthouse", Some(Tower)),
    ("man_made", "bridge", Some(Bridge)),
    ("place", "square", Some(Square)),
    ("place", "island islet", Some(Island)),
    ("place", "country state region city town village hamlet suburb quarter neighbourhood", Some(Settlement)),
    ("railway", "station halt", Some(Station)),
    ("railway", "tram_stop", Some(Halt)),
    ("public_transport", "station", Some(Station)),
    ("aeroway", "aerodrome", Some(Airport)),
    ("aerialway", "station cable_car gondola chair_lift", Some(Lift)),
    ("highway", "bus_stop", Some(Halt)),
    ("highway", "pedestrian footway path cycleway steps track living_street residential unclassified tertiary secondary \
                 primary via_ferrata", Some(Street)),
    ("office", "", Some(Other)),
    ("building", "church cathedral chapel mosque synagogue temple", Some(Worship)),
    ("building", "train_station", Some(Station)),
    ("building", "hotel", Some(Lodging)),
    ("building", "museum", Some(Museum)),
    ("building", "castle palace", Some(Castle)),
    ("building", "retail", Some(Shop)),
    ("building", "", Some(Building)),
];

/// What a mapper puts before a key once the place has closed for good.
pub const FORMER: [&str; 7] =
    ["disused:", "abandoned:", "was:", "closed:", "demolished:", "removed:", "razed:"];

/// Whether a tag with this key may say what a place is.
pub fn tells_a_kind(key: &str) -> bool {
    TAGS.iter().any(|row| row.0 == key)
}

/// The kind that has this among its tags' values, such as `artwork`.
pub fn of_value(value: &str) -> Option<Kind> {
    TAGS.iter().find(|(_, values, _)| !value.is_empty() && values.split(' ').any(|it| it == value))?.2
}

/// The kinds that these tags give, the most telling first. `prefix` is empty, or one of [`FORMER`].
pub fn kinds<'t>(tag: impl Fn(&str) -> Option<&'t str>, prefix: &str) -> Vec<Kind> {
    let mut kinds = Vec::new();
    for rows in TAGS.chunk_by(|a, b| a.0 == b.0) {
        let key = rows[0].0;
        let value = if prefix.is_empty() { tag(key) } else { tag(&format!("{prefix}{key}")) };
        for value in value.into_iter().flat_map(|values| values.split(';')) {
            let is_sign =
                value == "information" && !matches!(tag("information"), Some("office" | "visitor_centre"));
            if is_sign || matches!(value, "no" | "vacant") {
                continue;
            }
            let row = rows
                .iter()
                .find(|(_, values, _)| values.is_empty() || values.split(' ').any(|it| it == value));
            kinds.extend(row.and_then(|row| row.2));
        }
    }
    if kinds.contains(&Street) {
        if tag("bridge").is_some_and(|value| value != "no") {
            kinds.push(Bridge);
        }
        if tag("area") == Some("yes") || tag("type") == Some("multipolygon") {
            kinds.insert(0, Square);
        }
    }
    kinds
}

/// How well a kind of place suits a stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Wrong,
    Possible,
    Right,
}

impl Kind {
    /// Whether a name may call a place of kind `other` by a word for this kind.
    pub fn may_name(self, other: Self) -> bool {
        self == other
            || matches!(
                (self, other),
                (Restaurant | Cafe | Bar, Restaurant | Cafe | Bar)
                    | (Lodging | Restaurant, Hut)
                    | (Hut, Lodging | Restaurant)
                    | (Market, Square | Shop)
                    | (Shop | Square, Market)
                    | (Shop | Bar, Winery)
                    | (Viewpoint, Tower | Mountain)
                    | (Tower, Viewpoint)
                    | (Castle | Monument | Building, Sight)
                    | (Building, Castle | Museum | TownHall | Parliament | Theatre | Library | Other)
                    | (Station, Lift | Harbour)
                    | (Halt, Station)
            )
    }

    /// Whether there may be many of one name, as with the branches of a chain.
    pub fn is_business(self) -> bool {
        matches!(self, Lodging | Restaurant | Cafe | Bar | Shop | Other)
    }

    /// Whether it is so large that its middle is a matter of opinion.
    pub fn is_area(self) -> bool {
        matches!(self, Settlement | Mountain | Water | Island | Beach | Airport)
    }

    /// Whether people eat and drink there without its being a restaurant.
    pub fn hosts_meals(self) -> bool {
        matches!(
            self,
            Museum
                | Library
                | Theatre
                | Castle
                | Square
                | Park
                | Shop
                | Beach
                | Island
                | Station
                | Settlement
        )
    }

    /// The category of a stop that is a visit to such a place.
    pub fn category(self) -> Option<Category> {
        Some(match self {
            Lodging => Category::Accommodation,
            Restaurant | Cafe => Category::Food,
            Bar | Winery => Category::Drink,
            Shop | Market => Category::Shopping,
            Viewpoint => Category::Viewpoint,
            Park | Mountain | Water | Beach | Island => Category::Nature,
            Baths | Stadium | Theatre => Category::Activity,
            Station | Airport | Harbour | Halt | Parking => Category::Transport,
            Museum | Library | Worship | Castle | Monument | TownHall | Parliament | Tower | Bridge
            | Square | Zoo | Cemetery | Sight => Category::Attraction,
            Hut | School | Building | Lift | Street | Settlement | Other => return None,
        })
    }

    pub fn fit(self, category: Option<Category>) -> Fit {
        use Category as For;
        let is_for_travel = matches!(self, Station | Airport | Harbour | Lift);
        match category.unwrap_or_default() {
            For::Transport if is_for_travel => Fit::Right,
            For::Transport if matches!(self, Halt | Settlement | Square) => Fit::Possible,
            _ if matches!(self, Halt | Parking) => Fit::Wrong,
            For::Accommodation if matches!(self, Lodging | Hut) => Fit::Right,
            For::Food | For::Drink if matches!(self, Restaurant | Cafe | Bar | Market | Winery | Hut) => {
                Fit::Right
            }
            For::Food | For::Drink if self == Lodging => Fit::Possible,
            For::Shopping if matches!(self, Shop | Market | Winery) => Fit::Right,
            For::Shopping if matches!(self, Square | Street | Building | Cafe) => Fit::Possible,
            For::Transport | For::Accommodation | For::Food | For::Drink | For::Shopping => Fit::Wrong,
            For::Rest | For::Other => Fit::Possible,
            For::Activity if self == Other => Fit::Possible,
            _ if self.is_business() => Fit::Wrong,
            _ if is_for_travel || matches!(self, Building | Street | Settlement) => Fit::Possible,
            _ => Fit::Right,
        }
    }
}
