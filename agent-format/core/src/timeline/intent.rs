//! Looking for English words in a trip's text.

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
pub(super) struct Words(String);

impl Words {
    pub(super) fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let mut spaced = " ".to_owned();
        for word in texts.into_iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric())) {
            if !word.is_empty() {
                spaced.extend(word.chars().flat_map(char::to_lowercase).chain([' ']));
            }
        }
        Self(spaced)
    }

    /// A stop's name, goal and note.
    pub(super) fn of_stop(stop: &Stop) -> Self {
        Self::of([stop.name.as_str(), &stop.goal, stop.note.as_deref().unwrap_or_default()])
    }

    /// Whether one of these phrases is among them. One that ends in `*` may begin a longer word.
    pub(super) fn has_any(&self, phrases: &[&str]) -> bool {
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
pub(super) fn is_of_the_night(stop: &Stop) -> bool {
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
