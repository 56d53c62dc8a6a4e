//! Standard and dense KDL.

use crate::diagnostic::Notices;
use crate::diagnostic::wording::{printable, quoted};
use crate::model::record::{Element, Literal, Record, View, present_fields};
use crate::model::shape::{Field, Form, Kind, Place};
use crate::model::vocabulary::is_field_name;
use crate::model::{ItemKind, Itinerary, Key};
use crate::syntax::{Dialect, quote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Standard,
    Dense,
}

pub fn write(trip: &Itinerary, style: Style, allowed: &[String], notices: &mut Notices) -> String {
    if let [only] = &trip.tags[..]
        && !survives_splitting(only)
    {
        notices.push(format!(
            "KDL splits a lone tag at its commas and trims it, so {} will not be read back as it is",
            printable(&quoted(only))
        ));
    }
    let mut writer = Writer::new(style, if style == Style::Standard { "  " } else { "" });
    if !allowed.is_empty() {
        writer.out = format!("// oitin: allow {}\n", printable(&allowed.join(" ")));
    }
    writer.node("itinerary", trip, 0);
    writer.out
}

fn survives_splitting(text: &str) -> bool {
    !text.contains(',') && !text.is_empty() && text.trim() == text
}

/// A field as it stands in a node.
#[derive(Default)]
pub(crate) struct Written {
    /// Each with a space before it.
    pub(crate) arguments: String,
    /// Each with a space before it.
    pub(crate) properties: String,
    /// Each ending its line.
    pub(crate) children: String,
}

pub(crate) struct Writer<'i> {
    style: Style,
    /// One level of indentation.
    indent: &'i str,
    out: String,
}

impl<'i> Writer<'i> {
    pub(crate) fn new(style: Style, indent: &'i str) -> Self {
        Self { style, indent, out: String::new() }
    }

    /// One field of a record, by itself.
    pub(crate) fn field(mut self, record: &dyn Record, index: usize) -> Written {
        let field = &record.shape().fields[index];
        let mut written = Written::default();
        if let Some(view) = self.put_on_line(record, field, record.slot(index).view(), &mut written) {
            self.children(field, view, 0);
        }
        Written { children: self.out, ..written }
    }

    /// One record of the list in `field`, by itself.
    pub(crate) fn element(mut self, field: &Field, element: Element<'_>) -> String {
        self.list_element(field, element, 0);
        self.out
    }

    /// An argument or a property, with a space before it.
    pub(crate) fn entry(&self, key: Option<&str>, value: &Literal<'_>) -> String {
        let value = match self.style {
            Style::Standard => quote::literal(value, Dialect::Kdl),
            Style::Dense => quote::terse(value),
        };
        match key {
            Some(key) => format!(" {key}={value}"),
            None => format!(" {value}"),
        }
    }

    /// The arguments of a node that holds one field, each with a space before it.
    pub(crate) fn values<'v>(&self, values: impl IntoIterator<Item = Literal<'v>>) -> String {
        // Without quotes, the name of a field would look like the start of that field.
        let entry = |value: Literal<'_>| match value.as_text() {
            Some(text) if is_field_name(text) => format!(" {}", quote::quote(text, Dialect::Kdl)),
            _ => self.entry(None, &value),
        };
        values.into_iter().map(entry).collect()
    }

    fn start_line(&mut self, text: &str, depth: usize) {
        (0..depth).for_each(|_| self.out.push_str(self.indent));
        self.out.push_str(text);
    }

    /// Standard KDL writes `pick=1` as the format's own examples do; any other default is left out.
    fn is_implied(&self, field: &Field, value: &Literal<'_>) -> bool {
        field.default.is_some_and(|default| default == value.to_string())
            && (self.style == Style::Dense || field.place.is_none())
    }

    /// `opening` is the node's name, with whatever comes before its fields.
    fn node(&mut self, opening: &str, record: &dyn Record, depth: usize) {
        let mut line = Written::default();
        let mut children = Vec::new();
        for (field, view) in present_fields(record) {
            children.extend(self.put_on_line(record, field, view, &mut line).map(|view| (field, view)));
        }
        self.start_line(opening, depth);
        self.out.extend([line.arguments, line.properties]);
        if !children.is_empty() {
            self.out.push_str(" {\n");
            children.into_iter().for_each(|(field, view)| self.children(field, view, depth + 1));
            self.start_line("}", depth);
        }
        self.out.push('\n');
    }

    /// Adds a field to the line of its node, or gives its value back if that must be a child.
    fn put_on_line<'v>(
        &self,
        record: &dyn Record,
        field: &Field,
        view: View<'v>,
        line: &mut Written,
    ) -> Option<View<'v>> {
        let is_spread = matches!(field.kind, Kind::One(shape) if shape.form == Form::Spread);
        match (self.place(record, field), joined(field, view)) {
            (_, View::Absent | View::Items([])) => {}
            (_, View::Leaf(value)) if self.is_implied(field, &value) => {}
            (Place::Argument, View::Leaf(value)) => line.arguments += &self.entry(None, &value),
            (Place::Property, View::Leaf(value)) => line.properties += &self.entry(Some(field.name), &value),
            (Place::Property, View::Records(inner))
                if is_spread && present_fields(inner[0]).next().is_some() =>
            {
                for (part, view) in present_fields(inner[0]) {
                    if let View::Leaf(value) = view
                        && !self.is_implied(part, &value)
                    {
                        line.properties += &self.entry(Some(part.spread_name), &value);
                    }
                }
            }
            (_, view) => return Some(view),
        }
        None
    }

    fn place(&self, record: &dyn Record, field: &Field) -> Place {
        match self.style {
            Style::Standard => record.shape().place_of(field),
            Style::Dense if field.is_positional() => Place::Argument,
            Style::Dense => Place::Property,
        }
    }

    fn children(&mut self, field: &Field, view: View<'_>, depth: usize) {
        match view {
            View::Leaf(value) => self.line(field.name, [value], depth),
            View::Texts(texts) => self.line(field.name, texts.iter().map(Literal::text), depth),
            list => list.elements().into_iter().for_each(|element| self.list_element(field, element, depth)),
        }
    }

    fn line<'v>(&mut self, name: &str, values: impl IntoIterator<Item = Literal<'v>>, depth: usize) {
        self.start_line(name, depth);
        self.out += &self.values(values);
        self.out.push('\n');
    }

    fn list_element(&mut self, field: &Field, Element { record, kind }: Element<'_>, depth: usize) {
        match kind {
            Some(kind) if self.style == Style::Dense || kind == ItemKind::Flex => {
                self.node(kind.dense_name(), record, depth)
            }
            Some(kind) => self.node(&format!("{} type=\"{}\"", field.name, kind.name()), record, depth),
            None => {
                let stands_apart = matches!(field.key, Key::Stop | Key::Route | Key::Day) && depth > 0;
                if self.style == Style::Standard && stands_apart && !self.out.ends_with("{\n") {
                    self.out.push('\n');
                }
                self.node(field.name, record, depth);
            }
        }
    }
}

/// A list as one string, where reading that back gives the same list.
pub(crate) fn joined<'v>(field: &Field, view: View<'v>) -> View<'v> {
    match view {
        View::Texts(texts) if field.comma_separated && texts.iter().all(|text| survives_splitting(text)) => {
            View::Leaf(Literal::text(texts.join(", ")))
        }
        View::Texts([only]) => View::Leaf(Literal::text(only.as_str())),
        view => view,
    }
}
