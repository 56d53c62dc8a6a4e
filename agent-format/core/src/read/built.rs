//! The `format` errors of a trip that a program built or changed, and that no reader has seen.

use super::Reader;
use crate::diagnostic::format_rules::{INVALID_VALUE, MISSING_FIELD, UNKNOWN_FIELD};
use crate::diagnostic::{Diagnostic, Error, Span};
use crate::model::record::{Literal, Record, View};
use crate::model::shape::{Field, Kind};
use crate::model::{Flex, Item, Itinerary, parse_date};
use crate::syntax::Dialect;

impl Itinerary {
    /// Fails if the trip, once written, could not be read back: a required field is blank, an id is used twice or
    /// names nothing, or the like. A trip that was parsed passes. The findings have no place in any text.
    pub fn check(&self) -> Result<(), Error> {
        let mut reader = Reader::new("", Dialect::Kdl, false);
        reader.built_record(self);
        reader.check_references(self);
        reader.check_request(self);
        if reader.findings.is_empty() {
            return Ok(());
        }
        let unplaced = reader.findings.diagnostics().map(|finding| Diagnostic {
            span: Span::at(0),
            related: Vec::new(),
            suggestion: None,
            ..finding
        });
        Err(Error::new(unplaced.collect()))
    }
}

impl Reader<'_> {
    fn built_record(&mut self, record: &dyn Record) {
        self.check_range(record);
        self.check_continuations(record);
        for (index, field) in record.shape().fields.iter().enumerate() {
            match record.slot(index).view() {
                View::Absent | View::Items([]) if field.required => self.lacks(record, field),
                View::Leaf(Literal::Text(text)) if field.required && text.trim().is_empty() => {
                    self.lacks(record, field)
                }
                View::Leaf(literal) if is_unwritable(field, &literal) => self.not_valid(record, field),
                View::Texts(texts) if texts.iter().any(|text| !field.admits(&Literal::text(text))) => {
                    self.not_valid(record, field)
                }
                View::Records(records) => records.into_iter().for_each(|inner| self.built_record(inner)),
                View::Items(items) => {
                    if record.shape() == Flex::SHAPE && items.iter().any(|item| matches!(item, Item::Flex(_)))
                    {
                        self.report(Diagnostic::new(
                            &UNKNOWN_FIELD,
                            Span::at(0),
                            "a flex block cannot hold another",
                        ));
                    }
                    items.iter().for_each(|item| self.built_record(item.record()));
                }
                _ => {}
            }
        }
    }

    fn not_valid(&mut self, record: &dyn Record, field: &Field) {
        let message = format!("the `{}` of {} is not valid", field.name, self.describe(record));
        self.report(Diagnostic::new(&INVALID_VALUE, Span::at(0), message));
    }

    fn lacks(&mut self, record: &dyn Record, field: &Field) {
        let message = format!("{} has no `{}`", self.describe(record), field.name);
        self.report(Diagnostic::new(&MISSING_FIELD, Span::at(0), message));
    }
}

/// A checked type can still hold its blank default, and a date can lie outside the years that the format takes.
fn is_unwritable(field: &Field, literal: &Literal<'_>) -> bool {
    let Some(text) = literal.as_text() else { return false };
    match field.kind {
        _ if !field.admits(literal) => true,
        Kind::Date => parse_date(text).is_none(),
        Kind::Time | Kind::Timestamp | Kind::Url | Kind::PlaceId | Kind::OpeningHours => text.is_empty(),
        _ => false,
    }
}
