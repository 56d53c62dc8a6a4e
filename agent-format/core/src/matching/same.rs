//! Whether two stops are one place, and two codes one flight or one reference.

use std::collections::BTreeSet;

use crate::model::{Stop, digest};
use crate::sensitive::folded::essence;
use crate::world::Airport;

/// Words that one name of a place has and another lacks.
const GENERIC: &str = "the a at of in de do da la le el and hotel hostel airport international aeroporto flughafen station \
    gare bahnhof port terminal restaurant restaurante cafe lunch dinner breakfast visit stay check";

/// A reference or a number, whatever its case, spaces and hyphens.
pub fn code(text: &str) -> String {
    essence(text)
}

pub fn is_same_code(a: &str, b: &str) -> bool {
    // Each booking is compared with every reference of the trip, and nearly all are ASCII.
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
    }
    if a.is_ascii() && b.is_ascii() { letters(a).eq(letters(b)) } else { code(a) == code(b) }
}

/// `ZZ 088`, `ZZ88` and `88` are one flight.
pub fn is_same_number(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|number| {
        let number = code(number);
        let digits = number.len() - number.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        // An airline's code has two characters, of which the second may be a digit.
        let letters = if digits + 1 == number.len() && digits > 1 { 2 } else { number.len() - digits };
        (number[..letters].to_owned(), number[letters..].trim_start_matches('0').to_owned())
    });
    a.1 == b.1 && (a.0 == b.0 || a.0.is_empty() || b.0.is_empty())
}

fn words(name: &str) -> BTreeSet<String> {
    let words = name.split(|c: char| !c.is_alphanumeric()).map(essence);
    words.filter(|word| !word.is_empty() && !GENERIC.split(' ').any(|generic| generic == word)).collect()
}

fn own_words(stop: &Stop) -> BTreeSet<String> {
    let mut words = words(&stop.name);
    stop.code.iter().for_each(|own| _ = words.remove(&code(own)));
    words
}

/// A stop's name in a few bits, which rule out most other stops at once.
#[derive(Clone, Copy, Debug)]
pub struct Likeness {
    /// Two bits for each word. There are none for an airport, which goes by other names too.
    words: u128,
    whole: u64,
    /// The digest of the name as it is written.
    written: u64,
}

impl Likeness {
    pub fn of(stop: &Stop) -> Self {
        let bits = |word: &String| 1 << (digest(word) % 128) | 1 << (digest(word) / 128 % 127);
        let words =
            own_words(stop).iter().filter(|_| stop.code.is_none()).fold(0, |all, word| all | bits(word));
        Self { words, whole: digest(essence(&stop.name)), written: digest(&stop.name) }
    }

    pub fn is_of(&self, stop: &Stop) -> bool {
        self.written == digest(&stop.name) && (stop.code.is_none() || self.words == 0)
    }

    /// True of any two stops that [`may_be_same`].
    pub fn may_fit(&self, other: &Self) -> bool {
        let shared = self.words & other.words;
        shared == self.words || shared == other.words || self.whole == other.whole
    }
}

/// For a stop that has an airport's code: whether `other` is called by that code, or by part of that airport's name.
fn is_called_as(airport: &Stop, other: &Stop) -> bool {
    let Some(own) = &airport.code else { return false };
    let called = words(&other.name);
    let in_table = Airport::with_code(own).map(|airport| words(airport.name)).unwrap_or_default();
    called.contains(&code(own))
        || other.id.as_str() == code(own)
        || (!called.is_empty() && called.is_subset(&in_table))
}

/// Enough to reuse a stop, where nothing else says that it is the one.
pub fn is_surely_same(a: &Stop, b: &Stop) -> bool {
    if let Some((a, b)) = a.code.as_ref().zip(b.code.as_ref()) {
        return code(a) == code(b);
    }
    let is_for_flights = |stop: &Stop| essence(&format!("{} {}", stop.name, stop.goal)).contains("airport");
    let has_same_words = !own_words(a).is_empty() && own_words(a) == own_words(b);
    essence(&a.name) == essence(&b.name)
        || (is_for_flights(a) == is_for_flights(b)
            && a.cat == b.cat
            && (has_same_words || is_called_as(a, b) || is_called_as(b, a)))
}

/// Enough where a reference or a date agrees too.
pub fn may_be_same(a: &Stop, b: &Stop) -> bool {
    if a.code.is_some() && b.code.is_some() {
        return is_surely_same(a, b);
    }
    let [first, second] = [own_words(a), own_words(b)];
    let is_within =
        !first.is_empty() && !second.is_empty() && (first.is_subset(&second) || second.is_subset(&first));
    is_within || is_surely_same(a, b) || is_called_as(a, b) || is_called_as(b, a)
}

/// Enough where their ids agree too.
pub fn may_be_renamed(a: &Stop, b: &Stop) -> bool {
    own_words(a).intersection(&own_words(b)).any(|word| word.len() > 3)
        || (a.addr.is_some() && a.addr == b.addr)
        || (a.place_id.is_some() && a.place_id == b.place_id)
        || may_be_same(a, b)
}
