//! What a stop's name asks for, once what the traveller does there is taken off.

use oitin_core::place_names::vocabulary::{DOINGS, FILLERS, MEALS, NOWHERE, PREPOSITIONS};
use oitin_core::place_names::words::{Role, Word, is_among, spellings, words};

/// One way to read a stop's name as the name of a place.
#[derive(Debug)]
pub(super) struct Reading {
    /// As it is written, for a geocoder.
    pub(super) text: String,
    pub(super) words: Vec<Word>,
    /// Whether it stood in brackets or after a comma, where it may be another name, or only say where the place is.
    pub(super) is_aside: bool,
    /// Whether it followed "Lunch at" or the like, so that the stop's category is that of the lunch.
    pub(super) is_venue: bool,
}

/// The readings of a name, the best for a search first. None if it names no place, as "Lunch" does not.
pub(super) fn readings(name: &str) -> Vec<Reading> {
    let divided =
        [" - ", " – ", " — ", " / ", ": "].iter().fold(name.to_owned(), |name, mark| name.replace(mark, ","));
    let mut readings: Vec<Reading> = Vec::new();
    let mut follows_a_doing = false;
    for part in
        divided.split([',', '(', ')', '（', '）']).map(str::trim).filter(|part| !part.is_empty()).take(4)
    {
        let (place, is_venue) = without_doings(part);
        let is_aside = !readings.is_empty() || (follows_a_doing && name.contains(['(', '（']));
        if !names_a_place(&place) {
            follows_a_doing = true;
            continue;
        }
        readings.push(Reading {
            words: words(&place),
            text: place.clone(),
            is_aside,
            is_venue: is_venue || follows_a_doing,
        });
        // "Breakfast at Tiffany's" may be the whole name.
        if place != part {
            readings.push(Reading { words: words(part), text: part.to_owned(), is_aside, is_venue: false });
        }
    }
    if divided.contains(',') && !readings.is_empty() {
        readings.push(Reading {
            words: words(name),
            text: name.to_owned(),
            is_aside: false,
            is_venue: false,
        });
    }
    readings
}

/// The rest of "Lunch at Café Engel" or "Ateneum visit", and whether a preposition led to it.
fn without_doings(name: &str) -> (String, bool) {
    let written: Vec<&str> = name.split_whitespace().collect();
    let is_in = |word: &str, lists: &[&str]| {
        spellings(word).iter().all(|part| lists.iter().any(|list| is_among(part, list)))
    };
    let opening =
        written.iter().take_while(|word| is_in(word, &[MEALS, DOINGS, PREPOSITIONS, "and the wine"])).count();
    let preposition =
        written[..opening].iter().rposition(|word| is_in(word, &[PREPOSITIONS]) && *word != "&");
    let is_verb = |word: &&&str| is_in(word, &["visit explore see tour browse climb hike"]);
    let start = preposition.map_or(written.iter().take(1).filter(is_verb).count(), |index| index + 1);
    let rest = &written[start..];
    let is_ending = |word: &&&str| {
        is_in(
            word,
            &[
                "visit tour guided walk stroll hike check in out checkin checkout lunch dinner breakfast tasting",
            ],
        )
    };
    let end = rest.len() - rest.iter().rev().take_while(is_ending).count();
    (rest[..end].join(" "), preposition.is_some())
}

fn names_a_place(text: &str) -> bool {
    let is_empty_word =
        |word: &String| [MEALS, DOINGS, NOWHERE, FILLERS].iter().any(|list| is_among(word, list));
    let telling: Vec<String> = spellings(text).into_iter().filter(|word| !is_empty_word(word)).collect();
    match &words(&telling.join(" "))[..] {
        [] => false,
        // "Museum" is any museum. "Rathaus" and "City Hall" are those of the town that the traveller is in.
        [only] => {
            only.role == Role::Proper
                || (only.text != only.meaning || spellings(text).len() > 1) && !is_anywhere(only)
        }
        words => !words.iter().all(is_anywhere),
    }
}

/// Whether a word says only what sort of service is wanted, as each word of "Hotel restaurant" does.
fn is_anywhere(word: &Word) -> bool {
    word.kind().is_some_and(|kind| kind.is_business())
        || matches!(word.meaning.as_str(), "airport" | "beach" | "city" | "centre")
}
