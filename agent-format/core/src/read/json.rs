//! Reads JSON nodes into records.

use std::collections::HashSet;

use super::Reader;
use super::fields::Name;
use super::shorthand::Notation;
use crate::diagnostic::format_rules::{
    DUPLICATE_FIELD, INVALID_VALUE, MISSING_FIELD, NONSTANDARD_SPELLING, UNKNOWN_FIELD,
};
use crate::diagnostic::wording::shortened;
use crate::diagnostic::{Diagnostic, Edit, Severity, Slip, Span};
use crate::model::record::{Literal, Record, View};
use crate::model::shape::{Kind, same_word};
use crate::model::{Alt, BOOKINGS_SCHEMA, Flex, ItemKind, Itinerary, Key, PUBLIC_SCHEMA, VERSION};
use crate::syntax::{Dialect, Node, NodeKind, Scalar, Value, quote};

/// The address at which the format's own site names the same schema.
const SITE_SCHEMA: &str = "https://openitinerary.org/schema/v0.2/itinerary.schema.json";

impl Reader<'_> {
    pub(super) fn json_document(&mut self, nodes: &[Node<'_>]) -> Option<Itinerary> {
        let Some((outer, others)) = nodes.split_first() else {
            let finding = Diagnostic::new(&MISSING_FIELD, Span::at(0), "the file holds no itinerary");
            self.report(finding.help("an itinerary is an object with \"name\", \"stops\" and \"days\""));
            return None;
        };
        let root = self.unwrapped(outer);
        if !is_itinerary(root) {
            let finding = Diagnostic::new(&MISSING_FIELD, root.head, "this JSON is not an itinerary");
            let help = "it was taken for Open Itinerary, an object with \"name\", \"stops\" and \"days\"; \
                if the layout is your own, have a model write it down";
            self.report(
                finding.help(crate::diagnostic::Notice::with(help, crate::diagnostic::Remedy::Transcribe)),
            );
            return None;
        }
        for other in others {
            let finding =
                Diagnostic::new(&DUPLICATE_FIELD, other.head, "the file holds a second JSON document");
            self.report(finding.related(root.head, "the first").help("give each itinerary its own file"));
        }
        self.check_version(root);
        let mut itinerary = Itinerary::default();
        self.json_record(&mut itinerary, root, &["$schema", "version"]);
        Some(itinerary)
    }

    /// The itinerary inside `{"itinerary": {…}}`.
    fn unwrapped<'n>(&mut self, outer: &'n Node<'n>) -> &'n Node<'n> {
        let [inner] = &outer.children[..] else { return outer };
        if !same_word(&inner.name, "itinerary") || !is_itinerary(inner) {
            return outer;
        }
        let finding = Diagnostic::new(
            &UNKNOWN_FIELD,
            inner.name_span,
            "in JSON the itinerary's fields stand in the outermost object",
        );
        let edits = [
            Span::new(outer.span.start(), inner.head.start()),
            Span::new(inner.span.end(), outer.span.end()),
        ];
        let title = "remove the object around it";
        self.report(if outer.damaged {
            finding.help(title)
        } else {
            finding.slip(Slip::Bracket, title, edits.map(Edit::delete).to_vec())
        });
        inner
    }

    fn check_version(&mut self, root: &Node<'_>) {
        for (key, known) in
            [("version", &[VERSION][..]), ("$schema", &[PUBLIC_SCHEMA, SITE_SCHEMA, BOOKINGS_SCHEMA])]
        {
            let Some(member) = root.child(key) else { continue };
            let written = member.head.of(self.text);
            let value = member.value();
            if written == VERSION {
                self.report(
                    Diagnostic::new(&NONSTANDARD_SPELLING, member.head, "the version is a string")
                        .replace_with(Slip::Spelling, format!("\"{VERSION}\"")),
                );
            } else if !value.is_some_and(|value| {
                value.scalar == Scalar::Unreadable
                    || value.as_text().is_some_and(|text| known.contains(&text))
            }) {
                let written: String = written.chars().take(200).collect();
                let message = format!(
                    "this document's {key} is {written}, but only Open Itinerary {VERSION} can be read"
                );
                return self.report(
                    Diagnostic::new(&INVALID_VALUE, member.head, message)
                        .help(format!("if it is {VERSION}, write \"{}\"", known[0])),
                );
            }
        }
    }

    /// `handled` are the keys that the caller has read already.
    pub(super) fn json_record(&mut self, record: &mut dyn Record, object: &Node<'_>, handled: &[&str]) {
        let shape = record.shape();
        let identity = if shape.fields[0].required {
            shape.fields.first().and_then(|field| object.child(field.json_name))
        } else {
            None
        };
        record.spans_mut().head = identity.map_or(object.head, |member| member.span);
        let names = std::cell::OnceCell::new();
        let is_sibling = |name: &str| {
            names
                .get_or_init(|| object.children.iter().map(|child| &*child.name).collect::<HashSet<_>>())
                .contains(name)
        };
        let mut handled_spans: Vec<(&str, Span)> = Vec::new();
        for member in object.children.iter().filter(|member| !(member.name.is_empty() && object.damaged)) {
            if let Some(key) = handled.iter().find(|key| same_word(key, &member.name)) {
                self.handled_key(key, member, &mut handled_spans);
            } else if shape == Alt::SHAPE && member.name == "coords" {
                let finding = Diagnostic::new(
                    &UNKNOWN_FIELD,
                    member.name_span,
                    "the `coords` of an alt are dropped: the format has no place for them",
                );
                self.report(
                    finding.severity(Severity::Advice).help("make the alt a stop of its own to keep them"),
                );
            } else if let Some(index) =
                self.field_named(record, Name { text: &member.name, span: member.name_span }, is_sibling)
            {
                self.member(record, index, member);
            } else {
                self.leave_unread(member);
            }
        }
        if object.damaged {
            record.mark_incomplete();
        }
        self.check_source(record, object);
        self.finish(record);
    }

    fn handled_key<'k>(&mut self, key: &'k str, member: &Node<'_>, seen: &mut Vec<(&'k str, Span)>) {
        if let Some((_, first)) = seen.iter().find(|(other, _)| *other == key) {
            let finding = Diagnostic::new(&DUPLICATE_FIELD, member.span, format!("`{key}` is given twice"));
            return self
                .report(finding.related(*first, "first given here").help("keep the one that is right"));
        }
        seen.push((key, member.span));
        if member.name != key {
            let finding = Diagnostic::new(
                &UNKNOWN_FIELD,
                member.name_span,
                format!("`{}` is spelt `{key}`", member.name),
            );
            self.report(finding.replace_with(Slip::Name, format!("\"{key}\"")));
        }
    }

    /// The public schema requires the `source` that KDL may leave out.
    fn check_source(&mut self, record: &dyn Record, object: &Node<'_>) {
        let is_absent =
            |index: usize| record.spans().get(index).is_none() && !record.spans().is_unknown(index);
        let last = object.children.last().filter(|last| last.kind == NodeKind::Scalar);
        if let Some(last) = last
            && record.shape().index_of(Key::Source).is_some_and(is_absent)
        {
            let finding = Diagnostic::new(
                &NONSTANDARD_SPELLING,
                object.head,
                "in JSON, `coords` must say where they came from",
            );
            self.report(finding.slip(
                Slip::Spelling,
                "add \"source\": \"manual\"",
                vec![Edit::insert(last.span.end(), ", \"source\": \"manual\"")],
            ));
        }
    }

    fn member(&mut self, record: &mut dyn Record, index: usize, member: &Node<'_>) {
        let field = &record.shape().fields[index];
        let whole = Span::new(member.head.start(), member.span.end());
        let elements: Option<Vec<&Value<'_>>> = match member.kind {
            NodeKind::Object => None,
            NodeKind::Array => member.children.iter().map(Node::value).collect(),
            _ => member.value().map(|value| vec![value]),
        };
        match (field.kind, member.kind, member.value(), elements) {
            (kind, _, Some(value), _)
                if kind.is_leaf() || matches!(value.scalar, Scalar::Null | Scalar::Unreadable) =>
            {
                self.leaf(record, index, value, member.span);
            }
            (Kind::Texts, NodeKind::Array, _, Some(values)) => {
                self.texts(record, index, &values, whole, false)
            }
            (Kind::Texts, _, Some(value), _) if value.as_text().is_some() => {
                self.texts(record, index, &[value], whole, true);
                let texts = if let View::Texts(texts) = record.slot(index).view() { texts } else { &[] };
                let list: Vec<String> =
                    texts.iter().map(|text| quote::literal(&Literal::text(text), Dialect::Json)).collect();
                let finding = Diagnostic::new(
                    &NONSTANDARD_SPELLING,
                    whole,
                    format!("in JSON, `{}` is a list", field.json_name),
                );
                self.report(finding.replace_with(Slip::Spelling, format!("[{}]", list.join(", "))));
            }
            (Kind::One(_), NodeKind::Object, ..) => {
                self.nested(record, index, whole, |reader, inner| reader.json_record(inner, member, &[]))
            }
            (Kind::One(_), _, _, Some(values)) => self.nested(record, index, whole, |reader, inner| {
                reader.shorthand(inner, &values, whole, Notation::JsonObject);
                reader.finish(inner);
            }),
            (Kind::Many(_) | Kind::Items, NodeKind::Array, ..) => self.list(record, index, member),
            (kind, ..) => {
                let expected = if kind.is_list() {
                    "a list of objects".to_owned()
                } else {
                    super::spelling::expectation(kind)
                };
                let finding = Diagnostic::new(
                    &INVALID_VALUE,
                    member.head,
                    format!("`{}` has the wrong type", field.json_name),
                );
                self.report(finding.help(format!("write {expected}")));
                self.leave_unread(member);
                record.spans_mut().mark_unknown(index);
            }
        }
    }

    fn list(&mut self, record: &mut dyn Record, index: usize, array: &Node<'_>) {
        let field = &record.shape().fields[index];
        if array.damaged {
            record.spans_mut().mark_unknown(index);
        }
        if !array.children.is_empty() && !self.claim(record, index, array.name_span) {
            self.leave_unread(array);
            return;
        }
        for element in &array.children {
            if element.kind != NodeKind::Object {
                if element.value().is_none_or(|value| value.scalar != Scalar::Unreadable) {
                    let message = format!(
                        "`{}` lists objects, not {}",
                        field.json_name,
                        shortened(element.span.of(self.text))
                    );
                    let help = if matches!(field.kind, Kind::Items) {
                        "write {\"type\": \"stop\", \"ref\": \"…\"}"
                    } else {
                        "write its fields between { and }"
                    };
                    self.report(Diagnostic::new(&INVALID_VALUE, element.head, message).help(help));
                }
                self.unreadable_item(record, index, element);
            } else if let Some(inner) = record.slot_mut(index).add_record() {
                self.json_record(inner, element, &[]);
            } else {
                self.json_item(record, index, element);
            }
        }
    }

    fn json_item(&mut self, record: &mut dyn Record, index: usize, object: &Node<'_>) {
        let offered: &[ItemKind] =
            if record.shape() == Flex::SHAPE { &ItemKind::PLAIN } else { &ItemKind::ALL };
        let kind =
            match object.children.iter().find(|member| same_word(&member.name, "type")).and_then(Node::value)
            {
                Some(value) => self.item_kind(value, offered),
                None if object.damaged => None,
                None => {
                    if let Some((kind, value)) = self.untyped_item(object) {
                        return self.respell_item(record, index, object, kind, value);
                    }
                    let finding = Diagnostic::new(&MISSING_FIELD, object.head, "this item has no `type`");
                    self.report(finding.help("add \"type\": \"stop\", \"route\", \"note\" or \"flex\""));
                    None
                }
            };
        match kind {
            Some(kind) => self.add_item(record, index, kind, object, |reader, item| {
                reader.json_record(item, object, &["type"])
            }),
            None => self.unreadable_item(record, index, object),
        }
    }
}

fn is_itinerary(node: &Node<'_>) -> bool {
    let is_telling = |member: &Node<'_>| {
        ["stops", "days", "routes"].iter().any(|key| same_word(key, &member.name))
            || member
                .value()
                .and_then(Value::as_text)
                .is_some_and(|text| member.name == "$schema" && text.contains("itin"))
    };
    node.kind == NodeKind::Object && (node.damaged || node.children.iter().any(is_telling))
}
