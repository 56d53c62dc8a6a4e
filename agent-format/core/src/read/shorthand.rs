//! A duration, cost or position written as bare values: `dur "90m"`, `cost 25 "USD"`, `"coords": [38.7, -9.1]`.

use super::{Reader, spelling};
use crate::diagnostic::format_rules::{INVALID_VALUE, NONSTANDARD_SPELLING};
use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Slip, Span};
use crate::model::record::{Literal, Record, View};
use crate::model::shape::{Field, Place, Shape};
use crate::model::{Budget, Coord, Cost, Currency, Duration, NightLimit};
use crate::syntax::{Scalar, Value, quote};

/// How the fields must be written in place of the values.
#[derive(Clone, Copy)]
pub(super) enum Notation {
    /// As the entries of the record's own node.
    Entries,
    /// As properties of the parent node.
    Spread,
    JsonObject,
}

impl Reader<'_> {
    /// Fills `record` from `values`, and reports that `span` is to be respelt.
    pub(super) fn shorthand(
        &mut self,
        record: &mut dyn Record,
        values: &[&Value<'_>],
        span: Span,
        notation: Notation,
    ) {
        let shape = record.shape();
        if values.iter().any(|value| value.scalar == Scalar::Unreadable) {
            return record.mark_incomplete();
        }
        // A number counts as it was written, since the zeros of `50.000 VND` may not be decimals.
        let words = values.iter().map(|value| match (&value.scalar, value.span.of(self.text)) {
            (Scalar::Literal(Literal::Number(_)), written) if spelling::ambiguity(written).is_some() => {
                written.to_owned()
            }
            (Scalar::Literal(literal), _) => literal.to_string(),
            (_, written) => written.to_owned(),
        });
        let text = words.collect::<Vec<_>>().join(" ");
        let literals = expand(shape, &text).unwrap_or_default();
        let is_free = |index: usize| record.spans().get(index).is_none();
        let fits = !literals.is_empty() && literals.iter().all(|(index, _)| is_free(*index));
        let shown = shortened(span.of(self.text));
        if !fits || !literals.iter().all(|(index, literal)| record.slot_mut(*index).put(literal)) {
            let example = example(shape).and_then(|text| expand(shape, text)).unwrap_or_default();
            let help = match example.is_empty() {
                true => format!(
                    "write its fields by name: {}",
                    shape.fields.iter().map(|field| field.name).collect::<Vec<_>>().join(", ")
                ),
                false => format!("write it like {}", self.spell(record, &example, notation)),
            };
            let (why, help) = spelling::ambiguity(&text)
                .unwrap_or((format!("has no one clear reading as `{}`", shape.name), help));
            self.report(Diagnostic::new(&INVALID_VALUE, span, format!("{shown} {why}")).help(help));
            return (0..shape.fields.len()).for_each(|index| record.spans_mut().mark_unknown(index));
        }
        literals.iter().for_each(|(index, _)| record.spans_mut().set(*index, span));
        let finding = Diagnostic::new(
            &NONSTANDARD_SPELLING,
            span,
            format!("{shown} is not the standard spelling for `{}`", shape.name),
        );
        self.report(finding.replace_with(Slip::Spelling, self.spell(record, &literals, notation)));
    }

    fn spell(&self, record: &dyn Record, literals: &[(usize, Literal<'_>)], notation: Notation) -> String {
        let shape = record.shape();
        let one = |(field, literal): (&Field, &Literal<'_>)| {
            let value = quote::literal(literal, self.dialect);
            match notation {
                Notation::Entries if shape.place_of(field) == Place::Argument => value,
                Notation::Entries => format!("{}={value}", field.name),
                Notation::Spread => format!("{}={value}", field.spread_name),
                Notation::JsonObject => format!("\"{}\": {value}", field.json_name),
            }
        };
        let mut parts: Vec<String> =
            literals.iter().map(|(index, literal)| one((&shape.fields[*index], literal))).collect();
        if !matches!(notation, Notation::JsonObject) {
            return parts.join(" ");
        }
        for (index, field) in shape.fields.iter().enumerate().filter(|(_, field)| field.default.is_some()) {
            if let View::Leaf(default) = record.slot(index).view() {
                parts.push(one((field, &default)));
            }
        }
        format!("{{{}}}", parts.join(", "))
    }
}

/// A shorthand to show in the help, for the records that have one.
fn example(shape: &Shape) -> Option<&'static str> {
    let examples = [
        (Duration::SHAPE, "1.5 2"),
        (Coord::SHAPE, "38.7, -9.1"),
        (Cost::SHAPE, "25 USD"),
        (Budget::SHAPE, "900 USD"),
    ];
    examples.into_iter().find(|(known, _)| *known == shape).map(|(_, text)| text)
}

/// The fields that the text gives, each by its index.
fn expand(shape: &Shape, text: &str) -> Option<Vec<(usize, Literal<'static>)>> {
    let pair = |(first, second)| [Some(Literal::Number(first)), Some(Literal::Number(second))];
    let code = |currency: Currency| Literal::text(currency.as_str());
    let fields = if shape == Duration::SHAPE {
        pair(spelling::hours_range(text)?)
    } else if shape == Coord::SHAPE {
        pair(spelling::position(text)?)
    } else if shape == Cost::SHAPE || shape == Budget::SHAPE || shape == NightLimit::SHAPE {
        match spelling::price(text) {
            Some((amount, currency)) => [Some(Literal::Number(amount)), currency.map(code)],
            None => [None, Some(code(text.parse().ok()?))],
        }
    } else {
        return None;
    };
    Some(fields.into_iter().enumerate().filter_map(|(index, literal)| Some((index, literal?))).collect())
}
