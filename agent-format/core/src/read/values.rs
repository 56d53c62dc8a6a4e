//! Reading one value into one field.

use super::Reader;
use super::spelling::{self, Spelling};
use crate::diagnostic::format_rules::{INVALID_VALUE, MISSING_FIELD, NONSTANDARD_SPELLING};
use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Edit, Slip, Span};
use crate::model::record::{Literal, Record, View, visit_fields};
use crate::model::shape::Kind;
use crate::model::{Currency, Itinerary, Key};
use crate::syntax::{Dialect, Scalar, Value, json, quote};

fn names_a_taxi(text: &str) -> bool {
    text.to_lowercase()
        .split(|c: char| !c.is_alphabetic())
        .any(|word| matches!(word, "taxi" | "cab" | "uber" | "rideshare"))
}

impl Reader<'_> {
    /// `whole` is the node, property or member that gives the value.
    pub(super) fn leaf(&mut self, record: &mut dyn Record, index: usize, value: &Value<'_>, whole: Span) {
        let field = &record.shape().fields[index];
        if value.scalar == Scalar::Null && !field.required {
            return self.null(self.name_of(field), value.span, whole);
        }
        if self.claim(record, index, value.span) && !self.store(record, index, value) {
            self.discard(record, index);
        }
    }

    pub(super) fn null(&mut self, name: &str, value: Span, whole: Span) {
        // Some vendors' structured output cannot leave a field out. Other tools' schema refuses the null.
        if self.dialect == Dialect::Json && !self.portable {
            return;
        }
        let edits = if self.dialect == Dialect::Json {
            json::removal(self.text, whole)
        } else {
            vec![Edit::delete(whole)]
        };
        let finding = Diagnostic::new(&INVALID_VALUE, value, format!("`{name}` cannot be null"));
        self.report(finding.slip(Slip::Spelling, "leave out a field that has no value", edits));
    }

    /// A list of strings. `span` covers them all.
    pub(super) fn texts(
        &mut self,
        record: &mut dyn Record,
        index: usize,
        values: &[&Value<'_>],
        span: Span,
        may_split: bool,
    ) {
        if !self.claim(record, index, span) {
            return;
        }
        match values {
            [value]
                if may_split && record.shape().fields[index].comma_separated && value.as_text().is_some() =>
            {
                for text in value
                    .as_text()
                    .unwrap_or_default()
                    .split(',')
                    .map(str::trim)
                    .filter(|text| !text.is_empty())
                {
                    record.slot_mut(index).put(&Literal::text(text));
                }
            }
            _ => values.iter().for_each(|value| _ = self.store(record, index, value)),
        }
    }

    /// False if the value has an error that leaves its meaning unknown.
    fn store(&mut self, record: &mut dyn Record, index: usize, value: &Value<'_>) -> bool {
        let field = &record.shape().fields[index];
        let name = self.name_of(field);
        let written = value.span.of(self.text);
        let is_blank =
            value.scalar == Scalar::Null || value.as_text().is_some_and(|text| text.trim().is_empty());
        let literal = match &value.scalar {
            Scalar::Unreadable => return false,
            _ if is_blank && field.required => {
                let message = format!("the `{name}` of {} is blank", self.describe(record));
                self.report(
                    Diagnostic::new(&MISSING_FIELD, value.span, message)
                        .help(field.doc.trim().trim_end_matches('.').to_lowercase()),
                );
                return false;
            }
            Scalar::Literal(literal) => literal,
            Scalar::Null | Scalar::Inexact => {
                let message = format!("`{}` is not a value that `{name}` can hold", shortened(written));
                let help = format!("write {}", spelling::expectation(field.kind));
                let help = if value.scalar == Scalar::Inexact {
                    help + "; a number must be finite, with at most 28 digits"
                } else {
                    help
                };
                self.report(Diagnostic::new(&INVALID_VALUE, value.span, message).help(help));
                return false;
            }
        };
        if field.admits(literal) && record.slot_mut(index).put(literal) {
            if field.key == Key::Amt && written.ends_with('0') && spelling::ambiguity(written).is_some() {
                self.padded_amounts.push(value.span);
            }
            return true;
        }

        let shown = shortened(written);
        let may_suggest = self.may_suggest();
        let judge = |kind| spelling::judge(kind, literal, written, may_suggest);
        let verdict = match judge(field.each.unwrap_or(field.kind)) {
            as_time @ Spelling::Invalid { .. } if field.takes_a_date => match judge(Kind::Date) {
                as_date @ Spelling::Respelt(_) => as_date,
                _ => as_time,
            },
            verdict => verdict,
        };
        let (finding, meant) = match verdict {
            Spelling::Respelt(meant) | Spelling::Synonym(meant, _) if !record.slot_mut(index).put(&meant) => {
                let finding = Diagnostic::new(
                    &INVALID_VALUE,
                    value.span,
                    format!("{shown} is out of range for `{name}`"),
                );
                (finding.help(format!("write {}", spelling::expectation(field.kind))), None)
            }
            Spelling::Respelt(meant) => {
                let message = format!("{shown} is not the standard spelling for `{name}`");
                (Diagnostic::new(&NONSTANDARD_SPELLING, value.span, message), Some(meant))
            }
            Spelling::Synonym(meant, why) => (
                Diagnostic::new(&INVALID_VALUE, value.span, format!("invalid `{name}`: {shown} {why}")),
                Some(meant),
            ),
            Spelling::Invalid { why, help, likely } => {
                let message = format!("invalid `{name}`: {shown} {why}");
                let mut finding = Diagnostic::new(&INVALID_VALUE, value.span, message).help(help);
                if let Some(likely) = likely {
                    finding = finding.suggest(self.written_at(value.span, &likely));
                }
                (finding, None)
            }
        };
        let Some(meant) = meant else {
            self.report(finding);
            return false;
        };
        let finding = finding.replace_with(Slip::Spelling, quote::in_style_of(written, &meant, self.dialect));
        let currency = match (field.kind, literal.as_text()) {
            (Kind::Amount, Some(text)) => spelling::price(text).and_then(|(_, currency)| currency),
            _ => None,
        };
        match currency {
            Some(currency) => self.priced_in = Some((finding, currency)),
            None if field.key == Key::Mode && names_a_taxi(written) => {
                self.by_taxi = Some(finding);
            }
            None => self.report(finding),
        }
        true
    }

    /// `amt=50.000` is 50, but nobody pads a price to three decimals unless its currency has them.
    pub(super) fn check_padded_amounts(&mut self, trip: &Itinerary) {
        if self.padded_amounts.is_empty() {
            return;
        }
        let mut has_three_decimals = false;
        visit_fields(trip, &mut |_, field, view| {
            if let (Kind::Currency, View::Leaf(Literal::Text(code))) = (field.kind, view) {
                has_three_decimals |=
                    code.parse().is_ok_and(|currency: Currency| currency.minor_units() >= 3);
            }
        });
        if has_three_decimals {
            return;
        }
        for span in std::mem::take(&mut self.padded_amounts) {
            let written = span.of(self.text);
            let decimal = written.trim_end_matches('0').trim_end_matches('.');
            let thousands = written.replace('.', "");
            let message =
                format!("{written} is read as {decimal}, but its point may be meant to mark thousands");
            let finding = Diagnostic::new(&NONSTANDARD_SPELLING, span, message);
            self.report(finding.help(format!("write {thousands} or {decimal}")).suggest(thousands));
        }
    }

    /// The format calls a taxi a `drive`. So that the route still says who drives, the fix puts that in its note.
    pub(super) fn settle_taxi(&mut self, record: &mut dyn Record) {
        let Some(mut finding) = self.by_taxi.take() else { return };
        if let Some((index, fix)) = record.shape().index_of(Key::Note).zip(finding.fix.as_mut()) {
            let note = match record.slot(index).view() {
                View::Leaf(note) => Some(note.to_string()),
                _ => None,
            };
            let written = record.spans().get(index);
            let said = format!("By taxi. {}", note.as_deref().unwrap_or_default());
            let said = Literal::text(said.trim_end());
            let edit = match written {
                Some(span) => Edit::new(span, quote::in_style_of(span.of(self.text), &said, self.dialect)),
                None => {
                    let before = self.text[..finding.span.start()].trim_end_matches(' ');
                    let key = match self.dialect {
                        Dialect::Json => ", \"note\": ",
                        Dialect::Kdl if before.ends_with("mode") => "; note ",
                        Dialect::Kdl => " note=",
                    };
                    Edit::new(Span::at(finding.span.end()), format!("{key}\"By taxi.\""))
                }
            };
            if !note.as_deref().is_some_and(names_a_taxi) && written.is_some() == note.is_some() {
                record.slot_mut(index).put(&said);
                fix.edits.push(edit);
                fix.edits.sort_by_key(|edit| edit.span);
            }
        }
        self.report(finding);
    }

    /// `amt="25 USD"` also says what `cur` is, which the record may or may not say again.
    pub(super) fn settle_currency(&mut self, record: &mut dyn Record) {
        let Some(((finding, currency), index)) = self.priced_in.take().zip(record.shape().index_of(Key::Cur))
        else {
            return;
        };
        let code = Literal::text(currency.as_str());
        let amount =
            finding.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.text.as_str()).collect::<String>();
        let finding = match record.slot(index).view() {
            View::Leaf(given) if given == code => finding,
            _ if record.spans().get(index).is_some() => Diagnostic::new(
                &INVALID_VALUE,
                finding.span,
                format!("this amount is in {currency}, but `cur` says otherwise"),
            )
            .related(record.locate(Key::Cur), "the other currency")
            .help("write the amount as a number, and its currency in `cur`"),
            _ => {
                let key = if self.dialect == Dialect::Json { ", \"cur\": " } else { " cur=" };
                Diagnostic { help: None, ..finding }
                    .replace_with(Slip::Spelling, format!("{amount}{key}\"{currency}\""))
            }
        };
        if record.spans().get(index).is_none() {
            record.slot_mut(index).put(&code);
        }
        self.report(finding);
    }
}
