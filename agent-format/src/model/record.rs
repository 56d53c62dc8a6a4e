//! Reaching any record's fields without naming them.

use std::borrow::Cow;
use std::fmt;

use rust_decimal::Decimal;

use super::shape::{Field, Kind, Shape};
use super::{Item, Key};
use crate::diagnostic::Span;

/// A value as the format writes it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Literal<'a> {
    Text(Cow<'a, str>),
    Number(Decimal),
    Bool(bool),
}

impl<'a> Literal<'a> {
    pub(crate) fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }

    pub(crate) fn as_text(&self) -> Option<&str> {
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
pub(crate) struct Spans {
    /// The node's name and first value, or all of a one-line record.
    pub(crate) head: Span,
    fields: Vec<(usize, Span)>,
    /// A bit for each field whose value has an error, and so counts as unknown.
    unknown: u64,
}

impl Spans {
    pub(crate) fn at(head: Span) -> Self {
        Self { head, ..Self::default() }
    }

    pub(crate) fn get(&self, index: usize) -> Option<Span> {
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
pub(crate) enum View<'a> {
    Absent,
    Leaf(Literal<'a>),
    Texts(&'a [String]),
    Records(Vec<&'a dyn Record>),
    Items(&'a [Item]),
}

/// A field of any type. Each method does nothing on the types that it does not suit.
pub(crate) trait Slot {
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

pub(crate) trait HasKind {
    const KIND: Kind;
}

/// A type that one literal spells.
pub(crate) trait Leaf: Sized {
    fn from_literal(literal: &Literal<'_>) -> Option<Self>;
    fn literal(&self) -> Literal<'_>;
}

pub(crate) trait Record {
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
pub(crate) fn present_fields(record: &dyn Record) -> impl Iterator<Item = (&'static Field, View<'_>)> {
    let views = record
        .shape()
        .fields
        .iter()
        .enumerate()
        .map(move |(index, field)| (field, record.slot(index).view()));
    views.filter(|(_, view)| !matches!(view, View::Absent))
}

/// Visits every field that has a value, in `record` and in the records within it.
pub(crate) fn visit_fields(
    record: &dyn Record,
    visit: &mut dyn FnMut(&dyn Record, &'static Field, &View<'_>),
) {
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

/// Lets `edit` change every field, outer records first.
pub(crate) fn edit_fields(record: &mut dyn Record, edit: &mut dyn FnMut(&'static Field, &mut dyn Slot)) {
    for (index, field) in record.shape().fields.iter().enumerate() {
        let slot = record.slot_mut(index);
        edit(field, slot);
        slot.records_mut().into_iter().for_each(|inner| edit_fields(inner, edit));
    }
}

/// Makes a `Leaf` type usable as a required and as an optional field.
macro_rules! leaf_slots {
    ($type:ty, $kind:expr) => {
        const _: () = {
            use $crate::model::record::{HasKind, Leaf, Literal, Slot, View};
            use $crate::model::shape::Kind;

            impl HasKind for $type {
                const KIND: Kind = $kind;
            }
            impl HasKind for Option<$type> {
                const KIND: Kind = $kind;
            }
            impl Slot for $type {
                fn view(&self) -> View<'_> {
                    View::Leaf(self.literal())
                }
                fn clear(&mut self) {
                    *self = Self::default();
                }
                fn put(&mut self, literal: &Literal<'_>) -> bool {
                    Self::from_literal(literal).map(|value| *self = value).is_some()
                }
            }
            impl Slot for Option<$type> {
                fn view(&self) -> View<'_> {
                    self.as_ref().map_or(View::Absent, Slot::view)
                }
                fn clear(&mut self) {
                    *self = None;
                }
                fn put(&mut self, literal: &Literal<'_>) -> bool {
                    *self = <$type>::from_literal(literal);
                    self.is_some()
                }
            }
        };
    };
}
pub(crate) use leaf_slots;

/// Declares a struct together with its `Shape`. The doc comments also go into the JSON Schema.
macro_rules! record {
    (
        $(#[doc = $doc:literal])+
        $type:ident, $name:literal, $form:ident {
            $($(#[doc = $field_doc:literal])+ $field:ident: $field_type:ty = $spec:expr,)+
        }
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct $type {
            $($(#[doc = $field_doc])+ pub $field: $field_type,)+
            pub(crate) spans: $crate::model::record::Spans,
        }

        const _: () = {
            use $crate::diagnostic::Span;
            use $crate::model::record::{HasKind, Record, Slot, Spans, View};
            use $crate::model::shape::{Form, Kind, Shape};

            static SHAPE: Shape = Shape {
                name: $name,
                form: Form::$form,
                doc: concat!($($doc),+),
                fields: &[$($spec.holding(<$field_type as HasKind>::KIND, concat!($($field_doc),+))),+],
            };

            impl $type {
                pub(crate) const SHAPE: &'static Shape = &SHAPE;

                /// Where this begins in the text that it was read from.
                pub fn span(&self) -> Span {
                    self.spans.head
                }

                /// Where the value of a field was written, by the field's name in KDL.
                pub fn span_of(&self, field: &str) -> Option<Span> {
                    self.spans.get(SHAPE.index_named(field)?)
                }
            }

            impl Record for $type {
                fn shape(&self) -> &'static Shape {
                    Self::SHAPE
                }
                fn slot(&self, index: usize) -> &dyn Slot {
                    [$(&self.$field as &dyn Slot),+][index]
                }
                fn slot_mut(&mut self, index: usize) -> &mut dyn Slot {
                    let slots = [$(&mut self.$field as &mut dyn Slot),+];
                    slots[index]
                }
                fn spans(&self) -> &Spans {
                    &self.spans
                }
                fn spans_mut(&mut self) -> &mut Spans {
                    &mut self.spans
                }
            }

            impl HasKind for Option<$type> {
                const KIND: Kind = Kind::One(&SHAPE);
            }
            impl Slot for Option<$type> {
                fn view(&self) -> View<'_> {
                    self.as_ref().map_or(View::Absent, |record| View::Records(vec![record]))
                }
                fn clear(&mut self) {
                    *self = None;
                }
                fn add_record(&mut self) -> Option<&mut dyn Record> {
                    Some(self.insert($type::default()))
                }
                fn records_mut(&mut self) -> Vec<&mut dyn Record> {
                    self.iter_mut().map(|record| record as &mut dyn Record).collect()
                }
            }

            impl HasKind for Vec<$type> {
                const KIND: Kind = Kind::Many(&SHAPE);
            }
            impl Slot for Vec<$type> {
                fn view(&self) -> View<'_> {
                    if self.is_empty() {
                        return View::Absent;
                    }
                    View::Records(self.iter().map(|record| record as &dyn Record).collect())
                }
                fn clear(&mut self) {
                    *self = Vec::new();
                }
                fn add_record(&mut self) -> Option<&mut dyn Record> {
                    // Most lists hold one or two records, and a `Vec` would make room for four.
                    self.reserve_exact(usize::from(self.len() < 4));
                    self.push($type::default());
                    self.last_mut().map(|record| record as &mut dyn Record)
                }
                fn records_mut(&mut self) -> Vec<&mut dyn Record> {
                    self.iter_mut().map(|record| record as &mut dyn Record).collect()
                }
            }
        };
    };
}
pub(crate) use record;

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
