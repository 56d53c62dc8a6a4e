//! References, ticket numbers and prices in prose.

use std::ops::Range;

use super::folded::runs;
use super::prices::prices;
use super::secrets::secrets;
use crate::model::parse_date;

/// How the words start that announce a reference, in the languages that bookings most often come in.
const LABELS: [&str; 22] = [
    "conf",
    "booking",
    "reserv",
    "réserv",
    "ref",
    "réf",
    "pnr",
    "locator",
    "localizador",
    "ticket",
    "eticket",
    "voucher",
    "order",
    "code",
    "pin",
    "passcode",
    "invoice",
    "buchung",
    "auftrag",
    "prenotazione",
    "boeking",
    "billet",
];
/// How many words may stand between such a word and its reference, as in "booking number is".
const REACH: usize = 3;

fn words(text: &str) -> Vec<Range<usize>> {
    runs(text, |c| c.is_alphanumeric() || c == '-').collect()
}

fn count_digits(word: &str) -> usize {
    word.bytes().filter(u8::is_ascii_digit).count()
}

/// Whether a word can only be a code: `QW7RTZ`, `RH-204518` or `9988776655`, but no flight number or date.
pub(crate) fn is_code(word: &str) -> bool {
    let is_flight = word.len() <= 6 && word.get(2..).is_some_and(|rest| count_digits(rest) == rest.len());
    let is_range = word
        .split_once('-')
        .is_some_and(|(from, to)| from.len() <= 5 && to.len() <= 4 && count_digits(word) + 1 == word.len());
    let has_capitals = word.contains(|c: char| c.is_ascii_uppercase());
    word.len() >= 6
        && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'-')
        && count_digits(word) >= if has_capitals { 1 } else { 7 }
        && !is_flight
        && !is_range
        && word.get(..10).and_then(parse_date).is_none()
}

/// Whether a word announces a reference.
pub(super) fn is_label(word: &str) -> bool {
    let lower = word.to_lowercase().replace('-', "");
    LABELS.iter().any(|label| {
        lower.strip_prefix(label).is_some_and(|rest| {
            label.len() > 4 || ["", "s", "irmation", "irmed", "erence", "érence"].contains(&rest)
        })
    })
}

/// Each reference or ticket number, from the word that announces it, if one does.
fn references(text: &str) -> Vec<Range<usize>> {
    let words = words(text);
    let mut found = Vec::new();
    for (index, range) in words.iter().enumerate() {
        let word = &text[range.clone()];
        let is_year = word.len() == 4 && word.starts_with("20");
        let is_capitals = word.len() >= 5 && word.bytes().all(|byte| byte.is_ascii_uppercase());
        let could_be_code = is_capitals
            || (word.len() >= 4
                && count_digits(word) > 0
                && !is_year
                && word.get(..10).and_then(parse_date).is_none());
        let label = words[index.saturating_sub(REACH)..index]
            .iter()
            .find(|earlier| is_label(&text[(*earlier).clone()]));
        match label {
            Some(label) if could_be_code => found.push(label.start..range.end),
            _ if is_code(word) => found.push(range.clone()),
            _ => {}
        }
    }
    found
}

/// Whatever in `text` only the traveller and whoever handles the bookings should see, in order.
pub fn details(text: &str) -> Vec<Range<usize>> {
    let mut found = references(text);
    found.extend(prices(text));
    found.extend(secrets(text).into_iter().map(|(_, range)| range));
    found.sort_by_key(|range| range.start);
    found
}
