//! Prices in prose, as each country writes them.

use std::ops::Range;

use rust_decimal::Decimal;

use crate::model::Currency;

const SIGNS: &str = "$€£¥₹₩₫฿₺₪₱₽₴₦₸円元원￥＄￡￦";
const WORDS: &str = "euro euros eur dollar dollars usd pound pounds yen yuan francs franken kr kroner kronor zł zloty \
    kč koruna pesos reais rupees baht forint lira dirhams";
/// In any other case these are something else, such as feet.
const ABBREVIATIONS: [&str; 5] = ["Ft", "Rs", "Rp", "SFr", "RMB"];
/// Currency codes that are more often a word or an airport.
const NOT_CURRENCIES: [&str; 10] = ["ALL", "TOP", "TRY", "CUP", "PEN", "MAD", "BOB", "SOS", "GEL", "MOP"];
/// Whole amounts are written `238,-` in much of Europe, often with no currency.
const NO_CENTS: [&str; 6] = [",-", ",–", ".-", ".–", ":-", ",—"];

fn is_currency(word: &str) -> bool {
    let lower = word.to_lowercase();
    WORDS.split(' ').any(|known| known == lower)
        || ABBREVIATIONS.contains(&word)
        || (word.parse::<Currency>().is_ok() && !NOT_CURRENCIES.contains(&word))
}

/// The length of the number that `text` begins with. A space is part of it only before three digits.
fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut length = digits(text);
    while let Some(mark) = text[length..].chars().next() {
        let more = digits(&text[length + mark.len_utf8()..]);
        let is_a_separator = ".,'’".contains(mark) || (mark.is_whitespace() && mark != '\n' && more == 3);
        if more == 0 || !is_a_separator {
            break;
        }
        length += mark.len_utf8() + more;
    }
    length
}

/// `2.900` is 2900 in Denmark and 2.9 in England, and a number before a space may be no part of the price.
fn readings(number: &str) -> Vec<Decimal> {
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    let endings = [Some(number), number.split_once(char::is_whitespace).map(|(_, rest)| rest)];
    let forms = endings.into_iter().flatten().flat_map(|number| {
        let with_decimals =
            number.rsplit_once(['.', ',']).map(|(whole, part)| format!("{}.{part}", digits(whole)));
        with_decimals.into_iter().chain([digits(number)])
    });
    forms.filter_map(|form| form.parse().ok()).collect()
}

/// Each amount with the currency beside it, and the values that it may have.
pub fn prices(text: &str) -> Vec<(Range<usize>, Vec<Decimal>)> {
    let is_sign = |c: char| SIGNS.contains(c);
    let mut found = Vec::new();
    let mut next = 0;
    while let Some(offset) = text[next..].find(|c: char| c.is_ascii_digit()) {
        let first = next + offset;
        next = first + number_length(&text[first..]);
        let number = &text[first..next];
        let no_cents =
            NO_CENTS.iter().find(|mark| text[next..].starts_with(**mark)).map(|mark| next + mark.len());
        let no_cents =
            no_cents.filter(|end| !text[*end..].trim_start().starts_with(|c: char| c.is_ascii_digit()));
        let before = text[..first].trim_end();
        let after = text[no_cents.unwrap_or(next)..].trim_start();
        // `kr. 2.900` and `Rs. 500` have a point, but a sentence that ends in "euros." has no price after it.
        let abbreviated = before
            .strip_suffix('.')
            .filter(|it| ["kr", "Kr", "Rs", "Rp", "SFr"].iter().any(|end| it.ends_with(end)));
        let lead = abbreviated.unwrap_or(before);
        let without_word = lead.trim_end_matches(char::is_alphabetic);
        let word_after = &after[..after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len())];
        let start = match before.strip_suffix(is_sign) {
            Some(without_sign) => Some(without_sign.len()),
            None => is_currency(&lead[without_word.len()..]).then_some(without_word.len()),
        };
        let end = match after.strip_prefix(is_sign) {
            Some(rest) => Some(text.len() - rest.len()),
            None => is_currency(word_after).then(|| text.len() - after.len() + word_after.len()).or(no_cents),
        };
        if start.or(end).is_some() {
            found.push((start.unwrap_or(first)..end.unwrap_or(next), readings(number)));
        }
    }
    found
}
