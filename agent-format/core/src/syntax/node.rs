//! The tree that KDL, JSON and YAML are all parsed into.

use std::borrow::Cow;

use rust_decimal::Decimal;

use super::dialect::Dialect;
use super::limits::SEARCHED_ENTRIES;
use crate::diagnostic::{Diagnostic, Findings, Span};
use crate::model::record::Literal;

pub struct Tree<'a> {
    pub dialect: Dialect,
    pub nodes: Vec<Node<'a>>,
    pub comments: Vec<Span>,
    /// KDL's `(type)` annotations, which the format has no use for.
    pub(crate) annotations: Vec<Span>,
    pub findings: Findings,
    /// Whether the text ends early, so that anything may be missing from it.
    pub(crate) truncated: bool,
}

impl Tree<'_> {
    pub(crate) fn empty(dialect: Dialect) -> Self {
        Self {
            dialect,
            nodes: Vec::new(),
            comments: Vec::new(),
            annotations: Vec::new(),
            findings: Findings::default(),
            truncated: false,
        }
    }

    pub(crate) fn refused(dialect: Dialect, reason: Diagnostic) -> Self {
        Self { findings: Findings::from_iter([reason]), truncated: true, ..Self::empty(dialect) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// A KDL node with no braces.
    Line,
    /// A KDL node with braces.
    Block,
    /// Its one entry is its value.
    Scalar,
    /// Its children are its members.
    Object,
    /// Its children, which have no names, are its elements.
    Array,
}

#[derive(Clone, Debug)]
pub struct Node<'a> {
    pub kind: NodeKind,
    pub name: Cow<'a, str>,
    pub name_span: Span,
    /// In KDL, the name and the entries. Elsewhere, the value, or the bracket that opens it.
    pub head: Span,
    /// From the name to the last entry or closing bracket, with any that is commented out.
    pub span: Span,
    pub entries: Box<[NodeEntry<'a>]>,
    pub children: Vec<Node<'a>>,
    /// Whether part of it could not be read.
    pub(crate) damaged: bool,
}

impl<'a> Node<'a> {
    pub(crate) fn new(kind: NodeKind, span: Span) -> Self {
        Self {
            kind,
            name: Cow::Borrowed(""),
            name_span: span,
            head: span,
            span,
            entries: Box::default(),
            children: Vec::new(),
            damaged: false,
        }
    }

    pub(crate) fn scalar(value: Value<'a>) -> Self {
        let node = Self::new(NodeKind::Scalar, value.span);
        Self { entries: Box::new([NodeEntry { key: None, value }]), ..node }
    }

    pub(crate) fn named(self, name: Cow<'a, str>, name_span: Span) -> Self {
        Self { name, name_span, span: name_span.to(self.span), ..self }
    }

    pub(crate) fn arguments(&self) -> impl Iterator<Item = &Value<'a>> {
        self.entries.iter().filter(|entry| entry.key.is_none()).map(|entry| &entry.value)
    }

    pub(crate) fn has_property(&self, name: &str) -> bool {
        self.entries
            .iter()
            .take(SEARCHED_ENTRIES)
            .any(|entry| entry.key.as_ref().is_some_and(|(key, _)| key == name))
    }

    /// The value of a JSON or YAML scalar.
    pub fn value(&self) -> Option<&Value<'a>> {
        if self.kind == NodeKind::Scalar { self.arguments().next() } else { None }
    }

    /// The child within which `span` lies.
    pub fn child_around(&self, span: Span) -> Option<&Self> {
        let started = self.children.partition_point(|child| child.span.start() <= span.start());
        self.children[..started].last().filter(|child| child.span.contains(span))
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }
}

/// An argument, or with a key, a property.
#[derive(Clone, Debug)]
pub struct NodeEntry<'a> {
    pub(crate) key: Option<(Cow<'a, str>, Span)>,
    pub(crate) value: Value<'a>,
}

impl NodeEntry<'_> {
    pub fn span(&self) -> Span {
        self.key.as_ref().map_or(self.value.span, |(_, key)| key.to(self.value.span))
    }
}

#[derive(Clone, Debug)]
pub struct Value<'a> {
    pub scalar: Scalar<'a>,
    pub(crate) span: Span,
}

impl Value<'_> {
    pub fn as_text(&self) -> Option<&str> {
        if let Scalar::Literal(literal) = &self.scalar { literal.as_text() } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Scalar<'a> {
    Literal(Literal<'a>),
    Null,
    /// A number that is not finite, or has more digits than can be kept.
    Inexact,
    /// Text that could not be read, and has been reported.
    Unreadable,
}

impl<'a> Scalar<'a> {
    pub(crate) fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Literal(Literal::text(text))
    }

    pub(crate) fn number(digits: &str) -> Self {
        parse_number(digits).map_or(Self::Inexact, |number| Self::Literal(Literal::Number(number)))
    }
}

/// A decimal number, with or without an exponent. `None` unless every digit is kept.
pub fn parse_number(digits: &str) -> Option<Decimal> {
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let mantissa =
        if mantissa.contains('.') { mantissa.trim_end_matches('0').trim_end_matches('.') } else { mantissa };
    let mut number = Decimal::from_str_exact(mantissa).ok()?;
    let exponent: i32 = exponent.replace('_', "").parse().ok()?;
    if exponent < 0 {
        number.set_scale(number.scale().checked_add(exponent.unsigned_abs())?).ok()?;
    } else if exponent > 0 {
        let power =
            Decimal::try_from_i128_with_scale(10_i128.checked_pow(exponent.unsigned_abs())?, 0).ok()?;
        number = number.checked_mul(power)?;
    }
    Some(number.normalize())
}
