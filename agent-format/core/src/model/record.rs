//! Reaching any record's fields without naming them.

use std::borrow::Cow;
use std::fmt;

use rust_decimal::Decimal;

use super::declare::leaf_slots;
use super::shape::{Field, Kind, Shape};
use super::{Item, ItemKind, Key};
use crate::diagnostic::Span;

/// A value as the format writes it.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal<'a> {
    Text(Cow<'a, str>),
    Number(Decimal),
    Bool(bool),
}

impl<'a> Literal<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

impl fmt::Display for Literal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Number(number) => number.normalize().fmt(f),
            Self::Bool(flag) => flag.fmt(f),
        }
    }
}

/// Where a record and its values were written, and which of them could not be read.
#[derive(Clone, Default)]
pub struct Spans {
    /// The node's name and first value, or all of a one-line record.
    pub head: Span,
    fields: Vec<(usize, Span)>,
    /// A bit for each field whose value has an error, and so counts as unknown.
    unknown: u64,
}

impl Spans {
    pub fn at(head: Span) -> Self {
        Self { head, ..Self::default() }
    }

    pub fn get(&self, index: usize) -> Option<Span> {
        self.fields.iter().find(|(field, _)| *field == index).map(|(_, span)| *span)
    }

    pub(crate) fn set(&mut self, index: usize, span: Span) {
        self.fields.push((index, span));
    }

    pub(crate) fn mark_unknown(&mut self, index: usize) {
        self.unknown |= 1 << index;
    }

    pub(crate) fn has_unknown(&self) -> bool {
        self.unknown != 0
    }

    pub(crate) fn is_unknown(&self, index: usize) -> bool {
        self.unknown & (1 << index) != 0
    }
}

impl PartialEq for Spans {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Spans {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.head.range().fmt(f)
    }
}

/// What a field holds, borrowed.
pub enum View<'a> {
    Absent,
    Leaf(Literal<'a>),
    Texts(&'a [String]),
    Records(Vec<&'a dyn Record>),
    Items(&'a [Item]),
}

impl<'a> View<'a> {
    /// The records in it, each item's with its kind.
    pub fn elements(&self) -> Vec<Element<'a>> {
        match self {
            Self::Records(records) => {
                records.iter().map(|record| Element { record: *record, kind: None }).collect()
            }
            Self::Items(items) => items.iter().map(Element::item).collect(),
            _ => Vec::new(),
        }
    }
}

impl PartialEq for View<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Absent, Self::Absent) => true,
            (Self::Leaf(a), Self::Leaf(b)) => a == b,
            (Self::Texts(a), Self::Texts(b)) => a == b,
            (Self::Items(a), Self::Items(b)) => a == b,
            (Self::Records(a), Self::Records(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| changed_fields(*a, *b).next().is_none())
            }
            _ => false,
        }
    }
}

/// One record of a list.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub record: &'a dyn Record,
    /// Its kind, if it is an item.
    pub kind: Option<ItemKind>,
}

impl<'a> Element<'a> {
    pub fn item(item: &'a Item) -> Self {
        Self { record: item.record(), kind: Some(item.kind()) }
    }
}

/// A field of any type. Each method does nothing on the types that it does not suit.
pub trait Slot {
    fn view(&self) -> View<'_>;
    fn clear(&mut self);

    /// Stores a value, or appends it to a list. False if it is not the standard spelling of a valid one.
    fn put(&mut self, _literal: &Literal<'_>) -> bool {
        false
    }

    fn add_record(&mut self) -> Option<&mut dyn Record> {
        None
    }

    fn add_item(&mut self, _item: Item) {}

    fn records_mut(&mut self) -> Vec<&mut dyn Record> {
        Vec::new()
    }
}

pub trait HasKind {
    const KIND: Kind;
}

/// A type that one literal spells.
pub trait Leaf: Sized {
    fn from_literal(literal: &Literal<'_>) -> Option<Self>;
    fn literal(&self) -> Literal<'_>;
}

pub trait Record {
    fn shape(&self) -> &'static Shape;
    fn slot(&self, index: usize) -> &dyn Slot;
    fn slot_mut(&mut self, index: usize) -> &mut dyn Slot;
    fn spans(&self) -> &Spans;
    fn spans_mut(&mut self) -> &mut Spans;

    /// Where to point at a field: its value, or the record's head if it has none.
    fn locate(&self, key: Key) -> Span {
        let index = self.shape().index_of(key);
        debug_assert!(index.is_some(), "{} has no field {key}", self.shape().name);
        index.and_then(|index| self.spans().get(index)).unwrap_or(self.spans().head)
    }

    /// Part of the record could not be read, so any field that seems absent may have been there, and any list may
    /// have been longer.
    fn mark_incomplete(&mut self) {
        for (index, field) in self.shape().fields.iter().enumerate() {
            if field.kind.is_list() || self.spans().get(index).is_none() {
                self.spans_mut().mark_unknown(index);
            }
        }
    }

    /// Whether a field had an error, so that no rule may conclude anything from it.
    fn is_unknown(&self, key: Key) -> bool {
        self.spans().has_unknown()
            && self.shape().index_of(key).is_some_and(|index| self.spans().is_unknown(index))
    }
}

/// The fields that a record has values for.
pub fn present_fields(record: &dyn Record) -> impl Iterator<Item = (&'static Field, View<'_>)> {
    let views = record
        .shape()
        .fields
        .iter()
        .enumerate()
        .map(move |(index, field)| (field, record.slot(index).view()));
    views.filter(|(_, view)| !matches!(view, View::Absent))
}

/// The indices of the fields in which two records of one shape differ.
pub fn changed_fields<'r>(old: &'r dyn Record, new: &'r dyn Record) -> impl Iterator<Item = usize> + 'r {
    (0..old.shape().fields.len()).filter(move |index| old.slot(*index).view() != new.slot(*index).view())
}

/// Makes to `own` the changes that lead from `was` to `new`, in the fields that are `wanted`. All have one shape.
pub fn take_changes(own: &mut dyn Record, was: &dyn Record, new: &dyn Record, wanted: &dyn Fn(Key) -> bool) {
    for index in changed_fields(was, new).filter(|index| wanted(was.shape().fields[*index].key)) {
        let (slot, view) = (own.slot_mut(index), new.slot(index).view());
        let [before, after] = [was.slot(index).view().elements(), view.elements()];
        let is_changed_within = matches!(view, View::Records(_))
            && before.len() == after.len()
            && slot.records_mut().len() == after.len();
        if !is_changed_within {
            copy_into(slot, &view);
            continue;
        }
        for ((own, was), new) in slot.records_mut().into_iter().zip(before).zip(after) {
            take_changes(own, was.record, new.record, &|_| true);
        }
    }
}

pub fn copy_into(slot: &mut dyn Slot, view: &View<'_>) {
    slot.clear();
    match view {
        View::Absent => {}
        View::Leaf(value) => _ = slot.put(value),
        View::Texts(texts) => texts.iter().for_each(|text| _ = slot.put(&Literal::text(text.as_str()))),
        View::Items(items) => items.iter().for_each(|item| slot.add_item(item.clone())),
        View::Records(records) => {
            for record in records {
                let Some(copy) = slot.add_record() else { return };
                for index in 0..record.shape().fields.len() {
                    copy_into(copy.slot_mut(index), &record.slot(index).view());
                }
            }
        }
    }
}

/// Visits every field that has a value, in `record` and in the records within it.
pub fn visit_fields(record: &dyn Record, visit: &mut dyn FnMut(&dyn Record, &'static Field, &View<'_>)) {
    for (field, view) in present_fields(record) {
        visit(record, field, &view);
        match view {
            View::Records(records) => records.into_iter().for_each(|inner| visit_fields(inner, visit)),
            View::Items(items) => items.iter().for_each(|item| visit_fields(item.record(), visit)),
            _ => {}
        }
    }
}

/// Visits every string of free text, with its record and field.
pub(crate) fn visit_texts(record: &dyn Record, visit: &mut dyn FnMut(&dyn Record, &'static Field, &str)) {
    visit_fields(record, &mut |record, field, view| match (field.kind, view) {
        (Kind::Text, View::Leaf(Literal::Text(text))) => visit(record, field, text),
        (_, View::Texts(texts)) => texts.iter().for_each(|text| visit(record, field, text)),
        _ => {}
    });
}

/// The names of the extension's fields that a trip uses.
pub fn extension_fields(trip: &dyn Record) -> Vec<&'static str> {
    let mut names = Vec::new();
    visit_fields(trip, &mut |_, field, _: &View<'_>| {
        if field.extension && !names.contains(&field.name) {
            names.push(field.name);
        }
    });
    names
}

/// About how many bytes a record takes to write.
pub fn text_bytes(record: &dyn Record) -> usize {
    let mut bytes = 0;
    visit_fields(record, &mut |_, field, view| {
        bytes += field.name.len();
        bytes += match view {
            View::Leaf(value) => value.as_text().map_or(0, str::len),
            View::Texts(texts) => texts.iter().map(|text| text.len() + 1).sum(),
            _ => 0,
        };
    });
    bytes
}

/// Lets `edit` change every field, outer records first.
pub fn edit_fields(record: &mut dyn Record, edit: &mut dyn FnMut(&'static Field, &mut dyn Slot)) {
    for (index, field) in record.shape().fields.iter().enumerate() {
        let slot = record.slot_mut(index);
        edit(field, slot);
        slot.records_mut().into_iter().for_each(|inner| edit_fields(inner, edit));
    }
}

impl Leaf for String {
    fn from_literal(literal: &Literal<'_>) -> Option<Self> {
        literal.as_text().map(str::to_owned)
    }

    fn literal(&self) -> Literal<'_> {
        Literal::text(self.as_str())
    }
}
leaf_slots!(String, Kind::Text);

impl Leaf for bool {
    fn from_literal(literal: &Literal<'_>) -> Option<Self> {
        if let Literal::Bool(flag) = literal { Some(*flag) } else { None }
    }

    fn literal(&self) -> Literal<'_> {
        Literal::Bool(*self)
    }
}
leaf_slots!(bool, Kind::Bool);

impl HasKind for Vec<String> {
    const KIND: Kind = Kind::Texts;
}

impl Slot for Vec<String> {
    fn view(&self) -> View<'_> {
        if self.is_empty() { View::Absent } else { View::Texts(self) }
    }

    fn clear(&mut self) {
        *self = Vec::new();
    }

    fn put(&mut self, literal: &Literal<'_>) -> bool {
        String::from_literal(literal).map(|text| self.push(text)).is_some()
    }
}
