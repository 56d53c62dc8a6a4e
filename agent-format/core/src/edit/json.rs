//! Edits to JSON.

use serde::Serialize;

use super::edits::edited_part;
use super::pairing::{Origin, pair};
use crate::diagnostic::{Edit, Span};
use crate::model::record::{Element, Record, View, changed_fields};
use crate::model::shape::Kind;
use crate::model::{BOOKINGS_SCHEMA, Itinerary};
use crate::syntax::lines::margin;
use crate::syntax::{Dialect, Node, NodeKind, line_ending, quote};
use crate::write::json::{Member, header, to_text};

pub(super) fn edits(text: &str, root: &Node<'_>, old: &Itinerary, new: &Itinerary) -> Vec<Edit> {
    let first = root.children.first();
    let first_margin = first.map_or("", |member| margin(text, member.span.start()));
    let mut editor = Editor {
        text,
        indent: first_margin.strip_prefix(margin(text, root.head.start())).unwrap_or_default(),
        line_ending: line_ending(text),
        is_spaced: first.is_some_and(|member| member.head.start() > member.name_span.end() + 1),
        edits: Vec::new(),
    };
    editor.object(root, old, new);
    // The public schema refuses the extension's fields.
    if let Some(schema) = root.child("$schema")
        && header(old) != header(new)
        && header(new).contains(&("$schema", BOOKINGS_SCHEMA))
    {
        editor.replace(schema.head, &quote::quote(BOOKINGS_SCHEMA, Dialect::Json));
    }
    editor.edits
}

struct Editor<'t> {
    text: &'t str,
    /// One level of indentation.
    indent: &'t str,
    line_ending: &'static str,
    /// Whether a space follows each colon.
    is_spaced: bool,
    edits: Vec<Edit>,
}

/// A member or an element of a container, as it is to be.
enum Piece {
    /// The child with this index.
    Kept(usize),
    New(String),
}

/// The white space of a container.
struct Layout {
    after_opening: String,
    /// With the comma.
    between: String,
    before_closing: String,
    /// The indentation of a new value, unless values here are written on one line.
    margin: Option<String>,
}

fn value_span(node: &Node<'_>) -> Span {
    Span::new(node.head.start(), node.span.end())
}

impl Editor<'_> {
    fn object(&mut self, node: &Node<'_>, old: &dyn Record, new: &dyn Record) {
        let fields = old.shape().fields;
        let layout = self.layout(node);
        // Each piece with the index of its field. A key such as `type` has none, and so comes first.
        let field_of = |member: &Node<'_>| fields.iter().position(|field| field.answers_to(&member.name));
        let mut pieces: Vec<(Option<usize>, Piece)> = node
            .children
            .iter()
            .enumerate()
            .map(|(index, member)| (field_of(member), Piece::Kept(index)))
            .collect();
        for index in changed_fields(old, new) {
            let field = &fields[index];
            let before = old.slot(index).view();
            let after = new.slot(index).view();
            let Some(member) = node.children.iter().find(|member| field_of(member) == Some(index)) else {
                let space = if self.is_spaced { " " } else { "" };
                let value = self.written(&Member(field, &after), layout.margin.as_deref());
                let place =
                    pieces.iter().rposition(|(field, _)| *field < Some(index)).map_or(0, |last| last + 1);
                pieces.insert(
                    place,
                    (Some(index), Piece::New(format!("\"{}\":{space}{value}", field.json_name))),
                );
                continue;
            };
            match (field.kind, member.kind, &before, &after) {
                (.., View::Absent) => pieces.retain(|(field, _)| *field != Some(index)),
                (Kind::One(_), NodeKind::Object, View::Records(old), View::Records(new)) => {
                    self.object(member, old[0], new[0])
                }
                (Kind::Many(_) | Kind::Items, NodeKind::Array, ..) => {
                    self.array(member, &before.elements(), &after.elements())
                }
                (Kind::Texts, NodeKind::Array, ..) => {
                    let is_spread = value_span(member).of(self.text).contains(['\n', '\r']);
                    let margin = is_spread.then(|| margin(self.text, member.span.start()));
                    self.replace(value_span(member), &self.written(&Member(field, &after), margin));
                }
                _ => {
                    let value = self.written(&Member(field, &after), layout.margin.as_deref());
                    self.edits.push(Edit::new(value_span(member), value));
                }
            }
        }
        self.arrange(node, &layout, pieces.into_iter().map(|(_, piece)| piece));
    }

    fn array(&mut self, node: &Node<'_>, old: &[Element<'_>], new: &[Element<'_>]) {
        let layout = self.layout(node);
        let mut pieces = Vec::new();
        for (element, origin) in new.iter().zip(pair(old, new)) {
            pieces.push(match origin {
                Origin::Stays(index) => {
                    self.object(&node.children[index], old[index].record, element.record);
                    Piece::Kept(index)
                }
                Origin::Moves(index) => {
                    let moved = &node.children[index];
                    let first_edit = self.edits.len();
                    self.object(moved, old[index].record, element.record);
                    Piece::New(edited_part(self.text, moved.span, self.edits.split_off(first_edit)))
                }
                Origin::New => Piece::New(self.written(element, layout.margin.as_deref())),
            });
        }
        self.arrange(node, &layout, pieces.into_iter());
    }

    fn layout(&self, node: &Node<'_>) -> Layout {
        let between = |start: usize, end: usize| self.text[start..end].to_owned();
        let own_margin = margin(self.text, node.span.start());
        let (after_opening, before_closing) = match (node.children.first(), node.children.last()) {
            (Some(first), Some(last)) => {
                (between(node.head.end(), first.span.start()), between(last.span.end(), node.span.end() - 1))
            }
            _ if self.indent.is_empty() => (String::new(), String::new()),
            _ => (
                format!("{}{own_margin}{}", self.line_ending, self.indent),
                format!("{}{own_margin}", self.line_ending),
            ),
        };
        let margin = after_opening.rsplit_once(['\n', '\r']).map(|(_, margin)| margin.to_owned());
        let between = match &margin {
            Some(margin) => format!(",{}{margin}", self.line_ending),
            None => if self.is_spaced { ", " } else { "," }.to_owned(),
        };
        let mut containers = node.children.iter().filter(|child| !child.children.is_empty()).peekable();
        let spreads_values = containers.peek().is_none()
            || containers.any(|child| child.span.of(self.text).contains(['\n', '\r']));
        Layout { after_opening, between, before_closing, margin: if spreads_values { margin } else { None } }
    }

    /// A value over several lines, of which all but the first start with `margin`, or else on one line.
    fn written(&self, value: &impl Serialize, margin: Option<&str>) -> String {
        if margin.is_none() && !self.is_spaced {
            return to_text(value, false);
        }
        let mut written = String::new();
        for line in to_text(value, true).lines() {
            let content = line.trim_start_matches(' ');
            match margin {
                _ if written.is_empty() => {}
                Some(margin) => {
                    let depth = (line.len() - content.len()) / 2;
                    written.extend([self.line_ending, margin, &self.indent.repeat(depth)]);
                }
                None if written.ends_with(',') => written.push(' '),
                None => {}
            }
            written.push_str(content);
        }
        written
    }

    /// Rewrites each stretch between two kept children in which something comes or goes.
    fn arrange(&mut self, node: &Node<'_>, layout: &Layout, pieces: impl Iterator<Item = Piece>) {
        let end = node.children.len();
        let mut previous: Option<usize> = None;
        let mut added: Vec<String> = Vec::new();
        for piece in pieces.chain([Piece::Kept(end)]) {
            let next = match piece {
                Piece::Kept(index) => index,
                Piece::New(text) => {
                    added.push(text);
                    continue;
                }
            };
            if !added.is_empty() || next != previous.map_or(0, |previous| previous + 1) {
                let lead = if previous.is_some() { &layout.between } else { &layout.after_opening };
                let tail = if next < end { &layout.between } else { &layout.before_closing };
                let text = match previous {
                    _ if !added.is_empty() => format!("{lead}{}{tail}", added.join(&layout.between)),
                    Some(_) => tail.clone(),
                    None if next < end => lead.clone(),
                    None => String::new(),
                };
                let start = previous.map_or(node.head.end(), |previous| node.children[previous].span.end());
                let stop = node.children.get(next).map_or(node.span.end() - 1, |child| child.span.start());
                self.replace(Span::new(start, stop), &text);
            }
            added.clear();
            previous = Some(next);
        }
    }

    /// Replaces only the part of `span` that differs from `new`.
    fn replace(&mut self, span: Span, new: &str) {
        let old = span.of(self.text);
        let same = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
            pairs.take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
        };
        let start = same(&mut old.chars().zip(new.chars()));
        let end = same(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
        if old != new {
            self.edits.push(Edit::new(
                Span::new(span.start() + start, span.end() - end),
                &new[start..new.len() - end],
            ));
        }
    }
}
