//! Content lines, escaped and folded.
//!
//! The icalendar crate (0.17) would do this, but it can fold a line at 76 octets, takes quadratic time to do so,
//! and adds a random UID and the current time even to a time zone.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};

use oitin_core::timeline::Moment;

/// A property with an empty value is left out.
#[derive(Default)]
pub struct Lines(String);

const LONGEST_LINE: usize = 75;

pub(crate) fn local(time: DateTime) -> String {
    time.strftime("%Y%m%dT%H%M%S").to_string()
}

pub fn utc(instant: Timestamp) -> String {
    instant.strftime("%Y%m%dT%H%M%SZ").to_string()
}

impl Lines {
    /// A value of ours, which needs no escaping. `name` includes any parameters.
    pub fn raw(&mut self, name: &str, value: &str) -> &mut Self {
        if value.is_empty() {
            return self;
        }
        let line = format!("{name}:{value}");
        let mut rest = line.as_str();
        let mut indent = "";
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(LONGEST_LINE - indent.len()));
            self.0.extend([indent, piece, "\r\n"]);
            indent = " ";
        }
        self
    }

    /// Text with no control character but the line feed.
    pub fn text(&mut self, name: &str, value: &str) -> &mut Self {
        self.raw(
            name,
            &value.replace('\\', "\\\\").replace(';', "\\;").replace(',', "\\,").replace('\n', "\\n"),
        )
    }

    pub(crate) fn date(&mut self, name: &str, date: Date) -> &mut Self {
        self.raw(&format!("{name};VALUE=DATE"), &date.strftime("%Y%m%d").to_string())
    }

    /// In its own zone where it has one. A local time that comes twice would mean the first, so that goes in UTC.
    pub(crate) fn time(&mut self, name: &str, moment: &Moment) -> &mut Self {
        let zone =
            moment.zone().filter(|zone| !zone.rules().to_ambiguous_timestamp(moment.local()).is_ambiguous());
        match (zone, moment.instant()) {
            (Some(zone), _) => self.raw(&format!("{name};TZID={zone}"), &local(moment.local())),
            (None, Some(instant)) => self.raw(name, &utc(instant)),
            (None, None) => self.raw(name, &local(moment.local())),
        }
    }

    pub fn append(&mut self, other: Self) -> &mut Self {
        self.0 += &other.0;
        self
    }
}

impl From<Lines> for String {
    fn from(lines: Lines) -> Self {
        lines.0
    }
}
