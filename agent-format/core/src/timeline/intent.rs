//! What a trip's own English words say is meant.

use super::Leg;
use crate::model::Stop;

/// What makes the dark, or the small hours, the point of a visit.
#[rustfmt::skip]
const OF_THE_NIGHT: &[&str] = &[
    "night", "midnight", "overnight", "nocturnal", "evening", "dark", "dusk", "twilight", "sunset", "sundown", "sunrise",
    "dawn", "daybreak", "star", "stars", "stargaz*", "milky way", "meteor*", "astro*", "eclipse", "moon*", "aurora*",
    "northern lights", "southern lights", "lights", "lit", "floodlit", "illuminat*", "lantern*", "firework*", "firefl*",
    "glow*", "biolumin*", "bonfire", "campfire", "camp*", "lava", "blue fire", "headlamp*", "headtorch*", "torch*",
    "turtle*", "penguin*", "bats", "owl*", "cave*", "hot spring*", "hot pool*", "onsen", "bath*", "soak*", "spa", "lagoon",
    "summit push", "auction", "alms", "balloon*", "club*", "party", "vigil",
];

/// The words of a text in lower case, with one space before and after each.
pub(crate) struct Words(String);

impl Words {
    pub(crate) fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let mut spaced = " ".to_owned();
        for word in texts.into_iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric())) {
            if !word.is_empty() {
                spaced.extend(word.chars().flat_map(char::to_lowercase).chain([' ']));
            }
        }
        Self(spaced)
    }

    /// A stop's name, goal and note.
    pub(crate) fn of_stop(stop: &Stop) -> Self {
        Self::of([stop.name.as_str(), &stop.goal, stop.note.as_deref().unwrap_or_default()])
    }

    /// A route's id and note, and the names of its ends.
    pub(crate) fn of_route(leg: Leg<'_>) -> Self {
        let [from, to] = leg.end_names();
        Self::of([leg.route.id.as_str(), from, to, leg.route.note.as_deref().unwrap_or_default()])
    }

    /// Whether one of these phrases is among them. One that ends in `*` may begin a longer word.
    pub(crate) fn has_any(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| {
            let stem = phrase.trim_end_matches('*');
            self.0.match_indices(stem).any(|(start, _)| {
                self.0[..start].ends_with(' ')
                    && (stem.len() < phrase.len() || self.0[start + stem.len()..].starts_with(' '))
            })
        })
    }
}

/// Whether a stop is meant for the dark. A note may only warn of it, so it counts only for the plainest words.
pub(crate) fn is_of_the_night(stop: &Stop) -> bool {
    let in_a_note = [
        "night",
        "stargaz*",
        "aurora*",
        "northern lights",
        "headlamp*",
        "headtorch*",
        "floodlit",
        "illuminat*",
    ];
    Words::of([stop.name.as_str(), &stop.goal]).has_any(OF_THE_NIGHT)
        || Words::of(stop.note.as_deref()).has_any(&in_a_note)
}

#[rustfmt::skip]
const FROM_OUTSIDE: &[&str] = &["from outside", "from the outside", "from the street", "walk past", "outside only"];
const OF_THE_OUTSIDE: &[&str] = &["exterior*", "facade*", "façade*", "lit up", "floodlit"];
const NOT_GOING_IN: &[&str] =
    &["without going", "without entering", "not go", "t go", "no need", "skip*", "only"];
#[rustfmt::skip]
const OF_THE_INSIDE: &[&str] = &[
    "inside", "interior*", "enter", "go in", "climb", "cloister*", "nave", "crypt", "rooms", "collection*", "exhibit*",
    "galleries", "ticket*",
];
/// No one looks at a facade for this long.
const HOURS_OF_A_FULL_VISIT: f64 = 1.0;

/// Whether a stop's goal is to see it without going in, so that its hours do not matter.
pub(crate) fn is_seen_from_outside(stop: &Stop) -> bool {
    let goal = Words::of([stop.goal.as_str()]);
    let says_from_outside = goal.has_any(FROM_OUTSIDE);
    if !says_from_outside && !goal.has_any(OF_THE_OUTSIDE) {
        return false;
    }
    if goal.has_any(NOT_GOING_IN) {
        return true;
    }
    let is_long =
        stop.dur.as_ref().and_then(|dur| dur.min).is_some_and(|min| min.to_f64() >= HOURS_OF_A_FULL_VISIT);
    let sounds_like_a_visit = is_long || goal.has_any(&["visit", "tour", "explore"]);
    !goal.has_any(OF_THE_INSIDE) && (says_from_outside || !sounds_like_a_visit)
}

/// Whether a stop is a bed that travels along, and so has no one position.
pub(crate) fn is_a_moving_bed(stop: &Stop) -> bool {
    #[rustfmt::skip]
    const VEHICLES: &[&str] = &[
        "cruise ship", "cruise cabin", "river cruise", "on board", "onboard", "aboard", "liveaboard", "stateroom",
        "at sea", "campervan", "camper van", "motorhome", "sleeper",
    ];
    stop.is_accommodation() && Words::of([stop.name.as_str(), &stop.goal]).has_any(VEHICLES)
}
