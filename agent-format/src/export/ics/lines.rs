//! Content lines. The icalendar crate escapes and folds each one; its components are not used, as they add a
//! random UID and the current time even to a time zone.

use icalendar::Property;
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};

use crate::timeline::Moment;

/// A property with an empty value is left out.
#[derive(Default)]
pub(super) struct Lines(String);

/// The crate's folding takes time in the square of a line's length, so a longer line is folded in pieces.
const PIECE_BYTES: usize = 2048;

pub(super) fn local(time: DateTime) -> String {
    time.strftime("%Y%m%dT%H%M%S").to_string()
}

pub(super) fn utc(instant: Timestamp) -> String {
    instant.strftime("%Y%m%dT%H%M%SZ").to_string()
}

impl Lines {
    fn push(&mut self, property: Property) -> &mut Self {
        if !property.value().is_empty() {
            self.0 += &property.try_into().unwrap_or(String::new());
        }
        self
    }

    /// A value of ours, which needs no escaping.
    pub(super) fn raw(&mut self, name: &str, value: &str) -> &mut Self {
        self.push(Property::new(name, value))
    }

    pub(super) fn text(&mut self, name: &str, value: &str) -> &mut Self {
        let (first, mut rest) = value.split_at(value.floor_char_boundary(PIECE_BYTES));
        let mut property = Property::new(name, first);
        if name.starts_with("X-") {
            property.add_parameter("VALUE", "TEXT");
        }
        self.push(property);
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
            let start = self.0.len();
            self.push(Property::new("SUMMARY", piece));
            self.0.replace_range(start..start + "SUMMARY:".len(), " ");
        }
        self
    }

    pub(super) fn date(&mut self, name: &str, date: Date) -> &mut Self {
        self.push(
            Property::new(name, date.strftime("%Y%m%d").to_string()).add_parameter("VALUE", "DATE").done(),
        )
    }

    /// In its own zone where it has one. A local time that comes twice would mean the first, so that goes in UTC.
    pub(super) fn time(&mut self, name: &str, moment: &Moment) -> &mut Self {
        let zone =
            moment.zone().filter(|zone| !zone.rules().to_ambiguous_timestamp(moment.local()).is_ambiguous());
        match (zone, moment.instant()) {
            (Some(zone), _) => self
                .push(Property::new(name, local(moment.local())).add_parameter("TZID", zone.as_str()).done()),
            (None, Some(instant)) => self.raw(name, &utc(instant)),
            (None, None) => self.raw(name, &local(moment.local())),
        }
    }

    pub(super) fn append(&mut self, other: Self) -> &mut Self {
        self.0 += &other.0;
        self
    }
}

impl From<Lines> for String {
    fn from(lines: Lines) -> Self {
        lines.0
    }
}
