//! The English words by which a stop says what it is for. One that ends in `*` may begin a longer word.

pub(super) const BREAKFAST: &[&str] = &["breakfast"];
pub(super) const LUNCH: &[&str] = &["lunch*"];
pub(super) const DINNER: &[&str] = &["dinner*", "supper", "dine"];
/// Any other time to eat.
pub(super) const A_BITE: &[&str] =
    &["brunch", "picnic*", "meal*", "snack*", "eat*", "food", "sandwich*", "café", "cafe", "break"];
pub(super) const EVENING: &[&str] =
    &["evening", "at night", "night market", "nightcap", "nightlife", "after dark"];
pub(super) const HIKING: &[&str] = &["hike", "hiking"];

/// In these, `_` stands for "sunset" or "sunrise".
pub(super) const SUN_IN_A_NAME: &[&str] =
    &["_ at", "_ from", "_ over", "_ on", "_ cruise", "_ sail", "at _", "for _"];
/// "Sunset Boulevard" is a name, and "before sunset" a limit.
#[rustfmt::skip]
pub(super) const NOT_FOR_THE_SUN: &[&str] = &[
    "before _", "before the _", "after _", "after the _", "by _", "until _", "no _", "_ crowd*", "_ boulevard", "_ strip",
    "_ district", "_ park", "_ beach",
];
pub(super) const SUNSET: &[&str] = &["sunset", "sundown", "sun set", "sun go down"];
pub(super) const SUNRISE: &[&str] = &["sunrise", "sun rise", "sun come up"];

pub(super) const FAINT_SKY: &[&str] =
    &["northern lights", "southern lights", "aurora", "auroras", "milky way"];
pub(super) const BRIGHT_SKY: &[&str] =
    &["stargaz*", "star gazing", "night sky", "meteor shower", "see the stars", "watch the stars"];
#[rustfmt::skip]
pub(super) const INDOORS: &[&str] = &[
    "museum", "planetarium", "centre", "center", "cathedral", "exhibit*", "film", "show", "gallery", "learn", "about",
    "book", "buy", "check in",
];

/// What makes the dark, or the small hours, the point of a visit.
#[rustfmt::skip]
pub(super) const OF_THE_NIGHT: &[&str] = &[
    "night", "midnight", "overnight", "nocturnal", "evening", "dark", "dusk", "twilight", "sunset", "sundown", "sunrise",
    "dawn", "daybreak", "star", "stars", "stargaz*", "milky way", "meteor*", "astro*", "eclipse", "moon*", "aurora*",
    "northern lights", "southern lights", "lights", "lit", "floodlit", "illuminat*", "lantern*", "firework*", "firefl*",
    "glow*", "biolumin*", "bonfire", "campfire", "camp*", "lava", "blue fire", "headlamp*", "headtorch*", "torch*",
    "turtle*", "penguin*", "bats", "owl*", "cave*", "hot spring*", "hot pool*", "onsen", "bath*", "soak*", "spa", "lagoon",
    "summit push", "auction", "alms", "balloon*", "club*", "party", "vigil",
];

/// A note may only warn of the dark, so it counts only for the plainest words.
#[rustfmt::skip]
pub(super) const NIGHT_IN_A_NOTE: &[&str] =
    &["night", "stargaz*", "aurora*", "northern lights", "headlamp*", "headtorch*", "floodlit", "illuminat*"];

#[rustfmt::skip]
pub(super) const FROM_OUTSIDE: &[&str] = &["from outside", "from the outside", "from the street", "walk past", "outside only"];
pub(super) const OF_THE_OUTSIDE: &[&str] = &["exterior*", "facade*", "façade*", "lit up", "floodlit"];
pub(super) const NOT_GOING_IN: &[&str] =
    &["without going", "without entering", "not go", "t go", "no need", "skip*", "only"];
#[rustfmt::skip]
pub(super) const OF_THE_INSIDE: &[&str] = &[
    "inside", "interior*", "enter", "go in", "climb", "cloister*", "nave", "crypt", "rooms", "collection*", "exhibit*",
    "galleries", "ticket*",
];

#[rustfmt::skip]
pub(super) const DIVING: &[&str] = &[
    "scuba", "go diving", "tank dive*", "boat dive*", "reef dive*", "wreck dive*", "wreck diving", "night dive*",
    "drift dive*", "shore dive*", "cave dive*", "cenote dive*", "two dives", "three dives", "2 dives", "dive the",
];
pub(super) const ON_DRY_LAND: &[&str] = &["museum", "shop", "gear", "watch", "book", "theory"];

#[rustfmt::skip]
pub(super) const MOVING_BEDS: &[&str] = &[
    "cruise ship", "cruise cabin", "river cruise", "on board", "onboard", "aboard", "liveaboard", "stateroom", "at sea",
    "campervan", "camper van", "motorhome", "sleeper",
];

pub(super) const TAXI: &[&str] =
    &["taxi*", "cab", "uber", "lyft", "rideshare", "driver", "chauffeur*", "private transfer"];
pub(super) const OWN_CAR: &[&str] =
    &["hire a car", "rent a car", "hire car", "rental car", "self drive", "your car"];
