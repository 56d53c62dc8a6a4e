//! Looking for phrases in a trip's own words.

use crate::model::Stop;
use crate::timeline::Leg;

/// The words of a text in lower case, with one space before and after each.
pub(crate) struct Words {
    spaced: String,
    /// A bit for how each word begins, which rules most phrases out at once.
    beginnings: u128,
}

/// The bit for the first two bytes of a word that a space follows.
fn beginning(word: &str) -> u128 {
    let byte = |index: usize| u32::from(word.as_bytes().get(index).copied().unwrap_or(b' '));
    1 << ((byte(0) * 29 + byte(1)) % 128)
}

impl Words {
    pub(crate) fn of<'t>(texts: impl IntoIterator<Item = &'t str>) -> Self {
        let mut words = Self { spaced: String::with_capacity(64) + " ", beginnings: 0 };
        for word in texts
            .into_iter()
            .flat_map(|text| text.split(|c: char| !c.is_alphanumeric()))
            .filter(|it| !it.is_empty())
        {
            let start = words.spaced.len();
            if word.is_ascii() {
                words.spaced.push_str(word);
                words.spaced[start..].make_ascii_lowercase();
            } else {
                words.spaced.extend(word.chars().flat_map(char::to_lowercase));
            }
            words.beginnings |= beginning(&words.spaced[start..]);
            words.spaced.push(' ');
        }
        words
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
        phrases.iter().filter(|phrase| self.beginnings & beginning(phrase) != 0).any(|phrase| {
            let stem = phrase.trim_end_matches('*');
            self.spaced.match_indices(stem).any(|(start, _)| {
                self.spaced[..start].ends_with(' ')
                    && (stem.len() < phrase.len() || self.spaced[start + stem.len()..].starts_with(' '))
            })
        })
    }
}
