//! The description of a record and its fields, as data.

use super::record::Literal;
use super::{Key, parse_date};

/// What a field holds.
#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    Id,
    Url,
    PlaceId,
    OpeningHours,
    Date,
    Time,
    Timestamp,
    Zone,
    Currency,
    Hours,
    Kilometres,
    Amount,
    Latitude,
    Longitude,
    Pick,
    Count,
    Bool,
    Choice(&'static Choices),
    Texts,
    One(&'static Shape),
    Many(&'static Shape),
    Items,
}

impl Kind {
    /// Whether the field holds a single string, number or boolean.
    pub fn is_leaf(self) -> bool {
        !matches!(self, Self::Texts | Self::One(_) | Self::Many(_) | Self::Items)
    }

    /// Whether a time is wanted, and `literal` is only a date.
    pub fn lacks_its_time(self, literal: &Literal<'_>) -> bool {
        matches!(self, Self::Time) && literal.as_text().and_then(parse_date).is_some()
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self, Self::Many(_) | Self::Items)
    }

    /// The least and the greatest value of a numeric kind. The upper bounds keep sums from overflowing.
    pub fn bounds(self) -> Option<(i64, i64)> {
        match self {
            Self::Hours | Self::Kilometres => Some((0, 1_000_000_000)),
            Self::Amount | Self::Count => Some((0, 1_000_000_000_000_000)),
            Self::Latitude => Some((-90, 90)),
            Self::Longitude => Some((-180, 180)),
            Self::Pick => Some((1, 1_000_000_000)),
            _ => None,
        }
    }
}

/// The values of an enumeration, each with the other words that can only mean it.
pub struct Choices(pub(crate) &'static [(&'static str, &'static [&'static str])]);

impl Choices {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.0.iter().map(|(name, _)| *name)
    }
}

/// Who may see a field of an item that they may see. The traveller sees all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seen {
    /// Every audience.
    ByAll,
    /// The team and the administrator.
    ByStaff,
    ByAdmin,
    ByNobody,
    /// The administrator, and the team in part.
    AsReference,
    /// The administrator, in part.
    AsContact,
    /// Every audience, but management only where it is that of accommodation.
    AsAddress,
}

/// Where KDL puts a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Argument,
    Property,
    Child,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub key: Key,
    pub seen: Seen,
    pub name: &'static str,
    pub json_name: &'static str,
    /// Its name on the parent node, where the dense style spreads this field's record over that node.
    pub spread_name: &'static str,
    pub kind: Kind,
    pub required: bool,
    /// Its place in standard KDL, where that is not the usual one for its record.
    pub(crate) place: Option<Place>,
    /// Other names that can only mean this field.
    pub(crate) aliases: &'static [&'static str],
    /// Whether it belongs to the bookings extension.
    pub extension: bool,
    /// Whether a lone string is a list separated by commas.
    pub(crate) comma_separated: bool,
    /// Whether a date with no time will do, as it does for a deadline.
    pub takes_a_date: bool,
    /// Whether a [tag](super::tagged) may stand for one of its choices.
    pub takes_a_tag: bool,
    /// For a list of strings, the choices that each must be one of.
    pub each: Option<Kind>,
    /// The value that is meant when none is written.
    pub(crate) default: Option<&'static str>,
    pub doc: &'static str,
}

/// There is no default for `seen`, so that no new field is shared by oversight.
pub(crate) const fn field(key: Key, seen: Seen) -> Field {
    let name = key.name();
    Field {
        key,
        seen,
        name,
        json_name: name,
        spread_name: name,
        kind: Kind::Text,
        required: false,
        place: None,
        aliases: &[],
        extension: false,
        comma_separated: false,
        takes_a_date: false,
        takes_a_tag: false,
        each: None,
        default: None,
        doc: "",
    }
}

impl Field {
    pub(crate) const fn seen(self, seen: Seen) -> Self {
        Self { seen, ..self }
    }

    pub(crate) const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub(crate) const fn argument(self) -> Self {
        Self { required: true, place: Some(Place::Argument), ..self }
    }

    pub(crate) const fn property(self) -> Self {
        Self { place: Some(Place::Property), ..self }
    }

    pub(crate) const fn json(self, json_name: &'static str) -> Self {
        Self { json_name, ..self }
    }

    /// KDL repeats the node of the field before this one, which holds the first record.
    pub(crate) const fn repeating(self, first: Key) -> Self {
        Self { name: first.name(), ..self }
    }

    pub(crate) const fn spread_as(self, spread_name: &'static str) -> Self {
        Self { spread_name, ..self }
    }

    pub(crate) const fn also(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(crate) const fn extension(self) -> Self {
        Self { extension: true, ..self }
    }

    pub(crate) const fn comma_separated(self) -> Self {
        Self { comma_separated: true, ..self }
    }

    pub(crate) const fn each_one_of(self, choices: Kind) -> Self {
        Self { each: Some(choices), ..self }
    }

    /// Whether it may hold a value that its type could.
    pub(crate) fn admits(&self, literal: &Literal<'_>) -> bool {
        match self.each {
            _ if self.takes_a_tag && literal.as_text().and_then(super::tagged).is_some() => true,
            Some(Kind::Choice(choices)) => choices.names().any(|name| literal.as_text() == Some(name)),
            _ => self.takes_a_date || !self.kind.lacks_its_time(literal),
        }
    }

    pub(crate) const fn or_a_date(self) -> Self {
        Self { takes_a_date: true, ..self }
    }

    pub(crate) const fn default(self, value: &'static str) -> Self {
        Self { default: Some(value), ..self }
    }

    pub(crate) const fn holding(self, kind: Kind, doc: &'static str) -> Self {
        Self { kind, doc, ..self }
    }

    /// Whether the dense style writes it as an argument.
    pub(crate) fn is_positional(&self) -> bool {
        self.required && self.kind.is_leaf()
    }

    /// Whether `name` is this field's, in whatever case or length.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        [self.name, self.json_name].iter().chain(self.aliases).any(|known| same_word(known, name))
    }
}

/// Compares names without regard to case, hyphens, underscores or spaces.
pub fn same_word(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

pub(crate) fn letters(word: &str) -> impl Iterator<Item = u8> {
    word.bytes().filter(|byte| !matches!(byte, b'_' | b'-' | b' ')).map(|byte| byte.to_ascii_lowercase())
}

/// How KDL writes a record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// A node whose fields are its children.
    Block,
    /// A node whose fields are its properties.
    Line,
    /// A line whose properties the dense style spreads over the parent node.
    Spread,
}

pub struct Shape {
    pub name: &'static str,
    pub(crate) form: Form,
    pub doc: &'static str,
    pub fields: &'static [Field],
}

impl PartialEq for Shape {
    /// Each shape is a static of its own.
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Shape {
    pub fn index_of(&self, key: Key) -> Option<usize> {
        self.fields.iter().position(|field| field.key == key)
    }

    pub(crate) fn index_named(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    /// The list that takes a field's records after its first, if it may have several.
    pub(crate) fn continuation(&self, index: usize) -> Option<usize> {
        let next = self.fields.get(index + 1)?;
        (next.name == self.fields[index].name).then_some(index + 1)
    }

    /// The place of a field in standard KDL.
    pub(crate) fn place_of(&self, field: &Field) -> Place {
        field.place.unwrap_or(if self.form == Form::Block { Place::Child } else { Place::Property })
    }

    /// The fields that the dense style spreads over a node of this shape: the index of their record's field,
    /// their own index in that record, and the field.
    pub fn spread_fields(&self) -> impl Iterator<Item = (usize, usize, &'static Field)> + Clone + use<> {
        self.fields.iter().enumerate().flat_map(|(outer, field)| {
            let inner: &'static [Field] = match field.kind {
                Kind::One(shape) if shape.form == Form::Spread => shape.fields,
                _ => &[],
            };
            inner.iter().enumerate().map(move |(index, field)| (outer, index, field))
        })
    }
}
