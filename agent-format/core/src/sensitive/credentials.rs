//! Passwords and seats. All text here is folded.

use std::ops::Range;

use super::folded::runs;

const PASSWORD_LABELS: [&str; 18] = [
    "password",
    "passwort",
    "kennwort",
    "kenncode",
    "passcode",
    "passphrase",
    "pwd",
    "pw",
    "mot de passe",
    "contrasena",
    "senha",
    "wachtwoord",
    "meeting id",
    "meeting-id",
    "access code",
    "door code",
    "entry code",
    "pin",
];
/// These words for a seat also name squares, so they count only after a carriage: `Wagen 7 Platz 45`.
const SEAT_IN_CARRIAGE: [(&str, &str); 3] = [("wagen", "platz"), ("voiture", "place"), ("coche", "plaza")];
const SEAT_LABELS: [&str; 11] = [
    "seat",
    "seats",
    "sitzplatz",
    "sitz",
    "platz nr",
    "asiento",
    "siege",
    "posto",
    "assento",
    "berth",
    "座席",
];
/// Where the text after each label begins. A label is a whole word.
fn after_labels<'t>(text: &'t str, labels: &'t [&str]) -> impl Iterator<Item = usize> + 't {
    let found = labels.iter().flat_map(|label| text.match_indices(label));
    let is_whole = |start: usize, end: usize| {
        !text[..start].ends_with(|c: char| c.is_ascii_alphanumeric())
            && !text[end..].starts_with(|c: char| c.is_ascii_alphabetic())
    };
    found
        .filter_map(move |(start, label)| is_whole(start, start + label.len()).then_some(start + label.len()))
}

pub fn mentions_a_password(text: &str) -> bool {
    after_labels(text, &PASSWORD_LABELS).next().is_some()
}

/// What follows a label: any word after a colon or "is", and else a word with a digit in it.
pub fn passwords(text: &str) -> Vec<Range<usize>> {
    let value = |after: usize| {
        let rest = text[after..].trim_start();
        let announced = [":", "=", "is ", "ist ", "#"].iter().find_map(|mark| rest.strip_prefix(mark));
        let value = announced.unwrap_or(rest).trim_start_matches([' ', ':']);
        // A number may come in groups, and a phrase in quotes.
        let groups = value.find(|c: char| !c.is_ascii_digit() && c != ' ').unwrap_or(value.len());
        let groups = value[..groups].trim_end().len();
        let quoted = value
            .strip_prefix(['"', '“'])
            .and_then(|rest| Some(value.len() - rest.split_once(['"', '”'])?.1.len()));
        let length = quoted.unwrap_or(value.find(' ').unwrap_or(value.len()).max(groups));
        let word = value[..length].trim_end_matches([',', ';', ')']);
        let start = text.len() - value.len();
        let is_secret = announced.is_some() || word.contains(|c: char| c.is_ascii_digit());
        (is_secret && !word.is_empty()).then_some(start..start + word.len())
    };
    after_labels(text, &PASSWORD_LABELS).filter_map(value).collect()
}

/// The `14c` of `seat 14c`, and the `4a, 4b` of `seats: 4a, 4b`.
pub fn seats(text: &str) -> Vec<Range<usize>> {
    let is_a_seat = |word: &str| word.len() <= 4 && word.contains(|c: char| c.is_ascii_digit());
    let value = |after: usize| {
        let rest = &text[after..text.floor_char_boundary(after + 80)];
        let mut end = 0;
        let words = runs(rest, |c| c.is_alphanumeric()).take_while(|word| {
            let is_next = !rest[end..word.start].contains(['(', ')', ';']);
            end = word.end;
            is_next
                && (is_a_seat(&rest[word.clone()])
                    || ["no", "nr", "number", "and", "row"].contains(&&rest[word.clone()]))
        });
        let seats: Vec<Range<usize>> = words.filter(|word| is_a_seat(&rest[word.clone()])).collect();
        Some(after + seats.first()?.start..after + seats.last()?.end)
    };
    let in_a_carriage = SEAT_IN_CARRIAGE.iter().flat_map(|(carriage, seat)| {
        after_labels(text, std::slice::from_ref(carriage)).filter_map(move |after| {
            let rest = text[after..].trim_start_matches(|c: char| !c.is_alphabetic()).strip_prefix(seat)?;
            Some(text.len() - rest.len())
        })
    });
    after_labels(text, &SEAT_LABELS).chain(in_a_carriage).filter_map(value).collect()
}
