//! A schema for a vendor's structured output. It has the fields that a plan needs, and none that only a program fills in.

use serde_json::{Map, Value, json};

use super::schema::leaf;
use oitin_core::model::Key::{
    self, Addr, Alt, Amt, Arr, Cat, Code, Coord, Cost, Cur, Date, Day, Dep, Dist, Dur, From, Goal, Hours, Id,
    Item, Lat, Lng, Max, Min, Mode, Name, Note, Pick, Ref, Route, Source, Stop, Summary, To, Txt, Tz, Url,
};
use oitin_core::model::shape::{Field, Kind, Shape};
use oitin_core::model::{self, ItemKind, Itinerary};

/// A maker of models whose API can hold a reply to a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vendor {
    /// Every property must be required, so one that may be absent is nullable.
    OpenAi,
    /// No bounds on numbers, and at most 24 optional properties and 16 unions.
    Anthropic,
    /// Its SDK refuses `additionalProperties`.
    Gemini,
}

impl Vendor {
    /// Every vendor.
    pub const ALL: &'static [Self] = &[Self::OpenAi, Self::Anthropic, Self::Gemini];

    /// The name that `--for` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::OpenAi => "openai",
            Self::Anthropic => "anthropic",
            Self::Gemini => "gemini",
        }
    }
}

/// A JSON Schema within a vendor's limits. It has no references, so that any way of counting gives the same.
pub fn schema_for(vendor: Vendor) -> String {
    oitin_core::write::json::to_text(&object(vendor, Itinerary::SHAPE, None), true) + "\n"
}

/// The fields that a model must give, and those that it may.
fn asked_for(shape: &Shape, item: Option<ItemKind>) -> (&'static [Key], &'static [Key]) {
    match item {
        Some(ItemKind::Stop) => (&[Ref], &[Arr]),
        Some(ItemKind::Route) => (&[Ref], &[]),
        Some(ItemKind::Note) => (&[Txt], &[]),
        Some(ItemKind::Flex) => (&[Pick, Key::Option], &[]),
        None if shape == Itinerary::SHAPE => (&[Name, Summary, Tz, Cur, Stop, Route, Day], &[Key::Request]),
        None if shape == model::TripRequest::SHAPE => {
            (&[Key::Must, Key::Avoid, Key::Without, Key::Needs], &[Key::Days, Key::Budget])
        }
        None if shape == model::Budget::SHAPE => (&[Amt], &[]),
        None if shape == model::Stop::SHAPE => {
            (&[Id, Name, Goal, Cat, Note, Alt], &[Addr, Coord, Tz, Dur, Cost, Dep, Arr, Url, Code, Hours])
        }
        None if shape == model::Route::SHAPE => (&[Id, From, To, Mode, Note], &[Dur, Dist, Dep, Arr, Cost]),
        None if shape == model::Day::SHAPE => (&[Date, Note, Item], &[Tz]),
        None if shape == model::Cost::SHAPE => (&[Amt], &[Cur]),
        None => (&[Name, Goal, Min, Max, Lat, Lng, Source], &[]),
    }
}

fn object(vendor: Vendor, shape: &Shape, item: Option<ItemKind>) -> Value {
    let (needed, optional) = asked_for(shape, item);
    let mut properties = Map::new();
    properties.extend(item.map(|kind| ("type".to_owned(), json!({"type": "string", "enum": [kind.name()]}))));
    let mut required: Vec<String> = properties.keys().cloned().collect();
    for field in
        shape.fields.iter().filter(|field| needed.contains(&field.key) || optional.contains(&field.key))
    {
        let mut value = property(vendor, field);
        if needed.contains(&field.key) || vendor == Vendor::OpenAi {
            required.push(field.json_name.to_owned());
        }
        if optional.contains(&field.key) && vendor == Vendor::OpenAi {
            value = json!({"anyOf": [value, {"type": "null"}]});
        }
        value["description"] = json!(field.doc.trim());
        properties.insert(field.json_name.to_owned(), value);
    }
    let mut object = json!({"type": "object", "properties": properties, "required": required});
    if vendor != Vendor::Gemini {
        object["additionalProperties"] = json!(false);
    }
    object
}

fn property(vendor: Vendor, field: &Field) -> Value {
    let list = |items: Value| json!({"type": "array", "minItems": u8::from(field.required), "items": items});
    let text = |pattern: &str| json!({"type": "string", "pattern": pattern});
    match field.kind {
        Kind::One(shape) => object(vendor, shape, None),
        Kind::Many(shape) => list(object(vendor, shape, None)),
        Kind::Items => {
            let kinds = ItemKind::ALL.into_iter().filter(|kind| *kind != ItemKind::Flex || field.key == Item);
            list(
                json!({"anyOf": kinds.map(|kind| object(vendor, kind.blank().record().shape(), Some(kind))).collect::<Value>()}),
            )
        }
        Kind::Choice(choices) => json!({"type": "string", "enum": choices.names().collect::<Value>()}),
        Kind::Id => text("^[a-z0-9]+(-[a-z0-9]+)*$"),
        Kind::Time => text("^([01][0-9]|2[0-3]):[0-5][0-9]$"),
        Kind::Url => text("^https?://[^ ]+$"),
        Kind::Text | Kind::Zone | Kind::OpeningHours => json!({"type": "string"}),
        _ if vendor == Vendor::Anthropic && field.kind.bounds().is_some() => {
            json!({"type": leaf(field)["type"]})
        }
        _ => leaf(field),
    }
}
