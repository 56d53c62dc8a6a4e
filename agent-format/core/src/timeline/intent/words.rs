//! Looking for phrases in a trip's own words.

use crate::model::Stop;
use crate::timeline::Leg;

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
            self.0.contains(stem)
                && self.0.match_indices(stem).any(|(start, _)| {
                    self.0[..start].ends_with(' ')
                        && (stem.len() < phrase.len() || self.0[start + stem.len()..].starts_with(' '))
                })
        })
    }
}
