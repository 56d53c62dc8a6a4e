//! JSON's strings, numbers and keywords, and what gets written in their place.

use std::borrow::Cow;

use crate::diagnostic::format_rules::SYNTAX;
use crate::diagnostic::wording::{is_zero_width, shortened};
use crate::diagnostic::{Diagnostic, Slip, Span};
use crate::model::record::Literal;
use crate::syntax::dialect::Dialect;
use crate::syntax::lines::rest_of_line;
use crate::syntax::node::{Scalar, Value};
use crate::syntax::quote::quote;
use crate::syntax::strings::{self, Mended};

/// The value at `start`, and what is wrong with how it is written.
pub(super) fn scan(text: &str, start: usize, is_key: bool) -> (Value<'_>, Option<Diagnostic>) {
    let rest = &text[start..];
    let scanned = if rest.starts_with('"') {
        string(text, start)
    } else if rest.starts_with(strings::is_foreign_quote)
        && let Some(mended) = strings::mend_foreign(text, start, Dialect::Json)
    {
        Err(Box::new(mended))
    } else {
        bare(text, start, is_key)
    };
    match scanned {
        Ok(end) => (Value { scalar: decode(&text[start..end]), span: Span::new(start, end) }, None),
        Err(mended) => {
            let scalar = mended.literal.map_or(Scalar::Unreadable, |literal| owned(decode(&literal)));
            (Value { scalar, span: Span::new(start, mended.end) }, Some(mended.finding))
        }
    }
}

/// The end of a sound string.
fn string(text: &str, start: usize) -> Result<usize, Box<Mended>> {
    let bytes = text.as_bytes();
    let mut close = start + 1;
    loop {
        match bytes.get(close) {
            Some(b'"') => break,
            Some(b'\\') if !matches!(bytes.get(close + 1), Some(b'\n' | b'\r')) => close += 2,
            Some(b'\n' | b'\r') | None => {
                return Err(Box::new(strings::mend_unclosed(text, start, Dialect::Json)));
            }
            Some(_) => close += 1,
        }
    }
    if strings::continues(text, close + 1, Dialect::Json) {
        return Err(Box::new(strings::mend_inner_quotes(text, start, Dialect::Json)));
    }
    strings::mend_content(text, Span::new(start, close + 1), Dialect::Json)
        .map_or(Ok(close + 1), |mended| Err(Box::new(mended)))
}

/// The end of a sound number or keyword.
fn bare(text: &str, start: usize, is_key: bool) -> Result<usize, Box<Mended>> {
    let rest = &text[start..];
    let is_stop = |c: char| {
        matches!(c, ',' | '}' | ']' | '"' | '{' | '[' | '\n' | '\r') || (is_key && matches!(c, ':' | '='))
    };
    let is_gap = |c: char| (c.is_whitespace() || is_zero_width(c)) && !is_stop(c);
    let first_word =
        &rest[..rest.find(|c: char| is_stop(c) || is_gap(c) || matches!(c, '/' | '#')).unwrap_or(rest.len())];
    let after = rest[first_word.len()..].trim_start_matches(is_gap);
    let stands_alone = after.is_empty()
        || after.starts_with(is_stop)
        || ["//", "/*", "#"].iter().any(|mark| after.starts_with(mark));
    if !is_key && stands_alone && is_literal(first_word) {
        return Ok(start + first_word.len());
    }
    let line = rest_of_line(text, start);
    let phrase = &line[..line.find(is_stop).unwrap_or(line.len())];
    let written = phrase.split(" //").next().unwrap_or(phrase).trim_end();
    let shown = shortened(written);
    let number = if written.contains(|c: char| c.is_ascii_digit()) && written.parse::<f64>().is_ok() {
        completed_number(written)
    } else {
        None
    };
    let is_keyword = matches!(written, "True" | "False" | "None" | "undefined");
    let kind = if is_keyword || number.is_some() { Slip::Spelling } else { Slip::Unquoted };
    let (message, literal) = match written {
        "" if !is_key && (rest.is_empty() || rest.starts_with([',', '}', ']'])) => {
            ("a value is missing here".to_owned(), None)
        }
        _ if !written.contains(char::is_alphanumeric) => ("this has no meaning here".to_owned(), None),
        _ if is_key => ("a key needs double quotes".to_owned(), Some(quote(written, Dialect::Json))),
        "True" | "False" => (format!("JSON writes `{written}` in lower case"), Some(written.to_lowercase())),
        "None" | "undefined" => (format!("JSON writes `{written}` as `null`"), Some("null".to_owned())),
        _ if number.is_some() => (format!("JSON does not write a number as `{shown}`"), number),
        _ => (format!("`{shown}` needs quotes"), Some(quote(written, Dialect::Json))),
    };
    let is_missing = rest.is_empty() || (!is_key && rest.starts_with([',', '}', ']']));
    let span = Span::new(
        start,
        if is_missing { start } else { text.ceil_char_boundary(start + written.len().max(1)) },
    );
    let finding = Diagnostic::new(&SYNTAX, span, message);
    let finding = if let Some(literal) = &literal { finding.replace_with(kind, literal) } else { finding };
    Err(Box::new(Mended { end: span.end(), literal, finding }))
}

fn is_literal(word: &str) -> bool {
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let is_whole = digits(whole) && (whole == "0" || !whole.starts_with('0'));
    matches!(word, "true" | "false" | "null")
        || (is_whole && digits(fraction) && digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent)))
}

/// `.5`, `5.` and `+5`. A number with leading zeros is more likely a code, and stays text.
fn completed_number(written: &str) -> Option<String> {
    let digits = written.trim_start_matches(['+', '-']).trim_end_matches('.');
    let sign = if written.starts_with('-') { "-" } else { "" };
    Some(format!("{sign}{}{digits}", if digits.starts_with('.') { "0" } else { "" }))
        .filter(|number| is_literal(number))
}

fn decode(literal: &str) -> Scalar<'_> {
    match literal {
        "true" | "false" => Scalar::Literal(Literal::Bool(literal == "true")),
        "null" => Scalar::Null,
        _ if !literal.starts_with('"') => Scalar::number(literal),
        _ if !literal.contains('\\') => Scalar::text(&literal[1..literal.len() - 1]),
        _ => serde_json::from_str::<String>(literal).map_or(Scalar::Unreadable, Scalar::text),
    }
}

fn owned(scalar: Scalar<'_>) -> Scalar<'static> {
    match scalar {
        Scalar::Literal(Literal::Text(text)) => Scalar::text(Cow::Owned(text.into_owned())),
        Scalar::Literal(Literal::Number(number)) => Scalar::Literal(Literal::Number(number)),
        Scalar::Literal(Literal::Bool(flag)) => Scalar::Literal(Literal::Bool(flag)),
        Scalar::Null => Scalar::Null,
        Scalar::Inexact => Scalar::Inexact,
        Scalar::Unreadable => Scalar::Unreadable,
    }
}
