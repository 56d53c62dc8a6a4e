//! The enumerations. A synonym is listed only where it can mean nothing else, as `--fix` applies it.

use std::str::FromStr;

use super::InvalidValue;
use super::declare::leaf_slots;
use super::names::text_leaf;
use super::shape::Choices;

macro_rules! choices {
    (
        $(#[$doc:meta])+
        $type:ident { $($(#[$attribute:meta])* $variant:ident = $name:literal $([$($synonym:literal),+])?,)+ }
    ) => {
        $(#[$doc])+
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $type {
            $(#[doc = concat!("`", $name, "`")] $(#[$attribute])* $variant,)+
        }

        impl $type {
            /// The word that a file uses.
            pub fn as_str(&self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl FromStr for $type {
            type Err = InvalidValue;

            fn from_str(text: &str) -> Result<Self, InvalidValue> {
                match text {
                    $($name => Ok(Self::$variant),)+
                    _ => Err(InvalidValue { expected: concat!("one of:", $(" ", $name),+) }),
                }
            }
        }
        text_leaf!($type, Kind::Choice(&Choices(&[$(($name, &[$($($synonym),+)?])),+])));
    };
}

choices! {
    /// What kind of place a stop is.
    Category {
        Accommodation = "accommodation" ["hotel", "hostel", "lodging", "motel", "guesthouse", "accomodation", "accommodations"],
        Food = "food" ["restaurant", "dining", "meal", "breakfast", "brunch", "lunch", "dinner", "eatery"],
        Drink = "drink" ["bar", "pub", "drinks"],
        Attraction = "attraction" ["museum", "landmark", "monument", "sight", "sightseeing", "attractions"],
        Nature = "nature" ["beach", "park", "garden"],
        Viewpoint = "viewpoint" ["lookout", "overlook", "view"],
        Transport = "transport" ["airport", "station", "transportation"],
        Rest = "rest" ["break"],
        Shopping = "shopping" ["shop", "store", "mall"],
        Activity = "activity" ["activities", "tour"],
        #[default]
        Other = "other",
    }
}

choices! {
    /// What a stop is for, where that bears on its time.
    Purpose {
        Breakfast = "breakfast",
        Lunch = "lunch",
        Dinner = "dinner" ["supper"],
        Sunrise = "sunrise",
        Sunset = "sunset",
        Outdoors = "outdoors" ["outdoor", "daylight"],
        Evening = "evening" ["nightlife"],
        NightSky = "night-sky" ["stargazing"],
        FromOutside = "from-outside",
        Dive = "dive" ["diving", "scuba"],
        #[default]
        Other = "other" ["none"],
    }
}

choices! {
    /// How a route is travelled.
    Mode {
        Drive = "drive" ["taxi", "cab", "car", "driving", "uber", "rideshare", "rental car"],
        Fly = "fly" ["flight", "plane", "airplane", "flying", "air"],
        Train = "train" ["rail", "railway"],
        Bus = "bus" ["coach"],
        Walk = "walk" ["walking", "foot", "on foot", "hike", "hiking"],
        Bike = "bike" ["bicycle", "cycle", "cycling", "biking", "bicycling"],
        Transit = "transit" ["metro", "subway", "tram", "underground", "tube", "public transport", "public transit"],
        Ferry = "ferry" ["boat"],
        #[default]
        Other = "other",
    }
}

choices! {
    /// Where coordinates came from.
    CoordSource {
        Nominatim = "nominatim",
        Photon = "photon",
        Google = "google",
        Mapbox = "mapbox",
        Here = "here",
        #[default]
        Manual = "manual",
    }
}

choices! {
    /// How firm a stop or a route is.
    Status {
        Confirmed = "confirmed" ["booked"],
        Tentative = "tentative",
        Cancelled = "cancelled" ["canceled"],
        #[default]
        Unknown = "unknown",
        Done = "done" ["completed"],
        Skipped = "skipped",
    }
}

impl Status {
    /// Whether the item does not happen: it pins no time, takes none and costs nothing.
    pub fn is_called_off(self) -> bool {
        matches!(self, Self::Cancelled | Self::Skipped)
    }
}

choices! {
    /// How far along the whole trip is.
    TripStatus {
        #[default]
        Upcoming = "upcoming",
        InProgress = "in-progress",
        Completed = "completed",
    }
}

choices! {
    /// Who may see a stop or a route.
    Visibility {
        #[default]
        Shared = "shared",
        Admin = "admin",
        Private = "private",
    }
}

choices! {
    /// What a cost is the price of.
    CostBasis {
        #[default]
        Visit = "visit",
        Night = "night",
        Trip = "trip",
        Person = "person" ["head", "traveller", "traveler"],
    }
}

choices! {
    /// What money was spent on.
    ExpenseCategory {
        Transport = "transport" ["travel"],
        Food = "food",
        Accommodation = "accommodation" ["hotel", "lodging"],
        Activity = "activity",
        Shopping = "shopping",
        #[default]
        Other = "other",
    }
}

choices! {
    /// What a traveller needs of a place.
    Need {
        #[default]
        Wheelchair = "wheelchair" ["wheelchair access", "wheelchair accessible"],
        Vegetarian = "vegetarian" ["veggie"],
        Vegan = "vegan",
        Halal = "halal",
        Kosher = "kosher",
        GlutenFree = "gluten-free" ["coeliac", "celiac"],
    }
}
