//! Reading changes to a trip, which are written as its own nodes are.

use jiff::civil::Date;

use super::Reader;
use crate::diagnostic::format_rules::{INVALID_VALUE, MISSING_FIELD, UNKNOWN_FIELD};
use crate::diagnostic::wording::{listed, nearest, shortened};
use crate::diagnostic::{Diagnostic, Error, Span};
use crate::model::record::Record;
use crate::model::{Day, Key, Listing, Route, StatedTime, Stop, TripRequest};
use crate::syntax::{self, Dialect, Node, Value};

/// Each change, and how it is written.
const FORMS: [(&str, &str); 10] = [
    ("stop", "stop ID FIELD=VALUE…"),
    ("route", "route ID FIELD=VALUE…"),
    ("day", "day DATE FIELD=VALUE…"),
    ("request", "request FIELD=VALUE…"),
    ("unset", "unset ID FIELD…"),
    ("put", "put ID [DATE] [arr=TIME] [after=ID or first=#true]"),
    ("drop", "drop ID"),
    ("remove", "remove ID, or remove DATE"),
    ("replace", "replace OLD NEW, or replace OLD alt=\"Name\""),
    ("swap", "swap DATE DATE"),
];

/// One change. A record holds only the fields that were written, and its spans say which those are.
pub enum Instruction {
    Stop(Box<Stop>),
    Route(Box<Route>),
    Day(Day),
    Request(Box<TripRequest>),
    Unset { target: String, fields: Vec<String> },
    Put { id: String, date: Option<Date>, arr: Option<StatedTime>, after: Option<String>, is_first: bool },
    Drop(String),
    Remove(String),
    Replace(String, Replacement),
    Swap(Date, Date),
}

pub enum Replacement {
    Stop(String),
    /// One of the old stop's alternatives, by its name.
    Alt(String),
}

/// Each change with its place. A slip is read as it was meant.
pub fn read_changes(text: &str) -> Result<Vec<(Span, Instruction)>, Error> {
    syntax::check_size(text.len())?;
    let text = &with_ends_of_changes(text);
    let tree = syntax::parse(text, Some(Dialect::Kdl));
    let mut reader = Reader { is_partial: true, ..Reader::new(text, Dialect::Kdl, false) };
    let changes: Vec<_> =
        tree.nodes.iter().filter_map(|node| Some((node.head, reader.instruction(node)?))).collect();
    let findings = tree.findings.diagnostics().chain(reader.findings.diagnostics());
    let mut errors: Vec<Diagnostic> = findings.filter(Diagnostic::blocks_reading).collect();
    if errors.is_empty() && (changes.is_empty() || changes.len() < tree.nodes.len()) {
        errors.push(
            Diagnostic::new(&MISSING_FIELD, Span::at(0), "this holds no change that can be read")
                .help(all_forms()),
        );
    }
    if errors.is_empty() { Ok(changes) } else { Err(Error::new(errors)) }
}

/// In a trip, a text with no quotes may run on past a `;`. Here that always ends a change, so it becomes a line break.
fn with_ends_of_changes(text: &str) -> String {
    let mut ended = text.to_owned();
    for slip in syntax::parse(text, Some(Dialect::Kdl)).findings.iter() {
        if let Some(bare) = text.get(slip.span.range()).filter(|it| !it.contains(['"', '“', '\''])) {
            ended.replace_range(slip.span.range(), &bare.replace(';', "\n"));
        }
    }
    ended
}

fn all_forms() -> String {
    format!("a change begins with {}", listed(FORMS.map(|(name, _)| format!("`{name}`")), "or"))
}

impl Reader<'_> {
    fn instruction(&mut self, node: &Node<'_>) -> Option<Instruction> {
        let Some((name, form)) = FORMS.into_iter().find(|(name, _)| *name == node.name) else {
            let help =
                nearest(&node.name, FORMS.map(|(name, _)| name)).map(|it| format!("did you mean `{it}`?"));
            let message = format!("`{}` is no change", shortened(&node.name));
            self.report(
                Diagnostic::new(&UNKNOWN_FIELD, node.name_span, message).help(help.unwrap_or_else(all_forms)),
            );
            return None;
        };
        let known = self.findings.len();
        let instruction = match name {
            "stop" => self.named_record(node).map(|it| Instruction::Stop(Box::new(it))),
            "route" => self.named_record(node).map(|it| Instruction::Route(Box::new(it))),
            "day" => self.named_record(node).map(Instruction::Day),
            "request" => Some(Instruction::Request(Box::new(self.record_of(node)))),
            _ => self.verb(name, node),
        };
        if instruction.is_none() && !self.findings[known..].iter().any(|it| it.shared.blocks_reading()) {
            let message = format!("this `{name}` is not written as it must be");
            self.report(Diagnostic::new(&INVALID_VALUE, node.head, message).help(format!("write {form}")));
        }
        instruction
    }

    fn record_of<R: Record + Default>(&mut self, node: &Node<'_>) -> R {
        let mut record = R::default();
        self.kdl_record(&mut record, node, None);
        record
    }

    /// `None` without its id or its date.
    fn named_record<R: Record + Default>(&mut self, node: &Node<'_>) -> Option<R> {
        Some(self.record_of::<R>(node)).filter(|record| record.spans().get(0).is_some())
    }

    /// A value, read as that field of a record would be.
    fn value_of<R: Record + Default>(&mut self, key: Key, value: &Value<'_>) -> Option<R> {
        let mut record = R::default();
        let index = record.shape().index_of(key)?;
        self.leaf(&mut record, index, value, value.span);
        (!record.is_unknown(key)).then_some(record)
    }

    fn date(&mut self, value: &Value<'_>) -> Option<Date> {
        self.value_of::<Day>(Key::Date, value).map(|day| day.date)
    }

    fn verb(&mut self, name: &str, node: &Node<'_>) -> Option<Instruction> {
        let takes: &[&str] = match name {
            "put" => &["arr", "after", "first"],
            "replace" => &["alt"],
            _ => &[],
        };
        let properties = || node.entries.iter().filter_map(|it| Some((&*it.key.as_ref()?.0, &it.value)));
        if !node.children.is_empty() || properties().any(|(key, _)| !takes.contains(&key)) {
            return None;
        }
        let property = |wanted: &str| properties().find(|(key, _)| *key == wanted).map(|(_, value)| value);
        let source = self.text;
        // An id may be a number, which KDL does not take for a string.
        let text = |value: &Value<'_>| value.as_text().unwrap_or(value.span.of(source)).to_owned();
        Some(match (name, &node.arguments().collect::<Vec<_>>()[..], property("alt")) {
            ("unset", [target, fields @ ..], _) if !fields.is_empty() => Instruction::Unset {
                target: text(target),
                fields: fields.iter().copied().map(text).collect(),
            },
            ("put", [id, date @ ..], _) if date.len() <= 1 => {
                let date = date.first().map(|date| self.date(date));
                let listing = property("arr").map(|arr| self.value_of::<Listing>(Key::Arr, arr));
                let (date, arr) = (date.flatten(), listing.flatten().and_then(|it| it.arr));
                let after = property("after").map(text);
                let is_first = match property("first").map(text).as_deref() {
                    None | Some("#false" | "false") => false,
                    Some("#true" | "true") if after.is_none() => true,
                    Some(_) => return None,
                };
                Instruction::Put { id: text(id), date, arr, after, is_first }
            }
            ("drop", [id], _) => Instruction::Drop(text(id)),
            ("remove", [target], _) => Instruction::Remove(text(target)),
            ("replace", [old, new], None) => Instruction::Replace(text(old), Replacement::Stop(text(new))),
            ("replace", [old], Some(alt)) => Instruction::Replace(text(old), Replacement::Alt(text(alt))),
            ("swap", [first, second], _) => Instruction::Swap(self.date(first)?, self.date(second)?),
            _ => return None,
        })
    }
}
