//! Matching names to fields: unknown, doubled and missing ones.

use super::Reader;
use crate::diagnostic::format_rules::{
    DUPLICATE_FIELD, INVALID_VALUE, MISSING_FIELD, NOT_PORTABLE, UNKNOWN_FIELD,
};
use crate::diagnostic::wording::{is_zero_width, listed, nearest, quoted, shortened};
use crate::diagnostic::{Diagnostic, Slip, Span};
use crate::model::record::{Literal, Record, View};
use crate::model::shape::{Field, Kind, Place, same_word};
use crate::model::{Day, Duration, Key};
use crate::syntax::{Dialect, quote};

/// Words that probably, but not certainly, stand for a field.
const LIKELY_MEANINGS: &[(&str, &[&str])] = &[
    ("title", &["name", "note"]),
    ("description", &["summary", "goal", "note", "txt"]),
    ("desc", &["summary", "goal", "note", "txt"]),
    ("purpose", &["goal"]),
    ("tip", &["note"]),
    ("tips", &["note"]),
    ("note", &["txt"]),
    ("price", &["cost", "amt"]),
    ("value", &["amt"]),
    ("type", &["cat", "mode"]),
    ("location", &["addr"]),
    ("website", &["url"]),
    ("link", &["url"]),
    ("time", &["arr"]),
    ("start", &["from", "arr"]),
    ("end", &["to", "dep"]),
    ("destination", &["to"]),
    ("transport", &["mode"]),
];

/// A name as it was written.
#[derive(Clone, Copy)]
pub(super) struct Name<'n> {
    pub(super) text: &'n str,
    pub(super) span: Span,
}

/// What a name that is not a field's own turned out to mean.
pub(super) enum Meaning<T> {
    Certain(T),
    Likely(T),
    Unknown,
}

pub(super) fn not_a_field(name: &str, span: Span, owner: &str) -> Diagnostic {
    Diagnostic::new(&UNKNOWN_FIELD, span, format!("`{name}` is not a field of `{owner}`"))
}

impl Reader<'_> {
    pub(super) fn name_of(&self, field: &Field) -> &'static str {
        if self.dialect == Dialect::Json { field.json_name } else { field.name }
    }

    fn written_name(&self, name: &str) -> String {
        if self.dialect == Dialect::Json { quote::quote(name, self.dialect) } else { name.to_owned() }
    }

    /// `text` as it would stand in place of the value at `span`.
    pub(super) fn written_at(&self, span: Span, text: &str) -> String {
        quote::in_style_of(span.of(self.text), &Literal::text(text), self.dialect)
    }

    /// `stop "castle"`, or `the day`.
    pub(super) fn describe(&self, record: &dyn Record) -> String {
        let shape = record.shape();
        match record.slot(0).view() {
            View::Leaf(Literal::Text(first))
                if !first.is_empty()
                    && shape.fields[0].place.is_some()
                    && (record.spans().get(0).is_some() || self.text.is_empty())
                    && !record.spans().is_unknown(0) =>
            {
                format!("{} {}", shape.name, quoted(first))
            }
            _ => format!("this {}", shape.name),
        }
    }

    /// Reports a name that is none of `candidates`, and says which of them it stands for.
    pub(super) fn misnamed<T: Copy>(
        &mut self,
        owner: &str,
        name: Name<'_>,
        candidates: &[(&'static str, &Field, T)],
        is_taken: impl Fn(&str) -> bool,
    ) -> Meaning<T> {
        let finding = not_a_field(&shortened(name.text), name.span, owner);
        let visible = name.text.replace(is_zero_width, "");
        if let Some(&(known, field, meaning)) = candidates
            .iter()
            .find(|(known, field, _)| same_word(known, &visible) || field.answers_to(&visible))
        {
            if !field.kind.is_list() && is_taken(known) {
                self.report(finding.help(format!(
                    "the field is called `{known}`, and is given already; keep one of the two"
                )));
                return Meaning::Unknown;
            }
            self.report(finding.replace_with(Slip::Name, self.written_name(known)));
            return Meaning::Certain(meaning);
        }
        let names = || candidates.iter().map(|(known, ..)| *known);
        let synonyms = LIKELY_MEANINGS
            .iter()
            .find(|(word, _)| same_word(word, name.text))
            .map_or(&[][..], |(_, fields)| fields);
        let likely = synonyms
            .iter()
            .copied()
            .find(|synonym| names().any(|known| known == *synonym) && !is_taken(synonym));
        let likely = likely.or_else(|| if self.may_suggest() { nearest(name.text, names()) } else { None });
        match candidates.iter().find(|(known, ..)| Some(*known) == likely) {
            Some(&(known, field, meaning)) => {
                self.report(
                    finding.help(format!("did you mean `{known}`?")).suggest(self.written_name(known)),
                );
                if !field.kind.is_list() && is_taken(known) {
                    Meaning::Unknown
                } else {
                    Meaning::Likely(meaning)
                }
            }
            None => {
                let plain = candidates.iter().filter(|(_, field, _)| !field.extension);
                self.report(
                    finding.help(self.what_it_takes(owner, plain.map(|(known, ..)| *known).collect())),
                );
                Meaning::Unknown
            }
        }
    }

    fn what_it_takes(&self, owner: &str, mut names: Vec<&str>) -> String {
        if names == ["ref"] {
            return "an item only names a stop or a route; times, notes and costs go where that is defined"
                .to_owned();
        }
        if owner == "day" && self.dialect == Dialect::Kdl && names.contains(&"item") {
            names.push("flex");
        }
        format!("`{owner}` takes {}", listed(names, "and"))
    }

    /// The field that a child node or a JSON key stands for. A likely typo of a list is read as that list, so
    /// that the ids in it are known; one of a single field makes that field unknown.
    pub(super) fn field_named(
        &mut self,
        record: &mut dyn Record,
        name: Name<'_>,
        is_sibling: impl Fn(&str) -> bool,
    ) -> Option<usize> {
        let shape = record.shape();
        if let Some(index) = shape.fields.iter().position(|field| self.name_of(field) == name.text) {
            return Some(index);
        }
        if self.stray_part(record, name) {
            return None;
        }
        let candidates: Vec<_> = shape
            .fields
            .iter()
            .enumerate()
            .map(|(index, field)| (self.name_of(field), field, index))
            .collect();
        let is_given = |known: &str| {
            candidates.iter().any(|&(name, _, index)| name == known && record.spans().get(index).is_some())
        };
        match self.misnamed(shape.name, name, &candidates, |known| is_given(known) || is_sibling(known)) {
            Meaning::Certain(index) => Some(index),
            Meaning::Likely(index) if shape.fields[index].kind.is_list() => Some(index),
            Meaning::Likely(index) => {
                record.spans_mut().mark_unknown(index);
                None
            }
            Meaning::Unknown => None,
        }
    }

    /// Reports `lat` or `min` where it stands by itself, outside its `coord` or `dur`.
    fn stray_part(&mut self, record: &mut dyn Record, name: Name<'_>) -> bool {
        let shape = record.shape();
        let is_own = || shape.fields.iter().any(|field| field.answers_to(name.text));
        let part = if !is_own() {
            shape.spread_fields().find(|(.., part)| part.answers_to(name.text))
        } else {
            None
        };
        let Some((outer, _, part)) = part else { return false };
        let whole = self.name_of(&shape.fields[outer]);
        let written = match self.dialect {
            Dialect::Json => format!("\"{whole}\": {{\"{}\": …}}", part.json_name),
            Dialect::Kdl if part.place == Some(Place::Argument) => format!("{whole} LATITUDE LONGITUDE"),
            Dialect::Kdl => format!("{whole} {}=…", part.name),
        };
        let message = format!("`{}` belongs in `{whole}`, not directly in `{}`", name.text, shape.name);
        self.report(Diagnostic::new(&UNKNOWN_FIELD, name.span, message).help(format!("write {written}")));
        record.spans_mut().mark_unknown(outer);
        true
    }

    /// Notes where a single field is given. False if it has been given before.
    pub(super) fn claim(&mut self, record: &mut dyn Record, index: usize, span: Span) -> bool {
        let field = &record.shape().fields[index];
        let Some(first) = record.spans().get(index) else {
            record.spans_mut().set(index, span);
            self.check_portable(field, span);
            return true;
        };
        let help = match field.key {
            Key::Note if record.shape() == Day::SHAPE && self.dialect == Dialect::Kdl => {
                "a day has one note; write the others as item type=\"note\" txt=\"…\""
            }
            Key::Note | Key::Tags => "join the two",
            _ => "keep the one that is right",
        };
        let message = format!("{} has `{}` twice", self.describe(record), self.name_of(field));
        self.report(
            Diagnostic::new(&DUPLICATE_FIELD, span, message)
                .label("given again")
                .related(first, "first given here")
                .help(help),
        );
        if field.required {
            record.spans_mut().mark_unknown(index);
        } else {
            self.discard(record, index);
        }
        false
    }

    pub(super) fn check_portable(&mut self, field: &Field, span: Span) {
        if self.portable && field.extension {
            let message = format!(
                "`{}` belongs to the bookings extension, which other tools do not read",
                self.name_of(field)
            );
            self.report(
                Diagnostic::new(&NOT_PORTABLE, span, message)
                    .help("`oitin convert --portable` writes a copy without it"),
            );
        }
    }

    pub(super) fn discard(&self, record: &mut dyn Record, index: usize) {
        record.slot_mut(index).clear();
        record.spans_mut().mark_unknown(index);
    }

    /// Reads a field that holds one record. If any of that has an error, all of it counts as unknown.
    pub(super) fn nested(
        &mut self,
        record: &mut dyn Record,
        index: usize,
        span: Span,
        read: impl FnOnce(&mut Self, &mut dyn Record),
    ) {
        if !self.claim(record, index, span) {
            return;
        }
        let Some(inner) = record.slot_mut(index).add_record() else { return };
        inner.spans_mut().head = span;
        read(self, inner);
        if inner.spans().has_unknown() {
            self.discard(record, index);
        }
    }

    /// The checks that need all of a record's fields.
    pub(super) fn finish(&mut self, record: &mut dyn Record) {
        self.settle_currency(record);
        self.settle_taxi(record);
        let shape = record.shape();
        let is_whole = !self.is_partial;
        for (index, field) in shape.fields.iter().enumerate().filter(|(_, field)| field.required && is_whole)
        {
            if record.spans().get(index).is_none() && !record.spans().is_unknown(index) {
                let message = format!("{} has no `{}`", self.describe(record), self.name_of(field));
                let help = self.how_to_add(record, field);
                self.report(Diagnostic::new(&MISSING_FIELD, record.spans().head, message).help(help));
                record.spans_mut().mark_unknown(index);
            }
        }
        self.check_continuations(record);
        if !self.check_range(record) {
            record.spans_mut().mark_unknown(0);
        }
    }

    /// Reports `more_bookings` with no `booking`, which KDL could not write.
    pub(super) fn check_continuations(&mut self, record: &dyn Record) {
        let shape = record.shape();
        let Some(more) = shape.index_of(Key::MoreBookings) else { return };
        let is_absent = |index: usize| matches!(record.slot(index).view(), View::Absent);
        if !is_absent(more) && is_absent(more - 1) && !record.is_unknown(Key::Booking) {
            let message = format!("{} has `more_bookings` and no `booking`", self.describe(record));
            let finding = Diagnostic::new(&MISSING_FIELD, record.locate(Key::MoreBookings), message);
            self.report(finding.help("make the first of them its `booking`"));
        }
    }

    /// False for a duration whose `min` is more than its `max`.
    pub(super) fn check_range(&mut self, record: &dyn Record) -> bool {
        if record.shape() == Duration::SHAPE
            && let View::Leaf(Literal::Number(min)) = record.slot(0).view()
            && let View::Leaf(Literal::Number(max)) = record.slot(1).view()
            && min > max
        {
            let message = format!("`min` is {min} hours, more than the `max` of {max}");
            self.report(
                Diagnostic::new(&INVALID_VALUE, record.locate(Key::Min), message)
                    .related(record.locate(Key::Max), "the longest")
                    .help("swap them, or correct the one that is wrong"),
            );
            return false;
        }
        true
    }

    fn how_to_add(&self, record: &dyn Record, field: &Field) -> String {
        let name = self.name_of(field);
        let example = match field.kind {
            Kind::Many(_) | Kind::Items => return format!("add at least one {}", field.name),
            Kind::Date => "\"YYYY-MM-DD\"",
            kind if kind.bounds().is_some() => "…",
            _ => "\"…\"",
        };
        let written = match record.shape().place_of(field) {
            _ if self.dialect == Dialect::Json => format!("\"{name}\": {example}"),
            Place::Argument => format!("it after `{}`", record.shape().name),
            Place::Property => format!("{name}={example}"),
            Place::Child => format!("{name} {example}"),
        };
        match field.kind {
            Kind::Choice(choices) => format!("add {written}, one of {}", listed(choices.names(), "or")),
            _ => format!("add {written}: {}", field.doc.trim().trim_end_matches('.').to_lowercase()),
        }
    }
}
