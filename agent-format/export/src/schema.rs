//! The JSON Schema, built from the model's own declarations.

use serde_json::{Map, Value, json};

use oitin_core::model::shape::{Field, Kind, Shape};
use oitin_core::model::{BOOKINGS_SCHEMA, ItemKind, Itinerary, Key, PUBLIC_SCHEMA, VERSION};

const DATE: &str = r"\d{4}-\d{2}-\d{2}";
const CLOCK: &str = r"([01]\d|2[0-3]):[0-5]\d";

/// A JSON Schema (draft 2020-12) for itineraries: plain 0.2 if `portable`, else with the bookings extension.
///
/// It checks each value's shape. References, zone names and the quality rules need `oitin::validate`.
pub fn schema(portable: bool) -> String {
    let mut builder = Builder { portable, definitions: Map::new() };
    let addresses = if portable { &[PUBLIC_SCHEMA][..] } else { &[PUBLIC_SCHEMA, BOOKINGS_SCHEMA] };
    let header = [("$schema", json!({"enum": addresses})), ("version", json!({"const": VERSION}))];
    let mut root = Map::new();
    root.insert("$schema".into(), json!("https://json-schema.org/draft/2020-12/schema"));
    root.insert("$id".into(), json!(if portable { "urn:oitin:schema:plain:0.2" } else { BOOKINGS_SCHEMA }));
    root.insert(
        "title".into(),
        json!(if portable {
            "Open Itinerary 0.2"
        } else {
            "Open Itinerary 0.2 with oitin's bookings extension"
        }),
    );
    root.extend(builder.object(Itinerary::SHAPE, &header, false));
    root.insert("$defs".into(), builder.definitions.into());
    oitin_core::write::json::to_text(&root, true) + "\n"
}

/// The schema of a field that holds one value.
pub(super) fn leaf(field: &Field) -> Value {
    Builder { portable: false, definitions: Map::new() }.property(field)
}

struct Builder {
    portable: bool,
    definitions: Map<String, Value>,
}

impl Builder {
    fn object(
        &mut self,
        shape: &Shape,
        leading: &[(&str, Value)],
        requires_leading: bool,
    ) -> Map<String, Value> {
        let fields: Vec<&Field> =
            shape.fields.iter().filter(|field| !(self.portable && field.extension)).collect();
        let mut properties: Map<String, Value> =
            leading.iter().map(|(key, value)| (key.to_string(), value.clone())).collect();
        for field in &fields {
            let mut property = self.property(field);
            property["description"] = json!(field.doc.trim());
            properties.insert(field.json_name.into(), property);
        }
        let own = fields
            .iter()
            .filter(|field| field.required || field.key == Key::Source)
            .map(|field| field.json_name);
        let required_leading = if requires_leading { leading } else { &[] };
        let required: Vec<&str> = required_leading.iter().map(|(key, _)| *key).chain(own).collect();
        let parts = [
            ("description", json!(shape.doc.trim())),
            ("type", json!("object")),
            ("required", json!(required)),
            ("additionalProperties", json!(false)),
            ("properties", properties.into()),
        ];
        parts.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }

    fn reference(&mut self, name: &str, shape: &Shape, leading: &[(&str, Value)]) -> Value {
        if !self.definitions.contains_key(name) {
            let definition = self.object(shape, leading, true);
            self.definitions.insert(name.to_owned(), definition.into());
        }
        json!({"$ref": format!("#/$defs/{name}")})
    }

    fn property(&mut self, field: &Field) -> Value {
        let text = |pattern: &str| json!({"type": "string", "pattern": pattern});
        let list = |items: Value| {
            if field.required {
                json!({"type": "array", "minItems": 1, "items": items})
            } else {
                json!({"type": "array", "items": items})
            }
        };
        match field.kind {
            Kind::Text | Kind::Id if field.required => text(r"\S"),
            Kind::Text | Kind::Id | Kind::Zone => json!({"type": "string"}),
            Kind::Url => json!({"type": "string", "format": "uri"}),
            Kind::OpeningHours => text(r"\S"),
            Kind::PlaceId => text(r"^[^\s:]+:.*\S"),
            Kind::Date => json!({"type": "string", "format": "date", "pattern": format!("^{DATE}$")}),
            Kind::Time => {
                let date = if field.takes_a_date { format!("{DATE}|") } else { String::new() };
                text(&format!(
                    r"^({CLOCK}|{date}{DATE}T{CLOCK}(:\d{{2}}(\.\d+)?)?(Z|[+-]\d{{2}}(:?\d{{2}})?)?)$"
                ))
            }
            Kind::Timestamp => json!({"type": "string", "format": "date-time"}),
            Kind::Currency => text("^[A-Z]{3}$"),
            Kind::Bool => json!({"type": "boolean"}),
            Kind::Choice(choices) => json!({"enum": choices.names().collect::<Vec<_>>()}),
            Kind::Texts => match field.each {
                Some(Kind::Choice(choices)) if field.takes_a_tag => list(text(&format!(
                    "^({}|[a-z]+:[a-z0-9-]+)$",
                    choices.names().collect::<Vec<_>>().join("|")
                ))),
                Some(Kind::Choice(choices)) => list(json!({"enum": choices.names().collect::<Vec<_>>()})),
                _ => list(json!({"type": "string"})),
            },
            Kind::One(shape) => self.reference(shape.name, shape, &[]),
            Kind::Many(shape) => list(self.reference(shape.name, shape, &[])),
            Kind::Items => {
                let kinds = ItemKind::ALL
                    .into_iter()
                    .filter(|kind| *kind != ItemKind::Flex || field.key == Key::Item);
                let item = |kind: ItemKind| {
                    let name = format!("{}_item", kind.name());
                    self.reference(
                        &name,
                        kind.blank().record().shape(),
                        &[("type", json!({"const": kind.name()}))],
                    )
                };
                list(json!({"oneOf": kinds.map(item).collect::<Vec<_>>()}))
            }
            Kind::Hours
            | Kind::Kilometres
            | Kind::Amount
            | Kind::Latitude
            | Kind::Longitude
            | Kind::Pick
            | Kind::Count => {
                let (minimum, maximum) = field.kind.bounds().unwrap_or_default();
                json!({"type": if matches!(field.kind, Kind::Pick | Kind::Count) { "integer" } else { "number" }, "minimum": minimum, "maximum": maximum})
            }
        }
    }
}
