//! Content lines, escaped and folded.
//!
//! The icalendar crate (0.17) would do this, but it can fold a line at 76 octets, takes quadratic time to do so,
//! and adds a random UID and the current time even to a time zone.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};

use oitin_core::read::{SEALED, event_seal};
use oitin_core::timeline::Moment;

/// A property with an empty value is left out.
#[derive(Default)]
pub struct Lines {
    text: String,
    /// What the open event shows, by which the import tells whether someone has changed it.
    shown: [String; SEALED.len()],
}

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
        if let Some(index) = SEALED.iter().position(|sealed| name.split(';').next() == Some(sealed))
            && self.shown[index].is_empty()
        {
            self.shown[index] = value.to_owned();
        }
        let line = format!("{name}:{value}");
        let mut rest = line.as_str();
        let mut indent = "";
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(LONGEST_LINE - indent.len()));
            self.text.extend([indent, piece, "\r\n"]);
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

    /// Ends an event, with the seal of what it shows.
    pub(crate) fn end_event(&mut self) {
        let seal = event_seal(&std::mem::take(&mut self.shown));
        self.raw("X-OITIN-SEAL", &seal).raw("END", "VEVENT");
    }

    pub fn append(&mut self, other: Self) -> &mut Self {
        self.text += &other.text;
        self
    }
}

impl From<Lines> for String {
    fn from(lines: Lines) -> Self {
        lines.text
    }
}
