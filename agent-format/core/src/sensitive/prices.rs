//! Prices in prose, as each country writes them.

use std::ops::Range;

use super::codes::{is_a_unit, is_a_year, is_among};
use super::folded::runs;
use crate::model::Currency;

const SIGNS: &str = "$€£¥₹₩₫฿₺₪₱₽₴₦₸円元원￥＄￡￦";
const WORDS: &str = "euro euros eur dollar dollars usd pound pounds yen yuan francs franken kr kroner kronor zł zloty \
    kč koruna pesos reais rupees baht forint lira dirhams bucks quid won dong rand ringgit shekels krona krone";
/// A number after one of these is a sum, though it has no currency.
const BEFORE_A_SUM: &str = "paid pay pays prepaid cost costs price priced prices total deposit fee fees fare fares rate budget \
    balance owe owes owed refund refunded charge charged spent spend tip bill bezahlt preis kostet kosten anzahlung paye prix \
    coute pagado precio cuesta pago preco pagato prezzo";
const BETWEEN: &str = "of is was are were about around approx roughly only just at a the up to us me them in";
/// So is a number before one of these.
const AFTER_A_SUM: [&str; 15] = [
    "per ", "a night", "a person", "a head", "a day", "each", "pp", "/night", "/person", "/day", "paid",
    "deposit", "total", "in total", "in cash",
];
const NUMBERS_IN_WORDS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen \
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand and";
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

/// Each sum of money: an amount with a currency, one that the words around it call a price, or one in words.
pub fn sums(text: &str) -> Vec<Range<usize>> {
    let mut found = prices(text);
    let words: Vec<Range<usize>> = runs(text, char::is_alphanumeric).collect();
    let word = |range: &Range<usize>| text[range.clone()].to_lowercase();
    for (index, range) in words.iter().enumerate() {
        let earlier = || words[..index].iter().rev();
        if is_currency(&text[range.clone()]) {
            let number = earlier().take(8).take_while(|it| is_among(&word(it), NUMBERS_IN_WORDS));
            found.extend(number.filter(|it| word(it) != "and").last().map(|first| first.start..range.end));
        }
        let end = range.start + number_length(&text[range.start..text.floor_char_boundary(range.start + 40)]);
        if !text[range.start..].starts_with(|c: char| c.is_ascii_digit())
            || text[..range.start].ends_with(['.', ','])
        {
            continue;
        }
        let after = text[end..text.floor_char_boundary(end + 20)].trim_start().to_lowercase();
        let next_word = after.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let is_a_time =
            text[end..].strip_prefix(':').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
        let is_something_else =
            is_a_time || after.starts_with('%') || (is_a_unit(next_word) && next_word != "k");
        let label = earlier().take(4).map(word).find(|it| !is_among(it, BETWEEN));
        let is_a_date =
            is_a_year(&text[range.clone()]) && earlier().next().is_some_and(|it| word(it) == "in");
        let is_called_one = label.is_some_and(|it| is_among(&it, BEFORE_A_SUM))
            || AFTER_A_SUM.iter().any(|phrase| after.starts_with(phrase));
        if is_called_one && !is_something_else && !is_a_date {
            found.push(range.start..end);
        }
    }
    // The other end of "€45–90" has no sign of its own.
    for sum in &mut found {
        if let Some(rest) = text[sum.end..].trim_start().strip_prefix(['-', '–']).map(str::trim_start)
            && rest.starts_with(|c: char| c.is_ascii_digit())
        {
            sum.end = text.len() - rest.len() + number_length(rest);
        }
        if let Some(before) = text[..sum.start].strip_suffix(['-', '–']) {
            sum.start = before.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        }
    }
    found
}

/// Each amount with the currency beside it.
pub fn prices(text: &str) -> Vec<Range<usize>> {
    let is_sign = |c: char| SIGNS.contains(c);
    let mut found = Vec::new();
    let mut next = 0;
    while let Some(offset) = text[next..].find(|c: char| c.is_ascii_digit()) {
        let first = next + offset;
        next = first + number_length(&text[first..]);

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
            found.push(start.unwrap_or(first)..end.unwrap_or(next));
        }
    }
    found
}
