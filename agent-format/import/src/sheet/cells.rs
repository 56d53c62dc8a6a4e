//! Times, prices and choices, as people type them into cells.

use jiff::civil::{Date, Time};
use jiff::tz::Offset;
use rust_decimal::Decimal;

use super::grid::{Cell, Kind};
use crate::parts::time_range;
use crate::patterns::pattern;
use oitin_core::model::record::{HasKind, Literal};
use oitin_core::model::{Currency, Mode, StatedTime, Status, Zone, parse_offset};
use oitin_core::read::spelling::{self, Spelling};

pattern!(DAYS_LATER = r"\s*(?:\(([+-][0-9])\)|(\+[0-9]))\s*$");
pattern!(HALF_OF_THE_DAY = r"(?:(上午|早上|오전|午前)|下午|晚上|오후|午後) ?([0-9:]+)");
pattern!(TWO_READINGS = r"(^|[^0-9.,])([1-9][0-9]{0,2})([.,])([0-9]{3})($|[^0-9.,])");
pattern!(DECIMALS = r"[0-9]([.,])[0-9]{1,2}(?:$|[^0-9.,])");
pattern!(RANGE_OF_PRICES = r"([0-9])\s*(?:-|–|—|~|to)\s*[^\s0-9]?[0-9][0-9.,]*");

/// With plain spaces, digits and letters in the place of no-break and full-width ones.
pub(super) fn narrowed(text: &str) -> String {
    let narrow = |c: char| match c {
        '\u{a0}' | '\u{202f}' => ' ',
        '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        _ => c,
    };
    text.chars().map(narrow).collect()
}

/// A time of day, and how many dates after its row's it is.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct CellTime {
    pub time: Time,
    pub days_later: i32,
}

/// What a cell says of a clock.
#[derive(Clone, Default)]
pub(super) struct Clock {
    pub zone: Option<Zone>,
    offset: Option<Offset>,
}

impl Clock {
    /// `Europe/Lisbon` or `UTC+01:00`.
    pub fn read(text: &str) -> Option<Self> {
        let offset = text.strip_prefix("UTC").and_then(parse_offset);
        let zone = Zone::ignoring_case(text).filter(|_| offset.is_none());
        (zone.is_some() || offset.is_some()).then_some(Self { zone, offset })
    }
}

impl CellTime {
    /// It has a date only where a bare time would not say enough.
    pub fn stated(self, date: Option<Date>, clock: &Clock) -> StatedTime {
        let date = date.filter(|_| self.days_later != 0 || clock.offset.is_some());
        let dated = date.and_then(|date| {
            StatedTime::dated(
                date.checked_add(jiff::Span::new().try_days(self.days_later).ok()?)
                    .ok()?
                    .to_datetime(self.time),
                clock.offset,
            )
        });
        dated.unwrap_or(StatedTime::clock(self.time))
    }
}

/// `9:30`, `6 - 7:30 PM` or `20:55 → 5:35(+1)`, as a start and perhaps an end.
pub(super) fn times(cell: &str) -> Option<(CellTime, Option<CellTime>)> {
    let cell = &narrowed(cell).replace('：', ":");
    let later = DAYS_LATER.captures(cell);
    let days_later =
        later.as_ref().and_then(|it| it.get(1).or(it.get(2))?.as_str().parse().ok()).unwrap_or(0);
    let text = &cell[..later.and_then(|it| it.get(0)).map_or(cell.len(), |it| it.start())];
    let (text, starts_later) = match text.split_once("(+1)") {
        Some((start, end)) => (format!("{start}{end}"), 1),
        None => (text.to_owned(), 0),
    };
    let text = HALF_OF_THE_DAY.replace_all(&text, |it: &regex::Captures<'_>| {
        format!("{}{}", &it[2], if it.get(1).is_some() { "am" } else { "pm" })
    });
    let text = text.trim_end_matches(" Uhr").replace("->", "-").replace(['→', '~', '～', '〜'], "-");
    let text = text.trim_matches([' ', '-', 'T']);
    if let Some([start, end]) = time_range(text) {
        return Some((
            CellTime { time: start.time(), days_later: starts_later },
            Some(CellTime { time: end.time(), days_later }),
        ));
    }
    Some((CellTime { time: spelling::clock_time(text)?, days_later }, None))
}

pub(super) struct Price {
    pub amount: Decimal,
    pub currency: Option<Currency>,
    /// A sign that several currencies share.
    pub sign: Option<char>,
    /// Whether the cell says more than the amount does.
    pub is_partial: bool,
}

/// What the prices of a column show of how they are written.
#[derive(Clone, Copy, Default)]
pub(super) struct Digits {
    /// Whether some price has one reading, and so not three decimals.
    has_a_plain_price: bool,
    decimal_mark: Option<char>,
}

impl Digits {
    pub fn of(cells: &[&Cell]) -> Self {
        let texts =
            || cells.iter().filter(|it| it.kind == Kind::Text && it.text.len() < 40).map(|it| &it.text);
        let is_plain =
            |text: &String| text.contains(|c: char| c.is_ascii_digit()) && !TWO_READINGS.is_match(text);
        let decimal_mark = texts().find_map(|text| DECIMALS.captures(text)?[1].chars().next());
        Self { has_a_plain_price: texts().any(is_plain), decimal_mark }
    }
}

pub(super) enum NoPrice {
    Unread,
    /// As `1,200` is, with nothing to settle it.
    TwoReadings,
}

/// `30`, `€12,50`, `$30`, or the least of `45–90`. `usual` is the currency of its row or its column.
pub(super) fn price(cell: &Cell, usual: Option<Currency>, digits: Digits) -> Result<Price, NoPrice> {
    let text = narrowed(cell.value().ok_or(NoPrice::Unread)?).replace('．', ".");
    let least = RANGE_OF_PRICES.replace(text.trim_start_matches(['~', '≈']), "$1");
    let mark = TWO_READINGS.captures(&least).and_then(|it| it[3].chars().next());
    let whole = TWO_READINGS.replace(&least, "${1}${2}${4}${5}").replace('￥', "¥");
    let sign = whole.chars().find(|c| "$£¥".contains(*c));
    let read = spelling::price(&whole).or_else(|| spelling::price(&whole.replacen(sign?, "", 1)));
    let (amount, own) = read.ok_or(NoPrice::Unread)?;
    let currency = own.or(usual.filter(|usual| sign.is_none_or(|sign| usual.is_written(sign))));
    let has_three_decimals = currency.is_some_and(|it| it.minor_units() >= 3);
    let has_fewer = currency.is_some() || sign.is_some() || digits.has_a_plain_price;
    let amount = match mark {
        None => amount,
        Some('.') if cell.kind == Kind::Number || has_three_decimals => amount / Decimal::ONE_THOUSAND,
        Some(_) if !has_three_decimals && has_fewer && digits.decimal_mark != mark => amount,
        Some(_) => return Err(NoPrice::TwoReadings),
    };
    Ok(Price { amount, currency, sign: sign.filter(|_| currency.is_none()), is_partial: least != text })
}

pub(super) fn currency(cell: &str) -> Option<Currency> {
    narrowed(cell).replace('€', "EUR").to_uppercase().parse().ok()
}

/// The value of an enumeration that a cell names, in any spelling that `--fix` would take.
pub(super) fn choice<T: HasKind + std::str::FromStr>(cell: &str) -> Option<T> {
    let cell = cell.trim_matches(|c: char| !c.is_alphanumeric());
    cell.to_lowercase().parse().ok().or_else(|| {
        match spelling::judge(T::KIND, &Literal::text(cell), cell, false) {
            Spelling::Respelt(meant) | Spelling::Synonym(meant, _) => meant.as_text()?.parse().ok(),
            Spelling::Invalid { .. } => None,
        }
    })
}

/// The mode that one of the first words of a cell names.
pub(super) fn mode(cell: &str) -> Option<Mode> {
    choice(cell)
        .or_else(|| choice(cell.strip_suffix('s')?))
        .or_else(|| cell.split_whitespace().take(3).find_map(choice).filter(|mode| *mode != Mode::Other))
}

/// A status, or the answer to "Booked?". The inner `None` is a plain no.
pub(super) fn status(cell: &str) -> Option<Option<Status>> {
    match cell.to_lowercase().as_str() {
        "yes" | "y" | "x" | "true" | "✓" | "✔" | "✅" | "ja" | "sí" | "paid" | "reserved" => {
            Some(Some(Status::Confirmed))
        }
        "no" | "n" | "false" | "nein" => Some(None),
        _ => choice(cell).map(Some),
    }
}
