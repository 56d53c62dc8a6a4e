//! YAML, as the same nodes as JSON. A scalar keeps its text, so `00481127` keeps its zeros and `19:30` is no number.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::limits::{MAX_DEPTH, MAX_INPUT_BYTES, too_deep};
use super::node::{Node, NodeKind, Scalar, Value, parse_number};
use crate::diagnostic::format_rules::{DUPLICATE_FIELD, INPUT_LIMIT, SYNTAX};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::record::Literal;

/// What a node counts towards the size limit besides its text: roughly the line that it would take.
const NODE_WEIGHT: usize = 32;

/// A node with what it would cost to copy.
#[derive(Clone)]
struct Measured<'a> {
    node: Node<'a>,
    weight: usize,
    height: usize,
}

struct Open<'a> {
    measured: Measured<'a>,
    anchor: usize,
    key: Option<Node<'a>>,
}

#[derive(Default)]
struct Builder<'a> {
    open: Vec<Open<'a>>,
    anchors: HashMap<usize, Measured<'a>>,
    /// The weight of everything that anchors and aliases have copied.
    copied: usize,
    root: Option<Node<'a>>,
}

/// Parses the part of `text` that `body` covers.
pub fn parse(text: &str, body: Span) -> Result<Node<'_>, Box<Diagnostic>> {
    let start = body.start();
    let body = body.of(text);
    // The parser counts characters.
    let offsets: Vec<u32> = if body.is_ascii() {
        Vec::new()
    } else {
        body.char_indices().map(|(offset, _)| offset as u32).collect()
    };
    let byte = |index: usize| {
        start
            + if offsets.is_empty() {
                index.min(body.len())
            } else {
                offsets.get(index).map_or(body.len(), |offset| *offset as usize)
            }
    };
    let mut builder = Builder::default();
    for event in Parser::new_from_str(body) {
        let (event, span) = event.map_err(|error| {
            let at = byte(error.marker().index());
            // The parser points at the value before a line that is indented with a tab.
            let tab = if error.info().contains("tab") { text[at..].find('\t') } else { None };
            let at = at + tab.unwrap_or_default();
            let span = Span::new(at, text.ceil_char_boundary(at + 1));
            let help = "check the indentation, which takes spaces only, and put quotes around text with `: ` or ` #` in it";
            if error.info().contains("recursion") { too_deep(span) } else { Diagnostic::new(&SYNTAX, span, format!("this is not valid YAML: {}", error.info())).help(help) }
        })?;
        builder.event(event, Span::new(byte(span.start.index()), byte(span.end.index())))?;
    }
    Ok(builder.root.unwrap_or_else(|| Node::scalar(Value { scalar: Scalar::Null, span: Span::at(start) })))
}

impl<'a> Builder<'a> {
    fn event(&mut self, event: Event<'a>, span: Span) -> Result<(), Box<Diagnostic>> {
        match event {
            Event::Scalar(text, style, anchor, _) => {
                let weight = NODE_WEIGHT + text.len();
                let is_plain = style == ScalarStyle::Plain;
                // `1.125` without quotes is a decimal, where "1.125" could be thousands.
                let is_decimal = || {
                    text.contains('.') && parse_number(&text).is_some_and(|number| number.to_string() == text)
                };
                let scalar = match &*text {
                    "" | "~" | "null" | "Null" | "NULL" if is_plain => Scalar::Null,
                    _ if is_plain && is_decimal() => Scalar::number(&text),
                    _ => Scalar::text(text),
                };
                let node = Node::scalar(Value { scalar, span });
                self.add(Measured { node, weight, height: 0 }, anchor)
            }
            Event::SequenceStart(anchor, _) => self.start(NodeKind::Array, anchor, span),
            Event::MappingStart(anchor, _) => self.start(NodeKind::Object, anchor, span),
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { mut measured, anchor, .. }) = self.open.pop() else { return Ok(()) };
                merge_keys(&mut measured.node);
                self.add(measured, anchor)
            }
            Event::Alias(anchor) => {
                let unknown =
                    || Diagnostic::new(&SYNTAX, span, "this alias stands inside the node that it names");
                let (weight, height) = self
                    .anchors
                    .get(&anchor)
                    .map(|target| (target.weight, target.height))
                    .ok_or_else(unknown)?;
                self.charge(weight, span)?;
                if self.open.len() + height > MAX_DEPTH {
                    return Err(Box::new(too_deep(span)));
                }
                self.add(self.anchors[&anchor].clone(), 0)
            }
            _ => Ok(()),
        }
    }

    fn charge(&mut self, weight: usize, span: Span) -> Result<(), Box<Diagnostic>> {
        self.copied += weight;
        if self.copied <= MAX_INPUT_BYTES {
            return Ok(());
        }
        let finding = Diagnostic::new(
            &INPUT_LIMIT,
            span,
            "with its aliases expanded, this YAML is larger than the limit of 16 MiB",
        );
        Err(Box::new(finding.help("write the values out, without aliases of aliases")))
    }

    fn start(&mut self, kind: NodeKind, anchor: usize, span: Span) -> Result<(), Box<Diagnostic>> {
        if self.open.len() == MAX_DEPTH {
            return Err(Box::new(too_deep(span)));
        }
        self.open.push(Open {
            measured: Measured { node: Node::new(kind, span), weight: NODE_WEIGHT, height: 1 },
            anchor,
            key: None,
        });
        Ok(())
    }

    fn add(&mut self, measured: Measured<'a>, anchor: usize) -> Result<(), Box<Diagnostic>> {
        if anchor > 0 {
            self.charge(measured.weight, measured.node.head)?;
            self.anchors.insert(anchor, measured.clone());
        }
        let Measured { node, weight, height } = measured;
        let Some(Open { measured: parent, key, .. }) = self.open.last_mut() else {
            return self.set_root(node);
        };
        parent.weight += weight;
        parent.height = parent.height.max(height + 1);
        let child = match key.take() {
            None if parent.node.kind == NodeKind::Object => {
                *key = Some(node);
                return Ok(());
            }
            None => node,
            Some(key) => match key.entries.into_iter().next().map(|entry| entry.value.scalar) {
                Some(Scalar::Literal(Literal::Text(name))) => node.named(name, key.head),
                Some(Scalar::Literal(number)) => node.named(number.to_string().into(), key.head),
                _ => return Err(Box::new(Diagnostic::new(&SYNTAX, key.head, "a key must be text"))),
            },
        };
        // A block has no bracket to point at.
        if parent.node.children.is_empty() {
            parent.node.head = if child.kind == NodeKind::Scalar { child.span } else { child.name_span };
        }
        parent.node.children.push(child);
        Ok(())
    }

    fn set_root(&mut self, node: Node<'a>) -> Result<(), Box<Diagnostic>> {
        match &self.root {
            _ if node.value().is_some_and(|value| value.scalar == Scalar::Null) => {}
            None => self.root = Some(node),
            Some(first) => {
                let finding =
                    Diagnostic::new(&DUPLICATE_FIELD, node.head, "the file holds a second YAML document");
                return Err(Box::new(
                    finding.related(first.head, "the first").help("give each trip its own file"),
                ));
            }
        }
        Ok(())
    }
}

/// `<<: *defaults` adds the keys that the mapping does not have itself.
fn merge_keys(mapping: &mut Node<'_>) {
    let merged: Vec<Node<'_>> = mapping.children.extract_if(.., |child| child.name == "<<").collect();
    if merged.is_empty() {
        return;
    }
    let mut names: std::collections::HashSet<String> =
        mapping.children.iter().map(|child| child.name.to_string()).collect();
    let sources = merged
        .into_iter()
        .flat_map(|node| if node.kind == NodeKind::Array { node.children } else { vec![node] });
    mapping.children.extend(
        sources.flat_map(|source| source.children).filter(|member| names.insert(member.name.to_string())),
    );
}
