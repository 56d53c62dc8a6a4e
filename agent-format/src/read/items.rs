//! The items of a day and the options of a flex block.

use super::Reader;
use crate::diagnostic::format_rules::{INVALID_VALUE, MISSING_FIELD, NONSTANDARD_SPELLING, UNKNOWN_FIELD};
use crate::diagnostic::wording::{listed, nearest, quoted, shortened};
use crate::diagnostic::{Diagnostic, Edit, Span};
use crate::model::record::{Literal, Record};
use crate::model::shape::{Kind, same_word};
use crate::model::{Item, ItemKind};
use crate::syntax::{Node, Scalar, Value, quote};

impl Reader<'_> {
    /// Reads `stop id`, `route id`, `txt "…"` or `flex`. False if `node` is none of those, or is out of place.
    pub(super) fn item_node(&mut self, record: &mut dyn Record, node: &Node<'_>) -> bool {
        let shape = record.shape();
        let Some(index) = shape.fields.iter().position(|field| matches!(field.kind, Kind::Items)) else {
            return false;
        };
        let list = shape.fields[index].name;
        if node.name != list && matches!(&*node.name, "item" | "option") {
            let message = format!("`{}` lists `{list}` nodes, not `{}`", shape.name, node.name);
            self.report(Diagnostic::new(&UNKNOWN_FIELD, node.name_span, message).replace_with(list));
            self.standard_item(record, index, node);
            return true;
        }
        let Some(kind) = ItemKind::ALL.into_iter().find(|kind| same_word(kind.dense_name(), &node.name))
        else {
            return false;
        };
        if node.name != kind.dense_name() {
            let message = format!("`{}` is not a field of `{}`", node.name, shape.name);
            self.report(
                Diagnostic::new(&UNKNOWN_FIELD, node.name_span, message).replace_with(kind.dense_name()),
            );
        }
        if matches!(kind, ItemKind::Stop | ItemKind::Route)
            && (node.arguments().count() > 2 || !node.children.is_empty())
        {
            let finding = Diagnostic::new(
                &UNKNOWN_FIELD,
                node.name_span,
                format!("a {} cannot be defined inside `{}`", kind.name(), shape.name),
            );
            self.report(finding.help("define it directly in the itinerary, and list it here by its id"));
            self.unreadable_item(record, index, node);
        } else {
            self.add_item(record, index, kind, node, |reader, item| reader.kdl_record(item, node, None));
        }
        true
    }

    /// Reads `item type=…` or `option type=…`.
    pub(super) fn standard_item(&mut self, record: &mut dyn Record, index: usize, node: &Node<'_>) {
        let typed = node.entries.iter().find_map(|entry| {
            entry.key.as_ref().filter(|(key, _)| same_word(key, "type")).map(|key| (key, entry))
        });
        let Some(((key, key_span), entry)) = typed else {
            if !node.damaged {
                let finding =
                    Diagnostic::new(&MISSING_FIELD, node.head, format!("this {} has no `type`", node.name));
                self.report(finding.help(
                    "write type=\"stop\" ref=\"…\", type=\"route\" ref=\"…\" or type=\"note\" txt=\"…\"",
                ));
            }
            return self.unreadable_item(record, index, node);
        };
        if key != "type" {
            self.report(
                Diagnostic::new(
                    &UNKNOWN_FIELD,
                    *key_span,
                    format!("`{key}` is not a field of `{}`", node.name),
                )
                .replace_with("type"),
            );
        }
        let Some(kind) = self.item_kind(&entry.value, &ItemKind::ALL[..3]) else {
            return self.unreadable_item(record, index, node);
        };
        if kind == ItemKind::Flex {
            let finding =
                Diagnostic::new(&INVALID_VALUE, entry.value.span, "in KDL a flex block is a node of its own");
            self.report(finding.fix(
                "write flex",
                vec![
                    Edit::new(node.name_span, "flex"),
                    Edit::delete(with_space_before(self.text, entry.span())),
                ],
            ));
        }
        self.add_item(record, index, kind, node, |reader, item| {
            reader.kdl_record(item, node, Some(entry.span()))
        });
    }

    /// The kind that a `type` names. `offered` are those that the message lists.
    pub(super) fn item_kind(&mut self, value: &Value<'_>, offered: &[ItemKind]) -> Option<ItemKind> {
        let (text, written) = (value.as_text().unwrap_or_default(), value.span.of(self.text));
        let kind = ItemKind::ALL.into_iter().find(|kind| same_word(kind.name(), text));
        let names = || offered.iter().map(|kind| kind.name());
        match kind {
            Some(kind) if kind.name() != text => {
                let finding = Diagnostic::new(
                    &NONSTANDARD_SPELLING,
                    value.span,
                    format!("{written} is not the standard spelling for `type`"),
                );
                self.report(finding.replace_with(quote::in_style_of(
                    written,
                    &Literal::text(kind.name()),
                    self.dialect,
                )));
            }
            None if value.scalar != Scalar::Unreadable => {
                let guess = nearest(text, names())
                    .map(|name| format!("did you mean {}? ", quoted(name)))
                    .unwrap_or_default();
                let finding = Diagnostic::new(
                    &INVALID_VALUE,
                    value.span,
                    format!("invalid `type`: {} is not a kind of item", shortened(written)),
                );
                self.report(finding.help(format!("{guess}write one of {}", listed(names(), "or"))));
            }
            _ => {}
        }
        kind
    }

    pub(super) fn add_item(
        &mut self,
        record: &mut dyn Record,
        index: usize,
        kind: ItemKind,
        node: &Node<'_>,
        read: impl FnOnce(&mut Self, &mut dyn Record),
    ) {
        if kind == ItemKind::Flex && record.shape().name == "flex" {
            let finding = Diagnostic::new(&UNKNOWN_FIELD, node.head, "a flex block cannot hold another");
            self.report(finding.help("list its options in the outer block, or put it after that block"));
            return self.unreadable_item(record, index, node);
        }
        let mut item = kind.blank();
        read(self, item.record_mut());
        self.list_entry(record, index, node.head);
        record.slot_mut(index).add_item(item);
    }

    /// Keeps the place of an item that could not be read, so that its neighbours do not seem to be adjacent.
    pub(super) fn unreadable_item(&mut self, record: &mut dyn Record, index: usize, node: &Node<'_>) {
        self.leave_unread(node);
        self.list_entry(record, index, node.head);
        record.spans_mut().mark_unknown(index);
        record.slot_mut(index).add_item(Item::stop(Default::default()));
    }
}

fn with_space_before(text: &str, span: Span) -> Span {
    Span::new(text[..span.start()].trim_end_matches(' ').len(), span.end())
}
