//! Comparing a stop's address with a place's, and writing a place's out.

use super::place::Place;
use oitin_core::place_names::words::{is_among, spellings};
use oitin_core::world::areas;

/// The countries that put the number before the street.
const NUMBER_FIRST: &str = "US CA GB IE FR LU AU NZ ZA IN SG MY PH TH VN HK";
/// In words.
const LONGEST_NAME: usize = 8;
const ABBREVIATIONS: [(&str, &str); 7] = [
    ("str", "strasse"),
    ("st", "street"),
    ("rd", "road"),
    ("ave", "avenue"),
    ("av", "avenue"),
    ("blvd", "boulevard"),
    ("sq", "square"),
];

/// A stop's `addr`.
#[derive(Debug, Default)]
pub(super) struct Address {
    words: Vec<String>,
}

fn spelled_out(text: &str) -> Vec<String> {
    let spell = |word: String| match ABBREVIATIONS.iter().find(|(short, _)| *short == word) {
        Some((_, long)) => (*long).to_owned(),
        None if word.ends_with("str") => word + "asse",
        None => word,
    };
    spellings(text).into_iter().map(spell).collect()
}

/// What an index lists the name of a street or a town under.
pub(super) fn key(name: &str) -> String {
    format!("@{}", spelled_out(name).concat())
}

fn number(word: &str) -> Option<u32> {
    word.trim_end_matches(char::is_alphabetic).parse().ok()
}

impl Address {
    pub(super) fn new(text: Option<&str>) -> Self {
        Self { words: spelled_out(text.unwrap_or_default()) }
    }

    /// Whether it has this name of a street or a town, wherever either puts its spaces.
    pub(super) fn mentions(&self, name: &str) -> bool {
        if self.words.is_empty() {
            return false;
        }
        let name = spelled_out(name).concat();
        (0..self.words.len()).any(|start| {
            let mut rest = name.as_str();
            for word in &self.words[start..] {
                let Some(after) = rest.strip_prefix(word.as_str()) else { return false };
                if after.is_empty() {
                    return true;
                }
                rest = after;
            }
            false
        })
    }

    /// The [key] of every street and town that it could mention.
    pub(super) fn keys(&self) -> impl Iterator<Item = String> {
        let runs = (1..=LONGEST_NAME).flat_map(|length| self.words.windows(length));
        runs.map(|run| format!("@{}", run.concat()))
    }

    /// Whether it has a number that is too short for a postcode, and so names one building.
    pub(super) fn has_door(&self) -> bool {
        self.words.iter().any(|word| word.len() <= 3 && number(word).is_some())
    }

    pub(super) fn has_a_number(&self) -> bool {
        self.words.iter().any(|word| number(word).is_some())
    }

    /// Whether it has this house number, or one of those in "2-4".
    pub(super) fn has_number(&self, house: &str) -> bool {
        let is_own = |wanted: u32| self.words.iter().any(|word| number(word) == Some(wanted));
        spellings(house).iter().filter_map(|word| number(word)).any(is_own)
    }

    pub(super) fn has_street_of(&self, place: &Place) -> bool {
        place.tag("addr:street").is_some_and(|street| self.mentions(street))
    }

    pub(super) fn is_that_of(&self, place: &Place) -> bool {
        self.has_street_of(place) && place.tag("addr:housenumber").is_some_and(|house| self.has_number(house))
    }
}

/// The place's address, if the map has its street.
pub(super) fn written(place: &Place) -> Option<String> {
    let street = place.text("addr:street").or_else(|| place.text("addr:place"))?;
    let country =
        place.text("addr:country").or_else(|| areas::only_country_at(place.position).map(str::to_owned));
    let is_number_first = country.is_some_and(|country| is_among(&country.to_uppercase(), NUMBER_FIRST));
    let mut lines = [
        [Some(street), place.text("addr:housenumber")],
        [place.text("addr:postcode"), place.text("addr:city")],
    ];
    if is_number_first {
        lines.iter_mut().for_each(|line| line.reverse());
    }
    let lines = lines.map(|line| line.into_iter().flatten().collect::<Vec<_>>().join(" "));
    Some(lines.join(", ").trim_end_matches(", ").to_owned())
}
