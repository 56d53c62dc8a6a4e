//! What a row holds that went into no field.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::{Reader, Subject};
use crate::sheet::columns::Column;
use crate::sheet::grid::{Cell, Kind};
use crate::sheet::some_of;
use crate::sheet::table::Row;
use crate::sift::append;
use crate::source::Source;
use oitin_core::diagnostic::wording::quoted;

#[derive(Default)]
pub(in crate::sheet) struct Left {
    /// How much of each sort was kept as text.
    pub counts: BTreeMap<String, usize>,
    /// Prices with two readings.
    pub in_doubt: Vec<String>,
    /// What has a price and no day.
    pub on_no_day: Vec<String>,
}

impl Reader<'_> {
    /// Puts it into the private note of the row's first stop or route, or else of the trip.
    pub(super) fn keep_what_is_left(&mut self, row: &Row, date: Option<Date>) {
        let mut count = |what: String| *self.left.counts.entry(what).or_default() += 1;
        let mut lines = Vec::new();
        for (heading, cell) in row.left() {
            lines.push(if heading.text.is_empty() {
                cell.text.clone()
            } else {
                format!("{}: {}", heading.text, cell.text)
            });
            match (cell.kind, heading.column) {
                (Kind::NoResult, _) => {
                    count(format!("formulas with no result under {}", quoted(&heading.text)))
                }
                (_, Column::Unknown) if heading.text.is_empty() => count("cells with no heading".to_owned()),
                // The account of the columns has named it.
                (_, Column::Unknown) => {}
                _ => count(format!("cells of {}", quoted(&heading.text))),
            }
        }
        let trip = &mut self.builder.trip;
        let (url, note) = match &self.subject {
            Some(Subject::Route(index)) => {
                let route = &mut trip.routes[*index];
                (route.url.clone(), &mut route.private_note)
            }
            Some(Subject::Stop(id)) => {
                let Some(stop) = self.builder.stop_mut(id) else { return };
                (stop.url.clone(), &mut stop.private_note)
            }
            None => (None, &mut trip.private_note),
        };
        let in_its_field = url.map(|url| format!("Link: {url}"));
        for extra in row.cells.iter().flat_map(Cell::extras).filter(|it| Some(it) != in_its_field.as_ref()) {
            count("links and comments".to_owned());
            lines.push(extra);
        }
        if self.subject.is_some() {
            // The rows of one bed often say the same.
            lines.retain(|line| {
                note.as_ref().is_none_or(|note| note.len() > 10_000 || !note.lines().any(|it| it == line))
            });
            append(note, lines);
        } else if !lines.is_empty() {
            count("a row that names nothing".to_owned());
            append(note, [date.map(|date| format!("{date}: ")).unwrap_or_default() + &lines.join("; ")]);
        }
    }
}

impl Left {
    pub fn report(&self, source: &Source) {
        if !self.counts.is_empty() {
            let counts: Vec<String> =
                self.counts.iter().map(|(name, count)| format!("{name} ({count})")).collect();
            source.notice(format!("kept as text in the private note: {}", counts.join(", ")));
        }
        if !self.in_doubt.is_empty() {
            source.notice(format!(
                "the total leaves out {}, whose mark has two readings, as thousands or as decimals; write such a price with no mark for thousands",
                some_of(self.in_doubt.iter().map(quoted))
            ));
        }
        if !self.on_no_day.is_empty() {
            source.notice(format!(
                "the total leaves out what is on no day: {}",
                some_of(self.on_no_day.iter().cloned())
            ));
        }
    }
}
