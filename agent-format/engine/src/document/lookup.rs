//! What is at an offset, and where an id is defined and used.

use super::Document;
use oitin_core::diagnostic::Span;
use oitin_core::model::record::{Record, View, present_fields};
use oitin_core::model::shape::Kind;
use oitin_core::model::{Id, IdKind};
use oitin_core::syntax::{Node, NodeKind};

/// The innermost part of a trip at some place in its text.
#[derive(Clone, Debug, PartialEq)]
pub struct Part<'d> {
    /// Its place in the trip's JSON form, as a JSON Pointer such as `/stops/2/dur/min`.
    pub pointer: String,
    /// The kind of record that it is or belongs to, by its name in KDL.
    pub record: &'static str,
    /// The field, by its name in KDL, if the place is on one.
    pub field: Option<&'static str>,
    /// The value of that field, or else all of the record.
    pub span: Span,
    /// The id that the field defines or refers to.
    pub id: Option<(IdKind, &'d Id)>,
}

impl Document<'_> {
    /// What is at a byte offset. `None` outside the itinerary, and in an imported format.
    ///
    /// ```
    /// let text = r#"itinerary P { stop a A Go min=2; day "2027-04-16" { stop a; }; }"#;
    /// let document = oitin::Document::read(text, &Default::default());
    /// assert_eq!(document.at(text.find("min").unwrap()).unwrap().pointer, "/stops/0/dur/min");
    /// let (kind, id) = document.at(text.rfind("a;").unwrap()).unwrap().id.unwrap();
    /// assert_eq!(document.definition(kind, id.as_str()).unwrap().start(), text.find("a A").unwrap());
    /// ```
    pub fn at(&self, offset: usize) -> Option<Part<'_>> {
        let trip = self.trip()?;
        let root = self.root().filter(|root| root.span.contains(Span::at(offset)))?;
        let mut part = part_at(root, trip, String::new(), Span::at(offset));
        if part.field.is_some() {
            let mention =
                trip.definitions().chain(trip.references()).find(|mention| mention.span == part.span);
            part.id = mention.map(|mention| (mention.kind, mention.id));
        }
        Some(part)
    }

    /// The id of the stop or the route, where that is defined.
    pub fn definition(&self, kind: IdKind, id: &str) -> Option<Span> {
        let mut definitions = self.trip()?.definitions();
        definitions.find(|it| it.kind == kind && it.id.as_str() == id).map(|it| it.span)
    }

    /// Each `from`, `to` and listing that names a stop or a route, in the order of the text.
    pub fn uses(&self, kind: IdKind, id: &str) -> Vec<Span> {
        let references = self.trip().into_iter().flat_map(|trip| trip.references());
        let mut uses: Vec<Span> =
            references.filter(|it| it.kind == kind && it.id.as_str() == id).map(|it| it.span).collect();
        uses.sort();
        uses
    }

    /// Whether a comment stands within the record at `head`, after it on its line, or on a line of its own above it.
    pub(crate) fn has_comment(&self, head: Span) -> bool {
        let Some(node) = self.root().and_then(|root| root.child_around(head)) else { return false };
        let is_about_it = |comment: &Span| {
            let between = |start: usize, end: usize| {
                self.text.get(start..end).map(|it| it.trim_matches([' ', '\t', ';']))
            };
            let starts_its_line =
                || self.text[..comment.start()].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
            node.span.contains(*comment)
                || between(node.span.end(), comment.start()) == Some("")
                || (matches!(between(comment.end(), node.span.start()), Some("\n" | "\r\n" | "\r"))
                    && starts_its_line())
        };
        let first_within = self.comments.partition_point(|comment| comment.start() < node.span.start());
        self.comments.iter().skip(first_within.saturating_sub(1)).take(2).any(is_about_it)
    }

    /// The node of the itinerary.
    pub(super) fn root(&self) -> Option<&Node<'_>> {
        let head = self.trip()?.span();
        self.nodes.iter().find(|node| node.span.contains(head)).map(|node| node_of(node, head))
    }
}

/// The node, within `outer`, of the record whose head is `head`.
pub(super) fn node_of<'n, 'a>(outer: &'n Node<'a>, head: Span) -> &'n Node<'a> {
    match outer.child_around(head) {
        Some(child) if child.kind != NodeKind::Scalar => node_of(child, head),
        _ => outer,
    }
}

fn part_at(node: &Node<'_>, record: &dyn Record, pointer: String, place: Span) -> Part<'static> {
    let shape = record.shape();
    // A field's name stands for its value.
    let entry = node.entries.iter().map(|entry| entry.span()).find(|span| span.contains(place));
    let around = entry.or(node.child_around(place).map(|child| child.span)).unwrap_or(place);
    for (field, view) in present_fields(record) {
        let pointer = format!("{pointer}/{}", field.json_name);
        if let View::Leaf(_) | View::Texts(_) = view {
            let written = shape.index_of(field.key).and_then(|index| record.spans().get(index));
            if let Some(span) = written.filter(|span| around.contains(*span)) {
                return Part { pointer, record: shape.name, field: Some(field.name), span, id: None };
            }
        }
        for (index, element) in view.elements().into_iter().enumerate() {
            let inner = node_of(node, element.record.spans().head);
            let is_spread = std::ptr::eq(inner, node);
            if is_spread || inner.span.contains(place) {
                let pointer = if let Kind::One(_) = field.kind {
                    pointer.clone()
                } else {
                    format!("{pointer}/{index}")
                };
                let part = part_at(inner, element.record, pointer, place);
                if !is_spread || part.field.is_some() {
                    return part;
                }
            }
        }
    }
    Part { pointer, record: shape.name, field: None, span: node.span, id: None }
}
