//! The items of a day and the options of a flex block.

use super::Reader;
use super::fields::not_a_field;
use crate::diagnostic::format_rules::{INVALID_VALUE, MISSING_FIELD, NONSTANDARD_SPELLING, UNKNOWN_FIELD};
use crate::diagnostic::wording::{listed, nearest, quoted, shortened};
use crate::diagnostic::{Diagnostic, Edit, Slip, Span};
use crate::model::record::Record;
use crate::model::shape::{Kind, same_word};
use crate::model::{Flex, Item, ItemKind};
use crate::syntax::{Dialect, Node, NodeEntry, Scalar, Value, quote};

impl Reader<'_> {
    /// Reads `stop id`, `route id`, `txt "…"` or `flex`. False if `node` is none of those, or is out of place.
    pub(super) fn item_node(&mut self, record: &mut dyn Record, node: &Node<'_>) -> bool {
        let shape = record.shape();
        let Some(index) = shape.fields.iter().position(|field| matches!(field.kind, Kind::Items)) else {
            return false;
        };
        let list = shape.fields[index].name;
        if node.name == list {
            return false;
        }
        if matches!(&*node.name, "item" | "option") {
            let message = format!("`{}` lists `{list}` nodes, not `{}`", shape.name, node.name);
            self.report(
                Diagnostic::new(&UNKNOWN_FIELD, node.name_span, message).replace_with(Slip::Name, list),
            );
            self.standard_item(record, index, node);
            return true;
        }
        let Some(kind) = ItemKind::ALL.into_iter().find(|kind| same_word(kind.dense_name(), &node.name))
        else {
            return self.misspelt_item(record, index, node);
        };
        if node.name != kind.dense_name() {
            self.report(
                not_a_field(&node.name, node.name_span, shape.name)
                    .replace_with(Slip::Name, kind.dense_name()),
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

    /// Reports a likely typo of `flex`, `stop`, `route` or `txt`, which are not among the record's fields.
    fn misspelt_item(&mut self, record: &mut dyn Record, index: usize, node: &Node<'_>) -> bool {
        let shape = record.shape();
        if shape.fields.iter().any(|field| field.answers_to(&node.name)) || !self.may_suggest() {
            return false;
        }
        let items = ItemKind::ALL.map(ItemKind::dense_name);
        let closest = nearest(&node.name, shape.fields.iter().map(|field| field.name).chain(items));
        let meant = closest.or(node.name.starts_with("flex").then_some("flex"));
        let Some(meant) = meant.filter(|meant| items.contains(meant)) else { return false };
        let finding = not_a_field(&shortened(&node.name), node.name_span, shape.name);
        self.report(finding.help(format!("did you mean `{meant}`?")).suggest(meant));
        self.unreadable_item(record, index, node);
        true
    }

    /// Reads `item type=…` or `option type=…`.
    pub(super) fn standard_item(&mut self, record: &mut dyn Record, index: usize, node: &Node<'_>) {
        let typed = node.entries.iter().find_map(|entry| {
            entry.key.as_ref().filter(|(key, _)| same_word(key, "type")).map(|key| (key, entry))
        });
        let Some(((key, key_span), entry)) = typed else {
            if let Some((kind, value)) = self.untyped_item(node) {
                return self.respell_item(record, index, node, kind, value);
            }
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
            self.report(not_a_field(key, *key_span, &node.name).replace_with(Slip::Name, "type"));
        }
        let Some(kind) = self.item_kind(&entry.value, &ItemKind::PLAIN) else {
            return self.unreadable_item(record, index, node);
        };
        if kind == ItemKind::Flex {
            let finding =
                Diagnostic::new(&INVALID_VALUE, entry.value.span, "in KDL a flex block is a node of its own");
            self.report(finding.slip(
                Slip::Spelling,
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

    /// The kind and the id or text of an item that says both in another way: `item stop "x"`, `item stop="x"`,
    /// `item { type "stop"; ref "x" }` or `{"stop": "x"}`.
    pub(super) fn untyped_item<'n>(&self, node: &'n Node<'n>) -> Option<(ItemKind, &'n Value<'n>)> {
        let only_value = |child: &'n Node<'n>| match &*child.entries {
            [NodeEntry { key: None, value }] if child.children.is_empty() && !child.damaged => Some(value),
            _ => None,
        };
        let (word, key, value) = match (&*node.entries, &node.children[..]) {
            ([NodeEntry { key: Some((word, _)), value }], []) => (&**word, None, value),
            ([NodeEntry { key: None, value: word }, NodeEntry { key: None, value }], []) => {
                (word.as_text()?, None, value)
            }
            ([], [only]) => (&*only.name, None, only_value(only)?),
            ([], [kind, rest]) if kind.name == "type" => {
                (only_value(kind)?.as_text()?, Some(&*rest.name), only_value(rest)?)
            }
            _ => return None,
        };
        let kind = ItemKind::PLAIN.iter().find(|kind| [kind.name(), kind.dense_name()].contains(&word))?;
        let outside_value =
            [Span::new(node.span.start(), value.span.start()), Span::new(value.span.end(), node.span.end())];
        let has_comment = outside_value.iter().any(|span| span.of(self.text).contains(['/', '#', '<']));
        let is_whole = !node.damaged && !has_comment && key.is_none_or(|key| key == kind.value_key());
        (is_whole && value.as_text().is_some_and(|text| !text.trim().is_empty())).then_some((*kind, value))
    }

    pub(super) fn respell_item(
        &mut self,
        record: &mut dyn Record,
        index: usize,
        node: &Node<'_>,
        kind: ItemKind,
        value: &Value<'_>,
    ) {
        let name = kind.name();
        let key = kind.value_key();
        let text = quote::quote(value.as_text().unwrap_or_default(), self.dialect);
        let standard = match self.dialect {
            Dialect::Kdl => format!("{} type=\"{name}\" {key}={text}", record.shape().fields[index].name),
            Dialect::Json => format!("{{\"type\": \"{name}\", \"{key}\": {text}}}"),
        };
        let message = format!("this item does not give its `type` and `{key}` in the standard way");
        self.report(
            Diagnostic::new(&UNKNOWN_FIELD, node.span, message).replace_with(Slip::Spelling, standard),
        );
        self.add_item(record, index, kind, node, |reader, item| {
            item.spans_mut().head = node.head;
            reader.leaf(item, 0, value, value.span);
        });
    }

    /// The kind that a `type` names. `offered` are those that the message lists.
    pub(super) fn item_kind(&mut self, value: &Value<'_>, offered: &[ItemKind]) -> Option<ItemKind> {
        let text = value.as_text().unwrap_or_default();
        let written = value.span.of(self.text);
        let kind = ItemKind::ALL.into_iter().find(|kind| same_word(kind.name(), text));
        let names = || offered.iter().map(|kind| kind.name());
        match kind {
            Some(kind) if kind.name() != text => {
                let finding = Diagnostic::new(
                    &NONSTANDARD_SPELLING,
                    value.span,
                    format!("{written} is not the standard spelling for `type`"),
                );
                self.report(finding.replace_with(Slip::Spelling, self.written_at(value.span, kind.name())));
            }
            None if value.scalar != Scalar::Unreadable => {
                let meant = nearest(text, names());
                let guess = meant.map(|name| format!("did you mean {}? ", quoted(name))).unwrap_or_default();
                let finding = Diagnostic::new(
                    &INVALID_VALUE,
                    value.span,
                    format!("invalid `type`: {} is not a kind of item", shortened(written)),
                );
                let mut finding = finding.help(format!("{guess}write one of {}", listed(names(), "or")));
                if let Some(meant) = meant {
                    finding = finding.suggest(self.written_at(value.span, meant));
                }
                self.report(finding);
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
        if kind == ItemKind::Flex && record.shape() == Flex::SHAPE {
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
