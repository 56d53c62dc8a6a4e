//! Times, prices and choices, as people type them into cells.

use jiff::ToSpan;
use jiff::civil::{Date, Time};
use jiff::tz::Offset;
use rust_decimal::Decimal;

use crate::parts::time_range;
use crate::patterns::pattern;
use oitin_core::model::record::{HasKind, Literal};
use oitin_core::model::{Currency, Mode, StatedTime, Status, Zone, parse_offset};
use oitin_core::read::spelling::{self, Spelling};

pattern!(DAYS_LATER = r"\s*(?:\(([+-][0-9])\)|(\+[0-9]))\s*$");
pattern!(HALF_OF_THE_DAY = r"(?:(上午|早上|오전|午前)|下午|晚上|오후|午後) ?([0-9:]+)");
pattern!(RANGE_OF_PRICES = r"([0-9])\s*(?:-|–|—|~|to)\s*[^\s0-9]?[0-9][0-9.,]*");

/// A time of day, and how many dates after its row's it is.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct CellTime {
    time: Time,
    days_later: i8,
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
                date.checked_add(self.days_later.days()).ok()?.to_datetime(self.time),
                clock.offset,
            )
        });
        dated.unwrap_or(StatedTime::clock(self.time))
    }
}

/// `9:30`, `6 - 7:30 PM` or `20:55 → 5:35(+1)`, as a start and perhaps an end.
pub(super) fn times(cell: &str) -> Option<(CellTime, Option<CellTime>)> {
    let later = DAYS_LATER.captures(cell);
    let days_later =
        later.as_ref().and_then(|it| it.get(1).or(it.get(2))?.as_str().parse().ok()).unwrap_or(0);
    let text = &cell[..later.and_then(|it| it.get(0)).map_or(cell.len(), |it| it.start())];
    let text = HALF_OF_THE_DAY.replace_all(text, |it: &regex::Captures<'_>| {
        format!("{}{}", &it[2], if it.get(1).is_some() { "am" } else { "pm" })
    });
    let text = text.trim_end_matches(" Uhr").replace("->", "-").replace(['→', '~', '～', '〜'], "-");
    let text = text.trim_matches([' ', '-', 'T']);
    if let Some([start, end]) = time_range(text) {
        return Some((
            CellTime { time: start.time(), days_later: 0 },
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

/// `30`, `€12,50`, `$30`, or the least of `45–90`.
pub(super) fn price(cell: &str) -> Option<Price> {
    let least = RANGE_OF_PRICES.replace(cell.trim_start_matches(['~', '≈']), "$1");
    let sign = least.chars().find(|c| "$£¥".contains(*c));
    let (amount, currency) =
        spelling::price(&least).or_else(|| spelling::price(&least.replacen(sign?, "", 1)))?;
    Some(Price { amount, currency, sign: sign.filter(|_| currency.is_none()), is_partial: least != cell })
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
