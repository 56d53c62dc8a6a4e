//! A workbook's value as text, with what its number format adds to it: a currency, a unit or zeros (ECMA-376, 18.8.31).

use calamine::{DataRef, ExcelDateTime};
use jiff::civil::{Date, date};

use super::grid::{Cell, Kind};
use crate::patterns::pattern;

// A currency with its locale, quoted text, an escaped or a bare sign, a digit, and what shows nothing.
pattern!(TOKEN = r#"\[\$([^\]-]*)-?([^\]]*)\]|"([^"]*)"|\\(.)|(\p{Sc})|([0#?])|\[[^\]]*\]|[_*]."#);

/// The locales that say which currency a shared sign stands for.
#[rustfmt::skip]
const LOCALES: [(&str, &str, &str); 8] = [
    ("$", "409 en-us", "USD"), ("$", "c09 en-au", "AUD"), ("$", "1009 c0c en-ca fr-ca", "CAD"),
    ("$", "1409 en-nz", "NZD"), ("$", "80a es-mx", "MXN"), ("£", "809 en-gb", "GBP"),
    ("¥", "411 ja-jp", "JPY"), ("¥", "804 zh-cn", "CNY"),
];
/// Excel allows no longer format.
const LONGEST_FORMAT: usize = 255;

pub(super) fn shown(value: &DataRef<'_>, format: &str) -> Cell {
    let format = &format[..format.floor_char_boundary(LONGEST_FORMAT)];
    match value {
        DataRef::Int(value) => number(*value as f64, format),
        DataRef::Float(value) => number(*value, format),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => Cell::of(text),
        DataRef::SharedString(text) => Cell::of(text),
        DataRef::Bool(value) => Cell::of(&value.to_string()),
        DataRef::DateTime(time) => Cell::of(&moment(time, format)),
        DataRef::Error(error) => Cell::of(&error.to_string()),
        DataRef::Empty => Cell::default(),
    }
}

fn number(value: f64, format: &str) -> Cell {
    // Excel shows 15 digits, and a sum such as 0.1 + 0.2 has noise beyond them.
    let mut digits = format!("{value:.14e}").parse::<f64>().unwrap_or(value).to_string();
    if format.bytes().all(|byte| byte == b'0') && !digits.contains(['.', '-']) {
        digits = format!("{digits:0>width$}", width = format.len());
    }
    let (mut before, mut after, mut is_past_the_digits) = (String::new(), String::new(), false);
    for token in TOKEN.captures_iter(format.split(';').next().unwrap_or_default()) {
        let words = [1, 3, 4, 5].into_iter().find_map(|group| token.get(group)).map_or("", |it| it.as_str());
        let locale = token.get(2).map(|it| it.as_str().to_lowercase()).unwrap_or_default();
        let is_meant = |(sign, locales, _): &&(&str, &str, &str)| {
            *sign == words.replace('￥', "¥") && locales.split(' ').any(|it| it == locale)
        };
        let side = if is_past_the_digits { &mut after } else { &mut before };
        *side += LOCALES.iter().find(is_meant).map_or(words, |(.., code)| code);
        if token.get(6).is_some() {
            is_past_the_digits = true;
            after.clear();
        }
    }
    let gap = if before.trim_end().ends_with(char::is_alphabetic) { " " } else { "" };
    Cell { kind: Kind::Number, ..Cell::of(&format!("{}{gap}{digits} {}", before.trim(), after.trim())) }
}

fn moment(time: &ExcelDateTime, format: &str) -> String {
    let minutes = (time.as_f64() * 1440.0).round() as i64;
    let (hour, minute) = (minutes.rem_euclid(1440) / 60, minutes.rem_euclid(60));
    if time.is_duration() {
        return format!("{}:{minute:02}", minutes / 60);
    }
    if minutes < 2 * 1440 {
        // Whoever types 2:00 and is shown 2:00 may mean the afternoon.
        let is_bare = format.starts_with("h:") && !format.contains('/');
        return format!("{hour:0width$}:{minute:02}", width = if is_bare { 1 } else { 2 });
    }
    let (year, month, day, ..) = time.to_ymd_hms_milli();
    let day = Date::new(year as i16, month as i8, day as i8).unwrap_or(date(1900, 1, 1));
    if minutes % 1440 == 0 { day.to_string() } else { format!("{day} {hour:02}:{minute:02}") }
}
