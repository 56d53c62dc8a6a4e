//! What a name means, wherever it stands. The scanner asks, to tell a slip from what surrounds it.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::shape::{Form, Kind, Shape, letters, same_word};
use super::{Alt, Day, Flex, ItemKind, Itinerary, Listing, Note, Route, Stop};

const BLOCKS: [&Shape; 6] =
    [Itinerary::SHAPE, Stop::SHAPE, Alt::SHAPE, Route::SHAPE, Day::SHAPE, Flex::SHAPE];
const LONGEST_NAME: usize = 24;

/// A name's letters, padded with spaces. The scanner asks about every line, so a lookup allocates nothing.
type Padded = [u8; LONGEST_NAME];

fn padded(name: &str) -> Padded {
    let mut padded = [b' '; LONGEST_NAME];
    for (place, letter) in padded.iter_mut().zip(letters(name)) {
        *place = letter;
    }
    padded
}

static KINDS: LazyLock<FxHashMap<Padded, Kind>> = LazyLock::new(|| {
    let mut kinds = FxHashMap::default();
    kinds.insert(padded("itinerary"), Kind::Many(Itinerary::SHAPE));
    kinds.insert(padded("flex"), Kind::Many(Flex::SHAPE));
    kinds.insert(padded("type"), Kind::Id);
    // Where records disagree on a name, the one nearest the front wins: `item` is a day's, not an expense's.
    let mut shapes: Vec<&Shape> = BLOCKS.into_iter().chain([Listing::SHAPE, Note::SHAPE]).collect();
    let mut next = 0;
    while let Some(shape) = shapes.get(next) {
        next += 1;
        for field in shape.fields {
            for name in [field.name, field.json_name].iter().chain(field.aliases) {
                kinds.entry(padded(name)).or_insert(field.kind);
            }
            if let Kind::One(inner) | Kind::Many(inner) = field.kind
                && inner.form != Form::Block
            {
                shapes.push(inner);
            }
        }
    }
    kinds
});

/// What the field of this name holds, in whatever case or length the name is written.
pub(crate) fn kind_of(name: &str) -> Option<Kind> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    KINDS.get(&padded(name)).copied()
}

/// Whether a node of exactly this name gives a field to a stop, a route or the itinerary.
pub(crate) fn is_field_name(name: &str) -> bool {
    [Itinerary::SHAPE, Stop::SHAPE, Route::SHAPE].iter().any(|shape| shape.index_named(name).is_some())
}

/// The record that a node of this name opens a block for.
pub(crate) fn block_named(name: &str) -> Option<&'static Shape> {
    BLOCKS.into_iter().find(|shape| same_word(shape.name, name))
}

/// Whether a node of this name may stand directly in a block of this shape.
pub(crate) fn belongs_in(shape: &Shape, name: &str) -> bool {
    let is_item = || ItemKind::ALL.iter().any(|kind| same_word(kind.dense_name(), name));
    let nests_flex = shape == Flex::SHAPE && same_word(name, "flex");
    shape.fields.iter().any(|field| {
        field.answers_to(name) || (matches!(field.kind, Kind::Items) && is_item() && !nests_flex)
    })
}
