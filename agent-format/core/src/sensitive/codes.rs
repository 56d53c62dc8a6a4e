//! Codes in prose, known by their shape: whatever opens a door or a booking, whichever word stands before it.

use std::ops::Range;

use super::bookings::is_label;
use super::folded::{Folded, runs};
use crate::model::parse_date;

/// Words that announce a way in. After one of them even a short number or a year is a code.
const OF_A_LOCK: &str = "code codes codigo codice lockbox keybox keysafe keypad safe box lock padlock combination alarm wifi wi-fi wlan";
/// Such a code is no secret.
const OF_AN_OPEN_CODE: &str = "dress postal post zip area country dialling qr colour color airport station";
/// The number after one of these names something public.
const OF_A_PUBLIC_NUMBER: &str = "room suite floor bus coach train tram line route highway road flight ferry ice tgv ave platform \
    track hall stand booth exit since in of from until till circa built about around over";
const UNITS: &str = "m km mi ft kg g ml l h hr hrs min mins am pm s st nd rd th x k metres meters kilometres kilometers miles \
    feet steps stairs years year hours hour minutes days nights people persons adults kids children guests seats works \
    times bc ad bce ce";
/// How many words may stand between a label and its code, as in "booking number is".
const REACH: usize = 3;

pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// Whether the word after a number says what it counts.
pub(super) fn is_a_unit(word: &str) -> bool {
    is_among(word, UNITS)
}

pub(super) fn is_a_year(word: &str) -> bool {
    word.len() == 4 && word.parse().is_ok_and(|year: u16| (1000..2100).contains(&year))
}

/// `1500m`, `19th`, `14h30`, `90-minute`, `2027-05-11` or `1914-1918`.
fn is_a_measure(word: &str) -> bool {
    let is_a_number = |part: &str| part.len() <= 2 || is_a_year(part);
    let starts_with_a_unit = |rest: &str| is_a_unit(rest.trim_end_matches(|c: char| c.is_ascii_digit()));
    let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_plain_parts =
        |part: &str| is_a_number(part) || part.bytes().all(|byte| byte.is_ascii_alphabetic());
    word.get(..10).and_then(parse_date).is_some()
        || (unit.len() < word.len() && unit.len() < 10 && starts_with_a_unit(unit))
        || (word.split('-').count() == 2 && word.split('-').all(has_plain_parts))
}

/// One code, as a range of the folded text.
pub struct Code {
    pub range: Range<usize>,
    /// Whether a word such as "confirmation" or "lockbox" announces it.
    pub is_announced: bool,
    /// Whether it opens a door, and so is no booking's reference.
    pub is_of_a_lock: bool,
}

/// `folded` is made from `original`, whose capitals tell a code from a word.
pub fn codes(folded: &Folded, original: &str) -> Vec<Code> {
    let text = &folded.text;
    let words: Vec<Range<usize>> = runs(text, |c| c.is_ascii_alphanumeric() || c == '-')
        .map(|run| run.start..run.start + text[run].trim_end_matches('-').len())
        .filter(|run| !run.is_empty())
        .collect();
    let word = |index: usize| words.get(index).map_or("", |range| &text[range.clone()]);
    let written = |index: usize| words.get(index).map_or("", |range| &original[folded.origin(range.clone())]);
    let opens_a_lock = |index: usize| {
        is_among(word(index), OF_A_LOCK) && !is_among(word(index.wrapping_sub(1)), OF_AN_OPEN_CODE)
    };
    let mut found = Vec::new();
    for (index, range) in words.iter().enumerate() {
        let (own, previous) = (word(index), index.wrapping_sub(1));
        let gap = |from: usize| {
            words.get(from).zip(words.get(from.wrapping_add(1))).map_or("", |(a, b)| &text[a.end..b.start])
        };
        let digits = own.bytes().filter(u8::is_ascii_digit).count();
        let is_a_fraction = gap(previous) == "." && word(previous).ends_with(|c: char| c.is_ascii_digit());
        let counts_something = digits == own.len() && gap(index) == " " && is_a_unit(word(index + 1));
        if is_a_measure(own) || is_a_fraction || counts_something {
            continue;
        }
        let labels = index.saturating_sub(REACH)..index;
        let is_of_a_lock = labels.clone().any(opens_a_lock);
        let is_labelled = is_of_a_lock || labels.clone().any(|at| word(at) != "code" && is_label(word(at)));
        let is_public = is_among(word(previous), OF_A_PUBLIC_NUMBER);
        let is_mixed = digits > 0 && digits < own.len() && own.len() >= 5;
        let is_shouted = |index: usize| written(index).bytes().all(|byte| byte.is_ascii_uppercase());
        let is_announced = match digits {
            0 if opens_a_lock(previous) && gap(previous).contains([':', '=']) => {
                !is_label(own) && !is_among(own, "free yes no none included available ask see password")
            }
            0 => is_labelled && own.len() >= 5 && is_shouted(index) && !is_shouted(previous),
            _ if is_public && !is_mixed => false,
            _ if is_a_year(own) => is_of_a_lock || (is_labelled && gap(previous).contains([':', '#'])),
            _ => is_labelled && (digits >= 3 || is_mixed),
        };
        // A house number and a postcode stand before a name.
        let is_of_an_address =
            !is_mixed && gap(index) == " " && written(index + 1).starts_with(char::is_uppercase);
        let is_a_flight =
            own.len() <= 6 && own.bytes().skip(2).all(|byte| byte.is_ascii_digit()) && digits < own.len();
        let is_a_number = digits >= 4 && (!is_a_year(own) || gap(previous).contains([':', '#', '=']));
        let has_the_shape = (is_mixed || is_a_number) && !is_public && !is_of_an_address && !is_a_flight;
        if is_announced || has_the_shape {
            found.push(Code { range: range.clone(), is_announced, is_of_a_lock });
        }
    }
    found
}
