//! Putting edits in order, and applying them to a part that moves.

use crate::diagnostic::{Edit, Span};
use crate::syntax::with_own_line;

/// Sorts edits, and joins those that touch. Insertions at one place stay in the order in which they were made.
pub(super) fn in_order(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|edit| edit.span);
    let mut joined: Vec<Edit> = Vec::new();
    for edit in edits {
        match joined.last_mut() {
            Some(last) if edit.span.start() <= last.span.end() => {
                last.span = last.span.to(edit.span);
                last.text += &edit.text;
            }
            _ => joined.push(edit),
        }
    }
    joined
}

/// Takes the line too, where edits remove all the nodes that shared it.
pub(super) fn with_emptied_lines(text: &str, edits: Vec<Edit>) -> Vec<Edit> {
    let mut edits = in_order(edits);
    for edit in
        edits.iter_mut().filter(|edit| edit.text.is_empty() && !edit.span.of(text).contains(['\n', '\r']))
    {
        let is_first = text[..edit.span.start()].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
        if is_first && text[edit.span.end()..].starts_with(['\n', '\r']) {
            edit.span = with_own_line(text, edit.span);
        }
    }
    edits
}

/// The part of `text` that `span` covers, after edits that lie within it.
pub(super) fn edited_part(text: &str, span: Span, edits: Vec<Edit>) -> String {
    let mut edits = in_order(edits);
    for edit in &mut edits {
        edit.span = Span::new(
            edit.span.start().saturating_sub(span.start()),
            edit.span.end().saturating_sub(span.start()),
        );
    }
    Edit::apply(span.of(text), &edits)
}
