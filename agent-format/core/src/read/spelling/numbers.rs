//! Numbers written as text, with separators, units or a currency.

use rust_decimal::Decimal;

use super::Spelling;
use super::names::currency_named;
use crate::model::record::Literal;
use crate::model::shape::Kind;
use crate::model::{Currency, Hours};
use crate::syntax::parse_number;

/// No spelling of a number is longer, and the bound keeps the arithmetic here from overflowing.
const LONGEST_DIGITS: usize = 20;

/// `25`, `.5`, `1,5`, `1,200.50` or `1.200,50`. Neither `1,200` nor `1.200`: each is 1200 in much of the world and
/// 1.2 in the rest.
fn number(text: &str) -> Option<Decimal> {
    if two_readings(text).is_some() { None } else { with_decimal_mark(text) }
}

/// The two values of a number whose one mark could part thousands or decimals.
fn two_readings(text: &str) -> Option<(Decimal, Decimal)> {
    let (whole, fraction) = text.trim().trim_start_matches(['+', '-', '−']).split_once(['.', ','])?;
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let could_be_thousands = (1..=3).contains(&whole.len()) && !whole.starts_with('0') && fraction.len() == 3;
    if !could_be_thousands || !is_digits(whole) || !is_digits(fraction) {
        return None;
    }
    Some((parse_number(&format!("{whole}{fraction}"))?, parse_number(&format!("{whole}.{fraction}"))?))
}

/// A number in which a lone point or comma marks the decimals.
fn with_decimal_mark(text: &str) -> Option<Decimal> {
    let text = text.trim().replace('−', "-").replace([' ', '\u{a0}', '\u{202f}', '\''], "_");
    let digits = text.strip_prefix(['+', '-']).unwrap_or(&text);
    if digits.len() > LONGEST_DIGITS
        || !digits.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ',' | '_'))
        || !digits.contains(|c: char| c.is_ascii_digit())
    {
        return None;
    }
    let marks: Vec<(usize, &str)> = digits.match_indices(['.', ',', '_']).collect();
    let point = match marks[..] {
        [(offset, "." | ",")] => offset,
        [(_, first), .., (offset, last @ ("." | ","))] if first != last => offset,
        _ => digits.len(),
    };
    let whole = &digits[..point];
    let fraction = digits.get(point + 1..).unwrap_or_default();
    if let Some((first, rest)) = whole.split_once(['.', ',', '_']) {
        let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !starts_well || rest.split(['.', ',', '_']).any(|group| group.len() != 3) {
            return None;
        }
    }
    let magnitude = parse_number(&format!("0{}.{fraction}0", whole.replace(['.', ',', '_'], "")))?;
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

/// Splits `12.5 km` into the digits, and what follows them.
fn split_digits(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (digits, rest) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | ',' | '-' | '−')).unwrap_or(text.len()),
    );
    (digits, rest.trim_start())
}

/// Splits `12.5 km` into the number, and what follows it.
fn leading_number(text: &str) -> Option<(Decimal, &str)> {
    let (digits, rest) = split_digits(text);
    Some((number(digits)?, rest))
}

fn minutes_per(unit: &str) -> Option<i64> {
    match unit {
        "d" | "day" | "days" => Some(24 * 60),
        "h" | "hr" | "hrs" | "hour" | "hours" => Some(60),
        "m" | "min" | "mins" | "minute" | "minutes" => Some(1),
        _ => None,
    }
}

/// `1.5h`, `90 min`, `1h30`, `1:30` or `PT1H30M`. A number with no unit is taken to have `bare_unit`.
fn hours(text: &str, bare_unit: i64) -> Option<Decimal> {
    let lower = text.trim().to_lowercase();
    // In ISO 8601 an M before the T means months.
    let lower = match lower.strip_prefix('p').map(|iso| iso.split_once('t').unwrap_or((iso, ""))) {
        Some((days, _)) if days.contains('m') => return None,
        Some((days, time)) => format!("{days}{time}"),
        None => lower.replace(':', "h"),
    };
    let mut rest = lower.as_str();
    let mut minutes = Decimal::ZERO;
    let mut previous_unit = None;
    while !rest.is_empty() || previous_unit.is_none() {
        let (count, after) = leading_number(rest)?;
        // The dash of `1h-30` is a range or a joiner, and no minus.
        if previous_unit.is_some() && rest.starts_with(['-', '−']) {
            return None;
        }
        let (word, after) =
            after.split_at(after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len()));
        let unit = match (word, previous_unit) {
            ("", None) => bare_unit,
            // `1h5` could be five past or fifty past.
            ("", Some(60)) if rest.len() == 2 && count.is_integer() && count < 60.into() => 1,
            _ => minutes_per(word)?,
        };
        if previous_unit.is_some_and(|previous| previous <= unit) || (word.is_empty() && !after.is_empty()) {
            return None;
        }
        if unit == 60 && previous_unit.is_none() && after.is_empty() {
            return Some(count);
        }
        minutes += count * Decimal::from(unit);
        previous_unit = Some(unit);
        // A point may end an abbreviation such as `hr.`
        let after = if word.len() > 1 { after.trim_start_matches('.') } else { after };
        rest = after.trim_start_matches([' ', ',']).trim_start_matches("and ");
    }
    Hours::from_minutes(minutes).map(Hours::value)
}

/// `2`, `90m`, `1 2`, `PT1H PT2H`, `1-2 hours` or `30 to 45 min`, as its shortest and longest.
pub fn hours_range(text: &str) -> Option<(Decimal, Decimal)> {
    let text = text.trim();
    if let Some(exact) = hours(text, 60) {
        return Some((exact, exact));
    }
    let (low, high) = [" to ", "–", "—", "-", "..", " "].iter().find_map(|dash| text.split_once(dash))?;
    let last_word = high.trim_start_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    // In `1h-30` and `1h-30m` the second part could be the minutes of the first.
    if low.contains(char::is_alphabetic) && last_word.is_empty() && !high.contains(':') {
        return None;
    }
    let low = hours(low, minutes_per(&last_word).unwrap_or(60))?;
    let high = hours(high, 60)?;
    (low <= high || !text.contains(char::is_alphabetic)).then_some((low, high))
}

/// `12`, `12 km`, `800 m` or `5 miles`.
pub fn kilometres(text: &str) -> Option<Decimal> {
    let (count, unit) = leading_number(text)?;
    let factor = match unit.trim().to_lowercase().as_str() {
        "" | "km" | "kms" | "kilometres" | "kilometers" | "kilometre" | "kilometer" => Decimal::ONE,
        "m" | "metres" | "meters" => Decimal::new(1, 3),
        "mi" | "mile" | "miles" => Decimal::new(1_609_344, 6),
        _ => return None,
    };
    count.checked_mul(factor).map(|kilometres| kilometres.normalize())
}

/// `25`, `25 USD`, `EUR 25`, `€25` or `free`.
pub fn price(text: &str) -> Option<(Decimal, Option<Currency>)> {
    let text = text.trim();
    if text.eq_ignore_ascii_case("free") {
        return Some((Decimal::ZERO, None));
    }
    let start = text.find(|c: char| c.is_ascii_digit() || matches!(c, '-' | '.'))?;
    let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    let currency = match (text[..start].trim(), text[end..].trim()) {
        ("", "") => None,
        ("", name) | (name, "") => Some(currency_named(name)?),
        ("$" | "£" | "¥" | "€", code) => Some(code.parse().ok()?),
        _ => return None,
    };
    Some((number(text.get(start..end)?)?, currency))
}

/// `38.7`, `38.7°` or, with these letters for the two directions, `38.7° N`.
fn degrees(text: &str, [positive, negative]: [&str; 2]) -> Option<Decimal> {
    // No angle runs to thousands, so `38.714` has one reading.
    let (digits, rest) = split_digits(text);
    let value = with_decimal_mark(digits)?;
    match rest.trim_start_matches('°').trim() {
        "" => Some(value),
        letter if value.is_sign_positive() && letter == positive => Some(value),
        letter if value.is_sign_positive() && letter == negative => Some(-value),
        _ => None,
    }
}

/// `38.7, -9.1`, latitude first.
pub fn position(text: &str) -> Option<(Decimal, Decimal)> {
    let (lat, lng) = [";", ",", " "].iter().find_map(|separator| text.trim().split_once(separator))?;
    Some((degrees(lat, ["N", "S"])?, degrees(lng, ["E", "W"])?))
}

pub(super) fn judge(kind: Kind, text: &str) -> Option<Spelling> {
    let meant = match kind {
        Kind::Hours => hours(text, 60),
        Kind::Kilometres => kilometres(text),
        Kind::Amount => price(text).map(|(amount, _)| amount),
        Kind::Latitude => degrees(text, ["N", "S"]),
        Kind::Longitude => degrees(text, ["E", "W"]),
        _ => number(text),
    };
    if let Some(meant) = meant {
        return Some(Spelling::Respelt(Literal::Number(meant)));
    }
    if text.contains(['$', '£', '¥']) {
        return Some(Spelling::invalid(
            "has a sign that several currencies share",
            "write the number alone, and the ISO 4217 code in `cur`",
        ));
    }
    ambiguity(text).map(|(why, help)| Spelling::invalid(why, help))
}

/// Why a text with one number in it has two readings, and what to write.
pub fn ambiguity(text: &str) -> Option<(String, String)> {
    let digits = text.trim_matches(|c: char| !c.is_ascii_digit());
    let (thousands, decimal) = two_readings(digits)?;
    let mark = if digits.contains(',') { "comma" } else { "point" };
    Some((
        format!("is ambiguous: the {mark} could mark thousands or decimals"),
        format!("write {thousands} or {decimal}"),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(range: Option<(Decimal, Decimal)>) -> Option<String> {
        range.map(|(min, max)| format!("{min} {max}"))
    }

    #[test]
    fn durations() {
        for (text, range) in [
            ("2", "2 2"),
            ("90m", "1.5 1.5"),
            ("1h30", "1.5 1.5"),
            ("1 hour 20 minutes", "1.33 1.33"),
            ("PT1H30M PT2H30M", "1.5 2.5"),
            ("P1DT2H", "26 26"),
            ("1 2.5", "1 2.5"),
            ("1-2 hours", "1 2"),
            ("30–45 min", "0.5 0.75"),
            ("45m to 2h", "0.75 2"),
        ] {
            assert_eq!(shown(hours_range(text)).as_deref(), Some(range), "{text}");
        }
        for text in ["", "P1M", "half a day", "1 2 3", "1h-30", "1h-30m", "1h5", "1.500 min"] {
            assert_eq!(hours_range(text), None, "{text}");
        }
    }

    #[test]
    fn separators() {
        for (text, value) in [
            ("1,5", "1.5"),
            ("1,200.50", "1200.5"),
            ("1.200,50", "1200.5"),
            ("1,200,000", "1200000"),
            ("12 000", "12000"),
            ("0.125", "0.125"),
            ("1200.125", "1200.125"),
        ] {
            assert_eq!(number(text).unwrap().to_string(), value);
        }
        for text in ["1,200", "1.200", "50.000", "0.1.500", "1234.567.890"] {
            assert_eq!(number(text), None, "{text}");
        }
        assert_eq!(position("38.714, -9.139").unwrap().1.to_string(), "-9.139");
        assert_eq!(price("$25"), None);
    }
}
