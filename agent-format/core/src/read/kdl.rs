//! Reads KDL nodes into records. Standard and dense KDL differ only in where a field stands, so one reader
//! takes a field as an argument, a property or a child.

use std::collections::HashSet;

use jiff::civil::Date;

use super::Reader;
use super::fields::{Meaning, Name};
use super::shorthand::Notation;
use crate::diagnostic::format_rules::{DUPLICATE_FIELD, MISSING_FIELD, NOT_PORTABLE, UNKNOWN_FIELD};
use crate::diagnostic::wording::{nearest, shortened};
use crate::diagnostic::{Diagnostic, Edit, Slip, Span};
use crate::model::record::Record;
use crate::model::shape::{Field, Form, Kind, Place, same_word};
use crate::model::vocabulary::belongs_in;
use crate::model::{Day, Itinerary};
use crate::syntax::{Node, NodeEntry, NodeKind, Scalar, Value};

/// A property's field: one of the record's own, or one of a record that is spread over it.
#[derive(Clone, Copy)]
enum PropertyField {
    Own(usize),
    Spread(usize, usize),
}

impl Reader<'_> {
    pub(super) fn kdl_document(&mut self, nodes: &[Node<'_>]) -> Option<Itinerary> {
        let is_root = |node: &&Node<'_>| same_word(&node.name, "itinerary");
        let is_misspelt_root = |node: &&Node<'_>| {
            node.kind == NodeKind::Block && nearest(&node.name, ["itinerary", "trip"]).is_some()
        };
        let Some(root) = nodes.iter().find(is_root).or_else(|| nodes.iter().find(is_misspelt_root)) else {
            let (span, message) =
                nodes.first().map_or((Span::at(0), "the file holds no itinerary"), |node| {
                    (node.name_span, "this is not an itinerary")
                });
            self.report(
                Diagnostic::new(&MISSING_FIELD, span, message)
                    .help("a file holds one block, itinerary \"Name\" { … }"),
            );
            return None;
        };
        if root.name != "itinerary" {
            let finding = Diagnostic::new(
                &UNKNOWN_FIELD,
                root.name_span,
                format!("the outermost node is `itinerary`, not `{}`", shortened(&root.name)),
            );
            self.report(if is_root(&root) {
                finding.replace_with(Slip::Name, "itinerary")
            } else {
                finding.help("did you mean `itinerary`?").suggest("itinerary")
            });
        }
        let mut itinerary = Itinerary::default();
        for node in nodes.iter().filter(|node| !std::ptr::eq(*node, root) && !node.name.is_empty()) {
            let finding = if is_root(&node) {
                let finding =
                    Diagnostic::new(&DUPLICATE_FIELD, node.head, "the file holds a second itinerary");
                finding.related(root.head, "the first").help("give each its own file")
            } else {
                self.leave_unread(node);
                if belongs_in(Itinerary::SHAPE, &node.name) {
                    itinerary.mark_incomplete();
                }
                let message = format!("`{}` stands outside the itinerary", shortened(&node.name));
                Diagnostic::new(&UNKNOWN_FIELD, node.name_span, message)
                    .help("move it inside the itinerary's braces, or remove it")
            };
            self.report(finding);
        }
        self.kdl_record(&mut itinerary, root, None);
        Some(itinerary)
    }

    /// `handled` is an entry that the caller has read already.
    pub(super) fn kdl_record(&mut self, record: &mut dyn Record, node: &Node<'_>, handled: Option<Span>) {
        let shape = record.shape();
        let is_block = shape.form == Form::Block;
        let first_value = node.entries.first().map_or(node.name_span, NodeEntry::span);
        record.spans_mut().head = if is_block { node.name_span.to(first_value) } else { node.head };
        let entries = || node.entries.iter().filter(|entry| Some(entry.span()) != handled);
        let arguments: Vec<&Value<'_>> =
            entries().filter(|entry| entry.key.is_none()).map(|entry| &entry.value).collect();
        let is_shorthand = shape.form == Form::Spread
            && (shape.place_of(&shape.fields[0]) != Place::Argument
                || matches!(arguments[..], [only] if only.as_text().is_some()));

        let mut dense = if is_shorthand { None } else { self.arguments(record, node, &arguments) };
        dense = dense.or(self.properties(record, node, entries()));
        if let (true, Some(first), Some(last)) = (is_shorthand, arguments.first(), arguments.last()) {
            self.shorthand(record, &arguments, first.span.to(last.span), Notation::Entries);
        }
        if is_block {
            let names = std::cell::OnceCell::new();
            let is_sibling = |name: &str| {
                names
                    .get_or_init(|| node.children.iter().map(|child| &*child.name).collect::<HashSet<_>>())
                    .contains(name)
            };
            for child in &node.children {
                dense = dense.or(self.child(record, child, &is_sibling));
            }
        } else if !node.children.is_empty() {
            self.children_for_properties(record, node);
        }
        if node.damaged {
            record.mark_incomplete();
        }
        if let Some(span) = dense
            && self.portable
        {
            let finding = Diagnostic::new(
                &NOT_PORTABLE,
                span,
                format!("`{}` is in the dense style, which other tools do not read", node.name),
            );
            self.report(finding.help("`oitin convert --to kdl` writes the standard style"));
        }
        self.finish(record);
    }

    /// Reads the arguments. Returns the first that standard KDL would not write as one.
    fn arguments(
        &mut self,
        record: &mut dyn Record,
        node: &Node<'_>,
        arguments: &[&Value<'_>],
    ) -> Option<Span> {
        let shape = record.shape();
        let is_title = |value: &&Value<'_>| value.as_text().is_none_or(|text| text.parse::<Date>().is_err());
        if shape == Day::SHAPE && node.has_property("date") && arguments.iter().all(is_title) {
            self.extra_values(node, arguments, "a day has no number or title; put one in its `note`");
            return None;
        }
        let positional = || shape.fields.iter().enumerate().filter(|(_, field)| field.is_positional());
        let mut dense = None;
        for ((index, field), value) in positional().zip(arguments) {
            if value.scalar == Scalar::Unreadable {
                // It may be a stray mark, so the field is not given twice if it follows.
                record.spans_mut().mark_unknown(index);
                continue;
            }
            self.leaf(record, index, value, value.span);
            dense = dense.or((shape.place_of(field) != Place::Argument).then_some(value.span));
        }
        if let Some(extra) = arguments.get(positional().count()..).filter(|extra| !extra.is_empty()) {
            let names: Vec<&str> = positional().map(|(_, field)| field.name).collect();
            let takes = if names.is_empty() {
                "no value of its own".to_owned()
            } else {
                format!("only {}", names.join(", "))
            };
            self.extra_values(
                node,
                extra,
                &format!("`{}` takes {takes}; anything else is written name=value", shape.name),
            );
        }
        dense
    }

    /// After a broken value they may be its remains, and are not reported.
    fn extra_values(&mut self, node: &Node<'_>, extra: &[&Value<'_>], help: &str) {
        if let Some(span) = extra.iter().map(|value| value.span).reduce(Span::to)
            && !node.damaged
        {
            let message = format!("`{}` has no place for {}", node.name, shortened(span.of(self.text)));
            self.report(Diagnostic::new(&UNKNOWN_FIELD, span, message).help(help));
        }
    }

    /// Reads the properties. Returns the first that standard KDL would not write as one.
    fn properties<'n>(
        &mut self,
        record: &mut dyn Record,
        node: &Node<'_>,
        entries: impl Iterator<Item = &'n NodeEntry<'n>>,
    ) -> Option<Span> {
        let shape = record.shape();
        let mut dense = None;
        let mut spread: Vec<(usize, usize, &NodeEntry<'_>)> = Vec::new();
        for entry in entries {
            let Some((key, span)) = &entry.key else { continue };
            let Some(target) =
                self.property_target(record, node, Name { text: key, span: *span }, &entry.value)
            else {
                continue;
            };
            let (PropertyField::Own(index) | PropertyField::Spread(index, _)) = target;
            let field = &shape.fields[index];
            dense = dense.or((shape.place_of(field) != Place::Property).then_some(entry.span()));
            match (target, field.kind) {
                (PropertyField::Spread(outer, inner), _) => spread.push((outer, inner, entry)),
                (_, Kind::Texts) => self.texts(record, index, &[&entry.value], entry.value.span, true),
                (_, Kind::One(_)) => self.nested(record, index, entry.span(), |reader, inner| {
                    reader.shorthand(inner, &[&entry.value], entry.span(), Notation::Spread);
                    reader.finish(inner);
                }),
                _ => self.leaf(record, index, &entry.value, entry.span()),
            }
        }
        while let Some(&(outer, _, first)) = spread.first() {
            let parts: Vec<_> = spread.extract_if(.., |(index, ..)| *index == outer).collect();
            let span = parts.iter().fold(first.span(), |span, (.., entry)| span.to(entry.span()));
            let is_incomplete = node.damaged || record.spans().is_unknown(outer);
            self.nested(record, outer, span, |reader, inner| {
                parts
                    .iter()
                    .for_each(|&(_, index, entry)| reader.leaf(inner, index, &entry.value, entry.span()));
                if is_incomplete {
                    inner.mark_incomplete();
                }
                reader.finish(inner);
            });
        }
        dense
    }

    fn property_target(
        &mut self,
        record: &mut dyn Record,
        node: &Node<'_>,
        name: Name<'_>,
        value: &Value<'_>,
    ) -> Option<PropertyField> {
        let shape = record.shape();
        let is_property = |field: &Field| match field.kind {
            Kind::One(inner) => inner.form == Form::Spread,
            kind => !kind.is_list(),
        };
        let spread = shape
            .spread_fields()
            .map(|(outer, inner, field)| (field.spread_name, field, PropertyField::Spread(outer, inner)));
        let own = shape
            .fields
            .iter()
            .enumerate()
            .filter(|(_, field)| is_property(field))
            .map(|(index, field)| (field.name, field, PropertyField::Own(index)));
        let mut candidates = spread.chain(own);
        if let Some((.., target)) = candidates.clone().find(|(known, ..)| *known == name.text) {
            return Some(target);
        }
        if let Some(index) = shape.index_named(name.text) {
            let finding =
                Diagnostic::new(&UNKNOWN_FIELD, name.span, format!("`{}` cannot be a property", name.text));
            self.report(finding.help(format!("write it as a node inside the braces of `{}`", shape.name)));
            record.spans_mut().mark_unknown(index);
            return None;
        }
        let is_taken = |known: &str| {
            node.has_property(known)
                || shape.index_named(known).is_some_and(|index| record.spans().get(index).is_some())
        };
        match self.misnamed(&node.name, name, &candidates.by_ref().collect::<Vec<_>>(), is_taken) {
            Meaning::Certain(target) => return Some(target),
            Meaning::Likely(PropertyField::Own(index) | PropertyField::Spread(index, _)) => {
                record.spans_mut().mark_unknown(index)
            }
            Meaning::Unknown => {}
        }
        self.unread.extend(value.as_text().map(str::to_owned));
        None
    }

    /// Reads a child node. Returns its place if standard KDL would not write that field as a child.
    fn child(
        &mut self,
        record: &mut dyn Record,
        node: &Node<'_>,
        is_sibling: &dyn Fn(&str) -> bool,
    ) -> Option<Span> {
        let shape = record.shape();
        // A broken string may have swallowed the fields after it on its line.
        if node.damaged && (node.name.is_empty() || node.span.of(self.text).contains(';')) {
            record.mark_incomplete();
        }
        if (node.damaged && node.name.is_empty())
            || self.list_wrapper(record, node)
            || self.item_node(record, node)
        {
            return None;
        }
        let Some(index) =
            self.field_named(record, Name { text: &node.name, span: node.name_span }, is_sibling)
        else {
            self.leave_unread(node);
            return None;
        };
        let is_given = record.spans().get(index).is_some();
        let index = shape.continuation(index).filter(|_| is_given).unwrap_or(index);
        let field = &shape.fields[index];
        match field.kind {
            Kind::Items => self.standard_item(record, index, node),
            Kind::Many(_) => {
                self.list_entry(record, index, node.name_span);
                if let Some(inner) = record.slot_mut(index).add_record() {
                    self.kdl_record(inner, node, None);
                }
            }
            Kind::One(_) => {
                self.nested(record, index, node.head, |reader, inner| reader.kdl_record(inner, node, None))
            }
            _ => self.value_node(record, index, node),
        }
        (shape.place_of(field) != Place::Child).then_some(node.head)
    }

    /// Notes that a list has an entry, so that it does not count as missing.
    pub(super) fn list_entry(&mut self, record: &mut dyn Record, index: usize, span: Span) {
        self.check_portable(&record.shape().fields[index], span);
        if record.spans().get(index).is_none() {
            record.spans_mut().set(index, span);
        }
    }

    /// `stops { stop … }`, after the fashion of JSON.
    fn list_wrapper(&mut self, record: &mut dyn Record, node: &Node<'_>) -> bool {
        let wraps =
            |field: &&Field| field.kind.is_list() && field.name != node.name && field.answers_to(&node.name);
        if !node.entries.is_empty() || node.kind != NodeKind::Block {
            return false;
        }
        let Some(field) = record.shape().fields.iter().find(wraps) else {
            return false;
        };
        if matches!(field.kind, Kind::Many(inner) if node.children.iter().any(|child| belongs_in(inner, &child.name)))
        {
            return false;
        }
        let finding = Diagnostic::new(
            &UNKNOWN_FIELD,
            node.name_span,
            format!("KDL needs no `{}` block around its entries", node.name),
        );
        let opening = self.text[node.head.end()..]
            .trim_start_matches(' ')
            .strip_prefix('{')
            .map(|rest| self.text.len() - rest.len());
        let closing = Span::new(node.span.end() - 1, node.span.end());
        self.report(match opening {
            Some(end) if closing.of(self.text) == "}" && !node.damaged => {
                let edits = [Span::new(node.span.start(), end), closing]
                    .map(|span| Edit::delete(crate::syntax::with_own_line(self.text, span)));
                finding.slip(Slip::Bracket, "remove the block, and keep what is in it", edits.to_vec())
            }
            _ => finding.help("remove the block, and keep what is in it"),
        });
        node.children.iter().for_each(|child| _ = self.child(record, child, &|_| false));
        true
    }

    /// A node that gives one field its value or values.
    fn value_node(&mut self, record: &mut dyn Record, index: usize, node: &Node<'_>) {
        let field = &record.shape().fields[index];
        let arguments: Vec<&Value<'_>> = node.arguments().collect();
        let property = node.entries.iter().find(|entry| entry.key.is_some()).map(NodeEntry::span);
        if let Some(span) = property.or(node.children.first().map(|child| child.head)) {
            let message = format!("`{}` has no place for {}", field.name, shortened(span.of(self.text)));
            self.report(Diagnostic::new(&UNKNOWN_FIELD, span, message).help(format!(
                "write the value straight after `{}`, and each other field on its own line",
                field.name
            )));
            self.leave_unread(node);
            record.mark_incomplete();
        } else if arguments.is_empty() && !node.damaged {
            let finding =
                Diagnostic::new(&MISSING_FIELD, node.name_span, format!("`{}` has no value", field.name));
            self.report(finding.help(format!(
                "write {} after it, on the same line",
                super::spelling::expectation(field.kind)
            )));
        }
        match (field.kind, &arguments[..]) {
            (_, []) => record.spans_mut().mark_unknown(index),
            (Kind::Texts, [first, ..]) => {
                self.texts(record, index, &arguments, first.span.to(Span::at(node.head.end())), true)
            }
            (_, [value, extra @ ..]) => {
                self.leaf(record, index, value, node.span);
                self.extra_values(
                    node,
                    extra,
                    &format!("`{}` takes one value; put all of a text in one pair of quotes", field.name),
                );
            }
        }
    }

    /// `dur { min 1; max 2 }`.
    fn children_for_properties(&mut self, record: &mut dyn Record, node: &Node<'_>) {
        let shape = record.shape();
        let block = Span::new(node.head.end(), node.span.end());
        let fields = node.children.iter().map(|child| match &*child.entries {
            [entry] if entry.key.is_none() && child.children.is_empty() && !child.damaged => shape
                .fields
                .iter()
                .position(|field| field.answers_to(&child.name))
                .map(|index| (index, child, &entry.value)),
            _ => None,
        });
        let finding = Diagnostic::new(
            &UNKNOWN_FIELD,
            node.children[0].name_span,
            format!("`{}` takes properties, not a block", node.name),
        );
        let fields: Option<Vec<_>> = if node.damaged { None } else { fields.collect() };
        let Some(fields) = fields else {
            self.report(
                finding.help(format!("write its fields as name=value, on the line of `{}`", node.name)),
            );
            self.leave_unread(node);
            return record.mark_incomplete();
        };
        let mut properties = String::new();
        for (index, child, value) in fields {
            properties += &format!(" {}={}", shape.fields[index].name, value.span.of(self.text));
            self.leaf(record, index, value, child.span);
        }
        self.report(finding.slip(
            Slip::Bracket,
            format!("write {}{}", node.name, shortened(&properties)),
            vec![Edit::new(block, properties)],
        ));
    }
}
