//! Standard and dense KDL.

use crate::diagnostic::wording::{printable, quoted};
use crate::model::record::{Literal, Record, View, present_fields};
use crate::model::shape::{Field, Form, Kind, Place};
use crate::model::{Item, ItemKind, Itinerary};
use crate::syntax::{Dialect, quote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Standard,
    Dense,
}

struct Writer<'n> {
    style: Style,
    out: String,
    notices: &'n mut Vec<String>,
}

pub(super) fn write(trip: &Itinerary, style: Style, allowed: &[String], notices: &mut Vec<String>) -> String {
    let header = if allowed.is_empty() {
        String::new()
    } else {
        format!("// oitin: allow {}\n", printable(&allowed.join(" ")))
    };
    let mut writer = Writer { style, out: header, notices };
    writer.node("itinerary", trip, 0);
    writer.out
}

impl Writer<'_> {
    fn start_line(&mut self, text: &str, depth: usize) {
        if self.style == Style::Standard {
            (0..depth).for_each(|_| self.out.push_str("  "));
        }
        self.out.push_str(text);
    }

    fn entry(&mut self, key: Option<&str>, value: &Literal<'_>) {
        self.out.push(' ');
        self.out.extend(key.into_iter().flat_map(|key| [key, "="]));
        self.out.push_str(&if self.style == Style::Dense {
            quote::terse(value)
        } else {
            quote::literal(value, Dialect::Kdl)
        });
    }

    /// Standard KDL writes `pick=1` as the format's own examples do; any other default is left out.
    fn is_implied(&self, field: &Field, value: &Literal<'_>) -> bool {
        field.default.is_some_and(|default| default == value.to_string())
            && (self.style == Style::Dense || field.place.is_none())
    }

    /// `opening` is the node's name, with whatever comes before its fields.
    fn node(&mut self, opening: &str, record: &dyn Record, depth: usize) {
        self.start_line(opening, depth);
        let (mut properties, mut children) = (Vec::new(), Vec::new());
        for (field, view) in present_fields(record) {
            let view = self.joined(field, view);
            match (self.place(record, field), view) {
                (_, View::Leaf(value)) if self.is_implied(field, &value) => {}
                (Place::Argument, View::Leaf(value)) => self.entry(None, &value),
                (Place::Property, View::Leaf(value)) => properties.push((field.name, value)),
                (Place::Property, View::Records(inner))
                    if matches!(field.kind, Kind::One(shape) if shape.form == Form::Spread)
                        && present_fields(inner[0]).next().is_some() =>
                {
                    properties.extend(present_fields(inner[0]).filter_map(|(field, view)| match view {
                        View::Leaf(value) if !self.is_implied(field, &value) => {
                            Some((field.spread_name, value))
                        }
                        _ => None,
                    }));
                }
                (_, View::Items([])) => {}
                (_, view) => children.push((field, view)),
            }
        }
        properties.iter().for_each(|(key, value)| self.entry(Some(key), value));
        if !children.is_empty() {
            self.out.push_str(" {\n");
            children.into_iter().for_each(|(field, view)| self.children(field, view, depth + 1));
            self.start_line("}", depth);
        }
        self.out.push('\n');
    }

    fn place(&self, record: &dyn Record, field: &Field) -> Place {
        match self.style {
            Style::Standard => record.shape().place_of(field),
            Style::Dense if field.is_positional() => Place::Argument,
            Style::Dense => Place::Property,
        }
    }

    /// A list as one string, where reading that back gives the same list.
    fn joined<'v>(&mut self, field: &Field, view: View<'v>) -> View<'v> {
        let survives_splitting =
            |text: &String| !text.contains(',') && !text.is_empty() && text.trim() == text;
        match view {
            View::Texts(texts) if field.comma_separated && texts.iter().all(survives_splitting) => {
                View::Leaf(Literal::text(texts.join(", ")))
            }
            View::Texts([only]) => {
                if field.comma_separated {
                    self.notices.push(format!("KDL splits a lone tag at its commas and trims it, so {} will not be read back as it is", printable(&quoted(only))));
                }
                View::Leaf(Literal::text(only.as_str()))
            }
            view => view,
        }
    }

    fn children(&mut self, field: &Field, view: View<'_>, depth: usize) {
        match view {
            View::Absent => {}
            View::Leaf(value) => self.line(field.name, [value], depth),
            View::Texts(texts) => self.line(field.name, texts.iter().map(Literal::text), depth),
            View::Records(records) => {
                for record in records {
                    if self.style == Style::Standard
                        && depth == 1
                        && record.shape().form == Form::Block
                        && !self.out.ends_with("{\n")
                    {
                        self.out.push('\n');
                    }
                    self.node(field.name, record, depth);
                }
            }
            View::Items(items) => items.iter().for_each(|item| self.item(field.name, item, depth)),
        }
    }

    fn line<'v>(&mut self, name: &str, values: impl IntoIterator<Item = Literal<'v>>, depth: usize) {
        self.start_line(name, depth);
        values.into_iter().for_each(|value| self.entry(None, &value));
        self.out.push('\n');
    }

    fn item(&mut self, name: &str, item: &Item, depth: usize) {
        let kind = item.kind();
        if self.style == Style::Dense || kind == ItemKind::Flex {
            self.node(kind.dense_name(), item.record(), depth);
        } else {
            self.node(&format!("{name} type=\"{}\"", kind.name()), item.record(), depth);
        }
    }
}
