//! Edits to KDL: which values change, and which nodes come and go.

use std::collections::HashMap;

use super::blocks::{Addition, Block, Content, Removal, Source};
use super::edits::edited_part;
use super::pairing::{Origin, content, pair, value};
use crate::diagnostic::{Edit, Span};
use crate::model::record::{Element, Literal, Record, View, changed_fields, present_fields};
use crate::model::shape::{Field, Form, Kind, Place};
use crate::model::{Itinerary, Key};
use crate::syntax::lines::margin;
use crate::syntax::{Dialect, Node, comments, line_ending, quote};
use crate::write::kdl::{Style, Writer, joined};

pub(super) fn edits(
    text: &str,
    comments: &[Span],
    root: &Node<'_>,
    old: &Itinerary,
    new: &Itinerary,
) -> Vec<Edit> {
    let inner_margin = root.children.last().map_or("", |child| margin(text, child.span.start()));
    let indent = inner_margin.strip_prefix(margin(text, root.span.start())).unwrap_or_default();
    let source = Source { text, comments, indent, line_ending: line_ending(text) };
    let style = old.stops.first().and_then(|stop| style_of(root.child_around(stop.span())?, stop));
    let mut editor = Editor { source, edits: Vec::new(), blocks: Vec::new() };
    let style = style.unwrap_or(Style::Standard);
    editor.record(root, old, new, style);
    editor.finish(style)
}

/// The style of a node, if any of its fields stands where only one of the two would put it.
fn style_of(node: &Node<'_>, record: &dyn Record) -> Option<Style> {
    let shape = record.shape();
    let mut style = None;
    for (index, field) in shape.fields.iter().enumerate() {
        let Some(span) = record.spans().get(index) else { continue };
        let entry = node.entries.iter().find(|entry| entry.span().overlaps(span));
        let place =
            entry.map_or(
                Place::Child,
                |entry| if entry.key.is_some() { Place::Property } else { Place::Argument },
            );
        if place != shape.place_of(field) {
            return Some(Style::Dense);
        }
        if (place == Place::Child && field.kind.is_leaf())
            || (place == Place::Property && field.is_positional())
        {
            style = Some(Style::Standard);
        }
    }
    style
}

/// Whether each value of a record is written by itself, unlike those of `dur "90m"` or `amt="25 USD"`.
fn is_spelt_out(record: &dyn Record) -> bool {
    let fields = present_fields(record).filter(|(field, _)| field.default.is_none());
    let spans: Vec<Span> = fields.map(|(field, _)| record.locate(field.key)).collect();
    !spans.windows(2).any(|pair| pair[0].overlaps(pair[1]))
}

struct Editor<'t> {
    source: Source<'t>,
    edits: Vec<Edit>,
    /// These become edits last, as an item may move from one to another.
    blocks: Vec<Block<'t>>,
}

/// A record as it is written, and as it is to be.
#[derive(Clone, Copy)]
struct Change<'t> {
    node: &'t Node<'t>,
    old: &'t dyn Record,
    new: &'t dyn Record,
    style: Style,
}

impl<'t> Editor<'t> {
    fn finish(mut self, style: Style) -> Vec<Edit> {
        let mut blocks = std::mem::take(&mut self.blocks);
        // A clone of an item knows where it stood. Failing that, it is one that says the same, or lists the same.
        let listed = |item: &Element<'_>| Some(format!("{:?} {}", item.kind, value(item, Key::Ref)?));
        let placed = |item: &Element<'_>| {
            Some(format!("{:?} {:?} {:?}", item.record.spans().head, item.kind, listed(item)))
        };
        self.find_moves(&mut blocks, placed, style);
        self.find_moves(&mut blocks, |item| Some(content(item)), style);
        self.find_moves(&mut blocks, listed, style);
        self.edits.extend(self.source.edits(blocks));
        self.edits
    }

    /// Lets an item that leaves one block take its text along to another, where an item with the same key is new.
    fn find_moves(
        &self,
        blocks: &mut [Block<'t>],
        key: impl Fn(&Element<'_>) -> Option<String>,
        style: Style,
    ) {
        let mut leaving: HashMap<String, Vec<&mut Removal<'t>>> = HashMap::new();
        let mut joining = Vec::new();
        for Block { removed, added, .. } in blocks {
            for removal in removed {
                if let Some(key) = removal.item.as_ref().and_then(&key) {
                    leaving.entry(key).or_default().push(removal);
                }
            }
            joining.extend(added);
        }
        for addition in joining {
            let removal = addition.item.as_ref().and_then(|item| leaving.get_mut(&key(item)?)?.pop());
            if let Some(removal) = removal
                && let Some((old, new)) = removal.item.take().zip(addition.item.take())
            {
                removal.is_moved = true;
                addition.content = self.moved(removal.node, old.record, new.record, style);
            }
        }
    }

    fn writer(&self, style: Style) -> Writer<'t> {
        Writer::new(style, self.source.indent)
    }

    /// `around` is the style to use if the node shows none of its own.
    fn record(&mut self, node: &'t Node<'t>, old: &'t dyn Record, new: &'t dyn Record, around: Style) {
        let change = Change { node, old, new, style: style_of(node, old).unwrap_or(around) };
        let mut block = Block::new(node);
        for index in changed_fields(old, new) {
            if old.shape().fields[index].kind.is_list() {
                self.list(change, index, &mut block);
            } else if !self.set(change, index) {
                self.remove(change, index, &mut block);
                self.add(change, index, &mut block);
            }
        }
        if !block.is_unchanged() {
            self.blocks.push(block);
        }
    }

    /// Changes a field where it stands. False if it must be removed, added or written anew.
    fn set(&mut self, change: Change<'t>, index: usize) -> bool {
        let field = &change.old.shape().fields[index];
        let Some(span) = change.old.spans().get(index) else { return false };
        let child = change.node.child_around(span);
        match (change.old.slot(index).view(), joined(field, change.new.slot(index).view())) {
            (_, View::Leaf(value)) => self.set_value(span, &value, change.style),
            (_, View::Texts(texts)) if child.is_some() => {
                let values = self.writer(change.style).values(texts.iter().map(Literal::text));
                self.replace(span, values.trim_start());
            }
            (View::Records(old), View::Records(new)) if is_spelt_out(old[0]) => match child {
                Some(child) => self.record(child, old[0], new[0], change.style),
                None if present_fields(new[0]).next().is_some() => {
                    self.spread(Change { old: old[0], new: new[0], ..change })
                }
                None => return false,
            },
            _ => return false,
        }
        true
    }

    /// Changes a `dur`, `cost` or `coord` that is spread over the properties of its parent's node.
    fn spread(&mut self, change: Change<'t>) {
        let Change { node, old, new, .. } = change;
        for index in changed_fields(old, new) {
            match (old.spans().get(index), new.slot(index).view()) {
                (Some(span), View::Leaf(value)) => self.set_value(span, &value, Style::Dense),
                (Some(span), _) => self.remove_entry(node, span),
                (None, View::Leaf(value)) => {
                    let name = old.shape().fields[index].spread_name;
                    let previous =
                        (0..index).filter_map(|earlier| old.spans().get(earlier)).map(Span::end).max();
                    let before_all = || end_before(node, old.spans().head);
                    let property = self.writer(Style::Dense).entry(Some(name), &value);
                    self.edits.push(Edit::insert(previous.unwrap_or_else(before_all), property));
                }
                (None, _) => {}
            }
        }
    }

    fn set_value(&mut self, span: Span, value: &Literal<'_>, style: Style) {
        let written = span.of(self.source.text);
        // Quotes that the old value could not do without say nothing about the new one.
        let needs_quotes = quote::terse(&Literal::text(written.trim_matches('"'))) == written;
        let text = if style == Style::Dense && needs_quotes {
            quote::terse(value)
        } else {
            quote::in_style_of(written, value, Dialect::Kdl)
        };
        self.replace(span, &text);
    }

    fn replace(&mut self, span: Span, text: &str) {
        let Source { text: source, comments, line_ending, .. } = self.source;
        self.edits.push(Edit::new(
            span,
            format!("{text}{}", comments::inline(source, comments, span, line_ending)),
        ));
    }

    fn remove(&mut self, change: Change<'t>, index: usize, block: &mut Block<'t>) {
        let Some(span) = change.old.spans().get(index) else { return };
        if let Some(child) = change.node.child_around(span) {
            return block.removed.push(Removal { node: child, is_moved: false, item: None });
        }
        let mut values = match change.old.slot(index).view() {
            View::Records(inner) => {
                (0..inner[0].shape().fields.len()).filter_map(|part| inner[0].spans().get(part)).collect()
            }
            _ => vec![span],
        };
        values.dedup();
        values.into_iter().for_each(|value| self.remove_entry(change.node, value));
    }

    /// Removes the property whose value is at `value`, with the space before it.
    fn remove_entry(&mut self, node: &Node<'_>, value: Span) {
        if let Some(entry) = node.entries.iter().find(|entry| entry.span().contains(value)) {
            let with_gap = Span::new(end_before(node, entry.span()), entry.span().end());
            let has_comment = !comments::within(self.source.comments, with_gap).is_empty();
            self.replace(if has_comment { entry.span() } else { with_gap }, "");
        }
    }

    fn add(&mut self, change: Change<'t>, index: usize, block: &mut Block<'t>) {
        let Change { node, old, new, style } = change;
        let written = self.writer(style).field(new, index);
        if !written.properties.is_empty() {
            let earlier = (0..index)
                .filter_map(|earlier| old.spans().get(earlier))
                .filter(|span| node.head.contains(*span));
            let arguments = node.arguments().map(|value| value.span);
            let end = earlier.chain(arguments).map(Span::end).max().unwrap_or(node.head.end());
            self.edits.push(Edit::insert(end, written.properties));
        }
        if !written.children.is_empty() {
            let before = place_by_order(node, old, index);
            block.added.push(Addition {
                before,
                content: Content::New(written.children),
                item: None,
                stands_apart: false,
            });
        }
    }

    fn list(&mut self, change: Change<'t>, index: usize, block: &mut Block<'t>) {
        let field = &change.old.shape().fields[index];
        let old = change.old.slot(index).view().elements();
        let new = change.new.slot(index).view().elements();
        let children = &change.node.children;
        let places: Vec<usize> = old
            .iter()
            .map(|element| {
                let start = element.record.spans().head.start();
                children.partition_point(|child| child.span.start() <= start).saturating_sub(1)
            })
            .collect();
        let node = |index: usize| &children[places[index]];
        let style = (0..old.len())
            .rev()
            .find_map(|index| style_of(node(index), old[index].record))
            .unwrap_or(change.style);
        let model = match places.last() {
            Some(last) => children.get(*last),
            None if is_block(field) => children.last(),
            None => None,
        };
        let stands_apart = model.is_some_and(|model| self.source.follows_blank_line(model));

        let mut before =
            places.first().copied().unwrap_or_else(|| place_by_order(change.node, change.old, index));
        let mut is_gone = vec![true; old.len()];
        for (element, origin) in new.iter().zip(pair(&old, &new)) {
            let (content, item) = match origin {
                Origin::Stays(index) => {
                    self.record(node(index), old[index].record, element.record, style);
                    is_gone[index] = false;
                    before = places[index] + 1;
                    continue;
                }
                Origin::Moves(index) => {
                    block.removed.push(Removal { node: node(index), is_moved: true, item: None });
                    is_gone[index] = false;
                    (self.moved(node(index), old[index].record, element.record, style), None)
                }
                Origin::New => (Content::New(self.writer(style).element(field, *element)), item(element)),
            };
            block.added.push(Addition { before, content, item, stands_apart });
        }
        for index in (0..old.len()).filter(|index| is_gone[*index]) {
            block.removed.push(Removal { node: node(index), is_moved: false, item: item(&old[index]) });
        }
    }

    /// The text of a node that moves, with its comments and its own changes.
    fn moved(&self, node: &'t Node<'t>, old: &'t dyn Record, new: &'t dyn Record, style: Style) -> Content {
        let mut editor = Editor { source: self.source, edits: Vec::new(), blocks: Vec::new() };
        editor.record(node, old, new, style);
        Content::Moved(edited_part(self.source.text, self.source.with_comments(node), editor.finish(style)))
    }
}

fn is_block(field: &Field) -> bool {
    matches!(field.kind, Kind::Many(shape) if shape.form == Form::Block)
}

/// Only the items of days go from one list to another.
fn item<'t>(element: &Element<'t>) -> Option<Element<'t>> {
    element.kind.map(|_| *element)
}

/// The end of the name or the entry that comes before `span`.
fn end_before(node: &Node<'_>, span: Span) -> usize {
    let ends = node.entries.iter().map(|entry| entry.span().end());
    ends.take_while(|end| *end <= span.start()).last().unwrap_or(node.name_span.end())
}

/// The index of the child before which a field belongs: after the last of the fields that are declared before it.
fn place_by_order(node: &Node<'_>, record: &dyn Record, index: usize) -> usize {
    let earlier = &record.shape().fields[..index];
    let is_earlier = |child: &Node<'_>| earlier.iter().any(|field| field.answers_to(&child.name));
    node.children.iter().rposition(is_earlier).map_or(0, |last| last + 1)
}
