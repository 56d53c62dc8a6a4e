//! Turns a scanned statement into a node. The kdl crate parses its names and values.

use std::borrow::Cow;

use kdl::{KdlDocument, KdlNode, KdlValue};
use rust_decimal::Decimal;

use super::head::{Head, ScannedEntry, Word};
use super::scan::Scanner;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::format_rules::SYNTAX;
use crate::model::record::Literal;
use crate::syntax::node::{Node, NodeEntry, NodeKind, Scalar, Value};
use crate::syntax::token::starts_like_number;

impl<'a> Scanner<'a> {
    pub(super) fn parse(&mut self, head: Head<'a>) -> Node<'a> {
        let span = head.entries.last().map_or(head.name.span, |last| head.name.span.to(last.value.span));
        let mut node = Node::new(NodeKind::Line, span);
        let name = self.name(&head.name);
        node.damaged = name.is_none();
        let mut entries = Vec::with_capacity(head.entries.len());
        for entry in head.entries {
            let value = Value { scalar: self.scalar(&entry.value), span: entry.value.span };
            node.damaged |= value.scalar == Scalar::Unreadable;
            match entry.key.map(|key| (self.name(&key), key.span)) {
                None => entries.push(NodeEntry { key: None, value }),
                Some((Some(key), span)) => entries.push(NodeEntry { key: Some((key, span)), value }),
                Some((None, _)) => node.damaged = true,
            }
        }
        node.entries = entries.into();
        node.named(name.unwrap_or_default(), head.name.span)
    }

    /// An entry that is commented out must still be valid.
    pub(super) fn check_dropped(&mut self, entry: &ScannedEntry<'a>) {
        self.scalar(&entry.value);
        if let Some(key) = &entry.key {
            self.name(key);
        }
    }

    fn name(&mut self, word: &Word<'a>) -> Option<Cow<'a, str>> {
        match self.scalar(word) {
            Scalar::Literal(Literal::Text(name)) => Some(name),
            Scalar::Unreadable => None,
            _ => {
                let message = format!("`{}` cannot be the name of a field", word.name());
                self.report(
                    Diagnostic::new(&SYNTAX, word.span, message)
                        .help("a value stands on the line of its field"),
                );
                None
            }
        }
    }

    fn scalar(&mut self, word: &Word<'a>) -> Scalar<'a> {
        let Some(literal) = &word.literal else { return Scalar::Unreadable };
        let written = if let Cow::Borrowed(written) = literal { plain_literal(written) } else { None };
        written.or_else(|| parse_literal(literal)).unwrap_or_else(|| {
            let help = match literal.trim_start_matches('#').starts_with("\"\"\"") {
                true => "start its text on a new line, indent each line as far as the closing quotes, and check its escapes",
                false => "check it for invisible characters",
            };
            self.report(Diagnostic::new(&SYNTAX, word.span, "this is not a valid KDL string").help(help));
            Scalar::Unreadable
        })
    }
}

pub(super) fn is_string(literal: &str) -> bool {
    matches!(parse_literal(literal), Some(Scalar::Literal(Literal::Text(_))))
}

/// A word, a string with no escape or a decimal number: the scanner has checked it, and it is its own value.
/// Nearly every literal is one, and the crate is slow to say the same.
fn plain_literal(literal: &str) -> Option<Scalar<'_>> {
    match literal.as_bytes() {
        [b'a'..=b'z' | b'A'..=b'Z', ..] => Some(Scalar::text(literal)),
        [b'"', content @ .., b'"'] if !content.contains(&b'\\') && !content.contains(&b'"') => {
            Some(Scalar::text(&literal[1..literal.len() - 1]))
        }
        [b'0'..=b'9' | b'-', rest @ ..]
            if rest.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.')
                && starts_like_number(literal) =>
        {
            Some(Scalar::number(literal))
        }
        _ => None,
    }
}

fn parse_literal(literal: &str) -> Option<Scalar<'static>> {
    let Ok(document) = KdlDocument::parse_v2(&format!("- {literal}")) else {
        // The crate refuses a valid number that overflows its integers.
        return starts_like_number(literal).then_some(Scalar::Inexact);
    };
    let [entry] = document.nodes().first().map(KdlNode::entries)? else { return None };
    Some(match entry.value() {
        KdlValue::String(text) => Scalar::text(text.clone()),
        KdlValue::Bool(flag) => Scalar::Literal(Literal::Bool(*flag)),
        KdlValue::Null => Scalar::Null,
        KdlValue::Integer(number) => Decimal::try_from_i128_with_scale(*number, 0)
            .map_or(Scalar::Inexact, |number| Scalar::Literal(Literal::Number(number))),
        // The crate's f64 has already rounded, so the digits are taken as they were written.
        KdlValue::Float(_) => Scalar::number(literal),
    })
}
