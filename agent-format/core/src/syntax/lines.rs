//! Looking around a place in the text, never far: one long line must not make scanning quadratic.

use crate::diagnostic::Span;
use crate::model::vocabulary::kind_of;

/// Longer than any note that a slip is likely to be in.
const WINDOW_BYTES: usize = 4096;

pub(super) fn ahead(text: &str, offset: usize) -> &str {
    &text[offset..text.floor_char_boundary(offset + WINDOW_BYTES)]
}

pub(super) fn rest_of_line(text: &str, offset: usize) -> &str {
    let ahead = ahead(text, offset);
    &ahead[..memchr::memchr2(b'\n', b'\r', ahead.as_bytes()).unwrap_or(ahead.len())]
}

/// How far the thing at `offset` is indented, if it is the first on its line.
pub(crate) fn indentation(text: &str, offset: usize) -> Option<usize> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with(['\n', '\r', '\u{feff}'])).then_some(offset - before.len())
}

/// The white space that the line of `offset` starts with.
pub(crate) fn margin(text: &str, offset: usize) -> &str {
    let nearby = text.floor_char_boundary(offset.saturating_sub(WINDOW_BYTES));
    let start = text[nearby..offset].rfind(['\n', '\r']).map_or(nearby, |end| nearby + end + 1);
    let line = &text[start..offset];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The whole line if `span` is alone on it, so that deleting it leaves no blank one.
pub fn with_own_line(text: &str, span: Span) -> Span {
    let after = text[span.end()..].trim_start_matches([' ', '\t']);
    let next_line = ["\r\n", "\n", "\r"].iter().find_map(|ending| after.strip_prefix(ending));
    match (indentation(text, span.start()), next_line) {
        (Some(indent), Some(next_line)) => Span::new(span.start() - indent, text.len() - next_line.len()),
        _ => span,
    }
}

/// Splits off the run of letters, digits and underscores that `text` starts with.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()))
}

pub(super) fn starts_with_property(text: &str) -> bool {
    let (word, rest) = split_word(text);
    !word.is_empty() && rest.trim_start_matches(' ').starts_with('=')
}

/// Whether `text` starts with the name of a field and something that could be its value.
pub(super) fn starts_with_field(text: &str) -> bool {
    let (word, rest) = split_word(text);
    let value = rest.trim_start_matches([' ', '\t']);
    let has_value =
        value.len() < rest.len() && !value.is_empty() && !value.starts_with([';', '}', '\n', '\r', '=', ',']);
    (has_value || rest.starts_with([':', '{'])) && kind_of(word).is_some()
}

/// Whether a line is plainly part of a KDL or JSON document, and not of a sentence.
pub(super) fn looks_like_code(line: &str) -> bool {
    let line = line.trim();
    let value = split_word(line).1.trim_start_matches([' ', '\t', ':', '=']);
    let is_value = value.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '"' | '{' | '-'))
        || value.contains(['=', '"'])
        || !value.contains(' ');
    line.starts_with(['{', '}', ']'])
        || line.ends_with(['{', '}'])
        || (line.starts_with('"') && line.contains("\":"))
        || (line.starts_with(|c: char| c.is_ascii_lowercase()) && starts_with_field(line) && is_value)
}

/// The offset just past a byte-order mark, if there is one.
pub fn start_of(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len()
}

/// The line ending that `text` uses first.
pub fn line_ending(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|offset| &text[offset..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}
