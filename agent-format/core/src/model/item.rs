//! What a day lists.

use super::declare::record;
use super::plan::{ARR, DEP};
use super::record::{HasKind, Record, Slot, Spans, View};
use super::shape::{Kind, Seen, field};
use super::{Id, Key, Pick, StatedTime};

/// One step of a day, or one option of a flex block.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// A visit to a stop of the catalogue.
    Stop(Listing),
    /// A journey along a route of the catalogue.
    Route(Listing),
    /// A line of text.
    Note(Note),
    /// A choice. Never itself an option.
    Flex(Flex),
}

record! {
    /// A stop or a route, by its id.
    Listing, "item", Line {
        /// The id.
        id: Id = field(Key::Ref, Seen::ByAll).required().also(&["reference", "id"]),
        /// The `dep` of this listing alone, in place of the stop's or the route's.
        dep: Option<StatedTime> = DEP.extension(),
        /// The `arr` of this listing alone, in place of the stop's or the route's.
        arr: Option<StatedTime> = ARR.extension(),
    }
}

record! {
    /// A line of text among a day's items.
    Note, "item", Line {
        /// The text.
        txt: String = field(Key::Txt, Seen::ByAll).required().also(&["text"]),
    }
}

record! {
    /// Options of which the traveller chooses some.
    Flex, "flex", Block {
        /// How many to choose.
        pick: Pick = field(Key::Pick, Seen::ByAll).property().default("1"),
        /// What there is to choose from.
        options: Vec<Item> = field(Key::Option, Seen::ByAll).json("opts").required().also(&["options", "opt"]),
    }
}

/// The kinds of item, by the word in their `type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    Stop,
    Route,
    Note,
    Flex,
}

impl ItemKind {
    pub const ALL: [Self; 4] = [Self::Stop, Self::Route, Self::Note, Self::Flex];
    /// Those that hold no other items.
    pub const PLAIN: [Self; 3] = [Self::Stop, Self::Route, Self::Note];

    pub fn name(self) -> &'static str {
        match self {
            Self::Stop => "stop",
            Self::Route => "route",
            Self::Note => "note",
            Self::Flex => "flex",
        }
    }

    /// The name of its node in the dense style. `note` is taken by the day's own note.
    pub fn dense_name(self) -> &'static str {
        if self == Self::Note { "txt" } else { self.name() }
    }

    /// The key under which a plain item gives its id or its text.
    pub(crate) fn value_key(self) -> &'static str {
        if self == Self::Note { "txt" } else { "ref" }
    }

    pub fn blank(self) -> Item {
        match self {
            Self::Stop => Item::Stop(Listing::default()),
            Self::Route => Item::Route(Listing::default()),
            Self::Note => Item::Note(Note::default()),
            Self::Flex => Item::Flex(Flex::default()),
        }
    }
}

impl Listing {
    /// Whether it has a time of its own, even one that could not be read.
    pub(crate) fn has_times(&self) -> bool {
        self.arr.is_some() || self.dep.is_some() || self.is_unknown(Key::Arr) || self.is_unknown(Key::Dep)
    }
}

impl Item {
    /// A visit to the stop with this id.
    pub fn stop(id: Id) -> Self {
        Self::Stop(Listing { id, ..Listing::default() })
    }

    /// A journey along the route with this id.
    pub fn route(id: Id) -> Self {
        Self::Route(Listing { id, ..Listing::default() })
    }

    /// A line of text.
    pub fn note(txt: impl Into<String>) -> Self {
        Self::Note(Note { txt: txt.into(), spans: Spans::default() })
    }

    #[doc(hidden)]
    pub fn kind(&self) -> ItemKind {
        match self {
            Self::Stop(_) => ItemKind::Stop,
            Self::Route(_) => ItemKind::Route,
            Self::Note(_) => ItemKind::Note,
            Self::Flex(_) => ItemKind::Flex,
        }
    }

    #[doc(hidden)]
    pub fn listing(&self) -> Option<&Listing> {
        if let Self::Stop(listing) | Self::Route(listing) = self { Some(listing) } else { None }
    }

    /// The options of a flex block, or else the item itself.
    #[doc(hidden)]
    pub fn flattened(&self) -> &[Self] {
        if let Self::Flex(flex) = self { &flex.options } else { std::slice::from_ref(self) }
    }

    #[doc(hidden)]
    pub fn flattened_mut(&mut self) -> &mut [Self] {
        if let Self::Flex(flex) = self { &mut flex.options } else { std::slice::from_mut(self) }
    }

    #[doc(hidden)]
    pub fn record(&self) -> &dyn Record {
        match self {
            Self::Stop(listing) | Self::Route(listing) => listing,
            Self::Note(note) => note,
            Self::Flex(flex) => flex,
        }
    }

    #[doc(hidden)]
    pub fn record_mut(&mut self) -> &mut dyn Record {
        match self {
            Self::Stop(listing) | Self::Route(listing) => listing,
            Self::Note(note) => note,
            Self::Flex(flex) => flex,
        }
    }
}

impl HasKind for Vec<Item> {
    const KIND: Kind = Kind::Items;
}

impl Slot for Vec<Item> {
    fn view(&self) -> View<'_> {
        View::Items(self)
    }

    fn clear(&mut self) {
        *self = Vec::new();
    }

    fn add_item(&mut self, item: Item) {
        self.push(item);
    }

    fn records_mut(&mut self) -> Vec<&mut dyn Record> {
        self.iter_mut().map(Item::record_mut).collect()
    }
}
