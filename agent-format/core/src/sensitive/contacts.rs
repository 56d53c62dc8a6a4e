//! Email addresses and phone numbers in folded text.

use std::ops::Range;

use super::folded::runs;

/// A number's last digits are the same with and without its country and area codes.
pub const PHONE_DIGITS: usize = 7;
/// With this many, a number is a phone's even if nothing says so. A date has eight.
const DIGITS_WITH_AREA_CODE: usize = 9;
const PHONE_WORDS: [&str; 9] = ["tel", "phone", "call", "ring", "mobile", "cell", "whatsapp", "fax", "sms"];

pub fn emails(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    runs(text, |c| c.is_alphanumeric() || "@._%+-'".contains(c)).filter_map(|run| {
        let address = text[run.clone()].trim_end_matches(['.', '\'', '-']);
        let (name, domain) = address.split_once('@')?;
        (!name.is_empty() && domain.contains('.') && domain.contains(char::is_alphabetic))
            .then_some(run.start..run.start + address.len())
    })
}

/// Any number with a country or an area code or after a word such as "call", and any that `is_known` by its digits.
pub fn phone_numbers(text: &str, is_known: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let mut numbers = Vec::new();
    for run in runs(text, |c| c.is_ascii_digit() || " +-.()/".contains(c)) {
        // A plus starts a new number, unless it stands for the spaces of a URL.
        let plus = text[run.clone()].match_indices('+').map(|(offset, _)| run.start + offset);
        let starts: Vec<usize> =
            plus.filter(|start| !text[..*start].ends_with(|c: char| c.is_ascii_digit())).collect();
        let ends = starts.iter().copied().chain([run.end]);
        for (start, end) in std::iter::once(run.start).chain(starts.iter().copied()).zip(ends) {
            let written = text[start..end].trim_start_matches([' ', '-', '.', '/', ')']);
            let start = end - written.len();
            let number = written.trim_end_matches(|c: char| !c.is_ascii_digit());
            let digits = digits(number);
            let before = text[..start].trim_end_matches(|c: char| !c.is_alphabetic() && !c.is_ascii_digit());
            let is_announced =
                number.starts_with('+') || PHONE_WORDS.iter().any(|word| before.ends_with(word));
            let least = if is_announced { PHONE_DIGITS } else { DIGITS_WITH_AREA_CODE };
            if is_known(&digits)
                || (digits.len() >= least && (number.starts_with('+') || !is_date_or_measure(number)))
            {
                numbers.push(start..start + number.len());
            }
        }
    }
    numbers
}

pub fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

/// `2027-05-10 09`, `10/05/2027 - 12/05/2027`, `9.00-12.30 14.00-18.00` or `38.7139 -9.1394`.
fn is_date_or_measure(number: &str) -> bool {
    let groups: Vec<&str> = number.split(|c: char| !c.is_ascii_digit()).collect();
    let is_year = |group: &str| group.len() == 4 && group.starts_with("20");
    let is_short = |group: &str| (1..=2).contains(&group.len());
    let has_date = groups.windows(3).any(|parts| {
        is_short(parts[1])
            && ((is_year(parts[0]) && is_short(parts[2])) || (is_short(parts[0]) && is_year(parts[2])))
    });
    let decimals = number.split([' ', '-', '/']).filter(|part| !part.is_empty());
    has_date || decimals.map(|part| part.matches('.').count()).all(|points| points == 1)
}
