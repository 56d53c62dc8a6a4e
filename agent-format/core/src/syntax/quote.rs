//! Writing values. The kdl crate's own writer can produce text that it will not read back.

use std::fmt::Write;

use super::dialect::Dialect;
use super::token::is_bare_string;
use crate::diagnostic::wording::is_unprintable;
use crate::model::record::Literal;

pub fn quote(text: &str, dialect: Dialect) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    text.chars().for_each(|c| push_escaped(&mut quoted, c, dialect));
    quoted.push('"');
    quoted
}

pub(super) fn push_escaped(out: &mut String, c: char, dialect: Dialect) {
    match c {
        '"' => out.push_str("\\\""),
        '\\' => out.push_str("\\\\"),
        '\n' => out.push_str("\\n"),
        '\r' => out.push_str("\\r"),
        '\t' => out.push_str("\\t"),
        c if !is_unprintable(c) => out.push(c),
        c if dialect == Dialect::Kdl => _ = write!(out, "\\u{{{:x}}}", u32::from(c)),
        c => _ = write!(out, "\\u{:04x}", u32::from(c)),
    }
}

/// A literal with any string in quotes.
pub(crate) fn literal(literal: &Literal<'_>, dialect: Dialect) -> String {
    match literal {
        Literal::Text(text) => quote(text, dialect),
        Literal::Bool(flag) if dialect == Dialect::Kdl => format!("#{flag}"),
        other => other.to_string(),
    }
}

/// A KDL literal with no quotes where they can be spared: around a plain word that no slip resembles.
pub(crate) fn terse(value: &Literal<'_>) -> String {
    let is_plain = |text: &str| {
        text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'))
    };
    match value {
        Literal::Text(text) if is_plain(text) && is_bare_string(text) => text.to_string(),
        other => literal(other, Dialect::Kdl),
    }
}

/// A replacement for the literal `written`, quoted if that one was.
pub fn in_style_of(written: &str, value: &Literal<'_>, dialect: Dialect) -> String {
    if dialect == Dialect::Kdl && written.starts_with(char::is_alphabetic) {
        terse(value)
    } else {
        literal(value, dialect)
    }
}
