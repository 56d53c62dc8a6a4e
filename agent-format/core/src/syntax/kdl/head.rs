//! A node's name and entries as they were scanned, before their values are parsed.

use std::borrow::Cow;

use crate::diagnostic::Span;
use crate::model::ItemKind;
use crate::model::shape::{Kind, Place};
use crate::model::vocabulary::kind_of;
use crate::syntax::limits::SEARCHED_ENTRIES;

pub(super) struct Word<'a> {
    pub(super) span: Span,
    /// The KDL to hand to the parser: what was written, or its mended form. `None` if it has no certain one.
    pub(super) literal: Option<Cow<'a, str>>,
}

impl Word<'_> {
    pub(super) fn is_readable(&self) -> bool {
        self.literal.is_some()
    }

    /// The word without its quotes, which is exact enough for looking up a field.
    pub(super) fn name(&self) -> &str {
        self.literal.as_deref().unwrap_or_default().trim_matches('"')
    }
}

/// Where a word stands, which decides how far it runs if it has no quotes.
#[derive(Clone, Copy)]
pub(super) enum Role<'r, 'a> {
    Name,
    /// An argument, or the key of a property.
    Entry(&'r Head<'a>),
    /// The value of the property with this key.
    Value(&'r str),
    /// One value of a list in brackets.
    Element,
}

/// A node up to its opening brace.
pub(super) struct Head<'a> {
    pub(super) name: Word<'a>,
    pub(super) entries: Vec<ScannedEntry<'a>>,
    /// Whether it began `name=`, so that a property after it is really the next field.
    pub(super) written_as_property: bool,
}

impl Head<'_> {
    pub(super) fn kind(&self) -> Option<Kind> {
        kind_of(self.name.name())
    }

    /// Whether standard KDL writes `key` as a property of this node, and this node has not given it yet.
    pub(super) fn takes_property(&self, key: &str) -> bool {
        let is_known = match self.kind() {
            Some(Kind::Items) => key == "type" || ItemKind::PLAIN.map(ItemKind::value_key).contains(&key),
            Some(Kind::One(shape) | Kind::Many(shape)) => {
                shape.fields.iter().any(|field| field.name == key && shape.place_of(field) == Place::Property)
            }
            _ => false,
        };
        // `item type="note" txt="a", txt "b"` lists two notes.
        is_known
            && !self
                .entries
                .iter()
                .take(SEARCHED_ENTRIES)
                .flat_map(|entry| &entry.key)
                .any(|given| given.name() == key)
    }
}

pub(super) struct ScannedEntry<'a> {
    pub(super) key: Option<Word<'a>>,
    pub(super) value: Word<'a>,
}

impl ScannedEntry<'_> {
    pub(super) fn span(&self) -> Span {
        self.key.as_ref().map_or(self.value.span, |key| key.span.to(self.value.span))
    }
}
