//! Dates, times and zones. jiff accepts more than the format does, so the shape is checked first.

use std::str::FromStr;
use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time, time};
use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};

use super::InvalidValue;
use super::declare::leaf_slots;
use super::names::text_leaf;
use super::record::{Leaf, Literal};

/// Whether `text` has a digit wherever `pattern` has a 9, and the same character everywhere else.
fn has_shape(text: &str, pattern: &str) -> bool {
    text.len() == pattern.len()
        && text.bytes().zip(pattern.bytes()).all(|(c, p)| if p == b'9' { c.is_ascii_digit() } else { c == p })
}

/// `YYYY-MM-DD`. The first and last years are left out, so that there is always a day before and after.
pub fn parse_date(text: &str) -> Option<Date> {
    let date: Date = has_shape(text, "9999-99-99").then(|| text.parse().ok())??;
    (1..9999).contains(&date.year()).then_some(date)
}

impl Leaf for Date {
    fn from_literal(literal: &Literal<'_>) -> Option<Self> {
        parse_date(literal.as_text()?)
    }

    fn literal(&self) -> Literal<'_> {
        Literal::text(self.to_string())
    }
}
leaf_slots!(Date, Kind::Date);

/// `+01:00`.
pub fn offset_text(offset: Offset) -> String {
    let minutes = offset.seconds().abs() / 60;
    format!("{}{:02}:{:02}", if offset.is_negative() { '-' } else { '+' }, minutes / 60, minutes % 60)
}

pub fn parse_offset(text: &str) -> Option<Offset> {
    if text == "Z" {
        return Some(Offset::UTC);
    }
    let (sign, digits) = text.split_at_checked(1)?;
    let digits = match digits {
        _ if has_shape(digits, "99:99") || has_shape(digits, "9999") => digits.replace(':', ""),
        _ if has_shape(digits, "99") => format!("{digits}00"),
        _ => return None,
    };
    let (hours, minutes): (i32, i32) = (digits[..2].parse().ok()?, digits[2..].parse().ok()?);
    let seconds = (hours <= 18 && minutes < 60).then_some(hours * 3600 + minutes * 60)?;
    Offset::from_seconds(if sign == "-" { -seconds } else { (sign == "+").then_some(seconds)? }).ok()
}

fn parse_date_time(text: &str) -> Option<(DateTime, Option<Offset>)> {
    let (date, rest) = text.split_once('T')?;
    let (time, offset) = rest.split_at(rest.find(['Z', '+', '-']).unwrap_or(rest.len()));
    let whole = time.split('.').next()?;
    if !has_shape(time, "99:99") && !has_shape(whole, "99:99:99") {
        return None;
    }
    let offset = if offset.is_empty() { None } else { Some(parse_offset(offset)?) };
    let digits_only = time.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b':' | b'.'));
    if !digits_only {
        return None;
    }
    Some((parse_date(date)?.to_datetime(time.parse().ok()?), offset))
}

/// A `dep` or an `arr`: `HH:MM`, or an ISO 8601 date-time with or without an offset. Kept as written.
///
/// A deadline may also be a date alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StatedTime {
    text: String,
    date: Option<Date>,
    time: Time,
    offset: Option<Offset>,
}

impl StatedTime {
    #[doc(hidden)]
    pub fn clock(time: Time) -> Self {
        Self { text: time.strftime("%H:%M").to_string(), date: None, time, offset: None }
    }

    /// `None` outside the years that the format takes.
    #[doc(hidden)]
    pub fn dated(local: DateTime, offset: Option<Offset>) -> Option<Self> {
        let mut text =
            local.strftime(if local.second() == 0 { "%Y-%m-%dT%H:%M" } else { "%FT%T" }).to_string();
        text.extend(offset.map(offset_text));
        text.parse().ok()
    }

    /// A deadline that is a date alone. Its time is the last minute of that date. `None` outside the years that the
    /// format takes.
    pub fn end_of(date: Date) -> Option<Self> {
        let text = date.to_string();
        Some(Self { date: Some(parse_date(&text)?), text, time: time(23, 59, 0, 0), offset: None })
    }

    /// Whether it was written as a date alone.
    pub fn is_only_a_date(&self) -> bool {
        self.date.is_some() && !self.text.contains('T')
    }

    /// The text, as written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The date, if one was written.
    pub fn date(&self) -> Option<Date> {
        self.date
    }

    /// The time on the clock.
    pub fn time(&self) -> Time {
        self.time
    }

    /// The offset from UTC, if one was written.
    pub fn offset(&self) -> Option<Offset> {
        self.offset
    }
}

impl FromStr for StatedTime {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let parts = if has_shape(text, "99:99") {
            text.parse().ok().map(|time| (None, time, None))
        } else {
            parse_date_time(text).map(|(local, offset)| (Some(local.date()), local.time(), offset))
        };
        let (date, time, offset) =
            parts.ok_or(InvalidValue { expected: "HH:MM or an ISO 8601 date-time" })?;
        Ok(Self { text: text.to_owned(), date, time, offset })
    }
}

impl Leaf for StatedTime {
    fn from_literal(literal: &Literal<'_>) -> Option<Self> {
        let text = literal.as_text()?;
        text.parse().ok().or_else(|| Self::end_of(parse_date(text)?))
    }

    fn literal(&self) -> Literal<'_> {
        Literal::text(self.as_str())
    }
}
leaf_slots!(StatedTime, Kind::Time);

impl std::fmt::Display for StatedTime {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.as_str())
    }
}

/// An RFC 3339 timestamp, kept as written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timestamp {
    text: String,
    instant: jiff::Timestamp,
}

impl Timestamp {
    /// The text, as written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The instant that it names.
    pub fn instant(&self) -> jiff::Timestamp {
        self.instant
    }
}

impl FromStr for Timestamp {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let has_seconds = text.as_bytes().get("2027-04-16T09:30".len()) == Some(&b':');
        let has_full_offset = text.ends_with('Z') || text.bytes().rev().nth(2) == Some(b':');
        let parts = if has_seconds && has_full_offset { parse_date_time(text) } else { None };
        let instant = parts
            .and_then(|(local, offset)| offset?.to_timestamp(local).ok())
            .ok_or(InvalidValue { expected: "an RFC 3339 timestamp" })?;
        Ok(Self { text: text.to_owned(), instant })
    }
}
text_leaf!(Timestamp, Kind::Timestamp);

/// The bundled database, so that no result depends on the machine, whatever features an application enables.
static ZONES: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

/// In the database, but not places: whoever writes `EST` for New York in July is an hour out.
const NOT_PLACES: &[&str] = &["Factory", "Etc/Unknown", "EST", "MST", "HST", "CET", "EET", "MET", "WET"];

/// An IANA time zone.
#[derive(Clone, Debug)]
pub struct Zone(TimeZone);

impl Zone {
    /// The IANA name.
    pub fn as_str(&self) -> &str {
        self.0.iana_name().unwrap_or("UTC")
    }

    /// Its offsets and clock changes.
    pub fn rules(&self) -> &TimeZone {
        &self.0
    }

    #[doc(hidden)]
    pub fn ignoring_case(name: &str) -> Option<Self> {
        let zone = ZONES.get(name).ok()?;
        zone.iana_name().is_some_and(|name| !NOT_PLACES.contains(&name)).then_some(Self(zone))
    }

    #[doc(hidden)]
    pub fn names() -> &'static [String] {
        static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
            ZONES.available().map(|name| name.to_string()).filter(|name| name.contains('/')).collect()
        });
        &NAMES
    }
}

impl Default for Zone {
    fn default() -> Self {
        Self(TimeZone::UTC)
    }
}

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl FromStr for Zone {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let zone = Self::ignoring_case(text).filter(|zone| zone.as_str() == text);
        zone.ok_or(InvalidValue { expected: "an IANA time zone" })
    }
}
text_leaf!(Zone, Kind::Zone);
